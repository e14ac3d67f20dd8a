//! Placements that stay on the GPU.

use glam::DVec3;

use crate::crowd::Crowd;
use crate::crowd::actors::LocomotionOptions;
use crate::crowd::actors::placement::check_position;
use crate::crowd::handles::KindId;
use crate::crowd::passes::locomotion::LocomotionPass;
use crate::error::CrowdError;
use crate::pose::locomotion::PlacementEntry;

impl Crowd {
    /// Has each update take [some actors'](crate::ActorMut::place_from_buffer) placements from a buffer of
    /// [`PlacementEntry`]s, with no readback, and no work on the host for each actor.
    ///
    /// Write it before the update, in the same encoder or an earlier one. Its positions count from `origin`. An actor whose
    /// entry is past its end, or isn't finite, is absent. The first call builds a pipeline, and later ones cost nothing.
    pub fn set_placement_buffer(&mut self, buffer: &wgpu::Buffer, origin: DVec3) -> Result<(), CrowdError> {
        let suits =
            buffer.usage().contains(wgpu::BufferUsages::STORAGE) && buffer.size() >= size_of::<PlacementEntry>() as u64;
        CrowdError::check(suits, "a placement buffer", "a storage buffer with at least one entry")?;
        check_position(origin, "a placement buffer's origin")?;
        match &mut self.locomotion {
            Some(pass) => pass.source = (buffer.clone(), origin),
            none => *none = Some(LocomotionPass::new(&mut self.gpu, (buffer.clone(), origin))),
        }
        Ok(())
    }

    /// Says how the placement buffer moves a kind's actors. Its gaits and gestures stay on the GPU from its first such actor on.
    pub fn set_locomotion(&mut self, kind: KindId, options: LocomotionOptions) -> Result<(), CrowdError> {
        self.actors.kinds.find(kind)?;
        CrowdError::check(options.offset.is_finite(), "an offset", "finite")?;
        CrowdError::check_handle(options.gestures.iter().flatten().all(|clip| clip.owner == kind.owner), "clip")?;
        self.actors.set_locomotion(kind.index as usize, options);
        Ok(())
    }

    /// Has the next update read back where the placement buffer's actors are, and how they step. It never waits.
    ///
    /// A later update finds the answer. From then on, picking and the other queries carry those actors on from there in
    /// straight lines. It costs 96 bytes and some work on the host for each actor. While the host poses any of them, each
    /// update recalls them by itself.
    pub fn recall(&mut self) {
        self.is_recall_due = true;
    }

    /// At the start of an update.
    pub(super) fn hear_recall(&mut self) {
        if let Some((when, slots)) = self.locomotion.as_mut().and_then(LocomotionPass::recalled) {
            self.actors.hear(when, &slots);
        }
    }

    pub(super) fn take_placement_buffer(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Self { locomotion: Some(pass), actors, gpu, passes, residency, is_recall_due, .. } = self else { return };
        if actors.buffered.count > 0 {
            pass.record(gpu, encoder, actors, (&passes.buffers.frame, &residency.records));
            if *is_recall_due || actors.table.hosted.iter().any(|&slot| actors.buffered.has(slot)) {
                *is_recall_due &= !pass.recall(gpu, encoder, actors, &residency.records);
            }
        }
        self.upload_bytes += std::mem::take(&mut self.gpu.uploaded);
    }
}
