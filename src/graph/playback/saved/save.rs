//! Writes playback down.

use std::collections::HashMap;

use super::format::{self, Layering, Mode, Playing, Request, SavedPlayback};
use crate::graph::playback::actor::Actor;
use crate::graph::playback::animator::Animator;
use crate::graph::playback::change::{Arguments, Change};
use crate::graph::playback::mixer::{BASE, PAUSE_STRETCH, STRETCHED, Tag};
use crate::graph::playback::progress::{Cursor, Progress};
use crate::graph::{Play, RootMotion};
use crate::pose::track::{ADD_FROM_FIRST, LOOP, REPLACE, Time, Track, slot_clip};

impl Animator {
    /// Gives what saves an actor, as of the last update and with the requests since.
    pub fn saver(&self) -> impl FnMut(u32) -> SavedPlayback {
        let mut requests: HashMap<u32, Vec<(Request, f32)>> = HashMap::new();
        for it in self.requests.iter().filter(|it| it.generation == self.headers[it.actor as usize].generation) {
            requests.entry(it.actor).or_default().push((request(&it.change, &self.arguments), it.fade));
        }
        move |actor| {
            let slot = &self.slots[actor as usize];
            let drive = slot.actor.drive.as_ref().map(|drive| format::Drive {
                offset: drive.gone.offset.into(),
                yaw: drive.gone.yaw,
                until: drive.until.since(self.now).0,
            });
            SavedPlayback {
                playing: playing(&slot.actor, self.now),
                fresh: slot.fresh,
                subscribed: slot.actor.heard.is_some(),
                drive,
                requests: requests.remove(&actor).unwrap_or_default(),
            }
        }
    }

    /// The names of a kind's parameters, and of its states.
    pub fn graph_names(&self, kind: usize) -> [Vec<&str>; 2] {
        let rules = self.kinds[kind].rules.iter();
        let parameters = rules.clone().flat_map(|rules| &rules.parameters).map(|it| it.name.as_str());
        [parameters.collect(), rules.flat_map(|rules| &rules.machines[0].nodes).map(|it| it.name.as_str()).collect()]
    }
}

fn playing(actor: &Actor, now: Time) -> Playing {
    Playing {
        since: actor.mixer.time.since(now).0,
        tracks: actor.mixer.iter().map(track).collect(),
        shown: actor.mixer.shown,
        tempo: actor.mixer.tempo,
        root_motion: actor.root_motion.map(root_motion),
        graph: actor.progress.as_ref().map(|it| progress(it, now)),
    }
}

fn track((track, tag): (&Track, &Tag)) -> format::Track {
    let fade_paused = track.fade >= STRETCHED;
    format::Track {
        clip: slot_clip(track.clip).map(|(clip, _)| clip as u32),
        layer: (tag.lane != BASE).then(|| layering(tag.lane, track.flags & !LOOP, track.mask)),
        phase: track.phase,
        rates: [track.rate, tag.rate],
        loops: track.flags & LOOP != 0,
        weights: [track.weight, track.goal, tag.wanted],
        fade: if fade_paused { track.fade / PAUSE_STRETCH } else { track.fade },
        fade_paused,
        member: tag.member,
        group: tag.group,
        covered: tag.covered,
        silent: tag.silent,
        root_motion: root_motion(tag.root_motion),
        reach: tag.reach,
    }
}

fn layering(lane: u8, mode: u32, mask: u32) -> Layering {
    let mode = match mode {
        REPLACE => Mode::Replace,
        ADD_FROM_FIRST => Mode::Add,
        _ => Mode::AddFromRest,
    };
    Layering { index: lane - 1, mode, mask: mask.checked_sub(1) }
}

fn root_motion(mode: RootMotion) -> format::RootMotion {
    match mode {
        RootMotion::Keep => format::RootMotion::Keep,
        RootMotion::Remove => format::RootMotion::Remove,
        RootMotion::Drive => format::RootMotion::Drive,
    }
}

fn progress(progress: &Progress, now: Time) -> format::Progress {
    let cursor = |cursor: &Cursor| format::Cursor {
        state: cursor.state,
        entered: cursor.entered.since(now).0,
        triggers: (0..64).filter(|bit| cursor.triggers & 1 << bit != 0).collect(),
    };
    format::Progress {
        values: progress.values.to_vec(),
        machines: progress.cursors.iter().map(cursor).collect(),
        tempos: [progress.tempo, progress.layer_tempo],
        paused_at: progress.paused_at.map(|time| time.since(now).0),
        group: progress.entries,
    }
}

fn play(&Play { clip, rate, hold, weight, start, root_motion: mode }: &Play) -> format::Play {
    format::Play { clip: clip.index, rate, hold, weight, start, root_motion: root_motion(mode) }
}

fn request(change: &Change, arguments: &Arguments) -> Request {
    match *change {
        Change::Blend { ref plays } => {
            Request::Blend(arguments.plays[plays.start as usize..plays.end as usize].iter().map(play).collect())
        }
        Change::Weights { ref weights } => {
            Request::Weights(arguments.weights[weights.start as usize..weights.end as usize].to_vec())
        }
        Change::Rate(rate) => Request::Rate(rate),
        Change::BaseRate(rate) => Request::BaseRate(rate),
        Change::Phase(phase) => Request::Phase(phase),
        Change::Layer { lane, layer } => {
            let layer = &arguments.layers[layer as usize];
            Request::Layer(layering(lane, layer.mode, layer.mask.map_or(0, |mask| mask.index)), play(&layer.play))
        }
        Change::LayerWeight { lane, weight } => Request::LayerWeight(lane - 1, weight),
        Change::ClearLayer { lane } => Request::ClearLayer(lane - 1),
        Change::RootMotion(mode) => Request::RootMotion(mode.map(root_motion)),
        Change::Set { parameter, value } => Request::Set(parameter, value),
        Change::Trigger { parameter } => Request::Trigger(parameter),
        Change::Enter { state } => Request::Enter(state),
        Change::Listen(listens) => Request::Subscribe(listens),
        Change::Step => Request::Step,
        Change::Teleport => Request::Teleport,
        Change::Restore { snapshot } => {
            let snapshot = &arguments.snapshots[snapshot as usize];
            Request::Restore(Box::new(playing(&snapshot.actor, snapshot.time)))
        }
    }
}
