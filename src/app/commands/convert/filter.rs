//! Picks channels by their joint and their kind.

use anyhow::Result;

use crate::Character;
use crate::asset::{Morph, Target};

const KINDS: [&str; 4] = ["translation", "rotation", "scale", "morph"];

pub struct Filter {
    /// Whether it takes each joint.
    joints: Vec<bool>,
    /// Among the [`KINDS`]. With none, it takes all.
    kind: Option<usize>,
}

impl Filter {
    /// A joint's name may have colons of its own, so only a kind after the last one is a kind.
    pub fn new(character: &Character, text: &str) -> Result<Self> {
        let (text, all) = (text.trim(), &character.skeleton.joints);
        let (before, last) = text.rsplit_once(':').unwrap_or(("", text));
        let kind = KINDS.iter().position(|kind| last.eq_ignore_ascii_case(kind));
        let name = if kind.is_some() { before } else { text };
        let mut joints = vec![kind.is_some() && name.is_empty(); all.len()];
        if kind.is_none() || !name.is_empty() {
            let top = character.find_joint(name.strip_suffix('+').unwrap_or(name))?;
            for (index, joint) in all.iter().enumerate() {
                joints[index] =
                    index == top || name.ends_with('+') && joint.parent.is_some_and(|parent| joints[parent]);
            }
        }
        Ok(Self { joints, kind })
    }

    pub fn takes(&self, target: Target, morphs: &[Morph]) -> bool {
        let (kind, joint) = match target {
            Target::Translation(joint) => (0, joint),
            Target::Rotation(joint) => (1, joint),
            Target::Scale(joint) => (2, joint),
            Target::Morph(morph) => (3, morphs[morph].joint),
        };
        self.joints[joint] && self.kind.is_none_or(|wanted| wanted == kind)
    }
}
