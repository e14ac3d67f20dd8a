//! Bad calls give an error, and spoil nothing.

use glam::{DVec2, DVec3, Quat, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, at, chain, slider};
use crate::asset::{Character, Clip, InvalidCharacter};
use crate::{Crowd, CrowdError, CrowdOptions, Gaze, Ground, Limb, Placement, TwoBoneIk, View, asset, limits};

#[test]
fn a_crowd_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<Crowd>();
    shared::<crate::Renderer>();
}

#[test]
fn a_handle_goes_stale_with_its_actor_and_means_nothing_to_another_crowd() {
    let mut stage = Stage::new();
    let (kind, old) = stage.cast(&slider());
    stage.crowd.despawn(old).unwrap();
    let new = stage.crowd.spawn(kind, Placement::default()).unwrap();
    assert_eq!(old.slot, new.slot);
    assert_eq!(stage.crowd.despawn(old), Err(CrowdError::StaleHandle { what: "actor" }));

    let mut other = Crowd::new(&stage.gpu.0, &stage.gpu.1, CrowdOptions::default()).unwrap();
    let twin = other.add_character(&slider()).unwrap();
    let stranger = other.spawn(twin, Placement::default()).unwrap();
    assert!(other.spawn(kind, Placement::default()).is_err() && other.actor(new).is_err());
    assert!(other.joint_transform(stranger, stage.crowd.joint(kind, "slider").unwrap()).is_err());
}

#[test]
fn a_bad_placement_is_refused_and_spoils_no_other() {
    let mut stage = Stage::new();
    let (kind, bad) = stage.cast(&slider());
    let (good, here) = (stage.crowd.spawn(kind, Placement::default()).unwrap(), Placement::default());
    for placement in [
        Placement::at(DVec3::NAN),
        Placement::at(DVec3::X * (limits::DISTANCE + 1.0)),
        here.rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
        here.yaw(f32::INFINITY),
        here.scale(0.0),
        here.velocity(Vec3::NAN),
    ] {
        let placed = stage.crowd.place_many(&[(bad, placement), (good, Placement::at(DVec3::X * limits::DISTANCE))]);
        assert!(matches!(placed, Err(CrowdError::OutOfRange { .. })), "{placement:?}");
    }
    assert_near(stage.joints((kind, bad), ["slider"], 0.0)[0], DVec3::ZERO, 0.0);
    assert_near(stage.joints((kind, good), ["slider"], 0.0)[0], DVec3::X * limits::DISTANCE, 0.0);
}

#[test]
fn bad_goals_and_poses_are_refused() {
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let (long, mut stage) = (chain(&names.map(|name| (name, at(Vec3::Y)))), Stage::new());
    let ((_, short), (_, actor)) = (stage.cast(&slider()), stage.cast(&long));
    let limbs: Vec<Limb> =
        names.windows(3).map(|three| Limb::new(&long, three[0], three[1], three[2]).unwrap()).collect();
    let (gazes, ik) = (names.map(|name| Gaze::new(&long, &[name]).unwrap()), TwoBoneIk::to(Vec3::ONE));

    let mut short = stage.crowd.actor(short).unwrap();
    assert!(short.reach(&limbs[0], ik, 0.0).is_err() && short.look_at(&gazes[1], Vec3::ONE, 1.0, 0.0).is_err());
    assert!(short.set_pose(&[], 0.0).is_err() && short.set_pose(&[at(Vec3::NAN)], 0.0).is_err());

    let mut actor = stage.crowd.actor(actor).unwrap();
    assert!(actor.reach(&limbs[0], TwoBoneIk::to(Vec3::NAN), 0.0).is_err());
    assert!(actor.reach(&limbs[0], ik.weight(1.5), 0.0).is_err() && actor.reach(&limbs[0], ik, -1.0).is_err());
    assert!(actor.look_at(&gazes[0].axis(Vec3::ZERO), Vec3::ONE, 1.0, 0.0).is_err());
    assert_eq!(limbs.iter().position(|limb| actor.reach(limb, ik, 0.0).is_err()), Some(limits::REACHES));
    assert_eq!(gazes.iter().position(|gaze| actor.look_at(gaze, Vec3::ONE, 1.0, 0.0).is_err()), Some(limits::GAZES));
    assert!(actor.plant_feet(&[limbs[0]; limits::LEGS], 1.0, 0.0).is_ok());
    assert!(actor.plant_feet(&[limbs[0]; limits::LEGS + 1], 1.0, 0.0).is_err());
}

#[test]
fn an_empty_crowd_and_an_empty_character_update_and_read_back() {
    for mut stage in Stage::each() {
        stage.update_for(0.0, &[View::perspective(DVec3::Z, DVec3::ZERO, 1.0, [64; 2], 0.1)]);
        let (_, actor) = stage.cast(&Character::default());
        let vertices = stage.crowd.read_vertices(actor);
        stage.update(-5.0);
        assert_eq!(vertices.wait(), Ok(Vec::new()));
    }
}

#[test]
fn an_update_refuses_a_bad_time_a_bad_view_and_one_view_too_many() {
    let mut stage = Stage::new();
    let mut encoder = stage.gpu.0.create_command_encoder(&Default::default());
    let view = |angle| View::perspective(DVec3::Z, DVec3::ZERO, angle, [0, 0], 0.1);
    let mut update = |seconds, views: &[View]| stage.crowd.update(&mut encoder, seconds, views).is_ok();
    assert!(!update(f64::NAN, &[]) && update(0.0, &[]) && !update(1e10, &[]) && !update(0.0, &[view(0.0)]));
    assert!(!update(0.0, &[view(1.0); limits::VIEWS + 1]) && update(0.0, &[view(1.0); limits::VIEWS]));
}

#[test]
fn the_last_kind_of_character_works_and_one_more_is_refused() {
    let mut stage = Stage::new();
    let cast = (0..limits::KINDS).map(|kind| stage.cast(&chain(&[("joint", at(Vec3::X * kind as f32))])));
    let last = cast.collect::<Vec<_>>()[limits::KINDS - 1];
    assert_near(stage.joints(last, ["joint"], 0.0)[0], Vec3::X * 255.0, 1e-4);
    assert!(matches!(stage.crowd.add_character(&slider()), Err(CrowdError::TooMany { count: 257, limit: 256, .. })));
}

#[test]
fn the_last_of_the_most_clips_plays_and_one_more_is_refused() {
    let (mut character, mut stage) = (slider(), Stage::new());
    let up = character.clips.remove(1);
    character.clips.resize(asset::limits::CLIPS - 1, Clip::default());
    character.clips.push(up);
    let (kind, actor) = stage.cast(&character);
    let up = stage.crowd.clip(kind, "up").unwrap();
    stage.crowd.actor(actor).unwrap().play(up, 0.0).unwrap();
    assert_near(stage.joints((kind, actor), ["slider"], 0.0)[0], Vec3::Y, 1e-5);

    character.clips.push(Clip::default());
    let Err(CrowdError::Character { cause, .. }) = stage.crowd.add_character(&character) else { panic!("accepted") };
    assert_eq!(cause, InvalidCharacter::TooMany { what: "clips", count: 4097, limit: 4096 });
}

#[test]
fn a_character_of_two_million_vertices_is_skinned_to_the_last() {
    let (mut character, mut stage) = (chain(&[("joint", at(Vec3::Y))]), Stage::new());
    let mesh = &mut character.meshes[0];
    mesh.positions.resize(2_000_000, Vec3::X);
    mesh.influences.resize(2_000_000, mesh.influences[0]);
    mesh.normals.clear();
    let (_, actor) = stage.cast(&character);
    let vertices = stage.crowd.read_vertices(actor);
    stage.update(0.0);
    assert_near(vertices.wait().unwrap()[1_999_999], [1.0, 1.0, 0.0], 1e-5);
}

#[test]
fn a_crowd_too_large_for_the_device_is_refused_with_the_numbers_and_keeps_its_actors() {
    let mut stage = Stage::new();
    let (kind, _) = stage.cast(&slider());
    // 128 MiB holds 1,398,101 records of 96 bytes.
    let refusal = stage.crowd.spawn_many(kind, &vec![Placement::default(); 1_398_101]).err();
    assert!(
        matches!(refusal, Some(CrowdError::OutOfRoom { bytes: 134_217_792, limit: 134_217_728, .. })),
        "{refusal:?}"
    );
    assert!(stage.crowd.spawn_many(kind, &[Placement::default(), Placement::default().scale(0.0)]).is_err());
    assert_eq!(stage.crowd.len(), 1);
}

#[test]
fn a_ground_must_be_whole_rows_of_finite_heights_within_the_limit() {
    let ground = |columns, heights: &[f32]| Ground::new(DVec2::ZERO, 1.0, columns, heights.to_vec()).is_ok();
    assert!(!ground(0, &[]) && !ground(0, &[0.0]) && !ground(2, &[0.0; 3]) && !ground(1, &[f32::NAN]));
    assert!(ground(1, &[0.0; limits::GROUND_SIDE]) && !ground(1, &[0.0; limits::GROUND_SIDE + 1]));
}

#[test]
fn no_chain_is_found_in_a_skeleton_that_runs_in_a_circle() {
    let mut character = chain(&[("neck", at(Vec3::Y)), ("head", at(Vec3::Y))]);
    character.skeleton.joints[0].parent = Some(1);
    assert!(matches!(Gaze::head(&character), Err(crate::ChainError::Invalid(_))));
    assert!(matches!(Limb::legs(&character), Err(crate::ChainError::Invalid(_))));
}

#[test]
fn a_renderer_refuses_what_it_can_not_draw_with() {
    use wgpu::TextureFormat::{Depth32Float, R32Uint, Rgba8Unorm};

    use crate::{Lighting, RenderOptions, Renderer};
    let (mut stage, good) = (Stage::new(), RenderOptions::new(Rgba8Unorm));
    let make = |options| Renderer::new(&stage.gpu.0, &stage.gpu.1, options);
    assert!(make(RenderOptions::new(R32Uint)).is_err() && make(RenderOptions::new(Depth32Float)).is_err());
    assert!(make(RenderOptions { samples: 0, ..good.clone() }).is_err());
    assert!(make(RenderOptions { depth_format: Rgba8Unorm, ..good.clone() }).is_err());
    let mut renderer = make(good).unwrap();
    assert!(renderer.set_lighting(Lighting { sky: Vec3::NAN, ..Lighting::default() }).is_err());
    assert!(renderer.set_lighting(Lighting { tile: 0.0, ..Lighting::default() }).is_err());

    let camera = View::perspective(DVec3::Z, DVec3::ZERO, 1.0, [64; 2], 0.1);
    let mut encoder = stage.gpu.0.create_command_encoder(&Default::default());
    stage.update_for(0.0, &renderer.shadow_views(&camera, 0.0..50.0));
    assert_eq!(renderer.draw_shadows(&mut encoder, &stage.crowd), Ok(0));
    // A spot's view is no cascade of the sun's, so it is left for `draw_depth`.
    stage.cast(&super::toys::slider());
    stage.update_for(0.0, &[camera.for_shadows()]);
    assert_eq!(renderer.draw_shadows(&mut encoder, &stage.crowd), Ok(0));
    stage.update_for(0.0, &[camera.for_shadows(), renderer.shadow_view(DVec3::ZERO, 1.0)]);
    assert_eq!(renderer.draw_shadows(&mut encoder, &stage.crowd), Ok(1));
}
