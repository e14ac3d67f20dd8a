//! Gives actors their entities' transforms and visibility.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::actor::InCrowd;
use crate::convert;
use crate::crowd::Throng;
use crate::error::{Cause, Errors};
use crate::riding::{OnJoint, Seat};

/// How far the scales along a transform's axes may differ, as a share. Rounding in a hierarchy stays well under it.
const EVEN: f32 = 1e-3;

pub(crate) fn place(
    actors: Query<
        (Entity, &InCrowd, &GlobalTransform),
        (Or<(Changed<GlobalTransform>, Changed<InCrowd>)>, Without<OnJoint>),
    >,
    mut throng: ResMut<Throng>,
    mut errors: Errors,
) {
    for (entity, actor, transform) in actors.iter().filter(|(_, _, transform)| !is_shrunk(transform)) {
        let transform = transform.compute_transform();
        if transform.scale.max_element() - transform.scale.min_element() > EVEN * transform.scale.y {
            errors.report(entity, Cause::UnevenScale);
        }
        let placement = convert::placement(transform);
        errors.check(entity, throng.actor(actor.id()).and_then(|mut actor| actor.place(placement).map(drop)));
    }
}

/// Scaling to nothing is a usual way to make something vanish, and so no error.
fn is_shrunk(transform: &GlobalTransform) -> bool {
    transform.affine().matrix3.determinant().abs() < f32::MIN_POSITIVE
}

/// Whether the plugin last had an actor shown. It is kept so that a move doesn't touch an actor that was hidden by hand.
#[derive(Component, PartialEq)]
pub(crate) struct Shown(bool);

impl Default for Shown {
    fn default() -> Self {
        Self(true)
    }
}

pub(crate) fn show(
    mut actors: Query<
        (Ref<InCrowd>, &mut Shown, &GlobalTransform, &InheritedVisibility, Has<OnJoint>, Has<Seat>),
        Or<(Changed<GlobalTransform>, Changed<InheritedVisibility>, Changed<InCrowd>, Changed<Shown>, Changed<Seat>)>,
    >,
    mut throng: ResMut<Throng>,
) {
    for (actor, mut shown, transform, visibility, rides, is_seated) in &mut actors {
        let has_place = if rides { is_seated } else { transform.affine().is_finite() && !is_shrunk(transform) };
        let is_shown = visibility.get() && has_place;
        if (shown.set_if_neq(Shown(is_shown)) || actor.is_changed() && !is_shown)
            && let Ok(mut actor) = throng.actor(actor.id())
        {
            actor.set_visible(is_shown);
        }
    }
}

/// No query finds a disabled entity.
pub(crate) fn hide_disabled(
    disabled: On<Add<Disabled>>,
    mut actors: Query<(&InCrowd, &mut Shown), Allow<Disabled>>,
    throng: Option<ResMut<Throng>>,
) {
    if let (Ok((actor, mut shown)), Some(mut throng)) = (actors.get_mut(disabled.entity), throng)
        && let Ok(mut actor) = throng.actor(actor.id())
    {
        actor.set_visible(false);
        shown.0 = false;
    }
}

/// The loss of a component is no change that a query finds, so this makes one for [`show`].
pub(crate) fn look_again(removed: On<Remove<(Seat, Disabled)>>, mut actors: Query<&mut Shown, Allow<Disabled>>) {
    if let Ok(mut shown) = actors.get_mut(removed.entity) {
        shown.set_changed();
    }
}
