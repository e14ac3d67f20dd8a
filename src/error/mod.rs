//! Why a crowd, or the graph that it runs, can't do what it was asked.

mod graph;
mod load;
mod play;

pub use self::graph::{GraphError, MaskError};
pub use self::load::LoadError;
pub use self::play::PlayError;
use crate::asset::{Character, InvalidCharacter, NameError};

/// A call to a crowd was refused. The crowd carries on as it was, unless the call says that it does what it can.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// The device can't run a crowd at all.
    #[error("the device allows {has} {what}, and a crowd needs {needs}. Request it with WebGPU's default limits")]
    WeakDevice {
        /// The limit, in words.
        what: &'static str,
        /// The device's limit.
        has: u32,
        /// The least that will do.
        needs: u32,
    },
    /// The character breaks a rule or a limit.
    #[error("character {name:?} can't be used: {cause}")]
    Character {
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: InvalidCharacter,
    },
    /// A count is past its limit.
    #[error("that makes {count} {what}, and the limit is {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there would be.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// The device has no buffer or texture that large.
    #[error("the {what} need {bytes} bytes, and this device holds at most {limit}. Use fewer, or raise its limits")]
    OutOfRoom {
        /// What doesn't fit.
        what: &'static str,
        /// How much it would take.
        bytes: u64,
        /// How much there is.
        limit: u64,
    },
    /// Something doesn't fit one of the budgets of [`CrowdOptions`](crate::CrowdOptions).
    #[error("the {what} need {bytes} bytes, and their budget is {budget}. Use fewer, or raise the budget")]
    OverBudget {
        /// What doesn't fit.
        what: &'static str,
        /// How much it would take.
        bytes: u64,
        /// How much it may take.
        budget: u64,
    },
    /// A handle is from another crowd or another kind of character, or its actor is gone.
    #[error("the {what} is gone, or belongs to another crowd or kind of character")]
    StaleHandle {
        /// "actor", "joint" and so on.
        what: &'static str,
    },
    /// An argument is NaN, infinite or out of its range.
    #[error("{what} must be {allowed}")]
    OutOfRange {
        /// The argument, in words.
        what: &'static str,
        /// Its range, in words.
        allowed: &'static str,
    },
    /// A readback has no result, and will get none.
    #[error("nothing was read back. Update the crowd and submit its encoder first, on a device that isn't lost")]
    NotRead,
    /// A clip, a joint or a part wasn't found.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A mask doesn't fit the character.
    #[error(transparent)]
    Mask(#[from] MaskError),
    /// A graph doesn't fit the character.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// An actor can't play that.
    #[error(transparent)]
    Play(#[from] PlayError),
    /// A saved crowd doesn't fit.
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl CrowdError {
    pub(crate) fn unusable(character: &Character) -> impl Fn(InvalidCharacter) -> Self {
        |cause| Self::Character { name: character.name.clone(), cause }
    }

    /// From counts of `T`.
    pub(crate) fn out_of_room<T>(what: &'static str, count: u64, limit: u64) -> Self {
        let size = size_of::<T>() as u64;
        Self::OutOfRoom { what, bytes: count * size, limit: limit * size }
    }

    pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, count, limit }) } else { Ok(()) }
    }

    /// Fails if `count` of `T` take more than `limit` bytes.
    pub(crate) fn check_room<T>(what: &'static str, count: usize, limit: u64) -> Result<(), Self> {
        let bytes = count as u64 * size_of::<T>() as u64;
        if bytes > limit { Err(Self::OutOfRoom { what, bytes, limit }) } else { Ok(()) }
    }

    /// Fails unless a handle is one of the kind that it is used with.
    pub(crate) fn check_handle(fits: bool, what: &'static str) -> Result<(), Self> {
        if fits { Ok(()) } else { Err(Self::StaleHandle { what }) }
    }

    pub(crate) fn check(holds: bool, what: &'static str, allowed: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::OutOfRange { what, allowed }) }
    }
}

/// For a loop that goes on after an error. [`Result::and`] would copy a whole error in each round, where there is none too.
#[inline]
pub(crate) fn keep_first<E>(first: &mut Result<(), E>, next: Result<(), E>) {
    if let Err(error) = next
        && first.is_ok()
    {
        *first = Err(error);
    }
}
