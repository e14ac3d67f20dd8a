//! Telling one actor where to be and what to play.

use super::Actors;
use super::extras::Extras;
use super::placement::Placement;
use super::ramp::Ramp;
use crate::asset::Transform;
use crate::crowd::handles::{MorphId, Named};
use crate::crowd::options::Processor;
use crate::error::CrowdError;
use crate::graph::{Layer, Play};

/// One actor, to direct. A change takes effect at the time of the next [`Crowd::update`](crate::Crowd::update), unless it says otherwise.
///
/// A fade is in seconds. This borrows the crowd, so look up clips and joints first.
pub struct ActorMut<'a> {
    pub(super) actors: &'a mut Actors,
    pub(super) slot: u32,
}

impl<'a> ActorMut<'a> {
    pub(in crate::crowd) fn new(slot: u32, actors: &'a mut Actors) -> Self {
        Self { actors, slot }
    }

    /// The actor's extras, to be written out at the next update.
    pub(super) fn extras(&mut self) -> &mut Extras {
        self.actors.touch(self.slot);
        let extras = self.actors.table.states[self.slot as usize].extras.get_or_insert_default();
        extras.changed = true;
        extras
    }

    /// Puts it somewhere at the next update. To change its course from where it is, [`Self::steer`] it.
    ///
    /// While it rides, the placement is in its joint's space. While root motion drives it, the placement counts from
    /// the last update.
    #[inline(always)]
    pub fn place(&mut self, placement: Placement) -> Result<&mut Self, CrowdError> {
        self.actors.set_placement(self.slot, placement.checked()?, None);
        Ok(self)
    }

    /// Changes its [placement](crate::Crowd::placement) as of the last update, so that it goes on with no motion lost.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, actor: throng::ActorId) -> Result<(), throng::CrowdError> {
    /// crowd.actor(actor)?.steer(|placement| placement.yaw(0.0).velocity(throng::glam::Vec3::Z))?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn steer(&mut self, change: impl FnOnce(Placement) -> Placement) -> Result<&mut Self, CrowdError> {
        let (actors, slot) = (&mut *self.actors, self.slot);
        let since = actors.table.states[slot as usize].placed_at.map(|_| actors.now);
        actors.set_placement(slot, change(actors.placement_at(slot, actors.now)).checked()?, since);
        Ok(self)
    }

    /// Fades to one clip. A graph then runs only its layers, until [`Self::enter`].
    pub fn play(&mut self, play: impl Into<Play>, fade: f32) -> Result<&mut Self, CrowdError> {
        self.blend(&[play.into()], fade)
    }

    /// Fades to a blend of up to 8 clips, each with its own clock.
    pub fn blend(&mut self, plays: &[Play], fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.blend(self.slot, plays, fade)?;
        Ok(self)
    }

    /// Gives the clips of the last blend new weights. Their clocks run on.
    pub fn set_weights(&mut self, weights: &[f32], fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set_weights(self.slot, weights, fade)?;
        Ok(self)
    }

    /// Gives the last clip or blend a new rate, from where it has got to. Under a graph, it scales every state's.
    ///
    /// It scales the layers' rates too. 0 is a pause, which also holds the fades under way and a graph's delays.
    pub fn set_rate(&mut self, rate: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set_rate(self.slot, rate)?;
        Ok(self)
    }

    /// As [`Self::set_rate`], for the base alone: to fit a gait to a speed.
    pub fn set_base_rate(&mut self, rate: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set_base_rate(self.slot, rate)?;
        Ok(self)
    }

    /// Fades one of the 4 layers to a clip. Layers apply in the order of their indices.
    pub fn layer(&mut self, index: usize, layer: Layer, fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.layer(self.slot, index, layer, fade)?;
        Ok(self)
    }

    /// Fades a layer's weight, from 0 to 1. Its clock runs on.
    pub fn set_layer_weight(&mut self, index: usize, weight: f32, fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.set_layer_weight(self.slot, index, weight, fade)?;
        Ok(self)
    }

    /// Fades a layer out.
    pub fn clear_layer(&mut self, index: usize, fade: f32) -> Result<&mut Self, CrowdError> {
        self.actors.animator.clear_layer(self.slot, index, fade)?;
        Ok(self)
    }

    /// Fades from the clips to a pose of the caller's: each joint of the skeleton, in its parent's space.
    ///
    /// A later call replaces the pose at once, and the fade goes on. Look-at and IK apply over it.
    pub fn set_pose(&mut self, pose: &[Transform], fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(1.0, fade)?;
        let joints = self.actors.kind_of(self.slot).character.skeleton.joints.len();
        CrowdError::check(pose.len() == joints, "a pose's length", "the number of joints in the skeleton")?;
        CrowdError::check(pose.iter().all(Transform::is_valid), "a pose", "finite, with rotations of unit length")?;
        let (supplied, ramp) = self.extras().pose_override.pose.get_or_insert_default();
        pose.clone_into(supplied);
        ramp.request(1.0, fade);
        Ok(self)
    }

    /// Fades from the caller's pose back to the clips, which have played on beneath it.
    pub fn release_pose(&mut self, fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(0.0, fade)?;
        self.extras().pose_override.ramp().for_each(|ramp| ramp.request(0.0, fade));
        Ok(self)
    }

    /// Sets the weight of a morph, on every mesh that has one of that name. `None` hands it back to the clips.
    /// The morph is a [handle](crate::Crowd::morph) or that name.
    pub fn set_morph<'n>(
        &mut self,
        morph: impl Into<Named<'n, MorphId>>,
        weight: Option<f32>,
    ) -> Result<&mut Self, CrowdError> {
        CrowdError::check(weight.is_none_or(f32::is_finite), "a morph's weight", "finite")?;
        let kind = self.actors.kind_of(self.slot);
        let (morph, namesakes) = (kind.morph(morph.into())?, kind.namesakes.clone());
        let weights = &mut self.extras().pose_override.morphs;
        weights.resize(namesakes.len(), None);
        weights
            .iter_mut()
            .zip(&*namesakes)
            .filter(|(_, first)| **first == morph.index)
            .for_each(|(it, _)| *it = weight);
        if weights.iter().all(Option::is_none) {
            weights.clear();
        }
        Ok(self)
    }

    /// Has it posed on one processor, whatever the rest of the crowd uses. `None` goes back to the crowd's.
    pub fn pose_on(&mut self, processor: Option<Processor>) -> &mut Self {
        self.actors.table.states[self.slot as usize].processor = processor;
        self.actors.table.classify(self.slot);
        self
    }
}

impl std::fmt::Debug for ActorMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("ActorMut").field(&self.actors.table.id(self.slot)).finish()
    }
}
