//! Tells a file's format by its contents, and hands it to that reader.

use std::path::Path;

use super::columns::Columns;
use super::{Trajectories, TrajectoryOptions, hdf5, jupedsim, sumo, text};
use crate::drive::table::error::{Fault, TableCause, TableError};
use crate::drive::table::lines;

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
        Self::read(path.as_ref(), options, columns, &mut progress).map_err(|fault| fault.of(path.as_ref()))
    }

    fn read(
        path: &Path,
        options: TrajectoryOptions,
        columns: &Columns,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Self, Fault> {
        if options.fps.is_some_and(|fps| !(fps.is_normal() && fps > 0.0)) {
            return Err(TableCause::NoFrameRate.into());
        }
        let start = lines::first_bytes(path)?;
        let is_table = !(start.starts_with(jupedsim::MAGIC) || start.starts_with(hdf5::MAGIC) || sumo::is_xml(&start));
        if columns.value.is_some() && !is_table {
            return Err(TableCause::malformed(
                "it is no table of text, so it has no column to choose",
                "Save it as CSV.",
            )
            .into());
        }
        let collector = match start {
            start if start.starts_with(jupedsim::MAGIC) => jupedsim::read(path, options, progress),
            start if start.starts_with(hdf5::MAGIC) => hdf5::read(path, options, progress),
            start if sumo::is_xml(&start) => sumo::read(path, options, progress),
            _ => text::read(path, options, columns, progress),
        };
        Ok(collector?.finish()?)
    }
}
