//! An actor does what its entity does.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{WgpuLimits, WgpuSettings};
use throng_bevy::{Actor, Cause, InCrowd, Throng, ThrongError, ThrongPlugin, convert};

use crate::stage::{self, PERSON, Stage};

#[test]
fn it_follows_its_parents_transform_and_visibility_in_the_same_frame() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    let alone = stage.spawn(&model, Transform::from_xyz(1.0, 0.0, -1.0).with_scale(Vec3::splat(0.5)));
    let expected = stage.picture();
    assert!(expected.changes(&empty).len() > 300);
    stage.world().despawn(alone);

    let parent = stage.world().spawn((Transform::IDENTITY, Visibility::Hidden)).id();
    stage.spawn(&model, (ChildOf(parent), Transform::from_xyz(2.0, 0.0, 0.0)));
    assert_eq!(stage.picture().changes(&empty), []);
    stage.insert(parent, (Transform::from_xyz(0.0, 0.0, -1.0).with_scale(Vec3::splat(0.5)), Visibility::Visible));
    stage.step(0.0);
    assert_eq!(stage.last_picture().changes(&expected), []);
}

#[test]
fn it_vanishes_in_each_of_bevys_ways_and_comes_back() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    let entity = stage.spawn(&model, ());
    let seen = stage.picture();
    assert!(seen.changes(&empty).len() > 1000);
    type Change<'a> = &'a dyn Fn(&mut EntityWorldMut);
    let ways: [[Change; 2]; 4] = [
        [&|it| _ = it.insert(Visibility::Hidden), &|it| _ = it.insert(Visibility::Inherited)],
        [&|it| _ = it.insert(Transform::from_scale(Vec3::ZERO)), &|it| _ = it.insert(Transform::IDENTITY)],
        [&|it| _ = it.insert(Disabled), &|it| _ = it.remove::<Disabled>()],
        [&|it| _ = it.remove::<Actor>(), &|it| _ = it.insert(Actor(model.clone()))],
    ];
    for (index, way) in ways.into_iter().enumerate() {
        for (change, expected) in way.into_iter().zip([&empty, &seen]) {
            change(&mut stage.world().entity_mut(entity));
            stage.step(0.0);
            assert_eq!(stage.last_picture().changes(expected).len(), 0, "way {index}");
        }
    }
    assert_eq!(stage.throng().len(), 1);
    stage.world().despawn(entity);
    assert_eq!((stage.picture().changes(&empty).len(), stage.throng().len()), (0, 0));
    assert_eq!(stage.errors(), []);
}

#[test]
fn a_clone_is_another_actor_and_another_model_replaces_one() {
    let mut stage = Stage::new();
    let [first, second] = [PERSON, "person-4.glb"].map(|file| stage.load(file));
    let entity = stage.spawn(&first, ());
    let clone = stage.world().entity_mut(entity).clone_and_spawn();
    stage.insert(entity, Actor(second.clone()));
    stage.play(0.1);
    let kinds = [entity, clone].map(|it| Some(stage.world().get::<InCrowd>(it).unwrap().kind()));
    assert_eq!(kinds, [&second, &first].map(|model| stage.throng().kind(model)));
    assert_eq!(stage.throng().len(), 2);
}

#[test]
fn a_bad_transform_is_reported_and_spoils_no_other_actor() {
    let mut stage = Stage::new();
    let model = stage.load(PERSON);
    stage.spawn(&model, ());
    let alone = stage.picture();
    let lost = stage.spawn(&model, Transform::from_xyz(f32::NAN, 0.0, 0.0));
    assert!(matches!(stage.errors()[..], [(entity, Cause::Crowd(_))] if entity == Some(lost)));
    assert_eq!(stage.picture().changes(&alone), []);
    for scale in [vec3(1.0, 2.0, 1.0), vec3(-1.0, 1.0, 1.0)] {
        let stretched = stage.spawn(&model, Transform::from_scale(scale));
        assert_eq!(stage.errors(), [(Some(stretched), Cause::UnevenScale)]);
    }
}

#[test]
fn a_tint_and_hidden_parts_show_and_a_ray_finds_the_entity() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    let entity = stage.spawn(&model, Transform::from_xyz(0.5, 0.0, 0.0));
    let (id, plain) = (stage.id(entity), stage.picture());
    let picked = [0.5, -0.5].map(|x| stage.throng().pick(Ray3d::new(vec3(x, 1.2, 5.0), Dir3::NEG_Z)).map(|hit| hit.0));
    assert_eq!(picked, [Some(entity), None]);

    stage.throng().actor(id).unwrap().set_tint(Some(convert::vector(Vec3::X))).unwrap();
    let tinted = stage.picture();
    let body = Vec::from_iter(tinted.changes(&plain).iter().map(|&at| tinted.at(at)));
    let red = body.iter().filter(|[red, green, _, _]| red > green).count();
    assert!(body.len() > 1000 && red * 10 > body.len() * 9, "{red} of {}", body.len());

    let kind = stage.throng().kind(&model).unwrap();
    let parts = Vec::from_iter(stage.throng().character(kind).unwrap().meshes.iter().map(|mesh| mesh.name.clone()));
    parts.iter().for_each(|part| _ = stage.throng().actor(id).unwrap().show(part.as_str(), false).unwrap());
    assert_eq!(stage.picture().changes(&empty), []);
}

/// Each frame moves it and adds others, so a frame that took the next one's buffers would show it elsewhere.
#[test]
fn a_render_thread_draws_each_frame_as_it_was() {
    let mut settled = None;
    let pictures = [false, true].map(|is_pipelined| {
        let plugins = stage::plugins(&stage::people());
        let mut stage = Stage::with(if is_pipelined { plugins.enable::<PipelinedRenderingPlugin>() } else { plugins });
        let model = stage.load(PERSON);
        let entity = stage.spawn(&model, ());
        // The render thread's pipelines can't be asked, so it is ready when it draws what the other did.
        let settled = settled.get_or_insert_with(|| stage.picture());
        assert!((0..500).any(|_| stage.picture() == *settled));
        Vec::from_iter((0..6).map(|frame| {
            stage.insert(entity, Transform::from_xyz(0.3 * frame as f32 - 1.0, 0.0, 0.0));
            stage.world().spawn_batch(vec![(Actor(model.clone()), Transform::from_xyz(0.0, 0.0, 500.0)); 100 << frame]);
            stage.step(0.1);
            stage.last_picture()
        }))
    });
    assert!(pictures[0][1].changes(&pictures[0][0]).len() > 1000);
    for frame in 1..6 {
        // The render thread may or may not have submitted the newest frame.
        assert!(pictures[0][frame - 1..=frame].contains(&pictures[1][frame]), "frame {frame}");
    }
}

#[test]
fn it_outlives_a_lost_device() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    let entity = stage.spawn(&model, ());
    let before = stage.picture();
    assert!(before.changes(&empty).len() > 1000);
    stage.lose_device();
    let after = stage.picture();
    stage.insert(entity, Visibility::Hidden);
    assert_eq!(after.changes(&stage.picture()), before.changes(&empty));
}

#[test]
fn a_device_with_too_few_bind_groups_is_refused_with_both_numbers() {
    let constrained_limits = Some(WgpuLimits::default());
    let render = RenderPlugin { render_creation: WgpuSettings { constrained_limits, ..default() }.into(), ..default() };
    let mut app = App::new();
    app.add_plugins((stage::plugins(&stage::people()).set(render), ThrongPlugin::default()));
    app.finish();
    app.cleanup();
    app.world_mut().spawn(Actor(default()));
    app.update();
    let errors = Vec::from_iter(app.world_mut().resource_mut::<Messages<ThrongError>>().drain().map(|it| it.cause));
    assert_eq!(errors, [Cause::WeakDevice { what: "bind groups", has: 4, needs: 5 }]);
    assert!(!app.world().contains_resource::<Throng>());
}
