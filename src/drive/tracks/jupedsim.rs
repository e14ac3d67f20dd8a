//! JuPedSim's SQLite files, in versions 1 and 2.

use std::path::Path;

use glam::DVec2;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::TrajectoryOptions;
use super::collect::{Collector, frame_rate};
use super::columns::ROWS;
use super::track::Point;
use crate::drive::Unit;
use crate::drive::table::error::{Fault, TableCause};

pub const REMEDY: &str = "Give the trajectory file that JuPedSim wrote, once its run has ended.";

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        unreadable("a JuPedSim database", &error)
    }
}

/// A reader's own words may quote the file, so only their start is kept, as plain text.
pub fn unreadable(format: &str, error: &dyn std::error::Error) -> Fault {
    let reason: String = error.to_string().chars().filter(|letter| !letter.is_control()).take(200).collect();
    TableCause::malformed(format!("it can't be read as {format}: {reason}"), REMEDY).into()
}

pub fn read(path: &Path, options: TrajectoryOptions, progress: &mut dyn FnMut(f32)) -> Result<Collector, Fault> {
    // A relative path that begins with "file:" would be taken for a URI.
    let database = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if !has_table(&database, "trajectory_data")? {
        return Err(TableCause::malformed("it is a database with no table trajectory_data", REMEDY).into());
    }
    let mut collector = Collector::default();
    collector.unit = options.unit.or(Some(Unit::Metres));
    let stated = match has_table(&database, "metadata")? {
        true => database.query_row("SELECT CAST(value AS REAL) FROM metadata WHERE key = 'fps'", [], |row| row.get(0)),
        false => Ok(None),
    };
    let fps = frame_rate(options.fps, stated.optional()?.flatten(), &mut collector.warnings)?;

    let counting = format!("SELECT count(*) FROM (SELECT 1 FROM trajectory_data LIMIT {ROWS} + 1)");
    let count: f64 = database.query_row(&counting, [], |row| row.get(0))?;
    if count > ROWS as f64 {
        return Err(TableCause::TooMany { what: "rows", limit: ROWS }.into());
    }
    let mut query = database.prepare("SELECT CAST(id AS TEXT), frame, pos_x, pos_y FROM trajectory_data")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let person = collector.person(row.get_ref(0)?.as_str().map_err(rusqlite::Error::from)?)?;
        let (seconds, at) = (row.get::<_, f64>(1)? / fps, DVec2::new(row.get(2)?, row.get(3)?));
        collector.add(Point { seconds, at, z: 0.0, person })?;
        if collector.len() % 16_384 == 0 {
            progress((collector.len() as f64 / count) as f32);
        }
    }
    if has_table(&database, "geometry")? {
        let mut query = database.prepare(&format!("SELECT wkt FROM geometry LIMIT {}", crate::wkt::CORNERS))?;
        for text in query.query_map([], |row| row.get::<_, String>(0))? {
            collector.add_area(&text?);
        }
    }
    Ok(collector)
}

/// A view or a computed column doesn't count, because it could take any time and memory.
fn has_table(database: &Connection, name: &str) -> rusqlite::Result<bool> {
    let query = "SELECT count(*) > 0 FROM pragma_table_list(?1) WHERE type = 'table' \
        AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden > 0)";
    database.query_row(query, [name], |row| row.get(0))
}
