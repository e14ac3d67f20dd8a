//! The clip cache, and clips that come while a crowd runs.

use glam::{DVec3, Vec4};

use super::stage::{Stage, difference};
use super::toys::{KNIGHT, assert_near, linear, real, slider};
use crate::asset::{Character, Clip, Target};
use crate::graph::ClipId;
use crate::{ActorId, CrowdError, KindId, Placement, View};

/// Holds the slider at this x.
fn hold_at(x: usize) -> Clip {
    Clip::new(format!("at {x}"), vec![linear(Target::Translation(0), &[(0.0, Vec4::X * x as f32)])])
}

/// Five clips of one size, which hold it at x = 1 to 5, in a cache with room for some of them.
fn cache_of(stage: Stage, room: u64) -> (Stage, KindId, Vec<ClipId>) {
    let character = Character { clips: (1..=5).map(hold_at).collect(), ..slider() };
    let add = |stage: &mut Stage| {
        let kind = stage.crowd.add_character(&character).unwrap();
        (kind, stage.crowd.clips(kind).unwrap().collect::<Vec<_>>())
    };
    let mut stage = stage;
    let first = add(&mut stage).1[0];
    stage.crowd.prefetch_clip(first).unwrap();
    let each = stage.crowd.cache_counts().bytes;
    let mut stage = stage.with(|options| options.clip_budget = room * each);
    let (kind, clips) = add(&mut stage);
    (stage, kind, clips)
}

fn spawn_playing(stage: &mut Stage, kind: KindId, clip: ClipId) -> ActorId {
    let actor = stage.crowd.spawn(kind, Placement::default()).unwrap();
    stage.crowd.actor(actor).unwrap().play(clip, 0.0).unwrap();
    actor
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn the_knights_clips_give_the_same_poses_through_a_cache_a_tenth_of_their_size() {
    let knight = real(KNIGHT);
    let cycle = |budget: u64| {
        let mut stage = Stage::new().with(|options| options.clip_budget = budget);
        let (kind, actor) = stage.cast(&knight);
        let mut poses = Vec::new();
        for (index, clip) in stage.crowd.clips(kind).unwrap().enumerate() {
            stage.crowd.actor(actor).unwrap().play(clip, 0.2).unwrap();
            for later in [0.0, 0.1, 0.4] {
                poses.extend(stage.palettes(&[actor], index as f64 / 2.0 + later));
                let counts = stage.crowd.cache_counts();
                assert!(counts.spilled_actors == 0 && counts.bytes <= budget, "{counts:?}");
            }
        }
        (poses, stage.crowd.cache_counts())
    };
    let (expected, large) = cycle(u64::MAX / 2);
    let (found, small) = cycle(large.bytes / 10);
    assert_eq!((large.clips, large.misses, large.evictions), (76, 76, 0));
    assert!(small.evictions >= 50, "{small:?}");
    assert!(found.iter().zip(&expected).all(|(found, expected)| difference(found, expected) == 0.0));
}

#[test]
fn the_least_recently_used_clip_goes_first_and_a_pinned_or_playing_one_never() {
    let (mut stage, kind, clips) = cache_of(Stage::new(), 3);
    let misses = |stage: &mut Stage, clip: usize| {
        let before = stage.crowd.cache_counts().misses;
        stage.crowd.prefetch_clip(clips[clip]).unwrap();
        stage.crowd.cache_counts().misses > before
    };
    assert_eq!([0, 1, 2, 0].map(|clip| misses(&mut stage, clip)), [true, true, true, false]);
    stage.crowd.touch_clip(clips[1]).unwrap();
    assert_eq!([3, 0, 1, 2].map(|clip| misses(&mut stage, clip)), [true, false, false, true]);
    let counts = stage.crowd.cache_counts();
    assert_eq!((counts.hits, counts.misses, counts.evictions, counts.clips), (3, 5, 2, 3));

    [true; 2].into_iter().for_each(|pinned| stage.crowd.pin_clip(clips[0], pinned).unwrap());
    let actor = spawn_playing(&mut stage, kind, clips[1]);
    stage.update(0.0);
    assert_eq!([3, 4, 2, 0, 1].map(|clip| misses(&mut stage, clip)), [true, true, true, false, false]);
    assert_eq!([0, 1, 2].map(|clip| stage.crowd.evict_clip(clips[clip]).unwrap()), [false, false, true]);
    stage.crowd.pin_clip(clips[2], true).unwrap();
    assert!(matches!(stage.crowd.prefetch_clip(clips[3]), Err(CrowdError::OverBudget { .. })));

    stage.crowd.pin_clip(clips[0], false).unwrap();
    stage.crowd.despawn(actor).unwrap();
    assert_eq!([0, 1].map(|clip| stage.crowd.evict_clip(clips[clip]).unwrap()), [true; 2]);
}

#[test]
fn actors_whose_clips_dont_fit_are_posed_rightly_on_the_cpu_until_they_do() {
    for stage in Stage::each() {
        let (mut stage, kind, clips) = cache_of(stage, 2);
        let actors: Vec<_> = clips.iter().map(|&clip| spawn_playing(&mut stage, kind, clip)).collect();
        let check = |stage: &mut Stage, first: usize, spilled: usize| {
            for (index, &actor) in actors.iter().enumerate().skip(first) {
                assert_near(stage.joints((kind, actor), ["slider"], 0.0)[0], DVec3::X * (index + 1) as f64, 1e-6);
            }
            assert_eq!(stage.crowd.cache_counts().spilled_actors, spilled);
        };
        check(&mut stage, 0, 3);
        actors[..3].iter().for_each(|&actor| stage.crowd.despawn(actor).unwrap());
        check(&mut stage, 3, 0);
    }
}

#[test]
fn an_actor_with_no_room_anywhere_is_not_drawn_and_the_update_says_why() {
    let mut stage = Stage::new().with(|options| (options.clip_budget, options.palette_budget) = (0, 48 * 4));
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let up = stage.crowd.clip(kind, "up").unwrap();
    (0..6).for_each(|_| _ = spawn_playing(&mut stage, kind, up));
    let (work, mut encoder) = (stage.crowd.read_work(), stage.gpu.0.create_command_encoder(&Default::default()));
    let view = View::perspective(DVec3::Z * 9.0, DVec3::ZERO, 1.0, [64; 2], 0.1);
    let error = stage.crowd.update(&mut encoder, 0.0, &[view]).unwrap_err();
    stage.gpu.1.submit([encoder.finish()]);
    assert!(matches!(error, CrowdError::OverBudget { bytes: 288, .. }), "{error}");
    assert_eq!(work.wait().unwrap().actors_by_mesh[0], 4);
}

#[test]
fn a_clip_can_be_added_and_replaced_while_it_runs() {
    for mut stage in Stage::each() {
        let (kind, actor) = stage.cast(&slider());
        stage.update(0.0);
        let clip = stage.crowd.add_clip(kind, hold_at(7)).unwrap();
        assert_eq!(stage.crowd.clip(kind, "at 7"), Ok(clip));
        stage.crowd.actor(actor).unwrap().play(clip, 0.0).unwrap();
        assert_near(stage.joints((kind, actor), ["slider"], 1.0)[0], DVec3::X * 7.0, 1e-6);
        stage.crowd.replace_clip(clip, hold_at(8)).unwrap();
        assert_near(stage.joints((kind, actor), ["slider"], 2.0)[0], DVec3::X * 8.0, 1e-6);

        let stranger = Clip::new("stranger", vec![linear(Target::Translation(1), &[(0.0, Vec4::X)])]);
        assert!(matches!(stage.crowd.replace_clip(clip, stranger), Err(CrowdError::Character { .. })));
        assert_near(stage.joints((kind, actor), ["slider"], 3.0)[0], DVec3::X * 8.0, 1e-6);
    }
}
