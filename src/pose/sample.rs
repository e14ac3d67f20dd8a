//! Blends an actor's tracks and applies its layers, one joint at a time. The twin of `sample.wgsl`, `playheads.wgsl`
//! and `layers.wgsl` in `shaders/pose`.

use glam::{Quat, Vec3, Vec4};

use super::affine::{mix_rotations, mix_transforms, same_side};
use super::channel::{Cursor, at_frame, only_turns, sample_clip, seek};
use super::quad::{Block, Quad, read, word};
use super::record::{Actor, OWN_TRACKS, base_tracks_of, layer_tracks_of, time_of};
use super::track::{ADD_FROM_FIRST, REPLACE, TRACKS, Time, Track, phase_at, weight_at};
use crate::asset::Transform;

/// What a kind of character has in the library.
#[derive(Clone, Copy)]
pub(crate) struct KindBlocks<'a> {
    pub rig: &'a [Quad],
    /// By clip slot.
    pub clips: &'a [Block],
    /// Mask 1 is the first.
    pub masks: &'a [Block],
}

/// A track at this moment.
#[derive(Clone, Copy, Default)]
struct Playhead<'a> {
    cursor: Cursor<'a>,
    weight: f32,
    flags: u32,
    mask: Option<&'a [Quad]>,
}

/// An actor's tracks at this moment. The base tracks come first, and their weights sum to 1.
pub(crate) struct Playheads<'a> {
    all: [Playhead<'a>; TRACKS],
    base: usize,
    count: usize,
}

impl Playheads<'_> {
    /// Whether every track leaves a joint's translation and scale at rest.
    #[inline]
    pub fn only_turn(&self, joint: u32) -> bool {
        self.all[..self.count].iter().all(|playhead| only_turns(playhead.cursor.clip, joint))
    }
}

#[inline]
pub(crate) fn track_of(actor: &Actor, pool: &[Quad], index: usize) -> Track {
    match index.checked_sub(OWN_TRACKS) {
        None => actor.tracks[index],
        Some(more) => read(pool, actor.more_tracks + 2 * more as u32),
    }
}

pub(crate) fn cue<'a>(actor: &Actor, pool: &[Quad], kind: KindBlocks<'a>, now: Time) -> Playheads<'a> {
    let elapsed = now.since(time_of(actor.since));
    let base = base_tracks_of(actor.info) as usize;
    let count = base + layer_tracks_of(actor.info) as usize;
    let mut all = [Playhead::default(); TRACKS];
    for (index, playhead) in all[..count].iter_mut().enumerate() {
        let track = track_of(actor, pool, index);
        *playhead = Playhead {
            cursor: seek(&kind.clips[track.clip as usize], phase_at(&track, elapsed)),
            weight: weight_at(&track, elapsed),
            flags: track.flags,
            mask: track.mask.checked_sub(1).map(|mask| &*kind.masks[mask as usize]),
        };
    }
    let total: f32 = all[..base].iter().map(|playhead| playhead.weight).sum();
    for playhead in &mut all[..base] {
        playhead.weight = if total > 1e-20 { playhead.weight / total } else { 1.0 / base as f32 };
    }
    Playheads { all, base, count }
}

#[inline(always)]
fn blend_base(playheads: &Playheads, joint: u32, rest: &Transform) -> Transform {
    let (mut translation, mut rotation, mut scale) = (Vec3::ZERO, Vec4::ZERO, Vec3::ZERO);
    for playhead in &playheads.all[..playheads.base] {
        let local = sample_clip(&playhead.cursor, joint, rest);
        translation += local.translation * playhead.weight;
        rotation += same_side(local.rotation.into(), rotation) * playhead.weight;
        scale += local.scale * playhead.weight;
    }
    Transform { translation, rotation: Quat::from_vec4(rotation.normalize()), scale }
}

/// Adds a share of the change from `reference` to `local`.
fn add(below: &Transform, reference: &Transform, local: &Transform, weight: f32) -> Transform {
    let turn = mix_rotations(Quat::IDENTITY, reference.rotation.conjugate() * local.rotation, weight);
    let growth = Vec3::select(reference.scale.abs().cmpgt(Vec3::splat(1e-6)), local.scale / reference.scale, Vec3::ONE);
    Transform {
        translation: below.translation + (local.translation - reference.translation) * weight,
        rotation: below.rotation * turn,
        scale: below.scale * Vec3::ONE.lerp(growth, weight),
    }
}

fn apply_layer(playheads: &Playheads, index: usize, joint: u32, rest: &Transform, below: &Transform) -> Transform {
    let playhead = &playheads.all[index];
    let weight = playhead.weight * playhead.mask.map_or(1.0, |mask| f32::from_bits(word(mask, 0, joint)));
    if weight <= 0.0 {
        return *below;
    }
    let local = sample_clip(&playhead.cursor, joint, rest);
    if playhead.flags & REPLACE != 0 {
        return mix_transforms(below, &local, weight);
    }
    let first_frame = || sample_clip(&at_frame(playhead.cursor.clip, 0, 0.0), joint, rest);
    add(below, &if playhead.flags & ADD_FROM_FIRST != 0 { first_frame() } else { *rest }, &local, weight)
}

#[inline(always)]
pub(crate) fn sample_tracks(playheads: &Playheads, joint: u32, rest: &Transform) -> Transform {
    let base = blend_base(playheads, joint, rest);
    (playheads.base..playheads.count).fold(base, |below, index| apply_layer(playheads, index, joint, rest, &below))
}
