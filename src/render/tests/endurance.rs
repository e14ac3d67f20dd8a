//! A crowd that runs for long, and one that loses its device.

use glam::{Affine3A, DVec3};

use super::shot::Shot;
use crate::crowd::tests::stage::{Stage, difference, open_with};
use crate::crowd::tests::toys::slider;
use crate::doctor::monkey::{EVERY_TRICK, Monkey};
use crate::{ActorId, ClipFormat, Crowd, CrowdError, CrowdOptions, Lod, Placement, Processor, Renderer, View};

fn from_above(seconds: f64) -> Shot {
    let view = View::perspective(DVec3::new(0.0, 9.0, 12.0), DVec3::ZERO, 1.0, [64; 2], 0.1);
    Shot { view, outdoors: true, seconds, ..Shot::default() }
}

/// The same six frames of changes on any device. `each` is called before every one, with its number.
fn history(device: &wgpu::Device, queue: &wgpu::Queue, palette_budget: u64, each: impl Fn(usize)) -> Crowd {
    let lod = Lod { repeatable: true, ..Lod::HIGH };
    let mut crowd = Crowd::new(device, queue, CrowdOptions { lod, palette_budget, ..CrowdOptions::default() }).unwrap();
    let mut monkey = Monkey::new(&mut crowd, 5).unwrap();
    for frame in 0..6 {
        each(frame);
        monkey.meddle(&mut crowd, EVERY_TRICK, [200, 15, 3][frame % 3]).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        drop(crowd.read_palette(monkey.actors()[0]));
        crowd.update(&mut encoder, 0.1 * frame as f64, &[from_above(0.0).view]).unwrap();
        queue.submit([encoder.finish()]);
    }
    crowd
}

#[test]
fn a_crowd_that_loses_its_device_is_drawn_on_another_as_if_nothing_had_happened() {
    // With no palettes of their own, all actors share.
    for (mut stage, palette_budget) in Stage::each().zip([1 << 20, 0]) {
        let empty = from_above(0.7).take(&mut stage);
        stage.crowd = history(&stage.gpu.0, &stage.gpu.1, palette_budget, drop);
        let unharmed = from_above(0.7).take(&mut stage);

        let (doomed, queue) = open_with(wgpu::Limits::default());
        doomed.on_uncaptured_error(std::sync::Arc::new(drop));
        stage.crowd = history(&doomed, &queue, palette_budget, |frame| {
            if frame == 3 {
                doomed.destroy();
            }
        });
        let asked_too_soon = stage.crowd.read_work();
        stage.crowd.rebuild_on(&stage.gpu.0, &stage.gpu.1).unwrap();
        assert_eq!(asked_too_soon.wait(), Err(CrowdError::NotRead));
        assert_eq!(from_above(0.7).take(&mut stage).differences(&unharmed), 0, "{:?}", stage.name);
        assert!(unharmed.differences(&empty) > 500);
    }
}

#[test]
fn a_crowd_too_large_for_another_device_is_refused_with_the_numbers_and_stays_where_it_is() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    stage.crowd.spawn_many(kind, &vec![Placement::default(); 19_999]).unwrap();
    let (small, queue) = open_with(wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() });
    let refusal = stage.crowd.rebuild_on(&small, &queue);
    assert!(matches!(refusal, Err(CrowdError::OutOfRoom { bytes: 1_920_000, limit: 1_048_576, .. })), "{refusal:?}");
    assert_eq!(stage.palettes(&[actor], 0.0)[0], stage.crowd.palette(actor).unwrap());
}

/// A pose may jump, as when two blended rotations pass half a turn apart. Rounding moves that instant a little, and
/// look-at and IK magnify it.
fn assert_matches_twin(stage: &mut Stage, actor: ActorId, palette: &[Affine3A], seconds: f64) {
    let off = |stage: &Stage| difference(palette, &stage.crowd.palette(actor).unwrap());
    if off(stage) >= 0.01 {
        let around = [-1e-3, 1e-3].map(|step| {
            stage.update(seconds + step);
            off(stage)
        });
        println!("at {seconds} s, off by {around:?} just before and just after");
        // A match on both sides would be a flicker, and no jump.
        assert!((around[0] < 0.01) != (around[1] < 0.01), "{:?}", stage.crowd.status(actor));
    }
}

/// `THRONG_SOAK_FRAMES` makes it longer. With `--nocapture` it prints the memory at each tenth.
#[test]
fn a_soak_with_spawns_streaming_and_mode_switches_keeps_its_poses_right_and_its_memory_flat() {
    let frames: usize = std::env::var("THRONG_SOAK_FRAMES").map_or(600, |frames| frames.parse().unwrap());
    let mut stage = Stage::new().with(|options| (options.lod, options.motion_vectors) = (Lod::HIGH, true));
    let mut monkey = Monkey::new(&mut stage.crowd, 9).unwrap();
    let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, Shot::default().options).unwrap();
    // Each change of format bakes every clip again, which takes as long as dozens of frames.
    let (mut bytes, baking_period) = (Vec::new(), (frames / 6 + 1).min(1009));
    for frame in 0..frames {
        let (crowd, seconds) = (&mut stage.crowd, frame as f64 / 60.0);
        monkey.meddle(crowd, &[EVERY_TRICK, &[Monkey::stream]].concat(), if frame == 0 { 2000 } else { 4 }).unwrap();
        crowd.set_processor([Processor::Gpu, Processor::Cpu][frame / 23 % 2]);
        crowd.set_clip_format([ClipFormat::Float, ClipFormat::Packed][frame / baking_period % 2]).unwrap();
        crowd.set_lod([Lod::HIGH, Lod::LOW, Lod::OFF][frame / 37 % 3]).unwrap();
        let actor = monkey.actors()[frame % 70];
        let palette = crowd.read_palette(actor);
        Shot { outdoors: frame % 10 == 0, ..from_above(seconds) }.take_with(&mut renderer, &mut stage);
        assert_matches_twin(&mut stage, actor, &palette.wait().unwrap(), seconds);
        bytes.push(stage.crowd.gpu_bytes());
        if (frame + 1) % (frames / 10) == 0 {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find(|line| line.starts_with("VmRSS")).unwrap_or_default();
            println!("frame {}: {} bytes on the GPU. {resident}", frame + 1, bytes[frame]);
        }
    }
    // A buffer grows by half when a count that wanders reaches a new height.
    let [early, late] = [&bytes[..frames / 3], &bytes].map(|part| part.iter().copied().max().unwrap());
    assert!(late <= early * 3 / 2, "{early} bytes grew to {late}");
    assert!(stage.crowd.cache_counts().evictions > 0);
}
