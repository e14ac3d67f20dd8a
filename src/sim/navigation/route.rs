//! The way to a goal from every node: down the field of walking times that Sethian's fast marching method gives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::grid::{Cell, Grid, NOWHERE, WAYS};
use crate::sim::step::node::{Node, Way, pace_on};

/// Routes keep this far from walls where they can, and a step beside one counts as so many more.
const SHY: f32 = 0.45;
const SCRAPING: f32 = 2.0;

/// `goal` has the nodes inside it, each with its depth there and the way further in. A node that has less than `passable`
/// of clearance is on no route, and leads back to the nearest.
pub fn ways(grid: &Grid, nodes: &[Node], passable: f32, goal: &[(u32, f32, Vec2)]) -> Vec<u32> {
    let is_open = |node: u32| nodes[node as usize].wall().1 >= passable;
    let (mut times, mut is_done) = (vec![f32::INFINITY; nodes.len()], vec![false; nodes.len()]);
    let mut front = BinaryHeap::new();
    for &(node, ..) in goal.iter().filter(|it| is_open(it.0)) {
        times[node as usize] = 0.0;
        front.push(Reverse((0, node)));
    }
    let time_of = |times: &[f32], node: u32| if node == NOWHERE { f32::INFINITY } else { times[node as usize] };
    while let Some(Reverse((_, node))) = front.pop() {
        if std::mem::replace(&mut is_done[node as usize], true) {
            continue;
        }
        for other in grid.linked(node).filter(|&other| !is_done[other as usize] && is_open(other)) {
            let [west, east, north, south] = grid.cells[other as usize].links.map(|link| time_of(&times, link));
            let (along_x, along_z, cost) = (west.min(east), north.min(south), cost(&nodes[other as usize]));
            let time = match (along_x - along_z).abs() {
                apart if apart < cost => (along_x + along_z + (2.0 * cost * cost - apart * apart).sqrt()) / 2.0,
                _ => along_x.min(along_z) + cost,
            };
            if time < times[other as usize] {
                times[other as usize] = time;
                // The bits of floats that aren't negative are in their order.
                front.push(Reverse((time.to_bits(), other)));
            }
        }
    }
    let way = |(cell, &time): (&Cell, &f32)| {
        let falls = cell.links.map(|link| (time - time_of(&times, link)).max(0.0));
        let downhill = |axis: usize| {
            let side = axis + usize::from(falls[axis + 1] > falls[axis]);
            WAYS[side].as_vec2() * falls[side]
        };
        let direction = if time.is_finite() { (downhill(0) + downhill(2)).normalize_or_zero() } else { Vec2::ZERO };
        Way { direction, depth: -1.0, is_routed: time.is_finite() }.packed()
    };
    let mut ways = Vec::from_iter(grid.cells.iter().zip(&times).map(way));
    let mut closed = Vec::from_iter(grid.nodes().filter(|&node| !is_open(node)));
    closed.sort_by(|&a, &b| nodes[b as usize].wall().1.total_cmp(&nodes[a as usize].wall().1));
    for node in closed {
        let beside = grid.linked(node).map(|other| Way::unpacked(ways[other as usize]));
        let direction =
            beside.map(|way| way.direction).sum::<Vec2>().normalize_or_zero() + 0.3 * nodes[node as usize].wall().0;
        ways[node as usize] = Way { direction: direction.normalize_or_zero(), depth: -1.0, is_routed: false }.packed();
    }
    for &(node, depth, direction) in goal {
        ways[node as usize] = Way { direction, depth, is_routed: is_open(node) }.packed();
    }
    ways
}

/// Of crossing a node, where one of open, level floor has 1.
fn cost(node: &Node) -> f32 {
    (1.0 + SCRAPING * (1.0 - node.wall().1 / SHY).max(0.0).powi(2)) / pace_on(node.slope().length())
}
