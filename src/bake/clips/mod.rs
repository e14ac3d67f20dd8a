//! Turns a source clip into what the pose pass reads. `pose/channel.rs` describes the result.

mod frames;
mod keys;
#[cfg(test)]
mod tests;
mod tolerance;

use std::collections::BTreeMap;

use glam::Vec4;

use self::frames::Frame;
use self::keys::Keys;
use self::tolerance::Bounded;
use crate::asset::{Character, Clip, InvalidCharacter, Target};
use crate::pose::channel::{ClipHead, Header, ROTATION, SCALE, TRANSLATION};
use crate::pose::quad::{Block, Quad, append};
use crate::pose::rig::Rig;
use crate::pose::root_motion::{RootPath, in_place};
use crate::pose::shape::Shape;

/// The most keys in one baked clip: its frames, times its channels that change.
pub(crate) const BAKED_KEYS: usize = 1 << 24;

/// How baked clips are stored. The errors are upper bounds for the skin, as shares of the character's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClipFormat {
    /// 16 bytes a key, within 0.05% of the source.
    #[default]
    Float,
    /// As few bits as each channel's range needs, within 0.2% of the source.
    Packed,
}

/// The source channels of one property of a rig's joint. There are several only for morphs, each with its axis.
type Sources<'a> = Vec<(Bounded<'a>, Option<usize>)>;

/// A clip as it is, and in place. One with no root motion is its own version in place.
pub(crate) fn bake_both(
    character: &Character,
    rig: &Rig,
    shape: &Shape,
    clip: &Clip,
    format: ClipFormat,
) -> Result<[Block; 2], InvalidCharacter> {
    let bake = |clip: &Clip| bake(character, rig, shape, clip, format).map(Block::from);
    let kept = bake(clip)?;
    let removed =
        if RootPath::of(character, clip).is_some() { bake(&in_place(character, clip))? } else { kept.clone() };
    Ok([kept, removed])
}

pub(crate) fn bake(
    character: &Character,
    rig: &Rig,
    shape: &Shape,
    clip: &Clip,
    format: ClipFormat,
) -> Result<Vec<Quad>, InvalidCharacter> {
    let channels = tolerance::bound(character, shape, clip);
    let moving: Vec<Bounded> = channels.iter().copied().filter(|bounded| bounded.moves).collect();
    let frames = frames::choose(clip, &moving, BAKED_KEYS / moving.len().max(1)).ok_or_else(|| {
        let fault = "needs more than 16,777,216 keys once it is baked: cut it into shorter clips";
        InvalidCharacter::Broken { what: "clip", name: clip.name.clone(), fault }
    })?;

    // Every joint has a rotation, so that a walk needn't read the rest pose's.
    let mut properties: BTreeMap<(usize, u32), Sources> =
        (0..rig.joints.len()).map(|joint| ((joint, ROTATION), Vec::new())).collect();
    for bounded in channels {
        let (joint, property, axis) = match bounded.channel.target {
            Target::Rotation(joint) => (joint, ROTATION, None),
            Target::Translation(joint) => (joint, TRANSLATION, None),
            Target::Scale(joint) => (joint, SCALE, None),
            Target::Morph(morph) => (rig.morphs[morph].0, TRANSLATION, Some(rig.morphs[morph].1)),
        };
        properties.entry((joint, property)).or_default().push((bounded, axis));
    }
    let encoded = properties.iter().filter_map(|(&(joint, property), sources)| {
        let rest = rig.joints[joint].rest;
        let rest = [rest.rotation.into(), rest.translation.extend(0.0), rest.scale.extend(0.0)][property as usize];
        Some((joint, encode(property, rest, sources, &frames, format)?))
    });
    Ok(lay_out(rig.joints.len(), encoded.collect(), &frames::phases(clip, &frames)))
}

/// `None` where the rig's rest value will do.
fn encode(property: u32, rest: Vec4, sources: &Sources, frames: &[Frame], format: ClipFormat) -> Option<Keys> {
    let moves = sources.iter().any(|(bounded, _)| bounded.moves);
    let value = |frame: &Frame| {
        let mut value = rest;
        for (bounded, axis) in sources {
            let sample = if bounded.moves { frame.value(bounded.channel) } else { bounded.channel.key(0) };
            match axis {
                Some(axis) => value[*axis] = sample.x,
                None => value = sample,
            }
        }
        value
    };
    let values: Vec<Vec4> = frames[..if moves { frames.len() } else { 1 }].iter().map(value).collect();
    let errors = sources.iter().map(|(bounded, _)| if moves { bounded.packing_error } else { bounded.still_error });
    let error = errors.fold(f32::MAX, f32::min);
    if property != ROTATION && !moves && (values[0] - rest).truncate().length() <= error {
        return None;
    }
    Some(match format {
        ClipFormat::Float => Keys::floats(property, &values),
        ClipFormat::Packed => Keys::packed(property, &values, error),
    })
}

/// `channels` are in order of joint, and each joint's rotation is its first.
fn lay_out(joints: usize, channels: Vec<(usize, Keys)>, phases: &[u32]) -> Vec<Quad> {
    let mut quads = vec![Quad::default(); 1 + channels.len()];
    let (places, stride) = fill_row(&channels);
    let mut rows = vec![0_u128; phases.len() * stride];
    let (mut at, mut free) = (0, 1 + joints);
    for (index, (joint, keys)) in channels.iter().enumerate() {
        let mut header: Header = keys.header;
        if !keys.is_constant() {
            header.place |= places[index];
            for (row, key) in rows.chunks_mut(stride).zip(&keys.keys) {
                row[places[index] as usize / 128] |= key << (places[index] % 128);
            }
        } else if keys.width > 0 {
            header.place |= 128 * append(&mut quads, &[words(keys.keys[0])]);
        }
        let continues = channels.get(index + 1).is_some_and(|(next, _)| next == joint);
        let next = if continues { free } else { 0 };
        header.form |= (next as u32) << 15;
        quads[if at == 0 { 1 + joint } else { at }] = bytemuck::cast(header);
        (at, free) = (next, free + usize::from(continues));
    }
    let head =
        ClipHead { frames: phases.len() as u32, phases: append(&mut quads, phases), rows: 0, stride: stride as u32 };
    quads[0] = bytemuck::cast(ClipHead { rows: quads.len() as u32, ..head });
    quads.extend(rows.into_iter().map(words));
    quads
}

/// Gives each changing channel its first bit in a row, so that no key crosses from one quad to the next, and gives
/// the row's length. Channels stay in order, but for those that fill a gap a few quads back.
fn fill_row(channels: &[(usize, Keys)]) -> (Vec<u32>, usize) {
    let mut used: Vec<u32> = Vec::new();
    let place = |(_, keys): &(usize, Keys)| {
        if keys.is_constant() {
            return 0;
        }
        let gap = (used.len().saturating_sub(8)..used.len()).find(|&quad| used[quad] + keys.width <= 128);
        let quad = gap.unwrap_or(used.len());
        used.resize(used.len().max(quad + 1), 0);
        used[quad] += keys.width;
        128 * quad as u32 + used[quad] - keys.width
    };
    let places = channels.iter().map(place).collect();
    (places, used.len())
}

fn words(key: u128) -> Quad {
    [0, 32, 64, 96].map(|first| (key >> first) as u32)
}
