//! Triangles, and how they follow the joints.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::limits::INFLUENCES;

/// Ties vertices to a joint. Each binding becomes one entry of an actor's palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// Index into the skeleton.
    pub joint: usize,
    /// From the mesh's space to the joint's. The identity for a rigid part.
    pub inverse_bind: Affine3A,
}

/// The bindings that move one vertex, heaviest first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into the character's bindings. Valid even where the weight is 0.
    pub bindings: [u16; INFLUENCES],
    /// Not negative, and their sum is 1.
    pub weights: [f32; INFLUENCES],
}

impl Influences {
    /// Follows one binding alone.
    pub fn rigid(binding: u16) -> Self {
        let mut weights = [0.0; INFLUENCES];
        weights[0] = 1.0;
        Self { bindings: [binding; INFLUENCES], weights }
    }

    /// What brings some weights to a sum of 1. Those that it has brought there, it leaves to the last bit, so a saved
    /// character gets the same coarser meshes.
    pub(crate) fn divisor(weights: impl Iterator<Item = f64>) -> f64 {
        Some(weights.sum::<f64>()).filter(|sum| (sum - 1.0).abs() > f64::from(f32::EPSILON)).unwrap_or(1.0)
    }

    /// Each binding that has any weight, with that weight.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        self.bindings.into_iter().map(usize::from).zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }
}

/// A weight that clips or callers set, and that morph targets follow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Morph {
    /// As the file gives it. Several meshes may each have a morph of one name.
    pub name: String,
    /// The joint that holds its meshes. A layer's mask treats the morph as it treats this joint.
    pub joint: usize,
    /// Holds wherever a clip has no channel.
    pub rest: f32,
}

impl Morph {
    /// One whose weight is 0 at rest.
    pub fn new(name: impl Into<String>, joint: usize) -> Self {
        Self { name: name.into(), joint, rest: 0.0 }
    }
}

/// What one morph adds to a mesh at a weight of 1, before skinning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Index into the character's morphs.
    pub morph: usize,
    /// One for each vertex, or empty.
    pub positions: Vec<Vec3>,
    /// One for each vertex, or empty.
    pub normals: Vec<Vec3>,
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Meshes of one name make up one part of the character.
    pub name: String,
    /// Index into the character's materials.
    pub material: usize,
    /// In the space that the bindings' inverse bind matrices start from.
    pub positions: Vec<Vec3>,
    /// One for each vertex, or empty for flat shading.
    pub normals: Vec<Vec3>,
    /// One for each vertex, or empty. (0, 0) is the texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA. One for each vertex, or empty.
    pub colours: Vec<Vec4>,
    /// One for each vertex.
    pub influences: Vec<Influences>,
    /// Three for each triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// Shapes that the mesh blends towards.
    pub morph_targets: Vec<MorphTarget>,
}

impl Mesh {
    /// Each binding that has any weight, once for each vertex that it moves.
    pub(crate) fn used_bindings(&self) -> impl Iterator<Item = usize> {
        self.influences.iter().flat_map(Influences::iter).map(|(binding, _)| binding)
    }

    /// Every vertex, given each binding's matrix and each morph's weight.
    pub(crate) fn skinned(&self, palette: &[Affine3A], morphs: &[f32]) -> impl Iterator<Item = Vec3> {
        self.positions.iter().zip(&self.influences).enumerate().map(|(vertex, (&position, influences))| {
            let offsets = self
                .morph_targets
                .iter()
                .filter_map(|target| target.positions.get(vertex).map(|&offset| offset * morphs[target.morph]));
            let position = position + offsets.sum::<Vec3>();
            influences.iter().map(|(binding, weight)| palette[binding].transform_point3(position) * weight).sum()
        })
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length of each side.
    pub fn extent(&self) -> Vec3 {
        self.max - self.min
    }
}
