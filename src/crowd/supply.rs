//! Poses and morph weights that a caller gives an actor in place of its clips'.

use glam::Vec4;

use super::extras::Ramp;
use super::kind::Kind;
use super::{ActorMut, CrowdError};
use crate::asset::{Transform, names};
use crate::pose::quad::{Quad, append};
use crate::pose::shape::Reach;
use crate::pose::supplied::Supplied;

#[derive(Clone, Default)]
pub(crate) struct Supply {
    pose: Option<(Vec<Transform>, Ramp)>,
    /// One for each of the character's morphs, or empty if none is set.
    morphs: Vec<Option<f32>>,
}

impl ActorMut<'_> {
    /// Fades from the clips to a pose of the caller's: each joint of the skeleton, in its parent's space.
    ///
    /// A later call replaces the pose at once, and the fade goes on. Look-at and IK apply over it.
    pub fn set_pose(&mut self, pose: &[Transform], fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(1.0, fade)?;
        let joints = self.crowd.kind_of(self.slot).character.skeleton.joints.len();
        CrowdError::check(pose.len() == joints, "a pose's length", "the number of joints in the skeleton")?;
        CrowdError::check(pose.iter().all(Transform::is_valid), "a pose", "finite, with rotations of unit length")?;
        let (supplied, ramp) = self.extras().supply.pose.get_or_insert_default();
        pose.clone_into(supplied);
        ramp.request(1.0, fade);
        Ok(self)
    }

    /// Fades from the caller's pose back to the clips, which have played on beneath it.
    pub fn release_pose(&mut self, fade: f32) -> Result<&mut Self, CrowdError> {
        Ramp::check(0.0, fade)?;
        self.extras().supply.ramp().for_each(|ramp| ramp.request(0.0, fade));
        Ok(self)
    }

    /// Sets the weight of a morph, on every mesh that has one of that name. `None` hands it back to the clips.
    pub fn set_morph(&mut self, name: &str, weight: Option<f32>) -> Result<&mut Self, CrowdError> {
        CrowdError::check(weight.is_none_or(f32::is_finite), "a morph's weight", "finite")?;
        let morphs = &self.crowd.kind_of(self.slot).character.morphs;
        let named = names::find_all("morph", name, morphs.iter().map(|morph| morph.name.as_str()))?;
        let count = morphs.len();
        let weights = &mut self.extras().supply.morphs;
        weights.resize(count, None);
        named.into_iter().for_each(|morph| weights[morph] = weight);
        if weights.iter().all(Option::is_none) {
            weights.clear();
        }
        Ok(self)
    }
}

impl Supply {
    pub fn ramp(&mut self) -> impl Iterator<Item = &mut Ramp> {
        self.pose.iter_mut().map(|(_, ramp)| ramp)
    }

    pub fn drop_where(&mut self, is_gone: impl Fn(&Ramp) -> bool) {
        self.pose.take_if(|(_, ramp)| is_gone(ramp));
    }

    /// That of any blend of this with the kind's clips. `None` if nothing is supplied.
    pub fn reach(&self, kind: &Kind) -> Option<Reach> {
        (self.pose.is_some() || !self.morphs.is_empty()).then(|| {
            let mut extremes = kind.extremes.clone();
            self.pose.iter().for_each(|(pose, _)| extremes.cover_pose(pose));
            self.morphs
                .iter()
                .enumerate()
                .for_each(|(morph, weight)| extremes.cover_morph(morph, weight.unwrap_or(0.0)));
            kind.shape.reach_within(&kind.character, &extremes)
        })
    }

    /// What `supplied.wgsl` reads. Empty if nothing is supplied.
    pub fn block(&self, kind: &Kind) -> Vec<Quad> {
        let joints = kind.character.skeleton.joints.len();
        let mut head = Supplied { joints: joints as u32, ..Supplied::default() };
        let mut block = vec![Quad::default(); size_of::<Supplied>() / size_of::<Quad>()];
        if let Some((pose, ramp)) = &self.pose {
            let parts =
                |local: &Transform| [local.translation.extend(0.0), local.rotation.into(), local.scale.extend(0.0)];
            head.pose = append::<[Vec4; 3]>(&mut block, &pose.iter().map(parts).collect::<Vec<_>>());
            (head.fade, head.seconds) = (ramp.fade, ramp.seconds);
        }
        if !self.morphs.is_empty() {
            let mut quads = vec![Quad::default(); kind.rig.joints.len() - joints];
            for (weight, &(joint, axis)) in self.morphs.iter().zip(&kind.rig.morphs) {
                quads[joint - joints][axis] = weight.unwrap_or(0.0).to_bits();
                quads[joint - joints][3] |= u32::from(weight.is_some()) << axis;
            }
            head.morphs = append(&mut block, &quads);
        }
        if head.pose == 0 && head.morphs == 0 {
            return Vec::new();
        }
        block[..2].copy_from_slice(&bytemuck::cast::<Supplied, [Quad; 2]>(head));
        block
    }
}
