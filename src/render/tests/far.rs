//! An actor in the far field is all that it is as a mesh.

use glam::camera::rh::proj::directx;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use super::block;
use super::shot::{CLEAR, Shot};
use crate::asset::{Character, Transform};
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::{at, chain, slider};
use crate::crowd::view::facing;
use crate::graph::Play;
use crate::render::targets::{download, target};
use crate::{ActorId, Ground, KindId, Lighting, Lod, Placement, RenderOptions, View, skinning};

/// A cube whose sides are 0.2 is about 5 pixels wide from here.
pub(super) fn far_shot(seconds: f64) -> Shot {
    Shot {
        view: View::perspective(DVec3::Z * 9.0, DVec3::ZERO, 1.0, [256; 2], 0.1),
        size: [256; 2],
        seconds,
        ..Shot::default()
    }
}

/// With one actor at the origin, and enough others out of sight for there to be a far field. With no palettes it is a speck.
pub(super) fn crowded(stage: Stage, character: &Character, palette_budget: u64) -> (Stage, KindId, ActorId) {
    let lod = Lod { rates: [0; 4], ..Lod::LOW };
    let mut stage = stage
        .with(|options| (options.lod, options.palette_budget, options.motion_vectors) = (lod, palette_budget, true));
    let (kind, actor) = stage.cast(character);
    stage.crowd.spawn_many(kind, &[Placement::at(DVec3::Z * 1e4); 1024]).unwrap();
    (stage, kind, actor)
}

/// As splats and as specks, on each backend.
pub(super) fn each(character: &Character) -> impl Iterator<Item = (Stage, KindId, ActorId)> {
    [1 << 20, 0].into_iter().flat_map(move |budget| Stage::each().map(move |stage| crowded(stage, character, budget)))
}

#[track_caller]
pub(super) fn assert_far(stage: &mut Stage, shot: &Shot, actors: u64) {
    let work = stage.work(shot.seconds, &[shot.view]);
    assert_eq!((work.far_actors.iter().sum::<u64>(), work.triangles), (actors, 0), "{work:?}");
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 100 && green < red / 2 && blue < red / 2
}

#[test]
fn paint_and_dye_are_as_their_twin_has_them_near_and_far() {
    let (mut character, cloth) = (slider(), Vec3::new(0.05, 0.1, 0.6));
    character.materials.iter_mut().for_each(|it| (it.base_colour, it.unlit) = (cloth.extend(1.0), true));
    for (mut stage, _, actor) in each(&character) {
        for (paint, dye) in [(Some(Vec3::X * 0.5), None), (None, Some(5)), (None, Some(34))] {
            stage.crowd.actor(actor).unwrap().set_paint(paint).unwrap();
            dye.inspect(|_| _ = stage.crowd.actor(actor).unwrap().set_dye(dye).unwrap());
            let expected = paint.unwrap_or_else(|| crate::prepare::dye::dyed(cloth, dye.unwrap()));
            assert_far(&mut stage, &far_shot(0.0), 1);
            // The far field has 5 bits for a channel.
            for (shot, lod, steps) in [(Shot::default(), Lod::OFF, 1), (far_shot(0.0), stage.crowd.lod(), 10)] {
                stage.crowd.set_lod(lod).unwrap();
                let found = shot.take(&mut stage).at(DVec3::ZERO);
                let is_near =
                    |channel: usize| found[channel].abs_diff(crate::asset::srgb::byte_of(expected[channel])) <= steps;
                assert!((0..3).all(is_near), "{found:?} for {expected} on {}", stage.name);
            }
        }
    }
}

#[test]
fn it_keeps_its_clip_its_phase_its_heading_its_colour_and_its_rider_and_has_motion_vectors() {
    for (mut stage, kind, actor) in each(&slider()) {
        let (slide, joint) = (stage.crowd.clip(kind, "slide").unwrap(), stage.crowd.joint(kind, "slider").unwrap());
        let (turned, rider) =
            (Placement::default().yaw(std::f32::consts::PI), stage.crowd.spawn(kind, Placement::default()).unwrap());
        stage
            .crowd
            .actor(actor)
            .unwrap()
            .play(slide, 0.0)
            .unwrap()
            .place(turned)
            .unwrap()
            .set_tint(Some(Vec3::X))
            .unwrap();
        stage.crowd.actor(rider).unwrap().ride(actor, joint, Placement::at(DVec3::Y)).unwrap();
        assert_far(&mut stage, &far_shot(0.0), 2);
        assert_far(&mut stage, &far_shot(1.0), 2);
        let mut shot = far_shot(1.5);
        shot.options.motion_format = Some(wgpu::TextureFormat::Rg16Float);
        let picture = shot.take(&mut stage);
        let (from, to) = (DVec3::NEG_X, DVec3::NEG_X * 1.5);
        let [own, riders, left] = [to, to + DVec3::Y, from].map(|point| picture.at(point));
        assert!(is_red(own) && riders[1] > 100 && left == CLEAR, "{own:?}, {riders:?}, {left:?} on {}", stage.name);
        let expected = (shot.view.project(to).unwrap() - shot.view.project(from).unwrap()) * Vec2::new(0.5, -0.5);
        for found in [to, to + DVec3::Y].map(|point| picture.motion_at(point)) {
            assert!(found.distance(expected) < 2e-3, "{found} for {expected} on {}", stage.name);
        }
    }
}

#[test]
fn specks_show_each_clip_of_a_blend_as_often_as_its_weight_says() {
    let view = View::perspective(DVec3::new(0.0, 0.5, 200.0), DVec3::Y * 0.5, 0.0125, [2048, 64], 0.1);
    let shot = Shot { view, size: [2048, 64], ..Shot::default() };
    for weight in [0.0, 0.25, 0.6] {
        let (mut stage, kind, _) = crowded(Stage::new(), &slider(), 0);
        let [up, turn] = ["up", "turn"].map(|name| Play::new(stage.crowd.clip(kind, name).unwrap()));
        for index in -150..150 {
            let actor = stage.crowd.spawn(kind, Placement::at(DVec3::X * f64::from(index) / 4.0)).unwrap();
            stage.crowd.actor(actor).unwrap().blend(&[up.weight(weight), turn.weight(1.0 - weight)], 0.0).unwrap();
        }
        assert_far(&mut stage, &shot, 301);
        let picture = shot.take(&mut stage);
        let share = picture.light_in(0..32, 0).w / picture.light_in(0..64, 0).w;
        let deviation = (weight * (1.0 - weight) / 300.0).sqrt();
        assert!((share - weight).abs() <= 3.0 * deviation, "{share} are up, for {weight}");
    }
}

#[test]
fn it_is_hidden_by_a_hill_and_hides_one_with_any_depth_projection_and_samples() {
    let hill = Ground::new(DVec2::splat(-3.0), 3.0, 3, vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    let projections = [
        (directx::perspective_infinite_reverse(1.0, 1.0, 0.1), true),
        (directx::perspective(1.0, 1.0, 0.1, 50.0), false),
        (directx::orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 50.0), false),
        (directx::orthographic(-4.0, 4.0, -4.0, 4.0, 50.0, 0.0), true),
    ];
    for (mut stage, kind, actor) in each(&block(Transform::IDENTITY, Vec4::X)) {
        stage.crowd.set_ground(Some(&hill));
        let (behind, before) = (DVec3::new(0.0, 0.6, -2.0), DVec3::new(0.5, 0.6, 2.0));
        stage.crowd.actor(actor).unwrap().place(Placement::at(behind)).unwrap();
        stage.crowd.spawn(kind, Placement::at(before)).unwrap();
        for ((projection, reversed_depth), samples) in projections.into_iter().zip([4, 1, 4, 1]) {
            let view = View::new(DVec3::new(0.0, 0.6, 10.0), projection * facing(Vec3::NEG_Z), 256);
            let options = RenderOptions { reversed_depth, samples, ..Shot::default().options };
            let shot = Shot { view, options, outdoors: true, ..far_shot(0.0) };
            assert_far(&mut stage, &shot, 2);
            let picture = shot.take(&mut stage);
            assert!(is_red(picture.at(before)) && !is_red(picture.at(behind)), "{projection} on {}", stage.name);
        }
    }
}

#[test]
fn it_casts_a_shadow_takes_one_and_fades_into_the_haze() {
    for (mut stage, kind, actor) in each(&block(Transform::IDENTITY, Vec4::ONE)) {
        let view = View::perspective(DVec3::new(0.0, 8.0, 8.0), DVec3::ZERO, 1.0, [256; 2], 0.1);
        let lighting = Lighting { sun: Vec3::Y, ..Shot::default().lighting };
        let mut shot =
            Shot { view, lighting: Lighting { ground: Vec3::splat(0.5), ..lighting }, outdoors: true, ..far_shot(0.0) };
        let (above, shaded, lit) = (DVec3::Y * 3.0, DVec3::Y, DVec3::new(2.0, 1.0, 0.0));
        stage.crowd.actor(actor).unwrap().place(Placement::at(above).scale(3.0)).unwrap();
        stage.crowd.spawn_many(kind, &[shaded, lit].map(Placement::at)).unwrap();
        let work = stage.crowd.read_work();
        let picture = shot.take(&mut stage);
        assert_eq!(work.wait().unwrap().triangles, 0);
        for (dark, light) in [(DVec3::ZERO, DVec3::NEG_X * 2.0), (shaded, lit)] {
            assert!(picture.at(dark)[0] + 30 < picture.at(light)[0], "{dark} on {}", stage.name);
        }
        shot.lighting = Lighting { horizon: Vec3::X, haze_distance: 2.0, ..lighting };
        shot.take(&mut stage).assert(lit, [255, 0, 0]);
    }
}

#[test]
fn it_can_hide_a_prop_and_is_a_mesh_if_it_hides_a_part_of_its_body() {
    let mut character =
        chain(&[("legs", Transform::IDENTITY), ("head", at(Vec3::Y * 0.2)), ("hat", at(Vec3::Y * 0.4))]);
    character.skeleton.joints[2].is_bone = false;
    let shot = Shot { view: View::perspective(DVec3::Z * 30.0, DVec3::ZERO, 1.0, [256; 2], 0.1), ..far_shot(0.0) };
    let top = |stage: &mut Stage| shot.take(stage).light_in(0..125, 0).w;
    for (mut stage, _, actor) in each(&character) {
        assert_far(&mut stage, &shot, 1);
        assert!(top(&mut stage) > 0.0);
        stage.crowd.actor(actor).unwrap().show("hat", false).unwrap();
        assert_far(&mut stage, &shot, 1);
        assert!(top(&mut stage) == 0.0 && shot.take(&mut stage).coverage() > 0);
        stage.crowd.actor(actor).unwrap().show("legs", false).unwrap();
        assert_eq!(stage.work(0.0, &[shot.view]).far_actors, [0, 0]);
    }
}

/// Where a shader of the caller's own covers the picture.
fn own_coverage(stage: &mut Stage, view: View) -> Vec<u8> {
    let source = skinning::wgsl()
        + "@vertex fn place(vertex: ThrongVertex, @builtin(instance_index) index: u32) -> @builtin(position) vec4f {
               return throng_place_vertex(vertex, index).clip;
           }
           @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let ((device, queue), format) = (&*stage.gpu, wgpu::TextureFormat::Rgba8Unorm);
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let (entry_point, buffers) = (None, &[Some(skinning::vertex_layout())]);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&crate::gpu::bindings::pipeline_layout(device, &skinning::bind_group_layouts(device).each_ref())),
        vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let (colour, mut encoder) =
        (target(device, format, [256; 2], 1), device.create_command_encoder(&Default::default()));
    stage.crowd.update(&mut encoder, 0.0, &[view]).unwrap();
    let attachment = wgpu::RenderPassColorAttachment {
        view: &colour,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    stage.crowd.draws(0).unwrap().for_each(|draw| draw.record(&mut pass));
    drop(pass);
    queue.submit([encoder.finish()]);
    download(device, queue, &colour).unwrap().into_raw()
}

#[test]
fn a_shader_of_the_callers_own_gets_every_actor_with_the_mesh_that_it_would_have_without_a_far_field() {
    let view = View::perspective(DVec3::new(0.0, 6.0, 5.0), DVec3::NEG_Z * 30.0, 1.0, [256; 2], 0.1);
    let (mut stage, kind, _) = crowded(Stage::new(), &crate::people()[0], 0);
    stage
        .crowd
        .spawn_many(
            kind,
            &Vec::from_iter(
                (0..900).map(|it| Placement::at([f64::from(it % 9 * 3 - 12), 0.0, -f64::from(it / 9 * 2)])),
            ),
        )
        .unwrap();
    let [with, without] = [true, false].map(|far_field| {
        stage.crowd.set_lod(Lod { far_field, repeatable: true, ..Lod::HIGH }).unwrap();
        let far_actors = stage.work(0.0, &[view]).far_actors;
        assert_eq!(far_actors.map(|actors| actors > 50), [far_field; 2], "{far_actors:?}");
        own_coverage(&mut stage, view)
    });
    assert!(with == without && with.iter().filter(|&&byte| byte > 0).count() > 10_000);
}

#[test]
fn a_small_crowd_and_a_shadow_map_that_can_have_no_far_actors_take_no_memory_for_them() {
    let (mut stage, _, actor) = crowded(Stage::new(), &slider(), 1 << 20);
    let sun = |side: f32| {
        View::new(DVec3::ZERO, directx::orthographic(-side, side, -side, side, 0.0, 9.0), 256).for_shadows()
    };
    let bytes = |stage: &mut Stage, view: View| {
        stage.update_for(0.0, &[view]);
        stage.crowd.far_field_bytes() / (256 * 256)
    };
    let camera = far_shot(0.0).view;
    assert_eq!(
        [camera, camera.with_samples(1), sun(0.5), sun(5.0)].map(|view| bytes(&mut stage, view)),
        [64, 16, 0, 4]
    );
    stage.crowd.despawn(actor).unwrap();
    assert_eq!(bytes(&mut stage, camera), 0);
}

#[test]
#[cfg(feature = "sim")]
fn a_speck_that_a_placement_buffer_moves_comes_into_view_goes_while_it_is_absent_and_comes_back() {
    use crate::PlacementEntry;
    for stage in Stage::each() {
        let (mut stage, _, actor) = crowded(stage, &block(Transform::IDENTITY, Vec4::X), 0);
        // A whole cluster, from so far away that it is settled at once.
        let others = stage.crowd.actors_in_box(DVec3::new(-1.0, -1.0, 9e3), DVec3::splat(2e4));
        for (entry, &actor) in (0..64).zip([actor].iter().chain(&others)) {
            stage.crowd.actor(actor).unwrap().place_from_buffer(Some(entry)).unwrap();
        }
        let (here, away, absent) = ((0.0, 0), (500.0, 0), (0.0, PlacementEntry::ABSENT));
        let is_seen = [away, away, here, here, absent, here, away].map(|(x, gesture)| {
            let entry = |index: u8| {
                PlacementEntry::new(Vec3::new(x + 0.3 * f32::from(index), 0.0, 0.0), Vec3::ZERO).gesture(gesture)
            };
            stage.hand_over(&Vec::from_iter((0..64).map(entry)), DVec3::ZERO);
            let view = View::perspective(DVec3::Z * 90.0, DVec3::ZERO, 1.0, [256; 2], 0.1);
            Shot { view, ..far_shot(0.0) }.take(&mut stage).coverage() > 0
        });
        assert_eq!(is_seen, [false, false, true, true, false, true, false], "{}", stage.name);
    }
}
