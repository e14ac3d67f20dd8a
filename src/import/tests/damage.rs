//! Damaged files give an error or a valid character, and never a panic.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{others, sample::*, *};
use crate::fuzz::{self, damage};
use crate::{load, load_bytes, pose::random, to_glb};

fn survives(bytes: &[u8]) -> bool {
    let seed = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
    others::survives(load_bytes("damaged", bytes), &mut fastrand::Rng::with_seed(seed))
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
fn fuzzed_gltf_is_refused_or_usable() {
    let exported = (0..6).map(|seed| Sample::of_glb(&to_glb(&random::character(seed, 4)).unwrap()));
    let packed = ["TRIANGLES", "INDICES"].map(super::compressed::packed);
    let samples: Vec<_> = exported.chain(packed).chain(vec![Sample::everything(); 6]).collect();
    fuzz::run("gltf", 1500, |case| {
        let (mut sample, dice) = (case.pick(&samples).clone(), &mut case.dice);
        let way = dice.u8(..8);
        if way < 4 {
            damage::json(&mut sample.json, dice);
        }
        if (3..6).contains(&way) {
            sample.binary = damage::bytes(&sample.binary, dice);
        }
        let bytes = match way {
            6 => damage::bytes(&sample.glb(), dice),
            7 => damage::text(sample.gltf(&data_uri(&sample.binary)), dice),
            _ => sample.glb(),
        };
        others::survives(load(case.save("damaged", bytes)), &mut case.dice)
    });
}

#[test]
#[cfg(feature = "scene")]
fn fuzzed_cameras_and_lights_are_refused_or_usable() {
    use serde_json::json;

    use crate::scene::{Extent, GltfCamera, Light, Set, Shot};

    let mut whole = Sample::everything();
    let lights = json!([{"type": "spot", "spot": {"outerConeAngle": 1}, "range": 5}, {"type": "directional", "color": [1, 1, 0]}]);
    whole.json["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    whole.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1}}, {"type": "orthographic", "orthographic": {"ymag": 2}}]);
    for (index, node) in whole.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        (node["camera"], node["extensions"]) = (json!(index % 2), json!({"KHR_lights_punctual": {"light": index % 2}}));
    }
    fuzz::run("cameras_and_lights", 400, |case| {
        let mut sample = whole.clone();
        (0..2).for_each(|_| damage::json(&mut sample.json, &mut case.dice));
        let Ok(fixtures) = crate::ImportOptions::new().load_fixtures(case.save("damaged", sample.glb())) else {
            return false;
        };
        let set = Set::of(String::new(), Sample::triangle().load(), Default::default(), None).unwrap();
        let light = Light::new(Default::default(), Some(&set.lit_by(fixtures.clone()))).unwrap();
        assert!(light.lights().lamps.iter().all(|lamp| lamp.intensity.is_finite() && lamp.position.is_finite()));
        let shot = GltfCamera::new(fixtures, None).map(|camera| Shot::Gltf(camera.into()));
        shot.map(|shot| shot.camera(Extent::of(&[], 1.0), 0.5).view([4, 3])).is_ok()
    });
}

#[test]
fn any_value_may_be_replaced_by_an_awkward_one() {
    let whole = Sample::everything();
    let awkward = damage::awkward_values();
    let mut accepted = 0;
    for place in damage::places(&whole.json, "") {
        for value in &awkward {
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
