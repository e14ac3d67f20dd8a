//! Adding, finding and directing actors.

use glam::{DVec2, DVec3};

use crate::crowd::Crowd;
use crate::crowd::actors::{ActorMut, Event, Ground, Placement, Snapshot};
use crate::crowd::handles::{ActorId, KindId};
use crate::crowd::options::Processor;
use crate::error::{CrowdError, keep_first};
use crate::graph::{Parameter, StateId, Status};
use crate::pose::floors::Floors;
use crate::pose::ground::{Field, ground_at};
use crate::pose::record::split_position;

impl Crowd {
    /// Adds an actor in its graph's starting state, or else at rest. Clips and states that it is given before its
    /// first update start with no fade.
    pub fn spawn(&mut self, kind: KindId, placement: Placement) -> Result<ActorId, CrowdError> {
        self.actors.check_room(kind, 1)?;
        Ok(self.actors.add(kind, placement.checked()?))
    }

    /// Adds an actor for each placement, or after an error, none.
    pub fn spawn_many(&mut self, kind: KindId, placements: &[Placement]) -> Result<Vec<ActorId>, CrowdError> {
        self.actors.check_room(kind, placements.len())?;
        let placements = placements.iter().map(|placement| placement.checked()).collect::<Result<Vec<_>, _>>()?;
        Ok(placements.into_iter().map(|placement| self.actors.add(kind, placement)).collect())
    }

    /// Removes an actor, whose slot a later one reuses. Any that ride on it get off where they are.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), CrowdError> {
        self.actors.table.find(actor).map(|slot| self.actors.remove(slot))
    }

    /// How many actors there are.
    pub fn len(&self) -> usize {
        self.actors.table.len()
    }

    /// Whether there are no actors.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An actor to direct.
    #[inline]
    pub fn actor(&mut self, actor: ActorId) -> Result<ActorMut<'_>, CrowdError> {
        Ok(ActorMut::new(self.actors.table.find(actor)?, &mut self.actors))
    }

    /// Whether neither an actor nor any that carries it is [hidden](ActorMut::set_visible).
    pub fn is_visible(&self, actor: ActorId) -> Result<bool, CrowdError> {
        Ok(self.actors.table.is_visible(self.actors.table.find(actor)?))
    }

    /// The kind that an actor was spawned as.
    pub fn actor_kind(&self, actor: ActorId) -> Result<KindId, CrowdError> {
        let slot = self.actors.table.find(actor)?;
        Ok(KindId { owner: self.actors.kind_of(slot).owner, index: self.actors.table.kind_index(slot) as u32 })
    }

    /// Places many actors. A bad pair spoils no other: they are all tried, and the first error is returned.
    pub fn place_many(&mut self, placements: &[(ActorId, Placement)]) -> Result<(), CrowdError> {
        let mut result = Ok(());
        for &(actor, placement) in placements {
            keep_first(&mut result, self.actor(actor).and_then(|mut actor| actor.place(placement).map(drop)));
        }
        result
    }

    /// Where an actor was at the last update, or where it has been placed since. For a rider, it is on its joint.
    ///
    /// Placing an actor with a velocity there again would hold it back by a frame. [`ActorMut::steer`] doesn't.
    pub fn placement(&self, actor: ActorId) -> Result<Placement, CrowdError> {
        Ok(self.actors.placement_at(self.actors.table.find(actor)?, self.actors.now))
    }

    /// Moves the posing of all actors, but for those that have [a processor of their own](ActorMut::pose_on).
    pub fn set_processor(&mut self, processor: Processor) {
        self.actors.table.set_processor(processor);
    }

    /// Sets a parameter for many actors. A bad pair spoils no other: they are all tried, and the first error is returned.
    pub fn set_many<T: Into<f32> + Copy>(
        &mut self,
        parameter: Parameter<T>,
        values: impl IntoIterator<Item = (ActorId, T)>,
    ) -> Result<(), CrowdError> {
        let mut result = Ok(());
        for (actor, value) in values {
            keep_first(&mut result, self.actor(actor).and_then(|mut actor| actor.set(parameter, value).map(drop)));
        }
        result
    }

    /// What happened to subscribed actors between the last two updates, in order of time.
    ///
    /// To hear when a held clip is over, give it [an event](crate::graph::GraphBuilder::event) at its end.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, actor: throng::ActorId) -> Result<(), throng::CrowdError> {
    /// crowd.actor(actor)?.subscribe(true);
    /// // After each update. The copy leaves the crowd free to be changed.
    /// for event in crowd.events().to_vec() {
    ///     if &*event.name == "down" {
    ///         crowd.despawn(event.actor)?;
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn events(&self) -> &[Event] {
        &self.actors.events
    }

    /// An actor's state at the last update. `None` with no graph, or while it plays clips of the caller's.
    pub fn state(&self, actor: ActorId) -> Result<Option<StateId>, CrowdError> {
        Ok(self.actors.animator.state(self.actors.table.find(actor)?))
    }

    /// An actor's state, parameters and tracks at the last update.
    pub fn status(&self, actor: ActorId) -> Result<Status, CrowdError> {
        Ok(self.actors.animator.status(self.actors.table.find(actor)?))
    }

    /// An actor's state at the last update. Take it before asking for any change.
    pub fn snapshot(&self, actor: ActorId) -> Result<Snapshot, CrowdError> {
        Ok(Snapshot::of(&self.actors, self.actors.table.find(actor)?))
    }

    /// Sets what [`Placement::on_ground`](crate::Placement::on_ground) and [planted feet](crate::ActorMut::plant_feet)
    /// follow. `None` is level, at a height of 0.
    pub fn set_ground(&mut self, ground: Option<&Ground>) {
        let field = Field { floors: self.actors.field.floors.take(), ..ground.map(Ground::field).unwrap_or_default() };
        (self.actors.field, self.actors.field_changed) = (field, true);
        self.actors.moves.note_all();
    }

    /// Gives new heights to the ground's samples in a rectangle of x and z, edges included. Only those are sent to the GPU.
    ///
    /// `height` takes a sample's x and z and its height so far. After an error, nothing has changed.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, centre: throng::glam::DVec2) -> Result<(), throng::CrowdError> {
    /// let depth = |distance: f64| (1.0 - distance * distance / 9.0).max(0.0) as f32;
    /// crowd.change_ground(centre - 3.0, centre + 3.0, |at, height| height - depth(at.distance(centre)))?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn change_ground(
        &mut self,
        min: DVec2,
        max: DVec2,
        height: impl FnMut(DVec2, f32) -> f32,
    ) -> Result<(), CrowdError> {
        self.actors.change_ground([min, max], height)
    }

    /// Has [planted feet](crate::ActorMut::plant_feet) follow a building's floors and treads, and not the ground. Place
    /// the actors at [their standing height](Floors::standing_height). The first call builds a pipeline.
    pub fn set_floors(&mut self, floors: Option<&Floors>) {
        (self.actors.field.floors, self.actors.field_changed) = (floors.cloned(), true);
        self.actors.moves.note_all();
        self.passes.pose.allow_for_floors(floors.is_some());
    }

    /// The ground's height under or over a point.
    pub fn ground_height(&self, point: DVec3) -> f32 {
        let (cell, offset) = split_position(point);
        ground_at(&self.actors.field, cell, offset).x
    }
}
