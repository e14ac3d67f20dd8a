//! Tells a file's format by its contents, and hands it to that reader.

use std::path::Path;
use std::sync::Arc;

use super::columns::Columns;
use super::{Trajectories, TrajectoryOptions, sumo, text};
#[cfg(not(target_family = "wasm"))]
use super::{hdf5, jupedsim};
use crate::drive::table::Input;
use crate::drive::table::error::{Fault, TableCause, TableError};

const SQLITE: &[u8] = b"SQLite format 3\0";
const HDF5: &[u8] = b"\x89HDF\r\n\x1a\n";

impl Trajectories {
    /// Reads the files of PeTrack, JuPedSim, Vadere, Pathfinder, SUMO and Viswalk, or plain CSV. It tells them by their contents.
    ///
    /// `progress` is told now and then what share of the file has been read.
    pub fn load(
        path: impl AsRef<Path>,
        options: TrajectoryOptions,
        progress: impl FnMut(f32),
    ) -> Result<Self, TableError> {
        Self::load_columns(path, options, &Columns::default(), progress)
    }

    /// As [`Self::load`], for a table that doesn't say which of its columns holds what, or says so in other words.
    pub fn load_columns(
        path: impl AsRef<Path>,
        options: TrajectoryOptions,
        columns: &Columns,
        mut progress: impl FnMut(f32),
    ) -> Result<Self, TableError> {
        let path = path.as_ref();
        Self::read(&Input::File(path.to_owned()), options, columns, &mut progress).map_err(|fault| fault.of(path))
    }

    /// As [`Self::load_columns`], for a table or SUMO's XML in memory. `name` stands for the file's name.
    pub fn load_bytes(
        name: &str,
        bytes: Arc<[u8]>,
        options: TrajectoryOptions,
        columns: &Columns,
        mut progress: impl FnMut(f32),
    ) -> Result<Self, TableError> {
        Self::read(&Input::Memory(bytes), options, columns, &mut progress).map_err(|fault| fault.of(name.as_ref()))
    }

    fn read(
        input: &Input,
        options: TrajectoryOptions,
        columns: &Columns,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Self, Fault> {
        if options.fps.is_some_and(|fps| !(fps.is_normal() && fps > 0.0)) {
            return Err(TableCause::NoFrameRate.into());
        }
        let start = input.first_bytes()?;
        let is_table = !(start.starts_with(SQLITE) || start.starts_with(HDF5) || sumo::is_xml(&start));
        if columns.value.is_some() && !is_table {
            return Err(TableCause::malformed(
                "it is no table of text, so it has no column to choose",
                "Save it as CSV.",
            )
            .into());
        }
        let collector = match input {
            _ if is_table => text::read(input, options, columns, progress),
            _ if sumo::is_xml(&start) => sumo::read(input, options, progress),
            #[cfg(not(target_family = "wasm"))]
            Input::File(path) if start.starts_with(SQLITE) => jupedsim::read(path, options, progress),
            #[cfg(not(target_family = "wasm"))]
            Input::File(path) => hdf5::read(path, options, progress),
            _ => {
                let remedy = "Open it with the program, as `throng replay FILE`, or save it as CSV.";
                Err(TableCause::malformed("it is SQLite or HDF5, which are only read from a disk", remedy).into())
            }
        };
        Ok(collector?.finish()?)
    }
}
