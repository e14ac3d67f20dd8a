//! What `inspect`, `pose` and `bench` print.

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
    // Each of 3 shadow maps draws both materials in one call, for the signs that are in it.
    assert_eq!(counts("--screenshot grid.png"), [9, 36, 36, 2]);
    assert!(matches!(counts("--shadows"), [9, 36, 72..=144, 5]));
    assert_eq!(counts("--no-draw --mode cpu"), [9, 36, 0, 0]);

    let picture = folder.picture("grid.png");
    let [(red, below), (blue, above)] = [RED, BLUE].map(|colour| patch(&picture, colour));
    assert!(picture.dimensions() == (1280, 720) && red > 5000 && blue > 5000 && above.y < below.y);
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
