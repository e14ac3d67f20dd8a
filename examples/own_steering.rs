//! Moves 100,000 people from a compute shader, with nothing read back, and renders them to own_steering.png.

mod picture;

use picture::{FORMAT, Picture, SIZE};
use throng::glam::DVec3;
use throng::{Crowd, CrowdOptions, Placement, PlacementEntry, RenderOptions, Renderer, View, wgpu};

const PEOPLE: u32 = 100_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let buffer = |size, usage| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    };
    let clock = buffer(16, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
    let entries = buffer(u64::from(PEOPLE) * size_of::<PlacementEntry>() as u64, wgpu::BufferUsages::STORAGE);
    let steering = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("own_steering.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let bound = [(0, &clock), (1, &entries)]
        .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.as_entire_binding() });
    let layout = &steering.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &bound });

    // Each actor is told its entry once. After that the host does nothing for any of them.
    let mut crowd = Crowd::new(&device, &queue, CrowdOptions::default())?;
    let kinds =
        throng::people().iter().take(3).map(|person| crowd.add_character(person)).collect::<Result<Vec<_>, _>>()?;
    for (entry, &kind) in (0..PEOPLE).zip(kinds.iter().cycle()) {
        let actor = crowd.spawn(kind, Placement::default())?;
        crowd.actor(actor)?.place_from_buffer(Some(entry))?;
    }
    crowd.set_placement_buffer(&entries, DVec3::ZERO)?;

    let mut renderer = Renderer::new(&device, &queue, RenderOptions::new(FORMAT))?;
    let camera = View::perspective(DVec3::new(0.0, 5.0, 22.0), DVec3::Y, 0.7, SIZE, 0.1).with_samples(1);
    let picture = Picture::new(&device);
    for frame in 0..10_u8 {
        let (seconds, mut encoder) = (f32::from(frame) / 30.0, device.create_command_encoder(&Default::default()));
        queue.write_buffer(&clock, 0, &seconds.to_le_bytes());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&steering);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(PEOPLE.div_ceil(64), 1, 1);
        drop(pass);

        crowd.update(&mut encoder, seconds.into(), &[camera])?;
        let mut pass = picture.begin(&mut encoder, Some(0.0));
        renderer.draw_backdrop(&mut pass, &crowd, 0)?;
        renderer.draw(&mut pass, &crowd, 0)?;
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    println!("the last frame uploaded {} bytes", crowd.upload_bytes());
    picture.save((&device, &queue), device.create_command_encoder(&Default::default()), "own_steering.png")
}
