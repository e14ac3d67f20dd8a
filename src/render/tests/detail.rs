//! Culling, levels of detail and shared palettes lose nothing that can be seen.

use glam::camera::rh::proj::directx;
use glam::{DVec3, Vec3};

use super::shot::{CLEAR, Picture, Shot};
use crate::asset::Transform;
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::{HUMANOID, at, chain, real, slider};
use crate::crowd::view::facing;
use crate::graph::{Layer, Play};
use crate::{ActorId, ActorMut, KindId, Limb, Lod, Placement, Side, TwoBoneIk, View};

const WHITE: [u8; 3] = [255; 3];

fn shot_from(eye: DVec3, target: DVec3, size: [u32; 2], seconds: f64) -> Shot {
    Shot { view: View::perspective(eye, target, 45_f32.to_radians(), size, 0.1), size, seconds, ..Shot::default() }
}

/// Looks at a point from near by, with culling and without. Something must be there, and the same in both.
#[track_caller]
fn assert_culling_loses_nothing(stage: &mut Stage, point: DVec3, seconds: f64) {
    // The point is at the picture's edge, and the actor's origin is beyond that edge.
    let outwards = point.normalize();
    let across = outwards.cross(DVec3::new(0.1, 1.0, 0.2)).normalize();
    let target = point + 0.3 * outwards;
    let [with, without] = [true, false].map(|culling| {
        stage.crowd.set_lod(Lod { culling, ..Lod::OFF }).unwrap();
        shot_from(target + across, target, [64; 2], seconds).take(stage)
    });
    assert!(without.coverage() > 0, "nothing is at {point}");
    assert_eq!(with.differences(&without), 0, "at {point}");
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn culling_keeps_an_actor_that_rolls_jumps_or_reaches_into_the_picture() {
    let humanoid = real(HUMANOID);
    let arm = Limb::arm(&humanoid, Side::Left).unwrap();
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&humanoid);
    let [head, hand] = ["DEF-head", "DEF-hand.L"].map(|name| stage.crowd.joint(kind, name).unwrap());
    let mut seconds = 0.0;
    for (clip, joint) in [("Idle_Loop", hand), ("Jump_Start", head), ("Roll_RM", head)] {
        let play = Play::new(stage.crowd.clip(kind, clip).unwrap()).hold();
        let ik = TwoBoneIk::to([9.0, 9.0, 0.0]).weight(f32::from(joint == hand));
        stage.crowd.actor(actor).unwrap().play(play, 0.0).unwrap().reach(&arm, ik, 0.0).unwrap();
        for _ in 0..5 {
            stage.update(seconds);
            let point = stage.crowd.joint_transform(actor, joint).unwrap().translation;
            assert_culling_loses_nothing(&mut stage, point, seconds);
            seconds += 0.35;
        }
    }
}

#[test]
fn culling_keeps_what_additive_layers_supplied_poses_and_riding_take_far_from_the_origin() {
    let check = |far: DVec3, direct: &dyn Fn(&mut Stage, KindId, ActorId)| {
        let mut stage = Stage::new();
        let (kind, actor) = stage.cast(&slider());
        direct(&mut stage, kind, actor);
        stage.update(0.0);
        assert_culling_loses_nothing(&mut stage, far, 5.0);
    };
    check(DVec3::X * 10.0, &|stage, kind, actor| {
        let slide = Play::new(stage.crowd.clip(kind, "slide").unwrap()).hold();
        let mut actor = stage.crowd.actor(actor).unwrap();
        (0..4).for_each(|index| actor.layer(index, Layer::add(slide), 0.0).map(drop).unwrap());
        actor.play(slide, 0.0).unwrap();
    });
    check(DVec3::Z * 300.0, &|stage, _, actor| {
        stage.crowd.actor(actor).unwrap().set_pose(&[at(Vec3::Z * 300.0)], 0.0).unwrap();
    });
    check(DVec3::X * 6.0, &|stage, kind, actor| {
        let (joint, mut carrier) = (stage.crowd.joint(kind, "slider").unwrap(), actor);
        for _ in 0..3 {
            let rider = stage.crowd.spawn(kind, Placement::default()).unwrap();
            stage.crowd.actor(rider).unwrap().ride(carrier, joint, Placement::at(DVec3::X * 2.0)).unwrap();
            carrier = rider;
        }
    });
}

#[test]
fn a_sudden_turn_of_the_camera_shows_no_stale_pose() {
    for stage in Stage::each() {
        let mut stage = stage.with(|options| options.lod = Lod { rates: [1; 4], ..Lod::OFF });
        let (kind, actor) = stage.cast(&slider());
        let slide = stage.crowd.clip(kind, "slide").unwrap();
        stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
        let eye = DVec3::Z * 3.0;
        shot_from(eye, DVec3::ZERO, [64; 2], 0.0).take(&mut stage).assert(Vec3::ZERO, WHITE);
        assert_eq!(shot_from(eye, 2.0 * eye, [64; 2], 0.5).take(&mut stage).coverage(), 0);
        // Its next tick is at 1 s.
        let picture = shot_from(eye, DVec3::ZERO, [64; 2], 0.9).take(&mut stage);
        picture.assert(Vec3::X * 0.9, WHITE);
        picture.assert(Vec3::ZERO, CLEAR);
    }
}

#[test]
fn actors_that_share_palettes_keep_their_clip_their_phase_their_props_and_their_last_pose() {
    for stage in Stage::each() {
        let mut stage = stage.with(|options| options.palette_budget = 0);
        let kind = stage.crowd.add_character(&slider()).unwrap();
        let [slide, up] = ["slide", "up"].map(|name| Play::new(stage.crowd.clip(kind, name).unwrap()));
        let parts: [&dyn Fn(&mut ActorMut); 3] = [
            &|actor| actor.blend(&[up.weight(0.2), slide.weight(0.8)], 0.0).map(drop).unwrap(),
            &|actor| actor.play(slide.hold(), 0.0).map(drop).unwrap(),
            &|actor| actor.play(up, 0.0).unwrap().layer(0, Layer::replace(slide.hold()), 0.0).map(drop).unwrap(),
        ];
        let actors = [0.0, -0.5, -1.0].map(|y| stage.crowd.spawn(kind, Placement::at(DVec3::Y * y)).unwrap());
        actors.iter().zip(parts).for_each(|(&actor, part)| part(&mut stage.crowd.actor(actor).unwrap()));
        let (joint, (_, prop)) =
            (stage.crowd.joint(kind, "slider").unwrap(), stage.cast(&chain(&[("prop", Transform::IDENTITY)])));
        stage.crowd.actor(prop).unwrap().ride(actors[0], joint, Placement::at(DVec3::Y * 0.5)).unwrap();
        stage.update(0.0);

        let shot = shot_from(DVec3::new(1.0, 0.0, 4.0), DVec3::X, [64; 2], 3.0);
        assert_eq!(stage.work(3.0, &[shot.view]).sharing_actors, 4);
        let picture = shot.take(&mut stage);
        for [x, y] in [[1.0, 0.0], [1.0, 0.5], [2.0, -0.5], [2.0, -1.0]] {
            picture.assert([x, y, 0.1], WHITE);
        }
        picture.assert([0.0, 0.0, 0.1], CLEAR);
    }
}

/// The benchmark's scene around some point, and a shot of it at some time.
fn grid(stage: &mut Stage, count: usize, centre: DVec3) -> impl Fn(f64) -> Shot + use<> {
    let kind = stage.crowd.add_character(&real(HUMANOID)).unwrap();
    let clips = ["#45", "#13"].map(|name| stage.crowd.clip(kind, name).unwrap());
    let columns = (count as f64).sqrt().ceil() as usize;
    let offset = |cell: usize| 2.0 * cell as f64 - (columns - 1) as f64;
    for index in 0..count {
        let position = centre + DVec3::new(offset(index % columns), 0.0, offset(index / columns));
        let actor = stage.crowd.spawn(kind, Placement::at(position).yaw(index as f32)).unwrap();
        let plays = clips.map(|clip| Play::new(clip).start_at((0.618_034 * index as f64).fract()));
        stage.crowd.actor(actor).unwrap().blend(&plays, 0.0).unwrap();
    }
    let side = 2.0 * columns as f64;
    let eye = centre + DVec3::new(0.0, 0.25 * side + 2.0, 0.75 * side + 4.0);
    move |seconds| shot_from(eye, centre, [1280, 720], seconds)
}

fn off_and_high(count: usize) -> [Picture; 2] {
    let mut stage = Stage::new();
    let shot = grid(&mut stage, count, DVec3::ZERO)(0.0);
    [Lod::OFF, Lod::HIGH].map(|lod| {
        stage.crowd.set_lod(lod).unwrap();
        shot.take(&mut stage)
    })
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn high_detail_keeps_outlines_within_about_a_pixel_and_the_crowds_bulk() {
    for count in [25, 1000, 10_000] {
        let [off, high] = off_and_high(count);
        let bulk = high.coverage() as f64 / off.coverage() as f64;
        let astray = |pixels| high.strays(&off, pixels).max(off.strays(&high, pixels)) as f64 / off.coverage() as f64;
        let strays = [astray(1), astray(2)];
        println!("{count} actors: {bulk:.3} of the pixels, and {strays:.4?} more than 1 and 2 pixels astray");
        assert!((bulk - 1.0).abs() < 0.05 && strays[0] < 0.02);
        // Among 10,000 an arm is thinner than a pixel, and a lone pixel of a hand is far from all others in either picture.
        assert!(count > 1000 || strays[1] < 0.002);
    }
}

#[test]
fn an_orthographic_camera_gets_from_above_the_mesh_that_it_would_from_the_side_at_twice_the_size() {
    let mut stage = Stage::new().with(|options| options.lod = Lod { repeatable: true, ..Lod::MEDIUM });
    stage.cast(&crate::people().remove(0));
    let mut level = |rise: f64, rows: u32| {
        let eye = DVec3::new(0.0, rise, 1.0).normalize() * 5.0;
        let lens = directx::orthographic(-2.0, 2.0, -2.0, 2.0, 0.0, 10.0);
        let work = stage.work(0.0, &[View::new(eye, lens * facing(-eye.as_vec3()), rows)]);
        work.actors_by_mesh.iter().position(|&actors| actors == 1).unwrap()
    };
    let sizes = [16, 32, 64, 128, 256, 512];
    let [side, above] = [0.5, 4.0].map(|rise| sizes.map(|rows| level(rise, rows)));
    assert!(side != above && side[1..] == above[..5], "{side:?} and {above:?}");
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_crowd_100_km_from_the_origin_looks_the_same_as_one_at_it() {
    let pictures = [DVec3::ZERO, DVec3::new(1e5, 0.0, -1e5)].map(|centre| {
        let mut stage = Stage::new().with(|options| options.lod = Lod::HIGH);
        grid(&mut stage, 400, centre)(0.0).take(&mut stage)
    });
    let [near, far] = pictures;
    assert!(near.coverage() > 10_000 && near.differences(&far) == 0);
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_repeatable_frame_is_the_same_whatever_was_drawn_before_it() {
    let pictures = [0, 6].map(|first_drawn| {
        let lod = Lod { repeatable: true, ..Lod::LOW };
        let mut stage = Stage::new().with(|options| (options.lod, options.palette_budget) = (lod, 1 << 18));
        let shot = grid(&mut stage, 300, DVec3::ZERO);
        for frame in 0..6 {
            let seconds = f64::from(frame) / 30.0;
            stage.update_for(seconds, &[shot(seconds).view][..usize::from(frame >= first_drawn)]);
        }
        shot(0.2).take(&mut stage)
    });
    let [whole_run, alone] = pictures;
    assert!(alone.coverage() > 10_000 && alone.differences(&whole_run) == 0);
}
