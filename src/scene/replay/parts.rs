//! What a replay's tables ask of its actors: the models and clips of tracks, and seats.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::storey::Storey;
use crate::drive::{Sample, Seats};
use crate::graph::{ClipId, Play, RootMotion};
use crate::scene::error::SceneError;
use crate::scene::followers::Followers;
use crate::scene::seating;
use crate::scene::spot::Spot;
use crate::{ActorId, KindId};

/// Seconds from one clip into the next.
const FADE: f32 = 0.3;

/// What the words of the columns `model` and `clip` mean.
pub struct Parts {
    models: HashMap<String, u32>,
    /// Each with whether it is the walk of its kind's graph.
    clips: HashMap<String, HashMap<KindId, (ClipId, bool)>>,
    /// By mover.
    playing: HashMap<u64, ClipId>,
}

impl Parts {
    /// Such a column may be meant for another program, so a word that means nothing gets a warning.
    pub fn new(storeys: &[Storey], Followers { crowd, roles, .. }: &Followers) -> Self {
        let (mut parts, mut warned) =
            (Self { models: HashMap::new(), clips: HashMap::new(), playing: HashMap::new() }, HashSet::new());
        let mut warn = |column: &'static str, error: &dyn std::fmt::Display| {
            if warned.insert(column) {
                tracing::warn!("a track's {column} is left out, as is any other that isn't found: {error}");
            }
        };
        for word in storeys.iter().flat_map(|storey| storey.tracks.models()) {
            match seating::find_role(word, crowd, roles) {
                Ok(role) => _ = parts.models.insert(word.clone(), role as u32),
                Err(error) => warn("model", &error),
            }
        }
        for word in storeys.iter().flat_map(|storey| storey.tracks.clips()) {
            for role in roles {
                match crowd.clip(role.kind, word) {
                    Ok(clip) => {
                        let walk = glam::Vec2::Y * role.speeds.walk;
                        let is_walk = role.graph.samples().any(|sample| sample == (clip.index as usize, walk));
                        parts.clips.entry(word.clone()).or_default().insert(role.kind, (clip, is_walk));
                    }
                    Err(error) => warn("clip", &error),
                }
            }
        }
        parts
    }

    /// Among the followers' kinds.
    pub fn kind(&self, sample: &Sample) -> Option<u32> {
        self.models.get(sample.model?).copied()
    }

    /// Has those who have just been followed play their clips. The graph keeps a walk's feet on the ground, so it keeps that.
    pub fn play(&mut self, followers: &mut Followers, samples: &[Sample]) -> Result<(), SceneError> {
        followers.follower.newcomers().iter().for_each(|id| _ = self.playing.remove(id));
        let newcomers = HashSet::<_>::from_iter(followers.follower.newcomers().iter().copied());
        for Sample { mover, clip, .. } in samples.iter().filter(|_| !self.clips.is_empty()) {
            let Some((actor, kind)) = followers.follower.actor(mover.id) else { continue };
            let found = clip.and_then(|word| self.clips.get(word)?.get(&kind));
            let clip = found.filter(|(_, is_walk)| !is_walk || mover.speed.hypot(mover.strafe) == 0.0).map(|it| it.0);
            if clip == self.playing.get(&mover.id).copied() {
                continue;
            }
            let (mut actor, is_new) = (followers.crowd.actor(actor)?, newcomers.contains(&mover.id));
            if let Some(clip) = clip {
                actor.play(Play::new(clip).root_motion(RootMotion::Remove), if is_new { 0.0 } else { FADE })?;
                if is_new {
                    actor.set_phase(Rng::with_seed(mover.id).fork().f32())?;
                }
                self.playing.insert(mover.id, clip);
            } else {
                for role in followers.roles.iter().filter(|role| role.kind == kind) {
                    role.enter_graph(&mut actor, FADE)?;
                }
                self.playing.remove(&mover.id);
            }
        }
        Ok(())
    }
}

/// Puts an actor on each seat of a table, which messages call by a label.
pub fn seat(
    Followers { crowd, roles, .. }: &mut Followers,
    label: &str,
    table: Seats,
) -> Result<Vec<ActorId>, SceneError> {
    let dice = &mut Rng::with_seed(0);
    let spots = seating::spots(label, table, crowd, roles, dice.fork())?;
    let seat = |spot: Spot| {
        let (role, orders) = (&roles[spot.role], spot.orders);
        let body = role.abilities.body;
        let id = crowd.spawn(role.kind, spot.placement(body, body.scale))?;
        let actor = &mut crowd.actor(id)?;
        role.wardrobe.dress(actor, dice)?;
        orders.colour.map(|colour| role.wardrobe.paint(actor, colour)).transpose()?;
        if let Some(clip) = orders.clip.or_else(|| role.deal(dice)) {
            actor.play(Play::new(clip).start_at(orders.start.unwrap_or(0.0)).root_motion(RootMotion::Remove), 0.0)?;
        }
        if orders.start.is_none() {
            actor.set_phase(dice.f32())?;
        }
        Ok(id)
    };
    spots.into_iter().map(seat).collect()
}
