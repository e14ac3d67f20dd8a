//! A card with each kind of material, beside the same card with Bevy's `StandardMaterial`.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use throng_bevy::Model;
use throng_bevy::throng::{Character, Lod, asset, people, wgpu};

use crate::picture::Picture;
use crate::stage::{Stage, looking_from};
use crate::twins::in_turn;

const SIDE: u32 = 8;
const CORNERS: [[f32; 3]; 4] = [[-0.7, 0.2, 0.0], [0.7, 0.2, 0.0], [0.7, 1.6, 0.0], [-0.7, 1.6, 0.0]];
const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];
/// The card isn't skinned, so only rounding differs.
const ROUNDING: f32 = 0.01;

/// Every channel changes in its own way. As a normal map it leans in all directions.
fn texels() -> Vec<u8> {
    let texel = |x: u8, y: u8| {
        [40 + 25 * x, 40 + 25 * y, 200 + 3 * (x + y), if (x / 2 + y / 2).is_multiple_of(2) { 255 } else { 0 }]
    };
    (0..SIDE * SIDE).flat_map(|at| texel((at % SIDE) as u8, (at / SIDE) as u8)).collect()
}

fn our_card(stage: &mut Stage, material: asset::Material) -> Entity {
    let mut mesh = asset::Mesh::default();
    (mesh.positions, mesh.uvs) = (CORNERS.map(Into::into).to_vec(), UVS.map(Into::into).to_vec());
    (mesh.normals, mesh.indices) = (vec![[0.0, 0.0, 1.0].into(); 4], INDICES.to_vec());
    let mut texture = asset::Texture::default();
    (texture.width, texture.height, texture.rgba) = (SIDE, SIDE, texels().into());
    let mut card = Character::rigid(vec![mesh], vec![material]);
    card.textures.push(texture);
    let model = stage.world().add_asset(Model::new(&card).unwrap());
    stage.spawn(&model, ())
}

fn bevys_card(stage: &mut Stage, material: StandardMaterial) -> Entity {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, CORNERS.to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![[0.0, 0.0, 1.0]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, vec![[1.0, 0.0, 0.0, 1.0]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, UVS.to_vec())
        .with_inserted_indices(Indices::U32(INDICES.to_vec()));
    let (mesh, material) = (stage.world().add_asset(mesh), stage.world().add_asset::<StandardMaterial>(material));
    stage.world().spawn((Mesh3d(mesh), MeshMaterial3d(material))).id()
}

fn image(stage: &mut Stage, format: wgpu::TextureFormat) -> Option<Handle<Image>> {
    let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let mut image = Image::new(size, wgpu::TextureDimension::D2, texels(), format, default());
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    Some(stage.world().add_asset(image))
}

fn pictures(stage: &mut Stage, cards: [Entity; 2], yaw: f32) -> [Picture; 3] {
    cards.into_iter().for_each(|card| stage.insert(card, Transform::from_rotation(Quat::from_rotation_y(yaw))));
    in_turn(stage, cards, Stage::picture)
}

#[test]
fn every_map_is_shaded_as_bevy_shades_it_on_both_sides() {
    let mut stage = Stage::new();
    let mut ours = asset::Material::default();
    (ours.base_colour_texture, ours.emissive_texture, ours.normal_texture) = (Some(0), Some(0), Some(0));
    (ours.metallic_roughness_texture, ours.occlusion_texture) = (Some(0), Some(0));
    (ours.metallic, ours.emissive, ours.double_sided) = (0.5, [0.1, 0.0, 0.05].into(), true);
    let [colours, numbers] =
        [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm].map(|format| image(&mut stage, format));
    let bevys = StandardMaterial {
        base_color_texture: colours.clone(),
        emissive_texture: colours,
        normal_map_texture: numbers.clone(),
        metallic_roughness_texture: numbers.clone(),
        occlusion_texture: numbers,
        metallic: 0.5,
        perceptual_roughness: 1.0,
        emissive: LinearRgba::rgb(0.1, 0.0, 0.05),
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    stage.insert(stage.camera, AmbientLight { brightness: 800.0, ..default() });
    let cards = [our_card(&mut stage, ours), bevys_card(&mut stage, bevys)];
    // From behind a normal map, Bevy's own card is in its own shadow.
    stage.insert(stage.sun, DirectionalLight { illuminance: 4000.0, ..default() });
    for (yaw, name) in [(0.3, "maps-front"), (3.0, "maps-back")] {
        let [ours, bevys, empty] = pictures(&mut stage, cards, yaw);
        ours.assert_like(&bevys, &empty, ROUNDING, name);
    }
}

#[test]
fn an_unlit_cut_out_has_holes_in_the_prepass_and_in_its_shadow_and_no_back() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, DepthPrepass);
    let mut ours = asset::Material::default();
    (ours.base_colour_texture, ours.alpha_cutoff, ours.unlit) = (Some(0), Some(0.5), true);
    let base_color_texture = image(&mut stage, wgpu::TextureFormat::Rgba8UnormSrgb);
    let bevys = StandardMaterial { base_color_texture, alpha_mode: AlphaMode::Mask(0.5), unlit: true, ..default() };
    let cards = [our_card(&mut stage, ours), bevys_card(&mut stage, bevys)];
    let [ours, bevys, empty] = pictures(&mut stage, cards, 0.3);
    ours.assert_like(&bevys, &empty, ROUNDING, "cut-out");
    let [back, _, empty] = pictures(&mut stage, cards, 3.0);
    assert_eq!(back.changes(&empty), []);
}

/// The map is a checker of all and nothing, so any one texel is far from its mean.
#[test]
fn a_far_actor_glows_with_the_average_of_its_emissive_map() {
    let mut stage = Stage::new();
    stage.insert(stage.sun, Visibility::Hidden);
    stage.insert(stage.camera, (Tonemapping::Linear, looking_from(0.0, 1.0, 60.0)));
    let mut person = people().remove(0);
    let mut checker = asset::Texture::default();
    (checker.width, checker.height, checker.pixelated) = (2, 2, true);
    checker.rgba = [[0, 0, 0, 255], [255; 4], [255; 4], [0, 0, 0, 255]].as_flattened().into();
    person.textures.push(checker);
    for material in &mut person.materials {
        (material.emissive, material.emissive_texture) = ([1.0, 0.0, 0.0].into(), Some(person.textures.len() - 1));
    }
    person.meshes.iter_mut().for_each(|mesh| mesh.uvs = vec![[0.25, 0.25].into(); mesh.positions.len()]);
    let (empty, model) = (stage.picture(), stage.world().add_asset(Model::new(&person).unwrap()));
    stage.throng().set_lod(Lod::LOW).unwrap();
    stage.spawn(&model, ());
    let far = stage.picture();
    let reds = Vec::from_iter(far.changes(&empty).iter().map(|&at| far.at(at)[0]));
    // Half the light is 188 in sRGB.
    assert!(reds.len() > 5 && reds.iter().all(|red| red.abs_diff(188) < 8), "{reds:?}");
}

#[test]
fn a_blended_surface_covers_its_alphas_share_of_the_pixels() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, DepthPrepass);
    stage.insert(stage.sun, Visibility::Hidden);
    let cards = [0.25, 1.0].map(|alpha| {
        let mut material = asset::Material::default();
        (material.base_colour, material.blended, material.unlit) = ([1.0, 0.0, 0.0, alpha].into(), true, true);
        our_card(&mut stage, material)
    });
    let [thin, solid, empty] = pictures(&mut stage, cards, 0.0);
    let share = thin.changes(&empty).len() as f32 / solid.changes(&empty).len() as f32;
    assert!((share - 0.25).abs() < 0.01, "{share}");
}
