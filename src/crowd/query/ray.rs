//! Where a ray enters boxes, cylinders and bodies.

use glam::{Affine3A, DAffine3, DVec3, Vec3A, Vec3Swizzles};

use super::body::Probe;
use super::bounds::Cylinder;
use crate::asset::Bounds;

/// In world space.
pub(super) struct Ray {
    origin: DVec3,
    /// Of unit length.
    direction: DVec3,
    /// Of the direction's parts. It is finite, so that its product with 0 is a number.
    inverse: DVec3,
}

impl Ray {
    pub fn new(origin: DVec3, direction: DVec3) -> Option<Self> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        Some(Self { origin, direction, inverse: direction.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200)) })
    }

    #[inline]
    pub fn enters_box(&self, low: DVec3, high: DVec3) -> Option<f64> {
        let (a, b) = ((low - self.origin) * self.inverse, (high - self.origin) * self.inverse);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enters <= leaves).then_some(enters)
    }

    #[inline]
    pub fn may_enter(&self, cylinder: &Cylinder, limit: f64) -> bool {
        let ((low, high), level) = (cylinder.corners(), self.direction.xz());
        let aside = level.perp_dot((cylinder.centre - self.origin).xz());
        aside * aside <= f64::from(cylinder.radius).powi(2) * level.length_squared()
            && self.enters_box(low, high).is_some_and(|distance| distance <= limit)
    }

    /// For one actor, and as far as `limit`.
    pub fn probe(&self, to_world: &DAffine3, limit: f64) -> RayProbe {
        let (to_model, to_actor) = (to_world.matrix3.inverse(), to_world.translation - self.origin);
        let start = to_actor.dot(self.direction).max(0.0);
        let origin = (to_model * (self.direction * start - to_actor)).as_vec3a();
        let direction = (to_model * self.direction).as_vec3a();
        RayProbe { origin, direction, pace: direction.length_recip(), start, limit, nearest: None }
    }
}

/// A ray in an actor's model space. Distances along it are still the world's.
pub(super) struct RayProbe {
    /// Its point nearest to the actor, so that floats hold only short distances.
    origin: Vec3A,
    direction: Vec3A,
    /// The distance along it for a unit of model space.
    pace: f32,
    /// How far along the whole ray `origin` is.
    start: f64,
    limit: f64,
    /// The distance and the joint of the nearest piece so far.
    pub nearest: Option<(f64, u32)>,
}

impl Probe for RayProbe {
    #[inline]
    fn may_meet(&self, centre: Vec3A, radius: f32) -> bool {
        let along = (centre - self.origin).dot(self.direction) * self.pace * self.pace;
        let along = along.max(-self.start as f32).min((self.limit - self.start) as f32);
        centre.distance_squared(self.origin + self.direction * along) <= radius * radius
    }

    fn meet(&mut self, joint: u32, to_model: &Affine3A, around: Bounds) -> bool {
        let to_joint = to_model.matrix3.inverse();
        let (origin, direction) = (to_joint * (self.origin - to_model.translation), to_joint * self.direction);
        let (a, b) = ((Vec3A::from(around.min) - origin) / direction, (Vec3A::from(around.max) - origin) / direction);
        let enters = (self.start + f64::from(a.min(b).max_element())).max(0.0);
        let leaves = self.start + f64::from(a.max(b).min_element());
        let is_hit = enters <= leaves.min(self.limit) && origin.is_finite() && direction.is_finite();
        if is_hit && self.nearest.is_none_or(|nearest| (enters, joint) < nearest) {
            (self.nearest, self.limit) = (Some((enters, joint)), enters);
        }
        false
    }
}
