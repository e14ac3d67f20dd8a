//! Why an actor can't do what it was asked.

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
