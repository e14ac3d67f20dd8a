//! Renders people at dusk, under a roof, torches, a spot and an environment map, to lights.png.

mod picture;

use picture::{FORMAT, Picture, SIZE};
use throng::asset::{Material, Mesh};
use throng::glam::{DVec3, Vec3};
use throng::wgpu::util::DeviceExt;
use throng::{Character, Crowd, CrowdOptions, EnvironmentMap, Lighting, Placement, PunctualLight};
use throng::{RenderOptions, Renderer, ShadowMap, View, creature, wgpu};

const SHADOW_SIDE: u32 = 1024;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let mut crowd = Crowd::new(&device, &queue, CrowdOptions::default())?;
    let kind = crowd.add_character(&creature::generate(creature::Plan::Person, 1))?;
    let cheer = crowd.clip(kind, "cheer")?;
    for index in 0..1200 {
        let place = [1.6 * f64::from(index % 20) - 15.0, 0.0, -2.5 * f64::from(index / 20)];
        let actor = crowd.spawn(kind, Placement::at(place))?;
        crowd.actor(actor)?.play(cheer, 0.0)?.set_phase((0.618 * index as f32).fract())?;
    }
    // A second crowd stands in for your own scene's geometry.
    let mut scene = Crowd::with_pipelines(crowd.pipelines(), CrowdOptions::default())?;
    let roof = scene.add_character(&roof())?;
    scene.spawn(roof, Placement::at([-3.0, 3.0, -1.0]))?;

    let mut options = RenderOptions::new(FORMAT);
    (options.punctual_lights, options.scene_shadows, options.environment_map) = (true, true, true);
    let (mut renderer, mut lighting) = (Renderer::new(&device, &queue, options)?, Lighting::default());
    (lighting.sun, lighting.sun_colour) = (Vec3::new(-0.3, 1.0, 0.5), Vec3::new(0.3, 0.25, 0.2));
    (lighting.sky, lighting.horizon) = (Vec3::new(0.02, 0.04, 0.1), Vec3::new(0.2, 0.1, 0.08));
    renderer.set_lighting(lighting)?;
    let panorama = [[40, 55, 90, 255], [110, 80, 75, 255], [35, 32, 28, 255]];
    let size = wgpu::Extent3d { width: 1, height: 3, depth_or_array_layers: 1 };
    let descriptor = texture(FORMAT, size);
    let panorama = device.create_texture_with_data(&queue, &descriptor, Default::default(), panorama.as_flattened());
    renderer.set_environment(Some(&EnvironmentMap::from_panorama(crowd.pipelines(), &panorama)?))?;

    let size = wgpu::Extent3d { width: SHADOW_SIDE, height: SHADOW_SIDE, depth_or_array_layers: 2 };
    let depths = device.create_texture(&texture(wgpu::TextureFormat::Depth32Float, size));
    let spot = PunctualLight::spot([7.0, 5.0, 3.0], Vec3::new(-3.0, -5.0, -4.0), 250.0).cone(0.35, 0.5);
    let (suns_view, spots_view) = (renderer.shadow_view(DVec3::ZERO, 12.0), spot.shadow_views(SHADOW_SIDE, 0.5)[0]);
    let torch = |z| PunctualLight::point([-4.0, 2.2, z], 14.0).colour(Vec3::new(1.0, 0.45, 0.12)).range(7.0);
    renderer.set_sun_shadows(&[ShadowMap::new(&depths, 0, suns_view)])?;
    renderer.set_lights(&[spot.shadow_maps([ShadowMap::new(&depths, 1, spots_view)]), torch(-9.0), torch(-26.0)])?;

    let camera = View::perspective(DVec3::new(1.0, 5.0, 11.0), DVec3::new(0.0, 0.5, -3.0), 0.7, SIZE, 0.1);
    let [near, middle, far] = renderer.shadow_views(&camera, 10.0..80.0);
    let mut encoder = device.create_command_encoder(&Default::default());
    crowd.update(&mut encoder, 0.0, &[camera.with_samples(1), spots_view, near, middle, far])?;
    scene.update(&mut encoder, 0.0, &[camera, suns_view])?;
    // The roof goes into the scene's map of the sun, and the people into the spot's, whose depth is reversed.
    for (layer, caster, far, nearer) in
        [(0, &scene, 1.0, wgpu::CompareFunction::Less), (1, &crowd, 0.0, wgpu::CompareFunction::Greater)]
    {
        let state = wgpu::DepthStencilState {
            format: depths.format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        };
        renderer.draw_depth(&mut begin_depth(&mut encoder, &depths, layer, far), caster, 1, &state, 1)?;
    }
    renderer.draw_shadows(&mut encoder, &crowd)?;

    let picture = Picture::new(&device);
    let mut pass = picture.begin(&mut encoder, Some(0.0));
    renderer.draw_backdrop(&mut pass, &crowd, 0)?;
    renderer.draw(&mut pass, &scene, 0)?;
    renderer.draw(&mut pass, &crowd, 0)?;
    drop(pass);
    picture.save((&device, &queue), encoder, "lights.png")
}

fn roof() -> Character {
    let (mut mesh, mut material) = (Mesh::default(), Material::default());
    mesh.positions = [[-3.0, -2.0], [-3.0, 2.0], [2.0, 2.0], [2.0, -2.0]].map(|[x, z]| Vec3::new(x, 0.0, z)).into();
    (mesh.indices, material.double_sided) = (vec![0, 1, 2, 0, 2, 3], true);
    Character::rigid(vec![mesh], vec![material])
}

fn texture(format: wgpu::TextureFormat, size: wgpu::Extent3d) -> wgpu::TextureDescriptor<'static> {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn begin_depth<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    depths: &wgpu::Texture,
    layer: u32,
    far: f32,
) -> wgpu::RenderPass<'a> {
    let view = &depths.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    });
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment = Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() })
}
