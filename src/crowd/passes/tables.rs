//! What the host writes when kinds, clips or the pool's layout change: two tables, and the indirect commands.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::frame::Inputs;
use crate::bake::levels::LEVELS;
use crate::bake::mesh::{KIND_LISTS, Run, SPECKS, SPLATS};
use crate::crowd::actors::Actors;
use crate::crowd::kinds::Kind;
use crate::crowd::limits::{KINDS, VIEWS};
use crate::crowd::lists::{POSE_LISTS, draw_list};
use crate::crowd::residency::meshes::Meshes;
use crate::crowd::residency::{Residency, shared};
use crate::gpu::{Gpu, Growing};

/// The error of a level that a kind doesn't have.
const NO_LEVEL: f32 = 1e30;
/// A speck's outline is off by about this share of its actor's size.
const SPECK_ERROR: f32 = 0.25;
/// The lists of a kind's dispatches in the far field: all of them, those of splats, and that of specks.
pub(super) const FAR_COMMANDS: [Range<usize>; 3] = [SPLATS..KIND_LISTS, SPLATS..SPECKS, SPECKS..KIND_LISTS];

/// The arguments of an indirect dispatch or indexed draw. The select pass writes the count of its list into them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Command {
    pub arguments: [u32; 5],
}

/// `Kind` in `shaders/select/body.wgsl`. Lengths are in model space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct KindUniform {
    /// Of the rest pose's box.
    pub middle: Vec3,
    /// From the origin, around every pose.
    pub radius: f32,
    /// Of each level of its mesh.
    pub errors: [f32; LEVELS],
    /// The longest side of that box.
    pub size: f32,
    /// Half its diagonal.
    pub girth: f32,
    /// Where the table of slots has its clips' shared palettes and sweeps.
    pub shared_clips: u32,
    // Its share of the palette pool.
    pub entries: u32,
    pub first_slot: u32,
    pub slots: u32,
    pub first_entry: u32,
    /// 1 if it has batches for the list of those seen from outside.
    pub solids: u32,
    pub splat_error: f32,
    /// That of a level that it doesn't have, unless it is short of slots. So heroes keep their own palettes beside a horde.
    pub speck_error: f32,
    pub padding: [u32; 2],
}

pub(crate) struct Tables {
    /// For each kind: its rig's address, and where its clips' and its masks' slots start. Then those slots.
    pub slots: Growing,
    pub kinds: wgpu::Buffer,
    /// One for each pose list, and then for each view, one for each run of each kind, and its far commands.
    pub commands: Growing,
    /// The lists of each command.
    pub commanded: Growing,
    /// Where each kind's runs start among a view's commands, and where the last kind's end.
    first_runs: Vec<usize>,
    /// That of each kind, when those were written.
    owners: Vec<u32>,
    shared_clips: Vec<u32>,
}

impl Tables {
    pub fn new(gpu: &mut Gpu) -> Self {
        let uniform = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            slots: Growing::storage(&gpu.device, "slots"),
            kinds: gpu.create("kinds", uniform, &[KindUniform::zeroed(); KINDS]),
            commands: Growing::new(&gpu.device, "commands", wgpu::BufferUsages::INDIRECT),
            commanded: Growing::storage(&gpu.device, "lists of commands"),
            first_runs: vec![0],
            owners: Vec::new(),
            shared_clips: Vec::new(),
        }
    }

    /// A kind that was added or given its levels since the update has none yet.
    pub fn has_commands(&self, kind: usize, meshes: &Meshes) -> bool {
        let commands = meshes.packed.draws.runs.len() + FAR_COMMANDS.len();
        self.owners.get(kind) == Some(&meshes.owner) && self.first_runs[kind + 1] - self.first_runs[kind] == commands
    }

    /// The index of a kind's first far command.
    pub fn far_command(&self, view: usize, kind: usize) -> usize {
        self.draw_command(view, kind + 1, 0) - FAR_COMMANDS.len()
    }

    /// The index of a run's command.
    pub fn draw_command(&self, view: usize, kind: usize, run: usize) -> usize {
        POSE_LISTS + view * self.first_runs[self.first_runs.len() - 1] + self.first_runs[kind] + run
    }

    pub fn refresh(&mut self, gpu: &mut Gpu, inputs: &Inputs) {
        if inputs.stale.commands {
            self.write_commands(gpu, &inputs.residency.meshes);
        }
        if inputs.stale.addresses {
            self.write_slots(gpu, inputs);
        }
        if inputs.stale.kinds {
            self.write_kinds(gpu, inputs);
        }
    }

    fn write_slots(
        &mut self,
        gpu: &mut Gpu,
        Inputs { actors: Actors { kinds, .. }, residency: Residency { cache, .. }, .. }: &Inputs,
    ) {
        let mut slots = vec![0; 3 * kinds.len()];
        self.shared_clips.clear();
        for (index, kind) in kinds.iter().enumerate() {
            let clips = || (0..kind.clips.len() as u32).map(|slot| (slot, cache.stored(index, slot)));
            let (first, mut addresses) = (slots.len() as u32, cache.rig_and_masks(index));
            slots[3 * index..][..3].copy_from_slice(&[
                addresses.next().unwrap_or(0),
                first,
                first + kind.clips.len() as u32,
            ]);
            slots.extend(clips().map(|(_, stored)| stored.address));
            // Mask 0 is none.
            slots.extend([0].into_iter().chain(addresses.take(kind.masks.len())));
            self.shared_clips.push(slots.len() as u32);
            let last_frame = |slot, address| if address == 0 { 0 } else { shared::last_frame(kind, slot) };
            let sweep = |slot: u32| kind.sweeps.get(slot as usize).map_or(0, |sweep| sweep.to_bits());
            slots.extend(clips().flat_map(|(slot, it)| [it.shared, last_frame(slot, it.shared), sweep(slot)]));
        }
        self.slots.reserve(gpu, size_of_val(slots.as_slice()));
        gpu.write(&self.slots.buffer, 0, &slots);
    }

    fn write_kinds(
        &self,
        gpu: &mut Gpu,
        Inputs { actors: Actors { kinds, .. }, residency: Residency { palettes, .. }, .. }: &Inputs,
    ) {
        let uniform = |(index, kind): (usize, &Kind)| {
            let (share, rest) = (palettes.shares()[index], kind.shape.rest);
            KindUniform {
                middle: rest.centre(),
                radius: kind.reach.whole,
                errors: std::array::from_fn(|level| kind.mesh.levels.get(level).map_or(NO_LEVEL, |it| it.error)),
                size: kind.size(),
                girth: kind.shape.size / 2.0,
                shared_clips: self.shared_clips[index],
                entries: share.entries,
                first_slot: share.first_slot,
                slots: share.slots,
                first_entry: share.first_entry,
                solids: kind.mesh.draws.batches.iter().any(|batch| batch.solid).into(),
                splat_error: kind.mesh.splats.as_ref().map_or(NO_LEVEL, |splats| splats.error),
                speck_error: if share.is_short { SPECK_ERROR * kind.size() } else { NO_LEVEL },
                padding: [0; 2],
            }
        };
        gpu.write(&self.kinds, 0, &kinds.iter().enumerate().map(uniform).collect::<Vec<_>>());
    }

    fn write_commands(&mut self, gpu: &mut Gpu, kinds: &[Meshes]) {
        let mut commands = vec![Command { arguments: [0, 1, 1, 0, 0] }; POSE_LISTS];
        let mut lists = Vec::from_iter(0..POSE_LISTS as u32);
        for view in 0..=VIEWS {
            for (index, kind) in kinds.iter().enumerate() {
                let entry = |own: &Range<usize>| {
                    (draw_list(view, kinds.len(), index, own.start) | (own.len() - 1) << 24) as u32
                };
                for Run { lists: own, indices } in &kind.packed.draws.runs {
                    commands.push(Command { arguments: [indices.len() as u32, 0, indices.start, 0, 0] });
                    lists.push(entry(own));
                }
                commands.extend([commands[0]; FAR_COMMANDS.len()]);
                lists.extend(FAR_COMMANDS.iter().map(|own| entry(own) | 1 << 31));
            }
        }
        self.owners = kinds.iter().map(|kind| kind.owner).collect();
        self.first_runs.truncate(1);
        for kind in kinds {
            self.first_runs
                .push(self.first_runs[self.first_runs.len() - 1] + kind.packed.draws.runs.len() + FAR_COMMANDS.len());
        }
        self.commands.reserve(gpu, size_of_val(commands.as_slice()));
        gpu.write(&self.commands.buffer, 0, &commands);
        self.commanded.reserve(gpu, size_of_val(lists.as_slice()));
        gpu.write(&self.commanded.buffer, 0, &lists);
    }
}
