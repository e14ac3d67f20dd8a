//! `throng replay`, against PedPy and in pictures.

use std::process::Command;

use serde_json::json;

use crate::corpus;
use crate::program::{BLUE, Folder, RED, patch, sign};
use crate::refusals::assert_refused;

/// One stands at the origin for 4 s, and one hurries along +x behind it from the second second on.
pub const PAIR: &str = "id,time,x,y\nstill,10,0,0\nstill,14,0,0\n7,11,-3,2\n7,14,3,2\n";

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn people_are_where_pedpy_puts_them() {
    let (checker, cases) = (corpus::path("check-tracks"), corpus::path("tracks/expected.json"));
    let output = Command::new("python3").arg(checker).arg(env!("CARGO_BIN_EXE_throng")).arg(cases).output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && !report.starts_with("0 passed"), "{report}{errors}");
}

#[test]
fn json_lists_the_people_of_every_file_on_their_own_time_axis() {
    let folder = Folder::new();
    folder.write("pair.csv", PAIR);
    folder.write("late.csv", "id,time,x,y\n007,12,5,6\n");
    let people = json!([
        {"id": 7, "x": -1.0, "y": 2.0, "file": 0},
        {"id": "still", "x": 0.0, "y": 0.0, "file": 0},
        {"id": "007", "x": 5.0, "y": 6.0, "file": 1},
    ]);
    assert_eq!(folder.json("replay pair.csv late.csv --at 12")["people"], people);
    let (nobody, warning) = folder.run("replay pair.csv --at 0 --json");
    assert!(nobody.trim() == r#"{"people":[]}"# && warning.contains("from 10 to 14 s"), "{warning}");
}

#[test]
fn what_a_file_does_not_say_is_asked_for_by_its_flag() {
    let folder = Folder::new();
    folder.write("bare.txt", "1 0 0 0\n1 10 400 0\n");
    for (flags, words) in [
        ("--at 0 --json", ["bare.txt", "--fps"]),
        ("--fps 10 --at 0 --json", ["400 m/s", "--unit"]),
        ("--fps 10 --unit cm --at 5 --out a.png", ["from 0 to 1 s", "--at"]),
        ("--video-fps 10 --out a.png", ["--video-fps", "one picture"]),
        ("--fps 10 --unit cm --elevation 0,3", ["--elevation", "one for each file"]),
    ] {
        assert_refused(&mut folder.command(&format!("replay bare.txt {flags}")), &words);
    }
}

#[test]
fn speed_is_shown_in_colour_and_nothing_is_mirrored() {
    let mut model = sign(0.9);
    for material in &mut model.materials {
        (material.base_colour, material.double_sided) = (throng::glam::Vec4::ONE, true);
    }
    // Both squares face the camera whichever way their wearer goes.
    model.skeleton.joints[0].rest.rotation = throng::glam::Quat::from_rotation_y(-0.8);
    let folder = Folder::with(&model);
    folder.write("pair.csv", PAIR);
    let shown = |flags: &str| {
        folder.run(&format!(
            "replay pair.csv --model model.glb --colour speed --no-captions --size 240x160 --out a.png {flags}"
        ));
        // The ends of the ramp are dark.
        let picture = image::imageops::brighten(&folder.picture("a.png"), 20);
        [RED, BLUE].map(|colour| patch(&picture, colour))
    };
    let [[(red, still), (before, _)], [_, (blue, hurrying)]] = ["--at 10.5", "--at 13.8"].map(shown);
    assert!(red > 100 && before == 0 && blue > 100, "{red} red, and {before} and then {blue} blue pixels");
    assert!(hurrying.x > still.x + 30.0 && hurrying.y < still.y, "+x is right and +y is away: {hurrying} {still}");

    folder.write("upstairs.csv", "id,time,x,y\n1,10,-0.4,0\n1,10.4,0.4,0\n");
    let [(_, below), (_, above)] = shown("upstairs.csv --elevation 0,4 --at 10.2");
    assert!(above.y < below.y - 40.0 && (above.x - below.x).abs() < 5.0, "{above} {below}");
}
