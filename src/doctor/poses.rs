//! Palettes read back from the device against the CPU twin's, for seeded random skeletons, clips and records.

use fastrand::Rng;
use glam::Affine3A;

use super::Failure;
use super::harness::{crowd_in_full_detail, require, submit_update};
use super::monkey::{EVERY_TRICK, Monkey, Trick};
use crate::asset::{Channel, Character, Clip, Joint, Target, limits};
use crate::bake::ClipFormat;
use crate::crowd::{ActorId, Crowd, Placement};
use crate::gpu::Pipelines;
use crate::graph::{Layer, Play};
use crate::pose::random;
use crate::pose::track::TRACKS;

/// Shares of a palette's largest number. Sampling, blending and FK differ only by rounding.
const TOLERANCE: f32 = 2e-5;
/// A limb that is nearly straight magnifies the rounding of look-at and IK.
const SOLVED_TOLERANCE: f32 = 2e-3;
/// Of a character's size: what baking may move its skin by.
const VERTEX_TOLERANCE: f32 = 0.0005;

const DAY: f64 = 86_400.0;

/// The largest difference between two palettes' numbers, as a share of the largest number. Infinite if any is NaN.
pub(crate) fn difference(a: &[Affine3A], b: &[Affine3A]) -> f32 {
    let numbers = |palette: &[Affine3A]| palette.iter().flat_map(Affine3A::to_cols_array).collect::<Vec<_>>();
    let (a, b) = (numbers(a), numbers(b));
    if a.len() != b.len() || !a.iter().chain(&b).all(|number| number.is_finite()) {
        return f32::INFINITY;
    }
    let largest = a.iter().fold(1.0_f32, |largest, number| largest.max(number.abs()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs() / largest).fold(0.0, f32::max)
}

fn compare_palettes(crowd: &mut Crowd, actors: &[ActorId], seconds: f64, tolerance: f32) -> Result<(), Failure> {
    let readbacks: Vec<_> = actors.iter().map(|&actor| crowd.read_palette(actor)).collect();
    submit_update(crowd, seconds, &[])?;
    for (readback, &actor) in readbacks.into_iter().zip(actors) {
        let off = difference(&crowd.palette(actor)?, &readback.wait()?);
        require(off <= tolerance, || {
            format!(
                "at {seconds:.2} s, actor {}'s palette is off by {off:.1e}, and {tolerance:.0e} is allowed",
                actor.slot
            )
        })?;
    }
    Ok(())
}

fn compare_after(pipelines: &Pipelines, tricks: &[Trick], tolerance: f32) -> Result<(), Failure> {
    let crowd = &mut crowd_in_full_detail(pipelines)?;
    let mut monkey = Monkey::new(crowd, tricks.len() as u64)?;
    let (mut seconds, mut random) = (0.0, Rng::with_seed(1));
    for frame in 0..24 {
        crowd.set_clip_format(if frame < 12 { ClipFormat::Float } else { ClipFormat::Packed })?;
        // Many changes make one upload, a few make several, and those between are scattered by a pass.
        monkey.meddle(crowd, tricks, [200, 15, 3][frame % 3])?;
        seconds += if frame % 8 == 7 { 30.0 * DAY } else { 0.3 * random.f64() };
        compare_palettes(crowd, &monkey.actors(), seconds, tolerance)?;
    }
    Ok(())
}

pub(super) fn blends(pipelines: &Pipelines) -> Result<(), Failure> {
    compare_after(pipelines, &[Monkey::blend], TOLERANCE)
}

/// Actors also come and go, and change processor.
pub(super) fn layers(pipelines: &Pipelines) -> Result<(), Failure> {
    let tricks = [Monkey::blend, Monkey::layer, Monkey::supply, Monkey::move_to_cpu, Monkey::replace];
    compare_after(pipelines, &tricks, TOLERANCE)
}

/// In a crowd with no supplied pose, which takes another build, and then together with every other feature.
pub(super) fn goals(pipelines: &Pipelines) -> Result<(), Failure> {
    compare_after(pipelines, &[Monkey::blend, Monkey::layer, Monkey::steer, Monkey::ride], SOLVED_TOLERANCE)?;
    compare_after(pipelines, EVERY_TRICK, SOLVED_TOLERANCE)
}

/// Against the source's own keys. With no morphs, a vertex of up to four influences is stored in the usual way.
pub(super) fn vertices(pipelines: &Pipelines) -> Result<(), Failure> {
    let crowd = &mut crowd_in_full_detail(pipelines)?;
    for seed in 0..6 {
        let mut character = random::character(seed, 20);
        character.meshes[0].morph_targets.retain(|_| seed < 4);
        let kind = crowd.add_character(&character)?;
        let (actor, play) = (crowd.spawn(kind, Placement::default())?, Play::new(crowd.clip(kind, "#1")?));
        crowd.actor(actor)?.play(play.start_at(0.2), 0.0)?;
        let vertices = crowd.read_vertices(actor);
        submit_update(crowd, 0.0, &[])?;

        let (clip, mesh) = (&character.clips[1], &character.meshes[0]);
        let (pose, morphs) = character.source_pose(clip, f64::from(clip.start) + 0.2);
        let palette = character.palette(&character.skeleton.to_model_space(&pose));
        let (vertices, size) = (vertices.wait()?, character.rest_bounds().extent().length());
        require(vertices.len() == mesh.positions.len(), || format!("{} vertices came back", vertices.len()))?;
        for (vertex, expected) in vertices.into_iter().zip(mesh.skinned(&palette, &morphs)) {
            let is_near = vertex.distance(expected) < VERTEX_TOLERANCE * size;
            require(is_near, || format!("a vertex is at {vertex}, and should be at {expected}"))?;
        }
    }
    Ok(())
}

/// The bushiest skeleton at the limit, with every channel animated.
fn largest_character() -> Character {
    let (mut character, random) = (random::character(7, limits::JOINTS), &mut Rng::with_seed(7));
    for (index, Joint { parent, .. }) in character.skeleton.joints.iter_mut().enumerate() {
        *parent = index.checked_sub(1).map(|below| below / 2);
    }
    let targets = (0..limits::JOINTS).flat_map(|j| [Target::Rotation(j), Target::Translation(j), Target::Scale(j)]);
    let channels: Vec<Channel> = targets.map(|target| random::channel(random, target, vec![0.0, 1.0])).collect();
    character.clips = vec![Clip::new("all", channels)];
    character
}

/// It must be posed to its last joint, with the most tracks.
pub(super) fn largest_skeleton(pipelines: &Pipelines) -> Result<(), Failure> {
    let crowd = &mut crowd_in_full_detail(pipelines)?;
    let kind = crowd.add_character(&largest_character())?;
    let (simple, full) = (crowd.spawn(kind, Placement::default())?, crowd.spawn(kind, Placement::default())?);
    let play = Play::new(crowd.clip(kind, "all")?);
    let plays: Vec<Play> = (0..8).map(|index| play.start_at(0.1 * f64::from(index))).collect();
    crowd.actor(simple)?.blend(&plays[..2], 0.0)?;
    crowd.actor(full)?.blend(&plays, 0.0)?;
    for (seconds, start) in [(0.0, 0), (0.1, 4)] {
        for index in 0..4 {
            crowd.actor(full)?.layer(index, Layer::add(plays[start + index].weight(0.2)), 1.0)?;
        }
        submit_update(crowd, seconds, &[])?;
    }
    compare_palettes(crowd, &[simple, full], 0.5, TOLERANCE)?;
    let tracks = crowd.actors.animator.tracks(full.slot).1.len();
    require(tracks == TRACKS, || format!("the actor had only {tracks} tracks"))
}
