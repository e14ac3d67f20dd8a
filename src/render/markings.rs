//! Draws triangles in their own colours with `shaders/draw/markings.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};

use super::{RenderOptions, Renderer};
use crate::crowd::Crowd;
use crate::crowd::passes::draw_layout;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::{Pipelines, RenderBuild, RenderPipeline, filled_buffer, shaders};

/// Triangles in one draw. Any device can bind their corners.
const BATCH: usize = 1 << 20;

/// A triangle that takes no light and casts no shadow, and lies over those before it.
/// Each corner has its place in the world and a linear RGBA colour.
pub type Marking = [(DVec3, Vec4); 3];

/// `Corner` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub roots: [u8; 4],
}

pub(crate) fn build(options: &RenderOptions) -> RenderBuild {
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    RenderBuild {
        vertex: shaders::MARKINGS.build("place_corner", &[]),
        buffer: None,
        primitive: Default::default(),
        depth: Some(wgpu::DepthStencilState { depth_write_enabled: Some(false), ..options.depth() }),
        samples: options.samples,
        fragment: Some(shaders::MARKINGS.build("mark", &[("ENCODE_SRGB", options.encodes_srgb().into())])),
        targets: vec![Some(wgpu::ColorTargetState { blend, ..options.colour_format.into() })],
    }
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Read])
}

pub(crate) fn pipeline(Renderer { device, options, .. }: &Renderer, cache: &Pipelines) -> RenderPipeline {
    cache.render(&build(options), &bindings::pipeline_layout(device, &[&draw_layout(device), &layout(device)]))
}

/// After all that may hide them.
pub(crate) fn draw(pass: &mut wgpu::RenderPass, (renderer, crowd, view): (&Renderer, &Crowd, usize), all: &[Marking]) {
    let (device, eye) = (&renderer.device, crowd.lists().passes.views[view].eye());
    for markings in all.chunks(BATCH) {
        let corners = Vec::from_iter(markings.as_flattened().iter().map(|&(position, colour)| Corner {
            position: (position - eye).as_vec3(),
            roots: (colour.sqrt() * 255.0).round().as_u8vec4().to_array(),
        }));
        let buffer = filled_buffer(device, "markings", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(&corners));
        pass.set_pipeline(&pipeline(renderer, crowd.pipelines()));
        crowd.lists().bind_view(pass, view);
        pass.set_bind_group(1, &bindings::group(device, &layout(device), [buffer.as_entire_binding()]), &[]);
        pass.draw(0..corners.len() as u32, 0..1);
    }
}
