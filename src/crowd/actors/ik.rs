//! Look-at, IK and planted feet: what a caller asks for.

use glam::{DVec3, Vec3};

use super::actor_mut::ActorMut;
use super::goals::steer;
use super::placement::check_position;
use super::ramp::Ramp;
use crate::crowd::limits;
use crate::error::CrowdError;
use crate::pose::chains::{Gaze, Limb};
use crate::pose::goal::{Goal, HAS_POLE};
use crate::pose::record::split_position;

/// Bends a limb so that its tip reaches a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct TwoBoneIk {
    /// World space. Out of reach, the limb straightens towards it.
    pub target: DVec3,
    /// World space. The middle joint points this way. With none, the limb bends as the clips bend it.
    pub pole: Option<DVec3>,
    /// From 0, the animated pose, to 1, fully solved.
    pub weight: f32,
}

impl TwoBoneIk {
    /// Fully solved, with no pole.
    pub fn to(target: impl Into<DVec3>) -> Self {
        Self { target: target.into(), pole: None, weight: 1.0 }
    }

    /// Sets the pole.
    pub fn pole(self, pole: impl Into<DVec3>) -> Self {
        Self { pole: Some(pole.into()), ..self }
    }

    /// Sets the weight.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

impl ActorMut<'_> {
    /// Turns a chain towards a point in the world. The point moves at once, and the weight, from 0 to 1, fades.
    ///
    /// A weight of 0 ends it, as [`Self::stop_looking`] does. An actor can aim 2 chains at once, and they apply in the
    /// order of their first calls.
    pub fn look_at(
        &mut self,
        gaze: &Gaze,
        target: impl Into<DVec3>,
        weight: f32,
        fade: f32,
    ) -> Result<&mut Self, CrowdError> {
        let target = target.into();
        check_position(target, "a target")?;
        Ramp::check(weight, fade)?;
        CrowdError::check(gaze.is_sound(), "a gaze's axis, limits and shares", "finite, and not negative")?;
        CrowdError::check_handle(gaze.fits(&self.actors.kind_of(self.slot).character), "gaze")?;
        let (cell, offset) = split_position(target);
        let gazes = &mut self.extras().goals.gazes;
        steer(gazes, Goal { cell, offset, ..gaze.goal() }, "gazes", limits::GAZES)?.request(weight, fade);
        Ok(self)
    }

    /// Fades out all its gazes.
    pub fn stop_looking(&mut self, fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(0.0, fade)?;
        self.extras().goals.gazes.iter_mut().for_each(|(_, ramp)| ramp.request(0.0, fade));
        Ok(self)
    }

    /// Bends a limb towards a point in the world. The point moves at once, and the weight fades.
    ///
    /// A weight of 0 ends it, as [`Self::stop_reaching`] does. An actor can reach with 4 limbs at once.
    pub fn reach(&mut self, limb: &Limb, ik: TwoBoneIk, fade: f32) -> Result<&mut Self, CrowdError> {
        check_position(ik.target, "a target")?;
        ik.pole.map_or(Ok(()), |pole| check_position(pole, "a pole"))?;
        Ramp::check(ik.weight, fade)?;
        self.check_limb(limb)?;
        let (cell, offset) = split_position(ik.target);
        let ahead = ik.pole.map_or(Vec3::ZERO, |pole| (pole - cell.as_dvec3()).as_vec3());
        let goal = Goal { cell, offset, ahead, ..limb.goal(if ik.pole.is_some() { HAS_POLE } else { 0 }) };
        steer(&mut self.extras().goals.reaches, goal, "reaches", limits::REACHES)?.request(ik.weight, fade);
        Ok(self)
    }

    /// Fades out all its reaches.
    pub fn stop_reaching(&mut self, fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(0.0, fade)?;
        self.extras().goals.reaches.iter_mut().for_each(|(_, ramp)| ramp.request(0.0, fade));
        Ok(self)
    }

    /// Keeps some legs' feet on [the crowd's ground](crate::Crowd::set_ground), as the clips keep them on a level floor.
    ///
    /// The pelvis drops so that the lowest foot reaches. The weight, from 0 to 1, fades, and 0 ends it.
    pub fn plant_feet(&mut self, legs: &[Limb], weight: f32, fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(weight, fade)?;
        CrowdError::check_count("legs", legs.len(), limits::LEGS)?;
        legs.iter().try_for_each(|leg| self.check_limb(leg))?;
        let (planted, ramp) = self.extras().goals.feet.get_or_insert_default();
        legs.clone_into(planted);
        ramp.request(weight, fade);
        Ok(self)
    }

    fn check_limb(&self, limb: &Limb) -> Result<(), CrowdError> {
        CrowdError::check_handle(limb.fits(&self.actors.kind_of(self.slot).character), "limb")
    }
}
