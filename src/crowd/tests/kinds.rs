//! Kinds of character that come and go while a crowd runs.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, slider};
use crate::{Character, ClipFormat, CrowdError, KindId, Placement, View, limits};

fn muster(stage: &mut Stage, character: &Character, count: usize) -> KindId {
    let kind = stage.crowd.add_character(character).unwrap();
    let clips = Vec::from_iter(stage.crowd.clips(kind).unwrap());
    for (actor, &clip) in
        stage.crowd.spawn_many(kind, &vec![Placement::default(); count]).unwrap().into_iter().zip(clips.iter().cycle())
    {
        stage.crowd.actor(actor).unwrap().play(clip, 0.0).unwrap();
    }
    kind
}

#[test]
fn a_removed_kind_gives_its_memory_back_and_leaves_the_others_posed() {
    let (person, view) =
        (crate::people().remove(0), [View::perspective(DVec3::Z * 9.0, DVec3::ZERO, 1.0, [64; 2], 0.1)]);
    for stage in Stage::each() {
        // The people are short of palettes, and so have shared ones too.
        let mut stage = stage.with(|options| options.palette_budget = 1 << 17);
        let people = muster(&mut stage, &person, 200);
        let (joint, source) =
            (stage.crowd.joint(people, "#0").unwrap(), stage.crowd.baked(people).unwrap().character.clone());
        let carrier = stage.crowd.spawn(people, Placement::default()).unwrap();
        stage.update_for(0.0, &view);
        let (kind, rider) = stage.cast(&slider());
        let slide = stage.crowd.clip(kind, "slide").unwrap();
        stage.crowd.actor(rider).unwrap().play(slide, 0.0).unwrap().ride(carrier, joint, Placement::default()).unwrap();
        stage.update_for(0.0, &view);
        // Its neighbour's shared palettes lie above its own, and are still needed.
        let horde = muster(&mut stage, &slider(), 3000);
        stage.update_for(0.0, &view);
        let (before, palettes) = (stage.crowd.gpu_bytes(), stage.crowd.residency.palettes.pool_bytes());

        stage.crowd.remove_character(people).unwrap();
        assert!(stage.crowd.draws(0).unwrap().all(|draw| draw.kind() != people));
        stage.update_for(0.05, &view);
        assert!(stage.crowd.residency.palettes.pool_bytes() < (1 << 17) + (palettes - (1 << 17)) / 10);
        stage.crowd.remove_character(horde).unwrap();
        assert_eq!(stage.work(0.1, &view).triangles, 12);
        let (after, shrunk) = (stage.crowd.gpu_bytes(), stage.crowd.residency.palettes.pool_bytes());
        assert_eq!((stage.crowd.len(), stage.crowd.cache_counts().clips, Arc::strong_count(&source)), (1, 1, 1));
        assert_eq!(
            stage.crowd.spawn(people, Placement::default()),
            Err(CrowdError::StaleHandle { what: "kind of character" })
        );
        assert!(stage.crowd.actor(carrier).is_err() && stage.crowd.remove_character(people).is_err());
        stage.crowd.actor(rider).unwrap().place(Placement::at(Vec3::Y)).unwrap();
        assert_near(stage.joints((kind, rider), ["slider"], 0.5)[0], [0.5, 1.0, 0.0], 1e-4);

        stage = stage.with(|_| {});
        muster(&mut stage, &slider(), 3202);
        stage.update_for(0.0, &view);
        let without = stage.crowd.gpu_bytes();
        assert!(after < without + (before - without) / 20 && shrunk < palettes / 20, "{before}, {after}, {without}");
    }
}

#[test]
fn kinds_can_come_and_go_past_the_limit_on_their_number() {
    let mut stage = Stage::new();
    let (mut old, mut bytes) = (muster(&mut stage, &slider(), 3), Vec::new());
    for round in 0..limits::KINDS + 2 {
        let new = muster(&mut stage, &slider(), 3);
        stage.crowd.remove_character(std::mem::replace(&mut old, new)).unwrap();
        assert_eq!(stage.work(round as f64, &[]).posed_actors, 3);
        bytes.push(stage.crowd.gpu_bytes());
    }
    assert_eq!(bytes[10], bytes[limits::KINDS]);
}

#[test]
fn a_character_that_another_thread_prepared_is_right_even_after_the_clip_format_has_changed() {
    for format in [ClipFormat::Float, ClipFormat::Packed] {
        let mut stage = Stage::new();
        muster(&mut stage, &slider(), 1);
        let preparer = stage.crowd.preparer();
        let prepared = std::thread::spawn(move || preparer.prepare(&slider(), None)).join().unwrap().unwrap();
        stage.crowd.set_clip_format(format).unwrap();
        let kind = stage.crowd.add_prepared(prepared).unwrap();
        let (actor, slide) =
            (stage.crowd.spawn(kind, Placement::default()).unwrap(), stage.crowd.clip(kind, "slide").unwrap());
        stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
        stage.update(0.0);
        assert_near(stage.joints((kind, actor), ["slider"], 0.5)[0], [0.5, 0.0, 0.0], 1e-3);
    }
}
