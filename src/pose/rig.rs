//! Lays a skeleton out for the pose pass, and decides what each entry of its palette holds.
//!
//! Morph weights ride along as the translations of extra root joints, three to a joint. So they are sampled, blended
//! and masked by the code that does it for joints, and the vertex stage finds them in the palette.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

use super::affine::Affine;
use super::quad::{Block, Quad, append};
use crate::asset::{Character, Transform};

/// No joint.
pub(crate) const NO_JOINT: u32 = 0xfff;
/// Parents that the walk can hold on to. With the largest subtree last, that is enough for 8,000 joints.
pub(crate) const STACK: usize = 11;
/// As a joint's source: it is a root. As its place to keep: none.
pub(crate) const NOWHERE: u32 = 15;
/// As a joint's source: its parent is the one just walked.
pub(crate) const PREVIOUS: u32 = 14;

/// The first quad of a rig. For each joint, a [`Step`] follows it, and its rotation at rest, which only additive layers read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RigHead {
    /// The joint where the walk starts.
    pub first: u32,
    /// The address of a word for each joint: where the walk goes after that one's subtree. For a joint that isn't walked, itself.
    pub ends: u32,
    /// The address of an [`Affine`] for each palette entry. A socket's is the identity.
    pub inverse_binds: u32,
    /// The palette entry of the first socket.
    pub sockets: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    pub translation: Vec3,
    /// 12 bits: the next joint of the walk. 4 bits: where on the stack its parent is. 4 bits: where to keep this joint.
    /// 12 bits: its socket, counted from 1.
    pub links: u32,
    pub scale: Vec3,
    /// 16 bits: its first palette entry. 16 bits: how many it has.
    pub entries: u32,
}

/// A joint of the skeleton, or one that carries morph weights.
#[derive(Clone)]
pub(crate) struct RigJoint {
    pub parent: Option<usize>,
    pub rest: Transform,
    /// The skeleton's joint whose weight in a mask counts for this one.
    pub masked_as: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Rig {
    /// The skeleton's joints, and then those of the morphs. Never empty.
    pub joints: Vec<RigJoint>,
    /// For each morph, the joint and the axis of the translation that holds its weight.
    pub morphs: Vec<(usize, usize)>,
    /// For each of the character's bindings, its palette entry.
    pub binding_entries: Vec<u32>,
    /// The joints whose own transforms end the palette.
    pub sockets: Vec<usize>,
    /// The joint and inverse bind matrix of each entry before the sockets, in order of joint.
    entries: Vec<(usize, Affine)>,
    /// What the pose pass reads.
    pub quads: Block,
}

impl Rig {
    pub fn new(character: &Character) -> Self {
        let mut joints: Vec<_> = (character.skeleton.joints.iter().enumerate())
            .map(|(index, joint)| RigJoint { parent: joint.parent, rest: joint.rest, masked_as: Some(index) })
            .collect();
        let morphs = add_morph_joints(character, &mut joints);

        let mut order: Vec<usize> = (0..character.bindings.len()).collect();
        order.sort_by_key(|&binding| character.bindings[binding].joint);
        let mut binding_entries = vec![0; order.len()];
        let mut entries = Vec::new();
        for binding in order {
            binding_entries[binding] = entries.len() as u32;
            entries.push((character.bindings[binding].joint, character.bindings[binding].inverse_bind.into()));
        }
        entries.extend((character.skeleton.joints.len()..joints.len()).map(|joint| (joint, Affine3A::IDENTITY.into())));

        if joints.is_empty() {
            joints.push(RigJoint { parent: None, rest: Transform::IDENTITY, masked_as: None });
        }
        let mut rig = Self { joints, morphs, binding_entries, sockets: Vec::new(), entries, quads: Arc::default() };
        rig.lay_out();
        rig
    }

    /// The entries of a palette.
    pub fn palette_len(&self) -> usize {
        (self.entries.len() + self.sockets.len()).max(1)
    }

    /// The palette entry that holds a joint's own transform, if there is one.
    pub fn socket_entry(&self, joint: usize) -> Option<u32> {
        self.sockets.iter().position(|&socket| socket == joint).map(|socket| (self.entries.len() + socket) as u32)
    }

    /// This rig with sockets for some more joints. Its entries keep their numbers. `None` if it has them all already.
    pub fn with_sockets(&self, joints: impl IntoIterator<Item = usize>) -> Option<Self> {
        let missing: BTreeSet<usize> = joints.into_iter().filter(|joint| !self.sockets.contains(joint)).collect();
        (!missing.is_empty()).then(|| {
            let mut rig = self.clone();
            rig.sockets.extend(missing);
            rig.lay_out();
            rig
        })
    }

    /// The palette entry whose translation holds a morph's weight, and the axis.
    pub fn morph_entry(&self, morph: usize) -> (u32, u32) {
        let (joint, axis) = self.morphs[morph];
        (self.entries.partition_point(|&(other, _)| other < joint) as u32, axis as u32)
    }

    /// A layer's mask as the pose pass reads it, from a weight for each of the skeleton's joints.
    pub fn mask(&self, weights: &[f32]) -> Vec<Quad> {
        let weight = |joint: &RigJoint| joint.masked_as.and_then(|joint| weights.get(joint)).copied().unwrap_or(0.0);
        let mut quads = Vec::new();
        append(&mut quads, &self.joints.iter().map(weight).collect::<Vec<_>>());
        quads
    }

    /// How many joints the walk visits: those that move an entry of the palette.
    pub fn walked(&self) -> usize {
        self.subtree_sizes().iter().filter(|&&size| size > 0).count()
    }

    /// How many places of the stack the walk uses.
    pub fn stack_places(&self) -> u32 {
        self.walk().iter().filter(|&&(.., keep)| keep != NOWHERE).map(|&(.., keep)| keep + 1).max().unwrap_or(0)
    }

    /// How many it uses now, or would with a socket on every joint.
    pub fn most_stack_places(&self) -> u32 {
        let socketed = Self { sockets: Vec::from_iter(0..self.joints.len()), ..self.clone() };
        self.stack_places().max(socketed.stack_places())
    }

    /// For each joint, how many joints from it down the walk visits.
    fn subtree_sizes(&self) -> Vec<usize> {
        let mut needed = vec![false; self.joints.len()];
        self.entries.iter().map(|&(joint, _)| joint).chain(self.sockets.iter().copied()).for_each(|joint| {
            needed[joint] = true;
        });
        // The walk can't be empty.
        needed[0] |= !needed.contains(&true);
        let mut sizes = vec![0; self.joints.len()];
        for (index, joint) in self.joints.iter().enumerate().rev() {
            sizes[index] += usize::from(needed[index] || sizes[index] > 0);
            if let Some(parent) = joint.parent {
                sizes[parent] += sizes[index];
            }
        }
        sizes
    }

    /// The joints in walking order, each with where on the stack its parent is, and where it is to be kept.
    fn walk(&self) -> Vec<(usize, u32, u32)> {
        let sizes = self.subtree_sizes();
        let (mut children, mut waiting) = (vec![Vec::new(); self.joints.len()], Vec::new());
        for (index, joint) in self.joints.iter().enumerate().rev().filter(|&(index, _)| sizes[index] > 0) {
            match joint.parent {
                Some(parent) => children[parent].push(index),
                None => waiting.push((index, NOWHERE, 0)),
            }
        }
        let mut order = Vec::new();
        while let Some((joint, source, free)) = waiting.pop() {
            let children = &mut children[joint];
            order.push((joint, source, if children.len() > 1 { free } else { NOWHERE }));
            // The largest child is walked last. By then its parent's place is free again.
            children.sort_by_key(|&child| std::cmp::Reverse(sizes[child]));
            for (rank, &child) in children.iter().enumerate() {
                let source = if rank + 1 == children.len() { PREVIOUS } else { free };
                waiting.push((child, source, free + u32::from(rank > 0)));
            }
        }
        order
    }

    fn lay_out(&mut self) {
        let step = |joint: &RigJoint| Step {
            translation: joint.rest.translation,
            links: 0,
            scale: joint.rest.scale,
            entries: 0,
        };
        let mut steps: Vec<Step> = self.joints.iter().map(step).collect();
        let (mut next, mut its_source) = (NO_JOINT, NOWHERE);
        let (walk, sizes, mut ends) = (self.walk(), self.subtree_sizes(), Vec::from_iter(0..steps.len() as u32));
        for (place, &(joint, source, keep)) in walk.iter().enumerate().rev() {
            ends[joint] = walk.get(place + sizes[joint]).map_or(NO_JOINT, |&(after, ..)| after as u32);
            steps[joint].links = next | its_source << 12 | keep << 16;
            (next, its_source) = (joint as u32, source);
        }
        for (socket, &joint) in self.sockets.iter().enumerate() {
            steps[joint].links |= (socket as u32 + 1) << 20;
        }
        for (entry, &(joint, _)) in self.entries.iter().enumerate().rev() {
            steps[joint].entries = entry as u32 | ((steps[joint].entries >> 16) + 1) << 16;
        }
        let inverse_binds: Vec<Affine> = self
            .entries
            .iter()
            .map(|&(_, matrix)| matrix)
            .chain(self.sockets.iter().map(|_| Affine::IDENTITY))
            .collect();

        let mut quads = vec![Quad::default()];
        for (step, joint) in steps.into_iter().zip(&self.joints) {
            append(&mut quads, &[step]);
            append(&mut quads, &[joint.rest.rotation.normalize()]);
        }
        quads[0] = bytemuck::cast(RigHead {
            first: next,
            ends: append(&mut quads, &ends),
            inverse_binds: append(&mut quads, &inverse_binds),
            sockets: self.entries.len() as u32,
        });
        self.quads = quads.into();
    }
}

/// Gives each morph an axis of an extra joint. Morphs share a joint only if masks treat them alike.
fn add_morph_joints(character: &Character, joints: &mut Vec<RigJoint>) -> Vec<(usize, usize)> {
    let mut places: Vec<(usize, usize)> = Vec::new();
    for morph in &character.morphs {
        let shared = places.last().filter(|&&(joint, axis)| axis < 2 && joints[joint].masked_as == Some(morph.joint));
        let (joint, axis) = shared.map_or((joints.len(), 0), |&(joint, axis)| (joint, axis + 1));
        if axis == 0 {
            joints.push(RigJoint { parent: None, rest: Transform::IDENTITY, masked_as: Some(morph.joint) });
        }
        joints[joint].rest.translation[axis] = morph.rest;
        places.push((joint, axis));
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::{Binding, Joint, limits};
    use crate::pose::quad::{read, word};

    fn rig(parents: impl Iterator<Item = Option<usize>>, bound: impl Iterator<Item = usize>) -> Rig {
        let mut character = Character::default();
        character.skeleton.joints = parents.map(|parent| Joint::new("", parent, Transform::IDENTITY)).collect();
        character.bindings = bound.map(|joint| Binding { joint, inverse_bind: Affine3A::IDENTITY }).collect();
        Rig::new(&character)
    }

    #[test]
    fn the_bushiest_skeleton_fits_the_stack() {
        let binary_tree = (0..limits::JOINTS).map(|joint| joint.checked_sub(1).map(|below| below / 2));
        let walk = rig(binary_tree, 0..limits::JOINTS).walk();
        let deepest = walk.iter().map(|&(_, _, keep)| keep).filter(|&keep| keep != NOWHERE).max().unwrap();
        assert_eq!(walk.len(), limits::JOINTS);
        assert!((deepest as usize) < STACK);
    }

    #[test]
    fn a_subtree_ends_where_the_walk_goes_next_and_one_that_is_not_walked_ends_at_once() {
        let rig = rig([None, Some(0), Some(0), Some(1), Some(0), None].into_iter(), [2, 3, 5].into_iter());
        let head: RigHead = read(&rig.quads, 0);
        assert_eq!(Vec::from_iter(rig.walk().into_iter().map(|(joint, ..)| joint)), [0, 2, 1, 3, 5]);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|joint| word(&rig.quads, head.ends, joint)), [5, 5, 1, 5, 4, NO_JOINT]);
    }

    #[test]
    fn a_joint_that_moves_nothing_is_walked_only_once_it_has_a_socket() {
        let rig = rig([None, Some(0), Some(0), Some(2)].into_iter(), [1].into_iter());
        assert_eq!(rig.walked(), 2);
        let rig = rig.with_sockets([3]).unwrap();
        assert_eq!((rig.walked(), rig.socket_entry(3)), (4, Some(1)));
    }
}
