//! `throng creature`.

use std::path::Path;
use std::process::{Command, Output};

fn creature(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_throng")).current_dir(folder).arg("creature").args(arguments).output().unwrap()
}

#[test]
fn each_plan_writes_a_character_with_its_number_of_legs() {
    let folder = tempfile::tempdir().unwrap();
    for (plan, legs) in [("person", 2), ("quadruped", 4), ("hexapod", 6)] {
        assert!(creature(folder.path(), &["--plan", plan, "--seed", "9", "--out", "made.GLB"]).status.success());
        let made = throng::load(folder.path().join("made.GLB")).unwrap();
        assert_eq!(made.skeleton.joints.iter().filter(|joint| joint.name.contains("UpLeg")).count(), legs);
        assert!(!made.clips[made.find_clip("run").unwrap()].events.is_empty());
    }
}

#[test]
fn a_seed_gives_the_same_file_in_every_run_and_another_seed_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let [first, again, other] = ["5", "5", "6"].map(|seed| {
        assert!(creature(folder.path(), &["--seed", seed, "--out", "made.glb"]).status.success());
        std::fs::read(folder.path().join("made.glb")).unwrap()
    });
    assert!(first == again && first != other);
}

#[test]
fn a_name_that_it_cannot_write_is_refused_with_the_remedy_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (out, remedy) in [("made.fbx", "ends in .glb"), ("missing/made.glb", "Make that folder")] {
        let output = creature(folder.path(), &["--out", out]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(out) && message.contains(remedy), "{message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
