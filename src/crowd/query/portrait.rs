//! All that it takes to draw an actor in another program, from the CPU twin.

use crate::asset::Transform;
use crate::crowd::actors::appearances::Look;
use crate::crowd::{ActorId, Crowd};
use crate::error::CrowdError;

impl Crowd {
    pub(crate) fn actor_ids(&self) -> Vec<ActorId> {
        self.actors.table.live().map(|slot| self.actors.table.id(slot)).collect()
    }

    /// With the names of the parts that it hides.
    pub(crate) fn look(&self, actor: ActorId) -> Result<(Look, Vec<String>), CrowdError> {
        let (slot, appearances) = (self.actors.table.find(actor)?, &self.actors.table.appearances);
        let parts = self.actors.kind_of(slot).mesh.parts.iter().enumerate();
        let hidden = parts.filter(|&(part, _)| appearances.hides(slot, part)).map(|(_, name)| name.clone());
        Ok((appearances.look(slot), hidden.collect()))
    }

    /// Whether it was shown at the last update. For one of the placement buffer's, that is as of the last recall.
    pub(crate) fn is_present(&self, actor: ActorId) -> bool {
        self.actors.table.find(actor).is_ok_and(|slot| self.actors.is_present(slot))
    }

    /// As [`Self::pose`], with the weight of each morph.
    pub(crate) fn pose_and_morphs(&self, actor: ActorId) -> Result<(Vec<Transform>, Vec<f32>), CrowdError> {
        let slot = self.actors.table.find(actor)?;
        let kind = self.actors.kind_of(slot);
        let mut pose = self.actors.twin().locals(slot, 0..kind.rig.joints.len());
        let morphs = kind.rig.morphs.iter().map(|&(joint, axis)| pose[joint].translation[axis]).collect();
        pose.truncate(kind.character.skeleton.joints.len());
        Ok((pose, morphs))
    }
}
