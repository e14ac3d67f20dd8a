//! Shots to composite: cameras from glTF, light, clean plates, transparent layers and linear light.

use base64::Engine;
use image::{Rgb, Rgb32FImage, RgbImage};
use serde_json::{Value, json};
use throng::glam::{DMat3, DMat4, DVec2, Quat, Vec3};

use crate::labels::{CAMERA, exr, ids, labels, read};
use crate::program::{BLUE, Folder, RED, patch, sign};
use crate::refusals::assert_refused;

/// In a picture of 200 by 100, it shows the ground 2 m ahead at this pixel, and the sky at the next.
const LEVEL: &str = "--camera camera.csv --fov 90 --size 200x100";
const GROUND: [usize; 2] = [60, 74];
const SKY: [usize; 2] = [60, 10];

fn stage() -> Folder {
    // It casts a shadow from either side.
    let mut sign = sign(1.0);
    sign.materials.iter_mut().for_each(|material| material.double_sided = true);
    let folder = Folder::with(&sign);
    folder.write("camera.csv", CAMERA);
    folder.write("seats.csv", "x,y,z\n0,0,0\n");
    folder
}

/// Accessors 0 and 1 are a white floor of 20 by 20 m and a matte wall that hides x < 0 at z = 1. Then come some keys.
pub fn gltf(mut file: Value, keys: &[(&str, &[f32])]) -> String {
    let floor =
        [[-1, -1], [-1, 1], [1, 1], [-1, -1], [1, 1], [1, -1]].map(|[x, z]| [10.0 * x as f32, 0.0, 10.0 * z as f32]);
    let wall = [[-3, 0], [0, 0], [0, 3], [-3, 0], [0, 3], [-3, 3]].map(|[x, y]| [x as f32, y as f32, 1.0]);
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, floats) in [("VEC3", floor.as_flattened()), ("VEC3", wall.as_flattened())].iter().chain(keys) {
        let count = floats.len() / shape.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        accessors.push(
            json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": shape, "count": count}),
        );
        bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let mesh = |positions| json!({"primitives": [{"attributes": {"POSITION": positions}, "material": 0}]});
    (file["asset"], file["accessors"], file["meshes"]) =
        (json!({"version": "2.0"}), accessors.into(), json!([mesh(0), mesh(1)]));
    file["materials"] = json!([{"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": true}]);
    (file["buffers"], file["bufferViews"]) =
        (json!([{"uri": uri, "byteLength": bytes.len()}]), json!([{"buffer": 0, "byteLength": bytes.len()}]));
    file.to_string()
}

#[test]
fn a_transparent_shot_over_the_clean_plate_is_the_whole_shot_and_the_set_hides_actors_and_catches_shadows() {
    let folder = stage();
    folder.write("set.gltf", &gltf(json!({"nodes": [{"mesh": 0}, {"mesh": 1}]}), &[]));
    folder.write("seats.csv", "x,y,z\n-1.5,0,0\n0,0,0\n1.5,0,0\n");
    let scene = "render --set set.gltf --place seats.csv --camera camera.csv --fov 60 --size 240x160 --sun 90,30";
    for format in ["png", "exr"] {
        let shot = |name: &str, flags: &str| {
            folder.run(&format!("{scene} {flags} --out {name}.{format}"));
            image::open(folder.path(format!("{name}.{format}"))).unwrap().into_rgba32f()
        };
        let [whole, plate, layer] = [("whole", "--passes id"), ("plate", "--actors 0"), ("layer", "--transparent")]
            .map(|(name, flags)| shot(name, flags));
        for ((whole, plate), layer) in whole.pixels().zip(plate.pixels()).zip(layer.pixels()) {
            let share = if format == "png" { layer[3] } else { 1.0 };
            let over = |channel: usize| share * layer[channel] + (1.0 - layer[3]) * plate[channel];
            assert!((0..3).all(|channel| (over(channel) - whole[channel]).abs() < 1.01 / 255.0), "{whole:?} {layer:?}");
        }
        let (ids, alpha) = (ids(&folder, "whole.id.png"), |at: u32| layer.get_pixel(at % 240, at / 240)[3]);
        let people = std::collections::BTreeSet::from_iter(ids.values().flatten().copied());
        let is_inside = |at: &&u32| [**at - 1, **at + 1, **at - 240, **at + 240].iter().all(|it| people.contains(it));
        assert!(ids.len() == 2 && people.iter().filter(is_inside).filter(|&&at| alpha(at) < 1.0).count() < 5);
        // The wall is on the left, and has somebody behind it. Shadows run to the left.
        assert!((0..100).all(|y| (0..100).all(|x| alpha(240 * y + x) == 0.0)) && alpha(239) == 0.0);
        let shadows = (0..240 * 160).filter(|at| !people.contains(at) && (0.1..0.9).contains(&alpha(*at)));
        assert!(shadows.filter(|at| at / 240 > 108 && (130..160).contains(&(at % 240))).count() > 20);
    }
    assert_refused(&mut folder.command("render --transparent --out a.gif"), &["--transparent", ".png"]);
}

#[test]
fn a_clean_plate_is_framed_as_the_default_crowd_is_and_a_scene_file_has_one() {
    let folder = stage();
    let [whole, plate] =
        ["", "--actors 0"].map(|flags| folder.render(&format!("model.glb --scene grid --camera top {flags}")));
    assert!(patch(&plate, RED).0 == 0 && whole != plate);
    assert!((0..160).all(|y| whole.get_pixel(0, y) == plate.get_pixel(0, y)));
    let walkers =
        "[places]\nall = { area = \"POLYGON ((0 0, 4 0, 4 4, 0 0))\" }\n[[walkers]]\ncount = 3\nfrom = \"all\"";
    folder.write("scene.toml", &format!("area = \"POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))\"\n{walkers}\nto = \"all\""));
    folder.run("render scene.toml --actors 0 --time 1 --size 64x48 --passes id --out empty.png");
    assert!(ids(&folder, "empty.id.png").is_empty());
}

#[test]
fn light_is_linear_in_an_exr_and_each_setting_does_what_it_says_from_a_flag_or_a_scene_file() {
    let folder = stage();
    let light = |flags: &str, at| {
        folder.run(&format!("render model.glb {LEVEL} --ambient-occlusion off --out a.exr {flags}"));
        exr(&folder, "a.exr", at)
    };
    let sunlit = |flags: &str| light(&format!("--actors 0 --haze 0 --sky-strength 0 --ground white {flags}"), GROUND);
    let noon = sunlit("--sun 0,90");
    // The ground's tiles are 5% lighter and darker.
    assert!((noon.x / 1.08 - 1.0).abs() < 0.06, "{noon}");
    for (flags, share) in
        [("--sun 0,30", 0.5), ("--sun 0,90 --exposure 2", 4.0), ("--sun 0,90 --sun-strength 0.25", 0.25)]
    {
        assert!(sunlit(flags).abs_diff_eq(share * noon, 0.005 * share), "{flags}");
    }
    assert_eq!(light("--actors 0 --background #ff0000 --ground none", GROUND), Vec3::X);
    let hazy = light("--place seats.csv --background black --haze 4", [100, 55]);
    assert!((hazy.x / light("--place seats.csv --haze 0", [100, 55]).x - (-1_f32).exp()).abs() < 0.01, "{hazy}");

    folder.write(
        "scene.toml",
        "seats = \"seats.csv\"\n[light]\nsun = [0, 30]\nsky_strength = 0\nground = \"white\"\nhaze = 0\n",
    );
    assert!(light("scene.toml", GROUND).abs_diff_eq(0.5 * noon, 0.005));
    assert!(light("scene.toml --sun 0,90", GROUND).abs_diff_eq(noon, 0.005));
    folder.write("scene.toml", "seats = \"seats.csv\"\n[light]\nexposure = 99\n");
    assert_refused(&mut folder.command("render scene.toml --out b.png"), &["line 2", "exposure"]);
    assert_refused(&mut folder.command("render --sun 0,120 --out b.png"), &["height", "0 to 90"]);
}

#[test]
fn a_panorama_lights_the_scene_shows_behind_it_and_its_sun_casts_shadows() {
    let folder = stage();
    let mut panorama = Rgb32FImage::from_pixel(128, 64, Rgb([0.1, 0.5, 0.2]));
    panorama.save(folder.path("even.exr")).unwrap();
    folder.run(&format!(
        "render model.glb --actors 0 {LEVEL} --environment even.exr --ground white --haze 0 --out a.exr"
    ));
    assert!([GROUND, SKY].iter().all(|&at| exr(&folder, "a.exr", at).abs_diff_eq(Vec3::new(0.1, 0.5, 0.2), 0.03)));
    // 45° up, behind the sign.
    panorama.put_pixel(64, 16, Rgb([3000.0; 3]));
    panorama.save(folder.path("sunny.hdr")).unwrap();
    let before_sign = |yaw: u32| {
        let flags = format!("--environment sunny.hdr --environment-yaw {yaw} --ground white --ambient-occlusion off");
        folder.run(&format!("render model.glb --place seats.csv {LEVEL} {flags} --out a.exr"));
        exr(&folder, "a.exr", [100, 66]).x
    };
    assert!(before_sign(0) < 0.15 && before_sign(180) > 1.0);
    RgbImage::new(8, 8).save(folder.path("square.png")).unwrap();
    assert_refused(&mut folder.command("render --environment square.png --out b.png"), &["square.png", "8 by 8"]);
    assert_refused(&mut folder.command("render --environment seats.csv --out b.png"), &["seats.csv", "no panorama"]);
}

#[test]
fn a_sets_lamps_light_it_alike_in_any_exporters_units() {
    let folder = stage();
    let floor = |candela: f32| {
        let lights =
            json!({"KHR_lights_punctual": {"lights": [{"type": "point", "color": [1, 0.5, 0], "intensity": candela}]}});
        let lamp = json!({"translation": [0, 1, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}});
        let nodes = json!([{"mesh": 0}, {"translation": [0, 1, 2], "children": [2]}, lamp]);
        folder.write("set.gltf", &gltf(json!({"nodes": nodes, "extensions": lights}), &[]));
        let dark = "--sun-strength 0 --sky-strength 0 --haze 0 --set-offset 1,0,0";
        folder.run(&format!("render model.glb --set set.gltf --place seats.csv {LEVEL} {dark} --out a.exr"));
        // Under the lamp, and 2 m from there.
        [[124, 74], [75, 74]].map(|at| exr(&folder, "a.exr", at))
    };
    let [under, aside] = floor(4.0);
    assert!(under.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0) / std::f32::consts::PI, 0.01), "{under}");
    assert!((aside.x / under.x - 0.5_f32.powf(1.5)).abs() < 0.02, "{aside}");
    assert!([100.0, 54_000.0].iter().all(|&candela| (floor(candela)[0].x - 0.9).abs() < 0.03));
}

#[test]
fn feet_keep_the_skys_light_from_the_floor_by_them_and_from_no_other() {
    let folder = stage();
    folder.write("camera.csv", "time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,2,3,0,0,0\n");
    let scene = "--place seats.csv --camera camera.csv --sun-strength 0";
    let [on, off] = ["on", "off"].map(|switch| folder.render(&format!("{scene} --ambient-occlusion {switch}")));
    let loss = |x, y| off.get_pixel(x, y)[1].saturating_sub(on.get_pixel(x, y)[1]);
    assert!([104, 136].iter().all(|&x| loss(x, 81) > 8), "{} {}", loss(104, 81), loss(136, 81));
    assert!((0..160).all(|y| (0..30).all(|x| loss(x, y) == 0)));
}

#[test]
fn a_gltf_camera_moves_with_its_parents_and_may_be_orthographic() {
    let folder = stage();
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}},
    ]);
    let nodes = json!([
        {"name": "dolly", "children": [1], "scale": [2, 2, 2]},
        {"name": "wide", "camera": 0, "translation": [0, 0.5, 2]},
        {"name": "flat", "camera": 1, "translation": [0, 1, 4]},
    ]);
    let animation = |node, path, output| json!({"channels": [{"sampler": 0, "target": {"node": node, "path": path}}], "samplers": [{"input": 2, "output": output}]});
    let turns = [Quat::IDENTITY, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)].map(|it| it.to_array());
    let keys = [("SCALAR", &[0.0, 2.0][..]), ("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 4.0]), ("VEC4", turns.as_flattened())];
    let file = json!({"cameras": cameras, "nodes": nodes, "animations": [animation(0, "translation", 3), animation(1, "rotation", 4)]});
    folder.write("shot.gltf", &gltf(file, &keys));
    let seen = |flags: &str| {
        let picture =
            folder.render(&format!("model.glb --place seats.csv --size-variation 0 --camera shot.gltf{flags}"));
        patch(&picture, BLUE).1 - patch(&picture, RED).1
    };
    // A metre is 20 pixels from 4 m, and 10 from 8 m. The camera's turn to the left takes the top to the right.
    for (flags, expected) in [("", [0.0, -20.0]), ("#wide --time 2", [10.0, 0.0]), ("#flat --time 2", [0.0, -40.0])] {
        assert!(seen(flags).abs_diff_eq(expected.into(), 0.6), "{flags}: {}", seen(flags));
    }
    let said = folder.run("render model.glb --actors 1 --camera shot.gltf --fps 2 --size 32x32 --out a.gif").1;
    assert!(said.contains("4 frames") && said.contains("of 2 cameras"), "{said}");
    assert_refused(&mut folder.command("render --camera shot.gltf#tele --out b.png"), &["tele", "wide"]);
    assert_refused(&mut folder.command("render --camera model.glb --out b.png"), &["model.glb", "no camera"]);
}

#[test]
fn a_gltf_camera_that_is_far_off_sees_the_crowd_and_its_shadows() {
    let folder = stage();
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": 0.03, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1.2, "znear": 0, "zfar": 1000}},
    ]);
    let nodes = json!([
        {"name": "long", "camera": 0, "translation": [0, 3, 150], "rotation": Quat::from_rotation_x(-0.015).to_array()},
        {"name": "flat", "camera": 1, "translation": [0, 1, 300]},
    ]);
    folder.write("shot.gltf", &gltf(json!({"cameras": cameras, "nodes": nodes}), &[]));
    let seen = |flags: &str| folder.render(&format!("model.glb --place seats.csv --camera shot.gltf#{flags}"));
    assert!(patch(&seen("flat"), RED).0 > 500);
    let covered = |sun: &str| {
        let flags = format!("--camera shot.gltf#long --sun {sun} --ambient-occlusion off --size 160x160 --transparent");
        folder.run(&format!("render model.glb --place seats.csv {flags} --out a.png"));
        image::open(folder.path("a.png")).unwrap().into_rgba8().pixels().filter(|pixel| pixel[3] > 8).count()
    };
    assert!(covered("180,10") > covered("90,90") + 50);
}

#[test]
fn a_view_from_the_top_has_no_perspective_in_its_picture_its_passes_or_its_labels() {
    let folder = stage();
    folder.write("seats.csv", "x,y,z\n-6,0,-2\n6,3,2\n");
    folder.run("render --place seats.csv --camera top --size 400x200 --passes id,depth --labels a.json --out a.png");
    assert!(
        folder.render("--place seats.csv --camera top --fov 150") == folder.render("--place seats.csv --camera top")
    );
    let labels = labels(&folder, "a.json");
    let camera = &labels["images"][0]["camera"];
    let intrinsics = DMat3::from_cols_array_2d(&read(&camera["K"])).transpose();
    let to_camera = DMat4::from_cols_array_2d(&read(&camera["world_to_camera"])).transpose();
    let ground = exr(&folder, "a.depth.exr", [200, 100]).x;
    assert!(camera["orthographic"] == true && exr(&folder, "a.depth.exr", [5, 5]).x == ground);
    for person in labels["annotations"].as_array().unwrap() {
        let ([left, top, width, height], nose): ([f64; 4], [f64; 3]) =
            (read(&person["bbox"]), read(&person["keypoints_3d"][0]));
        let at = (intrinsics * to_camera.transform_point3(nose.into()).with_z(1.0)).truncate();
        assert!(at.distance(DVec2::new(left + width / 2.0, top + height / 2.0)) < 6.0, "{at} {person}");
        assert!((at.x > 200.0) == (nose[0] > 0.0) && (at.y > 100.0) == (nose[2] > 0.0) && (at.x - 200.0).abs() > 150.0);
        let head = ground - exr(&folder, "a.depth.exr", [at.x as usize, at.y as usize - 2]).x;
        assert!((f64::from(head) - nose[1] - 0.1).abs() < 0.2, "{head} {nose:?}");
    }
}

#[test]
fn the_actors_of_a_users_person_differ_in_their_clothes_and_not_in_their_skin() {
    let mut person = throng::people().remove(0);
    person.clips.clear();
    for material in &mut person.materials {
        let colour = if material.name == "skin" { [0.56, 0.3, 0.16] } else { [0.02, 0.1, 0.6] };
        (material.base_colour, material.unlit) = (Vec3::from(colour).extend(1.0), true);
    }
    person.meshes.iter_mut().for_each(|mesh| mesh.colours.clear());
    let folder = Folder::with(&person);
    folder.write("camera.csv", CAMERA);
    folder.write("seats.csv", "x,y,z\n0,0,0\n");
    let scene = "model.glb --place seats.csv --camera camera.csv --size-variation 0 --ambient-occlusion off --haze 0";
    let pictures = Vec::from_iter((0..4).map(|seed| folder.render(&format!("{scene} --seed {seed}"))));
    let skin = |picture: &RgbImage| picture.pixels().filter(|pixel| pixel.0 == [197, 149, 111]).count();
    assert!(skin(&pictures[0]) > 100 && pictures.iter().all(|picture| skin(picture) == skin(&pictures[0])));
    assert!(std::collections::BTreeSet::from_iter(pictures.iter().map(|it| it.get_pixel(120, 65).0)).len() > 2);
}
