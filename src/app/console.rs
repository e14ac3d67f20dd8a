//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::progress::Stage;

/// Prints a command's result. A reader that stops early, as `head` does, is no failure.
pub fn print(result: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match writeln!(out, "{result}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("the result can't be written to standard output"),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> Result<()> {
    let spelt = |letter: char| if steers(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() };
    print(&serde_json::to_string(result)?.chars().map(spelt).collect::<String>())
}

pub fn note(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(plain).collect();
    // With standard error closed, there is nobody left to tell.
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// A [`Progress`](super::progress::Progress) that shows a bar on a terminal, until its stage is done or it is dropped.
pub fn bar() -> impl FnMut(Stage, u64, u64) -> Result<()> {
    let mut shown = None;
    move |stage, done, all| {
        shown.take_if(|(last, _)| *last != stage);
        shown.get_or_insert_with(|| (stage, new_bar(stage, all))).1.set_position(done);
        shown.take_if(|_| done >= all);
        Ok(())
    }
}

fn new_bar(stage: Stage, length: u64) -> ProgressBar {
    let words = match stage {
        #[cfg(feature = "replay")]
        Stage::Reading => "reading, {percent}%",
        Stage::Stepping => "{pos} of {len} s",
        Stage::Checking => "check {pos} of {len}",
        Stage::Filming => "frame {pos} of {len}",
    };
    let style = ProgressStyle::with_template(&format!("{words} [{{wide_bar}}] {{eta}} left"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {}", crate::app::misuse::message(error)));
}

/// Text from a file, with whatever would steer a terminal or reorder a line spelt out.
pub fn plain(text: &str) -> String {
    text.chars()
        .map(|letter| if steers(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

fn steers(letter: char) -> bool {
    let reorders =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || letter.is_control()
}
