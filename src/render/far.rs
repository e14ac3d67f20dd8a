//! Draws a view's far field with `shaders/far/resolve.wgsl`.

use super::RenderOptions;
use super::variant::Output;
use crate::crowd::draw::DrawLists;
use crate::crowd::passes::draw_layout;
use crate::crowd::passes::far::far_layout;
use crate::gpu::{Pipelines, RenderBuild, RenderPipeline, Tuning, shaders};

pub(crate) fn build(output: &Output, options: &RenderOptions, tuning: Tuning) -> RenderBuild {
    let (constants, targets, depth, samples) = match output {
        &Output::Colour { shadowed } => {
            (options.constants(shadowed).to_vec(), options.targets(), options.depth(), options.samples)
        }
        Output::Depth { state, samples } => (Vec::new(), Vec::new(), state.clone(), *samples),
    };
    let entries = match samples > 1 && tuning.shades_samples {
        true => ["far_sample_depth", "shade_far_sample", "shade_far_sample_moving"],
        false => ["far_depth", "shade_far", "shade_far_moving"],
    };
    RenderBuild {
        vertex: shaders::RESOLVE.build("cover_tiles", &[]),
        buffer: None,
        primitive: Default::default(),
        depth: Some(depth),
        samples,
        fragment: Some(shaders::RESOLVE.build(entries[targets.len()], &constants)),
        targets,
    }
}

#[derive(Clone)]
pub(super) struct FarDraws {
    /// For colour, and for depth only.
    layouts: [wgpu::PipelineLayout; 2],
}

impl FarDraws {
    pub fn new(device: &wgpu::Device, light_layout: &wgpu::BindGroupLayout) -> Self {
        let groups = [Some(&draw_layout(device)), None, Some(&far_layout(device)), Some(light_layout)];
        let layout = |bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        };
        Self { layouts: [&groups[..], &groups[..3]].map(layout) }
    }

    pub fn pipeline(&self, cache: &Pipelines, output: &Output, options: &RenderOptions) -> RenderPipeline {
        let layout = &self.layouts[usize::from(matches!(output, Output::Depth { .. }))];
        cache.render(&build(output, options, cache.tuning()), layout)
    }

    /// For colour, the light's group is bound. Counts the draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        (crowd, view): (DrawLists, usize),
        output: &Output,
        options: &RenderOptions,
    ) -> u32 {
        let Some(field) = crowd.passes.far_field(view) else { return 0 };
        pass.set_pipeline(&self.pipeline(&crowd.gpu.pipelines, output, options));
        crowd.bind_view(pass, view);
        pass.set_bind_group(2, &field.group, &[]);
        pass.draw(0..6 * field.tiles, 0..1);
        1
    }
}
