//! A layout from a table of seats.

use std::collections::HashMap;

use fastrand::Rng;

use super::Role;
use super::error::SceneError;
use super::spot::{Orders, Spot};
use crate::Crowd;
use crate::drive::{Seat, Seats};

/// A spot for each seat. They are shuffled, so that a smaller crowd is spread over all of them.
pub fn spots(label: &str, table: Seats, crowd: &Crowd, roles: &[Role], mut dice: Rng) -> Result<Vec<Spot>, SceneError> {
    let Seats { seats, warnings, .. } = table;
    warnings.iter().for_each(|warning| tracing::warn!("{label}: {warning}"));
    let mut known = HashMap::new();
    let spot = |seat: &Seat| -> Result<Spot, SceneError> {
        let first = dice.u32(..roles.len() as u32) as usize;
        let candidates: Vec<usize> = match &seat.model {
            Some(model) => match known.get(model) {
                Some(&role) => vec![role],
                None => vec![*known.entry(model.clone()).or_insert(find_role(model, crowd, roles)?)],
            },
            None => (first..roles.len()).chain(0..first).collect(),
        };
        // With no model named, the seat goes to one that has its clip.
        let cast = |role: usize| {
            let clip = seat.clip.as_ref().map(|clip| crowd.clip(roles[role].kind, clip));
            clip.transpose().map(|clip| (role, clip))
        };
        let found = candidates.iter().find_map(|&role| cast(role).ok());
        let (role, clip) = found.map_or_else(|| cast(candidates[0]), Ok)?;
        Ok(Spot {
            orders: Orders { clip, start: seat.start, colour: seat.colour },
            ..Spot::new(role, seat.position, seat.yaw.unwrap_or(0.0))
        })
    };
    let spots = seats.iter().map(spot).zip(&seats);
    let mut spots: Vec<Spot> = spots
        .map(|(spot, seat)| spot.map_err(|error| error.at(format!("{label}, line {}", seat.line))))
        .collect::<Result<_, _>>()?;
    dice.shuffle(&mut spots);
    Ok(spots)
}

/// By as much of the end of its file's path as the seat gives, with or without the extension, or by its number from 1.
pub fn find_role(model: &str, crowd: &Crowd, roles: &[Role]) -> Result<usize, SceneError> {
    let name = |role: &Role| match &role.path {
        Some(path) => path.to_string_lossy().into_owned(),
        None => crowd.character(role.kind).map(|character| character.name.clone()).unwrap_or_default(),
    };
    let names: Vec<String> = roles.iter().map(name).collect();
    let best = names.iter().map(|name| likeness(model, name)).max().filter(|best| best.0 > 0);
    let found: Vec<usize> = (0..names.len()).filter(|&role| Some(likeness(model, &names[role])) == best).collect();
    let numbered = model.split('.').next().and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    match (&found[..], numbered.filter(|&role| role < roles.len())) {
        (&[first, ..], _) if found.iter().all(|&role| names[role] == names[first]) => Ok(first),
        ([], Some(role)) => Ok(role),
        ([], None) => Err(SceneError::NoModel(model.into(), names)),
        _ => Err(SceneError::ManyModels(model.into(), found.iter().map(|&role| names[role].clone()).collect())),
    }
}

/// How many parts at the ends of two paths agree, whether the extensions do too, and whether all of them does.
fn likeness(wanted: &str, path: &str) -> (usize, bool, bool) {
    let parts = |path: &str| Vec::from_iter(path.rsplit(['/', '\\']).filter(|it| *it != ".").map(str::to_lowercase));
    let stem = |file: &str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
    let (wanted, path) = (parts(wanted), parts(path));
    let (Some((file, folders)), Some((own, own_folders))) = (wanted.split_first(), path.split_first()) else {
        return Default::default();
    };
    let shared = folders.iter().zip(own_folders).take_while(|(a, b)| a == b).count();
    let is_named = *file == stem(own) || stem(file) == stem(own);
    if is_named { (1 + shared, file == own, folders == own_folders) } else { Default::default() }
}
