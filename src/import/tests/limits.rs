//! Each limit, at the limit and one past it.

use serde_json::{Value, json};

use super::{sample::*, *};
use crate::{
    ImportCause, ImportError,
    asset::{InvalidCharacter, limits::*},
    import::limits::*,
    load, load_bytes,
};

#[track_caller]
fn assert_past(result: Result<Character, ImportError>, expected: usize) {
    match result.map(drop).map_err(|error| error.cause) {
        Err(ImportCause::Invalid(InvalidCharacter::TooMany { limit, .. })) if limit == expected => {}
        other => panic!("{other:?} is not the limit of {expected}"),
    }
}

#[track_caller]
fn assert_limit(limit: usize, build: impl Fn(usize) -> Sample) {
    build(limit).load();
    assert_past(build(limit + 1).read(), limit);
}

/// For limits that take much memory to reach. A fault that is met after the count is accepted stands in for success.
#[track_caller]
fn assert_counted_first(limit: usize, build: impl Fn(usize) -> Sample) {
    assert_refused(build(limit).read(), "bufferViews[99]");
    assert_past(build(limit + 1).read(), limit);
}

fn repeat(item: Value, count: usize) -> Value {
    vec![item; count].into()
}

#[test]
fn joints_stop_at_their_limit() {
    assert_limit(JOINTS, |count| {
        let mut sample = Sample::skinned(count - 1);
        sample.push("skins", json!({"joints": [0]}));
        sample
    });
}

#[test]
fn bindings_stop_at_their_limit() {
    assert_limit(BINDINGS, |count| {
        let mut sample = Sample::triangle();
        let matrices: Vec<_> =
            (0..count).map(|x| glam::Mat4::from_translation(Vec3::X * x as f32).to_cols_array()).collect();
        let slots: Vec<_> = (0..count).map(|slot| [slot as u16; 4]).collect();
        sample.json["skins"] = json!([{"joints": vec![0; count], "inverseBindMatrices": sample.floats(&matrices)}]);
        sample.json["nodes"][0]["skin"] = 0.into();
        let attributes = json!({
            "POSITION": sample.blank("VEC3", count),
            "JOINTS_0": sample.numbers(U16, &slots),
            "WEIGHTS_0": sample.blank("VEC4", count),
        });
        *sample.primitive() = json!({"attributes": attributes, "mode": 0});
        sample
    });
}

#[test]
fn sets_of_weights_stop_at_their_limit() {
    assert_limit(WEIGHT_SETS, |count| {
        let mut sample = Sample::skinned(1);
        (0..count).for_each(|set| sample.weigh(set, [[0; 4]; 3], [[1.0; 4]; 3]));
        sample
    });
}

#[test]
fn morphs_stop_at_their_limit() {
    assert_limit(MORPHS, |count| {
        let mut sample = Sample::triangle();
        sample.primitive()["targets"] = repeat(json!({}), count);
        sample
    });
}

#[test]
fn meshes_stop_at_their_limit() {
    assert_limit(MESHES, |count| {
        let mut sample = Sample::triangle();
        // The meshes of an animated node are never merged.
        sample.animate(0, "scale", "STEP", &[0.0], &[[1.0; 3]]);
        sample.json["meshes"][0]["primitives"] = repeat(sample.primitive().clone(), count);
        sample
    });
}

#[test]
fn clips_stop_at_their_limit() {
    assert_limit(CLIPS, |count| {
        let mut sample = Sample::triangle();
        sample.json["animations"] = repeat(json!({}), count);
        sample
    });
}

#[test]
fn seconds_in_a_clip_stop_at_their_limit() {
    assert_limit(CLIP_SECONDS, |seconds| {
        let mut sample = Sample::triangle();
        sample.animate(0, "scale", "STEP", &[0.0, seconds as f32], &[[1.0; 3]; 2]);
        sample
    });
}

#[test]
fn vertices_are_counted_before_they_are_read() {
    assert_counted_first(VERTICES, |count| {
        let mut sample = Sample::triangle();
        sample.json["accessors"][0]["count"] = count.into();
        sample.json["accessors"][0]["bufferView"] = 99.into();
        sample
    });
}

#[test]
fn triangles_are_counted_before_they_are_read() {
    assert_counted_first(TRIANGLES, |count| {
        let mut sample = Sample::triangle();
        sample.indices(&[0]);
        sample.json["accessors"][1]["count"] = (3 * count).into();
        sample.json["accessors"][1]["bufferView"] = 99.into();
        sample
    });
}

#[test]
fn keys_are_counted_before_they_are_read() {
    assert_counted_first(KEYS, |count| {
        let mut sample = Sample::triangle();
        sample.animate(0, "scale", "STEP", &[0.0], &[[1.0; 3]]);
        sample.json["accessors"][1]["count"] = count.into();
        sample.json["accessors"][1]["bufferView"] = 99.into();
        sample
    });
}

#[test]
fn data_counts_each_time_that_it_is_used() {
    let mut sample = Sample::triangle();
    sample.primitive()["attributes"]["POSITION"] = sample.blank("VEC3", 3000).into();
    sample.json["nodes"] = repeat(json!({"mesh": 0}), 3000);
    assert_past(sample.read(), VERTICES);

    let mut sample = Sample::triangle();
    sample.animate(0, "scale", "STEP", &[0.0; 10_000], &[[1.0; 3]; 10_000]);
    sample.json["animations"] = repeat(sample.json["animations"][0].clone(), 4000);
    assert_past(sample.read(), KEYS);
}

#[test]
fn morph_offsets_are_counted_before_they_are_read() {
    let build = |targets: usize| {
        let mut sample = Sample::triangle();
        let unreadable = json!({"bufferView": 99, "componentType": F32, "type": "VEC3", "count": 1 << 16});
        let targets = repeat(json!({"POSITION": sample.push("accessors", unreadable)}), targets);
        *sample.primitive() =
            json!({"attributes": {"POSITION": sample.blank("VEC3", 1 << 16)}, "mode": 0, "targets": targets});
        sample
    };
    assert_refused(build(MORPH_OFFSETS >> 16).read(), "bufferViews[99]");
    assert_past(build((MORPH_OFFSETS >> 16) + 1).read(), MORPH_OFFSETS);
}

#[test]
fn primitives_that_share_a_huge_accessor_pay_only_for_their_own_vertices() {
    let mut sample = Sample::triangle();
    sample.primitive()["attributes"]["POSITION"] = sample.blank("VEC3", 4_000_000_000).into();
    sample.indices(&[0, 7, 3_999_999_999]);
    sample.json["nodes"] = repeat(json!({"mesh": 0}), 1000);
    assert_eq!(posed(&sample.load(), None).len(), 3000);
}

#[test]
fn listed_items_are_counted_before_they_are_parsed() {
    for (key, limit) in [("nodes", ITEMS), ("accessors", ARRAYS)] {
        let text =
            |count: usize| format!(r#"{{"asset": {{"version": "2.0"}}, "{key}": [0{}]}}"#, ",0".repeat(count - 1));
        assert_refused(load_bytes("list", text(limit).as_bytes()), &format!("{key}[0]"));
        assert_past(load_bytes("list", text(limit + 1).as_bytes()), limit);
    }
}

#[test]
fn the_values_in_an_item_are_counted_before_they_are_parsed() {
    let text = |count: usize| format!(r#"{{"asset": {{"version": "2.0"}}, "skins": [[0{}]]}}"#, ",0".repeat(count - 1));
    assert_refused(load_bytes("item", text(ITEM_VALUES).as_bytes()), "skins[0]");
    assert_past(load_bytes("item", text(ITEM_VALUES + 1).as_bytes()), ITEM_VALUES);
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(FILE_BYTES as u64 + 1).unwrap();
    assert_past(load(&file), FILE_BYTES);
}

#[test]
fn a_texture_past_a_limit_is_left_out() {
    let load = |bytes: &[u8]| Sample::textured(json!({"uri": data_uri(bytes)})).load();
    assert_eq!(load(&png(TEXTURE_SIDE as u32, 1, 255)).textures.len(), 1);
    assert_warned(&load(&png(1, TEXTURE_SIDE as u32 + 1, 255)), &["16385 pixels along one side"]);
    // A lossless WebP header holds each side less one, in 14 bits. There are no pixels after it.
    let header = |width: u32, height: u32| {
        let sides = ((width - 1) | (height - 1) << 14).to_le_bytes();
        [&b"RIFF\x12\0\0\0WEBPVP8L\x05\0\0\0\x2f"[..], &sides, &[0]].concat()
    };
    assert_warned(&load(&header(8192, 8192)), &["can't be decoded"]);
    assert_warned(&load(&header(8192, 8193)), &[&format!("the limit is {IMAGE_PIXELS}")]);
}

#[test]
fn a_budget_takes_its_limit_and_no_more() {
    let budget = Budget::new("things", 10);
    assert_eq!([6, 5, usize::MAX, 4, 1].map(|count| budget.spend(count).is_ok()), [true, false, false, true, false]);
}

#[test]
fn a_very_long_name_is_cut() {
    let mut sample = Sample::triangle();
    sample.json["nodes"][0]["name"] = "é".repeat(NAME + 1).into();
    assert_eq!(sample.load().meshes[0].name, "é".repeat(NAME));
}

#[test]
fn the_vertices_that_indices_use_are_counted_before_any_mesh_is_built() {
    assert_counted_first(VERTICES, |count| {
        let mut sample = Sample::triangle();
        let attributes = json!({"POSITION": sample.blank("VEC3", 5000), "NORMAL": sample.blank("VEC3", 5000)});
        sample.json["accessors"][attributes["NORMAL"].as_u64().unwrap() as usize]["bufferView"] = 99.into();
        let [many, one] = [2048, 1].map(|used| sample.numbers(U16, &Vec::from_iter((0..used).map(|it: u16| [it]))));
        let primitive = |indices| json!({"attributes": attributes, "indices": indices, "mode": 0});
        let all = std::iter::repeat_n(many, count / 2048).chain(std::iter::repeat_n(one, count % 2048));
        sample.json["meshes"][0]["primitives"] = all.map(primitive).collect();
        sample
    });
}
