//! Components drive graphs, and clips send messages.

use bevy::prelude::*;
use throng_bevy::throng::graph::{self, Graph, State, Status, Transition};
use throng_bevy::throng::people;
use throng_bevy::{Actor, Cause, ClipEvent, ClipEvents, GraphAppExt, Model, Phase, RootMotion, Speed};

use crate::stage::{PERSON, Stage};

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Wave;

#[derive(Resource, Default)]
struct Heard(Vec<ClipEvent>);

fn status(stage: &mut Stage, entity: Entity) -> Status {
    let id = stage.id(entity);
    stage.throng().status(id).unwrap()
}

fn heaviest_clip(stage: &mut Stage, entity: Entity) -> String {
    status(stage, entity).tracks.into_iter().max_by(|a, b| a.weight.total_cmp(&b.weight)).unwrap().clip.unwrap()
}

fn with_graph(stage: &mut Stage, build: impl FnOnce(graph::GraphBuilder) -> graph::GraphBuilder) -> Handle<Model> {
    let model = Model::new(&people()[0]).unwrap();
    let graph = build(Graph::builder(model.character())).build().unwrap();
    stage.world().add_asset(model.with_graph(graph))
}

#[test]
fn speed_and_phase_count_though_they_were_set_before_the_model_loaded() {
    let mut stage = Stage::new();
    let model = stage.world().load_asset(PERSON);
    let entity = stage.spawn(&model, (Speed(0.0), Phase(2.25)));
    assert!((status(&mut stage, entity).tracks[0].phase - 0.25).abs() < 1e-3);
    assert_eq!(heaviest_clip(&mut stage, entity), "idle");
    stage.world().get_mut::<Speed>(entity).unwrap().0 = 1.3;
    stage.play(1.0);
    assert_eq!(heaviest_clip(&mut stage, entity), "walk");
    stage.insert(entity, (Actor(model.clone()), Speed(f32::NAN)));
    stage.play(0.1);
    assert!(matches!(stage.errors()[..], [(_, Cause::Crowd(_))]));
}

#[test]
fn a_games_own_components_set_parameters_and_triggers() {
    let mut stage = Stage::new();
    stage.app.add_graph_parameter("dead", |health: &Health| health.0 <= 0.0).add_graph_trigger::<Wave>("wave");
    let model = with_graph(&mut stage, |graph| {
        let graph = graph.bool("dead", false).trigger("wave").state("idle", State::clip("idle"));
        let graph = graph.state("wave", State::clip("wave")).state("dead", State::clip("death").hold());
        let graph = graph.transition(Transition::new("idle", "wave").when("wave"));
        graph
            .transition(Transition::new("wave", "idle").after(0.5))
            .transition(Transition::from_any("dead").when("dead"))
    });
    let entity = stage.spawn(&model, Health(10.0));
    let state_after = |stage: &mut Stage, seconds| {
        stage.play(seconds);
        status(stage, entity).state.unwrap()
    };
    for _ in 0..2 {
        assert_eq!(state_after(&mut stage, 1.0), "idle");
        stage.insert(entity, Wave);
        assert_eq!(state_after(&mut stage, 0.1), "wave");
    }
    stage.world().get_mut::<Health>(entity).unwrap().0 -= 12.0;
    assert_eq!((state_after(&mut stage, 0.1), stage.errors()), ("dead".into(), vec![]));

    // This graph has no `speed`.
    stage.insert(entity, Speed(1.0));
    stage.play(0.3);
    assert!(matches!(&stage.errors()[..], [(_, cause @ Cause::Graph(_))] if cause.to_string().contains("speed")));
}

#[test]
fn those_who_ask_hear_each_event_once_at_its_time() {
    let mut stage = Stage::new();
    let hear = |mut events: MessageReader<ClipEvent>, mut heard: ResMut<Heard>| heard.0.extend(events.read().cloned());
    stage.app.init_resource::<Heard>().add_systems(Update, hear);
    let model = with_graph(&mut stage, |graph| graph.state("glad", State::clip("cheer")).event("cheer", "shout", 0.25));
    let [entity, _deaf] = [stage.spawn(&model, ClipEvents), stage.spawn(&model, ())];
    let person = people().remove(0);
    let length = f64::from(person.clips[person.find_clip("cheer").unwrap()].seconds());
    stage.play(length + 0.5);
    stage.world().entity_mut(entity).remove::<ClipEvents>();
    stage.play(2.0 * length);
    let heard = &stage.world().resource::<Heard>().0;
    assert_eq!(Vec::from_iter(heard.iter().map(|event| (event.entity, &*event.name))), [(entity, "shout"); 2]);
    assert!((heard[0].seconds - 0.25).abs() < 1e-3 && (heard[1].seconds - 0.25 - length).abs() < 1e-3, "{heard:?}");
}

#[test]
fn root_motion_moves_the_entity_at_the_clips_speed_until_the_clock_is_paused() {
    let mut stage = Stage::new();
    let walk = State::clip(graph::Sample::new("walk").speed(1.5)).root_motion(graph::RootMotion::Drive);
    let model = with_graph(&mut stage, |graph| graph.state("walk", walk));
    let facing_x = Transform::from_xyz(0.0, 0.0, 7.0).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let parent = stage.world().spawn((facing_x, Visibility::Visible)).id();
    let entity = stage.spawn(&model, (RootMotion, ChildOf(parent)));
    stage.play(2.0);
    stage.world().resource_mut::<Time<Virtual>>().pause();
    stage.play(1.0);
    let (local, global) = stage.app.world().entity(entity).components::<(&Transform, &GlobalTransform)>();
    assert!(local.translation.distance(Vec3::Z * 3.0) < 0.02, "{local:?}");
    assert!(global.translation().distance(vec3(3.0, 0.0, 7.0)) < 0.02, "{global:?}");
}
