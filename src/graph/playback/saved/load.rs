//! Takes playback from a save, which may be damaged, or older than the kinds that it is for.

use super::format::{self, Layering, Mode, Moment, Playing, Request, SavedPlayback};
use super::renumbering::Renumbering;
use crate::error::{CrowdError, LoadError};
use crate::graph::allowed::Allowed;
use crate::graph::machine::Rules;
use crate::graph::playback::actor::{Actor, Context};
use crate::graph::playback::animator::Animator;
use crate::graph::playback::change::Change;
use crate::graph::playback::drive::Drive;
use crate::graph::playback::kind::{FASTEST, Kind};
use crate::graph::playback::mixer::{BASE, Mixer, PAUSE_STRETCH, Tag};
use crate::graph::playback::progress::{Progress, Stage};
use crate::graph::playback::snapshot::Playback;
use crate::graph::{ClipId, Layer, MaskId, Play, RootMotion, StateId};
use crate::pose::motion::Motion;
use crate::pose::track::{
    ADD_FROM_FIRST, ADD_FROM_REST, BASE_TRACKS, LAYERS, LOOP, REPLACE, REST_CLIP, Time, Track, slot_clip,
};

/// More than the tracks of any actor, with those that have no weight.
const MOST_TRACKS: usize = 128;

/// What the numbers of a saved kind stand for today.
pub(crate) struct Numbers<'a> {
    pub clips: Renumbering<'a>,
    pub parameters: Renumbering<'a>,
    pub states: Renumbering<'a>,
    /// As tracks name them.
    pub masks: Vec<u32>,
}

struct Loader<'a> {
    kind: &'a Kind,
    numbers: &'a Numbers<'a>,
    now: Time,
}

impl Animator {
    /// Puts an actor into a free slot as it was saved, with the last update for the moment of the save.
    pub fn load(&mut self, slot: u32, kind: usize, saved: &SavedPlayback, numbers: &Numbers) -> Result<(), CrowdError> {
        let loader = Loader { kind: &self.kinds[kind], numbers, now: self.now };
        let mut actor = loader.actor(&saved.playing, saved.fresh)?;
        actor.heard = saved.subscribed.then_some(self.now);
        actor.drive = saved.drive.as_ref().map(|drive| loader.drive(drive)).transpose()?;
        self.adopt(slot, kind, actor, saved.fresh);
        saved.requests.iter().try_for_each(|(request, fade)| self.ask_again(slot, request, *fade, numbers))
    }

    /// Through the calls that checked it the first time.
    fn ask_again(&mut self, actor: u32, request: &Request, fade: f32, numbers: &Numbers) -> Result<(), CrowdError> {
        let loader = Loader { kind: self.kind(actor), numbers, now: self.now };
        let change = match *request {
            Request::Blend(ref plays) => {
                let plays = plays.iter().map(|play| loader.play(play)).collect::<Result<Vec<_>, _>>()?;
                return self.blend(actor, &plays, fade);
            }
            Request::Weights(ref weights) => return self.set_weights(actor, weights, fade),
            Request::Rate(rate) => return self.set_rate(actor, rate),
            Request::BaseRate(rate) => return self.set_base_rate(actor, rate),
            Request::Layer(layering, ref play) => {
                let (mode, mask) = loader.layering(layering)?;
                let mask = (mask != 0).then_some(MaskId { owner: loader.kind.owner, index: mask });
                return self.layer(actor, layering.index.into(), Layer { play: loader.play(play)?, mode, mask }, fade);
            }
            Request::LayerWeight(index, weight) => return self.set_layer_weight(actor, index.into(), weight, fade),
            Request::ClearLayer(index) => return self.clear_layer(actor, index.into(), fade),
            Request::Enter(state) => {
                let graph = loader.kind.rules.as_ref().map_or(0, |rules| rules.interface);
                return self.enter(actor, StateId { graph, index: numbers.states.get(state)? as u16 }, fade);
            }
            Request::Restore(ref playing) => {
                let snapshot =
                    Playback { owner: loader.kind.owner, time: self.now, actor: loader.actor(playing, false)? };
                return self.restore(actor, &snapshot);
            }
            Request::Set(parameter, value) => {
                Allowed::Finite.check_request("a parameter's value", value)?;
                let Some(parameter) = numbers.parameters.find(parameter.into()) else { return Ok(()) };
                Change::Set { parameter: parameter as u8, value }
            }
            Request::Trigger(parameter) => {
                let Some(parameter) = numbers.parameters.find(parameter.into()) else { return Ok(()) };
                Change::Trigger { parameter: parameter as u8 }
            }
            Request::Phase(phase) => Change::Phase(phase),
            Request::RootMotion(mode) => Change::RootMotion(mode.map(root_motion)),
            Request::Subscribe(listens) => Change::Listen(listens),
            Request::Step => Change::Step,
            Request::Teleport => Change::Teleport,
        };
        self.request(actor, change, fade)
    }
}

impl Loader<'_> {
    fn time(&self, moment: Moment) -> Time {
        self.now.moved_by(moment)
    }

    fn actor(&self, saved: &Playing, fresh: bool) -> Result<Actor, LoadError> {
        LoadError::check(saved.tracks.len() <= MOST_TRACKS, "the number of an actor's tracks")?;
        LoadError::check(Allowed::NotNegative.holds(saved.tempo), "a tempo")?;
        let mut actor = Actor { root_motion: saved.root_motion.map(root_motion), ..Actor::at_rest(self.now) };
        let (tracks, tags) = saved.tracks.iter().map(|track| self.track(track)).collect::<Result<_, _>>()?;
        let (time, shown, tempo) = (self.time(saved.since), saved.shown, saved.tempo);
        actor.mixer = Mixer { time, tracks, tags, shown, tempo, ..actor.mixer };
        check_lanes(&actor.mixer)?;
        actor.choose_slots(self.kind);
        actor.progress = match (&saved.graph, &self.kind.rules) {
            (Some(progress), Some(rules)) => Some(Box::new(self.progress(progress, rules, &actor.mixer)?)),
            (None, None) => None,
            _ => return Err(self.numbers.states.changed("states")),
        };
        let mut members = Vec::from_iter(actor.mixer.members(BASE).map(|(member, ..)| member));
        members.sort_unstable();
        let is_a_blend = members.len() <= BASE_TRACKS && members.iter().copied().eq(0..members.len());
        LoadError::check(is_a_blend || actor.follows_graph(), "the clips of a blend")?;
        if !fresh {
            actor.in_graph(&Context { slot: 0, kind: self.kind, fresh }, self.now, |progress, stage| {
                (0..progress.cursors.len() as u8).for_each(|lane| progress.plan(stage, lane));
            });
        }
        Ok(actor)
    }

    fn track(&self, saved: &format::Track) -> Result<(Track, Tag), LoadError> {
        let &format::Track {
            phase, rates, weights: [weight, goal, wanted], member, group, covered, silent, reach, ..
        } = saved;
        LoadError::check(rates.iter().all(|rate| rate.abs() <= FASTEST) && reach.abs() <= FASTEST, "a track's rate")?;
        LoadError::check(saved.weights.iter().all(|weight| (0.0..=1.001).contains(weight)), "a track's weight")?;
        let fade = if saved.fade_paused { saved.fade * PAUSE_STRETCH } else { saved.fade };
        LoadError::check(Allowed::NotNegative.holds(fade) && (saved.layer.is_some() || !covered), "a track's fade")?;
        let (mode, mask) = saved.layer.map_or(Ok((0, 0)), |layering| self.layering(layering))?;
        let (lane, root_motion) = (saved.layer.map_or(BASE, |layer| layer.index + 1), root_motion(saved.root_motion));
        let clip = saved.clip.map(|clip| self.numbers.clips.get(clip)).transpose()?;
        let clip = clip.map_or(REST_CLIP, |clip| self.kind.slot(clip, root_motion));
        let flags = mode | if saved.loops { LOOP } else { 0 };
        let tag = Tag { lane, member, wanted, covered, group, root_motion, reach, rate: rates[1], silent };
        Ok((Track { clip, phase, rate: rates[0], flags, weight, goal, fade, mask }, tag))
    }

    /// A track's layer flag and mask.
    fn layering(&self, Layering { index, mode, mask }: Layering) -> Result<(u32, u32), LoadError> {
        LoadError::check(usize::from(index) < LAYERS, "a layer's index")?;
        let mask = mask.map_or(Some(0), |mask| self.numbers.masks.get(mask as usize).copied());
        let mode = match mode {
            Mode::Replace => REPLACE,
            Mode::Add => ADD_FROM_FIRST,
            Mode::AddFromRest => ADD_FROM_REST,
        };
        Ok((mode, mask.ok_or(LoadError::Damaged { what: "a layer's mask" })?))
    }

    /// Parameters that the graph has gained keep their first values, and the values of those that it has lost are dropped.
    fn progress(&self, saved: &format::Progress, rules: &Rules, mixer: &Mixer) -> Result<Progress, LoadError> {
        let Numbers { parameters, states, .. } = self.numbers;
        LoadError::check(saved.values.iter().all(|value| value.is_finite()), "a graph's parameters")?;
        LoadError::check(saved.tempos[0].is_finite() && Allowed::NotNegative.holds(saved.tempos[1]), "a tempo")?;
        if saved.machines.len() != rules.machines.len() {
            return Err(states.changed("layers in its graph"));
        }
        let (scratch, time) = (&mut Mixer::at_rest(self.now), self.now);
        let mut progress = Progress::new(&mut Stage { kind: self.kind, rules, mixer: scratch, time, fresh: true });
        for (parameter, &value) in saved.values.iter().enumerate() {
            parameters.find(parameter).into_iter().for_each(|parameter| progress.values[parameter] = value);
        }
        [progress.tempo, progress.layer_tempo] = saved.tempos;
        (progress.paused_at, progress.entries) = (saved.paused_at.map(|it| self.time(it)), saved.group);
        for (((cursor, saved), machine), lane) in
            progress.cursors.iter_mut().zip(&saved.machines).zip(&rules.machines).zip(0..)
        {
            let state =
                saved.state.map(|state| if lane == BASE { states.get(state) } else { Ok(state.into()) }).transpose()?;
            let triggers = saved.triggers.iter().filter_map(|&trigger| parameters.find(trigger.into()));
            (cursor.state, cursor.entered) = (state.map(|state| state as u16), self.time(saved.entered));
            cursor.triggers = triggers.fold(0, |bits, trigger| bits | 1 << trigger);
            let Some(state) = state else { continue };
            let points = &machine.nodes.get(state).ok_or_else(|| states.changed("one-shots"))?.space.points;
            let is_its_sample = |(track, tag): (&Track, &Tag)| {
                let point = tag.member.map(|member| points.get(usize::from(member)).map(|point| point.clip));
                point.is_none_or(|point| {
                    points.is_empty() || point.is_some() && point == slot_clip(track.clip).map(|it| it.0)
                })
            };
            if !mixer.iter().filter(|(_, tag)| tag.lane == lane).all(is_its_sample) {
                return Err(states.changed("clips in a state of its graph"));
            }
        }
        Ok(progress)
    }

    fn drive(&self, &format::Drive { offset, yaw, until }: &format::Drive) -> Result<Box<Drive>, LoadError> {
        let is_sound = offset.iter().chain([&yaw]).all(|it| it.abs() < 1e15) && Time(until).seconds().abs() <= 1.0;
        LoadError::check(is_sound, "an actor's root motion")?;
        Ok(Box::new(Drive { gone: Motion { offset: offset.into(), yaw }, until: self.time(until) }))
    }

    fn play(&self, saved: &format::Play) -> Result<Play, LoadError> {
        let &format::Play { rate, hold, weight, start, .. } = saved;
        let clip = ClipId { owner: self.kind.owner, index: self.numbers.clips.get(saved.clip)? as u32 };
        Ok(Play { clip, rate, hold, weight, start, root_motion: root_motion(saved.root_motion) })
    }
}

/// The shown tracks must fit a record, and leave the base some weight at all times.
fn check_lanes(mixer: &Mixer) -> Result<(), LoadError> {
    LoadError::check(usize::from(mixer.shown) <= mixer.tracks.len(), "the number of an actor's tracks")?;
    let lanes = Vec::from_iter(mixer.iter_shown().map(|(_, tag)| tag.lane));
    let fits = |lane: &[u8]| lane.len() <= if lane[0] == BASE { BASE_TRACKS } else { 2 };
    LoadError::check(lanes.is_sorted() && lanes.chunk_by(u8::eq).all(fits), "the order of an actor's tracks")?;
    let base = mixer.iter_shown().filter(|(_, tag)| tag.lane == BASE).map(|(track, _)| track);
    let has_weight = base.clone().any(|track| track.weight > 0.0) && base.clone().any(|track| track.goal > 0.0);
    LoadError::check(has_weight, "the weights of an actor's tracks")
}

fn root_motion(mode: format::RootMotion) -> RootMotion {
    match mode {
        format::RootMotion::Keep => RootMotion::Keep,
        format::RootMotion::Remove => RootMotion::Remove,
        format::RootMotion::Drive => RootMotion::Drive,
    }
}
