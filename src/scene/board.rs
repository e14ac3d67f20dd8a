//! A client's players as actors, and the edge of the board that they are on.

use glam::{DVec3, Quat, Vec3, Vec4};

use super::Extent;
use super::error::SceneError;
use super::followers::{Followers, colour_of};
use crate::asset::{Material, Mesh};
use crate::drive::Mover;
use crate::drive::net::Client;
use crate::{ActorId, Character, Placement};

/// The width of the edge, as a share of the board's side.
const EDGE: f32 = 0.015;
/// Metres above the ground.
const LIFT: f64 = 0.01;

/// A client's players as actors, inside the edge of their board.
pub struct Board {
    /// The players.
    pub followers: Followers,
    edge: ActorId,
    side: f32,
}

impl Board {
    /// Adds the edge to the followers' crowd.
    pub fn new(mut followers: Followers) -> Result<Self, SceneError> {
        let (kind, side) = (followers.crowd.add_character(&edge())?, crate::drive::net::DEFAULT_BOARD);
        Ok(Self { edge: followers.crowd.spawn(kind, placement(side))?, followers, side })
    }

    /// Call it after the client's update, and before the crowd's.
    pub fn follow(&mut self, client: &Client) -> Result<(), SceneError> {
        if std::mem::replace(&mut self.side, client.board()) != self.side {
            self.followers.crowd.actor(self.edge)?.place(placement(self.side))?;
        }
        self.followers.follow(client.players().iter().map(Mover::from))?;
        for id in self.followers.follower.newcomers().to_vec() {
            self.followers.paint(id, colour_of(id))?;
        }
        Ok(())
    }

    /// That of the whole board.
    pub fn extent(&self) -> Extent {
        self.followers.extent(self.side * std::f32::consts::FRAC_1_SQRT_2)
    }
}

fn placement(side: f32) -> Placement {
    Placement::at(DVec3::Y * LIFT).scale(side)
}

/// A flat band around a square whose side is 1.
fn edge() -> Character {
    let mut mesh = Mesh { normals: vec![Vec3::Y; 8], ..Mesh::default() };
    for side in 0..4 {
        let corner = Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_2) * Vec3::new(1.0, 0.0, 1.0);
        mesh.positions.extend([0.5 * corner, (0.5 + EDGE) * corner]);
        mesh.indices.extend([0, 1, 3, 0, 3, 2].map(|vertex| (2 * side + vertex) % 8));
    }
    let material = Material { base_colour: Vec4::new(0.07, 0.08, 0.1, 1.0), ..Material::default() };
    Character::rigid(vec![mesh], vec![material])
}
