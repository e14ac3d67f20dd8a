//! `throng export`, read back as a model. `scripts/check-blender` has Blender read it.

use serde_json::Value;
use throng::asset::{Channel, Clip, Interpolation, Morph, MorphTarget, Target};
use throng::glam::{Vec3, Vec4};
use throng::{Character, load};

use crate::labels::{CAMERA, labels, read};
use crate::program::{Folder, sign};
use crate::refusals::assert_refused;

fn json_of(folder: &Folder, name: &str) -> Value {
    let bytes = std::fs::read(folder.path(name)).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(*bytes[12..].first_chunk().unwrap()) as usize]).unwrap()
}

/// Where a joint of one actor is at a key, and how large.
fn joint_at(crowd: &Character, actor: u32, name: &str, seconds: f32) -> (Vec3, f32) {
    let (mut pose, joints) = (crowd.skeleton.rest_pose(), &crowd.skeleton.joints);
    for Channel { target, times, values, .. } in &crowd.clips[0].channels {
        let value = values[times.partition_point(|&time| time < seconds + 1e-4).saturating_sub(1)];
        match *target {
            Target::Translation(joint) => pose[joint].translation = value.truncate(),
            Target::Rotation(joint) => pose[joint].rotation = throng::glam::Quat::from_vec4(value),
            Target::Scale(joint) => pose[joint].scale = value.truncate(),
            _ => {}
        }
    }
    let root = |joint: usize| std::iter::successors(Some(joint), |&joint| joints[joint].parent).last().unwrap();
    let joint =
        (0..joints.len()).find(|&it| joints[it].name == name && joints[root(it)].name == format!("actor {actor}"));
    let placed = crowd.skeleton.to_model_space(&pose)[joint.unwrap()];
    (placed.translation.into(), placed.y_axis.length())
}

#[test]
fn walkers_joints_are_where_a_render_has_them_and_their_vertices_are_stored_once() {
    let folder = Folder::with(&throng::people().remove(0));
    folder.write("camera.csv", &CAMERA.replace("0,0,1,4,", "0,0,6,12,"));
    let scene = "model.glb --actors 16 --seed 3 --time 2 --fps 10 --camera camera.csv --lod off";
    folder.run(&format!("export {scene} --seconds 1.5 --out crowd.glb"));
    folder.run(&format!("render {scene} --seconds 1.6 --fov 90 --size 240x160 --labels a.json --out a.png"));
    folder.validate("crowd.glb");
    let (crowd, labels, mut travel) = (load(folder.path("crowd.glb")).unwrap(), labels(&folder, "a.json"), 0.0_f32);
    assert!(crowd.clips.len() == 1 && (crowd.clips[0].start, crowd.clips[0].end) == (0.0, 1.5));
    for person in labels["annotations"].as_array().unwrap() {
        let (actor, seconds) = (read(&person["track_id"]), (read::<f32>(&person["image_id"]) - 1.0) / 10.0);
        for (keypoint, name) in [(9, "LeftHand"), (16, "RightFoot")] {
            let (ours, drawn) = (
                joint_at(&crowd, actor, name, seconds).0,
                Vec3::from(read::<[f32; 3]>(&person["keypoints_3d"][keypoint])),
            );
            assert!(ours.distance(drawn) < 0.002, "{name} of {actor} at {seconds} s: {ours} {drawn}");
            travel = travel.max(ours.distance(joint_at(&crowd, actor, name, 0.0).0));
        }
    }
    assert!(travel > 1.0, "nobody walked");

    let [one, all] = ["model.glb", "crowd.glb"].map(|name| json_of(&folder, name));
    let positions = |file: &Value| {
        let primitives = file["meshes"].as_array().unwrap().iter().flat_map(|it| it["primitives"].as_array().unwrap());
        std::collections::BTreeSet::from_iter(primitives.map(|it| it["attributes"]["POSITION"].as_u64())).len()
    };
    let count = |file: &Value, key: &str| file[key].as_array().unwrap().len();
    assert_eq!((positions(&all), count(&all, "skins")), (positions(&one), 16));
    assert!((count(&one, "meshes") + 1..=4 * count(&one, "meshes")).contains(&count(&all, "meshes")));
}

#[test]
fn an_export_looks_as_its_scene_does_with_dyed_textures() {
    let mut person = throng::people().remove(0);
    let mut cloth = throng::asset::Texture::default();
    (cloth.width, cloth.height, cloth.rgba) = (1, 1, [40, 90, 200, 255].into());
    (person.textures, person.clips) = (vec![cloth], Vec::new());
    person.meshes.iter_mut().for_each(|mesh| mesh.colours.clear());
    let top = person.materials.iter_mut().find(|material| material.name == "top").unwrap();
    (top.base_colour, top.base_colour_texture) = (Vec4::new(0.9, 0.8, 0.7, 1.0), Some(0));
    let folder = Folder::with(&person);
    folder.write("camera.csv", CAMERA);
    folder.write("seats.csv", "x,y,z,colour\n-1,0,0,\n0,0,0,\n1,0,0,red\n");
    folder.write("far.csv", "x,y,z\n0,0,90\n");
    folder.run("export model.glb --place seats.csv --seconds 0.1 --out crowd.glb");
    let file = json_of(&folder, "crowd.glb");
    let used = file["materials"].as_array().unwrap().iter().map(|it| &it["pbrMetallicRoughness"]["baseColorTexture"]);
    let used = std::collections::BTreeSet::from_iter(used.filter_map(|it| it["index"].as_u64()));
    assert_eq!(used.len(), file["textures"].as_array().unwrap().len());
    let shot = "--camera camera.csv --lod off --ambient-occlusion off --ground none --sun-strength 0 --haze 0";
    let ours = folder.render(&format!("model.glb --place seats.csv --looks 4 {shot}"));
    let theirs = folder.render(&format!("model.glb --set crowd.glb --place far.csv {shot}"));
    let differing = ours.iter().zip(theirs.iter()).filter(|(a, b)| a.abs_diff(**b) > 3).count();
    assert!(differing < 150 && ours != folder.render(&format!("model.glb --place far.csv {shot}")), "{differing}");
}

#[test]
fn one_who_is_away_has_no_size_and_morphs_move() {
    let folder = Folder::new();
    let places = "[places]\nwest = { area = \"POLYGON ((0 0, 1 0, 1 2, 0 2, 0 0))\" }\neast = { area = \"POLYGON ((3 0, 4 0, 4 2, 3 2, 3 0))\" }";
    let walkers = "[[walkers]]\ncount = 1\nfrom = \"west\"\nto = \"east\"\nstart = 1";
    folder.write("scene.toml", &format!("area = \"POLYGON ((0 0, 4 0, 4 2, 0 2, 0 0))\"\n{places}\n{walkers}"));
    folder.run("export scene.toml --seconds 6 --fps 4 --out walk.glb");
    folder.validate("walk.glb");
    let walk = load(folder.path("walk.glb")).unwrap();
    assert_eq!([0.0, 1.5, 6.0].map(|seconds| joint_at(&walk, 0, "Hips", seconds).1 > 0.5), [false, true, false]);
    assert_refused(&mut folder.command("export scene.toml --seconds 0.5 --out b.glb"), &["nobody"]);

    let (mut face, mut smile) = (sign(1.0), MorphTarget::default());
    smile.positions = vec![Vec3::Z; 4];
    (face.morphs, face.meshes[0].morph_targets) = (vec![Morph::new("smile", 0)], vec![smile]);
    let (target, interpolation) = (Target::Morph(0), Interpolation::Linear);
    face.clips = vec![Clip::new(
        "smile",
        vec![Channel { target, interpolation, times: vec![0.0, 2.0], values: vec![Vec4::ZERO, Vec4::X] }],
    )];
    folder.save("face.glb", &face);
    folder.write("seats.csv", "x,y,z,clip,start\n0,0,0,smile,0\n");
    folder.run("export face.glb --place seats.csv --seconds 1 --fps 2 --out smile.glb");
    let clip = load(folder.path("smile.glb")).unwrap().clips.remove(0);
    let weights = &clip.channels.iter().find(|channel| channel.target == target).unwrap().values;
    assert!((weights[2].x - 0.5).abs() < 1e-3, "{weights:?}");
    assert_refused(&mut folder.command("export face.glb --seconds 1 --out face.glb"), &["files that were read"]);
    assert_refused(&mut folder.command("export --actors 20000 --seconds 60 --out b.glb"), &["poses", "limit"]);
}
