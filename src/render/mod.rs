//! Draws a crowd into the caller's render pass.

mod actors;
pub(crate) mod backdrop;
pub(crate) mod lighting;
pub(crate) mod materials;
#[cfg(test)]
mod tests;
mod textures;

use glam::DVec3;
pub use lighting::Lighting;

use self::actors::ActorDraws;
use self::backdrop::Backdrop;
use self::lighting::Light;
use crate::crowd::gpu::bindings::UNIFORM_STRIDE;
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
    /// Texels along the side of the shadow map. 2,048 unless it is changed.
    pub shadow_size: u32,
}

impl RenderOptions {
    /// The defaults, for a colour target of some format.
    pub fn new(colour_format: wgpu::TextureFormat) -> Self {
        let depth_format = wgpu::TextureFormat::Depth32Float;
        Self { colour_format, depth_format, reversed_depth: true, samples: 1, shadow_size: 2048 }
    }

    fn encodes_srgb(&self) -> bool {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        matches!(self.colour_format, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm)
    }

    fn depth(&self) -> wgpu::DepthStencilState {
        let nearer = if self.reversed_depth { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less };
        wgpu::DepthStencilState {
            format: self.depth_format,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }

    fn multisample(&self) -> wgpu::MultisampleState {
        wgpu::MultisampleState { count: self.samples, ..Default::default() }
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
    light: Light,
    actors: ActorDraws,
    /// Without shadows, and with them.
    backdrops: [Option<Backdrop>; 2],
}

impl Renderer {
    /// The device is the crowd's.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: RenderOptions) -> Self {
        let light = Light::new(device, options.shadow_size);
        light.upload(queue);
        let actors = ActorDraws::new(device, &light.layout);
        Self { device: device.clone(), queue: queue.clone(), options, light, actors, backdrops: [None, None] }
    }

    /// Takes effect at the next submit.
    pub fn set_lighting(&mut self, lighting: Lighting) {
        self.light.lighting = lighting;
        self.light.upload(&self.queue);
    }

    /// The sun's view of a sphere, inside which there will be shadows. Give it to the crowd's update, with the camera's.
    pub fn shadow_view(&self, centre: DVec3, radius: f32) -> View {
        self.light.view_of(centre, radius)
    }

    /// Draws the shadow map from a [`Self::shadow_view`], and counts the draw calls. Later draws use it.
    pub fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &Crowd,
        view: usize,
    ) -> Result<u32, CrowdError> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.light.shadow_map,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        bind_view(&mut pass, crowd, view)?;
        self.light.shadow_view = Some(crowd.views[view]);
        self.light.upload(&self.queue);
        Ok(self.actors.draw(&mut pass, crowd, view, None, false))
    }

    /// Has later draws go without shadows, until they are drawn again.
    pub fn clear_shadows(&mut self) {
        self.light.shadow_view = None;
        self.light.upload(&self.queue);
    }

    /// Covers the whole target with a sky and the crowd's ground, so it comes before anything else.
    pub fn draw_backdrop(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<(), CrowdError> {
        bind_view(pass, crowd, view)?;
        pass.set_bind_group(2, &self.light.group, &[]);
        let shadowed = self.light.shadow_view.is_some();
        let backdrop = self.backdrops[usize::from(shadowed)]
            .get_or_insert_with(|| Backdrop::new(&self.device, &self.light.layout, &self.options, shadowed));
        backdrop.draw(pass, crowd);
        Ok(())
    }

    /// Draws the actors, and counts the draw calls: one for each material of each kind, however many actors there are.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<u32, CrowdError> {
        bind_view(pass, crowd, view)?;
        pass.set_bind_group(2, &self.light.group, &[]);
        Ok(self.actors.draw(pass, crowd, view, Some(&self.options), self.light.shadow_view.is_some()))
    }
}

fn bind_view(pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<(), CrowdError> {
    CrowdError::check(view < crowd.views.len(), "a view's index", "that of a view in the crowd's last update")?;
    pass.set_bind_group(0, crowd.passes.draw_group.as_ref(), &[view as u32 * UNIFORM_STRIDE]);
    Ok(())
}
