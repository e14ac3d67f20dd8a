//! Runs `shaders/select/locomotion.wgsl` on the caller's placement buffer, and reads its results back on request.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec3};

use crate::crowd::actors::Actors;
use crate::crowd::lists::WORKGROUP;
use crate::crowd::residency::records::{Records, send};
use crate::gpu::bindings::{self, Slot};
use crate::gpu::readback::{Readback, Span, elements, fetch};
use crate::gpu::{Build, Gpu, Growing, Kernel, shaders};
use crate::pose::locomotion::{Locomotion, PlacementEntry};
use crate::pose::record::{GpuPlacement, REVISION, split_position};
use crate::pose::track::Time;

pub(crate) fn build() -> Build {
    shaders::LOCOMOTION.build("locomote", &[])
}

/// `Source` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Source {
    pub cell: IVec3,
    pub entries: u32,
    pub offset: Vec3,
    pub revision: u32,
}

type Slots = Vec<(Locomotion, GpuPlacement)>;

pub(crate) struct LocomotionPass {
    /// The caller's buffer, and its origin.
    pub source: (wgpu::Buffer, DVec3),
    kernel: Kernel,
    uniform: wgpu::Buffer,
    sources: Growing,
    gaits: Growing,
    states: Growing,
    /// It has recorded so many.
    updates: u32,
    /// With the time of its update.
    recalling: Option<(Readback<Slots>, Time)>,
}

impl LocomotionPass {
    pub fn new(gpu: &mut Gpu, source: (wgpu::Buffer, DVec3)) -> Self {
        use Slot::{Read, Uniform, Write};
        let kernel = gpu.pipelines.kernel(&build(), &[Uniform, Uniform, Read, Read, Read, Write, Write, Write]);
        let uniform =
            gpu.create("source", wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST, &[Source::zeroed()]);
        let [sources, gaits, states] =
            ["sources", "gaits", "locomotion"].map(|label| Growing::storage(&gpu.device, label));
        Self { source, kernel, uniform, sources, gaits, states, updates: 0, recalling: None }
    }

    /// After the records' upload, and before Select.
    pub fn record(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        Actors { buffered, table, .. }: &mut Actors,
        (frame, records): (&wgpu::Buffer, &Records),
    ) {
        let (slots, is_first) = (table.states.len(), self.updates == 0);
        // The shader reads a word for every slot.
        if 4 * buffered.sources.len() < slots {
            buffered.sources.edit((slots as u32 - 1) / 4);
        }
        buffered.sources.send(|values, changed| send(gpu, encoder, &mut self.sources, (values, changed), is_first));
        if std::mem::take(&mut buffered.tables_changed) || is_first {
            let tables = buffered.tables();
            self.gaits.reserve(gpu, size_of_val(&tables[..]));
            gpu.write(&self.gaits.buffer, 0, &tables);
        }
        self.states.reserve_keeping(gpu, encoder, slots * size_of::<Locomotion>());
        let ((buffer, origin), revision) = (&self.source, self.updates << REVISION.trailing_zeros());
        let (entries, (cell, offset)) =
            (buffer.size().min(gpu.binding_limit) as usize / size_of::<PlacementEntry>(), split_position(*origin));
        gpu.write(&self.uniform, 0, &[Source { cell, entries: entries as u32, offset, revision }]);
        self.updates = self.updates.checked_add(1).unwrap_or(8);

        let own =
            [&self.sources, &self.gaits, &self.states, &records.actors, &records.placements].map(Growing::binding);
        let entries = bindings::part(buffer, 0, entries * size_of::<PlacementEntry>());
        let resources = [frame.as_entire_binding(), self.uniform.as_entire_binding(), entries].into_iter().chain(own);
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("locomotion"), ..Default::default() });
        pass.set_pipeline(&self.kernel.pipeline);
        pass.set_bind_group(0, &bindings::group(&gpu.device, &self.kernel.layout, resources), &[]);
        pass.dispatch_workgroups((slots as u32).div_ceil(WORKGROUP), 1, 1);
    }

    /// Starts to read back what [`Self::record`] has just written, unless the last is still on its way.
    pub fn recall(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        actors: &Actors,
        records: &Records,
    ) -> bool {
        if self.recalling.is_some() {
            return false;
        }
        let (slots, (reply, readback)) = (actors.table.states.len(), Readback::new(&gpu.pipelines));
        let spans = [
            Span::of::<Locomotion>(&self.states.buffer, 0, slots),
            Span::of::<GpuPlacement>(&records.placements.buffer, 0, slots),
        ];
        let decode = move |bytes: &[u8]| {
            let (states, placements) = bytes.split_at(slots * size_of::<Locomotion>());
            elements(states).zip(elements(placements)).collect()
        };
        fetch(&gpu.device, encoder, (spans.into(), Box::new(decode)), reply);
        self.recalling = Some((readback, actors.now));
        true
    }

    /// What a recall has brought, once.
    pub fn recalled(&mut self) -> Option<(Time, Slots)> {
        let slots = self.recalling.as_mut()?.0.try_take()?;
        Some((self.recalling.take()?.1, slots.ok()?))
    }

    pub fn bytes(&self) -> u64 {
        [&self.sources, &self.gaits, &self.states].iter().map(|it| it.buffer.size()).sum()
    }
}
