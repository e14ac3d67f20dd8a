//! Writes the actors down.

use glam::{DVec3, Vec3};

use super::format::{self, SavedCrowd, Version};
use crate::asset::Transform;
use crate::crowd::actors::appearances::Look;
use crate::crowd::actors::extras::Extras;
use crate::crowd::actors::ramp::Ramp;
use crate::crowd::actors::{Actors, Placement};
use crate::crowd::handles::ACTOR_SERIALS;
use crate::crowd::options::Processor;
use crate::pose::goal::{Goal, HAS_POLE, LEVEL_TIP, LOOSE_TIP};
use crate::pose::record::time_of;
use crate::pose::track::Time;

impl Actors {
    pub(in crate::crowd) fn save(&self) -> SavedCrowd {
        let kinds = Vec::from_iter(self.kinds.in_use().map(|(kind, _)| kind.index as usize));
        let mut playback = self.animator.saver();
        let actor = |slot: u32| {
            let state = &self.table.states[slot as usize];

            format::Actor {
                id: self.table.id(slot),
                kind: kinds.partition_point(|&kind| kind < state.kind.into()) as u8,
                placement: placement(state.placement),
                placed_at: state.placed_at.map(|time| time.since(self.now).0),
                driven: state.driven,
                entry: self.buffered.entry(slot),
                rides: self.table.seat_of(slot).map(|[carrier, .., joint]| (self.table.id(carrier), joint)),
                hidden: state.hidden,
                on_cpu: state.processor.map(|processor| processor == Processor::Cpu),
                playback: playback(slot),
                appearance: unless_default(self.appearance(slot)),
                posing: state.extras.as_ref().and_then(|extras| unless_default(posing(extras, self.now))),
            }
        };
        SavedCrowd {
            version: Version,
            seconds: self.clock.seconds_at(self.now),
            actors: self.table.live().map(actor).collect(),
            kinds: kinds.iter().map(|&kind| self.describe_kind(kind)).collect(),
            free: self.table.free.clone(),
            serial: ACTOR_SERIALS.peek(),
        }
    }

    fn appearance(&self, slot: u32) -> format::Appearance {
        let appearances = &self.table.appearances;
        let Look { tint, paint, dye, colours } = appearances.look(slot);
        let parts = 0..self.kind_of(slot).mesh.parts.len() as u32;
        format::Appearance {
            tint: tint.map(Into::into),
            paint: paint.map(Into::into),
            dye,
            colours: colours.into_iter().map(|(material, colour)| (material, colour.into())).collect(),
            hidden_parts: parts.filter(|&part| appearances.hides(slot, part as usize)).collect(),
            custom: appearances.custom_of(slot).into(),
        }
    }
}

fn unless_default<T: Default + PartialEq>(value: T) -> Option<Box<T>> {
    (value != T::default()).then(|| Box::new(value))
}

fn placement(
    Placement { position, rotation, scale, velocity, spin, on_ground, tilt, tilt_rate }: Placement,
) -> format::Placement {
    let (position, rotation, velocity) = (position.into(), rotation.into(), velocity.into());
    format::Placement { position, rotation, scale, velocity, spin, on_ground, tilt, tilt_rate }
}

fn posing(Extras { goals, pose_override, .. }: &Extras, now: Time) -> format::Posing {
    let ramp = |&Ramp { fade, seconds, request }: &Ramp| format::Ramp {
        since: time_of(fade.since).since(now).0,
        weight: fade.weight,
        goal: fade.goal,
        seconds,
        request,
    };
    let local = |local: &Transform| (local.translation.into(), local.rotation.into(), local.scale.into());
    format::Posing {
        gazes: goals.gazes.iter().map(|(goal, weight)| (gaze(goal), ramp(weight))).collect(),
        reaches: goals.reaches.iter().map(|(goal, weight)| (reach(goal), ramp(weight))).collect(),
        feet: goals.feet.as_ref().map(|(legs, it)| (legs.iter().map(|leg| limb(&leg.goal(0))).collect(), ramp(it))),
        pose: pose_override.pose.as_ref().map(|(pose, weight)| (pose.iter().map(local).collect(), ramp(weight))),
        morphs: (0..).zip(&pose_override.morphs).filter_map(|(morph, weight)| Some((morph, (*weight)?))).collect(),
    }
}

fn point(goal: &Goal, offset: Vec3) -> [f64; 3] {
    (DVec3::from(goal.cell) + offset.as_dvec3()).into()
}

fn gaze(goal: &Goal) -> format::Gaze {
    format::Gaze {
        joints: goal.joints.into_iter().zip(goal.shares).take(goal.links as usize).collect(),
        axis: goal.axis.into(),
        ahead: goal.ahead.into(),
        up: goal.up.into(),
        limits: [goal.yaw_limit, goal.pitch_limit],
        target: point(goal, goal.offset),
    }
}

fn reach(goal: &Goal) -> format::Reach {
    let pole = (goal.form & HAS_POLE != 0).then(|| point(goal, goal.ahead));
    format::Reach { limb: limb(goal), target: point(goal, goal.offset), pole }
}

fn limb(&Goal { joints: [upper, middle, tip, _], axis, form, .. }: &Goal) -> format::Limb {
    let (loose_tip, level_tip) = (form & LOOSE_TIP != 0, form & LEVEL_TIP != 0);
    format::Limb { joints: [upper, middle, tip], hinge: axis.into(), loose_tip, level_tip }
}
