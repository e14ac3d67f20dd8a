//! The program's errors, in a script's terms.

use std::io::ErrorKind;

use super::device::Forked;
use super::keywords::Unknown;
use super::wording::reword;
use crate::app::misuse;
use crate::drive::{TableCause, TableError};
use crate::files::FileError;
use crate::offscreen::DeviceError;
use crate::scene::SceneError;
use crate::{ImportCause, ImportError};

/// Why a [job](super::Job) failed.
#[derive(Debug)]
pub struct Failure {
    /// What sort of thing was wrong.
    pub blame: Blame,
    /// With its remedy. It names keywords, and not flags.
    pub message: String,
}

/// What a language would choose its exception by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// There is no such keyword.
    Keyword,
    /// A value, or what a file holds.
    Value,
    /// There is no such file.
    Missing,
    /// A file can't be read or written.
    Disk,
    /// The adapter, the process, or throng itself.
    Machine,
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self { blame: blame(&error), message: reword(&misuse::message(&error)) }
    }
}

fn blame(error: &anyhow::Error) -> Blame {
    let (mut device, mut import) = (error.downcast_ref(), error.downcast_ref());
    match (error.downcast_ref().map(SceneError::cause), error.downcast_ref()) {
        (Some(SceneError::Device(cause)), _) => device = Some(cause),
        (Some(SceneError::NoPanorama), _) => return Blame::Missing,
        (_, Some(FileError::Import(cause))) => import = Some(cause),
        (_, Some(FileError::Path(..) | FileError::Encoder(..))) => return Blame::Disk,
        _ => {}
    }
    let disk = match error.downcast_ref() {
        Some(TableError { cause: TableCause::Io(cause), .. }) => Some(cause),
        _ => error.downcast_ref(),
    };
    match (device, import.map(|error: &ImportError| &error.cause), disk.map(std::io::Error::kind)) {
        (Some(DeviceError::Size(..)), ..) => Blame::Value,
        (Some(_), ..) => Blame::Machine,
        (_, Some(ImportCause::Missing), _) | (.., Some(ErrorKind::NotFound)) => Blame::Missing,
        (_, Some(ImportCause::Folder | ImportCause::Unreadable(_)), _) | (.., Some(_)) => Blame::Disk,
        _ if error.is::<Forked>() => Blame::Machine,
        _ if error.is::<Unknown>() => Blame::Keyword,
        _ => Blame::Value,
    }
}
