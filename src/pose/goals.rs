//! Solves an actor's look-at and IK goals into a few local overrides. The twin of `shaders/pose/goals.wgsl`.
//!
//! Goals are solved in order, each on the ancestors of its own joints, and each sees the overrides of those before it.

use glam::{Quat, Vec3};

use super::affine::{Affine, compose, invert, move_point, move_vector, to_affine};
use super::feet::footing;
use super::goal::{Chain, GOAL_QUADS, Goal, GoalsHead, LINKS, LOOK, LOOSE_TIP, Link, OVERRIDES, PELVIS, PROBE, REACH};
use super::ik::{LimbTarget, bend_limb, limb_frames};
use super::look::aim_chain;
use super::quad::{Quad, bits, read, word};
use super::record::faded;
use super::rig::NO_JOINT;
use super::walk::Posing;
use crate::asset::Transform;

pub(crate) struct Overrides<'a> {
    /// Starts with a [`GoalsHead`].
    block: &'a [Quad],
    solved: [Option<(Vec3, Quat)>; OVERRIDES],
}

impl Overrides<'_> {
    fn override_of(&self, joint: u32) -> Option<usize> {
        let overridden = 1 + GOAL_QUADS * read::<GoalsHead>(self.block, 0).count;
        (bits(word(self.block, overridden, joint / 4), joint % 4 * 8, 8) as usize).checked_sub(1)
    }

    fn set_override(&mut self, joint: u32, local: &Transform) {
        if let Some(index) = self.override_of(joint) {
            self.solved[index] = Some((local.translation, local.rotation));
        }
    }

    pub fn apply_override(&self, joint: u32, local: &Transform) -> Transform {
        let solved = self.override_of(joint).and_then(|index| self.solved[index]);
        solved.map_or(*local, |(translation, rotation)| Transform { translation, rotation, ..*local })
    }
}

/// Those of an actor's block, which may be empty.
pub(crate) fn goals_of(block: &[Quad]) -> impl Iterator<Item = Goal> {
    let count = if block.is_empty() { 0 } else { read::<GoalsHead>(block, 0).count };
    (0..count).map(|index| read(block, 1 + index * GOAL_QUADS))
}

/// The joint above the last goal, and its matrix. Goals share their ancestors, as legs do the pelvis.
struct Base {
    joint: u32,
    to_model: Affine,
}

fn load_chain(posing: &Posing, overrides: &Overrides, goal: &Goal, base: &mut Base) -> Chain {
    let local_pose = |joint: u32| posing.local_pose(Some(overrides), joint, &posing.step_of(joint));
    let mut chain = [Link { gap: Affine::IDENTITY, local: Transform::IDENTITY }; LINKS];
    let mut above = base.joint;
    for (index, (link, &joint)) in chain.iter_mut().zip(&goal.joints[..goal.links as usize]).enumerate() {
        link.local = local_pose(joint);
        let mut parent = posing.parent_of(joint);
        while parent != NO_JOINT && parent != above {
            link.gap = compose(&to_affine(&local_pose(parent)), &link.gap);
            parent = posing.parent_of(parent);
        }
        if index == 0 && parent != NO_JOINT {
            link.gap = compose(&base.to_model, &link.gap);
        }
        above = joint;
    }
    // A loose tip could be above its own limb.
    let joint = if goal.form & LOOSE_TIP == 0 { posing.parent_of(goal.joints[0]) } else { NO_JOINT };
    *base = Base { joint, to_model: chain[0].gap };
    chain
}

pub(crate) fn solve_goals<'a>(posing: &Posing, block: &'a [Quad]) -> Overrides<'a> {
    let mut overrides = Overrides { block, solved: [None; OVERRIDES] };
    let instance = &posing.inputs.instance;
    // How far the pelvis moves along the world's Y. Never above 0.
    let mut drop = 0.0_f32;
    let mut base = Base { joint: NO_JOINT, to_model: Affine::IDENTITY };
    for goal in goals_of(block) {
        let weight = faded(&goal.fade, goal.seconds, posing.inputs.now);
        if weight <= 0.0 {
            continue;
        }
        let mut chain = load_chain(posing, &overrides, &goal, &mut base);
        // Goals are solved in the space above their first joint, so its ancestors may have any scale.
        let to_cell = compose(&instance.to_cell, &chain[0].gap);
        let to_base = invert(&to_cell);
        let shift = goal.cell.wrapping_sub(instance.cell).as_vec3();
        let aim = move_point(&to_base, shift + goal.offset);
        let dropped = move_vector(&to_base, Vec3::Y * drop);
        match goal.form & 7 {
            PELVIS => chain[0].local.translation += dropped,
            LOOK => aim_chain(&mut chain, &goal, aim, weight),
            job => {
                let frames = limb_frames(&mut chain, &goal, dropped);
                let pole = move_point(&to_base, shift + goal.ahead);
                let mut reach = LimbTarget { aim, pole, tilt: Quat::IDENTITY, weight };
                if job != REACH {
                    let foot =
                        footing(posing.inputs, &to_cell, frames.end, if job == PROBE { 0.0 } else { drop }, weight);
                    if job == PROBE {
                        drop = drop.min(foot.lift);
                        continue;
                    }
                    reach = foot.reach;
                }
                bend_limb(&mut chain, &goal, &frames, &reach);
            }
        }
        for (link, &joint) in chain.iter().zip(&goal.joints[..goal.links as usize]) {
            overrides.set_override(joint, &link.local);
        }
    }
    overrides
}
