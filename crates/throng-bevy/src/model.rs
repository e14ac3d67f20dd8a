//! A character as an asset.

use std::sync::Arc;

use bevy::prelude::*;
use throng::asset::InvalidCharacter;
use throng::graph::Graph;
use throng::{Baked, Character, ClipFormat};

use crate::render::Mipmaps;

/// A character that is ready to upload, with the graph that its actors run. A clone shares its data.
///
/// The asset server loads one from any file that the library reads. It joins the crowd when it is loaded, and leaves
/// with its last handle.
#[derive(Asset, TypePath, Clone)]
pub struct Model {
    pub(crate) baked: Baked,
    pub(crate) mipmaps: Arc<Mipmaps>,
    graph: Option<Graph>,
}

impl Model {
    /// Bakes a character, with [`Graph::auto`]. That is slow, so do it in a task, as with `AssetServer::add_async`.
    pub fn new(character: &Character) -> Result<Self, InvalidCharacter> {
        let baked = Baked::new(character, ClipFormat::default())?;
        Ok(Self { baked, mipmaps: Arc::new(Mipmaps::new(character)), graph: Some(Graph::auto(character)) })
    }

    /// Replaces the graph with one that was made from [its character](Self::character). With `None`, actors rest until
    /// they are told to play a clip.
    #[must_use]
    pub fn with_graph(self, graph: impl Into<Option<Graph>>) -> Self {
        Self { graph: graph.into(), ..self }
    }

    /// Its skeleton, clips, meshes and materials.
    pub fn character(&self) -> &Character {
        self.baked.character()
    }

    /// What its actors run.
    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Model").field(&self.character().name).finish()
    }
}
