//! An actor's playback in a saved crowd. This is a stored format: a change to it needs a new version, and a migration.
//!
//! Clips, masks, states and parameters go by their places in the lists of the saved kind.

use serde::{Deserialize, Serialize};

/// From the moment of the save, in 2⁻³² s.
pub(crate) type Moment = i64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedPlayback {
    pub playing: Playing,
    /// It has had no update yet.
    pub fresh: bool,
    pub subscribed: bool,
    pub drive: Option<Drive>,
    /// Those since the last update, in order, each with its fade.
    pub requests: Vec<(Request, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playing {
    /// When the tracks had their phases and weights.
    pub since: Moment,
    /// The shown ones by layer, and then those with no weight or no room.
    pub tracks: Vec<Track>,
    pub shown: u8,
    /// Of the layers.
    pub tempo: f32,
    pub root_motion: Option<RootMotion>,
    pub graph: Option<Progress>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    /// `None` is the rest pose.
    pub clip: Option<u32>,
    pub layer: Option<Layering>,
    /// In 2⁻³² cycles.
    pub phase: u32,
    /// Cycles a second, now and at a tempo of 1.
    pub rates: [f32; 2],
    pub loops: bool,
    /// Now, at the end of its fade, and as it was asked for.
    pub weights: [f32; 3],
    pub fade: f32,
    pub fade_paused: bool,
    /// Its place in its blend or its blend space, unless it is leaving.
    pub member: Option<u8>,
    /// Those with the same number above 0 share a phase.
    pub group: u8,
    pub covered: bool,
    pub silent: bool,
    pub root_motion: RootMotion,
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layering {
    pub index: u8,
    pub mode: Mode,
    pub mask: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Replace,
    Add,
    AddFromRest,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RootMotion {
    Keep,
    Remove,
    Drive,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub values: Vec<f32>,
    /// The base, and then each layer.
    pub machines: Vec<Cursor>,
    /// Of the base, and of the layers.
    pub tempos: [f32; 2],
    pub paused_at: Option<Moment>,
    /// The newest group of its tracks.
    pub group: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// In the base, `None` while the caller plays clips. In a layer, 0 or else which one-shot, from 1.
    pub state: Option<u16>,
    pub entered: Moment,
    /// Those that are waiting.
    pub triggers: Vec<u8>,
}

/// Root motion that has yet to move the actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drive {
    pub offset: [f64; 2],
    pub yaw: f64,
    pub until: Moment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Play {
    pub clip: u32,
    pub rate: f32,
    pub hold: bool,
    pub weight: f32,
    pub start: Option<f64>,
    pub root_motion: RootMotion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Blend(Vec<Play>),
    Weights(Vec<f32>),
    Rate(f32),
    BaseRate(f32),
    Phase(u32),
    Layer(Layering, Play),
    LayerWeight(u8, f32),
    ClearLayer(u8),
    RootMotion(Option<RootMotion>),
    Set(u8, f32),
    Trigger(u8),
    Enter(u16),
    Subscribe(bool),
    Step,
    Teleport,
    Restore(Box<Playing>),
}
