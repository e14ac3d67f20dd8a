//! Keeps an actor in the crowd for each entity that asks for one.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{ActorId, KindId, Placement};

use crate::crowd::Throng;
use crate::error::{Errors, ThrongError};
use crate::model::Model;

/// Makes an entity a character of the crowd, once its model is loaded. It faces +Z, as glTF's do.
///
/// It follows the entity's `GlobalTransform` and `Visibility`, and leaves with the entity or with this component.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
#[component(on_remove = leave)]
pub struct Actor(pub Handle<Model>);

/// The plugin gives this to an [`Actor`] that has joined the crowd, and gives a new one whenever its model changes.
///
/// Observe `Add<InCrowd>` to direct it before it is first drawn.
#[derive(Component, Debug)]
#[component(immutable, on_discard = despawn)]
pub struct InCrowd {
    id: ActorId,
    kind: KindId,
}

impl InCrowd {
    /// For [`Crowd::actor`](throng::Crowd::actor) and the crowd's queries.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// For finding its clips and joints.
    pub fn kind(&self) -> KindId {
        self.kind
    }
}

/// How far through its clips an actor starts, in cycles. Give each its own, or they march in step.
///
/// A change makes it jump there.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Phase(pub f32);

fn leave(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<InCrowd>();
}

fn despawn(mut world: DeferredWorld, context: HookContext) {
    if let Some(id) = world.get::<InCrowd>(context.entity).map(InCrowd::id)
        && let Some(mut throng) = world.get_resource_mut::<Throng>()
    {
        throng.entities.remove(&id);
        // It fails only if the actor has gone already, as with its kind.
        throng.despawn(id).ok();
    }
}

pub(crate) fn change_models(
    actors: Query<(Entity, &Actor, &InCrowd), Changed<Actor>>,
    throng: Res<Throng>,
    mut commands: Commands,
) {
    for (entity, _, _) in actors.iter().filter(|(_, model, actor)| throng.kind(&model.0) != Some(actor.kind)) {
        commands.entity(entity).try_remove::<InCrowd>();
    }
}

/// It changes the world at once, so that no actor is left behind by an entity that a command despawns meanwhile.
pub(crate) fn spawn(world: &mut World, waiting: &mut QueryState<(Entity, &Actor), Without<InCrowd>>) {
    let throng = world.resource::<Throng>();
    let ready =
        Vec::from_iter(waiting.iter(world).filter_map(|(entity, model)| Some((entity, throng.kind(&model.0)?))));
    for (entity, kind) in ready {
        // An observer of an earlier one may have despawned it.
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        let owner = entity.id();
        let mut throng = entity.resource_mut::<Throng>();
        match throng.spawn(kind, Placement::default()) {
            Ok(id) => {
                throng.entities.insert(id, owner);
                entity.insert(InCrowd { id, kind });
            }
            Err(error) => drop(world.write_message(ThrongError { entity: Some(owner), cause: error.into() })),
        }
    }
}

pub(crate) fn set_phases(
    actors: Query<(Entity, &InCrowd, &Phase), Or<(Changed<Phase>, Changed<InCrowd>)>>,
    mut throng: ResMut<Throng>,
    mut errors: Errors,
) {
    for (entity, actor, phase) in &actors {
        let phase = phase.rem_euclid(1.0);
        errors.check(entity, throng.actor(actor.id).and_then(|mut actor| actor.set_phase(phase).map(drop)));
    }
}
