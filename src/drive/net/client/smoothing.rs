//! Eases the players from where they are drawn to where the server has them.

use std::f32::consts::{PI, TAU};

use crate::drive::net::{Motion, Player, limits};

/// The gap to the server's position shrinks by a factor of e this many times a second.
const CLOSING: f32 = 15.0;
/// Radians a second.
const TURNING: f32 = 4.0 * PI;

#[derive(Default)]
pub struct Smoothing {
    /// In the order of their ids.
    drawn: Vec<Player>,
    /// The server's x, z and yaw for each of them.
    goals: Vec<[f32; 3]>,
}

impl Smoothing {
    pub fn players(&self) -> &[Player] {
        &self.drawn
    }

    /// Takes a world's players, in the order of their ids. A number that makes no sense leaves the last one standing.
    pub fn aim(&mut self, players: Vec<Player>) {
        let Self { drawn, goals } = std::mem::take(self);
        let mut known = drawn.into_iter().zip(goals).peekable();
        for player in players {
            while known.next_if(|(other, _)| other.id < player.id).is_some() {}
            let before = known.next_if(|(other, _)| other.id == player.id);
            let last_goal = before.as_ref().map(|&(_, goal)| goal);
            let place = Some([player.x, player.z]).filter(|place| place.iter().all(|at| at.abs() <= limits::DISTANCE));
            let Some([x, z]) = place.or(last_goal.map(|[x, z, _]| [x, z])) else { continue };
            let yaw = if player.yaw.is_finite() { wrap(player.yaw) } else { last_goal.map_or(0.0, |[.., yaw]| yaw) };
            self.goals.push([x, z, yaw]);
            let [x, z, yaw] = before.map_or([x, z, yaw], |(drawn, _)| [drawn.x, drawn.z, drawn.yaw]);
            self.drawn.push(Player { x, z, yaw, ..player });
        }
    }

    /// With no server to move them, nobody should walk on the spot.
    pub fn halt(&mut self) {
        self.drawn.iter_mut().for_each(|player| player.motion = Motion::Idle);
    }

    pub fn advance(&mut self, seconds: f32) {
        let seconds = seconds.max(0.0);
        let (left, most) = ((-CLOSING * seconds).exp(), TURNING * seconds);
        for (player, &[x, z, yaw]) in self.drawn.iter_mut().zip(&self.goals) {
            (player.x, player.z) = (x + (player.x - x) * left, z + (player.z - z) * left);
            let turn = wrap(yaw - player.yaw);
            player.yaw = if turn.abs() <= most { yaw } else { wrap(player.yaw + most.copysign(turn)) };
        }
    }
}

/// The same angle, from −π to π.
fn wrap(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}
