//! Trajectories in a table: PeTrack, Vadere, Pathfinder and plain CSV differ only in their columns and their z.

use std::path::Path;

use glam::DVec2;

use super::TrajectoryOptions;
use super::collect::{Collector, Depth, ROWS, frame_rate};
use super::track::Point;
use crate::drive::Unit;
use crate::drive::table::error::{Fault, TableCause};
use crate::drive::table::{Schema, Table};

const ID: usize = 0;
const TIME: usize = 1;
const FRAME: usize = 2;
const X: usize = 3;
const Y: usize = 4;
const Z: usize = 5;
const ELEVATION: usize = 6;
/// Vadere's rows are footsteps, and these are where and when each ends.
const END_TIME: usize = 7;
const END_X: usize = 8;
const END_Y: usize = 9;
/// Only Pathfinder has this.
const TERRAIN: usize = 10;

static SCHEMA: Schema = Schema {
    columns: &[
        &[
            "id",
            "pedestrianid",
            "personid",
            "persid",
            "pedid",
            "agentid",
            "occupantid",
            "trackid",
            "objectid",
            "pid",
            "person",
            "pedestrian",
            "ped",
            "agent",
            "track",
            "name",
        ],
        &["time", "t", "simtime", "seconds", "timestamp", "datetime"],
        &["frame", "fr", "frameid", "framenumber", "frameno", "frames", "timestep", "step"],
        &["x", "posx", "xpos", "positionx", "xposition", "xcoord", "xcoordinate", "startx"],
        &["y", "posy", "ypos", "positiony", "yposition", "ycoord", "ycoordinate", "starty"],
        &["z", "posz", "zpos", "positionz", "zposition", "zcoord", "zcoordinate"],
        &["elevation"],
        &["endtime"],
        &["endx"],
        &["endy"],
        &["terraintype", "active"],
    ],
    required: &[&[ID], &[TIME, FRAME], &[X], &[Y]],
    numeric: &[TIME, FRAME, X, Y, Z, ELEVATION, END_TIME, END_X, END_Y],
    headless: &[ID, FRAME, X, Y, Z],
    lines: ROWS,
    remedy: "Name the columns id, time or frame, x and y.",
};

pub fn read(path: &Path, options: TrajectoryOptions, progress: &mut dyn FnMut(f32)) -> Result<Collector, Fault> {
    let (mut table, mut collector) = (Table::open(path, &SCHEMA)?, Collector::default());
    let stated = table.preamble.iter().find_map(|line| stated_frame_rate(line));
    let fps = (!table.has(TIME)).then(|| frame_rate(options.fps, stated, &mut collector.warnings)).transpose()?;
    collector.unit = options.unit.map_or_else(|| stated_unit(&table), |unit| Ok(Some(unit)))?;
    collector.by_event = [END_TIME, END_X, END_Y].iter().all(|&column| table.has(column));
    collector.depth = depth(&table);
    let z = if table.has(ELEVATION) { ELEVATION } else { Z };
    // A column in a unit of its own is brought to that of x.
    let metres = |column| Unit::named(table.unit(column)).ok().flatten().map(Unit::metres);
    let [y_scale, z_scale] = [Y, z].map(|column| metres(column).zip(metres(X)).map_or(1.0, |(own, x)| own / x));

    let mut last_steps: Vec<Option<Point>> = Vec::new();
    while table.next()? {
        let seconds = match fps {
            Some(fps) => table.number(FRAME)?.map(|frame| frame / fps),
            None => table.seconds(TIME)?.map(|time| if is_epoch_milliseconds(time) { time / 1e3 } else { time }),
        };
        let id = id(table.text(ID));
        let (Some(seconds), Some(x), Some(y), false) =
            (seconds, table.number(X)?, table.number(Y)?, crate::drive::table::is_missing(id))
        else {
            table.leave_out("with no id, time, x or y");
            continue;
        };
        let person = collector.person(id).map_err(|cause| cause.at(table.line))?;
        let z = (table.number(z)?.unwrap_or(0.0) * z_scale) as f32;
        let point = Point { seconds, at: DVec2::new(x, y * y_scale), z, person };
        collector.add(point).map_err(|cause| cause.at(table.line))?;
        if collector.by_event {
            last_steps.resize(last_steps.len().max(person as usize + 1), None);
            note_step(&table, point, &mut last_steps[person as usize])?;
        }
        if collector.len() % 16_384 == 0 {
            progress(table.progress());
        }
    }
    last_steps.into_iter().flatten().try_for_each(|end| collector.add(end))?;
    collector.warnings.extend(table.warnings());
    Ok(collector)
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

/// A spreadsheet may have made 7.0 of 7.
fn id(cell: &str) -> &str {
    let is_whole = |(whole, zeros): &(&str, &str)| *zeros == "0" && whole.parse::<i64>().is_ok();
    cell.split_once(['.', ',']).filter(is_whole).map_or(cell, |(whole, _)| whole)
}

/// As seconds, these would be more than 10,000 years from now. As milliseconds since 1970, they are from 2001 to 2096.
fn is_epoch_milliseconds(time: f64) -> bool {
    (1e12..4e12).contains(&time)
}

fn depth(table: &Table) -> Depth {
    let mentions = |word| table.preamble.iter().any(|line| line.contains(word));
    if table.has(ELEVATION) || table.has(TERRAIN) || mentions("jpscore") {
        Depth::Floor
    } else if mentions("petrack") || table.is_bare() {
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
    Ok(Unit::named(table.unit(X)).map_err(TableCause::NoUnit)?.or(remarked))
}
