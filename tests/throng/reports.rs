//! What `inspect`, `pose`, `bench` and `doctor` print.

use serde_json::json;

use crate::program::{BLUE, Folder, RED, patch, sliding_sign};

#[test]
fn inspect_lists_the_joints_the_clips_and_the_counts() {
    let report = Folder::with(&sliding_sign()).json("inspect model.glb");
    let joints = report["joints"].as_array().unwrap();
    let top = joints.iter().find(|joint| joint["name"] == "top").unwrap();
    assert_eq!(joints[top["parent"].as_u64().unwrap() as usize]["name"], "foot");
    let west = &report["clips"][1];
    assert_eq!(json!([west["name"], west["seconds"], west["speed"].is_number()]), json!(["west", 2.0, true]));
    assert_eq!(json!([report["vertices"], report["triangles"], report["warnings"]]), json!([8, 4, []]));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let mut model = sliding_sign();
    model.skeleton.joints[1].name = "top\u{1b}[2J\r".into();
    model.clips[0].name = "east\u{7}\u{202e}".into();
    let folder = Folder::with(&model);
    for command in ["inspect", "pose"] {
        let (text, _) = folder.run(&format!("{command} model.glb"));
        assert!(text.contains(r"top\u{1b}[2J\r") && !text.contains(['\u{1b}', '\r', '\u{7}', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn pose_reads_the_time_on_the_files_axis_holds_the_ends_and_prints_nothing_else() {
    let folder = Folder::with(&sliding_sign());
    for (time, x) in [(-3.0, 0.5), (11.0, 0.75), (12.5, 1.0)] {
        let (text, noise) = folder.run(&format!("pose model.glb --clip EAS --time {time} --json"));
        let pose: serde_json::Value = serde_json::from_str(&text).unwrap();
        let top = pose["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == "top").unwrap();
        assert!((top["position"][0].as_f64().unwrap() - x).abs() < 1e-4, "{top} at {time}");
        assert_eq!((pose["vertices"].as_array().unwrap().len(), &*noise), (8, ""));
    }
}

#[test]
fn bench_counts_the_work_of_its_scene() {
    let folder = Folder::with(&sliding_sign());
    let counts = |flags: &str| {
        let report = folder.json(&format!("bench model.glb --clips 0,west --actors 9 --frames 1 {flags}"));
        assert!(report["adapter"].is_string() && report["host_ms"].is_number() && report["frame_ms"].is_number());
        assert!(report["gpu_bytes"].as_u64().unwrap() > 0);
        ["actors", "posed_joints", "triangles", "draw_calls"].map(|count| report[count].as_u64().unwrap())
    };
    // A saved sign has 2 bones and a node for each square, 4 triangles and 2 materials.
    // Each of 3 shadow maps draws both materials in one call, for the signs that are in it. On a GPU, so does the camera.
    let [.., calls] = counts("");
    assert!(calls <= 2 && counts("--screenshot grid.png") == [9, 36, 36, calls]);
    assert!(matches!(counts("--shadows"), [9, 36, 72..=144, all] if all == calls + 3));
    assert_eq!(counts("--no-draw --mode cpu"), [9, 36, 0, 0]);

    let picture = folder.picture("grid.png");
    let [(red, below), (blue, above)] = [RED, BLUE].map(|colour| patch(&picture, colour));
    assert!(picture.dimensions() == (1280, 720) && red > 5000 && blue > 5000 && above.y < below.y);
}

#[test]
fn bench_builds_no_pipeline_in_a_frame_in_any_tier_or_mode_and_each_tier_changes_the_picture() {
    let folder = Folder::with(&throng::creature::generate(throng::creature::Plan::Person, 1));
    let pictures = ["simple", "layers", "ik"].map(|tier| {
        for flags in [
            "--mode cpu --no-draw",
            "--mode gpu-packed --lod high --shadows",
            "--walking --no-draw",
            "--camera street --screenshot a.png",
        ] {
            let report =
                folder.json(&format!("bench model.glb --clips 1,2 --actors 9 --frames 1 --tier {tier} {flags}"));
            assert_eq!(
                json!([report["pipelines_built_in_frames"], report["vertex_bytes"]]),
                json!([0, 32.0]),
                "{flags}"
            );
        }
        folder.picture("a.png")
    });
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2]);
}

#[test]
fn the_default_picture_of_300_people_takes_at_most_60_draw_calls() {
    let (_, profile) = Folder::new().run("render --actors 300 --size 128x72 --out a.png --profile");
    let calls: u32 = profile.split_once("draws ").unwrap().1.split_once(' ').unwrap().0.parse().unwrap();
    assert!((4..=60).contains(&calls), "{profile}");
}

#[test]
fn doctor_passes_with_no_files_and_times_its_scenes() {
    let report = Folder::new().json("doctor");
    assert!(report["adapter"].is_string() && report["backend"].is_string() && report["software"].is_boolean());
    let [checks, frames] = ["checks", "frames"].map(|list| report[list].as_array().unwrap());
    assert!(checks.len() > 5 && checks.iter().all(|check| check["name"].is_string() && check["passed"] == true));
    assert!(
        frames.len() > 2
            && frames.iter().all(|it| it["scene"].is_string() && it["actors"].is_u64() && it["frame_ms"].is_f64())
    );
}

#[test]
fn bench_uploads_more_only_when_actors_change() {
    let folder = Folder::with(&sliding_sign());
    let uploaded = |flags: &str| {
        folder.json(&format!("bench model.glb --frames 1 --no-draw {flags}"))["upload_bytes"].as_u64().unwrap()
    };
    let idle = uploaded("--actors 1000");
    assert_eq!(uploaded("--actors 10"), idle);
    // At the very least, each has a new position and a new weight.
    assert!(uploaded("--actors 1000 --changing 1") >= idle + 1000 * 16);
}

#[test]
fn a_profile_is_printed_only_when_it_is_asked_for() {
    let folder = Folder::with(&sliding_sign());
    for command in ["bench model.glb --clips 0,0 --frames 1", "render model.glb --size 64x64 --seconds 0.3 --out a.gif"]
    {
        let prints = |flag: &str| folder.run(&format!("{command} --actors 2 {flag}")).1.contains("cache");
        assert_eq!([prints("--profile"), prints("")], [true, false], "{command}");
    }
}
