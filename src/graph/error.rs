//! Why a graph can't be built, or an actor can't do what it was asked.

use super::MaskError;
use crate::asset::{InvalidCharacter, NameError};

/// A graph is wrong in itself, or doesn't fit its character.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// Another error, and where in a file it is.
    #[error("line {line}: {error}")]
    AtLine {
        /// From 1.
        line: usize,
        /// What is wrong there.
        error: Box<GraphError>,
    },
    /// The text isn't TOML, or has an unknown key or a value of the wrong type.
    #[error("{message}")]
    Syntax {
        /// What was found, and what was expected.
        message: String,
    },
    /// The file is in another version of the format.
    #[error("the graph is in version {found} of the format, and this program reads version {supported}")]
    Version {
        /// What the file says.
        found: i64,
        /// What can be read.
        supported: i64,
    },
    /// A clip, state or parameter wasn't found.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A layer's mask doesn't fit the skeleton.
    #[error(transparent)]
    Mask(#[from] MaskError),
    /// A number is NaN, infinite or out of its range.
    #[error(transparent)]
    Number(#[from] PlayError),
    /// The character itself is broken.
    #[error("the character can't be used: {0}")]
    Invalid(InvalidCharacter),
    /// A parameter is used as another type than it has.
    #[error("parameter {name:?} is a {found}, and a {wanted} is needed here")]
    ParameterType {
        /// The parameter's name.
        name: String,
        /// "float", "bool" or "trigger".
        found: &'static str,
        /// What would do.
        wanted: &'static str,
    },
    /// The graph is past a limit.
    #[error("there are {count} {what}, and the limit is {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A part of the graph makes no sense.
    #[error("{what} {name:?} {fault}")]
    Broken {
        /// "state", "condition" and so on.
        what: &'static str,
        /// The part's name or text.
        name: String,
        /// What is wrong with it, and what to do.
        fault: &'static str,
    },
    /// An event is outside its clip.
    #[error("event {name:?} is at {time} s, and its clip goes from 0 to {seconds} s")]
    EventTime {
        /// The event's name.
        name: String,
        /// What was given.
        time: f32,
        /// The clip's length.
        seconds: f32,
    },
    /// There is nothing to start in.
    #[error("the graph has no states. Add at least one")]
    NoStates,
    /// The graph is used with another character than its own.
    #[error("the graph was made for other clips or joints than {character:?} has. Make it from this character")]
    OtherCharacter {
        /// The name of the character that it doesn't fit.
        character: String,
    },
}

impl From<InvalidCharacter> for GraphError {
    fn from(cause: InvalidCharacter) -> Self {
        Self::Invalid(cause)
    }
}

impl GraphError {
    pub(super) fn broken(what: &'static str, name: &str, fault: &'static str) -> Self {
        Self::Broken { what, name: name.to_owned(), fault }
    }

    pub(super) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, count, limit }) } else { Ok(()) }
    }

    /// Adds a line, unless the error has a nearer one.
    pub(super) fn at(self, line: Option<usize>) -> Self {
        match line {
            Some(line) if !matches!(self, Self::AtLine { .. }) => Self::AtLine { line, error: Box::new(self) },
            _ => self,
        }
    }
}

/// A request to an actor was refused. The actor carries on as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// A handle is used with an actor that it wasn't made for.
    #[error("the {what} belongs to another kind of character. Look it up on this actor's kind")]
    WrongOwner {
        /// "clip", "mask" and so on.
        what: &'static str,
    },
    /// A handle is used with an actor whose graph has other parameters or states, or that has none.
    #[error("the {what} is from a graph that the actor doesn't run. Look it up in the graph of the actor's kind")]
    WrongGraph {
        /// "parameter", "trigger" or "state".
        what: &'static str,
    },
    /// A number is NaN, infinite or out of its range.
    #[error("the {what} is {value}, and it must be {allowed}")]
    OutOfRange {
        /// "rate", "fade" and so on.
        what: &'static str,
        /// What was given.
        value: f64,
        /// The range, in words.
        allowed: &'static str,
    },
    /// A blend is empty, or all its weights are 0.
    #[error("the blend has no weight at all. Give at least one clip a weight above 0")]
    NoWeight,
    /// A blend has more clips than an actor has tracks.
    #[error("the blend has {count} clips, and the limit is {limit}")]
    TooManyClips {
        /// How many were given.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// There is no blend to adjust.
    #[error("the actor is playing no clip or blend of yours. Play one first")]
    NoBlend,
    /// The new weights don't pair up with the blend's clips.
    #[error("there are {weights} weights for a blend of {clips} clips. Give one for each")]
    WeightCount {
        /// How many were given.
        weights: usize,
        /// How many the last blend had.
        clips: usize,
    },
    /// The index is past the last layer.
    #[error("there is no layer {index}. An actor has {count}, numbered from 0")]
    NoSuchLayer {
        /// What was given.
        index: usize,
        /// How many layers there are.
        count: usize,
    },
    /// The layer isn't free.
    #[error("layer {index} belongs to the actor's graph, which has {count}. Use a later one")]
    GraphLayer {
        /// What was given.
        index: usize,
        /// How many layers the graph has.
        count: usize,
    },
    /// The layer has no clip to adjust.
    #[error("layer {index} is empty. Play a clip on it first")]
    EmptyLayer {
        /// What was given.
        index: usize,
    },
}

/// The values that a number may take.
#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Finite,
    NotNegative,
    Share,
}

impl Allowed {
    pub fn check(self, what: &'static str, value: impl Into<f64>) -> Result<(), PlayError> {
        let value = value.into();
        let (holds, allowed) = match self {
            Self::Finite => (true, "a finite number"),
            Self::NotNegative => (value >= 0.0, "a finite number, 0 or more"),
            Self::Share => ((0.0..=1.0).contains(&value), "from 0 to 1"),
        };
        if holds && value.is_finite() { Ok(()) } else { Err(PlayError::OutOfRange { what, value, allowed }) }
    }
}
