//! Who is posed, and how often.

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{cube, slider};
use crate::asset::{Character, Mesh};
use crate::graph::Play;
use crate::{ActorId, KindId, Lod, Placement, View};

/// The view that the presets' distances are for. It looks along −Z from the origin.
fn default_view() -> View {
    View::perspective(DVec3::ZERO, DVec3::NEG_Z, 45_f32.to_radians(), [1280, 720], 0.1)
}

/// A cube as high as a person.
fn add_person(stage: &mut Stage) -> KindId {
    let meshes = vec![Mesh { name: "body".into(), ..cube(0.9, 0) }];
    stage.crowd.add_character(&Character { meshes, ..slider() }).unwrap()
}

fn spawn_sliding(stage: &mut Stage, kind: KindId, placements: &[Placement]) -> Vec<ActorId> {
    let (actors, slide) = (stage.crowd.spawn_many(kind, placements).unwrap(), stage.crowd.clip(kind, "slide").unwrap());
    actors.iter().for_each(|&actor| stage.crowd.actor(actor).unwrap().play(slide, 0.0).map(drop).unwrap());
    actors
}

fn by_size(lod: Lod) -> Lod {
    Lod { tick_error: f32::INFINITY, ..lod }
}

fn ahead(distance: f64) -> Placement {
    Placement::at(DVec3::NEG_Z * distance)
}

#[test]
fn actors_out_of_view_are_neither_posed_nor_drawn() {
    for mut stage in Stage::each() {
        let kind = add_person(&mut stage);
        spawn_sliding(&mut stage, kind, &[ahead(20.0); 7]);
        let unseen = [ahead(-20.0), Placement::at([40.0, 0.0, -20.0]), Placement::at([0.0, -40.0, -20.0])];
        spawn_sliding(&mut stage, kind, &unseen.repeat(30));
        let work = stage.work(0.1, &[default_view()]);
        assert_eq!((work.posed_actors, work.triangles), (7, 7 * 12));
    }
}

#[test]
fn each_tier_ticks_at_its_rate_and_its_actors_take_turns() {
    const ACTORS: u64 = 120;
    let presets = [
        (Lod::LOW, [(7.0, 30), (9.0, 15), (19.0, 8), (33.0, 4)]),
        (Lod::MEDIUM, [(11.0, 45), (23.0, 22), (41.0, 12), (43.0, 6)]),
        (Lod::HIGH, [(19.0, 60), (21.0, 30), (54.0, 15), (56.0, 8)]),
    ];
    for (lod, tiers) in presets {
        for (tier, (distance, rate)) in tiers.into_iter().enumerate() {
            let mut stage = Stage::new().with(|options| options.lod = by_size(lod));
            let kind = add_person(&mut stage);
            spawn_sliding(&mut stage, kind, &[ahead(distance); ACTORS as usize]);
            assert_eq!(stage.work(100.0, &[default_view()]).actors_by_rate[tier], ACTORS);
            let posed =
                (1..=64).map(|frame| stage.work(100.0 + f64::from(frame) / 64.0, &[default_view()]).posed_actors);
            let posed: Vec<u64> = posed.collect();
            assert_eq!(posed.iter().sum::<u64>(), ACTORS * rate, "at {distance} m");
            assert!(posed.iter().all(|&count| count.abs_diff(ACTORS * rate / 64) <= 4), "{posed:?}");
        }
    }
}

#[test]
fn the_rate_follows_the_size_on_screen() {
    let mut stage = Stage::new().with(|options| options.lod = by_size(Lod::HIGH));
    let kind = add_person(&mut stage);
    spawn_sliding(&mut stage, kind, &[ahead(60.0), ahead(60.0).scale(2.0)]);
    assert_eq!(stage.work(0.0, &[default_view()]).actors_by_rate, [0, 1, 0, 1]);
    let denser = View::perspective(DVec3::ZERO, DVec3::NEG_Z, 45_f32.to_radians(), [2560, 1440], 0.1);
    assert_eq!(stage.work(0.1, &[denser]).actors_by_rate, [1, 1, 0, 0]);
}

#[test]
fn an_actor_ticks_at_the_slowest_rate_at_which_it_jumps_by_a_pixel_at_most() {
    // At 87 m a metre is 10 pixels, and the slider goes a metre a second at a rate of 1. Its size alone gives it 8 ticks.
    for (rate, ticks) in [(0.5, 8), (1.0, 15), (2.5, 30), (5.0, 60), (7.0, 128)] {
        for stage in Stage::each() {
            let mut stage = stage.with(|options| options.lod = Lod::HIGH);
            let kind = add_person(&mut stage);
            let actor = spawn_sliding(&mut stage, kind, &[ahead(87.0)])[0];
            stage.crowd.actor(actor).unwrap().set_rate(rate).unwrap();
            stage.update_for(0.0, &[default_view()]);
            let posed = (1..=128).map(|frame| stage.work(f64::from(frame) / 128.0, &[default_view()]).posed_actors);
            assert_eq!(posed.sum::<u64>(), ticks, "at a rate of {rate}");
        }
    }
}

#[test]
fn an_actor_that_hovers_at_a_step_keeps_its_rate() {
    for (repeatable, expected) in [(false, [0, 0, 0, 1, 1, 0]), (true, [0, 1, 0, 1, 0, 0])] {
        let mut stage = Stage::new().with(|options| options.lod = Lod { repeatable, ..by_size(Lod::HIGH) });
        let kind = add_person(&mut stage);
        let actor = spawn_sliding(&mut stage, kind, &[ahead(1.0)])[0];
        let slower = [19.5, 20.5, 19.5, 23.0, 19.5, 17.0].map(|distance| {
            stage.crowd.actor(actor).unwrap().place(ahead(distance)).unwrap();
            stage.work(0.0, &[default_view()]).actors_by_rate[1]
        });
        assert_eq!(slower, expected);
    }
}

#[test]
fn a_held_pose_is_not_computed_again_until_it_changes_or_a_repeatable_clock_goes_back() {
    for stage in Stage::each() {
        let mut stage = stage.with(|options| options.lod.repeatable = true);
        let kind = add_person(&mut stage);
        let actor = stage.crowd.spawn(kind, ahead(9.0).velocity(Vec3::NEG_Z)).unwrap();
        let [slide, up] = ["slide", "up"].map(|name| stage.crowd.clip(kind, name).unwrap());
        let posed = |stage: &mut Stage, times: &[f64]| -> Vec<u64> {
            times.iter().map(|&seconds| stage.work(seconds, &[default_view()]).posed_actors).collect()
        };
        stage.crowd.actor(actor).unwrap().play(Play::new(slide).hold(), 0.0).unwrap();
        assert_eq!(posed(&mut stage, &[0.0, 1.0, 2.1, 2.2, 3.0, 1.0, 3.0, 4.0]), [1, 1, 1, 0, 0, 1, 1, 0]);
        stage.crowd.actor(actor).unwrap().play(up, 1.0).unwrap();
        assert_eq!(posed(&mut stage, &[5.0, 5.5, 6.1, 6.2, 7.0]), [1, 1, 1, 0, 0]);
    }
}

#[test]
fn a_change_waits_for_its_tick_unless_the_clock_stands_still() {
    let mut stage = Stage::new().with(|options| options.lod = Lod { rates: [1; 4], ..Lod::OFF });
    let kind = add_person(&mut stage);
    // Actor 0 ticks on the second.
    let actor = spawn_sliding(&mut stage, kind, &[ahead(9.0)])[0];
    let posed = [0.1, 0.2, 0.2, 0.3, 1.0].map(|seconds| {
        stage.crowd.actor(actor).unwrap().set_phase(0.5).unwrap();
        stage.work(seconds, &[default_view()]).posed_actors
    });
    assert_eq!(posed, [1, 0, 1, 0, 1]);
}

#[test]
fn a_full_pool_goes_to_the_largest_on_screen_and_a_few_heroes_never_lose_to_a_horde() {
    for stage in Stage::each() {
        // A slot takes one entry of 48 bytes, and 8 more.
        let mut stage = stage.with(|options| options.palette_budget = 56 * 43);
        let [horde, heroes] = [(); 2].map(|()| add_person(&mut stage));
        let near = spawn_sliding(&mut stage, horde, &[ahead(10.0); 30]);
        spawn_sliding(&mut stage, horde, &[ahead(100.0); 1000]);
        spawn_sliding(&mut stage, heroes, &[ahead(500.0); 3]);
        stage.crowd.set_lod(Lod { rates: [1; 4], ..by_size(Lod::HIGH) }).unwrap();
        let work = stage.work(0.0, &[default_view()]);
        // The horde has 10 slots to spare. Its far actors' scores tie in groups of about 4, and two groups fit.
        assert_eq!((work.actors_by_rate, work.sharing_actors, work.posed_actors), ([30, 0, 0, 3 + 8], 992, 41));
        // They keep their slots, and so their poses.
        assert_eq!(stage.work(0.0, &[default_view()]).posed_actors, 0);

        near.iter().for_each(|&actor| stage.crowd.actor(actor).unwrap().place(ahead(300.0)).map(drop).unwrap());
        spawn_sliding(&mut stage, horde, &[ahead(25.0); 40]);
        let work = stage.work(0.0, &[default_view()]);
        assert_eq!((work.actors_by_rate, work.sharing_actors), ([0, 40, 0, 3], 1030));
    }
}

#[test]
fn an_actor_takes_at_most_256_bytes_beyond_the_budgets() {
    let bytes = |count: usize| {
        let mut stage = Stage::new().with(|options| options.palette_budget = 1 << 16);
        let kind = add_person(&mut stage);
        spawn_sliding(&mut stage, kind, &vec![ahead(10.0); count]);
        stage.update_for(0.0, &[default_view(); 3]);
        stage.crowd.gpu_bytes()
    };
    assert!(bytes(60_000) - bytes(10_000) <= 256 * 50_000);
}
