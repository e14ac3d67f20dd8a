//! The nearest wall or drop to each node, on its own floor.

use std::collections::VecDeque;

use glam::Vec2;

use super::grid::Grid;

/// Nobody minds a wall that is further away.
pub const RANGE: f32 = 1.0;

/// The nearest point of one, for each node.
#[derive(Clone, Default)]
pub struct Walls(Vec<Vec2>);

impl Walls {
    pub fn new(grid: &Grid) -> Self {
        Self(vec![Vec2::splat(-1e6); grid.cells.len()])
    }

    /// Says whether it is the nearest so far.
    pub fn offer(&mut self, grid: &Grid, node: u32, wall: Vec2) -> bool {
        let (centre, known) = (grid.centre(node), &mut self.0[node as usize]);
        let is_nearer = centre.distance(wall) < centre.distance(*known).min(RANGE + grid.spacing);
        *known = if is_nearer { wall } else { *known };
        is_nearer
    }

    /// Hands what was offered on from node to node.
    pub fn spread(&mut self, grid: &Grid) {
        let mut fresh = VecDeque::from_iter(grid.nodes().filter(|&node| self.0[node as usize].x > -1e6));
        while let Some(node) = fresh.pop_front() {
            let wall = self.0[node as usize];
            fresh.extend(grid.linked(node).filter(|&other| self.offer(grid, other, wall)));
        }
    }

    /// How far from a wall a node is, and the way that leads from it.
    pub fn clearance(&self, grid: &Grid, node: u32) -> (f32, Vec2) {
        let away = grid.centre(node) - self.0[node as usize];
        if away.length() < RANGE { (away.length(), away.normalize_or_zero()) } else { (RANGE, Vec2::ZERO) }
    }
}
