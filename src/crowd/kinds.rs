//! The characters that were added to a crowd, as the host has them.

use std::collections::HashMap;
use std::sync::Arc;

use super::extents::Extents;
use super::footprints::Footprints;
use super::handles::{KIND_SERIALS, KindId, MaterialId, MorphId, Named, PartId};
use super::hub::Hub;
use super::limits::COLOUR_ZONES;
use crate::asset::{Character, Clip, Joint, Morph, Transform, names};
use crate::bake::sweep::sweep;
use crate::bake::{Baked, ClipFormat};
use crate::error::CrowdError;
use crate::graph::{ClipId, Graph};
use crate::pose::quad::Block;
use crate::pose::sample::KindBlocks;
use crate::pose::shape::{Extremes, Reach, Swing};
use crate::pose::track::clip_slot;

pub(crate) struct Kind {
    /// Tells its handles from those of any other kind.
    pub owner: u32,
    pub baked: Baked,
    /// It only keeps the place of one that was removed, so that the others keep their indices.
    is_vacant: bool,
    /// Over the rest pose and the clips that have been played.
    pub extremes: Extremes,
    /// Of any blend of those.
    pub reach: Reach,
    /// The most that they enlarge a bone beyond its size at rest, as a factor.
    enlargement: f32,
    /// Which clips those are.
    covered: Vec<bool>,
    pub masks: Vec<Block>,
    /// The weight of each joint in each of those.
    pub mask_weights: Vec<Vec<f32>>,
    /// For each clip slot that is covered: how far its fastest part would get in a cycle, in model space.
    pub sweeps: Vec<f32>,
    /// For each morph, the first that has its name.
    pub namesakes: Arc<[u32]>,
    pub extents: Extents,
    pub hub: Option<Hub>,
    pub footprints: Footprints,
}

/// What the GPU has yet to hear of a kind.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    AddedClip,
    ReplacedClip(usize),
    Masks,
    /// Its rig, or all its baked clips.
    Blocks,
    Reach,
}

#[derive(Default)]
pub(crate) struct Kinds {
    all: Vec<Kind>,
    /// Each with its kind's index.
    pub changes: Vec<(usize, Change)>,
}

impl Kind {
    pub fn new(baked: Baked, graph: Option<&Graph>) -> Self {
        let Baked { character, shape, rig, .. } = &baked;
        let (extremes, covered) = (Extremes::at_rest(character), vec![false; character.clips.len()]);
        let (mask_weights, sweeps) = (graph.map_or(Vec::new(), |graph| graph.masks().to_vec()), Vec::new());
        let masks = mask_weights.iter().map(|weights| rig.mask(weights).into()).collect();
        let mut firsts = HashMap::new();
        let first = |(morph, index): (&'_ Morph, u32)| *firsts.entry(morph.name.clone()).or_insert(index);
        let (namesakes, reach) =
            (character.morphs.iter().zip(0..).map(first).collect(), shape.reach_within(character, &extremes));
        Self {
            owner: KIND_SERIALS.next(),
            is_vacant: false,
            reach,
            enlargement: 1.0,
            extents: Extents::new(&baked),
            hub: Hub::of(&baked),
            baked,
            extremes,
            covered,
            masks,
            mask_weights,
            sweeps,
            namesakes,
            footprints: Footprints::default(),
        }
    }

    pub fn vacant(format: ClipFormat) -> Result<Self, CrowdError> {
        let mut nothing = Character::default();
        nothing.skeleton.joints.push(Joint::new("", None, Transform::IDENTITY));
        let baked = Baked::new(&nothing, format).map_err(CrowdError::unusable(&nothing))?;
        Ok(Self { is_vacant: true, ..Self::new(baked, None) })
    }

    /// That of a clip as an additive layer, over any blend of the clips that have been played.
    pub fn swing(&self, clip: usize) -> Swing {
        Swing { travel: self.swings[clip].travel * self.enlargement, ..self.swings[clip] }
    }

    pub fn morph(&self, morph: Named<MorphId>) -> Result<MorphId, CrowdError> {
        let name = match morph {
            Named::Handle(id) => return self.own("morph", id.owner, id),
            Named::Name(name) => name,
        };
        let named = names::find_all("morph", name, self.character.morphs.iter().map(|morph| morph.name.as_str()))?;
        Ok(MorphId { owner: self.owner, index: named[0] as u32 })
    }

    pub fn material(&self, material: Named<MaterialId>) -> Result<MaterialId, CrowdError> {
        let name = match material {
            Named::Handle(id) => return self.own("material", id.owner, id),
            Named::Name(name) => name,
        };
        let zones = names::find_all("material", name, self.character.materials.iter().map(|it| it.name.as_str()))?;
        CrowdError::check(zones.iter().all(|&zone| zone < COLOUR_ZONES), "a material to colour", "one of the first 8")?;
        Ok(MaterialId { owner: self.owner, zones: zones.iter().map(|zone| 1 << zone).sum() })
    }

    pub fn part(&self, part: Named<PartId>) -> Result<PartId, CrowdError> {
        let name = match part {
            Named::Handle(id) => return self.own("part", id.owner, id),
            Named::Name(name) => name,
        };
        let index = names::find("part", name, self.mesh.parts.iter().map(String::as_str).enumerate())?;
        Ok(PartId { owner: self.owner, index: index as u32 })
    }

    fn own<Id>(&self, what: &'static str, owner: u32, id: Id) -> Result<Id, CrowdError> {
        CrowdError::check_handle(owner == self.owner, what).map(|()| id)
    }

    /// The longest side of its rest pose's box.
    pub fn size(&self) -> f32 {
        self.shape.rest.extent().max_element()
    }

    pub fn blocks(&self) -> KindBlocks<'_> {
        KindBlocks { rig: &self.rig.quads, clips: &self.clips, masks: &self.masks }
    }
}

impl std::ops::Deref for Kind {
    type Target = Baked;

    fn deref(&self) -> &Baked {
        &self.baked
    }
}

impl Kinds {
    /// The index for one more kind.
    pub fn vacancy(&self) -> usize {
        self.all.iter().position(|kind| kind.is_vacant).unwrap_or(self.all.len())
    }

    /// The kinds that callers have added and not removed, each with its handle.
    pub fn in_use(&self) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        let all = (0..).zip(&self.all).filter(|(_, kind)| !kind.is_vacant);
        all.map(|(index, kind)| (KindId { owner: kind.owner, index }, kind))
    }

    /// Adds a kind after the last, or replaces one.
    pub fn set(&mut self, index: usize, kind: Kind) -> KindId {
        let id = KindId { owner: kind.owner, index: index as u32 };
        self.all.splice(index..self.all.len().min(index + 1), [kind]);
        id
    }

    pub fn find(&self, kind: KindId) -> Result<&Kind, CrowdError> {
        let found = self.all.get(kind.index as usize).filter(|found| found.owner == kind.owner);
        found.ok_or(CrowdError::StaleHandle { what: "kind of character" })
    }

    /// The index of the kind that has a clip.
    pub fn owner_of(&self, clip: ClipId) -> Result<usize, CrowdError> {
        self.all.iter().position(|kind| kind.owner == clip.owner).ok_or(CrowdError::StaleHandle { what: "clip" })
    }

    /// For the same character and rig, baked another way.
    pub fn set_baked(&mut self, kind: usize, baked: Baked) {
        // Shared palettes have specks, which come with the splats.
        let (old, has_splats) = (&self.all[kind], baked.mesh.splats.is_some());
        let differs = baked.format != old.format || has_splats != old.mesh.splats.is_some();
        self.changes.extend(differs.then_some((kind, Change::Blocks)));
        self.all[kind].baked = baked;
    }

    /// Replaces a clip, or adds one after the last.
    pub fn set_clip(&mut self, kind: usize, index: usize, clip: Clip) -> Result<(), CrowdError> {
        let Kind { baked, covered, extents, hub, footprints, .. } = &mut self.all[kind];
        baked.set_clip(index, clip).map_err(CrowdError::unusable(&baked.character))?;
        (*extents, *hub, *footprints) = (Extents::new(baked), Hub::of(baked), Footprints::default());
        self.changes.push((kind, if index < covered.len() { Change::ReplacedClip(index) } else { Change::AddedClip }));
        covered.resize(baked.character.clips.len(), false);
        if std::mem::take(&mut covered[index]) {
            self.cover(kind, index);
        }
        Ok(())
    }

    /// Makes a kind's reach cover a clip, and finds how fast it moves.
    #[inline]
    pub fn cover(&mut self, kind: usize, clip: usize) {
        let Kind { baked, extremes, reach, enlargement, covered, sweeps, .. } = &mut self.all[kind];
        if !std::mem::replace(&mut covered[clip], true) {
            extremes.cover(&baked.character.clips[clip]);
            *reach = baked.shape.reach_within(&baked.character, extremes);
            let at_rest = baked.shape.reach(&baked.character, []).magnified;
            let factors = reach.magnified.iter().zip(at_rest).map(|(most, at_rest)| most / at_rest.max(1e-9));
            *enlargement = factors.fold(1.0, f32::max);
            sweeps.resize(baked.clips.len(), 0.0);
            for slot in [false, true].map(|in_place| clip_slot(clip, in_place)) {
                sweeps[slot as usize] = sweep(baked, slot);
            }
            self.changes.push((kind, Change::Reach));
        }
    }

    /// Adds a mask from a weight for each joint, or finds one like it, and gives its number.
    pub fn add_mask(&mut self, kind: usize, weights: &[f32]) -> u32 {
        let Kind { baked, masks, mask_weights, .. } = &mut self.all[kind];
        let mask: Block = baked.rig.mask(weights).into();
        let index = masks.iter().position(|other| *other == mask).unwrap_or(masks.len());
        if index == masks.len() {
            masks.push(mask);
            mask_weights.push(weights.to_vec());
            self.changes.push((kind, Change::Masks));
        }
        index as u32 + 1
    }

    /// Gives some joints of a kind palette entries of their own. Every actor of that kind then gets a longer palette.
    pub fn add_sockets(&mut self, kind: usize, joints: impl IntoIterator<Item = usize>) {
        if let Some(rig) = self.all[kind].rig.with_sockets(joints) {
            self.all[kind].baked.rig = rig;
            self.changes.push((kind, Change::Blocks));
        }
    }
}

impl std::ops::Deref for Kinds {
    type Target = [Kind];

    fn deref(&self) -> &[Kind] {
        &self.all
    }
}
