//! Runs the shaders of `shaders/sim`, and owns their buffers.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::routes::Routes;
use super::step::neighbours::Body;
use super::step::record::{WalkerRecord, World};
use crate::error::CrowdError;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::readback::Span;
use crate::gpu::shaders::STEP;
use crate::gpu::{Build, ComputePipeline, Gpu, Growing, Pipelines, filled_buffer, storage_buffer};
use crate::pose::locomotion::PlacementEntry;

const WORKGROUP: u32 = 64;

/// The shader's bindings, by number.
const SLOTS: [Slot; 11] = {
    use Slot::{Read, Uniform, Write};
    [Uniform, Write, Read, Read, Read, Read, Write, Write, Write, Uniform, Write]
};
/// Those of a step, and those of `find`.
const GROUPS: [&[u32]; 2] = [&[0, 1, 2, 3, 4, 5, 6, 7, 8], &[0, 8, 9, 10]];

pub(crate) fn builds() -> [Build; 4] {
    ["step_walker", "show", "publish", "find"].map(|entry| STEP.build(entry, &[]))
}

/// `Found` in `shaders/sim/entries.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Found {
    pub entry: PlacementEntry,
    /// 1 more than its number, or 0 past the last that was found.
    pub walker: u32,
    pub padding: [u32; 3],
}

pub struct SimPass {
    pub gpu: Gpu,
    layouts: [wgpu::BindGroupLayout; 2],
    /// In the order of [`builds`].
    pipelines: Vec<ComputePipeline>,
    /// With what it holds.
    world: (wgpu::Buffer, World),
    /// That of a step, once there has been an upload.
    group: Option<wgpu::BindGroup>,
    pub walkers: Growing,
    pub entries: Growing,
    /// The nodes, the ways, the legs and the spots, and the routes' revisions that they have.
    tables: [Growing; 4],
    revisions: [u32; 3],
    heads: Growing,
    bodies: Growing,
}

impl SimPass {
    pub fn new(cache: &Pipelines) -> Self {
        let mut gpu = Gpu::new(cache);
        let layouts = GROUPS.map(|numbers| bindings::layout_of(cache.device(), &SLOTS, numbers));
        let pipelines =
            cache.for_all(&builds(), |build| cache.compute(build, &[&layouts[usize::from(build.entry == "find")]]));
        let world =
            gpu.create("world", wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST, &[World::default()]);
        let storage = |label| Growing::storage(cache.device(), label);
        let [walkers, entries, heads, bodies] = ["walkers", "placement buffer", "heads", "bodies"].map(storage);
        let tables = ["nodes", "ways", "legs", "spots"].map(storage);
        Self {
            gpu,
            layouts,
            pipelines,
            world: (world, World::default()),
            group: None,
            walkers,
            entries,
            tables,
            revisions: [0; 3],
            heads,
            bodies,
        }
    }

    /// Sends whatever has changed, in the encoder's order, so that several calls may share one.
    pub fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        routes: &Routes,
        world: &World,
    ) -> Result<(), CrowdError> {
        use bytemuck::cast_slice as bytes;
        let tables = [bytes(&routes.navigation.nodes), bytes(&routes.ways), bytes(&routes.legs), bytes(&routes.spots)];
        let longest = tables.iter().map(|table: &&[u8]| table.len()).max().unwrap_or(0);
        CrowdError::check_room::<u8>("floor's cells, over all goals,", longest, self.gpu.binding_limit)?;
        for ((buffer, table), part) in self.tables.iter_mut().zip(tables).zip([0, 1, 2, 2]) {
            if self.revisions[part] != routes.revisions[part] {
                buffer.reserve(&mut self.gpu, table.len());
                copy(&self.gpu, encoder, &buffer.buffer, 0, table);
            }
        }
        self.revisions = routes.revisions;
        let (walkers, heads) = (world.walkers as usize, world.buckets.element_product() as usize + routes.spots.len());
        self.walkers.reserve_keeping(&mut self.gpu, encoder, walkers * size_of::<WalkerRecord>());
        self.bodies.reserve(&mut self.gpu, walkers * size_of::<Body>());
        self.heads.reserve(&mut self.gpu, heads * size_of::<u32>());
        self.entries.reserve(&mut self.gpu, walkers * size_of::<PlacementEntry>());
        if std::mem::replace(&mut self.world.1, *world) != *world {
            copy(&self.gpu, encoder, &self.world.0, 0, &[*world]);
        }
        if std::mem::take(&mut self.gpu.rebind) {
            let [nodes, ways, legs, spots] = &self.tables;
            let storage = [&self.walkers, nodes, ways, legs, spots, &self.heads, &self.bodies, &self.entries];
            let resources = [self.world.0.as_entire_binding()].into_iter().chain(storage.map(Growing::binding));
            self.group = Some(bindings::group(&self.gpu.device, &self.layouts[0], resources));
        }
        Ok(())
    }

    /// Takes some steps, and then fills the placement buffer.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, walkers: u32, steps: u32) {
        let ([step, show, publish, _], Some(group)) = (&self.pipelines[..], &self.group) else { return };
        for _ in 0..steps {
            encoder.clear_buffer(&self.heads.buffer, 0, None);
            dispatch(encoder, &[show, step], group, walkers);
        }
        dispatch(encoder, &[publish], group, walkers);
    }

    /// The entries that are within a distance of a point, of which there are at most so many.
    pub fn find(&self, encoder: &mut wgpu::CommandEncoder, walkers: u32, sphere: (Vec3, f32), most: usize) -> Span {
        let (device, sphere) = (&self.gpu.device, sphere.0.extend(sphere.1));
        let sphere = filled_buffer(device, "sphere", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&sphere));
        // The count takes the room of one.
        let found = storage_buffer(device, "found", ((1 + most) * size_of::<Found>()) as u64);
        let buffers = [&self.world.0, &self.entries.buffer, &sphere, &found];
        let mut resources = vec![self.world.0.as_entire_binding(); SLOTS.len()];
        GROUPS[1].iter().zip(buffers).for_each(|(&number, it)| resources[number as usize] = it.as_entire_binding());
        let group = bindings::group_of(device, &self.layouts[1], &resources, GROUPS[1]);
        dispatch(encoder, &[&self.pipelines[3]], &group, walkers);
        Span::of::<Found>(&found, 1, most)
    }
}

/// Writes from element `first` on.
pub fn copy<T: Pod>(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer, first: usize, values: &[T]) {
    if !values.is_empty() {
        let staged = filled_buffer(&gpu.device, "staged", wgpu::BufferUsages::COPY_SRC, bytemuck::cast_slice(values));
        encoder.copy_buffer_to_buffer(&staged, 0, to, (first * size_of::<T>()) as u64, None);
    }
}

fn dispatch(encoder: &mut wgpu::CommandEncoder, stages: &[&ComputePipeline], group: &wgpu::BindGroup, threads: u32) {
    let mut pass =
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("walk"), ..Default::default() });
    pass.set_bind_group(0, group, &[]);
    for stage in stages {
        pass.set_pipeline(stage);
        pass.dispatch_workgroups(threads.div_ceil(WORKGROUP), 1, 1);
    }
}
