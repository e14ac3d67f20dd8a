//! Spawning, placing and despawning actors, and choosing where they are posed.

use super::clock::COURSE_SECONDS;
use super::handles::{ActorId, KindId};
use super::{ActorMut, Crowd, CrowdError, Placement, Processor};
use crate::pose::track::Time;

impl Crowd {
    /// Adds an actor in its graph's starting state, or else at rest. Clips and states that it is given before its
    /// first update start with no fade.
    pub fn spawn(&mut self, kind: KindId, placement: Placement) -> Result<ActorId, CrowdError> {
        self.kind(kind)?;
        self.roster.check_room(1)?;
        Ok(self.add_actor(kind, placement.checked()?))
    }

    /// Adds an actor for each placement, or after an error, none.
    pub fn spawn_many(&mut self, kind: KindId, placements: &[Placement]) -> Result<Vec<ActorId>, CrowdError> {
        self.kind(kind)?;
        self.roster.check_room(placements.len())?;
        let placements = placements.iter().map(|placement| placement.checked()).collect::<Result<Vec<_>, _>>()?;
        Ok(placements.into_iter().map(|placement| self.add_actor(kind, placement)).collect())
    }

    fn add_actor(&mut self, kind: KindId, placement: Placement) -> ActorId {
        let slot = self.roster.add(kind.index as u8, placement, self.now);
        self.director.spawn(slot, kind.index as usize);
        self.touched.reserve(self.roster.members.len().saturating_sub(self.touched.len()));
        self.touch(slot);
        self.roster.id(slot)
    }

    /// Removes an actor, whose slot a later one reuses. Any that ride on it get off where they are.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), CrowdError> {
        let slot = self.roster.find(actor)?;
        self.leave_riders(slot);
        self.dressed -= usize::from(self.roster.records[slot as usize].dress != 0);
        let clips: Vec<u32> = self.roster.tracks(slot).map(|track| track.clip).collect();
        self.release_clips(self.roster.members[slot as usize].kind.into(), clips);
        self.spilled.remove(&slot);
        self.roster.remove(slot);
        self.director.despawn(slot);
        Ok(())
    }

    /// How many actors there are.
    pub fn len(&self) -> usize {
        self.roster.census.total()
    }

    /// Whether there are no actors.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An actor to direct.
    #[inline]
    pub fn actor(&mut self, actor: ActorId) -> Result<ActorMut<'_>, CrowdError> {
        Ok(ActorMut { slot: self.roster.find(actor)?, crowd: self })
    }

    /// The kind that an actor was spawned as.
    pub fn actor_kind(&self, actor: ActorId) -> Result<KindId, CrowdError> {
        let slot = self.roster.find(actor)?;
        Ok(KindId { owner: self.kind_of(slot).owner, index: self.roster.members[slot as usize].kind.into() })
    }

    /// Places many actors. A bad pair spoils no other: they are all tried, and the first error is returned.
    pub fn place_many(&mut self, placements: &[(ActorId, Placement)]) -> Result<(), CrowdError> {
        let mut result = Ok(());
        for &(actor, placement) in placements {
            result = result.and(self.actor(actor).and_then(|mut actor| actor.place(placement).map(drop)));
        }
        result
    }

    /// Where an actor was at the last update, or where it has been placed since. For a rider, it is on its joint.
    ///
    /// Placing an actor with a velocity there again would hold it back by a frame. [`ActorMut::steer`] doesn't.
    pub fn placement(&self, actor: ActorId) -> Result<Placement, CrowdError> {
        Ok(self.placement_at(self.roster.find(actor)?, self.now))
    }

    /// Moves the posing of all actors, but for those that have [a processor of their own](ActorMut::pose_on).
    pub fn set_processor(&mut self, processor: Processor) {
        if std::mem::replace(&mut self.roster.processor, processor) != processor {
            self.roster.live().collect::<Vec<_>>().into_iter().for_each(|slot| self.roster.classify(slot));
        }
    }

    pub(super) fn placement_at(&self, slot: u32, time: Time) -> Placement {
        let member = &self.roster.members[slot as usize];
        member.placed_at.map_or(member.placement, |since| member.placement.after(time.since(since)))
    }

    /// Gives an actor a placement at some time, or with `None`, at that of the next update.
    #[inline]
    pub(super) fn set_placement(&mut self, slot: u32, placement: Placement, time: Option<Time>) {
        let member = &mut self.roster.members[slot as usize];
        if member.driven {
            self.director.rebase_drive(slot);
        }
        let time = if member.driven { Some(self.now) } else { time };
        let regrounded = member.placement.on_ground != placement.on_ground;
        (member.placement, member.placed_at) = (placement, time);
        if regrounded {
            self.roster.classify(slot);
        }
        self.touch(slot);
    }

    /// Has the next update rewrite an actor's course, and whatever else it has that waits for a time.
    pub(super) fn touch(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.roster.members[slot as usize].touched, true) {
            self.touched.push(slot);
        }
    }

    pub(super) fn write_course(&mut self, slot: u32) {
        let member = &mut self.roster.members[slot as usize];
        let since = *member.placed_at.get_or_insert(self.now);
        let (elapsed, rides, placement) = (self.now.since(since), member.depth > 0, &member.placement);
        *self.roster.courses.edit(slot) = match elapsed {
            Time(0) => placement.course(self.now, rides),
            _ => placement.after(elapsed).course(self.now, rides),
        };
        if placement.moves() {
            // Actors that start together come due apart.
            let stagger = f64::from(slot.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            self.timers.ring_by(slot, self.now.after(COURSE_SECONDS * (1.0 + stagger)));
        }
    }
}
