//! The tables and keys of a graph file.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::toml_text::List;

pub(super) type Name = Spanned<String>;

#[derive(Deserialize)]
pub(super) struct Header {
    pub version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    #[serde(rename = "version")]
    _version: i64,
    pub start: Option<Name>,
    pub parameters: BTreeMap<String, Spanned<Value>>,
    pub state: Vec<StateTable>,
    pub transition: Vec<TransitionTable>,
    pub layer: Vec<Spanned<LayerTable>>,
    pub event: Vec<EventTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StateTable {
    pub name: Name,
    pub clip: Option<Name>,
    pub rate: Option<f32>,
    pub speed: Option<f32>,
    pub blend: Option<Spanned<List<String>>>,
    pub samples: Option<Vec<SampleTable>>,
    #[serde(default)]
    pub hold: bool,
    #[serde(default, rename = "final")]
    pub is_final: bool,
    #[serde(default)]
    pub short_steps: bool,
    pub root_motion: Option<Travel>,
    pub fade: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SampleTable {
    pub clip: Name,
    pub at: Option<List<f32>>,
    pub rate: Option<f32>,
    pub speed: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TransitionTable {
    pub from: Spanned<List<String>>,
    pub to: Name,
    pub when: Option<Spanned<List<String>>>,
    #[serde(default)]
    pub at_end: bool,
    pub after: Option<f32>,
    pub fade: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerTable {
    pub mode: Option<Mode>,
    pub mask: Option<Spanned<List<String>>>,
    #[serde(default)]
    pub joints: BTreeMap<String, Spanned<f32>>,
    pub weight: Option<f32>,
    pub weight_from: Option<Name>,
    pub clip: Option<Name>,
    pub rate: Option<f32>,
    #[serde(default)]
    pub one_shots: Vec<OneShotTable>,
    pub fade: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Travel {
    Keep,
    Remove,
    Drive,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    Replace,
    Add,
    AddFromRest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OneShotTable {
    pub trigger: Name,
    pub clip: Name,
    pub rate: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventTable {
    pub clip: Name,
    pub name: String,
    pub time: f32,
}
