//! At every distance, a crowd covers what it does in full detail, has the same colour, and flickers no more.

use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::shot::Shot;
use crate::asset::Character;
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::{FOX, HUMANOID, KNIGHT, real};
use crate::crowd::view::facing;
use crate::graph::Play;
use crate::{ActorMut, Lighting, Lod, Placement, View};

const COLUMNS: usize = 36;
/// Of the picture, from a third of the way down.
const BANDS: u32 = 4;
/// Palette budgets: with one for everyone, and with so few that the smallest are specks.
const PLENTY: u64 = 1 << 26;
const FEW: u64 = 1 << 20;

struct Cast {
    character: Character,
    clips: [&'static str; 2],
    scale: f32,
    dress: fn(&mut ActorMut, usize),
}

/// The benchmark's scene, with the actors off their grid, so that no band depends on how its rows meet the pixels.
fn stage_of(cast: &Cast, palette_budget: u64) -> Stage {
    let mut stage = Stage::new().with(|options| (options.palette_budget, options.lod) = (palette_budget, Lod::MEDIUM));
    let (kind, mut dice) = (stage.crowd.add_character(&cast.character).unwrap(), fastrand::Rng::with_seed(1));
    let clips = cast.clips.map(|name| stage.crowd.clip(kind, name).unwrap());
    for index in 0..COLUMNS * COLUMNS {
        let [x, z] =
            [index % COLUMNS, index / COLUMNS].map(|cell| 2.0 * cell as f64 - COLUMNS as f64 + 2.0 * dice.f64());
        let actor = stage.crowd.spawn(kind, Placement::at([x, 0.0, z]).yaw(index as f32).scale(cast.scale)).unwrap();
        let mut actor = stage.crowd.actor(actor).unwrap();
        actor.blend(&clips.map(|clip| Play::new(clip).start_at((0.618_034 * index as f64).fract())), 0.0).unwrap();
        (cast.dress)(&mut actor, index);
    }
    stage
}

/// From some height for each unit of distance, and moved by some pixels. It has `margin` more columns on its left.
fn shot(height: u32, rise: f64, shift: Vec2, margin: u32) -> Shot {
    let (side, size) = (2.0 * COLUMNS as f64, [height * 4 / 3 + margin, height]);
    let (eye, pixels) = (DVec3::new(0.0, rise, 1.0).normalize() * 0.85 * side, Vec2::from(size.map(|it| it as f32)));
    let projection = directx::perspective_infinite_reverse(45_f32.to_radians(), pixels.x / pixels.y, 0.1);
    let shift = Mat4::from_translation(((2.0 * shift + Vec2::X * margin as f32) / pixels).extend(0.0));
    let view = View::new(eye, shift * projection * facing(-eye.as_vec3()), height).with_samples(1);
    Shot { view, size, lighting: Lighting::default(), ..Shot::default() }
}

/// For each band, the mean light of what is covered, and in w the share that is. It is the mean of some pictures.
///
/// Each pixel has its own place to sample specks at, so each picture has the crowd in other pixels.
fn bands(stage: &mut Stage, height: u32, rise: f64, pictures: u32) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; BANDS as usize];
    for index in 0..pictures {
        let (shift, margin) = ((Vec2::new(0.754_878, 0.569_84) * index as f32 + 0.5).fract() - 0.5, index % 64);
        let picture = shot(height, rise, shift, margin).take(stage);
        (2..)
            .zip(&mut sums)
            .for_each(|(band, sum)| *sum += picture.light_in(band * height / 6..(band + 1) * height / 6, margin));
    }
    let pixels = (pictures * height / 6 * (height * 4 / 3)) as f32;
    sums.into_iter().map(|sum| (sum.truncate() / sum.w).extend(sum.w / pixels)).collect()
}

/// Colours are compared as a picture has them, and as shares of the brightest channel.
///
/// A person is from 60 to 18 pixels high in the largest picture, and from 4 to 1 in the smallest. The eye is 18°, 45° and 84° up.
fn assert_bands_match(cast: &Cast) {
    assert_bands_match_from(cast, 1.0 / 3.0, &[(PLENTY, &[768, 384, 192, 96, 48]), (FEW, &[192, 96, 48])]);
    for rise in [1.0, 10.0] {
        assert_bands_match_from(cast, rise, &[(PLENTY, &[768, 192]), (FEW, &[96])]);
    }
}

/// For some palette budgets, each in pictures of some heights.
fn assert_bands_match_from(cast: &Cast, rise: f64, pictures: &[(u64, &[u32])]) {
    let mut stage = stage_of(cast, PLENTY);
    stage.crowd.set_lod(Lod::OFF).unwrap();
    let (expected, mut wrong) = (bands(&mut stage, 3072, rise, 1), Vec::new());
    drop(stage);
    for &(palette_budget, heights) in pictures {
        let mut stage = stage_of(cast, palette_budget);
        for &height in heights {
            // Specks cover few pixels, by chance, so they need more pictures.
            let found =
                bands(&mut stage, height, rise, if palette_budget == FEW && height == 96 { 64 } else { 1536 / height });
            for (band, (found, expected)) in found.into_iter().zip(&expected).enumerate() {
                let [shown, wanted] = [found, *expected].map(|light| light.truncate().powf(1.0 / 2.2));
                let (bulk, colour) = (found.w / expected.w - 1.0, (shown - wanted) / wanted.max_element());
                let line = format!(
                    "rise {rise:.1}, {palette_budget} bytes, {height} rows, band {band}: bulk {bulk:+.3}, colour {colour:+.3}"
                );
                println!("{line}");
                wrong.extend((bulk.abs() > 0.05 || colour.abs().max_element() > 0.05).then_some(line));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn people() -> Cast {
    let dress =
        |actor: &mut ActorMut, index: usize| _ = actor.set_colour("top", Some(Vec3::AXES[index % 2] * 0.8)).unwrap();
    Cast { character: crate::people().remove(0), clips: ["walk"; 2], scale: 1.0, dress }
}

fn humanoids() -> Cast {
    Cast { character: real(HUMANOID), clips: ["#45", "#13"], scale: 1.0, dress: |_, _| {} }
}

fn foxes() -> Cast {
    Cast { character: real(FOX), clips: ["#1", "#2"], scale: 0.012, dress: |_, _| {} }
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn the_benchmarks_humanoids_keep_their_bulk_and_colour() {
    assert_bands_match(&humanoids());
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn textured_foxes_keep_their_bulk_and_colour() {
    assert_bands_match(&foxes());
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn knights_that_hide_most_of_their_props_keep_their_bulk_and_colour() {
    let dress = |actor: &mut ActorMut, _| {
        for part in ["1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield", "2H_Sword"] {
            actor.show(part, false).unwrap();
        }
    };
    assert_bands_match(&Cast { character: real(KNIGHT), clips: ["Walking_A"; 2], scale: 0.7, dress });
}

#[test]
fn people_in_their_own_colours_keep_their_bulk_and_colour() {
    assert_bands_match(&people());
}

/// From 27° up, the sun is nearly behind the camera.
#[test]
fn painted_meshes_are_as_bright_as_full_ones_where_the_eye_sees_their_lit_side() {
    assert_bands_match_from(&people(), 0.5, &[(PLENTY, &[768])]);
}

#[test]
fn in_a_slow_pan_a_crowd_flickers_no_more_than_in_full_detail() {
    let ratios = [(384, PLENTY), (96, PLENTY), (96, FEW), (48, FEW)].map(|(height, palette_budget)| {
        let [full, found] = [(Lod::OFF, PLENTY), (Lod::MEDIUM, palette_budget)].map(|(lod, palette_budget)| {
            let mut stage = stage_of(&people(), palette_budget);
            stage.crowd.set_lod(lod).unwrap();
            let pictures = [0.0, 0.05, 0.1].map(|shift| {
                let mut shot = shot(height, 1.0 / 3.0, Vec2::X * shift, 0);
                (shot.view, shot.options.samples) = (shot.view.with_samples(4), 4);
                shot.take(&mut stage)
            });
            pictures[1].flicker(&pictures[0], &pictures[2])
        });
        println!("{height} rows, {palette_budget} bytes: {:.3} of full detail's flicker", found / full);
        found / full
    });
    // Where limbs are over a pixel thick, any likeness has the same edges, and so about the same flicker.
    assert!(ratios[1..].iter().all(|&ratio| ratio <= 1.0) && ratios[0] * ratios[1] <= 1.0, "{ratios:?}");
}
