//! A place in a layout, and who fills it.

use glam::{DVec3, Vec3};

use super::body::Body;
use crate::Placement;
use crate::graph::ClipId;
use crate::sim::Walker;

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Index into the cast.
    pub role: usize,
    pub position: DVec3,
    pub yaw: f32,
    /// What its legs do at the start, in metres a second.
    pub speed: f32,
    /// Whether it takes up another idle clip every few seconds.
    pub restless: bool,
    pub orders: Orders,
    /// What the simulation knows of it. One with no speed is only walked around.
    pub walker: Option<Walker>,
}

/// What the user has settled for one spot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    pub clip: Option<ClipId>,
    /// Seconds into the clip.
    pub start: Option<f64>,
    pub colour: Option<Vec3>,
}

impl Spot {
    pub fn new(role: usize, position: DVec3, yaw: f32) -> Self {
        Self { role, position, yaw, speed: 0.0, restless: false, orders: Orders::default(), walker: None }
    }

    pub fn walking(role: usize, walker: Walker) -> Self {
        Self { walker: Some(walker), ..Self::new(role, walker.position, walker.yaw.unwrap_or(0.0)) }
    }

    /// Of a body at some scale, with the middle of its soles here.
    pub fn placement(&self, body: Body, scale: f32) -> Placement {
        let placement = Placement::at(self.position).yaw(self.yaw).scale(scale);
        Placement { position: self.position + (placement.rotation * body.offset * scale).as_dvec3(), ..placement }
    }

    /// How far from the origin it is, on the level.
    pub fn reach(&self) -> f32 {
        self.position.with_y(0.0).length() as f32
    }

    /// Whether the simulation places it.
    pub fn walks(&self) -> bool {
        self.walker.is_some_and(|walker| walker.speed > 0.0)
    }
}
