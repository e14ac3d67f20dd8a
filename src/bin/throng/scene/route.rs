//! Where an actor is at any time.

use throng::Placement;
use throng::glam::{DVec3, Vec2};

/// How far round its ring an actor goes in one straight leg, in radians. It faces within half of this of its way.
const LEG: f64 = 0.1;

/// A place in a layout, and who fills it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Index into the cast.
    pub role: usize,
    pub route: Route,
    /// What its legs do, in metres a second.
    pub speed: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// At an x and z.
    Stay { at: Vec2, yaw: f32 },
    /// Round the origin, from an angle at time 0, at so many radians a second. Angles run from +Z towards +X.
    Ring { radius: f32, angle: f32, rate: f32 },
}

impl Route {
    /// Its placement at a time, and until when the GPU can carry that on.
    pub fn at(&self, seconds: f64) -> (Placement, Option<f64>) {
        match *self {
            Self::Stay { at, yaw } => (Placement::at(DVec3::new(at.x.into(), 0.0, at.y.into())).yaw(yaw), None),
            Self::Ring { radius, angle, rate } => {
                let on_ring = |angle: f64| DVec3::new(angle.sin(), 0.0, angle.cos()) * f64::from(radius);
                let (sense, leg_seconds) = (f64::from(rate.signum()), LEG / f64::from(rate.abs()));
                let angle = f64::from(angle) + f64::from(rate) * seconds;
                let done = (sense * angle / LEG).rem_euclid(1.0);
                let [from, to] = [-done, 1.0 - done].map(|legs| on_ring(angle + sense * legs * LEG));
                let yaw = (angle + sense * std::f64::consts::FRAC_PI_2).rem_euclid(std::f64::consts::TAU);
                let placement = Placement::at(from.lerp(to, done)).yaw(yaw as f32);
                let velocity = ((to - from) / leg_seconds).as_vec3();
                (placement.velocity(velocity).spin(rate), Some(seconds + (1.0 - done) * leg_seconds))
            }
        }
    }

    /// How far from the origin it goes.
    pub fn reach(&self) -> f32 {
        match *self {
            Self::Stay { at, .. } => at.length(),
            Self::Ring { radius, .. } => radius,
        }
    }
}

#[cfg(test)]
mod tests {
    use throng::glam::Vec3;

    use super::*;

    #[test]
    fn a_walker_faces_its_way_and_each_leg_ends_where_the_next_begins() {
        for rate in [0.14, -0.14] {
            let (route, mut now) = (Route::Ring { radius: 10.0, angle: 1.0, rate }, 30.0 * 86_400.0);
            for _ in 0..100 {
                let (placement, until) = route.at(now);
                assert!((placement.velocity.length() - 1.4).abs() < 0.01);
                assert!((placement.rotation * Vec3::Z).angle_between(placement.velocity) < 3_f32.to_radians());
                let next = until.unwrap() + 1e-3;
                let carried = placement.position + placement.velocity.as_dvec3() * (next - now);
                assert!(carried.distance(route.at(next).0.position) < 1e-3);
                now = next;
            }
        }
    }
}
