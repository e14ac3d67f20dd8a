//! Where an actor stands, and how it moves between changes.

use std::f64::consts::TAU;

use glam::{DVec3, Quat, Vec3};

use crate::crowd::limits;
use crate::error::CrowdError;
use crate::pose::record::{GpuPlacement, short_time, split_position};
use crate::pose::track::Time;

/// In seconds. A tilt that fades faster changes at once.
const SHORTEST_FADE: f32 = 1e-3;

/// An actor's place in the world at the next update. With a velocity or a spin, the GPU carries it on from there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Placement {
    /// Of the character's origin.
    pub position: DVec3,
    /// With none, the character faces +Z.
    pub rotation: Quat,
    /// Above 0.
    pub scale: f32,
    /// In world space, a second.
    pub velocity: Vec3,
    /// About Y, in radians a second.
    pub spin: f32,
    /// Whether the position's y counts from the crowd's ground, wherever the actor goes.
    pub on_ground: bool,
    /// How far it leans with the ground that it is on: from 0, not at all, to 1, [along the slope](Self::along_slope).
    pub tilt: f32,
    /// What the tilt gains in a second, until it is 0 or 1.
    pub tilt_rate: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

impl Placement {
    /// Standing still, facing +Z, at its own size.
    pub fn at(position: impl Into<DVec3>) -> Self {
        let position = position.into();
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: 1.0,
            velocity: Vec3::ZERO,
            spin: 0.0,
            on_ground: false,
            tilt: 0.0,
            tilt_rate: 0.0,
        }
    }

    /// Faces this many radians from +Z towards +X.
    pub fn yaw(self, yaw: f32) -> Self {
        self.rotation(Quat::from_rotation_y(yaw))
    }

    /// Sets the rotation.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the scale.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the velocity.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the spin.
    pub fn spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Follows the crowd's ground.
    pub fn on_ground(self) -> Self {
        Self { on_ground: true, ..self }
    }

    /// Follows the crowd's ground, and over some seconds, tilts to the slope under its body, as a corpse or a cart does.
    ///
    /// Its body is that of the pose in which its base clip ends. The fade goes on from the tilt that the placement has.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, actor: throng::ActorId, death: throng::graph::Play) -> Result<(), throng::CrowdError> {
    /// crowd.actor(actor)?.play(death, 0.1)?.steer(|placement| placement.velocity(throng::glam::Vec3::ZERO).along_slope(0.8))?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn along_slope(self, fade: f32) -> Self {
        self.on_ground().tilting(1.0, fade)
    }

    /// Undoes [`Self::along_slope`]'s tilt over some seconds. It stays on the ground.
    pub fn upright(self, fade: f32) -> Self {
        self.tilting(0.0, fade)
    }

    fn tilting(self, goal: f32, fade: f32) -> Self {
        match fade {
            0.0..SHORTEST_FADE => Self { tilt: goal, tilt_rate: 0.0, ..self },
            SHORTEST_FADE..=f32::MAX => Self { tilt_rate: (goal - self.tilt) / fade, ..self },
            _ => Self { tilt_rate: f32::NAN, ..self },
        }
    }

    /// The same placement with a rotation of unit length, if it is sound.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self, CrowdError> {
        check_position(self.position, "a position")?;
        CrowdError::check(self.rotation.length_squared().is_normal(), "a rotation", "finite, and not zero")?;
        CrowdError::check(self.scale.is_normal() && self.scale > 0.0, "a scale", "finite, and above 0")?;
        CrowdError::check(self.velocity.is_finite() && self.spin.is_finite(), "a velocity and a spin", "finite")?;
        CrowdError::check((0.0..=1.0).contains(&self.tilt), "a tilt", "from 0 to 1")?;
        CrowdError::check(self.tilt_rate.abs() <= 1e6, "a tilt's fade", "finite, and not negative")?;
        Ok(self.rotation(self.rotation.normalize()))
    }

    /// By itself, as time goes by.
    pub(super) fn changes(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != 0.0 || self.tilt_rate != 0.0
    }

    #[inline]
    pub(super) fn tilts(&self) -> bool {
        self.on_ground && (self.tilt > 0.0 || self.tilt_rate != 0.0)
    }

    /// Where it has got to after some time.
    #[inline]
    pub(super) fn after(self, elapsed: Time) -> Self {
        if !self.changes() {
            return self;
        }
        let spun = Quat::from_rotation_y((f64::from(self.spin) * elapsed.seconds() % TAU) as f32);
        let position = self.position + self.velocity.as_dvec3() * elapsed.seconds();
        let tilt = (self.tilt + self.tilt_rate * elapsed.seconds() as f32).clamp(0.0, 1.0);
        let tilt_rate = if tilt == f32::from(self.tilt_rate > 0.0) { 0.0 } else { self.tilt_rate };
        Self { position, rotation: (spun * self.rotation).normalize(), tilt, tilt_rate, ..self }
    }

    pub(super) fn for_gpu(&self, since: Time, rides: bool) -> GpuPlacement {
        let (cell, offset) =
            if rides { (Default::default(), self.position.as_vec3()) } else { split_position(self.position) };
        GpuPlacement {
            cell,
            since: short_time(since),
            offset,
            scale: self.scale,
            rotation: self.rotation.to_array().map(f32::to_bits),
            velocity: self.velocity,
            spin: self.spin / TAU as f32,
        }
    }
}

pub(crate) fn check_position(position: DVec3, what: &'static str) -> Result<(), CrowdError> {
    CrowdError::check(position.abs().cmple(DVec3::splat(limits::DISTANCE)).all(), what, "within 10⁹ of the origin")
}
