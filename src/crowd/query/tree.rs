//! A hierarchy of boxes around cylinders, which is quick to build: a linear BVH, after Lauterbach and others, 2009.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::bounds::Cylinder;
use crate::crowd::limits::DISTANCE;

/// The most cylinders in a leaf.
const LEAF: usize = 4;

struct Node {
    low: DVec3,
    high: DVec3,
    cylinders: Range<u32>,
    /// Its second child, or 0 in a leaf. The first follows it.
    second: u32,
}

pub(super) struct Tree {
    /// Along a Morton curve over the ground.
    pub cylinders: Vec<Cylinder>,
    nodes: Vec<Node>,
}

impl Tree {
    pub fn new(cylinders: &[Cylinder]) -> Self {
        let place = |cylinder: &Cylinder| cylinder.centre.xz().clamp(DVec2::splat(-DISTANCE), DVec2::splat(DISTANCE));
        let ends = (DVec2::MAX, DVec2::MIN);
        let (low, high) = cylinders.iter().map(place).fold(ends, |(low, high), at| (low.min(at), high.max(at)));
        let density = f64::from(u32::MAX) / (high - low).max_element().max(1e-9);
        let key = |(index, cylinder): (usize, &Cylinder)| {
            let cell = ((place(cylinder) - low) * density).as_uvec2();
            (spread(cell.x) | spread(cell.y) << 1, index)
        };
        let mut keys = Vec::from_iter(cylinders.iter().enumerate().map(key));
        keys.sort_unstable_by_key(|&(key, _)| key);
        let cylinders = keys.iter().map(|&(_, index)| cylinders[index]).collect();
        let mut tree = Self { cylinders, nodes: Vec::with_capacity(keys.len()) };
        if !keys.is_empty() {
            tree.grow(&keys, 0..keys.len());
        }
        tree
    }

    /// Adds a node with all that are below it, and gives its box.
    fn grow(&mut self, keys: &[(u64, usize)], range: Range<usize>) -> (DVec3, DVec3) {
        let (index, cylinders) = (self.nodes.len(), range.start as u32..range.end as u32);
        self.nodes.push(Node { low: DVec3::ZERO, high: DVec3::ZERO, cylinders, second: 0 });
        let union = |a: (DVec3, DVec3), b: (DVec3, DVec3)| (a.0.min(b.0), a.1.max(b.1));
        let around = if range.len() <= LEAF {
            let boxes = self.cylinders[range].iter().map(Cylinder::corners);
            boxes.fold((DVec3::MAX, DVec3::MIN), union)
        } else {
            let own = &keys[range.clone()];
            let first_half = match (own[0].0 ^ own[own.len() - 1].0).checked_ilog2() {
                Some(bit) => own.partition_point(|(key, _)| key >> bit & 1 == 0),
                None => own.len() / 2,
            };
            let first = self.grow(keys, range.start..range.start + first_half);
            self.nodes[index].second = self.nodes.len() as u32;
            union(first, self.grow(keys, range.start + first_half..range.end))
        };
        (self.nodes[index].low, self.nodes[index].high) = around;
        around
    }

    /// Visits the cylinders, by their indices, of each leaf whose box is within a limit. Nearer boxes come first.
    ///
    /// `distance` is `None` for a box that is missed. `visit` gives the limit from then on.
    pub fn search(&self, distance: impl Fn(DVec3, DVec3) -> Option<f64>, mut visit: impl FnMut(usize) -> f64) {
        let reach = |index: u32| {
            let node = self.nodes.get(index as usize)?;
            Some((distance(node.low, node.high)?, index))
        };
        let Some(root) = reach(0) else { return };
        let (mut waiting, mut limit): (SmallVec<[_; 32]>, _) = (smallvec![root], f64::INFINITY);
        while let Some((distance, index)) = waiting.pop() {
            let node = &self.nodes[index as usize];
            if distance > limit {
                continue;
            }
            if node.second == 0 {
                node.cylinders.clone().for_each(|cylinder| limit = visit(cylinder as usize));
                continue;
            }
            match (reach(index + 1), reach(node.second)) {
                (Some(a), Some(b)) => waiting.extend_from_slice(&if a.0 < b.0 { [b, a] } else { [a, b] }),
                (Some(only), None) | (None, Some(only)) => waiting.push(only),
                (None, None) => {}
            }
        }
    }
}

/// Puts a 0 above each bit.
fn spread(number: u32) -> u64 {
    let bits = u64::from(number);
    let bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    let bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    let bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    let bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_finds_a_few_cylinders_of_a_field_even_with_one_far_away_and_one_without_end() {
        let on_grid = |slot: u32| DVec3::new((slot % 80).into(), 0.0, (slot / 80).into());
        let mut cylinders = Vec::from_iter((0..6400).map(|slot| Cylinder {
            centre: on_grid(slot),
            radius: 0.4,
            half_height: 1.0,
            slot,
        }));
        (cylinders[0].centre.x, cylinders[1].radius) = (-1e8, 1e30);
        let tree = Tree::new(&cylinders);
        for slot in 2..6400 {
            let (point, mut found) = (on_grid(slot), Vec::new());
            let holds = |low, high| (point.cmpge(low) & point.cmple(high)).all().then_some(0.0);
            tree.search(holds, |index| {
                found.push(tree.cylinders[index].slot);
                0.0
            });
            assert!(found.contains(&slot) && found.contains(&1) && found.len() <= 2 * LEAF, "{found:?} for {slot}");
        }
    }
}
