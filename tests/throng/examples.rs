//! Runs the examples, which `cargo test` builds beside the program.

use std::path::Path;
use std::process::Command;

use crate::program::Folder;

pub fn command(folder: &Folder, name: &str) -> Command {
    let file = format!("examples/{name}{}", std::env::consts::EXE_SUFFIX);
    let path = Path::new(env!("CARGO_BIN_EXE_throng")).with_file_name(file);
    assert!(path.exists(), "{path:?} isn't built: run `cargo test` with no --test, or `cargo build --examples` first");
    let mut command = Command::new(path);
    command.current_dir(folder.path(""));
    command
}

fn run(name: &str) -> (Folder, String) {
    let folder = Folder::new();
    let output = command(&folder, name).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (folder, String::from_utf8(output.stdout).unwrap())
}

/// How many pixels are clearly of each primary colour.
pub fn primaries(picture: &image::RgbImage) -> [usize; 3] {
    let leads =
        |pixel: &image::Rgb<u8>, own: usize| (0..3).all(|other| other == own || pixel[own] / 3 > pixel[other] / 2);
    [0, 1, 2].map(|channel| picture.pixels().filter(|pixel| leads(pixel, channel)).count())
}

#[test]
fn the_graph_example_hears_footsteps_and_the_ik_one_reaches_its_target() {
    assert!(run("graph").1.lines().filter(|line| line.contains("while playing")).count() > 5);
    assert!(run("ik_and_props").1.trim_end().ends_with("0.000 m from the hand's target"));
}

#[test]
fn the_lights_example_has_a_roofs_shadow_and_a_spots_pool_on_the_ground() {
    let picture = run("lights").0.picture("lights.png");
    let [shaded, open, lit] = [(280, 320), (280, 450), (780, 385)].map(|(x, y)| picture.get_pixel(x, y)[0]);
    assert!(shaded + 25 < open && open + 80 < lit, "{shaded}, {open} and {lit}");
}

#[test]
fn the_offscreen_example_draws_a_crowd() {
    assert!(primaries(&run("offscreen").0.picture("offscreen.png")).iter().sum::<usize>() > 20_000);
}

#[test]
fn the_own_shader_example_draws_two_teams_and_a_wall_that_they_partly_hide() {
    let picture = run("own_shader").0.picture("own_shader.png");
    let [red, green, blue] = primaries(&picture);
    assert!(red > 10_000 && blue > 10_000 && green > 10_000, "{red} {green} {blue}");
    // Along this row, the first runners stand before the wall.
    let is_wall: Vec<bool> =
        (0..picture.width()).map(|x| picture.get_pixel(x, 285)).map(|it| it[1] > it[0].max(it[2])).collect();
    assert!(is_wall.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 8);
}

#[test]
fn the_own_steering_example_draws_a_crowd_and_uploads_nothing_for_it() {
    let (folder, printed) = run("own_steering");
    let bytes: u32 = printed.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    assert!(bytes < 2000 && primaries(&folder.picture("own_steering.png")).iter().sum::<usize>() > 10_000, "{printed}");
}
