//! Failures that another command line would mend. They end the program with 2, as one that can't be parsed does.

use std::fmt;

use crate::files::FileError;
use crate::offscreen::DeviceError;
use crate::prepare::MergeError;
use crate::scene::SceneError;
use crate::{ImportCause, ImportError};

#[derive(Debug)]
struct Misuse(anyhow::Error);

impl fmt::Display for Misuse {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl std::error::Error for Misuse {}

/// Blames a failure on a flag.
pub fn misuse(error: impl Into<anyhow::Error>) -> anyhow::Error {
    Misuse(error.into()).into()
}

/// As `anyhow::ensure!`, for what a flag must be.
macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::app::misuse::misuse(anyhow::anyhow!($($message)+)));
        }
    };
}
pub(crate) use require;

/// The library knows no flags. This gives the remedy in their terms, and whether one of them is to blame.
fn remedy(error: &anyhow::Error) -> (&'static str, bool) {
    #[cfg(feature = "net")]
    {
        use crate::drive::net::NetError::{Address, Board, Bots, TooLong};
        if matches!(error.downcast_ref(), Some(Address { .. } | Board { .. } | Bots { .. } | TooLong { .. })) {
            return ("", true);
        }
    }
    match (error.downcast_ref().map(SceneError::cause), error.downcast_ref()) {
        (Some(SceneError::Scale(_)), _) => ("Leave --scale out to have it fitted.", true),
        (Some(SceneError::CutAway(_)), _) => ("Give a higher --set-cut.", true),
        (Some(SceneError::Lacks(_)), _) => ("Give a lower --tier.", true),
        (Some(SceneError::Device(DeviceError::Size(..))), _) => ("Give a smaller --size.", true),
        (_, Some(FileError::Name(..) | FileError::Rate(..))) => ("", true),
        (_, Some(FileError::Import(ImportError { cause: ImportCause::Linked { cause, .. }, .. })))
            if matches!(**cause, ImportCause::Outside) =>
        {
            ("The flag is --allow-outside-files.", false)
        }
        (_, Some(FileError::Merge(.., error))) => (merge_remedy(error), false),
        _ => ("", error.is::<Misuse>()),
    }
}

fn merge_remedy(error: &MergeError) -> &'static str {
    match error {
        MergeError::NoClips => "Export it again with its animation.",
        MergeError::MissingBones { .. } => {
            "It was made for another skeleton. Try --retarget, or name the pairs with --bone-map."
        }
        MergeError::OtherAxes { .. } => "It was made for another skeleton. Try --retarget.",
        MergeError::NotHumanoid { .. } => "--retarget is for humanoids. If both are, name those bones with --bone-map.",
        MergeError::TwoParts { .. } | MergeError::Misplaced { .. } => {
            "Check what --bone-map pairs it with, or name its limb's bones there."
        }
        MergeError::MapPair { .. } => "Put the clip's bone first, and check both names with `throng inspect`.",
        _ => "Leave some clips out.",
    }
}

/// With its causes and its remedy.
pub fn message(error: &anyhow::Error) -> String {
    format!("{error:#}\n  {}", remedy(error).0).trim_end().to_owned()
}

pub fn exit_status(error: &anyhow::Error) -> u8 {
    if remedy(error).1 { 2 } else { 1 }
}
