//! Asking a crowd where things are.

use glam::{DVec3, Vec2, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, slider};
use crate::graph::{Layer, Play};
use crate::{ActorId, CrowdError, KindId, Placement, View};

/// Three cubes with sides of 0.2, at z = 0, −5 and −10. The last two have slid from x = 0 to x = 1.5.
fn row(stage: &mut Stage) -> (KindId, [ActorId; 3]) {
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let slid = Play::new(stage.crowd.clip(kind, "slide").unwrap()).start_at(1.5).rate(0.0);
    let actors = [0.0, -5.0, -10.0].map(|z| stage.crowd.spawn(kind, Placement::at(DVec3::Z * z)).unwrap());
    stage.crowd.actor(actors[1]).unwrap().play(slid, 0.0).unwrap();
    stage.crowd.actor(actors[2]).unwrap().layer(0, Layer::add(slid), 0.0).unwrap();
    stage.update(0.0);
    (kind, actors)
}

#[test]
fn a_ray_hits_the_nearest_posed_body_and_not_where_it_stood_at_rest() {
    let mut stage = Stage::new();
    let (kind, [first, second, third]) = row(&mut stage);
    let cast = |x, z, direction| {
        let hit = stage.crowd.cast_ray(DVec3::new(x, 0.05, z), direction, |_| true);
        hit.map(|hit| (hit.actor, (hit.distance * 1e3).round() / 1e3))
    };
    assert_eq!(cast(0.0, 2.0, Vec3::NEG_Z), Some((first, 1.9)));
    assert_eq!(cast(1.5, 2.0, Vec3::NEG_Z * 7.0), Some((second, 6.9)));
    let past = |shooter| stage.crowd.cast_ray(DVec3::new(1.5, 0.05, 2.0), Vec3::NEG_Z, |actor| actor != shooter);
    assert_eq!(past(second).map(|hit| hit.actor), Some(third));
    assert_eq!(cast(1.5, -20.0, Vec3::Z), Some((third, 9.9)));
    assert_eq!([cast(0.0, -2.0, Vec3::NEG_Z), cast(0.11, 2.0, Vec3::NEG_Z), cast(0.0, 2.0, Vec3::NAN)], [None; 3]);
    assert_eq!(
        stage.crowd.cast_ray(DVec3::Y, Vec3::NEG_Y, |_| true).unwrap().joint,
        stage.crowd.joint(kind, "slider").unwrap()
    );
}

#[test]
fn a_box_holds_the_actors_whose_posed_bodies_touch_it() {
    let mut stage = Stage::new();
    let (_, actors) = row(&mut stage);
    let between =
        |low: f64, high: f64| stage.crowd.actors_in_box(DVec3::new(low, -50.0, -50.0), DVec3::new(high, 50.0, 50.0));
    assert_eq!(between(-50.0, 50.0), actors);
    assert_eq!(between(-1.0, 1.39), actors[..1]);
    assert_eq!(between(0.11, 1.41), actors[1..]);
}

#[test]
fn a_screen_rectangle_holds_what_shows_in_it_and_nothing_behind_the_eye() {
    let mut stage = Stage::new();
    let (_, actors) = row(&mut stage);
    // With a right angle of view, the two cubes ahead are at x = 1.5 / 3 and 1.5 / 8 of the picture.
    let view = View::perspective(DVec3::Z * -2.0, DVec3::Z * -9.0, std::f32::consts::FRAC_PI_2, [64; 2], 0.1);
    let between =
        |low: f32, high: f32| stage.crowd.actors_in_rectangle(&view, Vec2::new(low, -1.0), Vec2::new(high, 1.0));
    assert_eq!(between(-1.0, 1.0), actors[1..]);
    assert_eq!(between(0.3, 1.0), actors[1..2]);
    assert_eq!(between(-1.0, 0.1), []);
    let (origin, direction) = view.ray(Vec2::new(0.5, 0.0));
    assert_near(origin, view.eye(), 1e-6);
    assert_eq!(stage.crowd.cast_ray(origin, direction, |_| true).unwrap().actor, actors[1]);
}

#[test]
fn a_readback_has_nothing_before_its_update_and_then_gives_that_update_s_joints() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let (slide, joint) = (stage.crowd.clip(kind, "slide").unwrap(), stage.crowd.joint(kind, "slider").unwrap());
    stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
    stage.update(0.0);
    let mut readback = stage.crowd.read_joints(&[(actor, joint)]).unwrap();
    assert!(readback.try_take().is_none());
    stage.update(0.5);
    stage.update(1.0);
    stage.gpu.0.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_near(readback.try_take().unwrap().unwrap()[0].translation, Vec3::X * 0.5, 1e-5);
    assert_near(stage.crowd.joint_transform(actor, joint).unwrap().translation, Vec3::X, 1e-5);
}

#[test]
fn a_readback_that_is_never_served_is_an_error_and_no_hang() {
    let mut stage = Stage::new();
    let (_, actor) = stage.cast(&slider());
    let (early, gone) = (stage.crowd.read_palette(actor), stage.crowd.read_vertices(actor));
    assert_eq!(early.wait(), Err(CrowdError::NotRead));
    stage.crowd.despawn(actor).unwrap();
    stage.update(0.0);
    assert_eq!(gone.wait(), Err(CrowdError::StaleHandle { what: "actor" }));
}
