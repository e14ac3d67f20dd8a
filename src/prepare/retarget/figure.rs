//! Works out how a humanoid's joints would be turned in one standard T pose, whatever pose it rests in.
//!
//! That pose faces +Z, with the arms along X, the elbows bending forwards, the legs straight down and the feet flat.

use glam::{Mat3, Quat, Vec3, Vec3Swizzles};

use super::parts::{MIDDLE, Parts};
use crate::asset::{Character, Clip, Skeleton, Transform, sampling};

/// A rest pose whose sides are further than this from mirroring each other, as a share of a leg, is a frame of a clip.
const LOPSIDED: f32 = 0.06;
/// An elbow or a knee that is bent by this many radians shows which way it hinges.
const BENT: f32 = 0.4;
/// Legs that are spread by this many radians have their feet tilted with them.
const SPREAD: f32 = 0.2;
/// A foot comes down within this many seconds of any moment, in any gait.
const STEP: f32 = 0.3;
/// The most that a stage's floor is out of level, as a share of a leg. Anything higher is a stair or a jump.
const UNEVEN: f32 = 0.15;
/// How many poses of a clip are searched for the ground.
const MOMENTS: usize = 120;

/// Joints in model space.
#[derive(Clone)]
pub(super) struct Pose {
    pub positions: Vec<Vec3>,
    pub rotations: Vec<Quat>,
}

impl Pose {
    /// As it is after the whole of it has been turned.
    pub fn new(skeleton: &Skeleton, locals: &[Transform], turn: Quat) -> Self {
        let placed = skeleton.to_model_space(locals);
        Self {
            positions: placed.iter().map(|it| turn * Vec3::from(it.translation)).collect(),
            rotations: placed.iter().map(|it| turn * sampling::rotation(it)).collect(),
        }
    }

    pub fn line(&self, from: usize, to: usize) -> Vec3 {
        self.positions[to] - self.positions[from]
    }

    pub fn middle(&self, limbs: &[Vec<usize>; 2]) -> Vec3 {
        self.positions[limbs[0][0]].midpoint(self.positions[limbs[1][0]])
    }
}

/// The shortest turn between two directions. There is none if either has no length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// The turn about an axis that brings one direction nearest to another.
fn about(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let [from, to] = [from, to].map(|it| it.reject_from_normalized(axis));
    Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to)))
}

pub(super) struct Figure {
    pub parts: Parts,
    /// Turns its model space so that Y is up and it faces +Z.
    pub upright: Quat,
    /// The rest pose, turned so.
    pub rest: Pose,
    /// Each part's rotation in the T pose.
    pub standard: Vec<Quat>,
    /// From the hip to the ankle, along the bones.
    pub leg: f32,
    /// The heights of the ankles and of the toes, when they are on the ground.
    pub soles: [f32; 2],
    /// Whether those come from a rest pose that stands on the ground.
    stands: bool,
}

impl Figure {
    /// A model's rest pose says how it stands. For a source of clips, the clips say so where its rest pose doesn't.
    pub fn new(character: &Character, parts: Parts, is_source: bool) -> Self {
        let skeleton = &character.skeleton;
        let given = Pose::new(skeleton, &skeleton.rest_pose(), Quat::IDENTITY);
        let leg = parts
            .legs
            .iter()
            .map(|it| given.line(it[0], it[1]).length() + given.line(it[1], it[2]).length())
            .sum::<f32>()
            / 2.0;
        let left = given.line(parts.legs[1][0], parts.legs[0][0]).normalize_or(Vec3::X);
        let up = (given.middle(&parts.arms) - given.middle(&parts.legs))
            .reject_from_normalized(left)
            .normalize_or(left.any_orthonormal_vector());
        let limbs = [&parts.arms, &parts.legs].into_iter().flat_map(|[left, right]| left.iter().zip(right));
        let is_posed = limbs.into_iter().any(|(&a, &b)| {
            let middle = given.middle(&parts.legs);
            (given.positions[a] - middle).reflect(left).distance(given.positions[b] - middle) > LOPSIDED * leg
        });
        // A rest pose stands along an axis, however its back is curved.
        let axis = Vec3::AXES[up.abs().max_position()] * up[up.abs().max_position()].signum();
        let frame = |up: Vec3| {
            let forward = left.cross(up).normalize_or(up.any_orthonormal_vector());
            Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).inverse().normalize()
        };
        let body = frame(if is_posed { up } else { axis });

        let poses = |turn: Quat| {
            let clips = character.clips.iter().filter(move |_| is_source).take(4);
            let time =
                |clip: &Clip, moment: usize| clip.start + clip.seconds() * (moment as f32 + 0.5) / MOMENTS as f32;
            let locals = clips
                .flat_map(move |clip| (0..MOMENTS).map(move |it| character.source_pose(clip, time(clip, it).into()).0));
            locals.map(move |locals| Pose::new(skeleton, &locals, turn))
        };
        // A skeleton may rest along another axis than its clips stand along.
        let stands: Vec3 = poses(Quat::IDENTITY).map(|it| it.middle(&parts.arms) - it.middle(&parts.legs)).sum();
        let upright =
            if is_source && (is_posed || stands.y > stands.dot(axis) + 1e-3 * leg) { Quat::IDENTITY } else { body };
        let poses: Vec<Pose> = poses(upright).collect();

        let posed = Pose::new(skeleton, &skeleton.rest_pose(), body);
        let rest = Pose::new(skeleton, &skeleton.rest_pose(), upright);
        let mut figure =
            Self { standard: posed.rotations.clone(), soles: [0.0; 2], stands: false, parts, upright, rest, leg };
        figure.straighten(&posed, is_posed);
        figure.find_ground(&poses, is_posed, upright == body);
        figure
    }

    fn straighten(&mut self, pose: &Pose, is_posed: bool) {
        let Self { parts, standard, .. } = self;
        let mut set = |joint: usize, turn: Quat| standard[joint] = turn * pose.rotations[joint];
        let chest = if is_posed { arc(pose.line(parts.arms[1][0], parts.arms[0][0]), Vec3::X) } else { Quat::IDENTITY };
        for (index, &joint) in parts.spine.iter().enumerate() {
            set(joint, Quat::IDENTITY.slerp(chest, (index + 1) as f32 / parts.spine.len() as f32));
        }
        for (side, out) in [Vec3::X, Vec3::NEG_X].into_iter().enumerate() {
            parts.shoulders[side].into_iter().for_each(|joint| set(joint, chest));
            let (arm, leg, fingers) = (&parts.arms[side], &parts.legs[side], &parts.fingers[side]);
            let mut hand = straighten_limb(pose, arm, chest, [out, Vec3::Z], &mut set);
            if let Some((&wrist, &knuckle)) = arm.get(2).zip(fingers[MIDDLE].first()) {
                hand = arc(hand * pose.line(wrist, knuckle), out) * hand;
            }
            arm.iter().skip(2).chain(&fingers[0]).for_each(|&joint| set(joint, hand));
            for finger in &fingers[1..] {
                let mut turn = hand;
                for (index, &joint) in finger.iter().enumerate() {
                    turn = finger.get(index + 1).map_or(turn, |&next| arc(turn * pose.line(joint, next), out) * turn);
                    set(joint, turn);
                }
            }
            let shin = straighten_limb(pose, leg, Quat::IDENTITY, [Vec3::NEG_Y, Vec3::NEG_Z], &mut set);
            let is_spread = pose.line(leg[0], leg[2]).angle_between(Vec3::NEG_Y) > SPREAD;
            leg[2..].iter().for_each(|&joint| set(joint, if is_spread || is_posed { shin } else { Quat::IDENTITY }));
        }
        // Whoever is caught in mid-stride leans, and still looks ahead.
        if let Some(&head) = parts.neck.last().filter(|_| is_posed) {
            standard[head] = about(
                Vec3::Y,
                self.rest.line(parts.arms[1][0], parts.arms[0][0]) + self.rest.line(parts.legs[1][0], parts.legs[0][0]),
                Vec3::X,
            ) * self.rest.rotations[head];
        }
    }

    /// The rest pose gives the soles if it stands on the ground. If not, the clips do, where their feet are lowest.
    fn find_ground(&mut self, poses: &[Pose], is_posed: bool, rests_upright: bool) {
        let legs = &self.parts.legs;
        let heights = |pose: &Pose, leg: &[usize]| [leg[2], leg[leg.len() - 1]].map(|joint| pose.positions[joint].y);
        let [left, right] = legs.each_ref().map(|leg| heights(&self.rest, leg));
        self.soles = [0, 1].map(|part| left[part].min(right[part]));
        self.stands = !is_posed && rests_upright && (-0.05..0.3).contains(&(self.soles[1] / self.leg));
        if self.stands || poses.is_empty() {
            return;
        }
        for part in [0, 1] {
            let lowest = |pose: &Pose| heights(pose, &legs[0])[part].min(heights(pose, &legs[1])[part]);
            let mut lows: Vec<f32> = poses.iter().map(lowest).collect();
            lows.sort_by(f32::total_cmp);
            self.soles[part] = lows[lows.len() / 10];
        }
        for leg in legs.iter().filter(|leg| leg.len() > 3) {
            let height = |pose: &&Pose| heights(pose, leg).into_iter().sum::<f32>();
            let Some(flat) = poses.iter().min_by(|a, b| height(a).total_cmp(&height(b))) else { continue };
            let ahead = Quat::from_rotation_y(-flat.line(leg[2], leg[3]).zx().to_angle());
            leg[2..].iter().for_each(|&joint| self.standard[joint] = ahead * flat.rotations[joint]);
        }
    }

    /// Points of the skin that may touch the ground, each in the axes of an ankle or a toe, and with that joint.
    ///
    /// A sole that rests below the ground is taken to end there.
    pub fn shoes(&self, character: &Character) -> Vec<(usize, Vec3)> {
        let (skeleton, morphs) = (&character.skeleton, character.rest_morphs());
        let palette = character.palette(&skeleton.to_model_space(&skeleton.rest_pose()));
        let feet: Vec<usize> = self.parts.legs.iter().flat_map(|leg| &leg[2..]).copied().collect();
        let owners = character
            .bindings
            .iter()
            .map(|it| skeleton.lineage(it.joint).find_map(|above| feet.iter().position(|&foot| foot == above)));
        let (owners, mut skins): (Vec<_>, _) = (owners.collect(), vec![Vec::new(); feet.len()]);
        for mesh in &character.meshes {
            for (point, influences) in mesh.skinned(&palette, &morphs).zip(&mesh.influences) {
                let (point, owner) = (self.upright * point, owners[usize::from(influences.bindings[0])]);
                owner.into_iter().for_each(|owner| skins[owner].push(point.with_y(point.y.max(0.0))));
            }
        }
        let directions = (0..125).map(|it| Vec3::new((it % 5) as f32, (it / 5 % 5) as f32, (it / 25) as f32) - 2.0);
        let outermost = |(&joint, skin): (&usize, &Vec<Vec3>)| {
            let points =
                directions.clone().filter_map(|out| skin.iter().max_by(|a, b| a.dot(out).total_cmp(&b.dot(out))));
            let local =
                |point: &Vec3| (joint, self.rest.rotations[joint].inverse() * (point - self.rest.positions[joint]));
            points.map(local).collect::<Vec<_>>()
        };
        feet.iter().zip(&skins).flat_map(outermost).collect()
    }

    /// The height of the ground at each of a clip's times. A motion capture's floor is seldom level.
    pub fn ground(&self, times: &[f32], pose: impl Fn(f64) -> Pose) -> Vec<f32> {
        if self.stands {
            return vec![0.0; times.len()];
        }
        let around = |heights: Vec<f32>, pick: fn(f32, f32) -> f32| {
            let window = |&time: &f32| {
                times.partition_point(|&it| it < time - STEP)..times.partition_point(|&it| it <= time + STEP)
            };
            times.iter().filter_map(|time| heights[window(time)].iter().copied().reduce(pick)).collect::<Vec<_>>()
        };
        let feet = sampling::moments(times).map(pose).map(|pose| self.clearance(|joint| pose.positions[joint]));
        // The lowest and then the highest of those takes out the steps, and leaves a slope as it is.
        let floor = around(around(feet.collect(), f32::min), f32::max);
        floor.into_iter().map(|height| height.clamp(-UNEVEN * self.leg, UNEVEN * self.leg)).collect()
    }

    /// How far the lowest ankle or toe of a pose is above its place on the ground.
    pub fn clearance(&self, position: impl Fn(usize) -> Vec3) -> f32 {
        let feet = self.parts.legs.iter().flat_map(|leg| [leg[2], leg[leg.len() - 1]].into_iter().zip(self.soles));
        feet.map(|(joint, sole)| position(joint).y - sole).fold(f32::INFINITY, f32::min)
    }
}

/// Lays a limb's two bones along a line, so that it hinges towards `bends`. Gives the turn of the second.
fn straighten_limb(
    pose: &Pose,
    limb: &[usize],
    carried: Quat,
    [along, bends]: [Vec3; 2],
    set: &mut impl FnMut(usize, Quat),
) -> Quat {
    let upper = pose.line(limb[0], limb[1]);
    let lower = limb.get(2).map_or(upper, |&end| pose.line(limb[1], end));
    let mut turn = arc(carried * upper, along) * carried;
    if upper.angle_between(lower) > BENT {
        turn = about(along, turn * lower, bends) * turn;
    }
    set(limb[0], turn);
    turn = arc(turn * lower, along) * turn;
    set(limb[1], turn);
    turn
}
