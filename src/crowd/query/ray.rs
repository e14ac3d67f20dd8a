//! Where a ray enters boxes and bodies.

use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::body::Probe;
use super::tree::{Node, ROUNDING};
use crate::asset::Bounds;
use crate::crowd::extents::Corners;

/// In world space.
pub(super) struct Ray {
    origin: DVec3,
    /// Of unit length.
    direction: DVec3,
}

impl Ray {
    pub fn new(origin: DVec3, direction: DVec3) -> Option<Self> {
        Some(Self { origin, direction: direction.try_normalize().filter(|_| origin.is_finite())? })
    }

    /// For a tree with some origin: which boxes it may enter, and no nearer than what.
    pub fn meeting(&self, origin: DVec3) -> impl Fn(&Node) -> (u32, Vec4) {
        // It is finite, so that its product with 0 is a number.
        let inverse = self.direction.as_vec3().recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30));
        let start = (self.origin - origin).as_vec3();
        // Rounding can only bring a near side nearer, and take a far one further.
        let ahead = (start * ROUNDING).copysign(inverse);
        let [near, far] = [1.0, -1.0].map(|sign: f32| {
            [start + sign * ahead, inverse * (1.0 - sign * ROUNDING)].map(|each| each.to_array().map(Vec4::splat))
        });
        let goes_down = inverse.to_array().map(|part| part < 0.0);
        move |Node(sides): &Node| {
            let (mut enters, mut leaves) = (Vec4::ZERO, Vec4::INFINITY);
            for (axis, goes_down) in goes_down.into_iter().enumerate() {
                enters = enters.max((sides[usize::from(goes_down)][axis] - near[0][axis]) * near[1][axis]);
                leaves = leaves.min((sides[usize::from(!goes_down)][axis] - far[0][axis]) * far[1][axis]);
            }
            (enters.cmple(leaves).bitmask(), enters)
        }
    }

    /// Whether its line passes through the upright cylinder in a box with a square floor.
    #[inline]
    pub fn may_enter_cylinder(&self, [low, high]: [DVec3; 2]) -> bool {
        let (level, radius) = (self.direction.xz(), (high - low).xz().max_element() / 2.0);
        let aside = level.perp_dot((low.midpoint(high) - self.origin).xz());
        aside * aside <= radius * radius * level.length_squared()
    }

    /// For one actor, and as far as `limit`.
    pub fn probe(&self, to_world: &DAffine3, limit: f64) -> RayProbe {
        let (to_model, to_actor) = (to_world.matrix3.inverse(), to_world.translation - self.origin);
        let start = to_actor.dot(self.direction).max(0.0);
        let origin = (to_model * (self.direction * start - to_actor)).as_vec3a();
        let direction = (to_model * self.direction).as_vec3a();
        let inverse = direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        RayProbe { origin, direction, inverse, pace: direction.length_recip(), start, limit, nearest: None }
    }
}

/// A ray in an actor's model space. Distances along it are still the world's.
pub(super) struct RayProbe {
    /// Its point nearest to the actor, so that floats hold only short distances.
    origin: Vec3A,
    direction: Vec3A,
    /// Of the direction's parts, and finite.
    inverse: Vec3A,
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

    #[inline]
    fn may_meet_box(&self, corners: Corners) -> bool {
        let [a, b] = corners.map(|corner| (corner - self.origin) * self.inverse);
        a.min(b).max_element().max(-self.start as f32) <= a.max(b).min_element().min((self.limit - self.start) as f32)
    }

    #[inline]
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
