//! The command line, and which command it goes to.

use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use super::flags::scene::SceneFlags;
use super::{commands, console, flags, log, misuse};

/// Animates and draws crowds of skinned characters. With no command, it opens a crowd in a window.
#[derive(Parser)]
#[command(name = "throng", version, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    pub scene: SceneFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Renders a crowd to a PNG, an EXR, numbered frames, a GIF or an MP4
    Render(Box<commands::render::Arguments>),
    /// Writes the animated crowd as one .glb, for another renderer
    Export(Box<commands::export::Arguments>),
    /// Walks the people of a scene file, and writes their tracks
    Simulate(commands::simulate::Arguments),
    /// Shows recorded or simulated trajectories as walking people
    #[cfg(feature = "replay")]
    Replay(Box<commands::replay::Arguments>),
    /// Lists a model's joints, meshes and clips, and all that was repaired or ignored
    Inspect(commands::inspect::Arguments),
    /// Prints one pose, read back from the chosen mode
    Pose(commands::pose::Arguments),
    /// Times the benchmark's scene
    Bench(commands::bench::Arguments),
    /// Checks this machine's GPU against the CPU, and prints a report to put into a bug
    Doctor(commands::doctor::Arguments),
    /// Merges a model and its clips into one .glb or .dae file
    Convert(commands::convert::Arguments),
    /// As convert, to a .glb that also holds its baked clips and coarser meshes, and so loads at once
    Bake(commands::convert::Arguments),
    /// Opens the clip editor
    Edit(commands::edit::Arguments),
    /// Generates a rigged, animated character
    Creature(commands::creature::Arguments),
    /// Runs a game server, which decides where every player is
    #[cfg(feature = "net")]
    Serve(commands::serve::Arguments),
    /// Connects bots to a game server
    #[cfg(feature = "net")]
    Bots(commands::bots::Arguments),
    /// Plays on a game server
    #[cfg(feature = "net")]
    Connect(commands::connect::Arguments),
}

/// Runs a command line that starts with the program's name, and gives its exit status.
///
/// It takes the process over: its log, Ctrl-C, and for a window its main thread. A wrong flag ends the process.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    log::start();
    match parse(words).and_then(obey) {
        Ok(()) => 0,
        Err(error) => {
            console::error(&error);
            misuse::exit_status(&error)
        }
    }
}

/// A wrong flag ends the program here. A fault in a file that a flag names is a failure like any other.
fn parse(words: impl IntoIterator<Item = OsString>) -> anyhow::Result<Cli> {
    Cli::try_parse_from(words).map_err(|error| {
        match error.source().filter(|cause| cause.is::<flags::camera::BadFile>()) {
            Some(cause) => anyhow::anyhow!("{cause}"),
            None => error.exit(),
        }
    })
}

fn obey(cli: Cli) -> anyhow::Result<()> {
    // This fails where Ctrl-C is to be ignored, and then there is nothing to handle. A shell reports it as 130.
    // The usual exit would unload a driver under the threads that are still in it.
    ctrlc::try_set_handler(|| crate::files::remove_scratch_and(|| signal_hook::low_level::exit(130))).ok();
    match cli.command {
        None => check_for_slip(&cli.scene).map_err(misuse::misuse).and_then(|()| commands::view::run(&cli.scene)),
        Some(Command::Render(arguments)) => commands::render::run(&arguments),
        Some(Command::Export(arguments)) => commands::export::run(&arguments),
        Some(Command::Simulate(arguments)) => commands::simulate::run(&arguments),
        #[cfg(feature = "replay")]
        Some(Command::Replay(arguments)) => commands::replay::run(&arguments),
        Some(Command::Inspect(arguments)) => commands::inspect::run(&arguments),
        Some(Command::Pose(arguments)) => commands::pose::run(&arguments),
        Some(Command::Bench(arguments)) => commands::bench::run(&arguments),
        Some(Command::Doctor(arguments)) => commands::doctor::run(&arguments),
        Some(Command::Convert(arguments)) => commands::convert::run(&arguments, false),
        Some(Command::Bake(arguments)) => commands::convert::run(&arguments, true),
        Some(Command::Edit(arguments)) => commands::edit::run(&arguments),
        Some(Command::Creature(arguments)) => commands::creature::run(&arguments),
        #[cfg(feature = "net")]
        Some(Command::Serve(arguments)) => commands::serve::run(&arguments),
        #[cfg(feature = "net")]
        Some(Command::Bots(arguments)) => commands::bots::run(&arguments),
        #[cfg(feature = "net")]
        Some(Command::Connect(arguments)) => commands::connect::run(&arguments),
    }
}

/// A bare word that names no file was more likely meant as a command than as a model.
fn check_for_slip(scene: &SceneFlags) -> anyhow::Result<()> {
    let is_word = |path: &&PathBuf| path.to_str().is_some_and(|word| word.chars().all(char::is_alphabetic));
    match scene.models.first().filter(is_word).filter(|path| !path.exists()) {
        Some(word) if Cli::command().find_subcommand(word).is_some() => {
            anyhow::bail!("the command {word:?} follows a flag\n  Put the command first, and its flags after it.")
        }
        Some(word) => {
            anyhow::bail!("{word:?} is neither a file nor a command\n  See `throng --help`.")
        }
        None => Ok(()),
    }
}
