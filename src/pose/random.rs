//! Seeded random characters, for the doctor and the tests: any hierarchy, any scale, and every kind of key.

use fastrand::Rng;
use glam::{Quat, Vec3, Vec4};

use crate::asset::{
    Binding, Channel, Character, Clip, Influences, Interpolation, Joint, Material, Mesh, Morph, MorphTarget, Target,
    Transform,
};

pub(crate) fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

pub(crate) fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| between(random, -1.0, 1.0)))
}

pub(crate) fn rotation(random: &mut Rng) -> Quat {
    Quat::from_vec4(vector(random).extend(between(random, -1.0, 1.0)).normalize())
}

/// Mostly 1. Otherwise uneven, and sometimes mirrored.
fn scale(random: &mut Rng) -> Vec3 {
    match random.u8(..12) {
        0 => Vec3::new(-1.0, 1.0, 1.0),
        1 | 2 => 1.0 + 0.25 * vector(random),
        _ => Vec3::ONE,
    }
}

pub(crate) fn transform(random: &mut Rng) -> Transform {
    Transform { translation: 0.4 * vector(random), rotation: rotation(random), scale: scale(random) }
}

pub(crate) fn character(seed: u64, joints: usize) -> Character {
    let random = &mut Rng::with_seed(seed);
    let mut character = Character { name: format!("random {seed}"), ..Character::default() };
    for joint in 0..joints {
        let parent = match random.u8(..16) {
            _ if joint == 0 => None,
            0 if joint > 8 => None,
            1..6 if joint > 8 => Some(random.usize(..joint)),
            _ => Some(joint - 1),
        };
        character.skeleton.joints.push(Joint::new(format!("joint {joint}."), parent, transform(random)));
    }
    // Some joints have no binding, and some have two.
    for joint in (0..joints).flat_map(|joint| vec![joint; [1, 0, 1, 2, 1][joint % 5]]) {
        character.bindings.push(Binding { joint, inverse_bind: transform(random).to_affine() });
    }
    random.shuffle(&mut character.bindings);
    let morph = |index: usize| Morph { name: format!("morph {index}"), joint: index / 4 % joints, rest: random.f32() };
    character.morphs = (0..5).map(morph).collect();
    character.materials.push(Material::default());
    character.meshes.push(mesh(random, character.bindings.len()));
    character.clips = (0..4).map(|index| clip(random, &character, index)).collect();
    character
}

fn mesh(random: &mut Rng, bindings: usize) -> Mesh {
    let count = 3 * bindings;
    let mut vectors = |size: f32| (0..count).map(|_| size * vector(random)).collect::<Vec<_>>();
    let positions = vectors(0.3);
    let morph_targets = (0..5).map(|morph| MorphTarget { morph, positions: vectors(0.05), normals: vec![] }).collect();
    let influences = |vertex: usize| {
        let weights: [f32; 8] = std::array::from_fn(|index| if index <= vertex % 8 { 0.1 + random.f32() } else { 0.0 });
        Influences {
            bindings: std::array::from_fn(|index| ((vertex / 3 + index) % bindings) as u16),
            weights: weights.map(|weight| weight / weights.iter().sum::<f32>()),
        }
    };
    let influences = (0..count).map(influences).collect();
    Mesh { positions, influences, morph_targets, indices: (0..count as u32).collect(), ..Mesh::default() }
}

fn clip(random: &mut Rng, character: &Character, index: usize) -> Clip {
    let (start, seconds) = (between(random, 0.0, 2.0), between(random, 0.3, 3.0));
    let of_joint =
        |joint| [(Target::Rotation(joint), 0.8), (Target::Translation(joint), 0.25), (Target::Scale(joint), 0.15)];
    let morphs = (0..character.morphs.len()).map(|morph| (Target::Morph(morph), 0.5));
    let targets = (0..character.skeleton.joints.len()).flat_map(of_joint).chain(morphs);
    let mut channels = Vec::new();
    for (target, chance) in targets {
        if random.f32() < chance {
            // The first clip's keys are at any times, and the others' are on some frames of 24.
            let time = |_| if index == 0 { random.f32() } else { f32::from(random.u8(..=24)) / 24.0 };
            let mut times: Vec<f32> =
                (0..1 + channels.len() % 5).map(time).map(|share| start + seconds * share).collect();
            times.sort_by(f32::total_cmp);
            times.dedup_by(|a, b| *a - *b < 0.02 * seconds);
            channels.push(channel(random, target, times));
        }
    }
    Clip::new(format!("clip {index}"), channels)
}

pub(crate) fn channel(random: &mut Rng, target: Target, times: Vec<f32>) -> Channel {
    let interpolation = [Interpolation::Step, Interpolation::Cubic].get(random.usize(..5)).copied();
    let interpolation = interpolation.unwrap_or(Interpolation::Linear);
    let (centre, mut values) = (rotation(random), Vec::new());
    for _ in &times {
        let value: Vec4 = match target {
            Target::Rotation(_) => (centre * Quat::from_scaled_axis(vector(random))).into(),
            Target::Translation(_) => (0.4 * vector(random)).extend(0.0),
            Target::Scale(_) => (1.0 + 0.25 * vector(random)).extend(0.0),
            Target::Morph(_) => Vec4::X * random.f32(),
        };
        let slope = 0.3 * vector(random).extend(0.0);
        values.extend(if interpolation == Interpolation::Cubic { vec![slope, value, -slope] } else { vec![value] });
    }
    Channel { target, interpolation, times, values }
}
