//! Entities on a joint, against the same joint of Bevy's own skeleton.

use bevy::prelude::*;
use throng_bevy::{Cause, OnJoint, convert};

use crate::stage::{PERSON, Stage};
use crate::twins::{OUTLINE, Twins};

const HAND: &str = "RightHand";
/// In metres. Baked clips are within about 1 mm.
const NEAR: f32 = 0.003;

fn named(stage: &mut Stage, name: &str) -> Entity {
    stage.world().query::<(Entity, &Name)>().iter(stage.app.world()).find(|it| it.1.as_str() == name).unwrap().0
}

fn position(stage: &Stage, entity: Entity) -> Vec3 {
    stage.app.world().get::<GlobalTransform>(entity).unwrap().translation()
}

#[test]
fn a_mesh_is_in_the_hand_in_the_very_frame_that_is_drawn() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    let (offset, bevys_hand) = (Transform::from_xyz(0.0, 0.0, 0.4), named(&mut stage, HAND));
    let swords = [
        stage.add_box(vec3(0.06, 0.06, 1.0), (ChildOf(twins.ours), OnJoint::new(HAND).offset(offset))),
        stage.add_box(vec3(0.06, 0.06, 1.0), (ChildOf(bevys_hand), offset)),
    ];
    let tips =
        swords.map(|sword| stage.add_box(Vec3::splat(0.2), (ChildOf(sword), Transform::from_xyz(0.0, 0.0, 0.5))));
    let [ours, bevys, empty] = twins.each(&mut stage, |stage| {
        twins.rewind(stage);
        stage.settle();
        let before = position(stage, tips[0]);
        stage.step(0.15);
        let [ours, bevys] = tips.map(|tip| position(stage, tip));
        assert!(ours.distance(bevys) < NEAR && ours.distance(before) > 0.1, "{before} to {ours}, not {bevys}");
        stage.last_picture()
    });
    ours.assert_like(&bevys, &empty, OUTLINE, "sword");
}

#[test]
fn an_actor_rides_another_gets_off_and_goes_with_its_carrier() {
    let mut stage = Stage::new();
    let twins = Twins::person(&mut stage);
    let (model, bevys_hand) = (stage.load(PERSON), named(&mut stage, HAND));
    let doll = OnJoint::new(HAND).offset(Transform::from_scale(Vec3::splat(0.3)));
    let rider = stage.spawn(&model, (ChildOf(twins.ours), doll.clone()));
    let id = stage.id(rider);
    let place =
        |stage: &mut Stage| convert::global_transform(stage.throng().transform(id).unwrap()).compute_transform();
    stage.play(0.3);
    let riding = place(&mut stage);
    assert!(riding.translation.distance(position(&stage, bevys_hand)) < NEAR && (riding.scale.y - 0.3).abs() < 1e-3);
    assert!(stage.throng().is_visible(id).unwrap());

    stage.world().entity_mut(rider).remove::<(OnJoint, ChildOf)>().insert(Transform::from_xyz(5.0, 0.0, 0.0));
    stage.play(0.1);
    assert_eq!((place(&mut stage), stage.throng().is_visible(id)), (Transform::from_xyz(5.0, 0.0, 0.0), Ok(true)));

    stage.insert(rider, (ChildOf(twins.ours), doll));
    stage.play(0.1);
    assert!(place(&mut stage).translation.distance(position(&stage, bevys_hand)) < NEAR);
    stage.world().despawn(twins.ours);
    stage.play(0.1);
    assert_eq!((stage.throng().len(), stage.errors()), (0, vec![]));
}

#[test]
fn a_wrong_joint_or_no_carrier_is_reported_once() {
    let mut stage = Stage::new();
    let model = stage.load(PERSON);
    let carrier = stage.spawn(&model, ());
    let rider = stage.spawn(&model, (ChildOf(carrier), OnJoint::new("Trunk")));
    stage.play(0.3);
    assert!(
        matches!(&stage.errors()[..], [(entity, cause)] if *entity == Some(rider) && cause.to_string().contains("Trunk"))
    );
    let id = stage.id(rider);
    assert_eq!(stage.throng().is_visible(id), Ok(false));

    let orphan = stage.world().spawn(OnJoint::new(HAND)).id();
    stage.play(0.3);
    assert_eq!(stage.errors(), [(Some(orphan), Cause::NoCarrier)]);
}
