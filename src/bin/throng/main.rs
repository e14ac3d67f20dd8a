//! The `throng` program. It uses the library's public API and nothing more.

mod arguments;
mod canvas;
mod commands;
mod console;
mod gpu;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Animates and draws crowds of skinned characters.
#[derive(Parser)]
#[command(name = "throng", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Lists a model's joints, meshes and clips, and all that was repaired or ignored
    Inspect(commands::inspect::Arguments),
    /// Prints one pose, read back from the chosen mode
    Pose(commands::pose::Arguments),
    /// Times the benchmark's scene
    Bench(commands::bench::Arguments),
    /// Generates a rigged, animated character
    Creature(commands::creature::Arguments),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Inspect(arguments) => commands::inspect::run(&arguments),
        Command::Pose(arguments) => commands::pose::run(&arguments),
        Command::Bench(arguments) => commands::bench::run(&arguments),
        Command::Creature(arguments) => commands::creature::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(&error);
            ExitCode::FAILURE
        }
    }
}
