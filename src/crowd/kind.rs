//! One kind of character, made ready for the GPU.

use std::sync::Arc;

use super::geometry::Geometry;
use super::gpu::{Gpu, Library};
use super::handles::next_serial;
use super::{ClipFormat, CrowdError, threads};
use crate::asset::{Character, Clip, InvalidCharacter};
use crate::pose::bake::bake;
use crate::pose::quad::Quad;
use crate::pose::rig::Rig;
use crate::pose::root_motion::{RootPath, in_place};
use crate::pose::sample::Repertoire;
use crate::pose::shape::Shape;

/// Blocks of the library: the host's copy of each, and where it is on the GPU.
#[derive(Default)]
pub(crate) struct Shelf {
    pub blocks: Vec<Arc<[Quad]>>,
    pub addresses: Vec<u32>,
}

impl Shelf {
    /// Neighbours that are one and the same block are stored once.
    pub fn store(library: &mut Library, blocks: Vec<Arc<[Quad]>>) -> Result<Self, CrowdError> {
        let runs = || blocks.chunk_by(Arc::ptr_eq);
        let stored = library.store(&runs().map(|run| run[0].clone()).collect::<Vec<_>>())?;
        let addresses = runs().zip(stored).flat_map(|(run, at)| std::iter::repeat_n(at, run.len())).collect();
        Ok(Self { blocks, addresses })
    }

    pub fn remove(self, library: &mut Library) {
        self.addresses.into_iter().for_each(|address| library.remove(address));
    }
}

pub(crate) struct Kind {
    /// Tells its handles from those of any other kind.
    pub owner: u32,
    /// Lets a renderer see when it is gone.
    pub alive: Arc<()>,
    /// With its source keys, so that its clips can be baked again.
    pub character: Character,
    pub shape: Shape,
    /// No pose that its clips blend to gets further from its origin.
    pub radius: f32,
    pub geometry: Geometry,
    pub rig: Rig,
    pub rig_address: u32,
    /// By clip slot.
    pub clips: Shelf,
    pub masks: Shelf,
}

impl Kind {
    pub fn new(
        gpu: &mut Gpu,
        library: &mut Library,
        source: &Character,
        masks: &[Vec<f32>],
        format: ClipFormat,
    ) -> Result<Self, CrowdError> {
        source.validate().map_err(|cause| unusable(source, cause))?;
        let (rig, shape) = (Rig::new(source), Shape::new(source));
        let geometry = Geometry::new(gpu, source, &rig)?;
        let masks: Vec<_> = masks.iter().map(|weights| rig.mask(weights).into()).collect();
        let blocks = [vec![rig.quads.clone()], bake_all(source, &rig, &shape, format)?, masks.clone()].concat();
        let mut clips = Shelf::store(library, blocks)?;
        clips.blocks.truncate(clips.blocks.len() - masks.len());
        let masks = Shelf { addresses: clips.addresses.split_off(clips.blocks.len()), blocks: masks };
        clips.blocks.remove(0);
        Ok(Self {
            owner: next_serial(),
            alive: Arc::default(),
            character: source.clone(),
            radius: shape.reach(source, &source.clips).whole,
            shape,
            geometry,
            rig,
            rig_address: clips.addresses.remove(0),
            clips,
            masks,
        })
    }

    pub fn bake(&self, library: &mut Library, format: ClipFormat) -> Result<Shelf, CrowdError> {
        Shelf::store(library, bake_all(&self.character, &self.rig, &self.shape, format)?)
    }

    /// Adds a mask from a weight for each joint, or finds one like it, and gives its number.
    pub fn add_mask(&mut self, library: &mut Library, weights: &[f32]) -> Result<u32, CrowdError> {
        let mask: Arc<[Quad]> = self.rig.mask(weights).into();
        let index = self.masks.blocks.iter().position(|other| *other == mask).unwrap_or(self.masks.blocks.len());
        if index == self.masks.blocks.len() {
            self.masks.addresses.extend(library.store(std::slice::from_ref(&mask))?);
            self.masks.blocks.push(mask);
        }
        Ok(index as u32 + 1)
    }

    pub fn repertoire(&self) -> Repertoire<'_> {
        Repertoire { rig: &self.rig.quads, clips: &self.clips.blocks, masks: &self.masks.blocks }
    }
}

fn unusable(character: &Character, cause: InvalidCharacter) -> CrowdError {
    CrowdError::Character { name: character.name.clone(), cause }
}

/// A block for each clip slot. A clip with no root motion is its own version in place.
fn bake_all(source: &Character, rig: &Rig, shape: &Shape, format: ClipFormat) -> Result<Vec<Arc<[Quad]>>, CrowdError> {
    let bake = |clip: &Clip| bake(source, rig, shape, clip, format).map(Arc::from).map_err(|e| unusable(source, e));
    let pairs = threads::map(&source.clips, |clip| -> Result<[Arc<[Quad]>; 2], CrowdError> {
        let kept: Arc<[Quad]> = bake(clip)?;
        let removed = if RootPath::of(source, clip).is_some() { bake(&in_place(source, clip))? } else { kept.clone() };
        Ok([kept, removed])
    });
    let mut slots = vec![bake(&Clip::default())?];
    for pair in pairs {
        slots.extend(pair?);
    }
    Ok(slots)
}
