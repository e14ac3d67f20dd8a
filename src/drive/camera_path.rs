//! A table of timed eye and target points.

use std::path::Path;

use glam::DVec3;

use super::table::error::{Fault, TableCause, TableError};
use super::table::{Schema, Table};

const TIME: usize = 0;
const EYE: usize = 1;
const TARGET: usize = 4;
const FIELD_OF_VIEW: usize = 7;
const ROLL: usize = 8;
const ORTHOGRAPHIC: usize = 9;
/// Metres from the eye to the target.
const NEAREST: f64 = 1e-3;

static SCHEMA: Schema = Schema {
    columns: &[
        &["time", "t", "seconds"],
        &["eye_x", "camerax", "ex", "posx", "x"],
        &["eye_y", "cameray", "ey", "posy", "y"],
        &["eye_z", "cameraz", "ez", "posz", "z"],
        &["target_x", "lookatx", "lookx", "atx", "tx"],
        &["target_y", "lookaty", "looky", "aty", "ty"],
        &["target_z", "lookatz", "lookz", "atz", "tz"],
        &["fov", "fieldofview", "yfov", "fovy", "vfov"],
        &["roll"],
        &["orthographic"],
    ],
    required: &[&[0], &[1], &[2], &[3], &[4], &[5], &[6]],
    incidental: &[],
    numeric: &[0, 1, 2, 3, 4, 5, 6, 7, 8],
    lengths: &[1, 2, 3, 4, 5, 6],
    headless: &[0, 1, 2, 3, 4, 5, 6],
    lines: 1_000_000,
    remedy: "Name the columns time, eye_x, eye_y, eye_z, target_x, target_y and target_z.",
};

/// A smooth way for a camera through some points. It never swings past a point, and two equal ones make it pause.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraPath {
    /// At least one, by time.
    keys: Vec<Key>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    seconds: f64,
    /// The eye, the target, and the lens: the field of view or 0, the roll, and 1 if it is orthographic.
    points: [DVec3; 3],
    line: u64,
}

impl CameraPath {
    /// Reads a table with the columns time, eye_x, eye_y, eye_z, target_x, target_y and target_z, and any of fov, roll and orthographic.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::read(path.as_ref()).map_err(|fault| fault.of(path.as_ref()))
    }

    /// One that stays where it is. `None` if the eye is at the target.
    pub fn fixed(eye: DVec3, target: DVec3) -> Option<Self> {
        let keys = vec![Key { seconds: 0.0, points: [eye, target, DVec3::ZERO], line: 0 }];
        (eye.distance(target) >= NEAREST).then_some(Self { keys, warnings: Vec::new() })
    }

    fn read(path: &Path) -> Result<Self, Fault> {
        let (mut table, mut keys, mut doubt) = (Table::open(path, &SCHEMA)?, Vec::new(), None);
        while table.next()? {
            let point = |x| Ok::<_, Fault>(DVec3::new(table.metres(x)?, table.metres(x + 1)?, table.metres(x + 2)?));
            let lens = lens(&table).unwrap_or_else(|fault| {
                doubt.get_or_insert(fault);
                DVec3::NAN
            });
            let (seconds, points) = (table.needed(TIME, table.seconds(TIME)?)?, [point(EYE)?, point(TARGET)?, lens]);
            if points[0].distance(points[1]) < NEAREST {
                return Err(table.refuse("the eye is at the target", "Move one of them."));
            }
            keys.push(Key { seconds, points, line: table.line });
        }
        keys.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        if let Some(pair) = keys.windows(2).find(|pair| pair[1].seconds - pair[0].seconds < 1e-6) {
            let fault = format!("its time is that of line {}", pair[0].line);
            return Err(TableCause::malformed(fault, "For a cut, make it a little later.").at(pair[1].line));
        }
        if keys.is_empty() {
            return Err(TableCause::malformed("it has no rows", "Give it a row for each point.").into());
        }
        // Such columns may be for another program, and the path is good without them.
        let mut warnings = table.warnings();
        if let Some(fault) = doubt {
            warnings.push(format!("its lens is left out: {}", fault.of(path)));
            keys.iter_mut().for_each(|key| key.points[2] = DVec3::NAN);
        }
        (0..3).for_each(|axis| fill_gaps(&mut keys, axis));
        Ok(Self { keys, warnings })
    }

    /// The time of the last point.
    pub fn end(&self) -> f64 {
        self.keys[self.keys.len() - 1].seconds
    }

    /// What was guessed or left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The eye and the target. Before the first point and after the last, they stay there.
    pub fn at(&self, seconds: f64) -> [DVec3; 2] {
        let [eye, target, _] = self.points_at(seconds);
        [eye, target]
    }

    /// The vertical field of view, if the table has one, and the roll, in radians, and whether it is orthographic.
    pub fn lens_at(&self, seconds: f64) -> (Option<f64>, f64, bool) {
        let lens = self.points_at(seconds)[2];
        ((lens.x > 0.0).then_some(lens.x), lens.y, lens.z > 0.5)
    }

    fn points_at(&self, seconds: f64) -> [DVec3; 3] {
        let next = self.keys.partition_point(|key| key.seconds <= seconds);
        let Some(&[from, to]) = next.checked_sub(1).and_then(|last| self.keys.get(last..=next)) else {
            return self.keys[next.saturating_sub(1)].points;
        };
        let span = to.seconds - from.seconds;
        let done = (seconds - from.seconds) / span;
        [0, 1, 2].map(|which| {
            let bend = self.velocity(next - 1, which) * (1.0 - done) - self.velocity(next, which) * done;
            from.points[which].lerp(to.points[which], done * done * (3.0 - 2.0 * done))
                + bend * span * done * (1.0 - done)
        })
    }

    /// The harmonic mean of the slopes on either side, as Fritsch and Butland chose it, so that no axis overshoots.
    fn velocity(&self, key: usize, which: usize) -> DVec3 {
        let slope = |first: usize| {
            let [from, to] = [first, first + 1].map(|index| self.keys[index]);
            (to.points[which] - from.points[which]) / (to.seconds - from.seconds)
        };
        let (before, after) = (slope(key.saturating_sub(1)), slope(key.min(self.keys.len() - 2)));
        DVec3::select((before * after).cmpgt(DVec3::ZERO), 2.0 * before * after / (before + after), DVec3::ZERO)
    }
}

/// A key with no value for one of the lens's settings keeps the one before it, or takes the first that there is.
fn fill_gaps(keys: &mut [Key], axis: usize) {
    let mut last = keys.iter().map(|key| key.points[2][axis]).find(|value| !value.is_nan()).unwrap_or(0.0);
    for key in &mut *keys {
        last = Some(key.points[2][axis]).filter(|value| !value.is_nan()).unwrap_or(last);
        key.points[2][axis] = last;
    }
}

/// What the row has no value for is NaN.
fn lens(table: &Table) -> Result<DVec3, Fault> {
    let angle = |column: usize| {
        let Some(number) = table.number(column)? else {
            return Ok(None);
        };
        match table.unit(column) {
            "" | "°" | "deg" | "degree" | "degrees" => Ok(Some(number.to_radians())),
            "rad" | "radian" | "radians" => Ok(Some(number)),
            unit => Err(table.refuse(format!("an angle is in {unit:?}"), "Give it in deg or rad.")),
        }
    };
    let (field_of_view, roll) = (angle(FIELD_OF_VIEW)?, angle(ROLL)?.unwrap_or(f64::NAN));
    // A bare number that is small enough to be radians is a doubt.
    let least = if table.unit(FIELD_OF_VIEW).is_empty() { 3.0 } else { 0.1 };
    if field_of_view.is_some_and(|angle| !(least..=170.0).contains(&angle.to_degrees())) {
        let remedy =
            "Give it from 3 to 170 degrees. For radians, or down to 0.1°, name the unit: fov (rad), or fov (deg).";
        return Err(table.refuse("the field of view is out of range", remedy));
    }
    if roll.abs() > 1e6 {
        return Err(table.refuse("the roll is out of range", "Keep it within 10⁶ radians."));
    }
    let orthographic = match table.text(ORTHOGRAPHIC).to_lowercase().as_str() {
        "true" => 1.0,
        "false" => 0.0,
        _ => table.number(ORTHOGRAPHIC)?.map_or(f64::NAN, |number| f64::from(number != 0.0)),
    };
    Ok(DVec3::new(field_of_view.unwrap_or(f64::NAN), roll, orthographic))
}
