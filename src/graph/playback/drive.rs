//! Moves an actor by its clips' root motion, in steps at a fixed rate.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::kind::{Kind, Timing};
use super::mixer::{BASE, Mixer, Tag};
use super::timers::delayed;
use crate::graph::RootMotion;
use crate::pose::motion::{Motion, from_ground};
use crate::pose::track::{LOOP, ONE, Time, Track, phase_at};

/// 1/32 s. Steps fall on its multiples, and wherever the actor's tracks change.
const STEP: i64 = 1 << 27;

/// An actor's root motion since its previous step. Vectors are in the character's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RootStep {
    pub actor: u32,
    pub time: Time,
    /// In the actor's model space at its previous step.
    pub moved: Vec3,
    /// Radians about +Y.
    pub turned: f32,
    /// What leads to the next step, in the actor's model space at this one. It is 0 at the last.
    pub velocity: Vec3,
    /// Radians a second.
    pub turn_rate: f32,
    /// Whether another step follows.
    pub goes_on: bool,
}

impl RootStep {
    /// Makes one of the last two steps, if they lie within one drive of one actor.
    pub(super) fn join_last(steps: &mut Vec<Self>) {
        if let [.., before, first, second] = &mut steps[..]
            && [*before, *first].iter().all(|step| step.actor == second.actor && step.goes_on)
        {
            let moved = first.moved + Quat::from_rotation_y(first.turned) * second.moved;
            *first = Self { moved, turned: (first.turned + second.turned) % TAU, ..*second };
            steps.pop();
        }
    }
}

/// An actor that is being driven.
#[derive(Clone, Debug)]
pub(super) struct Drive {
    /// What has yet to be reported, and up to when.
    pub gone: Motion,
    pub until: Time,
}

impl Drive {
    pub fn starting(time: Time) -> Self {
        Self { gone: Motion::default(), until: time }
    }

    pub fn next_step(&self) -> Time {
        delayed(Time(self.until.0 & !(STEP - 1)), Time(STEP))
    }

    /// Counts the motion up to a time. A clock that is put back moves nothing.
    pub fn follow(&mut self, driver: &Driver, time: Time) {
        if time > self.until {
            self.gone = self.gone.then(driver.motion(self.until, time));
        }
        self.until = time;
    }
}

/// An actor's tracks, as a source of motion.
pub(super) struct Driver<'a> {
    pub kind: &'a Kind,
    pub mixer: &'a Mixer,
    /// Overrides each track's own.
    pub root_motion: Option<RootMotion>,
}

impl Driver<'_> {
    /// Reports what a drive has followed, and starts or ends the drive as the tracks now call for.
    pub fn step(&self, actor: u32, drive: &mut Option<Box<Drive>>, time: Time) -> Option<RootStep> {
        let elapsed = time.since(self.mixer.time);
        let goes_on = self.tracks().any(|(track, ..)| {
            let end = if track.rate < 0.0 { 0 } else { u32::MAX };
            track.rate != 0.0 && (track.flags & LOOP != 0 || phase_at(track, elapsed) != end)
        });
        if drive.is_none() && !goes_on {
            return None;
        }
        let current = drive.get_or_insert_with(|| Box::new(Drive::starting(time)));
        current.follow(self, time);
        let (gone, next) = (std::mem::take(&mut current.gone), current.next_step());
        let (ahead, seconds) = (self.motion(time, next), next.since(time).seconds());
        if !goes_on {
            *drive = None;
        }
        let (velocity, turn_rate) = (from_ground(ahead.offset / seconds), (ahead.yaw / seconds) as f32);
        let turned = gone.yaw - (gone.yaw / std::f64::consts::TAU).trunc() * std::f64::consts::TAU;
        Some(RootStep {
            actor,
            time,
            moved: from_ground(gone.offset),
            turned: turned as f32,
            velocity,
            turn_rate,
            goes_on,
        })
    }

    fn tracks(&self) -> impl Iterator<Item = (&Track, &Tag, &Timing)> {
        let drives = |tag: &Tag| tag.lane == BASE && self.root_motion.unwrap_or(tag.root_motion) == RootMotion::Drive;
        self.mixer.iter_shown().filter(move |(_, tag)| drives(tag)).filter_map(|(track, tag)| {
            let (_, clip) = self.kind.clip_of(track)?;
            (clip.path.is_some() || clip.velocity != Vec2::ZERO).then_some((track, tag, clip))
        })
    }

    /// Each track's motion between two times, by its share halfway.
    fn motion(&self, from: Time, to: Time) -> Motion {
        let (start, length) = (from.since(self.mixer.time), to.since(from));
        self.tracks().fold(Motion::default(), |sum, (track, tag, clip)| {
            let held = track.flags & LOOP == 0;
            let first = f64::from(phase_at(track, start)) / if held { u32::MAX.into() } else { ONE };
            let last = first + f64::from(track.rate) * length.seconds();
            let last = if held { last.clamp(0.0, 1.0) } else { last };
            let motion = match &clip.path {
                Some(path) => path.between(first, last),
                None => Motion { offset: (clip.velocity * clip.seconds).as_dvec2() * (last - first), yaw: 0.0 },
            };
            let share = f64::from(self.mixer.share(track, delayed(start, Time(length.0 / 2))));
            Motion {
                offset: sum.offset + motion.offset * share * f64::from(tag.reach),
                yaw: sum.yaw + motion.yaw * share,
            }
        })
    }
}
