//! The pace and the facing of somebody whose track is known only up to now.

use glam::{DVec2, DVec3};

use super::heading::{FASTEST_TURN, direction, short_way, yaw_of};
use crate::drive::Mover;

/// Seconds over which a velocity is smoothed.
const MEMORY: f64 = 0.15;
/// In metres a second: slower is too little to turn for, and faster is no walk, but being put somewhere else.
const SLOWEST: f64 = 0.15;
const FASTEST: f64 = 15.0;

/// Where somebody is and how they go, from the places that they have had so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    position: DVec3,
    /// On the plan. It is unknown at a first place.
    velocity: Option<DVec2>,
    yaw: f32,
}

impl Course {
    /// Some seconds after any other, at a place in the world. With no yaw, they turn the way that they go.
    pub fn after(last: Option<Self>, seconds: f64, position: DVec3, yaw: Option<f32>) -> Self {
        let Some(last) = last else { return Self { position, velocity: None, yaw: yaw.unwrap_or(0.0) } };
        let step = (position - last.position) / seconds;
        let measured = Some(DVec2::new(step.x, -step.z)).filter(|velocity| velocity.length() <= FASTEST);
        let velocity = measured.map(|now| last.velocity.unwrap_or(now).lerp(now, 1.0 - (-seconds / MEMORY).exp()));
        // The first way that somebody goes is the way that they had been facing.
        let most = last.velocity.map_or(f32::MAX, |_| FASTEST_TURN * seconds as f32);
        let turn = |way| short_way(yaw_of(way) - last.yaw).clamp(-most, most);
        let turn = velocity.filter(|velocity| velocity.length() > SLOWEST).map_or(0.0, turn);
        Self { position, velocity, yaw: yaw.unwrap_or(short_way(last.yaw + turn)) }
    }

    /// For a [`Follower`](crate::Follower).
    pub fn mover(&self, id: u64) -> Mover {
        let (ahead, velocity) = (direction(self.yaw), self.velocity.unwrap_or_default());
        Mover {
            strafe: -ahead.perp_dot(velocity) as f32,
            ..Mover::new(id, self.position, self.yaw, ahead.dot(velocity) as f32)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    /// A tenth of a second apart.
    fn movers(places: impl IntoIterator<Item = DVec3>, yaw: Option<f32>) -> Vec<Mover> {
        let mut last = None;
        let step = |at| {
            let next = Course::after(last, 0.1, at, yaw);
            last.insert(next).mover(0)
        };
        places.into_iter().map(step).collect()
    }

    #[test]
    fn a_walker_faces_its_way_from_its_second_place_and_takes_time_to_turn_round() {
        let there_and_back = (-10..=20).map(|step: i32| DVec3::X * -0.12 * f64::from(step.abs()));
        let movers = movers(there_and_back, None);
        assert_eq!(movers[0].speed, 0.0);
        assert!(movers[1..=10].iter().all(|it| (it.yaw - FRAC_PI_2).abs() < 1e-5 && (it.speed - 1.2).abs() < 1e-5));
        assert!(movers[1..].windows(2).all(|pair| short_way(pair[1].yaw - pair[0].yaw).abs() < 0.501));
        assert!((movers[30].yaw + FRAC_PI_2).abs() < 1e-4 && (movers[30].speed - 1.2).abs() < 1e-4);
    }

    #[test]
    fn one_who_faces_across_its_way_steps_sideways() {
        // Facing +Z, its right is −X.
        let mover = movers([DVec3::ZERO, DVec3::X * -0.1], Some(0.0))[1];
        assert!(mover.speed.abs() < 1e-6 && (mover.strafe - 1.0).abs() < 1e-6, "{mover:?}");
    }

    #[test]
    fn neither_a_leap_nor_a_tremble_makes_anybody_run_or_turn() {
        let movers = movers([0.0, 40.0, 40.01, 40.0, 40.01].map(|x| DVec3::X * x), None);
        assert!(movers.iter().all(|it| it.yaw == 0.0 && it.speed.hypot(it.strafe) < 0.11), "{movers:?}");
    }
}
