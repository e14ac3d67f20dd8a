//! Entities that an actor's joint carries.

use std::borrow::Cow;

use bevy::prelude::*;
use throng::{ActorId, JointId};

use crate::actor::{Actor, InCrowd};
use crate::convert;
use crate::crowd::Throng;
use crate::error::{Cause, Errors};

/// Has a joint of the entity's parent carry it. The parent is an [`Actor`], and hides or despawns it as it does any child.
///
/// A mesh, a light or a camera gets its `Transform` written in each frame, from a pose that is computed on the CPU. An
/// actor rides on the GPU at no such cost, and its `Transform` is written only if it has children.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct OnJoint {
    /// Its name, or a part of the name that no other has.
    pub joint: Cow<'static, str>,
    /// In the joint's space.
    pub offset: Transform,
}

impl OnJoint {
    /// With no offset.
    pub fn new(joint: impl Into<Cow<'static, str>>) -> Self {
        Self { joint: joint.into(), offset: Transform::IDENTITY }
    }

    /// Sets the offset.
    #[must_use]
    pub fn offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

/// The joint that an [`OnJoint`] has found.
#[derive(Component)]
pub(crate) struct Seat {
    pub carrier: ActorId,
    pub joint: JointId,
}

/// A seat is taken again when either actor, the parent or the joint has changed.
pub(crate) fn mount(
    riders: Query<(Entity, Ref<OnJoint>, Option<Ref<ChildOf>>, Option<Ref<InCrowd>>, Option<&Seat>)>,
    carriers: Query<Option<Ref<InCrowd>>, With<Actor>>,
    mut throng: ResMut<Throng>,
    mut commands: Commands,
    mut errors: Errors,
) {
    for (entity, on_joint, parent, actor, seat) in &riders {
        let carrier = parent.as_ref().and_then(|parent| carriers.get(parent.parent()).ok());
        let is_new = on_joint.is_changed() || parent.as_ref().is_some_and(Ref::is_changed);
        let Some(Some(carrier)) = carrier else {
            if carrier.is_none() && (is_new || seat.is_some()) {
                errors.report(entity, Cause::NoCarrier);
            }
            if seat.is_some() {
                commands.entity(entity).try_remove::<Seat>();
            }
            continue;
        };
        if is_new || carrier.is_changed() || actor.as_ref().is_some_and(Ref::is_changed) {
            match errors.check(entity, take_seat(&mut throng, &carrier, &on_joint, actor.as_deref())) {
                Some(seat) => commands.entity(entity).try_insert(seat),
                None => commands.entity(entity).try_remove::<Seat>(),
            };
        }
    }
}

fn take_seat(throng: &mut Throng, carrier: &InCrowd, on: &OnJoint, rider: Option<&InCrowd>) -> Result<Seat, Cause> {
    let seat = Seat { carrier: carrier.id(), joint: throng.joint(carrier.kind(), &on.joint)? };
    if let Some(rider) = rider {
        throng.actor(rider.id())?.ride(seat.carrier, seat.joint, convert::placement(on.offset))?;
    }
    Ok(seat)
}

/// An actor that no longer rides goes where its entity's transform says.
pub(crate) fn dismount(
    mut removed: RemovedComponents<OnJoint>,
    mut riders: Query<(Option<&InCrowd>, &mut GlobalTransform), Without<OnJoint>>,
    mut throng: ResMut<Throng>,
    mut commands: Commands,
) {
    for entity in removed.read() {
        let Ok((actor, mut transform)) = riders.get_mut(entity) else { continue };
        commands.entity(entity).try_remove::<Seat>();
        if let Some(Ok(mut actor)) = actor.map(|actor| throng.actor(actor.id())) {
            actor.dismount();
            transform.set_changed();
        }
    }
}
