//! Writes meshes, with their skins and morphs.

use std::{borrow::Cow, collections::BTreeSet};

use bytemuck::cast_slice;
use glam::{Affine3A, Vec3};

use super::xml::{Xml, numbers, rows};
use crate::asset::{Character, Mesh};

/// A mesh as it is written.
pub(super) struct Part<'a> {
    pub id: String,
    pub mesh: Cow<'a, Mesh>,
    /// The joint that a rigid mesh hangs from, and whose space it is in. A skinned mesh has none.
    pub holder: Option<usize>,
    bindings: Vec<usize>,
}

pub(super) fn write<'a>(xml: &mut Xml, character: &'a Character, ids: &[String]) -> Vec<Part<'a>> {
    let drawn = character.meshes.iter().filter(|mesh| !mesh.indices.is_empty());
    let parts: Vec<_> = drawn.enumerate().map(|(index, mesh)| Part::new(character, index, mesh)).collect();
    if !parts.is_empty() {
        xml.open("library_geometries", &[]);
        parts.iter().for_each(|part| part.write_geometries(xml, character));
        xml.close();
    }
    if parts.iter().any(|part| part.holder.is_none() || !part.mesh.morph_targets.is_empty()) {
        xml.open("library_controllers", &[]);
        parts.iter().filter(|part| part.holder.is_none()).for_each(|part| part.write_skin(xml, character, ids));
        parts
            .iter()
            .filter(|part| !part.mesh.morph_targets.is_empty())
            .for_each(|part| part.write_morph(xml, character));
        xml.close();
    }
    parts
}

impl<'a> Part<'a> {
    fn new(character: &Character, index: usize, mesh: &'a Mesh) -> Self {
        let used = BTreeSet::from_iter(mesh.used_bindings());
        let only = used.first().filter(|_| used.len() == 1).map(|&only| character.bindings[only]);
        let mut mesh = Cow::Borrowed(mesh);
        if let Some(only) = only.filter(|only| only.inverse_bind != Affine3A::IDENTITY) {
            mesh.to_mut().transform(only.inverse_bind);
        }
        Self { id: format!("_mesh{index}"), mesh, holder: only.map(|only| only.joint), bindings: Vec::from_iter(used) }
    }

    /// The id of the source that holds its morphs' weights.
    pub fn weights(&self) -> String {
        format!("{}-morph-weights", self.id)
    }

    fn write_geometries(&self, xml: &mut Xml, character: &Character) {
        self.write_geometry(xml, &self.id, &self.mesh.name, &self.mesh.positions);
        for (index, target) in self.mesh.morph_targets.iter().enumerate() {
            let offset = |vertex: usize| target.positions.get(vertex).copied().unwrap_or_default();
            let moved: Vec<_> =
                self.mesh.positions.iter().enumerate().map(|(vertex, &it)| it + offset(vertex)).collect();
            self.write_geometry(
                xml,
                &format!("{}-target{index}", self.id),
                &character.morphs[target.morph].name,
                &moved,
            );
        }
    }

    fn write_geometry(&self, xml: &mut Xml, id: &str, name: &str, positions: &[Vec3]) {
        let mesh = &self.mesh;
        let uvs: Vec<f32> = mesh.uvs.iter().flat_map(|uv| [uv.x, 1.0 - uv.y]).collect();
        let lists: [(&str, &[&str], &[f32]); 4] = [
            ("POSITION", &["X", "Y", "Z"], cast_slice(positions)),
            ("NORMAL", &["X", "Y", "Z"], cast_slice(&mesh.normals)),
            ("TEXCOORD", &["S", "T"], &uvs),
            ("COLOR", &["R", "G", "B", "A"], cast_slice(&mesh.colours)),
        ];
        let lists = lists.into_iter().filter(|(.., floats)| !floats.is_empty());
        xml.open("geometry", &[("id", id), ("name", name)]).open("mesh", &[]);
        for (semantic, columns, floats) in lists.clone() {
            xml.source(&format!("{id}-{semantic}"), columns, "float", floats);
        }
        let vertices = format!("{id}-vertices");
        xml.open("vertices", &[("id", &vertices)]).input("POSITION", &format!("{id}-POSITION"), None).close();
        xml.open("triangles", &[("material", "surface"), ("count", &(mesh.indices.len() / 3).to_string())]);
        xml.input("VERTEX", &vertices, Some("0"));
        for (semantic, ..) in lists.skip(1) {
            xml.input(semantic, &format!("{id}-{semantic}"), Some("0"));
        }
        xml.text("p", &[], &numbers(&mesh.indices)).close().close().close();
    }

    fn write_skin(&self, xml: &mut Xml, character: &Character, ids: &[String]) {
        let [skin, joints, matrices, shares] =
            ["skin", "joints", "matrices", "weights"].map(|it| format!("{}-{it}", self.id));
        let bindings = self.bindings.iter().map(|&binding| character.bindings[binding]);
        let weights = || self.mesh.influences.iter().flat_map(|influences| influences.iter());
        xml.open("controller", &[("id", &skin)]).open("skin", &[("source", &format!("#{}", self.id))]);
        xml.text("bind_shape_matrix", &[], &numbers(rows(Affine3A::IDENTITY)));
        xml.source(&joints, &["JOINT"], "name", &bindings.clone().map(|it| &ids[it.joint]).collect::<Vec<_>>());
        xml.source(
            &matrices,
            &["TRANSFORM"],
            "float4x4",
            &bindings.flat_map(|it| rows(it.inverse_bind)).collect::<Vec<_>>(),
        );
        xml.source(&shares, &["WEIGHT"], "float", &weights().map(|(_, weight)| weight).collect::<Vec<_>>());
        xml.open("joints", &[]).input("JOINT", &joints, None).input("INV_BIND_MATRIX", &matrices, None).close();
        xml.open("vertex_weights", &[("count", &self.mesh.positions.len().to_string())]);
        xml.input("JOINT", &joints, Some("0")).input("WEIGHT", &shares, Some("1"));
        xml.text("vcount", &[], &numbers(self.mesh.influences.iter().map(|influences| influences.iter().count())));
        let pair =
            |(share, (binding, _)): (usize, (usize, f32))| [self.bindings.partition_point(|&it| it < binding), share];
        xml.text("v", &[], &numbers(weights().enumerate().flat_map(pair))).close().close().close();
    }

    /// It stands beside the skin and not inside it, which is where Blender and assimp look.
    fn write_morph(&self, xml: &mut Xml, character: &Character) {
        let (id, all, weights) = (&self.id, &self.mesh.morph_targets, self.weights());
        let (targets, names) = (format!("{id}-targets"), (0..all.len()).map(|index| format!("{id}-target{index}")));
        xml.open("controller", &[("id", &format!("{id}-morph"))]);
        xml.open("morph", &[("source", &format!("#{id}")), ("method", "NORMALIZED")]);
        xml.source(&targets, &["IDREF"], "IDREF", &names.collect::<Vec<_>>());
        xml.source(
            &weights,
            &["MORPH_WEIGHT"],
            "float",
            &all.iter().map(|it| character.morphs[it.morph].rest).collect::<Vec<_>>(),
        );
        xml.open("targets", &[]).input("MORPH_TARGET", &targets, None).input("MORPH_WEIGHT", &weights, None);
        xml.close().close().close();
    }

    pub fn write_node(&self, xml: &mut Xml, character: &Character, ids: &[String]) {
        xml.open("node", &[("id", &format!("{}-node", self.id)), ("name", &self.mesh.name)]);
        self.write_instance(xml, character, ids);
        xml.open_ours().close().close().close();
    }

    pub fn write_instance(&self, xml: &mut Xml, character: &Character, ids: &[String]) {
        if self.holder.is_some() {
            xml.open("instance_geometry", &[("url", &format!("#{}", self.id))]);
        } else {
            xml.open("instance_controller", &[("url", &format!("#{}-skin", self.id))]);
            let root = |&binding: &usize| character.skeleton.lineage(character.bindings[binding].joint).last();
            for root in self.bindings.iter().filter_map(root).collect::<BTreeSet<_>>() {
                xml.text("skeleton", &[], &format!("#{}", ids[root]));
            }
        }
        xml.open("bind_material", &[]).open("technique_common", &[]);
        xml.open(
            "instance_material",
            &[("symbol", "surface"), ("target", &format!("#_material{}", self.mesh.material))],
        );
        xml.text("bind_vertex_input", &[("semantic", "uv"), ("input_semantic", "TEXCOORD"), ("input_set", "0")], "");
        xml.close().close().close().close();
    }
}
