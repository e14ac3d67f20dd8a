//! The people in SUMO's floating car data, which `--fcd-output` writes.

use std::io::{BufReader, Read};

use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::TrajectoryOptions;
use super::collect::Collector;
use super::columns::ROWS;
use super::track::Point;
use crate::drive::table::error::{Fault, TableCause, quoted};
use crate::drive::table::{Input, clock};
use crate::text;

const REMEDY: &str = "Give the file that SUMO's --fcd-output wrote, once its run has ended.";
/// The most bytes of one tag or comment.
const LONGEST: u64 = 1 << 24;

pub fn is_xml(start: &[u8]) -> bool {
    ["<?xml", "<!--", "<fcd-export"].iter().any(|tag| text::decode_text(start).trim_start().starts_with(tag))
}

pub fn read(input: &Input, options: TrajectoryOptions, progress: &mut dyn FnMut(f32)) -> Result<Collector, Fault> {
    let (file, bytes) = input.open()?;
    let mut reader = Reader::from_reader(BufReader::new(text::stream(file)?).take(LONGEST));
    let (mut walk, mut buffer, mut depth) = (Walk::default(), Vec::new(), 0);
    walk.collector.unit = options.unit;
    loop {
        buffer.clear();
        reader.get_mut().set_limit(LONGEST);
        let event = reader.read_event_into(&mut buffer);
        let refuse = |fault: String| {
            TableCause::malformed(format!("near byte {} of its XML, {fault}", reader.buffer_position()), REMEDY)
        };
        match event.map_err(|error| refuse(format!("it isn't valid: {}", quoted(&error.to_string()))))? {
            Event::Start(tag) | Event::Empty(tag) if depth == 0 && tag.name().0 != b"fcd-export" => {
                let name = quoted(&String::from_utf8_lossy(tag.name().0));
                return Err(
                    TableCause::malformed(format!("it is XML that holds {name}, not fcd-export"), REMEDY).into()
                );
            }
            Event::Start(tag) => {
                depth += 1;
                walk.take(&tag).map_err(refuse)?
            }
            Event::Empty(tag) => walk.take(&tag).map_err(refuse)?,
            Event::End(_) => depth -= 1,
            Event::Eof if depth > 0 => return Err(refuse("it is cut short".into()).into()),
            Event::Eof => break,
            _ => continue,
        }
        if walk.collector.len() > ROWS {
            return Err(TableCause::TooMany { what: "rows", limit: ROWS }.into());
        }
        if (walk.collector.len() + walk.left_out) % 16_384 == 1 {
            progress((reader.buffer_position() as f64 / bytes as f64).min(1.0) as f32);
        }
    }
    if walk.left_out > 0 {
        walk.collector.warnings.push(format!("{} rows of vehicles and their riders are left out", walk.left_out));
    }
    Ok(walk.collector)
}

#[derive(Default)]
struct Walk {
    collector: Collector,
    /// Those of the present time step.
    seconds: Option<f64>,
    /// Where the step's latest vehicle is. Its riders come next, and are in the same place.
    vehicle: Option<DVec2>,
    left_out: usize,
}

impl Walk {
    /// The error is what is wrong with the tag.
    fn take(&mut self, tag: &BytesStart) -> Result<(), String> {
        let text = |key: &str| {
            let value = tag.try_get_attribute(key).map_err(|_| "a tag isn't valid")?;
            let value = value.map(|it| it.normalized_value(XmlVersion::Implicit1_0));
            value.transpose().map_err(|_| format!("{key} isn't valid"))
        };
        let number = |key: &str| {
            let read = |text: &str| text.parse().ok().or_else(|| clock::seconds(text).filter(|_| key == "time"));
            text(key)?.map(|text| read(&text).ok_or_else(|| format!("{key} is {}", quoted(&text)))).transpose()
        };
        let place = || Ok::<_, String>(number("x")?.zip(number("y")?).map(DVec2::from));
        match tag.name().0 {
            b"timestep" => (self.seconds, self.vehicle) = (number("time")?, None),
            b"vehicle" => (self.vehicle, self.left_out) = (place()?, self.left_out + 1),
            b"person" => {
                let (Some(id), Some(seconds), Some(at)) = (text("id")?, self.seconds, place()?) else {
                    return Err("a person has no id, time, x or y".into());
                };
                if text("vehicle")?.map_or(self.vehicle == Some(at), |vehicle| !vehicle.is_empty()) {
                    self.left_out += 1;
                    return Ok(());
                }
                let z = number("z")?.unwrap_or(0.0) as f32;
                let added =
                    self.collector.person(&id).and_then(|person| self.collector.add(Point { seconds, at, z, person }));
                added.map_err(|cause| cause.to_string())?;
            }
            _ => {}
        }
        Ok(())
    }
}
