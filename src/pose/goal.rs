//! A look-at or IK goal, as the side pool holds it. `goals.rs` solves them.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

use super::affine::Affine;
use super::quad::Quad;
use super::record::Fade;
use crate::asset::Transform;

/// The most joints in one goal.
pub(crate) const LINKS: usize = 4;

// The flags of a limb's `form`.
/// It puts its foot on the ground, and has no target.
pub(crate) const PLANT: u32 = 1;
pub(crate) const HAS_POLE: u32 = 8;
/// The tip keeps its orientation, and doesn't turn with the limb.
pub(crate) const LEVEL_TIP: u32 = 16;
/// The tip isn't below the middle joint, so it has to be moved along.
pub(crate) const LOOSE_TIP: u32 = 32;
/// The tip isn't below the pelvis either.
pub(crate) const TIP_MISSES_DROP: u32 = 64;

/// The start of an actor's block, from which addresses count. Its [`Goal`]s follow: the legs', the gazes and the reaches.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GoalsHead {
    pub first_gaze: u32,
    pub first_reach: u32,
    pub count: u32,
    /// The node that drops so that the lowest foot reaches, or `NO_JOINT`.
    pub pelvis: u32,
    /// The address of [`TrunkPlan::words`](super::trunk::TrunkPlan::words).
    pub nodes: u32,
    /// How many of those are the trunk's, and how many are branches.
    pub trunk: u32,
    pub branches: u32,
    /// The address of room for each node, where the shader keeps its transform.
    pub scratch: u32,
}

pub(crate) const FIRST_GOAL: u32 = (size_of::<GoalsHead>() / size_of::<Quad>()) as u32;
pub(crate) const GOAL_QUADS: u32 = (size_of::<Goal>() / size_of::<Quad>()) as u32;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Goal {
    /// From the root down. A limb has its upper joint, its middle one and its tip. In a block, these are nodes of the trunk.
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
