//! The select and pose passes, and the buffers that they write.

pub(crate) mod pose;
pub(crate) mod select;
pub(crate) mod sort;
pub(crate) mod tables;

use bytemuck::{Pod, Zeroable};

use self::pose::PosePass;
use self::select::SelectPass;
use self::sort::{Division, RUNS};
pub(crate) use self::tables::Command;
use self::tables::Tables;
use super::cache::Cache;
use super::frame::Stale;
use super::gpu::bindings::{self, FLOAT_TEXTURE, Slot, UNIFORM_STRIDE};
use super::gpu::{Gpu, Growing, Library};
use super::kind::Kind;
use super::lists::{POSE_LISTS, draw_list, tally_of};
use super::palettes::Palettes;
use super::roster::Roster;
use super::view::{Eye, ViewUniform};
use super::{Lod, View, limits};
use crate::pose::ground::{Field, GroundPlace};
use crate::pose::record::Instance;
use crate::pose::track::Time;

// The flags of a frame.
pub(crate) const RESET: u32 = 1;
pub(crate) const REPEATABLE: u32 = 2;
pub(crate) const SHARES: u32 = 4;
/// The size of `State` in `shaders/state.wgsl`, which the host never reads.
pub(crate) const STATE_BYTES: usize = 16;

/// `Frame` in `shaders/frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    pub now: [u32; 2],
    pub before: [u32; 2],
    pub actors: u32,
    pub kinds: u32,
    pub lists: u32,
    pub commands: u32,
    pub slots: u32,
    pub flags: u32,
    pub views: u32,
    pub blocks: u32,
    pub tiles: u32,
    pub span: u32,
    pub first_drawn: u32,
    pub padding: u32,
    pub pose_starts: [u32; POSE_LISTS],
    pub rates: [u32; 4],
    pub steps: [f32; 4],
    pub ground: GroundPlace,
}

/// What the passes read in one update.
pub(crate) struct Inputs<'a> {
    pub now: Time,
    pub before: Time,
    pub views: &'a [View],
    pub last_views: &'a [View],
    pub lod: Lod,
    pub kinds: &'a [Kind],
    pub stale: Stale,
    pub clips_moved: bool,
    pub roster: &'a Roster,
    pub library: &'a Library,
    pub cache: &'a Cache,
    pub palettes: &'a Palettes,
    pub field: &'a Field,
}

pub(crate) struct Buffers {
    pub frame: wgpu::Buffer,
    /// The views as drawing reads them, each at its own dynamic offset.
    pub views: wgpu::Buffer,
    /// The views as culling reads them.
    pub eyes: wgpu::Buffer,
    pub instances: Growing,
    /// The last frame's instances, if they are kept.
    pub previous: Growing,
    pub states: Growing,
    pub lists: Growing,
    pub tallies: Growing,
    pub tables: Tables,
    pub field: wgpu::TextureView,
}

pub(crate) struct Passes {
    pub buffers: Buffers,
    /// Of the last update.
    frame: Frame,
    sort: Division,
    /// Whether that could use coarser meshes.
    pub coarsens: bool,
    select: SelectPass,
    pub pose: PosePass,
    /// Group 0 of every draw, at a view's dynamic offset. `None` before the first update.
    pub draw_group: Option<wgpu::BindGroup>,
}

/// The layout of [`Passes::draw_group`]: the view, lists, instances, palettes, actors, side pool, ground, and the last
/// frame's instances.
pub(crate) fn draw_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use Slot::{OneOfUniforms, Read};
    let slots = [OneOfUniforms, Read, Read, Read, Read, Read, FLOAT_TEXTURE, Read];
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &slots)
}

impl Passes {
    /// `motion` says whether the last frame's placements and palettes are kept.
    pub fn new(gpu: &mut Gpu, motion: bool) -> Self {
        let uniform = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffers = Buffers {
            frame: gpu.create("frame", uniform, &[Frame::zeroed()]),
            views: gpu.create("views", uniform, &[0_u8; limits::VIEWS * UNIFORM_STRIDE as usize]),
            eyes: gpu.create("eyes", uniform, &[Eye::zeroed(); limits::VIEWS]),
            instances: Growing::storage(&gpu.device, "instances"),
            previous: Growing::storage(&gpu.device, "previous instances"),
            states: Growing::storage(&gpu.device, "states"),
            lists: Growing::storage(&gpu.device, "lists"),
            tallies: Growing::storage(&gpu.device, "tallies"),
            tables: Tables::new(gpu),
            field: gpu.create_texture("ground", wgpu::TextureFormat::Rgba32Float, [1, 1]),
        };
        let (select, pose) = (SelectPass::new(&gpu.pipelines, motion), PosePass::new(gpu, motion));
        Self {
            buffers,
            frame: Frame::zeroed(),
            sort: Division::default(),
            coarsens: false,
            select,
            pose,
            draw_group: None,
        }
    }

    /// Sizes the buffers, uploads the frame's constants, and binds anything that is new.
    pub fn prepare(&mut self, gpu: &mut Gpu, inputs: &Inputs) {
        self.buffers.tables.refresh(gpu, inputs);
        let draw_lists = draw_list(inputs.views.len(), inputs.kinds.len(), 0, 0) - POSE_LISTS;
        self.sort = Division::new(inputs.roster.members.len() as u32, draw_lists as u32);
        let last_rates = self.frame.rates;
        (self.frame, self.coarsens) = (self.frame_of(inputs), inputs.lod.mesh_error > 0.0);
        // An update with no camera poses everybody at the present, which is no actor's last tick.
        if inputs.lod.repeatable && self.frame.rates != last_rates {
            self.frame.flags |= RESET;
        }
        self.reserve(gpu, inputs);

        let (buffers, views) = (&self.buffers, inputs.views);
        gpu.write(&buffers.frame, 0, &[self.frame]);
        gpu.write(&buffers.eyes, 0, &views.iter().map(|view| view.eye_for(&inputs.lod)).collect::<Vec<_>>());
        for (index, view) in views.iter().enumerate() {
            let (last, lists) = (inputs.last_views.get(index), draw_list(index, inputs.kinds.len(), 0, 0));
            let uniform = view.uniform(last.unwrap_or(view), lists as u32);
            gpu.write(&buffers.views, index * UNIFORM_STRIDE as usize, bytemuck::bytes_of(&uniform));
        }
        if std::mem::take(&mut gpu.rebind) {
            self.bind(&gpu.device, inputs);
        }
    }

    fn frame_of(
        &self,
        Inputs { now, before, views, lod, kinds, stale, roster, cache, palettes, field, .. }: &Inputs,
    ) -> Frame {
        let lists = draw_list(views.len(), kinds.len(), 0, 0) as u32;
        let mut end = 2 * lists;
        let pose_starts = std::array::from_fn(|list| {
            let start = end;
            end += roster.census.room_in(list, palettes.slots() as usize) as u32;
            start
        });
        Frame {
            now: now.words(),
            before: before.words(),
            actors: roster.members.len() as u32,
            kinds: kinds.len() as u32,
            lists,
            commands: self.buffers.tables.draw_command(views.len(), 0, 0) as u32,
            slots: palettes.slots(),
            flags: u32::from(stale.poses) * RESET
                + u32::from(lod.repeatable) * REPEATABLE
                + u32::from(cache.sharing) * SHARES,
            views: views.len() as u32,
            blocks: self.sort.blocks,
            tiles: self.sort.tiles,
            span: self.sort.span,
            first_drawn: end,
            padding: 0,
            pose_starts,
            rates: if views.iter().any(View::watches) { lod.rates } else { [0; 4] },
            steps: lod.steps(),
            ground: field.place,
        }
    }

    fn reserve(&mut self, gpu: &mut Gpu, Inputs { views, roster, palettes, .. }: &Inputs) {
        let (buffers, actors) = (&mut self.buffers, self.frame.actors as usize);
        let listed = self.frame.first_drawn as usize + roster.census.total() * views.len();
        let tallies = tally_of(self.frame.kinds as usize) + (RUNS + self.sort.counts) as usize;
        buffers.lists.reserve(gpu, listed * size_of::<u32>());
        buffers.tallies.reserve(gpu, tallies * size_of::<u32>());
        buffers.states.reserve_keeping(gpu, actors * STATE_BYTES);
        buffers.instances.reserve_keeping(gpu, actors * size_of::<Instance>());
        buffers.previous.reserve(gpu, (palettes.sides as usize - 1) * actors * size_of::<Instance>());
    }

    fn bind(&mut self, device: &wgpu::Device, inputs: &Inputs) {
        let (buffers, Inputs { roster, palettes, .. }) = (&self.buffers, inputs);
        self.select.bind(device, buffers, inputs);
        self.pose.bind(device, buffers, inputs);
        let resources = [
            bindings::part(&buffers.views, 0, size_of::<ViewUniform>()),
            buffers.lists.binding(),
            buffers.instances.binding(),
            palettes.buffer.as_entire_binding(),
            roster.records.gpu.binding(),
            roster.pool.quads.gpu.binding(),
            wgpu::BindingResource::TextureView(&buffers.field),
            if palettes.sides > 1 { buffers.previous.binding() } else { buffers.instances.binding() },
        ];
        self.draw_group = Some(bindings::group(device, &draw_layout(device), resources));
    }

    /// `timestamps` are a set of queries, and the first of four in it.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &Inputs,
        timestamps: Option<(wgpu::QuerySet, u32)>,
    ) {
        let descriptor = |label, number: u32| wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes: timestamps.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first + 2 * number),
                end_of_pass_write_index: Some(first + 2 * number + 1),
            }),
        };
        encoder.clear_buffer(&self.buffers.tallies.buffer, 0, None);
        self.select.record(&mut encoder.begin_compute_pass(&descriptor("select", 0)), &self.frame, &self.sort, inputs);
        self.pose.record(&mut encoder.begin_compute_pass(&descriptor("pose", 1)), &self.buffers.tables, inputs);
    }

    pub fn bytes(&self) -> u64 {
        let Buffers { frame, views, eyes, instances, previous, states, lists, tallies, tables, field } = &self.buffers;
        let growing = [instances, previous, states, lists, tallies, &tables.slots, &tables.commands, &tables.commanded];
        let fixed = [frame, views, eyes, &tables.kinds, &self.pose.numbers];
        let texels = u64::from(field.texture().width()) * u64::from(field.texture().height());
        growing.map(|growing| &growing.buffer).into_iter().chain(fixed).map(wgpu::Buffer::size).sum::<u64>()
            + 16 * texels
    }
}
