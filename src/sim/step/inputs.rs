//! What the shaders of `shaders/sim` bind, as their twins get it.

use super::neighbours::Body;
use super::node::Node;
use super::record::{LegRecord, Spot, World};

/// All that a step reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub world: &'a World,
    pub nodes: &'a [Node],
    pub ways: &'a [u32],
    pub legs: &'a [LegRecord],
    pub spots: &'a [Spot],
    /// For each bucket, 1 more than its first walker.
    pub heads: &'a [u32],
    /// The highest for each spot.
    pub bids: &'a [u32],
    pub bodies: &'a [Body],
}
