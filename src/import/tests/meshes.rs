//! Accessors, primitives and morph targets.

use glam::Vec4;
use serde_json::json;

use super::{sample::*, *};

fn five_vertices() -> Sample {
    let mut sample = Sample::triangle();
    sample.attribute("POSITION", &[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]));
    sample
}

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut sample = Sample::triangle();
    let view = sample.view(bytemuck::cast_slice(&TRIANGLE.map(|position| [[0.0, 0.6, 0.8], position])));
    sample.json["bufferViews"][view]["byteStride"] = 24.into();
    sample.json["accessors"] = json!([12, 0].map(|offset| {
        json!({"bufferView": view, "byteOffset": offset, "componentType": F32, "type": "VEC3", "count": 3})
    }));
    sample.primitive()["attributes"]["NORMAL"] = 1.into();
    let mesh = &sample.load().meshes[0];
    assert_near(&mesh.positions, &TRIANGLE);
    assert_near(&mesh.normals, &[[0.0, 0.6, 0.8]; 3]);
}

#[test]
fn sparse_elements_replace_those_of_the_view_or_else_zeros() {
    let mut sample = Sample::triangle();
    sample.make_sparse(0, &[2, 0], &[[2.0; 3], [7.0; 3]]);
    assert_near(&posed(&sample.load(), None), &[[7.0; 3], TRIANGLE[1], [2.0; 3]]);
    sample.json["accessors"][0]["bufferView"].take();
    assert_near(&posed(&sample.load(), None), &[[7.0; 3], [0.0; 3], [2.0; 3]]);
    sample.make_sparse(0, &[3], &[[2.0; 3]]);
    assert_refused(sample.read(), "accessors[0]: one of its sparse indices");
}

#[test]
fn quantised_attributes_are_scaled_only_if_they_are_normalised() {
    let mut sample = Sample::triangle();
    sample.primitive()["attributes"] = json!({
        "POSITION": sample.numbers(I16, &[[-300i16, 0, 7]; 3]),
        "NORMAL": sample.fractions(I8, &[[-128i8, 0, 127]; 3]),
        "TEXCOORD_0": sample.fractions(U16, &[[65535u16, 13107]; 3]),
        "COLOR_0": sample.fractions(U8, &[[255u8, 51, 0]; 3]),
    });
    let mesh = &sample.load().meshes[0];
    assert_near(&mesh.positions, &[[-300.0, 0.0, 7.0]; 3]);
    assert_near(&mesh.normals, &[[-(0.5f32.sqrt()), 0.0, 0.5f32.sqrt()]; 3]);
    assert_eq!((mesh.uvs[2].to_array(), mesh.colours[2]), ([1.0, 0.2], Vec4::new(1.0, 0.2, 0.0, 1.0)));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut sample = five_vertices();
    sample.primitive()["mode"] = 5.into();
    assert_eq!(sample.load().meshes[0].indices, [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    sample.primitive()["mode"] = 6.into();
    assert_eq!(sample.load().meshes[0].indices, [1, 2, 0, 2, 3, 0, 3, 4, 0]);
}

#[test]
fn points_and_lines_keep_their_vertices_and_draw_nothing() {
    let mut sample = five_vertices();
    for mode in 0..4 {
        sample.primitive()["mode"] = mode.into();
        let character = sample.load();
        assert_eq!((character.meshes[0].positions.len(), character.meshes[0].indices.len()), (5, 0));
        assert_warned(&character, &["points and lines"]);
    }
}

#[test]
fn only_the_vertices_of_whole_triangles_are_kept() {
    let mut sample = five_vertices();
    sample.indices(&[4, 1, 3, 0]);
    let character = sample.load();
    assert_near(&character.meshes[0].positions, &[1.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!(character.meshes[0].indices, [2, 0, 1]);
    assert_warned(&character, &["unfinished triangle"]);
}

#[test]
fn an_index_or_a_count_past_the_data_is_refused() {
    let mut sample = Sample::triangle();
    sample.indices(&[0, 1, 3]);
    assert_refused(sample.read(), "accessors[0]: a mesh uses vertex 3, but this POSITION has 3");
    sample.json["accessors"][0]["count"] = 4.into();
    assert_refused(sample.read(), "accessors[0]: its 4 elements overrun");
}

#[test]
fn absent_normals_stay_absent_and_broken_ones_come_from_the_faces() {
    let mut sample = Sample::triangle();
    assert!(sample.load().meshes[0].normals.is_empty());
    sample.attribute("NORMAL", &[[0.0; 3], [f32::NAN; 3], [2.0, 0.0, 0.0]]);
    let character = sample.load();
    assert_near(&character.meshes[0].normals, &[[0.0, 0.0, 1.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    assert_warned(&character, &["normals"]);
}

#[test]
fn each_node_of_a_mesh_has_its_own_morphs() {
    let mut sample = Sample::triangle();
    let offsets = sample.floats(&[[0.0, 0.0, 4.0]; 3]);
    sample.primitive()["targets"] = json!([{}, {"POSITION": offsets}]);
    sample.json["meshes"][0]["weights"] = json!([0, 0.25]);
    sample.json["meshes"][0]["extras"] = json!({"targetNames": ["smile"]});
    sample.push("nodes", json!({"mesh": 0, "weights": [0, 0.5]}));
    sample.animate(1, "weights", "LINEAR", &[0.0, 1.0], &[[9.0], [1.0], [9.0], [2.0]]);
    let character = sample.load();
    let morphs: Vec<_> = character.morphs.iter().map(|morph| (morph.name.as_str(), morph.joint)).collect();
    assert_eq!(morphs, [("smile", 0), ("morph1", 0), ("smile", 1), ("morph1", 1)]);
    let depths = |time| [0, 3].map(|vertex| posed(&character, time)[vertex].z);
    assert_eq!((depths(None), depths(Some(0.5))), ([1.0, 2.0], [1.0, 6.0]));
}

#[test]
fn a_mesh_weight_that_is_too_large_for_a_number_is_reset() {
    let mut sample = Sample::everything();
    sample.json["meshes"][0]["weights"] = json!([1e39]);
    let character = sample.load();
    assert_eq!(character.morphs[0].rest, 0.0);
    assert!(character.warnings.iter().any(|warning| warning.contains("weights that were not numbers")));
}
