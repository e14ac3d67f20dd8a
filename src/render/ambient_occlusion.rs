//! Darkens the creases of a picture with `shaders/draw/ambient_occlusion.wgsl`.

use wgpu::BindingResource::TextureView;

use super::targets::target;
use super::{RenderOptions, Renderer};
use crate::crowd::Crowd;
use crate::crowd::passes::draw_layout;
use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::gpu::{Pipelines, RenderBuild, RenderPipeline, filled_buffer, shaders};

/// Of the distances and of the darkness.
const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::R32Float, wgpu::TextureFormat::R8Unorm];
const SLOTS: [Slot; 5] = [FLOAT_TEXTURE, Slot::Multisampled, FLOAT_TEXTURE, FLOAT_TEXTURE, Slot::Uniform];

/// Its three passes, each with the numbers of its bindings.
pub(crate) fn builds(options: &RenderOptions, shadowed: bool) -> [(RenderBuild, Vec<u32>); 3] {
    let build = |entry, constants: &[_], target| RenderBuild {
        vertex: shaders::AMBIENT_OCCLUSION.build("cover_screen", &[]),
        buffer: None,
        primitive: Default::default(),
        depth: None,
        samples: 1,
        fragment: Some(shaders::AMBIENT_OCCLUSION.build(entry, constants)),
        targets: vec![Some(target)],
    };
    let (src_factor, dst_factor) = (wgpu::BlendFactor::Zero, wgpu::BlendFactor::Src);
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let multiplied = wgpu::ColorTargetState {
        format: options.colour_format,
        blend: Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE }),
        write_mask: wgpu::ColorWrites::COLOR,
    };
    let (depth, measure, apply) = match options.samples {
        1 => (0, "measure", "apply"),
        _ => (1, "measure_multisampled", "apply_multisampled"),
    };
    [
        (build(measure, &[], FORMATS[0].into()), vec![depth, 4]),
        (build("darken", &[("SHADOWED", shadowed.into())], FORMATS[1].into()), vec![2, 4]),
        (build(apply, &[("ENCODE_SRGB", options.encodes_srgb().into())], multiplied), vec![depth, 2, 3, 4]),
    ]
}

/// For one depth target, which must be reversed.
pub(crate) struct AmbientOcclusion {
    halves: [wgpu::TextureView; 2],
    search: wgpu::Buffer,
    groups: [wgpu::BindGroup; 3],
    size: [u32; 2],
}

fn layout(device: &wgpu::Device, numbers: &[u32]) -> wgpu::BindGroupLayout {
    let slots = numbers.iter().map(|&number| (number, SLOTS[number as usize]));
    bindings::layout_with(device, &bindings::entries(wgpu::ShaderStages::FRAGMENT, slots))
}

impl AmbientOcclusion {
    pub fn new(renderer: &Renderer, depth: &wgpu::TextureView) -> Self {
        let (device, size) = (&renderer.device, [depth.texture().width(), depth.texture().height()]);
        let halves = FORMATS.map(|format| target(device, format, size.map(|side| side.div_ceil(2)), 1));
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let search = filled_buffer(device, "ambient occlusion", usage, &[0; 16]);
        let [distances, darkness] = halves.each_ref().map(TextureView);
        let all = [TextureView(depth), TextureView(depth), distances, darkness, search.as_entire_binding()];
        let groups = builds(&renderer.options, false)
            .map(|(_, numbers)| bindings::group_of(device, &layout(device, &numbers), &all, &numbers));
        Self { halves, search, groups, size }
    }

    pub fn pipelines(renderer: &Renderer, cache: &Pipelines, shadowed: bool) -> [RenderPipeline; 3] {
        let device = &renderer.device;
        builds(&renderer.options, shadowed).map(|(build, numbers)| {
            let groups =
                [Some(&draw_layout(device)), Some(&layout(device, &numbers)), None, Some(&renderer.light.layout)];
            let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
            cache.render(&build, &device.create_pipeline_layout(&descriptor))
        })
    }

    /// For a view that has been drawn and resolved into a target. What is within `reach` of a surface shades it.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        (renderer, crowd, view): (&Renderer, &Crowd, usize),
        reach: f32,
        target: &wgpu::TextureView,
    ) {
        let search = [reach, self.size[0] as f32, self.size[1] as f32, 0.0];
        renderer.queue.write_buffer(&self.search, 0, bytemuck::bytes_of(&search));
        let pipelines = Self::pipelines(renderer, crowd.pipelines(), renderer.shadowed);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        for ((pipeline, group), into) in pipelines.iter().zip(&self.groups).zip(self.halves.iter().chain([target])) {
            let attachment =
                wgpu::RenderPassColorAttachment { view: into, depth_slice: None, resolve_target: None, ops };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("ambient occlusion"),
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            crowd.lists().bind_view(&mut pass, view);
            pass.set_bind_group(1, group, &[]);
            pass.set_bind_group(3, &renderer.light.group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
