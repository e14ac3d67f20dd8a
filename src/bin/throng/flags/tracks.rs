//! The flags that say which trajectories are read, and how.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use throng::drive::{Columns, TableCause, TableError, Trajectories, TrajectoryOptions, Unit};
use throng::scene::Storey;

use super::import::{INPUTS, read_text_up_to};
use super::values;
use crate::console;
use crate::misuse::require;

/// In the place of a path.
const STANDARD_INPUT: &str = "-";
/// Bytes of standard input, and of walls.
const LONGEST_INPUT: u64 = 16 << 30;
const LONGEST_WALLS: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct TrackFlags {
    /// From PeTrack, JuPedSim, Vadere, Pathfinder, SUMO or Viswalk, or any CSV. Several play together. - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Frames a second in a file that counts frames [default: what the file says]
    #[arg(long, value_name = "N", value_parser = rate)]
    pub fps: Option<f64>,
    /// The unit of the files' lengths: m, cm, mm or ft [default: what the file says, or what its people's speed shows]
    #[arg(long)]
    unit: Option<Unit>,
    /// Which columns hold what: in order, as in frame,id,x,_,y, or in pairs, as in id=person_id,y=z [default: what the file says]
    #[arg(long, value_name = "COLUMN,...", allow_hyphen_values = true)]
    columns: Option<Columns>,
    /// Raise each file's people by its own height
    #[arg(long, value_name = "METRES,...", value_delimiter = ',', value_parser = values::finite)]
    #[arg(allow_hyphen_values = true)]
    elevation: Vec<f64>,
    /// The walkable area, obstacles or lines, in metres: well-known text, or a file of it
    #[arg(long, value_name = "WKT")]
    walls: Option<String>,
}

impl TrackFlags {
    /// With any column whose values are wanted.
    pub fn read(&self, value: Option<&str>) -> Result<Vec<Storey>> {
        let (files, elevations) = (self.files.len(), self.elevation.len());
        require!(
            elevations == 0 || elevations == files,
            "--elevation has {elevations} values, for {files} files\n  Give one for each file, such as 0,3.5."
        );
        require!(self.elevation.iter().all(|metres| metres.abs() <= 1e8), "--elevation is limited to 100,000 km");
        let piped = self.files.iter().filter(|path| *path == STANDARD_INPUT).count();
        require!(piped <= 1, "standard input is given {piped} times\n  Give - once.");
        let walls = self.walls.as_deref().map(read_walls).transpose()?;
        let mut options = TrajectoryOptions::default();
        (options.fps, options.unit) = (self.fps, self.unit);
        let columns = value.into_iter().fold(self.columns.clone().unwrap_or_default(), Columns::with_value);
        INPUTS.add(&self.files);
        let read = |(index, path): (usize, &PathBuf)| {
            let copy = (path == STANDARD_INPUT).then(copy_input).transpose()?;
            let name = if copy.is_some() { Path::new("standard input") } else { path };
            let bar = console::progress("reading, {percent}%", 1000);
            let progress = |share| bar.set_position((1000.0 * share) as u64);
            let loaded =
                Trajectories::load_columns(copy.as_ref().map_or(&**path, |it| it.path()), options, &columns, progress);
            bar.finish_and_clear();
            let mut tracks = loaded.map_err(|error| with_remedy(error, name))?;
            if let Some((label, text)) = &walls {
                tracks.set_walls(text).map_err(|cause| anyhow!("{label}: {cause}"))?;
            }
            for warning in tracks.warnings() {
                let flags = [("Give the unit", ", with --unit"), ("name the columns", ", with --columns")];
                let flag = flags.iter().find(|(words, _)| warning.contains(words)).map_or("", |(_, flag)| flag);
                console::warn(format_args!("{name:?}: {warning}{flag}"));
            }
            Ok(Storey { tracks, elevation: self.elevation.get(index).copied().unwrap_or(0.0) })
        };
        self.files.iter().enumerate().map(read).collect()
    }
}

/// A table is read more than once, which a pipe can't be.
fn copy_input() -> Result<throng::files::Spool> {
    let input = std::io::stdin();
    require!(!input.is_terminal(), "standard input is a terminal\n  Pipe a table in, or give its file.");
    throng::files::Spool::new(input.lock(), LONGEST_INPUT).context("standard input can't be kept")
}

/// With how messages name them.
fn read_walls(flag: &str) -> Result<(String, String)> {
    let path = Path::new(flag);
    if flag.contains('(') && flag.trim_end().ends_with(')') && !path.exists() {
        return Ok(("--walls".to_owned(), flag.to_owned()));
    }
    INPUTS.add(&[path.to_owned()]);
    Ok((format!("{path:?}"), read_text_up_to(path, "--walls", LONGEST_WALLS)?))
}

fn with_remedy(mut error: TableError, name: &Path) -> anyhow::Error {
    error.path = name.to_owned();
    match error.cause {
        TableCause::NoFrameRate => anyhow!("{error}\n  Give the rate with --fps, such as --fps 25."),
        TableCause::NoUnit(_) => anyhow!("{error}\n  Give --unit m, cm, mm or ft. For frames, check --fps too."),
        TableCause::NoColumns(_) => {
            anyhow!("{error}\n  Say which is which, as in --columns frame,id,_,x,y or --columns id=person_id.")
        }
        TableCause::Malformed { remedy, .. } if remedy.starts_with("Name the columns") => {
            anyhow!("{error} Or say which is which, as in --columns frame,id,_,x,y.")
        }
        _ => anyhow!("{error}"),
    }
}

fn rate(text: &str) -> Result<f64, String> {
    values::positive(text).and_then(|_| values::finite(text))
}
