//! What the page asks of a crowd.

use serde::Serialize;
use throng::glam::{DAffine3, DMat4, DVec3};
use throng::{ActorId, JointId, Readback};
use throng_web::{Thrown, write};
use wasm_bindgen::prelude::*;

use crate::Crowd;
use crate::columns::{actor, handle};

#[derive(Serialize)]
struct Hit<'a> {
    actor: f64,
    joint: &'a str,
    distance: f64,
}

#[derive(Serialize)]
struct Event<'a> {
    actor: f64,
    name: &'a str,
    clip: &'a str,
    seconds: f64,
    weight: f32,
}

/// Joints on their way from the GPU.
#[wasm_bindgen]
pub struct Reading(Readback<Vec<DAffine3>>);

#[wasm_bindgen]
impl Reading {
    /// Once they have come.
    pub fn take(&mut self) -> Thrown<Option<Vec<f64>>> {
        Ok(self.0.try_take().transpose()?.map(matrices))
    }
}

fn matrices(transforms: Vec<DAffine3>) -> Vec<f64> {
    transforms.into_iter().flat_map(|transform| DMat4::from(transform).to_cols_array()).collect()
}

#[wasm_bindgen]
impl Crowd {
    /// The nearest hit, if there is any.
    pub fn pick(&self, origin: JsValue, direction: JsValue) -> Thrown<JsValue> {
        let [origin, direction] = [point(origin)?, point(direction)?];
        let Some(hit) = self.crowd.cast_ray(origin, direction.as_vec3(), |_| true) else { return Ok(JsValue::NULL) };
        let joints = &self.crowd.character(self.crowd.actor_kind(hit.actor)?)?.skeleton.joints;
        write(&Hit { actor: handle(hit.actor), joint: &joints[hit.joint.index()].name, distance: hit.distance })
    }

    /// Between two corners.
    #[wasm_bindgen(js_name = actorsInBox)]
    pub fn actors_in_box(&self, min: JsValue, max: JsValue) -> Thrown<Vec<f64>> {
        Ok(self.crowd.actors_in_box(point(min)?, point(max)?).into_iter().map(handle).collect())
    }

    /// Three numbers for each.
    pub fn positions(&self, actors: &[f64]) -> Thrown<Vec<f64>> {
        let position = |&handle| Ok(self.crowd.placement(actor(handle)?)?.position.to_array());
        Ok(actors.iter().map(position).collect::<Thrown<Vec<_>>>()?.into_flattened())
    }

    /// As the CPU twin has them.
    pub fn joints(&self, actors: &[f64], name: &str) -> Thrown<Vec<f64>> {
        let pairs = self.pairs(actors, name)?.into_iter();
        Ok(matrices(pairs.map(|(actor, joint)| self.crowd.joint_transform(actor, joint)).collect::<Result<_, _>>()?))
    }

    /// As the GPU has them after the next update.
    #[wasm_bindgen(js_name = readJoints)]
    pub fn read_joints(&mut self, actors: &[f64], name: &str) -> Thrown<Reading> {
        Ok(Reading(self.crowd.read_joints(&self.pairs(actors, name)?)?))
    }

    /// Those of the last update.
    pub fn events(&self) -> Thrown<JsValue> {
        let events = self.crowd.events().iter().filter_map(|event| {
            let character = self.crowd.character(self.crowd.actor_kind(event.actor).ok()?).ok()?;
            let (clip, seconds, weight) = (&character.clips[event.clip.index()].name, event.seconds, event.weight);
            Some(Event { actor: handle(event.actor), name: &event.name, clip, seconds, weight })
        });
        write(&Vec::from_iter(events))
    }

    fn pairs(&self, actors: &[f64], name: &str) -> Thrown<Vec<(ActorId, JointId)>> {
        let pair = |&handle| {
            let actor = actor(handle)?;
            Ok((actor, self.crowd.joint(self.crowd.actor_kind(actor)?, name)?))
        };
        actors.iter().map(pair).collect()
    }
}

pub fn point(object: JsValue) -> Thrown<DVec3> {
    throng_web::read::<[f64; 3]>(object).map(DVec3::from)
}
