//! Every actor's playback. Requests are checked and queued, and take effect at the next update's time.

use super::actor::{Actor, Arguments, Change};
use super::error::Allowed;
use super::kind::Kind;
use super::timers::Timers;
use super::{Layer, Play, PlayError};
use crate::asset::Character;
use crate::pose::track::{BASE_TRACKS, LAYERS, Time, Track};

/// An actor, and what the queue knows of it.
struct Slot {
    actor: Actor,
    kind: u32,
    /// Requests that were queued for an earlier actor in this slot have a lower one.
    generation: u32,
    live: bool,
    /// It has had no update yet, so there is nothing to fade from.
    fresh: bool,
    /// It is in the list of changed actors.
    listed: bool,
    /// Clips in the last blend that was asked for.
    blended: u8,
    /// A bit for each lane that was asked to play a clip.
    filled: u8,
}

struct Request {
    actor: u32,
    generation: u32,
    change: Change,
    fade: f32,
}

/// Turns requests into tracks. Actors go by their slots, which must be live.
#[derive(Default)]
pub(crate) struct Director {
    kinds: Vec<Kind>,
    slots: Vec<Slot>,
    requests: Vec<Request>,
    arguments: Arguments,
    spawned: Vec<u32>,
    changed: Vec<u32>,
    timers: Timers,
    /// Of the last update.
    now: Time,
}

impl Director {
    /// Kinds are numbered from 0, in the order of these calls.
    pub fn add_kind(&mut self, owner: u32, character: &Character) {
        self.kinds.push(Kind::new(owner, character));
    }

    /// Starts an actor in the rest pose.
    pub fn spawn(&mut self, actor: u32, kind: usize) {
        let (now, kind) = (self.now, kind as u32);
        let slot = |generation, live| Slot {
            actor: Actor::new(now),
            kind,
            generation,
            live,
            fresh: true,
            listed: false,
            blended: 0,
            filled: 0,
        };
        if self.slots.len() <= actor as usize {
            self.slots.resize_with(actor as usize + 1, || slot(0, false));
        }
        self.slots[actor as usize] = slot(self.slots[actor as usize].generation.wrapping_add(1), true);
        self.spawned.push(actor);
    }

    pub fn despawn(&mut self, actor: u32) {
        let slot = &mut self.slots[actor as usize];
        (slot.live, slot.actor) = (false, Actor::new(self.now));
    }

    /// Fades to some clips, each with its own clock.
    pub fn blend(&mut self, actor: u32, plays: &[Play], fade: f32) -> Result<(), PlayError> {
        if plays.len() > BASE_TRACKS {
            return Err(PlayError::TooManyClips { count: plays.len(), limit: BASE_TRACKS });
        }
        plays.iter().try_for_each(|play| self.kind(actor).check(play))?;
        let share = sharing(plays.iter().map(|play| play.weight))?;
        let start = self.arguments.plays.len() as u32;
        self.request(actor, Change::Blend { plays: start..start + plays.len() as u32 }, fade)?;
        self.arguments.plays.extend(plays.iter().map(|play| play.weight(share(play.weight))));
        self.slots[actor as usize].blended = plays.len() as u8;
        Ok(())
    }

    /// Gives the last blend's clips new weights. Their clocks run on.
    pub fn set_weights(&mut self, actor: u32, weights: &[f32], fade: f32) -> Result<(), PlayError> {
        match usize::from(self.slots[actor as usize].blended) {
            0 => return Err(PlayError::NoBlend),
            clips if clips != weights.len() => return Err(PlayError::WeightCount { weights: weights.len(), clips }),
            _ => {}
        }
        let share = sharing(weights.iter().copied())?;
        let start = self.arguments.weights.len() as u32;
        self.request(actor, Change::Weights { weights: start..start + weights.len() as u32 }, fade)?;
        self.arguments.weights.extend(weights.iter().map(|&weight| share(weight)));
        Ok(())
    }

    /// Replaces the rate of each of the last blend's clips.
    pub fn set_rate(&mut self, actor: u32, rate: f32) -> Result<(), PlayError> {
        Allowed::Finite.check("rate", rate)?;
        if self.slots[actor as usize].blended == 0 {
            return Err(PlayError::NoBlend);
        }
        self.request(actor, Change::Rate(rate), 0.0)
    }

    /// Fades a layer from what it plays to another clip.
    pub fn layer(&mut self, actor: u32, index: usize, layer: Layer, fade: f32) -> Result<(), PlayError> {
        let (lane, kind) = (lane(index)?, self.kind(actor));
        kind.check(&layer.play)?;
        layer.mask.map_or(Ok(()), |mask| kind.check_owner("mask", mask.owner))?;
        Allowed::Share.check("layer's weight", layer.play.weight)?;
        self.request(actor, Change::Layer { lane, layer: self.arguments.layers.len() as u32 }, fade)?;
        self.arguments.layers.push(layer);
        self.slots[actor as usize].filled |= 1 << lane;
        Ok(())
    }

    /// At a weight of 0 the layer leaves the record, and its clock runs on.
    pub fn set_layer_weight(&mut self, actor: u32, index: usize, weight: f32, fade: f32) -> Result<(), PlayError> {
        let lane = lane(index)?;
        Allowed::Share.check("layer's weight", weight)?;
        if self.slots[actor as usize].filled & (1 << lane) == 0 {
            return Err(PlayError::EmptyLayer { index });
        }
        self.request(actor, Change::LayerWeight { lane, weight }, fade)
    }

    /// Fades a layer out, if it plays anything.
    pub fn clear_layer(&mut self, actor: u32, index: usize, fade: f32) -> Result<(), PlayError> {
        let lane = lane(index)?;
        self.request(actor, Change::ClearLayer { lane }, fade)?;
        self.slots[actor as usize].filled &= !(1 << lane);
        Ok(())
    }

    /// Does what has come due, each at its own time, and then what was asked for, at this time.
    pub fn update(&mut self, now: Time) {
        self.now = Time(now.0.min(i64::MAX - 1));
        let (now, changed) = (self.now, &mut self.changed);
        changed.clear();
        while let Some(actor) = self.timers.pop(now) {
            let slot = &mut self.slots[actor as usize];
            if slot.actor.catch_up(now) {
                slot.list(actor, changed);
            }
            self.timers.ring_by(actor, slot.actor.next_due());
        }
        for actor in self.spawned.drain(..) {
            let slot = &mut self.slots[actor as usize];
            slot.actor.mixer.advance(now);
            slot.list(actor, changed);
        }
        for Request { actor, generation, change, fade } in self.requests.drain(..) {
            let slot = &mut self.slots[actor as usize];
            if slot.live && slot.generation == generation {
                let fade = if slot.fresh { 0.0 } else { fade };
                slot.actor.mixer.advance(now);
                slot.actor.apply(&self.kinds[slot.kind as usize], &change, fade, &self.arguments);
                slot.list(actor, changed);
            }
        }
        self.arguments.clear();
        for &actor in &*changed {
            let slot = &mut self.slots[actor as usize];
            (slot.fresh, slot.listed) = (false, false);
            self.timers.ring_by(actor, slot.actor.next_due());
        }
    }

    /// The actors whose tracks the last update rewrote, each once.
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// The record's time, and its tracks: at least one base track, and then the layers in order.
    pub fn tracks(&self, actor: u32) -> (Time, &[Track]) {
        let mixer = &self.slots[actor as usize].actor.mixer;
        (mixer.time(), mixer.shown())
    }

    fn kind(&self, actor: u32) -> &Kind {
        &self.kinds[self.slots[actor as usize].kind as usize]
    }

    fn request(&mut self, actor: u32, change: Change, fade: f32) -> Result<(), PlayError> {
        Allowed::NotNegative.check("fade", fade)?;
        self.requests.push(Request { actor, generation: self.slots[actor as usize].generation, change, fade });
        Ok(())
    }
}

impl Slot {
    fn list(&mut self, actor: u32, changed: &mut Vec<u32>) {
        if self.live && !self.listed {
            self.listed = true;
            changed.push(actor);
        }
    }
}

fn lane(index: usize) -> Result<u8, PlayError> {
    if index < LAYERS { Ok(index as u8 + 1) } else { Err(PlayError::NoSuchLayer { index, count: LAYERS }) }
}

/// Checks a blend's weights, and gives what turns one into its share of their sum.
fn sharing(mut weights: impl Iterator<Item = f32>) -> Result<impl Fn(f32) -> f32, PlayError> {
    let sum = weights
        .try_fold(0.0, |sum, weight| Allowed::NotNegative.check("weight", weight).map(|()| sum + f64::from(weight)))?;
    if sum > 0.0 { Ok(move |weight| (f64::from(weight) / sum) as f32) } else { Err(PlayError::NoWeight) }
}
