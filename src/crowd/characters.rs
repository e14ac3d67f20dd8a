//! Adding kinds of character to a crowd, and finding their clips and joints.

use super::geometry::Vertex;
use super::handles::{JointId, KindId};
use super::kind::Kind;
use super::{Crowd, CrowdError, limits};
use crate::asset::Character;
use crate::graph::{ClipId, Graph, Mask, MaskId};

impl Crowd {
    /// Bakes a character's clips, makes its coarser meshes and uploads them, and builds the pipelines that pose it.
    /// That is done once for any number of actors.
    pub fn add_character(&mut self, character: &Character) -> Result<KindId, CrowdError> {
        self.add_kind(character, None)
    }

    /// Adds a character whose actors run a graph. The graph must have been made from this character.
    pub fn add_character_with_graph(&mut self, character: &Character, graph: &Graph) -> Result<KindId, CrowdError> {
        graph.check(character)?;
        self.add_kind(character, Some(graph))
    }

    fn add_kind(&mut self, character: &Character, graph: Option<&Graph>) -> Result<KindId, CrowdError> {
        CrowdError::check_count("kinds of character", self.kinds.len() + 1, limits::KINDS)?;
        let masks = graph.map_or(&[][..], Graph::masks);
        let kind = Kind::new(self, character, masks)?;
        let id = KindId { owner: kind.owner, index: self.kinds.len() as u32 };
        self.director.add_kind(kind.owner, character, graph);
        self.cache.extend(self.kinds.len(), character.clips.len());
        self.kinds.push(kind);
        self.stale.commands = true;
        Ok(id)
    }

    /// The character that a kind was made from.
    pub fn character(&self, kind: KindId) -> Result<&Character, CrowdError> {
        Ok(&self.kind(kind)?.character)
    }

    /// What a vertex of a kind's full mesh takes on the GPU, on average. That is 32 bytes, and more for one that has morph
    /// targets, over four influences, or a bone past the 256th.
    pub fn vertex_bytes(&self, kind: KindId) -> Result<f64, CrowdError> {
        let geometry = &self.kind(kind)?.geometry;
        Ok(size_of::<Vertex>() as f64 + geometry.record_bytes as f64 / geometry.vertex_count.max(1) as f64)
    }

    /// The graph that a kind's actors run, if it has one.
    pub fn graph(&self, kind: KindId) -> Result<Option<Graph>, CrowdError> {
        self.kind(kind).map(|_| self.director.graph(kind.index as usize))
    }

    /// Finds a clip as [`Character::find_clip`] does.
    pub fn clip(&self, kind: KindId, name: &str) -> Result<ClipId, CrowdError> {
        Ok(ClipId { owner: kind.owner, index: self.character(kind)?.find_clip(name)? as u32 })
    }

    /// Finds a joint as [`Character::find_joint`] does.
    pub fn joint(&self, kind: KindId, name: &str) -> Result<JointId, CrowdError> {
        Ok(JointId { owner: kind.owner, index: self.character(kind)?.find_joint(name)? as u32 })
    }

    /// Every clip of a kind, in the order of [`Character::clips`].
    pub fn clips(&self, kind: KindId) -> Result<impl Iterator<Item = ClipId> + use<>, CrowdError> {
        let count = self.character(kind)?.clips.len() as u32;
        Ok((0..count).map(move |index| ClipId { owner: kind.owner, index }))
    }

    /// Every joint of a kind, in the order of its skeleton.
    pub fn joints(&self, kind: KindId) -> Result<impl Iterator<Item = JointId> + use<>, CrowdError> {
        let count = self.character(kind)?.skeleton.joints.len() as u32;
        Ok((0..count).map(move |index| JointId { owner: kind.owner, index }))
    }

    /// Makes a mask ready for the layers of a kind's actors.
    pub fn add_mask(&mut self, kind: KindId, mask: &Mask) -> Result<MaskId, CrowdError> {
        let weights = mask.resolve(self.character(kind)?)?;
        let index = self.kinds[kind.index as usize].add_mask(&mut self.library, &weights)?;
        self.stale.commands = true;
        Ok(MaskId { owner: kind.owner, index })
    }

    pub(super) fn kind(&self, kind: KindId) -> Result<&Kind, CrowdError> {
        let found = self.kinds.get(kind.index as usize).filter(|found| found.owner == kind.owner);
        found.ok_or(CrowdError::StaleHandle { what: "kind of character" })
    }

    /// Gives some joints of a kind palette entries of their own. Every actor of that kind then gets a longer palette.
    pub(super) fn add_sockets(
        &mut self,
        kind: usize,
        joints: impl IntoIterator<Item = usize>,
    ) -> Result<(), CrowdError> {
        let old = &mut self.kinds[kind];
        let Some(rig) = old.rig.with_sockets(joints) else { return Ok(()) };
        let address = self.library.store(std::slice::from_ref(&rig.quads))?[0];
        self.library.remove(old.rig_address);
        (old.rig, old.rig_address, self.roster.host_changed) = (rig, address, true);
        self.reload_clips(kind);
        Ok(())
    }
}
