mod events;
mod file;
mod gaits;
mod playback;
mod root_motion;
mod states;
mod time;

use glam::Affine3A;

use super::{Animator, ClipId, Graph, Play, PlaybackKind};
use crate::asset::{Character, Clip, Transform};
use crate::corpus;
use crate::pose::root_motion::in_place;
use crate::pose::track::{LAYER, ONE, Time, Track, phase_at, slot_clip, weight_at};

const OWNER: u32 = 7;

fn clip(index: u32) -> Play {
    Play::new(ClipId { owner: OWNER, index })
}

/// Clip `n` is named `cn`, and is `n` seconds long.
fn timed_clips() -> Character {
    let clips = (0..12).map(|n| Clip { name: format!("c{n}"), end: n as f32, ..Clip::default() }).collect();
    Character { clips, ..Character::default() }
}

const HUMANOID: &str = "humanoids/quaternius_ual/AnimationLibrary_Godot_Standard.gltf";
const KNIGHT: &str = "humanoids/kaykit/Knight.glb";

fn model(path: &str) -> Character {
    crate::load(corpus::path("models").join(path)).unwrap()
}

/// The joints in model space for some base tracks, straight from the source keys.
fn pose(character: &Character, tracks: &[Track]) -> Vec<Affine3A> {
    let (mut pose, mut sum) = (character.skeleton.rest_pose(), 0.0);
    for track in tracks.iter().filter(|track| track.weight > 0.0) {
        let (index, stilled) = slot_clip(track.clip).unwrap();
        let stilled = stilled.then(|| in_place(character, &character.clips[index]));
        let clip = stilled.as_ref().unwrap_or(&character.clips[index]);
        let time = f64::from(clip.start) + f64::from(track.phase) / ONE * f64::from(clip.seconds());
        sum += track.weight;
        for (mixed, own) in pose.iter_mut().zip(character.source_pose(clip, time).0) {
            let share = track.weight / sum;
            *mixed = Transform {
                translation: mixed.translation.lerp(own.translation, share),
                rotation: mixed.rotation.lerp(own.rotation, share),
                scale: mixed.scale.lerp(own.scale, share),
            };
        }
    }
    character.skeleton.to_model_space(&pose)
}

/// A animator with one actor, in slot 0.
struct Stage {
    animator: Animator,
}

impl Stage {
    fn new(character: &Character) -> Self {
        let mut animator = Animator::default();
        animator.set_kind(0, PlaybackKind::new(OWNER, character, None));
        animator.spawn(0, 0);
        Self { animator }
    }

    fn with_graph(character: &Character, graph: &Graph) -> Self {
        let mut animator = Animator::default();
        animator.set_kind(0, PlaybackKind::new(OWNER, character, Some(graph)));
        animator.spawn(0, 0);
        Self { animator }
    }

    /// Updates, and gives the state's name.
    fn state_at(&mut self, seconds: f64) -> String {
        self.update(seconds);
        self.animator.status(0).state.unwrap_or_default()
    }

    /// Updates, and gives each event's name and time in milliseconds.
    fn events_to(&mut self, seconds: f64) -> Vec<(String, i64)> {
        self.update(seconds);
        let crossings = self.animator.crossings().iter();
        crossings.map(|crossing| (crossing.name.to_string(), (crossing.time.seconds() * 1e3).round() as i64)).collect()
    }

    fn update(&mut self, seconds: f64) {
        self.animator.update(Time::from_seconds(seconds));
    }

    fn play(&mut self, seconds: f64, plays: &[Play], fade: f32) {
        self.animator.blend(0, plays, fade).unwrap();
        self.update(seconds);
    }

    /// The record's tracks, with their phases and weights at a time. A base track's weight is its share.
    fn tracks(&self, seconds: f64) -> Vec<Track> {
        let (time, tracks) = self.animator.tracks(0);
        let elapsed = Time::from_seconds(seconds).since(time);
        let sum: f32 = tracks.iter().filter(|t| t.flags & LAYER == 0).map(|t| weight_at(t, elapsed)).sum();
        let weight = |track: &Track| weight_at(track, elapsed) / if track.flags & LAYER == 0 { sum } else { 1.0 };
        tracks.iter().map(|track| Track { phase: phase_at(track, elapsed), weight: weight(track), ..*track }).collect()
    }

    /// Each track's clip, weight and phase, to three places.
    fn playing(&self, seconds: f64) -> Vec<(usize, f64, f64)> {
        let round = |value: f64| (value * 1e3).round() / 1e3;
        let describe = |track: Track| {
            (slot_clip(track.clip).unwrap().0, round(track.weight.into()), round(f64::from(track.phase) / ONE))
        };
        self.tracks(seconds).into_iter().map(describe).collect()
    }
}
