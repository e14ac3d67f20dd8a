//! Reading trajectories, and how the people in them move.

mod doubts;
mod programs;

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt::Write;

use super::heading::short_way;
use super::*;
use crate::corpus;
use crate::drive::table::error::{TableCause, TableError};
use crate::drive::table::tests::file;
use crate::fuzz::{self, Case, damage};

/// One walk, as each program writes it.
const FORMATS: [&str; 8] = [
    "id,time,x,y\n7,2,1,5\n7,4,3,4\n",
    "Y;X;Time (ms);Person\n4;3;4000;7,0\n5;1;2000;7,0\n",
    "# framerate: 25 fps\n# id frame x/cm y/cm z/cm\n7\t50\t100\t500\t176\n7\t100\t300\t400\t176\n",
    "#description: jpscore\n#framerate: 8.00\n#X,Y,Z: in metres\n\n#ID\tFR\tX\t\tY\tZ\n7\t16\t1\t5\t0\n7\t32\t3\t4\t0\n",
    "Run 3 at 10 fps\nunit: mm\nid,frame,x,y\n7,20,1000,5000\n7,40,3000,4000\n",
    "#IDXCOL=2\npedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1\n7 2 4 1 5 3 4\n",
    "\"t\",\"id\",\"name\",\"x\",\"y\"\n\"s\",\"\",\"\",\"m\",\"m\"\n2,7,\"a\",1,5\n4,7,\"a\",3,4\n",
    "id,time,x_m,y_cm\n7,0:02,1,500\n7,0:04,3,400\n",
];

fn load_with(text: impl AsRef<[u8]>, fps: Option<f64>, unit: Option<Unit>) -> Result<Trajectories, TableError> {
    Trajectories::load(file(text), TrajectoryOptions { fps, unit }, drop)
}

fn load(text: impl AsRef<[u8]>) -> Trajectories {
    load_with(text, None, None).unwrap()
}

/// To the millimetre.
fn at(tracks: &Trajectories, seconds: f64) -> Vec<(&str, [f64; 2])> {
    tracks.positions(seconds).map(|(id, at)| (id, ((at * 1e3).round() / 1e3).to_array())).collect()
}

/// One person, 25 times a second.
fn walker(seconds: u32, mut place: impl FnMut(f64) -> [f64; 2]) -> Trajectories {
    let mut text = "id,t,x,y\n".to_owned();
    for time in (0..=25 * seconds).map(|frame| f64::from(frame) / 25.0) {
        let [x, y] = place(time);
        writeln!(text, "1,{time},{x},{y}").unwrap();
    }
    load(text)
}

fn mover(tracks: &Trajectories, seconds: f64) -> Mover {
    tracks.movers(seconds).next().unwrap()
}

#[test]
fn each_format_gives_the_same_walk() {
    for text in FORMATS {
        let tracks = load(text);
        assert_eq!((at(&tracks, 2.5), tracks.span()), (vec![("7", [1.5, 4.75])], 2.0..=4.0), "{text}");
        assert_eq!((at(&tracks, 1.99).len(), at(&tracks, 4.0).len(), at(&tracks, 4.01).len()), (0, 1, 0));
        assert_eq!(tracks.warnings(), [""; 0], "{text}");
    }
}

#[test]
fn ids_stay_as_they_are_and_in_one_order() {
    let tracks = load("id,t,x,y\nZoë,0,0,0\n10,0,0,0\nanna b,0,0,0\n007,0,0,0\n9,0,0,0\n1.10,0,0,0\n");
    assert_eq!(tracks.ids().collect::<Vec<_>>(), ["007", "9", "10", "1.10", "Zoë", "anna b"]);
    let named = |bytes| load_with(format!("id,t,x,y\n{},0,0,0\n", "a".repeat(bytes)), None, None);
    assert!(named(256).is_ok() && named(257).is_err());
}

#[test]
fn a_header_that_comes_again_loses_no_rows_however_few_numbers_they_have() {
    for header in ["id,time,x,y", "#id,time,x,y"] {
        let tracks = load(format!("{header}\nada,0:01,1,2\n{header}\nbo,0:01,3,4\n"));
        assert_eq!(at(&tracks, 1.0), [("ada", [1.0, 2.0]), ("bo", [3.0, 4.0])]);
    }
}

#[test]
fn a_rate_or_a_unit_that_cannot_be_told_is_asked_for() {
    let cause = |text: &str, fps| load_with(text, fps, None).unwrap_err().cause;
    assert!(matches!(cause("1 0 0 0\n1 10 1 0\n", None), TableCause::NoFrameRate));
    assert!(matches!(cause("1 0 0 0\n1 10 400 0\n", Some(10.0)), TableCause::NoUnit(_)));
    assert!(matches!(cause("id,t,x/px,y/px\n1,0,0,0\n", None), TableCause::NoUnit(_)));
    for (far, unit, metres, warnings) in [
        (3, None, 3.0, 0),
        (9, None, 9.0, 1),
        (130, None, 1.3, 1),
        (1300, None, 1.3, 1),
        (400, Some(Unit::Millimetres), 0.4, 0),
    ] {
        let tracks = load_with(format!("1 0 0 0\n1 10 {far} 0\n"), Some(10.0), unit).unwrap();
        assert_eq!((at(&tracks, 1.0)[0].1[0], tracks.warnings().len()), (metres, warnings));
    }
    let overruled = load_with("# framerate: 25\n1 0 0 0\n1 10 1 0\n", Some(10.0), None).unwrap();
    assert!(overruled.span() == (0.0..=1.0) && overruled.warnings()[0].contains("says 25"));
}

#[test]
fn no_row_goes_without_a_word() {
    let tracks = load("9,9,9,9\nid,t,x,y\n1,0,0,0\n1,1,NaN,NaN\n#1,2,5,5\n1,3,,\n1,4,4,0\n1,4,4,0\nTotal,12,8,0\n");
    assert_eq!(at(&tracks, 2.0), [("1", [2.0, 0.0])]);
    let expected = [
        "1 row above the header is left out, on line 1",
        "2 rows with no id, time, x or y are left out, the first on line 4",
        "1 row behind a # is left out, on line 5",
        "1 row of totals is left out, on line 9",
        "rows that repeat another count once: 1",
    ];
    assert_eq!(tracks.warnings(), expected);
    let clash = load_with("id,t,x,y\na,1,0,0\na,1,5,0\n", None, None).unwrap_err().to_string();
    assert!(clash.contains("person \"a\" is at both"), "{clash}");
}

#[test]
fn z_is_a_floor_or_a_height_as_the_format_has_it_and_nothing_is_mirrored() {
    let first = |text| mover(&load(text), 0.0);
    let petrack = first("# PeTrack\n# framerate: 1\n# id frame x/m y/m z/m\n1 0 2 3 1.5\n");
    assert_eq!((petrack.position, petrack.height), (DVec3::new(2.0, 0.0, -3.0), Some(1.5)));
    for text in [
        "t,id,active,x,y,z\n0,1,1,2,3,1.5\n",
        "t,id,x,y,elevation\n0,1,2,3,1.5\n",
        "t,id,x,y,z\n0,1,2,3,1.5\n0,2,0,0,0\n",
    ] {
        assert_eq!((first(text).position, first(text).height), (DVec3::new(2.0, 1.5, -3.0), None), "{text}");
    }
    // Along the file's +y, which is the world's −z.
    let north = mover(&walker(2, |t| [0.0, 1.3 * t]), 0.0);
    assert!(north.yaw.cos() < -0.999 && (north.speed - 1.3).abs() < 1e-4 && north.strafe.abs() < 1e-4, "{north:?}");
}

#[test]
fn somebody_who_is_lost_for_long_and_found_elsewhere_has_been_away() {
    let rows =
        |x: u32| (0..10).chain(100..110).map(move |t| format!("1,{t},{},0\n", x * (t / 100))).collect::<String>();
    assert_eq!([0, 30].map(|x| at(&load(format!("id,t,x,y\n{}", rows(x))), 50.0).len()), [1, 0]);
}

#[test]
fn somebody_who_stands_neither_spins_nor_shuffles() {
    let mut dice = fastrand::Rng::with_seed(1);
    // Walks east for 3 s, sways and jitters on the spot for 20 s, and walks north.
    let tracks = walker(28, |t| {
        let sway =
            [0.04 * (0.3 * TAU * t).sin(), 0.04 * (0.2 * TAU * t).cos()].map(|sway| sway + 0.04 * (dice.f64() - 0.5));
        [t.min(3.0) + sway[0], (t - 23.0).max(0.0) + sway[1]]
    });
    let standing: Vec<Mover> = (40..220).map(|tenth| mover(&tracks, f64::from(tenth) / 10.0)).collect();
    assert!(
        standing.iter().all(|mover| (f64::from(mover.yaw) - FRAC_PI_2).abs() < 0.35),
        "it turns away from the east"
    );
    let turned: f32 = standing.windows(2).map(|pair| short_way(pair[1].yaw - pair[0].yaw).abs()).sum();
    let stepped: f32 = standing.iter().map(|mover| 0.1 * mover.speed.hypot(mover.strafe)).sum();
    assert!(turned < 0.1 && stepped < 0.3, "in 18 s it turns by {turned} and steps {stepped} m");
    assert!(mover(&tracks, 24.5).yaw.cos() < -0.95);
}

#[test]
fn a_shove_is_a_step_back_and_a_return_is_a_turn() {
    let shoved = walker(12, |t| [t.min(3.0) - 0.2 * (t - 5.0).clamp(0.0, 2.5), 0.0]);
    assert!(mover(&shoved, 6.5).speed < -0.15 && mover(&shoved, 11.0).yaw.sin() > 0.99);
    let returning = walker(8, |t| [4.0 - (t - 4.0).abs(), 0.0]);
    assert!(mover(&returning, 5.5).speed > 0.95 && mover(&returning, 5.5).yaw.sin() < -0.99);
}

#[test]
fn a_turn_in_the_last_step_is_made() {
    let leaving = walker(2, |t| [t.min(1.7), (t - 1.7).max(0.0)]);
    assert!(mover(&leaving, 2.0).yaw.cos() < -0.5, "{:?}", mover(&leaving, 2.0));
}

#[test]
fn between_sparse_rows_people_face_their_way_and_turn_the_short_way_at_corners() {
    let tracks = load("id,t,x,y\n1,0,0,0\n1,10,10,10\n1,20,0,20\n");
    let yaws = [1.0, 9.0, 10.0, 11.0].map(|seconds| mover(&tracks, seconds).yaw.to_degrees().rem_euclid(360.0).round());
    assert_eq!(yaws, [135.0, 135.0, 180.0, 225.0]);
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn in_the_bottleneck_people_face_the_way_out_and_keep_near_their_rows() {
    let path = corpus::path("tracks/petrack-bottleneck.txt");
    let tracks = Trajectories::load(path, TrajectoryOptions::default(), drop).unwrap();
    let (mut facing, mut all) = (0, 0);
    for seconds in (5..60).map(f64::from) {
        for (mover, (_, at)) in tracks.movers(seconds).zip(tracks.positions(seconds)) {
            assert!(mover.position.distance(to_world(at.extend(0.0))) <= 0.0801);
            // The way out starts at the origin, and leads along −y.
            let out = if at.y > 0.3 { -at.normalize() } else { DVec2::NEG_Y };
            (facing, all) = (facing + u32::from(heading::direction(mover.yaw).dot(out) > 0.5), all + 1);
        }
    }
    assert!(facing * 10 > all * 9, "{facing} of {all} face within 60° of it");
}

#[test]
fn walkable_areas_keep_their_holes_and_their_pieces() {
    let rings = |text: &str| {
        let area = crate::wkt::polygons(text, &mut 0)?;
        Ok::<_, String>(
            area.iter().map(|polygon| polygon.rings.iter().map(Vec::len).collect()).collect::<Vec<Vec<_>>>(),
        )
    };
    let (square, hole) = ("(0 0, 9 0, 9 9, 0 9, 0 0)", "(1 1 0, 2 1 0, 1 2 0, 1 1 0)");
    assert_eq!(rings(&format!("POLYGON ({square}, {hole})")), Ok(vec![vec![4, 3]]));
    assert_eq!(rings(&format!("MULTIPOLYGON (({square}), ( {square},{hole}))")), Ok(vec![vec![4], vec![4, 3]]));
    let mixed = format!("GEOMETRYCOLLECTION (POLYGON ({square}), LINESTRING (0 0, 1 1), POLYGON Z ({hole}))");
    assert_eq!(rings(&mixed), Ok(vec![vec![4], vec![3]]));
    assert!(rings("POLYGON ((0 0, 1 0, 1 1))").is_err() && rings("POLYGON EMPTY").is_err());
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_database_gives_its_area_and_one_that_never_ends_is_refused() {
    let endless = file("");
    let view =
        "CREATE VIEW trajectory_data AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n";
    rusqlite::Connection::open(&endless).unwrap().execute_batch(view).unwrap();
    let refusal = Trajectories::load(&endless, TrajectoryOptions::default(), drop).unwrap_err().to_string();
    assert!(refusal.contains("no table trajectory_data"), "{refusal}");
    let (computed, table) = (file(""), "CREATE TABLE trajectory_data (frame, pos_x, pos_y, id AS (zeroblob(1e9)))");
    rusqlite::Connection::open(&computed).unwrap().execute_batch(table).unwrap();
    let refusal = Trajectories::load(&computed, TrajectoryOptions::default(), drop).unwrap_err().to_string();
    assert!(refusal.contains("no table trajectory_data"), "{refusal}");

    let path = corpus::path("tracks/jupedsim.sqlite");
    let tracks = Trajectories::load(path, TrajectoryOptions::default(), drop).unwrap();
    let outline = &tracks.walkable_area()[0].rings[0];
    assert_eq!((outline.len(), outline[1], tracks.span()), (11, DVec2::new(-2.0, 0.0), 0.0..=19.6));
}

/// Whether a file is accepted.
fn survives(case: &Case, bytes: Vec<u8>) -> bool {
    let Ok(tracks) = Trajectories::load(case.save("tracks", bytes), TrajectoryOptions::default(), drop) else {
        return false;
    };
    let (start, end) = tracks.span().into_inner();
    for mover in [start, start.midpoint(end), end].into_iter().flat_map(|seconds| tracks.movers(seconds)) {
        assert!(mover.position.is_finite() && (mover.yaw + mover.speed + mover.strafe).is_finite(), "{mover:?}");
    }
    assert!(tracks.walkable_area().iter().flat_map(|polygon| &polygon.rings).all(|ring| ring.len() >= 3));
    true
}

#[test]
fn fuzzed_trajectories_are_refused_or_give_finite_people() {
    let row = |step: u8| format!("{} {} {} {} 1.7\n", step % 2, step / 2, f32::from(step) / 8.0, step / 9);
    let winding = format!("# 2 fps\n{}", (0..24).map(row).collect::<String>());
    let texts = [&FORMATS[..], &[winding.as_str(); 3]].concat();
    fuzz::run("trajectories", 2000, |case| {
        let bytes = damage::text(case.pick(&texts), &mut case.dice);
        survives(case, bytes)
    });
}

#[test]
fn fuzzed_notes_and_walls_are_refused_or_give_finite_samples_and_densities() {
    let row = |step: u8| {
        format!("{},{},{},{},{step}0,c{},m,{step}.5\n", step % 3, step / 3, f32::from(step) / 8.0, step / 9, step / 5)
    };
    let table = format!("id,time,x,y,yaw,clip,model,stress\n{}", (0..24).map(row).collect::<String>());
    let area = "POLYGON ((-1 -1, 4 -1, 4 3, -1 3, -1 -1), (1 0.2, 2 0.2, 2 0.8, 1 0.2))\nLINESTRING (0 0, 1 1)";
    let walls = [area, "MULTIPOLYGON (((1 0.2, 2 0.2, 2 0.8, 1 0.2)), ((0 1.2, 3 1.2, 3 1.5, 0 1.2)))"];
    fuzz::run("notes", 1000, |case| {
        let mut texts = [table.as_bytes().to_vec(), case.pick(&walls).as_bytes().to_vec()];
        let damaged = &mut texts[case.dice.usize(..2)];
        *damaged = damage::text(String::from_utf8_lossy(damaged), &mut case.dice);
        let (path, columns) = (case.save("tracks", &texts[0]), Columns::default().with_value("stress"));
        let Ok(mut tracks) = Trajectories::load_columns(path, TrajectoryOptions::default(), &columns, drop) else {
            return false;
        };
        let has_walls = tracks.set_walls(&String::from_utf8_lossy(&texts[1])).is_ok();
        let (start, end) = tracks.span().into_inner();
        assert!(tracks.trails(start..=end, (end - start) / 7.0 + 0.1).flatten().all(|it| it.mover.yaw.is_finite()));
        let places = Vec::from_iter(tracks.positions(start.midpoint(end)).map(|(_, at)| at.extend(0.0)));
        assert!(densities(&places, 0..places.len(), tracks.walkable_area()).iter().all(|it| (0.33..=1e4).contains(it)));
        has_walls
    });
}

#[test]
fn fuzzed_databases_are_refused_or_give_finite_people() {
    let script = "CREATE TABLE metadata (key TEXT, value TEXT);
CREATE TABLE geometry (wkt TEXT);
CREATE TABLE trajectory_data (frame INTEGER, id INTEGER, pos_x REAL, pos_y REAL);
INSERT INTO metadata VALUES ('fps', '2');
INSERT INTO geometry VALUES ('MULTIPOLYGON (((0 0, 9 0, 9 9, 0 0), (2 1, 3 1, 3 2, 2 1)), ((0 0, 1 0, 1 1, 0 0)))');
INSERT INTO trajectory_data VALUES (0, 1, 0.5, 0), (1, 1, 1, 0), (4, 1, 1, 2), (1, 2, 3, 3);";
    fuzz::run("databases", 300, |case| {
        // Either what is stored is damaged, or the pages that hold it are.
        let in_values = case.dice.bool();
        let script = if in_values { damage::text(script, &mut case.dice) } else { script.into() };
        let path = case.save("whole.sqlite", "");
        let database = rusqlite::Connection::open(&path).unwrap();
        database.execute_batch("PRAGMA page_size = 512; PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF").unwrap();
        String::from_utf8_lossy(&script).lines().for_each(|line| drop(database.execute_batch(line)));
        drop(database);
        let whole = std::fs::read(path).unwrap();
        let bytes = if in_values { whole } else { damage::bytes(&whole, &mut case.dice) };
        survives(case, bytes)
    });
}
