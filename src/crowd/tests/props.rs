//! Actors that ride on others' joints.

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, at, chain, slider};
use crate::{ActorId, CrowdError, Gaze, KindId, Placement, Processor, limits};

/// A carrier at x = 100,000 whose joint slides along X at 1 a second, and a rider 3 above that joint.
fn pair(stage: &mut Stage) -> (KindId, ActorId, ActorId) {
    let (kind, carrier) = stage.cast(&slider());
    let (slide, joint) = (stage.crowd.clip(kind, "slide").unwrap(), stage.crowd.joint(kind, "slider").unwrap());
    stage.crowd.actor(carrier).unwrap().play(slide, 0.0).unwrap().place(Placement::at(DVec3::X * 1e5)).unwrap();
    let rider = stage.crowd.spawn(kind, Placement::default()).unwrap();
    stage.crowd.actor(rider).unwrap().ride(carrier, joint, Placement::at(Vec3::Y * 3.0)).unwrap();
    (kind, carrier, rider)
}

#[test]
fn a_prop_in_a_rider_s_hand_follows_both_poses_in_the_same_frame_on_any_processor() {
    use Processor::{Cpu, Gpu};
    for [below, middle] in [[Gpu, Gpu], [Cpu, Gpu], [Gpu, Cpu]] {
        for mut stage in Stage::each() {
            let (kind, carrier, rider) = pair(&mut stage);
            let (turn, joint) = (stage.crowd.clip(kind, "turn").unwrap(), stage.crowd.joint(kind, "slider").unwrap());
            let prop = stage.crowd.spawn(kind, Placement::default()).unwrap();
            stage.crowd.actor(carrier).unwrap().pose_on(Some(below));
            stage.crowd.actor(rider).unwrap().pose_on(Some(middle)).play(turn, 0.0).unwrap();
            stage.crowd.actor(prop).unwrap().ride(rider, joint, Placement::at(Vec3::Z)).unwrap();
            stage.update(0.0);
            // The quarter turn takes the prop's offset from +Z to +X.
            let expected = [1e5 + 1.5, 3.0, 0.0];
            assert_near(stage.joints((kind, prop), ["slider"], 0.5)[0], expected, 1e-4);
            assert_near(stage.crowd.joint_transform(prop, joint).unwrap().translation, expected, 1e-4);
        }
    }
}

#[test]
fn a_rider_looks_at_a_point_in_the_world() {
    let mut stage = Stage::new();
    let (kind, carrier, _) = pair(&mut stage);
    let character = chain(&[("head", at(Vec3::ZERO)), ("nose", at(Vec3::Z))]);
    let (who, joint) = (stage.cast(&character), stage.crowd.joint(kind, "slider").unwrap());
    let mut rider = stage.crowd.actor(who.1).unwrap();
    rider.ride(carrier, joint, Placement::default()).unwrap();
    rider.look_at(&Gaze::head(&character).unwrap(), DVec3::new(1e5 + 4.0, 0.0, 4.0), 1.0, 0.0).unwrap();
    stage.update(0.0);
    assert_near(stage.joints(who, ["nose"], 1.0)[0], [1e5 + 1.6, 0.0, 0.8], 0.002);
}

#[test]
fn a_rider_stays_where_it_was_when_it_gets_off_or_its_carrier_goes() {
    for despawn in [false, true] {
        let mut stage = Stage::new();
        let (kind, carrier, rider) = pair(&mut stage);
        stage.update(0.0);
        stage.update(0.5);
        if despawn {
            stage.crowd.despawn(carrier).unwrap();
        } else {
            stage.crowd.actor(rider).unwrap().dismount();
        }
        assert_near(stage.joints((kind, rider), ["slider"], 1.5)[0], [1e5 + 0.5, 3.0, 0.0], 1e-4);
    }
}

#[test]
fn riding_in_a_circle_or_one_past_the_depth_limit_is_refused() {
    let mut stage = Stage::new();
    let (kind, bottom) = stage.cast(&slider());
    let (crowd, here) = (&mut stage.crowd, Placement::default());
    let (joint, mut top) = (crowd.joint(kind, "slider").unwrap(), bottom);
    for _ in 0..limits::RIDING_DEPTH {
        let rider = crowd.spawn(kind, here).unwrap();
        crowd.actor(rider).unwrap().ride(top, joint, Placement::at(Vec3::Y)).unwrap();
        top = rider;
    }
    let spare = crowd.spawn(kind, here).unwrap();
    let mut refusal = |rider, carrier| crowd.actor(rider).unwrap().ride(carrier, joint, here).map(drop).unwrap_err();
    assert!(matches!(refusal(spare, top), CrowdError::TooMany { count: 4, limit: 3, .. }));
    assert!(matches!(refusal(bottom, spare), CrowdError::TooMany { count: 4, limit: 3, .. }));
    assert!(matches!(refusal(bottom, top), CrowdError::OutOfRange { what: "a carrier", .. }));
    assert_near(stage.joints((kind, top), ["slider"], 0.0)[0], Vec3::Y * 3.0, 1e-5);
}
