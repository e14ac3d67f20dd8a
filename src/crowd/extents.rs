//! The room that a kind's body takes over a whole clip, which is far less than any pose could. Picking goes by it.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use glam::{Vec3, Vec3A};

use crate::asset::Transform;
use crate::bake::Baked;
use crate::pose::channel::{ClipHead, Cursor, sample_clip};
use crate::pose::quad::read;
use crate::pose::shape::{Reach, corners};

/// As a share of the character's size: the furthest that any point may get from one pose that is measured to the next.
const STRIDE: f32 = 0.06;
/// A clip that needs more poses isn't measured, so that no query waits long.
const MOST_POSES: u32 = 1024;
/// At its fastest, a normalised lerp turns by 4 / π of its mean speed.
const LERP_SPEED: f32 = 1.28;

/// An upright cylinder about the origin, in model space.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub radius: f32,
    pub low: f32,
    pub high: f32,
}

/// By clip slot. Each is worked out when it is first needed.
#[derive(Default)]
pub(crate) struct Extents(Mutex<HashMap<u32, Option<Extent>>>);

impl Extents {
    /// Around every piece of the hull, at any phase. `reach` must cover the clip.
    pub fn of(&self, baked: &Baked, reach: &Reach, clip: u32) -> Option<Extent> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(clip).or_insert_with(|| measure(baked, reach, clip))
    }
}

fn measure(baked: &Baked, reach: &Reach, clip: u32) -> Option<Extent> {
    let (clip, skeleton, hull) = (&baked.clips[clip as usize], &baked.character.skeleton, &baked.shape.hull);
    let (head, stride) = (read::<ClipHead>(clip, 0), STRIDE * baked.shape.size);
    let pose = |frame: u32, t: f32| {
        let [before, after] = [frame, frame + 1].map(|it| head.rows + it.min(head.frames - 1) * head.stride);
        let cursor = Cursor { clip, before, after, t };
        Vec::from_iter((0..).zip(&skeleton.joints).map(|(index, joint)| sample_clip(&cursor, index, &joint.rest)))
    };
    let steps_after = |frame| (travel(baked, reach, &pose(frame, 0.0), &pose(frame, 1.0)) / stride).ceil().max(1.0);
    let steps = Vec::from_iter((0..head.frames.min(MOST_POSES + 1)).map(steps_after));
    if steps.iter().sum::<f32>() > MOST_POSES as f32 {
        return None;
    }
    // The square of the distance from the axis, the height, and the depth.
    let mut most = Vec3A::MIN;
    for (frame, steps) in (0..).zip(steps) {
        for step in 0..steps as u32 {
            let placed = skeleton.to_model_space(&pose(frame, step as f32 / steps));
            for (to_model, pieces) in placed.iter().zip(&hull.pieces) {
                let points = pieces.iter().flat_map(|piece| corners(piece.around));
                for Vec3 { x, y, z } in points.map(|corner| to_model.transform_point3(corner)) {
                    most = most.max(Vec3A::new(x * x + z * z, y, -y));
                }
            }
        }
    }
    let room = stride / 2.0;
    (most.x >= 0.0).then(|| Extent { radius: most.x.sqrt() + room, low: -most.z - room, high: most.y + room })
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
