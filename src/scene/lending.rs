//! Members whom the caller places and directs for a while.

use glam::Vec3;

use super::Scene;
use super::error::SceneError;

impl Scene {
    /// Halts a member where it is, and stops placing it, so that the caller can.
    pub fn lend(&mut self, index: usize) -> Result<(), SceneError> {
        self.lent.insert(index);
        self.walking.iter_mut().try_for_each(|walking| walking.send(index, None))?;
        self.schedule(index, None);
        let actor = self.members[index].actor;
        let mut placement = self.crowd.placement(actor)?.velocity(Vec3::ZERO).spin(0.0);
        placement.on_ground = self.on_ground;
        Ok(self.crowd.actor(actor)?.place_from_buffer(None)?.place(placement).map(drop)?)
    }

    /// Sends a member that was lent back to its part: to its spot, or on its way from where it is.
    pub fn take_back(&mut self, index: usize) -> Result<(), SceneError> {
        if self.lent.remove(&index) {
            let spot = self.spots[index];
            if let Some((walking, walker)) = self.walking.as_mut().zip(spot.walker) {
                walking.send(index, walker.itinerary)?;
                if !spot.walks() {
                    walking.put(index, spot.position);
                }
            }
            self.cue(index)?;
        }
        Ok(())
    }

    /// Has the others walk around them, wherever they are led.
    pub(super) fn follow_the_lent(&mut self) -> Result<(), SceneError> {
        let Some(walking) = &mut self.walking else { return Ok(()) };
        for &index in &self.lent {
            walking.put(index, self.crowd.placement(self.members[index].actor)?.position);
        }
        Ok(())
    }
}
