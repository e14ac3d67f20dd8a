//! An actor's body for picking, which is posed only as far down its skeleton as queries have come near.

use std::cell::LazyCell;

use glam::{Affine3A, DAffine3, Vec3A};
use smallvec::SmallVec;

use super::bounds::SLACK;
use crate::asset::Bounds;
use crate::crowd::actors::Actors;
use crate::crowd::actors::twin::to_world;
use crate::crowd::kinds::Kind;
use crate::pose::goals::Overrides;
use crate::pose::track::{ADD_FROM_FIRST, ADD_FROM_REST};
use crate::pose::walk::Posing;

/// A posed joint.
#[derive(Clone, Copy)]
struct Node {
    to_model: Affine3A,
    joint: u32,
    /// Where its children are among the nodes, or 0 until they are posed.
    first_child: u32,
    /// In model space, around all that it moves.
    radius: f32,
}

/// What looks for a piece of a body. It is all in the actor's model space.
pub(super) trait Probe {
    fn may_meet(&self, centre: Vec3A, radius: f32) -> bool;

    /// Takes a box in a joint's space, and says whether the search is over.
    fn meet(&mut self, joint: u32, to_model: &Affine3A, around: Bounds) -> bool;
}

pub(super) struct Body {
    slot: u32,
    pub to_world: DAffine3,
    /// The roots come first, and parents before their children.
    nodes: Vec<Node>,
}

impl Body {
    pub fn new(actors: &Actors, slot: u32) -> Self {
        Self { slot, to_world: to_world(&actors.twin().instance(slot)), nodes: Vec::new() }
    }

    /// Gives a probe each piece of a shown part that it may meet, and says whether it ended the search.
    pub fn search(&mut self, actors: &Actors, probe: &mut impl Probe) -> bool {
        let (slot, kind) = (self.slot, actors.kind_of(self.slot));
        let (hull, appearances) = (&kind.shape.hull, &actors.table.appearances);
        let inputs = LazyCell::new(|| actors.twin().inputs(slot));
        let posing = LazyCell::new(|| Posing::new(&inputs));
        if self.nodes.is_empty() {
            if outgrows_its_kind(actors, slot) {
                self.pose_whole(kind, &posing);
            } else {
                self.nodes.reserve(15);
                self.add(kind, (&posing, None), &Affine3A::IDENTITY, &hull.roots);
            }
        }
        let mut waiting = SmallVec::<[u32; 32]>::from_iter(0..hull.roots.len() as u32);
        while let Some(index) = waiting.pop() {
            let Node { to_model, joint, mut first_child, radius } = self.nodes[index as usize];
            if !probe.may_meet(to_model.translation, radius) {
                continue;
            }
            for piece in &hull.pieces[joint as usize] {
                if !appearances.hides(slot, piece.part) && probe.meet(joint, &to_model, piece.around) {
                    return true;
                }
            }
            let children = &hull.children[joint as usize];
            if first_child == 0 && !children.is_empty() {
                first_child = self.add(kind, (&posing, None), &to_model, children);
                self.nodes[index as usize].first_child = first_child;
            }
            (first_child..first_child + children.len() as u32).for_each(|child| waiting.push(child));
        }
        false
    }

    /// Poses some joints that have one parent, and says where the first is.
    fn add(
        &mut self,
        kind: &Kind,
        (posing, overrides): (&Posing, Option<&Overrides>),
        parent: &Affine3A,
        joints: &[u32],
    ) -> u32 {
        let (first, reach) = (self.nodes.len() as u32, &kind.reach);
        for &joint in joints {
            let (local, at) = (posing.local_pose(overrides, joint, &posing.step_of(joint)), joint as usize);
            let radius = reach.radius[at] * reach.scale[at] * reach.magnified[at] + SLACK * kind.shape.size;
            self.nodes.push(Node { to_model: *parent * local.to_affine(), joint, first_child: 0, radius });
        }
        first
    }

    /// With no bounds on where a joint's children can be.
    fn pose_whole(&mut self, kind: &Kind, posing: &Posing) {
        let (hull, overrides) = (&kind.shape.hull, posing.overrides());
        let posing = (posing, overrides.as_deref());
        self.nodes.reserve(hull.pieces.len());
        let mut index = self.add(kind, posing, &Affine3A::IDENTITY, &hull.roots) as usize;
        while let Some(&node @ Node { to_model, joint, .. }) = self.nodes.get(index) {
            let first_child = self.add(kind, posing, &to_model, &hull.children[joint as usize]);
            self.nodes[index] = Node { first_child, radius: f32::INFINITY, ..node };
            index += 1;
        }
    }
}

/// Whether its pose may be more than a blend of its kind's clips, which is all that the kind's reach covers.
fn outgrows_its_kind(actors: &Actors, slot: u32) -> bool {
    let record = &actors.table.records[slot as usize];
    let adds = actors.table.tracks(slot).any(|track| track.flags & (ADD_FROM_FIRST | ADD_FROM_REST) != 0);
    adds || record.goals != 0 || record.supplied != 0
}
