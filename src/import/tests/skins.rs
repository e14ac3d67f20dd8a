//! Bindings and weights.

use glam::Mat4;
use serde_json::json;

use super::{sample::*, *};

/// How far along z the skin puts each vertex.
fn depths(character: &Character) -> Vec<f32> {
    posed(character, None).iter().map(|vertex| (vertex.z * 1000.0).round() / 1000.0).collect()
}

#[test]
fn a_skinned_node_is_placed_by_its_joints_and_their_matrices_alone() {
    let mut sample = Sample::skinned(2);
    sample.json["nodes"][0]["translation"] = json!([5, 5, 5]);
    let matrices = [Mat4::IDENTITY, Mat4::from_translation(Vec3::Z * -2.0)].map(|matrix| matrix.to_cols_array());
    sample.json["skins"][0]["inverseBindMatrices"] = sample.floats(&matrices).into();
    sample.weigh(0, [[0, 1, 0, 0]; 3], [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.75, 0.25, 0.0, 0.0]]);
    assert_near(&posed(&sample.load(), None), &[[0.0; 3], [1.0, 0.0, 8.0], [0.0, 1.0, 2.0]]);
}

#[test]
fn skins_share_equal_bindings_and_keep_only_those_with_weight() {
    let mut sample = Sample::skinned(3);
    sample.weigh(0, [[0, 1, 2, 60_000]; 3], [[0.5, 0.5, 0.0, 0.0]; 3]);
    let matrices = sample.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::Z)].map(|it| it.to_cols_array()));
    sample.push("skins", json!({"joints": [2, 1], "inverseBindMatrices": matrices}));
    sample.push("nodes", json!({"mesh": 0, "skin": 1}));
    let character = sample.load();
    assert_eq!(character.bindings.iter().map(|binding| binding.joint).collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!(depths(&character), [5.0, 5.0, 5.0, 5.5, 5.5, 5.5]);
    assert_warned(&character, &[]);
}

#[test]
fn the_eight_heaviest_joints_are_kept_after_repeats_are_added_up() {
    let mut sample = Sample::skinned(10);
    let sets = [([0, 1, 2, 3], [4, 1, 2, 5]), ([4, 5, 6, 7], [6, 7, 8, 9]), ([8, 9, 1, 1], [10, 3, 5, 5])];
    for (set, (joints, shares)) in sets.into_iter().enumerate() {
        sample.weigh(set, [joints; 3], [shares.map(|share: u8| f32::from(share) / 65.0); 3]);
    }
    let character = sample.load();
    let influences = character.meshes[0].influences[0];
    let slots = influences.bindings.map(|binding| character.bindings[usize::from(binding)].joint - 1);
    assert_eq!((slots, character.bindings.len()), ([1, 8, 7, 6, 5, 4, 3, 0], 8));
    assert_eq!(influences.weights.map(|weight| (weight * 60e3).round()), [11e3, 10e3, 9e3, 8e3, 7e3, 6e3, 5e3, 4e3]);
    assert_warned(&character, &["8 heaviest"]);
}

#[test]
fn weights_are_scaled_to_one_with_one_warning_for_all_meshes() {
    let mut sample = Sample::skinned(2);
    sample.weigh(0, [[0, 1, 0, 0]; 3], [[0.3, 0.1, 0.0, 0.0], [3e38, 3e38, 0.0, 0.0], [0.0, 1e-40, 0.0, 0.0]]);
    for _ in 0..4 {
        sample.push("nodes", json!({"mesh": 0, "skin": 0}));
    }
    let character = sample.load();
    assert_eq!(depths(&character)[..3], [2.5, 5.0, 10.0]);
    assert_warned(&character, &[r#"sum to 1 were scaled, in meshes: "body", "node3", "node4" and 2 more"#]);
}

#[test]
fn byte_weights_that_round_short_are_clean() {
    let mut sample = Sample::skinned(2);
    sample.primitive()["attributes"]["JOINTS_0"] = sample.numbers(U8, &[[0u8, 1, 0, 0]; 3]).into();
    sample.primitive()["attributes"]["WEIGHTS_0"] = sample.fractions(U8, &[[127u8, 127, 0, 0]; 3]).into();
    assert_eq!((depths(&sample.load()), sample.load().warnings), (vec![5.0; 3], vec![]));
}

#[test]
fn a_vertex_with_no_usable_weight_follows_its_first_joint() {
    let mut sample = Sample::skinned(3);
    let weights = [[0.0; 4], [f32::NAN, -1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]];
    sample.weigh(0, [[2, 0, 0, 0], [1, 2, 0, 0], [3, 0, 0, 0]], weights);
    let character = sample.load();
    assert_eq!(depths(&character), [20.0, 10.0, 0.0]);
    assert_warned(&character, &["no weight", "negative or not numbers", "the skin doesn't have"]);
}

#[test]
fn a_primitive_with_no_weights_follows_its_node() {
    let mut sample = Sample::skinned(2);
    sample.json["nodes"][0]["translation"] = json!([0, 0, 3]);
    assert_eq!(depths(&sample.load()), [3.0; 3]);
    assert_warned(&sample.load(), &["no weights"]);
}

#[test]
fn too_few_inverse_bind_matrices_are_refused() {
    let mut sample = Sample::skinned(2);
    sample.json["skins"][0]["inverseBindMatrices"] = sample.blank("MAT4", 1).into();
    assert_refused(sample.read(), "skins[0]: it has 2 joints, but 1 inverse bind matrices");
}
