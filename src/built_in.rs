//! The people that ship with the crate. `scripts/make-assets` writes their files.

use crate::asset::Character;
use crate::import::load_bytes;

macro_rules! embed {
    ($($seed:literal),*) => {
        [$(($seed, include_bytes!(concat!("../assets/people/person-", $seed, ".glb")))),*]
    };
}

/// Each person's seed and file. Between them they have every top, most hair styles, and a spread of builds.
static PEOPLE: [(u64, &[u8]); 8] = embed![3, 4, 5, 7, 12, 16, 32, 38];

/// The eight built-in people, of several builds and heights. They are the same on every machine.
///
/// | They have | Named |
/// |---|---|
/// | Clips | `idle`, `walk`, `run`, `strafe_left`, `strafe_right`, `walk_back`, `wave`, `cheer`, `hit`, `death`, `talk`, `sit` |
/// | Events | `footstep` |
/// | Joints | `Hips`, `Spine`, `Chest`, `Neck`, `Head`, and after `Left` or `Right`: `Shoulder`, `Arm`, `ForeArm`, `Hand`, `UpLeg`, `Leg`, `Foot`, `ToeBase` |
/// | Materials | As [`colours`](crate::creature::colours) lists them |
#[expect(clippy::expect_used, reason = "the files are a part of the crate, and a test loads each")]
pub fn people() -> Vec<Character> {
    PEOPLE.iter().map(|(seed, glb)| load_bytes(&format!("person-{seed}.glb"), glb).expect("it is built in")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Other platforms round sines differently, and simplification turns that into other triangles.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    #[test]
    fn the_files_are_what_their_seeds_make() {
        use crate::creature::{Plan, generate};

        for (seed, glb) in PEOPLE {
            let fresh = crate::to_glb(&generate(Plan::Person, seed)).unwrap();
            assert!(fresh == glb, "person-{seed}.glb is out of date: run scripts/make-assets");
        }
    }

    #[test]
    fn each_file_loads_cleanly_and_goes_at_the_stated_speeds() {
        for (_, glb) in PEOPLE {
            let person = load_bytes("person.glb", glb).unwrap();
            assert_eq!(person.warnings, [""; 0]);
            for (name, speed) in [("idle", 0.0), ("walk", 1.8), ("run", 3.1), ("strafe_left", 1.0), ("walk_back", 1.2)]
            {
                let measured = crate::clip_speeds(&person).unwrap()[person.find_clip(name).unwrap()];
                assert!((measured - speed).abs() < 0.03, "{name}: {measured}");
            }
        }
    }

    #[test]
    fn the_people_differ_in_height() {
        let heights: Vec<f32> = people().iter().map(|person| person.rest_bounds().max.y).collect();
        assert!(
            heights.iter().any(|&height| height < 1.7) && heights.iter().any(|&height| height > 1.85),
            "{heights:?}"
        );
    }
}
