//! What users stored with a release opens whole. The files of `stored/` are in the formats of commit 821ae0b, whose
//! program wrote the clips and printed the places that are expected here. `scene.toml` and `crowd.json` are in version 1 of their
//! formats. Never write them again.

use std::path::{Path, PathBuf};

use throng::Crowd;
use throng::drive::{CameraPath, Seats};
use throng::glam::{DVec3, Vec3};
use throng::graph::Graph;
use throng::prepare::{BoneMap, Matching, add_clips};

use crate::program::Folder;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/throng/stored").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[test]
fn a_graph_file_has_its_states_transitions_layers_and_events() {
    let (person, gpu) = (throng::people().remove(0), throng::offscreen::Gpu::headless().unwrap());
    let graph = Graph::from_toml(&person, &text("graph.toml")).unwrap();
    assert!(graph.states().eq(["move", "hit", "dead"]) && graph.warnings().is_empty());
    let mut crowd = Crowd::with_pipelines(&gpu.pipelines, Default::default()).unwrap();
    let kind = crowd.add_character_with_graph(&person, &graph).unwrap();
    let actor = crowd.spawn(kind, Default::default()).unwrap();
    let update = |crowd: &mut Crowd, seconds| {
        let mut encoder = gpu.encoder();
        crowd.update(&mut encoder, seconds, &[]).unwrap();
        gpu.finish(encoder.finish()).unwrap();
        crowd.state(actor).unwrap()
    };
    crowd.actor(actor).unwrap().subscribe(true).set(graph.float("speed").unwrap(), 1.8).unwrap();
    crowd.actor(actor).unwrap().set(graph.bool("greeting").unwrap(), true).unwrap();
    assert_eq!([update(&mut crowd, 0.0), update(&mut crowd, 2.0)], [graph.state("move").ok(); 2]);
    assert!(crowd.events().iter().any(|event| &*event.name == "step"));
    crowd.actor(actor).unwrap().trigger(graph.trigger("flinch").unwrap()).unwrap();
    assert_eq!(update(&mut crowd, 2.1), graph.state("hit").ok());
    assert!(crowd.status(actor).unwrap().tracks.iter().any(|track| track.clip.as_deref() == Some("cheer")));
    crowd.actor(actor).unwrap().set(graph.float("health").unwrap(), 0.0).unwrap();
    assert_eq!(update(&mut crowd, 2.2), graph.state("dead").ok());
}

#[test]
fn bone_maps_pair_their_bones() {
    for name in ["bones.txt", "bones.json"] {
        let (source, mut matching) = (throng::load(path("clips.glb")).unwrap(), Matching::default());
        let (mut model, knee) = (source.clone(), source.find_joint("LeftLeg").unwrap());
        model.skeleton.joints[knee].name = "Bone 08".into();
        model.skeleton.joints[source.find_joint("LeftUpLeg").unwrap()].name = "Bone_07".into();
        model.clips.clear();
        matching.bone_map = BoneMap::parse(&text(name)).unwrap();
        assert_eq!(add_clips(&mut model, &source, &matching).unwrap(), [""; 0]);
        assert!(model.clips[0].channels.iter().any(|channel| channel.target.joint() == Some(knee)));
    }
}

#[test]
fn tables_have_every_cell() {
    let seats = Seats::load(path("seats.csv")).unwrap().seats;
    assert_eq!([seats[0].position.x, seats[1].position.x, seats[1].position.z], [-3.5, -2.5, -0.25]);
    assert_eq!(
        (seats[0].model.as_deref(), seats[0].clip.as_deref(), seats[0].start),
        (Some("1"), Some("cheer"), Some(0.25))
    );
    assert_eq!((seats[0].yaw, seats[0].colour), (Some(90_f32.to_radians()), Some(Vec3::X)));
    assert_eq!(
        CameraPath::load(path("camera.csv")).unwrap().at(4.0),
        [DVec3::new(8.0, 3.0, 0.0), DVec3::new(0.0, 1.0, 2.0)]
    );
}

#[test]
fn saved_clips_have_their_poses_and_their_events() {
    for name in ["clips.glb", "clips.dae"] {
        let (saved, folder) = (throng::load(path(name)).unwrap(), Folder::new());
        assert!(saved.clips.iter().map(|clip| &clip.name).eq(["walk", "hit"]) && saved.warnings.is_empty());
        assert!(saved.clips[0].events.iter().map(|event| &event.name).eq(["footstep"; 2]));
        std::fs::copy(path(name), folder.path(name)).unwrap();
        let pose = folder.json(&format!("pose {name} --clip walk --time 0.3"));
        let foot = pose["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == "LeftFoot").unwrap();
        let foot = Vec3::from_array(serde_json::from_value(foot["position"].clone()).unwrap());
        assert!(foot.abs_diff_eq(Vec3::new(0.0724, 0.1112, -0.1553), 1e-3), "{foot}");
    }
}

#[test]
fn a_scene_file_has_its_places_its_cast_and_its_walkers() {
    let folder = Folder::new();
    for name in ["scene.toml", "clips.glb"] {
        std::fs::copy(path(name), folder.path(name)).unwrap();
    }
    let report = folder.json("simulate scene.toml --seconds 80 --out tracks.csv");
    assert!(report["people"] == 6 && report["arrived"] == 4, "{report}");
    let rows = crate::walking::rows(&folder, "tracks.csv");
    for id in (0..4).map(f64::from) {
        let own = || rows.iter().filter(|row| row[0] == id);
        assert!(
            own().any(|row| (row[2] - 10.0).hypot(row[3] - 9.0) < 0.25) && own().any(|row| (row[3] - 1.7).abs() < 0.1)
        );
    }
    let file = throng::scene::SceneFile::parse(&path("scene.toml"), &text("scene.toml")).unwrap();
    assert_eq!((&file.cast[0].model, file.cast[0].scale, file.seed), (&path("clips.glb"), Some(1.0), 7));
}

/// Three of the stored character at 10.5 s: one who walks with a layer and a gaze, a tinted prop on their hand, and a hidden one who
/// has been told to walk. The hand is where the crowd that was saved had it.
#[test]
fn a_saved_crowd_has_its_poses_places_riders_and_waiting_requests() {
    let (mut character, gpu) = (throng::load(path("clips.glb")).unwrap(), throng::offscreen::Gpu::headless().unwrap());
    character.name = "stored".into();
    let graph = Graph::builder(&character).blend_1d("move", "speed", [(0.0, "hit"), (1.0, "walk")]).build().unwrap();
    let mut crowd = Crowd::with_pipelines(&gpu.pipelines, Default::default()).unwrap();
    let kind = crowd.add_character_with_graph(&character, &graph).unwrap();
    let update = |crowd: &mut Crowd, seconds| {
        let mut encoder = gpu.encoder();
        crowd.update(&mut encoder, seconds, &[]).unwrap();
        gpu.finish(encoder.finish()).unwrap();
    };
    let [foot, hand] = ["LeftFoot", "RightHand"].map(|name| crowd.joint(kind, name).unwrap());
    let ([walker, prop, hidden], saved): ([throng::ActorId; 3], throng::SavedCrowd) =
        serde_json::from_str(&text("crowd.json")).unwrap();
    assert_eq!(saved.seconds(), 10.5);
    crowd.load(&saved, 0.0).unwrap();
    update(&mut crowd, 0.8);
    let at = |actor, joint| crowd.joint_transform(actor, joint).unwrap().translation;
    assert!(crowd.transform(walker).unwrap().translation.abs_diff_eq(DVec3::new(2.3, 0.0, 2.0), 1e-4));
    assert!(at(hidden, foot).abs_diff_eq(DVec3::new(1.0724, 0.1112, 1.8447), 1e-3), "{}", at(hidden, foot));
    assert!(crowd.transform(prop).unwrap().translation.abs_diff_eq(at(walker, hand), 1e-4));
    assert!(at(walker, hand).abs_diff_eq(DVec3::new(1.7824, 1.0304, 1.9518), 1e-3), "{}", at(walker, hand));
    let head = crowd.joint_transform(walker, crowd.joint(kind, "Head").unwrap()).unwrap();
    assert!(head.z_axis.angle_between(DVec3::new(9.0, 2.0, 9.0) - head.translation) < 0.02);
    assert!(crowd.is_visible(hidden) == Ok(false) && crowd.events().iter().any(|event| event.actor == walker));
}
