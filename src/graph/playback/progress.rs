//! One actor's way through its graph.

use glam::Vec2;
use smallvec::SmallVec;

use super::events::Travel;
use super::kind::{FASTEST, Kind};
use super::mixer::{BASE, Mixer, Tag, at_tempo};
use super::timers::{NEVER, delayed};
use crate::graph::machine::{Edge, Machine, Node, Rules};
use crate::graph::space::{Mix, Point};
use crate::pose::track::{LOOP, Time, Track};

/// Transitions that one machine takes in one moment. Past this it is going in circles, and waits for a change.
const HOPS: usize = 16;

/// Where an actor is in one of its graph's machines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    /// `None` while the caller plays clips of its own.
    pub state: Option<u16>,
    pub entered: Time,
    /// A bit for each trigger that is set.
    pub triggers: u64,
    /// The transition that only waits for a time, by its place among [`edges`].
    planned: Option<u32>,
    due: Time,
}

#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub values: SmallVec<[f32; 4]>,
    /// By lane.
    pub cursors: SmallVec<[Cursor; 1]>,
    /// A bit for each parameter that has changed since the graph last ran.
    moved: u64,
    /// Scales the rates of the base states.
    pub tempo: f32,
    /// What scales the layers' while the graph has the base.
    pub layer_tempo: f32,
    /// Since when no time counts towards a transition's delay.
    pub paused_at: Option<Time>,
    /// A phase that was asked for in this update, which also goes for a state that the update leads to.
    pub sought: Option<u32>,
    /// Counts the states entered, so that their tracks can be told apart.
    pub entries: u8,
}

/// What a graph acts on.
pub(super) struct Stage<'a> {
    pub kind: &'a Kind,
    pub rules: &'a Rules,
    pub mixer: &'a mut Mixer,
    pub time: Time,
    /// There is nothing to fade from.
    pub fresh: bool,
}

/// The transitions out of a state, in the order that they are tried. Those from any state are marked.
fn edges(machine: &Machine, state: u16) -> impl Iterator<Item = (&Edge, bool)> {
    let node = &machine.nodes[usize::from(state)];
    let from_any = if node.is_final { &[] } else { machine.from_any.as_slice() };
    from_any.iter().map(|edge| (edge, true)).chain(node.exits.iter().map(|edge| (edge, false)))
}

impl Progress {
    /// Enters each machine's starting state.
    pub fn new(stage: &mut Stage) -> Self {
        let cursor = Cursor { state: None, entered: stage.time, triggers: 0, planned: None, due: NEVER };
        let values = stage.rules.parameters.iter().map(|parameter| parameter.initial).collect();
        let cursors = SmallVec::from_elem(cursor, stage.rules.machines.len());
        let mut progress =
            Self { values, cursors, moved: 0, tempo: 1.0, layer_tempo: 1.0, paused_at: None, sought: None, entries: 0 };
        for (machine, lane) in stage.rules.machines.iter().zip(0..) {
            progress.enter(stage, lane, machine.start, 0.0);
        }
        progress
    }

    pub fn state(&self) -> Option<u16> {
        self.cursors[0].state
    }

    /// A trigger counts as 1 while a transition is waiting to use it.
    pub fn triggers(&self) -> u64 {
        self.cursors.iter().fold(0, |all, cursor| all | cursor.triggers)
    }

    pub fn next_due(&self) -> Time {
        self.cursors.iter().map(|cursor| cursor.due).min().unwrap_or(NEVER)
    }

    pub fn delay(&mut self, by: Time) {
        for cursor in &mut self.cursors {
            (cursor.entered, cursor.due) = (delayed(cursor.entered, by), delayed(cursor.due, by));
        }
        self.paused_at = self.paused_at.map(|time| delayed(time, by));
    }

    pub fn set_paused(&mut self, paused: bool, time: Time) {
        if paused {
            self.paused_at.get_or_insert(time);
        } else if let Some(since) = self.paused_at.take() {
            self.cursors.iter_mut().for_each(|it| it.entered = delayed(it.entered, time.since(since.max(it.entered))));
        }
    }

    pub fn set(&mut self, parameter: u8, value: f32) {
        let old = std::mem::replace(&mut self.values[usize::from(parameter)], value);
        self.moved |= u64::from(old != value) << parameter;
    }

    pub fn trigger(&mut self, parameter: u8) {
        self.cursors.iter_mut().for_each(|cursor| cursor.triggers |= 1 << parameter);
    }

    /// Leaves the base to the caller.
    pub fn suspend(&mut self) {
        self.cursors[0] = Cursor { state: None, planned: None, due: NEVER, ..self.cursors[0] };
    }

    pub fn set_tempo(&mut self, stage: &mut Stage, tempo: f32) {
        let changes = std::mem::replace(&mut self.tempo, tempo) != tempo;
        if let Some(state) = self.state().filter(|_| changes) {
            self.mix(stage, BASE, state);
            stage.mixer.reweigh(BASE, stage.fade(stage.node(BASE, state).fade));
        }
    }

    /// Puts the base state's clips at a phase, still in step with each other.
    pub fn seek(&self, stage: &mut Stage, phase: u32) {
        let Some(state) = self.state() else { return };
        let points = &stage.node(BASE, state).space.points;
        for (member, track, _) in stage.mixer.members(BASE) {
            if let Some(point) = points.get(member).filter(|point| point.rate != 0.0) {
                track.phase = point.phase(phase);
            }
        }
    }

    pub fn enter(&mut self, stage: &mut Stage, lane: u8, state: u16, fade: f32) {
        let cursor = &mut self.cursors[usize::from(lane)];
        *cursor = Cursor { state: Some(state), entered: stage.time, planned: None, due: NEVER, ..*cursor };
        self.entries = self.entries % u8::MAX + 1;
        stage.mixer.advance(stage.time);
        if lane == BASE && stage.node(BASE, state).is_final {
            self.end_one_shots(stage);
        }
        stage.mixer.release(lane);
        self.mix(stage, lane, state);
        stage.mixer.settle(lane, stage.fade(fade));
    }

    /// For a final state. Nothing that came before it reports an event any more, but for the layers' loops.
    fn end_one_shots(&mut self, stage: &mut Stage) {
        for (track, tag) in stage.mixer.tracks.iter().zip(&mut stage.mixer.tags) {
            tag.silent |= tag.lane == BASE || track.flags & LOOP == 0;
        }
        for (machine, lane) in stage.rules.machines.iter().zip(0..).skip(1) {
            if let Some(state) = self.cursors[usize::from(lane)].state.filter(|&state| state != machine.start) {
                self.enter(stage, lane, machine.start, stage.node(lane, state).fade);
            }
        }
    }

    /// Follows the parameters, takes the transitions that are due, and plans the next ones.
    pub fn run(&mut self, stage: &mut Stage) {
        for (machine, lane) in stage.rules.machines.iter().zip(0..) {
            let index = usize::from(lane);
            let Some(state) = self.cursors[index].state else {
                self.cursors[index].triggers = 0;
                continue;
            };
            let node = &machine.nodes[usize::from(state)];
            let mut inputs = node.axes.into_iter().chain([machine.weight_from]).flatten();
            // A transition that came due is taken as it was planned: by now a loop is past its end.
            if self.cursors[index].due > stage.time {
                self.plan(stage, lane);
            }
            if self.cursors[index].due > stage.time && inputs.any(|parameter| self.moved & (1 << parameter) != 0) {
                self.mix(stage, lane, state);
                stage.mixer.reweigh(lane, stage.fade(node.fade));
                self.plan(stage, lane);
            }
            self.hop(stage, lane);
        }
        (self.moved, self.sought) = (0, None);
    }

    fn hop(&mut self, stage: &mut Stage, lane: u8) {
        let (machine, index) = (&stage.rules.machines[usize::from(lane)], usize::from(lane));
        let planned = |cursor: &Cursor| Some(edges(machine, cursor.state?).nth(cursor.planned? as usize)?.0);
        for _ in 0..HOPS {
            let cursor = &mut self.cursors[index];
            let Some(edge) = planned(cursor).filter(|_| cursor.due <= stage.time) else { break };
            cursor.triggers &= !edge.when.triggers;
            if !edge.when.is_empty() {
                stage.mixer.cut_off(lane);
            }
            self.enter(stage, lane, edge.to, edge.fade);
            // Past its end, the phase has had its effect.
            if let Some(phase) = self.sought.filter(|_| lane == BASE && !edge.at_end) {
                self.seek(stage, phase);
            }
            self.plan(stage, lane);
        }
        let cursor = &mut self.cursors[index];
        if cursor.due <= stage.time {
            (cursor.planned, cursor.due) = (None, NEVER);
        }
        // A trigger is forgotten unless a transition has all it needs but time.
        cursor.triggers &= planned(cursor).map_or(0, |edge| edge.when.triggers);
    }

    /// Finds the transition that will be taken first if no parameter changes.
    pub fn plan(&mut self, stage: &Stage, lane: u8) {
        // The dead start no one-shots.
        let mut pinned = self.state().is_some_and(|base| stage.node(BASE, base).is_final);
        let cursor = &mut self.cursors[usize::from(lane)];
        let Some(state) = cursor.state else { return };
        (cursor.planned, cursor.due, cursor.entered) = (None, NEVER, cursor.entered.min(stage.time));
        for ((edge, from_any), place) in edges(&stage.rules.machines[usize::from(lane)], state).zip(0..) {
            if (from_any && pinned) || !edge.when.hold(&self.values, cursor.triggers) {
                continue;
            }
            // While this one holds, later ones from any state would only lead back here.
            if from_any && edge.to == state && edge.when.triggers == 0 {
                pinned = edge.after == 0.0 && !edge.at_end;
                continue;
            }
            let earliest = cursor.entered.after(edge.after.into());
            let due = match self.paused_at {
                Some(since) if earliest > since.max(cursor.entered) => NEVER,
                _ if edge.at_end => stage.end(lane, earliest.max(stage.time)),
                _ => earliest.max(stage.time),
            };
            if due < cursor.due || cursor.planned.is_none() {
                (cursor.planned, cursor.due) = (Some(place), due);
            }
        }
    }

    /// Makes a lane's members those that its state calls for, with their rates and wanted weights.
    fn mix(&self, stage: &mut Stage, lane: u8, state: u16) {
        let (kind, machine, node) = (stage.kind, &stage.rules.machines[usize::from(lane)], stage.node(lane, state));
        let (points, mixer) = (&node.space.points, &mut *stage.mixer);
        mixer.advance(stage.time);
        if points.is_empty() {
            if lane == BASE && mixer.members(BASE).next().is_none() {
                mixer.add(Track { weight: 0.0, ..Track::REST }, Tag::member(BASE, 0, 1.0, node.root_motion));
            }
            return;
        }
        let mix = node.space.mix(Vec2::from(node.axes.map(|axis| axis.map_or(0.0, |axis| self.values[axis]))));
        let (shared, group) = shared_phase(points, mixer, lane, &mix).unwrap_or((0, None));
        for (index, _) in mix.corners.into_iter().filter(|&(_, weight)| weight > 0.0) {
            if mixer.members(lane).all(|(member, ..)| member != index) {
                let point = &points[index];
                let phase = if point.rate == 0.0 || node.space.hold && !point.in_step {
                    point.offset
                } else {
                    point.phase(shared)
                };
                let track = kind.still_track(point.clip, phase, node.space.hold, node.root_motion);
                let group = if point.in_step { group.unwrap_or(self.entries) } else { 0 };
                let tag = Tag { group, ..Tag::member(lane, index as u8, 0.0, node.root_motion) };
                mixer.add(Track { flags: track.flags | machine.mode, mask: machine.mask, ..track }, tag);
            }
        }
        let weight = machine.weight * machine.weight_from.map_or(1.0, |index| self.values[index].clamp(0.0, 1.0));
        let (tempo, layer_tempo) = (if lane == BASE { self.tempo } else { 1.0 }, mixer.tempo);
        for (member, track, tag) in mixer.members(lane) {
            let point = &points[member];
            let share: f32 = mix.corners.iter().filter(|corner| corner.0 == member).map(|corner| corner.1).sum();
            tag.wanted = share * weight;
            let rate = if lane == BASE { &mut track.rate } else { &mut tag.rate };
            if !point.in_step {
                *rate = kind.clips[point.clip].cycles_a_second(point.rate * tempo);
            } else if let Some(frequency) = mix.frequency {
                let cycles = (frequency * f64::from(tempo) / f64::from(point.strides)) as f32;
                (*rate, tag.reach) = (cycles.abs().min(FASTEST).copysign(point.rate), mix.reach);
            }
            if lane != BASE {
                track.rate = at_tempo(tag.rate, layer_tempo);
            }
            if share == 0.0 && track.weight == 0.0 {
                tag.member = None;
            }
        }
    }
}

/// The phase at which samples join a lane's space, and the group of those that are in step already.
///
/// Gaits that start from standing take the standing clip's phase, so actors that idled apart don't march in step.
fn shared_phase(points: &[Point], mixer: &mut Mixer, lane: u8, mix: &Mix) -> Option<(u32, Option<u8>)> {
    let Some((member, track, tag)) = mixer.members(lane).max_by_key(|(member, ..)| points[*member].in_step) else {
        // A new state starts its heaviest clip from the start.
        let heaviest = &points[mix.corners.iter().max_by_key(|corner| corner.1.to_bits())?.0];
        return Some((if heaviest.offset == u32::MAX { 0 } else { heaviest.shared_phase(0) }, None));
    };
    Some((points[member].shared_phase(track.phase), points[member].in_step.then_some(tag.group)))
}

impl<'a> Stage<'a> {
    fn node(&self, lane: u8, state: u16) -> &'a Node {
        &self.rules.machines[usize::from(lane)].nodes[usize::from(state)]
    }

    pub fn fade(&self, fade: f32) -> f32 {
        if self.fresh { 0.0 } else { fade }
    }

    /// The first moment from some time on at which a lane's heaviest member is at its end.
    fn end(&self, lane: u8, from: Time) -> Time {
        let members = self.mixer.iter().filter(|(_, tag)| tag.lane == lane && tag.member.is_some());
        let heaviest = members.max_by_key(|(_, tag)| tag.wanted.to_bits()).filter(|_| !self.mixer.is_waiting(lane));
        let travel = heaviest.and_then(|(track, _)| Travel::new(track, self.mixer.time));
        travel.map_or(NEVER, |travel| travel.end(from).max(from))
    }
}
