//! Draws who and what is at each pixel, with `shaders/draw/surfaces.wgsl`.

use super::{RenderOptions, materials};
use crate::bake::mesh::Purpose;
use crate::crowd::draw::DrawLists;
use crate::crowd::skinning;
use crate::error::CrowdError;
use crate::gpu::{RenderBuild, bindings, shaders};

/// That of both colour targets. The depth is as [`RenderOptions::new`] has it.
pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

pub(crate) fn build(two_sided: bool, blended: bool) -> RenderBuild {
    RenderBuild {
        vertex: shaders::SURFACES.build("locate", &[]),
        buffer: Some(skinning::vertex_layout()),
        primitive: wgpu::PrimitiveState { cull_mode: (!two_sided).then_some(wgpu::Face::Back), ..Default::default() },
        depth: Some(RenderOptions::new(FORMAT).depth()),
        samples: 1,
        fragment: Some(shaders::SURFACES.build("describe", &[("BLENDED", blended.into())])),
        targets: vec![Some(FORMAT.into()); 2],
    }
}

pub(crate) fn layout(device: &wgpu::Device) -> wgpu::PipelineLayout {
    let [views, batches] = skinning::bind_group_layouts(device);
    bindings::pipeline_layout(device, &[&views, &batches, &materials::layout(device)])
}

/// Every actor of a view, in both phases. Those of the far field come as their meshes.
pub(crate) fn draw(
    pass: &mut wgpu::RenderPass,
    (crowd, view): (DrawLists, usize),
    layout: &wgpu::PipelineLayout,
) -> Result<(), CrowdError> {
    let cache = &crowd.gpu.pipelines;
    for phase in (0..crowd.passes.drawn_views()).filter(|&phase| crowd.passes.source_of(phase) == view) {
        for draw in crowd.draws(phase, Purpose::Material)? {
            let (kind, batch) = (draw.source(), draw.batch());
            let material = &kind.packed.materials[batch.material];
            pass.set_pipeline(&cache.render(&build(material.double_sided || kind.flips, material.blended), layout));
            pass.set_bind_group(
                2,
                &materials::groups_of(cache, kind)[batch.material][usize::from(batch.averaged)],
                &[],
            );
            draw.record(pass);
        }
    }
    Ok(())
}
