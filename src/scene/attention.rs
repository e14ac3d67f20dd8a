//! People in the plaza look at the camera when it comes near, and some who stand wave at it.

use glam::{DVec3, Quat, Vec3};

use super::{Scene, Subject};
use crate::gpu::readback::Readback;
use crate::graph::{Layer, Play};
use crate::sim::Sighting;
use crate::{ActorId, CrowdError};

/// How near the camera must be to be noticed, in body sizes.
const NEAR: f32 = 5.5;
/// The cosine of the angle from straight ahead within which it is noticed, and within which it is waved at.
const IN_SIGHT: f32 = -0.1;
const IN_FRONT: f32 = 0.4;
/// Who is near is worked out this many times a second.
const SURVEYS: f64 = 4.0;
const FADE: f32 = 0.6;
/// How many of those who could wave do, and for how many seconds.
const WAVERS: f32 = 0.45;
const WAVE: f64 = 2.5;
/// The layer that they wave on. Those who do have graphs with none of their own.
const WAVING: usize = 0;

#[derive(Default)]
pub struct Attention {
    /// Members who look, in order, each with the actor that it had then.
    watchers: Vec<(usize, ActorId)>,
    /// Actors who wave, and until when.
    wavers: Vec<(ActorId, f64)>,
    /// The number of the last survey, counted from time 0, and the walkers that it finds.
    survey: Option<u64>,
    sightings: Option<Readback<Vec<Sighting>>>,
    eye: DVec3,
    /// Whether someone else directs everybody's gaze.
    pub lent: bool,
}

impl Attention {
    /// Its answer won't come from a device that is lost.
    pub fn forget_survey(&mut self) {
        self.sightings = None;
    }
}

/// A member who is near the eye.
struct Noticer {
    index: usize,
    /// The cosine of the angle from its way to the eye.
    facing: f32,
    stands: bool,
}

impl Scene {
    /// It costs the host as much as the few who are near the eye, however large the plaza is.
    pub(super) fn attend(&mut self, eye: DVec3, seconds: f64) -> Result<(), CrowdError> {
        let moved = std::mem::replace(&mut self.attention.eye, eye) != eye;
        for (actor, _) in self.attention.wavers.extract_if(.., |&mut (_, until)| until <= seconds) {
            // It may have left the crowd.
            self.crowd.actor(actor).map_or(Ok(()), |mut actor| actor.clear_layer(WAVING, FADE).map(drop))?;
        }
        if self.attention.lent {
            return Ok(());
        }
        let near = self.survey(seconds);
        if !moved && near.is_none() {
            return Ok(());
        }
        let mut watchers = std::mem::take(&mut self.attention.watchers);
        watchers.retain(|&(index, actor)| self.members.get(index).is_some_and(|member| member.actor == actor));
        if let Some(near) = near {
            for &(index, _) in
                watchers.iter().filter(|(index, _)| near.binary_search_by_key(index, |it| it.index).is_err())
            {
                self.look(index, 0.0)?;
            }
            for noticer in near.iter().filter(|it| watchers.binary_search_by_key(&it.index, |each| each.0).is_err()) {
                self.greet(noticer, seconds)?;
            }
            watchers = near.into_iter().map(|it| (it.index, self.members[it.index].actor)).collect();
        }
        let looked = watchers.iter().try_for_each(|&(index, _)| self.look(index, 1.0));
        self.attention.watchers = watchers;
        looked
    }

    /// The members who are near the eye and don't have their backs to it, whenever a survey has found them.
    fn survey(&mut self, seconds: f64) -> Option<Vec<Noticer>> {
        let (survey, eye, range) = (Some((seconds * SURVEYS) as u64), self.attention.eye, NEAR * self.extent().size);
        let answer = self.attention.sightings.as_mut().and_then(Readback::try_take);
        self.attention.sightings.take_if(|_| answer.is_some());
        let is_due =
            self.attention.sightings.is_none() && std::mem::replace(&mut self.attention.survey, survey) != survey;
        let notice = |index: usize, position: DVec3, yaw: f32, speed: f32| {
            let towards = (eye - position).with_y(0.0).normalize_or_zero().as_vec3();
            let facing = (Quat::from_rotation_y(yaw) * Vec3::Z).dot(towards);
            let sees = index < self.members.len() && !self.lent.contains(&index) && facing > IN_SIGHT;
            (sees && position.distance(eye) < range.into()).then_some(Noticer { index, facing, stands: speed == 0.0 })
        };
        let Some(walking) = &self.walking else {
            // Members run from the middle outwards, but a ring's are in no order, so the search goes further out.
            let out = eye.with_y(0.0).length() as f32;
            let [first, end] =
                [out - range, out + 1.5 * range].map(|out| self.members.partition_point(|m| m.reach < out));
            let stander = |index: usize| notice(index, self.spots[index].position, self.spots[index].yaw, 0.0);
            return is_due.then(|| (first..end).filter_map(stander).collect());
        };
        let walker =
            |it: Sighting| notice(walking.members[it.walker as usize], it.position, it.yaw, it.velocity.length());
        let near = answer.and_then(Result::ok).map(|found| found.into_iter().filter_map(walker).collect());
        if is_due {
            self.attention.sightings = Some(walking.near(self.crowd.pipelines(), eye, range));
        }
        near
    }

    fn look(&mut self, index: usize, weight: f32) -> Result<(), CrowdError> {
        let member = self.members[index];
        let Some(gaze) = &self.roles[member.role].gaze else { return Ok(()) };
        self.crowd.actor(member.actor)?.look_at(gaze, self.attention.eye, weight, FADE).map(drop)
    }

    fn greet(&mut self, &Noticer { index, facing, stands }: &Noticer, seconds: f64) -> Result<(), CrowdError> {
        let (member, mut dice) = (self.members[index], self.dice(index).fork().fork());
        if let Some((clip, mask)) =
            self.roles[member.role].wave.filter(|_| stands && dice.f32() < WAVERS && facing > IN_FRONT)
        {
            self.crowd.actor(member.actor)?.layer(WAVING, Layer::replace(Play::new(clip)).mask(mask), FADE)?;
            self.attention.wavers.push((member.actor, seconds + WAVE + dice.f64()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::offscreen::Gpu;
    use crate::scene::{Casting, Model, SceneOptions};

    #[test]
    fn heads_turn_to_a_near_camera_and_back_some_wave_and_nobody_is_in_step() {
        let (gpu, casting) = (Gpu::headless().unwrap(), Casting { built_in: true, ..Casting::default() });
        let person = Model::cast(String::new(), crate::people().remove(0), &casting).unwrap();
        let mut scene =
            Scene::new(&gpu.pipelines, &[person], SceneOptions { actors: Some(300), ..SceneOptions::default() })
                .unwrap();
        let (near, far, mut tenths) = (DVec3::new(2.0, 1.7, 12.0), DVec3::new(2.0, 1.7, 500.0), 0..);
        // How many of those around the near eye have their heads turned to it and their bodies not, and how many wave.
        let mut after_a_second = |scene: &mut Scene, eye| {
            for seconds in tenths.by_ref().take(10).map(|tenth| f64::from(tenth) / 10.0) {
                let mut encoder = gpu.encoder();
                scene.advance(seconds).unwrap();
                scene.attend(eye, seconds).unwrap();
                scene.recall();
                scene.crowd.update(&mut encoder, seconds, &[]).unwrap();
                gpu.finish(encoder.finish()).unwrap();
            }
            let (role, mut counts) = (&scene.roles[0], [0; 2]);
            let (skeleton, (head, axis)) =
                (&scene.crowd.character(role.kind).unwrap().skeleton, role.gaze.as_ref().unwrap().eye());
            for member in &scene.members {
                let placement = scene.crowd.placement(member.actor).unwrap();
                let towards = placement.rotation.inverse() * (near - placement.position).with_y(0.0).as_vec3();
                let looks =
                    skeleton.to_model_space(&scene.crowd.pose(member.actor).unwrap())[head].transform_vector3(axis);
                if towards.length() < 9.0 {
                    counts[0] += u32::from(towards.angle_between(Vec3::Z) > 0.6 && towards.angle_between(looks) < 0.2);
                    counts[1] +=
                        u32::from(scene.crowd.status(member.actor).unwrap().tracks.iter().any(|it| it.layer.is_some()));
                }
            }
            counts
        };
        let [looking, waving] = after_a_second(&mut scene, near);
        let [still_looking, _] = after_a_second(&mut scene, far);
        assert!(
            looking >= 5 && waving >= 2 && still_looking == 0,
            "{looking} look, {waving} wave, then {still_looking}"
        );

        let phase = |member: &super::super::Member| {
            let heaviest = scene
                .crowd
                .actors
                .tracks_of(member.actor)
                .into_iter()
                .max_by(|a, b| a.weight.total_cmp(&b.weight))
                .unwrap();
            heaviest.phase / (u32::MAX / 20 + 1)
        };
        assert_eq!(scene.members.iter().map(phase).collect::<HashSet<_>>().len(), 20);
    }
}
