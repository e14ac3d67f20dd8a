//! A finished graph: state machines in which every name has become an index.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use glam::Vec2;

use super::condition::{self, Conditions, Declared, Type};
use super::space::Space;
use super::{GraphError, RootMotion};
use crate::asset::{Character, ClipEvent, names};

/// States, transitions and layers for one character. Clones are cheap.
///
/// Graphs that have the same parameters and states, in the same order, share their handles. So one set of handles serves
/// a crowd of several characters whose graphs come from one description.
#[derive(Clone, Debug)]
pub struct Graph(pub(super) Arc<Rules>);

/// A float or bool parameter of a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter<T> {
    pub(super) graph: u64,
    pub(super) index: u8,
    of: PhantomData<T>,
}

// A derive would ask these of `f32` too.
impl<T: PartialEq> Eq for Parameter<T> {}

impl<T> std::hash::Hash for Parameter<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.graph, self.index).hash(state);
    }
}

/// A trigger of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trigger {
    pub(super) graph: u64,
    pub(super) index: u8,
}

/// A state of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId {
    pub(super) graph: u64,
    pub(super) index: u16,
}

/// Where the forward gaits of a graph's starting state lie, on its speed parameter. Standing still is at 0.
///
/// In [`Graph::auto`], these are the character's units a second. All are 0 if nothing there goes forward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Speeds {
    /// The slowest gait.
    pub walk: f32,
    /// The next one, or the walk if there is no other.
    pub run: f32,
    /// The fastest.
    pub top: f32,
}

#[derive(Debug)]
pub(super) struct Rules {
    /// What its handles carry. See [`interface`].
    pub interface: u64,
    pub fingerprint: u64,
    pub parameters: Vec<Declared>,
    /// The base, and then each layer.
    pub machines: Vec<Machine>,
    pub masks: Vec<Vec<f32>>,
    /// Each with its clip.
    pub events: Vec<(usize, ClipEvent)>,
    pub warnings: Vec<String>,
}

/// What runs one lane of tracks.
#[derive(Debug, Default)]
pub(super) struct Machine {
    pub nodes: Vec<Node>,
    pub start: u16,
    pub from_any: Vec<Edge>,
    /// A track's layer flag and mask.
    pub mode: u32,
    pub mask: u32,
    pub weight: f32,
    pub weight_from: Option<usize>,
}

/// A state.
#[derive(Debug, Default)]
pub(super) struct Node {
    pub name: String,
    /// With no samples, the base rests and a layer is empty.
    pub space: Space,
    /// The parameters along the space's x and y.
    pub axes: [Option<usize>; 2],
    pub is_final: bool,
    pub root_motion: RootMotion,
    /// For a change of weights inside the state.
    pub fade: f32,
    pub exits: Vec<Edge>,
}

/// A transition.
#[derive(Clone, Debug, Default)]
pub(super) struct Edge {
    pub to: u16,
    pub when: Conditions,
    pub at_end: bool,
    pub after: f32,
    pub fade: f32,
}

/// Stands for all of a character that a graph's indices and timings rest on.
pub(super) fn fingerprint(character: &Character) -> u64 {
    let mut hasher = DefaultHasher::new();
    character.skeleton.joints.iter().for_each(|joint| joint.name.hash(&mut hasher));
    character.clips.iter().for_each(|clip| (&clip.name, clip.start.to_bits(), clip.end.to_bits()).hash(&mut hasher));
    hasher.finish()
}

/// Stands for all that gives a handle's index its meaning.
pub(super) fn interface(parameters: &[Declared], states: &[Node]) -> u64 {
    let mut hasher = DefaultHasher::new();
    parameters.len().hash(&mut hasher);
    parameters.iter().for_each(|parameter| (&parameter.name, parameter.of as u8).hash(&mut hasher));
    states.iter().for_each(|state| state.name.hash(&mut hasher));
    hasher.finish()
}

/// The index of the state with exactly this name.
pub(super) fn find_state(nodes: &[Node], name: &str) -> Result<u16, GraphError> {
    let names = nodes.iter().map(|node| node.name.as_str());
    let index = names.clone().position(|each| each == name).ok_or_else(|| names::missing("state", name, names))?;
    Ok(index as u16)
}

impl Graph {
    /// Finds a float parameter.
    pub fn float(&self, name: &str) -> Result<Parameter<f32>, GraphError> {
        Ok(Parameter { graph: self.0.interface, index: self.parameter(name, Type::Float)?, of: PhantomData })
    }

    /// Finds a bool parameter.
    pub fn bool(&self, name: &str) -> Result<Parameter<bool>, GraphError> {
        Ok(Parameter { graph: self.0.interface, index: self.parameter(name, Type::Bool)?, of: PhantomData })
    }

    /// Finds a trigger.
    pub fn trigger(&self, name: &str) -> Result<Trigger, GraphError> {
        Ok(Trigger { graph: self.0.interface, index: self.parameter(name, Type::Trigger)? })
    }

    /// Finds a state.
    pub fn state(&self, name: &str) -> Result<StateId, GraphError> {
        Ok(StateId { graph: self.0.interface, index: find_state(&self.0.machines[0].nodes, name)? })
    }

    /// The names of the states.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.0.machines[0].nodes.iter().map(|node| node.name.as_str())
    }

    /// What had to be guessed about the clips.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The starting state's clips, by their index in the character, and where each lies. A 1D space is along y.
    pub fn samples(&self) -> impl Iterator<Item = (usize, Vec2)> {
        let base = &self.0.machines[0];
        base.nodes[usize::from(base.start)].space.points.iter().map(|point| (point.clip, point.at))
    }

    /// How fast to move actors so that they walk or run.
    pub fn speeds(&self) -> Speeds {
        let mut forward: Vec<_> = self.samples().filter(|(_, at)| at.x.abs() < 0.25 * at.y).map(|at| at.1.y).collect();
        forward.sort_by(f32::total_cmp);
        let nth = |index: usize| forward.get(index).or(forward.last()).copied().unwrap_or(0.0);
        Speeds { walk: nth(0), run: nth(1), top: nth(usize::MAX) }
    }

    /// The weight of each joint in each of the layers' masks. They are a kind's masks from 1.
    pub(crate) fn masks(&self) -> &[Vec<f32>] {
        &self.0.masks
    }

    /// Fails unless the graph was made for a character with these joints and clips.
    pub(crate) fn check(&self, character: &Character) -> Result<(), GraphError> {
        let fits = self.0.fingerprint == fingerprint(character);
        if fits { Ok(()) } else { Err(GraphError::OtherCharacter { character: character.name.clone() }) }
    }

    fn parameter(&self, name: &str, of: Type) -> Result<u8, GraphError> {
        Ok(condition::find(&self.0.parameters, name, &[of])? as u8)
    }
}
