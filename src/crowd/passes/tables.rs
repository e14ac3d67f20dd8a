//! What the host writes when the kinds of character change: the slot table, and the indirect commands.

use bytemuck::{Pod, Zeroable};

use crate::crowd::gpu::{Gpu, Growing};
use crate::crowd::kind::Kind;
use crate::crowd::limits::VIEWS;
use crate::crowd::lists::{POSE_LISTS, draw_list};

/// The arguments of an indirect dispatch or indexed draw. The select pass writes the count of its list into them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Command {
    pub arguments: [u32; 5],
    pub list: u32,
}

pub(crate) struct Tables {
    /// For each kind: its rig's address, and where its clips' and its masks' slots start. Then those slots.
    pub slots: Growing,
    /// One for each pose list, and then for each view, one for each batch of each kind.
    pub commands: Growing,
    /// How many kinds the tables cover.
    pub kinds: usize,
    batches: usize,
}

impl Tables {
    pub fn new(device: &wgpu::Device) -> Self {
        let commands = Growing::new(device, "commands", wgpu::BufferUsages::INDIRECT);
        Self { slots: Growing::storage(device, "slots"), commands, kinds: 0, batches: 0 }
    }

    /// The index of a draw's command. Batches are counted through all the kinds.
    pub fn draw_command(&self, view: usize, batch: usize) -> usize {
        POSE_LISTS + view * self.batches + batch
    }

    pub fn fill(&mut self, gpu: &mut Gpu, kinds: &[Kind]) {
        let mut slots = vec![0; 3 * kinds.len()];
        for (index, kind) in kinds.iter().enumerate() {
            let (clips, masks) = (slots.len(), slots.len() + kind.clips.addresses.len());
            slots[3 * index..][..3].copy_from_slice(&[kind.rig_address, clips as u32, masks as u32]);
            // Mask 0 is none.
            slots.extend(kind.clips.addresses.iter().chain(&[0]).chain(&kind.masks.addresses));
        }

        let dispatch = |list: usize| Command { arguments: [0, 1, 1, 0, 0], list: list as u32 };
        let mut commands: Vec<Command> = (0..POSE_LISTS).map(dispatch).collect();
        for view in 0..VIEWS {
            for (index, kind) in kinds.iter().enumerate() {
                commands.extend(kind.geometry.batches.iter().map(|batch| Command {
                    arguments: [batch.indices.len() as u32, 0, batch.indices.start, 0, 0],
                    list: draw_list(index, view) as u32,
                }));
            }
        }
        (self.kinds, self.batches) = (kinds.len(), (commands.len() - POSE_LISTS) / VIEWS);

        self.slots.reserve(gpu, size_of_val(slots.as_slice()));
        self.commands.reserve(gpu, size_of_val(commands.as_slice()));
        gpu.write(&self.slots.buffer, 0, &slots);
        gpu.write(&self.commands.buffer, 0, &commands);
    }
}
