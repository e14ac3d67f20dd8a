//! Actors on the spots of a layout, who stand or walk.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::attention::Attention;
use super::cast::{Model, Role};
use super::error::SceneError;
use super::extent::Extent;
use super::layout::{Staged, stage};
use super::light::Light;
use super::options::{Budget, Layout, SceneOptions};
use super::spot::Spot;
use super::subject::{Moment, Subject};
use super::walking::Walking;
use crate::gpu::Pipelines;
use crate::graph::{ClipId, Play, RootMotion};
use crate::sim::SimulationOptions;
use crate::{ActorId, Crowd, CrowdError, Placement, View};

/// How many times as large as its model an actor may be, unless the options say.
const LARGEST: f32 = 1.06;

/// A crowd of some models on a layout.
pub struct Scene {
    /// It has the members, and any set.
    pub crowd: Crowd,
    /// One for each model.
    pub roles: Vec<Role>,
    /// From the middle outwards.
    pub members: Vec<Member>,
    pub(super) attention: Attention,
    /// Whether anybody pays the camera attention.
    is_watched: bool,
    /// How many spots there are and how far they reach, unless they go on without end.
    bounded: Option<(usize, Extent)>,
    has_floors: bool,
    /// Whether the actors follow the crowd's ground.
    pub(super) on_ground: bool,
    /// Every spot that has been filled so far, so that an actor who is removed comes back the same.
    pub(super) spots: Vec<Spot>,
    layout: Box<dyn Iterator<Item = Spot> + Send>,
    pub(super) walking: Option<Walking>,
    /// The members whom someone else places and directs.
    pub(super) lent: BTreeSet<usize>,
    /// Members, by when they next need directing, in microseconds.
    due: BTreeSet<(u64, usize)>,
    seed: u64,
    /// The most that an actor is larger than its model by, as a factor.
    largest: f32,
    light: Light,
    /// How far the crowd reaches that a camera frames while there is nobody.
    empty_reach: f32,
}

/// An actor of the scene. Its index is that of its spot.
#[derive(Clone, Copy)]
pub struct Member {
    /// In the scene's crowd.
    pub actor: ActorId,
    /// Index into the scene's roles.
    pub role: usize,
    /// Metres in one of its character's units.
    pub scale: f32,
    /// How far from the origin it and all before it go.
    pub(super) reach: f32,
    /// Its key in the scene's `due`.
    due: Option<u64>,
    /// The clip that it plays in place of its graph.
    pub(super) doing: Option<ClipId>,
}

impl Scene {
    /// Bakes the models, and fills the layout with them.
    pub fn new(pipelines: &Pipelines, models: &[Model], options: SceneOptions) -> Result<Self, SceneError> {
        let SceneOptions { crowd, actors, budget, layout, play, set, seed, size_variation, looks, light } = options;
        let light = Light::new(light, set.as_ref())?;
        let is_slight = size_variation.is_none_or(|share| (0.0..=0.25).contains(&share));
        CrowdError::check(is_slight, "the variation in size", "from 0 to a quarter")?;
        CrowdError::check(!models.is_empty(), "a scene's models", "at least one")?;
        let (processor, mut crowd) = (crowd.processor, Crowd::with_pipelines(pipelines, crowd)?);
        let role = |model| Role::new(&mut crowd, model, &play);
        let mut roles = models.iter().map(role).collect::<Result<Vec<_>, _>>()?;
        roles
            .iter_mut()
            .zip(0..)
            .for_each(|(role, index)| role.wardrobe.limit = looks.map(|looks| (looks, seed ^ index << 32)));
        let triangles = roles.iter().map(|role| role.triangles).sum::<usize>().div_ceil(roles.len()).max(1);
        let (triangles, budget) =
            (if crowd.lod().mesh_error > 0.0 { 1 } else { triangles }, budget.unwrap_or(Budget::GPU));
        let affordable = (budget.triangles / triangles).min(budget.actors).max(roles.len());
        let is_watched = matches!(layout, Layout::Plaza) && set.is_none();
        let is_empty = actors == Some(0);
        let Staged { spots: mut layout, actors, bounded, routes, is_steady } =
            stage((layout, set), &mut crowd, &roles, (actors.filter(|_| !is_empty), affordable), Rng::with_seed(seed))?;
        let spots = Vec::from_iter(layout.by_ref().take(if is_empty { actors } else { 0 }));
        let uneven = routes.as_ref().map(|(routes, _)| routes.navigation()).filter(|navigation| navigation.is_uneven());
        let has_floors = uneven.map(|navigation| crowd.set_floors(Some(&navigation.floors()))).is_some();
        let walking = routes.map(|(routes, scale)| {
            Walking::new(pipelines, routes, SimulationOptions { processor, seed, scale }, is_steady)
        });
        let (walking, (members, attention, on_ground, lent, due)) = (walking.transpose()?, Default::default());
        let mut scene = Self {
            crowd,
            roles,
            members,
            attention,
            is_watched,
            bounded,
            has_floors,
            on_ground,
            empty_reach: spots.iter().map(Spot::reach).fold(0.0, f32::max),
            spots,
            light,
            layout,
            walking,
            lent,
            due,
            seed,
            largest: size_variation.map_or(LARGEST, |share| 1.0 + share),
        };
        scene.resize(if is_empty { 0 } else { actors })?;
        // This builds the pipeline that takes the placements.
        scene.walking.iter_mut().try_for_each(|walking| walking.advance(&mut scene.crowd, 0.0))?;
        Ok(scene)
    }

    /// Whether its people's feet are planted on a set's floors, and not on the crowd's ground.
    pub fn has_floors(&self) -> bool {
        self.has_floors
    }

    /// Has the host hear where the walkers are: for the crowd's queries, and to go on from if the device is lost. It never waits.
    pub fn recall(&mut self) {
        self.crowd.recall();
        self.walking.iter_mut().for_each(|walking| walking.save(self.crowd.pipelines()));
    }

    /// Moves its walkers to the device that its crowd has been moved to.
    pub fn follow_crowd_to_its_device(&mut self) {
        self.attention.forget_survey();
        self.walking.iter_mut().for_each(|walking| walking.simulation.rebuild_with(self.crowd.pipelines()));
    }

    /// Whether people look at a camera that comes near. Switch it off to direct their gaze yourself.
    pub fn set_attentive(&mut self, attentive: bool) {
        self.attention.lent = !attentive;
    }

    /// From now on, nobody pays it attention.
    pub fn ignore_the_camera(&mut self) {
        self.is_watched = false;
    }

    /// Adds or removes actors at the crowd's edge. If there is no room for them all, the crowd stays as it was.
    pub fn resize(&mut self, actors: usize) -> Result<(), SceneError> {
        let (before, limit) = (self.members.len(), crate::limits::ACTORS);
        CrowdError::check_count("actors", actors, limit)?;
        let seats = self.bounded.map_or(limit, |(seats, _)| seats);
        if actors > seats {
            return Err(SceneError::Seats(seats, actors));
        }
        let grown = (before..actors).try_for_each(|_| self.add());
        let kept = if grown.is_ok() { actors } else { before };
        for (index, member) in (kept..).zip(self.members.split_off(kept)) {
            self.due.remove(&(member.due.unwrap_or_default(), index));
            self.lent.remove(&index);
            self.crowd.despawn(member.actor)?;
            self.walking.iter_mut().try_for_each(|walking| walking.part(index))?;
        }
        grown.map_err(|error| error.at(format!("there is no room for {actors} actors")))
    }

    fn add(&mut self) -> Result<(), SceneError> {
        let index = self.members.len();
        if index == self.spots.len() {
            self.spots.push(self.layout.next().ok_or(SceneError::Seats(index, index + 1))?);
        }
        let (spot, mut dice) = (self.spots[index], self.dice(index).fork());
        let role = &self.roles[spot.role];
        let reach = self.members.last().map_or(0.0, |last| last.reach).max(spot.reach());
        let actor = self.crowd.spawn(role.kind, Default::default())?;
        self.members.push(Member { actor, role: spot.role, scale: 1.0, reach, due: None, doing: None });
        self.dress(index, &mut dice)?;
        let role = &self.roles[spot.role];
        if self.has_floors && spot.walker.is_some() {
            role.plant_feet(&mut self.crowd.actor(actor)?)?;
        }
        if let Some((walking, walker)) = self.walking.as_mut().zip(spot.walker) {
            walking.join(index, walker)?;
        }
        let placement = self.placement_of(index);
        let velocity = placement.rotation * Vec3::Z * if spot.walks() { spot.speed } else { 0.0 };
        self.crowd.actor(actor)?.place(Placement { on_ground: self.on_ground, ..placement.velocity(velocity) })?;
        Ok(self.cue(index)?)
    }

    /// Chooses a member's size and its looks.
    fn dress(&mut self, index: usize, dice: &mut Rng) -> Result<(), CrowdError> {
        let (member, colour) = (&mut self.members[index], self.spots[index].orders.colour);
        let (role, actor) = (&self.roles[member.role], &mut self.crowd.actor(member.actor)?);
        member.scale = role.abilities.body.scale * self.largest.powf(2.0 * dice.f32() - 1.0);
        role.wardrobe.dress(actor, dice)?;
        colour.map_or(Ok(()), |colour| role.wardrobe.paint(actor, colour))
    }

    /// Gives a member its part, and has the next update put it on its spot or its way.
    pub(super) fn cue(&mut self, index: usize) -> Result<(), CrowdError> {
        self.members[index].doing = None;
        let (spot, member, mut dice) = (self.spots[index], self.members[index], self.dice(index));
        let (role, mut actor) = (&self.roles[spot.role], self.crowd.actor(member.actor)?);
        if let Some(speed) = role.speed.filter(|_| role.abilities.gaits.is_some()) {
            actor.set(speed, spot.speed / member.scale)?;
        }
        actor.set_phase(dice.f32())?;
        if spot.walks() {
            return actor
                .place_from_buffer(self.walking.as_ref().and_then(|walking| walking.walker_of(index)))
                .map(drop);
        }
        if spot.speed == 0.0 && !spot.restless {
            match (spot.orders.clip.or_else(|| role.deal(&mut dice)), spot.orders.start) {
                (Some(clip), Some(start)) => {
                    let play = Play::new(clip).start_at(start).root_motion(RootMotion::Remove);
                    self.crowd.actor(member.actor)?.play(play, 0.2)?;
                }
                (clip, _) => self.take_up(index, clip, &mut dice)?,
            }
        }
        self.schedule(index, Some(0));
        Ok(())
    }

    pub(super) fn dice(&self, index: usize) -> Rng {
        Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(index as u64).u64(..))
    }

    pub(super) fn schedule(&mut self, index: usize, due: Option<u64>) {
        if let Some(old) = std::mem::replace(&mut self.members[index].due, due) {
            self.due.remove(&(old, index));
        }
        self.due.extend(due.map(|due| (due, index)));
    }

    /// Has everybody follow the crowd's ground, or not.
    pub fn set_on_ground(&mut self, on_ground: bool) -> Result<(), SceneError> {
        self.on_ground = on_ground;
        for index in 0..self.members.len() {
            if self.lent.contains(&index) {
                self.lend(index)?;
            } else {
                self.schedule(index, Some(0));
            }
        }
        Ok(())
    }

    /// Steps the walkers, and directs the few others who are due. Call it before each update, with times from 0 up.
    pub fn advance(&mut self, seconds: f64) -> Result<(), SceneError> {
        let now = (seconds * 1e6) as u64;
        while let Some(&(_, index)) = self.due.first().filter(|&&(due, _)| due <= now) {
            let (actor, Spot { restless, .. }) = (self.members[index].actor, self.spots[index]);
            let placement =
                if self.spots[index].walks() { self.crowd.placement(actor)? } else { self.placement_of(index) };
            let scale = self.members[index].scale;
            self.crowd.actor(actor)?.place(Placement { on_ground: self.on_ground, scale, ..placement })?;
            let until = if restless { Some(self.fidget(index, seconds)?) } else { None };
            self.schedule(index, until.map(|until| ((until * 1e6) as u64).max(now + 1)));
        }
        self.follow_the_lent()?;
        self.walking.iter_mut().try_for_each(|walking| walking.advance(&mut self.crowd, seconds))
    }

    /// On its spot.
    fn placement_of(&self, index: usize) -> Placement {
        let Member { role, scale, .. } = self.members[index];
        self.spots[index].placement(self.roles[role].abilities.body, scale)
    }

    /// The member at a point of a view's picture.
    pub fn member_at(&self, view: &View, at: Vec2) -> Option<usize> {
        let index = |actor| self.members.iter().position(|member| member.actor == actor);
        let (origin, direction) = view.ray(at);
        index(self.crowd.cast_ray(origin, direction, |actor| index(actor).is_some())?.actor)
    }

    /// How many actors there are, in words.
    pub fn headcount(&self) -> String {
        format!("{} actor{}", self.members.len(), if self.members.len() == 1 { "" } else { "s" })
    }

    /// That of a role's character.
    pub fn name(&self, role: usize) -> &str {
        self.crowd.character(self.roles[role].kind).map_or("", |character| &character.name)
    }
}

impl Subject for Scene {
    fn direct(&mut self, moment: &Moment) -> Result<(), SceneError> {
        let members = self.members.len();
        for (variation, index) in moment.variation.into_iter().flat_map(|it| (0..members).map(move |index| (it, index)))
        {
            self.dress(index, &mut variation.dice(index as u64))?;
            self.schedule(index, Some(0));
        }
        self.advance(moment.seconds)?;
        if self.is_watched && moment.variation.is_none() {
            self.attend(moment.camera.eye(), moment.seconds)?;
        }
        Ok(())
    }

    fn approach(&mut self, seconds: f64) -> Result<Option<f64>, SceneError> {
        self.walking.as_mut().map_or(Ok(None), |walking| walking.approach(&mut self.crowd, seconds))
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    fn extent(&self) -> Extent {
        let reach = self.members.last().map_or(self.empty_reach, |last| last.reach);
        self.bounded.map_or_else(|| Extent::of(&self.roles, reach), |(_, extent)| extent)
    }

    fn light(&self) -> Light {
        self.light.clone()
    }

    fn tracks(&self) -> Vec<(ActorId, u32)> {
        self.members.iter().map(|member| member.actor).zip(0..).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::tests::stage::Stage;
    use crate::scene::Casting;

    #[test]
    fn the_plaza_shrinks_and_grows_by_any_numbers_and_only_its_members_walk_in_it() {
        let (stage, person) =
            (Stage::new(), Model::cast(String::new(), crate::people().remove(0), &Casting::default()).unwrap());
        let options = SceneOptions { actors: Some(3), ..SceneOptions::default() };
        let (mut scene, mut seconds) = (Scene::new(stage.crowd.pipelines(), &[person], options).unwrap(), 0.0);
        for actors in (4..40).flat_map(|most| [most - 3, most]) {
            scene.resize(actors).unwrap();
            seconds += 4.0;
            scene.advance(seconds).unwrap();
            let present =
                scene.walking.as_ref().unwrap().near(stage.crowd.pipelines(), Default::default(), 99.0).wait().unwrap();
            assert!(present.iter().map(|it| it.walker as usize).eq(0..actors), "{actors}: {present:?}");
        }
    }
}
