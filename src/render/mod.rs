//! Draws a crowd into the caller's render pass.

mod actors;
#[cfg(feature = "scene")]
pub(crate) mod ambient_occlusion;
pub(crate) mod backdrop;
pub(crate) mod environment;
pub(crate) mod far;
mod light_group;
pub(crate) mod lighting;
#[cfg(feature = "scene")]
pub(crate) mod markings;
pub(crate) mod materials;
mod options;
pub(crate) mod prefilter;
pub(crate) mod punctual;
pub(crate) mod scene_shadows;
pub(crate) mod shadows;
#[cfg(feature = "scene")]
pub(crate) mod surfaces;
pub(crate) mod targets;
#[cfg(test)]
mod tests;
pub(crate) mod textures;
pub(crate) mod variant;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::DVec3;

use self::actors::ActorDraws;
use self::backdrop::Backdrop;
use self::environment::EnvironmentUniform;
use self::light_group::{Caster, LightGroup};
use self::scene_shadows::SceneMap;
use self::shadows::{CASCADES, Cascade, Sun};
use self::variant::Output;
use crate::crowd::limits::SUN_SHADOW_MAPS;
use crate::crowd::{Crowd, Preparer, View};
use crate::error::CrowdError;
pub use environment::EnvironmentMap;
pub use lighting::{Fog, Lighting};
pub use options::RenderOptions;
pub use punctual::PunctualLight;
pub use scene_shadows::ShadowMap;

/// Draws a crowd under a sun and a sky, and your scene's lights, shadow maps and environment map.
///
/// Each call names a view by its index in the crowd's last update. Draw a crowd after its update, in the same submit or a
/// later one, and before it is next changed.
///
/// ```
/// # use throng::{Crowd, CrowdError, Renderer, View, wgpu};
/// # fn frame(crowd: &mut Crowd, renderer: &mut Renderer, encoder: &mut wgpu::CommandEncoder, camera: View, seconds: f64, yours: wgpu::RenderPassDescriptor) -> Result<(), CrowdError> {
/// // With shadows that are sharp 6 m from the camera and end at 40 m, a sky and the ground.
/// let [near, middle, far] = renderer.shadow_views(&camera, 6.0..40.0);
/// crowd.update(encoder, seconds, &[camera, near, middle, far])?;
/// renderer.draw_shadows(encoder, crowd)?;
/// let mut pass = encoder.begin_render_pass(&yours);
/// renderer.draw_backdrop(&mut pass, crowd, 0)?;
/// renderer.draw(&mut pass, crowd, 0)?;
/// # Ok(())
/// # }
/// ```
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: RenderOptions,
    lighting: Lighting,
    light: LightGroup,
    /// Whether any shadow maps were last drawn.
    shadowed: bool,
    timestamps: Option<(wgpu::QuerySet, u32)>,
    actors: ActorDraws,
    backdrop: Backdrop,
}

impl Renderer {
    /// The device must be the crowd's. Drawing refuses another from the same `wgpu::Instance`, and can't tell those of
    /// two instances apart.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: RenderOptions) -> Result<Self, CrowdError> {
        options.check(device)?;
        let light = LightGroup::new(device);
        let actors = ActorDraws::new(device, &light.layout, &options);
        let backdrop = Backdrop::new(device, &light.layout, &options);
        let (lighting, shadowed, timestamps) = Default::default();
        let (device, queue) = (device.clone(), queue.clone());
        Ok(Self { device, queue, options, lighting, light, shadowed, timestamps, actors, backdrop })
    }

    /// Uploads a crowd's textures, and builds every pipeline that its characters can need: with shadows or without, at
    /// any level of detail, and however their actors are dressed. Call it after you add characters or clips.
    ///
    /// Without it, the first frame that needs a pipeline waits for the shader compiler.
    pub fn warm_up(&mut self, crowd: &Crowd) -> Result<(), CrowdError> {
        self.check_device(crowd)?;
        self.actors.warm_up(crowd.pipelines(), &crowd.residency.meshes, &self.outputs());
        Ok(())
    }

    fn outputs(&self) -> Vec<Output> {
        let all = [Output::Colour { shadowed: false }, Output::Colour { shadowed: true }, shadows_output()];
        all[..if self.options.shadow_size == 0 { 1 } else { all.len() }].to_vec()
    }

    /// As [`Crowd::preparer`], but it also does this renderer's [warm-up](Self::warm_up) for each character, with any
    /// [for depth](Self::warm_up_depth) that it has had so far.
    pub fn preparer(&self, crowd: &Crowd) -> Result<Preparer, CrowdError> {
        self.check_device(crowd)?;
        let (draws, mut preparer) = (self.actors.clone(), crowd.preparer());
        let outputs = Vec::from_iter(self.outputs().into_iter().chain(draws.outputs.iter().cloned()));
        preparer.warm_up =
            Some(Arc::new(move |cache, kind| draws.clone().warm_up(cache, std::slice::from_ref(kind), &outputs)));
        Ok(preparer)
    }

    /// As [`Self::warm_up`], for [`Self::draw_backdrop`].
    pub fn warm_up_backdrop(&mut self, crowd: &Crowd) -> Result<(), CrowdError> {
        self.check_device(crowd).map(|()| self.backdrop.warm_up(crowd.lists()))
    }

    /// As [`Self::warm_up`], for a pass of [`Self::draw_depth`].
    pub fn warm_up_depth(
        &mut self,
        crowd: &Crowd,
        state: &wgpu::DepthStencilState,
        samples: u32,
    ) -> Result<(), CrowdError> {
        self.check_device(crowd).and(options::check_samples(samples))?;
        self.actors.warm_up(
            crowd.pipelines(),
            &crowd.residency.meshes,
            &[Output::Depth { state: state.clone(), samples }],
        );
        Ok(())
    }

    /// Takes effect at the next submit.
    pub fn set_lighting(&mut self, lighting: Lighting) -> Result<(), CrowdError> {
        lighting.check()?;
        self.lighting = lighting;
        self.queue.write_buffer(&self.light.bound.lighting, 0, bytemuck::bytes_of(&lighting.uniform()));
        Ok(())
    }

    /// Replaces the point and spot lights, from the next submit on. It needs [`RenderOptions::punctual_lights`].
    ///
    /// Their shadow maps must all be in one texture, and need [`RenderOptions::scene_shadows`]. After an error, nothing has changed.
    pub fn set_lights(&mut self, lights: &[PunctualLight]) -> Result<(), CrowdError> {
        let takes_them = self.options.punctual_lights || lights.is_empty();
        CrowdError::check(takes_them, "a renderer that is given lights", "made with `punctual_lights`")?;
        let (uniform, maps) = punctual::gather(lights)?;
        self.set_shadow_maps(Caster::Lights, maps)?;
        self.queue.write_buffer(&self.light.bound.punctuals, 0, bytemuck::bytes_of(&uniform));
        Ok(())
    }

    /// Replaces your scene's cascades for the sun, from the next submit on. It needs [`RenderOptions::scene_shadows`].
    ///
    /// There may be up to four, all in one texture. A point goes by the first that holds it, so the finest comes first. It is in
    /// shadow if that one says so, or those of [`Self::draw_shadows`] do. After an error, nothing has changed.
    pub fn set_sun_shadows(&mut self, cascades: &[ShadowMap]) -> Result<(), CrowdError> {
        CrowdError::check_count("shadow maps of the sun", cascades.len(), SUN_SHADOW_MAPS)?;
        let parallel = cascades.iter().all(|map| map.view.is_orthographic());
        CrowdError::check(parallel, "the view of a shadow map of the sun's", "orthographic")?;
        self.set_shadow_maps(Caster::Sun, cascades.iter().collect())
    }

    fn set_shadow_maps(&mut self, caster: Caster, maps: Vec<&ShadowMap>) -> Result<(), CrowdError> {
        let takes_them = self.options.scene_shadows || maps.is_empty();
        CrowdError::check(takes_them, "a renderer that is given shadow maps", "made with `scene_shadows`")?;
        let (texture, mut uniforms) = scene_shadows::gather(&self.device, maps)?;
        let first = match caster {
            Caster::Sun => {
                uniforms.resize(SUN_SHADOW_MAPS, SceneMap::zeroed());
                0
            }
            Caster::Lights => SUN_SHADOW_MAPS,
        };
        let offset = (first * size_of::<SceneMap>()) as u64;
        self.queue.write_buffer(&self.light.bound.scene_maps, offset, bytemuck::cast_slice(&uniforms));
        self.light.bind_depths(&self.device, caster, texture);
        Ok(())
    }

    /// Has an environment map light all that is drawn, in the place of [the sky and the ground](Lighting), from the next submit on.
    /// It needs [`RenderOptions::environment_map`]. `None` goes back to those.
    pub fn set_environment(&mut self, map: Option<&EnvironmentMap>) -> Result<(), CrowdError> {
        let takes_it = self.options.environment_map || map.is_none();
        CrowdError::check(takes_it, "a renderer that is given an environment map", "made with `environment_map`")?;
        let uniform = map.map_or(Ok(EnvironmentUniform::NONE), |map| map.uniform(&self.device))?;
        self.queue.write_buffer(&self.light.bound.environment, 0, bytemuck::bytes_of(&uniform));
        self.light.bind_cubes(&self.device, map.map(|map| &map.cubes));
        Ok(())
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
    /// The first is as fine as the start of `distances` needs, and shadows end at about its end.
    /// Actors cast them from up to that far towards the sun, in the camera's view or not.
    pub fn shadow_views(&self, camera: &View, distances: Range<f32>) -> [View; 3] {
        // The slices grow by a factor, so they can't start from 0.
        let start = distances.start.max(distances.end / 1000.0).min(distances.end / 2.0);
        self.sun().cascades(camera, start..distances.end)
    }

    /// The sun's view of a sphere, for a scene that one shadow map can cover.
    pub fn shadow_view(&self, centre: DVec3, radius: f32) -> View {
        self.sun().view_of(centre, radius, radius)
    }

    /// Draws a shadow map for each of the first four orthographic [light's views](View::for_shadows) of the crowd's last update, and
    /// counts the draw calls. The finest must come first. Perspective ones are left for [`Self::draw_depth`].
    ///
    /// Later draws use them, or with none, go without shadows.
    pub fn draw_shadows(&mut self, encoder: &mut wgpu::CommandEncoder, crowd: &Crowd) -> Result<u32, CrowdError> {
        self.check_device(crowd)?;
        let lights = crowd
            .lists()
            .passes
            .views
            .iter()
            .enumerate()
            .filter(|(_, view)| !view.watches() && view.is_orthographic() && self.options.shadow_size > 0);
        let (views, side): (Vec<_>, _) = (lights.take(CASCADES).collect(), self.sun().side);
        let (timestamps, first_layer) = (self.timestamps.take(), CASCADES - views.len());
        let (mut cascades, mut calls) = ([Cascade::empty(); CASCADES], 0);
        for (layer, &(index, view)) in (first_layer..).zip(&views) {
            self.light.size_maps(&self.device, side);
            cascades[layer] = Cascade::of(view, side);
            let (is_first, is_last) = (layer == first_layer, layer + 1 == CASCADES);
            let timed = timestamps.as_ref().filter(|_| is_first || is_last);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.light.bound.maps.layers[layer],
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
            calls += self.actors.draw(&mut pass, (crowd.lists(), index), &shadows_output())?;
        }
        self.shadowed = !views.is_empty();
        if self.shadowed {
            self.queue.write_buffer(&self.light.bound.cascades, 0, bytemuck::cast_slice(&cascades));
        }
        Ok(calls)
    }

    /// Has the next [`Self::draw_shadows`] write timestamps for its start and its end from `first` on, if it draws any.
    pub fn time_next_shadows(&mut self, queries: &wgpu::QuerySet, first: u32) {
        self.timestamps = Some((queries.clone(), first));
    }

    /// Covers the whole target with a sky or the environment map, and the crowd's ground, so it comes before anything else.
    pub fn draw_backdrop(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<(), CrowdError> {
        self.check_device(crowd).and(crowd.lists().check_view(view))?;
        crowd.lists().bind_view(pass, view);
        pass.set_bind_group(3, &self.light.group, &[]);
        self.backdrop.draw(pass, crowd.lists(), self.shadowed);
        Ok(())
    }

    /// Draws the actors, and counts the draw calls: as a rule, one for each kind's materials that differ in more than their base
    /// colour. Each is a multi-draw, with a command for each level of detail.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, crowd: &Crowd, view: usize) -> Result<u32, CrowdError> {
        self.check_device(crowd)?;
        let has_motion = self.options.motion_format.is_none() || crowd.residency.palettes.sides > 1;
        CrowdError::check(has_motion, "a crowd that is drawn with motion vectors", "made with `motion_vectors`")?;
        pass.set_bind_group(3, &self.light.group, &[]);
        self.actors.draw(pass, (crowd.lists(), view), &Output::Colour { shadowed: self.shadowed })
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
        self.check_device(crowd).and(options::check_samples(samples))?;
        self.actors.draw(pass, (crowd.lists(), view), &Output::Depth { state: state.clone(), samples })
    }
}

fn shadows_output() -> Output {
    Output::Depth { state: shadows::depth_state(), samples: 1 }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}
