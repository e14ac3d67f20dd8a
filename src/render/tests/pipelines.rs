//! No frame waits for the shader compiler.

use glam::{DVec3, Vec3};

use super::shot::Shot;
use crate::asset::Texture;
use crate::creature::{Plan, generate};
use crate::crowd::tests::builds::every_build;
use crate::crowd::tests::stage::Stage;
use crate::doctor::monkey::{EVERY_TRICK, Monkey};
use crate::gpu::Tuning;
use crate::{Crowd, CrowdOptions, Lod, Pipelines, Placement, Processor, Renderer, View};

#[test]
fn none_is_built_after_the_warm_up_whatever_the_actors_and_the_views_do_and_all_are_listed() {
    for (mut stage, palette_budget) in Stage::each().zip([1 << 26, 1 << 14, 1 << 14]) {
        // Other tests have filled the stage's own cache.
        let tuning = stage.crowd.pipelines().tuning();
        let pipelines = Pipelines::tuned(&stage.gpu.0, &stage.gpu.1, tuning, str::to_owned);
        let options = CrowdOptions { lod: Lod::OFF, palette_budget, ..CrowdOptions::default() };
        stage.crowd = Crowd::with_pipelines(&pipelines, options).unwrap();
        // The monkey's characters have morphs. This one has coarser meshes, closed pieces and a map.
        let (mut monkey, mut bug) = (Monkey::new(&mut stage.crowd, 3).unwrap(), generate(Plan::Hexapod, 1));
        bug.textures.push(Texture { width: 1, height: 1, rgba: [128, 128, 255, 255].into(), ..Texture::default() });
        (bug.materials[0].double_sided, bug.materials[0].normal_texture) = (true, Some(bug.textures.len() - 1));
        let kind = stage.crowd.add_character(&bug).unwrap();
        let actor = stage.crowd.spawn(kind, Placement::default()).unwrap();
        let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, Shot::default().options).unwrap();
        renderer.warm_up(&stage.crowd).unwrap();
        renderer.warm_up_backdrop(&stage.crowd).unwrap();
        renderer.warm_up_depth(&stage.crowd, &Shot::default().options.depth(), 1).unwrap();
        stage.crowd.warm_up_occlusion(1);
        let built = pipelines.built();

        let view = View::perspective(DVec3::new(0.0, 9.0, 12.0), DVec3::ZERO, 1.0, [64; 2], 0.1);
        for frame in 0..12 {
            let crowd = &mut stage.crowd;
            monkey.meddle(crowd, EVERY_TRICK, [0, 0, 200, 15][frame % 4]).unwrap();
            crowd.set_lod([Lod::OFF, Lod::LOW, Lod::HIGH][frame % 3]).unwrap();
            crowd.set_processor(if frame == 5 && palette_budget > 1 << 20 { Processor::Cpu } else { Processor::Gpu });
            crowd.actor(actor).unwrap().set_tint((frame > 6).then_some(Vec3::X)).unwrap();
            if frame == 0 {
                crowd.set_ground(None);
            }
            if frame == 8 {
                crowd.spawn_many(kind, &[Placement::at(DVec3::NEG_Z * 90.0); 1024]).unwrap();
            }
            drop((crowd.read_palette(actor), crowd.read_vertices(actor)));
            let (outdoors, depth_first) = (frame % 2 == 1, (frame % 5 == 4).then_some(view));
            let view = if frame % 4 > 1 { view.with_occlusion() } else { view };
            let shot = Shot { view, outdoors, depth_first, seconds: frame as f64, ..Shot::default() };
            assert!(shot.take_with(&mut renderer, &mut stage).coverage() > 0);
            stage.update(frame as f64 + 0.5);
            assert_eq!(pipelines.built(), built, "in frame {frame} on {}", stage.name);
        }
        let listed = every_build(tuning);
        assert_eq!(pipelines.builds().into_iter().find(|build| !listed.contains(build)), None);
    }
}

#[test]
fn a_draw_with_no_warm_up_builds_what_it_needs_once_for_all_who_share_the_cache() {
    let mut stage = Stage::new();
    let pipelines = Pipelines::new(&stage.gpu.0, &stage.gpu.1);
    let [first, second] = [(); 2].map(|()| {
        stage.crowd = Crowd::with_pipelines(&pipelines, CrowdOptions::default()).unwrap();
        stage.cast(&crate::crowd::tests::toys::slider());
        let before = pipelines.built();
        assert!(Shot::default().take(&mut stage).coverage() > 0);
        [before, pipelines.built()]
    });
    assert_eq!([first[1], second[0], second[1]], [first[0] + 1; 3]);
}

#[test]
fn built_at_their_first_use_fewer_draw_the_same_picture() {
    let mut stage = Stage::new();
    let [(all, expected), (used, picture)] = [true, false].map(|builds_ahead| {
        let tuning = Tuning { builds_ahead, ..stage.crowd.pipelines().tuning() };
        let (pipelines, shot) = (Pipelines::tuned(&stage.gpu.0, &stage.gpu.1, tuning, str::to_owned), Shot::default());
        stage.crowd = Crowd::with_pipelines(&pipelines, CrowdOptions::default()).unwrap();
        stage.cast(&crate::crowd::tests::toys::slider());
        let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
        renderer.warm_up(&stage.crowd).unwrap();
        assert_eq!(pipelines.built() > 0, builds_ahead);
        let picture = shot.take_with(&mut renderer, &mut stage);
        (pipelines.built(), picture)
    });
    assert!(used < all && picture.coverage() > 0, "{used} of {all}");
    assert_eq!(picture.differences(&expected), 0);
}

#[test]
fn a_character_that_another_thread_prepared_leaves_the_frames_thread_no_pipeline_and_no_texture() {
    let (mut stage, shot) =
        (Stage::new(), Shot { outdoors: true, depth_first: Some(Shot::default().view), ..Shot::default() });
    let pipelines = Pipelines::new(&stage.gpu.0, &stage.gpu.1);
    stage.crowd = Crowd::with_pipelines(&pipelines, CrowdOptions::default()).unwrap();
    let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
    renderer.warm_up_depth(&stage.crowd, &shot.options.depth(), 1).unwrap();
    renderer.warm_up_backdrop(&stage.crowd).unwrap();
    let preparer = renderer.preparer(&stage.crowd).unwrap();
    let job = std::thread::spawn(move || preparer.prepare(&crate::people()[0], None));
    let empty = shot.take_with(&mut renderer, &mut stage);
    let (prepared, built) = (job.join().unwrap().unwrap(), pipelines.built());
    let kind = stage.crowd.add_prepared(prepared).unwrap();
    assert!(stage.crowd.residency.meshes[0].materials.get().is_some());
    stage.crowd.spawn(kind, Placement::default()).unwrap();
    assert!(shot.take_with(&mut renderer, &mut stage).differences(&empty) > 100);
    assert_eq!(pipelines.built(), built);
}
