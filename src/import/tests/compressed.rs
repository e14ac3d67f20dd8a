//! glTF with meshopt and Draco. Real files are held against reference poses, in the program's tests.

use serde_json::{Value, json};

use super::{others::*, sample::*, *};
use crate::fuzz::{self, damage};
use crate::{ImportOptions, corpus, load_bytes};

/// Moves an accessor's data into a compressed view.
fn pack(sample: &mut Sample, accessor: usize, bytes: &[u8], mut how: Value) {
    let (data, length) = (sample.view(bytes), how["count"].as_u64().unwrap() * how["byteStride"].as_u64().unwrap());
    let members = sample.json["bufferViews"][data].as_object().unwrap().clone();
    how.as_object_mut().unwrap().extend(members);
    let view = json!({"buffer": 0, "byteLength": length, "extensions": {"KHR_meshopt_compression": how}});
    sample.json["accessors"][accessor]["bufferView"] = sample.push("bufferViews", view).into();
}

/// The triangle, with filtered positions and with indices in this mode.
pub fn packed(mode: &str) -> Sample {
    let mut sample = Sample::triangle();
    // An exponent of 0 leaves the mantissa as it is.
    let positions = meshopt::encode_vertex_buffer(&TRIANGLE.map(|point| point.map(|part| part as u32))).unwrap();
    pack(
        &mut sample,
        0,
        &positions,
        json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 3, "byteStride": 12}),
    );
    sample.indices(&[0; 3]);
    let encode = if mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    pack(&mut sample, 1, &encode(&[0, 1, 2], 3).unwrap(), json!({"mode": mode, "count": 3, "byteStride": 4}));
    sample.json["extensionsRequired"] = json!(["KHR_meshopt_compression"]);
    sample
}

#[test]
fn each_mode_of_meshopt_is_decoded() {
    for mode in ["TRIANGLES", "INDICES"] {
        let character = packed(mode).load();
        assert_near(&posed(&character, None), &TRIANGLE);
        assert_eq!(character.meshes[0].indices, [0, 1, 2]);
    }
}

#[test]
fn counts_and_strides_that_meshopt_would_abort_on_are_refused() {
    let wrong =
        [("count", json!(4)), ("count", json!(3_000_000_000u32)), ("byteStride", json!(3)), ("byteStride", json!(260))];
    for (key, value) in wrong.into_iter().chain([("filter", json!("QUATERNION"))]) {
        for view in [2, 5] {
            let mut sample = packed("TRIANGLES");
            sample.json["bufferViews"][view]["extensions"]["KHR_meshopt_compression"][key] = value.clone();
            assert!(sample.read().is_err(), "{key} {value} in view {view}");
        }
    }
    assert_cuts_are_noticed(&packed("TRIANGLES").glb(), [3000, 0], |bytes| load_bytes("damaged", bytes));
}

/// A real file's JSON, less its clip, and its buffer.
fn draco() -> (String, Vec<u8>) {
    let path = corpus::path("models/khronos/RiggedFigure/glTF-Draco");
    let mut json: Value = serde_json::from_slice(&std::fs::read(path.join("RiggedFigure.gltf")).unwrap()).unwrap();
    json["animations"].take();
    (json.to_string(), std::fs::read(path.join("RiggedFigure0.bin")).unwrap())
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn draco_that_is_cut_short_is_refused() {
    let ((text, buffer), folder) = (draco(), tempfile::tempdir().unwrap());
    assert_cuts_are_noticed(&buffer, [100, 4], |bytes| {
        std::fs::write(folder.path().join("RiggedFigure0.bin"), bytes).unwrap();
        ImportOptions::new().folder(folder.path()).load_bytes("damaged", text.as_bytes())
    });
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn fuzzed_draco_is_refused_or_usable() {
    let (text, buffer) = draco();
    fuzz::run("draco", 200, |case| {
        let bytes = damage::bytes(&buffer, &mut case.dice);
        case.save("RiggedFigure0.bin", bytes);
        survives(crate::load(case.save("damaged", &text)), &mut case.dice)
    });
}

#[test]
fn a_control_character_in_a_meshopt_mode_is_escaped_in_the_error() {
    let glb = packed("TRIANGLES").glb();
    let at = glb.windows(9).position(|word| word == b"TRIANGLES").unwrap();
    let damaged = [&glb[..at], br"\u001b[2J", &glb[at + 9..]].concat();
    let text = crate::load_bytes("model.glb", &damaged).unwrap_err().to_string();
    assert!(text.contains(r"`\u{1b}[2J`"), "{text:?}");
}
