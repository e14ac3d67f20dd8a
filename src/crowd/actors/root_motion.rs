//! Moving actors by their clips' root motion.

use glam::Quat;

use super::Actors;
use super::actor_mut::ActorMut;
use super::placement::Placement;
use crate::graph::RootMotion;

impl ActorMut<'_> {
    /// Overrides the root motion of its base clips, now and later. `None` goes back to each clip's or state's own.
    ///
    /// While root motion drives an actor, it sets the placement's velocity and spin, which are 0 once it ends.
    /// [`Self::steer`] turns such an actor.
    pub fn set_root_motion(&mut self, root_motion: Option<RootMotion>) -> &mut Self {
        self.actors.animator.set_root_motion(self.slot, root_motion);
        self
    }
}

impl Actors {
    /// Moves each driven actor by exactly what its clips did, and aims it at where its next step will find it.
    pub(super) fn take_root_steps(&mut self) {
        for index in 0..self.animator.root_steps().len() {
            let step = self.animator.root_steps()[index];
            let placed = self.placement_at(step.actor, step.time);
            let state = &mut self.table.states[step.actor as usize];
            let from = if state.driven { state.placement } else { placed };
            let position = from.position + (from.rotation * step.moved * from.scale).as_dvec3();
            let rotation = (from.rotation * Quat::from_rotation_y(step.turned)).normalize();
            let (velocity, spin) = (rotation * step.velocity * from.scale, step.turn_rate);
            state.placement = Placement { position, rotation, velocity, spin, ..placed };
            (state.placed_at, state.driven) = (Some(step.time), step.goes_on);
            self.touch(step.actor);
        }
    }
}
