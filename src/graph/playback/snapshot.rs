//! Keeps an actor's playback, and puts it back.

use super::actor::Actor;
use crate::pose::track::Time;

/// An actor's clips, fades, layers, state and parameters at one update.
///
/// Restoring it, at any time and to any actor of the same kind, gives the same pose and carries on from there.
#[derive(Clone, Debug)]
pub(crate) struct Playback {
    pub(super) owner: u32,
    pub(super) time: Time,
    pub(super) actor: Actor,
}

impl Playback {
    /// The actor keeps its own subscription to events, and the root motion that it has yet to report.
    pub(super) fn restore(&self, actor: &mut Actor, time: Time) {
        actor.mixer.clone_from(&self.actor.mixer);
        actor.progress.clone_from(&self.actor.progress);
        actor.root_motion = self.actor.root_motion;
        actor.delay(time.since(self.time));
    }
}
