//! The HDF5 files of JuPedSim and of the Pedestrian Dynamics Data Archive.

use std::path::Path;

use glam::DVec2;
use hdf5_reader::{CompoundField, Datatype, Hdf5File, OpenOptions};

use super::TrajectoryOptions;
use super::collect::{Collector, Depth, frame_rate};
use super::columns::ROWS;
use super::jupedsim::{REMEDY, unreadable};
use super::track::Point;
use crate::drive::Unit;
use crate::drive::table::error::{Fault, TableCause};

/// Deflate can't make data smaller than this share, so more than that isn't in the file.
const MOST_PACKED: usize = 1032;

impl From<hdf5_reader::error::Error> for Fault {
    fn from(error: hdf5_reader::error::Error) -> Self {
        unreadable("trajectories in HDF5", &error)
    }
}

pub fn read(path: &Path, options: TrajectoryOptions, progress: &mut dyn FnMut(f32)) -> Result<Collector, Fault> {
    let most = usize::try_from(path.metadata()?.len()).unwrap_or(usize::MAX).saturating_mul(MOST_PACKED);
    let file = Hdf5File::open_with_options(path, OpenOptions::default().with_max_read_bytes(most))?;
    let (root, dataset) = (file.root_group()?, file.dataset("/trajectory")?);
    if dataset.num_elements()? > ROWS as u64 {
        return Err(TableCause::TooMany { what: "rows", limit: ROWS }.into());
    }
    let lacks = |name: &str| TableCause::malformed(format!("its dataset trajectory has no number {name:?}"), REMEDY);
    let Datatype::Compound { size: size @ 1.., fields } = dataset.dtype() else { return Err(lacks("id").into()) };

    let mut collector = Collector::default();
    (collector.unit, collector.depth) = (options.unit.or(Some(Unit::Metres)), Depth::Head);
    let stated = dataset.attribute("fps").or_else(|_| root.attribute("fps")).and_then(|it| it.read_as_f64());
    let fps = frame_rate(options.fps, stated.ok(), &mut collector.warnings)?;
    let columns = ["id", "frame", "x", "y", "z"].map(|name| (name, fields.iter().find(|field| field.name == name)));
    let bytes = dataset.read_native_bytes()?;
    for row in bytes.chunks_exact(*size as usize) {
        let [id, frame, x, y, z] = columns.map(|(name, field)| field.and_then(|it| number(row, it)).ok_or(name));
        let [id, frame, x, y] = [id.map_err(lacks)?, frame.map_err(lacks)?, x.map_err(lacks)?, y.map_err(lacks)?];
        let (person, z) = (collector.person(&id.to_string())?, z.ok().filter(|z| z.is_finite()).unwrap_or(0.0) as f32);
        collector.add(Point { seconds: frame / fps, at: DVec2::new(x, y), z, person })?;
        if collector.len() % 16_384 == 0 {
            progress((collector.len() * row.len()) as f32 / bytes.len() as f32);
        }
    }
    if let Ok(text) = root.attribute("wkt_geometry").and_then(|it| it.read_string()) {
        collector.add_area(&text);
    }
    Ok(collector)
}

/// From a row in this machine's byte order.
fn number(row: &[u8], field: &CompoundField) -> Option<f64> {
    let bytes = row.get(field.byte_offset as usize..)?;
    Some(match field.datatype {
        Datatype::FloatingPoint { size: 8, .. } => f64::from_ne_bytes(*bytes.first_chunk()?),
        Datatype::FloatingPoint { size: 4, .. } => f32::from_ne_bytes(*bytes.first_chunk()?).into(),
        Datatype::FixedPoint { size: 8, .. } => i64::from_ne_bytes(*bytes.first_chunk()?) as f64,
        Datatype::FixedPoint { size: 4, signed: true, .. } => i32::from_ne_bytes(*bytes.first_chunk()?).into(),
        Datatype::FixedPoint { size: 4, .. } => u32::from_ne_bytes(*bytes.first_chunk()?).into(),
        Datatype::FixedPoint { size: 2, signed: true, .. } => i16::from_ne_bytes(*bytes.first_chunk()?).into(),
        Datatype::FixedPoint { size: 2, .. } => u16::from_ne_bytes(*bytes.first_chunk()?).into(),
        _ => return None,
    })
}
