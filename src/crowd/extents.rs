//! The room that a kind's body takes in one clip, which is far less than any pose could. Picking goes by it.

use std::sync::OnceLock;

use glam::{Affine3A, Vec3A, Vec3Swizzles};

use crate::asset::Transform;
use crate::bake::Baked;
use crate::pose::channel::{ClipHead, at_frame, sample_clip};
use crate::pose::hull::Hull;
use crate::pose::quad::{read, word};
use crate::pose::shape::{Reach, corners};

/// A clip's cycle is cut into spans by this many of the phase's top bits.
const SPAN_BITS: u32 = 4;
/// As a share of the character's size: the furthest that any point may get from one pose that is measured to the next.
const STRIDE: f32 = 0.06;
/// A clip that needs more poses isn't measured, so that no query waits long.
const MOST_POSES: u32 = 1024;
/// At its fastest, a normalised lerp turns by 4 / π of its mean speed.
const LERP_SPEED: f32 = 1.28;

/// An upright one about the origin, in model space.
#[derive(Clone, Copy)]
pub(crate) struct Cylinder {
    pub radius: f32,
    pub low: f32,
    pub high: f32,
}

/// The lowest and the highest corner of a box, in model space.
pub(crate) type Corners = [Vec3A; 2];

const NOTHING: Corners = [Vec3A::MAX, Vec3A::MIN];

pub(crate) struct Extent {
    /// Around every piece of the hull, at any phase.
    pub cylinder: Cylinder,
    /// For each span, and in that for each joint.
    branches: Vec<Corners>,
}

impl Extent {
    /// For each joint, a box around the pieces that it moves.
    #[inline]
    pub fn branches_at(&self, phase: u32) -> &[Corners] {
        let joints = self.branches.len() >> SPAN_BITS;
        &self.branches[span_of(phase) * joints..][..joints]
    }
}

/// By clip slot. Each is worked out when it is first needed.
pub(crate) struct Extents(Box<[OnceLock<Option<Extent>>]>);

impl Extents {
    pub fn new(baked: &Baked) -> Self {
        Self(baked.clips.iter().map(|_| OnceLock::new()).collect())
    }

    /// `reach` must cover the clip.
    #[inline]
    pub fn of(&self, baked: &Baked, reach: &Reach, clip: u32) -> Option<&Extent> {
        self.0[clip as usize].get_or_init(|| measure(baked, reach, clip)).as_ref()
    }
}

fn span_of(phase: u32) -> usize {
    (phase >> (32 - SPAN_BITS)) as usize
}

fn union(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn measure(baked: &Baked, reach: &Reach, clip: u32) -> Option<Extent> {
    let (clip, skeleton, hull) = (&baked.clips[clip as usize], &baked.character.skeleton, &baked.shape.hull);
    let (head, stride) = (read::<ClipHead>(clip, 0), STRIDE * baked.shape.size);
    let pose = |frame: u32, t: f32| {
        let cursor = at_frame(clip, frame, t);
        Vec::from_iter((0..).zip(&skeleton.joints).map(|(index, joint)| sample_clip(&cursor, index, &joint.rest)))
    };
    let mut moments = Vec::new();
    for frame in 0..head.frames {
        let steps = (travel(baked, reach, &pose(frame, 0.0), &pose(frame, 1.0)) / stride).ceil().max(1.0);
        if moments.len() as f32 + steps > MOST_POSES as f32 {
            return None;
        }
        moments.extend((0..steps as u32).map(|step| (frame, step as f32 / steps)));
    }
    let phase_of = |&(frame, t): &(u32, f32)| {
        let [start, end] = [frame, frame + 1].map(|frame| word(clip, head.phases, frame.min(head.frames - 1)));
        start + (f64::from(end - start) * f64::from(t)) as u32
    };
    let (joints, room) = (skeleton.joints.len(), stride / 2.0);
    let (mut branches, mut whole, mut radius) = (vec![NOTHING; joints << SPAN_BITS], NOTHING, 0.0_f32);
    for (index, &(frame, t)) in moments.iter().enumerate() {
        let (boxes, furthest) = branches_of(hull, &skeleton.to_model_space(&pose(frame, t)), room);
        (whole, radius) = (boxes.iter().copied().fold(whole, union), radius.max(furthest));
        // It stands for the poses as far as the moments before and after it.
        let before = span_of(phase_of(&moments[index.saturating_sub(1)]));
        let after = span_of(moments.get(index + 1).map_or(u32::MAX, phase_of));
        for (all, &own) in branches[before * joints..(after + 1) * joints].iter_mut().zip(boxes.iter().cycle()) {
            *all = union(*all, own);
        }
    }
    let cylinder = Cylinder { radius, low: whole[0].y, high: whole[1].y };
    (cylinder.low <= cylinder.high).then_some(Extent { cylinder, branches })
}

/// With some room to spare: each joint's box in one pose, and how far any piece is from the upright axis.
fn branches_of(hull: &Hull, placed: &[Affine3A], room: f32) -> (Vec<Corners>, f32) {
    let (mut boxes, mut furthest) = (vec![NOTHING; placed.len()], 0.0_f32);
    for (joint, to_model) in placed.iter().enumerate().rev() {
        let mut around = hull.children[joint].iter().map(|&child| boxes[child as usize]).fold(NOTHING, union);
        for corner in hull.pieces[joint].iter().flat_map(|piece| corners(piece.around)) {
            let point = to_model.transform_point3a(corner.into());
            (around, furthest) =
                (union(around, [point - room, point + room]), furthest.max(point.xz().length_squared()));
        }
        boxes[joint] = around;
    }
    (boxes, furthest.sqrt() + room)
}

/// No point's path from one pose to another is longer.
fn travel(baked: &Baked, reach: &Reach, from: &[Transform], to: &[Transform]) -> f32 {
    let mut travels = Vec::<f32>::with_capacity(from.len());
    for (index, joint) in baked.character.skeleton.joints.iter().enumerate() {
        let (a, b) = (from[index], to[index]);
        let turn = LERP_SPEED * a.rotation.angle_between(b.rotation) * reach.scale[index];
        let own = a.translation.distance(b.translation) + reach.radius[index] * (turn + a.scale.distance(b.scale));
        travels.push(own * reach.magnified[index] + joint.parent.map_or(0.0, |parent| travels[parent]));
    }
    travels.into_iter().fold(0.0, f32::max)
}
