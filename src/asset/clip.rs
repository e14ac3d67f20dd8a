//! Animation as its source gives it: keys at their own times.

use glam::{Quat, Vec4};

use super::Transform;

/// What a channel moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// Of this joint, in a value's x, y and z.
    Translation(usize),
    /// Of this joint, as a unit quaternion.
    Rotation(usize),
    /// Of this joint, in a value's x, y and z.
    Scale(usize),
    /// The weight of this morph, in a value's x.
    Morph(usize),
}

impl Target {
    /// The joint that is moved. `None` for a morph.
    pub fn joint(self) -> Option<usize> {
        match self {
            Self::Translation(joint) | Self::Rotation(joint) | Self::Scale(joint) => Some(joint),
            Self::Morph(_) => None,
        }
    }
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// A key holds until the next.
    Step,
    /// In a straight line. A rotation turns at a steady rate, the short way.
    Linear,
    /// On a Hermite spline. Each key has three values: the slope in, the value, and the slope out, per second.
    Cubic,
}

impl Interpolation {
    /// How many values a key has.
    pub(crate) fn width(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// The keys of one property.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// What it moves.
    pub target: Target,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// Seconds, never decreasing. Two keys at one time make a jump. There is at least one key.
    pub times: Vec<f32>,
    /// One for each time, or three where the keys are cubic.
    pub values: Vec<Vec4>,
}

impl Channel {
    /// The value at a time. The first and the last key hold beyond their times.
    pub(crate) fn sample(&self, time: f64) -> Vec4 {
        self.between(self.times.partition_point(|&key| f64::from(key) <= time), time)
    }

    /// The value just before a time, which differs from [`Self::sample`] where the channel jumps.
    pub(crate) fn sample_before(&self, time: f64) -> Vec4 {
        self.between(self.times.partition_point(|&key| f64::from(key) < time), time)
    }

    /// Whether it has keys, and the values for them.
    pub(crate) fn is_whole(&self) -> bool {
        !self.times.is_empty() && self.values.len() == self.interpolation.width() * self.times.len()
    }

    /// The value at a key.
    pub(crate) fn key(&self, index: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::Cubic { 3 * index + 1 } else { index }]
    }

    /// The value at each key, without a spline's slopes.
    pub(crate) fn keys_mut(&mut self) -> impl Iterator<Item = &mut Vec4> {
        let width = self.interpolation.width();
        self.values.iter_mut().skip(width / 2).step_by(width)
    }

    /// Whether it holds one value throughout, but for rounding.
    pub(crate) fn is_constant(&self) -> bool {
        self.stays_at(self.key(0))
    }

    /// Whether it holds this value throughout, but for rounding.
    pub(crate) fn stays_at(&self, value: Vec4) -> bool {
        self.stays_near(value, 1e-6 * value.length())
    }

    pub(crate) fn stays_near(&self, value: Vec4, tolerance: f32) -> bool {
        let turns = matches!(self.target, Target::Rotation(_));
        let near = |key: Vec4| key.distance(value) <= tolerance || turns && key.distance(-value) <= tolerance;
        let flat = |key: &[Vec4; 3]| key[0] == Vec4::ZERO && key[2] == Vec4::ZERO;
        (0..self.times.len()).all(|key| near(self.key(key)))
            && (self.interpolation != Interpolation::Cubic || self.values.as_chunks().0.iter().all(flat))
    }

    /// Writes its value at a time into its joint's transform. A morph's changes nothing.
    pub(crate) fn apply(&self, time: f64, local: &mut Transform) {
        let value = self.sample(time);
        match self.target {
            Target::Translation(_) => local.translation = value.truncate(),
            Target::Rotation(_) => local.rotation = Quat::from_vec4(value),
            Target::Scale(_) => local.scale = value.truncate(),
            Target::Morph(_) => {}
        }
    }

    /// The value at a time that lies between key `next` and the one before it.
    fn between(&self, next: usize, time: f64) -> Vec4 {
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let (from, to) = (self.key(next - 1), self.key(next));
        let start = f64::from(self.times[next - 1]);
        let seconds = f64::from(self.times[next]) - start;
        let t = ((time - start) / seconds) as f32;
        let turns = matches!(self.target, Target::Rotation(_));
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if turns => Quat::from_vec4(from).slerp(Quat::from_vec4(to), t).normalize().into(),
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let bulge = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t) * seconds as f32);
                let value = from.lerp(to, t * t * (3.0 - 2.0 * t)) + bulge;
                if turns { value.normalize_or(from) } else { value }
            }
        }
    }
}

/// A named moment in a clip, such as a footstep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What happens.
    pub name: String,
    /// On the clip's own time axis, from its start to its end.
    pub time: f32,
}

impl ClipEvent {
    /// An event of a name, at a time.
    pub fn new(name: impl Into<String>, time: f32) -> Self {
        Self { name: name.into(), time }
    }
}

/// One animation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// As the file gives it. Not always unique.
    pub name: String,
    /// Where playing begins, in seconds on the keys' time axis.
    pub start: f32,
    /// Where playing ends or loops.
    pub end: f32,
    /// At most one for each target.
    pub channels: Vec<Channel>,
    /// In any order.
    pub events: Vec<ClipEvent>,
    /// The ground speed that it had before its travel was taken out. With none, the speed is measured from its feet.
    pub speed: Option<f32>,
}

impl Clip {
    /// A clip that plays from its first key to its last.
    ///
    /// A channel with a single key holds at all times, so its time counts only if no channel has more.
    pub fn new(name: impl Into<String>, channels: Vec<Channel>) -> Self {
        let range = |least_keys: usize| {
            let counted = channels.iter().filter(|channel| channel.times.len() >= least_keys);
            counted
                .map(|channel| (channel.times[0], channel.times[channel.times.len() - 1]))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        };
        let (start, end) = range(2).or_else(|| range(1)).unwrap_or_default();
        Self { name: name.into(), start, end, channels, events: Vec::new(), speed: None }
    }

    /// The length. It is 0 for a clip that is a single pose.
    pub fn seconds(&self) -> f32 {
        self.end - self.start
    }

    /// False for a clip that only holds one pose.
    pub fn moves(&self) -> bool {
        self.channels.iter().any(|channel| channel.is_whole() && !channel.stays_near(channel.key(0), 1e-4))
    }

    /// Writes the source keys' values at a time over a pose and its morph weights. What has no channel is left alone.
    pub(crate) fn apply(&self, time: f64, pose: &mut [Transform], morphs: &mut [f32]) {
        let time = time.max(self.start.into()).min(self.end.into());
        for channel in self.channels.iter().filter(|channel| channel.is_whole()) {
            if let Some(local) = channel.target.joint().and_then(|joint| pose.get_mut(joint)) {
                channel.apply(time, local);
            } else if let Target::Morph(morph) = channel.target
                && let Some(weight) = morphs.get_mut(morph)
            {
                *weight = channel.sample(time).x;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(interpolation: Interpolation, times: &[f32], values: &[f32]) -> Channel {
        let values = values.iter().map(|&x| Vec4::X * x).collect();
        Channel { target: Target::Translation(0), interpolation, times: times.to_vec(), values }
    }

    #[test]
    fn a_step_changes_at_its_key_and_not_before() {
        let steps = channel(Interpolation::Step, &[1.0, 2.0], &[5.0, 7.0]);
        assert_eq!([0.0, 1.999, 2.0, 9.0].map(|time| steps.sample(time).x), [5.0, 5.0, 7.0, 7.0]);
        assert_eq!(steps.sample_before(2.0).x, 5.0);
    }

    #[test]
    fn cubic_keys_with_the_right_slopes_reproduce_a_cubic() {
        // t³ has the value 1 and the slope 3 at t = 1, and 27 and 27 at t = 3.
        let cubic = channel(Interpolation::Cubic, &[1.0, 3.0], &[0.0, 1.0, 3.0, 27.0, 27.0, 0.0]);
        assert!((cubic.sample(1.5).x - 3.375).abs() < 1e-5);
    }

    #[test]
    fn a_single_key_at_zero_adds_no_pause_to_a_late_clip() {
        let late = channel(Interpolation::Linear, &[10.0, 12.0], &[0.0, 1.0]);
        let clip = Clip::new("late", vec![channel(Interpolation::Linear, &[0.0], &[1.0]), late]);
        assert_eq!((clip.start, clip.seconds()), (10.0, 2.0));
    }
}
