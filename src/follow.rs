//! Turns what an outside source reports into actors. It uses only the crowd's public calls.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Quat, Vec3};

use crate::asset::Character;
use crate::crowd::{ActorId, Crowd, KindId, Placement};
use crate::drive::Mover;
use crate::error::{CrowdError, keep_first};
use crate::graph::{Graph, Parameter};

/// How a character is made to stand on a mover's position, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// Metres in one of the character's units.
    pub scale: f32,
    /// From the middle of its soles to its origin, in its own units.
    pub offset: Vec3,
    /// How tall it is, in its own units.
    pub height: f32,
}

impl Fit {
    /// For a character that is in metres, and stands on its origin.
    pub fn of(character: &Character) -> Self {
        Self { scale: 1.0, offset: Vec3::ZERO, height: character.rest_bounds().max.y }
    }
}

/// Keeps one actor for each [`Mover`]: it appears in place, steps at the mover's speed, and leaves when the mover does.
///
/// It smooths no position, because that is the source's job. A mover's character and the phase of its first step follow
/// from its id, so two machines that are told the same show the same.
///
/// ```no_run
/// # fn frame(crowd: &mut throng::Crowd) -> Result<(), throng::CrowdError> {
/// use throng::{Fit, Follower, drive::Mover, graph::Graph};
///
/// let mut follower = Follower::default();
/// for person in throng::people() {
///     let kind = crowd.add_character_with_graph(&person, &Graph::pedestrian(&person))?;
///     follower.add_kind(crowd, kind, Fit::of(&person))?;
/// }
/// // In each frame, before the crowd's update:
/// follower.follow(crowd, [Mover::new(7, [2.0, 0.0, 5.0], 0.0, 1.2)])
/// # }
/// ```
#[derive(Default)]
pub struct Follower {
    kinds: Vec<Walker>,
    followed: HashMap<u64, Followed>,
    newcomers: Vec<u64>,
    /// Counts the calls to [`Self::follow`].
    round: u64,
}

/// A kind of character, and how its graph is told to move.
struct Walker {
    kind: KindId,
    fit: Fit,
    speed: Option<Parameter<f32>>,
    strafe: Option<Parameter<f32>>,
    /// Of its fastest gait, in its own units.
    top_speed: f32,
}

struct Followed {
    actor: ActorId,
    /// Index into the kinds.
    kind: usize,
    /// What the actor was last told.
    told: Option<Mover>,
    /// The last one that it was in.
    round: u64,
}

impl std::fmt::Debug for Follower {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Follower").field("followed", &self.followed.len()).finish_non_exhaustive()
    }
}

impl Follower {
    /// Offers a kind of character. [`Graph::pedestrian`] makes a good graph for it.
    ///
    /// The graph's floats `speed` and `strafe`, if it has them, are set in the character's units a second. With `n`
    /// kinds, a new mover gets the one whose place in the order of these calls is its `kind`, or else its id, modulo `n`.
    pub fn add_kind(&mut self, crowd: &Crowd, kind: KindId, fit: Fit) -> Result<(), CrowdError> {
        let graph: Option<Graph> = crowd.graph(kind)?;
        let [speed, strafe] = ["speed", "strafe"].map(|name| graph.as_ref()?.float(name).ok());
        let top_speed = graph.map_or(0.0, |graph| graph.speeds().top);
        self.kinds.push(Walker { kind, fit, speed, strafe, top_speed });
        Ok(())
    }

    /// Takes everybody who is there now. Those who aren't among them have left.
    ///
    /// A bad mover spoils no other, and its own actor stays as it was: all are tried, and the first error is returned.
    pub fn follow(&mut self, crowd: &mut Crowd, movers: impl IntoIterator<Item = Mover>) -> Result<(), CrowdError> {
        self.round += 1;
        self.newcomers.clear();
        let (mut result, mut seen) = (Ok(()), 0);
        for mover in movers {
            keep_first(&mut result, self.tell(crowd, mover, &mut seen));
        }
        if seen < self.followed.len() {
            let leavers = self.followed.extract_if(|_, followed| followed.round != self.round);
            let mut leavers: Vec<_> = leavers.map(|(id, followed)| (id, followed.actor)).collect();
            // The map's order differs from run to run, and the order of leaving decides which slots newcomers get.
            leavers.sort_unstable_by_key(|&(id, _)| id);
            for (_, actor) in leavers {
                keep_first(&mut result, crowd.despawn(actor));
            }
        }
        result
    }

    /// The ids that the last [`Self::follow`] made actors for, so that they can be dressed.
    pub fn newcomers(&self) -> &[u64] {
        &self.newcomers
    }

    /// The actor of a mover that is there, and its kind.
    pub fn actor(&self, id: u64) -> Option<(ActorId, KindId)> {
        self.followed.get(&id).map(|followed| (followed.actor, self.kinds[followed.kind].kind))
    }

    fn tell(&mut self, crowd: &mut Crowd, mover: Mover, seen: &mut usize) -> Result<(), CrowdError> {
        let followed = match self.followed.entry(mover.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                CrowdError::check(!self.kinds.is_empty(), "a follower's kinds of character", "at least one")?;
                let kind = (mover.kind.map_or(mover.id, u64::from) % self.kinds.len() as u64) as usize;
                let actor = crowd.spawn(self.kinds[kind].kind, self.kinds[kind].placement(&mover)?)?;
                crowd.actor(actor)?.set_phase(phase(mover.id))?;
                self.newcomers.push(mover.id);
                unknown.insert(Followed { actor, kind, told: None, round: 0 })
            }
        };
        *seen += usize::from(std::mem::replace(&mut followed.round, self.round) != self.round);
        if followed.told != Some(mover) {
            self.kinds[followed.kind].direct(crowd, followed, &mover)?;
            followed.told = Some(mover);
        }
        Ok(())
    }
}

impl Walker {
    fn scale(&self, mover: &Mover) -> f32 {
        mover.height.map_or(self.fit.scale, |height| height / self.fit.height)
    }

    fn placement(&self, mover: &Mover) -> Result<Placement, CrowdError> {
        let (rotation, scale) = (Quat::from_rotation_y(mover.yaw), self.scale(mover));
        let finite = (mover.speed / scale).is_finite() && (mover.strafe / scale).is_finite();
        CrowdError::check(finite, "a mover's speeds and height", "finite, and the height above 0")?;
        let position = mover.position + (rotation * self.fit.offset * scale).as_dvec3();
        Ok(Placement::at(position).rotation(rotation).scale(scale))
    }

    /// The speed, the strafe, and how much faster than it was made the fastest gait must play to keep up.
    fn pace(&self, mover: &Mover) -> [f32; 3] {
        let [speed, strafe] = [mover.speed, mover.strafe].map(|metres| metres / self.scale(mover));
        let hurry = if self.top_speed > 0.0 { (speed / self.top_speed).clamp(1.0, 4.0) } else { 1.0 };
        [speed, strafe, hurry]
    }

    fn direct(&self, crowd: &mut Crowd, followed: &Followed, mover: &Mover) -> Result<(), CrowdError> {
        let mut actor = crowd.actor(followed.actor)?;
        actor.place(self.placement(mover)?)?;
        let (pace, before) = (self.pace(mover), followed.told.map(|told| self.pace(&told)));
        for (axis, parameter) in [self.speed, self.strafe].into_iter().enumerate() {
            if let Some(parameter) = parameter.filter(|_| before.is_none_or(|before| before[axis] != pace[axis])) {
                actor.set(parameter, pace[axis])?;
            }
        }
        if pace[2] != before.map_or(1.0, |before| before[2]) {
            actor.set_base_rate(pace[2])?;
        }
        Ok(())
    }
}

/// Steps by the golden ratio, so that neighbouring ids are far out of step.
fn phase(id: u64) -> f32 {
    (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests;
