//! A call's keywords as the program's flags, so that both take the same and refuse the same.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command, FromArgMatches};

use crate::app::flags::camera::BadFile;

/// For each flag, by its name with underscores: its value as text, in parts if it is a list. A switch is `true` or `false`.
pub type Keywords = BTreeMap<String, Vec<OsString>>;

/// A keyword that no flag has the name of, with a remedy.
#[derive(Debug, thiserror::Error)]
#[error("there is no keyword {0:?}\n  {1}")]
pub(super) struct Unknown(String, String);

fn command<T: Args>() -> Command {
    T::augment_args(Command::new("throng").no_binary_name(true).disable_help_flag(true))
}

fn names(flag: &Arg) -> impl Iterator<Item = String> {
    flag.get_long().into_iter().chain(flag.get_all_aliases().unwrap_or_default()).map(|name| name.replace('-', "_"))
}

/// The first keyword that is one of some flags.
pub(super) fn among<T: Args>(keywords: &Keywords) -> Option<String> {
    command::<T>().get_arguments().flat_map(names).find(|name| keywords.contains_key(name))
}

/// `files` are the arguments that have no flag.
pub(super) fn parse<T: Args + FromArgMatches>(keywords: &Keywords, files: &[PathBuf]) -> Result<T> {
    let (command, mut line) = (command::<T>(), Vec::new());
    for (name, parts) in keywords {
        let flag = command.get_arguments().find(|flag| names(flag).any(|it| it == *name));
        line.extend(words(flag.ok_or_else(|| unknown(&command, name))?, parts)?);
    }
    line.extend([OsString::from("--")].into_iter().chain(files.iter().map(Into::into)));
    command
        .try_get_matches_from(line)
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(|error| refusal(&error))
}

fn words(flag: &Arg, parts: &[OsString]) -> Result<Vec<OsString>> {
    let name = format!("--{}", flag.get_long().unwrap_or_default());
    let with = |value: &OsString| [OsString::from(&name), value.clone()].join("=".as_ref());
    Ok(match (flag.get_action(), parts) {
        (ArgAction::SetTrue, [value]) if value == "true" => vec![name.into()],
        (ArgAction::SetTrue, [value]) if value == "false" => Vec::new(),
        (ArgAction::SetTrue, _) => bail!("{name} must be true or false"),
        (ArgAction::Append, _) => parts.iter().map(with).collect(),
        _ => vec![with(&parts.join(match name.as_str() {
            "--size" => "x".as_ref(),
            "--frames" => "..".as_ref(),
            _ => ",".as_ref(),
        }))],
    })
}

fn unknown(command: &Command, name: &str) -> Unknown {
    let mut known = Vec::from_iter(command.get_arguments().flat_map(names));
    known.sort();
    let likeness = |other: &&String| (1e3 * strsim::jaro_winkler(name, other)) as u32;
    let remedy = match known.iter().max_by_key(likeness).filter(|nearest| likeness(nearest) > 850) {
        Some(nearest) => format!("Did you mean {nearest:?}?"),
        None => format!("There are {}.", known.join(", ")),
    };
    Unknown(name.to_owned(), remedy)
}

/// Without the usage of a command line.
fn refusal(error: &clap::Error) -> anyhow::Error {
    let said = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let flags = |kind| Vec::from_iter(said(kind).split(' ').filter(|word| word.starts_with("--"))).join(" and ");
    let (flag, value) = (flags(ContextKind::InvalidArg), said(ContextKind::InvalidValue));
    match (error.kind(), error.source()) {
        (_, Some(cause)) if cause.is::<BadFile>() => anyhow!("{cause}"),
        (_, Some(cause)) => anyhow!("{flag} is {value:?}: {cause}"),
        (ErrorKind::InvalidValue, _) if value.is_empty() => anyhow!("{flag} is empty"),
        (ErrorKind::InvalidValue, _) => {
            anyhow!("{flag} is {value:?}: it must be one of {}", said(ContextKind::ValidValue))
        }
        (ErrorKind::MissingRequiredArgument, _) => anyhow!("what is given needs {flag} too"),
        (ErrorKind::ArgumentConflict, _) => anyhow!("{flag} can't be given with {}", flags(ContextKind::PriorArg)),
        (kind, _) => anyhow!("{flag}: {kind}"),
    }
}
