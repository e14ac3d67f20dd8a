//! Where all actors are, for picking. The first query after an update fits it, so a crowd that nobody asks pays nothing.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec3, Vec4};

use super::bounds::box_around;
use super::tree::{Node, Tree};
use crate::crowd::actors::Actors;

/// A small query opens no more nodes of a sorted tree. Any beyond these count as wasted.
const FAIR_NODES: usize = 32;
/// For each slot, a sort takes about as long as opening this many nodes.
const SORT_NODES: usize = 8;

/// Holds the index of the last query.
#[derive(Default)]
pub(crate) struct LazyIndex {
    kept: Mutex<Arc<Index>>,
    /// Nodes since the last sort. The next comes when they have cost as much as it will, however the actors move.
    wasted: AtomicUsize,
}

#[derive(Clone, Default)]
struct Index {
    /// That of the actors' moves, and how many of those it has seen.
    epoch: Option<u64>,
    moves: usize,
    tree: Tree,
}

impl LazyIndex {
    fn get(&self, actors: &Actors) -> Arc<Index> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let (epoch, count) = (Some(actors.moves.epoch), actors.table.states.len());
        let sorts = self.wasted.load(Relaxed) > SORT_NODES * count;
        if sorts || kept.epoch != epoch {
            let index = Arc::make_mut(&mut kept);
            if sorts && index.epoch == epoch {
                index.tree.sort();
                self.wasted.store(0, Relaxed);
            }
            index.tree.fit(count, |slot| box_around(actors, slot));
            (index.epoch, index.moves) = (epoch, actors.moves.slots.len());
        }
        kept.clone()
    }

    /// As [`Tree::search`], with a test that is made for the tree's origin. One that has moved twice since it was fitted
    /// comes twice.
    pub(super) fn search<Meet: Fn(&Node) -> (u32, Vec4)>(
        &self,
        actors: &Actors,
        meet: impl FnOnce(DVec3) -> Meet,
        mut visit: impl FnMut(u32, [DVec3; 2]) -> f64,
    ) {
        let (index, mut limit) = (self.get(actors), f64::INFINITY);
        let (moved, meet) = (&actors.moves.slots[index.moves..], meet(index.tree.origin));
        for &slot in moved.iter().filter(|&&slot| actors.is_present(slot)) {
            if let Some(corners) = box_around(actors, slot).and_then(|around| index.tree.test(around, &meet)) {
                limit = visit(slot, corners);
            }
        }
        let opened = index.tree.search(meet, limit, |slot, corners| {
            if !moved.contains(&slot) && actors.is_present(slot) {
                limit = visit(slot, corners);
            }
            limit
        });
        if opened > FAIR_NODES {
            self.wasted.fetch_add(opened - FAIR_NODES, Relaxed);
        }
    }
}
