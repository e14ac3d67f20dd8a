//! An app that draws a floor and a sun into a texture. Its clock stands still until it is told to go on.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bevy::camera::{ManualTextureViewHandle, RenderTarget};
use bevy::ecs::message::MessageCursor;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{ManualTextureView, ManualTextureViews};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use throng_bevy::throng::{ActorId, Lod, wgpu};
use throng_bevy::{Actor, Cause, InCrowd, Model, Throng, ThrongError, ThrongPlugin};

use crate::picture::Picture;

pub const SIZE: UVec2 = UVec2::new(384, 256);
pub const PERSON: &str = "person-3.glb";
const TARGET: ManualTextureViewHandle = ManualTextureViewHandle(0);

pub struct Stage {
    pub app: App,
    pub camera: Entity,
    pub sun: Entity,
    target: wgpu::Texture,
    errors: (Vec<ThrongError>, MessageCursor<ThrongError>),
}

pub fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn people() -> PathBuf {
    project().join("assets/people")
}

pub fn looking_from(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 0.8, Vec3::Y)
}

pub fn plugins(assets: &Path) -> bevy::app::PluginGroupBuilder {
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: assets.display().to_string(), ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { filter: "warn,bevy_render::renderer=error".into(), ..default() })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    if HAS_LOGGER.swap(true, Ordering::Relaxed) { plugins.disable::<LogPlugin>() } else { plugins }
}

impl Stage {
    pub fn new() -> Self {
        Self::with(plugins(&people()))
    }

    pub fn with(plugins: bevy::app::PluginGroupBuilder) -> Self {
        let mut throng = ThrongPlugin::default();
        throng.options.lod = Lod::OFF;
        let mut app = App::new();
        app.add_plugins((plugins, throng)).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();
        let target = attach_target(app.world_mut());
        let world = app.world_mut();
        world.insert_resource(bevy::light::DirectionalLightShadowMap { size: 1024 });
        let cascades = CascadeShadowConfigBuilder { maximum_distance: 30.0, ..default() }.build();
        let light = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
        let sun = world.spawn((light, cascades, looking_from(-2.0, 4.0, 2.0))).id();
        let mut stage = Self { app, camera: sun, sun, target, errors: default() };
        stage.camera = stage.add_camera(looking_from(0.5, 1.8, 3.0));
        stage.add_box(vec3(200.0, 1.0, 200.0), Transform::from_xyz(0.0, -0.5, 0.0));
        stage
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn throng(&mut self) -> Mut<'_, Throng> {
        self.world().resource_mut()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn add_camera(&mut self, place: Transform) -> Entity {
        self.world().spawn((Camera3d::default(), RenderTarget::TextureView(TARGET), Msaa::Off, place)).id()
    }

    pub fn add_box(&mut self, size: Vec3, bundle: impl Bundle) -> Entity {
        let mesh = self.world().add_asset(Mesh::from(Cuboid::from_size(size)));
        let material: Handle<StandardMaterial> =
            self.world().add_asset(StandardMaterial::from(Color::srgb(0.5, 0.6, 0.5)));
        self.world().spawn((Mesh3d(mesh), MeshMaterial3d(material), bundle)).id()
    }

    pub fn load(&mut self, file: &str) -> Handle<Model> {
        let model: Handle<Model> = self.world().load_asset(file.to_owned());
        self.wait_until(|world| world.resource::<Throng>().kind(&model).is_some());
        model
    }

    /// It has joined the crowd when this returns.
    pub fn spawn(&mut self, model: &Handle<Model>, bundle: impl Bundle) -> Entity {
        let entity = self.world().spawn((Actor(model.clone()), bundle)).id();
        self.wait_until(|world| world.get::<InCrowd>(entity).is_some());
        entity
    }

    pub fn id(&self, entity: Entity) -> ActorId {
        self.app.world().get::<InCrowd>(entity).unwrap().id()
    }

    /// One frame, which fails the test if wgpu has refused anything.
    pub fn step(&mut self, seconds: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.app.update();
        assert_eq!(self.app.should_exit(), None);
        self.errors.0.extend(self.errors.1.read(self.app.world().resource()).cloned());
    }

    /// Frames with no camera, which are quick.
    pub fn play(&mut self, seconds: f64) {
        let camera = self.camera;
        self.world().get_mut::<Camera>(camera).unwrap().is_active = false;
        (0..(seconds * 10.0).round() as u32).for_each(|_| self.step(0.1));
        self.world().get_mut::<Camera>(camera).unwrap().is_active = true;
    }

    #[track_caller]
    pub fn wait_until(&mut self, mut holds: impl FnMut(&mut World) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !holds(self.world()) {
            assert!(Instant::now() < deadline, "it never happened: {:?}", self.errors.0);
            self.step(0.0);
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Those since the last call.
    pub fn errors(&mut self) -> Vec<(Option<Entity>, Cause)> {
        self.errors.0.drain(..).map(|error| (error.entity, error.cause)).collect()
    }

    /// Draws frames until no pipeline has been waiting for some in a row.
    pub fn settle(&mut self) {
        let mut calm = 0;
        for _ in 0..500 {
            self.step(0.0);
            let Some(render) = self.app.get_sub_app(RenderApp) else { return };
            let states = Vec::from_iter(render.world().resource::<PipelineCache>().pipelines().map(|it| &it.state));
            calm = if states.iter().all(|state| matches!(state, CachedPipelineState::Ok(_))) { calm + 1 } else { 0 };
            if calm == 3 {
                return;
            }
        }
        panic!("some pipelines never compiled");
    }

    pub fn picture(&mut self) -> Picture {
        self.settle();
        self.last_picture()
    }

    pub fn last_picture(&self) -> Picture {
        Picture { width: SIZE.x as usize, pixels: self.read(&self.target).as_chunks().0.to_vec() }
    }

    /// One of the prepass's textures, as the last frame left it.
    pub fn last_floats(&self, view: &wgpu::TextureView) -> Vec<Vec4> {
        let (device, queue) = self.gpu();
        let floats = texture(device, wgpu::TextureFormat::Rgba32Float);
        let mut encoder = device.create_command_encoder(&default());
        let blitter = wgpu::util::TextureBlitter::new(device, floats.format());
        blitter.copy(device, &mut encoder, view, &floats.create_view(&default()));
        queue.submit([encoder.finish()]);
        let numbers = Vec::from_iter(self.read(&floats).as_chunks().0.iter().copied().map(f32::from_le_bytes));
        numbers.chunks(4).map(Vec4::from_slice).collect()
    }

    /// Bevy has another when this returns.
    pub fn lose_device(&mut self) {
        self.world().insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
        let changed = |world: &mut World| world.resource_ref::<RenderDevice>().last_changed();
        let first = changed(self.world());
        // Bevy panics if one of its own readbacks is under way.
        self.gpu().0.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        self.gpu().0.destroy();
        self.gpu().0.poll(wgpu::PollType::Poll).ok();
        self.wait_until(|world| changed(world) != first);
        self.target = attach_target(self.world());
    }

    fn gpu(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (self.app.world().resource::<RenderDevice>().wgpu_device(), self.app.world().resource::<RenderQueue>())
    }

    fn read(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let (device, queue) = self.gpu();
        let row = SIZE.x * texture.format().block_copy_size(None).unwrap();
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let size = u64::from(row * SIZE.y);
        let buffer =
            &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let mut encoder = device.create_command_encoder(&default());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }
}

fn attach_target(world: &mut World) -> wgpu::Texture {
    let target = texture(world.resource::<RenderDevice>().wgpu_device(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let view = ManualTextureView::with_default_format(target.create_view(&default()).into(), SIZE);
    world.resource_mut::<ManualTextureViews>().insert(TARGET, view);
    target
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}
