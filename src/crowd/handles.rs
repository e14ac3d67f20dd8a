//! How callers name what is in a crowd.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

/// In a stored actor's handle, below its serial number.
const SLOT_BITS: u32 = 22;
const _: () = assert!(super::limits::ACTORS <= 1 << SLOT_BITS);

pub(crate) static ACTOR_SERIALS: Serials = Serials(AtomicU32::new(1));
pub(crate) static KIND_SERIALS: Serials = Serials(AtomicU32::new(1));

/// A kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId {
    pub(crate) owner: u32,
    pub(crate) index: u32,
}

/// An actor in one crowd. It goes stale when the actor is despawned, even if its slot is used again.
///
/// serde stores it as one integer, which names the same actor once [its save is loaded](crate::Crowd::load).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct ActorId {
    pub(crate) slot: u32,
    pub(crate) serial: u32,
}

/// A joint of one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JointId {
    pub(crate) owner: u32,
    /// Into the character's skeleton.
    pub(crate) index: u32,
}

/// The morphs of one name, in one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MorphId {
    pub(crate) owner: u32,
    /// Of the first of them.
    pub(crate) index: u32,
}

/// The materials of one name, in one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId {
    pub(crate) owner: u32,
    /// A bit for each of them.
    pub(crate) zones: u8,
}

/// The meshes of one name, in one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartId {
    pub(crate) owner: u32,
    pub(crate) index: u32,
}

/// A handle, or a name that is looked up in each call. Either converts into it.
#[derive(Clone, Copy, Debug)]
pub enum Named<'a, Id> {
    /// Takes no search.
    Handle(Id),
    /// Found as a clip's is.
    Name(&'a str),
}

impl<'a, Id, Text: AsRef<str> + ?Sized> From<&'a Text> for Named<'a, Id> {
    fn from(name: &'a Text) -> Self {
        Self::Name(name.as_ref())
    }
}

macro_rules! named_by {
    ($($id:ty),*) => {$(
        impl From<$id> for Named<'_, $id> {
            fn from(id: $id) -> Self {
                Self::Handle(id)
            }
        }
    )*};
}
named_by!(MorphId, MaterialId, PartId);

impl ActorId {
    /// A small number for your own arrays. No other actor of its crowd has it until this one is despawned.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl From<ActorId> for u64 {
    fn from(actor: ActorId) -> Self {
        Self::from(actor.serial) << SLOT_BITS | Self::from(actor.slot)
    }
}

impl TryFrom<u64> for ActorId {
    type Error = crate::error::CrowdError;

    fn try_from(stored: u64) -> Result<Self, Self::Error> {
        let serial = u32::try_from(stored >> SLOT_BITS).ok().filter(|&serial| serial != 0);
        let serial = serial.ok_or(Self::Error::OutOfRange { what: "a stored handle", allowed: "that of an actor" })?;
        Ok(Self { slot: (stored % (1 << SLOT_BITS)) as u32, serial })
    }
}

impl JointId {
    /// Among the joints of its character's skeleton.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

pub(crate) struct Serials(AtomicU32);

impl Serials {
    /// A number that is never 0, and that no crowd in this process has had in its last 4 billion.
    pub fn next(&self) -> u32 {
        loop {
            let serial = self.0.fetch_add(1, Ordering::Relaxed);
            if serial != 0 {
                return serial;
            }
        }
    }

    /// The one that comes next.
    pub fn peek(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    /// For actors that were numbered in another process.
    pub fn keep_above(&self, serial: u32) {
        self.0.fetch_max(serial.saturating_add(1), Ordering::Relaxed);
    }
}
