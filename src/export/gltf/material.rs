//! Writes materials, and their textures as PNG.

use gltf_json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, REPEAT};
use image::{
    ExtendedColorType, ImageEncoder, ImageResult,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use serde_json::{Value, json};

use super::document::{Document, number, numbers};
use crate::{
    asset::{Character, Material, Texture, Wrap},
    export::ExportError,
};

const UNLIT: &str = "KHR_materials_unlit";

/// Materials and textures keep their indices.
pub(super) fn write(document: &mut Document, character: &Character) -> Result<(), ExportError> {
    for material in &character.materials {
        document.push("materials", describe(material));
    }
    if character.materials.iter().any(|material| material.unlit) {
        document.push("extensionsUsed", UNLIT.into());
    }
    let mut images: Vec<&Texture> = Vec::new();
    for (index, texture) in character.textures.iter().enumerate() {
        let known = images.iter().position(|image| image.width == texture.width && image.rgba == texture.rgba);
        let image = known.unwrap_or(images.len());
        if known.is_none() {
            let png = encode(texture).map_err(|error| ExportError::Texture { index, reason: error.to_string() })?;
            let view = document.view(&png, None);
            document.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
            images.push(texture);
        }
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = json!({"wrapS": across, "wrapT": down, "magFilter": texture.pixelated.then_some(NEAREST)});
        let sampler = document.push("samplers", sampler);
        document.push("textures", json!({"source": image, "sampler": sampler}));
    }
    Ok(())
}

fn describe(material: &Material) -> Value {
    json!({
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": numbers(material.base_colour.to_array().map(|part| part.clamp(0.0, 1.0))),
            "baseColorTexture": material.base_colour_texture.map(|index| json!({"index": index})),
            // glTF's default is metal, and ours are all matt.
            "metallicFactor": 0,
        },
        "alphaMode": material.alpha_cutoff.map(|_| "MASK"),
        "alphaCutoff": material.alpha_cutoff.map(|cutoff| number(cutoff.clamp(0.0, f32::MAX))),
        "doubleSided": material.double_sided.then_some(true),
        "extensions": material.unlit.then(|| json!({UNLIT: {}})),
    })
}

/// An opaque image is stored without its alpha.
fn encode(texture: &Texture) -> ImageResult<Vec<u8>> {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive);
    let pixels = texture.rgba.as_chunks::<4>().0;
    if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encoder.write_image(&rgb, texture.width, texture.height, ExtendedColorType::Rgb8)?;
    } else {
        encoder.write_image(&texture.rgba, texture.width, texture.height, ExtendedColorType::Rgba8)?;
    }
    Ok(png)
}
