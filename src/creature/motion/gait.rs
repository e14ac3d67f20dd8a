//! The paths of the feet, for any number of legs and any direction.

use glam::Vec3;

use super::{Pose, Step, curve, ease, repeat};
use crate::asset::{Clip, ClipEvent};
use crate::creature::rig::Rig;

/// Keys in a cycle.
const KEYS: usize = 40;

#[derive(Clone, Debug)]
pub struct Gait {
    /// The length of a cycle.
    pub seconds: f32,
    /// The body's, over the ground. The clip is in place, so a planted foot moves the other way.
    pub velocity: Vec3,
    /// The share of a cycle for which a foot is planted.
    pub duty: f32,
    /// The phase at which each leg lands, from 0 to 1.
    pub landings: Vec<f32>,
    /// How high a foot is a third and two thirds of the way through its swing.
    pub lift: [f32; 2],
    /// A foot's pitch as it lands, as it leaves, and early in its swing.
    pub roll: [f32; 3],
    /// Where a left foot is half way through its stance, from its rest position. A right foot mirrors it.
    pub centre: Vec3,
    /// How far the toes point outwards.
    pub splay: f32,
}

impl Gait {
    /// A looping clip with a footstep for each landing. `body` moves all but the legs, given the phase.
    pub fn clip(&self, name: &str, rig: &Rig, body: impl Fn(&mut Pose, f32)) -> Clip {
        let mut clip = repeat(name, rig, self.seconds, KEYS, |pose, phase| {
            for (leg, (step, landing)) in pose.steps.iter_mut().zip(&self.landings).enumerate() {
                *step = self.step((phase - landing).rem_euclid(1.0), if leg % 2 == 0 { 1.0 } else { -1.0 });
            }
            body(pose, phase);
        });
        let mut times: Vec<f32> = self.landings.iter().map(|landing| landing * self.seconds).collect();
        times.sort_by(f32::total_cmp);
        times.dedup_by(|a, b| (*a - *b).abs() < 1e-3);
        clip.events = times.into_iter().map(|time| ClipEvent { name: "footstep".into(), time }).collect();
        clip
    }

    /// A foot, at a phase that is counted from its landing.
    fn step(&self, phase: f32, side: f32) -> Step {
        let Self { duty, lift, roll: [landing, leaving, trailing], .. } = *self;
        let swing = ((phase - duty) / (1.0 - duty)).max(0.0);
        // The foot rides the ground all the time, and gains one stride on it while it is in the air.
        let travel = self.velocity * self.seconds * (0.5 * duty - phase + ease(swing));
        let height =
            curve(&[(-0.1, -lift[0]), (0.0, 0.0), (0.33, lift[0]), (0.7, lift[1]), (1.0, 0.0), (1.1, -lift[1])], swing);
        let airborne = |share: f32| duty + share * (1.0 - duty);
        let stance =
            [(0.0, landing), (0.22 * duty, 0.0), (0.5 * duty, 0.0), (0.8 * duty, 0.33 * leaving), (duty, leaving)];
        let flight = [(airborne(0.16), trailing), (airborne(0.62), 0.2 * trailing), (airborne(0.93), landing)];
        Step {
            offset: self.centre.with_x(self.centre.x * side) + travel + Vec3::Y * height,
            pitch: curve(&[&stance[..], &flight].concat(), phase),
            point: ease(swing / 0.4),
            yaw: self.splay * side,
            // The keys on either side of the stance count too, because the foot is interpolated from them.
            planted: phase <= duty + 1.0 / KEYS as f32 || phase >= 1.0 - 0.99 / KEYS as f32,
        }
    }
}
