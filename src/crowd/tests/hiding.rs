//! Hidden actors, and handles in the place of names.

use glam::{DVec3, Vec3};

use super::stage::Stage;
use super::toys::{assert_near, slider};
use crate::pose::random;
use crate::{CrowdError, Placement, Processor, View};

#[test]
fn a_hidden_actor_and_its_rider_cost_nothing_and_are_back_where_time_has_taken_them() {
    let view = [View::perspective(DVec3::Z * 9.0, DVec3::ZERO, 1.0, [64; 2], 0.1)];
    for processor in [Processor::Gpu, Processor::Cpu] {
        for stage in Stage::each() {
            let mut stage = stage.with(|options| options.processor = processor);
            let (kind, actor) = stage.cast(&slider());
            let (slide, joint) = (stage.crowd.clip(kind, "slide").unwrap(), stage.crowd.joint(kind, "slider").unwrap());
            let rider = stage.crowd.spawn(kind, Placement::default()).unwrap();
            stage.crowd.actor(rider).unwrap().ride(actor, joint, Placement::at(Vec3::Y)).unwrap();
            stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap();
            assert_eq!(stage.work(0.0, &view).triangles, 24);

            stage.crowd.actor(actor).unwrap().set_visible(false);
            let (refused, work) = (stage.crowd.read_palette(actor), stage.work(0.5, &view));
            assert_eq!((work.triangles, work.posed_actors, work.actors_by_rate), (0, 0, [0; 4]));
            assert!(refused.wait().unwrap_err().to_string().contains("visible"));
            assert_eq!((stage.crowd.len(), stage.crowd.is_visible(rider)), (2, Ok(false)));
            assert_eq!(stage.crowd.actors_in_box(DVec3::splat(-9.0), DVec3::splat(9.0)), []);

            stage.crowd.actor(actor).unwrap().set_visible(true);
            assert_eq!(stage.work(1.0, &view).triangles, 24);
            assert_near(stage.joints((kind, rider), ["slider"], 1.5)[0], [1.5, 1.0, 0.0], 1e-4);

            stage.crowd.actor(actor).unwrap().set_visible(false);
            stage.crowd.actor(rider).unwrap().dismount();
            assert_eq!(stage.work(1.6, &view).triangles, 12);
        }
    }
}

#[test]
fn hidden_actors_leave_the_palette_pool_to_the_others() {
    let mut stage = Stage::new().with(|options| options.palette_budget = 56 * 10);
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let actors = stage.crowd.spawn_many(kind, &[Placement::default(); 100]).unwrap();
    assert!(stage.work(0.0, &[]).sharing_actors >= 90);
    actors[10..].iter().for_each(|&actor| _ = stage.crowd.actor(actor).unwrap().set_visible(false));
    let readbacks = Vec::from_iter(actors[5..20].iter().map(|&actor| stage.crowd.read_palette(actor)));
    let work = stage.work(0.1, &[]);
    assert!(readbacks.into_iter().map(|it| it.wait().is_ok()).eq((5..20).map(|index| index < 10)));
    assert_eq!((work.actors_by_rate.iter().sum::<u64>(), work.sharing_actors), (10, 0));
}

#[test]
fn a_morphs_handle_sets_all_of_its_name_and_no_handle_fits_another_kind() {
    let (mut character, mut stage) = (random::character(3, 9), Stage::new());
    character.morphs[3].name = character.morphs[1].name.clone();
    let ((kind, actor), (_, stranger)) = (stage.cast(&character), stage.cast(&character));
    let by_index = stage.crowd.morph(kind, "#1").unwrap();
    stage.crowd.actor(actor).unwrap().set_morph(by_index, Some(0.625)).unwrap();
    let palette = stage.palettes(&[actor], 0.0).remove(0);
    let weight = |morph| {
        let (entry, axis) = stage.crowd.baked(kind).unwrap().rig.morph_entry(morph);
        palette[entry as usize].translation[axis as usize]
    };
    assert_eq!([0, 1, 2, 3].map(|morph| weight(morph) == 0.625), [false, true, false, true]);

    let (part, material) = (stage.crowd.part(kind, "#0").unwrap(), stage.crowd.material(kind, "#0").unwrap());
    let mut stranger = stage.crowd.actor(stranger).unwrap();
    assert_eq!(stranger.set_morph(by_index, None).err(), Some(CrowdError::StaleHandle { what: "morph" }));
    assert_eq!(stranger.show(part, false).err(), Some(CrowdError::StaleHandle { what: "part" }));
    assert_eq!(stranger.set_colour(material, None).err(), Some(CrowdError::StaleHandle { what: "material" }));
}
