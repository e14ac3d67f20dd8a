//! Draws a crowd into the caller's render pass.

mod actors;
pub(crate) mod backdrop;
pub(crate) mod lighting;
pub(crate) mod materials;
pub(crate) mod shadows;
#[cfg(test)]
mod tests;
mod textures;

use std::ops::Range;

use glam::DVec3;
pub use lighting::Lighting;

use self::actors::{ActorDraws, Output};
use self::backdrop::Backdrop;
use self::lighting::Light;
use self::shadows::{Cascade, MOST_CASCADES, Sun};
use crate::crowd::{Crowd, CrowdError, View};

/// The render pass that a [`Renderer`] draws into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// A format of 8 or 10 bits gets sRGB values, whether or not it encodes them itself. A float one gets linear light.
    pub colour_format: wgpu::TextureFormat,
    /// `Depth32Float` unless it is changed.
    pub depth_format: wgpu::TextureFormat,
    /// Whether nearer is greater, as in [`View::perspective`]. If so, which is the default, clear the depth to 0.
    pub reversed_depth: bool,
    /// For each pixel. 1 unless it is changed.
    pub samples: u32,
    /// Whether bright colours are brought smoothly under 1. It is on for a colour format that isn't a float one.
    pub tone_mapping: bool,
    /// That of a second colour target for motion vectors, such as `Rg16Float`. The crowd must
    /// [keep them](crate::CrowdOptions::motion_vectors).
    ///
    /// A pixel's vector is how far its surface has moved since the last update's view of the same index, in widths and
    /// heights of the picture, to the right and down. So it was at the pixel's texture coordinates less the vector.
    pub motion_format: Option<wgpu::TextureFormat>,
    /// Texels along the side of each shadow map. 2,048 unless it is changed.
    pub shadow_size: u32,
}

impl RenderOptions {
    /// The defaults, for a colour target of some format.
    pub fn new(colour_format: wgpu::TextureFormat) -> Self {
        let depth_format = wgpu::TextureFormat::Depth32Float;
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let tone_mapping = !matches!(colour_format, Rg11b10Ufloat | Rgba16Float | Rgba32Float);
        let (samples, motion_format, shadow_size) = (1, None, 2048);
        Self { colour_format, depth_format, reversed_depth: true, samples, tone_mapping, motion_format, shadow_size }
    }

    /// For the shaders that shade.
    fn constants(&self, cascades: usize) -> [(&'static str, f64); 3] {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        let encodes = matches!(self.colour_format, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm);
        [("ENCODE_SRGB", encodes.into()), ("TONE_MAPPING", self.tone_mapping.into()), ("CASCADES", cascades as f64)]
    }

    fn targets(&self) -> Vec<Option<wgpu::ColorTargetState>> {
        [self.colour_format].into_iter().chain(self.motion_format).map(|format| Some(format.into())).collect()
    }

    fn depth(&self) -> wgpu::DepthStencilState {
        // An equal depth passes, so that a depth-only pass may come first.
        use wgpu::CompareFunction::{GreaterEqual, LessEqual};
        let nearer = if self.reversed_depth { GreaterEqual } else { LessEqual };
        wgpu::DepthStencilState {
            format: self.depth_format,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }
}

/// Draws a crowd under a sun and a sky.
///
/// Each call names a view by its index in the crowd's last update. Draw a crowd after its update, in the same submit or a
/// later one, and before it is next changed.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: RenderOptions,
    lighting: Lighting,
    light: Light,
    /// How many shadow maps were last drawn.
    cascades: usize,
    timestamps: Option<(wgpu::QuerySet, u32)>,
    actors: ActorDraws,
    /// For each number of shadow maps.
    backdrops: [Option<Backdrop>; MOST_CASCADES + 1],
}

impl Renderer {
    /// The device is the crowd's.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: RenderOptions) -> Self {
        let light = Light::new(device);
        let actors = ActorDraws::new(device, &light.layout);
        let (lighting, cascades, timestamps, backdrops) = Default::default();
        let (device, queue) = (device.clone(), queue.clone());
        Self { device, queue, options, lighting, light, cascades, timestamps, actors, backdrops }
    }

    /// Takes effect at the next submit.
    pub fn set_lighting(&mut self, lighting: Lighting) {
        self.lighting = lighting;
        self.queue.write_buffer(&self.light.uniform, 0, bytemuck::bytes_of(&lighting.uniform()));
    }

    fn check_device(&self, crowd: &Crowd) -> Result<(), CrowdError> {
        CrowdError::check(self.device == crowd.gpu.device, "a renderer", "made on its crowd's device")
    }

    fn sun(&self) -> Sun {
        let side = self.options.shadow_size.clamp(1, self.device.limits().max_texture_dimension_2d);
        Sun { direction: self.lighting.uniform().sun, side }
    }

    /// The sun's views for cascaded shadows in a camera's view. Give them to the crowd's update, with the camera's.
    ///
    /// The first is as fine as the start of `distances` needs, which is above 0, and shadows end at about its end.
    /// Actors cast them from up to that far towards the sun, in the camera's view or not.
    pub fn shadow_views(&self, camera: &View, distances: Range<f32>) -> [View; 3] {
        self.sun().cascades(camera, distances)
    }

    /// The sun's view of a sphere, for a scene that one shadow map can cover.
    pub fn shadow_view(&self, centre: DVec3, radius: f32) -> View {
        self.sun().view_of(centre, radius, radius)
    }

    /// Draws a shadow map for each of the first four [light's views](View::for_shadows) of the crowd's last update, and
    /// counts the draw calls. The finest must come first. Later draws use them, or with none, go without shadows.
    pub fn draw_shadows(&mut self, encoder: &mut wgpu::CommandEncoder, crowd: &Crowd) -> Result<u32, CrowdError> {
        self.check_device(crowd)?;
        let lights = crowd.views.iter().enumerate().filter(|(_, view)| !view.watches());
        let (views, side): (Vec<_>, _) = (lights.take(MOST_CASCADES).collect(), self.sun().side);
        let (output, timestamps) =
            (Output::Depth { state: shadows::depth_state(), samples: 1 }, self.timestamps.take());
        self.cascades = views.len();
        let mut calls = 0;
        for (layer, &(index, view)) in views.iter().enumerate() {
            self.light.size_maps(&self.device, side);
            let offset = (layer * size_of::<Cascade>()) as u64;
            self.queue.write_buffer(&self.light.cascades, offset, bytemuck::bytes_of(&Cascade::of(view, side)));
            let (is_first, is_last) = (layer == 0, layer + 1 == views.len());
            let timed = timestamps.as_ref().filter(|_| is_first || is_last);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.light.maps.layers[layer],
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                    stencil_ops: None,
                }),
                timestamp_writes: timed.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: is_first.then_some(*first),
                    end_of_pass_write_index: is_last.then_some(first + 1),
                }),
                ..Default::default()
            });
            calls += self.actors.draw(&mut pass, (crowd, index), &output, &self.options)?;
        }
        Ok(calls)
    }

    /// Has the next [`Self::draw_shadows`] write timestamps for its start and its end from `first` on, if it draws any.
    pub fn time_next_shadows(&mut self, queries: &wgpu::QuerySet, first: u32) {
        self.timestamps = Some((queries.clone(), first));
    }

    /// Covers the whole target with a sky and the crowd's ground, so it comes before anything else.
    pub fn draw_backdrop(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<(), CrowdError> {
        self.check_device(crowd).and(crowd.check_view(view))?;
        crowd.bind_view(pass, view);
        pass.set_bind_group(3, &self.light.group, &[]);
        let backdrop = self.backdrops[self.cascades]
            .get_or_insert_with(|| Backdrop::new(&self.device, &self.light.layout, &self.options, self.cascades));
        backdrop.draw(pass, crowd);
        Ok(())
    }

    /// Draws the actors, and counts the draw calls: one for each material of each level of each kind's mesh.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<u32, CrowdError> {
        self.check_device(crowd)?;
        let has_motion = self.options.motion_format.is_none() || crowd.palettes.sides > 1;
        CrowdError::check(has_motion, "a crowd that is drawn with motion vectors", "made with `motion_vectors`")?;
        pass.set_bind_group(3, &self.light.group, &[]);
        self.actors.draw(pass, (crowd, view), &Output::Colour { cascades: self.cascades }, &self.options)
    }

    /// Draws the actors into a pass that has only a depth target, such as your own shadow map, and counts the calls.
    pub fn draw_depth(
        &mut self,
        pass: &mut wgpu::RenderPass,
        crowd: &Crowd,
        view: usize,
        state: &wgpu::DepthStencilState,
        samples: u32,
    ) -> Result<u32, CrowdError> {
        self.check_device(crowd)?;
        self.actors.draw(pass, (crowd, view), &Output::Depth { state: state.clone(), samples }, &self.options)
    }
}
