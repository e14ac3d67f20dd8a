//! Each of Bevy's lights and ways of drawing, with an actor of ours in the place of one of its own.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, Viewport};
use bevy::core_pipeline::prepass::{
    DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass, ViewPrepassTextures,
};
use bevy::diagnostic::FrameCount;
use bevy::pbr::ScreenSpaceAmbientOcclusion;
use bevy::prelude::*;
use bevy::render::render_resource::TextureView;
use bevy::render::settings::{WgpuFeatures, WgpuSettings};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{RenderApp, RenderPlugin};
use throng_bevy::Cause;
use throng_bevy::throng::Lod;

use crate::stage::{PERSON, SIZE, Stage, looking_from, people, plugins};
use crate::twins::{OUTLINE, Twins};

/// The setting must change our picture too, or the comparison would say nothing of it.
#[track_caller]
fn assert_alike_with(name: &str, set: impl FnOnce(&mut Stage)) {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    stage.insert(twins.bevys, Visibility::Hidden);
    let plain = stage.picture();
    set(&mut stage);
    let changed = twins.assert_alike(&mut stage, name).changes(&plain).len();
    assert!(changed > 100, "{name} changes only {changed} pixels");
}

fn prepass(stage: &Stage, texture: impl Fn(&ViewPrepassTextures) -> Option<&TextureView>) -> Vec<Vec4> {
    let camera = stage.app.world().get::<RenderEntity>(stage.camera).unwrap().id();
    stage.last_floats(texture(stage.app.sub_app(RenderApp).world().get(camera).unwrap()).unwrap())
}

#[track_caller]
fn assert_floats_alike([ours, bevys, empty]: [Vec<Vec4>; 3], within: f32, name: &str) {
    let differing = |a: &[Vec4], b: &[Vec4]| a.iter().zip(b).filter(|(a, b)| !a.abs_diff_eq(**b, within)).count();
    let (drawn, wrong) = (differing(&bevys, &empty), differing(&ours, &bevys));
    println!("{name}: {wrong} of {drawn} pixels differ");
    assert!(drawn > 1000 && wrong as f32 <= OUTLINE * drawn as f32, "{name}: {wrong} of {drawn} pixels differ");
}

#[test]
fn it_is_lit_and_shadowed_by_the_sun_under_a_roof() {
    assert_alike_with("roof", |stage| _ = stage.add_box(vec3(4.0, 0.05, 0.8), Transform::from_xyz(-2.0, 4.2, 2.4)));
}

#[test]
fn it_has_bevys_msaa() {
    assert_alike_with("msaa", |stage| stage.insert(stage.camera, (Msaa::Sample4, DepthPrepass)));
}

#[test]
fn it_keeps_bright_light_for_hdr() {
    assert_alike_with("hdr", |stage| {
        stage.insert(stage.camera, Hdr);
        stage.insert(stage.sun, DirectionalLight { illuminance: 40_000.0, shadow_maps_enabled: true, ..default() });
    });
}

#[test]
fn it_is_in_the_fog() {
    let fog = DistanceFog {
        color: Color::srgb(0.9, 0.5, 0.2),
        falloff: FogFalloff::Exponential { density: 0.2 },
        ..default()
    };
    assert_alike_with("fog", |stage| stage.insert(stage.camera, fog));
}

#[test]
fn it_has_and_causes_ambient_occlusion() {
    assert_alike_with("ssao", |stage| {
        stage.insert(
            stage.camera,
            (ScreenSpaceAmbientOcclusion::default(), AmbientLight { brightness: 1500.0, ..default() }),
        );
    });
}

#[test]
fn it_is_lit_by_an_environment_map() {
    assert_alike_with("environment", |stage| {
        let mut images = stage.world().resource_mut::<Assets<Image>>();
        let sky = EnvironmentMapLight::hemispherical_gradient(
            &mut images,
            Color::srgb(0.2, 0.4, 1.0),
            Color::WHITE,
            Color::BLACK,
        );
        stage.insert(stage.camera, EnvironmentMapLight { intensity: 1000.0, ..sky });
    });
}

#[test]
fn it_is_drawn_by_a_deferred_camera() {
    let mut stage = Stage::new();
    stage.world().insert_resource(bevy::pbr::DefaultOpaqueRendererMethod::deferred());
    stage.insert(stage.camera, (DepthPrepass, MotionVectorPrepass, DeferredPrepass));
    Twins::person(&mut stage).assert_alike(&mut stage, "deferred");
}

#[test]
fn it_casts_and_takes_the_shadows_of_point_and_spot_lights() {
    assert_alike_with("lamps", |stage| {
        stage.insert(stage.sun, Visibility::Hidden);
        let point = PointLight {
            intensity: 300_000.0,
            color: Color::srgb(1.0, 0.6, 0.3),
            shadow_maps_enabled: true,
            ..default()
        };
        stage.world().spawn((point, looking_from(1.5, 1.5, 1.5)));
        stage.world().spawn((SpotLight { shadow_maps_enabled: true, ..default() }, looking_from(-2.0, 3.0, 1.0)));
    });
}

#[test]
fn one_that_is_far_out_of_sight_casts_its_shadow_into_it() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    let towards_the_sun = stage.app.world().get::<Transform>(stage.sun).unwrap().back();
    for entity in [twins.ours, twins.bevys] {
        stage.insert(entity, Transform::from_translation(towards_the_sun * 80.0));
    }
    twins.assert_alike(&mut stage, "far-caster");
}

#[test]
fn its_normals_and_motion_are_in_the_prepass() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    stage.insert(stage.camera, (DepthPrepass, NormalPrepass, MotionVectorPrepass));
    twins.assert_alike(&mut stage, "prepass");
    let normals = twins.each(&mut stage, |stage| {
        stage.settle();
        // Bevy's are as they were interpolated, and so a little short.
        let unit = |packed: Vec4| (packed.truncate() * 2.0 - 1.0).normalize_or_zero().extend(0.0);
        prepass(stage, ViewPrepassTextures::normal_view).into_iter().map(unit).collect()
    });
    assert_floats_alike(normals, 0.02, "normals");

    // The pose, the entity and the camera all move.
    let motion = twins.each(&mut stage, |stage| {
        let place = |stage: &mut Stage, x: f32| {
            [twins.ours, twins.bevys]
                .into_iter()
                .for_each(|entity| stage.insert(entity, Transform::from_xyz(x, 0.0, 0.0)));
            stage.insert(stage.camera, looking_from(0.5, 1.8 + x, 3.0));
        };
        twins.rewind(stage);
        place(stage, 0.0);
        stage.settle();
        place(stage, 0.05);
        stage.step(1.0 / 30.0);
        prepass(stage, ViewPrepassTextures::motion_vectors_view)
    });
    assert_floats_alike(motion, 0.5 / SIZE.x as f32, "motion");
}

#[test]
fn it_runs_under_taa_as_bevys_own_does() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    stage.insert(stage.camera, TemporalAntiAliasing::default());
    let [ours, bevys, empty] = twins.each(&mut stage, |stage| {
        twins.rewind(stage);
        stage.settle();
        // Each gets the same jitters, and no history of the other.
        stage.world().insert_resource(FrameCount(64));
        stage.insert(stage.camera, TemporalAntiAliasing { reset: true });
        (0..10).for_each(|_| stage.step(1.0 / 60.0));
        stage.last_picture()
    });
    ours.assert_like(&bevys, &empty, OUTLINE, "taa");
}

/// Two cameras, their eight cascades and a lamp are more views than an update takes.
#[test]
fn each_camera_of_a_split_screen_has_it_with_its_shadows() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    let (second, half) = (stage.add_camera(looking_from(-4.0, 5.0, -4.0)), SIZE / uvec2(2, 1));
    for (camera, order) in [(stage.camera, 0), (second, 1)] {
        let viewport = Viewport { physical_position: uvec2(order * half.x, 0), physical_size: half, ..default() };
        stage.insert(camera, Camera { viewport: Some(viewport), order: order as isize, ..default() });
    }
    stage.world().spawn((PointLight { shadow_maps_enabled: true, ..default() }, looking_from(2.0, 2.0, -1.0)));
    let pictures = twins.each(&mut stage, Stage::picture);
    for side in [0, 1] {
        let [ours, bevys, empty] = pictures.each_ref().map(|it| it.part(side * half.x as usize, half.x as usize));
        ours.assert_like(&bevys, &empty, OUTLINE, &format!("split-{side}"));
    }
    assert_eq!(stage.errors(), []);
}

#[test]
fn only_cameras_on_its_layers_see_it_and_too_many_are_reported() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    stage.spawn(&model, ());
    let seen = stage.picture();
    stage.throng().layers = RenderLayers::layer(1);
    assert!(stage.picture().changes(&empty).is_empty() && seen.changes(&empty).len() > 1000);

    stage.insert(stage.sun, Visibility::Hidden);
    for order in 1..=8 {
        assert_eq!(stage.errors(), []);
        let camera = stage.add_camera(looking_from(0.0, 2.0, 9.0));
        stage.insert(camera, (RenderLayers::layer(1), Camera { order, ..default() }));
        stage.step(0.0);
    }
    assert_eq!(stage.errors(), [(None, Cause::TooManyCameras { active: 8, limit: 7 })]);
}

#[test]
fn a_far_actor_has_a_coarser_mesh_in_the_same_place() {
    assert_coarser_in_place(Stage::new());
}

#[test]
fn coarser_meshes_are_drawn_on_a_device_with_no_count_buffers() {
    let settings = WgpuSettings { disabled_features: Some(WgpuFeatures::MULTI_DRAW_INDIRECT_COUNT), ..default() };
    let render = RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() };
    assert_coarser_in_place(Stage::with(plugins(&people()).set(render)));
}

fn assert_coarser_in_place(mut stage: Stage) {
    let twins = Twins::person(&mut stage);
    stage.insert(stage.camera, looking_from(2.0, 6.0, 18.0));
    let triangles = [Lod::OFF, Lod::HIGH].map(|lod| {
        stage.throng().set_lod(lod).unwrap();
        stage.insert(twins.ours, Visibility::Inherited);
        let work = stage.throng().read_work();
        let [ours, bevys, empty] = twins.each(&mut stage, Stage::picture);
        assert!(ours.centre_against(&empty).distance(bevys.centre_against(&empty)) < 1.0);
        work.wait().unwrap().triangles
    });
    assert!(triangles[1] * 4 < triangles[0], "{triangles:?}");
}
