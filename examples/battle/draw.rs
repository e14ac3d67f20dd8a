//! The game's own renderer. The crowd goes into its shadow map and its pass, and is shaded by that map.

use throng::glam::camera::rh::{proj::directx, view};
use throng::glam::{Mat4, Vec2, Vec3, Vec4, vec3};
use throng::wgpu::util::DeviceExt;
use throng::{Crowd, Lighting, RenderOptions, Renderer, ShadowMap, View, wgpu};

use crate::game::Game;
use crate::{Result, land};

/// Vertices along a side of the land.
const SIDE: u32 = 2 * land::EDGE as u32 + 1;
const SHADOW_SIDE: u32 = 2048;
const SUN: Vec3 = vec3(-0.36, 0.8, 0.48);
const SUN_COLOUR: Vec3 = vec3(1.0, 0.92, 0.78);
const SKY: Vec3 = vec3(0.24, 0.29, 0.38);

/// Looks along −Z at a place on the map, the more steeply the further off it is.
#[derive(Clone, Copy)]
pub struct Camera {
    pub focus: Vec2,
    pub distance: f32,
    pub size: [u32; 2],
}

impl Camera {
    /// Its own view and the sun's, for the crowd's update.
    pub fn views(self, crowd: &Crowd) -> [View; 2] {
        let [(eye, camera), (centre, sun)] = self.lenses(crowd);
        [View::new(eye, camera, self.size[1]).with_samples(1), View::new(centre, sun, SHADOW_SIDE).for_shadows()]
    }

    /// The origin of each view, and its matrix from there. The camera's depth is reversed, and the sun's isn't.
    fn lenses(self, crowd: &Crowd) -> [(Vec3, Mat4); 2] {
        let (focus, pitch) = (land::surface(crowd, self.focus) + Vec3::Y, 0.65 + self.distance / 400.0);
        let (back, radius) = (vec3(0.0, pitch.sin(), pitch.cos()), 25.0 + self.distance);
        let lens = directx::perspective_infinite_reverse(0.7, self.size[0] as f32 / self.size[1] as f32, 0.3);
        let map = directx::orthographic(-radius, radius, -radius, radius, -200.0, 200.0);
        let from = |side: Vec3| view::look_to_mat4(Vec3::ZERO, -side, Vec3::Y);
        [(focus + self.distance * back, lens * from(back)), (focus, map * from(SUN))]
    }
}

pub struct Painter {
    pub renderer: Renderer,
    queue: wgpu::Queue,
    shadows: wgpu::Texture,
    frame: wgpu::Buffer,
    /// The caster, the land and the drag's box.
    pipelines: [(wgpu::RenderPipeline, wgpu::BindGroup); 3],
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Those that the vertices show.
    craters: Vec<[f32; 2]>,
}

impl Painter {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat, crowd: &Crowd) -> Result<Self> {
        let mut options = RenderOptions::new(format);
        (options.scene_shadows, options.shadow_size) = (true, 0);
        let (mut renderer, mut lighting) = (Renderer::new(device, queue, options)?, Lighting::default());
        (lighting.sun, lighting.sun_colour, lighting.haze_distance) = (SUN, SUN_COLOUR, f32::INFINITY);
        (lighting.sky, lighting.horizon, lighting.ground) = (SKY, SKY, 0.5 * SKY);
        renderer.set_lighting(lighting)?;
        renderer.warm_up(crowd)?;
        renderer.warm_up_depth(crowd, &depth_state(wgpu::CompareFunction::Less), 1)?;

        let buffer = |contents: &[u8], usage| {
            let usage = usage | wgpu::BufferUsages::COPY_DST;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let frame = buffer(&[0; 192], wgpu::BufferUsages::UNIFORM);
        let vertices = buffer(bytemuck::cast_slice(&vertices(crowd)), wgpu::BufferUsages::VERTEX);
        let indices = buffer(bytemuck::cast_slice(&indices()), wgpu::BufferUsages::INDEX);
        // GL needs a spare layer.
        let shadows = depth_texture(device, [SHADOW_SIDE; 2], 2);
        let (map, compare) = (shadows.create_view(&Default::default()), Some(wgpu::CompareFunction::LessEqual));
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler =
            device.create_sampler(&wgpu::SamplerDescriptor { compare, mag_filter, min_filter, ..Default::default() });
        let resources = [
            frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&map),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();

        let module = &device.create_shader_module(wgpu::include_wgsl!("draw.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3];
        let buffers = &[Some(wgpu::VertexBufferLayout { array_stride: 36, step_mode: Default::default(), attributes })];
        let (defaults, targets) = (wgpu::PipelineCompilationOptions::default, &[Some(format.into())]);
        use wgpu::{CompareFunction::*, PrimitiveTopology::*};
        let pipelines = [
            ("caster", None, TriangleList, Less, 1),
            ("land", Some("lit"), TriangleList, Greater, 3),
            ("drag", Some("white"), LineStrip, Always, 1),
        ]
        .map(|(vertex, entry_point, topology, compare, bindings)| {
            let fragment = wgpu::FragmentState { module, entry_point, compilation_options: defaults(), targets };
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: defaults(),
                    buffers,
                },
                fragment: entry_point.and(Some(fragment)),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: Some(depth_state(compare)),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries[..bindings]);
            (pipeline, device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }))
        });
        Ok(Self { renderer, queue: queue.clone(), shadows, frame, pipelines, vertices, indices, craters: Vec::new() })
    }

    /// Uploads the frame and draws the shadow map, after a step with the camera's views.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        game: &Game,
        camera: Camera,
        drag: Option<[Vec2; 2]>,
    ) -> Result<()> {
        if self.craters != game.battle.craters {
            self.craters.clone_from(&game.battle.craters);
            self.queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(&vertices(&game.crowd)));
        }
        let matrices = camera.lenses(&game.crowd).map(|(origin, to_clip)| to_clip * Mat4::from_translation(-origin));
        let drag = drag.map_or(Vec4::splat(2.0), |[from, to]| (from, to).into());
        self.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&matrices));
        let vectors = [SUN.extend(0.0), SUN_COLOUR.extend(0.0), SKY.extend(0.0), drag];
        self.queue.write_buffer(&self.frame, 128, bytemuck::bytes_of(&vectors));
        self.renderer.set_sun_shadows(&[ShadowMap::new(&self.shadows, 0, camera.views(&game.crowd)[1])])?;

        let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
        let view = &self.shadows.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            array_layer_count,
            ..Default::default()
        });
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        // The hills are too gentle to shade anything.
        self.bind(&mut pass, 0).draw_indexed(6 * (SIDE - 1).pow(2)..self.indices.size() as u32 / 4, 0, 0..1);
        self.renderer.draw_depth(&mut pass, &game.crowd, 1, &depth_state(wgpu::CompareFunction::Less), 1)?;
        Ok(())
    }

    /// The pass's depth must have been cleared to 0.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, game: &Game) -> Result<()> {
        self.bind(pass, 1).draw_indexed(0..self.indices.size() as u32 / 4, 0, 0..1);
        self.renderer.draw(pass, &game.crowd, 0)?;
        self.bind(pass, 2).draw(0..5, 0..1);
        Ok(())
    }

    fn bind<'a, 'b>(&self, pass: &'a mut wgpu::RenderPass<'b>, pipeline: usize) -> &'a mut wgpu::RenderPass<'b> {
        let (pipeline, group) = &self.pipelines[pipeline];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass
    }
}

/// The position, normal and colour of each of the land's samples, and then of the gatehouse's corners.
fn vertices(crowd: &Crowd) -> Vec<[Vec3; 3]> {
    let mut dice = fastrand::Rng::with_seed(1);
    let ground = land::samples().map(|at| {
        let (point, across) =
            (land::surface(crowd, at), |way| land::surface(crowd, at + way) - land::surface(crowd, at - way));
        let grass = vec3(0.09, 0.17, 0.04).lerp(vec3(0.24, 0.25, 0.08), 0.4 + 0.08 * point.y + 0.2 * dice.f32());
        let colour = grass.lerp(vec3(0.09, 0.055, 0.03), (5.0 * land::dug(point)).clamp(0.0, 1.0));
        [point, across(Vec2::Y).cross(across(Vec2::X)).normalize(), colour]
    });
    let stone = land::gatehouse().flat_map(|(centre, size)| land::faces(centre, size)).flat_map(|face| {
        let normal = (face[1] - face[0]).cross(face[2] - face[0]).normalize();
        face.map(|corner| [corner, normal, vec3(0.42, 0.39, 0.34)])
    });
    ground.chain(stone).collect()
}

fn indices() -> Vec<u32> {
    let cells = (0..SIDE * (SIDE - 1)).filter(|first| first % SIDE < SIDE - 1);
    let ground = cells.map(|first| [first, first + SIDE, first + SIDE + 1, first + 1]);
    let stone = (0..6 * land::gatehouse().count() as u32)
        .map(|face| [0, 1, 2, 3].map(|corner| SIDE * SIDE + 4 * face + corner));
    ground.chain(stone).flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect()
}

fn depth_state(compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: wgpu::TextureFormat::Depth32Float,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub fn depth_texture(device: &wgpu::Device, [width, height]: [u32; 2], layers: u32) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}
