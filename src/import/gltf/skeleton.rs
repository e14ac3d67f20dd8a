//! Chooses the nodes that become joints.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{self as json, animation::Property, validation::Checked::Valid};

use super::{document::Document, hierarchy::Hierarchy};
use crate::{
    asset::{Binding, InvalidCharacter, Joint, Skeleton, Transform, limits::JOINTS, names::END},
    import::{ImportCause, keys, limits::NAME, matrix, warnings::Warnings},
};

/// The skeleton, and where each node went.
pub(super) struct Rig {
    pub skeleton: Skeleton,
    /// For each node, the joint that it became.
    pub joints: Vec<Option<usize>>,
    /// For each node that holds a mesh or is above one, what a rigid mesh there follows.
    pub anchors: Vec<Option<Binding>>,
}

/// Why a node matters.
#[derive(Clone, Copy, Default)]
struct Role {
    bone: bool,
    animated: bool,
    /// It, or a node below it, is a bone or is animated.
    moves: bool,
    /// It, or a node below it, shows a mesh.
    holds: bool,
}

impl Rig {
    /// Nodes that only hold meshes are folded into their anchors if `fold` is set, or if there are too many joints.
    pub fn new(
        document: &Document,
        hierarchy: &Hierarchy,
        fold: bool,
        warnings: &Warnings,
    ) -> Result<Self, ImportCause> {
        let roles = roles(document, hierarchy, document.vrm.human_bones().into_keys())?;
        InvalidCharacter::check_count("joints", roles.iter().filter(|role| role.moves).count(), JOINTS)?;
        Ok(Self::of_roles(document, hierarchy, &roles, fold, warnings))
    }

    fn of_roles(document: &Document, hierarchy: &Hierarchy, roles: &[Role], fold: bool, warnings: &Warnings) -> Self {
        let mut human_bones = document.vrm.human_bones();
        let needed = || hierarchy.order.iter().copied().filter(|&node| roles[node].moves || roles[node].holds);
        let rest = |node: usize| rest(document, node, roles[node].animated, warnings);
        let fold = fold || needed().map(|node| 1 + rest(node).1.iter().len()).sum::<usize>() > JOINTS;

        let mut rig =
            Self { skeleton: Skeleton::default(), joints: vec![None; roles.len()], anchors: vec![None; roles.len()] };
        let mut ground = None;
        for node in needed() {
            let above = hierarchy.parents[node].and_then(|parent| rig.anchors[parent]);
            let (outer, inner) = rest(node);
            rig.anchors[node] = Some(if fold && !roles[node].moves {
                let above = above.unwrap_or_else(|| {
                    *ground.get_or_insert_with(|| rig.push("scene".into(), None, Transform::IDENTITY, false))
                });
                let local = outer.to_affine() * inner.unwrap_or_default().to_affine();
                Binding { inverse_bind: above.inverse_bind * local, ..above }
            } else {
                let name = document.node_name(node);
                let above = if inner.is_some() {
                    Some(rig.push(format!("{name} (shear)"), above, outer, false))
                } else {
                    above
                };
                let anchor = rig.push(name, above, inner.unwrap_or(outer), roles[node].bone);
                rig.joints[node] = Some(anchor.joint);
                rig.skeleton.joints[anchor.joint].human_bone =
                    human_bones.remove(&node).or_else(|| saved_part(document, node));
                anchor
            });
        }
        rig
    }

    /// Of some nodes and all that are above them.
    #[cfg(feature = "scene")]
    pub fn above(
        document: &Document,
        hierarchy: &Hierarchy,
        is_wanted: impl Fn(usize) -> bool,
        warnings: &Warnings,
    ) -> Result<Self, ImportCause> {
        let mut roles = roles(document, hierarchy, std::iter::empty())?;
        roles.iter_mut().enumerate().for_each(|(node, role)| (role.moves, role.holds) = (is_wanted(node), false));
        for &node in hierarchy.order.iter().rev() {
            hierarchy.parents[node].into_iter().for_each(|parent| roles[parent].moves |= roles[node].moves);
        }
        Ok(Self::of_roles(document, hierarchy, &roles, false, warnings))
    }

    fn push(&mut self, name: String, above: Option<Binding>, rest: Transform, is_bone: bool) -> Binding {
        self.skeleton.joints.push(Joint { is_bone, ..Joint::new(name, above.map(|above| above.joint), rest) });
        Binding { joint: self.skeleton.joints.len() - 1, inverse_bind: Affine3A::IDENTITY }
    }
}

/// What our exporter keeps of a VRM's table.
fn saved_part(document: &Document, node: usize) -> Option<String> {
    let extras: serde_json::Value = serde_json::from_str(document.nodes.items[node].extras.as_ref()?.get()).ok()?;
    Some(extras["throng"]["human_bone"].as_str()?.chars().take(NAME).collect())
}

/// `bones` are nodes that count as those beside the skins' own.
fn roles(
    document: &Document,
    hierarchy: &Hierarchy,
    bones: impl Iterator<Item = usize>,
) -> Result<Vec<Role>, ImportCause> {
    let mut roles = vec![Role::default(); hierarchy.order.len()];
    bones.for_each(|node| roles.get_mut(node).into_iter().for_each(|role| role.bone = true));
    for &joint in document.skins.items.iter().flat_map(|skin| &skin.joints) {
        document.nodes.get(joint)?;
        roles[joint.value()].bone = true;
    }
    for target in document.animations.items.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target) {
        document.nodes.get(target.node)?;
        let placed = matches!(target.path, Valid(Property::Translation | Property::Rotation | Property::Scale));
        roles[target.node.value()].animated |= placed;
    }
    for &node in hierarchy.order.iter().rev() {
        let on_a_bone = hierarchy.parents[node].is_some_and(|parent| roles[parent].bone);
        let role = &mut roles[node];
        // With no mesh, only these tell how long the last bones are.
        let is_end = document.meshes.items.is_empty() && on_a_bone && document.node_name(node).ends_with(END);
        role.moves |= role.bone || is_end || (role.animated && hierarchy.shown[node]);
        role.holds |= hierarchy.shown[node] && document.nodes.items[node].mesh.is_some();
        let role = *role;
        if let Some(parent) = hierarchy.parents[node] {
            roles[parent].moves |= role.moves;
            roles[parent].holds |= role.holds;
        }
    }
    Ok(roles)
}

/// A node's transform and, if it is sheared, a second one inside that.
fn rest(document: &Document, node: usize, animated: bool, warnings: &Warnings) -> (Transform, Option<Transform>) {
    let json::Node { matrix, translation, rotation, scale, .. } = &document.nodes.items[node];
    let warn = |text| warnings.add(text, &document.node_name(node));
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    if let Some(matrix) = matrix.as_ref().map(Mat4::from_cols_array).filter(|&matrix| matrix != Mat4::IDENTITY) {
        let matrix = Affine3A::from_mat4(matrix);
        return match matrix::split(matrix) {
            (_, Some(_)) if animated => {
                warn("shear was left out of animated nodes");
                (matrix::unsheared(matrix), None)
            }
            parts => parts,
        };
    }
    let given = rotation.map_or(Vec4::W, |rotation| rotation.0.into());
    let (rotation, mended) = keys::unit_rotation(given).unwrap_or((Vec4::W, true));
    if mended {
        warn("rotations that were not of unit length were normalised, in nodes");
    }
    let (translation, scale) = (translation.map_or(Vec3::ZERO, Vec3::from), scale.map_or(Vec3::ONE, Vec3::from));
    (Transform { translation, rotation: Quat::from_vec4(rotation), scale }, None)
}
