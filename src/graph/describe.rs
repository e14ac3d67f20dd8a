//! The parts of a graph as a caller or a file gives them, with everything still named by text.

use glam::Vec2;

use super::{DEFAULT_FADE, GraphError, Mask, RootMotion};
use crate::pose::track::{ADD_FROM_FIRST, ADD_FROM_REST, REPLACE};

/// A name or a condition, and its line if it comes from a file.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub text: String,
    pub line: Option<usize>,
}

impl Text {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), line: None }
    }

    /// Looks the text up or parses it, and puts its line on any error.
    pub fn read<T, E: Into<GraphError>>(&self, read: impl FnOnce(&str) -> Result<T, E>) -> Result<T, GraphError> {
        read(&self.text).map_err(|error| error.into().at(self.line))
    }
}

/// One clip of a blend space. Clips are named as [`Character::find_clip`](crate::Character::find_clip) takes them.
///
/// `(1.5, "Walk")` and `([0.0, 1.5], "Walk")` convert to a sample at that place.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sample {
    pub(super) clip: Text,
    /// With how many coordinates it was given.
    pub(super) at: Option<(Vec2, usize)>,
    pub(super) rate: f32,
    pub(super) speed: Option<f32>,
}

impl Sample {
    /// Unless it is given a place, a sample lies at its measured speed and direction, times its rate.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { clip: Text::new(clip), at: None, rate: 1.0, speed: None }
    }

    /// Its place in a 1D blend space.
    pub fn at(self, value: f32) -> Self {
        Self { at: Some((Vec2::new(0.0, value), 1)), ..self }
    }

    /// Its place in a 2D blend space. For gaits, that is to the character's right, and forward.
    pub fn at_2d(self, x: f32, y: f32) -> Self {
        Self { at: Some((Vec2::new(x, y), 2)), ..self }
    }

    /// How fast it plays where it has all the weight. A negative rate plays backwards.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Overrides the clip's measured speed, in the character's units a second.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }
}

impl From<&str> for Sample {
    fn from(clip: &str) -> Self {
        Self::new(clip)
    }
}

impl From<(f32, &str)> for Sample {
    fn from((value, clip): (f32, &str)) -> Self {
        Self::new(clip).at(value)
    }
}

impl From<([f32; 2], &str)> for Sample {
    fn from(([x, y], clip): ([f32; 2], &str)) -> Self {
        Self::new(clip).at_2d(x, y)
    }
}

/// What an actor plays while it is in a state: a clip or a blend space.
#[derive(Clone, Debug)]
#[must_use]
pub struct State {
    pub(super) axes: Vec<Text>,
    pub(super) samples: Vec<Sample>,
    pub(super) hold: bool,
    pub(super) is_final: bool,
    pub(super) short_steps: bool,
    pub(super) root_motion: Option<RootMotion>,
    pub(super) fade: f32,
}

impl State {
    pub(super) fn new(axes: Vec<Text>, samples: impl IntoIterator<Item = impl Into<Sample>>) -> Self {
        let samples = samples.into_iter().map(Into::into).collect();
        Self { axes, samples, hold: false, is_final: false, short_steps: false, root_motion: None, fade: DEFAULT_FADE }
    }

    /// Loops one clip. Give a [`Sample`] to set its rate.
    pub fn clip(clip: impl Into<Sample>) -> Self {
        Self::new(Vec::new(), [clip])
    }

    /// Blends the two samples on either side of a float parameter. Past the ends, the end sample plays.
    pub fn blend_1d(parameter: &str, samples: impl IntoIterator<Item = impl Into<Sample>>) -> Self {
        Self::new(vec![Text::new(parameter)], samples)
    }

    /// Blends the triangle of samples around two float parameters. Outside their hull, its nearest point plays.
    pub fn blend_2d(parameters: [&str; 2], samples: impl IntoIterator<Item = impl Into<Sample>>) -> Self {
        Self::new(parameters.map(Text::new).into(), samples)
    }

    /// Plays once, and keeps the last pose.
    pub fn hold(self) -> Self {
        Self { hold: true, ..self }
    }

    /// Ignores transitions from any state, and starts no one-shots, as being dead does. Its own transitions still lead
    /// out of it. What layers are playing goes on, as look-at and IK do.
    pub fn final_state(self) -> Self {
        Self { is_final: true, ..self }
    }

    /// Below a gait's own speed, its steps shorten as well as slow down, as a person's do. The feet then lift less.
    pub fn short_steps(self) -> Self {
        Self { short_steps: true, ..self }
    }

    /// By default a clip keeps it, and a blend space removes it.
    pub fn root_motion(self, root_motion: RootMotion) -> Self {
        Self { root_motion: Some(root_motion), ..self }
    }

    /// Seconds that a blend space's weights take to follow its parameters. The default is 0.2.
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }
}

/// A way from one state to another. It is taken as soon as all that it asks for holds.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition {
    /// `None` for any state.
    pub(super) from: Option<Text>,
    pub(super) to: Text,
    pub(super) when: Vec<Text>,
    pub(super) at_end: bool,
    pub(super) after: Option<f32>,
    pub(super) fade: f32,
}

impl Transition {
    /// Between two states.
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: Some(Text::new(from)), ..Self::from_any(to) }
    }

    /// From every state that isn't final. It comes before a state's own transitions. Only a trigger makes it start
    /// the state that the actor is already in again.
    pub fn from_any(to: &str) -> Self {
        Self { from: None, to: Text::new(to), when: Vec::new(), at_end: false, after: None, fade: DEFAULT_FADE }
    }

    /// Adds a condition: `"jump"` for a trigger or a bool, `"!grounded"`, or a comparison such as `"speed > 0.1"`.
    pub fn when(mut self, condition: &str) -> Self {
        self.when.push(Text::new(condition));
        self
    }

    /// Waits until a held clip has ended, or until a loop next comes round.
    pub fn at_end(self) -> Self {
        Self { at_end: true, ..self }
    }

    /// Waits until the actor has been in its state for this many seconds.
    pub fn after(self, seconds: f32) -> Self {
        Self { after: Some(seconds), ..self }
    }

    /// Seconds. The default is 0.2.
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }
}

/// A layer that a graph runs: a clip that loops, clips that triggers play once, or both.
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphLayer {
    /// One of a track's layer flags.
    pub(super) mode: u32,
    pub(super) mask: Option<Mask>,
    pub(super) weight: f32,
    pub(super) weight_from: Option<Text>,
    pub(super) looping: Option<Sample>,
    pub(super) one_shots: Vec<(Text, Sample)>,
    pub(super) fade: f32,
    pub(super) line: Option<usize>,
}

impl GraphLayer {
    /// Replaces the pose below it.
    pub fn replace() -> Self {
        Self {
            mode: REPLACE,
            mask: None,
            weight: 1.0,
            weight_from: None,
            looping: None,
            one_shots: Vec::new(),
            fade: DEFAULT_FADE,
            line: None,
        }
    }

    /// Adds the change since each clip's first frame.
    pub fn add() -> Self {
        Self { mode: ADD_FROM_FIRST, ..Self::replace() }
    }

    /// Adds each clip's difference from the rest pose.
    pub fn add_from_rest() -> Self {
        Self { mode: ADD_FROM_REST, ..Self::replace() }
    }

    /// Covers only some joints.
    pub fn mask(self, mask: Mask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// From 0 to 1, which is the default.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Scales the weight by a bool parameter, or by a float one, which is clamped between 0 and 1.
    pub fn weight_from(self, parameter: &str) -> Self {
        Self { weight_from: Some(Text::new(parameter)), ..self }
    }

    /// Loops a clip whenever no one-shot plays.
    pub fn looping(self, clip: impl Into<Sample>) -> Self {
        Self { looping: Some(clip.into()), ..self }
    }

    /// Plays a clip once, from its start, each time that a trigger is set, unless the actor is in a
    /// [final state](State::final_state) or just entering one.
    pub fn one_shot(mut self, trigger: &str, clip: impl Into<Sample>) -> Self {
        self.one_shots.push((Text::new(trigger), clip.into()));
        self
    }

    /// Seconds for each of its fades. The default is 0.2.
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }
}
