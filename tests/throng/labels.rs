//! Lenses, passes and labels, against COCO's own tools and against geometry that is worked on paper.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use throng::glam::{DMat3, DMat4, DVec2, Vec3};

use crate::program::{BLUE, Folder, RED, patch, sign};
use crate::refusals::assert_refused;

/// From 4 m in front of the origin and 1 m up, it looks level along −Z.
pub const CAMERA: &str = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,1,4,0,1,0\n";

pub fn labels(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.path(name)).unwrap()).unwrap()
}

fn all<'a>(labels: &'a Value, key: &str) -> &'a [Value] {
    labels[key].as_array().unwrap()
}

pub fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// The pixels of each track id, row after row.
pub fn ids(folder: &Folder, name: &str) -> BTreeMap<u64, Vec<u32>> {
    let mut ids = BTreeMap::<u64, Vec<u32>>::new();
    for (pixel, at) in folder.picture(name).pixels().zip(0..) {
        let id = u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]).checked_sub(1);
        id.into_iter().for_each(|id| ids.entry(id.into()).or_default().push(at));
    }
    ids
}

pub fn exr(folder: &Folder, name: &str, [x, y]: [usize; 2]) -> Vec3 {
    let keep = move |found: &mut Vec3, at: exr::math::Vec2<usize>, (r, g, b, _): (f32, f32, f32, f32)| {
        *found = if (at.x(), at.y()) == (x, y) { Vec3::new(r, g, b) } else { *found };
    };
    let image = exr::prelude::read_first_rgba_layer_from_file(folder.path(name), |_, _| Vec3::NAN, keep).unwrap();
    image.layer_data.channel_data.pixels
}

fn through_coco(folder: &Folder, name: &str) -> Value {
    folder.peer("coco.py", &[name])
}

#[test]
fn coco_reads_boxes_and_masks_that_equal_the_id_pass_and_joints_land_on_their_keypoints() {
    let folder = Folder::new();
    folder.run(
        "render --actors 70 --scene grid --shots 3 --seed 4 --size 320x200 --passes id --labels all.json --out a.png",
    );
    let (labels, coco) = (labels(&folder, "all.json"), through_coco(&folder, "all.json"));
    assert!(["bbox", "segm"].iter().all(|task| coco["scores"][task].as_f64().unwrap() > 0.99), "{}", coco["scores"]);
    let mut seen = [0; 3];
    for image in all(&labels, "images") {
        let mut ids = ids(&folder, &image["file_name"].as_str().unwrap().replace(".png", ".id.png"));
        let intrinsics = DMat3::from_cols_array_2d(&read(&image["camera"]["K"])).transpose();
        let to_camera = DMat4::from_cols_array_2d(&read(&image["camera"]["world_to_camera"])).transpose();
        let annotations = all(&labels, "annotations").iter().zip(all(&coco, "masks"));
        for (annotation, mask) in annotations.filter(|(annotation, _)| annotation["image_id"] == image["id"]) {
            let pixels = ids.remove(&read(&annotation["track_id"])).unwrap();
            assert_eq!((read::<Vec<u32>>(mask), read::<usize>(&annotation["area"])), (pixels.clone(), pixels.len()));
            let [xs, ys] = [|at| at % 320, |at| at / 320]
                .map(|axis: fn(u32) -> u32| BTreeSet::from_iter(pixels.iter().copied().map(axis)));
            let [x, y, right, bottom] = [xs.first(), ys.first(), xs.last(), ys.last()].map(|it| *it.unwrap());
            assert_eq!(read::<[u32; 4]>(&annotation["bbox"]), [x, y, right + 1 - x, bottom + 1 - y]);
            let (joints, keypoints): ([[f64; 3]; 17], Vec<f64>) =
                (read(&annotation["keypoints_3d"]), read(&annotation["keypoints"]));
            for (joint, &[x, y, visibility]) in joints.into_iter().zip(keypoints.as_chunks().0) {
                let ahead = intrinsics * to_camera.transform_point3(joint.into());
                assert!(visibility == 0.0 || (ahead.truncate() / ahead.z).distance(DVec2::new(x, y)) < 0.05);
                assert!(
                    visibility < 2.0
                        || pixels.contains(&(320 * y.round() as u32 + x.round() as u32))
                        || [x, y].iter().any(|it| it.fract() == 0.5)
                );
                seen[visibility as usize] += 1;
            }
        }
        assert!(ids.is_empty());
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn keypoints_are_on_a_persons_joints_and_eyes_and_a_face_shows_only_from_the_front() {
    let mut person = throng::people().remove(0);
    person.clips.clear();
    let (folder, placed) = (Folder::with(&person), person.skeleton.to_model_space(&person.skeleton.rest_pose()));
    let names =
        ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].map(|it| [format!("Left{it}"), format!("Right{it}")]);
    let joints = Vec::from_iter(
        names.as_flattened().iter().map(|it| Vec3::from(placed[person.find_joint(it).unwrap()].translation)),
    );
    let eyes = &person.meshes.iter().find(|mesh| mesh.name == "details").unwrap().positions;
    folder.write("camera.csv", CAMERA);
    folder.write("seats.csv", "x,y,z,yaw\n-0.6,0,0,0\n0.6,0,0,180\n");
    folder.run("render model.glb --place seats.csv --camera camera.csv --size 400x400 --size-variation 0 --labels a.json --out a.png");
    let labels = labels(&folder, "a.json");
    assert!(through_coco(&folder, "a.json")["scores"]["keypoints"].as_f64().unwrap() > 0.99);
    for annotation in all(&labels, "annotations") {
        let points = read::<[[f32; 3]; 17]>(&annotation["keypoints_3d"]).map(Vec3::from);
        let faces_us = points[0].x < 0.0;
        let turn = if faces_us { Vec3::ONE } else { Vec3::new(-1.0, 1.0, -1.0) };
        let points = points.map(|point| (point - points[5]) * turn + joints[0]);
        assert!(points[5..].iter().zip(&joints).all(|(point, joint)| point.distance(*joint) < 1e-3), "{points:?}");
        assert!(points[1..3].iter().all(|point| eyes.iter().any(|it| it.distance(*point) < 0.02)), "{points:?}");
        let [nose, left_eye, _, left_ear, ..] = points;
        assert!(nose.y < left_eye.y && left_ear.z < nose.z && nose.x < left_eye.x && left_eye.x < left_ear.x);
        let seen = Vec::from_iter(read::<Vec<f64>>(&annotation["keypoints"]).chunks(3).map(|it| it[2] == 2.0));
        assert!(seen[..3] == [faces_us; 3] && seen[5..15].iter().all(|&it| it), "{seen:?}");
        assert!((read::<f32>(&annotation["height"]) - person.rest_bounds().extent().y).abs() < 1e-3);
    }
    assert_eq!(all(&labels, "annotations").len(), 2);
}

#[test]
fn passes_have_the_depths_normals_and_motions_of_a_sign_before_a_moving_camera() {
    let folder = Folder::with(&sign(1.0));
    folder.write("camera.csv", &format!("{CAMERA}1,2,1,4,2,1,0\n"));
    folder.write("seats.csv", "x,y,z\n0,0,0\n");
    let scene =
        "render model.glb --place seats.csv --camera camera.csv --fov 90 --size 200x100 --size-variation 0 --fps 10";
    folder.run(&format!(
        "{scene} --seconds 0.3 --frames 2..3 --passes id,depth,normal,motion --labels a.json --out a.png"
    ));
    // The focal length is 50 pixels, so a metre at the sign is 12.5. The camera has gone 0.4 m, and goes 0.2 m a frame.
    let (on_sign, ground, sky) = ([95, 45], [20, 74], [20, 10]);
    let pass = |pass: &str, at| exr(&folder, &format!("a-0002.{pass}.exr"), at);
    assert!((pass("depth", on_sign).x - 4.0).abs() < 1e-4 && (pass("depth", ground).x - 50.0 / 24.5).abs() < 1e-4);
    assert_eq!(pass("depth", sky).x, f32::INFINITY);
    assert!(
        [(on_sign, Vec3::Z), (ground, Vec3::Y), (sky, Vec3::ZERO)]
            .iter()
            .all(|&(at, it)| pass("normal", at).abs_diff_eq(it, 1e-3))
    );
    let motions = [(on_sign, -2.5), (ground, -0.2 * 24.5), (sky, 0.0)];
    assert!(motions.iter().all(|&(at, x)| pass("motion", at).abs_diff_eq(Vec3::X * x, 0.01)), "{motions:?}");
    let annotation = labels(&folder, "a.json")["annotations"][0].take();
    assert_eq!(
        (read(&annotation["bbox"]), read(&annotation["category_id"]), read(&annotation["height"])),
        ([89, 37, 12, 25].map(f64::from), 2, 2.0)
    );
}

#[test]
fn a_lens_comes_from_the_camera_table_unless_a_flag_sets_it() {
    let folder = Folder::with(&sign(1.0));
    folder.write("seats.csv", "x,y,z\n0,0,0\n");
    folder.write(
        "camera.csv",
        "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,FOV,roll\n0,0,1,4,0,1,0,60,0\n2,0,1,4,0,1,0,120,180\n",
    );
    let scene = "model.glb --place seats.csv --camera camera.csv --size-variation 0 --time 1";
    // At 90°, a metre is 20 pixels. A quarter turn takes the blue square from the top to the left.
    let picture = folder.render(scene);
    let [(red, right), (_, left)] = [RED, BLUE].map(|colour| patch(&picture, colour));
    assert!(red.abs_diff(400) < 20 && (right - left).abs_diff_eq([20.0, 0.0].into(), 0.5), "{red}, {left}, {right}");
    let picture = folder.render(&format!("{scene} --fov 53.13 --roll 0"));
    assert!((patch(&picture, RED).1 - patch(&picture, BLUE).1).abs_diff_eq([0.0, 40.0].into(), 0.5));
    folder.write("camera.csv", "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,fov\n0,0,1,4,0,1,0,0.8\n");
    let (_, warning) = folder.run(&format!("render {scene} --size 240x160 --out b.png"));
    assert!(["left out", "field of view", "(rad)"].iter().all(|words| warning.contains(words)), "{warning}");
    folder.write("camera.csv", CAMERA);
    assert!(folder.render(scene) == folder.picture("b.png"));
    folder.write(
        "camera.csv",
        "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,fov,roll\n0,0,1,4,0,1,0,,\n2,0,1,4,0,1,0,53.13,\n",
    );
    assert!(folder.render(scene) == picture);
    assert_refused(&mut folder.command("render --passes id --out b.gif"), &["passes", ".png"]);
    assert_refused(&mut folder.command("render --shots 2 --passes motion --out b.png"), &["--seconds"]);
}

#[cfg(feature = "replay")]
#[test]
fn a_replays_people_keep_their_own_ids_and_move_by_their_speed() {
    let folder = Folder::with(&sign(1.0));
    folder.write("camera.csv", CAMERA);
    folder.write("tracks.csv", "id,time,x,y\n70000,0,-1,0\n70000,4,-1,4\n3,0,1,-1\n3,4,1,-1\n");
    folder.run("replay tracks.csv --at 1 --camera camera.csv --fov 90 --size 200x100 --passes id,motion --out a.png");
    let ids = ids(&folder, "a.id.png");
    assert!(ids.keys().eq(&[3, 70_000]) && ids[&3].iter().all(|at| at % 200 > 100));
    let at = ids[&70_000][ids[&70_000].len() / 4] as usize;
    assert!(exr(&folder, "a.motion.exr", [at % 200, at / 200]).x > 0.01);
}

#[test]
fn shots_differ_in_light_camera_sizes_and_looks_and_one_alone_equals_that_of_the_whole_set() {
    let (folder, scene) = (Folder::new(), "render --actors 12 --shots 4 --size 160x100");
    folder.run(&format!("{scene} --labels a.json --out a.png"));
    folder.run(&format!("{scene} --frames 2..3 --labels b.json --out b.png"));
    assert!(folder.picture("a-0002.png") == folder.picture("b-0002.png"));
    let [whole, part] = ["a.json", "b.json"].map(|name| labels(&folder, name));
    let of_third = |labels| {
        Vec::from_iter(
            all(labels, "annotations").iter().filter(|it| it["image_id"] == 3).map(|it| it["keypoints_3d"].clone()),
        )
    };
    assert!(of_third(&whole) == of_third(&part) && !of_third(&part).is_empty());
    let distinct = |values: &mut dyn Iterator<Item = String>| BTreeSet::from_iter(values).len();
    assert_eq!(distinct(&mut all(&whole, "images").iter().map(|it| it["camera"]["K"].to_string())), 4);
    assert_eq!(
        distinct(&mut (0..4).map(|it| format!("{:?}", folder.picture(&format!("a-000{it}.png")).get_pixel(0, 99)))),
        4
    );
    let heights = |labels| {
        distinct(
            &mut all(labels, "annotations").iter().filter(|it| it["track_id"] == 0).map(|it| it["height"].to_string()),
        )
    };
    folder.run(&format!("{scene} --size-variation 0 --labels c.json --out c.png"));
    assert!(heights(&whole) > 1 && heights(&labels(&folder, "c.json")) == 1);
}
