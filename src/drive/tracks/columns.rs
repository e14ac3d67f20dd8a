//! The columns that a table of trajectories may have, and the user's word on which is which.

use std::str::FromStr;

use crate::drive::table::Schema;
use crate::drive::table::error::quoted;
use crate::drive::table::header::{Choice, Source, name_and_unit};

/// In a file of any format.
pub const ROWS: usize = 100_000_000;

pub const ID: usize = 0;
pub const TIME: usize = 1;
pub const FRAME: usize = 2;
pub const X: usize = 3;
pub const Y: usize = 4;
pub const Z: usize = 5;
pub const ELEVATION: usize = 6;
pub const LONGITUDE: usize = 7;
pub const LATITUDE: usize = 8;
/// Vadere's rows are footsteps, and these are where and when each ends.
pub const END_TIME: usize = 9;
pub const END_X: usize = 10;
pub const END_Y: usize = 11;
/// Only Pathfinder has this.
pub const TERRAIN: usize = 12;
/// Viswalk's x, y and z in one cell.
pub const POINT: usize = 13;
/// In SUMO's tables only a person is on an edge. A vehicle may have columns of its own.
pub const EDGE: usize = 14;
pub const VEHICLE_X: usize = 15;
pub const VEHICLE_Y: usize = 16;
/// The sides of a box in a picture.
pub const WIDTH: usize = 17;
pub const HEIGHT: usize = 18;
pub const YAW: usize = 19;
pub const CLIP: usize = 20;
pub const MODEL: usize = 21;
/// Whichever the user asks for.
pub const VALUE: usize = 22;

/// The names that can only be a person's id.
pub const SURE_IDS: [&str; 9] =
    ["pedestrianid", "personid", "persid", "pedid", "agentid", "occupantid", "trackid", "objectid", "pid"];

pub static SCHEMA: Schema = Schema {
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
            "no",
            "vehicleid",
        ],
        &["time", "t", "simtime", "seconds", "timestamp", "datetime", "simsec", "timesteptime"],
        &["frame", "fr", "frameid", "framenumber", "frameno", "frames", "timestep", "step"],
        &[
            "x",
            "posx",
            "xpos",
            "positionx",
            "xposition",
            "xcoord",
            "xcoordinate",
            "startx",
            "coordcentx",
            "coordfrontx",
            "personx",
            "vehiclex",
        ],
        &[
            "y",
            "posy",
            "ypos",
            "positiony",
            "yposition",
            "ycoord",
            "ycoordinate",
            "starty",
            "coordcenty",
            "coordfronty",
            "persony",
            "vehicley",
        ],
        &["z", "posz", "zpos", "positionz", "zposition", "zcoord", "zcoordinate"],
        &["elevation", "coordcentz", "coordfrontz", "personz", "vehiclez"],
        &["longitude", "lon", "lng", "long"],
        &["latitude", "lat"],
        &["endtime"],
        &["endx"],
        &["endy"],
        &["terraintype", "active"],
        &["coordcent", "coordfront"],
        &["personedge", "vehicleedge"],
        &["vehiclex"],
        &["vehicley"],
        &["w", "width", "bbwidth", "bboxwidth", "bboxw"],
        &["h", "height", "bbheight", "bboxheight", "bboxh"],
        &["yaw"],
        &["clip"],
        &["model"],
        &["the chosen column"],
    ],
    required: &[&[ID], &[TIME, FRAME], &[X, LONGITUDE, POINT], &[Y, LATITUDE, POINT]],
    incidental: &[YAW, CLIP, MODEL],
    numeric: &[TIME, FRAME, X, Y, Z, ELEVATION, LONGITUDE, LATITUDE, END_TIME, END_X, END_Y],
    lengths: &[X, Y, Z],
    headless: &[ID, FRAME, X, Y, Z],
    lines: ROWS,
    remedy: "Name the columns id, time or frame, x and y.",
};

/// Says which columns of a table hold `id`, `time` or `frame`, `x` and `y` or `lon` and `lat`, `z` or `elevation`,
/// and any of `yaw`, `clip` and `model`.
///
/// Either list the table's columns in order, with `_` for one to pass over, or pair some of them with a name in the header
/// or a number from 1. A column may have a unit, and `-x` or `-y` is one that runs the other way.
///
/// ```
/// use throng::drive::Columns;
///
/// let in_order: Columns = "frame,id,x,_,y".parse()?;
/// let by_name: Columns = "id=person_id,time(ms)=stamp,-y=z,elevation=y".parse()?;
/// # Ok::<(), throng::drive::ColumnsError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    pub(super) choices: Vec<Choice>,
    /// Whether x and y run the other way.
    pub(super) negated: [bool; 2],
    pub(super) value: Option<String>,
}

/// A text gives no [`Columns`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}. List them in order, as in frame,id,x,y, or pair them, as in id=person_id,x=3")]
pub struct ColumnsError(String);

impl Columns {
    /// Keeps one more column, of numbers or of words, as each [`Sample`](super::Sample)'s value. It is a name, or a number from 1.
    #[must_use]
    pub fn with_value(self, column: &str) -> Self {
        Self { value: Some(column.to_owned()), ..self }
    }

    pub(super) fn has(&self, column: usize) -> bool {
        self.choices.iter().any(|choice| choice.column == column)
    }

    /// For the cells of a row, in order.
    pub(super) fn in_order(columns: &[Option<usize>]) -> Self {
        let choice = |(cell, column): (usize, &Option<usize>)| {
            Some(Choice { column: (*column)?, source: Source::Cell(cell), unit: String::new() })
        };
        Self { choices: columns.iter().enumerate().filter_map(choice).collect(), ..Self::default() }
    }
}

impl FromStr for Columns {
    type Err = ColumnsError;

    fn from_str(text: &str) -> Result<Self, ColumnsError> {
        let (mut columns, in_pairs) = (Self::default(), text.contains('='));
        for (place, item) in text.split(',').map(str::trim).enumerate() {
            let refuse = |fault: &str| ColumnsError(format!("{} {fault}", quoted(item)));
            let (ours, source) = match item.split_once('=').map(|(ours, theirs)| (ours, theirs.trim())) {
                None if in_pairs => return Err(refuse("is no pair, and the others are")),
                None => (item, Source::Cell(place)),
                Some((ours, theirs)) => match theirs.parse::<usize>() {
                    Ok(number) => (ours, Source::Cell(number.checked_sub(1).ok_or_else(|| refuse("counts from 0"))?)),
                    Err(_) => (ours, Source::Name(name_and_unit(theirs).0)),
                },
            };
            let (name, unit) = name_and_unit(ours);
            if name.is_empty() && !in_pairs {
                continue;
            }
            let column =
                (ID..=LATITUDE).chain(YAW..=MODEL).find(|&column| SCHEMA.columns[column].contains(&name.as_str()));
            let column = column.ok_or_else(|| {
                refuse("is none of id, time, frame, x, y, z, elevation, lon, lat, yaw, clip, model and _")
            })?;
            if columns.has(column) {
                return Err(refuse("is there twice"));
            }
            if ours.starts_with('-') {
                *columns.negated.get_mut(column.wrapping_sub(X)).ok_or_else(|| refuse("can't run the other way"))? =
                    true;
            }
            columns.choices.push(Choice { column, source, unit });
        }
        match SCHEMA.required.iter().find(|any| !in_pairs && !any.iter().any(|&column| columns.has(column))) {
            Some(any) => Err(ColumnsError(format!("there is no {}", SCHEMA.columns[any[0]][0]))),
            None => Ok(columns),
        }
    }
}
