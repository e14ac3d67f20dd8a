//! A walking crowd as one entity.

use bevy::prelude::*;
use throng_bevy::throng::Lod;
use throng_bevy::throng::sim::{Area, Leg, Navigation, Routes, Simulation, Walker};
use throng_bevy::{Cause, Model, Walkers, convert};

use crate::stage::{PERSON, Stage, looking_from};

/// One who walks along +X at 1 m/s, from a little inside a hall.
fn lone_walker(stage: &mut Stage, model: &Handle<Model>) -> Walkers {
    let hall = Area::from_wkt("POLYGON ((-2 -3, 20 -3, 20 3, -2 3, -2 -3))").unwrap();
    let mut routes = Routes::new(Navigation::of_area(&hall).unwrap());
    let end = routes.add_goal(&[Area::disc([18.0, 0.0, 0.0].into(), 1.0)]).unwrap();
    let trip = routes.add_itinerary(&[Leg::go(end)]).unwrap();
    let mut simulation = Simulation::new(stage.throng().pipelines(), routes, default()).unwrap();
    simulation.add(Walker::at([0.0; 3]).speed(1.0).itinerary(trip)).unwrap();
    Walkers::new(simulation, [model.clone()])
}

/// Where the GPU has placed each of an entity's walkers.
fn places(stage: &mut Stage, entity: Entity) -> Vec<GlobalTransform> {
    stage.throng().recall();
    stage.step(0.0);
    stage.last_picture();
    stage.step(0.0);
    let throng = stage.throng();
    throng.walkers(entity).iter().map(|&actor| convert::global_transform(throng.transform(actor).unwrap())).collect()
}

#[test]
fn two_crowds_walk_in_their_entities_spaces_and_one_can_grow() {
    let mut stage = Stage::new();
    let model = stage.load(PERSON);
    let turned = Transform::from_xyz(50.0, 2.0, 0.0).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let crowds = [Transform::IDENTITY, turned].map(|place| {
        let walkers = lone_walker(&mut stage, &model);
        stage.world().spawn((walkers, place)).id()
    });
    stage.play(2.0);
    for crowd in crowds {
        stage.world().get_mut::<Walkers>(crowd).unwrap().simulation.add(Walker::at([-1.0, 0.0, 2.0])).unwrap();
    }
    stage.play(2.0);
    let [plain, moved] = crowds.map(|crowd| places(&mut stage, crowd));
    assert!((3.4..4.05).contains(&plain[0].translation().x) && plain[0].back().x > 0.95, "{plain:?}");
    assert!(plain[1].translation().distance(vec3(-1.0, 0.0, 2.0)) < 0.01, "{plain:?}");
    for (plain, moved) in plain.iter().zip(&moved) {
        assert!((turned * *plain).affine().abs_diff_eq(moved.affine(), 0.01), "{plain:?} and {moved:?}");
    }
    assert_eq!((stage.throng().len(), stage.errors()), (4, vec![]));
}

#[test]
fn a_crowd_is_drawn_hidden_and_despawned_with_its_entity() {
    let mut stage = Stage::new();
    let (empty, model) = (stage.picture(), stage.load(PERSON));
    let walkers = lone_walker(&mut stage, &model);
    let entity = stage.world().spawn(walkers).id();
    let start = stage.picture().centre_against(&empty);
    stage.insert(entity, Visibility::Hidden);
    assert_eq!(stage.picture().changes(&empty), []);
    stage.play(1.0);
    stage.insert(entity, Visibility::Inherited);
    assert!(stage.picture().centre_against(&empty).x > start.x + 40.0);
    stage.world().despawn(entity);
    assert_eq!((stage.picture().changes(&empty).len(), stage.throng().len()), (0, 0));

    let mut nobody = lone_walker(&mut stage, &model);
    nobody.models.clear();
    let entity = stage.world().spawn(nobody).id();
    stage.play(0.3);
    assert_eq!(stage.errors(), [(Some(entity), Cause::NoModels)]);
}

#[test]
fn a_crowd_walks_on_another_device() {
    let mut stage = Stage::new();
    let model = stage.load(PERSON);
    let walkers = lone_walker(&mut stage, &model);
    let entity = stage.world().spawn(walkers).id();
    stage.settle();
    stage.lose_device();
    let before = places(&mut stage, entity)[0].translation();
    stage.play(2.0);
    let walked = places(&mut stage, entity)[0].translation() - before;
    assert!((1.4..2.05).contains(&walked.x), "{walked}");
}

#[test]
fn a_million_walkers_are_one_entity_and_a_frame_uploads_nothing_for_each() {
    let mut stage = Stage::new();
    let models = [PERSON, "person-4.glb"].map(|file| stage.load(file));
    stage.throng().set_lod(Lod::LOW).unwrap();
    stage.insert(stage.sun, DirectionalLight::default());
    stage.insert(stage.camera, looking_from(0.0, 30.0, 10.0));
    let (empty, entities) = (stage.picture(), stage.world().entities().count_spawned());

    let mut routes = Routes::new(Navigation::open());
    let stroll = routes.add_round(&[Leg::roam(10.0, 5.0..=20.0)]).unwrap();
    let mut simulation = Simulation::new(stage.throng().pipelines(), routes, default()).unwrap();
    for index in 0..1_000_000 {
        let [x, z] = [index % 1000, index / 1000].map(|cell| 2.0 * f64::from(cell - 500));
        simulation.add(Walker::at([x, 0.0, z]).itinerary(stroll)).unwrap();
    }
    stage.world().spawn(Walkers::new(simulation, models));
    (0..3).for_each(|_| stage.step(0.05));
    let picture = stage.last_picture();
    picture.save("million");
    assert!(picture.changes(&empty).len() > 3000);
    assert_eq!((stage.throng().len(), stage.world().entities().count_spawned()), (1_000_000, entities + 1));
    assert!(stage.throng().upload_bytes() < 20_000, "{} bytes", stage.throng().upload_bytes());
    assert_eq!(stage.errors(), []);
}
