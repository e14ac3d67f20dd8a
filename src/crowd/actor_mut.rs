//! Telling one actor where to be and what to play.

use super::{Crowd, CrowdError, Placement, Processor};
use crate::graph::{Layer, Play};

/// One actor, to direct. A change takes effect at the time of the next [`Crowd::update`], unless it says otherwise.
///
/// A fade is in seconds. This borrows the crowd, so look up clips and joints first.
#[derive(Debug)]
pub struct ActorMut<'a> {
    pub(super) crowd: &'a mut Crowd,
    pub(super) slot: u32,
}

impl ActorMut<'_> {
    /// Puts it somewhere at the next update. To change its course from where it is, [`Self::steer`] it.
    ///
    /// While it rides, the placement is in its joint's space. While root motion drives it, the placement counts from
    /// the last update.
    pub fn place(&mut self, placement: Placement) -> Result<&mut Self, CrowdError> {
        self.crowd.set_placement(self.slot, placement.checked()?, None);
        Ok(self)
    }

    /// Changes its [placement](Crowd::placement) as of the last update, so that it goes on with no motion lost.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, actor: throng::ActorId) -> Result<(), throng::CrowdError> {
    /// crowd.actor(actor)?.steer(|placement| placement.yaw(0.0).velocity(throng::glam::Vec3::Z))?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn steer(&mut self, change: impl FnOnce(Placement) -> Placement) -> Result<&mut Self, CrowdError> {
        let (crowd, slot) = (&mut *self.crowd, self.slot);
        let since = crowd.roster.members[slot as usize].placed_at.map(|_| crowd.now);
        crowd.set_placement(slot, change(crowd.placement_at(slot, crowd.now)).checked()?, since);
        Ok(self)
    }

    /// Fades to one clip. A graph then runs only its layers, until [`Self::enter`].
    pub fn play(&mut self, play: impl Into<Play>, fade: f32) -> Result<&mut Self, CrowdError> {
        self.blend(&[play.into()], fade)
    }

    /// Fades to a blend of up to 8 clips, each with its own clock.
    pub fn blend(&mut self, plays: &[Play], fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.blend(self.slot, plays, fade)?;
        Ok(self)
    }

    /// Gives the clips of the last blend new weights. Their clocks run on.
    pub fn set_weights(&mut self, weights: &[f32], fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.set_weights(self.slot, weights, fade)?;
        Ok(self)
    }

    /// Gives the last clip or blend a new rate, from where it has got to. Under a graph, it scales every state's.
    pub fn set_rate(&mut self, rate: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.set_rate(self.slot, rate)?;
        Ok(self)
    }

    /// Fades one of the 4 layers to a clip. Layers apply in the order of their indices.
    pub fn layer(&mut self, index: usize, layer: Layer, fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.layer(self.slot, index, layer, fade)?;
        Ok(self)
    }

    /// Fades a layer's weight, from 0 to 1. Its clock runs on.
    pub fn set_layer_weight(&mut self, index: usize, weight: f32, fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.set_layer_weight(self.slot, index, weight, fade)?;
        Ok(self)
    }

    /// Fades a layer out.
    pub fn clear_layer(&mut self, index: usize, fade: f32) -> Result<&mut Self, CrowdError> {
        self.crowd.director.clear_layer(self.slot, index, fade)?;
        Ok(self)
    }

    /// Has it posed on one processor, whatever the rest of the crowd uses. `None` goes back to the crowd's.
    pub fn pose_on(&mut self, processor: Option<Processor>) -> &mut Self {
        self.crowd.roster.members[self.slot as usize].processor = processor;
        self.crowd.roster.classify(self.slot);
        self
    }
}
