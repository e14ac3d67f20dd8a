//! Runs one generated person by a graph, with no window: it speeds up, waves as it runs, and reports its footsteps.

use throng::creature::{self, Plan};
use throng::graph::{Graph, GraphLayer, Mask, RootMotion};
use throng::{Crowd, CrowdOptions, Placement, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    // Samples with no place lie at their measured speeds, so `speed` is in metres a second.
    let person = creature::generate(Plan::Person, 1);
    let graph = Graph::builder(&person)
        .blend_1d("move", "speed", ["idle", "walk", "run"])
        .trigger("wave")
        .layer(GraphLayer::replace().mask(Mask::subtree("Chest")).one_shot("wave", "wave"))
        .build()?;
    let (speed, wave) = (graph.float("speed")?, graph.trigger("wave")?);

    let mut crowd = Crowd::new(&device, &queue, CrowdOptions::default())?;
    let kind = crowd.add_character_with_graph(&person, &graph)?;
    let actor = crowd.spawn(kind, Placement::default())?;
    crowd.actor(actor)?.subscribe(true).set_root_motion(Some(RootMotion::Drive));

    for frame in 0..240 {
        match frame {
            30 => crowd.actor(actor)?.set(speed, graph.speeds().walk).map(drop)?,
            120 => crowd.actor(actor)?.set(speed, graph.speeds().run)?.trigger(wave).map(drop)?,
            _ => {}
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        crowd.update(&mut encoder, f64::from(frame) / 60.0, &[])?;
        queue.submit([encoder.finish()]);

        for event in crowd.events() {
            let clips: Vec<_> = crowd.status(actor)?.tracks.into_iter().filter_map(|track| track.clip).collect();
            let distance = crowd.placement(actor)?.position.z;
            println!("{:.2} s, {distance:.2} m: {} while playing {}", event.seconds, event.name, clips.join(" + "));
        }
    }
    Ok(())
}
