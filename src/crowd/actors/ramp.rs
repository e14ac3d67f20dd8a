//! A weight that fades.

use crate::error::CrowdError;
use crate::pose::record::{Fade, faded, time_of};
use crate::pose::track::Time;

/// The host's side of a [`Fade`]. It starts at 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ramp {
    pub fade: Fade,
    pub seconds: f32,
    /// A goal and its seconds, for the next update.
    pub request: Option<(f32, f32)>,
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
