//! Which actors are no longer where the last update left them, for whoever keeps an index of their places.

use std::collections::BTreeSet;

/// An index visits each actor that has moved, in each query. Past this many, it is cheaper to build it again.
const MOST_MOVES: usize = 128;

#[derive(Default)]
pub(crate) struct Moves {
    /// It changes when any actor's place or pose may have.
    pub epoch: u64,
    /// The slots that have been filled, moved or shown within the epoch, in order.
    pub slots: Vec<u32>,
    /// Those that have got on or off since the last update, whose bounds only the next one works out.
    pub seated: BTreeSet<u32>,
}

impl Moves {
    pub fn note_update(&mut self) {
        self.note_all();
        self.seated.clear();
    }

    pub fn note_all(&mut self) {
        self.epoch += 1;
        self.slots.clear();
    }

    #[inline]
    pub fn note(&mut self, slot: u32) {
        if self.slots.len() < MOST_MOVES { self.slots.push(slot) } else { self.note_all() }
    }
}
