//! Actors that lie along the ground's slope, and a ground that changes.

use glam::{DVec2, DVec3, Quat, Vec3, Vec4Swizzles};

use super::stage::Stage;
use super::toys::{HUMANOID, assert_near, at, chain, linear, real, slider};
use crate::asset::{Character, Clip, Target, Transform};
use crate::graph::Play;
use crate::{ActorId, CrowdError, Ground, KindId, Placement, View};

/// A square about the origin.
fn ground(side: usize, spacing: f64, height: impl Fn(DVec2) -> f64) -> Ground {
    let first = DVec2::splat(-spacing * (side - 1) as f64 / 2.0);
    let sample =
        |index: usize| height(first + DVec2::new((index % side) as f64, (index / side) as f64) * spacing) as f32;
    Ground::new(first, spacing as f32, side, (0..side * side).map(sample).collect()).unwrap()
}

/// Its head is 2 above its feet, and "fall" lays it on its back, along −Z, in a second.
fn skittle() -> Character {
    let lying = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let fall =
        Clip::new("fall", vec![linear(Target::Rotation(0), &[(0.0, Quat::IDENTITY.into()), (1.0, lying.into())])]);
    Character { clips: vec![fall], ..chain(&[("feet", Transform::IDENTITY), ("head", at(Vec3::Y * 2.0))]) }
}

/// Updates, and gives a joint's place, on which the GPU and the twin must agree.
fn joint_at(stage: &mut Stage, (kind, actor): (KindId, ActorId), name: &str, seconds: f64) -> DVec3 {
    let [found] = stage.joints((kind, actor), [name], seconds);
    let twin = stage.crowd.joint_transform(actor, stage.crowd.joint(kind, name).unwrap()).unwrap();
    assert_near(found, twin.translation, 1e-4);
    found
}

#[test]
fn on_a_plane_its_up_is_the_normal_whichever_way_it_faces_and_its_rider_and_its_body_go_with_it() {
    let normal = DVec3::new(-0.5, 1.0, 0.25).normalize();
    for mut stage in Stage::each() {
        stage.crowd.set_ground(Some(&ground(3, 50.0, |at| 0.5 * at.x - 0.25 * at.y)));
        let (who, rider) = (stage.cast(&skittle()), stage.cast(&slider()));
        let head = stage.crowd.joint(who.0, "head").unwrap();
        stage.crowd.actor(rider.1).unwrap().ride(who.1, head, Placement::at(DVec3::Y)).unwrap();
        for (step, yaw) in (0..).zip([0.0, 1.0, std::f32::consts::PI, -2.0]) {
            let placement = Placement::at([4.0, 0.0, -8.0]).yaw(yaw).scale(1.5).spin(0.3).along_slope(0.0);
            stage.crowd.actor(who.1).unwrap().place(placement).unwrap();
            stage.update(step.into());
            let (feet, seconds) = (DVec3::new(4.0, 4.0, -8.0), f64::from(step) + 0.5);
            assert_near(joint_at(&mut stage, who, "head", seconds), feet + normal * 3.0, 1e-3);
            assert_near(joint_at(&mut stage, rider, "slider", seconds), feet + normal * 4.5, 1e-3);
            assert_eq!(stage.crowd.actors_in_box(feet + normal * 3.0, feet + normal * 3.0), [who.1]);
        }
    }
}

#[test]
fn it_tilts_and_rights_itself_over_a_fade_with_nothing_uploaded_and_stays_so_for_hours_and_in_a_save() {
    for mut stage in Stage::each() {
        stage.crowd.set_ground(Some(&ground(3, 50.0, |at| at.x)));
        let who = stage.cast(&skittle());
        let assert_slope = |stage: &mut Stage, seconds, slope: f64| {
            assert_near(joint_at(stage, who, "head", seconds), DVec3::new(-slope, 1.0, 0.0).normalize() * 2.0, 1e-3);
        };
        assert_slope(&mut stage, 0.0, 0.0);
        stage.crowd.actor(who.1).unwrap().steer(|placement| placement.along_slope(2.0)).unwrap();
        assert_slope(&mut stage, 0.0, 0.0);
        assert_slope(&mut stage, 0.5, 0.25);
        let [_, fading] = [0.6, 0.7].map(|seconds| (stage.update(seconds), stage.crowd.upload_bytes()).1);
        [(1.0, 0.5), (3.0, 1.0), (2100.0, 1.0), (7e3, 1.0)]
            .into_iter()
            .for_each(|it| assert_slope(&mut stage, it.0, it.1));
        let [_, at_rest] = [7e3; 2].map(|seconds| (stage.update(seconds), stage.crowd.upload_bytes()).1);
        assert_eq!(fading, at_rest);
        stage.crowd.actor(who.1).unwrap().steer(|placement| placement.upright(4.0)).unwrap();
        assert_slope(&mut stage, 7001.0, 0.75);
        stage.crowd.load(&stage.crowd.save(), 7001.0).unwrap();
        assert_slope(&mut stage, 7002.0, 0.5);
        assert_slope(&mut stage, 7009.0, 0.0);
    }
}

#[test]
fn it_goes_by_the_ground_where_its_clip_leaves_its_body_and_not_where_it_stood() {
    for mut stage in Stage::each() {
        // It stands on the level, just before a bank.
        stage.crowd.set_ground(Some(&ground(81, 0.25, |at| (-0.3 * (at.y + 0.25)).max(0.0))));
        let who = stage.cast(&skittle());
        stage.crowd.actor(who.1).unwrap().place(Placement::default().along_slope(0.0)).unwrap();
        assert_near(joint_at(&mut stage, who, "head", 0.0), DVec3::Y * 2.0, 1e-3);
        let fall = Play::new(stage.crowd.clip(who.0, "fall").unwrap()).hold();
        stage.crowd.actor(who.1).unwrap().play(fall, 0.1).unwrap();
        stage.update(1.0);
        // It covers z from 0.1 to −2.1, where the ground is at 0.555.
        let (feet, along) = (DVec3::Y * 0.555 * 0.1 / 2.2, DVec3::new(0.0, 0.555, -2.2).normalize());
        assert_near(joint_at(&mut stage, who, "head", 3.0), feet + along * 2.0, 0.01);
    }
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn no_corpse_on_hills_has_its_head_under_the_ground_or_far_over_it() {
    let mut stage = Stage::new();
    stage.crowd.set_ground(Some(&ground(257, 0.5, |at| 3.0 * (at.x / 6.0).sin() * (at.y / 8.0).cos())));
    let kind = stage.crowd.add_character(&real(HUMANOID)).unwrap();
    let death = Play::new(stage.crowd.clip(kind, "Death01").unwrap()).hold();
    let head = stage.crowd.joint(kind, "DEF-head").unwrap();
    let mut clearances = |lie: fn(Placement) -> Placement, seconds: f64| {
        let stand = |it: u32| Placement::at([f64::from(it % 30) * 3.7 - 55.0, 0.0, f64::from(it / 30) * 3.7 - 55.0]);
        let placements = Vec::from_iter((0..884).map(|it| lie(stand(it).yaw(it as f32))));
        let corpses = stage.crowd.spawn_many(kind, &placements).unwrap();
        corpses.iter().for_each(|&it| stage.crowd.actor(it).unwrap().play(death, 0.0).map(drop).unwrap());
        [seconds, seconds + 9.0].into_iter().for_each(|seconds| stage.update(seconds));
        let heads = corpses.iter().map(|&it| stage.crowd.joint_transform(it, head).unwrap().translation);
        Vec::from_iter(heads.map(|head| head.y as f32 - stage.crowd.ground_height(head)))
    };
    let (level, tilted) = (clearances(Placement::on_ground, 0.0), clearances(|it| it.along_slope(1.0), 10.0));
    assert!(level.iter().filter(|&&clearance| clearance < 0.0).count() > 150);
    assert_eq!(tilted.iter().find(|clearance| !(0.0..0.25).contains(*clearance)), None);
}

#[test]
fn a_crater_sends_only_its_own_samples_and_actors_sink_and_tilt_into_it() {
    // A cone, whose sides have a slope of a half.
    let (centre, depth) = (DVec2::new(20.0, -30.0), |distance: f64| 0.5 * (4.0 - distance).max(0.0));
    for mut stage in Stage::each() {
        stage.crowd.set_ground(Some(&ground(513, 0.25, |_| 0.0)));
        let [standing, lying] = [(); 2].map(|()| stage.cast(&skittle()));
        stage.crowd.actor(standing.1).unwrap().place(Placement::at([20.0, 0.0, -30.0]).on_ground()).unwrap();
        stage.crowd.actor(lying.1).unwrap().place(Placement::at([22.0, 0.0, -30.0]).along_slope(0.0)).unwrap();
        let [_, _, idle] = [0.0; 3].map(|seconds| (stage.update(seconds), stage.crowd.upload_bytes()).1);
        let bottom = DVec3::new(20.0, -2.0, -30.0);
        assert_eq!(stage.crowd.actors_in_box(bottom, bottom), []);
        let dig = |at: DVec2, height: f32| height - depth(at.distance(centre)) as f32;
        stage.crowd.change_ground(centre - 4.0, centre + 4.0, dig).unwrap();
        assert_eq!(stage.crowd.actors_in_box(bottom, bottom), [standing.1]);
        stage.update(0.0);
        // 33 samples each way, and their neighbours' slopes.
        assert_eq!(stage.crowd.upload_bytes() - idle, 35 * 35 * 16);
        assert_near(joint_at(&mut stage, standing, "feet", 0.0), bottom, 1e-4);
        let head = DVec3::new(22.0, -1.0, -30.0) + DVec3::new(-0.5, 1.0, 0.0).normalize() * 2.0;
        assert_near(joint_at(&mut stage, lying, "head", 0.0), head, 0.01);
    }
}

#[test]
fn an_actor_that_a_change_lifts_into_view_is_drawn_and_so_is_one_that_climbs_the_new_slope() {
    for mut stage in Stage::each() {
        stage.crowd.set_ground(Some(&ground(65, 1.0, |_| 0.0)));
        let (_, actor) = stage.cast(&slider());
        let view = View::perspective(DVec3::new(0.0, 100.0, 2.0), DVec3::Y * 100.0, 1.0, [64; 2], 0.1);
        let seen = |stage: &mut Stage, seconds| stage.work(seconds, &[view]).triangles;
        stage.crowd.actor(actor).unwrap().place(Placement::default().on_ground()).unwrap();
        assert_eq!([0.0; 2].map(|seconds| seen(&mut stage, seconds)), [0; 2]);
        stage.crowd.change_ground(DVec2::ZERO, DVec2::ZERO, |_, _| 100.0).unwrap();
        assert_eq!(seen(&mut stage, 0.0), 12);
        stage.crowd.actor(actor).unwrap().place(Placement::at(DVec3::X).velocity(Vec3::NEG_X).on_ground()).unwrap();
        assert_eq!([0.0, 0.1, 1.0].map(|seconds| seen(&mut stage, seconds)), [0, 0, 12]);
    }
}

#[test]
fn changes_to_parts_give_the_ground_that_setting_it_whole_does() {
    let (hills, mut stage) = (|at: DVec2| (at.x * 0.7).sin() + (at.y * 0.4).cos(), Stage::new());
    // Over a corner, along an edge, and outside.
    let rectangles = [[-9.0, -9.0, -0.9, 0.3], [1.5, -9.0, 1.5, 9.0], [50.0, 0.0, 60.0, 1.0]];
    let rectangles = rectangles.map(|[x, z, to_x, to_z]| (DVec2::new(x, z), DVec2::new(to_x, to_z)));
    stage.crowd.set_ground(Some(&ground(11, 0.3, hills)));
    for (min, max) in rectangles {
        stage.crowd.change_ground(min, max, |at, height| height + at.y as f32 + 3.0).unwrap();
    }
    let is_changed =
        |at: DVec2| rectangles.iter().any(|&(min, max)| (at.cmpgt(min - 0.01) & at.cmplt(max + 0.01)).all());
    let whole = ground(11, 0.3, |at| hills(at) + if is_changed(at) { at.y + 3.0 } else { 0.0 }).field();
    for (changed, whole) in stage.crowd.actors.field.samples.iter().zip(whole.samples) {
        assert_near(changed.xyz(), whole.xyz(), 1e-5);
    }
}

#[test]
fn a_bad_change_or_fade_is_refused_and_changes_nothing() {
    let mut stage = Stage::new();
    let (kind, _) = stage.cast(&slider());
    let refusal = |result: Result<(), CrowdError>| result.unwrap_err().to_string();
    assert!(refusal(stage.crowd.change_ground(DVec2::ZERO, DVec2::ONE, |_, _| 1.0)).contains("set_ground"));
    stage.crowd.set_ground(Some(&ground(3, 1.0, |_| 2.0)));
    for (min, max) in [(DVec2::NAN, DVec2::ONE), (DVec2::ONE, DVec2::ZERO)] {
        assert!(refusal(stage.crowd.change_ground(min, max, |_, _| 1.0)).contains("corners"));
    }
    let last_is_bad = |at: DVec2, _| if at == DVec2::ONE { f32::NAN } else { 7.0 };
    assert!(refusal(stage.crowd.change_ground(DVec2::NEG_INFINITY, DVec2::INFINITY, last_is_bad)).contains("finite"));
    assert_eq!(stage.crowd.ground_height(DVec3::ZERO), 2.0);
    for fade in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(refusal(stage.crowd.spawn(kind, Placement::default().along_slope(fade)).map(drop)).contains("fade"));
    }
}
