//! The joints that look-at and IK turn, found by name on common rigs or given by the caller.

mod anatomy;
mod gaze;
mod limb;

pub use gaze::Gaze;
pub use limb::Limb;

use crate::asset::{InvalidCharacter, NameError};

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards +X, for a character that faces +Z.
    Left,
    /// Towards −X.
    Right,
}

/// A character has no such chain.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChainError {
    /// The character breaks a rule or a limit.
    #[error("the character can't be used: {0}")]
    Invalid(InvalidCharacter),
    /// A joint wasn't found.
    #[error(transparent)]
    Name(#[from] NameError),
    /// No joint's name says that it is this part of the body.
    #[error("no joint is named like a {part}. Name the joints with {constructor}")]
    NotFound {
        /// "head", "left leg" and so on.
        part: &'static str,
        /// What takes joints by name.
        constructor: &'static str,
    },
    /// The limb is a single bone, or has nothing at its end.
    #[error("{upper:?} has no {missing} below it, and two-bone IK needs one")]
    TooShort {
        /// The limb's first joint.
        upper: String,
        /// "knee", "hand" and so on.
        missing: &'static str,
    },
    /// The joints don't lie one below another.
    #[error("{lower:?} isn't below {upper:?}. List a chain's joints from the root down")]
    NotAChain {
        /// The joint that was listed first.
        upper: String,
        /// The joint that was listed after it.
        lower: String,
    },
    /// A gaze has no joints, or too many.
    #[error("the chain has {count} joints, and it must have from 1 to {limit}")]
    Length {
        /// How many were given.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
}

impl From<InvalidCharacter> for ChainError {
    fn from(cause: InvalidCharacter) -> Self {
        Self::Invalid(cause)
    }
}
