//! The flags that say how models become actors.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};

use super::import::{Import, read_text};
use super::values::{self, Lod, Mode};
use crate::app::log::ProfileFlag;
use crate::app::misuse::require;
use crate::limits::KINDS;
use crate::offscreen::Gpu;
use crate::scene::{CastEntry, Model, SceneError};

/// The flags that say how models become actors, whatever moves them.
#[derive(Args, Clone)]
pub struct Casting {
    /// Where poses are computed
    #[arg(long, value_enum, default_value_t)]
    pub mode: Mode,
    /// How much detail distant actors keep
    #[arg(long, value_enum, default_value_t)]
    pub lod: Lod,
    /// Metres in one of the models' units [default: 1, unless that gives an absurd size]
    #[arg(long, value_name = "X", value_parser = values::positive)]
    pub scale: Option<f32>,
    /// The axis that is up in the models
    #[arg(long, value_enum, default_value_t)]
    pub up: Up,
    /// Turn the models about the vertical, so that they face +Z: one value for all, or one for each [default: auto]
    #[arg(long, value_name = "DEGREES,...", value_delimiter = ',', value_parser = yaw, allow_hyphen_values = true)]
    pub yaw: Vec<Yaw>,
    #[command(flatten)]
    pub import: Import,
    #[command(flatten)]
    pub profile: ProfileFlag,
    /// For a motion pass.
    #[arg(skip)]
    pub motion_vectors: bool,
}

impl Casting {
    /// Frames that go to files don't depend on which were drawn before them.
    pub fn options(&self, gpu: &Gpu) -> crate::CrowdOptions {
        let mut options = self.mode.options(self.lod);
        (options.lod.repeatable, options.motion_vectors) = (gpu.is_headless, self.motion_vectors);
        options
    }

    /// A scene file's models. The flags add to what it says, or replace it.
    pub fn load_cast(&self, cast: &[CastEntry], graph: Option<&Path>) -> Result<Vec<Model>> {
        self.check_count(cast.len())?;
        let load = |(index, entry): (usize, &CastEntry)| {
            let (yaw, scale) =
                (self.yaw.get(index).or(self.yaw.first()).copied().into_iter().collect(), self.scale.or(entry.scale));
            Self { import: self.import.with(entry), yaw, scale, ..self.clone() }
                .load(std::slice::from_ref(&entry.model), graph)
        };
        Ok(cast.iter().enumerate().map(load).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn check_count(&self, count: usize) -> Result<()> {
        let yaws = self.yaw.len();
        require!(count <= KINDS, "there are {count} models, and the limit is {KINDS}\n  Leave some out.");
        require!(
            yaws <= 1 || yaws == count,
            "--yaw has {yaws} values, for {count} models\n  Give one for all, or one for each."
        );
        Ok(())
    }

    /// Some models, or else the built-in people, with any graph file. This needs no GPU.
    pub fn load(&self, paths: &[PathBuf], graph: Option<&Path>) -> Result<Vec<Model>> {
        self.profile.obey();
        self.check_count(paths.len())?;
        let mut casting = crate::scene::Casting::default();
        (casting.scale, casting.z_up, casting.built_in) = (self.scale, self.up == Up::Z, paths.is_empty());
        casting.graph = graph.map(|path| read_text(path, "--graph")).transpose()?;
        let mut cast = |index: usize, label: String, character| {
            casting.yaw = self.yaw.get(index).or(self.yaw.first()).and_then(|yaw| yaw.0).map(values::radians);
            casting.path = paths.get(index).cloned();
            Model::cast(label.clone(), character, &casting).map_err(|error| match (&error, graph) {
                (SceneError::Graph(_), Some(path)) => anyhow!(error).context(format!("{path:?}, for {label}")),
                _ => anyhow!(error).context(label),
            })
        };
        if paths.is_empty() {
            return self
                .import
                .people()?
                .into_iter()
                .map(|person| cast(0, "the built-in people".into(), person))
                .collect();
        }
        paths
            .iter()
            .enumerate()
            .map(|(index, path)| cast(index, format!("{path:?}"), self.import.load_to_show(path)?))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Up {
    #[default]
    Y,
    Z,
}

/// In degrees. `None` has it found from the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yaw(pub Option<f64>);

fn yaw(text: &str) -> Result<Yaw, String> {
    (text != "auto").then(|| values::finite(text)).transpose().map(Yaw)
}

pub fn warn_of_graph(model: &Model) {
    model.graph.warnings().iter().for_each(|warning| tracing::warn!("{}: {warning}", model.label));
}

/// The flags that say who appears.
#[cfg(any(feature = "net", feature = "replay"))]
#[derive(Args, Clone)]
pub struct People {
    /// A model to show people as. Give it again for more [default: the built-in people]
    #[arg(long = "model", value_name = "FILE")]
    models: Vec<PathBuf>,
    #[command(flatten)]
    pub casting: Casting,
}

#[cfg(any(feature = "net", feature = "replay"))]
impl People {
    pub fn load(&self) -> Result<Vec<Model>> {
        self.casting.load(&self.models, None).inspect(|models| models.iter().for_each(warn_of_graph))
    }

    pub fn followers(
        &self,
        gpu: &Gpu,
        models: &[Model],
        play: &[crate::scene::Share],
    ) -> Result<crate::scene::Followers> {
        Ok(crate::scene::Followers::new(&gpu.pipelines, models, self.casting.options(gpu), play)?)
    }
}
