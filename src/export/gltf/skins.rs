//! Shares the bindings out among skins, within glTF's rules.
//!
//! A skin may list a node only once, and all its nodes must have one root.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine3A, Mat4};
use serde_json::json;

use super::{accessor::Role, document::Document, nodes::Nodes, parts::Part};
use crate::asset::{Character, Transform};

/// The inverse bind matrix of each node that a skin lists.
type Skin = BTreeMap<usize, Affine3A>;

pub(super) struct Skins {
    list: Vec<Skin>,
    /// For each part, its skin and the node behind each of its bindings.
    users: Vec<Option<(usize, BTreeMap<usize, usize>)>>,
}

impl Skins {
    pub fn new(character: &Character, parts: &[Part], nodes: &mut Nodes) -> Self {
        let mut skins = Self { list: Vec::new(), users: Vec::new() };
        let mut stand_ins = HashMap::new();
        for part in parts {
            let user = part.skinned.then(|| {
                let bound = bound_nodes(character, part, nodes, &mut stand_ins);
                let needs = bound.iter().map(|(&binding, &node)| (node, character.bindings[binding].inverse_bind));
                (skins.join(needs.collect(), nodes), bound)
            });
            skins.users.push(user);
        }
        skins.list_idle_bones(character, nodes);
        let roots = skins.list.iter().map(|skin| skin.keys().map(|&node| nodes.root(node)).collect::<BTreeSet<_>>());
        let apart: BTreeSet<_> = roots.filter(|roots| roots.len() > 1).flatten().collect();
        if !apart.is_empty() {
            nodes.gather(apart, "scene", Transform::IDENTITY);
        }
        skins
    }

    /// Adds to the first skin under the same root that has no other matrix for any of these nodes.
    fn join(&mut self, needs: Skin, nodes: &Nodes) -> usize {
        let root = |skin: &Skin| skin.keys().next().map(|&node| nodes.root(node));
        let agrees = |skin: &Skin| needs.iter().all(|(node, matrix)| skin.get(node).is_none_or(|own| own == matrix));
        let index =
            self.list.iter().position(|skin| agrees(skin) && root(skin) == root(&needs)).unwrap_or(self.list.len());
        self.list.resize_with(self.list.len().max(index + 1), Skin::new);
        self.list[index].extend(needs);
        index
    }

    /// A bone that moves no vertex stays a bone only if a skin lists it. Editors place it by its matrix.
    fn list_idle_bones(&mut self, character: &Character, nodes: &Nodes) {
        let joints = &character.skeleton.joints;
        let placed = character.skeleton.placed_at_rest();
        let listed: BTreeSet<_> = self.list.iter().flat_map(Skin::keys).copied().collect();
        // For each root, from the space of its first skin's meshes to model space. A skin's first node is a joint.
        let firsts = self.list.iter().rev().filter_map(Skin::first_key_value);
        let spaces: HashMap<_, _> =
            firsts.map(|(&joint, &matrix)| (nodes.root(joint), placed[joint] * matrix)).collect();
        for joint in (0..joints.len()).filter(|joint| joints[*joint].is_bone && !listed.contains(joint)) {
            let matrix = placed[joint].inverse() * spaces.get(&nodes.root(joint)).copied().unwrap_or_default();
            self.join([(joint, if matrix.is_finite() { matrix } else { Affine3A::IDENTITY })].into(), nodes);
        }
    }

    pub fn of_part(&self, part: usize) -> Option<usize> {
        self.users[part].as_ref().map(|&(skin, _)| skin)
    }

    /// For each binding that a part uses, its place in the part's skin.
    pub fn slots(&self, part: usize) -> BTreeMap<usize, u32> {
        let Some((skin, bound)) = &self.users[part] else { return BTreeMap::new() };
        let listed: Vec<_> = self.list[*skin].keys().collect();
        bound.iter().map(|(&binding, node)| (binding, listed.partition_point(|&other| other < node) as u32)).collect()
    }

    /// For the nodes that are written next.
    pub fn write(&self, document: &mut Document) {
        let first = document.count("nodes");
        for skin in &self.list {
            let matrices: Vec<_> = skin.values().flat_map(|&matrix| Mat4::from(matrix).to_cols_array()).collect();
            let matrices = document.floats(Role::Matrices, 16, &matrices);
            let joints = Vec::from_iter(skin.keys().map(|node| first + node));
            document.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}));
        }
    }
}

/// The node for each binding of a part. That is its joint, or a child in the same place if the joint is taken.
fn bound_nodes(
    character: &Character,
    part: &Part,
    nodes: &mut Nodes,
    stand_ins: &mut HashMap<usize, usize>,
) -> BTreeMap<usize, usize> {
    let mut used = BTreeSet::new();
    used.extend(part.meshes.iter().flat_map(|mesh| mesh.used_bindings()));
    let mut taken = BTreeSet::new();
    let mut node = |binding: usize| match character.bindings[binding].joint {
        joint if taken.insert(joint) => joint,
        joint => *stand_ins.entry(binding).or_insert_with(|| {
            let name = format!("{} (binding {binding})", character.skeleton.joints[joint].name);
            nodes.add(&name, Some(joint), Transform::IDENTITY)
        }),
    };
    used.into_iter().map(|binding| (binding, node(binding))).collect()
}
