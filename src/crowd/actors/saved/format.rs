//! A saved crowd. This is a stored format: a change to it needs a new version, and a migration.
//!
//! No field is ever left out, so formats that don't name their fields can hold it too.

use serde::{Deserialize, Serialize};

use crate::crowd::handles::ActorId;
use crate::graph::playback::saved::format::{Moment, SavedPlayback};

const VERSION: u32 = 1;

/// Every actor of a crowd, from [`Crowd::save`](crate::Crowd::save). Store or send it in any format of serde's.
///
/// It has a version, and later releases read this one.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedCrowd {
    pub(super) version: Version,
    pub(super) seconds: f64,
    pub(super) kinds: Vec<Kind>,
    /// In the order of their slots.
    pub(super) actors: Vec<Actor>,
    /// The other slots. The last is the next to be used.
    pub(super) free: Vec<u32>,
    /// Above that of any actor so far, so that the handles of those that are gone stay stale.
    pub(super) serial: u32,
}

impl SavedCrowd {
    /// The time of the last update before the save, on the clock of the crowd that was saved.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

impl std::fmt::Debug for SavedCrowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("SavedCrowd");
        fields.field("seconds", &self.seconds).field("actors", &self.actors.len()).finish_non_exhaustive()
    }
}

/// It comes first, so that a newer save is refused for its version before any field is missed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(super) struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let refusal = || format!("the crowd was saved in version {found}, and this release of throng reads {VERSION}");
        (found == VERSION).then_some(Self).ok_or_else(refusal)
    }
}

/// The names behind the numbers in its actors.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Kind {
    pub name: String,
    /// It helps to tell characters of one name apart.
    pub vertices: u64,
    pub joints: Vec<String>,
    pub clips: Vec<String>,
    pub parameters: Vec<String>,
    pub states: Vec<String>,
    pub materials: Vec<String>,
    pub parts: Vec<String>,
    pub morphs: Vec<String>,
    /// A weight for each joint.
    pub masks: Vec<Vec<f32>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Actor {
    pub id: ActorId,
    pub kind: u8,
    pub placement: Placement,
    /// `None` is the next update's time.
    pub placed_at: Option<Moment>,
    /// Root motion moves it.
    pub driven: bool,
    /// In the placement buffer.
    pub entry: Option<u32>,
    /// Its carrier, and that one's joint.
    pub rides: Option<(ActorId, u32)>,
    pub hidden: bool,
    /// `None` follows the crowd.
    pub on_cpu: Option<bool>,
    pub playback: SavedPlayback,
    pub appearance: Option<Box<Appearance>>,
    pub posing: Option<Box<Posing>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Placement {
    pub position: [f64; 3],
    pub rotation: [f32; 4],
    pub scale: f32,
    pub velocity: [f32; 3],
    pub spin: f32,
    pub on_ground: bool,
    pub tilt: f32,
    pub tilt_rate: f32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Appearance {
    pub tint: Option<[f32; 3]>,
    pub paint: Option<[f32; 3]>,
    pub dye: Option<u8>,
    /// Each with its material.
    pub colours: Vec<(u32, [f32; 3])>,
    pub hidden_parts: Vec<u32>,
    pub custom: [f32; 4],
}

/// All that poses it beside its clips.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Posing {
    pub gazes: Vec<(Gaze, Ramp)>,
    pub reaches: Vec<(Reach, Ramp)>,
    pub feet: Option<(Vec<Limb>, Ramp)>,
    /// For each joint: a translation, a rotation and a scale.
    pub pose: Option<(Vec<Local>, Ramp)>,
    /// Each with its weight.
    pub morphs: Vec<(u32, f32)>,
}

pub(super) type Local = ([f32; 3], [f32; 4], [f32; 3]);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Gaze {
    /// From the root down, each with its share of the turn that is left.
    pub joints: Vec<(u32, f32)>,
    pub axis: [f32; 3],
    pub ahead: [f32; 3],
    pub up: [f32; 3],
    /// Of yaw, and of pitch.
    pub limits: [f32; 2],
    pub target: [f64; 3],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reach {
    pub limb: Limb,
    pub target: [f64; 3],
    pub pole: Option<[f64; 3]>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Limb {
    pub joints: [u32; 3],
    pub hinge: [f32; 3],
    pub loose_tip: bool,
    pub level_tip: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Ramp {
    pub since: Moment,
    pub weight: f32,
    pub goal: f32,
    pub seconds: f32,
    /// A goal and its seconds, for the next update.
    pub request: Option<(f32, f32)>,
}
