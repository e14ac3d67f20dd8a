//! Finds a table's header among its first lines, and the columns in it.

use super::cells::{Cells, SEPARATORS};
use super::clock;
use super::error::{Fault, TableCause, quoted};
use super::number::Marks;

/// The columns that a kind of table may have. They are known by their place in `columns`.
pub struct Schema {
    /// Each column's names, the best first, in lower case. Errors show the first. Underscores aren't compared.
    pub columns: &'static [&'static [&'static str]],
    /// A table must have one column out of each of these.
    pub required: &'static [&'static [usize]],
    /// Those that may be meant for another program.
    pub incidental: &'static [usize],
    /// The columns that hold numbers.
    pub numeric: &'static [usize],
    /// The coordinates. One that has no unit takes another's, as in `x,y (cm)`.
    pub lengths: &'static [usize],
    /// The columns of a table with no header, in order.
    pub headless: &'static [usize],
    /// How many lines may follow the header.
    pub lines: usize,
    /// Says what a header must have.
    pub remedy: &'static str,
}

/// Where a column is in the rows.
#[derive(Clone, Debug)]
pub struct Place {
    pub cell: usize,
    /// In lower case. Empty if the table gives none.
    pub unit: String,
}

/// The user's word on where one of the schema's columns is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub column: usize,
    pub source: Source,
    /// It counts in place of the header's, unless it is empty.
    pub unit: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "replay"), expect(dead_code, reason = "only the columns of trajectories can be chosen"))]
pub enum Source {
    /// From 0.
    Cell(usize),
    /// As [`name_and_unit`] gives it.
    Name(String),
}

impl Choice {
    /// Among a header's names and units.
    fn place(&self, names: &[(String, String)]) -> Option<Place> {
        let cell = match &self.source {
            Source::Cell(cell) => *cell,
            Source::Name(wanted) => names.iter().position(|(name, _)| name == wanted)?,
        };
        let stated = names.get(cell).map(|(_, unit)| unit).filter(|_| self.unit.is_empty());
        Some(Place { cell, unit: stated.unwrap_or(&self.unit).clone() })
    }
}

pub struct Header {
    /// One for each of the schema's columns.
    pub places: Vec<Option<Place>>,
    /// The whole line, to know it when it comes again.
    pub text: String,
    /// How many cells it has. `None` for a comment or no header, which need not name them all.
    pub width: Option<usize>,
    pub separator: u8,
    /// How many lines come before the rows.
    pub lines: usize,
    /// The name and the unit of each of its cells.
    pub names: Vec<(String, String)>,
}

pub const UNITS: [&str; 20] = [
    "m", "cm", "mm", "ft", "in", "px", "meters", "metres", "feet", "pixels", "s", "ms", "us", "µs", "ns", "sec",
    "seconds", "min", "deg", "rad",
];

impl Header {
    /// `start` is the file's first lines.
    pub fn find(start: &[String], schema: &Schema, choices: &[Choice]) -> Result<Self, Fault> {
        let is_numbered = |column| choices.iter().any(|it| it.column == column && matches!(it.source, Source::Cell(_)));
        if schema.required.iter().all(|any| any.iter().copied().any(is_numbered)) {
            return Self::numbered(start, schema, choices);
        }
        let mut found: Option<Self> = None;
        for (index, line) in start.iter().enumerate() {
            if found.as_ref().is_some_and(|header| header.heads(line)) {
                break;
            }
            // A title or a comment may happen to name the columns too. The real header comes later.
            let named = Self::named(line, index + 1, schema).filter_map(|header| header.with(choices));
            let named = { named }.find(|header| header.lacks(schema).is_none());
            found =
                named.filter(|new| new.width.is_some() || found.as_ref().is_none_or(|f| f.width.is_none())).or(found);
        }
        if found.is_none() && !choices.is_empty() {
            return Err(TableCause::NoColumns("no header has the names that were given, and the others".into()).into());
        }
        let mut header = found.map_or_else(|| Self::absent(start, schema), Ok)?;
        if header.width.is_none() {
            // A comment's words are parted by spaces, whatever parts the cells. Tabs there only line numbers up.
            let of_rows = start[header.lines..].iter().find_map(|line| separator_of_row(line));
            header.separator = match of_rows.unwrap_or(header.separator) {
                b'\t' => b' ',
                separator => separator,
            };
        }
        Ok(header)
    }

    /// For columns that are all chosen by number. The rows start at the first line that has numbers in the right ones.
    fn numbered(start: &[String], schema: &Schema, choices: &[Choice]) -> Result<Self, Fault> {
        let numeric = choices.iter().filter(|it| schema.numeric.contains(&it.column)).filter_map(|it| it.place(&[]));
        let is_number = |cell: &str| Marks::default().read(cell).is_some() || clock::seconds(cell).is_some();
        let is_row = |line: &str, separator: u8| {
            let cells = Cells::of(line, separator);
            comment(line).is_none() && numeric.clone().all(|it| is_number(cells.get(it.cell)))
        };
        let separator = |line: &String| SEPARATORS.into_iter().find(|&separator| is_row(line, separator));
        let first = start.iter().enumerate().find_map(|(index, line)| Some((index, separator(line)?)));
        let lacking = || TableCause::NoColumns("no row has numbers in the columns that were given".into());
        let (lines, separator) = first.ok_or_else(lacking)?;
        let text = start[..lines].iter().rfind(|line| !line.trim().is_empty()).cloned().unwrap_or_default();
        let names = names(&Cells::of(comment(&text).unwrap_or(&text), separator), separator);
        let names = if names.len() == Cells::of(&start[lines], separator).len() { names } else { Vec::new() };
        let header = Self { places: vec![None; schema.columns.len()], text, width: None, separator, lines, names };
        Ok(header.with(choices).ok_or_else(lacking)?)
    }

    /// `None` if it lacks a name that was chosen.
    fn with(mut self, choices: &[Choice]) -> Option<Self> {
        let chosen: Vec<Place> = choices.iter().map(|choice| choice.place(&self.names)).collect::<Option<_>>()?;
        for place in &mut self.places {
            place.take_if(|place| chosen.iter().any(|other| other.cell == place.cell));
        }
        choices.iter().zip(chosen).for_each(|(choice, place)| self.places[choice.column] = Some(place));
        Some(self)
    }

    /// The line as a header, with each separator in turn.
    fn named<'a>(line: &'a str, lines: usize, schema: &'a Schema) -> impl Iterator<Item = Self> + 'a {
        SEPARATORS.into_iter().map(move |separator| {
            // A lone # heads a column of row numbers.
            let numbered = line.starts_with('#') && line[1..].starts_with([',', ';']);
            let remark = comment(line).filter(|_| !numbered);
            let cells = Cells::of(remark.unwrap_or(line), separator);
            let mut names = names(&cells, separator);
            names.retain(|(name, _)| remark.is_none() || separator != b'\t' || !name.is_empty());
            let place = |aliases: &&[&str]| {
                let spells = |alias: &str, name: &str| alias.bytes().filter(|&byte| byte != b'_').eq(name.bytes());
                let cell = aliases.iter().find_map(|alias| names.iter().position(|(name, _)| spells(alias, name)))?;
                Some(Place { cell, unit: names[cell].1.clone() })
            };
            let (places, width) = (schema.columns.iter().map(place).collect(), remark.is_none().then_some(names.len()));
            Self { places, text: line.to_owned(), width, separator, lines, names }
        })
    }

    /// Whether a line is one of its rows. With words for ids and a clock for the time, a row has only two numbers.
    fn heads(&self, line: &str) -> bool {
        let cells = Cells::of(line, self.separator);
        let numbers = cells.iter().filter_map(|cell| Marks::default().read(cell)).count();
        numbers >= 2 && comment(line).is_none() || separator_of_row(line).is_some()
    }

    /// The name of a column that it needs and hasn't got.
    fn lacks(&self, schema: &Schema) -> Option<&'static str> {
        let lacking = schema.required.iter().find(|any| any.iter().all(|&column| self.places[column].is_none()));
        lacking.map(|any| schema.columns[any[0]][0])
    }

    /// A table of numbers alone has its columns in the schema's order. Any other has a header that won't do.
    fn absent(start: &[String], schema: &Schema) -> Result<Self, Fault> {
        let first = start.iter().enumerate().find_map(|(index, line)| Some((index, separator_of_row(line)?)));
        let above = &start[..first.map_or(start.len(), |(index, _)| index)];
        let tries = above.iter().enumerate().flat_map(|(index, line)| Self::named(line, index + 1, schema));
        let nearest = tries.max_by_key(|header| (header.places.iter().flatten().count(), header.lines));
        let refuse = |fault: String| TableCause::malformed(fault, schema.remedy);
        if let Some(header) =
            nearest.filter(|header| header.width.is_some() && header.places.iter().flatten().count() > 1)
        {
            let fault =
                format!("the header {} has no column {:?}", quoted(&header.text), header.lacks(schema).unwrap_or(""));
            return Err(refuse(fault).at(header.lines as u64));
        }
        let Some((lines, separator)) = first else { return Err(refuse("it has no header and no rows".into()).into()) };
        let cells = Cells::of(&start[lines], separator).len();
        let heads = |line: &&String| comment(line).is_none() && Cells::of(line, separator).len() >= cells;
        if let Some(line) = above.iter().rfind(|line| !line.trim().is_empty()).filter(heads) {
            return Err(refuse(format!("the header {} names no columns that are known", quoted(line))).into());
        }
        let mut places = vec![None; schema.columns.len()];
        for (cell, &column) in schema.headless.iter().enumerate().take(cells) {
            places[column] = Some(Place { cell, unit: String::new() });
        }
        let header = Self { places, text: String::new(), width: None, separator, lines, names: Vec::new() };
        match header.lacks(schema) {
            Some(_) => Err(refuse(format!("it has no header, and only {cells} columns")).into()),
            None => Ok(header),
        }
    }

    /// Of two columns with one name, either may be the one that is meant. Incidental ones are left out, with a warning.
    pub fn check_for_twins(&mut self, schema: &Schema) -> Result<Vec<String>, Fault> {
        let (cells, mut warnings) = (Cells::of(&self.text, self.separator), Vec::new());
        for (column, place) in
            self.places.iter_mut().enumerate().filter(|_| self.width.is_some() && self.separator != b' ')
        {
            let Some(name) = place.as_ref().map(|place| cells.get(place.cell)) else { continue };
            if cells.iter().filter(|other| other.eq_ignore_ascii_case(name)).count() > 1 {
                let fault = format!("two columns are named {}", quoted(name));
                if !schema.incidental.contains(&column) {
                    return Err(TableCause::malformed(fault, schema.remedy).at(self.lines as u64));
                }
                warnings.push(format!("{fault}, so both are left out"));
                *place = None;
            }
        }
        Ok(warnings)
    }
}

/// What follows the `#` of a comment. A spreadsheet may have put it in quotes. Its own errors are no comments.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
    if line.starts_with('#') && errors.iter().any(|error| line.starts_with(error)) {
        return None;
    }
    let in_quotes = || Some(line.strip_prefix("\"#")?.trim_end_matches([',', ';', '\t']).trim_end_matches('"'));
    let of_viswalk = || line.strip_prefix('*').filter(|rest| rest.is_empty() || rest.starts_with(' '));
    line.strip_prefix('#').or_else(in_quotes).or_else(of_viswalk)
}

/// What parts a line that is mostly numbers.
pub fn separator_of_row(line: &str) -> Option<u8> {
    let numbers = |separator| {
        let cells = Cells::of(line, separator);
        let numbers = cells.iter().filter(|cell| Marks::default().read(cell).is_some()).count();
        (numbers >= 3 && 2 * numbers >= cells.iter().filter(|cell| !cell.is_empty()).count()).then_some(numbers)
    };
    // With decimal commas, a line splits into numbers at its commas as well.
    let counted = SEPARATORS.into_iter().filter_map(|separator| Some((numbers(separator)?, separator)));
    let most =
        counted.reduce(|best, next| if next.0 > best.0 && best.1 != b';' && best.1 != b'\t' { next } else { best });
    most.map(|(_, separator)| separator).filter(|_| comment(line).is_none())
}

/// Each cell's name and unit. Between spaces, a unit in brackets belongs to the name before it.
fn names(cells: &Cells, separator: u8) -> Vec<(String, String)> {
    let mut names: Vec<(String, String)> = Vec::new();
    for cell in cells.iter() {
        let (name, unit) = name_and_unit(cell);
        match names.last_mut().filter(|_| separator == b' ' && cell.starts_with(['(', '['])) {
            Some(last) => last.1 = unit,
            None => names.push((name, unit)),
        }
    }
    names
}

/// From `x/cm`, `X (cm)`, `x [cm]`, `x_cm` or `x in cm`. Vadere's `-PID1` and Viswalk's `$PEDESTRIAN:` are no part of a name.
pub fn name_and_unit(cell: &str) -> (String, String) {
    let narrow = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    };
    let cell = cell.chars().map(narrow).collect::<String>().to_lowercase();
    let cell = cell.trim_start_matches("$pedestrian:").split("-pid").next().unwrap_or_default();
    let suffixed = || {
        let (name, unit) = cell.rsplit_once(['_', ' ', '-']).filter(|(_, unit)| UNITS.contains(unit))?;
        Some((name.strip_suffix(" in").unwrap_or(name), unit))
    };
    let (name, unit) = cell.split_once(['/', '(', '[']).or_else(suffixed).unwrap_or((cell, ""));
    let bare =
        |text: &str| text.chars().filter(|letter| letter.is_alphanumeric() || *letter == '°').collect::<String>();
    (bare(name), bare(unit.trim_start().trim_start_matches("in ")))
}
