//! The steady spread of heat over a surface: (L + H) w = H p, where L is the cotangent Laplacian, p is a bone's claim on
//! each vertex, and H is how strongly the vertex is held to that claim.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::creature::sculpt::Surface;

/// Heat falls by a factor of e over this share of the flesh's depth. So a thick joint bends more softly than a thin one.
const DECAY: f32 = 0.55;
/// Heat is not followed further than this many depths from its source.
const RANGE: f32 = 2.5;
/// Heat below this is no weight at all.
const COLD: f32 = 0.02;
const MOST_ITERATIONS: usize = 500;

#[derive(Clone, Copy)]
struct Link {
    to: usize,
    conductance: f32,
    /// In depths.
    length: f32,
}

pub(super) struct Conductor<'a> {
    owners: &'a [usize],
    links: Vec<Vec<Link>>,
    holds: Vec<f32>,
}

impl<'a> Conductor<'a> {
    /// `owners` has each vertex's best bone, and `depths` its distance from that.
    pub fn new(surface: &Surface, owners: &'a [usize], depths: &[f32]) -> Self {
        let mut conductor = Self { owners, links: vec![Vec::new(); depths.len()], holds: vec![1e-9; depths.len()] };
        for &[a, b, c] in &surface.triangles {
            for &(a, b, c) in &[(a, b, c), (b, c, a), (c, a, b)] {
                let (a, b, apex) = (a as usize, b as usize, surface.positions[c as usize]);
                let (to_a, to_b) = (surface.positions[a] - apex, surface.positions[b] - apex);
                let area = 0.5 * to_a.cross(to_b).length();
                if area.is_normal() {
                    // An obtuse corner would conduct backwards, and a sliver without limit.
                    let conductance = (0.25 * to_a.dot(to_b) / area).clamp(0.01, 20.0);
                    let length = 2.0 * to_a.distance(to_b) / (depths[a] + depths[b]);
                    conductor.link(a, Link { to: b, conductance, length });
                    conductor.link(b, Link { to: a, conductance, length });
                    conductor.holds[a] += (area / 3.0 / (DECAY * depths[a]).powi(2)).min(1e4);
                }
            }
        }
        conductor
    }

    fn link(&mut self, from: usize, link: Link) {
        // Only the latest links are searched, or the middle of a huge fan would take quadratic time.
        match self.links[from].iter_mut().rev().take(16).find(|known| known.to == link.to) {
            Some(known) => known.conductance += link.conductance,
            None => self.links[from].push(link),
        }
    }

    /// The vertices that a bone warms, each with its heat, given those that it claims, each with its share.
    pub fn spread(&self, source: &[(usize, f32)]) -> impl Iterator<Item = (usize, f32)> {
        let reached = self.reach(source);
        let mut supply = vec![0.0; self.holds.len()];
        source.iter().for_each(|&(vertex, claim)| supply[vertex] = claim * self.holds[vertex]);
        let heat = self.solve(&reached, supply);
        reached.into_iter().map(move |vertex| (vertex, heat[vertex] - COLD)).filter(|&(_, heat)| heat > 0.0)
    }

    /// The vertices in range of a source, by Dijkstra's algorithm. Positive floats sort as their bits do.
    ///
    /// Heat enters only the flesh of the bones that border on its source. So even between short, thick legs, it
    /// doesn't cross the belly from one to the other.
    fn reach(&self, source: &[(usize, f32)]) -> Vec<usize> {
        let beside = source.iter().flat_map(|&(vertex, _)| &self.links[vertex]);
        let neighbours: BTreeSet<usize> = beside.map(|link| self.owners[link.to]).collect();
        let mut distances = vec![RANGE; self.holds.len()];
        source.iter().for_each(|&(vertex, _)| distances[vertex] = 0.0);
        let mut queue: BinaryHeap<_> = source.iter().map(|&(vertex, _)| Reverse((0, vertex))).collect();
        let mut reached = Vec::new();
        while let Some(Reverse((bits, vertex))) = queue.pop() {
            if bits == distances[vertex].to_bits() {
                reached.push(vertex);
                for link in &self.links[vertex] {
                    let distance = distances[vertex] + link.length;
                    if distance < distances[link.to] && neighbours.contains(&self.owners[link.to]) {
                        distances[link.to] = distance;
                        queue.push(Reverse((distance.to_bits(), link.to)));
                    }
                }
            }
        }
        reached
    }

    /// Conjugate gradients, preconditioned by the diagonal. All that isn't reached stays at 0.
    fn solve(&self, reached: &[usize], mut residual: Vec<f32>) -> Vec<f32> {
        let [mut heat, mut direction, mut flow, mut diagonal] = [(); 4].map(|()| vec![0.0_f32; residual.len()]);
        let mut error = 0.0;
        for &at in reached {
            diagonal[at] = self.holds[at] + self.links[at].iter().map(|link| link.conductance).sum::<f32>();
            direction[at] = residual[at] / diagonal[at];
            error += residual[at] * direction[at];
        }
        let goal = error * 1e-6;
        for _ in 0..MOST_ITERATIONS {
            if error <= goal {
                break;
            }
            let mut curvature = 0.0;
            for &at in reached {
                let mut sum = diagonal[at] * direction[at];
                for link in &self.links[at] {
                    sum -= link.conductance * direction[link.to];
                }
                flow[at] = sum;
                curvature += sum * direction[at];
            }
            let (step, before) = (error / curvature, std::mem::take(&mut error));
            for &at in reached {
                heat[at] += step * direction[at];
                residual[at] -= step * flow[at];
                error += residual[at] * residual[at] / diagonal[at];
            }
            for &at in reached {
                direction[at] = residual[at] / diagonal[at] + error / before * direction[at];
            }
        }
        heat
    }
}
