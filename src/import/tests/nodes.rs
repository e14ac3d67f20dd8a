//! From nodes to the skeleton.

use serde_json::json;

use super::{sample::*, *};
use crate::asset::limits::{JOINTS, MESHES};

fn outline(character: &Character) -> Vec<(&str, Option<usize>, bool)> {
    character.skeleton.joints.iter().map(|joint| (joint.name.as_str(), joint.parent, joint.is_bone)).collect()
}

#[test]
fn the_skeleton_has_the_nodes_that_matter_with_parents_first() {
    let mut sample = Sample::triangle();
    sample.json["nodes"] = json!([
        {"name": "body", "mesh": 0},
        {"name": "lamp"},
        {"name": "door"},
        {"children": [0, 1, 2]},
        {"name": "other scene", "mesh": 0, "children": [5]},
        {"name": "outside bone"},
        {"name": "unseen", "mesh": 0},
    ]);
    (sample.json["scenes"], sample.json["scene"]) = (json!([{"nodes": [4, 6]}, {"nodes": [3]}, {}]), 1.into());
    sample.json["skins"] = json!([{"joints": [5]}]);
    sample.animate(2, "scale", "STEP", &[0.0], &[[1.0; 3]]);
    let character = sample.load();
    let expected = [
        ("node3", None, false),
        ("body", Some(0), false),
        ("door", Some(0), false),
        ("other scene", None, false),
        ("outside bone", Some(3), true),
    ];
    assert_eq!(outline(&character), expected);
    assert_eq!(character.meshes.iter().map(|mesh| &mesh.name).collect::<Vec<_>>(), ["body"]);
}

#[test]
fn one_mesh_follows_each_node_that_uses_it() {
    let mut sample = Sample::triangle();
    sample.push("nodes", json!({"mesh": 0, "translation": [0, 0, 5], "scale": [-2, 1, 1]}));
    let character = sample.load();
    assert_near(&posed(&character, None)[3..], &[[0.0, 0.0, 5.0], [-2.0, 0.0, 5.0], [0.0, 1.0, 5.0]]);
    assert_eq!(character.meshes[1].indices, [0, 1, 2]);
    assert!(character.bindings.iter().all(|binding| binding.inverse_bind == glam::Affine3A::IDENTITY));
}

#[test]
fn a_sheared_matrix_becomes_two_joints_unless_it_is_animated() {
    let mut sample = Sample::triangle();
    sample.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 3, 1, 0, 0, 0, 0, -1, 0, 0, 0, 7, 1]);
    let character = sample.load();
    assert_near(&posed(&character, None), &[[0.0, 0.0, 7.0], [1.0, 0.0, 7.0], [3.0, 1.0, 7.0]]);
    assert_eq!(outline(&character), [("body (shear)", None, false), ("body", Some(0), false)]);
    assert_warned(&character, &[]);
    sample.animate(0, "translation", "STEP", &[0.0], &[[1.0; 3]]);
    assert_eq!(outline(&sample.load()).len(), 1);
    assert_warned(&sample.load(), &["shear"]);
}

#[test]
fn a_node_with_a_broken_transform_is_mended() {
    let mut sample = Sample::triangle();
    sample.json["nodes"][0]["rotation"] = json!([0, 0, 3, 3]);
    sample.json["nodes"][0]["translation"] = json!([null, 0, 1e300]);
    let character = sample.load();
    assert_near(&posed(&character, None), &[[0.0; 3], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]);
    assert_warned(&character, &["unit length", "not numbers"]);
}

#[test]
fn a_cycle_is_refused() {
    let mut sample = Sample::triangle();
    sample.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"children": [0]}]);
    assert_refused(sample.read(), "cycle");
    sample.json["nodes"] = json!([{"mesh": 0, "children": [0]}]);
    assert_refused(sample.read(), "cycle");
}

#[test]
fn a_node_with_two_parents_keeps_the_one_in_the_scene() {
    let mut sample = Sample::triangle();
    sample.json["nodes"] = json!([{"children": [2]}, {"name": "shown", "children": [2, 2]}, {"mesh": 0}]);
    sample.json["scenes"] = json!([{"nodes": [1]}]);
    let character = sample.load();
    assert_eq!(outline(&character), [("shown", None, false), ("node2", Some(0), false)]);
    assert_warned(&character, &["several parents"]);
}

#[test]
fn a_very_deep_static_chain_is_folded_into_its_binding() {
    let mut sample = Sample::triangle();
    sample.json["nodes"] = (1..=50_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]})).collect();
    sample.push("nodes", json!({"mesh": 0}));
    let character = sample.load();
    assert_eq!((character.skeleton.joints.len(), posed(&character, None)[0].z), (1, 50_000.0));
}

#[test]
fn a_building_past_the_joint_limit_keeps_its_shape_and_its_moving_parts() {
    let mut sample = Sample::triangle();
    sample.json["nodes"] = (0..JOINTS).map(|brick| json!({"mesh": 0, "translation": [brick, 0, 0]})).collect();
    assert_eq!(sample.load().skeleton.joints.len(), JOINTS);
    let lift = sample.push("nodes", json!({"name": "lift", "children": [7]}));
    sample.animate(lift, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 8.0, 0.0]]);
    let character = sample.load();
    assert_eq!(outline(&character), [("scene", None, false), ("lift", None, false)]);
    let corners: Vec<_> = posed(&character, Some(0.5)).into_iter().step_by(3).collect();
    let expected: Vec<_> = (0..JOINTS).map(|brick| [brick as f32, if brick == 7 { 4.0 } else { 0.0 }, 0.0]).collect();
    assert_near(&corners, &expected);
}

#[test]
fn a_building_past_the_mesh_limit_is_merged_and_still_faces_outwards() {
    let mut sample = Sample::triangle();
    sample.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
    sample.json["nodes"] = (0..=MESHES).map(|brick| json!({"mesh": 0, "translation": [0, 0, brick]})).collect();
    sample.json["nodes"][1]["scale"] = json!([-2, 1, 1]);
    let character = sample.load();
    let [mesh] = &character.meshes[..] else { panic!("there should be one mesh") };
    let placed = posed(&character, None);
    assert_near(&placed[3..6], &[[0.0, 0.0, 1.0], [-2.0, 0.0, 1.0], [0.0, 1.0, 1.0]]);
    assert_near(&mesh.normals, &vec![[0.0, 0.0, 1.0]; 3 * (MESHES + 1)]);
    for (brick, corners) in mesh.indices.as_chunks::<3>().0.iter().enumerate() {
        let [a, b, c] = corners.map(|corner| placed[corner as usize]);
        assert!((b - a).cross(c - a).z > 0.0 && a.z == brick as f32);
    }
    assert_warned(&character, &["merged"]);
}
