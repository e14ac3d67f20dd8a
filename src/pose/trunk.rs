//! The joints that an actor's goals move, with their ancestors. The twin of `shaders/pose/trunk.wgsl`.
//!
//! That is its trunk, and each joint of it is a node. They are sampled once, and the goals then change their local transforms.
//! The rest of the skeleton is branches, which hang from a node or are roots, and which no goal reads.

use super::affine::{Affine, compose, to_affine};
use super::goal::GoalsHead;
use super::quad::{Quad, bits, read};
use super::rig::{NO_JOINT, Rig};
use crate::asset::Transform;

/// Of the shader's, for each node.
pub(crate) const SCRATCH_QUADS: usize = 3;
/// A node's matrix is stored, because a branch hangs from it, or a node that isn't the next.
pub(crate) const KEPT: u32 = 1 << 24;

/// Which joints are in a trunk.
pub(crate) struct TrunkPlan {
    /// For each joint of the rig, its node or [`NO_JOINT`].
    pub node_of: Vec<u32>,
    /// 12 bits each: a joint, and its parent's node. Then [`KEPT`]. The nodes are first, in order of joint, and then each
    /// branch's first joint.
    pub words: Vec<u32>,
    pub nodes: u32,
}

impl TrunkPlan {
    pub fn new(rig: &Rig, moved: impl Iterator<Item = u32>) -> Self {
        let mut node_of = vec![NO_JOINT; rig.joints.len()];
        for joint in moved {
            let lineage = std::iter::successors(Some(joint as usize), |&joint| rig.joints[joint].parent);
            lineage.for_each(|joint| node_of[joint] = 0);
        }
        let (mut words, mut branches) = (Vec::new(), Vec::new());
        for (index, joint) in rig.joints.iter().enumerate() {
            let parent = joint.parent.map(|parent| node_of[parent]);
            let word = index as u32 | parent.unwrap_or(NO_JOINT) << 12;
            if node_of[index] != NO_JOINT {
                node_of[index] = words.len() as u32;
                words.push(word);
            } else if parent != Some(NO_JOINT) {
                branches.push(word);
            }
        }
        let nodes = words.len() as u32;
        words.append(&mut branches);
        for index in 0..words.len() as u32 {
            let parent = bits(words[index as usize], 12, 12);
            if parent != NO_JOINT && (index >= nodes || parent + 1 != index) {
                words[parent as usize] |= KEPT;
            }
        }
        Self { node_of, words, nodes }
    }
}

/// A trunk in this frame.
pub(crate) struct Trunk<'a> {
    /// As in [`TrunkPlan`], for the nodes alone.
    words: &'a [u32],
    /// For each node.
    pub locals: Vec<Transform>,
}

impl<'a> Trunk<'a> {
    /// `block` starts with a [`GoalsHead`].
    pub fn sample(block: &'a [Quad], animated: impl Fn(u32) -> Transform) -> Self {
        let head: GoalsHead = read(block, 0);
        let words = &block[head.nodes as usize..].as_flattened()[..head.trunk as usize];
        Self { words, locals: words.iter().map(|&word| animated(bits(word, 0, 12))).collect() }
    }

    pub fn joint_of(&self, node: u32) -> u32 {
        bits(self.words[node as usize], 0, 12)
    }

    pub fn parent_of(&self, node: u32) -> u32 {
        bits(self.words[node as usize], 12, 12)
    }

    /// `None` for a joint of a branch.
    #[inline]
    pub fn local_of_joint(&self, joint: u32) -> Option<Transform> {
        self.words.binary_search_by_key(&joint, |&word| bits(word, 0, 12)).ok().map(|node| self.locals[node])
    }

    /// From a node's space to that of another. If that isn't the node or an ancestor, it leads to model space.
    pub fn between(&self, mut node: u32, above: u32) -> Affine {
        let mut gap = Affine::IDENTITY;
        while node != NO_JOINT && node != above {
            gap = compose(&to_affine(&self.locals[node as usize]), &gap);
            node = self.parent_of(node);
        }
        gap
    }
}
