//! The whole game. It needs no window, and no code of its own runs for a robot that nobody shoots.

use std::f32::consts::TAU;

use throng::glam::{DVec3, Vec3, vec3};
use throng::graph::{Graph, Play, RootMotion, State, Transition};
use throng::{ActorId, Crowd, CrowdOptions, KindId, Placement, wgpu};

use crate::{Result, robot};

pub const CLIPS: [&str; 4] = ["idle", "patrol", "attack", "death"];

pub struct Game {
    pub crowd: Crowd,
    pub robots: Vec<ActorId>,
    pub hits: usize,
    graph: Graph,
    kind: KindId,
}

impl Game {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let character = robot::character()?;
        let graph = Graph::builder(&character)
            .state("idle", State::clip("idle"))
            .state("patrol", State::clip("patrol").root_motion(RootMotion::Drive))
            .state("attack", State::clip("attack").hold())
            .state("dead", State::clip("death").hold())
            .transition(Transition::new("idle", "patrol").at_end())
            .transition(Transition::new("patrol", "attack").after(4.0).at_end())
            .transition(Transition::new("attack", "idle").at_end())
            .transition(Transition::new("dead", "idle").after(5.0).fade(0.8))
            .build()?;
        let mut crowd = Crowd::new(device, queue, CrowdOptions::default())?;
        let kind = crowd.add_character_with_graph(&character, &graph)?;
        let (mut dice, mut robots) = (fastrand::Rng::with_seed(1), Vec::new());
        let paints = [vec3(0.06, 0.2, 0.6), vec3(0.85, 0.5, 0.04), vec3(0.1, 0.4, 0.25), vec3(0.7, 0.72, 0.75)];
        for index in 0..1000 {
            // Robot 0 is in the middle.
            let [column, row] = [(index + 20) % 40 - 20, (index / 40 + 12) % 25 - 12].map(f64::from);
            let robot = crowd.spawn(kind, Placement::at(3.5 * DVec3::new(column, 0.0, row)).yaw(TAU * dice.f32()))?;
            let state = graph.state(["idle", "patrol", "attack"][dice.usize(..3)])?;
            let mut actor = crowd.actor(robot)?;
            actor.enter(state, 0.0)?.set_phase(dice.f32())?.set_rate(0.8 + 0.4 * dice.f32())?;
            actor.set_colour(robot::PAINT, dice.choice(paints))?;
            robots.push(robot);
        }
        Ok(Self { crowd, robots, hits: 0, graph, kind })
    }

    /// The first robot along a ray. The ray is tested against its parts, as they are posed.
    pub fn aim(&self, (origin, direction): (DVec3, Vec3)) -> Option<ActorId> {
        self.crowd.cast_ray(origin, direction, |_| true).map(|hit| hit.actor)
    }

    /// Gives the robot that was in the way. Its graph gets it up again.
    pub fn fire(&mut self, ray: (DVec3, Vec3)) -> Result<Option<ActorId>> {
        let Some(robot) = self.aim(ray) else { return Ok(None) };
        if self.crowd.status(robot)?.state.as_deref() != Some("dead") {
            self.crowd.actor(robot)?.enter(self.graph.state("dead")?, 0.15)?;
            self.hits += 1;
        }
        Ok(Some(robot))
    }

    /// Takes a robot off its state machine, to play one clip.
    pub fn play(&mut self, robot: ActorId, clip: &str, rate: f32, fade: f32) -> Result<()> {
        let play = Play::new(self.crowd.clip(self.kind, clip)?).rate(rate).root_motion(RootMotion::Drive);
        self.crowd.actor(robot)?.play(if clip == "death" { play.hold() } else { play }, fade)?;
        Ok(())
    }

    /// Hands it back.
    pub fn release(&mut self, robot: ActorId, fade: f32) -> Result<()> {
        self.crowd.actor(robot)?.enter(self.graph.state("idle")?, fade)?;
        Ok(())
    }
}

#[test]
fn a_robot_that_is_hit_falls_lies_for_five_seconds_and_gets_up() -> Result<()> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut game = Game::new(&device, &queue)?;
    let (robot, head) = (game.robots[0], game.crowd.joint(game.kind, "head")?);
    // Gives how many robots are in each state, and where the first one's neck is.
    let run_to = |game: &mut Game, seconds: f64| -> Result<([usize; 4], DVec3)> {
        let mut encoder = device.create_command_encoder(&Default::default());
        game.crowd.update(&mut encoder, seconds, &[])?;
        queue.submit([encoder.finish()]);
        let states: Vec<_> = game.robots.iter().filter_map(|&robot| game.crowd.status(robot).ok()?.state).collect();
        let counts = ["idle", "patrol", "attack", "dead"].map(|name| states.iter().filter(|it| *it == name).count());
        Ok((counts, game.crowd.joint_transform(robot, head)?.translation))
    };
    let (_, first) = run_to(&mut game, 0.0)?;
    let ([idle, patrol, attack, dead], neck) = run_to(&mut game, 6.0)?;
    assert!(idle.min(patrol).min(attack) > 30 && idle + patrol + attack == 1000 && dead == 0);
    assert!(neck.distance(first) > 1.0, "its patrol has moved it");

    let from_above = |point: DVec3| (point.with_y(10.0), Vec3::NEG_Y);
    let in_front = game.crowd.transform(robot)?.transform_point3(0.4 * DVec3::Z);
    game.fire(from_above(in_front.with_y(0.0) + (in_front - neck).with_y(0.0)))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 0, "a near miss");
    game.fire(from_above(neck))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 1);
    assert!(run_to(&mut game, 6.05)?.1.y > 1.5 && game.crowd.status(robot)?.tracks.len() > 1, "it fades");
    let (_, fallen) = run_to(&mut game, 8.0)?;
    assert!((fallen.y - 0.2).abs() < 0.01, "{fallen}");
    // It is found where it lies, and a second hit doesn't keep it down.
    assert_eq!(game.aim(from_above(fallen)), Some(robot));
    game.fire(from_above(fallen))?;
    assert_eq!((run_to(&mut game, 10.99)?.0[3], game.hits), (1, 1));
    assert!(run_to(&mut game, 11.01)?.1.y < 0.3 && game.crowd.status(robot)?.state.as_deref() == Some("idle"));
    assert!((run_to(&mut game, 11.9)?.1.y - 1.54).abs() < 0.01);
    Ok(())
}
