//! Times rays and small boxes in a crowd, beside a visit to every actor. `docs/performance.md` has the method.
//!
//! usage: cargo run --release --example bench-picking -- [--blend] [MODEL]

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use throng::glam::{DVec3, Vec3};
use throng::graph::Play;
use throng::{Crowd, CrowdOptions, Lod, Placement, wgpu};

const SIDE: u32 = 80;
const SPACING: f64 = 2.0;
const QUERIES: usize = 1000;
const FRAMES: usize = 31;

/// Asks a crowd about some points of the ground, and counts the answers that have an actor.
type Job<'a> = &'a dyn Fn(&Crowd, &[DVec3]) -> usize;

fn main() -> Result<(), Box<dyn Error>> {
    let blends = std::env::args().any(|argument| argument == "--blend");
    let character = match std::env::args().skip(1).find(|argument| argument != "--blend") {
        Some(path) => throng::load(path)?,
        None => throng::people().swap_remove(0),
    };
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut options = CrowdOptions::default();
    options.lod = Lod::OFF;
    let mut crowd = Crowd::new(&device, &queue, options)?;
    let kind = crowd.add_character(&character)?;
    let clip = |start: &str| {
        let index = character.clips.iter().position(|clip| clip.name.to_lowercase().starts_with(start));
        index.and_then(|index| crowd.clips(kind).ok()?.nth(index)).ok_or(format!("the model has no {start} clip"))
    };
    let clips = [clip("walk")?, clip("idle")?];
    let mut actors = Vec::new();
    for index in 0..SIDE * SIDE {
        let position = DVec3::new((index % SIDE).into(), 0.0, (index / SIDE).into()) * SPACING;
        let actor = crowd.spawn(kind, Placement::at(position).yaw(index as f32))?;
        let plays = clips.map(|clip| Play::new(clip).start_at((0.618_034 * f64::from(index)).fract()));
        crowd.actor(actor)?.blend(&plays[..if blends { 2 } else { 1 }], 0.0)?;
        actors.push(actor);
    }

    let visit = |crowd: &Crowd, points: &[DVec3]| {
        let is_near = |&actor: &_| crowd.transform(actor).is_ok_and(|it| it.translation.distance(points[0]) < 2.0);
        usize::from(actors.iter().filter(|actor| is_near(actor)).count() > 0)
    };
    let rays = |from: Vec3| {
        move |crowd: &Crowd, points: &[DVec3]| {
            points.iter().filter_map(|&point| crowd.cast_ray(point + from.as_dvec3(), -from, |_| true)).count()
        }
    };
    let boxes = |crowd: &Crowd, points: &[DVec3]| {
        points.iter().filter(|&&point| !crowd.actors_in_box(point - 0.5, point + 0.5).is_empty()).count()
    };
    let jobs: [(&str, Job); 5] = [
        ("Place every actor, and pose none", &visit),
        ("One box, which builds the index", &|crowd, points| boxes(crowd, &points[..1])),
        ("1,000 boxes of 1 m", &boxes),
        ("1,000 rays from 45° above", &rays(Vec3::new(12.0, 20.0, 16.0))),
        ("1,000 level rays, 1 m up", &rays(Vec3::new(0.6, 0.0, 0.8))),
    ];

    let (mut random, mut seconds) = (fastrand::Rng::with_seed(0), 0.0);
    let mut results = jobs.map(|_| (Vec::new(), Vec::new(), 0));
    for _ in 0..FRAMES {
        let mut across = || random.f64() * SPACING * f64::from(SIDE - 1);
        let points = Vec::from_iter((0..QUERIES).map(|_| DVec3::new(across(), 1.0, across())));
        for ((_, job), (first, again, found)) in jobs.iter().zip(&mut results) {
            let mut encoder = device.create_command_encoder(&Default::default());
            seconds += 1.0 / 60.0;
            crowd.update(&mut encoder, seconds, &[])?;
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely())?;
            for times in [first, again] {
                let start = Instant::now();
                *found = black_box(job(&crowd, &points));
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    let median = |times: &mut Vec<f64>| *times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1;
    let visit = median(&mut results[0].0);
    println!("| Among {} actors | After an update | In visits | Asked again | Find anyone |", crowd.len());
    println!("|---|---|---|---|---|");
    for ((name, _), (first, again, found)) in jobs.iter().zip(&mut results) {
        let (first, again) = (median(first), median(again));
        println!("| {name} | {first:.2} ms | {:.1} | {again:.2} ms | {found} |", first / visit);
    }
    Ok(())
}
