//! Columns in memory as a table of text, so that they are read by the same rules as a file.

use std::fmt::Write;

use anyhow::{Result, bail};

/// The cells under one name.
pub enum Column {
    /// Each keeps all its digits.
    Whole(Vec<i64>),
    /// A NaN is an empty cell.
    Real(Vec<f64>),
    /// Words, or times of day.
    Text(Vec<String>),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Whole(cells) => cells.len(),
            Self::Real(cells) => cells.len(),
            Self::Text(cells) => cells.len(),
        }
    }

    fn write(&self, row: usize, text: &mut String) -> std::fmt::Result {
        match self {
            Self::Whole(cells) => write!(text, "{}", cells[row]),
            Self::Real(cells) if cells[row].is_nan() => Ok(()),
            Self::Real(cells) if cells[row].fract() == 0.0 => write!(text, "{}", cells[row]),
            // With an exponent, no point can be taken for a mark of thousands.
            Self::Real(cells) => write!(text, "{:e}", cells[row]),
            Self::Text(cells) => write_quoted(&cells[row], text),
        }
    }
}

/// UTF-8, with the names on the first line, and then a line for each row.
pub fn table(columns: &[(String, Column)]) -> Result<Vec<u8>> {
    let Some((first, rows)) = columns.first().map(|(name, column)| (name, column.len())) else {
        bail!("the table has no columns\n  Give id, time or frame, x and y.");
    };
    if let Some((name, column)) = columns.iter().find(|(_, column)| column.len() != rows) {
        bail!(
            "the column {name:?} has {} values, and {first:?} has {rows}\n  Give each one for every row.",
            column.len()
        );
    }
    // The mark leaves no doubt about the encoding.
    let mut text = String::from('\u{feff}');
    for row in [None].into_iter().chain((0..rows).map(Some)) {
        for (name, column) in columns {
            match row {
                Some(row) => column.write(row, &mut text)?,
                None => write_quoted(name, &mut text)?,
            }
            text.push('\t');
        }
        text.pop();
        text.push('\n');
    }
    Ok(text.into_bytes())
}

fn write_quoted(cell: &str, text: &mut String) -> std::fmt::Result {
    write!(text, "\"{}\"", cell.replace('"', "\"\"").replace(['\n', '\r'], " "))
}
