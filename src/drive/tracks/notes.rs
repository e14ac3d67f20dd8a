//! What a table says of each row beside its place: a yaw, a clip, a model, and a value that the user has chosen.

use std::collections::HashMap;

use super::columns::{CLIP, MODEL, VALUE, YAW};
use crate::drive::table::error::{Fault, TableCause};
use crate::drive::table::{Table, is_missing};

/// Different words in one column.
const WORDS: usize = 10_000;
const LONGEST_WORD: usize = 256;

/// A cell of the column that was [chosen](super::Columns::with_value).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// In a column that has nothing else.
    Number(f32),
    /// In any other.
    Word(&'a str),
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    /// For each point, a number or the index of a word. An empty cell is NaN. There are none if the table lacks the column.
    pub cells: Vec<f32>,
    pub words: Vec<String>,
    indices: HashMap<String, f32>,
    has_numbers: bool,
    /// As the header gives it.
    pub unit: String,
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub yaw: Column,
    pub clip: Column,
    pub model: Column,
    pub value: Column,
    /// The same as words, in case one comes that is no number. It is given up if they are too many.
    value_as_words: Column,
    /// The columns that can't be used.
    given_up: Vec<usize>,
}

impl Column {
    pub fn number(&self, point: usize) -> Option<f32> {
        self.cells.get(point).copied().filter(|number| number.is_finite())
    }

    pub fn word(&self, point: usize) -> Option<&str> {
        self.words.get(self.number(point)? as usize).map(String::as_str)
    }

    pub fn value(&self, point: usize) -> Option<Value<'_>> {
        if self.has_numbers { self.number(point).map(Value::Number) } else { self.word(point).map(Value::Word) }
    }

    fn read(&mut self, table: &Table, column: usize) -> Result<f32, Fault> {
        let text = table.text(column);
        let is_category = column == VALUE && !self.has_numbers && text.eq_ignore_ascii_case("none");
        if is_missing(text) && !is_category {
            return Ok(f32::NAN);
        }
        if self.has_numbers {
            return Ok(table.number(column)?.map_or(f32::NAN, |number| number as f32));
        }
        if let Some(&index) = self.indices.get(text) {
            return Ok(index);
        }
        for (count, what, limit) in [
            (self.words.len() + 1, "different words in one column", WORDS),
            (text.len(), "bytes in a word", LONGEST_WORD),
        ] {
            (count <= limit).then_some(()).ok_or_else(|| TableCause::TooMany { what, limit }.at(table.line))?;
        }
        self.words.push(text.to_owned());
        Ok(*self.indices.entry(text.to_owned()).or_insert((self.words.len() - 1) as f32))
    }
}

impl Notes {
    /// Those that the table has.
    pub fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        [&mut self.yaw, &mut self.clip, &mut self.model, &mut self.value].into_iter().filter(|it| !it.cells.is_empty())
    }

    /// Takes the present row. A column that nobody asked for may be meant for another program, so a fault there is a warning.
    pub fn read(&mut self, table: &Table, warnings: &mut Vec<String>) -> Result<(), Fault> {
        let Self { yaw, clip, model, value, value_as_words, given_up } = self;
        for (own, column, name) in
            [(yaw, YAW, "yaw"), (clip, CLIP, "clip"), (model, MODEL, "model"), (value, VALUE, "")]
        {
            if !table.has(column) || given_up.contains(&column) {
                continue;
            }
            if own.cells.is_empty() {
                (own.unit, own.has_numbers) = (table.unit(column).to_owned(), column == YAW || column == VALUE);
            }
            if column == VALUE && own.has_numbers && value_as_words.cells.len() == own.cells.len() {
                if table.number(column).is_err() {
                    if own.cells.iter().any(|cell| cell.is_finite()) {
                        warnings.push(format!(
                            "the chosen column is taken as words, since line {} has no number there",
                            table.line
                        ));
                    }
                    *own = Column { unit: own.unit.clone(), ..std::mem::take(value_as_words) };
                } else if let Ok(cell) = value_as_words.read(table, column) {
                    value_as_words.cells.push(cell);
                }
            }
            match own.read(table, column) {
                Ok(cell) => own.cells.push(cell),
                Err(fault) if column == VALUE => return Err(fault),
                Err(_) => {
                    warnings
                        .push(format!("its column {name} is left out, since line {} has no {name} there", table.line));
                    *own = Column::default();
                    given_up.push(column);
                }
            }
        }
        Ok(())
    }

    /// Keeps the cells of some points, in that order. A point past the last cell gets an empty one.
    pub fn pick(&mut self, points: &[u32]) {
        for column in self.columns() {
            column.cells = points.iter().map(|&point| column.number(point as usize).unwrap_or(f32::NAN)).collect();
        }
    }
}
