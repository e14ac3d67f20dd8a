//! What a crowd is drawn into, in a window or off screen.

use super::Gpu;
use super::lights::Lights;
use super::profile::Profiler;
use crate::error::CrowdError;
use crate::render::ambient_occlusion::AmbientOcclusion;
use crate::render::markings::{self, Marking};
use crate::render::targets;
use crate::{Crowd, RenderOptions, Renderer, View};

/// The camera's place among the views of an update. The sun's views, if there are any, come next.
const CAMERA: usize = 0;
/// Up to this many actors cost less than finding the hidden ones does.
const FEW: usize = 64;

/// A renderer, with the depth and multisampled targets that it needs at one size.
pub struct Canvas {
    /// It is warmed up.
    pub renderer: Renderer,
    /// Of its frames.
    pub profiler: Profiler,
    /// They are drawn after the actors.
    pub markings: Vec<Marking>,
    /// How near a thing must be to a surface to keep the sky's light from it, with ambient occlusion.
    pub reach: f32,
    /// Whether hidden actors are left out.
    occlusion: bool,
    /// Whether a sky and a ground are drawn. Without them, the background is black.
    backdrop: bool,
    lights: Lights,
    options: RenderOptions,
    targets: Option<Targets>,
}

struct Targets {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    ambient_occlusion: Option<AmbientOcclusion>,
}

impl Canvas {
    /// It is ready for any frame of the crowd's present characters.
    fn new(gpu: &Gpu, options: RenderOptions, crowd: &Crowd, lights: Lights) -> Result<Self, CrowdError> {
        let (punctual_lights, environment_map) = (!lights.lamps.is_empty(), lights.panorama.is_some());
        let options = RenderOptions { punctual_lights, environment_map, ..options };
        let mut canvas = Self { backdrop: true, lights, ..Self::without_backdrop(gpu, options, crowd)? };
        canvas.warm_up_occlusion(crowd);
        canvas.renderer.warm_up_backdrop(crowd)?;
        markings::pipeline(&canvas.renderer, crowd.pipelines());
        for shadowed in [false, true].into_iter().filter(|_| canvas.has_ambient_occlusion()) {
            AmbientOcclusion::pipelines(&canvas.renderer, crowd.pipelines(), shadowed);
        }
        canvas.lights.give_to(gpu, &mut canvas.renderer)?;
        Ok(canvas)
    }

    pub(crate) fn without_backdrop(gpu: &Gpu, options: RenderOptions, crowd: &Crowd) -> Result<Self, CrowdError> {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, options.clone())?;
        renderer.warm_up(crowd)?;
        let (occlusion, profiler) = (targets::can_bind(&gpu.device, options.samples), Profiler::new(gpu));
        let (markings, backdrop, lights, targets) = Default::default();
        let canvas = Self { renderer, profiler, markings, reach: 1.0, occlusion, backdrop, lights, options, targets };
        if crowd.len() > FEW {
            canvas.warm_up_occlusion(crowd);
        }
        Ok(canvas)
    }

    fn warm_up_occlusion(&self, crowd: &Crowd) {
        if self.occlusion {
            crowd.warm_up_occlusion(self.options.samples);
        }
    }

    /// It reads the depth, as occlusion culling does.
    fn has_ambient_occlusion(&self) -> bool {
        self.occlusion && self.lights.ambient_occlusion
    }

    /// With smooth edges and any ambient occlusion, unless the adapter is software.
    pub fn for_window(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        crowd: &Crowd,
        lights: &Lights,
    ) -> Result<Self, CrowdError> {
        let options = RenderOptions { samples: if gpu.is_software() { 1 } else { 4 }, ..RenderOptions::new(format) };
        let ambient_occlusion = lights.ambient_occlusion && !gpu.is_software();
        Self::new(gpu, options, crowd, Lights { ambient_occlusion, ..lights.clone() })
    }

    /// With smooth edges, for a [`Picture`](super::Picture) of some format.
    pub fn for_picture(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        crowd: &Crowd,
        lights: &Lights,
    ) -> Result<Self, CrowdError> {
        Self::new(gpu, RenderOptions { samples: 4, ..RenderOptions::new(format) }, crowd, lights.clone())
    }

    /// That of its targets.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.options.colour_format
    }

    /// Moves a window's canvas and its crowd to a new device.
    pub fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat, crowd: &mut Crowd) -> Result<(), CrowdError> {
        crowd.rebuild_with(&gpu.pipelines)?;
        self.options.colour_format = format;
        *self = Self::new(gpu, self.options.clone(), crowd, self.lights.clone())?;
        Ok(())
    }

    /// Updates the crowd for some views, draws it, and counts the actors' draw calls.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (crowd, seconds, views): (&mut Crowd, f64, &[View]),
        target: &wgpu::TextureView,
    ) -> Result<u32, CrowdError> {
        let measured = self.profiler.begin(crowd, &mut self.renderer);
        let (mut views, occludes) = (views.to_vec(), self.occlusion && crowd.len() > FEW);
        if let Some(camera) = views.get_mut(CAMERA) {
            *camera = if occludes { camera.with_occlusion() } else { *camera }.with_samples(self.options.samples);
        }
        crowd.update(encoder, seconds, &views)?;
        let shadow_calls = self.renderer.draw_shadows(encoder, crowd)?;
        self.targets.take_if(|targets| targets.depth.texture().size() != target.texture().size());
        let darkens = self.has_ambient_occlusion();
        let targets = self.targets.get_or_insert_with(|| {
            let (device, size) = (&crowd.gpu.device, [target.texture().width(), target.texture().height()]);
            let target = |format| targets::target(device, format, size, self.options.samples);
            let depth = target(self.options.depth_format);
            Targets {
                ambient_occlusion: darkens.then(|| AmbientOcclusion::new(&self.renderer, &depth)),
                multisampled: (self.options.samples > 1).then(|| target(self.options.colour_format)),
                depth,
            }
        });
        let timestamps = |is_first, is_last| self.profiler.timestamps(is_first, is_last).filter(|_| measured.is_some());
        let mut pass = targets.begin(encoder, target, [true, !occludes], timestamps(true, !occludes));
        if self.backdrop {
            self.renderer.draw_backdrop(&mut pass, crowd, CAMERA)?;
        }
        let mut calls = self.renderer.draw(&mut pass, crowd, CAMERA)?;
        if occludes {
            drop(pass);
            let late = crowd.reveal(encoder, targets.depth.texture())?;
            pass = targets.begin(encoder, target, [false, true], timestamps(false, true));
            calls += self.renderer.draw(&mut pass, crowd, late)?;
        }
        markings::draw(&mut pass, (&self.renderer, crowd, CAMERA), &self.markings);
        drop(pass);
        if let Some(ambient_occlusion) = targets.ambient_occlusion.as_ref().filter(|_| !views[CAMERA].is_orthographic())
        {
            ambient_occlusion.draw(encoder, (&self.renderer, crowd, CAMERA), self.reach, target);
        }
        if let Some(measured) = measured {
            self.profiler.end(crowd, measured, [shadow_calls, calls]);
        }
        Ok(shadow_calls + calls)
    }
}

impl Targets {
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        [is_first, is_last]: [bool; 2],
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'a> {
        let kept = if is_last { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let (view, resolve_target, store) = match &self.multisampled {
            Some(multisampled) => (multisampled, is_last.then_some(target), kept),
            None => (target, None, wgpu::StoreOp::Store),
        };
        let kept_depth = if self.ambient_occlusion.is_some() { wgpu::StoreOp::Store } else { kept };
        let (load, load_depth) = match is_first {
            true => (wgpu::LoadOp::Clear(wgpu::Color::BLACK), wgpu::LoadOp::Clear(0.0)),
            false => (wgpu::LoadOp::Load, wgpu::LoadOp::Load),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("crowd"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                resolve_target,
                depth_slice: None,
                ops: wgpu::Operations { load, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: load_depth, store: kept_depth }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}
