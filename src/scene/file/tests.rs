//! Scene files that are right, mistaken and damaged.

use std::path::Path;

use glam::DVec3;

use super::SceneFile;
use crate::Placement;
use crate::fuzz::{self, damage};
use crate::scene::{SceneError, Set, Walks};

const FILE: &str = r#"area = "POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0), (9 0.1, 9.2 0.1, 9.2 7.9, 9 7.9, 9 0.1))"
seed = 3
[places]
gate = { area = "POLYGON ((0 0, 3 0, 3 8, 0 8, 0 0))" }
exit = { area = "POLYGON ((7 0, 8 0, 8 2, 7 2, 7 0))", floor = 0 }
vault = { area = "POLYGON ((10 1, 11 1, 11 7, 10 7, 10 1))" }
desk = { line = "LINESTRING (8 7, 5 7)" }
[[walkers]]
count = 10
from = "gate"
to = ["exit", "vault"]
speed = [1, 1.6]
pairs = 0.5
[[walkers]]
count = 20
from = "gate"
route = [
  { queue = "desk", seconds = [1, 2] },
  { sit = "desk", seconds = 3 },
  { talk = "exit", seconds = 1 },
  { wander = "gate" },
]
start = 5
rate = 2
"#;

fn walks(text: &str) -> Result<Walks, SceneError> {
    SceneFile::parse(Path::new("hall.toml"), text)?.walks(None)
}

#[test]
fn people_start_in_their_place_at_their_times_with_their_speeds_and_partners() {
    let walkers = walks(FILE).unwrap().walkers;
    assert!(
        walkers.len() == 30
            && walkers.iter().all(|it| (0.2..3.0).contains(&it.position.x) && (-7.8..-0.2).contains(&it.position.z))
    );
    assert!(walkers[..10].iter().all(|it| it.delay == 0.0 && (1.0..1.6).contains(&it.speed)));
    let pairs = Vec::from_iter(walkers.windows(2).filter(|pair| pair[1].accompanies));
    assert!(
        pairs.len() == 2
            && pairs.iter().all(|it| it[0].speed == it[1].speed && it[0].position.distance(it[1].position) < 0.7)
    );
    assert!(
        walkers[10].delay == 5.0
            && walkers[10..].is_sorted_by_key(|it| it.delay)
            && (10.0..22.0).contains(&walkers[29].delay)
    );
    assert_ne!(walkers[0].position, walks(&FILE.replace("seed = 3", "seed = 4")).unwrap().walkers[0].position);
}

#[test]
fn a_mistake_names_its_line_and_its_remedy() {
    let mistakes = [
        ("seed = 3", "version = 2", 2, "Use a later one"),
        ("seed = 3", "sead = 3", 2, "`seed`"),
        ("seed = 3", "set = \"hall.glb\"", 1, "Keep one of the two"),
        ("seed = 3", "seats = \"none.csv\"", 2, "from the scene file's folder"),
        ("12 8, 0 8, 0 0),", "12 8, 0 8),", 1, "isn't closed"),
        ("12 0, 12 8,", "9000 0, 9000 8000,", 1, "at most 2 km²"),
        ("floor = 0", "floor = 3.5", 5, "There are floors at 0.00 m"),
        ("7 0, 8 0, 8 2, 7 2, 7 0", "7 -3, 8 -3, 8 -2, 7 -2, 7 -3", 5, "Move it onto the floor"),
        (", floor = 0", ", node = \"Desk\"", 5, "one of `area`, `line` and `node`"),
        ("(8 7, 5 7)", "(8 7, 5 9)", 7, "nobody can stand at"),
        ("LINESTRING", "POINT", 7, "Write it as"),
        ("count = 10", "count = 200", 9, "Make it larger"),
        ("count = 10", "count = 4000001", 9, "the limit is 4000000"),
        ("count = 10\nfrom = \"gate\"", "count = 10\nfrom = \"gates\"", 10, "Nearest: \"gate\""),
        ("[\"exit\", \"vault\"]", "\"vault\"", 11, "from \"gate\" to \"vault\": no route leads there"),
        ("[\"exit\", \"vault\"]", "\"desk\"", 11, "only for `queue` and `sit`"),
        ("[\"exit\", \"vault\"]", "[]", 11, "names no place"),
        ("[1, 1.6]", "[1.6, 1]", 12, "the least and the most"),
        ("[1, 1.6]", "nan", 12, "from 0.1 to 4 m/s"),
        (
            "\"gate\"\nto = [\"exit\", \"vault\"]",
            "[\"gate\", \"vault\"]\nto = \"exit\"",
            11,
            "from \"vault\" to \"exit\": no route",
        ),
        ("count = 10\nfrom = \"gate\"", "count = 10\nfrom = []", 10, "names no place"),
        ("pairs = 0.5", "pairs = 2", 13, "from 0 to 1"),
        ("queue = \"desk\"", "queue = \"exit\"", 18, "Give it `line"),
        (", seconds = 3", "", 19, "it needs `seconds`"),
        ("talk = \"exit\"", "go = \"exit\"", 20, "write `wait`"),
        ("{ talk = \"exit\", seconds = 1 }", "\"exit\"", 20, "such as { go ="),
        ("wander = \"gate\"", "wait = \"exit\"", 21, "room for about 8 people, and not 20"),
        ("rate = 2", "rate = 0", 24, "people a second"),
    ];
    for (from, to, line, remedy) in mistakes {
        assert_eq!(FILE.matches(from).count(), 1, "{from}");
        let message = walks(&FILE.replace(from, to)).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("\"hall.toml\", line {line}: ")) && message.contains(remedy),
            "{to}: {message}"
        );
    }
    assert!(walks("").unwrap_err().to_string().contains("Start it with `set"));
}

#[test]
fn a_node_is_the_floor_around_it_or_on_it_even_where_the_set_is_cut_away() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/station/any.toml");
    let station = crate::load(path.with_file_name("station.glb")).unwrap();
    let set = Set::of(String::new(), station, Placement::default(), Some(2.0)).unwrap();
    let starts = |place: &str| {
        let text =
            format!("set = \"station.glb\"\nplaces.here = {{ {place} }}\n[[walkers]]\ncount = 12\nfrom = \"here\"");
        let walks = SceneFile::parse(&path, &text)?.walks(Some(&set))?;
        Ok::<_, SceneError>(Vec::from_iter(walks.walkers.iter().map(|walker| walker.position)))
    };
    let is_by_the_desk =
        |at: &DVec3| at.x < 2.6 && (-10.0..-2.0).contains(&at.z) && (at.x > 1.8 || !(-9.0..-3.0).contains(&at.z));
    assert!(starts("node = \"Desk\"").unwrap().iter().all(|at| is_by_the_desk(at) && at.y < 0.1));
    assert!(starts("node = \"Gallery\", floor = 3.4").unwrap().iter().all(|at| at.y > 3.0));
    assert!(starts("node = \"Dask\"").unwrap_err().to_string().contains("Nearest: \"Desk\""));
}

#[test]
fn fuzzed_scene_files_are_refused_or_walk() {
    use crate::sim::{Simulation, SimulationOptions};
    let stage = crate::crowd::tests::stage::Stage::new();
    fuzz::run("scene_files", 600, |case| {
        let bytes = damage::text(FILE, &mut case.dice);
        case.save("scene.toml", &bytes);
        let Ok(Walks { routes, walkers, .. }) = walks(&crate::decode_text(&bytes)) else { return false };
        let options = SimulationOptions { processor: crate::Processor::Cpu, ..Default::default() };
        let mut simulation = Simulation::new(stage.crowd.pipelines(), routes, options).unwrap();
        walkers.into_iter().take(500).try_for_each(|walker| simulation.add(walker).map(drop)).unwrap();
        let mut encoder = stage.gpu.0.create_command_encoder(&Default::default());
        while !simulation.advance(&mut encoder, 12.0).unwrap() {}
        assert!(simulation.walkers.iter().all(|walker| walker.position.is_finite() && walker.facing.is_normalized()));
        true
    });
}
