//! Blurs an environment for each roughness, with `shaders/draw/prefilter.wgsl`.

use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::gpu::{Pipelines, RenderBuild, RenderPipeline, shaders};

/// The mipmap that is fully rough.
pub(crate) const ROUGHEST: u32 = 5;
/// Texels along a face of the specular cube, and of the diffuse one.
const SIDES: [u32; 2] = [128, 16];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Cube(&'a wgpu::Texture),
    Panorama(&'a wgpu::Texture),
}

/// To average a cube, to average a panorama, and to blur a cube.
pub(crate) fn builds() -> [RenderBuild; 3] {
    ["average_cube", "average_panorama", "blur_cube"].map(|entry| RenderBuild {
        vertex: shaders::PREFILTER.build("cover_face", &[]),
        buffer: None,
        primitive: Default::default(),
        depth: None,
        samples: 1,
        fragment: Some(shaders::PREFILTER.build(entry, &[])),
        targets: vec![Some(FORMAT.into())],
    })
}

/// Gives the diffuse cube and the specular one, and submits the passes that draw them.
pub(super) fn prefilter(pipelines: &Pipelines, source: Source) -> [wgpu::TextureView; 2] {
    let (device, [side, diffuse_side]) = (pipelines.device(), SIDES);
    // No pass reads the texture that it draws into, which GL can't do.
    let [sharp, halved, specular] = [1, ROUGHEST + 1, ROUGHEST + 1].map(|levels| cube(device, side, levels));
    let (diffuse, mut encoder) = (cube(device, diffuse_side, 1), device.create_command_encoder(&Default::default()));
    Filter::averaging(pipelines, source).draw(&mut encoder, &sharp, 0, 0);
    let (average, blur) = (Filter::averaging(pipelines, Source::Cube(&sharp)), Filter::blurring(pipelines, &halved));
    (0..=ROUGHEST).for_each(|level| average.draw(&mut encoder, &halved, level, 0));
    average.draw(&mut encoder, &specular, 0, 0);
    (1..=ROUGHEST).for_each(|level| blur.draw(&mut encoder, &specular, level, level));
    blur.draw(&mut encoder, &diffuse, 0, ROUGHEST);
    pipelines.queue().submit([encoder.finish()]);
    [&diffuse, &specular].map(cube_view)
}

/// It is black until it is drawn into.
pub(super) fn cube(device: &wgpu::Device, side: u32, mip_level_count: u32) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("environment"),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 6 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

pub(super) fn cube_view(cube: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::Cube);
    cube.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

pub(super) fn smooth_sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// A pipeline, with its source in the group of that number.
struct Filter(RenderPipeline, u32, wgpu::BindGroup);

impl Filter {
    /// It doesn't interpolate, so it reads floats of 32 bits on any device.
    fn averaging(pipelines: &Pipelines, source: Source) -> Self {
        let ([of_cube, of_panorama, _], sampler) = (builds(), pipelines.device().create_sampler(&Default::default()));
        match source {
            Source::Cube(cube) => {
                let slots = [Slot::Cube { filterable: false }, Slot::Sampler(wgpu::SamplerBindingType::NonFiltering)];
                Self::new(pipelines, &of_cube, (0, &slots), &cube_view(cube), &sampler)
            }
            Source::Panorama(it) => Self::new(
                pipelines,
                &of_panorama,
                (1, &[FLOAT_TEXTURE]),
                &it.create_view(&Default::default()),
                &sampler,
            ),
        }
    }

    fn blurring(pipelines: &Pipelines, cube: &wgpu::Texture) -> Self {
        let slots = [Slot::Cube { filterable: true }, Slot::Sampler(wgpu::SamplerBindingType::Filtering)];
        Self::new(pipelines, &builds()[2], (0, &slots), &cube_view(cube), &smooth_sampler(pipelines.device()))
    }

    /// The sampler is bound only if there is a slot for it.
    fn new(
        pipelines: &Pipelines,
        build: &RenderBuild,
        (number, slots): (u32, &[Slot]),
        source: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> Self {
        let device = pipelines.device();
        let own = bindings::layout(device, wgpu::ShaderStages::FRAGMENT, slots);
        let bind_group_layouts = &[None, Some(&own)][1 - number as usize..];
        let layout =
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let resources = [wgpu::BindingResource::TextureView(source), wgpu::BindingResource::Sampler(sampler)];
        let group = bindings::group(device, &own, resources.into_iter().take(slots.len()));
        Self(pipelines.render(build, &layout), number, group)
    }

    /// Draws all faces of one mipmap. `roughness` is in steps up to [`ROUGHEST`].
    fn draw(&self, encoder: &mut wgpu::CommandEncoder, cube: &wgpu::Texture, level: u32, roughness: u32) {
        for face in 0..6 {
            let view = &cube.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_mip_level: level,
                mip_level_count: Some(1),
                base_array_layer: face,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
            let (mut pass, job) =
                (encoder.begin_render_pass(&descriptor), face | roughness << 3 | cube.width() >> level << 6);
            pass.set_pipeline(&self.0);
            pass.set_bind_group(self.1, &self.2, &[]);
            pass.draw(3 * job..3 * job + 3, 0..1);
        }
    }
}
