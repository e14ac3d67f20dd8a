//! How long a blend of two gaits really strides. Legs swing on arcs, so it isn't the mean of the two strides.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::hull::Corners;
use super::space::Point;
use crate::asset::{Character, Transform};
use crate::pose::affine::mix_transforms;
use crate::pose::gait::Walker;
use crate::pose::root_motion::in_place;
use crate::pose::track::ONE;

/// Spans between the blends that are measured, from one gait to another.
const SPANS: usize = 24;
/// Poses in a stride.
const FRAMES: usize = 96;

/// For pairs of samples, the measured stride over the mean stride, at the weights of [`weight_of`].
#[derive(Debug, Default)]
pub(super) struct Strides(Vec<([usize; 2], [f32; SPANS + 1])>);

impl Strides {
    pub fn measure(character: &Character, walker: &Walker, points: &[Point], edges: &[[usize; 2]]) -> Self {
        let cycles: Vec<_> = points.iter().map(|point| Cycle::new(character, point)).collect();
        let measure = |&[a, b]: &[usize; 2]| Some(([a, b], reaches(walker, cycles[a].as_ref()?, cycles[b].as_ref()?)));
        Self(edges.iter().filter_map(measure).collect())
    }

    /// The ratio for weights in the pose, of which the gaits have some sum. Each pair counts as much as it weighs.
    pub fn reach(&self, corners: &Corners, sum: f32) -> f32 {
        let weight = |point| corners.iter().filter(|corner| corner.0 == point).map(|corner| corner.1).sum::<f32>();
        let pairs = self.0.iter().map(|([a, b], reaches)| (weight(*a), weight(*b), reaches));
        let changes = pairs.filter(|&(a, b, _)| a > 0.0 && b > 0.0).map(|(a, b, reaches)| {
            let place = b.sqrt().atan2(a.sqrt()) / FRAC_PI_2 * SPANS as f32;
            let index = (place as usize).min(SPANS - 1);
            let reach = reaches[index] + (reaches[index + 1] - reaches[index]) * (place - index as f32);
            (reach - 1.0) * ((a + b) / sum).powi(2)
        });
        1.0 + changes.sum::<f32>()
    }
}

/// One stride of a gait, in place, from mid-stance to mid-stance.
struct Cycle {
    poses: Vec<Vec<Transform>>,
    /// The ground that it covers.
    stride: Vec2,
}

impl Cycle {
    /// `None` unless the feet show a steady gait.
    fn new(character: &Character, point: &Point) -> Option<Self> {
        let gait = point.gait.filter(|gait| gait.steady && point.in_step)?;
        let clip = in_place(character, &character.clips[point.clip]);
        let pose = |frame: usize| {
            let phase = f64::from(point.phase((frame as f64 / FRAMES as f64 * ONE) as u32)) / ONE;
            character.source_pose(&clip, f64::from(clip.start) + phase * f64::from(point.seconds)).0
        };
        let stride = gait.velocity * point.rate.signum() * point.seconds / point.strides as f32;
        Some(Self { poses: (0..=FRAMES).map(pose).collect(), stride })
    }
}

/// Closer together near the ends, where a little of another gait changes most about when the feet are down.
fn weight_of(span: usize) -> f32 {
    (span as f32 / SPANS as f32 * FRAC_PI_2).sin().powi(2)
}

fn reaches(walker: &Walker, from: &Cycle, to: &Cycle) -> [f32; SPANS + 1] {
    std::array::from_fn(|span| {
        if span == 0 || span == SPANS {
            return 1.0;
        }
        let weight = weight_of(span);
        let blend = |(a, b)| mix_transforms(a, b, weight);
        let poses = from.poses.iter().zip(&to.poses).map(|(a, b)| a.iter().zip(b).map(blend).collect());
        let measured = walker.steps(poses, 1.0).map(|gait| gait.mean_speed);
        let reach = measured.map(|stride| stride / from.stride.lerp(to.stride, weight).length());
        reach.filter(|reach| reach.is_finite()).map_or(1.0, |reach| reach.clamp(0.6, 1.6))
    })
}
