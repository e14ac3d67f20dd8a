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

/// From some height for each unit of distance, and moved by some pixels.
fn shot(height: u32, rise: f64, shift: Vec2) -> Shot {
    let (side, size) = (2.0 * COLUMNS as f64, [height * 4 / 3, height]);
    let eye = DVec3::new(0.0, rise, 1.0).normalize() * 0.85 * side;
    let projection = directx::perspective_infinite_reverse(45_f32.to_radians(), 4.0 / 3.0, 0.1);
    let shift = Mat4::from_translation((2.0 * shift / Vec2::from(size.map(|it| it as f32))).extend(0.0));
    let view = View::new(eye, shift * projection * facing(-eye.as_vec3()), height).with_samples(1);
    Shot { view, size, lighting: Lighting::default(), ..Shot::default() }
}

/// For each band, the mean light of what is covered, and in w the share that is. It is the mean of some pictures.
fn bands(stage: &mut Stage, height: u32, rise: f64, pictures: u32) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; BANDS as usize];
    for index in 0..pictures {
        let shift = (Vec2::new(0.754_878, 0.569_84) * index as f32 + 0.5).fract() - 0.5;
        let picture = shot(height, rise, shift).take(stage);
        (2..)
            .zip(&mut sums)
            .for_each(|(band, sum)| *sum += picture.light_in(band * height / 6..(band + 1) * height / 6));
    }
    let pixels = (pictures * height / 6 * (height * 4 / 3)) as f32;
    sums.into_iter().map(|sum| (sum.truncate() / sum.w).extend(sum.w / pixels)).collect()
}

/// Colours are compared as a picture has them, and as shares of the brightest channel.
///
/// A person is from 60 to 18 pixels high in the largest picture, and from 4 to 1 in the smallest.
fn assert_bands_match(cast: &Cast) {
    // With a palette for everyone, and with so few that the smallest are specks.
    assert_bands_match_from(cast, 1.0 / 3.0, &[(1 << 26, &[768, 384, 192, 96, 48]), (1 << 20, &[192, 96, 48])]);
}

/// For some palette budgets, each in pictures of some heights.
fn assert_bands_match_from(cast: &Cast, rise: f64, pictures: &[(u64, &[u32])]) {
    let mut stage = stage_of(cast, 1 << 26);
    stage.crowd.set_lod(Lod::OFF).unwrap();
    let (expected, mut wrong) = (bands(&mut stage, 3072, rise, 1), Vec::new());
    drop(stage);
    for &(palette_budget, heights) in pictures {
        let mut stage = stage_of(cast, palette_budget);
        for &height in heights {
            for (band, (found, expected)) in
                bands(&mut stage, height, rise, 1536 / height).into_iter().zip(&expected).enumerate()
            {
                let [shown, wanted] = [found, *expected].map(|light| light.truncate().powf(1.0 / 2.2));
                let (bulk, colour) = (found.w / expected.w - 1.0, (shown - wanted) / wanted.max_element());
                let line =
                    format!("{palette_budget} bytes, {height} rows, band {band}: bulk {bulk:+.3}, colour {colour:+.3}");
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

#[test]
fn peoples_meshes_and_splats_keep_their_bulk_and_colour_from_above() {
    assert_bands_match_from(&people(), 2.0, &[(1 << 26, &[768, 384, 96])]);
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn the_meshes_and_splats_of_humanoids_and_foxes_keep_their_bulk_and_colour_from_above() {
    assert_bands_match_from(&humanoids(), 2.0, &[(1 << 26, &[768, 192])]);
    assert_bands_match_from(&foxes(), 2.0, &[(1 << 26, &[768, 192])]);
}

#[test]
fn in_a_slow_pan_a_crowd_flickers_no_more_than_in_full_detail() {
    let ratios = [(384, 1 << 26), (96, 1 << 26), (96, 1 << 20), (48, 1 << 20)].map(|(height, palette_budget)| {
        let [full, found] = [(Lod::OFF, 1 << 26), (Lod::MEDIUM, palette_budget)].map(|(lod, palette_budget)| {
            let mut stage = stage_of(&people(), palette_budget);
            stage.crowd.set_lod(lod).unwrap();
            let pictures = [0.0, 0.05, 0.1].map(|shift| {
                let mut shot = shot(height, 1.0 / 3.0, Vec2::X * shift);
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
