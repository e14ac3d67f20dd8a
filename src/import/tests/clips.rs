//! Animations.

use glam::Vec4;
use serde_json::{Value, json};

use super::{sample::*, *};

fn along_x<const N: usize>(values: [f32; N]) -> [[f32; 3]; N] {
    values.map(|x| [x, 0.0, 0.0])
}

fn x_at(character: &Character, time: f64) -> f32 {
    posed(character, Some(time))[0].x
}

fn pointer(to: &str) -> Value {
    json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}})
}

#[test]
fn each_interpolation_gives_its_own_curve() {
    // The cubic keys are t³, as in the slope in, the value and the slope out at t = 1 and t = 3.
    let cubic = along_x([0.0, 1.0, 3.0, 27.0, 27.0, 0.0]);
    let ends = along_x([1.0, 27.0]);
    for (kind, values, expected) in [("STEP", &ends[..], 1.0), ("LINEAR", &ends, 14.0), ("CUBICSPLINE", &cubic, 8.0)] {
        let mut sample = Sample::triangle();
        sample.animate(0, "translation", kind, &[1.0, 3.0], values);
        let character = sample.load();
        let clip = &character.clips[0];
        assert_eq!((clip.name.as_str(), clip.start, clip.end, x_at(&character, 2.0)), ("clip0", 1.0, 3.0, expected));
    }
}

#[test]
fn rotations_come_out_unit_from_shorts_and_from_careless_floats() {
    let mut sample = Sample::triangle();
    sample.animate(0, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, -3.0, 4.0], [0.0; 4]]);
    let expected = Vec4::new(0.0, 0.0, -0.6, 0.8);
    let character = sample.load();
    assert_eq!(character.clips[0].channels[0].values, [expected]);
    assert_warned(&character, &["unit length", "not rotations"]);
    let shorts = sample.fractions(I16, &[[0i16, 0, -19660, 26214]; 2]);
    sample.json["animations"][0]["samplers"][0]["output"] = shorts.into();
    assert!(sample.load().clips[0].channels[0].values[1].abs_diff_eq(expected, 1e-4));
    assert_warned(&sample.load(), &[]);
}

#[test]
fn keys_are_sorted_and_two_at_one_time_make_a_jump() {
    let mut sample = Sample::triangle();
    sample.animate(0, "translation", "LINEAR", &[2.0, 1.0, f32::NAN, 1.0, 0.0], &along_x([20.0, 2.0, 99.0, 10.0, 0.0]));
    let character = sample.load();
    assert_eq!([0.5, 1.0, 1.5].map(|time| x_at(&character, time)), [1.0, 10.0, 15.0]);
    assert_warned(&character, &["out of order", "not numbers"]);
}

#[test]
fn the_last_of_two_channels_for_one_target_wins() {
    let mut sample = Sample::triangle();
    sample.animate(0, "translation", "STEP", &[0.0], &along_x([1.0]));
    sample.animate(0, "translation", "STEP", &[0.0], &along_x([2.0]));
    assert_eq!(x_at(&sample.load(), 0.0), 2.0);
    assert_warned(&sample.load(), &["several channels"]);
}

#[test]
fn pointers_to_nodes_and_to_single_weights_are_read() {
    let mut sample = Sample::triangle();
    let offsets = sample.floats(&along_x([10.0; 3]));
    sample.primitive()["targets"] = json!([{}, {"POSITION": offsets}]);
    sample.animate(0, "", "STEP", &[0.0], &along_x([1.0]))["target"] = pointer("/nodes/0/translation");
    sample.animate(0, "", "STEP", &[0.0], &[[0.5]])["target"] = pointer("/nodes/0/weights/1");
    assert_eq!(x_at(&sample.load(), 0.0), 6.0);
    assert_warned(&sample.load(), &[]);
}

#[test]
fn a_clip_with_no_usable_channel_keeps_its_index() {
    let mut sample = Sample::triangle();
    sample.animate(0, "", "STEP", &[0.0], &[[1.0]])["target"] = pointer("/materials/0/alphaCutoff");
    sample.animate(0, "", "STEP", &[0.0], &[[1.0]])["target"] = json!({"path": "scale"});
    sample.animate(0, "weights", "STEP", &[0.0], &[[1.0]]);
    sample.animate(0, "scale", "CUBICSPLINE", &[0.0, 1.0], &[[1.0; 3]; 2]);
    sample.push("animations", json!({"name": "second"}));
    let character = sample.load();
    assert_eq!((character.clips[0].channels.len(), character.find_clip("second")), (0, Ok(1)));
    assert_warned(&character, &["/materials/0/alphaCutoff", "name no node", "move nothing", "wrong number"]);
}

#[test]
fn events_outside_their_clip_are_left_out() {
    let mut sample = Sample::triangle();
    sample.animate(0, "translation", "STEP", &[0.0, 1.0], &[[0.0; 3]; 2]);
    let events = json!([{"name": "late", "time": 2}, {"name": "step", "time": 1}, 7]);
    sample.json["animations"][0]["extras"] = json!({"throng": {"events": events}});
    let character = sample.load();
    assert_eq!(character.clips[0].events, [crate::asset::ClipEvent { name: "step".into(), time: 1.0 }]);
    assert_warned(&character, &["events"]);
}
