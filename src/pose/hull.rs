//! A character's surface as boxes on its joints, part by part.

use std::collections::{BTreeMap, HashMap};

use crate::asset::{Bounds, Character};

/// Around the vertices of one part that one joint moves, in that joint's space.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    /// Among the meshes' names, each counted once.
    pub part: usize,
    pub around: Bounds,
}

pub(crate) struct Hull {
    /// For each joint.
    pub pieces: Vec<Vec<Piece>>,
    /// For each joint: those of its children that move any surface.
    pub children: Vec<Vec<u32>>,
    /// The roots that do.
    pub roots: Vec<u32>,
}

impl Hull {
    /// `boxes` holds a mesh, a binding, and a box around some vertices of the one that the other moves.
    pub fn new(character: &Character, boxes: impl IntoIterator<Item = (usize, usize, Bounds)>) -> Self {
        let (joints, mut parts, mut merged) = (&character.skeleton.joints, HashMap::new(), BTreeMap::new());
        for mesh in &character.meshes {
            let next = parts.len();
            parts.entry(mesh.name.as_str()).or_insert(next);
        }
        for (mesh, binding, around) in boxes {
            let key = (character.bindings[binding].joint, parts[character.meshes[mesh].name.as_str()]);
            merged.entry(key).and_modify(|all: &mut Bounds| *all = all.union(around)).or_insert(around);
        }
        let (pieces, children) = (vec![Vec::new(); joints.len()], vec![Vec::new(); joints.len()]);
        let mut hull = Self { pieces, children, roots: Vec::new() };
        merged.into_iter().for_each(|((joint, part), around)| hull.pieces[joint].push(Piece { part, around }));
        for (index, joint) in joints.iter().enumerate().rev() {
            if !hull.pieces[index].is_empty() || !hull.children[index].is_empty() {
                joint.parent.map_or(&mut hull.roots, |parent| &mut hull.children[parent]).push(index as u32);
            }
        }
        hull
    }
}
