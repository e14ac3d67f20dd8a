//! Reads one joint's transform from a baked clip. The twin of `shaders/pose/channel.wgsl`.
//!
//! A baked clip is quads, with addresses counted from its start:
//!
//! | Part | Holds |
//! |---|---|
//! | [`ClipHead`] | Where the other parts are |
//! | Headers | One for each joint's rotation, then one for each translation and scale that isn't the rest pose's |
//! | Constants | The key of each float channel that never changes |
//! | Phases | When each frame is. Two frames at one phase make a step |
//! | Rows | For each frame, one key of each channel that changes |
//!
//! A float key is a quad. A packed key is three whole numbers of up to 21 bits, inside one quad. They are added to
//! the header's base, and multiplied by its step. A packed rotation is the stereographic projection of its quaternion,
//! which is as precise at any angle, and needs no square root.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Quat, UVec3, Vec3, Vec4};

use super::affine::mix_rotations;
use super::quad::{Quad, bits, floats, read, word};
use crate::asset::Transform;

/// The bits of each number of a header's base.
pub(crate) const BASE_BITS: u32 = 21;

// Bits 28 and 29 of a header's `form` say what it moves.
pub(crate) const ROTATION: u32 = 0;
pub(crate) const TRANSLATION: u32 = 1;
pub(crate) const SCALE: u32 = 2;
// Its two highest bits.
pub(crate) const PACKED_KEYS: u32 = 1 << 30;
pub(crate) const CONSTANT: u32 = 1 << 31;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClipHead {
    pub frames: u32,
    pub phases: u32,
    pub rows: u32,
    /// The length of a row.
    pub stride: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// 21 bits: where the key starts, in bits from the row's start, or from the clip's for a constant.
    /// 11 bits: the step, as a float's exponent and the top of its fraction.
    pub place: u32,
    /// 3 × 5 bits: the widths of a key's numbers. 13 bits: the joint's next header, or 0. Then the flags above.
    pub form: u32,
    /// Three signed numbers.
    pub base: [u32; 2],
}

/// A moment in a clip: the rows on either side, and how far it is from one to the other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor<'a> {
    pub clip: &'a [Quad],
    pub before: u32,
    pub after: u32,
    pub t: f32,
}

/// `t` of the way from one of a clip's frames to the next, if there is one.
pub(crate) fn at_frame(clip: &[Quad], frame: u32, t: f32) -> Cursor<'_> {
    let head: ClipHead = read(clip, 0);
    let [before, after] = [frame, frame + 1].map(|frame| head.rows + frame.min(head.frames - 1) * head.stride);
    Cursor { clip, before, after, t }
}

pub(crate) fn seek(clip: &[Quad], phase: u32) -> Cursor<'_> {
    let head: ClipHead = read(clip, 0);
    // Ends on the last frame that isn't after the phase. The first frame is at 0.
    let (mut frame, mut count) = (0, head.frames);
    while count > 1 {
        let half = count / 2;
        if word(clip, head.phases, frame + half) <= phase {
            frame += half;
        }
        count -= half;
    }
    let next = (frame + 1).min(head.frames - 1);
    let (start, end) = (word(clip, head.phases, frame), word(clip, head.phases, next));
    let t = (phase - start) as f32 / (end - start).max(1) as f32;
    Cursor { clip, before: head.rows + frame * head.stride, after: head.rows + next * head.stride, t: t.min(1.0) }
}

/// Three numbers that lie side by side in 64 bits.
#[inline]
fn split(pair: u64, widths: UVec3) -> UVec3 {
    let number = |first: u32, width: u32| bits((pair >> first) as u32, 0, width);
    UVec3::new(number(0, widths.x), number(widths.x, widths.y), number(widths.x + widths.y, widths.z))
}

#[inline]
fn unpack(header: &Header, key: Quad) -> Vec4 {
    let widths = UVec3::new(bits(header.form, 0, 5), bits(header.form, 5, 5), bits(header.form, 10, 5));
    let base = split(u64::from(header.base[0]) | u64::from(header.base[1]) << 32, UVec3::splat(BASE_BITS));
    let key = key.into_iter().rev().fold(0, |all: u128, word| all << 32 | u128::from(word));
    let steps = (base + split((key >> (header.place % 128)) as u64, widths)).as_ivec3() - IVec3::splat(1 << 20);
    let value = steps.as_vec3() * f32::from_bits(header.place >> 21 << 20);
    if bits(header.form, 28, 2) == ROTATION { unproject(value) } else { value.extend(0.0) }
}

#[inline]
fn unproject(point: Vec3) -> Vec4 {
    let scale = 2.0 / (1.0 + point.length_squared());
    (point * scale).extend(scale - 1.0)
}

/// Writes one channel's value into `local`, and gives the address of the joint's next header, or 0.
#[inline(always)]
fn read_channel(cursor: &Cursor, at: u32, local: &mut Transform) -> u32 {
    let header: Header = read(cursor.clip, at);
    let key = |row: u32| {
        let quad = cursor.clip[(row + bits(header.place, 7, 14)) as usize];
        if header.form & PACKED_KEYS != 0 { unpack(&header, quad) } else { floats(quad) }
    };
    let constant = header.form & CONSTANT != 0;
    let before = key(if constant { 0 } else { cursor.before });
    let after = if constant { before } else { key(cursor.after) };
    match bits(header.form, 28, 2) {
        ROTATION if constant => local.rotation = Quat::from_vec4(before),
        ROTATION => local.rotation = mix_rotations(Quat::from_vec4(before), Quat::from_vec4(after), cursor.t),
        TRANSLATION => local.translation = (before + (after - before) * cursor.t).truncate(),
        _ => local.scale = (before + (after - before) * cursor.t).truncate(),
    }
    bits(header.form, 15, 13)
}

#[inline]
pub(crate) fn sample_clip(cursor: &Cursor, joint: u32, rest: &Transform) -> Transform {
    let (mut local, mut at) = (*rest, 1 + joint);
    while at != 0 {
        at = read_channel(cursor, at, &mut local);
    }
    local
}

/// Whether a clip leaves a joint's translation and scale at rest.
#[inline]
pub(crate) fn only_turns(clip: &[Quad], joint: u32) -> bool {
    bits(read::<Header>(clip, 1 + joint).form, 15, 13) == 0
}

/// Whether any joint of a rig can be sampled at any phase, without a read outside the clip or an endless chain of headers.
pub(crate) fn is_sound(clip: &[Quad], joints: usize) -> bool {
    let Some(ClipHead { frames, phases, rows, stride }) = clip.first().copied().map(bytemuck::cast) else {
        return false;
    };
    let phases =
        clip.get(phases as usize..).and_then(|quads| quads.as_flattened().get(..frames as usize)).unwrap_or_default();
    let is_in_bounds = |header: Header| {
        let end = if header.form & CONSTANT != 0 { clip.len() } else { stride as usize };
        (bits(header.place, 7, 14) as usize) < end
            && [0, 5, 10].iter().all(|&first| bits(header.form, first, 5) <= BASE_BITS)
    };
    let ends_soon = |joint: usize| {
        let next = |at: usize| match at {
            0 => Some(0),
            at => clip
                .get(at)
                .copied()
                .map(bytemuck::cast)
                .filter(|&it| is_in_bounds(it))
                .map(|it: Header| bits(it.form, 15, 13) as usize),
        };
        next(1 + joint).and_then(next).and_then(next) == Some(0)
    };
    let has_rows = u64::from(rows) + u64::from(frames) * u64::from(stride) <= clip.len() as u64;
    has_rows && phases.first() == Some(&0) && phases.is_sorted() && (0..joints).all(ends_soon)
}
