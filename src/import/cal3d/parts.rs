//! What Cal3D's four kinds of file hold, with their numbers as they are stored.

use glam::{Vec2, Vec3, Vec4};

use super::{binary, markup};
use crate::import::ImportCause;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Skeleton,
    Mesh,
    Material,
    Animation,
}

impl Kind {
    /// From a file's extension or its magic, which are the same three letters.
    pub fn of(letters: &[u8]) -> Option<Self> {
        match letters.to_ascii_lowercase()[..] {
            [b'c' | b'x', b's', b'f'] => Some(Self::Skeleton),
            [b'c' | b'x', b'm', b'f'] => Some(Self::Mesh),
            [b'c' | b'x', b'r', b'f'] => Some(Self::Material),
            [b'c' | b'x', b'a', b'f'] => Some(Self::Animation),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Skeleton => "skeleton",
            Self::Mesh => "mesh",
            Self::Material => "material",
            Self::Animation => "animation",
        }
    }
}

pub(super) enum Part {
    Skeleton(Vec<Bone>),
    Mesh(Vec<Submesh>),
    Material { diffuse: [u8; 3], map: Option<String> },
    Animation(Animation),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub translation: Vec3,
    pub rotation: Vec4,
}

pub(super) struct Bone {
    pub name: String,
    pub rest: Place,
    pub inverse_bind: Place,
    /// Negative for a root.
    pub parent: i32,
}

pub(super) struct Submesh {
    /// Among the materials, in the order that the `.cfg` lists them.
    pub material: i32,
    pub vertices: Vec<Vertex>,
    pub faces: Vec<[u32; 3]>,
    pub has_springs: bool,
}

pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Option<Vec2>,
    /// Bones, and their weights.
    pub weights: Vec<(i32, f32)>,
}

pub(super) struct Animation {
    pub seconds: f32,
    /// Bones, and their keys with their times.
    pub tracks: Vec<(i32, Vec<(f32, Place)>)>,
}

/// The kind of a binary file.
pub(super) fn magic(bytes: &[u8]) -> Option<Kind> {
    bytes.first_chunk().filter(|magic| matches!(magic, [b'C', _, _, 0])).and_then(|magic| Kind::of(&magic[..3]))
}

/// Reads a file that must be of this kind.
pub(super) fn read(bytes: &[u8], kind: Kind) -> Result<Part, ImportCause> {
    match magic(bytes) {
        Some(found) if found == kind => binary::read(bytes, kind),
        Some(found) => {
            Err(ImportCause::malformed("byte 0", format!("it is a {}, not a {}", found.name(), kind.name())))
        }
        None if bytes.is_empty() => Err(ImportCause::Empty),
        None => markup::read(bytes, kind),
    }
}

pub(super) fn wrong_version(version: impl std::fmt::Display) -> ImportCause {
    let remedy = "Versions 699 to 910 and 1000 to 1200 are read, uncompressed. Export it again as one of those.";
    ImportCause::Unsupported { feature: format!("Cal3D version {version}"), remedy }
}
