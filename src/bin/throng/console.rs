//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};

/// Prints a command's result. A reader that stops early, as `head` does, is no failure.
pub fn print(result: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match writeln!(out, "{result}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("the result can't be written to standard output"),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> Result<()> {
    print(&serde_json::to_string(result)?)
}

pub fn note(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(plain).collect();
    // With standard error closed, there is nobody left to tell.
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// Rewrites a terminal's last line, and ends it when all is done.
pub fn progress(done: usize, of: usize) {
    write!(io::stderr(), "\rframe {done} of {of}{}", if done == of { "\n" } else { "" }).ok();
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Prints the library's own warnings.
pub fn hear_library() {
    use tracing_subscriber::filter::Targets;
    use tracing_subscriber::prelude::*;
    let lines = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(io::stderr);
    tracing_subscriber::registry()
        .with(lines.with_filter(Targets::new().with_target("throng", tracing::Level::WARN)))
        .init();
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Text from a file, with whatever would steer a terminal or reorder a line spelt out.
pub fn plain(text: &str) -> String {
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|letter| if steers(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}
