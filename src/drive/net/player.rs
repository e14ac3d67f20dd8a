//! A player, and what it asks for.

use super::{limits, wire};
use crate::drive::Mover;

/// Someone on the board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The same for every client.
    pub id: u32,
    /// One line of at most [`limits::NAME`] characters, with no control characters.
    pub name: String,
    /// Metres from the middle of the board.
    pub x: f32,
    /// Likewise.
    pub z: f32,
    /// Radians from +Z towards +X, from −π to π.
    pub yaw: f32,
    /// What the server says that it does.
    pub motion: Motion,
}

/// Whether a player stands, walks or runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// It stands, or pushes against the edge.
    #[default]
    Idle,
    /// At 1.8 m/s.
    Walk,
    /// At 3.1 m/s.
    Run,
}

/// The way that a player wants to go, in world space. A length of 1 or more is full speed, and the default is to stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Along +X.
    pub x: f32,
    /// Along +Z.
    pub z: f32,
    /// Whether to run there.
    pub run: bool,
}

impl Motion {
    /// "idle", "walk" or "run".
    pub const fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Run => "run",
        }
    }

    /// In metres a second.
    pub const fn speed(self) -> f32 {
        match self {
            Self::Idle => 0.0,
            Self::Walk => 1.8,
            Self::Run => 3.1,
        }
    }
}

impl Input {
    /// Towards some way, at a walk or a run.
    pub fn new(x: f32, z: f32, run: bool) -> Self {
        Self { x, z, run }
    }

    pub(super) fn is_finite(self) -> bool {
        self.x.is_finite() && self.z.is_finite()
    }
}

impl From<&Player> for Mover {
    fn from(player: &Player) -> Self {
        Self::new(player.id.into(), [player.x.into(), 0.0, player.z.into()], player.yaw, player.motion.speed())
    }
}

impl From<wire::Input> for Input {
    fn from(wire::Input { x, z, run }: wire::Input) -> Self {
        Self { x, z, run }
    }
}

impl From<Input> for wire::Input {
    fn from(Input { x, z, run }: Input) -> Self {
        Self { x, z, run }
    }
}

/// Its numbers are as they came, and may not be finite.
impl From<wire::Player> for Player {
    fn from(player: wire::Player) -> Self {
        let motion = match player.motion() {
            wire::Motion::Idle => Motion::Idle,
            wire::Motion::Walk => Motion::Walk,
            wire::Motion::Run => Motion::Run,
        };
        let wire::Player { id, x, z, name, yaw, .. } = player;
        Self { id, name: plain(&name, limits::NAME), x, z, yaw, motion }
    }
}

impl From<&Player> for wire::Player {
    fn from(&Player { id, ref name, x, z, yaw, motion }: &Player) -> Self {
        let motion = match motion {
            Motion::Idle => wire::Motion::Idle,
            Motion::Walk => wire::Motion::Walk,
            Motion::Run => wire::Motion::Run,
        };
        Self { id, x, z, name: name.clone(), yaw, motion: motion.into() }
    }
}

/// The first characters of a peer's text, without those that steer a terminal, or break or reorder a line.
pub(super) fn plain(text: &str, most: usize) -> String {
    let is_mark = |letter| matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let reorders = |letter| is_mark(letter) || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().filter(|&letter| !letter.is_control() && !reorders(letter)).take(most).collect()
}
