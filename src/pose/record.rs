//! What the GPU knows about an actor. The twin of `shaders/record/actor.wgsl`.
//!
//! An actor is a function of time: these records change only when the caller, or a timer, changes something. Whatever
//! most actors don't need lies in a side pool of quads. An address of 0 means that the actor has no such part.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec3};

use super::affine::Affine;
use super::quad::{Quad, bits};
use super::track::{Time, Track};

/// Tracks that lie in the record itself.
pub(crate) const OWN_TRACKS: usize = 2;

/// Which build of the pose pass an actor needs. Each does all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tier {
    /// One or two base tracks.
    Simple,
    /// Any tracks and layers.
    Layered,
    /// Look-at, IK, and poses that the caller supplies.
    Rigged,
    /// None: the host writes its palette.
    Host,
}

// Flags of an actor's `info`.
/// It is read back, so it gets a full pose whether or not it is seen.
pub(crate) const WANTED: u32 = 1 << 23;
/// Its slot has an actor, which isn't hidden.
pub(crate) const ALIVE: u32 = 1 << 24;
pub(crate) const ON_GROUND: u32 = 1 << 25;
/// There is no right pose to show for it.
pub(crate) const UNDRAWN: u32 = 1 << 26;
/// Counts the updates that found a new actor in the slot.
pub(crate) const LIFE: u32 = 3 << 27;
/// Counts the updates that found its pose changed.
pub(crate) const REVISION: u32 = 7 << 29;
/// As a stretch: it is never culled.
pub(crate) const UNBOUNDED: u32 = 7;

pub(crate) fn kind_of(info: u32) -> usize {
    bits(info, 0, 8) as usize
}

#[inline]
pub(crate) fn base_tracks_of(info: u32) -> u32 {
    bits(info, 8, 4)
}

#[inline]
pub(crate) fn layer_tracks_of(info: u32) -> u32 {
    bits(info, 12, 4)
}

pub(crate) fn tier_of(info: u32) -> usize {
    bits(info, 16, 2) as usize
}

pub(crate) fn is_host(info: u32) -> bool {
    tier_of(info) == Tier::Host as usize
}

pub(crate) fn depth_of(info: u32) -> usize {
    bits(info, 18, 2) as usize
}

/// The actor's bounds are its kind's, times 2 to this power.
pub(crate) fn stretch_of(info: u32) -> u32 {
    bits(info, 20, 3)
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Actor {
    /// When the tracks had their phases and weights.
    pub since: [u32; 2],
    /// 8 bits: the kind. 4 bits each: the base tracks and the layer tracks. 2 bits each: the [`Tier`], and how many
    /// actors are under this one. 3 bits: its stretch. Then the flags.
    pub info: u32,
    /// The address of the tracks after the first two.
    pub more_tracks: u32,
    /// The address of a [`GoalsHead`](super::goal::GoalsHead).
    pub goals: u32,
    /// The address of a [`Supplied`](super::supplied::Supplied).
    pub supplied: u32,
    /// 1 if it hides a part that is no prop, which splats can't show.
    pub hides_body: u32,
    /// The address of its seat: its carrier, the entry of that one's palette, the joint's scale at rest, and the joint.
    pub ride: u32,
    pub tracks: [Track; OWN_TRACKS],
}

/// Where an actor is, and how it is moving. For a rider it is in its socket's space, and the cell is 0.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuPlacement {
    pub cell: IVec3,
    /// When it was here: see [`short_time`].
    pub since: u32,
    pub offset: Vec3,
    pub scale: f32,
    /// A quaternion, and any [tilt](super::tilt).
    pub rotation: Quad,
    pub velocity: Vec3,
    /// About Y, in turns a second.
    pub spin: f32,
}

/// An actor in this frame, as the select pass leaves it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// From model space to world space, less the cell.
    pub to_cell: Affine,
    pub cell: IVec3,
    /// The first entry of its palette.
    pub palette: u32,
}

/// Splits a world position into whole units and the rest, so that floats only ever hold short distances.
pub(crate) fn split_position(position: DVec3) -> (IVec3, Vec3) {
    // `round` is three calls to the C library on x86-64.
    let cell = (position + DVec3::splat(0.5).copysign(position)).as_ivec3();
    (cell, (position - cell.as_dvec3()).as_vec3())
}

/// A time in 2⁻²⁰ s, wrapped to 32 bits. Differences are right for 34 minutes either way.
pub(crate) fn short_time(time: Time) -> u32 {
    (time.0 >> 12) as u32
}

/// The inverse of [`Time::words`].
pub(crate) fn time_of([fraction, whole]: [u32; 2]) -> Time {
    Time(i64::from(whole as i32) << 32 | i64::from(fraction))
}

/// A weight on its way to a goal, with its own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fade {
    pub since: [u32; 2],
    pub weight: f32,
    pub goal: f32,
}

/// `seconds` is how long the fade takes.
pub(crate) fn faded(fade: &Fade, seconds: f32, now: Time) -> f32 {
    super::track::ramp(fade.weight, fade.goal, seconds, now.since(time_of(fade.since)))
}
