//! Says where in a scene file something went wrong.

use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::scene::error::SceneError;
use crate::toml_text::Source;

#[derive(Clone, Copy)]
pub struct Blame<'a> {
    pub path: &'a Path,
    pub source: &'a Source<'a>,
}

impl Blame<'_> {
    pub fn at_line(self, line: Option<usize>, error: impl Into<SceneError>) -> SceneError {
        let path = self.path;
        error.into().at(line.map_or_else(|| format!("{path:?}"), |line| format!("{path:?}, line {line}")))
    }

    pub fn on<T>(self, value: &Spanned<T>, error: impl Into<SceneError>) -> SceneError {
        self.at_line(self.source.line(value), error)
    }

    pub fn mistake<T>(self, value: &Spanned<T>, message: impl Into<String>) -> SceneError {
        self.on(value, SceneError::Mistake(message.into()))
    }

    /// A path of the file's, which must lead somewhere. One that was typed on Windows does too.
    pub fn path<T>(self, key: &Spanned<T>, path: &Path) -> Result<PathBuf, SceneError> {
        let path = self.path.with_file_name(path.to_string_lossy().replace('\\', "/"));
        let message = || format!("there is no {path:?}\n  Paths count from the scene file's folder.");
        if path.exists() { Ok(path) } else { Err(self.mistake(key, message())) }
    }
}
