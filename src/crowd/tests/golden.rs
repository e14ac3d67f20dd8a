//! Palettes read back from each adapter against the CPU twin's, for seeded random skeletons, clips and records.

use fastrand::Rng;

use super::monkey::{EVERY_TRICK, Monkey, Trick};
use super::stage::{Stage, difference};
use crate::asset::{Channel, Character, Clip, Joint, Target, limits};
use crate::graph::{Layer, Play};
use crate::pose::random;
use crate::{ClipFormat, Placement};

/// Shares of a palette's largest number. Sampling, blending and FK differ only by rounding.
const TOLERANCE: f32 = 2e-5;
/// Look-at and IK use trigonometry, which WGSL allows an error of 2⁻¹¹, and a limb that is nearly straight magnifies it.
const SOLVED_TOLERANCE: f32 = 2e-3;

const DAY: f64 = 86_400.0;

fn compare(tricks: &[Trick], tolerance: f32) {
    for mut stage in Stage::each() {
        let mut monkey = Monkey::new(&mut stage.crowd, tricks.len() as u64);
        let (mut seconds, mut random) = (0.0, Rng::with_seed(1));
        for frame in 0..24 {
            stage.crowd.set_clip_format(if frame < 12 { ClipFormat::Float } else { ClipFormat::Packed }).unwrap();
            // Many changes make one upload, a few make several, and those between are scattered by a pass.
            monkey.meddle(&mut stage.crowd, tricks, [200, 15, 3][frame % 3]);
            seconds += if frame % 8 == 7 { 30.0 * DAY } else { 0.3 * random.f64() };
            let actors = monkey.actors();
            for (palette, actor) in stage.palettes(&actors, seconds).iter().zip(actors) {
                let off = difference(&stage.crowd.palette(actor).unwrap(), palette);
                assert!(off <= tolerance, "{:?}, frame {frame}, {actor:?}: off by {off}", stage.backend);
            }
        }
    }
}

#[test]
fn blended_tracks_match_the_twin() {
    compare(&[Monkey::blend], TOLERANCE);
}

#[test]
fn layers_and_supplied_poses_match_the_twin_as_actors_come_and_go_and_change_processor() {
    compare(&[Monkey::blend, Monkey::layer, Monkey::supply, Monkey::move_to_cpu, Monkey::replace], TOLERANCE);
}

#[test]
fn look_at_and_ik_match_the_twin_together_with_every_other_feature() {
    compare(EVERY_TRICK, SOLVED_TOLERANCE);
}

#[test]
fn skinned_vertices_are_where_the_source_keys_put_them() {
    for mut stage in Stage::each() {
        for seed in 0..4 {
            let character = random::character(seed, 20);
            let (kind, actor) = stage.cast(&character);
            let (clip, play) = (&character.clips[1], Play::new(stage.crowd.clip(kind, "#1").unwrap()));
            stage.crowd.actor(actor).unwrap().play(play.start_at(0.2), 0.0).unwrap();
            let vertices = stage.crowd.read_vertices(actor);
            stage.update(0.0);

            let (pose, morphs) = character.source_pose(clip, f64::from(clip.start) + 0.2);
            let palette = character.palette(&character.skeleton.to_model_space(&pose));
            let (vertices, size) = (vertices.wait().unwrap(), character.rest_bounds().extent().length());
            assert_eq!(vertices.len(), character.meshes[0].positions.len());
            for (vertex, expected) in vertices.into_iter().zip(character.meshes[0].skinned(&palette, &morphs)) {
                assert!(vertex.distance(expected) < 0.0005 * size, "{:?}: {vertex} for {expected}", stage.backend);
            }
        }
    }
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

#[test]
fn the_largest_skeleton_is_posed_to_its_last_joint_with_the_most_tracks() {
    let character = largest_character();
    for mut stage in Stage::each() {
        let (kind, simple) = stage.cast(&character);
        let full = stage.crowd.spawn(kind, Placement::default()).unwrap();
        let play = Play::new(stage.crowd.clip(kind, "all").unwrap());
        let plays: Vec<Play> = (0..8).map(|index| play.start_at(0.1 * f64::from(index))).collect();
        stage.crowd.actor(simple).unwrap().blend(&plays[..2], 0.0).unwrap();
        stage.crowd.actor(full).unwrap().blend(&plays, 0.0).unwrap();
        for (seconds, start) in [(0.0, 0), (0.1, 4)] {
            for index in 0..4 {
                stage
                    .crowd
                    .actor(full)
                    .unwrap()
                    .layer(index, Layer::add(plays[start + index].weight(0.2)), 1.0)
                    .unwrap();
            }
            stage.update(seconds);
        }
        for (palette, actor) in stage.palettes(&[simple, full], 0.5).iter().zip([simple, full]) {
            let off = difference(&stage.crowd.palette(actor).unwrap(), palette);
            assert!(off <= TOLERANCE, "{:?}: off by {off}", stage.backend);
        }
        assert_eq!(stage.crowd.director.tracks(full.slot).1.len(), crate::pose::track::TRACKS);
    }
}
