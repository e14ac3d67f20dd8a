//! The requests that an actor takes, and what each does to it.

use std::ops::Range;

use super::actor::{Actor, Context};
use super::mixer::{BASE, Tag, at_tempo};
use super::snapshot::Playback;
use crate::graph::{Layer, Play, RootMotion};
use crate::pose::track::{Time, Track};

/// A checked request. Ranges and large values are in the queue's [`Arguments`].
pub(super) enum Change {
    Blend {
        plays: Range<u32>,
    },
    Weights {
        weights: Range<u32>,
    },
    Rate(f32),
    BaseRate(f32),
    Phase(u32),
    Layer {
        lane: u8,
        layer: u32,
    },
    LayerWeight {
        lane: u8,
        weight: f32,
    },
    ClearLayer {
        lane: u8,
    },
    RootMotion(Option<RootMotion>),
    Set {
        parameter: u8,
        value: f32,
    },
    Trigger {
        parameter: u8,
    },
    Enter {
        state: u16,
    },
    Listen(bool),
    /// Nothing but a step of root motion, which follows any change.
    Step,
    /// Root motion starts again from here.
    Teleport,
    Restore {
        snapshot: u32,
    },
}

/// What is too large for a [`Change`].
#[derive(Default)]
pub(super) struct Arguments {
    pub plays: Vec<Play>,
    pub weights: Vec<f32>,
    pub layers: Vec<Layer>,
    pub snapshots: Vec<Playback>,
}

impl Arguments {
    pub fn clear(&mut self) {
        self.plays.clear();
        self.weights.clear();
        self.layers.clear();
        self.snapshots.clear();
    }
}

impl Actor {
    /// The actor must have been observed up to this time, and be concluded after its last change.
    pub fn apply(&mut self, context: &Context, time: Time, change: &Change, fade: f32, arguments: &Arguments) {
        match *change {
            Change::Set { parameter, value } => self.in_graph(context, time, |graph, stage| {
                graph.sought.take_if(|_| !stage.fresh);
                graph.set(parameter, value);
            }),
            Change::Trigger { parameter } => self.in_graph(context, time, |graph, stage| {
                graph.sought.take_if(|_| !stage.fresh);
                graph.trigger(parameter);
            }),
            Change::Enter { state } => {
                self.set_tempo(self.progress.as_ref().map_or(1.0, |graph| graph.layer_tempo), time);
                self.mixer.cut_off(BASE);
                self.in_graph(context, time, |graph, stage| {
                    graph.sought = None;
                    graph.enter(stage, BASE, state, fade);
                });
            }
            Change::Rate(rate) => {
                // The base may take new weights along with its rate, so its fades mustn't be stretched meanwhile.
                if rate != 0.0 {
                    self.set_tempo(rate.abs(), time);
                }
                self.apply(context, time, &Change::BaseRate(rate), fade, arguments);
                self.set_tempo(rate.abs(), time);
                self.progress.iter_mut().filter(|it| it.state().is_some()).for_each(|it| it.layer_tempo = rate.abs());
            }
            Change::BaseRate(rate) if self.follows_graph() => {
                self.in_graph(context, time, |graph, stage| graph.set_tempo(stage, rate));
            }
            Change::Phase(phase) if self.follows_graph() => {
                self.mixer.advance(time);
                self.in_graph(context, time, |graph, stage| {
                    graph.seek(stage, phase);
                    graph.sought = Some(phase);
                });
            }
            Change::Listen(listens) => self.heard = listens.then_some(time),
            Change::Step => {}
            Change::Teleport => self.drive = None,
            Change::Restore { snapshot } => arguments.snapshots[snapshot as usize].restore(self, time),
            _ => {
                self.mixer.advance(time);
                if matches!(change, Change::Blend { .. }) {
                    self.set_tempo(1.0, time);
                }
                self.rewrite(context, change, fade, arguments);
            }
        }
    }

    fn set_tempo(&mut self, tempo: f32, time: Time) {
        if tempo != self.mixer.tempo {
            self.mixer.advance(time);
            self.mixer.set_tempo(tempo);
            self.progress.iter_mut().for_each(|graph| graph.set_paused(tempo == 0.0, time));
        }
    }

    /// Makes a change to the tracks themselves.
    fn rewrite(&mut self, context: &Context, change: &Change, fade: f32, arguments: &Arguments) {
        let (kind, mixer) = (context.kind, &mut self.mixer);
        match *change {
            Change::Blend { ref plays } => {
                self.progress.iter_mut().for_each(|graph| graph.suspend());
                mixer.cut_off(BASE);
                mixer.release(BASE);
                for (play, member) in arguments.plays[plays.start as usize..plays.end as usize].iter().zip(0..) {
                    mixer.add(kind.track(play), Tag::member(BASE, member, play.weight, play.root_motion));
                }
                mixer.settle(BASE, fade);
            }
            Change::Weights { ref weights } => {
                for (member, _, tag) in mixer.members(BASE) {
                    tag.wanted = arguments.weights[weights.start as usize + member];
                }
                mixer.just_begun |= 1 << BASE;
                mixer.reweigh(BASE, fade);
            }
            Change::BaseRate(rate) => {
                for (_, track, _) in mixer.members(BASE) {
                    track.rate = kind.clip_of(track).map_or(0.0, |(_, clip)| clip.cycles_a_second(rate));
                }
            }
            Change::Phase(phase) => mixer.members(BASE).for_each(|(_, track, _)| track.phase = phase),
            Change::Layer { lane, layer } => {
                let Layer { play, mode, mask } = arguments.layers[layer as usize];
                let track = kind.track(&play);
                let track = Track { flags: track.flags | mode, mask: mask.map_or(0, |mask| mask.index), ..track };
                let tag = Tag { rate: track.rate, ..Tag::member(lane, 0, play.weight, play.root_motion) };
                mixer.cut_off(lane);
                mixer.release(lane);
                mixer.add(Track { rate: at_tempo(track.rate, mixer.tempo), ..track }, tag);
                mixer.settle(lane, fade);
            }
            Change::LayerWeight { lane, weight } => {
                mixer.members(lane).for_each(|(_, _, tag)| tag.wanted = weight);
                mixer.just_begun |= 1 << lane;
                mixer.reweigh(lane, fade);
            }
            Change::ClearLayer { lane } => {
                mixer.cut_off(lane);
                mixer.release(lane);
                mixer.settle(lane, fade);
            }
            Change::RootMotion(root_motion) => {
                self.root_motion = root_motion;
                self.choose_slots(kind);
            }
            _ => {}
        }
    }
}
