//! Divides what is seen of a character into pieces that each move with one bone and are shaped like an ellipsoid.
//!
//! It starts from small clusters, and merges the two that lose least by it, as Runnalls reduces a mixture of Gaussians.

use std::collections::BTreeMap;

use glam::{Affine3A, DMat3, DVec3, Mat3, Vec3};

use crate::bake::levels::model::{Model, POSES};
use crate::bake::levels::views::{Sample, Views};
use crate::bake::splats::speck::factor;

/// About how many clusters it starts from.
const CLUSTERS: usize = 48;
/// In unit space. Less thickness than this counts for nothing, so a limb isn't taken apart into its flat sides.
const BLUR: f64 = 1.0 / 50.0;
/// An ellipsoid's ends taper, so it must be this much longer than a limb to meet the next.
const OVERLAP: f32 = 1.05;

pub(super) struct Piece<'a> {
    pub binding: usize,
    /// From the unit sphere to that bind space. Its Y is its longest axis.
    pub shape: Affine3A,
    pub samples: Vec<&'a Sample>,
}

/// Sums over some points. A pose may take those far from the origin, so floats would be too coarse.
#[derive(Clone, Copy)]
struct Moments {
    count: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    const NONE: Self = Self { count: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    fn and(self, other: Self) -> Self {
        Self { count: self.count + other.count, first: self.first + other.first, second: self.second + other.second }
    }

    fn moved(self, by: Affine3A) -> Self {
        let (turn, shift) = (by.matrix3.as_dmat3(), by.translation.as_dvec3());
        let (turned, first) = (turn * self.first, turn * self.first + shift * self.count);
        let second = turn * self.second * turn.transpose() + outer(turned, shift) + outer(shift, first);
        Self { count: self.count, first, second }
    }

    fn covariance(self) -> DMat3 {
        (self.second - outer(self.first, self.first) / self.count) / self.count
    }

    /// How unlikely the points are under their own Gaussian, but for a constant. It is infinite for a bone of no size.
    fn cost(self) -> f64 {
        let cost = self.count
            * (0.5 * (self.covariance() + DMat3::IDENTITY * BLUR * BLUR).determinant().ln() - self.count.ln());
        if cost.is_finite() { cost } else { f64::INFINITY }
    }
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

struct Cluster<'a> {
    samples: Vec<&'a Sample>,
    /// For each bone that may carry it: its points as they would be at rest, if that bone had taken them there.
    by_bone: Vec<Moments>,
    bone: usize,
    cost: f64,
}

/// There are at most `most`.
pub(super) fn gather<'a>(model: &Model, views: &'a Views, most: usize) -> Vec<Piece<'a>> {
    let seeds = seeds(views.poses.iter().flatten().flat_map(|view| &view.samples).collect());
    let to_rest = |&(binding, _): &(usize, _)| {
        Vec::from_iter(model.poses.iter().map(|it| model.rest[binding] * it[binding].inverse()))
    };
    let (bindings, to_rest) =
        (Vec::from_iter(seeds.iter().map(|seed| seed.0)), Vec::from_iter(seeds.iter().map(to_rest)));
    let cluster = |(bone, (_, samples)): (usize, (usize, Vec<&'a Sample>))| {
        let mut by_pose = [Moments::NONE; POSES];
        for sample in &samples {
            let (pose, posed) = (sample.pose, sample.posed.as_dvec3());
            by_pose[pose] = by_pose[pose].and(Moments { count: 1.0, first: posed, second: outer(posed, posed) });
        }
        let carried = |to_rest: &Vec<Affine3A>| {
            let seen = by_pose.iter().zip(to_rest).filter(|(moments, _)| moments.count > 0.0);
            seen.fold(Moments::NONE, |sum, (moments, &to_rest)| sum.and(moments.moved(to_rest)))
        };
        let by_bone = Vec::from_iter(to_rest.iter().map(carried));
        Cluster { samples, cost: by_bone[bone].cost(), by_bone, bone }
    };
    let clusters =
        merge(seeds.into_iter().enumerate().map(cluster).filter(|it| it.cost.is_finite()).enumerate().collect(), most);
    let piece = |Cluster { samples, by_bone, bone, .. }| {
        let shape = model.rest[bindings[bone]].inverse() * ellipsoid(by_bone[bone])?;
        shape.is_finite().then_some(Piece { binding: bindings[bone], shape, samples })
    };
    clusters.into_values().filter_map(piece).collect()
}

/// The samples of each binding, halved until they are few. Those of a binding that is hardly seen join the nearest.
fn seeds(samples: Vec<&Sample>) -> Vec<(usize, Vec<&Sample>)> {
    let (enough, mut by_binding) = (samples.len() / CLUSTERS, BTreeMap::<usize, Vec<&Sample>>::new());
    samples.into_iter().for_each(|sample| by_binding.entry(sample.binding).or_default().push(sample));
    let mut waiting = Vec::from_iter(by_binding);
    waiting.sort_by_key(|(_, samples)| std::cmp::Reverse(samples.len()));
    let seen = waiting.partition_point(|(_, samples)| 8 * samples.len() > enough).max(CLUSTERS / 4).min(waiting.len());
    let (rare, mut seeds) = (waiting.split_off(seen.min(2 * CLUSTERS)), Vec::new());
    while let Some((binding, mut samples)) = waiting.pop() {
        if samples.len() <= (2 * enough).max(16) {
            seeds.push((binding, samples));
            continue;
        }
        let (low, high) =
            samples.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.rest), high.max(it.rest)));
        let (axis, half) = ((high - low).max_position(), samples.len() / 2);
        samples.select_nth_unstable_by(half, |a, b| a.rest[axis].total_cmp(&b.rest[axis]));
        waiting.extend([(binding, samples.split_off(half)), (binding, samples)]);
    }
    let middle = |samples: &[&Sample]| samples.iter().map(|it| it.rest).sum::<Vec3>() / samples.len() as f32;
    let middles = Vec::from_iter(seeds.iter().map(|(_, samples)| middle(samples)));
    for (_, samples) in rare {
        let own = middle(&samples);
        let nearest = (0..seeds.len()).min_by(|&a, &b| middles[a].distance(own).total_cmp(&middles[b].distance(own)));
        seeds[nearest.unwrap_or(0)].1.extend(samples);
    }
    seeds
}

/// Until there are at most `most`, and another merger would lose something.
fn merge(mut clusters: BTreeMap<usize, Cluster>, most: usize) -> BTreeMap<usize, Cluster> {
    // Each has what it loses, its two clusters, and the bone that then carries them.
    let mergers_of = |clusters: &BTreeMap<usize, Cluster>, pair: [usize; 2]| {
        let [a, b] = pair.map(|number| &clusters[&number]);
        [a.bone, b.bone].map(|bone| (a.by_bone[bone].and(b.by_bone[bone]).cost() - a.cost - b.cost, pair, bone))
    };
    let pairs = (0..clusters.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let mut mergers = Vec::from_iter(pairs.flat_map(|pair| mergers_of(&clusters, pair)));
    while let Some(&(loss, pair, bone)) = mergers.iter().min_by(|a, b| a.0.total_cmp(&b.0))
        && (loss <= 0.0 || clusters.len() > most)
        && let (Some(gone), Some(kept)) = (clusters.remove(&pair[1]), clusters.get_mut(&pair[0]))
    {
        kept.samples.extend(gone.samples);
        kept.by_bone.iter_mut().zip(gone.by_bone).for_each(|(own, other)| *own = own.and(other));
        (kept.bone, kept.cost) = (bone, kept.by_bone[bone].cost());
        mergers.retain(|(_, [a, b], _)| !pair.contains(a) && !pair.contains(b));
        let others = clusters.keys().filter(|&&other| other != pair[0]);
        mergers.extend(others.flat_map(|&other| mergers_of(&clusters, [pair[0], other])));
    }
    clusters
}

/// One whose surface has these moments, and whose X is as near to the model's as it can be.
fn ellipsoid(moments: Moments) -> Option<Affine3A> {
    let spread = moments.covariance().as_mat3() * 3.0 + Mat3::IDENTITY * 1e-5;
    let longest = (0..16).fold(Vec3::new(0.3, 1.0, 0.2), |axis, _| (spread * axis).normalize_or(Vec3::Y));
    let shape = factor(spread, longest, if longest.x.abs() < 0.8 { Vec3::X } else { Vec3::Y })?;
    let shape = shape * Mat3::from_diagonal(Vec3::new(1.0, OVERLAP, 1.0));
    Some(Affine3A::from_mat3_translation(shape, (moments.first / moments.count).as_vec3()))
}
