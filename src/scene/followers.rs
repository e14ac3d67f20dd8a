//! A crowd that an outside source moves: the players of a game, or the people of a trajectory file.

use fastrand::Rng;
use glam::{DVec3, Vec3};

use super::cast::{Model, Role, Share};
use super::error::SceneError;
use super::extent::Extent;
use super::set::Set;
use crate::crowd::CrowdOptions;
use crate::drive::Mover;
use crate::gpu::Pipelines;
use crate::sim::Navigation;
use crate::{Crowd, CrowdError, Fit, Floors, Follower};

/// A crowd that an outside source moves.
pub struct Followers {
    /// Its actors.
    pub crowd: Crowd,
    /// It knows each mover's actor.
    pub follower: Follower,
    pub(super) roles: Vec<Role>,
    floors: Option<Floors>,
    plants_feet: bool,
}

impl Followers {
    /// With nobody there yet. `play` is for any who are given seats.
    pub fn new(
        pipelines: &Pipelines,
        models: &[Model],
        options: CrowdOptions,
        play: &[Share],
    ) -> Result<Self, SceneError> {
        let mut crowd = Crowd::with_pipelines(pipelines, options)?;
        let role = |model| Role::new(&mut crowd, model, play);
        let (roles, mut follower) = (models.iter().map(role).collect::<Result<Vec<_>, _>>()?, Follower::default());
        for role in &roles {
            let (body, mut fit) = (role.abilities.body, Fit::of(crowd.character(role.kind)?));
            (fit.scale, fit.offset, fit.height) = (body.scale, body.offset, body.standing.y / body.scale);
            follower.add_kind(&crowd, role.kind, fit)?;
        }
        Ok(Self { crowd, follower, roles, floors: None, plants_feet: false })
    }

    /// Draws it around them, and has them stand on its floors.
    pub fn add_set(&mut self, set: &Set) -> Result<(), SceneError> {
        set.add_to(&mut self.crowd)?;
        // A set that nobody could walk in is still scenery.
        Navigation::of_triangles(&set.triangles()).iter().for_each(|navigation| self.set_floors(navigation));
        Ok(())
    }

    /// Puts everybody who is near a floor onto it. If there are steps or slopes, newcomers plant their feet.
    pub fn set_floors(&mut self, navigation: &Navigation) {
        (self.floors, self.plants_feet) = (Some(navigation.floors()), navigation.is_uneven());
        self.crowd.set_floors(self.floors.as_ref().filter(|_| self.plants_feet));
    }

    /// Takes everybody who is there now. A newcomer's clothes follow from its id.
    pub fn follow(&mut self, movers: impl IntoIterator<Item = Mover>) -> Result<(), CrowdError> {
        let floors = self.floors.as_ref();
        let settle = |mover: Mover| Mover { position: onto(floors, mover.position), ..mover };
        let followed = self.follower.follow(&mut self.crowd, movers.into_iter().map(settle));
        for &id in self.follower.newcomers() {
            if let Some((actor, role)) = find(&self.follower, &self.roles, id) {
                role.wardrobe.dress(&mut self.crowd.actor(actor)?, &mut Rng::with_seed(id).fork())?;
                if self.plants_feet {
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

    /// Where somebody at a place would stand.
    #[cfg(feature = "replay")]
    pub(super) fn settled(&self, place: DVec3) -> DVec3 {
        onto(self.floors.as_ref(), place)
    }

    /// For those who keep within a distance of the origin.
    pub fn extent(&self, radius: f32) -> Extent {
        Extent::of(&self.roles, radius)
    }
}

fn onto(floors: Option<&Floors>, place: DVec3) -> DVec3 {
    place.with_y(floors.and_then(|floors| floors.standing_height(place)).unwrap_or(place.y))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::tests::stage::Stage;
    use crate::scene::Casting;

    #[test]
    fn one_whose_track_has_each_treads_height_rises_smoothly_and_keeps_its_feet_out_of_the_steps() {
        let (stage, person) =
            (Stage::new(), Model::cast(String::new(), crate::people().remove(0), &Casting::default()).unwrap());
        let mut followers = Followers::new(stage.crowd.pipelines(), &[person], CrowdOptions::default(), &[]).unwrap();
        followers.set_floors(&Navigation::of_triangles(&crate::doctor::walking::house()).unwrap());
        let tread = |x: f64| 0.15 * ((x - 6.0) / 0.3).ceil();
        for frame in 0..90 {
            let (seconds, x) = (f64::from(frame) / 30.0, 7.0 + 0.02 * f64::from(frame));
            followers.follow([Mover::new(1, [x, tread(x), -1.0], std::f32::consts::FRAC_PI_2, 0.6)]).unwrap();
            let ((actor, kind), crowd) = (followers.follower.actor(1).unwrap(), &mut followers.crowd);
            let mut encoder = stage.gpu.0.create_command_encoder(&Default::default());
            crowd.update(&mut encoder, seconds, &[]).unwrap();
            stage.gpu.1.submit([encoder.finish()]);
            let ankle = crowd.joint_transform(actor, crowd.joint(kind, "LeftFoot").unwrap()).unwrap().translation;
            assert!((0.05..0.45).contains(&(ankle.y - tread(ankle.x + 0.1))), "{ankle}");
            assert!((crowd.placement(actor).unwrap().position.y - 0.5 * (x - 5.85)).abs() < 0.06);
        }
    }
}
