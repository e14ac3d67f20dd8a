//! Look-at, against geometry.

use glam::{DAffine3, DVec3, Quat, Vec3};

use super::stage::Stage;
use super::toys::{FOX, HUMANOID, KENNEY, KNIGHT, ROBOT, assert_near, at, chain, real};
use crate::asset::{Character, Transform};
use crate::graph::Play;
use crate::{ActorId, ChainError, Gaze, KindId, Placement};

/// Its bones' axes point anywhere, so that the head's forward axis has to be found.
fn bust() -> Character {
    let (lean, twist) = (Quat::from_euler(glam::EulerRot::XYZ, 0.4, 2.0, -1.0), Quat::from_rotation_z(1.2));
    let above = |turned: Quat, height: f32| at(turned.inverse() * Vec3::Y * height);
    let chest = Transform { rotation: lean, ..at(Vec3::Y) };
    chain(&[
        ("Chest", chest),
        ("Neck", Transform { rotation: twist, ..above(lean, 0.3) }),
        ("Head", above(lean * twist, 0.1)),
    ])
}

fn towards(yaw: f64, pitch: f64) -> DVec3 {
    let (yaw, pitch) = (yaw.to_radians(), pitch.to_radians());
    DVec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos())
}

fn read(stage: &mut Stage, (kind, actor): (KindId, ActorId), joint: usize) -> DAffine3 {
    let joint = stage.crowd.joint(kind, &format!("#{joint}")).unwrap();
    let readback = stage.crowd.read_joints(&[(actor, joint)]).unwrap();
    stage.update(0.0);
    readback.wait().unwrap()[0]
}

/// Has an actor look at a point, and gives where its eye then is, and which way it looks.
fn look(stage: &mut Stage, who: (KindId, ActorId), gaze: &Gaze, target: DVec3) -> (DVec3, DVec3) {
    stage.crowd.actor(who.1).unwrap().look_at(gaze, target, 1.0, 0.0).unwrap();
    let eye = read(stage, who, gaze.eye().0);
    (eye.translation, eye.transform_vector3(gaze.eye().1.into()).normalize())
}

#[test]
fn a_head_turns_no_further_than_its_limits_and_stays_level() {
    let (character, mut stage) = (bust(), Stage::new());
    let (who, gaze) = (stage.cast(&character), Gaze::head(&character).unwrap().limits(1.0, 0.5));
    let ear = read(&mut stage, who, 2).inverse().transform_vector3(DVec3::X);
    let (yaw, pitch) = (1_f64.to_degrees(), 0.5_f64.to_degrees());
    for (asked, allowed) in
        [((40.0, 20.0), (40.0, 20.0)), ((120.0, 10.0), (yaw, 10.0)), ((-90.0, -70.0), (-yaw, -pitch))]
    {
        let (_, looks) = look(&mut stage, who, &gaze, towards(asked.0, asked.1) * 1e4);
        assert_near(looks, towards(allowed.0, allowed.1), 0.002);
        assert!(read(&mut stage, who, 2).transform_vector3(ear).y.abs() < 0.06);
    }
}

#[test]
fn the_neck_takes_half_of_the_turn() {
    let (character, mut stage) = (bust(), Stage::new());
    let who = stage.cast(&character);
    let forward = read(&mut stage, who, 1).inverse().transform_vector3(DVec3::Z);
    look(&mut stage, who, &Gaze::head(&character).unwrap(), towards(60.0, 0.0) * 1e4);
    assert_near(read(&mut stage, who, 1).transform_vector3(forward), towards(30.0, 0.0), 0.002);
}

#[test]
fn a_target_that_circles_behind_never_makes_the_head_snap() {
    let (character, mut stage) = (bust(), Stage::new());
    let (who, gaze) = (stage.cast(&character), Gaze::head(&character).unwrap());
    let looks: Vec<DVec3> =
        (0..=180).map(|step| look(&mut stage, who, &gaze, towards(2.0 * f64::from(step), 0.0) * 1e3).1).collect();
    assert!(looks.windows(2).all(|pair| pair[0].angle_between(pair[1]).to_degrees() < 6.0));
}

#[test]
fn a_target_inside_the_head_gives_a_finite_pose() {
    let (character, mut stage) = (bust(), Stage::new());
    let who = stage.cast(&character);
    for target in [DVec3::Y * 1.3, DVec3::Y * 1.4, DVec3::Y * 9.0] {
        assert!(look(&mut stage, who, &Gaze::head(&character).unwrap(), target).1.is_normalized());
    }
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn real_heads_aim_within_a_degree_as_they_walk() {
    for (file, clip, head) in [
        (HUMANOID, "Walk_Loop", "DEF-head"),
        (KNIGHT, "Walking_A", "head"),
        (ROBOT, "Walking", "Head"),
        (FOX, "Walk", "b_Head_05"),
    ] {
        let character = real(file);
        let (mut stage, gaze) = (Stage::new(), Gaze::head(&character).unwrap());
        let (who, size) = (stage.cast(&character), f64::from(character.rest_bounds().extent().y));
        assert_eq!(character.skeleton.joints[gaze.eye().0].name, head);
        let play = Play::new(stage.crowd.clip(who.0, clip).unwrap()).start_at(0.4);
        stage.crowd.actor(who.1).unwrap().play(play, 0.0).unwrap().place(Placement::default().yaw(0.5)).unwrap();
        for (yaw, pitch) in [(0.0, 0.0), (65.0, 15.0), (20.0, -20.0)] {
            let target = (DVec3::Y * 0.8 + towards(yaw, pitch) * 2.0) * size;
            let (eye, looks) = look(&mut stage, who, &gaze, target);
            assert!(looks.angle_between(target - eye).to_degrees() < 1.0, "{file} at {yaw}, {pitch}");
        }
    }
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_spine_aims_a_weapon_that_it_only_carries() {
    let knight = real(KNIGHT);
    let mut stage = Stage::new();
    let who = stage.cast(&knight);
    let gaze = Gaze::new(&knight, &["spine", "chest", "handslot.r"]).unwrap().axis(Vec3::Y).shares(&[1.0, 1.0, 0.0]);
    stage.update(0.0);
    let (before, target) = (stage.crowd.pose(who.1).unwrap(), DVec3::new(2.0, 2.0, 3.0));
    let (muzzle, points) = look(&mut stage, who, &gaze, target);
    assert!(points.angle_between(target - muzzle).to_degrees() < 1.0);
    assert!(stage.crowd.pose(who.1).unwrap()[gaze.eye().0].rotation.abs_diff_eq(before[gaze.eye().0].rotation, 1e-5));
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_chain_that_is_not_there_is_refused() {
    assert!(matches!(Gaze::new(&bust(), &["Head", "Neck"]), Err(ChainError::NotAChain { .. })));
    assert!(matches!(Gaze::new(&bust(), &[]), Err(ChainError::Length { count: 0, .. })));
    let kenney = real(KENNEY);
    assert!(matches!(Gaze::head(&kenney), Err(ChainError::NotFound { part: "head", .. })));
}
