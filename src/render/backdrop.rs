//! Draws the sky and the ground with `shaders/backdrop.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec2, Vec3, Vec4};

use super::RenderOptions;
use crate::crowd::Crowd;
use crate::crowd::gpu::bindings::{self, Slot};
use crate::crowd::gpu::shaders;
use crate::crowd::passes::draw_layout;

/// A larger height field is drawn from some of its samples.
const MOST_SQUARES: u32 = 512;

/// `Terrain` in `shaders/backdrop.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TerrainUniform {
    pub cell: IVec3,
    pub spacing: f32,
    pub offset: Vec4,
    pub squares: UVec2,
    pub padding: [u32; 2],
}

pub(super) struct Backdrop {
    sky: wgpu::RenderPipeline,
    terrain: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Backdrop {
    pub fn new(
        device: &wgpu::Device,
        light_layout: &wgpu::BindGroupLayout,
        options: &RenderOptions,
        shadowed: bool,
    ) -> Self {
        let terrain_layout = bindings::layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Uniform]);
        let layout = bindings::pipeline_layout(device, &[&draw_layout(device), &terrain_layout, light_layout]);
        let module = &shaders::BACKDROP.compile(device);
        let constants = &[("ENCODE_SRGB", options.encodes_srgb().into()), ("SHADOWED", shadowed.into())];
        let compilation_options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let pipeline = |vertex, fragment, depth| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: compilation_options(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: Some(depth),
                multisample: options.multisample(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: compilation_options(),
                    targets: &[Some(options.colour_format.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let behind_all = wgpu::DepthStencilState {
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            ..options.depth()
        };
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("terrain"),
            size: size_of::<TerrainUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            sky: pipeline("cover_screen", "shade_sky", behind_all),
            terrain: pipeline("place_terrain", "shade_terrain", options.depth()),
            group: bindings::group(device, &terrain_layout, [uniform.as_entire_binding()]),
            uniform,
        }
    }

    /// The crowd's and the light's groups are bound.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, crowd: &Crowd) {
        pass.set_bind_group(1, &self.group, &[]);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);

        let (place, squares) = (crowd.field.place, (crowd.field.size - 1).min(UVec2::splat(MOST_SQUARES)));
        if squares.min_element() > 0 {
            let uniform = TerrainUniform {
                cell: IVec3::new(place.cell.x, 0, place.cell.y),
                spacing: 1.0 / place.density,
                offset: Vec3::new(place.offset.x, 0.0, place.offset.y).extend(0.0),
                squares,
                padding: [0; 2],
            };
            crowd.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
            pass.set_pipeline(&self.terrain);
            pass.draw(0..2 * (squares.x + 1), 0..squares.y);
        }
    }
}
