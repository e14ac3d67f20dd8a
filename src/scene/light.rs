//! Lights a scene and draws it.

use std::ops::Range;

use glam::Vec3;

use super::error::SceneError;
use super::{Camera, Extent, Variation};
use crate::offscreen::Canvas;
use crate::{ActorId, Crowd, Lighting};

/// What a film or a window is of.
pub trait Subject {
    /// Tells the crowd all that it must know before its update at a moment. Times run from 0 up.
    fn direct(&mut self, moment: &Moment) -> Result<(), SceneError>;
    /// The crowd that shows it.
    fn crowd(&mut self) -> &mut Crowd;
    /// How much there is to see.
    fn extent(&self) -> Extent;
    /// The actors that aren't scenery, each with an id that lasts, and is under 2²⁴ − 1.
    fn tracks(&self) -> Vec<(ActorId, u32)>;

    /// Brings it to a moment, and records its drawing.
    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        onto: (&mut Canvas, &wgpu::TextureView),
        moment: Moment,
    ) -> Result<(), SceneError> {
        self.direct(&moment)?;
        let extent = self.extent();
        moment.draw(encoder, onto, self.crowd(), extent)
    }
}

impl Moment {
    /// Updates any crowd, and records its drawing.
    pub fn draw(
        self,
        encoder: &mut wgpu::CommandEncoder,
        (canvas, target): (&mut Canvas, &wgpu::TextureView),
        crowd: &mut Crowd,
        extent: Extent,
    ) -> Result<(), SceneError> {
        let Self { seconds, camera, shadows, variation } = self;
        let usual = lighting(extent, &camera);
        canvas.renderer.set_lighting(variation.map_or(usual, |variation| variation.lighting(usual)))?;
        let view = camera.view([target.texture().width(), target.texture().height()]);
        let cascades = canvas.renderer.shadow_views(&view, shadow_distances(extent, &camera));
        let views = [&[view], &cascades[..if shadows { cascades.len() } else { 0 }]].concat();
        Ok(canvas.draw(encoder, (crowd, seconds, &views), target).map(drop)?)
    }
}

fn lighting(Extent { radius, size, .. }: Extent, camera: &Camera) -> Lighting {
    Lighting {
        sun: Vec3::new(0.55, 0.68, 0.5),
        sun_colour: Vec3::new(1.08, 0.96, 0.78),
        sky: Vec3::new(0.2, 0.42, 0.86),
        horizon: Vec3::new(0.76, 0.83, 0.92),
        ground: Vec3::new(0.47, 0.4, 0.31),
        haze_distance: (3.0 * radius).clamp(50.0 * size, 200.0 * size).max(6.0 * camera.distance),
        tile: size,
        exposure: 1.0,
    }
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
    /// On the crowd's clock.
    pub seconds: f64,
    /// Where it is seen from.
    pub camera: Camera,
    /// Whether the sun casts any.
    pub shadows: bool,
    /// For a shot of a data set.
    pub variation: Option<Variation>,
}
