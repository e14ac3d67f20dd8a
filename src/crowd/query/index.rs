//! Where all actors are, for picking. The first query after an update builds it, so a crowd that nobody asks pays nothing.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;

use super::body::Body;
use super::bounds::{Bounder, Cylinder};
use super::tree::Tree;
use crate::crowd::actors::Actors;

/// Holds the index of the last query.
#[derive(Default)]
pub(crate) struct LazyIndex(Mutex<Option<Arc<Index>>>);

pub(super) struct Index {
    /// That of the actors' moves, and how many of those it has seen.
    epoch: u64,
    moves: usize,
    tree: Tree,
    /// For each of the tree's cylinders, once a query has come near it.
    bodies: Vec<Mutex<Option<Box<Body>>>>,
}

/// An actor that a query may meet.
pub(super) struct Candidate<'a> {
    pub cylinder: Cylinder,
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
        let (mut bounder, mut cylinders) = (Bounder::new(actors), Vec::with_capacity(actors.table.states.len()));
        cylinders.extend((0..actors.table.states.len() as u32).filter_map(|slot| bounder.around(slot)));
        let bodies = cylinders.iter().map(|_| Mutex::default()).collect();
        Self { epoch: actors.moves.epoch, moves: actors.moves.slots.len(), tree: Tree::new(&cylinders), bodies }
    }

    /// As [`Tree::search`]. A candidate may have been despawned, and one that has moved twice comes twice.
    pub fn search(
        &self,
        actors: &Actors,
        distance: impl Fn(DVec3, DVec3) -> Option<f64>,
        mut visit: impl FnMut(Candidate) -> f64,
    ) {
        let (moved, mut limit) = (&actors.moves.slots[self.moves..], f64::INFINITY);
        let mut bounder = Bounder::new(actors);
        for &slot in moved {
            limit = bounder.around(slot).map_or(limit, |cylinder| visit(Candidate { cylinder, body: None }));
        }
        self.tree.search(distance, |index| {
            let cylinder = self.tree.cylinders[index];
            if !moved.contains(&cylinder.slot) {
                limit = visit(Candidate { cylinder, body: Some(&self.bodies[index]) });
            }
            limit
        });
    }
}

impl Candidate<'_> {
    pub fn with_body<T>(&self, actors: &Actors, query: impl FnOnce(&mut Body) -> T) -> T {
        let new = || Body::new(actors, self.cylinder.slot);
        match self.body {
            Some(kept) => {
                query(kept.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| Box::new(new())))
            }
            None => query(&mut new()),
        }
    }
}
