//! When each actor next needs the host.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::pose::track::Time;

/// Later than anything that happens.
pub(super) const NEVER: Time = Time(i64::MAX);

/// A moment, made later by a duration. What never happens stays so.
pub(super) fn delayed(time: Time, by: Time) -> Time {
    if time == NEVER { NEVER } else { Time(time.0.saturating_add(by.0)) }
}

/// At most one timer for each actor. A timer may ring early, so that putting it off costs nothing.
#[derive(Default)]
pub(crate) struct Timers {
    heap: BinaryHeap<Reverse<(Time, u32)>>,
    /// By actor. An entry of the heap with any other time is stale.
    due: Vec<Time>,
    live: usize,
}

impl Timers {
    /// Makes sure that an actor's timer rings at this time or before it.
    pub fn ring_by(&mut self, actor: u32, time: Time) {
        if self.due.len() <= actor as usize {
            self.due.resize(actor as usize + 1, NEVER);
        }
        let due = &mut self.due[actor as usize];
        if time >= *due {
            return;
        }
        self.live += usize::from(*due == NEVER);
        *due = time;
        self.heap.push(Reverse((time, actor)));
        if self.heap.len() > 2 * self.live + 64 {
            self.heap.retain(|&Reverse((time, actor))| self.due[actor as usize] == time);
        }
    }

    /// Takes an actor whose timer has rung.
    pub fn pop(&mut self, now: Time) -> Option<u32> {
        while let Some(&Reverse((time, actor))) = self.heap.peek().filter(|entry| entry.0.0 <= now) {
            self.heap.pop();
            if self.due[actor as usize] == time {
                self.due[actor as usize] = NEVER;
                self.live -= 1;
                return Some(actor);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_that_keeps_moving_forward_rings_once_and_leaves_no_pile() {
        let mut timers = Timers::default();
        for time in (1..10_000).rev() {
            timers.ring_by(3, Time(time));
        }
        assert!(timers.heap.len() < 100);
        assert_eq!([0, 1, 20_000].map(|now| timers.pop(Time(now))), [None, Some(3), None]);
    }
}
