//! Saved crowds: a loaded one goes on as the one that was saved does.

use glam::{DVec3, Vec3, Vec4};
use serde_json::Value;

use super::stage::{Stage, difference};
use super::toys::slider;
use crate::doctor::monkey::{EVERY_TRICK, Monkey};
use crate::fuzz::{self, damage};
use crate::graph::{Graph, GraphLayer, RootMotion, State, Transition};
use crate::{ActorId, Character, Crowd, CrowdError, KindId, LoadError, Placement, SavedCrowd};

fn through_json(crowd: &Crowd) -> SavedCrowd {
    serde_json::from_str(&serde_json::to_string(&crowd.save()).unwrap()).unwrap()
}

fn actors_in(saved: &SavedCrowd) -> Value {
    serde_json::to_value(saved).unwrap()["actors"].take()
}

/// Has the stage drive another crowd, which then stands for the one that it had.
fn with_other<T>(stage: &mut Stage, other: &mut Crowd, act: impl FnOnce(&mut Stage) -> T) -> T {
    std::mem::swap(&mut stage.crowd, other);
    let result = act(stage);
    std::mem::swap(&mut stage.crowd, other);
    result
}

fn empty_like(stage: &Stage) -> Crowd {
    Crowd::with_pipelines(stage.crowd.pipelines(), stage.crowd.options.clone()).unwrap()
}

#[track_caller]
fn assert_alike(crowds: [&Crowd; 2], actors: &[ActorId], tolerance: f32) {
    for &actor in actors {
        let [a, b] = crowds.map(|crowd| (crowd.transform(actor).unwrap(), crowd.palette(actor).unwrap()));
        assert!(a.0.abs_diff_eq(b.0, tolerance.into()), "{actor:?}: {} and {}", a.0, b.0);
        // Sockets come last, in the order in which they were first used.
        let bones = a.1.len() - crowds[0].actors.kind_of(actor.slot).rig.sockets.len();
        assert!(difference(&a.1[..bones], &b.1[..bones]) <= tolerance, "{actor:?}");
    }
}

#[test]
fn blends_layers_goals_poses_and_riders_come_back_with_the_requests_that_were_waiting() {
    for seed in 0..4 {
        let mut stage = Stage::new();
        let mut monkey = Monkey::new(&mut stage.crowd, seed).unwrap();
        for frame in 0..8 {
            stage.update(100.0 + 0.1 * f64::from(frame));
            monkey.meddle(&mut stage.crowd, EVERY_TRICK, 100).unwrap();
        }
        // It has the same kinds and ground, other actors, and another clock.
        let mut other = empty_like(&stage);
        Monkey::new(&mut other, seed).unwrap();
        with_other(&mut stage, &mut other, |stage| stage.update(3.0));
        other.load(&through_json(&stage.crowd), 5.7).unwrap();
        for seconds in [0.8, 0.9, 1.3, 50.0] {
            stage.update(100.0 + seconds);
            let actors = monkey.actors();
            let palettes = with_other(&mut stage, &mut other, |stage| stage.palettes(&actors, 5.0 + seconds));
            assert_alike([&stage.crowd, &other], &actors, 1e-3);
            let is_plain = |&(&actor, _): &(&ActorId, _)| other.actors.table.records[actor.index()].goals == 0;
            for (&actor, palette) in actors.iter().zip(&palettes).filter(is_plain) {
                assert!(difference(palette, &other.palette(actor).unwrap()) < 1e-3);
            }
        }
        assert_eq!((other.len(), other.save().seconds()), (stage.crowd.len(), 55.0));
    }
}

fn soldier(person: &Character, is_patched: bool) -> Graph {
    let graph = Graph::builder(person);
    let graph = if is_patched { graph.float("morale", 1.0).state("cheer", State::clip("cheer")) } else { graph };
    graph
        .blend_1d("move", "speed", ["idle", "walk", "run"])
        .state("hit", State::clip("hit").hold())
        .state("dead", State::clip("death").hold().final_state())
        .start("move")
        .bool("dead", false)
        .trigger("hit")
        .transition(Transition::from_any("dead").when("dead"))
        .transition(Transition::new("move", "hit").when("hit").at_end())
        .transition(Transition::new("hit", "move").after(0.7).fade(0.5))
        .layer(GraphLayer::replace().one_shot("wave", "wave"))
        .event("wave", "hello", 0.4)
        .build()
        .unwrap()
}

fn order(crowd: &mut Crowd, actors: &[ActorId], dice: &mut fastrand::Rng) {
    for &actor in actors {
        let (graph, snapshot) =
            (crowd.graph(crowd.actor_kind(actor).unwrap()).unwrap().unwrap(), crowd.snapshot(actor).unwrap());
        let mut actor = crowd.actor(actor).unwrap();
        match dice.u8(..24) {
            0..4 => actor.set(graph.float("speed").unwrap(), 4.0 * dice.f32()),
            4 => actor.trigger(graph.trigger("hit").unwrap()),
            5 => actor.trigger(graph.trigger("wave").unwrap()),
            6 => actor.set(graph.bool("dead").unwrap(), dice.u8(..4) == 0),
            7 => actor.set_rate(f32::from(dice.u8(..3))),
            8 => actor.steer(|placement| placement.yaw(dice.f32())),
            9 => actor.restore(&snapshot),
            _ => continue,
        }
        .unwrap();
    }
}

/// Some soldiers in the middle of things, with holes among their slots.
fn army(stage: &mut Stage, person: &Character, count: usize) -> (KindId, Vec<ActorId>) {
    let kind = stage.crowd.add_character_with_graph(person, &soldier(person, false)).unwrap();
    let mut actors = stage.crowd.spawn_many(kind, &vec![Placement::at(DVec3::X * 5e4); count + 2]).unwrap();
    [count, 0].into_iter().for_each(|index| stage.crowd.despawn(actors.remove(index)).unwrap());
    for (&actor, drives) in actors.iter().zip([true, false].into_iter().cycle()) {
        stage.crowd.actor(actor).unwrap().subscribe(true).set_root_motion(drives.then_some(RootMotion::Drive));
    }
    let dice = &mut fastrand::Rng::with_seed(1);
    for frame in 0..30 {
        stage.update(0.07 * f64::from(frame));
        order(&mut stage.crowd, &actors, dice);
    }
    (kind, actors)
}

#[test]
fn a_late_joiner_with_a_patched_game_sees_the_same_poses_places_states_and_events() {
    let (mut person, mut stage) = (crate::people().remove(0), Stage::new());
    let (first_kind, actors) = army(&mut stage, &person, 100);
    let (saved, mut other) = (through_json(&stage.crowd), empty_like(&stage));
    other.add_character(&slider()).unwrap();
    person.clips.reverse();
    let kind = other.add_character_with_graph(&person, &soldier(&person, true)).unwrap();
    other.load(&saved, saved.seconds()).unwrap();
    let mut events = 0;
    for frame in 0..40 {
        let seconds = 2.5 + 0.07 * f64::from(frame);
        stage.update(seconds);
        with_other(&mut stage, &mut other, |stage| stage.update(seconds));
        assert_alike([&stage.crowd, &other], &actors, 1e-4);
        let [heard, also] = [&stage.crowd, &other]
            .map(|it| Vec::from_iter(it.events().iter().map(|it| (it.actor, it.name.clone(), it.seconds))));
        assert_eq!(heard, also);
        assert!(actors.iter().all(|&it| stage.crowd.status(it).unwrap().state == other.status(it).unwrap().state));
        events += heard.len();
        [&mut stage.crowd, &mut other]
            .into_iter()
            .for_each(|it| order(it, &actors, &mut fastrand::Rng::with_seed(frame as u64)));
    }
    assert!(events > 100);
    let next = [(&mut stage.crowd, first_kind), (&mut other, kind)]
        .map(|(it, kind)| it.spawn(kind, Placement::default()).unwrap());
    assert_eq!(next.map(ActorId::index), [0; 2]);
}

#[test]
fn no_new_actor_gets_the_handle_of_one_that_was_gone_before_the_save() {
    let mut stage = Stage::new();
    let (kind, gone) = stage.cast(&slider());
    stage.crowd.despawn(gone).unwrap();
    let mut saved = serde_json::to_value(stage.crowd.save()).unwrap();
    assert!(saved["serial"].as_u64().unwrap() > gone.serial.into());
    // As from a process that has had more actors than this one.
    saved["serial"] = (gone.serial + 50_000_000).into();
    stage.crowd.load(&serde_json::from_value(saved).unwrap(), 0.0).unwrap();
    assert!(stage.crowd.spawn(kind, Placement::default()).unwrap().serial > gone.serial + 50_000_000);
}

#[test]
fn paint_and_dye_come_back_and_each_takes_the_others_place() {
    let (person, mut stage) = (crate::people().remove(0), Stage::new());
    let (kind, painted) = stage.cast(&person);
    let dyed = stage.crowd.spawn(kind, Default::default()).unwrap();
    stage.crowd.actor(painted).unwrap().set_dye(Some(3)).unwrap().set_paint(Some(Vec3::ZERO)).unwrap();
    stage.crowd.actor(dyed).unwrap().set_tint(Some(Vec3::X)).unwrap().set_dye(Some(47)).unwrap();
    assert!(stage.crowd.actor(dyed).unwrap().set_dye(Some(48)).is_err());
    let saved = through_json(&stage.crowd);
    stage.crowd.actor(painted).unwrap().set_dye(None).unwrap();
    assert!(stage.crowd.actors.table.appearances.words(0).is_empty());
    stage.crowd.load(&saved, 0.0).unwrap();
    let looks =
        [0, 1].map(|slot| stage.crowd.actors.table.appearances.look(slot)).map(|it| (it.tint, it.paint, it.dye));
    assert_eq!(looks, [(None, Some(Vec3::ZERO), None), (None, None, Some(47))]);
}

#[test]
fn colours_parts_floats_and_hiding_come_back() {
    let (person, mut stage) = (crate::people().remove(0), Stage::new());
    let (_, actor) = stage.cast(&person);
    let mut dressed = stage.crowd.actor(actor).unwrap();
    dressed.set_tint(Some(Vec3::new(0.3, 0.0, 1.0))).unwrap().set_colour("top", Some(Vec3::splat(0.01))).unwrap();
    dressed.show("#0", false).unwrap().set_custom([1.0, -2.0, 3.0, 4e9]).unwrap().set_visible(false);
    let words = stage.crowd.actors.table.appearances.words(0).to_vec();
    let saved = through_json(&stage.crowd);
    stage = stage.with(|_| {});
    stage.crowd.add_character(&person).unwrap();
    stage.crowd.load(&saved, 0.0).unwrap();
    let appearances = &stage.crowd.actors.table.appearances;
    assert_eq!((appearances.words(0), appearances.custom_of(0)), (&words[..], Vec4::new(1.0, -2.0, 3.0, 4e9)));
    assert_eq!(stage.crowd.is_visible(actor), Ok(false));
}

#[test]
fn a_save_that_does_not_fit_is_refused_by_name_and_the_crowd_goes_on() {
    let (person, mut stage) = (crate::people().remove(0), Stage::new());
    let (kind, actor) = stage.cast(&person);
    let wave = stage.crowd.clip(kind, "wave").unwrap();
    stage.crowd.actor(actor).unwrap().play(wave, 0.0).unwrap();
    stage.update(0.0);
    let (saved, character) = (stage.crowd.save(), person.name.clone());
    type Change = fn(&mut Character);
    let changes: [(Change, LoadError); 3] = [
        (|it| it.name.push('2'), LoadError::NoKind { character: character.clone() }),
        (
            |it| it.skeleton.joints[1].name.push('2'),
            LoadError::Changed { what: "joints", character: character.clone() },
        ),
        (
            |it| it.clips.retain(|it| it.name != "wave"),
            LoadError::Missing { what: "clip", name: "wave".into(), character },
        ),
    ];
    for (change, error) in changes {
        let mut changed = person.clone();
        change(&mut changed);
        stage = stage.with(|_| {});
        stage.cast(&changed);
        stage.update(9.0);
        let before = stage.crowd.save();
        assert_eq!(stage.crowd.load(&saved, 0.0), Err(CrowdError::Load(error)));
        assert_eq!(actors_in(&stage.crowd.save()), actors_in(&before));
        assert_eq!(stage.work(9.1, &[]).actors_by_rate.iter().sum::<u64>(), 1);
    }
    let newer = serde_json::to_string(&saved).unwrap().replace(r#""version":1,"seconds""#, r#""version":2,"time""#);
    assert!(serde_json::from_str::<SavedCrowd>(&newer).unwrap_err().to_string().contains("version 2"));
    assert!(serde_json::from_str::<ActorId>("5").is_err());
}

#[test]
fn fuzzed_crowds_load_or_are_refused() {
    let mut stage = Stage::new();
    army(&mut stage, &crate::people().remove(0), 6);
    let mut monkey = Monkey::new(&mut stage.crowd, 1).unwrap();
    for frame in 0..3 {
        stage.update(3.0 + 0.1 * f64::from(frame));
        monkey.meddle(&mut stage.crowd, EVERY_TRICK, 200).unwrap();
    }
    let whole = serde_json::to_value(stage.crowd.save()).unwrap();
    let places = damage::places(&whole["actors"], "/actors");
    let numbers = Vec::from_iter(places.iter().filter(|place| whole.pointer(place).is_some_and(Value::is_number)));
    fuzz::run("crowds", 400, |case| {
        let mut damaged = whole.clone();
        match case.dice.u8(..4) {
            0 => damage::json(&mut damaged, &mut case.dice),
            // Damage that keeps the types gets past serde.
            _ => (0..case.dice.u8(1..4)).for_each(|_| {
                let (to, from) = (*case.pick(&numbers), *case.pick(&numbers));
                let number = case
                    .pick(&[
                        0.into(),
                        1.into(),
                        3.into(),
                        200.into(),
                        3e38.into(),
                        (-1e30).into(),
                        i64::MIN.into(),
                        whole.pointer(from).unwrap().clone(),
                    ])
                    .clone();
                *damaged.pointer_mut(to).unwrap() = number;
            }),
        }
        let Ok(saved) = serde_json::from_value::<SavedCrowd>(damaged) else { return false };
        let is_loaded = stage.crowd.load(&saved, 0.0).is_ok();
        for seconds in [0.0, 0.1, 40.0] {
            let now = stage.crowd.actors.clock.read(seconds).unwrap();
            stage.crowd.actors.advance(now).unwrap();
            let table = &stage.crowd.actors.table;
            assert!(table.live().all(|slot| table.tracks(slot).all(|track| track.weight.is_finite())));
            table.live().for_each(|slot| _ = stage.crowd.palette(table.id(slot)).unwrap());
        }
        is_loaded
    });
}
