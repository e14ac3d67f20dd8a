//! Scene files, `simulate`, and people who wander over a set.

use std::collections::HashSet;

use crate::program::Folder;

/// With the station's files in it.
fn station() -> Folder {
    let folder = Folder::new();
    for name in ["station.toml", "station.glb", "seats.csv"] {
        std::fs::copy(format!("{}/assets/station/{name}", env!("CARGO_MANIFEST_DIR")), folder.path(name)).unwrap();
    }
    folder
}

/// Each is an id, a time, x, y and z.
pub fn rows(folder: &Folder, name: &str) -> Vec<Vec<f64>> {
    let table = std::fs::read_to_string(folder.path(name)).unwrap();
    let rows = table.strip_prefix("id,time,x,y,z\n").unwrap().lines();
    rows.map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn the_stations_people_use_both_floors_on_either_processor_and_replay_reads_their_tracks() {
    let folder = station();
    for mode in ["gpu", "cpu"] {
        let report = folder.json(&format!("simulate station.toml --seconds 60 --fps 3 --mode {mode} --out tracks.csv"));
        assert!(
            report["people"] == 164 && report["step_seconds"] == 0.05 && report["arrived"].as_u64().unwrap() > 80,
            "{report}"
        );
        assert!(report["adapter"].is_string() && report["step_ms"].as_f64() > report["host_ms"].as_f64());
        let rows = rows(&folder, "tracks.csv");
        let treads: HashSet<_> =
            rows.iter().filter(|row| row[4] > 0.1).map(|row| (row[4] * 1e3).round() as u32).collect();
        assert_eq!(treads, (1..=20).map(|tread| 170 * tread).collect());
        assert_eq!(rows.iter().map(|row| row[1].to_bits()).collect::<HashSet<_>>().len(), 181);
        // The three who sit on the second bench are walked around.
        assert!(rows.iter().all(|row| [22.4, 23.1, 25.2].iter().all(|x| (row[2] - x).hypot(row[3] - 3.66) > 0.4)));
        #[cfg(feature = "replay")]
        {
            let people = folder.json("replay tracks.csv --at 30")["people"].as_array().unwrap().len();
            assert_eq!(people, rows.iter().filter(|row| row[1] == 30.0).count());
        }
    }
}

#[test]
fn a_frame_of_the_station_is_the_same_alone_and_in_a_whole_run() {
    let folder = station();
    folder.write("path.csv", "time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,14,4,-8,5,2,-16\n");
    let flags = "render station.toml --camera path.csv --time 20 --seconds 0.5 --fps 10 --size 240x160";
    folder.run(&format!("{flags} --out all.png"));
    folder.run(&format!("{flags} --frames 4..5 --out one.png"));
    assert!(folder.picture("all-0004.png") == folder.picture("one-0004.png"));
    assert!(folder.picture("all-0004.png") != folder.picture("all-0003.png"));
}

#[test]
fn a_refusal_names_the_cause_and_spares_the_scenes_own_files() {
    let folder = station();
    let seats = std::fs::read(folder.path("seats.csv")).unwrap();
    folder.save("sign.glb", &crate::program::sign(1.0));
    for (arguments, code, cause) in [
        ("simulate station.toml --seconds 1 --out seats.csv", 1, "one of the files that were read"),
        ("simulate station.toml --seconds 1 --out station.toml", 2, "ends in .csv"),
        ("simulate station.toml --seconds 90000", 1, "up to 86400 s"),
        ("simulate none.toml --seconds 1", 1, "there is no such file"),
        ("render station.toml --actors 5 --out a.png", 2, "--actors is given with a scene file"),
        ("render station.toml sign.glb --out a.png", 1, "has a clip that walks"),
        ("render sign.glb --set station.glb --actors 9000 --out a.png", 1, "room for about"),
    ] {
        let output = folder.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(code) && message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read(folder.path("seats.csv")).unwrap(), seats);
}

#[test]
fn with_a_set_alone_people_wander_on_both_its_floors_and_keep_out_of_its_walls() {
    use throng::scene::{Casting, Model, Scene, SceneOptions, Set};
    let (folder, gpu, mut options) = (station(), throng::offscreen::Gpu::headless().unwrap(), SceneOptions::default());
    let set = Set::of(String::new(), throng::load(folder.path("station.glb")).unwrap(), Default::default(), None);
    (options.set, options.actors) = (Some(set.unwrap()), Some(200));
    let person = Model::cast(String::new(), throng::people().remove(0), &Casting::default()).unwrap();
    let mut scene = Scene::new(&gpu.pipelines, &[person], options).unwrap();
    let mut places_at = |seconds| {
        for _ in 0..2 {
            let mut encoder = gpu.encoder();
            scene.advance(seconds).unwrap();
            scene.recall();
            scene.crowd.update(&mut encoder, seconds, &[]).unwrap();
            gpu.finish(encoder.finish()).unwrap();
        }
        Vec::from_iter(scene.members.iter().map(|member| scene.crowd.placement(member.actor).unwrap().position))
    };
    let [first, last] = [0.0, 9.0].map(&mut places_at);
    assert!(first.iter().zip(&last).filter(|(a, b)| a.distance(**b) > 2.0).count() > 170);
    assert!((20..70).contains(&last.iter().filter(|at| at.y > 3.3).count()));
    let is_in_the_desk = |at: &throng::glam::DVec3| at.x < 1.6 && (-9.0..-3.0).contains(&at.z);
    assert!(last.iter().all(|at| (0.1..39.9).contains(&at.x) && (-25.9..2.9).contains(&at.z) && !is_in_the_desk(at)));
}
