//! The events of clips, as messages.

use std::sync::Arc;

use bevy::prelude::*;

use crate::actor::InCrowd;
use crate::crowd::Throng;

/// Has an actor report a [`ClipEvent`] for each event that its clips pass. Without it, they cost nothing.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct ClipEvents;

/// An actor's clip passed one of its events in the last frame that was drawn. They come in order of time.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// Whose clip it was.
    pub entity: Entity,
    /// As the clip or the graph gives it.
    pub name: Arc<str>,
    /// Exactly when, in the elapsed seconds of `Time<Virtual>`.
    pub seconds: f64,
    /// The clip's share of the pose. It is near 0 at the start of a fade.
    pub weight: f32,
    /// `None` in the base pose.
    pub layer: Option<usize>,
}

pub(crate) fn subscribe(
    mut removed: RemovedComponents<ClipEvents>,
    added: Query<Entity, (With<ClipEvents>, Or<(Added<ClipEvents>, Changed<InCrowd>)>)>,
    actors: Query<(&InCrowd, Has<ClipEvents>)>,
    mut throng: ResMut<Throng>,
) {
    for entity in removed.read().chain(&added) {
        if let Ok((actor, listens)) = actors.get(entity)
            && let Ok(mut actor) = throng.actor(actor.id())
        {
            actor.subscribe(listens);
        }
    }
}

pub(crate) fn send(throng: Res<Throng>, mut messages: MessageWriter<ClipEvent>) {
    messages.write_batch(throng.events().iter().filter_map(|event| {
        let &throng::Event { seconds, weight, layer, .. } = event;
        Some(ClipEvent { entity: throng.entity(event.actor)?, name: event.name.clone(), seconds, weight, layer })
    }));
}
