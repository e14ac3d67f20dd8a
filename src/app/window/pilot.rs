//! The picked actor, and the user's orders to it.

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec2};

use crate::graph::{Play, RootMotion, Value};
use crate::scene::{Member, Scene};

/// Radians for each press.
const TURN: f32 = 0.2;
const FADE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Stand,
    Walk,
    Run,
    Faster,
    Slower,
    TurnLeft,
    TurnRight,
    StrafeLeft,
    StrafeRight,
    Drive,
    Dismiss,
}

/// An actor goes on with its part until its first order. From then on it plays in place, unless root motion drives it.
#[derive(Default)]
pub struct Pilot {
    /// Index into the scene's members.
    picked: Option<usize>,
    in_charge: bool,
    pub drives: bool,
    /// Whether the camera follows it.
    pub followed: bool,
    /// How many of its clips have been streamed in.
    streamed: usize,
    off_graph: bool,
}

impl Pilot {
    pub fn picked(&self) -> Option<usize> {
        self.picked
    }

    pub fn member(&self, scene: &Scene) -> Option<Member> {
        scene.members.get(self.picked?).copied()
    }

    /// The one who was picked before goes back to its part.
    pub fn pick(&mut self, scene: &mut Scene, index: Option<usize>) -> Result<()> {
        if index == self.picked {
            return Ok(());
        }
        let last = std::mem::replace(self, Self { picked: index, ..Self::default() });
        if let Some((index, member)) = last.picked.zip(last.member(scene)).filter(|_| last.in_charge) {
            let mut actor = scene.crowd.actor(member.actor)?;
            actor.set_root_motion(None);
            if let Ok(strafe) = scene.roles[member.role].graph.float("strafe") {
                actor.set(strafe, 0.0)?;
            }
            scene.take_back(index)?;
        }
        Ok(())
    }

    /// Has the picked actor play its next clip in place, which the cache then fetches. Says what it did.
    pub fn stream(&mut self, scene: &mut Scene) -> Result<String> {
        let Member { actor, role, .. } = self.take_charge(scene)?;
        let (crowd, kind) = (&mut scene.crowd, scene.roles[role].kind);
        let clips: Vec<_> = crowd.clips(kind)?.collect();
        let index = self.streamed.checked_rem(clips.len()).context("This model has no clips")?;
        let before = crowd.cache_counts();
        crowd.prefetch_clip(clips[index])?;
        crowd.actor(actor)?.play(Play::new(clips[index]).root_motion(RootMotion::Remove), FADE)?;
        // Its next order hands it back to its graph.
        (self.streamed, self.off_graph) = (index + 1, true);
        let name = &crowd.character(kind)?.clips[index].name;
        Ok(format!(
            "{name:?} {}",
            if crowd.cache_counts().misses > before.misses { "was streamed in" } else { "was in the cache" }
        ))
    }

    /// Takes the picked actor off its route, and out of any clip that the scene dealt it.
    pub fn take_charge(&mut self, scene: &mut Scene) -> Result<Member> {
        let (index, member) = self.picked.zip(self.member(scene)).context("Click an actor first")?;
        if !std::mem::replace(&mut self.in_charge, true) | std::mem::take(&mut self.off_graph) {
            scene.lend(index)?;
            let (graph, status) = (&scene.roles[member.role].graph, scene.crowd.status(member.actor)?);
            if let (None, Some(state)) = (status.state, graph.states().next()) {
                scene.crowd.actor(member.actor)?.enter(graph.state(state)?, FADE)?;
            }
        }
        Ok(member)
    }

    pub fn obey(&mut self, scene: &mut Scene, order: Order) -> Result<()> {
        match order {
            Order::Dismiss => self.pick(scene, None),
            Order::TurnLeft => self.turn(scene, TURN),
            Order::TurnRight => self.turn(scene, -TURN),
            Order::StrafeLeft => self.strafe(scene, -1.0),
            Order::StrafeRight => self.strafe(scene, 1.0),
            Order::Drive => self.switch_drive(scene),
            Order::Stand | Order::Walk | Order::Run | Order::Faster | Order::Slower => self.change_speed(scene, order),
        }
    }

    fn turn(&mut self, scene: &mut Scene, angle: f32) -> Result<()> {
        let actor = self.take_charge(scene)?.actor;
        let placement = scene.crowd.placement(actor)?;
        scene.crowd.actor(actor)?.place(placement.rotation(Quat::from_rotation_y(angle) * placement.rotation))?;
        Ok(())
    }

    fn switch_drive(&mut self, scene: &mut Scene) -> Result<()> {
        let actor = self.walker(scene)?.actor;
        self.drives = !self.drives;
        scene.crowd.actor(actor)?.set_root_motion(self.drives.then_some(RootMotion::Drive));
        Ok(())
    }

    fn change_speed(&mut self, scene: &mut Scene, order: Order) -> Result<()> {
        let member = self.walker(scene)?;
        let (role, now) = (&scene.roles[member.role], parameter(scene, member, "speed")?);
        let slowest = role.graph.samples().map(|(_, at)| at.y).fold(0.0, f32::min);
        let notch = (0.25 * role.speeds.walk).max(0.15 * now);
        let speed = match order {
            Order::Walk => role.speeds.walk,
            Order::Run => role.speeds.run,
            Order::Faster => (now + notch).min(role.speeds.top),
            Order::Slower => (now - notch).max(slowest),
            _ => 0.0,
        };
        let mut actor = scene.crowd.actor(member.actor)?;
        actor.set(role.graph.float("speed")?, speed)?;
        if let (Order::Stand | Order::Walk | Order::Run, Ok(strafe)) = (order, role.graph.float("strafe")) {
            actor.set(strafe, 0.0)?;
        }
        let lacks_run = order == Order::Run && role.speeds.run == role.speeds.walk;
        ensure!(!lacks_run, "{:?} has one gait, so it walks", scene.name(member.role));
        Ok(())
    }

    /// `side` is 1 for the character's right, and −1 for its left.
    fn strafe(&mut self, scene: &mut Scene, side: f32) -> Result<()> {
        let member = self.walker(scene)?;
        let graph = &scene.roles[member.role].graph;
        let sideways = graph
            .samples()
            .map(|(_, at)| at)
            .filter(|at| at.x * side > 0.0)
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let lacks = || format!("{:?} has no clip that strafes that way", scene.name(member.role));
        let (strafe, sideways) = graph.float("strafe").ok().zip(sideways).with_context(lacks)?;
        let stops = parameter(scene, member, "strafe")? * side > 0.0;
        let at = if stops { Vec2::new(0.0, sideways.y) } else { sideways };
        scene.crowd.actor(member.actor)?.set(strafe, at.x)?.set(graph.float("speed")?, at.y)?;
        Ok(())
    }

    /// As [`Self::take_charge`], for an order that needs a gait.
    fn walker(&mut self, scene: &mut Scene) -> Result<Member> {
        if let Some(Member { role, .. }) = self.member(scene) {
            let (name, role) = (scene.name(role), &scene.roles[role]);
            ensure!(role.speed.is_some(), "The graph has no float parameter named \"speed\"");
            ensure!(role.speeds.top > 0.0, "{name:?} has no clip that walks or runs");
        }
        self.take_charge(scene)
    }
}

fn parameter(scene: &Scene, member: Member, name: &str) -> Result<f32> {
    let parameters = scene.crowd.status(member.actor)?.parameters;
    Ok(match parameters.into_iter().find(|(its, _)| its == name) {
        Some((_, Value::Float(value))) => value,
        _ => 0.0,
    })
}
