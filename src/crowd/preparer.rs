//! Does the slow part of adding a character, on any thread.

use std::sync::Arc;

use super::kinds::Kind;
use super::passes::pose::{Needs, PosePass};
use super::residency::meshes::Meshes;
use crate::asset::Character;
use crate::bake::{Baked, ClipFormat};
use crate::error::CrowdError;
use crate::gpu::{Gpu, Pipelines};
use crate::graph::{Graph, PlaybackKind};

/// Gets a kind's meshes ready to be drawn.
type WarmUp = Arc<dyn Fn(&Pipelines, &Meshes) + Send + Sync>;

/// Prepares characters for a crowd without borrowing it, so that another thread can.
///
/// It comes from [`Crowd::preparer`](crate::Crowd::preparer) or [`Renderer::preparer`](crate::Renderer::preparer), and holds the device.
#[derive(Clone)]
pub struct Preparer {
    pub(super) pipelines: Pipelines,
    pub(super) format: ClipFormat,
    pub(super) needs: Needs,
    pub(crate) warm_up: Option<WarmUp>,
}

/// A character that is baked and on the GPU, with its pipelines. [`Crowd::add_prepared`](crate::Crowd::add_prepared) takes it at once.
pub struct Prepared {
    pub(super) device: wgpu::Device,
    pub(super) kind: Kind,
    pub(super) playback: PlaybackKind,
    pub(super) meshes: Meshes,
}

impl Preparer {
    /// Bakes a character, uploads it, and builds its pipelines. A graph must have been made from this character.
    pub fn prepare(&self, character: &Character, graph: Option<&Graph>) -> Result<Prepared, CrowdError> {
        graph.map_or(Ok(()), |graph| graph.check(character))?;
        let baked = Baked::new(character, self.format).map_err(CrowdError::unusable(character))?;
        self.prepare_kind(Kind::new(baked, graph), graph)
    }

    /// The same for one that is baked. If its clips have another format than the crowd's, they are baked again.
    pub fn prepare_baked(&self, baked: &Baked, graph: Option<&Graph>) -> Result<Prepared, CrowdError> {
        graph.map_or(Ok(()), |graph| graph.check(&baked.character))?;
        let baked = baked.in_format(self.format).map_err(CrowdError::unusable(&baked.character))?;
        self.prepare_kind(Kind::new(baked, graph), graph)
    }

    /// The graph must have passed [`Graph::check`].
    pub(super) fn prepare_kind(&self, kind: Kind, graph: Option<&Graph>) -> Result<Prepared, CrowdError> {
        let gpu = &mut Gpu::new(&self.pipelines);
        let meshes = Meshes::new(gpu, 0, kind.owner, &kind)?;
        PosePass::new(gpu, self.needs).allow_for(&kind.rig, kind.format);
        self.warm_up.iter().for_each(|warm_up| warm_up(&self.pipelines, &meshes));
        let playback = PlaybackKind::new(kind.owner, &kind.character, graph);
        Ok(Prepared { device: gpu.device.clone(), kind, playback, meshes })
    }
}

impl std::fmt::Debug for Preparer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Preparer").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Prepared").field("name", &self.kind.character.name).finish_non_exhaustive()
    }
}
