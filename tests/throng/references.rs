//! `throng pose` against the poses of independent readers, in every mode.

use std::process::Command;

use crate::corpus;

fn check(folder: &str) {
    let Some((checker, folder)) = corpus::path("check-poses").zip(corpus::path(&format!("poses/{folder}"))) else {
        return;
    };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let references = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let mut command = Command::new("python3");
    command.arg(checker).arg(env!("CARGO_BIN_EXE_throng")).args(references).args(["--modes", "cpu,gpu,gpu-packed"]);
    let output = command.output().expect("python3 runs the checker");
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && !report.starts_with("0 passed"), "{report}{errors}");
}

#[test]
fn gltf_files_pose_as_their_references_do() {
    check("gltf");
}

#[test]
fn oddly_saved_files_pose_as_their_references_do() {
    check("odd");
}

#[test]
fn blends_and_layers_pose_as_their_references_do() {
    check("layered");
}

#[test]
fn morph_targets_pose_as_their_references_do() {
    check("morphs");
}
