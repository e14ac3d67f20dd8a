//! One actor's playback, and the changes that it takes.

use std::ops::Range;

use super::kind::Kind;
use super::mixer::{BASE, Mixer, Tag};
use super::{Layer, Play};
use crate::pose::track::{Time, Track, slot_clip};

/// A checked request. Its lists are in the queue's [`Arguments`].
pub(super) enum Change {
    Blend { plays: Range<u32> },
    Weights { weights: Range<u32> },
    Rate(f32),
    Layer { lane: u8, layer: u32 },
    LayerWeight { lane: u8, weight: f32 },
    ClearLayer { lane: u8 },
}

/// What is too large for a [`Change`].
#[derive(Default)]
pub(super) struct Arguments {
    pub plays: Vec<Play>,
    pub weights: Vec<f32>,
    pub layers: Vec<Layer>,
}

impl Arguments {
    pub fn clear(&mut self) {
        self.plays.clear();
        self.weights.clear();
        self.layers.clear();
    }
}

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub mixer: Mixer,
}

impl Actor {
    pub fn new(time: Time) -> Self {
        Self { mixer: Mixer::at_rest(time) }
    }

    /// When something next happens of its own accord.
    pub fn next_due(&self) -> Time {
        self.mixer.next_drop()
    }

    /// Does all that is due, each at its own time. Says whether the tracks were rewritten.
    pub fn catch_up(&mut self, now: Time) -> bool {
        let rewritten = self.next_due() <= now;
        while self.next_due() <= now {
            self.mixer.advance(self.next_due());
        }
        rewritten
    }

    pub fn apply(&mut self, kind: &Kind, change: &Change, fade: f32, arguments: &Arguments) {
        let mixer = &mut self.mixer;
        match *change {
            Change::Blend { ref plays } => {
                let plays = &arguments.plays[plays.start as usize..plays.end as usize];
                mixer.release(BASE);
                for (play, member) in plays.iter().zip(0..) {
                    mixer.add(kind.track(play), Tag { member: Some(member), wanted: play.weight, ..Tag::default() });
                }
                mixer.settle(BASE, fade);
            }
            Change::Weights { ref weights } => {
                for (member, _, tag) in mixer.members(BASE) {
                    tag.wanted = arguments.weights[weights.start as usize + member];
                }
                mixer.reweigh(BASE, fade);
            }
            Change::Rate(rate) => {
                for (_, track, _) in mixer.members(BASE) {
                    track.rate = slot_clip(track.clip).map_or(0.0, |(clip, _)| kind.clips[clip].cycles_a_second(rate));
                }
            }
            Change::Layer { lane, layer } => {
                let Layer { play, mode, mask } = arguments.layers[layer as usize];
                let track = kind.track(&play);
                let track = Track { flags: track.flags | mode, mask: mask.map_or(0, |mask| mask.index), ..track };
                mixer.release(lane);
                mixer.add(track, Tag { lane, member: Some(0), wanted: play.weight, ..Tag::default() });
                mixer.settle(lane, fade);
            }
            Change::LayerWeight { lane, weight } => {
                mixer.members(lane).for_each(|(_, _, tag)| tag.wanted = weight);
                mixer.reweigh(lane, fade);
            }
            Change::ClearLayer { lane } => {
                mixer.release(lane);
                mixer.settle(lane, fade);
            }
        }
    }
}
