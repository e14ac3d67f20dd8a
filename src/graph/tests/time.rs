//! Pauses, a clock that is put back, and actions that something cuts off.

use super::{ClipId, OWNER, Stage, clip, timed_clips};
use crate::asset::ClipEvent;
use crate::graph::{Graph, GraphLayer, Layer, State, Transition};

/// It idles in clip 8. Its swing is clip 2 and its shot clip 1, and both land halfway. Its death is clip 4.
fn soldier() -> (Stage, Graph) {
    let character = timed_clips();
    let graph = Graph::builder(&character)
        .state("idle", State::clip("c8"))
        .state("swing", State::clip("c2").hold())
        .state("stunned", State::clip("c5"))
        .state("dead", State::clip("c4").hold().final_state())
        .bool("dead", false)
        .trigger("swing")
        .trigger("stun")
        .transition(Transition::from_any("dead").when("dead").fade(1.0))
        .transition(Transition::from_any("stunned").when("stun").fade(1.0))
        .transition(Transition::new("idle", "swing").when("swing").fade(0.0))
        .transition(Transition::new("swing", "idle").at_end())
        .transition(Transition::new("stunned", "idle").after(2.0))
        .layer(GraphLayer::replace().one_shot("shoot", "c1").fade(0.4))
        .event("c2", "hit", 1.0)
        .event("c1", "shot", 0.5)
        .event("c4", "down", 3.0)
        .build()
        .unwrap();
    let mut stage = Stage::with_graph(&character, &graph);
    stage.animator.listen(0, true);
    (stage, graph)
}

fn trigger(stage: &mut Stage, graph: &Graph, name: &str) {
    stage.animator.trigger(0, graph.trigger(name).unwrap()).unwrap();
}

fn kill(stage: &mut Stage, graph: &Graph) {
    stage.animator.set(0, graph.bool("dead").unwrap(), true).unwrap();
}

#[test]
fn a_pause_holds_layers_fades_and_delays_and_then_all_go_on_as_if_it_had_not_been() {
    let [(mut paused, graph), (mut steady, _)] = [soldier(), soldier()];
    for stage in [&mut paused, &mut steady] {
        stage.update(0.0);
        ["stun", "shoot"].into_iter().for_each(|name| trigger(stage, &graph, name));
        stage.update(1.0);
    }
    for seconds in [1.25, 5.0, 11.0] {
        paused.animator.set_rate(0, 0.0).unwrap();
        assert_eq!(paused.events_to(seconds), []);
        assert_eq!(paused.playing(seconds + 0.2), steady.playing(1.25));
    }
    assert_eq!(steady.playing(1.25), [(8, 0.75, 0.156), (5, 0.25, 0.05), (1, 0.625, 0.25)]);
    paused.animator.set_rate(0, 1.0).unwrap();
    paused.update(11.25);
    for seconds in [1.35, 1.9, 2.9, 3.1] {
        assert_eq!(paused.state_at(seconds + 10.0), steady.state_at(seconds));
        assert_eq!(paused.playing(seconds + 10.0), steady.playing(seconds));
    }
    assert_eq!(paused.state_at(13.1), "idle");
}

#[test]
fn a_rate_scales_the_callers_layers_too_and_a_base_rate_does_not() {
    for (whole, layer_phase) in [(true, 0.125), (false, 0.25)] {
        let mut stage = Stage::new(&timed_clips());
        stage.animator.layer(0, 0, Layer::add(ClipId { owner: OWNER, index: 4 }), 0.0).unwrap();
        stage.play(0.0, &[clip(2)], 0.0);
        if whole { stage.animator.set_rate(0, 0.5) } else { stage.animator.set_base_rate(0, 0.5) }.unwrap();
        stage.update(0.0);
        assert_eq!(stage.playing(1.0), [(2, 1.0, 0.25), (4, 1.0, layer_phase)]);
    }
}

#[test]
fn a_fade_into_a_still_pose_is_not_held_by_the_pause_that_comes_with_it() {
    let mut stage = Stage::new(&timed_clips());
    stage.play(0.0, &[clip(2)], 0.0);
    stage.animator.blend(0, &[clip(4).start_at(1.0)], 0.5).unwrap();
    stage.animator.set_rate(0, 0.0).unwrap();
    [1.0, 2.0].into_iter().for_each(|seconds| stage.update(seconds));
    assert_eq!(stage.playing(3.0), [(4, 1.0, 0.25)]);

    stage.play(3.0, &[clip(2), clip(4)], 1.0);
    stage.animator.set_rate(0, 0.0).unwrap();
    stage.update(3.5);
    stage.animator.set_weights(0, &[1.0, 0.0], 0.5).unwrap();
    [4.0, 5.0].into_iter().for_each(|seconds| stage.update(seconds));
    assert_eq!(stage.playing(5.0), [(2, 1.0, 0.25)]);
}

#[test]
fn with_the_clock_put_back_a_corpse_stays_down_and_one_that_is_falling_falls_on() {
    let (mut stage, graph) = soldier();
    stage.update(100.0);
    kill(&mut stage, &graph);
    [100.0, 102.0, 50.0].into_iter().for_each(|seconds| stage.update(seconds));
    assert_eq!(stage.playing(50.0), [(4, 1.0, 0.5)]);
    assert_eq!(stage.events_to(60.0), [("down".to_owned(), 51_000)]);
    for seconds in [59.0, 51.0, 0.0, 200.0] {
        assert_eq!((stage.events_to(seconds), stage.playing(seconds)), (vec![], vec![(4, 1.0, 1.0)]));
    }

    let mut by_hand = Stage::new(&timed_clips());
    by_hand.play(100.0, &[clip(4).hold()], 0.0);
    [110.0, 0.0].into_iter().for_each(|seconds| by_hand.update(seconds));
    assert_eq!(by_hand.playing(0.0), [(4, 1.0, 1.0)]);
}

#[test]
fn a_new_actors_phase_goes_for_the_state_that_its_parameters_put_it_in() {
    for phase_first in [true, false] {
        let (mut stage, graph) = soldier();
        for is_phase in [phase_first, !phase_first] {
            if is_phase { stage.animator.set_phase(0, 1.0).unwrap() } else { kill(&mut stage, &graph) }
        }
        assert_eq!((stage.state_at(7.0), stage.playing(7.0)), ("dead".to_owned(), vec![(4, 1.0, 1.0)]));
        assert_eq!(stage.events_to(20.0), []);
    }
}

#[test]
fn an_action_that_is_asked_for_after_a_phase_starts_from_its_start() {
    let (mut stage, graph) = soldier();
    stage.update(0.0);
    stage.animator.set_phase(0, 0.5).unwrap();
    trigger(&mut stage, &graph, "swing");
    stage.update(1.0);
    assert_eq!(stage.playing(1.0), [(2, 1.0, 0.0)]);
}

#[test]
fn attacks_that_are_cut_off_do_not_land() {
    let landed = |interrupt: &dyn Fn(&mut Stage, &Graph)| {
        let (mut stage, graph) = soldier();
        trigger(&mut stage, &graph, "swing");
        stage.update(0.0);
        trigger(&mut stage, &graph, "shoot");
        stage.update(0.6);
        interrupt(&mut stage, &graph);
        stage.update(0.9);
        (Vec::from_iter(stage.events_to(1.5).into_iter().map(|event| event.0)), stage.tracks(1.5).len())
    };
    assert_eq!(landed(&|_, _| {}).0, ["hit", "shot"]);
    assert_eq!(landed(&|stage, graph| trigger(stage, graph, "stun")).0, ["shot"]);
    assert_eq!(landed(&|stage, _| stage.animator.blend(0, &[clip(3)], 1.0).unwrap()).0, ["shot"]);
    // The swing is still fading, and the shot is gone.
    assert_eq!(landed(&kill), (vec![], 2));
}

#[test]
fn a_layer_that_is_cleared_reports_no_more() {
    let mut character = timed_clips();
    character.clips[2].events.push(ClipEvent { name: "hit".into(), time: 1.0 });
    let mut stage = Stage::new(&character);
    stage.animator.listen(0, true);
    stage.animator.layer(0, 0, Layer::replace(clip(2).hold()), 0.0).unwrap();
    stage.update(0.0);
    stage.animator.clear_layer(0, 0, 1.0).unwrap();
    assert_eq!([stage.events_to(0.9), stage.events_to(3.0)], [[], []]);
}
