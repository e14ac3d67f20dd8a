//! Why a saved crowd can't be loaded.

/// A saved crowd doesn't fit the crowd that was to load it, which stays as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The crowd has no kind for some saved actors.
    #[error("the save has actors of a character named {character:?}. Add it to the crowd before you load")]
    NoKind {
        /// Its name.
        character: String,
    },
    /// A kind no longer has something that the save names.
    #[error("the save uses the {what} {name:?} of character {character:?}, which has no such {what} now")]
    Missing {
        /// "clip", "state" and so on.
        what: &'static str,
        /// Its name.
        name: String,
        /// The name of its character.
        character: String,
    },
    /// A kind has changed in a way that no name can bridge.
    #[error("character {character:?} had other {what} when the crowd was saved. Add it as it was")]
    Changed {
        /// "joints" and so on.
        what: &'static str,
        /// Its name.
        character: String,
    },
    /// No crowd can have been saved like that.
    #[error("the save is damaged: {what} can't be right")]
    Damaged {
        /// What is wrong in it.
        what: &'static str,
    },
}

impl LoadError {
    pub(crate) fn check(is_sound: bool, what: &'static str) -> Result<(), Self> {
        if is_sound { Ok(()) } else { Err(Self::Damaged { what }) }
    }
}
