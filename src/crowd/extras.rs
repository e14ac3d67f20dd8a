//! What the host keeps for the few actors that do more than play clips.

use super::steering::Steering;
use super::supply::Supply;
use super::{ActorMut, Crowd, CrowdError};
use crate::pose::record::{Fade, faded, time_of};
use crate::pose::track::Time;

#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub steering: Steering,
    pub supply: Supply,
    /// The slots of the actors that ride on this one.
    pub riders: Vec<u32>,
    /// Its blocks in the side pool are out of date.
    pub changed: bool,
}

/// The host's side of a [`Fade`]. It starts at 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ramp {
    pub fade: Fade,
    pub seconds: f32,
    /// A goal and its seconds, for the next update.
    request: Option<(f32, f32)>,
}

impl Ramp {
    pub fn check(weight: f32, seconds: f32) -> Result<(), CrowdError> {
        CrowdError::check((0.0..=1.0).contains(&weight), "a weight", "from 0 to 1")?;
        CrowdError::check(seconds.is_finite() && seconds >= 0.0, "a fade", "finite, and 0 or more")
    }

    pub fn request(&mut self, goal: f32, seconds: f32) {
        self.request = Some((goal, seconds));
    }

    /// Starts what was asked for. Asking in every frame for the goal that it already has doesn't hold a fade up.
    pub fn settle(&mut self, now: Time) {
        let Some((goal, seconds)) = self.request.take() else { return };
        if goal != self.fade.goal || now.after(seconds.into()) < self.end() {
            self.fade = Fade { since: now.words(), weight: faded(&self.fade, self.seconds, now), goal };
            self.seconds = seconds;
        }
    }

    /// Stops the fade where it is at a time. It goes on from there when it next settles.
    pub fn pause(&mut self, now: Time) {
        let (weight, left) = (faded(&self.fade, self.seconds, now), self.end().since(now).seconds().max(0.0));
        self.request.get_or_insert((self.fade.goal, left as f32));
        (self.fade, self.seconds) = (Fade { weight, goal: weight, ..self.fade }, 0.0);
    }

    /// When it will have faded to nothing, if that is where it is going.
    pub fn gone_at(&self) -> Option<Time> {
        (self.fade.goal == 0.0).then(|| if self.fade.weight == 0.0 { Time(i64::MIN) } else { self.end() })
    }

    fn end(&self) -> Time {
        time_of(self.fade.since).after(self.seconds.into())
    }
}

impl Extras {
    pub fn ramps(&mut self) -> impl Iterator<Item = &mut Ramp> {
        self.steering.ramps().chain(self.supply.ramp())
    }
}

impl ActorMut<'_> {
    /// The actor's extras, to be written out at the next update.
    pub(super) fn extras(&mut self) -> &mut Extras {
        self.crowd.touch(self.slot);
        let extras = self.crowd.roster.members[self.slot as usize].extras.get_or_insert_default();
        extras.changed = true;
        extras
    }
}

impl Crowd {
    /// Starts an actor's fades, drops what has faded out, and writes the rest into the side pool.
    pub(super) fn write_extras(&mut self, slot: u32) -> Result<(), CrowdError> {
        let member = &mut self.roster.members[slot as usize];
        let (Some(extras), now) = (&mut member.extras, self.now) else { return Ok(()) };
        extras.ramps().for_each(|ramp| ramp.settle(now));
        let is_gone = |ramp: &Ramp| ramp.gone_at().is_some_and(|end| end <= now);
        let changed = std::mem::take(&mut extras.changed) || extras.ramps().any(|ramp| is_gone(ramp));
        extras.steering.drop_where(is_gone);
        extras.supply.drop_where(is_gone);
        if let Some(end) = extras.ramps().filter_map(|ramp| ramp.gone_at()).min() {
            self.timers.ring_by(slot, end);
        }
        if !changed {
            return Ok(());
        }
        let kind = &self.kinds[usize::from(member.kind)];
        let (goals, supplied) = (extras.steering.block(kind), extras.supply.block(kind));
        self.roster.set_block(slot, |record| &mut record.goals, &goals)?;
        self.roster.set_block(slot, |record| &mut record.supplied, &supplied)
    }
}
