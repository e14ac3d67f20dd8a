//! Decodes a primitive that Draco compressed.

use std::collections::{BTreeMap, HashMap};

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf_json as json;
use gltf_json::Index;
use gltf_json::buffer::View;
use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::Valid;
use serde::Deserialize;

use super::extensions::DRACO;
use super::source::Source;
use crate::import::ImportCause;
use crate::import::limits::FILE_BYTES;
use crate::import::warnings::shorten;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<View>,
    attributes: BTreeMap<String, u32>,
}

/// What stands in for the data of a primitive's accessors.
pub(super) struct Unpacked {
    /// Three for each triangle.
    pub corners: Vec<u32>,
    /// Each accessor's numbers as they would be stored, so not yet normalised.
    pub numbers: HashMap<Index<json::Accessor>, Vec<f32>>,
}

/// `None` for a primitive that isn't compressed, or that has its plain data too.
pub(super) fn unpack(source: &Source, primitive: &Primitive, name: &str) -> Result<Option<Unpacked>, ImportCause> {
    let accessors = &source.document.accessors;
    let packed = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO));
    let positions = primitive.attributes.get(&Valid(json::mesh::Semantic::Positions));
    let Some((packed, &positions)) = packed.zip(positions) else { return Ok(None) };
    if accessors.get(positions)?.buffer_view.is_some() {
        return Ok(None);
    }
    let fault =
        |fault: String| ImportCause::malformed(format!("mesh {:?}", shorten(name)), shorten(&fault).escape_debug());
    let packed = Packed::deserialize(packed).map_err(|error| fault(format!("its {DRACO} is wrong: {error}")))?;
    // No more than the accessors state, which has been held against the limits.
    let corners = source.count(primitive.indices.unwrap_or(positions))? as u64;
    let limits = DecodeLimits::default().with_max_faces(corners).with_max_points(corners.saturating_mul(3));
    let bytes = source.buffers.view(packed.buffer_view)?;
    let decode = source.import.decoders.draco.ok_or_else(|| fault("Draco's decoder has been left out".into()))?;
    let mesh = decode(bytes, &limits.with_max_decoded_bytes(FILE_BYTES as u64))
        .map_err(|error| fault(format!("its Draco data is damaged: {error}")))?;

    let (points, mut numbers) = (mesh.num_points(), HashMap::new());
    for (semantic, &index) in &primitive.attributes {
        let (Valid(semantic), Valid(shape)) = (semantic, accessors.get(index)?.type_) else { continue };
        let semantic = semantic.to_string();
        let Some(&id) = packed.attributes.get(&semantic) else { continue };
        let attribute =
            mesh.attribute_by_unique_id(id).ok_or_else(|| fault(format!("its Draco data has no {semantic}")))?;
        source.import.budgets.unpacked.spend(points.saturating_mul(4 * shape.multiplicity()))?;
        numbers.insert(index, attribute.read_f32s(points, shape.multiplicity()));
    }
    if !numbers.contains_key(&positions) {
        return Err(fault("its Draco data has no POSITION".into()));
    }
    Ok(Some(Unpacked { corners: mesh.faces().as_flattened().iter().map(|point| point.0).collect(), numbers }))
}

pub(in crate::import) fn decode(bytes: &[u8], limits: &DecodeLimits) -> Result<Mesh, String> {
    let (mut buffer, mut mesh) = (DecoderBuffer::new(bytes).with_limits(*limits), Mesh::new());
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| error.to_string())?;
    Ok(mesh)
}
