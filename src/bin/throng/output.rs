//! Writes files whole or not at all.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use image::{ImageEncoder, RgbImage, codecs::png::PngEncoder};

/// Refuses a path that [`write`] would fail on, before any time is spent on what goes there.
pub fn check(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{path:?} is a folder\n  Give the name of a file.");
    draft(path).map(drop)
}

/// As [`check`], for a picture.
pub fn check_png(path: &Path) -> Result<()> {
    check(path)?;
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{path:?} isn't named as a PNG\n  Give a name that ends in .png.");
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    copy(path, bytes)
}

pub fn copy(path: &Path, mut contents: impl Read) -> Result<()> {
    let mut draft = draft(path)?;
    std::io::copy(&mut contents, &mut draft).map_err(|error| refusal(path, &error))?;
    draft.persist(path).map(drop).map_err(|error| refusal(path, &error.error))
}

/// As [`write`], for work that can't be made again: it is on the disk before the old file goes. It keeps that file's
/// permissions, and any link to it.
pub fn replace(path: &Path, mut contents: impl Read) -> Result<()> {
    let real = check_unlocked(path)?;
    let permissions = real.metadata().ok().map(|old| old.permissions());
    let mut draft = draft(&real)?;
    let kept = permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions));
    let written = kept.and_then(|()| std::io::copy(&mut contents, &mut draft)).and_then(|_| draft.as_file().sync_all());
    written.and_then(|()| Ok(draft.persist(real)?)).map(drop).map_err(|error| refusal(path, &error))
}

/// Refuses a file that is read-only, and gives where any links lead.
pub fn check_unlocked(path: &Path) -> Result<PathBuf> {
    let is_locked = path.metadata().is_ok_and(|old| old.permissions().readonly());
    ensure!(!is_locked, "{path:?} is read-only\n  Give another name, or make it writable.");
    Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

pub fn write_png(path: &Path, picture: &RgbImage) -> Result<()> {
    let mut bytes = Vec::new();
    let (width, height) = picture.dimensions();
    PngEncoder::new(&mut bytes).write_image(picture, width, height, image::ExtendedColorType::Rgb8)?;
    write(path, &bytes)
}

/// A file beside the final one, so that renaming it is atomic. It is removed if it is dropped.
fn draft(path: &Path) -> Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).map_or(PathBuf::from("."), Into::into);
    ensure!(folder.is_dir(), "{path:?} can't be written: there is no folder {folder:?}\n  Make that folder first.");
    // Made as any other file is: a temporary one would be its owner's alone.
    let draft = tempfile::Builder::new().prefix(".throng-").make_in(folder, |path| std::fs::File::create_new(path));
    draft.map_err(|error| refusal(path, &error))
}

fn refusal(path: &Path, error: &std::io::Error) -> anyhow::Error {
    anyhow!("{path:?} can't be written: {}\n  Choose a folder that has room, and that you may write to.", error.kind())
}
