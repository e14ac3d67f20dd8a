//! A frame: the update, and draws into the page's textures. Each call submits its own work.

use serde::Deserialize;
use throng::glam::{Mat4, Quat, Vec3};
use throng::{EnvironmentMap, Fog, Lighting, PunctualLight, RenderOptions, Renderer, ShadowMap};
use throng_web::{Thrown, read, unless_recorded, wrap_texture};
use wasm_bindgen::prelude::*;

use crate::Crowd;

/// Each has its own copy of the textures.
const MOST_RENDERERS: usize = 4;

#[derive(Default)]
pub struct Drawing {
    /// The one that was used last comes last.
    renderers: Vec<(RenderOptions, Renderer)>,
    /// Those of the last update.
    views: Vec<throng::View>,
    /// Which of them is still to have its second phase.
    occluded: Option<usize>,
    environment: Option<EnvironmentMap>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    eye: [f64; 3],
    to_clip: [f32; 16],
    height: u32,
    #[serde(default)]
    for_shadows: bool,
    #[serde(default)]
    occlusion: bool,
    #[serde(default)]
    reversed_depth: bool,
    samples: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    #[serde(with = "serde_wasm_bindgen::preserve", default)]
    colour: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    depth: JsValue,
    #[serde(default)]
    reversed_depth: bool,
    layer: Option<u32>,
    level: Option<u32>,
    viewport: Option<[f32; 4]>,
    scissor: Option<[u32; 4]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Light {
    sun: [f32; 3],
    sun_colour: [f32; 3],
    above: [f32; 3],
    below: [f32; 3],
    fog: Option<FogOptions>,
    shadow: Option<Shadow>,
    #[serde(default)]
    lamps: Vec<Lamp>,
    environment: Option<Environment>,
}

#[derive(Deserialize)]
struct FogOptions {
    colour: [f32; 3],
    ahead: [f32; 3],
    range: Option<[f32; 2]>,
    density: Option<f32>,
}

#[derive(Deserialize)]
struct Shadow {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    depth: JsValue,
    view: usize,
}

#[derive(Deserialize)]
struct Lamp {
    position: [f64; 3],
    colour: [f32; 3],
    candela: f32,
    range: Option<f32>,
    direction: Option<[f32; 3]>,
    cone: Option<[f32; 2]>,
}

#[derive(Deserialize)]
struct Environment {
    intensity: f32,
    rotation: [f32; 4],
}

impl Light {
    fn lighting(&self) -> Lighting {
        let mut lighting = Lighting::default();
        (lighting.sun, lighting.sun_colour) = (self.sun.into(), self.sun_colour.into());
        lighting.set_hemispheres(self.above.into(), self.below.into());
        if let Some(FogOptions { colour, ahead, range, density }) = self.fog {
            let (ahead, [near, far]) = (ahead.into(), range.unwrap_or([0.0, f32::INFINITY]));
            lighting.fog = Some(Fog { ahead, near, far, density: density.unwrap_or(0.0) });
            lighting.background = Some(colour.into());
        }
        lighting
    }
}

impl Lamp {
    fn punctual(&self) -> PunctualLight {
        let lamp = match (self.direction, self.cone) {
            (Some(direction), Some([inner, outer])) => {
                PunctualLight::spot(self.position, direction.into(), self.candela).cone(inner, outer)
            }
            _ => PunctualLight::point(self.position, self.candela),
        };
        lamp.colour(Vec3::from(self.colour)).range(self.range.unwrap_or(f32::INFINITY))
    }
}

/// A [`Target`] as wgpu has it.
struct Pass {
    colour: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    target: Target,
}

impl Pass {
    fn new(device: &wgpu::Device, target: JsValue) -> Thrown<Self> {
        let target: Target = read(target)?;
        let view = |texture| {
            let texture = wrap_texture(device, texture)?;
            let within = |index: Option<u32>, count| index.filter(|_| count > 1).unwrap_or(0);
            Thrown::Ok(texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_mip_level: within(target.level, texture.mip_level_count()),
                mip_level_count: Some(1),
                base_array_layer: within(target.layer, texture.depth_or_array_layers()),
                array_layer_count: Some(1),
                ..Default::default()
            }))
        };
        let colour = (!target.colour.is_undefined()).then(|| view(&target.colour)).transpose()?;
        Ok(Self { colour, depth: view(&target.depth)?, target })
    }

    fn options(&self) -> RenderOptions {
        let format = self.colour.as_ref().map_or(wgpu::TextureFormat::Rgba8Unorm, |view| view.texture().format());
        let (mut options, depth) = (RenderOptions::new(format), self.depth.texture());
        (options.depth_format, options.samples) = (depth.format(), depth.sample_count());
        (options.reversed_depth, options.shadow_size) = (self.target.reversed_depth, 0);
        options
    }

    /// It keeps what is there.
    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        fn kept<T>() -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
        }
        let colour =
            |view| wgpu::RenderPassColorAttachment { view, resolve_target: None, depth_slice: None, ops: kept() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("crowd"),
            color_attachments: &Vec::from_iter(self.colour.iter().map(colour).map(Some)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(kept()),
                stencil_ops: self.depth.texture().format().has_stencil_aspect().then(kept),
            }),
            ..Default::default()
        });
        self.target.viewport.iter().for_each(|&[x, y, width, height]| pass.set_viewport(x, y, width, height, 0.0, 1.0));
        self.target.scissor.iter().for_each(|&[x, y, width, height]| pass.set_scissor_rect(x, y, width, height));
        pass
    }
}

impl Drawing {
    /// The last one that suits, or else a new one with those options.
    fn renderer(
        &mut self,
        crowd: &throng::Crowd,
        options: RenderOptions,
        suits: impl Fn(&RenderOptions) -> bool,
    ) -> Thrown<&mut Renderer> {
        let found = match self.renderers.iter().rposition(|(other, _)| suits(other)) {
            Some(index) => self.renderers.remove(index),
            None => (options.clone(), Renderer::new(crowd.pipelines().device(), crowd.pipelines().queue(), options)?),
        };
        self.renderers.drain(..(self.renderers.len() + 1).saturating_sub(MOST_RENDERERS));
        Ok(&mut self.renderers.push_mut(found).1)
    }
}

#[wasm_bindgen]
impl Crowd {
    /// Gives a warning if some actors found no room.
    pub fn update(&mut self, seconds: f64, views: JsValue) -> Thrown<Option<String>> {
        if !seconds.is_finite() {
            return Err(JsError::new(&format!("the time is {seconds}\n  Give a number of seconds.")));
        }
        let views: Vec<View> = read(views)?;
        self.drawing.occluded = views.iter().position(|view| view.occlusion);
        self.drawing.views = Vec::from_iter(views.into_iter().map(|it| {
            let view = throng::View::new(it.eye, Mat4::from_cols_array(&it.to_clip), it.height);
            let view = view.with_reversed_depth(it.reversed_depth).with_samples(it.samples.unwrap_or(4));
            let view = if it.occlusion { view.with_occlusion() } else { view };
            if it.for_shadows { view.for_shadows() } else { view }
        }));
        self.submit(|Self { crowd, drawing, walkers, .. }, encoder| {
            walkers.iter_mut().try_for_each(|walkers| walkers.advance(crowd, encoder, seconds))?;
            Ok(crowd.update(encoder, seconds, &drawing.views).err().map(unless_recorded).transpose()?)
        })
    }

    /// Gives the number of draw calls.
    pub fn draw(&mut self, view: usize, target: JsValue, light: JsValue) -> Thrown<u32> {
        let (light, device): (Light, _) = (read(light)?, self.crowd.pipelines().device());
        let pass = Pass::new(device, target)?;
        let shadow_map = |Shadow { depth, view }: &Shadow| {
            let view =
                self.drawing.views.get(*view).ok_or_else(|| JsError::new("the shadow's view wasn't in the update"))?;
            Thrown::Ok(ShadowMap::new(&wrap_texture(device, depth)?, 0, *view))
        };
        let shadow = light.shadow.as_ref().map(shadow_map).transpose()?;
        let environment = light.environment.as_ref().zip(self.drawing.environment.clone());
        let environment =
            environment.map(|(it, map)| map.intensity(it.intensity).rotation(Quat::from_array(it.rotation)));
        let mut options = pass.options();
        (options.scene_shadows, options.environment_map) = (shadow.is_some(), environment.is_some());
        options.punctual_lights = !light.lamps.is_empty();
        self.submit(|Self { crowd, drawing, .. }, encoder| {
            let reveals = drawing.occluded.take_if(|occluded| *occluded == view).is_some();
            let renderer = drawing.renderer(crowd, options.clone(), |other| *other == options)?;
            renderer.set_lighting(light.lighting())?;
            renderer.set_sun_shadows(shadow.as_slice())?;
            renderer.set_lights(&Vec::from_iter(light.lamps.iter().map(Lamp::punctual)))?;
            renderer.set_environment(environment.as_ref())?;
            let mut calls = renderer.draw(&mut pass.begin(encoder), crowd, view)?;
            if reveals {
                let late = crowd.reveal(encoder, pass.depth.texture())?;
                calls += renderer.draw(&mut pass.begin(encoder), crowd, late)?;
            }
            Ok(calls)
        })
    }

    /// Likewise, for a shadow map.
    #[wasm_bindgen(js_name = drawDepth)]
    pub fn draw_depth(&mut self, view: usize, target: JsValue) -> Thrown<u32> {
        let pass = Pass { colour: None, ..Pass::new(self.crowd.pipelines().device(), target)? };
        let options = pass.options();
        let (state, samples) = (options.depth(), options.samples);
        self.submit(|Self { crowd, drawing, .. }, encoder| {
            let renderer = drawing.renderer(crowd, options, |_| true)?;
            Ok(renderer.draw_depth(&mut pass.begin(encoder), crowd, view, &state, samples)?)
        })
    }

    /// From an equirectangular texture, which is copied.
    #[wasm_bindgen(js_name = setEnvironment)]
    pub fn set_environment(&mut self, panorama: JsValue) -> Thrown {
        let pipelines = self.crowd.pipelines();
        let panorama = wrap_texture(pipelines.device(), &panorama)?;
        self.drawing.environment = Some(EnvironmentMap::from_panorama(pipelines, &panorama)?);
        Ok(())
    }
}

impl Crowd {
    /// Even after an error, since the crowd counts on what it has recorded.
    fn submit<T>(&mut self, record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Thrown<T>) -> Thrown<T> {
        let mut encoder = self.crowd.pipelines().device().create_command_encoder(&Default::default());
        let result = record(self, &mut encoder);
        self.crowd.pipelines().queue().submit([encoder.finish()]);
        result
    }
}
