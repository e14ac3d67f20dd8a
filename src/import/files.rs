//! Finds and reads the files that a model names, without leaving its folder.

use std::{
    cell::RefCell,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;

use super::{
    ImportCause, format,
    limits::{Budget, FILE_BYTES},
};
use crate::asset::InvalidCharacter;

/// How many of a path's last parts are tried beside the model.
const TAIL: usize = 6;

/// Reads a regular file.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, ImportCause> {
    InvalidCharacter::check_count("bytes", length(path)?, FILE_BYTES)?;
    fs::read(path).map_err(io_cause)
}

/// Fails for all but a regular file, since opening a pipe or reading a device may never end.
fn length(path: &Path) -> Result<usize, ImportCause> {
    match fs::metadata(path).map_err(io_cause)? {
        about if about.is_dir() => Err(ImportCause::Folder),
        about if about.is_file() => Ok(usize::try_from(about.len()).unwrap_or(usize::MAX)),
        _ => Err(ImportCause::NotRegular),
    }
}

fn io_cause(error: std::io::Error) -> ImportCause {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => ImportCause::Missing,
        _ => ImportCause::Unreadable(error),
    }
}

/// The files that one model may read.
pub(super) struct Files {
    folder: Option<PathBuf>,
    allow_outside: bool,
    bytes: Budget,
    /// Those that have been read.
    pub sources: RefCell<Vec<PathBuf>>,
}

impl Files {
    pub fn new(folder: Option<&Path>, allow_outside: bool) -> Self {
        // A bare file name has an empty parent.
        let folder = folder.map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let bytes = Budget::new("bytes together with the files before it", FILE_BYTES);
        Self { folder: folder.map(Path::to_owned), allow_outside, bytes, sources: RefCell::default() }
    }

    /// The bytes of a data URI, or of the file at a path that may or may not be percent-encoded.
    pub fn read(&self, uri: &str) -> Result<Vec<u8>, ImportCause> {
        let path = match split_scheme(uri) {
            Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => return decode_data(data),
            Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => local_path(path),
            Some((_, rest)) if rest.starts_with("//") => return Err(ImportCause::Url),
            _ => uri,
        };
        let found = self.find(path)?;
        self.bytes.spend(length(&found)?)?;
        let bytes = read(&found)?;
        self.sources.borrow_mut().push(found);
        format::refuse_placeholder(&bytes)?;
        Ok(bytes)
    }

    /// The names of the files in the model's own folder, in order.
    #[cfg(feature = "cal3d")]
    pub fn list(&self) -> Vec<String> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    /// Tries the path as it is written, and then its last parts beside the model, where a moved model has its files.
    fn find(&self, path: &str) -> Result<PathBuf, ImportCause> {
        let folder = self.folder.as_ref().ok_or(ImportCause::NoFolder)?.canonicalize().map_err(io_cause)?;
        let spellings = [&percent_decode_str(path).decode_utf8_lossy(), path].map(|path| path.replace('\\', "/"));
        let mut refused = false;
        let as_written = spellings.iter().filter_map(|path| match self.follow(&folder, path) {
            Err(Outside) => Some(Err(Outside)),
            Ok(found) => found.map(Ok),
        });
        let beside = spellings.iter().flat_map(|path| tails(path)).filter_map(|tail| descend(&folder, &tail).map(Ok));
        for candidate in as_written.chain(beside) {
            // Links are resolved first, as one inside the folder may lead out of it.
            match candidate.map(|path| path.canonicalize()) {
                Ok(Ok(real)) if self.allow_outside || real.starts_with(&folder) => return Ok(real),
                Ok(Ok(_)) | Err(Outside) => refused = true,
                Ok(Err(_)) => {}
            }
        }
        Err(if refused { ImportCause::Outside } else { ImportCause::Missing })
    }

    /// What a path with forward slashes leads to. Nothing outside the folder is touched unless that is allowed.
    fn follow(&self, folder: &Path, path: &str) -> Result<Option<PathBuf>, Outside> {
        // On Windows, two slashes lead to another machine, unless a question mark and a drive follow.
        let path = path.strip_prefix("//?/").filter(|rest| rest.as_bytes().get(1) == Some(&b':')).unwrap_or(path);
        if path.starts_with("//") {
            return Ok(None);
        }
        let rooted = path.starts_with('/') || path.as_bytes().get(1) == Some(&b':');
        let mut target = if rooted { PathBuf::new() } else { folder.to_owned() };
        for part in Path::new(path).components() {
            match part {
                std::path::Component::ParentDir => drop(target.pop()),
                part => target.push(part),
            }
        }
        let start = target.ancestors().find(|ancestor| folder.starts_with(ancestor) && ancestor.has_root());
        if start != Some(folder) && !self.allow_outside {
            return Err(Outside);
        }
        Ok(start.map_or_else(
            || target.is_absolute().then(|| target.clone()),
            |start| {
                let parts = target.iter().skip(start.iter().count()).filter_map(|part| part.to_str());
                descend(start, &parts.collect::<Vec<_>>())
            },
        ))
    }
}

/// A path leaves the model's folder.
struct Outside;

/// The last parts of a path, longest first, and then its file name in the usual folder for textures.
fn tails(path: &str) -> Vec<Vec<&str>> {
    let plain = |part: &&str| *part != ".." && !part.contains(':');
    let parts = path.rsplit('/').filter(|part| !matches!(*part, "" | "."));
    let mut last: Vec<_> = parts.take_while(plain).take(TAIL).collect();
    last.reverse();
    let in_textures = last.last().map(|name| vec!["textures", name]);
    (0..last.len()).map(|skipped| last[skipped..].to_vec()).chain(in_textures).collect()
}

/// Goes down from a folder by names in any letter case. The exact case wins.
fn descend(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    parts.iter().try_fold(folder.to_owned(), |folder, part| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
            let wanted = part.to_lowercase();
            let entries = fs::read_dir(&folder).ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted);
            alike.map(|entry| entry.path()).min()
        })
    })
}

/// One letter before a colon is a drive, not a scheme.
fn split_scheme(uri: &str) -> Option<(&str, &str)> {
    let legal = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    uri.split_once(':').filter(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(legal))
}

/// The path in what follows `file:`.
fn local_path(rest: &str) -> &str {
    let path = rest.strip_prefix("//").filter(|path| path.starts_with('/')).unwrap_or(rest);
    path.strip_prefix('/').filter(|path| path.as_bytes().get(1) == Some(&b':')).unwrap_or(path)
}

/// Decodes what follows `data:`.
fn decode_data(data: &str) -> Result<Vec<u8>, ImportCause> {
    let broken = |fault: &dyn std::fmt::Display| ImportCause::malformed("its data URI is damaged", fault);
    let (kind, payload) = data.split_once(',').ok_or_else(|| broken(&"it has no comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    GeneralPurpose::new(&alphabet::STANDARD, config).decode(bytes).map_err(|error| broken(&error))
}
