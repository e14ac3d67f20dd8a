//! A crowd that an outside source moves: the players of a game, or the people of a trajectory file.

use fastrand::Rng;
use glam::Vec3;

use super::camera::Extent;
use super::cast::{Model, Role};
use super::error::SceneError;
use crate::crowd::CrowdOptions;
use crate::drive::Mover;
use crate::gpu::Pipelines;
use crate::{Crowd, CrowdError, Fit, Floors, Follower};

/// A crowd that an outside source moves.
pub struct Followers {
    /// Its actors.
    pub crowd: Crowd,
    /// It knows each mover's actor.
    pub follower: Follower,
    roles: Vec<Role>,
    floors: Option<Floors>,
}

impl Followers {
    /// With nobody there yet.
    pub fn new(pipelines: &Pipelines, models: &[Model], options: CrowdOptions) -> Result<Self, SceneError> {
        let mut crowd = Crowd::with_pipelines(pipelines, options)?;
        let role = |model| Role::new(&mut crowd, model, &[]);
        let (roles, mut follower) = (models.iter().map(role).collect::<Result<Vec<_>, _>>()?, Follower::default());
        for role in &roles {
            let (body, mut fit) = (role.abilities.body, Fit::of(crowd.character(role.kind)?));
            (fit.scale, fit.offset, fit.height) = (body.scale, body.offset, body.standing.y / body.scale);
            follower.add_kind(&crowd, role.kind, fit)?;
        }
        Ok(Self { crowd, follower, roles, floors: None })
    }

    /// Has newcomers plant their feet on some floors, and puts everybody who is near one onto it.
    pub fn set_floors(&mut self, floors: Floors) {
        self.crowd.set_floors(Some(&floors));
        self.floors = Some(floors);
    }

    /// Takes everybody who is there now. A newcomer's clothes follow from its id.
    pub fn follow(&mut self, movers: impl IntoIterator<Item = Mover>) -> Result<(), CrowdError> {
        let settle = |mut mover: Mover| {
            let height = self.floors.as_ref().and_then(|floors| floors.standing_height(mover.position));
            mover.position.y = height.unwrap_or(mover.position.y);
            mover
        };
        let followed = self.follower.follow(&mut self.crowd, movers.into_iter().map(settle));
        for &id in self.follower.newcomers() {
            if let Some((actor, role)) = find(&self.follower, &self.roles, id) {
                role.wardrobe.dress(&mut self.crowd.actor(actor)?, &mut Rng::with_seed(id).fork())?;
                if self.floors.is_some() {
                    role.plant_feet(&mut self.crowd.actor(actor)?)?;
                }
            }
        }
        followed
    }

    /// Gives somebody who is there a linear colour that can be told from afar.
    pub fn paint(&mut self, id: u64, colour: Vec3) -> Result<(), CrowdError> {
        let Some((actor, role)) = find(&self.follower, &self.roles, id) else { return Ok(()) };
        role.wardrobe.paint(&mut self.crowd.actor(actor)?, colour)
    }

    /// For those who keep within a distance of the origin.
    pub fn extent(&self, radius: f32) -> Extent {
        Extent::of(&self.roles, radius)
    }
}

fn find<'a>(follower: &Follower, roles: &'a [Role], id: u64) -> Option<(crate::ActorId, &'a Role)> {
    let (actor, kind) = follower.actor(id)?;
    Some((actor, roles.iter().find(|role| role.kind == kind)?))
}

/// A strong linear colour. Ids that are near each other get hues that are far apart.
pub fn colour_of(id: u64) -> Vec3 {
    let hue = (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
    let ramps = (Vec3::new(0.0, 4.0, 2.0) + 6.0 * hue).map(|sixths| ((sixths % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0));
    0.04 + 0.76 * ramps * ramps
}
