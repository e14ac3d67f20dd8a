//! Why a file can't be imported, and what to do about it.

use std::path::PathBuf;

use crate::asset::InvalidCharacter;

/// A file can't be imported. Its text names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{path:?}: {cause}\n  {}", cause.remedy())]
#[non_exhaustive]
pub struct ImportError {
    /// The model's path, or the name that came with its bytes.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ImportCause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportCause {
    /// Nothing has that path.
    #[error("there is no such file")]
    Missing,
    /// The path is a folder's.
    #[error("it is a folder")]
    Folder,
    /// The path is that of a device, a pipe or a socket.
    #[error("it is not a regular file")]
    NotRegular,
    /// The system refused to read it.
    #[error("it can't be read: {0}")]
    Unreadable(std::io::Error),
    /// It has no bytes, or only white space.
    #[error("it is empty")]
    Empty,
    /// It is of a kind that isn't read.
    #[error("it is {found}")]
    WrongFormat {
        /// What it is instead: "a PNG image".
        found: &'static str,
        /// What to do about that.
        remedy: &'static str,
    },
    /// It ends early.
    #[error("it is cut short: {detail}")]
    Truncated {
        /// How that shows.
        detail: String,
    },
    /// It breaks the rules of its format, in a way that can't be repaired.
    #[error("{place}: {fault}")]
    Malformed {
        /// Where in the file: `accessors[3]`.
        place: String,
        /// What is wrong there.
        fault: String,
    },
    /// It can't be read without an extension or a version of its format that isn't supported.
    #[error("it needs {feature:?}, which isn't supported")]
    Unsupported {
        /// As the file names it.
        feature: String,
        /// What to do about that.
        remedy: &'static str,
    },
    /// Another file that it names can't be used.
    #[error("it needs {name:?}, but {cause}")]
    Linked {
        /// As the model gives it.
        name: String,
        /// What is wrong with that file.
        cause: Box<ImportCause>,
    },
    /// A file that a model names is outside the model's folder tree.
    #[error("it is outside the model's folder")]
    Outside,
    /// A file that a model names is on a network.
    #[error("it is a URL, and those are never opened")]
    Url,
    /// A model that came as bytes names another file.
    #[error("there is no folder to look in")]
    NoFolder,
    /// It is well formed, and holds nothing to show.
    #[error("it has no mesh, no skeleton and no animated node")]
    NoCharacter,
    /// It is past a limit, or what it describes is not a usable character.
    #[error(transparent)]
    Invalid(#[from] InvalidCharacter),
}

impl ImportCause {
    /// A parser's message may quote the file as it is, so control characters are escaped.
    pub(super) fn malformed(place: impl ToString, fault: impl ToString) -> Self {
        let plain = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
        let [place, fault] = [place.to_string(), fault.to_string()].map(|text| text.chars().map(plain).collect());
        Self::Malformed { place, fault }
    }

    /// The same fault, in a file that the model names.
    pub(super) fn in_linked(self, name: &str) -> Self {
        Self::Linked { name: super::warnings::shorten(name), cause: Box::new(self) }
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::Missing => "Check the path and its spelling.",
            Self::Folder => "Give the path of a model inside it.",
            Self::NotRegular => "Save it as an ordinary file first.",
            Self::Unreadable(_) => "Check its permissions, and that no other program has locked it.",
            Self::Empty | Self::Truncated { .. } => "Download, copy or export it again.",
            Self::WrongFormat { remedy, .. } | Self::Unsupported { remedy, .. } => remedy,
            Self::Linked { cause, .. } if matches!(**cause, Self::Missing | Self::Folder) => {
                "Put that file beside the model, or export the model as one .glb."
            }
            Self::Linked { cause, .. } => cause.remedy(),
            Self::Outside => "Move that file into the model's folder, or allow outside files if you trust the model.",
            Self::Url => "Download that file, put it beside the model, and have the model name it by its path.",
            Self::NoFolder => "Load the model from its path, give ImportOptions a folder, or export it as one .glb.",
            Self::NoCharacter => "Export it again, with the character selected and visible.",
            Self::Invalid(InvalidCharacter::TooMany { .. }) => "Reduce it, or split it into several files.",
            Self::Malformed { .. } | Self::Invalid(_) => {
                "The file is damaged, or was written wrongly. Export it again."
            }
        }
    }
}
