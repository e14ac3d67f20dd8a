//! Materials and textures.

use std::{io::Cursor, sync::Arc};

use glam::{Vec3, Vec4};
use image::ImageFormat;
use serde_json::json;

use super::{sample::*, *};
use crate::asset::{Material, Wrap};
use crate::fuzz::{self, damage};

fn with_image(bytes: &[u8]) -> Sample {
    Sample::textured(json!({"uri": data_uri(bytes), "mimeType": "image/png"}))
}

#[test]
fn png_jpeg_and_webp_are_told_by_their_contents() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let mut bytes = Cursor::new(Vec::new());
        image::RgbImage::from_pixel(3, 2, [200, 100, 50].into()).write_to(&mut bytes, format).unwrap();
        let texture = &with_image(bytes.get_ref()).load().textures[0];
        assert_eq!((texture.width, texture.height), (3, 2));
        assert!(texture.rgba.iter().zip([200, 100, 50, 255]).all(|(found, expected)| found.abs_diff(expected) < 4));
    }
}

#[test]
fn an_image_offered_by_an_extension_is_used_when_there_is_no_other() {
    let mut sample = with_image(&png(1, 1, 255));
    sample.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    assert_eq!(sample.load().textures.len(), 1);
}

#[test]
fn a_texture_that_cannot_be_had_costs_only_the_texture() {
    let whole = png(9, 9, 255);
    for (mut sample, reason) in [
        (with_image(&whole[..whole.len() / 2]), "can't be decoded"),
        (with_image(b"\xabKTX 20\xbb\r\n"), "it is KTX2"),
        (with_image(b"DDS |"), "not a PNG"),
        (Sample::textured(json!({"uri": "skin.png"})), "\"skin.png\""),
        (Sample::textured(json!({"bufferView": 99})), "bufferViews[99]"),
    ] {
        sample.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 0.25, 0, 1]);
        let character = sample.load();
        let material = &character.materials[0];
        assert_eq!((material.base_colour, material.base_colour_texture), (Vec4::new(0.5, 0.25, 0.0, 1.0), None));
        assert_warned(&character, &[reason]);
    }
}

#[test]
fn an_image_is_decoded_once_and_only_if_it_is_used() {
    let mut sample = with_image(&png(1, 1, 255));
    sample.push("images", json!({"uri": "unused.png"}));
    sample.json["samplers"] = json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}]);
    for texture in [json!({"source": 1}), json!({"source": 0, "sampler": 0})] {
        let index = sample.push("textures", texture);
        sample.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}));
    }
    let first = sample.primitive().clone();
    sample.primitive()["material"] = 2.into();
    sample.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(first);
    let character = sample.load();
    let [plain, sampled] = &character.textures[..] else { panic!("there should be two textures") };
    assert!(Arc::ptr_eq(&plain.rgba, &sampled.rgba));
    assert_eq!((plain.wrap, plain.pixelated), ([Wrap::Repeat; 2], false));
    assert_eq!((sampled.wrap, sampled.pixelated), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!(character.materials[character.meshes[0].material].base_colour_texture, Some(1));
    assert_warned(&character, &[]);
}

#[test]
fn a_texture_transform_is_baked_into_the_set_that_it_names() {
    let mut sample = with_image(&png(1, 1, 255));
    sample.attribute("TEXCOORD_1", &[[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    // A quarter turn anticlockwise takes the image's right to its top, and its bottom to its right.
    let transform =
        json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    sample.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": transform});
    let uvs: Vec<_> = sample.load().meshes[0].uvs.iter().map(|uv| uv.extend(0.0)).collect();
    assert_near(&uvs, &[[0.0, 1.0, 0.0], [0.25, 0.5, 0.0], [0.25, 1.0, 0.0]]);
}

#[test]
fn specular_glossiness_gives_the_colour_where_the_core_material_has_none() {
    let mut sample = with_image(&png(1, 1, 255));
    let old = json!({"diffuseFactor": [0, 1, 0, 1], "diffuseTexture": {"index": 0}, "extras": {"a": 1}});
    let extensions = json!({"KHR_materials_pbrSpecularGlossiness": old, "KHR_materials_unlit": {}});
    sample.json["materials"][0] = json!({"extensions": extensions, "doubleSided": true});
    let material = &sample.load().materials[0];
    assert_eq!((material.base_colour, material.base_colour_texture), (Vec4::new(0.0, 1.0, 0.0, 1.0), Some(0)));
    assert!(material.unlit && material.double_sided);
}

fn finished() -> Sample {
    let mut sample = with_image(&png(1, 1, 255));
    sample.add_finish();
    sample
}

#[test]
fn each_map_and_factor_is_read() {
    let mut sample = finished();
    sample.json["textures"] = json!([{"source": 0}, {"source": 0}, {"source": 0}, {"source": 0}]);
    let material = &mut sample.json["materials"][0];
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"]["index"] = 1.into();
    (material["normalTexture"]["index"], material["emissiveTexture"]["index"]) = (2.into(), 3.into());
    let expected = Material {
        name: "material0".into(),
        base_colour_texture: Some(0),
        metallic: 0.75,
        roughness: 0.25,
        metallic_roughness_texture: Some(1),
        normal_texture: Some(2),
        normal_scale: 2.0,
        emissive: Vec3::new(4.0, 2.0, 0.0),
        emissive_texture: Some(3),
        ..Material::default()
    };
    assert_eq!(sample.load().materials, [expected]);
}

#[test]
fn only_a_core_material_is_metal_by_default() {
    let finish = |material: Option<serde_json::Value>| {
        let mut sample = Sample::triangle();
        let index = material.map(|material| sample.push("materials", material));
        sample.primitive()["material"] = index.into();
        let material = &sample.load().materials[0];
        (material.metallic, material.roughness)
    };
    let old = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.25}}});
    assert_eq!([None, Some(json!({})), Some(old)].map(finish), [(0.0, 1.0), (1.0, 1.0), (0.0, 0.75)]);
}

#[test]
fn a_lost_map_leaves_no_surface_all_metal_or_all_aglow() {
    let mut sample = finished();
    sample.json["images"][0] = json!({"uri": "lost.png"});
    let material = &sample.load().materials[0];
    assert_eq!((material.metallic, material.emissive, material.textures().count()), (0.0, Vec3::ZERO, 0));
}

#[test]
fn the_first_map_chooses_the_uvs_and_maps_on_others_are_left_out() {
    let mut sample = finished();
    let material = &mut sample.json["materials"][0];
    material["pbrMetallicRoughness"] = json!({});
    material["normalTexture"]["extensions"] = json!({"KHR_texture_transform": {"scale": [2, 2]}});
    let character = sample.load();
    assert_eq!((character.materials[0].normal_texture, character.materials[0].emissive_texture), (Some(0), None));
    assert_eq!(character.meshes[0].uvs[1].x, 2.0);
    assert_warned(&character, &["other UVs"]);
}

#[test]
fn a_wrongly_written_map_costs_only_itself() {
    let mut sample = finished();
    sample.json["materials"][0]["normalTexture"] = json!({"index": -1});
    let character = sample.load();
    assert_eq!((character.materials[0].normal_texture, character.materials[0].metallic), (None, 0.75));
    assert_warned(&character, &["wrongly written"]);
}

#[test]
fn a_base_colour_below_zero_is_zero_however_far() {
    let mut sample = finished();
    sample.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, -1, -1e300, 1]);
    assert_eq!(sample.load().materials[0].base_colour.to_array(), [0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_material_is_blended_only_where_something_is_see_through() {
    let cutoff = |mode: &str, [texture, factor, vertex]: [f32; 3]| {
        let mut sample = with_image(&png(1, 1, (texture * 255.0) as u8));
        sample.attribute("COLOR_0", &[[1.0, 1.0, 1.0, vertex]; 3]);
        let material = &mut sample.json["materials"][0];
        (material["alphaMode"], material["alphaCutoff"]) = (mode.into(), 0.25.into());
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, factor]);
        let character = sample.load();
        (character.materials[0].alpha_cutoff, character.materials[0].blended)
    };
    assert_eq!(cutoff("OPAQUE", [0.5; 3]), (None, false));
    assert_eq!(cutoff("MASK", [0.5; 3]), (Some(0.25), false));
    assert_eq!(cutoff("BLEND", [1.0; 3]), (None, false));
    for alphas in [[0.9, 1.0, 1.0], [1.0, 0.9, 1.0], [1.0, 1.0, 0.9]] {
        assert_eq!(cutoff("BLEND", alphas), (None, true));
    }
}

#[test]
fn glass_is_as_clear_as_the_light_that_it_lets_through_and_occlusion_is_kept() {
    let mut sample = with_image(&png(1, 1, 255));
    sample.json["materials"][0] = json!({
        "pbrMetallicRoughness": {"metallicFactor": 0},
        "occlusionTexture": {"index": 0, "strength": 0.5},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
    });
    let glass = sample.load();
    let material = &glass.materials[0];
    assert!(material.blended && material.base_colour.w < 0.1);
    assert_eq!((material.occlusion_texture, material.occlusion_strength), (Some(0), 0.5));
    assert_eq!(crate::load_bytes("again.glb", &crate::to_glb(&glass).unwrap()).unwrap().materials, glass.materials);
    sample.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 1.into();
    assert!(!sample.load().materials[0].blended);
}

/// 4 by 4 pixels of one colour, as a block of UASTC in mode 8: its 5 bits, and then 8 for each channel.
#[cfg(feature = "ktx2")]
fn ktx2([red, green, blue, alpha]: [u8; 4]) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let header = words(&[0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0]);
    let format = words(&[44, 0, 0x0028_0002, 0x0002_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX, 0, 0, 0]);
    let block = 0x17 | u128::from(u32::from_le_bytes([red, green, blue, alpha])) << 5;
    [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &header, &format, &block.to_le_bytes()].concat()
}

#[test]
#[cfg(feature = "ktx2")]
fn a_texture_that_is_only_in_ktx2_is_decoded() {
    let mut sample = with_image(&ktx2([200, 100, 50, 128]));
    sample.json["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    assert_eq!(*sample.load().textures[0].rgba, [200, 100, 50, 128].repeat(16));
}

#[test]
#[cfg(feature = "ktx2")]
fn a_ktx2_image_whose_index_lies_is_left_out() {
    for at in [72, 88, 96] {
        let mut bytes = ktx2([9; 4]);
        bytes[at..at + 8].fill(0xff);
        let character = with_image(&bytes).load();
        assert!(character.textures.is_empty() && character.warnings.concat().contains("its index"), "{at}");
    }
}

#[test]
#[cfg(feature = "ktx2")]
fn fuzzed_ktx2_is_left_out_or_decoded() {
    fuzz::run("ktx2", 2000, |case| {
        let damaged = damage::bytes(&ktx2([9; 4]), &mut case.dice);
        !with_image(&damaged).load().textures.is_empty()
    });
}

#[test]
fn fuzzed_images_are_left_out_or_decoded() {
    let picture = image::RgbImage::from_fn(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 50].into());
    let files =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tga].map(|format| {
            let mut bytes = Cursor::new(Vec::new());
            picture.write_to(&mut bytes, format).unwrap();
            bytes.into_inner()
        });
    // Only TGA is told from its name.
    let model = Sample::textured(json!({"uri": "skin.tga"})).glb();
    fuzz::run("images", 500, |case| {
        let bytes = damage::bytes(case.pick(&files).as_slice(), &mut case.dice);
        case.save("skin.tga", bytes);
        !crate::load(case.save("model.glb", &model)).unwrap().textures.is_empty()
    });
}

#[test]
fn a_texture_is_found_under_another_extension() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("skin.png"), png(3, 2, 255)).unwrap();
    std::fs::write(folder.path().join("model.glb"), Sample::textured(json!({"uri": "C:\\art\\skin.psd"})).glb())
        .unwrap();
    for has_original in [false, true] {
        has_original.then(|| std::fs::write(folder.path().join("skin.psd"), "8BPS").unwrap());
        let model = crate::load(folder.path().join("model.glb")).unwrap();
        assert_eq!(model.textures[0].width, 3);
        assert_warned(&model, &["another extension"]);
    }
}
