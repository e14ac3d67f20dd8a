//! The select, pose and far-field passes, and the buffers that they write.

pub(crate) mod buffers;
pub(crate) mod far;
pub(crate) mod frame;
pub(crate) mod locomotion;
pub(crate) mod occlusion;
pub(crate) mod pose;
pub(crate) mod select;
pub(crate) mod sort;
pub(crate) mod tables;

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::Zeroable;

use self::buffers::Buffers;
use self::far::{FarField, FarPass};
use self::frame::{CHANGES, Frame, Inputs, LATE, RESET};
use self::occlusion::OcclusionPass;
use self::pose::{Needs, PosePass};
use self::select::SelectPass;
use self::sort::{Division, RUNS};
use super::actors::Actors;
use super::actors::counts::Counts;
use super::lists::{FIRST_POSE_LIST, POSE_LISTS, draw_list, tally_of};
use super::residency::Residency;
use super::residency::meshes::{Meshes, batch_layout};
use super::view::{View, ViewUniform};
use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot, UNIFORM_STRIDE};
use crate::gpu::{Gpu, Pipelines};
use crate::pose::record::Instance;

pub(crate) struct Passes {
    pub buffers: Buffers,
    /// Of the last update's last phase.
    frame: Frame,
    sort: Division,
    pub views: Vec<View>,
    pub counts: Counts,
    /// Whether it could use coarser meshes, had actors with colours of their own, and had uneven ground.
    pub coarsens: bool,
    pub is_dressed: bool,
    is_hilly: bool,
    /// Where the next one writes its timestamps: a set of queries, and the first of four in it.
    pub timestamps: Option<(wgpu::QuerySet, u32)>,
    select: SelectPass,
    pub pose: PosePass,
    pub far: FarPass,
    /// For a depth of one sample, and of several.
    occlusion: [OnceLock<OcclusionPass>; 2],
    /// Group 0 of every draw, at a view's dynamic offset. `None` before the first update.
    pub draw_group: Option<wgpu::BindGroup>,
    /// The same, with the palettes' mirror.
    pub mirror_group: Option<wgpu::BindGroup>,
}

/// Those of [`Passes::draw_group`]: the view, lists, instances, palettes, two textures of colours, the ground, the last
/// frame's instances, and custom floats.
pub(crate) fn draw_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    use Slot::{OneOfUniforms, Read};
    let quads = Slot::Texture(wgpu::TextureSampleType::Uint);
    let slots = [OneOfUniforms, Read, Read, Read, quads, quads, FLOAT_TEXTURE, Read, quads];
    bindings::entries(wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, (0..).zip(slots))
}

pub(crate) fn draw_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::layout_with(device, &draw_entries())
}

/// That of [`Passes::mirror_group`].
pub(crate) fn mirror_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let (shared, stages) = (draw_entries(), wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE);
    let mirror = (shared.len() as u32, Slot::Texture(wgpu::TextureSampleType::Uint));
    bindings::layout_with(device, &[shared, bindings::entries(stages, [mirror].into_iter())].concat())
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
}

impl Passes {
    /// `motion` says whether the last frame's placements and palettes are kept.
    pub fn new(gpu: &mut Gpu, motion: bool) -> Self {
        let (buffers, pose, cache) =
            (Buffers::new(gpu), PosePass::new(gpu, Needs { motion, ..Needs::default() }), &gpu.pipelines);
        let (far, select) = cache.both(
            || FarPass::new(cache, [mirror_layout(cache.device()), batch_layout(cache.device())], motion),
            || SelectPass::new(cache, &buffers, motion),
        );
        let (sort, views, counts, [coarsens, is_dressed, is_hilly], timestamps, occlusion, [draw_group, mirror_group]) =
            Default::default();
        Self {
            buffers,
            frame: Frame::zeroed(),
            sort,
            views,
            counts,
            coarsens,
            is_dressed,
            is_hilly,
            timestamps,
            select,
            pose,
            far,
            occlusion,
            draw_group,
            mirror_group,
        }
    }

    /// Sizes the buffers, uploads the frame's constants, binds anything that is new, and keeps all that recording needs.
    pub fn prepare(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, inputs: &Inputs) {
        let &Inputs { actors: Actors { table, kinds, .. }, residency, views, lod, .. } = inputs;
        self.buffers.tables.refresh(gpu, inputs);
        self.sort =
            Division::new(table.states.len() as u32, (draw_list(views.len(), kinds.len(), 0, 0) - POSE_LISTS) as u32);
        let last_rates = self.frame.rates;
        (self.frame, self.counts) = (Frame::new(inputs, &self.buffers.tables, &self.sort), table.counts.clone());
        (self.coarsens, self.is_dressed, self.is_hilly) =
            (lod.mesh_error > 0.0, table.appearances.dressed > 0, residency.terrain.is_hilly);
        // An update with no camera poses everybody at the present, which is no actor's last tick.
        if lod.repeatable && self.frame.rates != last_rates {
            self.frame.flags |= RESET;
        }
        let previous = (residency.palettes.sides as usize - 1) * table.states.len() * size_of::<Instance>();
        self.buffers.reserve(gpu, encoder, &self.frame, self.counts.total(), previous);
        self.far.prepare(gpu, inputs);
        gpu.write(&self.buffers.frame, 0, &[self.frame]);
        gpu.write(&self.buffers.dispatches, 0, &[[0_u32, 1, 1]; 4]);
        if self.frame.flags & CHANGES != 0 {
            gpu.write(&self.buffers.changes, 0, &residency.records.changed_clusters);
        }
        self.write_views(gpu, inputs);
        if std::mem::take(&mut gpu.rebind) {
            self.bind(&gpu.device, residency);
        }
    }

    fn write_views(&mut self, gpu: &mut Gpu, &Inputs { views, lod, .. }: &Inputs) {
        let eyes = views.iter().zip(&self.far.fields).map(|(view, field)| view.eye_for(&lod, field.is_some()));
        gpu.write(&self.buffers.eyes, 0, &Vec::from_iter(eyes));
        for (slot, index) in (0..views.len()).chain(self.occluded_view()).enumerate() {
            let lists = draw_list(slot, self.frame.kinds as usize, 0, 0) as u32;
            let uniform = views[index].uniform(self.views.get(index).unwrap_or(&views[index]), lists);
            gpu.write(&self.buffers.views, slot * UNIFORM_STRIDE as usize, bytemuck::bytes_of(&uniform));
        }
        views.clone_into(&mut self.views);
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, residency: &Residency) {
        let timestamps = self.timestamps.take();
        let writes = |number: u32| {
            timestamps.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first + 2 * number),
                end_of_pass_write_index: Some(first + 2 * number + 1),
            })
        };
        encoder.clear_buffer(&self.buffers.tallies.buffer, 0, None);
        self.far.clear(encoder);
        self.select_in(&mut begin(encoder, "select", writes(0)));
        self.pose(encoder, residency, 0..self.views.len(), writes(1));
    }

    /// The view that still has its second phase to come.
    pub fn awaiting(&self) -> Option<usize> {
        self.occluded_view().filter(|_| self.frame.flags & LATE == 0)
    }

    fn occluded_view(&self) -> Option<usize> {
        Some(self.frame.occluded_view as usize).filter(|&view| view < self.frame.views as usize)
    }

    pub fn occlusion(&self, cache: &Pipelines, samples: u32) -> &OcclusionPass {
        self.occlusion[usize::from(samples > 1)].get_or_init(|| OcclusionPass::new(cache, &self.select, samples > 1))
    }

    /// Records the second phase of the view that awaits it.
    pub fn reveal(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        residency: &Residency,
        depth: &wgpu::Texture,
    ) {
        let Some(view) = self.awaiting() else { return };
        self.frame = self.frame.late(&self.buffers.tables, &self.views[view], depth);
        gpu.write(&self.buffers.late_frame, 0, &[self.frame]);
        encoder.copy_buffer_to_buffer(&self.buffers.late_frame, 0, &self.buffers.frame, 0, None);
        let counts = tally_of(self.frame.kinds as usize) + RUNS as usize;
        for (first, words) in [(FIRST_POSE_LIST, POSE_LISTS), (counts, self.sort.counts as usize)] {
            encoder.clear_buffer(&self.buffers.tallies.buffer, 4 * first as u64, Some(4 * words as u64));
        }
        let mut pass = begin(encoder, "reveal", None);
        let occlusion = self.occlusion(&gpu.pipelines, depth.sample_count());
        occlusion.record(&mut pass, &self.select, &self.frame, &occlusion.bind(&gpu.device, depth));
        self.select_in(&mut pass);
        drop(pass);
        self.pose(encoder, residency, self.views.len()..self.views.len() + 1, None);
    }

    fn select_in(&self, pass: &mut wgpu::ComputePass) {
        self.select.record(pass, &self.frame, &self.sort, self.is_hilly || self.counts.riders() > 0);
    }

    /// Then fills the far fields of some views.
    fn pose(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        residency: &Residency,
        views: Range<usize>,
        timestamps: Option<wgpu::ComputePassTimestampWrites>,
    ) {
        let (tables, palettes) = (&self.buffers.tables, &residency.palettes);
        if !self.select.tuning.mirrors_palettes || views.is_empty() {
            let mut pass = begin(encoder, "pose", timestamps);
            self.pose.record(&mut pass, tables, &self.counts);
            return self.splat_in(&mut pass, residency, views);
        }
        let start =
            timestamps.clone().map(|both| wgpu::ComputePassTimestampWrites { end_of_pass_write_index: None, ..both });
        let end =
            timestamps.map(|both| wgpu::ComputePassTimestampWrites { beginning_of_pass_write_index: None, ..both });
        self.pose.record(&mut begin(encoder, "pose", start), tables, &self.counts);
        palettes.mirror.copy_from(encoder, &palettes.buffer);
        self.splat_in(&mut begin(encoder, "far field", end), residency, views);
    }

    fn splat_in(&self, pass: &mut wgpu::ComputePass, residency: &Residency, views: Range<usize>) {
        let tables = &self.buffers.tables;
        for (view, field) in views.filter_map(|view| Some((view, self.far_field(view)?))) {
            let kinds = residency.meshes.iter().enumerate();
            let kinds = kinds.filter(|(kind, meshes)| self.has_lists(*kind, meshes));
            let kinds = kinds.filter(|(_, meshes)| meshes.packed.splats.is_some());
            pass.set_bind_group(0, self.mirror_group.as_ref(), &[view as u32 * UNIFORM_STRIDE]);
            let kinds = kinds.map(|(kind, meshes)| (meshes, tables.far_command(view, kind)));
            self.far.record(pass, field, &tables.commands.buffer, kinds);
        }
    }

    /// Whether the last update had actors of a kind, and commands for these meshes of it.
    pub fn has_lists(&self, kind: usize, meshes: &Meshes) -> bool {
        self.counts.of_kind(kind) > 0 && self.buffers.tables.has_commands(kind, meshes)
    }

    pub fn kinds(&self) -> usize {
        self.frame.kinds as usize
    }

    /// How many views can be drawn. The second phase is one more, after the update's.
    pub fn drawn_views(&self) -> usize {
        self.views.len() + usize::from(self.frame.flags & LATE != 0)
    }

    /// For one of those, its index among the update's.
    pub fn source_of(&self, view: usize) -> usize {
        self.occluded_view().filter(|_| view == self.views.len()).unwrap_or(view)
    }

    /// For one of those. A view with occlusion has its far actors in the second phase.
    pub fn far_field(&self, view: usize) -> Option<&FarField> {
        self.far.fields[self.source_of(view)].as_ref().filter(|_| Some(view) != self.occluded_view())
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.bytes() + self.pose.numbers.size() + self.far.bytes()
    }

    fn bind(&mut self, device: &wgpu::Device, residency: &Residency) {
        let (buffers, Residency { appearances, palettes, terrain, .. }) = (&self.buffers, residency);
        self.select.bind(device, buffers, residency);
        self.pose.bind(device, buffers, residency);
        let resources = [
            bindings::part(&buffers.views, 0, size_of::<ViewUniform>()),
            buffers.lists.binding(),
            buffers.instances.binding(),
            palettes.buffer.as_entire_binding(),
            appearances.addresses.binding(),
            appearances.blocks.binding(),
            wgpu::BindingResource::TextureView(&terrain.texture),
            if palettes.sides > 1 { buffers.previous.binding() } else { buffers.instances.binding() },
            appearances.custom.binding(),
        ];
        let with_mirror = resources.iter().cloned().chain([palettes.mirror.binding()]);
        self.mirror_group = Some(bindings::group(device, &mirror_layout(device), with_mirror));
        self.draw_group = Some(bindings::group(device, &draw_layout(device), resources));
    }
}
