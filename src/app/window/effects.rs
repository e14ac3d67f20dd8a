//! What the function keys have the whole crowd do: layers, look-at and IK.

use std::collections::HashSet;

use anyhow::Result;
use glam::{DVec2, DVec3, Vec3};

use crate::graph::{Layer, Play};
use crate::scene::{Extent, LayerKit, Member, Role, Scene, Subject};
use crate::{ActorId, Ground, Limb, TwoBoneIk};

const FADE: f32 = 0.4;
/// The last two layers, since a graph's own start from the first.
const MASKED_LAYER: usize = 2;
const ADDITIVE_LAYER: usize = 3;
/// How many actors are told in one frame where the camera has gone, besides the nearest.
const GLANCES: usize = 500;
/// The most samples along the hills' side.
const HILL_SAMPLES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Masked,
    Additive,
    Look,
    Ik,
}

impl Effect {
    pub const ALL: [Self; 4] = [Self::Masked, Self::Additive, Self::Look, Self::Ik];

    pub fn name(self) -> &'static str {
        match self {
            Self::Masked => "masked layer",
            Self::Additive => "additive layer",
            Self::Look => "look-at",
            Self::Ik => "IK",
        }
    }

    /// What a kit lacks for it.
    fn excuses(self, kit: &LayerKit) -> impl Iterator<Item = &String> {
        let excuses = match self {
            Self::Masked => [kit.masked.as_ref().err(), None],
            Self::Additive => [kit.additive.as_ref().err(), None],
            Self::Look => [kit.gaze.as_ref().err(), None],
            Self::Ik => [kit.arm.as_ref().err(), kit.legs.as_ref().err()],
        };
        excuses.into_iter().flatten()
    }
}

#[derive(Default)]
pub struct Effects {
    /// One for each role.
    pub kits: Vec<LayerKit>,
    /// Who reaches with what, and for where.
    pub reaches: Vec<(ActorId, Limb, DVec3)>,
    on: HashSet<Effect>,
    eye: DVec3,
    /// The member that is next told where the camera is, and how many haven't been since it last moved.
    next_glance: usize,
    stale_glances: usize,
}

impl Effects {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let kit = |role: &Role| {
            LayerKit::new(&mut scene.crowd, role.kind, &Vec::from_iter(role.graph.samples().map(|(clip, _)| clip)))
        };
        let kits = scene.roles.iter().map(kit).collect::<Result<_, _>>()?;
        Ok(Self { kits, ..Self::default() })
    }

    pub fn is_on(&self, effect: Effect) -> bool {
        self.on.contains(&effect)
    }

    /// Switches an effect on or off, and says which roles can't show it.
    pub fn switch(&mut self, scene: &mut Scene, effect: Effect) -> Result<Vec<String>> {
        let on = !self.on.remove(&effect) && self.on.insert(effect);
        self.apply(scene, effect, 0)?;
        let excuses = self.kits.iter().enumerate().filter(|_| on).flat_map(|(role, kit)| {
            let name = scene.name(role);
            effect.excuses(kit).map(move |excuse| format!("{name:?} {excuse}"))
        });
        Ok(excuses.collect())
    }

    /// Gives the members from `first` on whatever the others have.
    pub fn welcome(&self, scene: &mut Scene, first: usize) -> Result<()> {
        self.on.iter().try_for_each(|&effect| self.apply(scene, effect, first))
    }

    fn apply(&self, scene: &mut Scene, effect: Effect, first: usize) -> Result<()> {
        let on = self.is_on(effect);
        scene.set_attentive(!self.is_on(Effect::Look));
        // On a set's floors, feet are planted anyway.
        let has_hills = !scene.has_floors();
        if effect == Effect::Ik && has_hills {
            scene.crowd.set_ground(on.then(|| hills(scene.extent())).transpose()?.as_ref());
            scene.set_on_ground(on)?;
        }
        for (index, member) in scene.members.iter().enumerate().skip(first) {
            let (kit, mut actor) = (&self.kits[member.role], scene.crowd.actor(member.actor)?);
            let play = |clip| Play::new(clip).start_at(0.618_034 * index as f64);
            match (effect, kit) {
                (Effect::Masked, _) if !on => actor.clear_layer(MASKED_LAYER, FADE)?,
                (Effect::Additive, _) if !on => actor.clear_layer(ADDITIVE_LAYER, FADE)?,
                (Effect::Masked, &LayerKit { masked: Ok((clip, mask)), .. }) => {
                    actor.layer(MASKED_LAYER, Layer::replace(play(clip)).mask(mask), FADE)?
                }
                (Effect::Additive, &LayerKit { additive: Ok(clip), .. }) => {
                    actor.layer(ADDITIVE_LAYER, Layer::add(play(clip)), FADE)?
                }
                (Effect::Look, LayerKit { gaze: Ok(gaze), .. }) => actor.look_at(gaze, self.eye, on.into(), FADE)?,
                (Effect::Ik, LayerKit { legs: Ok(legs), .. }) if has_hills => {
                    actor.plant_feet(legs, on.into(), FADE)?
                }
                _ => continue,
            };
        }
        Ok(())
    }

    /// Moves the targets. `featured` are the members that are nearest to the eye.
    pub fn update(&mut self, scene: &mut Scene, eye: DVec3, featured: &[Member], seconds: f64) -> Result<()> {
        self.glance(scene, eye, featured)?;
        let last = std::mem::take(&mut self.reaches);
        for member in featured.iter().filter(|_| self.on.contains(&Effect::Ik)) {
            let Ok(arm) = self.kits[member.role].arm else { continue };
            let target = lure(scene, member, &arm, seconds)?;
            scene.crowd.actor(member.actor)?.reach(&arm, TwoBoneIk::to(target), FADE)?;
            self.reaches.push((member.actor, arm, target));
        }
        for (actor, arm, target) in last {
            // A target that stayed behind would drag at a walker's arm, so it goes quickly. Its actor may be gone.
            if self.reaches.iter().all(|&(still, ..)| still != actor)
                && let Ok(mut actor) = scene.crowd.actor(actor)
            {
                actor.reach(&arm, TwoBoneIk::to(target).weight(0.0), 0.25 * FADE)?;
            }
        }
        Ok(())
    }

    /// From afar a moving camera hardly seems to move, so most are told of it only now and then.
    fn glance(&mut self, scene: &mut Scene, eye: DVec3, featured: &[Member]) -> Result<()> {
        let count = scene.members.len();
        if std::mem::replace(&mut self.eye, eye) != eye {
            self.stale_glances = count;
        }
        let told = self.stale_glances.min(GLANCES);
        if !self.is_on(Effect::Look) || told == 0 {
            return Ok(());
        }
        let in_turn = (self.next_glance..self.next_glance + told).map(|index| &scene.members[index % count]);
        for member in in_turn.chain(featured) {
            if let Ok(gaze) = &self.kits[member.role].gaze {
                scene.crowd.actor(member.actor)?.look_at(gaze, eye, 1.0, FADE)?;
            }
        }
        (self.next_glance, self.stale_glances) = ((self.next_glance + told) % count, self.stale_glances - told);
        Ok(())
    }
}

/// A point that circles in front of a member's shoulder, within its reach.
fn lure(scene: &Scene, member: &Member, arm: &Limb, seconds: f64) -> Result<DVec3> {
    let skeleton = &scene.crowd.character(scene.roles[member.role].kind)?.skeleton;
    let placed = skeleton.to_model_space(&scene.crowd.pose(member.actor)?);
    let [shoulder, elbow, hand] = arm.joints().map(|joint| Vec3::from(placed[joint].translation));
    let (sin, cos) = (2.0 * seconds + f64::from(member.scale.to_bits() % 64)).sin_cos();
    let circling = Vec3::new(0.3 * cos as f32 - 0.2, 0.3 * sin as f32, 0.7);
    let target = shoulder + circling * (shoulder.distance(elbow) + elbow.distance(hand));
    Ok(scene.crowd.transform(member.actor)?.transform_point3(target.into()))
}

/// Slopes of up to about 15°, which sink to the level ground beyond the crowd.
fn hills(Extent { radius, size, .. }: Extent) -> Result<Ground> {
    let half = radius + 10.0 * size;
    let samples = ((6.0 * half / size) as usize).min(HILL_SAMPLES);
    let spacing = 2.0 * half / (samples - 1) as f32;
    let height = |index: usize| {
        let [x, z] = [index % samples, index / samples].map(|at| (at as f32 * spacing - half) / size);
        let waves = (0.62 * x + 0.2 * z).sin() + (0.5 * z - 0.24 * x + 1.0).sin();
        let inside = ((half / size - x.hypot(z)) / 8.0).clamp(0.0, 1.0);
        0.26 * size * (waves + 2.0) * inside * inside * (3.0 - 2.0 * inside)
    };
    Ok(Ground::new(DVec2::splat((-half).into()), spacing, samples, (0..samples * samples).map(height).collect())?)
}
