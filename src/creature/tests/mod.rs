//! Measures generated characters by their vertices and keys alone, as an engine that loaded them would.

mod anatomy;
mod seeds;

use glam::{Affine3A, Vec3};

use crate::asset::{Character, Clip};

/// Every joint in model space, at a share of a clip's length.
fn placed(character: &Character, clip: &Clip, phase: f32) -> Vec<Affine3A> {
    character.skeleton.to_model_space(&character.source_pose(clip, (phase * clip.end).into()).0)
}

fn rest_places(character: &Character) -> Vec<Vec3> {
    let placed = character.skeleton.to_model_space(&character.skeleton.rest_pose());
    placed.iter().map(|joint| joint.translation.into()).collect()
}

/// The joints at the balls of the feet: in pairs from the front, left first.
fn toes(character: &Character) -> Vec<usize> {
    let joints = &character.skeleton.joints;
    (0..joints.len()).filter(|&joint| joints[joint].name.contains("ToeBase")).collect()
}

fn clip<'a>(character: &'a Character, name: &str) -> &'a Clip {
    character.clips.iter().find(|clip| clip.name == name).unwrap()
}

/// Samples in a cycle. It is prime, so that they fall all over the spaces between keys.
const SAMPLES: usize = 149;

/// For each foot and each sample, its velocity until the next if it is planted: within 2 mm of its height at rest.
fn contacts(character: &Character, clip: &Clip) -> Vec<Vec<Option<Vec3>>> {
    let frames: Vec<_> = (0..=SAMPLES).map(|at| placed(character, clip, at as f32 / SAMPLES as f32)).collect();
    let rest = rest_places(character);
    let track = |toe: usize| {
        let steps = frames.windows(2).map(|pair| (pair[0][toe].translation, pair[1][toe].translation));
        let velocities = steps.map(|(from, to)| {
            (from.y.max(to.y) < rest[toe].y + 0.002)
                .then(|| Vec3::from(to - from).with_y(0.0) * SAMPLES as f32 / clip.end)
        });
        velocities.collect()
    };
    toes(character).into_iter().map(track).collect()
}
