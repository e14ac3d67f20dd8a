//! One kind of character, made ready for the GPU.

use std::sync::Arc;

use super::geometry::Geometry;
use super::gpu::{Gpu, Library};
use super::handles::next_serial;
use super::{ClipFormat, Crowd, CrowdError, threads};
use crate::asset::{Character, Clip, InvalidCharacter};
use crate::pose::bake::bake;
use crate::pose::quad::Quad;
use crate::pose::rig::Rig;
use crate::pose::root_motion::{RootPath, in_place};
use crate::pose::sample::Repertoire;
use crate::pose::shape::{Extremes, Reach, Shape, Swing};
use crate::pose::track::clip_slot;
use crate::prepare::levels::{Level, coarser_levels};

type Block = Arc<[Quad]>;

pub(crate) struct Kind {
    /// Tells its handles from those of any other kind.
    pub owner: u32,
    /// Lets a renderer see when it is gone.
    pub alive: Arc<()>,
    /// With its source keys, so that its clips can be baked again.
    pub character: Character,
    pub shape: Shape,
    /// Over the rest pose and the clips that have been played.
    pub extremes: Extremes,
    /// Of any blend of those.
    pub reach: Reach,
    /// Which clips those are.
    covered: Vec<bool>,
    /// For each clip.
    pub swings: Vec<Swing>,
    pub geometry: Geometry,
    /// The coarser meshes, once they have been looked for. They are kept for a move to another device.
    pub levels: Option<Vec<Level>>,
    pub rig: Rig,
    pub rig_address: u32,
    /// By clip slot. The cache decides which are on the GPU.
    pub clips: Vec<Block>,
    pub masks: Vec<Block>,
    pub mask_addresses: Vec<u32>,
}

impl Kind {
    /// Makes the crowd's next kind.
    pub fn new(crowd: &mut Crowd, source: &Character, masks: &[Vec<f32>]) -> Result<Self, CrowdError> {
        let (number, format, coarsens) = (crowd.kinds.len(), crowd.clip_format, crowd.lod.mesh_error > 0.0);
        let Crowd { gpu, library, passes, .. } = crowd;
        source.validate().map_err(|cause| unusable(source, cause))?;
        let (rig, shape) = (Rig::new(source), Shape::new(source));
        let prepare =
            || threads::join(|| bake_all(source, &rig, &shape, format), || passes.pose.allow_for(&rig, format));
        let (levels, (clips, ())) = threads::join(|| coarsens.then(|| coarser_levels(source)), prepare);
        let (geometry, clips) = (Geometry::new(gpu, number, source, &rig, levels.as_deref())?, clips?);
        let masks: Vec<Block> = masks.iter().map(|weights| rig.mask(weights).into()).collect();
        let mut addresses = library.store(&[vec![rig.quads.clone()], masks.clone()].concat())?;
        let extremes = Extremes::at_rest(source);
        Ok(Self {
            owner: next_serial(),
            alive: Arc::default(),
            character: source.clone(),
            reach: shape.reach_within(source, &extremes),
            extremes,
            covered: vec![false; source.clips.len()],
            swings: threads::map(&source.clips, |clip| shape.swing(source, clip)),
            shape,
            geometry,
            levels,
            rig,
            rig_address: addresses.remove(0),
            clips,
            masks,
            mask_addresses: addresses,
        })
    }

    pub fn bake(&self, format: ClipFormat) -> Result<Vec<Block>, CrowdError> {
        bake_all(&self.character, &self.rig, &self.shape, format)
    }

    /// Makes its coarser meshes, if it hasn't yet.
    pub fn add_levels(&mut self, gpu: &mut Gpu, number: usize) -> Result<(), CrowdError> {
        if self.levels.is_none() {
            let levels = coarser_levels(&self.character);
            self.geometry = Geometry::new(gpu, number, &self.character, &self.rig, Some(&levels))?;
            self.levels = Some(levels);
        }
        Ok(())
    }

    /// Replaces a clip, or adds one after the last.
    pub fn set_clip(&mut self, index: usize, clip: Clip, format: ClipFormat) -> Result<(), CrowdError> {
        let character = &mut self.character;
        character.validate_clip(index, &clip).map_err(|cause| unusable(character, cause))?;
        let blocks = bake_pair(character, &self.rig, &self.shape, &clip, format)?;
        let swing = self.shape.swing(character, &clip);
        self.geometry.allow_for(character, &clip);
        if index == character.clips.len() {
            character.clips.push(clip);
            self.clips.extend(blocks);
            self.swings.push(swing);
            self.covered.push(false);
        } else {
            (character.clips[index], self.swings[index]) = (clip, swing);
            self.clips[clip_slot(index, false) as usize..][..2].clone_from_slice(&blocks);
            if std::mem::take(&mut self.covered[index]) {
                self.cover(index);
            }
        }
        Ok(())
    }

    /// Makes its reach cover a clip, and says whether that is new.
    pub fn cover(&mut self, clip: usize) -> bool {
        let new = !std::mem::replace(&mut self.covered[clip], true);
        if new {
            self.extremes.cover(&self.character.clips[clip]);
            self.reach = self.shape.reach_within(&self.character, &self.extremes);
        }
        new
    }

    /// Adds a mask from a weight for each joint, or finds one like it, and gives its number.
    pub fn add_mask(&mut self, library: &mut Library, weights: &[f32]) -> Result<u32, CrowdError> {
        let mask: Block = self.rig.mask(weights).into();
        let index = self.masks.iter().position(|other| *other == mask).unwrap_or(self.masks.len());
        if index == self.masks.len() {
            self.mask_addresses.extend(library.store(std::slice::from_ref(&mask))?);
            self.masks.push(mask);
        }
        Ok(index as u32 + 1)
    }

    pub fn repertoire(&self) -> Repertoire<'_> {
        Repertoire { rig: &self.rig.quads, clips: &self.clips, masks: &self.masks }
    }
}

fn unusable(character: &Character, cause: InvalidCharacter) -> CrowdError {
    CrowdError::Character { name: character.name.clone(), cause }
}

/// A block for each clip slot.
fn bake_all(source: &Character, rig: &Rig, shape: &Shape, format: ClipFormat) -> Result<Vec<Block>, CrowdError> {
    let [rest, _] = bake_pair(source, rig, shape, &Clip::default(), format)?;
    let mut slots = vec![rest];
    for pair in threads::map(&source.clips, |clip| bake_pair(source, rig, shape, clip, format)) {
        slots.extend(pair?);
    }
    Ok(slots)
}

/// A clip as it is, and in place. One with no root motion is its own version in place.
fn bake_pair(
    source: &Character,
    rig: &Rig,
    shape: &Shape,
    clip: &Clip,
    format: ClipFormat,
) -> Result<[Block; 2], CrowdError> {
    let bake = |clip: &Clip| bake(source, rig, shape, clip, format).map(Arc::from).map_err(|e| unusable(source, e));
    let kept: Block = bake(clip)?;
    let removed = if RootPath::of(source, clip).is_some() { bake(&in_place(source, clip))? } else { kept.clone() };
    Ok([kept, removed])
}
