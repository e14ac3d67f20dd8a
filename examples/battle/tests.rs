//! Plays the whole battle with no window, in steps of a fixed length.

use std::path::Path;

use throng::glam::camera::rh::{proj::directx, view};
use throng::glam::{DVec3, Vec2, Vec3, vec2};
use throng::{View, wgpu};

use crate::draw::{Camera, Painter};
use crate::game::{Game, SPACING, Team, Unit, place};
use crate::picture::{FORMAT, Picture, SIZE};
use crate::troops::Troop;
use crate::{Result, land, save};

const STEP: f32 = 0.125;

struct Player {
    device: wgpu::Device,
    queue: wgpu::Queue,
    game: Game,
}

impl Player {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let mut game = Game::new(device, queue)?;
        game.send_for_beasts(game.crowd.preparer());
        game.wait_for_beasts()?;
        Ok(Self { device: device.clone(), queue: queue.clone(), game })
    }

    /// Gives the blows that landed. Its view sees nobody, so nobody is posed.
    fn play(&mut self, seconds: f32) -> Result<Vec<[usize; 2]>> {
        let (sky, mut hits) = (View::perspective(DVec3::Y * 500.0, DVec3::splat(900.0), 0.1, [1, 1], 0.1), Vec::new());
        for _ in 0..(seconds / STEP) as usize {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            hits.extend(self.game.step(&mut encoder, STEP, &[sky])?);
            self.queue.submit([encoder.finish()]);
        }
        Ok(hits)
    }

    fn photograph(&mut self, painter: &mut Painter, camera: Camera, path: &Path) -> Result<image::RgbImage> {
        let (mut encoder, picture) =
            (self.device.create_command_encoder(&Default::default()), Picture::new(&self.device));
        self.game.step(&mut encoder, 0.0, &camera.views(&self.game.crowd))?;
        painter.prepare(&mut encoder, &self.game, camera, None)?;
        painter.draw(&mut picture.begin(&mut encoder, Some(0.0)), &self.game)?;
        picture.save((&self.device, &self.queue), encoder, &path.to_string_lossy())?;
        Ok(image::open(path)?.into_rgb8())
    }

    fn places(&self) -> Vec<Vec2> {
        self.game.battle.units.iter().map(|unit| place(&self.game.crowd, unit).unwrap()).collect()
    }

    fn those(&self, test: impl Fn(&Unit, Vec2) -> bool) -> Vec<usize> {
        let places = self.places();
        (0..places.len()).filter(|&index| test(&self.game.battle.units[index], places[index])).collect()
    }

    fn joint(&self, unit: usize, name: &str) -> Result<DVec3> {
        let (crowd, actor) = (&self.game.crowd, self.game.battle.units[unit].actor);
        Ok(crowd.joint_transform(actor, crowd.joint(crowd.actor_kind(actor)?, name)?)?.translation)
    }
}

#[test]
fn five_thousand_units_fight_a_battle() -> Result<()> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    // A failure leaves the pictures and the saves there.
    let (mut player, folder) = (Player::new(&device, &queue)?, tempfile::tempdir()?.keep());
    assert_eq!(player.game.battle.units.len(), 5000);
    player.play(STEP)?;
    the_roof_shades_whoever_is_under_it(&mut player, &folder)?;
    a_box_selects_and_an_order_moves(&mut player)?;
    blows_kill_and_the_dead_strike_none(&mut player)?;
    a_save_plays_on_alike_and_a_bad_one_changes_nothing(&mut player, &folder)?;
    corpses_lie_on_the_ground(&mut player)?;
    Ok(std::fs::remove_dir_all(folder)?)
}

fn the_roof_shades_whoever_is_under_it(player: &mut Player, folder: &Path) -> Result<()> {
    let mut painter = Painter::new(&player.device, &player.queue, FORMAT, &player.game.crowd)?;
    let mut blue_of_a_back = |near: Vec2, file: &str| -> Result<f32> {
        let unit = player.those(|unit, at| unit.troop == Troop::Swordsman && at.distance(near) < 1.2)[0];
        let camera = Camera { focus: player.places()[unit], distance: 4.0, size: SIZE };
        let picture = player.photograph(&mut painter, camera, &folder.join(file))?;
        let [view, _] = camera.views(&player.game.crowd);
        let at = view.project(player.joint(unit, "Chest")?).unwrap();
        let (origin, direction) = view.ray(at);
        let seen = player.game.crowd.cast_ray(origin, direction, |_| true).unwrap();
        assert_eq!(seen.actor, player.game.battle.units[unit].actor);
        let pixel = (at * vec2(0.5, -0.5) + 0.5) * vec2(SIZE[0] as f32, SIZE[1] as f32);
        let [red, green, blue] = picture[(pixel.x as u32, pixel.y as u32)].0.map(f32::from);
        assert!(blue > 1.5 * red.max(green), "{file} should show a blue coat at {pixel}");
        Ok(blue)
    };
    let (shaded, sunlit) =
        (blue_of_a_back(land::GATE, "roof.png")?, blue_of_a_back(land::GATE + 20.0 * Vec2::X, "sun.png")?);
    assert!(shaded < 0.75 * sunlit, "{shaded} under the roof, and {sunlit} in the sun");
    Ok(())
}

fn a_box_selects_and_an_order_moves(player: &mut Player) -> Result<()> {
    let lens = directx::orthographic(-100.0, 100.0, -100.0, 100.0, 0.0, 100.0);
    let map = View::new(Vec3::Y * 50.0, lens * view::look_to_mat4(Vec3::ZERO, Vec3::NEG_Y, Vec3::NEG_Z), 1000);
    // The edges run between files and between ranks. The box also covers enemies, and beasts in hiding.
    let (min, max) = (vec2(40.0, -10.0) * SPACING, vec2(60.0, 14.0) * SPACING);
    player.game.select(&map, max * vec2(0.01, -0.01), min * vec2(0.01, -0.01))?;
    let inside = |at: Vec2| at.cmpgt(min).all() && at.cmplt(max).all();
    let expected = player.those(|unit, at| inside(at) && unit.team == Team::Blue && unit.troop != Troop::Beast);
    assert_eq!(expected.len(), 10 * 9);
    assert_eq!(player.those(|unit, _| unit.selected), expected);

    let (before, shift) = (player.places(), vec2(19.0, 8.0));
    let middle = expected.iter().map(|&unit| before[unit]).sum::<Vec2>() / expected.len() as f32;
    player.game.order(middle + shift, false)?;
    player.play(9.0)?;
    let after = player.places();
    for unit in expected {
        assert!(after[unit].distance(before[unit] + shift) < 1.0, "{} went to {}", before[unit], after[unit]);
    }
    let idle = player.those(|unit, at| unit.team == Team::Blue && at.x < -20.0 && at.y > 30.0);
    assert!(idle.len() > 100 && idle.iter().all(|&unit| after[unit] == before[unit]), "those with no order stay");
    Ok(())
}

fn blows_kill_and_the_dead_strike_none(player: &mut Player) -> Result<()> {
    player.game.call_beasts()?;
    let units = player.game.battle.units.clone();
    let (mut health, hits) = (units.iter().map(|unit| unit.health).collect::<Vec<_>>(), player.play(8.0)?);
    for &[striker, victim] in &hits {
        assert!(health[striker] > 0 && health[victim] > 0 && units[striker].team != units[victim].team);
        health[victim] -= 1;
    }
    assert!(player.game.battle.units.iter().map(|unit| unit.health).eq(health.iter().copied()));
    let killed = units.iter().zip(health).filter(|(unit, health)| unit.health > 0 && *health == 0).count();
    assert!(killed > 100, "{killed}");
    for troop in [Troop::Swordsman, Troop::Spearman, Troop::Beast] {
        assert!(hits.iter().any(|&[striker, _]| units[striker].troop == troop), "no {troop:?} landed a blow");
    }
    Ok(())
}

fn a_save_plays_on_alike_and_a_bad_one_changes_nothing(player: &mut Player, folder: &Path) -> Result<()> {
    let (good, bad, crater) = (folder.join("good.json"), folder.join("bad.json"), vec2(-30.0, 25.0));
    let height = land::surface(&player.game.crowd, crater).y;
    player.game.blast(crater)?;
    save::write(&mut player.game, &good)?;
    let mut fresh = Player::new(&player.device, &player.queue)?;
    save::read(&mut fresh.game, &good)?;
    assert!(land::surface(&fresh.game.crowd, crater).y < height - 1.0);

    let text = std::fs::read_to_string(&good)?;
    for damaged in [&text[..text.len() / 2], &text.replacen(r#""troop":"Spearman""#, r#""troop":"Beast""#, 1)] {
        std::fs::write(&bad, damaged)?;
        assert!(save::read(&mut fresh.game, &bad).is_err());
    }
    let dead = player.those(|unit, _| unit.health == 0).len();
    assert!(player.play(4.0)? == fresh.play(4.0)?, "the same blows land");
    assert!(player.game.battle == fresh.game.battle && player.those(|unit, _| unit.health == 0).len() > dead + 50);
    for (original, loaded) in player.places().into_iter().zip(fresh.places()) {
        assert!(original.distance(loaded) < 0.01, "{original} and {loaded}");
    }
    Ok(())
}

fn corpses_lie_on_the_ground(player: &mut Player) -> Result<()> {
    let dead = player.those(|unit, _| unit.health == 0);
    player.play(2.0)?;
    for unit in dead {
        let head = player.joint(unit, "Head")?;
        let height = head.y - f64::from(land::surface(&player.game.crowd, vec2(head.x as f32, head.z as f32)).y);
        assert!((0.0..0.5).contains(&height), "{height} m up at {head}: {:?}", player.game.battle.units[unit]);
    }
    Ok(())
}
