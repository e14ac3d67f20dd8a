//! How much skin each joint carries, and so how far it can reach.

use glam::{Affine3A, BVec3, Vec3};

use super::hull::Hull;
use crate::asset::{Bounds, Channel, Character, Clip, Interpolation, Target, Transform};

/// A character's surface, reduced to a box for each binding.
pub(crate) struct Shape {
    /// Around the vertices that each binding moves, in its joint's space, for morph weights from 0 to 1.
    pub boxes: Vec<Option<Bounds>>,
    /// The same, for each part alone.
    pub hull: Hull,
    /// The furthest that each morph moves a vertex at a weight of 1, in the rest pose's model space.
    pub morph_reach: Vec<f32>,
    /// Around the rest pose.
    pub rest: Bounds,
    /// The diagonal of the rest pose.
    pub size: f32,
}

impl Shape {
    pub fn new(character: &Character) -> Self {
        let palette = character.palette(&character.skeleton.to_model_space(&character.skeleton.rest_pose()));
        let mut boxes: Vec<Option<Bounds>> = vec![None; character.bindings.len()];
        let mut morph_reach = vec![0.0_f32; character.morphs.len()];
        let (mut of_meshes, mut of_mesh, mut moved) = (Vec::new(), boxes.clone(), Vec::new());
        for (index, mesh) in character.meshes.iter().enumerate() {
            for (vertex, (&position, influences)) in mesh.positions.iter().zip(&mesh.influences).enumerate() {
                for (binding, _) in influences.iter() {
                    let to_joint = character.bindings[binding].inverse_bind;
                    let point = to_joint.transform_point3(position);
                    let mut around = Bounds { min: point, max: point };
                    for target in &mesh.morph_targets {
                        let offset = target.positions.get(vertex).copied().unwrap_or_default();
                        around.min += to_joint.transform_vector3(offset).min(Vec3::ZERO);
                        around.max += to_joint.transform_vector3(offset).max(Vec3::ZERO);
                        let reach = &mut morph_reach[target.morph];
                        *reach = reach.max(palette[binding].transform_vector3(offset).length());
                    }
                    moved.extend(of_mesh[binding].is_none().then_some(binding));
                    of_mesh[binding] = Some(of_mesh[binding].map_or(around, |before| before.union(around)));
                }
            }
            of_meshes.extend(moved.drain(..).filter_map(|binding| Some((index, binding, of_mesh[binding].take()?))));
        }
        for &(_, binding, around) in &of_meshes {
            boxes[binding] = Some(boxes[binding].map_or(around, |before| before.union(around)));
        }
        let rest = character.rest_bounds();
        Self { boxes, hull: Hull::new(character, of_meshes), morph_reach, rest, size: rest.extent().length() }
    }

    /// A box around a pose, given its joints in model space. `None` where there is no surface.
    pub fn bounds(&self, character: &Character, placed: &[Affine3A]) -> Option<Bounds> {
        let boxes = character.bindings.iter().zip(&self.boxes).filter_map(|(b, around)| Some((b.joint, (*around)?)));
        Bounds::around(boxes.flat_map(|(joint, around)| corners(around).map(|at| placed[joint].transform_point3(at))))
    }

    /// Upper bounds for any blend of the rest pose and some clips.
    pub fn reach<'a>(&self, character: &Character, clips: impl IntoIterator<Item = &'a Clip>) -> Reach {
        let mut extremes = Extremes::at_rest(character);
        clips.into_iter().for_each(|clip| extremes.cover(clip));
        self.reach_within(character, &extremes)
    }

    pub fn swing(&self, character: &Character, clip: &Clip) -> Swing {
        let (magnified, mut swing) = (self.reach(character, [clip]).magnified, Swing { travel: 0.0, growth: 1.0 });
        for channel in &clip.channels {
            let rest = channel.target.joint().map(|joint| character.skeleton.joints[joint].rest).unwrap_or_default();
            let first = channel.key(0).truncate();
            let strays = |rest: Vec3| largest(channel, |v| v.distance(first).max(v.distance(rest)));
            let ratio = |v: Vec3, to: Vec3| (v / to.abs().max(Vec3::splat(1e-6))).abs().max_element();
            match channel.target {
                Target::Translation(joint) => swing.travel += magnified[joint] * strays(rest.translation),
                Target::Morph(morph) => swing.travel += self.morph_reach[morph] * strays(Vec3::ZERO),
                Target::Scale(_) => {
                    swing.growth *= largest(channel, |v| ratio(v, first).max(ratio(v, rest.scale))).max(1.0)
                }
                Target::Rotation(_) => {}
            }
        }
        swing
    }

    /// Upper bounds for any pose within some extremes.
    pub fn reach_within(&self, character: &Character, Extremes { length, scale, excess }: &Extremes) -> Reach {
        let joints = &character.skeleton.joints;
        let mut radius = vec![0.0_f32; joints.len()];
        for (binding, around) in character.bindings.iter().zip(&self.boxes) {
            let furthest = around.map_or(0.0, |around| around.min.abs().max(around.max.abs()).length());
            radius[binding.joint] = radius[binding.joint].max(furthest);
        }
        let mut whole = 0.0_f32;
        for (index, joint) in joints.iter().enumerate().rev() {
            let from_parent = length[index] + scale[index] * radius[index];
            let above = joint.parent.map_or(&mut whole, |parent| &mut radius[parent]);
            *above = above.max(from_parent);
        }
        let mut magnified = vec![1.0; joints.len()];
        for (index, joint) in joints.iter().enumerate() {
            magnified[index] = joint.parent.map_or(1.0, |parent| magnified[parent] * scale[parent]);
        }
        whole += excess.iter().zip(&self.morph_reach).map(|(excess, reach)| excess * reach).sum::<f32>();
        Reach { radius, scale: scale.clone(), magnified, whole }
    }
}

/// The most that some poses do with each joint and morph.
#[derive(Clone)]
pub(crate) struct Extremes {
    length: Vec<f32>,
    scale: Vec<f32>,
    /// How far each morph's weight gets outside 0 to 1.
    excess: Vec<f32>,
}

impl Extremes {
    pub fn at_rest(character: &Character) -> Self {
        let [length, scale] = [(); 2].map(|()| vec![0.0; character.skeleton.joints.len()]);
        let mut extremes = Self { length, scale, excess: vec![0.0; character.morphs.len()] };
        extremes.cover_pose(&character.skeleton.rest_pose());
        character.morphs.iter().enumerate().for_each(|(index, morph)| extremes.cover_morph(index, morph.rest));
        extremes
    }

    pub fn cover(&mut self, clip: &Clip) {
        for channel in &clip.channels {
            let (most, value) = match channel.target {
                Target::Translation(joint) => (&mut self.length[joint], largest(channel, Vec3::length)),
                Target::Scale(joint) => (&mut self.scale[joint], largest(channel, |v| v.abs().max_element())),
                Target::Morph(morph) => (&mut self.excess[morph], largest(channel, |weight| excess(weight.x))),
                Target::Rotation(_) => continue,
            };
            *most = most.max(value);
        }
    }

    pub fn cover_pose(&mut self, pose: &[Transform]) {
        for ((length, scale), local) in self.length.iter_mut().zip(&mut self.scale).zip(pose) {
            *length = length.max(local.translation.length());
            *scale = scale.max(local.scale.abs().max_element());
        }
    }

    pub fn cover_morph(&mut self, morph: usize, weight: f32) {
        self.excess[morph] = self.excess[morph].max(excess(weight));
    }
}

fn excess(weight: f32) -> f32 {
    (weight - weight.clamp(0.0, 1.0)).abs()
}

/// The most that a clip adds to a pose's reach as an additive layer, from its first frame or from the rest pose.
#[derive(Clone, Copy)]
pub(crate) struct Swing {
    /// In model space.
    pub travel: f32,
    /// A factor.
    pub growth: f32,
}

#[derive(Clone)]
pub(crate) struct Reach {
    /// From each joint to the furthest thing that it moves, in its own space.
    pub radius: Vec<f32>,
    /// Each joint's own largest scale.
    pub scale: Vec<f32>,
    /// How much each joint's ancestors scale its translation.
    pub magnified: Vec<f32>,
    /// From the character's origin to its furthest point.
    pub whole: f32,
}

impl Reach {
    /// From a joint to the furthest thing that it moves, in model space.
    #[inline]
    pub fn around(&self, joint: usize) -> f32 {
        self.radius[joint] * self.scale[joint] * self.magnified[joint]
    }
}

pub(crate) fn corners(around: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), around.max, around.min))
}

/// The largest that a norm gets anywhere on a channel.
fn largest(channel: &Channel, norm: impl Fn(Vec3) -> f32) -> f32 {
    let at_keys = (0..channel.times.len()).map(|key| norm(channel.key(key).truncate())).fold(0.0, f32::max);
    at_keys + overshoot(channel)
}

/// The furthest that a channel strays from the lines between its keys.
pub(crate) fn overshoot(channel: &Channel) -> f32 {
    if channel.interpolation != Interpolation::Cubic {
        return 0.0;
    }
    // A Hermite spline's slope terms peak at 4/27.
    let slopes = |key: usize| channel.values[3 * key + 2].length() + channel.values[3 * key + 3].length();
    let spans = channel.times.windows(2).enumerate();
    spans.map(|(key, span)| slopes(key) * (span[1] - span[0]) * 4.0 / 27.0).fold(0.0, f32::max)
}
