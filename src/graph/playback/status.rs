//! An actor's playback as a caller can read it.

use super::actor::Actor;
use super::kind::Kind;
use crate::graph::condition::{Declared, Type};
use crate::pose::track::{ONE, Time, phase_at};

/// What an actor was playing at the last update, for a debug panel.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// `None` with no graph, or while the caller plays clips of its own.
    pub state: Option<String>,
    /// The graph's, in the order of their declaration.
    pub parameters: Vec<(String, Value)>,
    /// The base tracks, and then the layers in order.
    pub tracks: Vec<TrackStatus>,
}

/// What a parameter is set to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A float.
    Float(f32),
    /// A bool.
    Bool(bool),
    /// A trigger, and whether a transition is waiting to use it.
    Trigger(bool),
}

/// One clip that an actor plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackStatus {
    /// Its name, or `None` for the rest pose.
    pub clip: Option<String>,
    /// `None` in the base pose.
    pub layer: Option<usize>,
    /// Its share of the base pose, or its layer's weight.
    pub weight: f32,
    /// From 0 at the clip's start to 1 at its end.
    pub phase: f32,
    /// 1 is the clip's own speed.
    pub rate: f32,
}

impl Status {
    pub(super) fn new(kind: &Kind, actor: &Actor, now: Time) -> Self {
        let elapsed = now.since(actor.mixer.time);
        let tracks = actor.mixer.iter_shown().map(|(track, tag)| TrackStatus {
            clip: kind.clip_of(track).map(|(_, clip)| clip.name.clone()),
            layer: usize::from(tag.lane).checked_sub(1),
            weight: actor.mixer.share(track, elapsed),
            phase: (f64::from(phase_at(track, elapsed)) / ONE) as f32,
            rate: kind.clip_of(track).map_or(0.0, |(_, clip)| track.rate * clip.seconds),
        });
        let mut status = Self { tracks: tracks.collect(), ..Self::default() };
        if let (Some(progress), Some(rules)) = (&actor.progress, &kind.rules) {
            let value = |index: usize, parameter: &Declared| match parameter.of {
                Type::Float => Value::Float(progress.values[index]),
                Type::Bool => Value::Bool(progress.values[index] != 0.0),
                Type::Trigger => Value::Trigger(progress.triggers() & (1 << index) != 0),
            };
            let parameters = rules.parameters.iter().enumerate();
            status.parameters = parameters.map(|(index, each)| (each.name.clone(), value(index, each))).collect();
            status.state = progress.state().map(|state| rules.machines[0].nodes[usize::from(state)].name.clone());
        }
        status
    }
}
