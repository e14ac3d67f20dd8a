//! The flags that say which trajectories are read, and how.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::import::{INPUTS, read_text_up_to};
use super::values;
use crate::app::misuse::require;
use crate::app::progress::{Progress, Stage};
use crate::drive::{Columns, TableCause, TableError, Trajectories, TrajectoryOptions, Unit};
use crate::scene::Storey;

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
    fps: Option<f64>,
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
    pub walls: Option<String>,
    /// What the one file holds, if it is only a name.
    #[arg(skip)]
    pub table: Option<Arc<[u8]>>,
}

impl TrackFlags {
    /// With any column whose values are wanted.
    pub fn read(&self, value: Option<&str>, progress: Progress) -> Result<Vec<Storey>> {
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
            // Reading can't be stopped, so the job ends after it.
            let share = |share| drop(progress(Stage::Reading, (100.0 * share) as u64, 100));
            let loaded = match &self.table {
                Some(table) => Trajectories::load_bytes("", table.clone(), options, &columns, share),
                None => {
                    Trajectories::load_columns(copy.as_ref().map_or(&**path, |it| it.path()), options, &columns, share)
                }
            };
            progress(Stage::Reading, 100, 100)?;
            let mut tracks = loaded.map_err(|error| with_remedy(error, name))?;
            if let Some((label, text)) = &walls {
                tracks.set_walls(text).map_err(|cause| anyhow!("{label}: {cause}"))?;
            }
            for warning in tracks.warnings() {
                let flags = [("Give the unit", ", with --unit"), ("name the columns", ", with --columns")];
                let flag = flags.iter().find(|(words, _)| warning.contains(words)).map_or("", |(_, flag)| flag);
                tracing::warn!("{name:?}: {warning}{flag}");
            }
            Ok(Storey { tracks, elevation: self.elevation.get(index).copied().unwrap_or(0.0) })
        };
        self.files.iter().enumerate().map(read).collect()
    }

    /// The files' rate, if it suits a video.
    pub fn video_rate(&self) -> Option<f32> {
        self.fps.map(|fps| fps as f32).filter(|fps| (1.0..=50.0).contains(fps))
    }
}

/// What to say of a time that is outside the files'.
pub fn absence(storeys: &[Storey], at: f64) -> Option<String> {
    let (start, end) = Storey::span(storeys).into_inner();
    (at < start || end < at).then(|| format!("nobody is there at {at} s: the rows run from {start} to {end} s"))
}

/// A table is read more than once, which a pipe can't be.
fn copy_input() -> Result<crate::files::Spool> {
    let input = std::io::stdin();
    require!(!input.is_terminal(), "standard input is a terminal\n  Pipe a table in, or give its file.");
    crate::files::Spool::new(input.lock(), LONGEST_INPUT).context("standard input can't be kept")
}

/// With how messages name them.
pub fn read_walls(flag: &str) -> Result<(String, String)> {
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
        TableCause::Io(ref cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => anyhow!("{error}"),
    }
}

fn rate(text: &str) -> Result<f64, String> {
    values::positive(text).and_then(|_| values::finite(text))
}
