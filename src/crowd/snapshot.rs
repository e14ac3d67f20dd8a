//! Keeping an actor's state, and putting it back.

use std::fmt;

use super::extras::Extras;
use super::{ActorId, ActorMut, Crowd, CrowdError, Placement};
use crate::graph::Playback;

/// All that decides an actor's pose: its clips, fades, layers, graph state, look-at, IK, morphs and placement.
///
/// Its colours, hidden parts, riding and subscription aren't in it.
#[derive(Clone)]
pub struct Snapshot {
    playback: Playback,
    /// `None` for a rider.
    placement: Option<Placement>,
    /// With their fades paused, and no riders.
    extras: Option<Extras>,
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").field("placement", &self.placement).finish_non_exhaustive()
    }
}

impl Crowd {
    /// An actor's state at the last update. Take it before asking for any change.
    pub fn snapshot(&self, actor: ActorId) -> Result<Snapshot, CrowdError> {
        let slot = self.roster.find(actor)?;
        let member = &self.roster.members[slot as usize];
        let mut extras = member.extras.as_deref().map(|extras| Extras { riders: Vec::new(), ..extras.clone() });
        extras.iter_mut().flat_map(Extras::ramps).for_each(|ramp| ramp.pause(self.now));
        let mut placement = self.placement_at(slot, self.now);
        if member.driven {
            // The restored clips will set these again.
            placement = placement.velocity(glam::Vec3::ZERO).spin(0.0);
        }
        Ok(Snapshot {
            playback: self.director.snapshot(slot),
            placement: (member.depth == 0).then_some(placement),
            extras,
        })
    }
}

impl ActorMut<'_> {
    /// Gives it, at the next update, the pose and the place that an actor of its kind had, and carries on from there.
    ///
    /// A rider keeps its own placement.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<&mut Self, CrowdError> {
        self.crowd.director.restore(self.slot, &snapshot.playback)?;
        let member = &mut self.crowd.roster.members[self.slot as usize];
        let has_extras = member.extras.is_some();
        if let Some(placement) = snapshot.placement.filter(|_| member.depth == 0) {
            self.crowd.director.forget_drive(self.slot);
            member.driven = false;
            self.crowd.set_placement(self.slot, placement, None);
        }
        if has_extras || snapshot.extras.is_some() {
            let (kept, extras) = (snapshot.extras.clone().unwrap_or_default(), self.extras());
            (extras.steering, extras.supply) = (kept.steering, kept.supply);
        }
        Ok(self)
    }
}
