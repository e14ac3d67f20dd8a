//! A client's players as actors, and the edge of the board that they are on.

use anyhow::Result;
use throng::asset::{Material, Mesh};
use throng::drive::Mover;
use throng::drive::net::Client;
use throng::glam::{DVec3, Quat, Vec3, Vec4};
use throng::{ActorId, Character, Placement};

use crate::scene::Extent;
use crate::scene::troupe::{Troupe, colour_of};

/// The width of the edge, as a share of the board's side.
const EDGE: f32 = 0.015;
/// Metres above the ground.
const LIFT: f64 = 0.01;

pub struct Board {
    pub troupe: Troupe,
    edge: ActorId,
    side: f32,
}

impl Board {
    pub fn new(mut troupe: Troupe) -> Result<Self> {
        let (kind, side) = (troupe.crowd.add_character(&edge())?, throng::drive::net::DEFAULT_BOARD);
        Ok(Self { edge: troupe.crowd.spawn(kind, placement(side))?, troupe, side })
    }

    /// Call it after the client's update, and before the crowd's.
    pub fn follow(&mut self, client: &Client) -> Result<()> {
        if std::mem::replace(&mut self.side, client.board()) != self.side {
            self.troupe.crowd.actor(self.edge)?.place(placement(self.side))?;
        }
        self.troupe.follow(client.players().iter().map(Mover::from))?;
        for id in self.troupe.follower.newcomers().to_vec() {
            self.troupe.paint(id, colour_of(id))?;
        }
        Ok(())
    }

    pub fn extent(&self) -> Extent {
        self.troupe.extent(self.side * std::f32::consts::FRAC_1_SQRT_2)
    }
}

fn placement(side: f32) -> Placement {
    Placement::at(DVec3::Y * LIFT).scale(side)
}

/// A flat band around a square whose side is 1.
fn edge() -> Character {
    let (mut mesh, mut material) = (Mesh::default(), Material::default());
    for side in 0..4 {
        let corner = Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_2) * Vec3::new(1.0, 0.0, 1.0);
        mesh.positions.extend([0.5 * corner, (0.5 + EDGE) * corner]);
        mesh.indices.extend([0, 1, 3, 0, 3, 2].map(|vertex| (2 * side + vertex) % 8));
    }
    mesh.normals = vec![Vec3::Y; 8];
    material.base_colour = Vec4::new(0.07, 0.08, 0.1, 1.0);
    Character::rigid(vec![mesh], vec![material])
}
