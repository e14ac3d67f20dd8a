//! What a film or a window is of, and how a moment of it is drawn.

use std::ops::Range;

use super::camera::Camera;
use super::caption::Caption;
use super::error::SceneError;
use super::extent::Extent;
use super::light::Light;
use super::variation::Variation;
use crate::offscreen::{Canvas, Marking};
use crate::{ActorId, Crowd, Lighting, Renderer, View};

/// What a film or a window is of.
pub trait Subject {
    /// Tells the crowd all that it must know before its update at a moment. Times run from 0 up.
    fn direct(&mut self, moment: &Moment) -> Result<(), SceneError>;
    /// The crowd that shows it.
    fn crowd(&mut self) -> &mut Crowd;
    /// How much there is to see.
    fn extent(&self) -> Extent;
    /// A canvas must be made with its [lights](Light::lights).
    fn light(&self) -> Light;
    /// The actors that aren't scenery, each with an id that lasts, and is under 2²⁴ − 1.
    fn tracks(&self) -> Vec<(ActorId, u32)>;

    /// Goes a part of a long way to a time, and gives how far it has got. With `None`, `direct` has little left to do.
    fn approach(&mut self, _seconds: f64) -> Result<Option<f64>, SceneError> {
        Ok(None)
    }

    /// Gives its actors the colours that only a picture needs, so that a moment that isn't drawn costs less.
    fn paint(&mut self) -> Result<(), SceneError> {
        Ok(())
    }

    /// What lies on its floor.
    fn markings(&self) -> Vec<Marking> {
        Vec::new()
    }

    /// If it is a figure.
    fn caption(&self) -> Option<Caption> {
        None
    }

    /// Updates its crowd for a moment that it has been directed to, and records its drawing.
    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        onto: (&mut Canvas, &wgpu::TextureView),
        moment: Moment,
    ) -> Result<(), SceneError> {
        let (extent, light) = (self.extent(), self.light());
        self.paint()?;
        onto.0.markings = self.markings();
        moment.draw(encoder, onto, self.crowd(), (extent, &light))
    }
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
    /// Whether the sky and the ground get an alpha of 0.
    pub transparent: bool,
}

impl Moment {
    /// A plain one, with shadows.
    pub fn new(seconds: f64, camera: Camera) -> Self {
        Self { seconds, camera, shadows: true, variation: None, transparent: false }
    }

    /// Updates any crowd, and records its drawing.
    pub fn draw(
        self,
        encoder: &mut wgpu::CommandEncoder,
        (canvas, target): (&mut Canvas, &wgpu::TextureView),
        crowd: &mut Crowd,
        (extent, light): (Extent, &Light),
    ) -> Result<(), SceneError> {
        let lighting = light.lighting(extent, &self.camera, self.variation);
        canvas.renderer.set_lighting(Lighting { backdrop_alpha: (!self.transparent).into(), ..lighting })?;
        canvas.reach = 0.5 * extent.size;
        let size = [target.texture().width(), target.texture().height()];
        let mut views = vec![self.camera.view(size)];
        if self.shadows {
            views.extend(sun_views(&canvas.renderer, extent, &self.camera, size));
        }
        Ok(canvas.draw(encoder, (crowd, self.seconds, &views), target).map(drop)?)
    }
}

/// In steps, so that shadows don't crawl while the camera moves in and out.
fn rounded(distance: f32) -> f32 {
    distance.log2().ceil().exp2()
}

fn sun_views(renderer: &Renderer, extent: Extent, camera: &Camera, size: [u32; 2]) -> Vec<View> {
    if !camera.lens.orthographic {
        return renderer.shadow_views(&camera.view(size), shadow_distances(extent, camera)).into();
    }
    // Shadows fade towards the edge of a map.
    let seen = 1.2 * camera.half_height(size) * (size[0] as f32 / size[1] as f32).hypot(1.0);
    let (eye, ahead) = (camera.eye(), camera.forward().as_dvec3());
    match (ahead.y < -0.5).then(|| eye + ahead * (extent.centre().y - eye.y) / ahead.y) {
        Some(floor) => vec![renderer.shadow_view(floor, rounded(seen / -ahead.y as f32))],
        None => vec![renderer.shadow_view(extent.centre(), rounded(1.2 * (extent.radius + extent.size)))],
    }
}

/// From about where the nearest actors are, to where they are too small for their shadows to show.
fn shadow_distances(extent: Extent, camera: &Camera) -> Range<f32> {
    let (Extent { radius, size, .. }, eye) = (extent, (camera.eye() - extent.centre()).as_vec3());
    let near = rounded(0.4 * camera.distance.max(eye.y).max(size));
    near..rounded(eye.length() + radius + size).clamp(4.0 * near, 24.0 * near)
}
