//! The flags that say what a scene holds.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::casting::{Casting, warn_of_graph};
use super::import::{INPUTS, read_text};
use super::seats::SeatFlags;
use super::set::SetFlags;
use super::{camera, values};
use crate::app::misuse::{misuse, require};
use crate::offscreen::Gpu;
use crate::scene::{Budget, LightOptions, Model, Scene, SceneFile, SceneOptions, Shot};

/// A picture can take a few seconds.
const SOFTWARE: Budget = Budget { actors: 1000, triangles: 4_000_000 };
/// How messages name a scene file that has no path.
pub const UNSAVED: &str = "the scene";

#[derive(Args, Clone)]
pub struct SceneFlags {
    /// .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg files, and any scene file (.toml). With no model, the built-in people appear
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    /// How many actors there are. 0 gives a clean plate [default: thousands on a GPU, fewer on a software adapter]
    #[arg(long, value_name = "N", value_parser = actors)]
    pub actors: Option<usize>,
    /// How the actors are laid out
    #[arg(long, value_enum, default_value_t, conflicts_with = "place")]
    pub scene: Layout,
    #[command(flatten)]
    pub seats: SeatFlags,
    /// orbit, flyover, still, top, a table of timed eye and target points, or a glTF file's camera [default: orbit in a window, still in a file]
    #[arg(long, value_name = "SHOT", value_parser = camera::shot)]
    pub camera: Option<Shot>,
    /// A graph in TOML [default: one made from the clips' names]
    #[arg(long, value_name = "FILE", conflicts_with = "play")]
    pub graph: Option<PathBuf>,
    /// Chooses who stands where, and what they wear and do [default: 0, or the scene file's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How much larger or smaller than its model an actor may be, up to 25 [default: 6]
    #[arg(long, value_name = "PERCENT", value_parser = size_variation)]
    pub size_variation: Option<f32>,
    /// How many sets of colours the actors of one model have among them [default: 4 in an export, and else no limit]
    #[arg(long, value_name = "N")]
    pub looks: Option<NonZeroU64>,
    /// Nobody looks or waves at the camera
    #[arg(long)]
    pub no_stare: bool,
    #[command(flatten)]
    pub set: SetFlags,
    #[command(flatten)]
    pub casting: Casting,
    #[command(flatten, next_help_heading = "Light")]
    pub light: LightOptions,
    /// Of a scene file that isn't on the disk.
    #[arg(skip)]
    pub text: Option<String>,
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
        self.light.check().map_err(misuse)?;
        let paths = Vec::from_iter(self.models.iter().filter(|path| !is_scene_file(path)).cloned());
        let models = match self.file()?.map(|file| file.cast).filter(|cast| !cast.is_empty() && paths.is_empty()) {
            Some(cast) => self.casting.load_cast(&cast, self.graph.as_deref())?,
            None => self.casting.load(&paths, self.graph.as_deref())?,
        };
        models.iter().filter(|_| self.seats.play.is_empty()).for_each(warn_of_graph);
        self.seats.check(&models)?;
        Ok(models)
    }

    /// The scene file among its models, or that of its text.
    pub fn file(&self) -> Result<Option<SceneFile>> {
        let saved = self.models.iter().map(PathBuf::as_path).filter(|path| is_scene_file(path));
        let mut paths = saved.chain(self.text.as_ref().map(|_| Path::new(UNSAVED)));
        let Some(path) = paths.next() else { return Ok(None) };
        require!(paths.next().is_none(), "there are several scene files\n  Give one.");
        let flags = [
            ("--actors", self.actors.is_some_and(|actors| actors > 0)),
            ("--scene", self.scene != Layout::Plaza),
            ("--place", self.seats.place.is_some()),
            ("--play", !self.seats.play.is_empty()),
            ("--set", self.set.set.is_some()),
        ];
        let flag = flags.into_iter().find(|flag| flag.1).map(|flag| flag.0);
        require!(
            flag.is_none(),
            "{} is given with a scene file, which settles that\n  Leave the flag out.",
            flag.unwrap_or_default()
        );
        read_file(path, self.text.as_deref(), self.seed).map(Some)
    }

    pub fn scene(&self, gpu: &Gpu, models: &[Model], budget: Budget) -> Result<Scene> {
        let (mut options, file) = (SceneOptions::default(), self.file()?);
        options.set = self.set.load(file.as_ref().and_then(|file| file.set.as_deref()), &self.casting.import)?;
        options.layout = match (&file, self.seats.load()?, self.scene) {
            (Some(file), ..) => crate::scene::Layout::Walks(Box::new(file.walks(options.set.as_ref())?)),
            (None, Some((label, table)), _) => crate::scene::Layout::Seats(label, table),
            (None, None, Layout::Plaza) => crate::scene::Layout::Plaza,
            (None, None, Layout::Grid) => crate::scene::Layout::Grid,
        };
        (options.crowd, options.actors, options.budget) = (self.casting.options(gpu), self.actors, Some(budget));
        (options.play, options.seed) = (self.seats.play.clone(), self.seed()?);
        (options.size_variation, options.looks) = (self.size_variation, self.looks);
        options.light = self.light.clone().or(file.map(|file| file.light).unwrap_or_default());
        INPUTS.add(options.light.environment.as_slice());
        let mut scene = Scene::new(&gpu.pipelines, models, options)?;
        if self.no_stare {
            scene.ignore_the_camera();
        }
        Ok(scene)
    }

    /// With as many actors as the device draws in a few seconds, unless the flags say.
    pub fn scene_to_film(&self, gpu: &Gpu, models: &[Model]) -> Result<Scene> {
        self.scene(gpu, models, if gpu.is_software() { SOFTWARE } else { Budget::GPU })
    }

    pub fn seed(&self) -> Result<u64> {
        Ok(self.file()?.map(|file| file.seed).or(self.seed).unwrap_or(0))
    }
}

pub fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// With any text in place of what is on the disk, and any seed in place of its own.
pub fn read_file(path: &Path, text: Option<&str>, seed: Option<u64>) -> Result<SceneFile> {
    let text = text.map_or_else(|| read_text(path, "the command"), |text| Ok(text.to_owned()))?;
    let mut file = SceneFile::parse(path, &text)?;
    INPUTS.add(&Vec::from_iter(file.seats.iter().cloned().chain([path.to_owned()])));
    file.seed = seed.unwrap_or(file.seed);
    Ok(file)
}

fn actors(text: &str) -> Result<usize, String> {
    if text.parse() == Ok(0) { Ok(0) } else { values::actors(text).map_err(|fault| fault.replace("from 1", "from 0")) }
}

fn size_variation(text: &str) -> Result<f32, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=25.0).contains(percent));
    percent.map(|percent: f32| percent / 100.0).ok_or_else(|| "it must be a number from 0 to 25".into())
}
