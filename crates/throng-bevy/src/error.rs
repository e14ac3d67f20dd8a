//! What the plugin couldn't do, and why.

use std::collections::HashSet;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::CrowdError;
use throng::graph::GraphError;

/// After this many different causes, the log starts again, so that it has a bound.
const REMEMBERED: usize = 256;

/// Something that the plugin couldn't do. All else goes on. Each cause is also logged, once.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ThrongError {
    /// The one that it concerns, if there is one.
    pub entity: Option<Entity>,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The crowd refused a request.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    /// The actor's graph has no parameter or trigger of a component's name and type.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A simulation refused a request.
    #[error(transparent)]
    Sim(#[from] throng::sim::SimError),
    /// A component sets a parameter of an actor that has no graph.
    #[error("\"{0}\" can't be set, because the actor's model has no graph")]
    NoGraph(&'static str),
    /// An actor was stretched or mirrored.
    #[error("an actor's scale must be above 0 and the same along all axes, so only the size of its y is used")]
    UnevenScale,
    /// An [`OnJoint`](crate::OnJoint) has nothing to ride.
    #[error("an entity with `OnJoint` must be the child of one with `Actor`")]
    NoCarrier,
    /// Walkers have nobody to look like.
    #[error("`Walkers` needs at least one model")]
    NoModels,
    /// Some cameras don't see the crowd.
    #[error(
        "{active} cameras are active, and only the first {limit} see the crowd. Put the others on another render layer"
    )]
    TooManyCameras {
        /// How many are on the crowd's layers.
        active: usize,
        /// How many can be.
        limit: usize,
    },
    /// The device can't draw a crowd with Bevy's lights.
    #[error("the device allows {has} {what}, and a crowd in Bevy needs {needs}")]
    WeakDevice {
        /// Which limit it is.
        what: &'static str,
        /// The device's.
        has: u32,
        /// The least that will do.
        needs: u32,
    },
}

#[derive(SystemParam)]
pub(crate) struct Errors<'w>(MessageWriter<'w, ThrongError>);

impl Errors<'_> {
    pub fn report(&mut self, entity: impl Into<Option<Entity>>, cause: impl Into<Cause>) {
        self.0.write(ThrongError { entity: entity.into(), cause: cause.into() });
    }

    /// Reports an error, and gives a value.
    pub fn check<T>(&mut self, entity: impl Into<Option<Entity>>, result: Result<T, impl Into<Cause>>) -> Option<T> {
        result.map_err(|cause| self.report(entity, cause)).ok()
    }
}

/// A mistake is often the same for a whole crowd, and in every frame.
pub(crate) fn log(mut errors: MessageReader<ThrongError>, mut logged: Local<HashSet<String>>) {
    for ThrongError { entity, cause } in errors.read() {
        if logged.len() > REMEMBERED {
            logged.clear();
        }
        if logged.insert(cause.to_string()) {
            error!("{}{cause}", entity.map(|entity| format!("entity {entity}: ")).unwrap_or_default());
        }
    }
}
