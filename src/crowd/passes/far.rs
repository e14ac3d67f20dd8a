//! Runs `shaders/far/splat.wgsl`, and keeps each view's far field.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec4};

use super::frame::Inputs;
use super::tables::{Command, FAR_COMMANDS};
use crate::crowd::residency::meshes::Meshes;
use crate::crowd::view::{SPLAT_PIXELS, View};
use crate::gpu::bindings::{self, Slot};
use crate::gpu::{Build, ComputePipeline, Gpu, Pipelines, Tuning, shaders, storage_buffer};

/// Pixels along a side of the squares that are shaded or skipped as one.
pub(crate) const TILE: u32 = 64;
/// Up to this many actors cost less as meshes than a far field's memory is worth.
const FEW: usize = 1024;

/// `FarField` in `shaders/far/field.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FarUniform {
    pub from_distance: Mat4,
    pub distance: Vec4,
    pub size: UVec2,
    pub samples: u32,
    pub words: u32,
    pub tiles: UVec2,
    pub flat_w: f32,
    pub padding: u32,
}

pub(crate) struct FarField {
    uniform: wgpu::Buffer,
    words: wgpu::Buffer,
    pub tiles: u32,
    /// Group 2 of the pass that fills it, and of those that draw it.
    filling: wgpu::BindGroup,
    pub group: wgpu::BindGroup,
}

/// That of [`FarField::group`].
pub(crate) fn far_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[Slot::Uniform, Slot::Read])
}

/// For all of a kind's far actors, and on some adapters, a lean one for specks that have no props.
pub(crate) fn builds(tuning: Tuning, motion: bool) -> Vec<Build> {
    let [moving, mirrored] = [("MOVING", motion.into()), ("MIRRORED", tuning.mirrors_palettes.into())];
    let build = |(entry, lone)| shaders::SPLAT.build(entry, &[moving, mirrored, ("LONE_SPECKS", lone)]);
    [("draw_splats", 0), ("draw_specks", 1)].into_iter().take(1 + usize::from(tuning.lean_builds)).map(build).collect()
}

pub(crate) struct FarPass {
    motion: bool,
    layout: wgpu::BindGroupLayout,
    /// In the order of [`builds`].
    pipelines: Vec<ComputePipeline>,
    /// For each view of the last update.
    pub fields: Vec<Option<FarField>>,
}

impl FarPass {
    /// The layouts are those of a draw's first two groups.
    pub fn new(cache: &Pipelines, [view, batch]: [wgpu::BindGroupLayout; 2], motion: bool) -> Self {
        let layout = bindings::layout(cache.device(), wgpu::ShaderStages::COMPUTE, &[Slot::Uniform, Slot::Write]);
        let pipelines =
            cache.for_all(&builds(cache.tuning(), motion), |build| cache.compute(build, &[&view, &batch, &layout]));
        Self { motion, pipelines, layout, fields: Vec::new() }
    }

    /// Gives a far field to each view that can have a use for one.
    pub fn prepare(&mut self, gpu: &mut Gpu, inputs: &Inputs) {
        self.fields.resize_with(inputs.views.len(), || None);
        for (field, view) in self.fields.iter_mut().zip(inputs.views) {
            let fits = |uniform: &FarUniform| bytes_for(uniform) <= gpu.binding_limit;
            let samples =
                [view.far_samples(), 1].into_iter().take(if may_have_far_actors(view, inputs) { 2 } else { 0 });
            let mut uniforms = samples.map(|samples| uniform_for(view, samples, self.motion));
            let Some(uniform) = uniforms.find(fits) else {
                *field = None;
                continue;
            };
            field.take_if(|field| field.words.size() != bytes_for(&uniform));
            let field = field.get_or_insert_with(|| FarField::new(gpu, &self.layout, bytes_for(&uniform)));
            field.tiles = uniform.tiles.y;
            gpu.write(&field.uniform, 0, &[uniform]);
        }
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        self.fields.iter().flatten().for_each(|field| encoder.clear_buffer(&field.words, 0, None));
    }

    /// With group 0 bound for a view. Each kind comes with the index of its first far command.
    pub fn record<'a>(
        &self,
        pass: &mut wgpu::ComputePass,
        field: &FarField,
        commands: &wgpu::Buffer,
        kinds: impl Iterator<Item = (&'a Meshes, usize)>,
    ) {
        pass.set_bind_group(2, &field.filling, &[]);
        for (meshes, first) in kinds {
            pass.set_bind_group(1, &meshes.group, &[0]);
            // The splats' last workgroup may take some specks too, which are then drawn twice to the same effect.
            let [_, props, speck] = meshes.packed.splat_addresses;
            let parts = if self.pipelines.len() > 1 && props == speck { 1..FAR_COMMANDS.len() } else { 0..1 };
            for (part, pipeline) in parts.zip(&self.pipelines) {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups_indirect(commands, ((first + part) * size_of::<Command>()) as u64);
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.fields.iter().flatten().map(|field| field.words.size() + field.uniform.size()).sum()
    }
}

impl FarField {
    fn new(gpu: &mut Gpu, filling: &wgpu::BindGroupLayout, bytes: u64) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let (uniform, words) =
            (gpu.create("far field", usage, &[FarUniform::zeroed()]), storage_buffer(&gpu.device, "far field", bytes));
        let [filling, group] = [filling, &far_layout(&gpu.device)].map(|layout| {
            bindings::group(&gpu.device, layout, [&uniform, &words].map(wgpu::Buffer::as_entire_binding))
        });
        Self { uniform, words, tiles: 0, filling, group }
    }
}

/// It may be true needlessly, which changes no picture.
fn may_have_far_actors(view: &View, Inputs { actors, lod, .. }: &Inputs) -> bool {
    let sizes = actors.kinds.iter().filter(|kind| kind.mesh.splats.is_some()).map(|kind| kind.size());
    let scale = if actors.table.counts.riders() > 0 { 0.0 } else { actors.table.least_scale };
    let is_small = |size: f32| !view.is_orthographic() || size * scale * view.focal() < SPLAT_PIXELS;
    let is_wanted = lod.far_field && lod.mesh_error > 0.0 && actors.table.counts.total() > FEW;
    is_wanted && view.distance().is_some() && sizes.into_iter().any(is_small)
}

fn uniform_for(view: &View, samples: u32, motion: bool) -> FarUniform {
    let ([x, y, _, w], distance, size) = (view.rows(), view.distance().unwrap_or_default(), view.size());
    let from_distance = Mat4::from_cols(x, y, distance, Vec4::W).transpose().as_dmat4().inverse_or_zero().as_mat4();
    let (across, down) = (size.x.div_ceil(TILE), size.y.div_ceil(TILE));
    let words = if view.watches() { 2 << u32::from(motion) } else { 1 };
    let flat_w = if distance == w { 0.0 } else { w.w };
    FarUniform {
        from_distance,
        distance,
        size,
        samples,
        words,
        tiles: UVec2::new(across, across * down),
        flat_w,
        padding: 0,
    }
}

fn bytes_for(&FarUniform { size, samples, words, tiles, .. }: &FarUniform) -> u64 {
    (4 * (u64::from(tiles.y) + size.as_u64vec2().element_product() * u64::from(samples * words))).next_multiple_of(256)
}
