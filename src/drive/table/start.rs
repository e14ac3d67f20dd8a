//! What a table's first lines tell: its header, its units, and its decimal mark.

use std::collections::VecDeque;
use std::path::Path;

use super::cells::Cells;
use super::error::{Fault, quoted};
use super::header::{self, Choice, Header, Schema, comment};
use super::lines::{self, LONGEST, Lines};
use super::number::{self, Marks};
use super::{Input, Table, Unit, too_long};

/// The header must be among this many lines. They also show which mark is the decimal one.
const START: usize = 1000;

impl Table {
    pub fn open(path: &Path, schema: &'static Schema) -> Result<Self, Fault> {
        Self::open_with(&Input::File(path.to_owned()), schema, &[])
    }

    pub fn open_with(input: &Input, schema: &'static Schema, choices: &[Choice]) -> Result<Self, Fault> {
        let (mut lines, mut start, mut line) = (Lines::open(input)?, Vec::new(), String::new());
        while start.len() < START && lines.progress[0] < 4 * LONGEST as u64 && lines.next(&mut line)? {
            start.push(line.clone());
        }
        let mut header = Header::find(&start, schema, choices)?;
        let warnings = header.check_for_twins(schema)?;
        if lines::has_more_than(input, (header.lines + schema.lines) as u64)? {
            return Err(too_long(schema).into());
        }
        let ahead = VecDeque::from(start.split_off(header.lines));
        let remarks = ahead.iter().take_while(|line| comment(line).is_some() || line.trim().is_empty());
        let preamble = start.iter().chain(remarks).map(|line| line.to_lowercase()).collect();
        let (row, marks, length_marks, first_width, left_out) = Default::default();
        let mut table = Self {
            input: input.clone(),
            schema,
            header,
            lines,
            ahead,
            row,
            marks,
            length_marks,
            first_width,
            left_out,
            warnings,
            preamble,
            line: 0,
        };
        for (line, text) in (1..).zip(&start) {
            if header::separator_of_row(text) == Some(table.header.separator) {
                table.line = line;
                table.leave_out("above the header");
            }
        }
        table.take_units();
        table.share_units();
        table.learn_marks();
        Ok(table)
    }

    /// Some programs put the units in a row of their own, under the header.
    fn take_units(&mut self) {
        let Some(line) = self.ahead.iter_mut().find(|line| line.contains(char::is_alphanumeric)) else { return };
        let cells = Cells::of(line, self.header.separator);
        let numeric = self.schema.numeric.iter().filter_map(|&column| self.header.places[column].as_ref());
        let mut texts = numeric.map(|place| cells.get(place.cell));
        let is_word = |text: &str| !text.contains(|letter: char| letter.is_numeric());
        if comment(line).is_none() && texts.clone().all(is_word) && !texts.all(number::is_missing) {
            for place in self.header.places.iter_mut().flatten().filter(|place| place.unit.is_empty()) {
                place.unit = header::name_and_unit(&format!("/{}", cells.get(place.cell))).1;
            }
            line.clear();
        }
    }

    fn share_units(&mut self) {
        let lengths = self.schema.lengths;
        // What is in brackets may be a remark, as in `z (floor)`.
        let is_unit = |word: &String| word.parse::<Unit>().is_ok() || header::UNITS.contains(&word.as_str());
        let Some(unit) = lengths.iter().map(|&it| self.unit(it).to_owned()).find(is_unit) else { return };
        for &column in lengths {
            self.header.places[column].iter_mut().filter(|it| it.unit.is_empty()).for_each(|it| it.unit = unit.clone());
        }
    }

    /// The rows among the first lines.
    fn first_rows(&self) -> Vec<Cells> {
        let rows = self.ahead.iter().filter(|line| comment(line).is_none() && !line.trim().is_empty());
        rows.map(|line| Cells::of(line, self.header.separator)).collect()
    }

    fn learn_marks(&mut self) {
        let rows = self.first_rows();
        let in_millimetres = self.schema.lengths.iter().any(|&it| self.unit(it).parse() == Ok(Unit::Millimetres));
        self.find_thousands(in_millimetres);
        let is_open = |column: &&usize| self.length_marks.is_none() || !self.schema.lengths.contains(column);
        let places = self.schema.numeric.iter().filter(is_open).filter_map(|&it| self.header.places[it].as_ref());
        let cells: Vec<&str> = places.flat_map(|place| rows.iter().map(|row| row.get(place.cell))).collect();
        cells.iter().for_each(|cell| self.marks.learn(cell));
        if let Some(cell) = cells.iter().find(|cell| self.marks.guesses(cell)) {
            self.warnings.push(format!("the comma in {} is taken as a decimal mark", quoted(cell)));
        }
    }

    /// Has lengths such as `1.200` read as thousands, if every mark in them may be for that, and they are in millimetres or
    /// lie beside such as `480`, which would be `480.000` if the mark were decimal.
    pub fn find_thousands(&mut self, in_millimetres: bool) {
        let rows = self.first_rows();
        let places = self.schema.lengths.iter().filter_map(|&column| self.header.places[column].as_ref());
        let columns = places.map(|place| rows.iter().map(|row| row.get(place.cell)));
        let is_marked = |cell: &&str| cell.contains(['.', ',']);
        let first = columns.clone().flatten().find(is_marked);
        let is_hundreds = |cell: &str| cell.parse::<i16>().is_ok_and(|it| (100..1000).contains(&it.unsigned_abs()));
        let is_mixed = columns.clone().any(|mut cells| {
            let mut own = cells.clone().filter(is_marked);
            (own.clone().count() >= 20 || own.any(|cell| cell.ends_with('0'))) && cells.any(is_hundreds)
        });
        let Some(first) = first.filter(|_| self.length_marks.is_none()) else { return };
        if (in_millimetres || is_mixed) && self.has_decimal_lengths().is_ok_and(|has| !has) {
            self.length_marks = Marks::for_thousands(first);
            self.warnings.push(format!("the mark in {} is taken to part the thousands", quoted(first)));
        }
    }

    /// Whether any length in the whole file has a mark that can't be for thousands.
    fn has_decimal_lengths(&self) -> Result<bool, Fault> {
        let (mut lines, mut line) = (Lines::open(&self.input)?, String::new());
        let is_decimal = |cell: &str| cell.contains(['.', ',']) && Marks::for_thousands(cell).is_none();
        while lines.next(&mut line)? {
            let row = Cells::of(&line, self.header.separator);
            let mut places = self.schema.lengths.iter().filter_map(|&column| self.header.places[column].as_ref());
            let is_row = lines.number > self.header.lines as u64 && comment(&line).is_none();
            if is_row && places.any(|place| is_decimal(row.get(place.cell))) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Has a column follow the cell of a name, or of a number from 1, whatever else does.
    #[cfg(feature = "replay")]
    pub fn choose(&mut self, column: usize, name: &str) -> Result<(), Fault> {
        let (wanted, names) = (header::name_and_unit(name), &self.header.names);
        let width = self.first_rows().first().map_or(0, Cells::len);
        let numbered =
            name.parse::<usize>().ok().filter(|number| (1..=width).contains(number)).map(|number| number - 1);
        let in_any_unit = || names.iter().position(|(other, _)| *other == wanted.0);
        let Some(cell) = names.iter().position(|other| *other == wanted).or_else(in_any_unit).or(numbered) else {
            let fault = format!("it has no column {}. Its header is {}", quoted(name), quoted(&self.header.text));
            return Err(super::TableCause::malformed(fault, "Name one that it has, or give its number from 1.").into());
        };
        let unit = names.get(cell).map(|(_, unit)| unit.clone()).unwrap_or_default();
        self.header.places[column] = Some(header::Place { cell, unit });
        Ok(())
    }

    /// Where a column only numbers the first rows, has it follow a cell that has one of some names and, with the `times`,
    /// tells the rows apart.
    #[cfg(feature = "replay")]
    pub fn pass_over_row_numbers(&mut self, column: usize, names: &[&str], times: [usize; 2]) {
        let (rows, header) = (self.first_rows(), &mut self.header);
        let times = times.map(|time| header.places[time].as_ref().map(|place| place.cell));
        let Some(place) = &mut header.places[column] else { return };
        let numbers: Option<Vec<i64>> = rows.iter().map(|row| row.get(place.cell).parse().ok()).collect();
        let never_repeats = numbers.is_some_and(|it| it.len() > 1 && it.is_sorted_by(|a, b| a < b));
        let tells_apart = |cell: usize| {
            let keys = rows.iter().map(|row| (row.get(cell), times.map(|time| time.map(|time| row.get(time)))));
            10 * keys.collect::<std::collections::HashSet<_>>().len() > 9 * rows.len()
        };
        let mut cells = names.iter().filter_map(|name| header.names.iter().position(|(other, _)| other == name));
        if let Some(cell) = cells.find(|&cell| never_repeats && cell != place.cell && tells_apart(cell)) {
            let [old, new] = [place.cell, cell].map(|cell| quoted(&header.names[cell].0));
            self.warnings.push(format!("{old} seems to number the rows, so {new} is taken in its place"));
            place.cell = cell;
        }
    }
}
