//! Running actors by their graphs, and hearing their clips' events.

use super::actor_mut::ActorMut;
use crate::error::CrowdError;
use crate::graph::{Parameter, StateId, Trigger};

impl ActorMut<'_> {
    /// Sets a float or bool parameter of its graph.
    pub fn set<T: Into<f32>>(&mut self, parameter: Parameter<T>, value: T) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set(self.slot, parameter, value)?;
        Ok(self)
    }

    /// Sets a trigger of its graph. It lasts for one update, unless a transition that only lacks time waits to use it.
    pub fn trigger(&mut self, trigger: Trigger) -> Result<&mut Self, CrowdError> {
        self.actors.animator.trigger(self.slot, trigger)?;
        Ok(self)
    }

    /// Fades to a state, with no need of a transition. After [`Self::play`], this hands the actor back to its graph.
    pub fn enter(&mut self, state: StateId, fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.enter(self.slot, state, fade)?;
        Ok(self)
    }

    /// Jumps what it plays to a phase, from 0 to 1. Give each new actor its own, or they will all march in step.
    ///
    /// It also goes for a state that the parameters set before it lead to at once. For a new actor, their order is free.
    pub fn set_phase(&mut self, phase: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set_phase(self.slot, phase)?;
        Ok(self)
    }

    /// Starts or stops listing its events in [`Crowd::events`](crate::Crowd::events). An actor that doesn't subscribe costs nothing.
    pub fn subscribe(&mut self, subscribed: bool) -> &mut Self {
        self.actors.animator.listen(self.slot, subscribed);
        self
    }
}
