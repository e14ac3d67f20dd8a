//! Writes files whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use image::{DynamicImage, ImageFormat};

use super::error::FileError;
use super::scratch::Scratch;

/// As on Linux.
const MOST_LINKS: usize = 40;

/// Refuses a path that [`replace`] would fail on, before any time is spent on what goes there.
pub fn check(path: &Path) -> Result<(), FileError> {
    scratch_beside(&writable(path)?).map(drop)
}

/// An old file keeps its permissions and any symbolic link to it, and goes only once the new one is on the disk.
pub fn replace(path: &Path, mut contents: impl Read) -> Result<(), FileError> {
    let real = writable(path)?;
    let (scratch, old) = (scratch_beside(&real)?, real.metadata().ok());
    let draft = scratch.path().join("draft");
    let written = File::create_new(&draft).and_then(|mut file| {
        old.iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
        std::io::copy(&mut contents, &mut file)?;
        if old.is_some() { file.sync_all() } else { Ok(()) }
    });
    written.and_then(|()| std::fs::rename(draft, real)).map_err(|error| refusal(path, &error))
}

/// The files that have been read, which an output must not replace unasked. A clone is the same set.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Inputs {
    /// Those that can be found.
    pub fn add(&self, paths: &[PathBuf]) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(paths.iter().flat_map(|path| path.canonicalize()));
    }

    /// Whether a path leads to one of them.
    pub fn has(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(&real))
    }

    /// As [`replace`], but it spares them.
    pub fn write(&self, path: &Path, contents: impl Read) -> Result<(), FileError> {
        if self.has(path) {
            Err(FileError::at(path, "is one of the files that were read", "Give another name."))
        } else {
            replace(path, contents)
        }
    }

    /// The same for a picture: a PNG of bytes, or an EXR of floats.
    pub fn write_picture(&self, path: &Path, picture: &DynamicImage) -> Result<(), FileError> {
        let is_linear = matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let mut bytes = std::io::Cursor::new(Vec::new());
        let encoded = picture.write_to(&mut bytes, if is_linear { ImageFormat::OpenExr } else { ImageFormat::Png });
        encoded.map_err(|error| FileError::Encoder(path.to_owned(), std::io::Error::other(error)))?;
        self.write(path, &bytes.get_ref()[..])
    }
}

/// Where any links lead, even to a file that isn't there yet. What is there must be a file that may be replaced.
pub(super) fn writable(path: &Path) -> Result<PathBuf, FileError> {
    let refuse = |fault, remedy| Err(FileError::at(path, fault, remedy));
    match path.metadata() {
        Ok(old) if old.is_dir() => return refuse("is a folder", "Give the name of a file."),
        Ok(old) if !old.is_file() => return refuse("is a device or a pipe", "Give the name of a file."),
        Ok(old) if old.permissions().readonly() => {
            return refuse("is read-only", "Give another name, or make it writable.");
        }
        _ => {}
    }
    let mut real = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = real.read_link() else { return Ok(real) };
        real = real.with_file_name(target);
    }
    refuse("is a link that leads round in a circle", "Give another name.")
}

/// On the same disk, so that renaming a file from it is atomic.
fn scratch_beside(path: &Path) -> Result<Scratch, FileError> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(FileError::at(
            path,
            format!("can't be written: there is no folder {folder:?}"),
            "Make that folder first.",
        ));
    }
    Scratch::inside(folder).map_err(|error| refusal(path, &error))
}

fn refusal(path: &Path, error: &std::io::Error) -> FileError {
    FileError::at(
        path,
        format!("can't be written: {}", error.kind()),
        "Choose a folder that has room, and that you may write to.",
    )
}
