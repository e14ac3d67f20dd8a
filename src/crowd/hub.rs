//! The joint at which a body first branches, such as a pelvis. It stays near its place in any blend, so picking goes by it.

use std::sync::OnceLock;

use glam::Vec3;

use crate::bake::Baked;
use crate::pose::channel::{ClipHead, at_frame, sample_clip};
use crate::pose::quad::read;
use crate::pose::shape::Reach;

/// As a share: a scale that is this near to another is the same.
pub(crate) const SAME_SCALE: f32 = 1e-4;

pub(crate) struct Hub {
    /// All of the body's surface hangs from it.
    pub joint: usize,
    /// Where it is in the rest pose, in model space.
    pub place: Vec3,
    /// By clip slot. Each is worked out when it is first needed.
    strays: Box<[OnceLock<f32>]>,
}

impl Hub {
    /// `None` for a body that hangs from several roots.
    pub fn of(baked: &Baked) -> Option<Self> {
        let (hull, skeleton) = (&baked.shape.hull, &baked.character.skeleton);
        let only = |joints: &[u32]| (joints.len() == 1).then(|| joints[0] as usize);
        let below = |&joint: &usize| only(&hull.children[joint]).filter(|_| hull.pieces[joint].is_empty());
        let joint = std::iter::successors(only(&hull.roots), below).last()?;
        let place = skeleton.to_model_space(&skeleton.rest_pose())[joint].translation.into();
        Some(Self { joint, place, strays: baked.clips.iter().map(|_| OnceLock::new()).collect() })
    }

    /// How far a clip can take it from its place. No blend of clips takes it further than the sum of theirs.
    #[inline]
    pub fn stray(&self, baked: &Baked, reach: &Reach, clip: u32) -> f32 {
        *self.strays[clip as usize].get_or_init(|| self.measure(baked, reach, clip))
    }

    fn measure(&self, baked: &Baked, reach: &Reach, clip: u32) -> f32 {
        let (clip, joints) = (&baked.clips[clip as usize], &baked.character.skeleton.joints);
        // The lever is no shorter than the way from a joint to the hub.
        let (mut stray, mut lever) = (0.0, 0.0);
        for joint in std::iter::successors(Some(self.joint), |&joint| joints[joint].parent) {
            let (rest, mut shift, mut likeness) = (joints[joint].rest, 0.0_f32, 1.0_f32);
            let size = rest.scale.abs().max_element();
            for frame in 0..read::<ClipHead>(clip, 0).frames {
                let local = sample_clip(&at_frame(clip, frame, 0.0), joint as u32, &rest);
                if joint != self.joint && !local.scale.abs_diff_eq(rest.scale, SAME_SCALE * size) {
                    return f32::INFINITY;
                }
                shift = shift.max(local.translation.distance(rest.translation));
                likeness = likeness.min(local.rotation.dot(rest.rotation).powi(2));
            }
            // Two turns of over 90° may blend the other way round, through any angle.
            let chord = if likeness < 0.5 { 2.0 } else { 2.0 * (1.0 - likeness).sqrt() };
            stray += reach.magnified[joint] * (shift + chord * size * lever);
            lever = rest.translation.length() + size * lever;
        }
        stray
    }
}
