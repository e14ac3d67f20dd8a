//! Searches an actor's body, which is posed only as far down its skeleton as a query comes near.

use glam::{Affine3A, Vec3A};
use smallvec::SmallVec;

use super::bounds::{Room, SLACK, lengthening, room_of};
use crate::asset::Bounds;
use crate::crowd::actors::Actors;
use crate::crowd::extents::Corners;
use crate::pose::goal::LOOSE_TIP;
use crate::pose::goals::{goals_of, pelvis_of};
use crate::pose::shape::Reach;
use crate::pose::trunk::Trunk;
use crate::pose::walk::Posing;

/// What looks for a piece of a body. It is all in the actor's model space.
pub(super) trait Probe {
    fn may_meet(&self, centre: Vec3A, radius: f32) -> bool;

    fn may_meet_box(&self, corners: Corners) -> bool;

    /// Takes a box in a joint's space, and says whether the search is over.
    fn meet(&mut self, joint: u32, to_model: &Affine3A, around: Bounds) -> bool;
}

/// Gives a probe each piece of a shown part that it may meet, and says whether it ended the search.
pub(super) fn search_body(actors: &Actors, slot: u32, probe: &mut impl Probe) -> bool {
    let (kind, lengthening) = (actors.kind_of(slot), lengthening(actors, slot));
    let (hull, slack) = (&kind.shape.hull, SLACK * kind.shape.size);
    let branches = match room_of(actors, slot, lengthening) {
        Room::Clip(extent, phase) => Some(extent.branches_at(phase)),
        Room::Sphere { centre, radius, drop: 0.0 } if !probe.may_meet(centre.into(), radius + slack) => return false,
        Room::Sphere { .. } | Room::Unknown => None,
    };
    if branches.is_some_and(|boxes| !hull.roots.iter().any(|&root| probe.may_meet_box(boxes[root as usize]))) {
        return false;
    }
    let inputs = actors.twin().inputs(slot);
    let posing = Posing::new(&inputs);
    let trunk = posing.trunk();
    let shifted = trunk.as_ref().map_or(0.0, |trunk| shifted_by_goals(&posing, trunk, &kind.reach));
    let leeway = lengthening + shifted + slack;
    // Joints that are posed, and whose children are still to be.
    let mut waiting = SmallVec::<[(Affine3A, &[u32]); 8]>::new();
    let (mut parent, mut joints) = (Affine3A::IDENTITY, &hull.roots[..]);
    loop {
        for &joint in joints {
            let step = posing.step_of(joint);
            let reaches = |place: Vec3A| probe.may_meet(place, kind.reach.around(joint as usize) + leeway);
            // Most joints only turn, so most can be passed over before they are sampled.
            let is_near = match branches {
                Some(boxes) => Some(probe.may_meet_box(boxes[joint as usize])),
                None if posing.playheads.only_turn(joint) => {
                    Some(reaches(parent.transform_point3a(step.translation.into())))
                }
                None => None,
            };
            if is_near == Some(false) {
                continue;
            }
            let to_model = parent * posing.local_pose(trunk.as_ref(), joint, &step).to_affine();
            if is_near.is_none() && !reaches(to_model.translation) {
                continue;
            }
            for piece in &hull.pieces[joint as usize] {
                if !actors.table.appearances.hides(slot, piece.part) && probe.meet(joint, &to_model, piece.around) {
                    return true;
                }
            }
            waiting.push((to_model, &hull.children[joint as usize]));
        }
        let Some(next) = waiting.pop() else { return false };
        (parent, joints) = next;
    }
}

/// How far the goals have moved joints in their parents' spaces, all told, in model space.
fn shifted_by_goals(posing: &Posing, trunk: &Trunk, reach: &Reach) -> f32 {
    let block = &posing.inputs.pool[posing.inputs.actor.goals as usize..];
    let shift = |node: u32| {
        let joint = trunk.joint_of(node);
        let animated = posing.animated(joint, &posing.step_of(joint));
        trunk.locals[node as usize].translation.distance(animated.translation) * reach.magnified[joint as usize]
    };
    let loose_tips = goals_of(block).filter(|goal| goal.form & LOOSE_TIP != 0).map(|goal| goal.joints[2]);
    loose_tips.chain(pelvis_of(block)).map(shift).sum()
}
