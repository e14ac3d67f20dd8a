//! Everything that one kind of actor is made of.

use std::collections::HashSet;

use glam::{Affine3A, Vec4};

use super::{
    Binding, Bounds, Channel, Clip, Influences, Joint, Material, Mesh, Morph, NameError, Skeleton, Target, Texture,
    Transform, names,
};

/// A rigged model and its clips. Decode it once, and spawn it many times.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// For messages: usually the file's name without its extension.
    pub name: String,
    /// The notice in a glTF or Collada file, or empty. It is written again on export.
    pub copyright: String,
    /// One hierarchy for all skins and rigid parts.
    pub skeleton: Skeleton,
    /// What the meshes' influences point at.
    pub bindings: Vec<Binding>,
    /// What the meshes' morph targets follow.
    pub morphs: Vec<Morph>,
    /// May be empty, for a file that holds only clips.
    pub meshes: Vec<Mesh>,
    /// What the meshes point at.
    pub materials: Vec<Material>,
    /// What the materials point at.
    pub textures: Vec<Texture>,
    /// In the file's order.
    pub clips: Vec<Clip>,
    /// What the importer repaired or ignored.
    pub warnings: Vec<String>,
    /// Whether someone has turned it to face +Z, so that [`face_forward`](crate::prepare::face_forward) needn't guess. A GLB keeps that.
    pub faces_forward: bool,
    /// What a baked file holds beside it, unchecked.
    pub(crate) bake_cache: Option<std::sync::Arc<[u8]>>,
}

/// The glTF extension, at the top of a file, whose `bufferView` holds that.
pub(crate) const BAKE_EXTENSION: &str = "THRONG_baked";

impl Character {
    /// Meshes on one joint: a prop, or a piece of scenery. They need no normals and no influences.
    pub fn rigid(mut meshes: Vec<Mesh>, materials: Vec<Material>) -> Self {
        meshes.iter_mut().for_each(|mesh| mesh.influences = vec![Influences::rigid(0); mesh.positions.len()]);
        Self {
            skeleton: Skeleton { joints: vec![Joint::new("root", None, Transform::IDENTITY)] },
            bindings: vec![Binding { joint: 0, inverse_bind: Affine3A::IDENTITY }],
            meshes,
            materials,
            ..Self::default()
        }
    }

    /// Finds a clip by its exact name, by `#` and its index, or by a part of its name that no other clip has.
    pub fn find_clip(&self, name: &str) -> Result<usize, NameError> {
        names::find("clip", name, self.clips.iter().map(|clip| clip.name.as_str()).enumerate())
    }

    /// Finds a joint as [`Self::find_clip`] finds a clip. Where a bone and a plain node both match, it is the bone.
    pub fn find_joint(&self, name: &str) -> Result<usize, NameError> {
        let joints = &self.skeleton.joints;
        let all = joints.iter().map(|joint| joint.name.as_str()).enumerate();
        names::find("joint", name, all.clone()).or_else(|error| match error {
            NameError::Ambiguous { .. } => {
                names::find("joint", name, all.filter(|&(joint, _)| joints[joint].is_bone)).or(Err(error))
            }
            NameError::Missing { .. } => Err(error),
        })
    }

    /// The box around the rest pose's surface, or around its joints if there is no mesh.
    ///
    /// # Panics
    ///
    /// It may, if the character would fail [`Self::validate`]. No imported one does.
    pub fn rest_bounds(&self) -> Bounds {
        self.bounds(&self.skeleton.rest_pose(), &self.rest_morphs())
    }

    /// As [`Self::rest_bounds`], for one of its clips at a time on that clip's own axis.
    pub fn bounds_at(&self, clip: &Clip, time: f32) -> Bounds {
        let (pose, morphs) = self.source_pose(clip, time.into());
        self.bounds(&pose, &morphs)
    }

    /// The box around a pose's surface, or around its joints if there is no mesh.
    pub(crate) fn bounds(&self, pose: &[Transform], morphs: &[f32]) -> Bounds {
        let placed = self.skeleton.to_model_space(pose);
        let palette = self.palette(&placed);
        Bounds::around(self.meshes.iter().flat_map(|mesh| mesh.skinned(&palette, morphs)))
            .or_else(|| Bounds::around(placed.iter().map(|joint| joint.translation.into())))
            .unwrap_or_default()
    }

    /// The meshes' names, each once. A part's index is its place here.
    pub(crate) fn parts(&self) -> Vec<&String> {
        let mut seen = HashSet::new();
        self.meshes.iter().map(|mesh| &mesh.name).filter(|&name| seen.insert(name)).collect()
    }

    /// Each morph's rest weight.
    pub(crate) fn rest_morphs(&self) -> Vec<f32> {
        self.morphs.iter().map(|morph| morph.rest).collect()
    }

    /// The local pose and the morph weights that a clip's source keys give at a time on its own axis.
    pub(crate) fn source_pose(&self, clip: &Clip, time: f64) -> (Vec<Transform>, Vec<f32>) {
        let (mut pose, mut morphs) = (self.skeleton.rest_pose(), self.rest_morphs());
        clip.apply(time, &mut pose, &mut morphs);
        (pose, morphs)
    }

    /// Whether a channel only repeats the rest pose.
    pub(crate) fn is_at_rest(&self, channel: &Channel) -> bool {
        channel.stays_at(match channel.target {
            Target::Translation(joint) => self.skeleton.joints[joint].rest.translation.extend(0.0),
            Target::Rotation(joint) => self.skeleton.joints[joint].rest.rotation.into(),
            Target::Scale(joint) => self.skeleton.joints[joint].rest.scale.extend(0.0),
            Target::Morph(morph) => Vec4::X * self.morphs[morph].rest,
        })
    }

    /// Each binding's matrix, given the joints in model space.
    pub(crate) fn palette(&self, placed: &[Affine3A]) -> Vec<Affine3A> {
        self.bindings.iter().map(|binding| placed[binding.joint] * binding.inverse_bind).collect()
    }
}
