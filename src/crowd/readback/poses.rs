//! Reads actors' poses back. Such an actor gets a full pose of its own in that update, wherever it is.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, Vec3};

use super::{Readback, Span, elements, vertices};
use crate::crowd::gpu::bindings::{self, Slot};
use crate::crowd::gpu::{Build, Kernel, Pipelines, filled_buffer, shaders, storage_buffer};
use crate::crowd::twin::to_world;
use crate::crowd::{ActorId, Crowd, CrowdError, JointId};
use crate::pose::affine::Affine;
use crate::pose::record::{Instance, WANTED, is_host, kind_of};

/// Entries in one dispatch. Their results fit any device's binding.
const CHUNK: usize = 1 << 19;

/// `Gathered` in `shaders/gather.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gathered {
    pub instance: Instance,
    pub entry: Affine,
}

pub(crate) fn build() -> Build {
    shaders::GATHER.build("gather", &[])
}

pub(super) fn gatherer(pipelines: &Pipelines) -> Kernel {
    pipelines.kernel(&build(), &[Slot::Read, Slot::Read, Slot::Read, Slot::Write])
}

impl Crowd {
    /// Reads some joints back, each as its transform to world space.
    ///
    /// The first request for a joint gives it an entry in the palette of every actor of its kind.
    pub fn read_joints(&mut self, joints: &[(ActorId, JointId)]) -> Result<Readback<Vec<DAffine3>>, CrowdError> {
        let mut sockets = Vec::new();
        for &(actor, joint) in joints {
            let (slot, joint) = self.find_joint(actor, joint)?;
            sockets.push((self.roster.members[slot as usize].kind, joint));
        }
        sockets.sort_unstable();
        sockets.dedup();
        for alike in sockets.chunk_by(|a, b| a.0 == b.0) {
            self.add_sockets(alike[0].0.into(), alike.iter().map(|&(_, joint)| joint))?;
        }
        self.readbacks.wanted.extend(joints.iter().map(|&(actor, _)| actor));
        let joints = joints.to_vec();
        Ok(self.request(move |crowd, encoder| {
            let entry = |(actor, joint)| {
                let (slot, joint) = (crowd.find_posed(actor)?, crowd.find_joint(actor, joint)?.1);
                Ok([slot, crowd.kind_of(slot).rig.socket_entry(joint).ok_or(CrowdError::NotRead)?])
            };
            let spans = crowd.gather(encoder, &joints.into_iter().map(entry).collect::<Result<Vec<_>, CrowdError>>()?);
            let joint = |found: Gathered| to_world(&found.instance) * Affine3A::from(found.entry).as_daffine3();
            Ok((spans, Box::new(move |bytes| elements(bytes).map(joint).collect())))
        }))
    }

    /// Reads an actor's palette back: the matrices, in model space, that its vertices are skinned with.
    pub fn read_palette(&mut self, actor: ActorId) -> Readback<Vec<Affine3A>> {
        self.readbacks.wanted.push(actor);
        self.request(move |crowd, encoder| {
            let slot = crowd.find_posed(actor)?;
            let entries = (0..crowd.kind_of(slot).rig.palette_len() as u32).map(|entry| [slot, entry]);
            let spans = crowd.gather(encoder, &entries.collect::<Vec<_>>());
            Ok((spans, Box::new(|bytes| elements::<Gathered>(bytes).map(|found| found.entry.into()).collect())))
        })
    }

    /// Reads an actor's vertices back, in model space and mesh after mesh, from the vertex stage's own skinning.
    pub fn read_vertices(&mut self, actor: ActorId) -> Readback<Vec<Vec3>> {
        self.readbacks.wanted.push(actor);
        self.request(move |crowd, encoder| {
            let spans = vertices::skin(crowd, encoder, crowd.find_posed(actor)?);
            Ok((spans, Box::new(|bytes| elements::<glam::Vec4>(bytes).map(|vertex| vertex.truncate()).collect())))
        })
    }

    /// Flags the actors that are to be read back, and all that carry them. Gives their slots.
    pub(in crate::crowd) fn flag_wanted(&mut self) -> Vec<u32> {
        let asked = std::mem::take(&mut self.readbacks.wanted).into_iter();
        let slots = asked.filter_map(|actor| self.roster.find(actor).ok());
        let mut slots: Vec<u32> = slots.flat_map(|slot| self.carriers_from(slot)).collect();
        slots.sort_unstable();
        slots.dedup();
        let mut by_kind = HashMap::new();
        for &slot in &slots {
            self.roster.set_flag(slot, WANTED, true);
            let info = self.roster.records[slot as usize].info;
            *by_kind.entry(kind_of(info)).or_default() += u32::from(!is_host(info));
        }
        self.readbacks.wanted_by_kind = by_kind;
        slots
    }

    /// The slot of an actor that was flagged, if it and its carriers got palettes of their own.
    fn find_posed(&self, actor: ActorId) -> Result<u32, CrowdError> {
        let found = self.roster.find(actor)?;
        let has_room = self.carriers_from(found).all(|slot| {
            let info = self.roster.records[slot as usize].info;
            let wanted = self.readbacks.wanted_by_kind.get(&kind_of(info)).copied().unwrap_or(0);
            match is_host(info) {
                true => self.roster.host_palette(slot) != 0,
                false => wanted <= self.palettes.shares()[kind_of(info)].slots,
            }
        });
        CrowdError::check(has_room, "the actors to read back", "few enough for the palette budget").map(|()| found)
    }

    /// `entries` are pairs of an actor's slot and an entry of its palette. Gives where the results will be.
    fn gather(&self, encoder: &mut wgpu::CommandEncoder, entries: &[[u32; 2]]) -> Vec<Span> {
        let device = &self.gpu.device;
        let Kernel { pipeline, layout } = &self.readers.gather;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        let chunk = |entries: &[[u32; 2]]| {
            let wanted = filled_buffer(device, "wanted", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(entries));
            let bytes = entries.len() * size_of::<Gathered>();
            let gathered = storage_buffer(device, "gathered", bytes as u64);
            let resources = [
                wanted.as_entire_binding(),
                self.passes.buffers.instances.binding(),
                self.palettes.buffer.as_entire_binding(),
                bindings::part(&gathered, 0, bytes),
            ];
            pass.set_bind_group(0, &bindings::group(device, layout, resources), &[]);
            pass.dispatch_workgroups(entries.len().div_ceil(64) as u32, 1, 1);
            Span::of::<Gathered>(&gathered, 0, entries.len())
        };
        entries.chunks(CHUNK).map(chunk).collect()
    }
}
