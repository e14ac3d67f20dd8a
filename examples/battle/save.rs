//! A battle in a file.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use throng::SavedCrowd;

use crate::game::{Battle, Game, Unit};
use crate::{Result, land};

#[derive(Serialize, Deserialize)]
struct Save {
    crowd: SavedCrowd,
    battle: Battle,
}

/// Writes beside the file and then renames, so a failure leaves the old one whole.
pub fn write(game: &mut Game, path: &Path) -> Result<()> {
    game.wait_for_beasts()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().ok_or("that is no file's path")?)?;
    file.write_all(&serde_json::to_vec(&Save { crowd: game.crowd.save(), battle: game.battle.clone() })?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// After an error, the battle is as it was. Either way, step before you draw or select.
pub fn read(game: &mut Game, path: &Path) -> Result<()> {
    let Save { crowd, battle } = serde_json::from_slice(&std::fs::read(path)?)?;
    let mut places = battle.units.iter().map(|unit| &unit.goal).chain(&battle.craters);
    if !places.all(|&at| land::contains(at.into())) || !battle.units.is_sorted_by(|a, b| a.actor < b.actor) {
        return Err("it has a place off the map, or its units are out of order".into());
    }
    game.wait_for_beasts()?;
    // The crowd checks its own part. Whether ours fits that shows only once it is loaded.
    let before = game.crowd.save();
    game.crowd.load(&crowd, game.seconds)?;
    let kind_of = |actor| game.crowd.actor_kind(actor).ok();
    let fits = |unit: &Unit| {
        let kind = &game.kinds[unit.troop as usize];
        kind_of(unit.actor) == Some(kind.id) && unit.weapon.map(kind_of) == kind.weapon.map(Some)
    };
    if !battle.units.iter().all(fits) {
        game.crowd.load(&before, game.seconds)?;
        return Err("its units aren't those of its crowd".into());
    }
    game.battle = battle;
    land::lay(&mut game.crowd, &game.battle.craters)
}
