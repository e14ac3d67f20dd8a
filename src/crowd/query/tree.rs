//! A hierarchy of boxes with four to a node. Its shape is fixed, so fitting it to new boxes is one quick pass.

use glam::{DVec3, Vec3A, Vec4};
use smallvec::SmallVec;

/// No box reaches further, so that sums of a few sides stay finite.
const FURTHEST: f32 = 1e30;
/// As a share of its largest number, a box is widened by more than any search's floats can be off.
pub(super) const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// Four boxes, about the tree's origin: their low sides along each axis, and then their high ones.
#[derive(Clone, Copy)]
pub(super) struct Node(pub [[Vec4; 3]; 2]);

impl Node {
    /// Each of its boxes is inside out.
    const EMPTY: Self = Self([[Vec4::splat(FURTHEST); 3], [Vec4::splat(-FURTHEST); 3]]);

    #[inline]
    fn set(&mut self, lane: usize, corners: [Vec3A; 2]) {
        for (sides, corner) in self.0.iter_mut().zip(corners) {
            (sides[0][lane], sides[1][lane], sides[2][lane]) = corner.into();
        }
    }

    #[inline]
    fn corners(&self, lane: usize) -> [Vec3A; 2] {
        self.0.map(|[x, y, z]| Vec3A::new(x[lane], y[lane], z[lane]))
    }

    #[inline]
    fn union(&self) -> [Vec3A; 2] {
        [self.0[0].map(Vec4::min_element).into(), self.0[1].map(Vec4::max_element).into()]
    }
}

/// It holds a box for each slot.
#[derive(Clone, Default)]
pub(super) struct Tree {
    /// Among the boxes, so that floats hold only short distances.
    pub origin: DVec3,
    /// The leaves, then each level above them, and last the root.
    nodes: Vec<Node>,
    /// For each node: its first child, or in a leaf its first place.
    firsts: Vec<u32>,
    /// The slot at each place of the leaves, and the place of each slot.
    slots: Vec<u32>,
    places: Vec<u32>,
}

impl Tree {
    /// Takes each slot's centre and half size. Slots keep their places, and new ones go after them.
    pub fn fit(&mut self, count: usize, mut box_of: impl FnMut(u32) -> Option<(DVec3, Vec3A)>) {
        if count != self.slots.len() {
            self.resize(count);
        }
        for (slot, &place) in (0..).zip(&self.places) {
            let corners = box_of(slot).map_or(Node::EMPTY.corners(0), |around| self.corners_of(around));
            self.nodes[place as usize / 4].set(place as usize % 4, corners);
        }
        for parent in count.div_ceil(4)..self.nodes.len() {
            let end = self.firsts.get(parent + 1).map_or(parent, |&next| next as usize);
            for (lane, child) in (self.firsts[parent] as usize..end).enumerate() {
                let corners = self.nodes[child].union();
                self.nodes[parent].set(lane, corners);
            }
        }
    }

    #[inline]
    fn corners_of(&self, (centre, half): (DVec3, Vec3A)) -> [Vec3A; 2] {
        let (centre, most) = ((centre - self.origin).as_vec3a(), Vec3A::splat(FURTHEST));
        let half = half + ROUNDING * (centre.abs() + half).max_element();
        [(centre - half).max(-most), (centre + half).min(most)]
    }

    /// Tests a box that the tree doesn't hold as [`Self::search`] would, and gives its corners if it is met.
    pub fn test(&self, around: (DVec3, Vec3A), meet: impl Fn(&Node) -> (u32, Vec4)) -> Option<[DVec3; 2]> {
        let mut node = Node::EMPTY;
        node.set(0, self.corners_of(around));
        (meet(&node).0 & 1 != 0).then(|| self.in_world(&node, 0))
    }

    #[inline]
    fn in_world(&self, node: &Node, lane: usize) -> [DVec3; 2] {
        node.corners(lane).map(|corner| self.origin + corner.as_dvec3())
    }

    fn resize(&mut self, count: usize) {
        self.slots.retain(|&slot| (slot as usize) < count);
        self.slots.extend(self.slots.len() as u32..count as u32);
        self.find_places();
        self.firsts = (0..count as u32).step_by(4).collect();
        let mut level = 0..self.firsts.len() as u32;
        while level.len() > 1 {
            self.firsts.extend(level.clone().step_by(4));
            level = level.end..self.firsts.len() as u32;
        }
        self.nodes = vec![Node::EMPTY; self.firsts.len()];
    }

    fn find_places(&mut self) {
        self.places.resize(self.slots.len(), 0);
        (0..).zip(&self.slots).for_each(|(place, &slot)| self.places[slot as usize] = place);
    }

    /// Puts boxes that are near each other under one node, and the origin among them. It must then be fitted again.
    pub fn sort(&mut self) {
        let centre = |(place, &slot): (usize, &u32)| {
            let [low, high] = self.nodes[place / 4].corners(place % 4);
            ((low + high).to_array().map(|sum| if low.x <= high.x { sum / 2.0 } else { FURTHEST }), slot)
        };
        let mut centres = Vec::from_iter(self.slots.iter().enumerate().map(centre));
        split(&mut centres);
        let shown = centres.iter().filter(|(centre, _)| centre[0] < FURTHEST);
        self.origin += shown.clone().nth(shown.count() / 2).map_or(DVec3::ZERO, |it| it.0.map(f64::from).into());
        self.slots = centres.into_iter().map(|(_, slot)| slot).collect();
        self.find_places();
    }

    /// Visits each slot whose box is within a limit, with that box's corners. It gives the number of nodes that it opened.
    ///
    /// `meet` gives a bit for each box of a node that is met, and their distances. Nearer boxes come first. `visit` gives
    /// the limit from then on.
    pub fn search(
        &self,
        meet: impl Fn(&Node) -> (u32, Vec4),
        mut limit: f64,
        mut visit: impl FnMut(u32, [DVec3; 2]) -> f64,
    ) -> usize {
        let (leaves, mut opened) = (self.slots.len().div_ceil(4), 0);
        let mut waiting = SmallVec::<[(f32, u32); 64]>::new();
        waiting.extend(self.nodes.len().checked_sub(1).map(|root| (0.0, root as u32)));
        while let Some((distance, index)) = waiting.pop() {
            if f64::from(distance) > limit {
                continue;
            }
            let (node, first, before) = (&self.nodes[index as usize], self.firsts[index as usize], waiting.len());
            let (mut met, distances) = meet(node);
            met &= node.0[0][0].cmple(node.0[1][0]).bitmask();
            opened += 1;
            while met != 0 {
                let lane = met.trailing_zeros() as usize % 4;
                met &= met - 1;
                if index as usize >= leaves {
                    waiting.push((distances[lane], first + lane as u32));
                } else if f64::from(distances[lane]) <= limit {
                    limit = visit(self.slots[first as usize + lane], self.in_world(node, lane));
                }
            }
            waiting[before..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        opened
    }
}

/// Halves some centres across their longest side, again and again, where the tree's nodes part.
fn split(centres: &mut [([f32; 3], u32)]) {
    if centres.len() > 4 {
        let ends = (Vec3A::MAX, Vec3A::MIN);
        let shown = centres.iter().map(|it| Vec3A::from(it.0)).filter(|centre| centre.x < FURTHEST);
        let (low, high) = shown.fold(ends, |(low, high), at| (low.min(at), high.max(at)));
        let (axis, half) = ((high - low).max_position(), centres.len().next_power_of_two() / 2);
        centres.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (first, second) = centres.split_at_mut(half);
        split(first);
        split(second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slots whose boxes hold a point, and the nodes that were opened for them.
    fn holding(tree: &Tree, point: DVec3) -> (Vec<u32>, usize) {
        let (point, mut found) = ((point - tree.origin).as_vec3().to_array().map(Vec4::splat), Vec::new());
        let holds = |Node([low, high]): &Node| {
            let along = |axis: usize| (low[axis].cmple(point[axis]) & high[axis].cmpge(point[axis])).bitmask();
            (along(0) & along(1) & along(2), Vec4::ZERO)
        };
        let opened = tree.search(holds, 0.0, |slot, _| {
            found.push(slot);
            0.0
        });
        found.sort_unstable();
        (found, opened)
    }

    #[test]
    fn a_sorted_field_opens_few_nodes_even_far_out_with_one_box_astray_and_one_without_end() {
        let place = |slot: u32| DVec3::new(9e8 + f64::from(slot * 37 % 6400 % 80), 0.0, (slot * 37 % 6400 / 80).into());
        let box_of = |slot| match slot {
            0 => Some((DVec3::X * -1e8, Vec3A::ONE)),
            1 => Some((place(1), Vec3A::INFINITY)),
            2 => None,
            _ => Some((place(slot), Vec3A::splat(0.4))),
        };
        let mut tree = Tree::default();
        tree.fit(6400, box_of);
        assert!(holding(&tree, place(3000)).1 > 200);
        // The first sort finds the origin.
        for _ in 0..2 {
            tree.sort();
            tree.fit(6400, box_of);
        }
        for slot in 3..6400 {
            let (found, opened) = holding(&tree, place(slot));
            assert!(found == [1, slot] && opened < 24, "{found:?} in {opened} nodes for {slot}");
        }
    }

    #[test]
    fn each_box_is_found_as_the_count_grows_and_shrinks_between_sorts() {
        let (mut tree, place) = (Tree::default(), |slot: u32| DVec3::X * f64::from(slot * 37 % 101));
        for count in (0..70).chain([17, 16, 0, 65, 4]) {
            tree.fit(count as usize, |slot| Some((place(slot), Vec3A::splat(0.4))));
            for slot in 0..101 {
                assert_eq!(holding(&tree, place(slot)).0, Vec::from_iter((slot < count).then_some(slot)));
            }
            tree.sort();
        }
    }
}
