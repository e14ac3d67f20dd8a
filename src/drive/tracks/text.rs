//! Trajectories in a table: the programs that write them differ only in their columns and their z.

use std::borrow::Cow;

use glam::{DVec2, DVec3};

use super::collect::{Collector, Depth, Doubts, HEIGHTS, frame_rate};
use super::columns::*;
use super::track::Point;
use super::{TrajectoryOptions, order};
use crate::drive::Unit;
use crate::drive::table::error::{Fault, TableCause};
use crate::drive::table::{Input, Table, clock, is_missing};

pub fn read(
    input: &Input,
    options: TrajectoryOptions,
    columns: &Columns,
    progress: &mut dyn FnMut(f32),
) -> Result<Collector, Fault> {
    let mut collector = Collector::default();
    let mut table = open(input, options, columns, &mut collector.warnings)?;
    let stated = table.preamble.iter().find_map(|line| stated_frame_rate(line));
    let counts_frames = !table.has(TIME) || columns.has(FRAME) && !columns.has(TIME);
    let fps = counts_frames.then(|| frame_rate(options.fps, stated, &mut collector.warnings)).transpose()?;
    let axes = Axes::new(&table, columns);
    let in_degrees = axes.columns[0] == LONGITUDE || ["deg", "degrees", "°"].contains(&table.unit(X));
    collector.unit = if options.unit.is_some() || in_degrees { options.unit } else { stated_unit(&table)? };
    collector.by_event = [END_TIME, END_X, END_Y].iter().all(|&column| table.has(column));
    collector.depth = depth(&table, columns);
    collector.doubts = Doubts {
        time_unit: !counts_frames && table.unit(TIME).is_empty(),
        clock_period: None,
        up: collector.depth == Depth::Either && table.has(Z) && !columns.has(Y) && !columns.has(Z) && !in_degrees,
        degrees: in_degrees.then_some(true),
    };
    let may_be_boxes =
        table.has(WIDTH) && collector.unit.is_none() && !in_degrees && table.unit(HEIGHT).parse::<Unit>().is_err();
    let mut boxes = 0;

    let (mut last_steps, mut vehicle) = (Vec::<Option<Point>>::new(), None);
    while table.next()? {
        let seconds = match fps {
            Some(fps) => table.number(FRAME)?.map(|frame| frame / fps),
            None => table.seconds(TIME)?,
        };
        if fps.is_none() && table.text(TIME).contains(':') {
            (collector.doubts.time_unit, collector.doubts.clock_period) = (false, clock::period(table.text(TIME)));
        }
        let is_box = |height: f64| !HEIGHTS.contains(&(height as f32));
        boxes += usize::from(may_be_boxes && table.number(HEIGHT).ok().flatten().is_some_and(is_box));
        let place = axes.place(&table)?;
        if table.has(EDGE) && table.text(EDGE).is_empty() {
            let own = table.number(VEHICLE_X)?.zip(table.number(VEHICLE_Y)?).map(DVec2::from);
            vehicle = own.or(place.map(DVec3::truncate)).map(|at| (seconds, at));
            vehicle.iter().for_each(|_| table.leave_out("of vehicles and their riders"));
            continue;
        }
        let id = id(table.text(ID));
        let (Some(seconds), Some(place), false) = (seconds, place, is_missing(&id)) else {
            table.leave_out("with no id, time, x or y");
            continue;
        };
        if vehicle == Some((Some(seconds), place.truncate())) {
            table.leave_out("of vehicles and their riders");
            continue;
        }
        let person = collector.person(&id).map_err(|cause| cause.at(table.line))?;
        let point = Point { seconds, at: place.truncate(), z: place.z as f32, person };
        collector.add(point).map_err(|cause| cause.at(table.line))?;
        collector.notes.read(&table, &mut collector.warnings)?;
        if collector.by_event {
            last_steps.resize(last_steps.len().max(person as usize + 1), None);
            note_step(&table, point, &mut last_steps[person as usize])?;
        }
        if collector.len() % 16_384 == 0 {
            progress(table.progress());
        }
    }
    if 2 * boxes > collector.len() {
        let fault = "it has a width and a height, so these may be boxes in pixels, which are no places on the ground";
        return Err(TableCause::NoUnit(fault.into()).into());
    }
    last_steps.into_iter().flatten().try_for_each(|end| collector.add(end))?;
    collector.warnings.extend(table.warnings());
    Ok(collector)
}

/// With its columns settled.
fn open(
    input: &Input,
    options: TrajectoryOptions,
    columns: &Columns,
    warnings: &mut Vec<String>,
) -> Result<Table, Fault> {
    let mut table = Table::open_with(input, &SCHEMA, &columns.choices)?;
    if columns.choices.is_empty() && table.is_nameless() && !mentions(&table, "petrack") && !mentions(&table, "jpscore")
    {
        table = Table::open_with(input, &SCHEMA, &order::find(table, warnings)?.unwrap_or_default().choices)?;
    } else if !columns.has(ID) {
        table.pass_over_row_numbers(ID, &SURE_IDS, [TIME, FRAME]);
    }
    columns.value.iter().try_for_each(|name| table.choose(VALUE, name))?;
    table.find_thousands(options.unit == Some(Unit::Millimetres));
    Ok(table)
}

/// Where a row has its place.
struct Axes {
    columns: [usize; 3],
    /// A column in a unit of its own is brought to that of x.
    factors: DVec3,
}

impl Axes {
    fn new(table: &Table, chosen: &Columns) -> Self {
        let [x, y] = match () {
            () if table.has(X) && table.has(Y) && !chosen.has(LONGITUDE) => [X, Y],
            () if table.has(POINT) => [POINT; 2],
            () => [LONGITUDE, LATITUDE],
        };
        let columns = [x, y, if table.has(ELEVATION) && !chosen.has(Z) { ELEVATION } else { Z }];
        let metres = |column| Unit::named(table.unit(column)).ok().flatten().map(Unit::metres);
        let factors = columns.map(|column| metres(column).zip(metres(x)).map_or(1.0, |(own, x)| own / x));
        let signs = DVec2::from(chosen.negated.map(|negated| if negated { -1.0 } else { 1.0 }));
        Self { columns, factors: DVec3::from(factors) * signs.extend(1.0) }
    }

    /// `None` for a row with no x or no y.
    fn place(&self, table: &Table) -> Result<Option<DVec3>, Fault> {
        if self.columns[0] == POINT {
            let numbers: Option<Vec<f64>> = table.text(POINT).split_whitespace().map(|it| it.parse().ok()).collect();
            return match numbers.as_deref() {
                Some([]) => Ok(None),
                Some(&[x, y, z]) => Ok(Some(DVec3::new(x, y, z))),
                _ => Err(table.refuse("its coordinate isn't three numbers", "Export it again.")),
            };
        }
        let [x, y, z] = self.columns;
        let (plane, z) = (table.number(x)?.zip(table.number(y)?), table.number(z)?.unwrap_or(0.0));
        Ok(plane.map(|(x, y)| DVec3::new(x, y, z) * self.factors))
    }
}

/// Each footstep ends where the next begins, so only the end of the last adds anything.
fn note_step(table: &Table, start: Point, last: &mut Option<Point>) -> Result<(), Fault> {
    last.take_if(|last| last.seconds <= start.seconds);
    if let (Some(seconds), Some(x), Some(y)) = (table.seconds(END_TIME)?, table.number(END_X)?, table.number(END_Y)?)
        && seconds > last.unwrap_or(start).seconds
    {
        *last = Some(Point { seconds, at: DVec2::new(x, y), ..start });
    }
    Ok(())
}

/// A spreadsheet may have made 7.0 of 7, and MATLAB 7.0000000e+00.
fn id(cell: &str) -> Cow<'_, str> {
    let Some((whole, rest)) = cell.split_once(['.', ',']).filter(|(whole, _)| whole.parse::<i64>().is_ok()) else {
        return cell.into();
    };
    match cell.parse::<f64>() {
        _ if rest == "0" => whole.into(),
        Ok(number) if rest.contains("e+") && number.fract() == 0.0 && number.abs() < 1e15 => number.to_string().into(),
        _ => cell.into(),
    }
}

fn mentions(table: &Table, word: &str) -> bool {
    table.preamble.iter().any(|line| line.contains(word))
}

fn depth(table: &Table, chosen: &Columns) -> Depth {
    let has_floor = table.has(ELEVATION) && !chosen.has(Z) || table.has(POINT) || table.has(TERRAIN);
    if has_floor || mentions(table, "jpscore") {
        Depth::Floor
    } else if mentions(table, "petrack") || table.is_bare() && !chosen.has(Z) {
        Depth::Head
    } else {
        Depth::Either
    }
}

/// From `framerate: 25 fps`, `fps = 25` or `25 fps`.
fn stated_frame_rate(line: &str) -> Option<f64> {
    let is_digit = |letter: char| letter.is_ascii_digit() || matches!(letter, '.' | ',');
    let number = |text: &str| text.trim_matches(['.', ',']).replace(',', ".").parse().ok();
    let after = ["framerate", "frame rate", "frame_rate", "fps"].into_iter().find_map(|key| {
        let rest = line.split_once(key)?.1.trim_start_matches([' ', '\t', ':', '=', ',', ';', '"']);
        number(rest.split(|letter| !is_digit(letter)).next()?)
    });
    after.or_else(|| number(line.split_once("fps")?.0.trim_end().rsplit(|letter| !is_digit(letter)).next()?))
}

/// From x's own column, or from a remark such as `unit: cm` or `coordinates (in metres)`.
fn stated_unit(table: &Table) -> Result<Option<Unit>, TableCause> {
    let remarked = table.preamble.iter().find_map(|line| {
        let words: Vec<&str> = line.split(|letter: char| !letter.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let about_places = ["coordinates", "positions", "lengths", "x"].iter().any(|word| words.contains(word));
        let announces = |word: &str| matches!(word, "unit" | "units") || about_places && matches!(word, "in" | "x");
        words.windows(2).filter(|pair| announces(pair[0])).find_map(|pair| Unit::named(pair[1]).ok().flatten())
    });
    // Viswalk describes each column in a remark, which ends with its unit.
    let mut described = table.preamble.iter().filter(|line| line.starts_with("* coord"));
    let described = described.find_map(|line| line.trim_end().strip_suffix(']')?.rsplit_once('[')?.1.parse().ok());
    Ok(Unit::named(table.unit(X)).map_err(TableCause::NoUnit)?.or(remarked).or(described))
}
