//! The select and pose passes, and the buffers that they write.

mod pose;
mod select;
mod tables;

use bytemuck::{Pod, Zeroable};

use self::pose::PosePass;
use self::select::SelectPass;
pub(crate) use self::tables::Command;
use self::tables::Tables;
use super::gpu::bindings::{self, FLOAT_TEXTURE, Slot, UNIFORM_STRIDE};
use super::gpu::{Gpu, Growing, Library};
use super::kind::Kind;
use super::lists::draw_list;
use super::roster::Roster;
use super::view::ViewUniform;
use super::{ClipFormat, View, limits};
use crate::pose::affine::Affine;
use crate::pose::ground::GroundPlace;
use crate::pose::record::Instance;
use crate::pose::track::Time;

/// `Frame` in `shaders/frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    pub now: [u32; 2],
    pub actors: u32,
    pub views: u32,
    pub lists: u32,
    pub commands: u32,
    pub padding: [u32; 2],
    pub ground: GroundPlace,
}

/// What the passes read in one update.
pub(crate) struct Inputs<'a> {
    pub now: Time,
    pub views: &'a [View],
    pub kinds: &'a [Kind],
    pub kinds_changed: bool,
    pub clip_format: ClipFormat,
    pub roster: &'a Roster,
    pub library: &'a Library,
    pub ground: GroundPlace,
}

pub(crate) struct Buffers {
    pub frame: wgpu::Buffer,
    pub views: wgpu::Buffer,
    pub instances: Growing,
    pub lists: Growing,
    pub palettes: Growing,
    pub tables: Tables,
    pub field: wgpu::TextureView,
}

pub(crate) struct Passes {
    pub buffers: Buffers,
    select: SelectPass,
    pose: PosePass,
    /// Group 0 of every draw, at a view's dynamic offset. `None` before the first update.
    pub draw_group: Option<wgpu::BindGroup>,
}

/// The layout of [`Passes::draw_group`]: the view, lists, instances, palettes, actors, side pool and ground.
pub(crate) fn draw_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::OneOfUniforms, Slot::Read, Slot::Read, Slot::Read, Slot::Read, Slot::Read, FLOAT_TEXTURE];
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &slots)
}

impl Passes {
    pub fn new(gpu: &mut Gpu) -> Self {
        let uniform = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffers = Buffers {
            frame: gpu.create("frame", uniform, &[Frame::zeroed()]),
            views: gpu.create("views", uniform, &[0_u8; limits::VIEWS * UNIFORM_STRIDE as usize]),
            instances: Growing::storage(&gpu.device, "instances"),
            lists: Growing::storage(&gpu.device, "lists"),
            palettes: Growing::storage(&gpu.device, "palettes"),
            tables: Tables::new(&gpu.device),
            field: gpu.create_texture("ground", wgpu::TextureFormat::Rgba32Float, [1, 1]),
        };
        Self { buffers, select: SelectPass::new(&gpu.device), pose: PosePass::new(gpu), draw_group: None }
    }

    /// Sizes the buffers, uploads the frame's constants, and binds anything that is new.
    pub fn prepare(&mut self, gpu: &mut Gpu, inputs: &Inputs) {
        let Inputs { roster, views, .. } = inputs;
        let buffers = &mut self.buffers;
        let (slots, lists) = (roster.members.len(), draw_list(inputs.kinds.len(), 0));
        let listed = roster.census.total() * (views.len() + 2) - roster.census.at_depth(0);
        buffers.instances.reserve(gpu, slots * size_of::<Instance>());
        buffers.lists.reserve(gpu, (lists + 1 + listed) * size_of::<u32>());
        buffers.palettes.reserve(gpu, roster.palettes.end() as usize * size_of::<Affine>());
        if inputs.kinds_changed {
            buffers.tables.fill(gpu, inputs.kinds);
            self.pose.fit(inputs);
        }

        let frame = Frame {
            now: inputs.now.words(),
            actors: slots as u32,
            views: views.len() as u32,
            lists: lists as u32,
            commands: buffers.tables.draw_command(views.len(), 0) as u32,
            padding: [0; 2],
            ground: inputs.ground,
        };
        gpu.write(&buffers.frame, 0, &[frame]);
        for (index, view) in views.iter().enumerate() {
            gpu.write(&buffers.views, index * UNIFORM_STRIDE as usize, bytemuck::bytes_of(&view.uniform(index)));
        }

        if std::mem::take(&mut gpu.rebind) {
            self.select.bind(&gpu.device, buffers, inputs);
            self.pose.bind(&gpu.device, buffers, inputs);
            let resources = [
                bindings::part(&buffers.views, 0, size_of::<ViewUniform>()),
                buffers.lists.binding(),
                buffers.instances.binding(),
                buffers.palettes.binding(),
                roster.records.gpu.binding(),
                roster.pool.quads.gpu.binding(),
                wgpu::BindingResource::TextureView(&buffers.field),
            ];
            self.draw_group = Some(bindings::group(&gpu.device, &draw_layout(&gpu.device), resources));
        }
    }

    pub fn record(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, inputs: &Inputs) {
        let commands = self.buffers.tables.draw_command(inputs.views.len(), 0);
        self.select.record(encoder, inputs.roster.members.len() as u32, commands as u32);
        self.pose.record(device, encoder, &self.buffers.tables, &inputs.roster.census);
    }

    pub fn bytes(&self) -> u64 {
        let Buffers { frame, views, instances, lists, palettes, tables, field } = &self.buffers;
        let growing = [instances, lists, palettes, &tables.slots, &tables.commands].map(|growing| &growing.buffer);
        let buffers = growing.into_iter().chain([frame, views, &self.select.counts, &self.pose.numbers]);
        let texels = u64::from(field.texture().width()) * u64::from(field.texture().height());
        buffers.map(wgpu::Buffer::size).sum::<u64>() + 16 * texels
    }
}
