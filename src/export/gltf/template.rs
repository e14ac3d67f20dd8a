//! A character whose meshes and materials are written, and whose nodes can be written any number of times.

use super::document::Document;
use super::nodes::Nodes;
use super::parts::{self, Part};
use super::skins::Skins;
use super::{material, mesh};
use crate::asset::Character;
use crate::export::ExportError;

pub(super) struct Template<'a> {
    pub parts: Vec<Part<'a>>,
    nodes: Nodes,
    skins: Skins,
    /// For each part, its index in the file.
    meshes: Vec<usize>,
}

impl<'a> Template<'a> {
    pub fn new(document: &mut Document, character: &'a Character) -> Result<Self, ExportError> {
        let mut nodes = Nodes::new(&character.skeleton);
        let parts = parts::place(character, &mut nodes);
        let (skins, materials) = (Skins::new(character, &parts, &mut nodes), material::write(document, character)?);
        let mesh = |(index, part)| mesh::write(document, (character, &materials), part, &skins.slots(index));
        Ok(Self { meshes: parts.iter().enumerate().map(mesh).collect(), parts, nodes, skins })
    }

    /// Writes the skins of one more copy, and gives its nodes, which must be the next that are written.
    pub fn copy(&self, document: &mut Document, shows: impl Fn(&Part) -> bool) -> Nodes {
        let (mut nodes, first_skin) = (self.nodes.clone(), document.count("skins"));
        for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| shows(part)) {
            nodes.attach(part.node, self.meshes[index], self.skins.of_part(index).map(|skin| first_skin + skin));
        }
        self.skins.write(document);
        nodes
    }
}
