//! What those who stay in one place do there.

use fastrand::Rng;

use super::Scene;
use crate::CrowdError;
use crate::graph::{ClipId, Play, RootMotion};

/// Seconds from one idle into the next.
const FADE: f32 = 0.45;
/// A restless member keeps to one thing for this many seconds, or up to twice as many.
const SPELL: f64 = 3.0;

impl Scene {
    /// Starts a clip at a phase and a rate of its own, or goes back to the graph, unless the member is doing that.
    pub(super) fn take_up(&mut self, index: usize, clip: Option<ClipId>, dice: &mut Rng) -> Result<(), CrowdError> {
        let member = &mut self.members[index];
        if std::mem::replace(&mut member.doing, clip) == clip {
            return Ok(());
        }
        let (role, mut actor) = (&self.roles[member.role], self.crowd.actor(member.actor)?);
        match clip {
            Some(clip) => {
                actor.play(Play::new(clip).rate(0.9 + 0.2 * dice.f32()).root_motion(RootMotion::Remove), FADE)?;
            }
            None => role.enter_graph(&mut actor, FADE)?,
        }
        actor.set_phase(dice.f32()).map(drop)
    }

    /// Has a restless member do what it does at this time, and says until when.
    pub(super) fn fidget(&mut self, index: usize, seconds: f64) -> Result<f64, CrowdError> {
        let mut dice = self.dice(index);
        let (length, lead) = (SPELL * (1.0 + dice.f64()), dice.f64());
        let spell = (seconds / length + lead).floor();
        let mut dice = Rng::with_seed(dice.u64(..) ^ Rng::with_seed(spell as u64).u64(..));
        self.take_up(index, self.roles[self.members[index].role].deal(&mut dice), &mut dice)?;
        Ok((spell + 1.0 - lead) * length)
    }
}
