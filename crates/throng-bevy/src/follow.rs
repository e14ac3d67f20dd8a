//! Moves entities to where the crowd has just put their joints or their actors.
//!
//! Bevy has propagated its transforms by then, so this does that for them too, and they are never a frame behind.

use bevy::prelude::*;

use crate::actor::InCrowd;
use crate::convert;
use crate::crowd::Throng;
use crate::riding::{OnJoint, Seat};

/// Has an entity's `Transform` follow its actor, for one that a graph's `root_motion = "drive"` moves.
///
/// You may still change the transform, and the actor goes on from there.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct RootMotion;

type Transforms<'w, 's> = Query<'w, 's, (&'static mut Transform, &'static mut GlobalTransform)>;

pub(crate) fn follow(
    driven: Query<(Entity, &InCrowd), (With<RootMotion>, Without<OnJoint>)>,
    riders: Query<(Entity, &Seat, &OnJoint), Or<(Without<InCrowd>, With<Children>)>>,
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    mut transforms: Transforms,
    throng: Res<Throng>,
) {
    let driven = driven
        .iter()
        .filter_map(|(entity, actor)| Some((entity, convert::global_transform(throng.transform(actor.id()).ok()?))));
    let riders = riders.iter().filter_map(|(entity, seat, on_joint)| {
        let joint = convert::global_transform(throng.joint_transform(seat.carrier, seat.joint).ok()?);
        Some((entity, joint * on_joint.offset))
    });
    let mut moves = Vec::from_iter(driven.chain(riders));
    moves.sort_by_cached_key(|&(entity, _)| parents.iter_ancestors(entity).count());
    for (entity, wanted) in moves {
        let above = parent_transform(entity, &parents, &transforms);
        let relative = wanted.reparented_to(&above);
        // Nothing can be said relative to a parent that is scaled to nothing.
        if let Some((mut local, mut global)) = transforms.get_mut(entity).ok().filter(|_| relative.is_finite()) {
            local.set_if_neq(relative);
            global.set_if_neq(wanted);
        }
        for below in children.iter_descendants(entity) {
            let above = parent_transform(below, &parents, &transforms);
            if let Ok((local, mut global)) = transforms.get_mut(below) {
                global.set_if_neq(above * *local);
            }
        }
    }
}

fn parent_transform(entity: Entity, parents: &Query<&ChildOf>, transforms: &Transforms) -> GlobalTransform {
    let parent = parents.get(entity).and_then(|parent| transforms.get(parent.parent()));
    parent.map_or(GlobalTransform::IDENTITY, |(_, global)| *global)
}
