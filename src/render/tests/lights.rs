//! Point and spot lights, and the caller's shadow maps. Expected values are from glTF's specification.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat4, Quat, Vec3, Vec4};

use super::block;
use super::far::{assert_far, each, far_shot};
use super::shot::{Picture, Shot};
use crate::asset::{Character, Transform};
use crate::crowd::tests::builds::every_build;
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::slider;
use crate::crowd::view::facing;
use crate::{
    Crowd, CrowdError, Lighting, Pipelines, Placement, PunctualLight, RenderOptions, Renderer, ShadowMap, View,
};
use crate::{CrowdOptions, Lod, limits};

const FAR_OUT: DVec3 = DVec3::new(1e5, 0.0, -1e5);

/// Linear light as a target holds it.
pub(super) fn srgb(light: Vec3) -> [u8; 3] {
    let encode = |it: f32| if it < 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    light.to_array().map(|it| (encode(it.min(1.0)) * 255.0).round() as u8)
}

/// What takes +Z to each axis, both ways.
pub(super) fn turns() -> impl Iterator<Item = Quat> {
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| Quat::from_rotation_arc(Vec3::Z, axis))
}

/// With no sun, and all that a scene can give.
pub(super) fn at_night(shot: Shot) -> Shot {
    let options = RenderOptions { punctual_lights: true, scene_shadows: true, environment_map: true, ..shot.options };
    Shot { options, lighting: Lighting { sun_colour: Vec3::ZERO, ..shot.lighting }, ..shot }
}

pub(super) fn white(metallic: f32, roughness: f32) -> Character {
    let mut character = block(Transform::IDENTITY, Vec4::ONE);
    (character.materials[0].metallic, character.materials[0].roughness) = (metallic, roughness);
    character
}

/// A wall 100 km out. In its own space it is at z = 0, the camera is at z = 8, and pixels' middles are 0.05 apart on it.
pub(super) struct Wall {
    pub stage: Stage,
    pub shot: Shot,
    pub renderer: Renderer,
    actor: crate::ActorId,
    turn: Quat,
}

impl Wall {
    pub fn new(mut stage: Stage, character: &Character) -> Self {
        let (shot, (_, actor)) = (at_night(Shot { size: [161; 2], ..Shot::default() }), stage.cast(character));
        let renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
        let mut wall = Self { stage, shot, renderer, actor, turn: Quat::IDENTITY };
        wall.turn(Quat::IDENTITY);
        wall
    }

    pub fn turn(&mut self, turn: Quat) {
        self.turn = turn;
        let projection = directx::perspective_infinite_reverse(2.0 * (4.025_f32 / 8.0).atan(), 1.0, 0.1);
        self.shot.view = View::new(self.at([0.0, 0.0, 8.0]), projection * Mat4::from_quat(turn.inverse()), 161);
        let placement = self.cube([0.0, 0.0, -5.0], 10.0);
        self.stage.crowd.actor(self.actor).unwrap().place(placement).unwrap();
    }

    pub fn at(&self, point: [f32; 3]) -> DVec3 {
        FAR_OUT + (self.turn * Vec3::from(point)).as_dvec3()
    }

    fn cube(&self, middle: [f32; 3], side: f32) -> Placement {
        Placement::at(self.at(middle)).rotation(self.turn).scale(5.0 * side)
    }

    pub fn take(&mut self) -> Picture {
        self.shot.take_with(&mut self.renderer, &mut self.stage)
    }

    fn lit_by(&mut self, lights: &[PunctualLight]) -> Picture {
        self.renderer.set_lights(lights).unwrap();
        self.take()
    }
}

fn depths(device: &wgpu::Device, format: wgpu::TextureFormat, [width, height, layers]: [u32; 3]) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// Draws the crowd, and some cubes that are then gone from it, as a scene's own pass would. Each view takes a layer, or with
/// `is_atlas`, a tile of layer 1. Depth is cleared to `clear`.
fn scene_maps(stage: &mut Stage, cubes: &[Placement], views: &[View], clear: f32, is_atlas: bool) -> Vec<ShadowMap> {
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let (cubes, (device, queue)) = (stage.crowd.spawn_many(kind, cubes).unwrap(), &*stage.gpu);
    let (format, size) = match is_atlas {
        true => (wgpu::TextureFormat::Depth16Unorm, [256 * views.len() as u32, 300, 2]),
        false => (wgpu::TextureFormat::Depth32Float, [256, 256, 8]),
    };
    let (texture, mut encoder) = (depths(device, format, size), device.create_command_encoder(&Default::default()));
    let options = RenderOptions { depth_format: format, reversed_depth: clear == 0.0, ..Shot::default().options };
    let mut renderer = Renderer::new(device, queue, options.clone()).unwrap();
    stage.crowd.update(&mut encoder, 0.0, views).unwrap();
    renderer.draw_shadows(&mut encoder, &stage.crowd).unwrap();
    let draw = |(index, &view): (u32, &View)| {
        let (layer, [x, y]) = if is_atlas { (1, [256 * index, 44]) } else { (index, [0, 0]) };
        let target = &texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        });
        let load = if x == 0 { wgpu::LoadOp::Clear(clear) } else { wgpu::LoadOp::Load };
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view: target, depth_ops, stencil_ops: None });
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_viewport(x as f32, y as f32, 256.0, 256.0, 0.0, 1.0);
        renderer.draw_depth(&mut pass, &stage.crowd, index as usize, &options.depth(), 1).unwrap();
        ShadowMap::new(&texture, layer, view).within([x, y], [256; 2])
    };
    let maps = (0..).zip(views).map(draw).collect();
    queue.submit([encoder.finish()]);
    cubes.into_iter().for_each(|cube| stage.crowd.despawn(cube).unwrap());
    maps
}

/// Along −Z, with this much to each side.
fn suns_view(centre: DVec3, half: f32, clear: f32) -> View {
    let [near, far] = if clear == 0.0 { [20.0, -20.0] } else { [-20.0, 20.0] };
    View::new(centre, directx::orthographic(-half, half, -half, half, near, far), 256).for_shadows()
}

#[test]
fn a_point_light_falls_off_with_the_square_of_the_distance_and_ends_at_its_range() {
    for stage in Stage::each() {
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        let light = PunctualLight::point(wall.at([0.0, 0.0, 2.0]), 2.0 * PI);
        // The distances are 2, 2.5 and √13, and the cosines are 2 over those.
        let points = [(0.0, 2.0_f32), (1.5, 2.5), (-3.0, 13_f32.sqrt())];
        let (endless, short) = (wall.lit_by(std::slice::from_ref(&light)), wall.lit_by(&[light.clone().range(3.0)]));
        for (x, distance) in points {
            let (point, expected) = (wall.at([x, 0.0, 0.0]), Vec3::splat(4.0 / distance.powi(3)));
            endless.assert(point, srgb(expected));
            short.assert(point, srgb(expected * (1.0 - (distance / 3.0).powi(4)).max(0.0)));
        }
        // As many as may be, of which one is behind the wall, add to the sun. The exposure scales only them.
        let mut lights = vec![light.clone().colour(Vec3::X / 62.0); limits::LIGHTS - 2];
        lights.extend([PunctualLight::point(wall.at([0.0, 0.0, -1.0]), 50.0), light.colour(Vec3::Y * 2.0)]);
        (wall.shot.lighting.sun_colour, wall.shot.lighting.exposure) = (Vec3::splat(0.1), 0.5);
        wall.lit_by(&lights).assert(FAR_OUT, srgb(Vec3::new(0.35, 0.6, 0.1)));
        wall.lit_by(&[]).assert(FAR_OUT, srgb(Vec3::splat(0.1)));
    }
}

#[test]
fn a_spot_is_whole_within_its_inner_cone_and_fades_to_its_outer_one() {
    for stage in Stage::each() {
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        let picture =
            wall.lit_by(&[PunctualLight::spot(wall.at([0.0, 0.0, 2.0]), Vec3::NEG_Z * 7.0, 10.0).cone(0.3, 0.7)]);
        for y in [0.0, 0.5, -1.0, 1.3, 1.75] {
            let (distance, [inner, outer]) = (f32::hypot(2.0, y), [0.3, 0.7].map(f32::cos));
            let share = ((2.0 / distance - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
            picture.assert(wall.at([0.0, y, 0.0]), srgb(Vec3::splat(10.0 / PI * share * 2.0 / distance.powi(3))));
        }
    }
}

#[test]
fn a_lights_highlight_on_metal_is_that_of_gltfs_model() {
    for stage in Stage::each() {
        let (mut wall, light) = (Wall::new(stage, &white(1.0, 0.5)), Vec3::new(2.5, 0.0, 2.0));
        let picture = wall.lit_by(&[PunctualLight::point(wall.at(light.into()), 2.0)]);
        for point in [2.0, 1.0, 3.0].map(|x| Vec3::X * x) {
            let ([l, v], square) = ([light, Vec3::Z * 8.0].map(|it| (it - point).normalize()), 0.5_f32.powi(4));
            let distribution = square / PI / ((l + v).normalize().z.powi(2) * (square - 1.0) + 1.0).powi(2);
            let masked = |a: f32, b: f32| a * (b * b * (1.0 - square) + square).sqrt();
            let visibility = 0.5 / (masked(l.z, v.z) + masked(v.z, l.z));
            let expected = distribution * visibility * 2.0 * l.z / light.distance_squared(point);
            picture.assert(wall.at(point.into()), srgb(Vec3::splat(expected)));
        }
    }
}

#[test]
fn the_scenes_cascades_and_the_crowds_own_both_shade_the_sun_with_depth_either_way() {
    for stage in Stage::each() {
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        (wall.shot.lighting.sun_colour, wall.shot.outdoors) = (Vec3::ONE, true);
        let roofs = [[1.0, 0.75, 2.0], [2.5, -2.5, 2.0], [3.9, 2.0, 2.0]].map(|middle| wall.cube(middle, 1.0));
        let kind = wall.stage.crowd.add_character(&slider()).unwrap();
        for (clear, is_atlas) in [(1.0, false), (0.0, false), (1.0, true), (0.0, true)] {
            let views = [1.6, 3.2].map(|half| suns_view(FAR_OUT, half, clear));
            let maps = scene_maps(&mut wall.stage, &roofs, &views, clear, is_atlas);
            wall.renderer.set_sun_shadows(&maps).unwrap();
            let own = wall.stage.crowd.spawn(kind, wall.cube([-2.0, 2.0, 5.0], 1.0)).unwrap();
            let picture = wall.take();
            // The finer map has the edge of the first roof to within a pixel. The last roof is outside both.
            for [x, y] in [[1.0, 0.75], [0.55, 0.75], [1.0, 1.2], [2.5, -2.5], [-2.0, 2.0]] {
                picture.assert(wall.at([x, y, 0.0]), [0; 3]);
            }
            for [x, y] in [[0.45, 0.75], [1.0, 1.3], [1.0, -0.75], [-1.0, 0.75], [-2.5, -2.5], [3.9, 2.0], [3.9, -2.5]]
            {
                picture.assert(wall.at([x, y, 0.0]), [255; 3]);
            }
            wall.stage.crowd.despawn(own).unwrap();
        }
        wall.renderer.set_sun_shadows(&[]).unwrap();
        wall.take().assert(wall.at([1.0, 0.75, 0.0]), [255; 3]);
    }
}

#[test]
fn a_point_and_a_spot_cast_their_own_shadows_whichever_way_they_shine() {
    for stage in Stage::each() {
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        for (turn, clear) in turns().zip([0.0, 1.0].into_iter().cycle()) {
            wall.turn(turn);
            let point = PunctualLight::point(wall.at([0.0, 0.0, 2.0]), 1e3).colour(Vec3::X);
            let spot =
                PunctualLight::spot(wall.at([1.0, 0.0, 2.0]), turn * Vec3::NEG_Z, 1e3).colour(Vec3::Y).cone(1.0, 1.1);
            let mut views = [spot.shadow_views(256, 0.1), point.shadow_views(256, 0.1)].concat();
            if clear == 1.0 {
                // An engine's own, in another order.
                let view =
                    |eye, way, angle| View::new(eye, directx::perspective(angle, 1.0, 0.1, 30.0) * facing(way), 256);
                views = Vec::from_iter(turns().map(|turn| view(point.position, turn * Vec3::NEG_Z, FRAC_PI_2)));
                views.insert(0, view(spot.position, turn * Vec3::NEG_Z, 2.2));
            }
            let cubes = [[0.5, 0.5, 1.0], [-1.5, -0.5, 1.0]].map(|middle| wall.cube(middle, 0.4));
            let mut maps = scene_maps(&mut wall.stage, &cubes, &views, clear, false).into_iter();
            let picture = wall.lit_by(&[spot.shadow_maps(maps.next()), point.shadow_maps(maps)]);
            // The cubes are halfway to the wall. The second one's shadow is in a face that looks along the wall.
            picture.assert(wall.at([1.1, 1.0, 0.0]), [0, 255, 0]);
            picture.assert(wall.at([-0.1, 1.0, 0.0]), [255, 0, 0]);
            picture.assert(wall.at([-3.0, -1.0, 0.0]), [0, 0, 0]);
            picture.assert(wall.at([-3.0, 1.0, 0.0]), [255, 0, 0]);
            for [x, y] in [[1.1, -1.0], [-0.1, -1.0], [2.0, -2.0], [2.0, 0.0], [0.0, 2.0], [3.0, 0.0]] {
                picture.assert(wall.at([x, y, 0.0]), [255, 255, 0]);
            }
        }
    }
}

#[test]
fn the_far_field_takes_lights_and_the_scenes_shadows() {
    for (mut stage, ..) in each(&white(0.0, 1.0)) {
        let (mut shot, stage) = (at_night(far_shot(0.0)), &mut stage);
        let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
        assert_far(stage, &shot, 1);
        // From 100 m, this is as the sun is.
        let lamp = PunctualLight::spot(DVec3::Z * 100.0, Vec3::NEG_Z, 1e4 * PI).colour(Vec3::X).cone(0.04, 0.05);
        shot.lighting.sun_colour = Vec3::Y;
        renderer.set_lights(std::slice::from_ref(&lamp)).unwrap();
        let [red, green, _] = shot.take_with(&mut renderer, stage).at(Vec3::ZERO);
        assert!(green > 150 && red.abs_diff(green) <= 2, "{red} and {green} on {}", stage.name);
        let (roof, views) = (
            [Placement::at(DVec3::Z * 15.0).scale(20.0)],
            [suns_view(DVec3::ZERO, 4.0, 0.0), lamp.shadow_views(256, 1.0)[0]],
        );
        let maps = scene_maps(stage, &roof, &views, 0.0, false);
        renderer.set_sun_shadows(&maps[..1]).unwrap();
        shot.take_with(&mut renderer, stage).assert(Vec3::ZERO, [red, 0, 0]);
        renderer.set_lights(&[lamp.shadow_maps([maps[1].clone()])]).unwrap();
        shot.take_with(&mut renderer, stage).assert(Vec3::ZERO, [0; 3]);
    }
}

#[test]
fn the_backdrops_ground_takes_lights() {
    let mut stage = Stage::new();
    let view = View::perspective(DVec3::new(1.0, 9.0, 1.0), DVec3::new(1.0, 0.0, 1.0), 0.5, [63; 2], 0.1);
    let mut shot = at_night(Shot { view, size: [63; 2], outdoors: true, ..Shot::default() });
    // With tiles far smaller than a pixel, it has one colour.
    (shot.lighting.ground, shot.lighting.tile) = (Vec3::splat(0.5), 1e-3);
    let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
    renderer.set_lights(&[PunctualLight::point([1.0, 2.0, 1.0], 2.0 * PI)]).unwrap();
    shot.take_with(&mut renderer, &mut stage).assert([1.0, 0.0, 1.0], srgb(Vec3::splat(0.25)));
}

#[test]
fn no_pipeline_is_built_as_lights_and_maps_come_and_go_and_all_are_listed() {
    let mut stage = Stage::new();
    let pipelines = Pipelines::new(&stage.gpu.0, &stage.gpu.1);
    stage.crowd = Crowd::with_pipelines(&pipelines, CrowdOptions { lod: Lod::OFF, ..CrowdOptions::default() }).unwrap();
    let mut wall = Wall::new(stage, &white(0.0, 1.0));
    let light = PunctualLight::spot(wall.at([0.0, 0.0, 2.0]), Vec3::NEG_Z, 9.0);
    let views = [suns_view(FAR_OUT, 4.0, 0.0), light.shadow_views(256, 0.1)[0]];
    let maps = scene_maps(&mut wall.stage, &[], &views, 0.0, false);
    let environment = super::environment::three_windows(&wall.stage);
    wall.renderer.warm_up(&wall.stage.crowd).and(wall.renderer.warm_up_backdrop(&wall.stage.crowd)).unwrap();
    let built = pipelines.built();
    for count in [0, 1, 0, 1] {
        wall.renderer.set_sun_shadows(&maps[..count]).unwrap();
        wall.renderer.set_environment((count > 0).then_some(&environment)).unwrap();
        let picture = wall.lit_by(&[light.clone().shadow_maps([maps[1].clone()])][..count]);
        assert_eq!((picture.at(FAR_OUT) != [0; 3], pipelines.built()), (count > 0, built));
        wall.shot.outdoors = count > 0;
    }
    let listed = every_build(pipelines.tuning());
    assert_eq!(pipelines.builds().into_iter().find(|build| !listed.contains(build)), None);
}

#[test]
fn bad_lights_and_maps_are_refused_with_the_cause_and_change_nothing() {
    for stage in Stage::each() {
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        let (device, queue) = wall.stage.gpu.clone();
        let point = PunctualLight::point(wall.at([0.0, 0.0, 2.0]), 2.0 * PI);
        let spot = PunctualLight::spot(point.position, Vec3::NEG_Z, 1.0);
        let [one, other] = [(); 2].map(|()| depths(&device, wgpu::TextureFormat::Depth32Float, [8, 8, 2]));
        let (sun, cone) = (ShadowMap::new(&one, 0, suns_view(FAR_OUT, 1.0, 0.0)), spot.shadow_views(8, 0.1)[0]);
        let shadowed = |map: ShadowMap| vec![spot.clone().shadow_maps([map])];
        let cube =
            point.clone().shadow_maps(point.shadow_views(8, 0.1).into_iter().map(|it| ShadowMap::new(&one, 0, it)));
        wall.renderer.set_lights(&vec![cube.clone(); 10]).unwrap();
        wall.renderer.set_lights(std::slice::from_ref(&point)).unwrap();
        let colours = depths(&device, wgpu::TextureFormat::Rgba8Unorm, [8, 8, 2]);
        let refused = |result: Result<(), CrowdError>, cause: &str| {
            assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?} for {cause}");
        };
        for (lights, cause) in [
            (vec![point.clone(); 65], "65 point and spot lights, and the limit is 64"),
            (vec![cube; 11], "66 shadow maps of point and spot lights, and the limit is 64"),
            (vec![PunctualLight::point(DVec3::NAN, 1.0)], "position"),
            (vec![PunctualLight::point(DVec3::ZERO, -1.0)], "intensity"),
            (vec![point.clone().range(0.0)], "range"),
            (vec![PunctualLight::spot(DVec3::ZERO, Vec3::ZERO, 1.0)], "direction"),
            (vec![spot.clone().cone(0.5, 0.4)], "cone"),
            (vec![spot.clone().cone(0.0, 2.0)], "cone"),
            (vec![point.clone().shadow_maps(vec![ShadowMap::new(&one, 0, cone); 6])], "six"),
            (shadowed(sun.clone()), "perspective"),
            (shadowed(ShadowMap::new(&one, 2, cone)), "layer"),
            (shadowed(ShadowMap::new(&one, 0, cone).within([4, 4], [5, 4])), "viewport"),
            (shadowed(ShadowMap::new(&colours, 0, cone)), "depth format"),
            (shadowed(ShadowMap::new(&one, 0, View::new(FAR_OUT, Mat4::ZERO, 8))), "matrix"),
            ([&one, &other].map(|it| shadowed(ShadowMap::new(it, 0, cone))).concat(), "one texture"),
        ] {
            refused(wall.renderer.set_lights(&lights), cause);
        }
        refused(wall.renderer.set_sun_shadows(&vec![sun.clone(); 5]), "limit is 4");
        refused(wall.renderer.set_sun_shadows(&[ShadowMap::new(&one, 0, cone)]), "orthographic");
        wall.take().assert(FAR_OUT, srgb(Vec3::splat(0.5)));

        // A new texture is all zeros, which in a map of normal depth shades everything.
        let plain = depths(&device, wgpu::TextureFormat::Depth32Float, [8, 8, 1]);
        let result = wall.renderer.set_sun_shadows(&[ShadowMap::new(&plain, 0, suns_view(FAR_OUT, 1.0, 1.0))]);
        if device.adapter_info().backend == wgpu::Backend::Gl {
            refused(result, "on GL");
        } else {
            wall.shot.lighting.sun_colour = Vec3::ONE;
            wall.take().assert(FAR_OUT, srgb(Vec3::splat(0.5)));
        }
        let mut bare = Renderer::new(&device, &queue, Shot::default().options).unwrap();
        refused(bare.set_lights(&[point]), "`punctual_lights`");
        refused(bare.set_sun_shadows(&[sun]), "`scene_shadows`");
    }
}
