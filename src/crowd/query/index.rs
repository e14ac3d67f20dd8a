//! Where all actors are, for picking. The first query after an update builds it, so a crowd that nobody asks pays nothing.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;

use super::body::{Body, SLACK};
use super::tree::{Sphere, Tree};
use crate::crowd::actors::Actors;

/// Holds the index of the last query.
#[derive(Default)]
pub(crate) struct LazyIndex(Mutex<Option<Arc<Index>>>);

pub(super) struct Index {
    /// That of the actors' moves, and how many of those it has seen.
    epoch: u64,
    moves: usize,
    tree: Tree,
    /// For each of the tree's spheres, once a query has come near it.
    bodies: Vec<Mutex<Option<Box<Body>>>>,
}

/// An actor that a query may meet.
pub(super) struct Candidate<'a> {
    pub sphere: Sphere,
    /// `None` for one that has moved since the index was built.
    body: Option<&'a Mutex<Option<Box<Body>>>>,
}

impl LazyIndex {
    pub(super) fn get(&self, actors: &Actors) -> Arc<Index> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|index| index.epoch != actors.moves.epoch);
        kept.get_or_insert_with(|| Arc::new(Index::new(actors))).clone()
    }
}

impl Index {
    fn new(actors: &Actors) -> Self {
        let mut spheres = Vec::with_capacity(actors.table.states.len());
        spheres.extend((0..actors.table.states.len() as u32).filter_map(|slot| sphere_of(actors, slot)));
        let bodies = spheres.iter().map(|_| Mutex::default()).collect();
        Self { epoch: actors.moves.epoch, moves: actors.moves.slots.len(), tree: Tree::new(&spheres), bodies }
    }

    /// As [`Tree::search`]. A candidate may have been despawned, and one that has moved twice comes twice.
    pub fn search(
        &self,
        actors: &Actors,
        distance: impl Fn(DVec3, DVec3) -> Option<f64>,
        mut visit: impl FnMut(Candidate) -> f64,
    ) {
        let (moved, mut limit) = (&actors.moves.slots[self.moves..], f64::INFINITY);
        for &slot in moved {
            limit = sphere_of(actors, slot).map_or(limit, |sphere| visit(Candidate { sphere, body: None }));
        }
        self.tree.search(distance, |index| {
            let sphere = self.tree.spheres[index];
            if !moved.contains(&sphere.slot) {
                limit = visit(Candidate { sphere, body: Some(&self.bodies[index]) });
            }
            limit
        });
    }
}

impl Candidate<'_> {
    pub fn with_body<T>(&self, actors: &Actors, query: impl FnOnce(&mut Body) -> T) -> T {
        let new = || Body::new(actors, self.sphere.slot);
        match self.body {
            Some(kept) => {
                query(kept.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| Box::new(new())))
            }
            None => query(&mut new()),
        }
    }
}

/// A rider is within the sphere of the actor at the bottom. `None` if the slot shows nobody, or a velocity has
/// taken it to infinity.
fn sphere_of(actors: &Actors, slot: u32) -> Option<Sphere> {
    if !actors.table.is_visible(slot) {
        return None;
    }
    let rides = actors.table.states[slot as usize].depth > 0;
    let root = if rides { actors.table.carriers_from(slot).last()? } else { slot };
    let radius = if actors.moves.seated.contains(&slot) { f32::INFINITY } else { actors.radius_of(root) };
    let (centre, radius) = (actors.twin().position(root), radius * (1.0 + 2.0 * SLACK));
    centre.is_finite().then_some(Sphere { centre, radius: radius.min(1e30).into(), slot })
}
