//! What is in the picture.

mod bands;
mod blending;
mod calls;
mod detail;
mod endurance;
mod environment;
mod far;
mod lights;
mod materials;
mod motion;
mod occlusion;
mod own_shader;
mod parts;
mod pipelines;
mod shot;
mod sides;

use glam::camera::rh::proj::directx;
use glam::{DVec2, DVec3, Quat, Vec2, Vec3, Vec4};

use self::shot::{CLEAR, Shot};
use super::*;
use crate::asset::{Character, Clip, Material, Target, Texture, Transform};
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::{at, chain, linear, slider};
use crate::crowd::view::facing;
use crate::{Ground, Placement, Processor};

fn block(rest: Transform, base_colour: Vec4) -> Character {
    Character {
        materials: vec![Material { name: "paint".into(), base_colour, ..Material::default() }],
        ..chain(&[("block", rest)])
    }
}

/// A stage with one actor, whose clip mirrors its first joint along X.
fn mirrored_by_a_clip(mut character: Character) -> Stage {
    character.clips =
        vec![Clip::new("mirror", vec![linear(Target::Scale(0), &[(0.0, Vec4::new(-1.0, 1.0, 1.0, 0.0))])])];
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&character);
    let mirror = stage.crowd.clip(kind, "mirror").unwrap();
    stage.crowd.actor(actor).unwrap().play(mirror, 0.0).unwrap();
    stage
}

#[test]
fn half_the_light_is_188_whether_the_target_or_the_shader_encodes_srgb() {
    for mut stage in Stage::each() {
        stage.cast(&block(Transform::IDENTITY, Vec4::new(0.5, 1.0, 0.0, 1.0)));
        for format in [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm] {
            let picture = Shot {
                options: RenderOptions { tone_mapping: false, ..RenderOptions::new(format) },
                ..Shot::default()
            }
            .take(&mut stage);
            picture.assert(Vec3::ZERO, [188, 255, 0]);
            picture.assert(Vec3::X * 0.2, CLEAR);
        }
    }
}

#[test]
fn kinds_of_character_and_processors_share_a_frame_100_km_from_the_origin() {
    for mut stage in Stage::each() {
        let far = DVec3::new(1e5, 0.0, -1e5);
        let (red, green) = (block(Transform::IDENTITY, Vec4::X), block(at(Vec3::Y * 0.5), Vec4::Y));
        for kind in [red, green].map(|character| stage.crowd.add_character(&character).unwrap()) {
            for (x, processor) in [(-0.5, Processor::Cpu), (0.5, Processor::Gpu)] {
                let actor = stage.crowd.spawn(kind, Placement::at(far + DVec3::X * x)).unwrap();
                stage.crowd.actor(actor).unwrap().pose_on(Some(processor));
            }
        }
        let picture = Shot { view: View::perspective(far + DVec3::Z * 2.0, far, 1.0, [64; 2], 0.1), ..Shot::default() }
            .take(&mut stage);
        for x in [-0.5, 0.5] {
            picture.assert(far + DVec3::new(x, 0.0, 0.1), [255, 0, 0]);
            picture.assert(far + DVec3::new(x, 0.5, 0.1), [0, 255, 0]);
        }
        picture.assert(far, CLEAR);
    }
}

#[test]
fn normals_stay_at_right_angles_under_uneven_and_mirrored_scale_and_when_there_are_none() {
    // Stretched 3 times along X, a face at 45° has the normal (1, 0, 3) / √10. That takes 0.949 of the sun: 249 in sRGB.
    for (stretch, smooth) in [(3.0, true), (-3.0, true), (3.0, false), (-3.0, false)] {
        let stretched = Transform { scale: Vec3::new(stretch, 1.0, 1.0), ..Transform::IDENTITY };
        let turned = Transform { rotation: Quat::from_rotation_y(std::f32::consts::FRAC_PI_4), ..Transform::IDENTITY };
        let (mut character, mut stage) = (chain(&[("stretch", stretched), ("turn", turned)]), Stage::new());
        character.meshes.remove(0);
        character.meshes[0].normals.retain(|_| smooth);
        stage.cast(&character);
        Shot::default().take(&mut stage).assert(Vec3::X * 0.2, [249; 3]);
    }
}

#[test]
fn a_part_that_a_clip_mirrors_still_shows_its_outside() {
    let mut stage = mirrored_by_a_clip(block(Transform::IDENTITY, Vec4::ONE));
    Shot::default().take(&mut stage).assert(Vec3::ZERO, [255; 3]);
}

#[test]
fn a_texture_is_upright_multiplies_the_vertex_colours_and_cuts_holes() {
    let mut character = block(Transform { scale: Vec3::splat(5.0), ..Transform::IDENTITY }, Vec4::ONE);
    let rgba = [[255, 255, 0, 255], [0, 255, 0, 255], [255, 255, 255, 255], [9, 9, 9, 0]].as_flattened().into();
    character.textures = vec![Texture { width: 2, height: 2, rgba, pixelated: true, ..Texture::default() }];
    (character.materials[0].base_colour_texture, character.materials[0].alpha_cutoff) = (Some(0), Some(0.5));
    let mesh = &mut character.meshes[0];
    mesh.uvs = mesh.positions.iter().map(|at| Vec2::new(at.x, -at.y) * 5.0 + 0.5).collect();
    mesh.colours = vec![Vec4::new(1.0, 0.5, 1.0, 1.0); 24];
    for mut stage in Stage::each() {
        stage.cast(&character);
        let picture = Shot::default().take(&mut stage);
        picture.assert([-0.25, 0.25, 0.5], [255, 188, 0]);
        picture.assert([0.25, 0.25, 0.5], [0, 188, 0]);
        picture.assert([-0.25, -0.25, 0.5], [255, 188, 255]);
        picture.assert([0.25, -0.25, 0.5], CLEAR);
    }
}

#[test]
fn each_actor_has_its_own_colours_and_hidden_parts() {
    let mut character = chain(&[("body", Transform::IDENTITY), ("hat", at(Vec3::Y * 0.5))]);
    character.materials[0].name = "cloth".into();
    for mut stage in Stage::each() {
        let (kind, plain) = stage.cast(&character);
        let dressed = stage.crowd.spawn(kind, Placement::at(Vec3::X * 0.5)).unwrap();
        stage.crowd.actor(plain).unwrap().show("hat", false).unwrap().show("hat", true).unwrap();
        let mut actor = stage.crowd.actor(dressed).unwrap();
        actor
            .set_colour("cloth", Some(Vec3::new(1.0, 1.0, 0.0)))
            .unwrap()
            .set_tint(Some(Vec3::new(0.5, 1.0, 1.0)))
            .unwrap();
        actor.show("hat", false).unwrap();
        let picture = Shot::default().take(&mut stage);
        picture.assert([0.0, 0.0, 0.1], [255; 3]);
        picture.assert([0.0, 0.5, 0.1], [255; 3]);
        picture.assert([0.5, 0.0, 0.1], [188, 255, 0]);
        picture.assert([0.5, 0.5, 0.1], CLEAR);
    }
}

#[test]
fn the_nearer_actor_hides_the_further_with_depth_either_way() {
    let mut stage = Stage::new();
    for (z, colour) in [(-1.0, Vec4::X), (0.0, Vec4::Y), (-0.5, Vec4::X)] {
        stage.cast(&block(at(Vec3::Z * z), colour));
    }
    Shot::default().take(&mut stage).assert(Vec3::ZERO, [0, 255, 0]);
    let view = View::new(DVec3::Z * 2.0, directx::perspective(1.0, 1.0, 0.1, 10.0) * facing(Vec3::NEG_Z), 64);
    let options = RenderOptions { reversed_depth: false, ..Shot::default().options };
    Shot { view, options, ..Shot::default() }.take(&mut stage).assert(Vec3::ZERO, [0, 255, 0]);
}

/// From above and in front, with the sun straight overhead.
fn outdoors(seconds: f64) -> Shot {
    let view = View::perspective(DVec3::new(0.0, 3.0, 5.0), DVec3::ZERO, 0.8, [64; 2], 0.1);
    Shot {
        view,
        lighting: Lighting { sun: Vec3::Y, ..Lighting::default() },
        outdoors: true,
        seconds,
        ..Shot::default()
    }
}

#[test]
fn a_shadow_on_the_ground_follows_the_pose() {
    for mut stage in Stage::each() {
        let (kind, actor) = stage.cast(&slider());
        let slide = stage.crowd.clip(kind, "slide").unwrap();
        stage
            .crowd
            .actor(actor)
            .unwrap()
            .play(slide, 0.0)
            .unwrap()
            .place(Placement::at(Vec3::Y * 2.0).scale(3.0))
            .unwrap();
        for (seconds, shaded, lit) in [(0.0, 0.0, 1.5), (0.5, 1.5, 0.0)] {
            let picture = outdoors(seconds).take(&mut stage);
            assert!(picture.at(Vec3::X * shaded)[0] + 50 < picture.at(Vec3::X * lit)[0], "{:?}", stage.name);
        }
    }
}

#[test]
fn actors_out_of_view_cast_shadows_in_every_cascade() {
    for mut stage in Stage::each() {
        let kind = stage.crowd.add_character(&slider()).unwrap();
        let view = View::perspective(DVec3::Y * 2.0, DVec3::NEG_Z * 4.0, 1.0, [128; 2], 0.1);
        let shadows = [-2.5, -5.5, -11.0].map(|z| DVec3::Z * z);
        let casters = shadows.map(|point| Placement::at(point + DVec3::Y * 12.0).scale(-2.0 * point.z as f32));
        stage.crowd.spawn_many(kind, &casters).unwrap();
        assert_eq!(stage.work(0.0, &[view]).triangles, 0);
        let picture = Shot { view, size: [128; 2], ..outdoors(0.0) }.take(&mut stage);
        for point in shadows {
            assert!(picture.at(point)[0] + 50 < picture.at(point.with_x(0.4 * point.z))[0], "{point} {:?}", stage.name);
        }
    }
}

#[test]
fn one_update_serves_several_views_and_a_depth_only_pass_hides_what_is_behind_it() {
    for mut stage in Stage::each() {
        stage.cast(&block(Transform::IDENTITY, Vec4::X));
        stage.cast(&block(at(Vec3::X * 9.0), Vec4::Y));
        let aside = View::perspective(DVec3::new(9.0, 0.0, 2.0), DVec3::X * 9.0, 1.0, [64; 2], 0.1);
        let nearer = View::perspective(DVec3::new(0.08, 0.0, 1.0), DVec3::X * 0.08, 1.0, [64; 2], 0.1);
        // The second view's depth, from nearer by, covers the left of the block that the first one sees.
        let picture = Shot { view: aside, depth_first: Some(nearer), ..Shot::default() }.take(&mut stage);
        picture.assert([8.95, 0.0, 0.1], CLEAR);
        picture.assert([9.08, 0.0, 0.1], [0, 255, 0]);
    }
}

#[test]
fn a_hill_hides_an_actor_that_is_inside_it_and_carries_one_that_is_on_it() {
    let mut stage = Stage::new();
    let (_, actor) = stage.cast(&block(at(Vec3::Y * 0.1), Vec4::X));
    let hill = Ground::new(DVec2::splat(-3.0), 3.0, 3, vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    stage.crowd.set_ground(Some(&hill));
    let is_red = |[_, green, blue]: [u8; 3]| green < 5 && blue < 5;
    assert!(!is_red(outdoors(0.0).take(&mut stage).at(Vec3::Y * 0.1)));
    stage.crowd.actor(actor).unwrap().place(Placement::default().on_ground()).unwrap();
    assert!(is_red(outdoors(0.0).take(&mut stage).at(Vec3::Y * 1.1)));
}
