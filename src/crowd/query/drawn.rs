//! Where actors' joints were in the frame that was last drawn, whatever pose their level of detail gave them.

use glam::{Affine3A, DAffine3};

use super::gather::{Gathered, copy_entries, gatherer};
use crate::crowd::actors::twin::to_world;
use crate::crowd::{ActorId, Crowd, KindId};
use crate::error::CrowdError;
use crate::gpu::readback::{Readback, elements, fetch};

impl Crowd {
    pub(crate) fn kinds(&self) -> Vec<KindId> {
        self.actors.kinds.in_use().map(|(kind, _)| kind).collect()
    }

    /// Gives some joints entries in a kind's palettes, from the next update on.
    pub(crate) fn keep_joints(&mut self, kind: KindId, joints: impl IntoIterator<Item = usize>) {
        self.actors.kinds.add_sockets(kind.index as usize, joints);
    }

    /// The actors must have been drawn, and the joints kept. With no joint, it is the actor's own transform to the world.
    pub(crate) fn read_drawn(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        joints: Vec<(ActorId, Option<usize>)>,
    ) -> Result<Readback<Vec<DAffine3>>, CrowdError> {
        let entry = |&(actor, joint): &(ActorId, Option<usize>)| {
            let slot = self.actors.table.find(actor)?;
            let entry = joint.map_or(Some(0), |joint| self.actors.kind_of(slot).rig.socket_entry(joint));
            Ok([slot, entry.ok_or(CrowdError::NotRead)?])
        };
        let entries = joints.iter().map(entry).collect::<Result<Vec<_>, CrowdError>>()?;
        let spans = copy_entries(&gatherer(self.pipelines()), self.lists(), encoder, &entries);
        let transform = |(found, (_, joint)): (Gathered, (ActorId, Option<usize>))| {
            to_world(&found.instance) * joint.map_or(Affine3A::IDENTITY, |_| found.entry.into()).as_daffine3()
        };
        let (reply, readback) = Readback::new(self.pipelines());
        let decode = move |bytes: &[u8]| elements(bytes).zip(joints).map(transform).collect();
        fetch(&self.gpu.device, encoder, (spans, Box::new(decode)), reply);
        Ok(readback)
    }
}
