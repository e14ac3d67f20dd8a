//! The flags that say what a scene holds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use throng::glam::DVec3;
use throng::offscreen::Gpu;
use throng::scene::{Budget, Model, Scene, SceneFile, SceneOptions, Share, Shot};

use super::casting::{Casting, warn_of_graph};
use super::import::{INPUTS, read_text};
use super::set::SetFlags;
use super::values;
use crate::misuse::{misuse, require};

#[derive(Args, Clone)]
pub struct SceneFlags {
    /// .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg files, and any scene file (.toml). With no model, the built-in people appear
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    /// How many actors there are [default: thousands on a GPU, fewer on a software adapter]
    #[arg(long, value_name = "N", value_parser = values::actors)]
    pub actors: Option<usize>,
    /// How the actors are laid out
    #[arg(long, value_enum, default_value_t)]
    pub scene: Layout,
    /// Put an actor on each row of this table: x, y, z, and any of yaw, model, clip, start and colour
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    pub place: Option<PathBuf>,
    /// Move all those places, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "place")]
    pub place_offset: Option<DVec3>,
    /// orbit, flyover, still, or a table of timed eye and target points [default: orbit in a window, still in a file]
    #[arg(long, value_name = "SHOT", value_parser = values::shot)]
    pub camera: Option<Shot>,
    /// Deal these clips out by weight, to be played in place
    #[arg(long, value_name = "CLIP:WEIGHT", value_delimiter = ',', value_parser = share, conflicts_with = "graph")]
    pub play: Vec<Share>,
    /// A graph in TOML [default: one made from the clips' names]
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,
    /// Chooses who stands where, and what they wear and do [default: 0, or the scene file's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How much larger or smaller than its model an actor may be, up to 25 [default: 6]
    #[arg(long, value_name = "PERCENT", value_parser = size_variation)]
    pub size_variation: Option<f32>,
    /// Nobody looks or waves at the camera
    #[arg(long)]
    pub no_stare: bool,
    #[command(flatten)]
    pub set: SetFlags,
    #[command(flatten)]
    pub casting: Casting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Layout {
    /// People cross it, and meet to talk
    #[default]
    Plaza,
    /// In rows, and in place
    Grid,
}

impl SceneFlags {
    /// The models that they name, or else the built-in people. This needs no GPU.
    pub fn load(&self) -> Result<Vec<Model>> {
        let paths = Vec::from_iter(self.models.iter().filter(|path| !is_scene_file(path)).cloned());
        let models = match self.file()?.map(|file| file.cast).filter(|cast| !cast.is_empty() && paths.is_empty()) {
            Some(cast) => self.casting.load_cast(&cast, self.graph.as_deref())?,
            None => self.casting.load(&paths, self.graph.as_deref())?,
        };
        models.iter().filter(|_| self.play.is_empty()).for_each(warn_of_graph);
        check_shares(&models, &self.play).map_err(misuse)?;
        Ok(models)
    }

    /// The scene file among its models.
    fn file(&self) -> Result<Option<SceneFile>> {
        let mut paths = self.models.iter().filter(|path| is_scene_file(path));
        let Some(path) = paths.next() else { return Ok(None) };
        require!(paths.next().is_none(), "there are several scene files\n  Give one.");
        let flags = [
            ("--actors", self.actors.is_some()),
            ("--scene", self.scene != Layout::Plaza),
            ("--place", self.place.is_some()),
            ("--play", !self.play.is_empty()),
            ("--set", self.set.set.is_some()),
        ];
        let flag = flags.into_iter().find(|flag| flag.1).map(|flag| flag.0);
        require!(
            flag.is_none(),
            "{} is given with a scene file, which settles that\n  Leave the flag out.",
            flag.unwrap_or_default()
        );
        read_file(path, self.seed).map(Some)
    }

    pub fn scene(&self, gpu: &Gpu, models: &[Model], budget: Budget) -> Result<Scene> {
        let (mut options, file) = (SceneOptions::default(), self.file()?);
        options.set = self.set.load(file.as_ref().and_then(|file| file.set.as_deref()), &self.casting.import)?;
        options.layout = match (&file, &self.place, self.scene) {
            (Some(file), ..) => throng::scene::Layout::Walks(Box::new(file.walks(options.set.as_ref())?)),
            (None, Some(path), _) => {
                let mut table = throng::drive::Seats::load(path)?;
                table.seats.iter_mut().for_each(|seat| seat.position += self.place_offset.unwrap_or_default());
                throng::scene::Layout::Seats(format!("{path:?}"), table)
            }
            (None, None, Layout::Plaza) => throng::scene::Layout::Plaza,
            (None, None, Layout::Grid) => throng::scene::Layout::Grid,
        };
        (options.crowd, options.actors, options.budget) = (self.casting.options(gpu), self.actors, Some(budget));
        (options.play, options.seed) = (self.play.clone(), self.seed()?);
        options.size_variation = self.size_variation;
        let mut scene = Scene::new(&gpu.pipelines, models, options)?;
        if self.no_stare {
            scene.ignore_the_camera();
        }
        Ok(scene)
    }

    pub fn seed(&self) -> Result<u64> {
        Ok(self.file()?.map(|file| file.seed).or(self.seed).unwrap_or(0))
    }
}

pub fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// With a seed in place of its own.
pub fn read_file(path: &Path, seed: Option<u64>) -> Result<SceneFile> {
    let mut file = SceneFile::parse(path, &read_text(path, "the command")?)?;
    INPUTS.add(&Vec::from_iter(file.seats.iter().cloned().chain([path.to_owned()])));
    file.seed = seed.unwrap_or(file.seed);
    Ok(file)
}

/// Every clip of `--play` must be in some model, and every model must have one of them.
fn check_shares(models: &[Model], shares: &[Share]) -> Result<()> {
    let find = |model: &Model, share: &Share| {
        model.character.find_clip(&share.clip).with_context(|| format!("--play, for {}", model.label))
    };
    for share in shares {
        models.iter().map(|model| find(model, share)).reduce(Result::or).transpose()?;
    }
    for model in models {
        shares.iter().map(|share| find(model, share)).reduce(Result::or).transpose()?;
    }
    Ok(())
}

fn size_variation(text: &str) -> Result<f32, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=25.0).contains(percent));
    percent.map(|percent: f32| percent / 100.0).ok_or_else(|| "it must be a number from 0 to 25".into())
}

/// A clip's name may have colons of its own, so only a number after the last one is a weight.
fn share(text: &str) -> Result<Share, String> {
    let weighed = text.rsplit_once(':').filter(|(_, weight)| weight.trim().parse::<f32>().is_ok());
    let (clip, weight) = weighed.unwrap_or((text, "1"));
    let weight = values::positive(weight.trim()).map_err(|_| "a weight must be above 0")?;
    Ok(Share { clip: clip.trim().to_owned(), weight })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_after_the_last_colon_is_a_weight() {
        let read = |text| share(text).map(|share| (share.clip, share.weight));
        assert_eq!(read("sit:8"), Ok(("sit".into(), 8.0)));
        assert_eq!(read(" rig:Walk"), Ok(("rig:Walk".into(), 1.0)));
        assert_eq!(read("rig:Walk: 0.5"), Ok(("rig:Walk".into(), 0.5)));
        assert!(read("sit:0").is_err() && read("sit:nan").is_err());
    }
}
