//! Motion vectors match the movement between two frames.

use glam::{DVec3, Vec2};

use super::shot::Shot;
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::slider;
use crate::{ActorId, KindId, Lod, Placement, Processor, View};

/// From the middle of the slider to its front.
const FRONT: DVec3 = DVec3::new(0.0, 0.0, 0.1);

fn view_from(x: f64) -> View {
    View::perspective(DVec3::new(x, 0.0, 2.0), DVec3::X * x, 1.0, [64; 2], 0.1)
}

/// The motion vector at the front of a slider that is at some point.
fn motion(stage: &mut Stage, seconds: f64, view: View, point: DVec3) -> Vec2 {
    let mut shot = Shot { view, seconds, ..Shot::default() };
    shot.options.motion_format = Some(wgpu::TextureFormat::Rg16Float);
    shot.take(stage).motion_at(point + FRONT)
}

#[track_caller]
fn assert_moved(stage: &mut Stage, seconds: f64, [last_view, view]: [View; 2], [from, to]: [DVec3; 2]) {
    let expected =
        (view.project(to + FRONT).unwrap() - last_view.project(from + FRONT).unwrap()) * Vec2::new(0.5, -0.5);
    let found = motion(stage, seconds, view, to);
    assert!(found.distance(expected) < 1e-3, "{found} for {expected} at {seconds} s on {:?}", stage.name);
}

fn spawn_sliding(stage: &mut Stage, kind: KindId, position: DVec3) -> ActorId {
    let (actor, slide) =
        (stage.crowd.spawn(kind, Placement::at(position)).unwrap(), stage.crowd.clip(kind, "slide").unwrap());
    stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
    actor
}

#[test]
fn vectors_follow_the_pose_the_placement_and_the_camera_on_the_gpu_the_cpu_and_shared_palettes() {
    for (processor, palette_budget) in [(Processor::Gpu, 1 << 20), (Processor::Cpu, 1 << 20), (Processor::Gpu, 0)] {
        for stage in Stage::each() {
            let mut stage = stage.with(|options| {
                (options.motion_vectors, options.processor, options.palette_budget) = (true, processor, palette_budget);
            });
            let (kind, still) = (stage.crowd.add_character(&slider()).unwrap(), view_from(0.0));
            let actor = spawn_sliding(&mut stage, kind, DVec3::ZERO);
            assert_moved(&mut stage, 0.0, [still; 2], [DVec3::ZERO; 2]);
            assert_moved(&mut stage, 0.1, [still; 2], [DVec3::ZERO, DVec3::X * 0.1]);

            // A newcomer makes every buffer grow. It hasn't moved, and the other has.
            let below = DVec3::NEG_Y * 0.6;
            (0..40).for_each(|_| _ = spawn_sliding(&mut stage, kind, below));
            stage.crowd.actor(actor).unwrap().place(Placement::at(DVec3::Y * 0.3)).unwrap();
            assert_moved(&mut stage, 0.3, [still, view_from(0.5)], [DVec3::X * 0.1, DVec3::new(0.3, 0.3, 0.0)]);

            // One that takes the slot of another doesn't take its past.
            stage.crowd.despawn(actor).unwrap();
            spawn_sliding(&mut stage, kind, DVec3::Y * 0.6);
            assert_moved(&mut stage, 0.4, [view_from(0.5); 2], [DVec3::Y * 0.6; 2]);
        }
    }
}

#[test]
fn at_any_frame_rate_each_frame_has_its_own_share_of_a_motion_that_shows() {
    for repeatable in [false, true] {
        let lod = Lod { repeatable, ..Lod::HIGH };
        let mut stage = Stage::new().with(|options| (options.motion_vectors, options.lod) = (true, lod));
        let (kind, views) = (stage.crowd.add_character(&slider()).unwrap(), [view_from(0.0); 2]);
        // It is 6 pixels high, for which size alone gives 8 ticks a second, and goes 1.2 pixels a frame.
        let actor = spawn_sliding(&mut stage, kind, DVec3::ZERO);
        stage.crowd.actor(actor).unwrap().set_rate(6.0).unwrap();
        let at = |frame: u32| DVec3::X * 6.0 * f64::from(frame) / 144.0;
        for frame in 0..12 {
            assert_moved(&mut stage, f64::from(frame) / 144.0, views, [at(frame.max(1) - 1), at(frame)]);
        }
    }
}

#[test]
fn where_ticks_are_kept_slow_the_vectors_jump_as_the_picture_does() {
    let lod = Lod { rates: [2; 4], ..Lod::OFF };
    let mut stage = Stage::new().with(|options| (options.motion_vectors, options.lod) = (true, lod));
    let (kind, views) = (stage.crowd.add_character(&slider()).unwrap(), [view_from(0.0); 2]);
    // Actor 0 ticks on the half second.
    spawn_sliding(&mut stage, kind, DVec3::ZERO);
    for (seconds, from, to) in [(0.0, 0.0, 0.0), (0.3, 0.0, 0.0), (0.6, 0.0, 0.6), (0.7, 0.6, 0.6)] {
        assert_moved(&mut stage, seconds, views, [DVec3::X * from, DVec3::X * to]);
    }
}

#[test]
fn a_prop_moves_with_its_carriers_joint() {
    let mut stage = Stage::new().with(|options| options.motion_vectors = true);
    let (kind, views) = (stage.crowd.add_character(&slider()).unwrap(), [view_from(0.0); 2]);
    let (carrier, joint) =
        (spawn_sliding(&mut stage, kind, DVec3::NEG_X * 0.5), stage.crowd.joint(kind, "slider").unwrap());
    let prop = stage.crowd.spawn(kind, Placement::default()).unwrap();
    stage.crowd.actor(prop).unwrap().ride(carrier, joint, Placement::at(DVec3::Y * 0.5)).unwrap();
    let at = |x: f64| DVec3::new(x, 0.5, 0.0);
    assert_moved(&mut stage, 0.0, views, [at(-0.5); 2]);
    assert_moved(&mut stage, 0.4, views, [at(-0.5), at(-0.1)]);
}
