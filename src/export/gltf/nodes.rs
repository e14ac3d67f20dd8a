//! The nodes of the file: the joints under their own indices, and then those that glTF's rules call for.

use glam::{Quat, Vec3};
use serde_json::json;

use super::document::{Document, numbers};
use crate::asset::{Skeleton, Transform};

#[derive(Clone)]
pub(super) struct Nodes(Vec<Node>);

#[derive(Clone)]
struct Node {
    name: String,
    parent: Option<usize>,
    local: Transform,
    mesh: Option<usize>,
    skin: Option<usize>,
    human_bone: Option<String>,
}

impl Nodes {
    pub fn new(skeleton: &Skeleton) -> Self {
        let mut nodes = Self(Vec::new());
        for joint in &skeleton.joints {
            let node = nodes.add(&joint.name, joint.parent, joint.rest);
            nodes.0[node].human_bone.clone_from(&joint.human_bone);
        }
        nodes
    }

    pub fn add(&mut self, name: &str, parent: Option<usize>, local: Transform) -> usize {
        self.0.push(Node { name: name.to_owned(), parent, local, mesh: None, skin: None, human_bone: None });
        self.0.len() - 1
    }

    pub fn attach(&mut self, node: usize, mesh: usize, skin: Option<usize>) {
        (self.0[node].mesh, self.0[node].skin) = (Some(mesh), skin);
    }

    pub fn root(&self, node: usize) -> usize {
        std::iter::successors(Some(node), |&node| self.0[node].parent).last().unwrap_or(node)
    }

    pub fn roots(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&node| self.0[node].parent.is_none()).collect()
    }

    /// Puts some roots under a new one, and gives that.
    pub fn gather(&mut self, roots: impl IntoIterator<Item = usize>, name: &str, local: Transform) -> usize {
        let common = self.add(name, None, local);
        roots.into_iter().for_each(|root| self.0[root].parent = Some(common));
        common
    }

    /// Writes them after those that the file has, and gives the indices of the roots there.
    pub fn write(self, document: &mut Document) -> Vec<usize> {
        let (first, roots, mut children) = (document.count("nodes"), self.roots(), vec![Vec::new(); self.0.len()]);
        for (index, node) in (first..).zip(&self.0) {
            node.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        for (Node { name, local, mesh, skin, human_bone, .. }, children) in self.0.into_iter().zip(children) {
            let rotation = local.rotation.to_array().map(|part| part.clamp(-1.0, 1.0));
            let node = json!({
                "name": name,
                "children": children,
                "translation": (local.translation != Vec3::ZERO).then(|| numbers(local.translation.to_array())),
                "rotation": (local.rotation != Quat::IDENTITY).then(|| numbers(rotation)),
                "scale": (local.scale != Vec3::ONE).then(|| numbers(local.scale.to_array())),
                "mesh": mesh,
                "skin": skin,
                "extras": human_bone.map(|part| json!({"throng": {"human_bone": part}})),
            });
            document.push("nodes", node);
        }
        roots.into_iter().map(|root| first + root).collect()
    }
}
