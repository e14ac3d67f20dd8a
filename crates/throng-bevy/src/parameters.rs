//! Components that set the parameters and the triggers of an actor's graph.

use std::collections::HashMap;

use bevy::prelude::*;
use throng::graph::{Graph, GraphError, Parameter};
use throng::{ActorMut, CrowdError, KindId};

use crate::actor::InCrowd;
use crate::crowd::Throng;
use crate::error::{Cause, Errors};
use crate::plugin::ThrongSystems;

/// The graph's `speed`, in the model's own units a second. With [`Graph::auto`], it chooses among idle, walk and run.
///
/// It doesn't move the entity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Speed(pub f32);

/// `f32` or `bool`.
pub trait ParameterValue: Into<f32> + Copy + Send + Sync + 'static {
    /// The graph's parameter of this type.
    fn find(graph: &Graph, name: &str) -> Result<Parameter<Self>, GraphError>;
}

impl ParameterValue for f32 {
    fn find(graph: &Graph, name: &str) -> Result<Parameter<Self>, GraphError> {
        graph.float(name)
    }
}

impl ParameterValue for bool {
    fn find(graph: &Graph, name: &str) -> Result<Parameter<Self>, GraphError> {
        graph.bool(name)
    }
}

/// Has a game's own components drive its actors' graphs. A name is looked up once for each model.
///
/// ```
/// # use bevy::prelude::*;
/// use throng_bevy::GraphAppExt;
///
/// #[derive(Component)]
/// struct Health(f32);
/// #[derive(Component)]
/// struct Fire;
///
/// # let mut app = App::new();
/// app.add_graph_parameter("health", |health: &Health| health.0).add_graph_trigger::<Fire>("fire");
/// ```
pub trait GraphAppExt {
    /// Sets a parameter whenever an actor's `C` is inserted or changed. Without the component, it keeps its last value.
    fn add_graph_parameter<C: Component, T: ParameterValue>(
        &mut self,
        name: &'static str,
        value: fn(&C) -> T,
    ) -> &mut Self;

    /// Sets a trigger whenever an actor's `C` is inserted, inserted again or changed.
    fn add_graph_trigger<C: Component>(&mut self, name: &'static str) -> &mut Self;
}

impl GraphAppExt for App {
    fn add_graph_parameter<C: Component, T: ParameterValue>(
        &mut self,
        name: &'static str,
        value: fn(&C) -> T,
    ) -> &mut Self {
        bind(self, name, T::find, move |actor, parameter, from: Ref<C>| actor.set(parameter, value(&from)).map(drop))
    }

    fn add_graph_trigger<C: Component>(&mut self, name: &'static str) -> &mut Self {
        // One that is still there from long ago must not fire when the actor gets another model.
        bind(self, name, Graph::trigger, |actor, trigger, from: Ref<C>| match from.is_changed() {
            true => actor.trigger(trigger).map(drop),
            false => Ok(()),
        })
    }
}

fn bind<'a, C: Component, Handle: Copy + Send + 'static>(
    app: &'a mut App,
    name: &'static str,
    find: fn(&Graph, &str) -> Result<Handle, GraphError>,
    apply: impl Fn(&mut ActorMut, Handle, Ref<C>) -> Result<(), CrowdError> + Send + Sync + 'static,
) -> &'a mut App {
    let system = move |actors: Query<(Entity, &InCrowd, Ref<C>), Or<(Changed<C>, Changed<InCrowd>)>>,
                       mut handles: Local<HashMap<KindId, Option<Handle>>>,
                       mut throng: ResMut<Throng>,
                       mut errors: Errors| {
        for (entity, actor, component) in &actors {
            let look_up = || -> Result<Handle, Cause> {
                Ok(find(&throng.graph(actor.kind())?.ok_or(Cause::NoGraph(name))?, name)?)
            };
            if let Some(handle) = *handles.entry(actor.kind()).or_insert_with(|| errors.check(entity, look_up())) {
                errors.check(entity, throng.actor(actor.id()).and_then(|mut it| apply(&mut it, handle, component)));
            }
        }
    };
    app.add_systems(PostUpdate, system.in_set(ThrongSystems::Direct))
}
