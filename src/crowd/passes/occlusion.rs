//! Runs `shaders/select/occlusion.wgsl`.

use super::frame::Frame;
use super::select::{Clusters, SelectPass, group_of};
use crate::crowd::lists::{PYRAMID_LEVELS, WORKGROUP};
use crate::error::CrowdError;
use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::gpu::{Build, ComputePipeline, Pipelines, shaders};

pub(crate) fn builds(multisampled: bool) -> [Build; 3] {
    let reduce = if multisampled { "reduce_multisampled" } else { "reduce" };
    [reduce, "hide_clusters", "hide_actors"].map(|entry| shaders::OCCLUSION.build(entry, &[]))
}

pub(crate) struct OcclusionPass {
    depth_layout: wgpu::BindGroupLayout,
    /// In the order of [`builds`].
    pipelines: Vec<ComputePipeline>,
}

/// Whether shaders can read it as the depth of a whole view.
pub(crate) fn check_depth(depth: &wgpu::Texture) -> Result<(), CrowdError> {
    let is_depth = depth.format().has_depth_aspect() && depth.depth_or_array_layers() == 1;
    CrowdError::check(is_depth, "the texture to cull against", "a depth target of one layer")?;
    let is_bindable = depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
    CrowdError::check(is_bindable, "the depth to cull against", "made with `TextureUsages::TEXTURE_BINDING`")
}

impl OcclusionPass {
    pub fn new(cache: &Pipelines, select: &SelectPass, multisampled: bool) -> Self {
        let slot = [(multisampled.into(), if multisampled { Slot::Multisampled } else { FLOAT_TEXTURE })];
        let entries = bindings::entries(wgpu::ShaderStages::COMPUTE, slot.into_iter());
        let depth_layout = bindings::layout_with(cache.device(), &entries);
        let build = |build: &Build| {
            let layouts = [&select.layouts[group_of(build.entry)], &depth_layout];
            cache.compute(build, &layouts[..1 + usize::from(build.entry.starts_with("reduce"))])
        };
        Self { pipelines: cache.for_all(&builds(multisampled), build), depth_layout }
    }

    pub fn bind(&self, device: &wgpu::Device, depth: &wgpu::Texture) -> wgpu::BindGroup {
        let view = depth
            .create_view(&wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() });
        let entry = (u32::from(depth.sample_count() > 1), wgpu::BindingResource::TextureView(&view));
        bindings::numbered_group(device, &self.depth_layout, [entry].into_iter())
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass, select: &SelectPass, frame: &Frame, depth: &wgpu::BindGroup) {
        pass.set_bind_group(1, depth, &[]);
        for (Build { entry, .. }, pipeline) in builds(false).into_iter().zip(&self.pipelines) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &select.groups[group_of(entry)], &[]);
            match entry {
                "hide_clusters" => pass.dispatch_workgroups(frame.clusters().div_ceil(WORKGROUP), 1, 1),
                "hide_actors" => select.dispatch(pass, Clusters::Busy),
                _ => pass.dispatch_workgroups((1 << PYRAMID_LEVELS) / 8, (1 << PYRAMID_LEVELS) / 8, 1),
            }
        }
    }
}
