mod playback;

use super::{ClipId, Director, Play};
use crate::asset::{Character, Clip};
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

/// A director with one actor, in slot 0.
struct Stage {
    director: Director,
}

impl Stage {
    fn new(character: &Character) -> Self {
        let mut director = Director::default();
        director.add_kind(OWNER, character);
        director.spawn(0, 0);
        Self { director }
    }

    fn update(&mut self, seconds: f64) {
        self.director.update(Time::from_seconds(seconds));
    }

    fn play(&mut self, seconds: f64, plays: &[Play], fade: f32) {
        self.director.blend(0, plays, fade).unwrap();
        self.update(seconds);
    }

    /// The record's tracks, with their phases and weights at a time. A base track's weight is its share.
    fn tracks(&self, seconds: f64) -> Vec<Track> {
        let (time, tracks) = self.director.tracks(0);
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
