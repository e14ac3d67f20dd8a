//! One actor's playback through time.

use super::drive::{Drive, Driver, RootStep};
use super::events::{self, Crossing};
use super::kind::Kind;
use super::mixer::{BASE, Mixer};
use super::progress::{Progress, Stage};
use super::timers::NEVER;
use crate::graph::RootMotion;
use crate::pose::track::Time;

/// Timers that an actor handles at their own times in one update. After as many again with no steps of root motion
/// in between, it skips to the present, so that no frame is too long.
const PATIENCE: usize = 2048;

/// After this many of an actor's timers in one update, its further steps of root motion are reported as one.
const SEPARATE_STEPS: usize = 64;

/// What an update reports, beside tracks.
#[derive(Default)]
pub(super) struct Reports {
    pub crossings: Vec<Crossing>,
    pub steps: Vec<RootStep>,
}

/// Which actor this is.
pub(super) struct Context<'a> {
    pub slot: u32,
    pub kind: &'a Kind,
    /// It has had no update yet, so there is nothing to fade from.
    pub fresh: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub mixer: Mixer,
    pub progress: Option<Box<Progress>>,
    /// Overrides that of every base track.
    pub root_motion: Option<RootMotion>,
    /// Up to when its events have been reported, if it subscribes.
    pub heard: Option<Time>,
    pub drive: Option<Box<Drive>>,
}

impl Actor {
    pub fn at_rest(time: Time) -> Self {
        Self { mixer: Mixer::at_rest(time), progress: None, root_motion: None, heard: None, drive: None }
    }

    /// In its graph's starting state, if its kind has one.
    pub fn new(kind: &Kind, time: Time) -> Self {
        let mut actor = Self::at_rest(time);
        let mixer = &mut actor.mixer;
        let start = |rules| Box::new(Progress::new(&mut Stage { kind, rules, mixer, time, fresh: true }));
        actor.progress = kind.rules.as_deref().map(start);
        actor
    }

    pub fn follows_graph(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.state().is_some())
    }

    /// Makes its tracks and its graph's timers later by some time.
    pub fn delay(&mut self, by: Time) {
        self.mixer.delay(by);
        self.progress.iter_mut().for_each(|progress| progress.delay(by));
    }

    /// When it next needs the host.
    pub fn next_due(&self, kind: &Kind) -> Time {
        let event = self.heard.map_or(NEVER, |heard| events::next(kind, &self.mixer, heard));
        self.next_change().min(self.next_step()).min(event)
    }

    /// Does all that is due, each at its own time.
    pub fn catch_up(&mut self, context: &Context, now: Time, reports: &mut Reports) {
        for round in 0..=2 * PATIENCE {
            let (change, step) = (self.next_change(), self.next_step());
            if change.min(step) > now {
                break;
            }
            let time = match round / PATIENCE {
                0 => change.min(step),
                1 => change.min(now),
                _ => now,
            };
            self.observe(context, time, reports);
            if self.mixer.next_drop() <= time {
                self.mixer.advance(time);
            }
            self.conclude(context, time, reports);
            if round >= SEPARATE_STEPS {
                RootStep::join_last(&mut reports.steps);
            }
        }
        self.listen(context, now, reports);
    }

    /// Takes account of all that the tracks did up to a time, before they change.
    pub fn observe(&mut self, context: &Context, time: Time, reports: &mut Reports) {
        self.listen(context, time, reports);
        if let Some(drive) = &mut self.drive {
            drive.follow(&Driver { kind: context.kind, mixer: &self.mixer, root_motion: self.root_motion }, time);
        }
    }

    /// Lets the graph answer whatever has happened at a time, and steps the root motion from there.
    pub fn conclude(&mut self, context: &Context, time: Time, reports: &mut Reports) {
        self.in_graph(context, time, Progress::run);
        if self.root_motion.is_some() {
            self.choose_slots(context.kind);
        }
        let driver = Driver { kind: context.kind, mixer: &self.mixer, root_motion: self.root_motion };
        reports.steps.extend(driver.step(context.slot, &mut self.drive, time));
    }

    pub fn in_graph(&mut self, context: &Context, time: Time, act: impl FnOnce(&mut Progress, &mut Stage)) {
        if let (Some(progress), Some(rules)) = (&mut self.progress, &context.kind.rules) {
            act(progress, &mut Stage { kind: context.kind, rules, mixer: &mut self.mixer, time, fresh: context.fresh });
        }
    }

    /// Points each base track at its clip as it is, or in place.
    pub fn choose_slots(&mut self, kind: &Kind) {
        for (track, tag) in self.mixer.iter_mut().filter(|(_, tag)| tag.lane == BASE) {
            if let Some((clip, _)) = kind.clip_of(track) {
                track.clip = kind.slot(clip, self.root_motion.unwrap_or(tag.root_motion));
            }
        }
    }

    fn listen(&mut self, context: &Context, time: Time, reports: &mut Reports) {
        if let Some(heard) = &mut self.heard {
            if *heard < time {
                events::scan(context.slot, context.kind, &self.mixer, [*heard, time], &mut reports.crossings);
            }
            *heard = time;
        }
    }

    fn next_change(&self) -> Time {
        self.mixer.next_drop().min(self.progress.as_ref().map_or(NEVER, |progress| progress.next_due()))
    }

    fn next_step(&self) -> Time {
        self.drive.as_ref().map_or(NEVER, |drive| drive.next_step())
    }
}
