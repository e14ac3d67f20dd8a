//! Times rays and small boxes in a crowd, beside a visit to every actor. `docs/performance.md` has the method.
//!
//! usage: cargo run --release --example bench-picking -- [MODEL]

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use throng::glam::{DVec2, DVec3, Vec3};
use throng::graph::{Layer, Play};
use throng::{ActorId, Character, Crowd, CrowdOptions, Gaze, Ground, Limb, Lod, Placement, wgpu};

const SIDE: u32 = 80;
const SPACING: f64 = 2.0;
const QUERIES: usize = 1000;
const FRAMES: usize = 31;
/// Each crowd does all that those before it do.
const CROWDS: [&str; 4] = ["One clip", "Two blended", "And an additive layer", "And look-at and feet"];

/// Asks a crowd about some points, and counts the answers that have an actor.
type Job<'a> = &'a dyn Fn(&Crowd, &[ActorId], &[DVec3]) -> usize;

fn populate(crowd: &mut Crowd, character: &Character, level: usize) -> Result<Vec<ActorId>, Box<dyn Error>> {
    let kind = crowd.add_character(character)?;
    let clip = |start: &str| {
        let index = character.clips.iter().position(|clip| clip.name.to_lowercase().starts_with(start));
        index.and_then(|index| crowd.clips(kind).ok()?.nth(index)).ok_or(format!("the model has no {start} clip"))
    };
    let (clips, gaze, legs) = ([clip("walk")?, clip("idle")?], Gaze::head(character)?, Limb::legs(character)?);
    let bumps = (0..160 * 160).map(|index| 0.2 * (index as f32).sin());
    crowd.set_ground(Some(&Ground::new(DVec2::ZERO, 1.0, 160, bumps.collect())?));
    let spawn = |index: u32| {
        let position = DVec3::new((index % SIDE).into(), 0.0, (index / SIDE).into()) * SPACING;
        let placement = Placement::at(position).yaw(index as f32);
        let id = crowd.spawn(kind, if level > 2 { placement.on_ground() } else { placement })?;
        let plays = clips.map(|clip| Play::new(clip).start_at((0.618_034 * f64::from(index)).fract()));
        let mut actor = crowd.actor(id)?;
        actor.blend(&plays[..=level.min(1)], 0.0)?;
        if level > 1 {
            actor.layer(0, Layer::add(plays[1]), 0.0)?;
        }
        if level > 2 {
            actor.look_at(&gaze, DVec3::Y, 1.0, 0.0)?.plant_feet(&legs, 1.0, 0.0)?;
        }
        Ok(id)
    };
    (0..SIDE * SIDE).map(spawn).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let character = match std::env::args().nth(1) {
        Some(path) => throng::load(path)?,
        None => throng::people().swap_remove(0),
    };
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let visit = |crowd: &Crowd, actors: &[ActorId], points: &[DVec3]| {
        let is_near = |&actor: &_| crowd.transform(actor).is_ok_and(|it| it.translation.distance(points[0]) < 2.0);
        usize::from(actors.iter().filter(|actor| is_near(actor)).count() > 0)
    };
    let rays = |from: Vec3| {
        move |crowd: &Crowd, _: &[ActorId], points: &[DVec3]| {
            points.iter().filter_map(|&point| crowd.cast_ray(point + from.as_dvec3(), -from, |_| true)).count()
        }
    };
    let boxes = |crowd: &Crowd, _: &[ActorId], points: &[DVec3]| {
        points.iter().filter(|&&point| !crowd.actors_in_box(point - 0.5, point + 0.5).is_empty()).count()
    };
    let jobs: [(&str, Job); 5] = [
        ("Place every actor, and pose none", &visit),
        ("One box", &|crowd, actors, points| boxes(crowd, actors, &points[..1])),
        ("1,000 boxes of 1 m", &boxes),
        ("1,000 rays from 45° above", &rays(Vec3::new(12.0, 20.0, 16.0))),
        ("1,000 level rays, 1 m up", &rays(Vec3::new(0.6, 0.0, 0.8))),
    ];

    let mut rows = jobs.map(|(name, _)| format!("| {name} |"));
    for level in 0..CROWDS.len() {
        let mut options = CrowdOptions::default();
        options.lod = Lod::OFF;
        let mut crowd = Crowd::new(&device, &queue, options)?;
        let actors = populate(&mut crowd, &character, level)?;
        let (mut random, mut seconds) = (fastrand::Rng::with_seed(0), 0.0);
        let mut results = jobs.map(|_| (Vec::new(), 0));
        for _ in 0..FRAMES {
            let mut across = || random.f64() * SPACING * f64::from(SIDE - 1);
            let points = Vec::from_iter((0..QUERIES).map(|_| DVec3::new(across(), 1.0, across())));
            for ((_, job), (times, found)) in jobs.iter().zip(&mut results) {
                let mut encoder = device.create_command_encoder(&Default::default());
                seconds += 1.0 / 60.0;
                crowd.update(&mut encoder, seconds, &[])?;
                queue.submit([encoder.finish()]);
                device.poll(wgpu::PollType::wait_indefinitely())?;
                let start = Instant::now();
                *found = black_box(job(&crowd, &actors, &points));
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
        for (row, (mut times, found)) in rows.iter_mut().zip(results) {
            *row += &format!(" {:.2} ms, {found} |", times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1);
        }
    }
    println!("| After an update, with those that find anyone | {} |\n|---|---|---|---|---|", CROWDS.join(" | "));
    println!("{}", rows.join("\n"));
    Ok(())
}
