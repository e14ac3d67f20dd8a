//! Adding kinds of character, and finding their clips and joints.

use crate::asset::Character;
use crate::bake::Baked;
use crate::bake::mesh::Vertex;
use crate::crowd::handles::{JointId, KindId, MaterialId, MorphId, Named, PartId};
use crate::crowd::kinds::Kind;
use crate::crowd::options::CrowdOptions;
use crate::crowd::residency::meshes::Meshes;
use crate::crowd::{Crowd, Prepared, Preparer, limits};
use crate::error::CrowdError;
use crate::graph::{ClipId, Graph, Mask, MaskId};
use crate::pose::rig::Rig;
use crate::threads;

impl Crowd {
    /// Bakes a character's clips, makes its coarser meshes and uploads them, and builds the pipelines that pose it.
    /// That is done once for any number of actors.
    pub fn add_character(&mut self, character: &Character) -> Result<KindId, CrowdError> {
        self.add_kind(character, None)
    }

    /// Adds a character whose actors run a graph. The graph must have been made from this character.
    pub fn add_character_with_graph(&mut self, character: &Character, graph: &Graph) -> Result<KindId, CrowdError> {
        self.add_kind(character, Some(graph))
    }

    /// Adds a character that is already baked, with or without a graph. It is only uploaded, so a frame needn't wait long.
    ///
    /// If its clips have another format than the crowd's, they are baked again.
    pub fn add_baked(&mut self, baked: &Baked, graph: Option<&Graph>) -> Result<KindId, CrowdError> {
        self.set_kind(self.vacancy()?, self.preparer().prepare_baked(baked, graph)?)
    }

    /// Adds a building or a floor, which keeps its full mesh. A coarser one is fitted to its outline, and would lose all that is inside.
    #[cfg(feature = "scene")]
    pub(crate) fn add_scenery(&mut self, scenery: &Character) -> Result<KindId, CrowdError> {
        let baked =
            Baked::with_levels_if(scenery, self.options.clip_format, false).map_err(CrowdError::unusable(scenery))?;
        self.add_baked(&Baked { coarsened: true, ..baked }, None)
    }

    /// What does all the slow work on a character on another thread. [`Renderer::preparer`](crate::Renderer::preparer) does that
    /// renderer's too.
    pub fn preparer(&self) -> Preparer {
        let (pipelines, format) = (self.gpu.pipelines.clone(), self.options.clip_format);
        Preparer { pipelines, format, needs: self.passes.pose.needs, warm_up: None }
    }

    /// Adds a character with nothing left to wait for, unless the crowd's device or clip format has changed since it was prepared.
    pub fn add_prepared(&mut self, prepared: Prepared) -> Result<KindId, CrowdError> {
        self.set_kind(self.vacancy()?, prepared)
    }

    /// Removes a kind with all its actors. Their memory is back by the next update.
    ///
    /// Its handles go stale. Other kinds' actors that ride on them get off where they are.
    pub fn remove_character(&mut self, kind: KindId) -> Result<(), CrowdError> {
        let index = self.actors.kinds.find(kind).map(|_| kind.index as usize)?;
        let vacant = self.preparer().prepare_kind(Kind::vacant(self.options.clip_format)?, None)?;
        let actors = Vec::from_iter(self.actors.table.live_of_kind(index));
        actors.into_iter().for_each(|slot| self.actors.remove(slot));
        self.residency.catch_up(&mut self.actors);
        self.actors.buffered.forget_kind(index);
        self.set_kind(index, vacant).map(drop)
    }

    fn set_kind(&mut self, index: usize, prepared: Prepared) -> Result<KindId, CrowdError> {
        let Prepared { device, mut kind, playback, meshes } = prepared;
        if kind.format != self.options.clip_format {
            kind.baked = kind.in_format(self.options.clip_format).map_err(CrowdError::unusable(&kind.character))?;
        }
        let meshes = match device == self.gpu.device {
            true => meshes.renumbered(&mut self.gpu, index),
            false => Meshes::new(&mut self.gpu, index, kind.owner, &kind)?,
        };
        self.residency.set_kind(&self.actors.kinds, index, &kind, meshes);
        self.passes.pose.allow_for(&kind.rig, kind.format);
        self.actors.animator.set_kind(index, playback);
        Ok(self.actors.kinds.set(index, kind))
    }

    fn add_kind(&mut self, character: &Character, graph: Option<&Graph>) -> Result<KindId, CrowdError> {
        let index = self.vacancy()?;
        graph.map_or(Ok(()), |graph| graph.check(character))?;
        let (CrowdOptions { clip_format, lod, .. }, pose) = (self.options.clone(), &mut self.passes.pose);
        let (baked, _) = threads::join(
            || Baked::with_levels_if(character, clip_format, lod.mesh_error > 0.0),
            || character.validate().map(|()| pose.allow_for(&Rig::new(character), clip_format)),
        );
        let baked = baked.map_err(CrowdError::unusable(character))?;
        self.set_kind(index, self.preparer().prepare_kind(Kind::new(baked, graph), graph)?)
    }

    /// The index for one more kind, if there is room for it.
    fn vacancy(&self) -> Result<usize, CrowdError> {
        let index = self.actors.kinds.vacancy();
        CrowdError::check_count("kinds of character", index + 1, limits::KINDS).map(|()| index)
    }

    /// The character that a kind was made from.
    pub fn character(&self, kind: KindId) -> Result<&Character, CrowdError> {
        Ok(&self.actors.kinds.find(kind)?.character)
    }

    pub(crate) fn baked(&self, kind: KindId) -> Result<&Baked, CrowdError> {
        Ok(&self.actors.kinds.find(kind)?.baked)
    }

    /// What a vertex of a kind's full mesh takes on the GPU, on average. That is 32 bytes, and more for one that has morph
    /// targets, over four influences, or a bone past the 256th.
    pub fn vertex_bytes(&self, kind: KindId) -> Result<f64, CrowdError> {
        let mesh = &self.actors.kinds.find(kind)?.mesh;
        Ok(size_of::<Vertex>() as f64 + mesh.record_bytes as f64 / mesh.vertex_count.max(1) as f64)
    }

    /// The graph that a kind's actors run, if it has one.
    pub fn graph(&self, kind: KindId) -> Result<Option<Graph>, CrowdError> {
        self.actors.kinds.find(kind).map(|_| self.actors.animator.graph(kind.index as usize))
    }

    /// Finds a clip as [`Character::find_clip`] does.
    pub fn clip(&self, kind: KindId, name: &str) -> Result<ClipId, CrowdError> {
        Ok(ClipId { owner: kind.owner, index: self.character(kind)?.find_clip(name)? as u32 })
    }

    /// Finds a joint as [`Character::find_joint`] does.
    pub fn joint(&self, kind: KindId, name: &str) -> Result<JointId, CrowdError> {
        Ok(JointId { owner: kind.owner, index: self.character(kind)?.find_joint(name)? as u32 })
    }

    /// Finds the morphs of a name, for [`ActorMut::set_morph`](crate::ActorMut::set_morph).
    pub fn morph(&self, kind: KindId, name: &str) -> Result<MorphId, CrowdError> {
        self.actors.kinds.find(kind)?.morph(Named::Name(name))
    }

    /// Finds the materials of a name, for [`ActorMut::set_colour`](crate::ActorMut::set_colour). They must be among the first 8.
    pub fn material(&self, kind: KindId, name: &str) -> Result<MaterialId, CrowdError> {
        self.actors.kinds.find(kind)?.material(Named::Name(name))
    }

    /// Finds the meshes of a name, for [`ActorMut::show`](crate::ActorMut::show).
    pub fn part(&self, kind: KindId, name: &str) -> Result<PartId, CrowdError> {
        self.actors.kinds.find(kind)?.part(Named::Name(name))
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
        Ok(MaskId { owner: kind.owner, index: self.actors.kinds.add_mask(kind.index as usize, &weights) })
    }
}
