//! The pieces of floor that no way leads between.

use super::grid::Grid;

#[derive(Clone, Default)]
pub struct Parts {
    /// For each node, counted from 1. One that is too near a wall has 0.
    of_node: Vec<u32>,
    /// For each part: how many nodes it has, and its lowest floor.
    all: Vec<(usize, f32)>,
}

impl Parts {
    pub fn new(grid: &Grid, is_open: impl Fn(u32) -> bool) -> Self {
        let (mut of_node, mut all) = (vec![0; grid.cells.len()], vec![(0, 0.0)]);
        for first in grid.nodes() {
            let (part, mut fresh, mut found) = (all.len() as u32, vec![first], (0, f32::MAX));
            while let Some(node) = fresh.pop() {
                if of_node[node as usize] == 0 && is_open(node) {
                    (of_node[node as usize], found) = (part, (found.0 + 1, grid.floor(node).min(found.1)));
                    fresh.extend(grid.linked(node));
                }
            }
            all.extend((found.0 > 0).then_some(found));
        }
        Self { of_node, all }
    }

    /// How many nodes are joined to one.
    pub fn size_at(&self, node: u32) -> usize {
        self.all[self.of_node[node as usize] as usize].0
    }

    /// The nodes of the main floor. A roof may be larger, so it is the lowest of the large ones.
    pub fn main(&self) -> impl Iterator<Item = u32> {
        let largest = self.all.iter().map(|part| part.0).max().unwrap_or(0);
        let large = (0..).zip(&self.all).skip(1).filter(|(_, (size, _))| is_large(*size, largest));
        let main =
            large.min_by_key(|&(_, &(size, lowest))| (lowest as i32 / 2, std::cmp::Reverse(size))).map(|it| it.0);
        (0..).zip(&self.of_node).filter(move |&(_, &part)| Some(part) == main).map(|(node, _)| node)
    }
}

/// Beside the largest part, a much smaller one is the top of some furniture, or the hollow inside of a pillar.
pub fn is_large(size: usize, largest: usize) -> bool {
    4 * size >= largest
}
