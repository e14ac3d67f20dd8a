//! What a caller can ask of an actor. Each request is checked here, so that an update can't fail.

use super::animator::{Animator, Request};
use super::change::Change;
use super::drive::Drive;
use super::kind::Kind;
use super::snapshot::Playback;
use crate::error::CrowdError;
use crate::graph::allowed::Allowed;
use crate::graph::{Layer, Parameter, Play, PlayError, RootMotion, StateId, Trigger};
use crate::pose::track::{BASE_TRACKS, LAYERS, ONE};

impl Animator {
    /// Fades to some clips, each with its own clock.
    pub fn blend(&mut self, actor: u32, plays: &[Play], fade: f32) -> Result<(), CrowdError> {
        CrowdError::check_count("clips in a blend", plays.len(), BASE_TRACKS)?;
        plays.iter().try_for_each(|play| self.kind(actor).check(play))?;
        let share = sharing(plays.iter().map(|play| play.weight))?;
        let start = self.arguments.plays.len() as u32;
        self.request(actor, Change::Blend { plays: start..start + plays.len() as u32 }, fade)?;
        self.arguments.plays.extend(plays.iter().map(|play| play.weight(share(play.weight))));
        self.headers[actor as usize].blended = plays.len() as u8;
        Ok(())
    }

    /// Gives the last blend's clips new weights. Their clocks run on.
    pub fn set_weights(&mut self, actor: u32, weights: &[f32], fade: f32) -> Result<(), CrowdError> {
        match usize::from(self.headers[actor as usize].blended) {
            0 => return Err(PlayError::NoBlend.into()),
            clips if clips != weights.len() => {
                return Err(PlayError::WeightCount { weights: weights.len(), clips }.into());
            }
            _ => {}
        }
        let share = sharing(weights.iter().copied())?;
        let start = self.arguments.weights.len() as u32;
        self.request(actor, Change::Weights { weights: start..start + weights.len() as u32 }, fade)?;
        self.arguments.weights.extend(weights.iter().map(|&weight| share(weight)));
        Ok(())
    }

    /// Sets the base's rate, and scales the layers'. 0 is a pause.
    pub fn set_rate(&mut self, actor: u32, rate: f32) -> Result<(), CrowdError> {
        self.check_rate(actor, rate).map(|()| self.queue(actor, Change::Rate(rate), 0.0))
    }

    /// Replaces the rate of each of the last blend's clips. While a graph runs the actor, it scales its states' rates.
    pub fn set_base_rate(&mut self, actor: u32, rate: f32) -> Result<(), CrowdError> {
        self.check_rate(actor, rate).map(|()| self.queue(actor, Change::BaseRate(rate), 0.0))
    }

    fn check_rate(&self, actor: u32, rate: f32) -> Result<(), CrowdError> {
        match (self.headers[actor as usize].blended, &self.kind(actor).rules) {
            (0, None) => Err(PlayError::NoBlend.into()),
            (0, Some(_)) => Allowed::NotNegative.check_request("a rate of a graph", rate),
            _ => Allowed::Finite.check_request("a rate", rate),
        }
    }

    /// Fades a layer from what it plays to another clip.
    pub fn layer(&mut self, actor: u32, index: usize, layer: Layer, fade: f32) -> Result<(), CrowdError> {
        let (lane, kind) = (self.lane(actor, index)?, self.kind(actor));
        kind.check(&layer.play)?;
        layer.mask.map_or(Ok(()), |mask| kind.check_owner("mask", mask.owner))?;
        Allowed::Share.check_request("a layer's weight", layer.play.weight)?;
        self.request(actor, Change::Layer { lane, layer: self.arguments.layers.len() as u32 }, fade)?;
        self.arguments.layers.push(layer);
        self.headers[actor as usize].filled |= 1 << lane;
        Ok(())
    }

    /// At a weight of 0 the layer leaves the record, and its clock runs on.
    pub fn set_layer_weight(&mut self, actor: u32, index: usize, weight: f32, fade: f32) -> Result<(), CrowdError> {
        let lane = self.lane(actor, index)?;
        Allowed::Share.check_request("a layer's weight", weight)?;
        if self.headers[actor as usize].filled & (1 << lane) == 0 {
            return Err(PlayError::EmptyLayer { index }.into());
        }
        self.request(actor, Change::LayerWeight { lane, weight }, fade)
    }

    /// Fades a layer out, if it plays anything.
    pub fn clear_layer(&mut self, actor: u32, index: usize, fade: f32) -> Result<(), CrowdError> {
        let lane = self.lane(actor, index)?;
        self.request(actor, Change::ClearLayer { lane }, fade)?;
        self.headers[actor as usize].filled &= !(1 << lane);
        Ok(())
    }

    /// Jumps the base clips to a phase, from 0 to 1. No event is crossed, and no root motion made.
    pub fn set_phase(&mut self, actor: u32, phase: f32) -> Result<(), CrowdError> {
        Allowed::Share.check_request("a phase", phase)?;
        self.request(actor, Change::Phase((f64::from(phase) * ONE) as u32), 0.0)
    }

    /// Overrides the root motion of all that the base plays, now and later. `None` goes back to each clip's own.
    pub fn set_root_motion(&mut self, actor: u32, root_motion: Option<RootMotion>) {
        self.queue(actor, Change::RootMotion(root_motion), 0.0);
    }

    /// Starts or stops reporting the actor's events.
    pub fn listen(&mut self, actor: u32, listens: bool) {
        self.queue(actor, Change::Listen(listens), 0.0);
    }

    /// Makes a driven actor's next step count from the last update, where the caller has just placed it.
    pub fn rebase_drive(&mut self, actor: u32) {
        if let Some(drive) = &mut self.slots[actor as usize].actor.drive {
            **drive = Drive::starting(self.now);
        }
        self.queue(actor, Change::Step, 0.0);
    }

    /// Drops the root motion that an actor makes until the next update, which places it anew.
    pub fn forget_drive(&mut self, actor: u32) {
        self.queue(actor, Change::Teleport, 0.0);
    }

    pub fn set<T: Into<f32>>(&mut self, actor: u32, parameter: Parameter<T>, value: T) -> Result<(), CrowdError> {
        let value = value.into();
        self.kind(actor).check_graph("parameter", parameter.graph)?;
        Allowed::Finite.check_request("a parameter's value", value)?;
        self.queue(actor, Change::Set { parameter: parameter.index, value }, 0.0);
        Ok(())
    }

    pub fn trigger(&mut self, actor: u32, trigger: Trigger) -> Result<(), CrowdError> {
        self.kind(actor).check_graph("trigger", trigger.graph)?;
        self.request(actor, Change::Trigger { parameter: trigger.index }, 0.0)
    }

    /// Fades to a state with no transition. It also hands the base back to the graph after a blend.
    pub fn enter(&mut self, actor: u32, state: StateId, fade: f32) -> Result<(), CrowdError> {
        self.kind(actor).check_graph("state", state.graph)?;
        self.request(actor, Change::Enter { state: state.index }, fade)?;
        self.headers[actor as usize].blended = 0;
        Ok(())
    }

    /// As of the last update: requests since then aren't in it.
    pub fn snapshot(&self, actor: u32) -> Playback {
        Playback { owner: self.kind(actor).owner, time: self.now, actor: self.slots[actor as usize].actor.clone() }
    }

    pub fn restore(&mut self, actor: u32, snapshot: &Playback) -> Result<(), CrowdError> {
        self.kind(actor).check_owner("snapshot", snapshot.owner)?;
        self.queue(actor, Change::Restore { snapshot: self.arguments.snapshots.len() as u32 }, 0.0);
        self.arguments.snapshots.push(snapshot.clone());
        self.headers[actor as usize].describe(&snapshot.actor);
        Ok(())
    }

    pub(super) fn kind(&self, actor: u32) -> &Kind {
        &self.kinds[self.headers[actor as usize].kind as usize]
    }

    /// The lane of a layer that the caller may use.
    fn lane(&self, actor: u32, index: usize) -> Result<u8, CrowdError> {
        match self.kind(actor).rules.as_ref().map_or(0, |rules| rules.machines.len() - 1) {
            count if index < count => Err(PlayError::GraphLayer { index, count }.into()),
            _ if index >= LAYERS => Err(PlayError::NoSuchLayer { index, count: LAYERS }.into()),
            _ => Ok(index as u8 + 1),
        }
    }

    pub(super) fn request(&mut self, actor: u32, change: Change, fade: f32) -> Result<(), CrowdError> {
        Allowed::NotNegative.check_request("a fade", fade)?;
        self.queue(actor, change, fade);
        Ok(())
    }

    fn queue(&mut self, actor: u32, change: Change, fade: f32) {
        self.requests.push(Request { actor, generation: self.headers[actor as usize].generation, change, fade });
    }
}

/// Checks a blend's weights, and gives what turns one into its share of their sum.
fn sharing(mut weights: impl Iterator<Item = f32>) -> Result<impl Fn(f32) -> f32, CrowdError> {
    let sum = weights.try_fold(0.0, |sum, weight| {
        Allowed::NotNegative.check_request("a weight", weight).map(|()| sum + f64::from(weight))
    })?;
    if sum > 0.0 { Ok(move |weight| (f64::from(weight) / sum) as f32) } else { Err(PlayError::NoWeight.into()) }
}
