//! Solves an actor's look-at and IK goals, on the local transforms of its trunk. The twin of `shaders/pose/goals.wgsl`.
//!
//! Goals are solved in order, and each sees what those before it have changed.

use glam::{Quat, Vec3};

use super::affine::{Affine, compose, invert, move_point, move_vector, origin};
use super::feet::{footing, plant};
use super::goal::{Chain, FIRST_GOAL, GOAL_QUADS, Goal, GoalsHead, LINKS, Link, PLANT};
use super::ik::{LimbTarget, bend_limb, limb_frames};
use super::inputs::PoseInputs;
use super::look::aim_chain;
use super::quad::{Quad, read};
use super::record::faded;
use super::rig::NO_JOINT;
use super::trunk::Trunk;
use crate::asset::Transform;

/// Those of an actor's block, which may be empty.
pub(crate) fn goals_of(block: &[Quad]) -> impl Iterator<Item = Goal> {
    let count = if block.is_empty() { 0 } else { read::<GoalsHead>(block, 0).count };
    (0..count).map(|index| read(block, FIRST_GOAL + index * GOAL_QUADS))
}

/// The node that drops, if a block has one.
pub(crate) fn pelvis_of(block: &[Quad]) -> Option<u32> {
    (!block.is_empty()).then(|| read::<GoalsHead>(block, 0).pelvis).filter(|&pelvis| pelvis != NO_JOINT)
}

fn load_chain(trunk: &Trunk, goal: &Goal) -> Chain {
    let mut chain = [Link { gap: Affine::IDENTITY, local: Transform::IDENTITY }; LINKS];
    let mut above = NO_JOINT;
    for (link, &node) in chain.iter_mut().zip(&goal.joints[..goal.links as usize]) {
        *link = Link { gap: trunk.between(trunk.parent_of(node), above), local: trunk.locals[node as usize] };
        above = node;
    }
    chain
}

/// Moves the pelvis along the world's Y until the lowest foot reaches, and says by how much. That is never above 0.
fn drop_pelvis(inputs: &PoseInputs, trunk: &mut Trunk, pelvis: u32, legs: impl Iterator<Item = Goal>) -> f32 {
    let to_cell = |node: u32| compose(&inputs.instance.to_cell, &trunk.between(node, NO_JOINT));
    let lift =
        |leg: Goal| footing(inputs, origin(&to_cell(leg.joints[2])), faded(&leg.fade, leg.seconds, inputs.now)).lift;
    let drop = legs.map(lift).fold(0.0, f32::min);
    let dropped = move_vector(&invert(&to_cell(trunk.parent_of(pelvis))), Vec3::Y * drop);
    trunk.locals[pelvis as usize].translation += dropped;
    drop
}

/// `block` starts with a [`GoalsHead`].
pub(crate) fn solve_goals(inputs: &PoseInputs, block: &[Quad], trunk: &mut Trunk) {
    let head: GoalsHead = read(block, 0);
    let legs = goals_of(block).take(head.first_gaze as usize);
    let drop = pelvis_of(block).map_or(0.0, |pelvis| drop_pelvis(inputs, trunk, pelvis, legs));
    for (index, goal) in (0..).zip(goals_of(block)) {
        let weight = faded(&goal.fade, goal.seconds, inputs.now);
        if weight <= 0.0 {
            continue;
        }
        let mut chain = load_chain(trunk, &goal);
        // Goals are solved in the space above their first joint, so its ancestors may have any scale.
        let to_cell = compose(&inputs.instance.to_cell, &chain[0].gap);
        let to_base = invert(&to_cell);
        let shift = goal.cell.wrapping_sub(inputs.instance.cell).as_vec3();
        let aim = move_point(&to_base, shift + goal.offset);
        if (head.first_gaze..head.first_reach).contains(&index) {
            aim_chain(&mut chain, &goal, aim, weight);
        } else {
            let frames = limb_frames(&mut chain, &goal, move_vector(&to_base, Vec3::Y * drop));
            let reach = if goal.form & PLANT != 0 {
                let foot = footing(inputs, move_point(&to_cell, frames.end) - Vec3::Y * drop, weight);
                plant(&foot, &to_base, frames.end, drop, weight)
            } else {
                LimbTarget { aim, pole: move_point(&to_base, shift + goal.ahead), tilt: Quat::IDENTITY, weight }
            };
            bend_limb(&mut chain, &goal, &frames, &reach);
        }
        for (link, &node) in chain.iter().zip(&goal.joints[..goal.links as usize]) {
            trunk.locals[node as usize] = link.local;
        }
    }
}
