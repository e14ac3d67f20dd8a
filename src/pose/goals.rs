//! Solves an actor's look-at and IK goals into a few local overrides. The twin of `shaders/goals.wgsl`.
//!
//! Goals are solved in order, each on the ancestors of its own joints, and each sees the overrides of those before it.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Quat, Vec3};

use super::affine::{Affine, compose, invert, move_point, move_vector, to_affine};
use super::feet::footing;
use super::ik::{LimbTarget, bend_limb, limb_frames};
use super::look::aim_chain;
use super::quad::{Quad, bits, read, word};
use super::record::{Fade, faded};
use super::rig::NO_JOINT;
use super::walk::Posing;
use crate::asset::Transform;

/// The most joints in one goal.
pub(crate) const LINKS: usize = 4;
/// The most joints that an actor's goals override.
pub(crate) const OVERRIDES: usize = 64;

// What a goal does, in the lowest 3 bits of its `form`.
/// Finds how far a leg needs the pelvis to drop.
pub(crate) const PROBE: u32 = 0;
/// Drops the pelvis.
pub(crate) const PELVIS: u32 = 1;
/// Puts a leg's foot on the ground.
pub(crate) const PLANT: u32 = 2;
/// Turns a chain to look at the target.
pub(crate) const LOOK: u32 = 3;
/// Bends a limb to reach the target.
pub(crate) const REACH: u32 = 4;

// The flags of a limb's `form`.
pub(crate) const HAS_POLE: u32 = 8;
/// The tip keeps its orientation, and doesn't turn with the limb.
pub(crate) const LEVEL_TIP: u32 = 16;
/// The tip isn't below the middle joint, so it has to be moved along.
pub(crate) const LOOSE_TIP: u32 = 32;
/// The tip isn't below the pelvis either.
pub(crate) const TIP_MISSES_DROP: u32 = 64;

/// The start of an actor's block, from which addresses count. Its [`Goal`]s follow, and then a byte for each joint: its
/// override, counted from 1.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GoalsHead {
    pub count: u32,
    /// The address of two quads for each override, where the shader keeps a translation and a rotation.
    pub overrides: u32,
    /// Where it keeps a bit for each of those that it has written in this frame.
    pub solved: [u32; 2],
}

pub(crate) const GOAL_QUADS: u32 = (size_of::<Goal>() / size_of::<Quad>()) as u32;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Goal {
    /// From the root down. A limb has its upper joint, its middle one and its tip.
    pub joints: [u32; LINKS],
    /// For a look: how much of the turn that is left each joint takes.
    pub shares: [f32; LINKS],
    pub fade: Fade,
    /// The target is here, plus the offset.
    pub cell: IVec3,
    pub form: u32,
    pub offset: Vec3,
    /// How long the fade takes.
    pub seconds: f32,
    /// For a look: what points at the target, in the last joint's space. For a limb: its hinge, in the upper joint's.
    pub axis: Vec3,
    /// How many joints there are.
    pub links: u32,
    /// For a look: straight ahead, in the space above the first joint. For a limb: the pole, less the cell.
    pub ahead: Vec3,
    pub yaw_limit: f32,
    /// For a look: up, in the same space.
    pub up: Vec3,
    pub pitch_limit: f32,
}

/// One of a goal's joints, in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// From its parent's space to that of the link before it. Where that isn't an ancestor, it leads to model space.
    pub gap: Affine,
    pub local: Transform,
}

pub(crate) type Chain = [Link; LINKS];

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

fn load_chain(posing: &Posing, overrides: &Overrides, goal: &Goal) -> Chain {
    let local_pose = |joint: u32| posing.local_pose(Some(overrides), joint, &posing.step_of(joint));
    let mut chain = [Link { gap: Affine::IDENTITY, local: Transform::IDENTITY }; LINKS];
    let mut above = NO_JOINT;
    for (link, &joint) in chain.iter_mut().zip(&goal.joints[..goal.links as usize]) {
        link.local = local_pose(joint);
        let mut parent = posing.parent_of(joint);
        while parent != NO_JOINT && parent != above {
            link.gap = compose(&to_affine(&local_pose(parent)), &link.gap);
            parent = posing.parent_of(parent);
        }
        above = joint;
    }
    chain
}

pub(crate) fn solve_goals<'a>(posing: &Posing, block: &'a [Quad]) -> Overrides<'a> {
    let mut overrides = Overrides { block, solved: [None; OVERRIDES] };
    let instance = &posing.scene.instance;
    // How far the pelvis moves along the world's Y. Never above 0.
    let mut drop = 0.0_f32;
    for index in 0..read::<GoalsHead>(block, 0).count {
        let goal: Goal = read(block, 1 + index * GOAL_QUADS);
        let weight = faded(&goal.fade, goal.seconds, posing.scene.now);
        if weight <= 0.0 {
            continue;
        }
        let mut chain = load_chain(posing, &overrides, &goal);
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
                        footing(posing.scene, &to_cell, frames.end, if job == PROBE { 0.0 } else { drop }, weight);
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
