//! Reads and bakes a model, away from the frame's threads.

use std::path::{Path, PathBuf};

use bevy::asset::io::{AssetSourceId, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ParseAssetPathError, ReadAssetBytesError};
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use serde::{Deserialize, Serialize};
use throng::asset::InvalidCharacter;
use throng::graph::{Graph, GraphError};
use throng::{ImportError, ImportOptions};

use crate::model::Model;

/// How a [`Model`] is loaded. Give it to `LoadBuilder::with_settings`, or write it in the model's `.meta` file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ModelSettings {
    /// The path of a graph's TOML file, from the model's folder. With none, the model gets [`Graph::auto`].
    pub graph: Option<String>,
}

/// Why a [`Model`] didn't load.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// Its bytes can't be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// They are no character.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// It can't be baked.
    #[error(transparent)]
    Bake(#[from] InvalidCharacter),
    /// Its graph's path is malformed.
    #[error("the graph's path: {0}")]
    GraphPath(#[from] ParseAssetPathError),
    /// Its graph's file can't be read.
    #[error("the graph's file: {0}")]
    GraphFile(#[from] ReadAssetBytesError),
    /// Its graph has a mistake.
    #[error("the graph: {0}")]
    Graph(#[from] GraphError),
}

/// It claims no extension and is chosen by the handle's type, so Bevy's own loaders keep theirs.
#[derive(TypePath)]
pub(crate) struct ModelLoader {
    /// That of the default source, where the files that a model names are looked for.
    folder: PathBuf,
}

impl ModelLoader {
    pub fn new(app: &App) -> Self {
        let assets = app.get_added_plugins::<AssetPlugin>().first().map(|plugin| plugin.file_path.clone());
        Self { folder: bevy::asset::io::file::FileAssetReader::get_base_path().join(assets.unwrap_or_default()) }
    }

    fn options(&self, path: &AssetPath) -> ImportOptions {
        match path.source() {
            AssetSourceId::Default => {
                ImportOptions::new().folder(self.folder.join(path.path().parent().unwrap_or(Path::new(""))))
            }
            AssetSourceId::Name(_) => ImportOptions::new(),
        }
    }
}

impl AssetLoader for ModelLoader {
    type Asset = Model;
    type Settings = ModelSettings;
    type Error = ModelError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ModelSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Model, ModelError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let graph = match &settings.graph {
            Some(file) => Some(context.read_asset_bytes(context.path().resolve_embed_str(file)?).await?),
            None => None,
        };
        let (options, name) = (self.options(context.path()), context.path().to_string());
        AsyncComputeTaskPool::get().spawn(async move { bake(&options, &name, &bytes, graph) }).await
    }
}

fn bake(options: &ImportOptions, name: &str, bytes: &[u8], graph: Option<Vec<u8>>) -> Result<Model, ModelError> {
    let character = options.load_bytes(name, bytes)?;
    character.warnings.iter().for_each(|warning| warn!("{name}: {warning}"));
    let graph = graph.map(|text| Graph::from_toml(&character, &String::from_utf8_lossy(&text))).transpose()?;
    let model = Model::new(&character)?;
    Ok(match graph {
        Some(graph) => model.with_graph(graph),
        None => model,
    })
}
