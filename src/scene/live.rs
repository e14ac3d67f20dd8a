//! People whose places come one frame at a time, from a simulation that is still running.

use glam::{DVec3, Vec3Swizzles};

use super::error::SceneError;
use super::extent::Extent;
use super::floor;
use super::followers::Followers;
use super::light::{Light, LightOptions};
use super::set::Set;
use super::subject::{Moment, Subject};
use crate::drive::{Course, Mover};
use crate::sim::Area;
use crate::{ActorId, Crowd, CrowdError};

/// People whose places come one frame at a time. They walk as fast as they are moved, and face the way that they go.
pub struct Live {
    followers: Followers,
    /// It has no stage until it has an area, or somebody is there.
    extent: Extent,
    light: Light,
    /// For the next frame: where each is in the world, and any yaw.
    places: Vec<Option<(DVec3, Option<f32>)>>,
    courses: Vec<Option<Course>>,
    /// Of the last frame.
    seconds: f64,
}

impl Live {
    /// Cameras frame the area, which is drawn where there is no set. With none, they frame the first who are placed.
    pub fn new(
        mut followers: Followers,
        set: Option<&Set>,
        area: Option<&Area>,
        light: LightOptions,
    ) -> Result<Self, SceneError> {
        set.iter().try_for_each(|set| followers.add_set(set))?;
        let floor = area.filter(|_| set.is_none()).and_then(floor::of_area);
        floor.iter().try_for_each(|floor| floor.add_to(&mut followers.crowd))?;
        let corners = area.iter().flat_map(|area| area.corners().map(|at| DVec3::new(at.x, area.floor, at.y)));
        let (extent, light) = (followers.extent(0.0).around(corners), Light::new(light, set)?);
        Ok(Self { followers, extent, light, places: Vec::new(), courses: Vec::new(), seconds: 0.0 })
    }

    /// Says where everybody is in the next frame: x and y on the plan, and the floor's height. A track id is a place in the list.
    ///
    /// A NaN is somebody who isn't there. `yaws` has none, or one for each, in radians. There a NaN leaves it to the motion.
    pub fn place(&mut self, places: &[DVec3], yaws: &[f32]) -> Result<(), SceneError> {
        CrowdError::check_count("places", places.len(), crate::limits::ACTORS)?;
        CrowdError::check(yaws.is_empty() || yaws.len() == places.len(), "the yaws", "as many as the places")?;
        CrowdError::check(!yaws.iter().any(|yaw| yaw.is_infinite()), "a yaw", "finite, or NaN")?;
        let is_near = |place: &DVec3| place.is_nan() || place.abs().max_element() <= 1e8;
        CrowdError::check(places.iter().all(is_near), "a place", "within 100,000 km, or NaN")?;
        let in_world = |(index, place): (usize, &DVec3)| {
            let yaw = yaws.get(index).copied().filter(|yaw| !yaw.is_nan());
            (!place.is_nan()).then(|| (place.xzy().with_z(-place.y), yaw))
        };
        self.places = places.iter().enumerate().map(in_world).collect();
        if self.extent.stage.is_none() {
            self.extent = self.extent.around(self.places.iter().flatten().map(|&(position, _)| position));
        }
        Ok(())
    }
}

impl Subject for Live {
    fn direct(&mut self, moment: &Moment) -> Result<(), SceneError> {
        let elapsed = moment.seconds - std::mem::replace(&mut self.seconds, moment.seconds);
        self.courses.resize(self.places.len(), None);
        for (course, place) in self.courses.iter_mut().zip(&self.places) {
            *course = place.map(|(position, yaw)| Course::after(*course, elapsed, position, yaw));
        }
        let mover = |(id, course): (u64, &Option<Course>)| -> Option<Mover> { Some(course.as_ref()?.mover(id)) };
        Ok(self.followers.follow((0..).zip(&self.courses).filter_map(mover))?)
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.followers.crowd
    }

    fn extent(&self) -> Extent {
        self.extent
    }

    fn light(&self) -> Light {
        self.light.clone()
    }

    fn tracks(&self) -> Vec<(ActorId, u32)> {
        let track = |id: u32| Some((self.followers.follower.actor(id.into())?.0, id));
        (0..self.courses.len() as u32).filter_map(track).collect()
    }
}
