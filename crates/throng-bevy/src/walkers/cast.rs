//! The actors of each walking crowd, and their entries in the placement buffer.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use throng::{ActorId, Crowd, CrowdError, KindId, Placement};

use super::Walkers;
use crate::crowd::Throng;
use crate::error::{Cause, Errors};

#[derive(Debug, Default)]
pub(crate) struct Cast {
    /// The kinds, and the scale, that its actors were spawned with.
    looks: (Vec<KindId>, f32),
    /// By walker.
    pub actors: Vec<ActorId>,
    first: u32,
    /// How many walkers there were when the crowd last had no room for them.
    refused: Option<usize>,
}

impl Cast {
    pub fn entries(&self) -> Range<u32> {
        self.first..self.first + self.actors.len() as u32
    }

    fn grow(&mut self, crowd: &mut Crowd, count: usize, others: &EntityHashMap<Cast>) -> Result<(), CrowdError> {
        let first = free_entries(self.first, count as u32, Vec::from_iter(others.values().map(Cast::entries)));
        let moved = if first == self.first { 0 } else { self.actors.len() };
        self.first = first;
        for (&actor, entry) in self.actors.iter().zip(first..).take(moved) {
            crowd.actor(actor)?.place_from_buffer(Some(entry))?;
        }
        let (kinds, scale) = &self.looks;
        for walker in self.actors.len()..count {
            let actor = crowd.spawn(kinds[walker % kinds.len()], Placement::default().scale(*scale))?;
            self.actors.push(actor);
            crowd.actor(actor)?.place_from_buffer(Some(first + walker as u32))?;
        }
        Ok(())
    }
}

/// The start of a run of entries that no other cast has. It stays where it is if it can, since moving touches every actor.
fn free_entries(first: u32, count: u32, taken: Vec<Range<u32>>) -> u32 {
    let is_free = |&start: &u32| taken.iter().all(|other| other.end <= start || start + count <= other.start);
    let gaps = [0].into_iter().chain(taken.iter().map(|other| other.end));
    Some(first).filter(is_free).or(gaps.filter(is_free).min()).unwrap_or(0)
}

/// Its work follows the number of crowds, and of walkers who are new.
pub(crate) fn keep_casts(crowds: Query<(Entity, Ref<Walkers>)>, throng: ResMut<Throng>, mut errors: Errors) {
    let throng = throng.into_inner();
    let mut former = std::mem::take(&mut throng.casts);
    let mut growing = Vec::new();
    for (entity, walkers) in &crowds {
        if walkers.models.is_empty() && walkers.is_changed() {
            errors.report(entity, Cause::NoModels);
        }
        let kinds: Option<Vec<_>> = walkers.models.iter().map(|model| throng.kind(model)).collect();
        let Some(kinds) = kinds.filter(|kinds| !kinds.is_empty()) else { continue };
        let (looks, count) = ((kinds, walkers.scale), walkers.simulation.len());
        let suits = former.get(&entity).is_some_and(|cast| cast.looks == looks && cast.actors.len() <= count);
        let cast = suits.then(|| former.remove(&entity)).flatten().unwrap_or(Cast { looks, ..default() });
        growing.extend((cast.actors.len() < count && cast.refused != Some(count)).then_some((entity, count)));
        throng.casts.insert(entity, cast);
    }
    for &actor in former.values().flat_map(|cast| &cast.actors) {
        // It fails only if the actor has gone with its kind.
        throng.crowd.despawn(actor).ok();
    }
    for (entity, count) in growing {
        let Some(mut cast) = throng.casts.remove(&entity) else { continue };
        let grown = errors.check(entity, cast.grow(&mut throng.crowd, count, &throng.casts));
        cast.refused = grown.is_none().then_some(count);
        throng.casts.insert(entity, cast);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cast_stays_or_takes_the_first_gap_that_holds_it() {
        let taken = || vec![20..30, 0..10];
        assert_eq!(free_entries(12, 8, taken()), 12);
        assert_eq!(free_entries(12, 10, taken()), 10);
        assert_eq!(free_entries(12, 11, taken()), 30);
    }
}
