//! Where a scene is seen from.

use clap::ValueEnum;
use throng::View;
use throng::glam::{DVec3, Quat, Vec3};

use super::Role;

/// Vertical, in radians.
const FIELD_OF_VIEW: f32 = 0.62;
/// The side that the camera starts from, so that the sun lights faces from the side and the front.
const FIRST_YAW: f64 = -0.4;

/// How a camera moves by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shot {
    /// Slowly round the crowd
    Orbit,
    /// Across the crowd, above its heads
    Flyover,
    /// Not at all
    Still,
}

/// How much there is to see, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Of the crowd, about the origin.
    pub radius: f32,
    /// The largest side of any body.
    pub size: f32,
    /// Of the tallest body.
    pub height: f32,
}

impl Extent {
    pub fn of(roles: &[Role], radius: f32) -> Self {
        let bodies = roles.iter().map(|role| role.talents.body);
        Self {
            radius,
            size: bodies.clone().map(|body| body.size()).fold(0.0, f32::max),
            height: bodies.map(|body| body.standing.y).fold(0.0, f32::max),
        }
    }
}

/// Looks at a target from a distance.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub target: DVec3,
    pub distance: f32,
    /// The eye's side of the target, from +Z towards +X.
    pub yaw: f32,
    /// The eye's angle above the target.
    pub pitch: f32,
}

impl Shot {
    /// It stands back to show all of a small crowd. It goes in among a large one, so that the nearest are still large.
    pub fn camera(self, Extent { radius, size, height }: Extent, seconds: f64) -> Camera {
        let distance = (1.6 * radius + 2.6 * size).min(4.2 * size + 2.2 * height);
        let (outwards, laps) = ((1.1 * radius - distance).max(0.0), seconds / f64::from(radius / size + 8.0));
        let (yaw, along, pitch) = match self {
            Self::Still => (FIRST_YAW, outwards.min(0.4 * radius), 0.25),
            Self::Orbit => (FIRST_YAW + 0.6 * laps, outwards.min(0.4 * radius), 0.25),
            Self::Flyover => (FIRST_YAW, (outwards + 0.5 * size) * (1.2 * laps + 0.3).cos() as f32, 0.42),
        };
        let yaw = yaw.rem_euclid(std::f64::consts::TAU) as f32;
        // Off to one side, the lanes come towards the camera as well as across it.
        let target = Quat::from_rotation_y(yaw) * Vec3::new(0.56 * outwards, 0.5 * height, along);
        Camera { target: target.into(), distance, yaw, pitch }
    }
}

impl Camera {
    /// From the eye to the target, of unit length.
    pub fn forward(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::NEG_Z
    }

    pub fn eye(&self) -> DVec3 {
        self.target - (self.forward() * self.distance).as_dvec3()
    }

    pub fn view(&self, [width, height]: [u32; 2]) -> View {
        let aspect = width as f32 / height as f32;
        // An upright picture keeps the width that a square one has.
        let field_of_view = 2.0 * ((FIELD_OF_VIEW / 2.0).tan() / aspect.min(1.0)).atan();
        View::perspective(self.eye(), self.target, field_of_view, [width, height], 0.01 * self.distance)
    }
}
