//! The tables and keys of a scene file. `docs/walking.md` describes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use crate::scene::light::LightOptions;
use crate::toml_text::List;

/// One number, or the least and the most.
pub type Span = Spanned<List<f32>>;

#[derive(Deserialize)]
pub struct Header {
    pub version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    pub _version: Option<i64>,
    pub set: Option<Spanned<PathBuf>>,
    pub area: Option<Spanned<String>>,
    pub ground: bool,
    pub seats: Option<Spanned<PathBuf>>,
    pub seed: u64,
    pub light: Option<Spanned<LightOptions>>,
    pub places: BTreeMap<String, Spanned<PlaceTable>>,
    pub cast: Vec<CastTable>,
    pub walkers: Vec<Spanned<WalkersTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceTable {
    pub area: Option<String>,
    pub line: Option<String>,
    pub node: Option<String>,
    pub floor: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CastTable {
    pub model: Spanned<PathBuf>,
    pub anim: Option<Spanned<List<PathBuf>>>,
    pub scale: Option<Spanned<f32>>,
    #[serde(default)]
    pub retarget: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WalkersTable {
    pub count: Spanned<usize>,
    pub from: Spanned<List<String>>,
    pub to: Option<Spanned<List<String>>>,
    #[serde(default)]
    pub route: Vec<Spanned<StopTable>>,
    pub speed: Option<Span>,
    pub start: Option<Spanned<f32>>,
    pub rate: Option<Spanned<f32>>,
    pub pairs: Option<Spanned<f32>>,
    #[serde(default)]
    pub repeat: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stop such as { go = \"gate\" } or { wait = \"hall\", seconds = 10 }")]
pub struct StopTable {
    pub go: Option<List<String>>,
    pub wait: Option<List<String>>,
    pub talk: Option<List<String>>,
    pub wander: Option<List<String>>,
    pub queue: Option<String>,
    pub sit: Option<String>,
    pub seconds: Option<Span>,
}
