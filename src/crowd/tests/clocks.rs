//! An actor as a function of time, read back from the GPU.

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, slider};
use crate::graph::Play;
use crate::{Placement, Processor};

/// The slider's x at some times after it starts to play.
fn slide<const N: usize>(start: f64, how: fn(Play) -> Play, times: [f64; N]) -> [f64; N] {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let play = how(Play::new(stage.crowd.clip(kind, "slide").unwrap()));
    stage.crowd.actor(actor).unwrap().play(play, 0.0).unwrap();
    stage.update(start);
    times.map(|time| (stage.joints((kind, actor), ["slider"], start + time)[0].x * 1e4).round() / 1e4)
}

#[test]
fn a_clip_whose_keys_start_late_loops_from_its_first_key_with_no_pause() {
    assert_eq!(slide(0.0, |play| play, [0.0, 0.5, 1.9, 2.1, 4.5]), [0.0, 0.5, 1.9, 0.1, 0.5]);
}

#[test]
fn a_clip_plays_at_any_rate_and_in_reverse() {
    assert_eq!(slide(0.0, |play| play.rate(3.0), [0.5, 1.0]), [1.5, 1.0]);
    assert_eq!(slide(0.0, |play| play.rate(-0.5), [1.0, 5.0]), [1.5, 1.5]);
}

#[test]
fn a_held_clip_keeps_the_end_that_it_runs_into() {
    assert_eq!(slide(0.0, Play::hold, [1.0, 2.5, 1e6]), [1.0, 2.0, 2.0]);
    assert_eq!(slide(0.0, |play| play.hold().rate(-1.0), [0.0, 0.5, 3.0]), [2.0, 1.5, 0.0]);
}

#[test]
fn the_clock_is_as_fine_after_30_days_and_on_a_calendar_clock() {
    let month = 30.0 * 86_400.0;
    assert_eq!(slide(0.0, |play| play, [month + 0.001, month + 0.002]), [0.001, 0.002]);
    for calendar in [1.8e9, 5e9] {
        assert_eq!(slide(calendar, |play| play, [0.001, 0.002]), [0.001, 0.002]);
    }
}

#[test]
fn events_come_on_a_calendar_clock() {
    let (mut character, mut stage) = (slider(), Stage::new());
    character.clips[0].events.push(crate::asset::ClipEvent { name: "half".into(), time: 11.0 });
    let (kind, actor) = stage.cast(&character);
    let slide = stage.crowd.clip(kind, "slide").unwrap();
    stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap().subscribe(true);
    [0.0, 1.5].into_iter().for_each(|seconds| stage.update(1.8e9 + seconds));
    assert_eq!(stage.crowd.events().iter().map(|event| event.seconds).collect::<Vec<_>>(), [1.8e9 + 1.0]);
}

#[test]
fn a_moving_actor_follows_a_clock_that_runs_back_for_an_hour_in_small_steps() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    stage.crowd.actor(actor).unwrap().place(Placement::default().velocity(Vec3::X)).unwrap();
    (0..3600).for_each(|second| stage.update(-f64::from(second)));
    assert_near(stage.joints((kind, actor), ["slider"], -3600.0)[0], [-3600.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_fade_goes_straight_from_one_clip_to_the_next_on_either_processor() {
    for processor in [Processor::Gpu, Processor::Cpu] {
        let mut stage = Stage::new();
        stage.crowd.set_processor(processor);
        let (kind, actor) = stage.cast(&slider());
        let [slide, up] = ["slide", "up"].map(|name| stage.crowd.clip(kind, name).unwrap());
        stage.crowd.actor(actor).unwrap().play(up, 5.0).unwrap();
        assert_near(stage.joints((kind, actor), ["slider"], 7.0)[0], Vec3::Y, 1e-5);
        stage.crowd.actor(actor).unwrap().play(slide, 1.0).unwrap();
        stage.update(8.0);
        assert_near(stage.joints((kind, actor), ["slider"], 8.25)[0], [0.0625, 0.75, 0.0], 1e-5);
    }
}

#[test]
fn a_moving_actor_is_as_precise_100_km_out_and_after_30_days() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let start = DVec3::new(100_000.3, 0.0, -100_000.7);
    stage.crowd.actor(actor).unwrap().place(Placement::at(start).velocity(Vec3::X * 1.5)).unwrap();
    stage.update(0.0);
    for time in [0.001, 31.0, 30.0 * 86_400.0, 30.0 * 86_400.0 + 0.001, 5.0] {
        assert_near(stage.joints((kind, actor), ["slider"], time)[0], start + DVec3::X * 1.5 * time, 2e-5);
    }
}

#[test]
fn a_spin_turns_an_actor_about_its_origin() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let still = Play::new(stage.crowd.clip(kind, "slide").unwrap()).start_at(1.0).rate(0.0);
    let spinning = Placement::default().spin(std::f32::consts::FRAC_PI_2).scale(2.0);
    stage.crowd.actor(actor).unwrap().play(still, 0.0).unwrap().place(spinning).unwrap();
    stage.update(0.0);
    assert_near(stage.joints((kind, actor), ["slider"], 5.0)[0], [0.0, 0.0, -2.0], 2e-3);
}

#[test]
fn with_the_clock_put_back_a_ragdoll_stays_down_and_a_corpse_stays_tilted() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    stage.update(100.0);
    let fallen = [super::toys::at(Vec3::NEG_Y)];
    stage.crowd.actor(actor).unwrap().set_pose(&fallen, 0.3).unwrap().steer(|it| it.along_slope(0.8)).unwrap();
    [100.0, 110.0].into_iter().for_each(|seconds| stage.update(seconds));
    for seconds in [50.0, 20.0] {
        assert_near(stage.joints((kind, actor), ["slider"], seconds)[0], Vec3::NEG_Y, 1e-5);
        assert_eq!(stage.crowd.placement(actor).unwrap().tilt, 1.0);
    }
}
