//! Lights a scene and draws it.

use std::ops::Range;

use anyhow::Result;
use throng::glam::Vec3;
use throng::{Crowd, Lighting, RenderOptions};

use super::{Camera, Extent, Scene};
use crate::canvas::Canvas;
use crate::film::Subject;
use crate::gpu::Gpu;

impl Scene {
    /// Brings the scene to a time, and records its drawing.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        onto: (&mut Canvas, &wgpu::TextureView),
        moment: Moment,
    ) -> Result<()> {
        self.direct(&moment)?;
        let extent = self.extent();
        moment.draw(gpu, encoder, onto, &mut self.crowd, extent)
    }
}

impl Moment {
    /// Updates any crowd, and records its drawing.
    pub fn draw(
        self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (canvas, target): (&mut Canvas, &wgpu::TextureView),
        crowd: &mut Crowd,
        extent: Extent,
    ) -> Result<()> {
        let Self { seconds, camera, shadows } = self;
        canvas.renderer.set_lighting(lighting(extent, &camera))?;
        let view = camera.view([target.texture().width(), target.texture().height()]);
        let cascades = canvas.renderer.shadow_views(&view, shadow_distances(extent, &camera));
        let views = [&[view], &cascades[..if shadows { cascades.len() } else { 0 }]].concat();
        canvas.draw(gpu, encoder, (crowd, seconds, &views), target).map(drop)
    }
}

fn lighting(Extent { radius, size, .. }: Extent, camera: &Camera) -> Lighting {
    let mut lighting = Lighting::default();
    lighting.sun = Vec3::new(0.55, 0.68, 0.5);
    lighting.sun_colour = Vec3::new(1.08, 0.96, 0.78);
    lighting.sky = Vec3::new(0.2, 0.42, 0.86);
    lighting.horizon = Vec3::new(0.76, 0.83, 0.92);
    lighting.ground = Vec3::new(0.47, 0.4, 0.31);
    lighting.haze_distance = (3.0 * radius).clamp(50.0 * size, 200.0 * size).max(6.0 * camera.distance);
    lighting.tile = size;
    lighting
}

/// From about where the nearest actors are, to where they are too small for their shadows to show.
fn shadow_distances(extent: Extent, camera: &Camera) -> Range<f32> {
    let (Extent { radius, size, .. }, eye) = (extent, (camera.eye() - extent.centre()).as_vec3());
    // In steps, so that shadows don't crawl while the camera moves in and out.
    let rounded = |distance: f32| distance.log2().ceil().exp2();
    let near = rounded(0.4 * camera.distance.max(eye.y).max(size));
    near..rounded(eye.length() + radius + size).clamp(4.0 * near, 24.0 * near)
}

/// What differs from one picture of a scene to the next.
#[derive(Clone, Copy)]
pub struct Moment {
    pub seconds: f64,
    pub camera: Camera,
    pub shadows: bool,
}

/// Smooth edges.
pub fn fine_options(format: wgpu::TextureFormat) -> RenderOptions {
    let mut options = RenderOptions::new(format);
    options.samples = 4;
    options
}
