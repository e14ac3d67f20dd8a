//! The simulation's steps, the placement buffer and feet on stairs, against their twins.

use glam::{DVec3, Vec2, Vec3};

use super::Failure;
use super::harness::{crowd_in_full_detail, require, submit_update};
use super::poses::difference;
use crate::crowd::{LocomotionOptions, Placement};
use crate::gpu::{Pipelines, filled_buffer};
use crate::pose::chains::Limb;
use crate::pose::locomotion::{PlacementEntry, stride};
use crate::sim::step::record::WalkerRecord;
use crate::sim::step::step_all;
use crate::sim::{Area, Leg, Navigation, Routes, Simulation, SimulationOptions, Walker};

/// A box's triangles. Its corners are a plan's x and y, and a height.
pub(crate) fn block(low: [f64; 3], high: [f64; 3]) -> Vec<[DVec3; 3]> {
    let corner = |bits: usize| {
        let [x, y, height] = [0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]);
        DVec3::new(x, height, -y)
    };
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]].map(|corners| corners.map(corner))).collect()
}

/// A floor of 16 by 8 m. From x = 6, along its first 2 m of y, 16 steps of 0.15 by 0.3 m lead to a gallery over its far end.
pub(crate) fn house() -> Vec<[DVec3; 3]> {
    let step = |step: u8| {
        block([6.0 + 0.3 * f64::from(step), 0.0, 0.0], [6.3 + 0.3 * f64::from(step), 2.0, 0.15 * f64::from(step + 1)])
    };
    let floors = [block([0.0, 0.0, -0.2], [16.0, 8.0, 0.0]), block([10.8, 0.0, 2.2], [16.0, 8.0, 2.4])];
    (0..16).map(step).chain(floors).flatten().collect()
}

/// Walkers who do all that walkers can. A crowd is chaotic, so each step is compared from the same start.
pub(super) fn steps(pipelines: &Pipelines) -> Result<(), Failure> {
    let (mut routes, at) = (Routes::new(Navigation::of_triangles(&house())?), |x: f64, y: f64| DVec3::new(x, 0.0, -y));
    let gallery = routes.add_goal(&[Area::disc(at(14.0, 5.0).with_y(2.4), 1.5)])?;
    let hall = routes.add_goal(&[Area::disc(at(8.0, 5.0), 3.0)])?;
    let (queue, bench) =
        (routes.add_queue(&[at(15.0, 7.0), at(12.0, 7.0)])?, routes.add_bench(&[at(12.0, 0.5), at(15.0, 0.5)])?);
    let rounds = [
        routes.add_round(&[Leg::go(gallery), Leg::leave()])?,
        routes.add_round(&[Leg::queue(queue, 0.5..=2.0), Leg::sit(bench, 1.0..=4.0).gesture(1)])?,
        routes.add_round(&[Leg::wander(Some(hall), 1.0..=9.0), Leg::wait(Some(hall), 1.0..=3.0).gesture(2)])?,
        routes.add_round(&[Leg::roam(2.0, 1.0..=5.0), Leg::meet(2.0..=6.0)])?,
    ];
    let mut simulation = Simulation::new(pipelines, routes, SimulationOptions::default())?;
    for index in 0..70_u8 {
        let walker = Walker::at(at(0.6 + 0.7 * f64::from(index % 7), 0.6 + 0.7 * f64::from(index / 7)));
        let (delay, accompanies) = (f32::from(u8::from(index % 5 == 0)), index % 8 == 1);
        simulation.add(Walker { delay, accompanies, ..walker.itinerary(rounds[usize::from(index / 2 % 4)]) })?;
    }
    let after = |simulation: &mut Simulation, step: u32| -> Result<Vec<WalkerRecord>, Failure> {
        let mut encoder = pipelines.device().create_command_encoder(&Default::default());
        simulation.advance(&mut encoder, f64::from(step) * Simulation::STEP)?;
        let walkers = simulation.read(&mut encoder, |walkers| walkers);
        pipelines.queue().submit([encoder.finish()]);
        Ok(walkers.wait()?)
    };
    let (mut walkers, mut compared, mut differing) = (after(&mut simulation, 0)?, 0, 0);
    for step in 1..=600 {
        step_all(simulation.routes.inputs(&simulation.world()), &mut walkers);
        let expected = std::mem::replace(&mut walkers, after(&mut simulation, step)?);
        compared += walkers.len();
        differing += walkers.iter().zip(&expected).filter(|(found, expected)| !are_alike(found, expected)).count();
    }
    // One who is right on a threshold may fall on either side of it.
    require(differing <= compared / 2000, || format!("{differing} of {compared} walkers' steps differ from the twin's"))
}

fn are_alike(a: &WalkerRecord, b: &WalkerRecord) -> bool {
    let whole = |it: &WalkerRecord| [it.leg, it.stage, it.timer, it.spot, it.dice, it.passages, it.stalled, it.gesture];
    let ways = [a.direction - b.direction, a.heading - b.heading, a.facing - b.facing];
    let are_near = a.position.distance(b.position) < 2e-4 && (a.speed - b.speed).abs() < 4e-3;
    whole(a) == whole(b) && are_near && ways.iter().all(|way| way.length() < 1e-2)
}

/// People who speed up, turn, stop and gesture on their way up some stairs.
pub(super) fn placements(pipelines: &Pipelines) -> Result<(), Failure> {
    let (mut crowd, person) = (crowd_in_full_detail(pipelines)?, crate::people().remove(0));
    let (kind, legs) = (crowd.add_character(&person)?, Limb::legs(&person).unwrap_or_default());
    crowd.set_locomotion(
        kind,
        LocomotionOptions { gestures: vec![crowd.clip(kind, "talk").ok()], ..Default::default() },
    )?;
    crowd.set_floors(Some(&Navigation::of_triangles(&house())?.floors()));
    let actors = crowd.spawn_many(kind, &[Placement::default(); 6])?;
    for (entry, &actor) in (0..).zip(&actors) {
        crowd.actor(actor)?.place_from_buffer(Some(entry))?.plant_feet(&legs, 1.0, 0.0)?;
    }
    let mut expected = [Default::default(); 6];
    for frame in 0..30_u8 {
        let seconds = f32::from(frame) / 16.0;
        let entries = [0_u8, 1, 2, 3, 4, 5].map(|index| {
            let (speed, along) = (
                f32::from(index) * (1.0 - seconds * f32::from(index % 2)),
                6.2 + 0.5 * f32::from(index) + 0.6 * seconds,
            );
            let entry = PlacementEntry::new(
                Vec3::new(along, 0.5 * (along - 5.85), -1.0),
                Vec3::new(speed, 0.0, 0.3 * speed * seconds),
            );
            entry.facing(Vec2::ONE * f32::from(index / 4)).gesture(u32::from(index == 0 && frame % 20 > 4))
        });
        let buffer =
            filled_buffer(pipelines.device(), "entries", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(&entries));
        crowd.set_placement_buffer(&buffer, DVec3::ZERO)?;
        crowd.recall();
        let palettes = Vec::from_iter(actors.iter().map(|&actor| crowd.read_palette(actor)));
        submit_update(&mut crowd, seconds.into(), &[])?;
        let palettes = palettes.into_iter().map(|palette| palette.wait()).collect::<Result<Vec<_>, _>>()?;
        // The host hears of it in an update of the same time, in which nothing moves.
        submit_update(&mut crowd, seconds.into(), &[])?;
        for (slot, (palette, expected)) in palettes.iter().zip(&mut expected).enumerate() {
            let (found, table) = crowd.actors.buffered.known(slot as u32, 0);
            *expected = stride(table, *expected, (found.source, &entries[slot]), (Vec2::Y, 1.0), 1.0 / 16.0);
            let errors = [
                found.facing.distance(expected.facing),
                found.speed - expected.speed,
                found.strides - expected.strides,
            ];
            let errors = errors.into_iter().chain([
                found.gesture_weight - expected.gesture_weight,
                difference(palette, &crowd.palette(actors[slot])?),
            ]);
            let worst = errors.map(f32::abs).max_by(f32::total_cmp).unwrap_or(0.0);
            require(worst < 2e-3, || {
                format!("a heading, a gait or a pose is {worst} from the twin's, in frame {frame}")
            })?;
        }
    }
    Ok(())
}
