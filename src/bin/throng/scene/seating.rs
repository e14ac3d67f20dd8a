//! A layout from a table of seats.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use fastrand::Rng;
use throng::Crowd;
use throng::drive::{Seat, Seats};
use throng::glam::DVec3;

use super::Role;
use super::route::{Orders, Route, Spot};
use crate::console;

/// A spot for each seat. They are shuffled, so that a smaller crowd is spread over all of them.
pub fn spots(
    path: &Path,
    table: Seats,
    offset: DVec3,
    crowd: &Crowd,
    roles: &[Role],
    mut dice: Rng,
) -> Result<Vec<Spot>> {
    let Seats { seats, warnings, .. } = table;
    warnings.iter().for_each(|warning| console::warn(format_args!("{path:?}: {warning}")));
    let spot = |seat: &Seat| -> Result<Spot> {
        let first = dice.u32(..roles.len() as u32) as usize;
        let candidates: Vec<usize> = match &seat.model {
            Some(model) => vec![find_role(model, crowd, roles)?],
            None => (first..roles.len()).chain(0..first).collect(),
        };
        // With no model named, the seat goes to one that has its clip.
        let cast = |role: usize| {
            let clip = seat.clip.as_ref().map(|clip| crowd.clip(roles[role].kind, clip));
            clip.transpose().map(|clip| (role, clip))
        };
        let found = candidates.iter().find_map(|&role| cast(role).ok());
        let (role, clip) = found.map_or_else(|| cast(candidates[0]), Ok)?;
        let route = Route::Seat { at: seat.position + offset, yaw: seat.yaw.unwrap_or(0.0) };
        Ok(Spot { orders: Orders { clip, start: seat.start, colour: seat.colour }, ..Spot::new(role, route, 0.0) })
    };
    let spots = seats.iter().map(spot).zip(&seats);
    let mut spots: Vec<Spot> = spots
        .map(|(spot, seat)| spot.with_context(|| format!("{path:?}, line {}", seat.line)))
        .collect::<Result<_>>()?;
    dice.shuffle(&mut spots);
    Ok(spots)
}

/// By its file's name, with or without its folder and its extension, or by its number from 1.
fn find_role(model: &str, crowd: &Crowd, roles: &[Role]) -> Result<usize> {
    let names = roles.iter().map(|role| crowd.character(role.kind).map_or("", |character| &character.name));
    let file = model.rsplit(['/', '\\']).next().unwrap_or(model).to_lowercase();
    let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
    let named = names.clone().position(|name| [&*file, stem].contains(&&*name.to_lowercase()));
    let numbered =
        stem.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).filter(|&role| role < roles.len());
    named.or(numbered).ok_or_else(|| {
        anyhow!(
            "there is no model {model:?}\n  Name one of {:?}, or give its number from 1.",
            names.collect::<Vec<_>>()
        )
    })
}
