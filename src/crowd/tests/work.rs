//! What a frame costs, counted and never timed.

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, at, chain, slider};
use crate::{ActorId, KindId, Placement, Processor, View};

fn crowd_of(stage: &mut Stage, count: usize) -> (KindId, Vec<ActorId>) {
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let slide = stage.crowd.clip(kind, "slide").unwrap();
    let spawn = |_| {
        let actor = stage.crowd.spawn(kind, Placement::default().velocity(Vec3::Z)).unwrap();
        stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
        actor
    };
    let actors = (0..count).map(spawn).collect();
    stage.update(0.0);
    (kind, actors)
}

#[test]
fn an_idle_frame_uploads_the_same_bytes_for_any_number_of_actors() {
    let idle = |count| {
        let mut stage = Stage::new();
        crowd_of(&mut stage, count);
        stage.update(0.1);
        stage.crowd.upload_bytes()
    };
    assert_eq!(idle(1000), idle(100_000));
}

#[test]
fn scattered_changes_upload_little_more_than_themselves_and_all_arrive() {
    for mut stage in Stage::each() {
        let (kind, actors) = crowd_of(&mut stage, 20_000);
        let moved: Vec<_> = (0..100).map(|step| (actors[200 * step], Placement::at(DVec3::Y * step as f64))).collect();
        stage.crowd.place_many(&moved).unwrap();
        stage.update(0.0);
        assert!(stage.crowd.upload_bytes() < 100 * 100);
        assert_near(stage.joints((kind, actors[19_800]), ["slider"], 1.0)[0], [1.0, 99.0, 0.0], 1e-5);
        assert_near(stage.joints((kind, actors[19_801]), ["slider"], 1.0)[0], [1.0, 0.0, 1.0], 1e-5);
    }
}

#[test]
fn each_live_actor_is_posed_once_and_listed_once_for_each_view() {
    for mut stage in Stage::each() {
        let (_, sliders) = crowd_of(&mut stage, 130);
        stage.cast(&chain(&[("a", at(Vec3::X)), ("b", at(Vec3::X)), ("c", at(Vec3::X))]));
        sliders[..10].iter().for_each(|&actor| stage.crowd.despawn(actor).unwrap());
        stage.crowd.actor(sliders[50]).unwrap().pose_on(Some(Processor::Cpu));
        let work = stage.crowd.read_work();
        stage.update_for(0.1, &[View::perspective(DVec3::Z * 9.0, DVec3::ZERO, 1.0, [64; 2], 0.1); 3]);
        let work = work.wait().unwrap();
        assert_eq!((work.posed_actors, work.posed_joints, work.triangles), (121, 123, 3 * 123 * 12));
    }
}

#[test]
fn despawning_and_spawning_again_takes_no_more_memory() {
    let mut stage = Stage::new();
    let (kind, mut actors) = crowd_of(&mut stage, 500);
    let before = stage.crowd.gpu_bytes();
    for round in 0..10 {
        actors.drain(..).for_each(|actor| stage.crowd.despawn(actor).unwrap());
        actors.extend((0..500).map(|_| stage.crowd.spawn(kind, Placement::default()).unwrap()));
        stage.update(f64::from(round));
    }
    assert_eq!((stage.crowd.len(), stage.crowd.gpu_bytes()), (500, before));
}
