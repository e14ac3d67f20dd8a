//! Walks one generated person up a slope, with no window: feet on the ground, eyes on a lamp, and a pet on one hand.

use throng::creature::{self, Plan};
use throng::glam::{DVec2, DVec3, Vec3};
use throng::{Crowd, CrowdOptions, Gaze, Ground, Limb, Placement, Side, TwoBoneIk, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut crowd = Crowd::new(&device, &queue, CrowdOptions::default())?;

    // Two rows of two heights, 20 m apart: the ground rises 5 m along +Z.
    crowd.set_ground(Some(&Ground::new(DVec2::new(-10.0, 0.0), 20.0, 2, vec![0.0, 0.0, 5.0, 5.0])?));

    let person = creature::generate(Plan::Person, 1);
    let (head, arm, legs) = (Gaze::head(&person)?, Limb::arm(&person, Side::Right)?, Limb::legs(&person)?);
    let kind = crowd.add_character(&person)?;
    let (walk, hand) = (crowd.clip(kind, "walk")?, crowd.joint(kind, "RightHand")?);
    let walker = crowd.spawn(kind, Placement::at(Vec3::Z).velocity(Vec3::Z * 1.8).on_ground())?;
    let lamp = DVec3::new(3.0, 4.0, 9.0);
    crowd.actor(walker)?.play(walk, 0.0)?.plant_feet(&legs, 1.0, 0.0)?.look_at(&head, lamp, 1.0, 0.3)?;

    // A prop is an actor that rides on a joint. This one has clips of its own.
    let pets = crowd.add_character(&creature::generate(Plan::Hexapod, 1))?;
    let (pet, idle) = (crowd.spawn(pets, Placement::default())?, crowd.clip(pets, "idle")?);
    crowd.actor(pet)?.play(idle, 0.0)?.ride(walker, hand, Placement::default().scale(0.15))?;

    for frame in 0..=120 {
        let target = crowd.transform(walker)?.transform_point3(DVec3::new(-0.25, 1.2, 0.35));
        crowd.actor(walker)?.reach(&arm, TwoBoneIk::to(target), 0.5)?;

        let mut encoder = device.create_command_encoder(&Default::default());
        crowd.update(&mut encoder, f64::from(frame) / 60.0, &[])?;
        queue.submit([encoder.finish()]);

        if frame % 30 == 0 {
            let miss = crowd.joint_transform(walker, hand)?.translation.distance(target);
            println!("the pet is at {:.2}, {miss:.3} m from the hand's target", crowd.transform(pet)?.translation);
        }
    }
    Ok(())
}
