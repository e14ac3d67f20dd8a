//! Reads a table as people really save it, row by row. `docs/tables.md` lists the ways.

mod cells;
pub(super) mod clock;
pub(crate) mod error;
pub(super) mod header;
mod input;
mod lines;
mod number;
mod rows;
mod start;
#[cfg(test)]
pub(super) mod tests;
mod unit;
mod values;

use std::collections::VecDeque;

use self::cells::Cells;
use self::error::{Fault, TableCause};
use self::header::Header;
pub(super) use self::header::Schema;
pub(super) use self::input::Input;
use self::lines::Lines;
use self::number::Marks;
pub(super) use self::number::is_missing;
pub use self::unit::{Unit, UnitError};

/// Metres from the origin, along each axis.
pub(super) const FURTHEST: f64 = 1e8;

pub(super) struct Table {
    input: Input,
    schema: &'static Schema,
    header: Header,
    lines: Lines,
    /// Lines that were read to find the header, and come after it.
    ahead: VecDeque<String>,
    row: Cells,
    marks: Marks,
    /// For the lengths, where they alone show that their mark is for thousands.
    length_marks: Option<Marks>,
    /// How many cells the first row has.
    first_width: Option<usize>,
    /// Why rows were left out, how many, and the line of the first.
    left_out: Vec<(&'static str, u64, u64)>,
    warnings: Vec<String>,
    /// The titles and comments above the rows, and the header, in lower case.
    #[cfg_attr(not(feature = "replay"), expect(dead_code, reason = "only trajectories have remarks that count"))]
    pub preamble: Vec<String>,
    /// That of the present row.
    pub line: u64,
}

impl Table {
    pub fn has(&self, column: usize) -> bool {
        self.header.places[column].is_some()
    }

    /// Whether the columns are named by a comment, or not at all.
    #[cfg(feature = "replay")]
    pub fn is_bare(&self) -> bool {
        self.header.width.is_none()
    }

    /// Whether nothing at all names the columns.
    #[cfg(feature = "replay")]
    pub fn is_nameless(&self) -> bool {
        self.header.text.is_empty()
    }

    /// The present row's cells.
    #[cfg(feature = "replay")]
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.row.iter()
    }

    pub fn refuse(&self, fault: impl Into<String>, remedy: &'static str) -> Fault {
        TableCause::malformed(fault, remedy).at(self.line)
    }

    /// Counts the present row among those that the user is told about. `why` follows the word "rows".
    pub fn leave_out(&mut self, why: &'static str) {
        match self.left_out.iter_mut().find(|(other, ..)| *other == why) {
            Some((_, count, _)) => *count += 1,
            None => self.left_out.push((why, 1, self.line)),
        }
    }

    /// The share of the file that has been read.
    #[cfg(feature = "replay")]
    pub fn progress(&self) -> f32 {
        (self.lines.progress[0] as f32 / self.lines.progress[1].max(1) as f32).min(1.0)
    }

    /// What was guessed or left out.
    pub fn warnings(self) -> Vec<String> {
        let left_out = self.left_out.into_iter().map(|(why, count, line)| match count {
            1 => format!("1 row {why} is left out, on line {line}"),
            _ => format!("{count} rows {why} are left out, the first on line {line}"),
        });
        self.warnings.into_iter().chain(left_out).collect()
    }
}

fn too_long(schema: &Schema) -> TableCause {
    TableCause::TooMany { what: "lines below its header", limit: schema.lines }
}
