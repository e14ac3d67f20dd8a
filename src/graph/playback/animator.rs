//! Every actor's playback. Requests wait in a queue, and take effect at the next update's time.

use std::collections::BTreeSet;

use super::actor::{Actor, Context, Reports};
use super::change::{Arguments, Change};
use super::drive::RootStep;
use super::events::Crossing;
use super::kind::Kind;
use super::mixer::BASE;
use super::status::Status;
use super::timers::{NEVER, Timers};
use crate::asset::Character;
use crate::graph::{Graph, StateId};
use crate::pose::track::{Time, Track};

/// An actor, and how far updates have got with it.
pub(super) struct Slot {
    pub actor: Actor,
    live: bool,
    /// It has had no update yet.
    pub fresh: bool,
    /// It is among the animator's holders.
    holds: bool,
    visit: Visit,
}

/// What a request needs to know of its actor. It is apart from the [`Slot`], so that asking reads little memory.
#[derive(Clone, Copy, Default)]
pub(super) struct ActorHeader {
    pub kind: u32,
    /// Requests that were queued for an earlier actor in this slot have another.
    pub generation: u32,
    /// Clips in the last blend that was asked for.
    pub blended: u8,
    /// A bit for each lane that was asked to play a clip.
    pub filled: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visit {
    Untouched,
    /// Its timer rang.
    Woken,
    /// It is taking changes at the update's time.
    Open,
    /// It is also placed anew at that time, so its root motion until then is moot.
    Teleported,
}

pub(super) struct Request {
    pub actor: u32,
    pub generation: u32,
    pub change: Change,
    pub fade: f32,
}

/// Turns requests into tracks. Actors go by their slots, which must be live.
#[derive(Default)]
pub(crate) struct Animator {
    pub(super) kinds: Vec<Kind>,
    pub(super) slots: Vec<Slot>,
    pub(super) headers: Vec<ActorHeader>,
    pub(super) requests: Vec<Request>,
    pub(super) arguments: Arguments,
    /// Of the last update.
    pub(super) now: Time,
    spawned: Vec<u32>,
    /// The actors that an update visits, and after it those whose tracks it rewrote.
    changed: Vec<u32>,
    /// The actors that play a held clip.
    holders: BTreeSet<u32>,
    /// Whether even those follow a clock that is put back.
    pub rewinds: bool,
    timers: Timers,
    reports: Reports,
}

impl Animator {
    /// Adds a kind after the last, or replaces one that has no actors.
    pub fn set_kind(&mut self, index: usize, kind: Kind) {
        self.kinds.splice(index..self.kinds.len().min(index + 1), [kind]);
    }

    /// Takes in a clip that has been added to a kind's character, or replaced.
    pub fn set_clip(&mut self, kind: usize, character: &Character, clip: usize) {
        self.kinds[kind].set_clip(character, clip);
    }

    /// Starts an actor in its graph's starting state, or else in the rest pose.
    pub fn spawn(&mut self, actor: u32, kind: usize) {
        self.adopt(actor, kind, Actor::new(&self.kinds[kind], self.now), true);
    }

    /// A fresh actor starts at the next update, and any other goes on from the last.
    pub(super) fn adopt(&mut self, slot: u32, kind: usize, actor: Actor, fresh: bool) {
        if self.slots.len() <= slot as usize {
            self.slots.resize_with(slot as usize + 1, Slot::empty);
            self.headers.resize(slot as usize + 1, ActorHeader::default());
        }
        self.headers[slot as usize].reissue(kind);
        self.headers[slot as usize].describe(&actor);
        let holds = !fresh && actor.mixer.holds() && self.holders.insert(slot);
        if fresh {
            self.spawned.push(slot);
        } else {
            self.timers.ring_by(slot, actor.next_due(&self.kinds[kind]));
        }
        self.slots[slot as usize] = Slot { actor, live: true, fresh, holds, visit: Visit::Untouched };
    }

    /// With no kinds and no actors, as if it had had an update.
    pub fn at(now: Time) -> Self {
        Self { now, ..Self::default() }
    }

    /// Trades all but the kinds.
    pub fn swap_actors(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        std::mem::swap(&mut self.kinds, &mut other.kinds);
    }

    pub fn despawn(&mut self, actor: u32) {
        self.headers[actor as usize].reissue(0);
        self.holders.remove(&actor);
        self.slots[actor as usize] = Slot::empty();
    }

    /// Does what has come due, each at its own time, and then what was asked for, at this time.
    pub fn update(&mut self, now: Time) {
        // Half the range, so that the difference of two times always fits.
        let now = Time(now.0.clamp(i64::MIN / 2, i64::MAX / 2));
        let before = std::mem::replace(&mut self.now, now);
        self.changed.clear();
        self.reports.crossings.clear();
        self.reports.steps.clear();
        // What is over stays over, so that no corpse stands up: these go on from where they were.
        if now < before && !self.rewinds {
            for actor in self.holders.clone() {
                self.slots[actor as usize].actor.delay(now.since(before));
                self.visit(actor, Visit::Open);
            }
        }
        // When the clock is put back, every timer is set anew, or events and root motion would stop until it returned.
        while let Some(actor) = self.timers.pop(if now < before { NEVER } else { now }) {
            if !self.slots[actor as usize].fresh {
                self.visit(actor, if now < before { Visit::Open } else { Visit::Woken });
            }
        }
        while let Some(actor) = self.spawned.pop() {
            let slot = &mut self.slots[actor as usize];
            if slot.live && slot.visit == Visit::Untouched {
                slot.actor.delay(now.since(before));
                self.visit(actor, Visit::Open);
            }
        }
        self.take_requests();
        self.conclude();
        self.reports.crossings.sort_by_key(|crossing| (crossing.time, crossing.actor));
    }

    /// The actors whose tracks the last update rewrote, each once.
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// The events that the last update found, in order of time.
    pub fn crossings(&self) -> &[Crossing] {
        &self.reports.crossings
    }

    /// The root motion that the last update found. Each actor's steps are in order.
    pub fn root_steps(&self) -> &[RootStep] {
        &self.reports.steps
    }

    /// The record's time, and its tracks: at least one base track, and then the layers in order.
    pub fn tracks(&self, actor: u32) -> (Time, &[Track]) {
        let mixer = &self.slots[actor as usize].actor.mixer;
        (mixer.time, mixer.shown())
    }

    pub fn graph(&self, kind: usize) -> Option<Graph> {
        self.kinds[kind].rules.clone().map(Graph)
    }

    pub fn state(&self, actor: u32) -> Option<StateId> {
        let index = self.slots[actor as usize].actor.progress.as_ref()?.state()?;
        Some(StateId { graph: self.kind(actor).rules.as_ref()?.interface, index })
    }

    pub fn status(&self, actor: u32) -> Status {
        Status::new(self.kind(actor), &self.slots[actor as usize].actor, self.now)
    }

    /// Brings an actor up to the update's time, once.
    fn visit(&mut self, actor: u32, visit: Visit) {
        let slot = &mut self.slots[actor as usize];
        if slot.visit >= visit {
            return;
        }
        let context = slot.context(actor, &self.kinds, &self.headers);
        if slot.visit == Visit::Untouched {
            self.changed.push(actor);
        }
        match visit {
            Visit::Open => slot.actor.observe(&context, self.now, &mut self.reports),
            _ => slot.actor.catch_up(&context, self.now, &mut self.reports),
        }
        slot.visit = visit;
    }

    fn take_requests(&mut self) {
        let mut requests = std::mem::take(&mut self.requests);
        for Request { actor, generation, change, fade } in requests.drain(..) {
            if self.headers[actor as usize].generation == generation {
                self.visit(actor, Visit::Open);
                let slot = &mut self.slots[actor as usize];
                let (context, fade) =
                    (slot.context(actor, &self.kinds, &self.headers), if slot.fresh { 0.0 } else { fade });
                slot.actor.apply(&context, self.now, &change, fade, &self.arguments);
                if matches!(change, Change::Teleport) {
                    slot.visit = Visit::Teleported;
                }
            }
        }
        self.reports.steps.retain(|step| self.slots[step.actor as usize].visit != Visit::Teleported);
        self.requests = requests;
        self.arguments.clear();
    }

    /// Runs the graphs of the actors that took changes, sets the timers, and keeps only the rewritten in the list.
    fn conclude(&mut self) {
        self.changed.retain(|&actor| {
            let slot = &mut self.slots[actor as usize];
            let context = slot.context(actor, &self.kinds, &self.headers);
            if slot.visit >= Visit::Open {
                slot.actor.conclude(&context, self.now, &mut self.reports);
            }
            (slot.fresh, slot.visit) = (false, Visit::Untouched);
            if slot.holds != slot.actor.mixer.holds() {
                slot.holds = !slot.holds;
                _ = if slot.holds { self.holders.insert(actor) } else { self.holders.remove(&actor) };
            }
            self.timers.ring_by(actor, slot.actor.next_due(context.kind));
            std::mem::take(&mut slot.actor.mixer.rewritten)
        });
    }
}

impl Slot {
    fn empty() -> Self {
        Self { actor: Actor::at_rest(Time(0)), live: false, fresh: true, holds: false, visit: Visit::Untouched }
    }

    fn context<'a>(&self, slot: u32, kinds: &'a [Kind], headers: &[ActorHeader]) -> Context<'a> {
        Context { slot, kind: &kinds[headers[slot as usize].kind as usize], fresh: self.fresh }
    }
}

impl ActorHeader {
    /// For an actor that has come by its tracks through no requests.
    pub fn describe(&mut self, actor: &Actor) {
        let lanes = actor.mixer.iter().filter(|(_, tag)| tag.member.is_some()).map(|(_, tag)| tag.lane);
        self.blended = lanes.clone().filter(|&lane| lane == BASE && !actor.follows_graph()).count() as u8;
        self.filled = lanes.fold(0, |filled, lane| filled | 1 << lane);
    }

    fn reissue(&mut self, kind: usize) {
        *self = Self { kind: kind as u32, generation: self.generation.wrapping_add(1), ..Self::default() };
    }
}
