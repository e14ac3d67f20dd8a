//! Running actors by their graphs, and hearing their clips' events.

use std::sync::Arc;

use super::{ActorId, ActorMut, Crowd, CrowdError};
use crate::graph::{ClipId, Parameter, StateId, Status, Trigger};

/// An actor's clip has passed one of its events.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// It may have been despawned since the update.
    pub actor: ActorId,
    /// As the clip or the graph gives it.
    pub name: Arc<str>,
    /// Exactly when, on the caller's clock.
    pub seconds: f64,
    /// The clip that has the event.
    pub clip: ClipId,
    /// `None` in the base pose.
    pub layer: Option<usize>,
    /// The clip's share of the base pose, or its layer's weight. It is near 0 at the start of a fade.
    pub weight: f32,
}

impl ActorMut<'_> {
    /// Sets a float or bool parameter of its graph.
    pub fn set<T: Into<f32>>(&mut self, parameter: Parameter<T>, value: T) -> Result<&mut Self, CrowdError> {
        self.crowd.director.set(self.slot, parameter, value)?;
        Ok(self)
    }

    /// Sets a trigger of its graph. It lasts for one update, unless a transition that only lacks time waits to use it.
    pub fn trigger(&mut self, trigger: Trigger) -> Result<&mut Self, CrowdError> {
        self.crowd.director.trigger(self.slot, trigger)?;
        Ok(self)
    }

    /// Fades to a state, with no need of a transition. After [`Self::play`], this hands the actor back to its graph.
    pub fn enter(&mut self, state: StateId, fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.enter(self.slot, state, fade)?;
        Ok(self)
    }

    /// Jumps what it plays to a phase, from 0 to 1. Give each new actor its own, or they will all march in step.
    pub fn set_phase(&mut self, phase: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.set_phase(self.slot, phase)?;
        Ok(self)
    }

    /// Starts or stops listing its events in [`Crowd::events`]. An actor that doesn't subscribe costs nothing.
    pub fn subscribe(&mut self, subscribed: bool) -> &mut Self {
        self.crowd.director.listen(self.slot, subscribed);
        self
    }
}

impl Crowd {
    /// Sets a parameter for many actors. A bad pair spoils no other: they are all tried, and the first error is returned.
    pub fn set_many<T: Into<f32> + Copy>(
        &mut self,
        parameter: Parameter<T>,
        values: impl IntoIterator<Item = (ActorId, T)>,
    ) -> Result<(), CrowdError> {
        let mut result = Ok(());
        for (actor, value) in values {
            result = result.and(self.actor(actor).and_then(|mut actor| actor.set(parameter, value).map(drop)));
        }
        result
    }

    /// What happened to subscribed actors between the last two updates, in order of time.
    ///
    /// To hear when a held clip is over, give it [an event](crate::graph::GraphBuilder::event) at its end.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, actor: throng::ActorId) -> Result<(), throng::CrowdError> {
    /// crowd.actor(actor)?.subscribe(true);
    /// // After each update. The copy leaves the crowd free to be changed.
    /// for event in crowd.events().to_vec() {
    ///     if &*event.name == "down" {
    ///         crowd.despawn(event.actor)?;
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// An actor's state at the last update. `None` with no graph, or while it plays clips of the caller's.
    pub fn state(&self, actor: ActorId) -> Result<Option<StateId>, CrowdError> {
        Ok(self.director.state(self.roster.find(actor)?))
    }

    /// An actor's state, parameters and tracks at the last update.
    pub fn status(&self, actor: ActorId) -> Result<Status, CrowdError> {
        Ok(self.director.status(self.roster.find(actor)?))
    }

    /// Names the update's events by their actors, while the slots still hold those.
    pub(super) fn gather_events(&mut self) {
        self.events.clear();
        for crossing in self.director.crossings() {
            let clip = ClipId { owner: self.kind_of(crossing.actor).owner, index: crossing.clip as u32 };
            self.events.push(Event {
                actor: self.roster.id(crossing.actor),
                name: crossing.name.clone(),
                seconds: self.clock.seconds_at(crossing.time),
                clip,
                layer: crossing.layer,
                weight: crossing.weight,
            });
        }
    }
}

#[cfg(test)]
mod tests;
