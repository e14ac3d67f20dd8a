//! Baked clips and coarser meshes, as a baked file holds them. `docs/baking.md` has the format.
//!
//! An entry is found by a hash of all that it was made from, so one that is stale or of another version is never found.

use std::collections::{HashMap, HashSet};

use bytemuck::Zeroable;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::clips::{ClipFormat, bake_both};
use super::codec::{Reader, Sink};
use super::levels::{LEAN_STEPS, LEVELS, Level, StandIns, stand_ins};
use super::splats::Splats;
use crate::asset::{Character, Clip, InvalidCharacter, Mesh};
use crate::pose::channel::is_sound;
use crate::pose::quad::Block;
use crate::pose::rig::Rig;
use crate::pose::shape::Shape;
use crate::threads;

/// Raise it with any change to what baking or coarsening gives, or to how that is stored.
pub(super) const VERSION: u32 = 3;

pub(super) struct Cache<'a> {
    character: &'a Character,
    /// Of the version, and of all the character but its clips and textures.
    body: u128,
    /// Each key's checksum and contents.
    pub entries: HashMap<u128, (u128, &'a [u8])>,
}

impl<'a> Cache<'a> {
    pub fn of(character: &'a Character) -> Self {
        let mut reader = Reader(character.bake_cache.as_deref().unwrap_or_default());
        let entries: HashMap<_, _> =
            std::iter::from_fn(|| Some((reader.value()?, (reader.value()?, reader.bytes()?)))).collect();
        Self { character, body: if entries.is_empty() { 0 } else { hash_body(character) }, entries }
    }

    fn find(&self, key: impl FnOnce() -> u128) -> Option<Reader<'a>> {
        let &(checksum, contents) = self.entries.get(&(!self.entries.is_empty()).then(key)?)?;
        (xxh3_128(contents) == checksum).then_some(Reader(contents))
    }

    /// As it is, and in place.
    pub fn clip(&self, clip: &Clip, rig: &Rig, format: ClipFormat) -> Option<[Block; 2]> {
        let mut reader = self.find(|| clip_key(self.body, clip, format))?;
        let mut block = || reader.array().filter(|block| is_sound(block, rig.joints.len())).map(Block::from);
        let kept = block()?;
        Some([kept.clone(), block().unwrap_or(kept)])
    }

    pub fn stand_ins(&self) -> Option<StandIns> {
        let (character, mut reader) = (self.character, self.find(|| levels_key(self.body, self.character))?);
        let names: HashSet<&String> = character.meshes.iter().map(|mesh| &mesh.name).collect();
        let is_sound = |mesh: &Mesh| {
            let few_targets = mesh.morph_targets.len() <= character.morphs.len();
            few_targets && names.contains(&mesh.name) && character.check_mesh(mesh).is_ok()
        };
        let size = |meshes: &[Mesh]| meshes.iter().map(|mesh| mesh.indices.len()).sum::<usize>();
        let is_coarser = |meshes: &[Mesh]| {
            let is_used = |mesh: &Mesh| (1..=mesh.indices.len()).contains(&mesh.positions.len());
            meshes.iter().all(is_used) && (1..=size(&character.meshes)).contains(&size(meshes))
        };
        let mut levels: Vec<Level> = Vec::new();
        for _ in 0..reader.value::<u32>().filter(|&count| (count as usize) < LEVELS)? {
            let error = reader
                .value()
                .filter(|&error: &f32| error.is_normal() && error > levels.last().map_or(0.0, |it| it.error))?;
            let painted = reader.value::<u8>()? != 0;
            levels.push(Level {
                error,
                painted,
                lean: reader.value().filter(|&lean| lean < LEAN_STEPS)?,
                meshes: reader.meshes().filter(|meshes| is_coarser(meshes) && meshes.iter().all(is_sound))?,
            });
        }
        let splats = Some(Splats {
            error: reader.value()?,
            likeness: reader.value()?,
            crown: reader.value()?,
            all: reader.array()?,
        })
        .filter(|it| !it.all.is_empty());
        splats.as_ref().is_none_or(|splats| splats.suit(character)).then_some(StandIns { levels, splats })
    }
}

/// For a valid character, with its clips in both formats.
pub(super) fn write(character: &Character) -> Result<Vec<u8>, InvalidCharacter> {
    let (rig, shape, body) = (Rig::new(character), Shape::new(character), hash_body(character));
    let mut cache = levels_entry(character, &stand_ins(character));
    for format in [ClipFormat::Float, ClipFormat::Packed] {
        let baked = threads::map(&character.clips, |clip| bake_both(character, &rig, &shape, clip, format));
        for (clip, blocks) in character.clips.iter().zip(baked) {
            let (mut contents, [kept, in_place]) = (Vec::new(), blocks?);
            [&kept].into_iter().chain((in_place != kept).then_some(&in_place)).for_each(|block| contents.array(block));
            append_entry(&mut cache, clip_key(body, clip, format), &contents);
        }
    }
    Ok(cache)
}

pub(super) fn levels_entry(character: &Character, StandIns { levels, splats }: &StandIns) -> Vec<u8> {
    let (mut entry, mut contents) = (Vec::new(), Vec::new());
    contents.array(&[levels.len() as u32]);
    for &Level { error, painted, lean, ref meshes } in levels {
        contents.array(&[error]);
        contents.array(&[u8::from(painted)]);
        contents.array(&[lean]);
        contents.meshes(meshes);
    }
    contents.array(&[splats.as_ref().map_or(0.0, |splats| splats.error)]);
    contents.array(&[splats.as_ref().map(|splats| splats.likeness).unwrap_or_default()]);
    contents.array(&[splats.as_ref().map_or(Zeroable::zeroed(), |splats| splats.crown)]);
    contents.array(splats.as_ref().map_or(&[][..], |splats| &splats.all));
    append_entry(&mut entry, levels_key(hash_body(character), character), &contents);
    entry
}

pub(super) fn append_entry(cache: &mut Vec<u8>, key: u128, contents: &[u8]) {
    cache.array(&[key]);
    cache.array(&[xxh3_128(contents)]);
    cache.array(contents);
}

fn hash(feed: impl FnOnce(&mut Xxh3)) -> u128 {
    let mut hasher = Xxh3::new();
    feed(&mut hasher);
    hasher.digest128()
}

fn hash_body(Character { skeleton, bindings, morphs, meshes, materials, .. }: &Character) -> u128 {
    hash(|hasher| {
        // As text, so that a field that is added later counts too.
        hasher.array(format!("{VERSION} {skeleton:?} {bindings:?} {morphs:?} {materials:?}").as_bytes());
        hasher.meshes(meshes);
    })
}

fn clip_key(body: u128, clip: &Clip, format: ClipFormat) -> u128 {
    hash(|hasher| {
        hasher.array(&[body, format as u128]);
        hasher.keys(clip);
    })
}

/// Levels are fitted in poses from the clips, and painted from the textures.
fn levels_key(body: u128, character: &Character) -> u128 {
    hash(|hasher| {
        hasher.array(&[body]);
        character.clips.iter().for_each(|clip| hasher.keys(clip));
        for texture in &character.textures {
            hasher.array(&[texture.width, texture.wrap[0] as u32, texture.wrap[1] as u32]);
            hasher.array(&texture.rgba);
        }
    })
}
