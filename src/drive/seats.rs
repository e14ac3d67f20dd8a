//! A table of places for actors.

use std::path::Path;

use glam::{DVec3, Vec3};

use super::table::error::{Fault, TableCause, TableError, quoted};
use super::table::{Schema, Table};

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const YAW: usize = 3;
const MODEL: usize = 4;
const CLIP: usize = 5;
const START: usize = 6;
const COLOUR: usize = 7;

static SCHEMA: Schema = Schema {
    columns: &[
        &["x", "posx", "positionx", "locationx"],
        &["y", "posy", "positiony", "locationy"],
        &["z", "posz", "positionz", "locationz"],
        &["yaw", "heading", "facing", "rotation", "angle"],
        &["model", "character"],
        &["clip", "animation", "anim"],
        &["start", "starttime"],
        &["colour", "color", "tint"],
    ],
    required: &[&[X], &[Y], &[Z]],
    incidental: &[],
    numeric: &[X, Y, Z, YAW, START],
    lengths: &[X, Y, Z],
    headless: &[X, Y, Z, YAW],
    lines: 4_000_000,
    remedy: "Name the columns x, y and z, and any of yaw, model, clip, start and colour.",
};

/// Each as sRGB.
const COLOURS: [(&str, u32); 12] = [
    ("red", 0xd0342c),
    ("orange", 0xf08a24),
    ("yellow", 0xf5d033),
    ("green", 0x2f9e4f),
    ("blue", 0x2b62c9),
    ("navy", 0x1c2a5a),
    ("purple", 0x7d46b5),
    ("pink", 0xf08cb4),
    ("white", 0xf5f5f5),
    ("grey", 0x8a8a8a),
    ("gray", 0x8a8a8a),
    ("black", 0x202020),
];

/// A place for one actor. What its row leaves empty is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// In metres, with Y up.
    pub position: DVec3,
    /// In radians from +Z towards +X. The table gives degrees.
    pub yaw: Option<f32>,
    /// As the table gives it.
    pub model: Option<String>,
    /// As the table gives it.
    pub clip: Option<String>,
    /// Seconds into the clip.
    pub start: Option<f64>,
    /// Linear RGB.
    pub colour: Option<Vec3>,
    /// Of its row, for messages.
    pub line: u64,
}

/// The rows of a table of places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seats {
    /// At least one, in the table's order.
    pub seats: Vec<Seat>,
    /// What was guessed or left out.
    pub warnings: Vec<String>,
}

impl Seats {
    /// Reads a table with the columns x, y and z, and any of yaw, model, clip, start and colour.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::read(path.as_ref()).map_err(|fault| fault.of(path.as_ref()))
    }

    fn read(path: &Path) -> Result<Self, Fault> {
        let (mut table, mut seats) = (Table::open(path, &SCHEMA)?, Vec::new());
        let to_radians = if table.unit(YAW).starts_with("rad") { 1.0 } else { 1_f64.to_radians() };
        while table.next()? {
            let text = |column| Some(table.text(column)).filter(|text| !super::table::is_missing(text));
            let colour = text(COLOUR).map(|cell| {
                let fault = || format!("the colour {} isn't known", quoted(cell));
                colour(cell)
                    .ok_or_else(|| table.refuse(fault(), "Write it like #d0342c, or as a plain word such as red."))
            });
            seats.push(Seat {
                position: DVec3::new(table.metres(X)?, table.metres(Y)?, table.metres(Z)?),
                yaw: table.number(YAW)?.map(|yaw| (yaw * to_radians % std::f64::consts::TAU) as f32),
                model: text(MODEL).map(str::to_owned),
                clip: text(CLIP).map(str::to_owned),
                start: if table.has(START) { table.seconds(START)? } else { None },
                colour: colour.transpose()?,
                line: table.line,
            });
        }
        if seats.is_empty() {
            return Err(TableCause::malformed("it has no rows", "Give it a row for each seat.").into());
        }
        Ok(Self { seats, warnings: table.warnings() })
    }
}

/// Linear, from `#rrggbb`, `#rgb` or a plain word.
pub(crate) fn colour(cell: &str) -> Option<Vec3> {
    let digits = cell.trim_start_matches('#');
    let digits =
        if digits.len() == 3 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits.to_owned() };
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let named = COLOURS.iter().find(|(name, _)| cell.eq_ignore_ascii_case(name)).map(|&(_, srgb)| srgb);
    let [_, srgb @ ..] = named.or(u32::from_str_radix(&digits, 16).ok().filter(|_| is_hex))?.to_be_bytes();
    let linear = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    Some(Vec3::from(srgb.map(|byte| linear(f32::from(byte) / 255.0))).min(Vec3::ONE))
}
