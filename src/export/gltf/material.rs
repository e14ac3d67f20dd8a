//! Writes materials, and their textures as PNG.

use glam::Vec3;
use gltf_json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, REPEAT};
use serde_json::{Value, json};

use super::document::{Document, number, numbers};
use crate::{
    asset::{Character, Material, Wrap},
    export::{ExportError, png},
};

const STRENGTH: &str = "KHR_materials_emissive_strength";
const UNLIT: &str = "KHR_materials_unlit";

/// Gives the index of each material.
pub(super) fn write(document: &mut Document, character: &Character) -> Result<Vec<usize>, ExportError> {
    if character.materials.iter().any(|material| material.unlit) {
        document.push_once("extensionsUsed", UNLIT.into());
    }
    if character.materials.iter().any(|material| strength(material).is_some()) {
        document.push_once("extensionsUsed", STRENGTH.into());
    }
    let mut textures = Vec::new();
    for (index, texture) in character.textures.iter().enumerate() {
        let known = document.images.iter().position(|image| image.width == texture.width && image.rgba == texture.rgba);
        let image = known.unwrap_or(document.images.len());
        if known.is_none() {
            let png = png::encode(texture, index)?;
            let view = document.view(&png, None);
            document.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
            document.images.push(texture.clone());
        }
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = json!({"wrapS": across, "wrapT": down, "magFilter": texture.pixelated.then_some(NEAREST)});
        let sampler = document.share("samplers", sampler);
        textures.push(document.share("textures", json!({"source": image, "sampler": sampler})));
    }
    Ok(character.materials.iter().map(|material| document.share("materials", describe(material, &textures))).collect())
}

/// glTF's emissive factor stops at 1, and an extension holds the rest. That may not be on an unlit material.
fn strength(material: &Material) -> Option<f32> {
    Some(material.emissive.max_element()).filter(|&most| most > 1.0 && !material.unlit)
}

fn describe(material: &Material, textures: &[usize]) -> Value {
    let texture = |index: Option<usize>| index.map(|index| json!({"index": textures[index]}));
    let emissive = (material.emissive / strength(material).unwrap_or(1.0)).min(Vec3::ONE);
    let normals = |index: usize| json!({"index": textures[index], "scale": number(material.normal_scale)});
    let occlusion = |index: usize| json!({"index": textures[index], "strength": number(material.occlusion_strength)});
    let extensions = match strength(material) {
        Some(strength) => Some(json!({STRENGTH: {"emissiveStrength": number(strength)}})),
        None => material.unlit.then(|| json!({UNLIT: {}})),
    };
    json!({
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": numbers(material.base_colour.to_array().map(|part| part.clamp(0.0, 1.0))),
            "baseColorTexture": texture(material.base_colour_texture),
            "metallicFactor": number(material.metallic),
            "roughnessFactor": number(material.roughness),
            "metallicRoughnessTexture": texture(material.metallic_roughness_texture),
        },
        "normalTexture": material.normal_texture.map(normals),
        "emissiveFactor": (emissive != Vec3::ZERO).then(|| numbers(emissive.to_array())),
        "emissiveTexture": texture(material.emissive_texture),
        "occlusionTexture": material.occlusion_texture.map(occlusion),
        "alphaMode": material.has_holes().then_some(if material.blended { "BLEND" } else { "MASK" }),
        "alphaCutoff": material.alpha_cutoff.filter(|_| !material.blended).map(|cutoff| number(cutoff.clamp(0.0, f32::MAX))),
        "doubleSided": material.double_sided.then_some(true),
        "extensions": extensions,
    })
}
