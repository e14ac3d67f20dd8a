//! Groups meshes into glTF's meshes, and finds a node for each.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::Affine3A;

use super::nodes::Nodes;
use crate::asset::{Character, Mesh, Transform};

/// Meshes that are written as the primitives of one glTF mesh.
pub(super) struct Part<'a> {
    pub meshes: Vec<&'a Mesh>,
    /// The morph behind each of its targets.
    pub morphs: Vec<usize>,
    /// Whether it needs a skin. If not, it moves with its node.
    pub skinned: bool,
    pub node: usize,
}

/// What the meshes of a part have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind<'a> {
    name: &'a str,
    /// The one binding of a rigid part.
    rigid: Option<usize>,
    /// The joint that holds its morphs.
    morphs_on: Option<usize>,
    /// The root above its first vertex. Meshes of separate skeletons stay apart, so that they need no common root.
    root: Option<usize>,
}

pub(super) fn place<'a>(character: &'a Character, nodes: &mut Nodes) -> Vec<Part<'a>> {
    let joints = &character.skeleton.joints;
    let mut taken = HashSet::new();
    let place = |(kind, meshes): (Kind, Vec<&'a Mesh>)| {
        let binding = kind.rigid.map(|binding| character.bindings[binding]);
        let local = binding.and_then(|binding| as_transform(binding.inverse_bind)).unwrap_or_default();
        let holder = binding.map(|binding| binding.joint).or(kind.morphs_on);
        // An imported mesh has its node's name, and goes back there. Any other gets a node that keeps its name.
        let fits = |joint: &usize| holder.map_or(!joints[*joint].is_bone, |holder| holder == *joint);
        let mut own = (0..joints.len()).filter(fits).filter(|&joint| joints[joint].name == kind.name);
        let own = own.find(|&joint| local == Transform::IDENTITY && taken.insert(joint));
        let morphs: BTreeSet<_> = meshes.iter().flat_map(|mesh| &mesh.morph_targets).map(|it| it.morph).collect();
        let node = own.unwrap_or_else(|| nodes.add(kind.name, holder, local));
        Part { meshes, morphs: morphs.into_iter().collect(), skinned: binding.is_none(), node }
    };
    group(character).into_iter().map(place).collect()
}

/// In the order of each group's first mesh.
fn group(character: &Character) -> Vec<(Kind<'_>, Vec<&Mesh>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for mesh in character.meshes.iter().filter(|mesh| !mesh.positions.is_empty()) {
        let morphs_on = mesh.morph_targets.first().map(|target| character.morphs[target.morph].joint);
        let first = character.bindings[usize::from(mesh.influences[0].bindings[0])];
        let root = character.skeleton.lineage(first.joint).last();
        let kind = Kind { name: &mesh.name, rigid: rigid_binding(character, mesh), morphs_on, root };
        let place = *places.entry(kind).or_insert_with(|| {
            groups.push((kind, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(mesh);
    }
    groups
}

/// The binding that moves a whole mesh, if a node can stand for it. A mesh that was skinned to a bone stays so.
fn rigid_binding(character: &Character, mesh: &Mesh) -> Option<usize> {
    let mut used = mesh.used_bindings();
    let only = used.next().filter(|&first| used.all(|binding| binding == first))?;
    let binding = character.bindings[only];
    let plain = !character.skeleton.joints[binding.joint].is_bone && as_transform(binding.inverse_bind).is_some();
    (plain || binding.inverse_bind == Affine3A::IDENTITY).then_some(only)
}

/// `None` for a matrix that is sheared or flat.
fn as_transform(matrix: Affine3A) -> Option<Transform> {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let transform = Transform { translation, rotation: rotation.normalize(), scale };
    let (ours, given) = (transform.to_affine().matrix3, matrix.matrix3);
    let same = (0..3).all(|axis| ours.col(axis).distance(given.col(axis)) <= 1e-5 * given.col(axis).length());
    (same && transform.is_valid()).then_some(transform)
}
