//! Damaged files give an error or a valid character, and never a panic.

use serde_json::{Value, json};

use super::{sample::*, *};
use crate::{ImportCause, asset::InvalidCharacter, load_bytes};

/// Whether the file was accepted. A fault must be found where it can be placed, and not by the final validation.
fn survives(bytes: &[u8]) -> bool {
    match load_bytes("damaged", bytes) {
        Ok(character) => {
            posed(&character, (!character.clips.is_empty()).then_some(0.3));
            true
        }
        Err(error) => {
            assert!(!matches!(error.cause, ImportCause::Invalid(InvalidCharacter::Broken { .. })), "{error}");
            assert_eq!(error.to_string().lines().count(), 2, "{error}");
            false
        }
    }
}

/// The JSON pointer of every value in a tree.
fn places(value: &Value, at: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (format!("{at}/{index}"), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (format!("{at}/{key}"), member)).collect(),
        _ => Vec::new(),
    };
    inside.into_iter().flat_map(|(at, value)| [places(value, &at), vec![at]].concat()).collect()
}

#[test]
fn every_truncation_is_called_that() {
    let sample = Sample::everything();
    for bytes in [sample.glb(), sample.gltf(&data_uri(&sample.binary)).into_bytes()] {
        for length in 1..bytes.len() {
            assert_refused(load_bytes("short", &bytes[..length]), "cut short");
        }
    }
}

#[test]
fn changed_bytes_do_no_harm() {
    let whole = Sample::everything().glb();
    let mut random = fastrand::Rng::with_seed(1);
    let accepted = (0..3000).filter(|_| {
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(..whole.len())] = [random.u8(..), random.u8(b'0'..=b'9'), 0xff, 0x7f][random.usize(..4)];
        }
        survives(&bytes)
    });
    assert!((100..2900).contains(&accepted.count()));
}

#[test]
fn any_value_may_be_replaced_by_an_awkward_one() {
    let whole = Sample::everything();
    let awkward = json!([null, -1, 0, 1, 2, 5, 5121, 0.5, u32::MAX, u64::MAX, 3e38, -1e300, "", "VEC4", [], [0], {}]);
    let mut accepted = 0;
    for place in places(&whole.json, "") {
        for value in awkward.as_array().unwrap() {
            let mut sample = whole.clone();
            *sample.json.pointer_mut(&place).unwrap() = value.clone();
            accepted += usize::from(survives(&sample.glb()));
        }
    }
    assert!(accepted > 500);
}

#[test]
fn any_number_in_the_buffer_may_be_an_awkward_one() {
    let whole = Sample::everything();
    let mut accepted = 0;
    for at in (0..whole.binary.len()).step_by(4) {
        for number in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-42, 0.0] {
            let mut sample = whole.clone();
            sample.binary[at..at + 4].copy_from_slice(&number.to_le_bytes());
            accepted += usize::from(survives(&sample.glb()));
        }
    }
    assert!(accepted > 500);
}
