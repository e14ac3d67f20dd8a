//! Light from an environment map.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use glam::{Quat, Vec3, Vec4};
use wgpu::util::DeviceExt;

use super::far::{assert_far, each, far_shot};
use super::lights::{Wall, at_night, srgb, turns, white};
use super::shot::Shot;
use crate::crowd::tests::stage::Stage;
use crate::{EnvironmentMap, Renderer};

/// Each level of each layer in turn.
fn texture(
    stage: &Stage,
    format: wgpu::TextureFormat,
    [width, height, layers, levels]: [u32; 4],
    bytes: &[u8],
) -> wgpu::Texture {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    stage.gpu.0.create_texture_with_data(&stage.gpu.1, &descriptor, wgpu::util::TextureDataOrder::LayerMajor, bytes)
}

/// What is seen from the middle of a black cube whose face along +X is red, along +Y green, and along −Z blue.
fn windows(ray: Vec3) -> Vec3 {
    Vec3::from((ray * Vec3::new(1.0, 1.0, -1.0)).cmpge(Vec3::splat(ray.abs().max_element())))
}

pub(super) fn three_windows(stage: &Stage) -> EnvironmentMap {
    let faces = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(|it| windows(it).extend(1.0));
    let cube = texture(stage, wgpu::TextureFormat::Rgba32Float, [1, 1, 6, 1], bytemuck::cast_slice(&faces));
    EnvironmentMap::from_cube(stage.crowd.pipelines(), &cube).unwrap()
}

/// Through the middle of a texel of a panorama of 512 by 256.
fn ray_of(texel: u32) -> Vec3 {
    let (around, down) = (((texel % 512) as f32 + 0.5) / 256.0 * PI - PI, ((texel / 512) as f32 + 0.5) / 256.0 * PI);
    Vec3::new(around.sin() * down.sin(), down.cos(), -around.cos() * down.sin())
}

/// What a white matte surface shows of the windows: the form factor of a cube's face from its middle, or that of a side.
fn irradiance(normal: Vec3) -> Vec3 {
    let ahead = 4.0 / PI * FRAC_1_SQRT_2 * FRAC_1_SQRT_2.atan();
    (normal * Vec3::new(1.0, 1.0, -1.0)).map(|it| [0.0, (1.0 - ahead) / 4.0, ahead][(it + 1.0).round() as usize])
}

#[track_caller]
fn assert_middle(wall: &mut Wall, expected: Vec3) {
    let (found, bounds) =
        (wall.take().at(wall.at([0.0; 3])), [-0.01, 0.01].map(|error| srgb((expected + error).max(Vec3::ZERO))));
    let is_near = (0..3).all(|it| (bounds[0][it]..=bounds[1][it]).contains(&found[it]));
    assert!(is_near, "{found:?} for {:?} on {}", srgb(expected), wall.stage.name);
}

#[test]
fn a_matte_surface_shows_each_window_by_its_form_factor_from_a_cube_or_a_panorama() {
    let texels = Vec::from_iter((0..512 * 256).map(|texel| (windows(ray_of(texel)) * 255.0).extend(255.0).as_u8vec4()));
    for stage in Stage::each() {
        let panorama =
            texture(&stage, wgpu::TextureFormat::Rgba8UnormSrgb, [512, 256, 1, 1], bytemuck::cast_slice(&texels));
        let maps = [three_windows(&stage), EnvironmentMap::from_panorama(stage.crowd.pipelines(), &panorama).unwrap()];
        let mut wall = Wall::new(stage, &white(0.0, 1.0));
        // The map stands in for the sky.
        wall.shot.lighting.sky = Vec3::ONE;
        for (map, turn) in maps.iter().flat_map(|map| turns().map(move |turn| (map, turn))) {
            wall.turn(turn);
            wall.renderer.set_environment(Some(map)).unwrap();
            assert_middle(&mut wall, irradiance(turn * Vec3::Z));
        }
        // This turns the red window to +Z, and that the blue one.
        wall.turn(Quat::IDENTITY);
        wall.renderer.set_environment(Some(&maps[0].clone().rotation(Quat::from_rotation_y(-FRAC_PI_2)))).unwrap();
        assert_middle(&mut wall, irradiance(Vec3::X));
        wall.renderer.set_environment(Some(&maps[0].clone().left_handed().intensity(3.0))).unwrap();
        wall.shot.lighting.exposure = 0.5;
        assert_middle(&mut wall, irradiance(Vec3::NEG_Z) * 1.5);
        wall.renderer.set_environment(None).unwrap();
        let plain = Shot { options: Shot::default().options, ..wall.shot }.take(&mut wall.stage);
        assert!(wall.take().differences(&plain) == 0 && plain.at(wall.at([0.0; 3]))[0] > 99);
    }
}

#[test]
fn metal_mirrors_the_windows_as_blurred_as_ggx_says() {
    let directions = [Vec3::X, Vec3::new(1.0, 0.8, -0.3), Vec3::new(0.2, 0.9, -1.0), Vec3::new(-0.8, -0.1, -1.0)];
    for mut stage in Stage::each() {
        let map = three_windows(&stage);
        for roughness in [0.0_f32, 0.2, 0.4, 0.6] {
            let mut wall = Wall::new(stage.with(|_| ()), &white(1.0, roughness));
            wall.renderer.set_environment(Some(&map)).unwrap();
            for normal in directions.map(Vec3::normalize) {
                let weighed = |ray: Vec3| {
                    let (square, cosine) = (roughness.powi(4), normal.dot((normal + ray).normalize_or_zero()));
                    let distribution = (cosine * cosine * (square - 1.0) + 1.0).powi(-2);
                    (windows(ray).extend(1.0) * distribution * normal.dot(ray).max(0.0) * ray.x.hypot(ray.z)).as_dvec4()
                };
                let sum = (0..512 * 256).map(ray_of).map(weighed).sum::<glam::DVec4>().as_vec4();
                wall.turn(Quat::from_rotation_arc(Vec3::Z, normal));
                let expected = if roughness == 0.0 { windows(normal) } else { sum.truncate() / sum.w };
                let (point, picture) = (wall.at([0.0; 3]), wall.take());
                let found = Vec3::from(picture.at(point).map(|it| ((f32::from(it) / 255.0 + 0.055) / 1.055).powf(2.4)));
                assert!(
                    found.abs_diff_eq(expected, 0.03),
                    "{found} for {expected} at {roughness} on {}",
                    wall.stage.name
                );
            }
            stage = wall.stage;
        }
    }
}

#[test]
fn an_engines_own_cubes_are_read_by_roughness() {
    let (format, [red, green, blue]) =
        (wgpu::TextureFormat::Rgba8Unorm, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
    let levels = [[red; 16].as_slice(), &[green; 4], &[blue]].concat().repeat(6);
    for mut stage in Stage::each() {
        let diffuse = texture(&stage, format, [1, 1, 6, 1], &[51; 24]);
        let map =
            EnvironmentMap::from_prefiltered(&diffuse, &texture(&stage, format, [4, 4, 6, 3], levels.as_flattened()))
                .unwrap();
        // Head on, what is no metal reflects 4%.
        let plastic = Vec3::splat(0.96 * 0.2) + 0.04 * Vec3::Y;
        for (metallic, roughness, expected) in
            [(1.0, 0.0, Vec3::X), (1.0, 0.75, Vec3::new(0.0, 0.5, 0.5)), (0.0, 0.5, plastic)]
        {
            let mut wall = Wall::new(stage.with(|_| ()), &white(metallic, roughness));
            wall.renderer.set_environment(Some(&map)).unwrap();
            assert_middle(&mut wall, expected);
            stage = wall.stage;
        }
    }
}

#[test]
fn the_far_field_takes_it() {
    for (mut stage, ..) in each(&white(0.0, 1.0)) {
        let (shot, colour) = (at_night(far_shot(0.0)), Vec4::new(0.2, 0.6, 0.0, 1.0));
        let cube = texture(&stage, wgpu::TextureFormat::Rgba8Unorm, [1, 1, 6, 1], &[51, 153, 0, 255].repeat(6));
        let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, shot.options.clone()).unwrap();
        renderer.set_environment(Some(&EnvironmentMap::from_prefiltered(&cube, &cube).unwrap())).unwrap();
        assert_far(&mut stage, &shot, 1);
        shot.take_with(&mut renderer, &mut stage).assert(Vec3::ZERO, srgb(colour.truncate()));
    }
}

#[test]
fn a_texture_of_the_wrong_shape_or_format_is_refused_with_the_cause() {
    let stage = Stage::new();
    let (pipelines, of) =
        (stage.crowd.pipelines(), |format, layers| texture(&stage, format, [1, 1, layers, 1], &[0; 96]));
    let [flat, cube] = [1, 6].map(|layers| of(wgpu::TextureFormat::Rgba8Unorm, layers));
    let (whole, fine) = (of(wgpu::TextureFormat::Rgba8Uint, 6), of(wgpu::TextureFormat::Rgba32Float, 6));
    let mut renderer = Renderer::new(&stage.gpu.0, &stage.gpu.1, at_night(Shot::default()).options).unwrap();
    let good = EnvironmentMap::from_prefiltered(&cube, &cube).unwrap();
    for (map, cause) in [
        (EnvironmentMap::from_cube(pipelines, &flat), "six square layers"),
        (EnvironmentMap::from_cube(pipelines, &whole), "float"),
        (EnvironmentMap::from_panorama(pipelines, &cube), "one layer"),
        (EnvironmentMap::from_prefiltered(&cube, &fine), "filter"),
        (Ok(good.clone().intensity(f32::NAN)), "intensity"),
        (Ok(good.clone().rotation(Quat::from_array([0.0; 4]))), "rotation"),
    ] {
        let error = map.and_then(|map| renderer.set_environment(Some(&map))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut bare = Renderer::new(&stage.gpu.0, &stage.gpu.1, Shot::default().options).unwrap();
    assert!(bare.set_environment(Some(&good)).unwrap_err().to_string().contains("`environment_map`"));
}
