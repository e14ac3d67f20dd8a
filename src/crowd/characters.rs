//! Adding kinds of character to a crowd, and finding their clips and joints.

use super::handles::{JointId, KindId};
use super::kind::Kind;
use super::{ClipFormat, Crowd, CrowdError, limits};
use crate::asset::Character;
use crate::graph::{ClipId, Graph, Mask, MaskId};

impl Crowd {
    /// Bakes a character's clips and uploads its meshes, once for any number of actors.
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
        let kind = Kind::new(&mut self.gpu, &mut self.library, character, masks, self.clip_format)?;
        let id = KindId { owner: kind.owner, index: self.kinds.len() as u32 };
        self.director.add_kind(kind.owner, character, graph);
        self.kinds.push(kind);
        self.kinds_changed = true;
        Ok(id)
    }

    /// The character that a kind was made from.
    pub fn character(&self, kind: KindId) -> Result<&Character, CrowdError> {
        Ok(&self.kind(kind)?.character)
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
        self.kinds_changed = true;
        Ok(MaskId { owner: kind.owner, index })
    }

    /// Bakes every clip again, unless they already have this format. Actors play on.
    pub fn set_clip_format(&mut self, format: ClipFormat) -> Result<(), CrowdError> {
        if format == self.clip_format {
            return Ok(());
        }
        let mut shelves = Vec::new();
        let baked =
            self.kinds.iter().try_for_each(|kind| kind.bake(&mut self.library, format).map(|s| shelves.push(s)));
        if baked.is_ok() {
            self.kinds.iter_mut().zip(&mut shelves).for_each(|(kind, shelf)| std::mem::swap(&mut kind.clips, shelf));
            (self.clip_format, self.kinds_changed) = (format, true);
        }
        shelves.into_iter().for_each(|unused| unused.remove(&mut self.library));
        baked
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
        let resized = self.roster.resize_palettes(kind, old.rig.palette_len(), rig.palette_len());
        self.library.remove(if resized.is_ok() { old.rig_address } else { address });
        resized?;
        (old.rig, old.rig_address, self.kinds_changed) = (rig, address, true);
        Ok(())
    }
}
