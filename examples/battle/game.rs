//! The rules. They need no window, and draw nothing.

use std::collections::{HashMap, HashSet};
use std::f32::consts::PI;
use std::ops::Range;
use std::thread::JoinHandle;

use serde::{Deserialize, Serialize};
use throng::glam::{DVec3, IVec2, Quat, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};
use throng::graph::Graph;
use throng::{ActorId, Crowd, CrowdOptions, Placement, Prepared, Preparer, View, wgpu};

use crate::troops::{self, Kind, Troop};
use crate::{Result, land};

/// Metres between the ranks, and between the files.
pub const SPACING: f32 = 1.4;
/// How far off a unit notices an enemy.
const SIGHT: f32 = 4.0;
/// Seconds between the units' decisions. The crowd carries them on in between.
const BEAT: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Team {
    Blue,
    Red,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub actor: ActorId,
    pub weapon: Option<ActorId>,
    pub troop: Troop,
    pub team: Team,
    pub health: u8,
    pub selected: bool,
    pub goal: [f32; 2],
    /// It fights whoever it meets on the way. At its goal, every unit does.
    pub attacks: bool,
}

/// All of a battle that the crowd doesn't hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    /// In the order of their actors.
    pub units: Vec<Unit>,
    pub craters: Vec<[f32; 2]>,
    pub since_beat: f32,
}

pub struct Game {
    pub crowd: Crowd,
    pub battle: Battle,
    /// By `Troop`. The beasts' comes late.
    pub kinds: Vec<Kind>,
    pub seconds: f64,
    beasts: Option<JoinHandle<std::result::Result<(Prepared, Graph), String>>>,
}

impl Game {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let (mut crowd, mut kinds) = (Crowd::new(device, queue, CrowdOptions::default())?, Vec::new());
        land::lay(&mut crowd, &[])?;
        for troop in [Troop::Swordsman, Troop::Spearman] {
            let (character, graph) = troops::character(troop)?;
            let id = crowd.add_character_with_graph(&character, &graph)?;
            kinds.push(Kind::new(&mut crowd, troop, id, graph)?);
        }
        let mut game = Self { crowd, battle: Battle::default(), kinds, seconds: 0.0, beasts: None };
        game.muster(Team::Blue, Troop::Spearman, -50..50, 5..11)?;
        game.muster(Team::Blue, Troop::Swordsman, -50..50, 11..26)?;
        game.muster(Team::Red, Troop::Swordsman, -50..50, -20..-5)?;
        game.muster(Team::Red, Troop::Spearman, -50..50, -30..-20)?;
        Ok(game)
    }

    /// Prepares the beasts on another thread. They take their places in a later step.
    pub fn send_for_beasts(&mut self, preparer: Preparer) {
        let prepare = move || -> Result<_> {
            let (character, graph) = troops::character(Troop::Beast)?;
            Ok((preparer.prepare(&character, Some(&graph))?, graph))
        };
        self.beasts = Some(std::thread::spawn(move || prepare().map_err(|error| error.to_string())));
    }

    pub fn wait_for_beasts(&mut self) -> Result<()> {
        let Some(job) = self.beasts.take() else { return Ok(()) };
        let (prepared, graph) = job.join().map_err(|_| "the beasts' thread panicked")??;
        let id = self.crowd.add_prepared(prepared)?;
        self.kinds.push(Kind::new(&mut self.crowd, Troop::Beast, id, graph)?);
        self.muster(Team::Blue, Troop::Beast, 52..68, -12..13)
    }

    /// Brings the beasts out of hiding, and sends them into the enemy's flank.
    pub fn call_beasts(&mut self) -> Result<()> {
        self.wait_for_beasts()?;
        for unit in &mut self.battle.units {
            if !self.crowd.is_visible(unit.actor)? {
                self.crowd.actor(unit.actor)?.set_visible(true);
                unit.goal[0] -= 90.0;
            }
        }
        Ok(())
    }

    fn muster(&mut self, team: Team, troop: Troop, files: Range<i32>, ranks: Range<i32>) -> Result<()> {
        let mut dice = fastrand::Rng::with_seed(self.battle.units.len() as u64);
        let (yaw, advance) = match (team, troop) {
            (_, Troop::Beast) => (-0.5 * PI, 0.0),
            (Team::Blue, _) => (PI, 0.0),
            (Team::Red, _) => (0.0, 60.0),
        };
        for cell in ranks.flat_map(|rank| files.clone().map(move |file| ivec2(file, rank))) {
            let at = (cell.as_vec2() + 0.4 + 0.2 * vec2(dice.f32(), dice.f32())) * SPACING;
            let kind = &self.kinds[troop as usize];
            let actor = self.crowd.spawn(kind.id, Placement::at(vec3(at.x, 0.0, at.y)).yaw(yaw).on_ground())?;
            let mut body = self.crowd.actor(actor)?;
            body.set_phase(dice.f32())?.set_rate(0.93 + 0.14 * dice.f32())?;
            body.subscribe(true).set_visible(troop != Troop::Beast);
            let weapon = kind.weapon.map(|kind| self.crowd.spawn(kind, Placement::default())).transpose()?;
            if let Some(weapon) = weapon {
                let grip = Placement::at([-0.05, -0.06, 0.0])
                    .rotation(Quat::from_rotation_z(-0.6) * Quat::from_rotation_x(-0.8));
                self.crowd.actor(weapon)?.ride(actor, kind.striker, grip)?;
            }
            let goal = [at.x, at.y + advance];
            let unit = Unit { actor, weapon, troop, team, health: 3, selected: false, goal, attacks: true };
            paint(&mut self.crowd, kind, &unit)?;
            self.battle.units.push(unit);
        }
        self.battle.units.sort_by_key(|unit| unit.actor);
        Ok(())
    }

    /// Plays on, and poses whoever the views see. Gives the striker and the victim of each blow that landed, in order.
    pub fn step(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f32,
        views: &[View],
    ) -> Result<Vec<[usize; 2]>> {
        if self.beasts.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait_for_beasts()?;
        }
        self.seconds += f64::from(seconds);
        self.crowd.update(encoder, self.seconds, views)?;
        // A save has no events, so they are dealt with before one can be made.
        let blows = self.crowd.events().iter().filter(|event| &*event.name == "blow");
        let mut hits = Vec::new();
        for striker in blows.map(|event| event.actor).collect::<Vec<_>>() {
            // A unit dies for the crowd at the next update, and its clip has its events until then.
            let Some(striker) = self.living(striker) else { continue };
            if let Some(victim) = self.victim(&self.battle.units[striker])? {
                self.wound(victim, 1)?;
                hits.push([striker, victim]);
            }
        }
        self.battle.since_beat += seconds;
        if self.battle.since_beat >= BEAT {
            self.battle.since_beat = 0.0;
            self.decide()?;
        }
        Ok(hits)
    }

    /// Selects the player's units in a rectangle of a view.
    pub fn select(&mut self, view: &View, from: Vec2, to: Vec2) -> Result<()> {
        let inside = self.crowd.actors_in_rectangle(view, from.min(to), from.max(to));
        let inside: HashSet<_> = inside.into_iter().collect();
        for unit in &mut self.battle.units {
            unit.selected = unit.team == Team::Blue && unit.health > 0 && inside.contains(&unit.actor);
            paint(&mut self.crowd, &self.kinds[unit.troop as usize], unit)?;
        }
        Ok(())
    }

    /// Sends the selected units to stand around a place as they stand now.
    pub fn order(&mut self, to: Vec2, attacks: bool) -> Result<()> {
        let selected: Vec<_> = self.battle.units.iter_mut().filter(|unit| unit.selected).collect();
        let places = selected.iter().map(|unit| place(&self.crowd, unit)).collect::<Result<Vec<_>>>()?;
        let (middle, edge) = (places.iter().sum::<Vec2>() / places.len() as f32, Vec2::splat(land::EDGE as f32));
        for (unit, at) in selected.into_iter().zip(places) {
            (unit.goal, unit.attacks) = ((to + at - middle).clamp(-edge, edge).into(), attacks);
        }
        Ok(())
    }

    /// Digs a crater, and kills whoever is in it.
    pub fn blast(&mut self, at: Vec2) -> Result<()> {
        let (centre, radius) = (land::surface(&self.crowd, at).as_dvec3(), f64::from(land::CRATER_RADIUS));
        for actor in self.crowd.actors_in_box(centre - radius, centre + radius) {
            let Some(unit) = self.living(actor) else { continue };
            if place(&self.crowd, &self.battle.units[unit])?.distance(at) < land::CRATER_RADIUS {
                self.wound(unit, u8::MAX)?;
            }
        }
        self.battle.craters.push(at.into());
        land::dig(&mut self.crowd, at)
    }

    /// The unit that an actor is, unless it is a corpse or a weapon.
    fn living(&self, actor: ActorId) -> Option<usize> {
        let units = &self.battle.units;
        units.binary_search_by_key(&actor, |unit| unit.actor).ok().filter(|&unit| units[unit].health > 0)
    }

    /// An enemy whom a unit's weapon or jaws touch, as both are posed.
    fn victim(&self, unit: &Unit) -> Result<Option<usize>> {
        let kind = &self.kinds[unit.troop as usize];
        let blade = match unit.weapon {
            Some(weapon) => self.crowd.transform(weapon)?,
            None => self.crowd.joint_transform(unit.actor, kind.striker)?,
        };
        let (hilt, tip) = (blade.translation, blade.transform_point3(DVec3::Z * f64::from(kind.length)));
        let touched = self.crowd.actors_in_box(hilt.min(tip) - 0.25, hilt.max(tip) + 0.25).into_iter();
        Ok(touched.filter_map(|actor| self.living(actor)).find(|&other| self.battle.units[other].team != unit.team))
    }

    fn wound(&mut self, unit: usize, damage: u8) -> Result<()> {
        let unit = &mut self.battle.units[unit];
        unit.health = unit.health.saturating_sub(damage);
        if unit.health == 0 {
            let kind = &self.kinds[unit.troop as usize];
            let mut actor = self.crowd.actor(unit.actor)?;
            actor
                .set(kind.graph.bool("dead")?, true)?
                .steer(|at| at.velocity(Vec3::ZERO).spin(0.0).along_slope(0.8))?;
            unit.selected = false;
            paint(&mut self.crowd, kind, unit)?;
        }
        Ok(())
    }

    /// Has each unit fight the nearest enemy, close with it, or make for its goal.
    fn decide(&mut self) -> Result<()> {
        let cell = |at: Vec2| (at / SIGHT).floor().as_ivec2();
        let (mut standing, mut grid) = (Vec::new(), HashMap::<IVec2, Vec<(Vec2, Team)>>::new());
        for unit in &self.battle.units {
            if unit.health > 0 && self.crowd.is_visible(unit.actor)? {
                let at = place(&self.crowd, unit)?;
                grid.entry(cell(at)).or_default().push((at, unit.team));
                standing.push((unit, at));
            }
        }
        for (unit, at) in standing {
            let (kind, to_goal) = (&self.kinds[unit.troop as usize], Vec2::from(unit.goal) - at);
            let away = |from: Vec2, room: f32| (at - from).normalize_or_zero() * (room - at.distance(from)).max(0.0);
            let (mut push, mut enemy) = (land::PIERS.iter().map(|&pier| away(pier, 1.8)).sum::<Vec2>(), None::<Vec2>);
            let cells = (0..9).filter_map(|index| grid.get(&(cell(at) + ivec2(index % 3 - 1, index / 3 - 1))));
            for &(other, team) in cells.flatten().filter(|(other, _)| at.distance_squared(*other) < SIGHT * SIGHT) {
                push += away(other, if unit.troop == Troop::Beast { 1.6 } else { 1.1 });
                if team != unit.team && enemy.is_none_or(|nearest| at.distance(other) < nearest.length()) {
                    enemy = Some(other - at);
                }
            }
            // A unit on the march shoulders its way through.
            let marching = !unit.attacks && to_goal.length() > 1.0;
            let (enemy, push) = if marching { (None, 1.5 * push) } else { (enemy, 6.0 * push) };
            let fighting = enemy.is_some_and(|enemy| enemy.length() < kind.length + 0.8);
            let (way, run) = (enemy.unwrap_or(to_goal), kind.graph.speeds().run);
            let velocity = ((2.0 * way).clamp_length_max(run) + push).clamp_length_max(run);
            let velocity = if fighting || velocity.length() < 0.5 { Vec2::ZERO } else { velocity };
            let facing = if enemy.is_some() || way.length() > 1.0 { way } else { velocity };
            let mut actor = self.crowd.actor(unit.actor)?;
            actor.set(kind.graph.float("speed")?, velocity.length())?.set(kind.graph.bool("fighting")?, fighting)?;
            actor.steer(|placement| {
                let ahead = (placement.rotation * Vec3::Z).xz();
                let turn = facing.try_normalize().map_or(0.0, |facing| facing.angle_to(ahead));
                placement.velocity(vec3(velocity.x, 0.0, velocity.y)).spin(0.7 * turn / BEAT)
            })?;
        }
        Ok(())
    }
}

pub fn place(crowd: &Crowd, unit: &Unit) -> Result<Vec2> {
    Ok(crowd.placement(unit.actor)?.position.xz().as_vec2())
}

fn paint(crowd: &mut Crowd, kind: &Kind, unit: &Unit) -> Result<()> {
    let colour = match unit.team {
        Team::Blue if unit.selected => vec3(0.3, 0.9, 1.0),
        Team::Blue => vec3(0.03, 0.12, 0.8),
        Team::Red => vec3(0.7, 0.03, 0.02),
    };
    let tint = (unit.health == 0).then_some(Vec3::splat(0.45));
    crowd
        .actor(unit.actor)?
        .set_tint(tint)?
        .set_colour(kind.coat[0], Some(colour))?
        .set_colour(kind.coat[1], Some(0.35 * colour))?;
    Ok(())
}
