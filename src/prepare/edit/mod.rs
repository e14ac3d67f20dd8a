//! Edits to a clip's source keys, and a history that undoes them. `docs/editor.md` shows them in use.
//!
//! Times are seconds on the clip's own axis. A key is named by its target and its time, to within [`SAME_TIME`].
//! An edit leaves every other key exactly as it was, and one that fails changes nothing.
//!
//! ```
//! use throng::asset::Target;
//! use throng::glam::Quat;
//! use throng::prepare::edit::{self, History};
//!
//! let person = throng::creature::generate(throng::creature::Plan::Person, 1);
//! let (walk, head) = (person.find_clip("walk")?, Target::Rotation(person.find_joint("Head")?));
//! let mut history = History::new(person.clone())?;
//! history.edit(walk, "Nod", |clip| edit::set_key(clip, head, 0.25, Quat::from_rotation_x(0.4).into()))?;
//! history.undo();
//! assert_eq!(history.character(), &person);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curve;
mod history;
mod keys;
mod range;
#[cfg(test)]
mod tests;

pub use history::History;
pub use keys::{delete_keys, move_keys, pose_at, set_key, spread_key, value_at};
pub use range::{add_event, trim};

use crate::asset::{Channel, Clip, InvalidCharacter, Target};

/// Two times that are at most this many seconds apart name the same key.
pub const SAME_TIME: f32 = 2e-4;

/// Why an edit can't be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// A number is not of a kind that can stand there.
    #[error("{what} must be {needs}")]
    Number {
        /// "a time", "a rotation" and so on.
        what: &'static str,
        /// What would do.
        needs: &'static str,
    },
    /// A key or an event would lie outside its clip.
    #[error("{time} s is outside the clip, which runs from {start} to {end} s. Make the clip longer first")]
    Outside {
        /// What was asked for.
        time: f32,
        /// The clip's start.
        start: f32,
        /// The clip's end.
        end: f32,
    },
    /// A target has no key at a time.
    #[error("{target:?} has no key at {time} s")]
    NoKey {
        /// What was asked for.
        target: Target,
        /// What was asked for.
        time: f32,
    },
    /// An index is past the last clip.
    #[error("there is no clip #{index}: the character has {count}")]
    NoClip {
        /// What was asked for.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// The character would fail [`Character::validate`](crate::Character::validate).
    #[error("the character wouldn't be valid: {0}")]
    Invalid(InvalidCharacter),
}

impl From<InvalidCharacter> for EditError {
    fn from(cause: InvalidCharacter) -> Self {
        Self::Invalid(cause)
    }
}

fn require(holds: bool, what: &'static str, needs: &'static str) -> Result<(), EditError> {
    if holds { Ok(()) } else { Err(EditError::Number { what, needs }) }
}

fn require_whole(clip: &Clip) -> Result<(), EditError> {
    require(clip.channels.iter().all(Channel::is_whole), "a channel", "at least one key, with its values")
}
