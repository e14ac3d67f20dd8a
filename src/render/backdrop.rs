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
        cascades: usize,
    ) -> Self {
        let terrain_layout = bindings::layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Uniform]);
        let groups = [Some(&draw_layout(device)), Some(&terrain_layout), None, Some(light_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        let module = &shaders::BACKDROP.compile(device);
        let constants = &options.constants(cascades);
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
                multisample: wgpu::MultisampleState { count: options.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: compilation_options(),
                    targets: &options.targets(),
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
        let moves = options.motion_format.is_some();
        Self {
            sky: pipeline("cover_screen", if moves { "shade_moving_sky" } else { "shade_sky" }, behind_all),
            terrain: pipeline(
                "place_terrain",
                if moves { "shade_moving_terrain" } else { "shade_terrain" },
                options.depth(),
            ),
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
