//! Draws the sky and the ground with `shaders/draw/backdrop.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec2, Vec3, Vec4};

use super::RenderOptions;
use crate::crowd::draw::DrawLists;
use crate::crowd::passes::draw_layout;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::{RenderBuild, shaders};

/// A larger height field is drawn from some of its samples.
const MOST_SQUARES: u32 = 512;

/// `Terrain` in `shaders/draw/backdrop.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TerrainUniform {
    pub cell: IVec3,
    pub spacing: f32,
    pub offset: Vec4,
    pub squares: UVec2,
    pub padding: [u32; 2],
}

/// For the sky, and for the terrain.
pub(crate) fn builds(options: &RenderOptions, shadowed: bool) -> [RenderBuild; 2] {
    let build = |vertex, [still, moving]: [&'static str; 2], depth| RenderBuild {
        vertex: shaders::BACKDROP.build(vertex, &[]),
        buffer: None,
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth: Some(depth),
        samples: options.samples,
        fragment: Some(
            shaders::BACKDROP.build(options.motion_format.map_or(still, |_| moving), &options.constants(shadowed)),
        ),
        targets: options.targets(),
    };
    let behind_all = wgpu::DepthStencilState {
        depth_write_enabled: Some(false),
        depth_compare: Some(wgpu::CompareFunction::Always),
        ..options.depth()
    };
    [
        build("cover_screen", ["shade_sky", "shade_moving_sky"], behind_all),
        build("place_terrain", ["shade_terrain", "shade_moving_terrain"], options.depth()),
    ]
}

pub(super) struct Backdrop {
    /// Without shadows, and with them.
    builds: [[RenderBuild; 2]; 2],
    layout: wgpu::PipelineLayout,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Backdrop {
    pub fn new(device: &wgpu::Device, light_layout: &wgpu::BindGroupLayout, options: &RenderOptions) -> Self {
        let terrain_layout = bindings::layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Uniform]);
        let groups = [Some(&draw_layout(device)), Some(&terrain_layout), None, Some(light_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("terrain"),
            size: size_of::<TerrainUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = bindings::group(device, &terrain_layout, [uniform.as_entire_binding()]);
        Self { builds: [false, true].map(|shadowed| builds(options, shadowed)), layout, group, uniform }
    }

    pub fn warm_up(&self, crowd: DrawLists) {
        crowd
            .gpu
            .pipelines
            .for_all(self.builds.as_flattened(), |build| crowd.gpu.pipelines.render(build, &self.layout));
    }

    /// The crowd's and the light's groups are bound.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, crowd: DrawLists, shadowed: bool) {
        let [sky, terrain] = &self.builds[usize::from(shadowed)];
        pass.set_bind_group(1, &self.group, &[]);
        pass.set_pipeline(&crowd.gpu.pipelines.render(sky, &self.layout));
        pass.draw(0..3, 0..1);

        let (place, squares) =
            (crowd.residency.terrain.place, (crowd.residency.terrain.size - 1).min(UVec2::splat(MOST_SQUARES)));
        if squares.min_element() > 0 {
            let uniform = TerrainUniform {
                cell: IVec3::new(place.cell.x, 0, place.cell.y),
                spacing: 1.0 / place.density,
                offset: Vec3::new(place.offset.x, 0.0, place.offset.y).extend(0.0),
                squares,
                padding: [0; 2],
            };
            crowd.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
            pass.set_pipeline(&crowd.gpu.pipelines.render(terrain, &self.layout));
            pass.draw(0..2 * (squares.x + 1), 0..squares.y);
        }
    }
}
