//! From an entry of the placement buffer to an actor's heading and gait. The twin of `shaders/select/locomotion.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::quad::{Quad, pack_2x16, read, unpack_2x16};
use super::track::{LOOP, ONE, Time, Track, cycles};

/// Those of a source that hold its entry.
pub(crate) const ENTRY_BITS: u32 = 24;
/// Spans between the speeds of a gait table. They grow with the square of their number.
pub(crate) const GAIT_SPANS: u32 = 32;
/// Strides are counted up to this, which the strides of any clip divide.
const STRIDES: f32 = 60.0;
/// Seconds in which the legs take up a new speed, a body turns to its velocity, and a gesture fades.
const EASING: f32 = 0.12;
const TURNING: f32 = 0.15;
const GESTURE_FADE: f32 = 0.6;

/// Where one actor is at an update, in a placement buffer. In WGSL it is
/// `struct Entry { position: vec3f, gesture: u32, velocity: vec3f, facing: u32 }`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct PlacementEntry {
    /// Of its soles, from the buffer's origin.
    pub position: Vec3,
    /// 0, or which of its kind's gestures it makes, counted from 1, or [`Self::ABSENT`].
    pub gesture: u32,
    /// In the world's units a second.
    pub velocity: Vec3,
    /// The x and z of the way that it faces, as `pack2x16snorm` gives them. With 0 it turns to its velocity.
    pub facing: u32,
}

impl PlacementEntry {
    /// As a gesture: the actor isn't there, and isn't drawn.
    pub const ABSENT: u32 = u32::MAX;

    /// With no gesture, and turning to its velocity.
    pub fn new(position: Vec3, velocity: Vec3) -> Self {
        Self { position, velocity, gesture: 0, facing: 0 }
    }

    /// Faces along an x and a z.
    pub fn facing(self, way: Vec2) -> Self {
        Self { facing: pack_2x16(way.normalize_or_zero()), ..self }
    }

    /// Sets the gesture.
    pub fn gesture(self, gesture: u32) -> Self {
        Self { gesture, ..self }
    }
}

/// The start of a kind's gait table. A row for each speed follows, and then its [`GaitClip`]s.
///
/// A row has a place among the clips, which is a whole number where one plays alone, and then strides a second.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GaitHead {
    /// From the middle of its soles to its origin.
    pub offset: Vec3,
    /// That of the last row.
    pub top_speed: f32,
    /// From standing to the fastest. With none, an actor keeps the clips that it is given.
    pub gaits: u32,
    /// They come after those.
    pub gestures: u32,
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GaitClip {
    pub slot: u32,
    /// At mid-stance.
    pub phase: u32,
    /// Its cycles in a stride, and in a second. One of them is 0.
    pub in_stride: f32,
    pub in_second: f32,
}

/// What is remembered of an actor from one update to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Locomotion {
    pub facing: Vec2,
    /// What its legs are set for, in the character's units a second.
    pub speed: f32,
    pub strides: f32,
    /// In a second, and below 0 while it backs away.
    pub frequency: f32,
    pub gesture: u32,
    pub gesture_weight: f32,
    /// 1 more than its entry, and above 24 bits, a count of the slot's sources. A new one starts it afresh.
    pub source: u32,
}

fn own_phase(source: u32) -> u32 {
    (source << 8).wrapping_mul(0x009e_3779)
}

fn row_at(table: &[Quad], head: &GaitHead, speed: f32) -> Vec2 {
    let at = (speed / head.top_speed).min(1.0).sqrt() * GAIT_SPANS as f32;
    let span = (at as u32).min(GAIT_SPANS - 1);
    let [low, high] = [2 + span, 3 + span].map(|row| Vec2::from_slice(&read::<[f32; 4]>(table, row)));
    // Past its fastest gait, that plays faster.
    low.lerp(high, at - span as f32) * Vec2::new(1.0, (speed / head.top_speed).max(1.0))
}

/// Brings it some seconds on. With another source than it had, it starts from `facing`.
pub(crate) fn stride(
    table: &[Quad],
    before: Locomotion,
    (source, entry): (u32, &PlacementEntry),
    (facing, scale): (Vec2, f32),
    seconds: f32,
) -> Locomotion {
    let (head, velocity) = (read::<GaitHead>(table, 0), entry.velocity.xz() / scale);
    let is_new = before.source != source || before.gesture == PlacementEntry::ABSENT;
    let first = Locomotion { facing, strides: own_phase(source) as f32 / ONE as f32, source, ..Default::default() };
    let (mut state, speed) = (if is_new { first } else { before }, velocity.length());
    let eased = |over: f32| if is_new { 1.0 } else { (seconds / over).min(1.0) };

    // It turns by the distance that it goes, so one that hardly moves doesn't spin.
    let turning = if entry.facing != 0 { 1.0 } else { eased(TURNING) * (10.0 * speed / head.top_speed).min(1.0) };
    let way = if entry.facing != 0 { unpack_2x16(entry.facing) } else { velocity / speed.max(1e-9) };
    let side = if state.facing.perp_dot(way) < 0.0 { -1.0 } else { 1.0 };
    let way = if turning < 1.0 && state.facing.dot(way) < 0.0 { state.facing.perp() * side } else { way };
    state.facing = state.facing.lerp(way, turning).normalize_or(Vec2::Y);

    state.speed += (speed - state.speed) * eased(EASING);
    let sign = if state.facing.dot(velocity) < -0.3 * speed { -1.0 } else { 1.0 };
    state.frequency = sign * row_at(table, &head, state.speed).y * (speed / state.speed.max(1e-9)).min(2.0);
    state.strides += if is_new { 0.0 } else { state.frequency * seconds };
    state.strides -= (state.strides / STRIDES).floor() * STRIDES;

    let wanted = if entry.gesture <= head.gestures { entry.gesture } else { 0 };
    state.gesture = if state.gesture_weight == 0.0 { wanted } else { state.gesture };
    let fading = if state.gesture == wanted && wanted != 0 { 1.0 } else { -1.0 } * eased(GESTURE_FADE);
    state.gesture_weight = (state.gesture_weight + fading).clamp(0.0, 1.0);
    state.gesture = if entry.gesture == PlacementEntry::ABSENT { entry.gesture } else { state.gesture };
    state
}

/// Its two base tracks at `now`, for a record whose time is `since`. The table must have a gait.
pub(crate) fn gait_tracks(table: &[Quad], state: &Locomotion, now: Time, since: Time) -> [Track; 2] {
    let head = read::<GaitHead>(table, 0);
    let place = row_at(table, &head, state.speed).x;
    let gesture = state.gesture_weight * state.gesture_weight * (3.0 - 2.0 * state.gesture_weight);
    let (first, second, weight) = match gesture > 0.0 && state.gesture <= head.gestures {
        true => ((place + 0.5) as u32, head.gaits + state.gesture - 1, gesture),
        false => (place as u32, (place as u32 + 1).min(head.gaits - 1), place.fract()),
    };
    [(first, 1.0 - weight), (second, weight)].map(|(index, weight)| {
        let clip = read::<GaitClip>(table, 3 + GAIT_SPANS + index);
        let (turns, rate) = (state.strides * clip.in_stride, state.frequency * clip.in_stride + clip.in_second);
        let in_step = clip.phase.wrapping_add(((turns - turns.floor()) * ONE as f32) as u32);
        let phase = match clip.in_second == 0.0 {
            true => in_step.wrapping_sub(cycles(rate, now.since(since))),
            false => own_phase(state.source).wrapping_add(cycles(rate, since)),
        };
        // A fade that never ends keeps the pose from being taken for a still one.
        Track { clip: clip.slot, phase, rate, flags: LOOP, weight, goal: weight, fade: 1e9, mask: 0 }
    })
}
