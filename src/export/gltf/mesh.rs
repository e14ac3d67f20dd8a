//! Writes the meshes of a part as primitives.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec4};
use gltf_json::mesh::POINTS;
use serde_json::{Value, json};

use super::{
    accessor::Role,
    document::{Document, numbers},
    parts::Part,
};
use crate::asset::{Character, Influences, Mesh, MorphTarget, limits::INFLUENCES};

/// `materials` has the index of each in the file, and `slots` each binding's place in the part's skin. Gives the index of the glTF mesh.
pub(super) fn write(
    document: &mut Document,
    (character, materials): (&Character, &[usize]),
    part: &Part,
    slots: &BTreeMap<usize, u32>,
) -> usize {
    let primitive = |mesh: &&Mesh| {
        let mut attributes = surface(document, mesh, character.materials[mesh.material].textures().next().is_some());
        if part.skinned {
            add_weights(document, mesh, slots, &mut attributes);
        }
        let in_order = mesh.indices.iter().map(|&index| index as usize).eq(0..mesh.positions.len());
        let indexed = !mesh.indices.is_empty() && !in_order;
        json!({
            "attributes": attributes,
            "indices": indexed.then(|| document.integers(Role::Indices, 1, &mesh.indices)),
            "mode": mesh.indices.is_empty().then_some(POINTS),
            "material": materials[mesh.material],
            "targets": part.morphs.iter().map(|&morph| target(document, mesh, morph)).collect::<Value>(),
        })
    };
    let primitives: Value = part.meshes.iter().map(primitive).collect();
    let morphs = part.morphs.iter().map(|&morph| &character.morphs[morph]);
    let names: Vec<_> = morphs.clone().map(|morph| &morph.name).collect();
    let mesh = json!({
        "name": part.meshes[0].name,
        "primitives": primitives,
        "weights": numbers(morphs.map(|morph| morph.rest)),
        "extras": (!names.is_empty()).then(|| json!({"targetNames": names})),
    });
    document.share("meshes", mesh)
}

/// The attributes that don't depend on a skin. glTF wants unit normals, colours up to 1, and UVs for any texture.
fn surface(document: &mut Document, mesh: &Mesh, textured: bool) -> Value {
    let mut attributes = json!({"POSITION": document.floats(Role::Positions, 3, cast_slice(&mesh.positions))});
    let unit = |&normal: &Vec3| if normal.is_normalized() { normal } else { normal.normalize_or(Vec3::Y) };
    let normals: Vec<_> = mesh.normals.iter().map(unit).collect();
    let mut uvs = mesh.uvs.clone();
    if textured {
        uvs.resize(mesh.positions.len(), Vec2::ZERO);
    }
    let channels = if mesh.colours.iter().all(|colour| colour.w >= 1.0) { 3 } else { 4 };
    let clamped = mesh.colours.iter().map(|colour| colour.clamp(Vec4::ZERO, Vec4::ONE).to_array());
    let colours: Vec<_> = clamped.flat_map(|colour| colour.into_iter().take(channels)).collect();
    let lists =
        [("NORMAL", 3, cast_slice(&normals)), ("TEXCOORD_0", 2, cast_slice(&uvs)), ("COLOR_0", channels, &colours)];
    for (name, width, floats) in lists.into_iter().filter(|(.., floats)| !floats.is_empty()) {
        attributes[name] = document.floats(Role::Attribute, width, floats).into();
    }
    attributes
}

/// Adds a second set of four only where a vertex needs it.
fn add_weights(document: &mut Document, mesh: &Mesh, slots: &BTreeMap<usize, u32>, attributes: &mut Value) {
    let vertices: Vec<_> = mesh.influences.iter().map(|influences| weights(influences, slots)).collect();
    let sets = vertices.iter().map(|vertex| vertex.iter().filter(|&&(_, weight)| weight > 0.0).count().div_ceil(4));
    for set in 0..sets.max().unwrap_or(0) {
        let (joints, weights): (Vec<_>, Vec<_>) = vertices.iter().flat_map(|it| &it[4 * set..][..4]).copied().unzip();
        attributes[format!("JOINTS_{set}")] = document.integers(Role::Attribute, 4, &joints).into();
        attributes[format!("WEIGHTS_{set}")] = document.floats(Role::Attribute, 4, &weights).into();
    }
}

/// Slots and weights as glTF wants them: no slot twice, slot 0 where there is no weight, and a sum of 1.
fn weights(influences: &Influences, slots: &BTreeMap<usize, u32>) -> [(u32, f32); INFLUENCES] {
    let sum = Influences::divisor(influences.weights.into_iter().map(f64::from));
    let (mut list, mut count) = ([(0, 0.0); INFLUENCES], 0);
    for (binding, weight) in influences.iter() {
        let slot = slots[&binding];
        let place = list[..count].iter().position(|&(known, _)| known == slot).unwrap_or(count);
        count = count.max(place + 1);
        list[place] = (slot, list[place].1 + f64::from(weight));
    }
    list.map(|(slot, weight)| (slot, (weight / sum).min(1.0) as f32))
}

/// Every primitive of a glTF mesh has every target, even one that doesn't move it.
fn target(document: &mut Document, mesh: &Mesh, morph: usize) -> Value {
    let total = |pick: fn(&MorphTarget) -> &Vec<Vec3>| {
        let mut total = Vec::new();
        for offsets in mesh.morph_targets.iter().filter(|target| target.morph == morph).map(pick) {
            total.resize(total.len().max(offsets.len()), Vec3::ZERO);
            total.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += offset);
        }
        total
    };
    let (positions, normals) = (total(|target| &target.positions), total(|target| &target.normals));
    let count = mesh.positions.len();
    let shaded = !normals.is_empty() && !mesh.normals.is_empty();
    json!({
        "POSITION": document.offsets(Role::Positions, &positions, count),
        "NORMAL": shaded.then(|| document.offsets(Role::Attribute, &normals, count)),
    })
}
