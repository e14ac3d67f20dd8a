//! What must hold for every seed. Making a character takes most of the time, so each goes through all the checks.

use glam::Vec3;

use super::{SAMPLES, contacts, placed, rest_places, toes};
use crate::asset::{Character, Clip};
use crate::creature::{Plan, generate};
use crate::to_glb;

#[test]
fn two_hundred_people_are_sound() {
    check_seeds(Plan::Person);
}

#[test]
fn two_hundred_quadrupeds_are_sound() {
    check_seeds(Plan::Quadruped);
}

#[test]
fn two_hundred_hexapods_are_sound() {
    check_seeds(Plan::Hexapod);
}

#[test]
fn two_hundred_random_creatures_are_sound() {
    check_seeds(Plan::Random);
}

fn check_seeds(plan: Plan) {
    for seed in (0..199).chain([u64::MAX]) {
        let character = generate(plan, seed);

        assert!(
            to_glb(&character).unwrap() == to_glb(&generate(plan, seed)).unwrap(),
            "{} differs from itself",
            character.name
        );
        let triangles: usize = character.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
        assert!((2000..8000).contains(&triangles), "{} has {triangles} triangles", character.name);
        weights_sum_to_one(&character);
        no_leg_moves_another(&character);
        stands_on_the_origin(&character);
        for clip in &character.clips {
            if clip.name != "death" {
                ends_as_it_starts(&character, clip);
            }
            feet_stay_above_the_ground(&character, clip);
            planted_feet_do_not_slide(&character, clip, plan);
        }
    }
}

fn weights_sum_to_one(character: &Character) {
    for influences in character.meshes.iter().flat_map(|mesh| &mesh.influences) {
        assert!((influences.weights[..4].iter().sum::<f32>() - 1.0).abs() < 1e-5, "{}", character.name);
    }
}

/// A vertex that mostly follows a shin or a foot has no weight on any other leg.
fn no_leg_moves_another(character: &Character) {
    let toes = toes(character);
    let leg = |joint: usize| toes.iter().copied().find(|&toe| (toe - 3..=toe).contains(&joint));
    for influences in character.meshes.iter().flat_map(|mesh| &mesh.influences) {
        let owner = usize::from(influences.bindings[0]);
        if let Some(toe) = leg(owner).filter(|toe| owner > toe - 3) {
            let own = influences.iter().all(|(joint, _)| leg(joint).is_none_or(|other| other == toe));
            assert!(own, "{}: {influences:?}", character.name);
        }
    }
}

fn stands_on_the_origin(character: &Character) {
    let (rest, toes) = (rest_places(character), toes(character));
    let middle = toes.iter().map(|&toe| rest[toe - 1]).sum::<Vec3>() / toes.len() as f32;
    assert!(middle.x.abs() < 1e-5 && middle.z.abs() < 0.08, "{}: {middle}", character.name);
    assert!((0.0..0.006).contains(&character.rest_bounds().min.y), "{}", character.name);
}

/// The pose is the same, and no joint changes its velocity more across the seam than some joint does elsewhere.
fn ends_as_it_starts(character: &Character, clip: &Clip) {
    let closed = clip.channels.iter().all(|channel| channel.values.first() == channel.values.last());
    assert!(closed, "{} {} doesn't end as it starts", character.name, clip.name);
    let keys = clip.channels.iter().map(|channel| channel.times.len() - 1).max().unwrap();
    let frames: Vec<_> = (0..keys + 2).map(|key| placed(character, clip, (key % keys) as f32 / keys as f32)).collect();
    let jolts = frames.windows(3).map(|three| {
        let jolt = |joint: usize| {
            three[0][joint].translation + three[2][joint].translation - 2.0 * three[1][joint].translation
        };
        (0..three[0].len()).map(|joint| jolt(joint).length()).fold(0.0, f32::max)
    });
    let jolts: Vec<f32> = jolts.collect();
    let elsewhere = jolts[..keys - 1].iter().copied().fold(0.0, f32::max);
    assert!(
        clip.name == "hit" || jolts[keys - 1] < 1.5 * elsewhere,
        "{} {} jerks as it loops",
        character.name,
        clip.name
    );
}

fn feet_stay_above_the_ground(character: &Character, clip: &Clip) {
    let vertices = character.meshes.iter().flat_map(|mesh| mesh.positions.iter().zip(&mesh.influences));
    let feet: Vec<_> = vertices.filter(|(position, _)| position.y < 0.1).collect();
    // Each key, and half way to the next, where the error is greatest.
    let samples = 2 * clip.channels.iter().map(|channel| channel.times.len() - 1).max().unwrap();
    for phase in (0..=samples).map(|at| at as f32 / samples as f32) {
        let palette = character.palette(&placed(character, clip, phase));
        for (position, influences) in &feet {
            let mut height = 0.0;
            for slot in 0..4 {
                height += influences.weights[slot]
                    * palette[usize::from(influences.bindings[slot])].transform_point3(**position).y;
            }
            assert!(height >= 0.0, "{} {} at {phase}: {position} is at {height}", character.name, clip.name);
        }
    }
}

fn planted_feet_do_not_slide(character: &Character, clip: &Clip, plan: Plan) {
    let contacts = contacts(character, clip);
    let planted = |foot: usize| contacts[foot].iter().flatten().copied();
    let ground = match (clip.name.as_str(), plan) {
        ("idle" | "wave" | "hit" | "talk" | "sit", _) => {
            let still =
                contacts.iter().flatten().all(|velocity| velocity.is_some_and(|velocity| velocity.length() < 0.03));
            return assert!(still, "{} shuffles in {}", character.name, clip.name);
        }
        ("cheer" | "death", _) => return,
        ("walk", Plan::Person) => Vec3::Z * -1.8,
        ("run", Plan::Person) => Vec3::Z * -3.1,
        ("walk_back", _) => Vec3::Z * 1.2,
        ("strafe_left", _) => Vec3::NEG_X,
        ("strafe_right", _) => Vec3::X,
        // A creature has its own pace, on which all of its feet must agree.
        _ => Vec3::NEG_Z * planted(0).map(Vec3::length).sum::<f32>() / planted(0).count() as f32,
    };
    for foot in 0..contacts.len() {
        let count = planted(foot).count();
        let slide =
            planted(foot).map(|velocity| velocity.distance(ground)).sum::<f32>() / count as f32 / ground.length();
        assert!(count > SAMPLES / 5, "{} {}: foot {foot} is hardly planted", character.name, clip.name);
        assert!(slide < 0.05, "{} {}: foot {foot} slides by {slide}", character.name, clip.name);
    }
}
