//! An arm or a leg, for two-bone IK.

use glam::{Affine3A, Vec3};

use super::anatomy::Anatomy;
use super::{ChainError, Side};
use crate::asset::Character;
use crate::pose::goal::{Goal, LEVEL_TIP, LOOSE_TIP};

/// The words that rigs use for one sort of limb.
struct Vocabulary {
    upper: &'static [&'static str],
    /// Some rigs name each joint for where it is, and others use these words for the girdle.
    root: &'static [&'static str],
    middle: &'static [&'static str],
    tip: &'static [&'static str],
    parts: [&'static str; 4],
    /// Where the middle joint points in a character that faces +Z.
    bends: Vec3,
}

const LEG: Vocabulary = Vocabulary {
    upper: &["leg", "thigh", "upleg", "upperleg", "femur"],
    root: &["hip"],
    middle: &["knee", "shin", "calf", "lowerleg", "lower", "tibia"],
    tip: &["foot", "ankle", "paw", "hoof"],
    parts: ["left leg", "right leg", "knee", "foot"],
    bends: Vec3::Z,
};

const ARM: Vocabulary = Vocabulary {
    upper: &["arm", "upperarm", "uparm", "humerus"],
    root: &["shoulder", "shldr"],
    middle: &["elbow", "forearm", "fore", "lowerarm", "lower", "radius"],
    tip: &["hand", "wrist", "palm", "paw"],
    parts: ["left arm", "right arm", "elbow", "hand"],
    bends: Vec3::NEG_Z,
};

/// An upper joint, a middle one and a tip. Any joints between them stay rigid.
///
/// The tip needn't be below the middle joint. Some rigs hang their feet from the root, and those are moved along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    pub(crate) joints: [usize; 3],
    /// What the limb bends about, in the upper joint's space.
    pub(crate) hinge: Vec3,
    /// The tip isn't below the middle joint.
    pub(crate) loose_tip: bool,
    pub(crate) level_tip: bool,
}

impl Limb {
    /// Three joints by name. The tip turns with the limb, as a hand does.
    pub fn new(character: &Character, upper: &str, middle: &str, tip: &str) -> Result<Self, ChainError> {
        let joints = [character.find_joint(upper)?, character.find_joint(middle)?, character.find_joint(tip)?];
        Self::from_joints(&Anatomy::of(character)?, joints, Vec3::Z)
    }

    /// Finds an arm by its joints' names.
    pub fn arm(character: &Character, side: Side) -> Result<Self, ChainError> {
        Self::first(&Anatomy::of(character)?, &ARM, side)
    }

    /// Finds a leg by its joints' names. Its foot stays level.
    pub fn leg(character: &Character, side: Side) -> Result<Self, ChainError> {
        Self::first(&Anatomy::of(character)?, &LEG, side).map(Self::level_tip)
    }

    /// Finds every limb that the character stands on, which takes in an animal's "arms".
    pub fn legs(character: &Character) -> Result<Vec<Self>, ChainError> {
        let anatomy = Anatomy::of(character)?;
        Self::first(&anatomy, &LEG, Side::Left)?;
        let mut legs: Vec<Self> = Self::all(&anatomy, &LEG).filter_map(|(_, leg)| leg.ok()).collect();
        let [hip, _, foot] = legs[0].joints.map(|joint| anatomy.position(joint).y);
        let stands = |arm: &Self| anatomy.position(arm.joints[2]).y < foot + 0.25 * (hip - foot);
        legs.extend(Self::all(&anatomy, &ARM).filter_map(|(_, arm)| arm.ok()).filter(stands));
        Ok(legs.into_iter().map(Self::level_tip).collect())
    }

    /// Has the tip keep the orientation that the clips give it, as a foot does.
    #[must_use]
    pub fn level_tip(self) -> Self {
        Self { level_tip: true, ..self }
    }

    /// The upper joint, the middle one and the tip, as indices into the skeleton.
    pub fn joints(&self) -> [usize; 3] {
        self.joints
    }

    /// Whether a character's joints hang together as this limb's do.
    pub(crate) fn fits(&self, character: &Character) -> bool {
        let (skeleton, [upper, middle, tip]) = (&character.skeleton, self.joints);
        let within = self.joints.iter().all(|&joint| joint < skeleton.joints.len());
        within && skeleton.is_below(middle, upper) && skeleton.is_below(tip, middle) != self.loose_tip
    }

    /// A goal with no target and no weight yet.
    pub(crate) fn goal(&self, flags: u32) -> Goal {
        let flag = |set: bool, flag: u32| if set { flag } else { 0 };
        Goal {
            joints: [self.joints[0], self.joints[1], self.joints[2], 0].map(|joint| joint as u32),
            links: 3,
            form: flags | flag(self.level_tip, LEVEL_TIP) | flag(self.loose_tip, LOOSE_TIP),
            axis: self.hinge,
            ..Goal::default()
        }
    }

    fn first(anatomy: &Anatomy, words: &Vocabulary, side: Side) -> Result<Self, ChainError> {
        let none = ChainError::NotFound { part: words.parts[side as usize], constructor: "Limb::new" };
        let on_side = Self::all(anatomy, words).filter(|&(its, _)| its == side).map(|(_, limb)| limb);
        on_side.min_by_key(Result::is_err).unwrap_or(Err(none))
    }

    fn all(anatomy: &Anatomy, words: &Vocabulary) -> impl Iterator<Item = (Side, Result<Self, ChainError>)> {
        let named =
            |names| anatomy.body().filter(move |&joint| anatomy.is(joint, names) && anatomy.side(joint).is_some());
        let starts: Vec<usize> =
            named(if named(words.upper).next().is_some() { words.upper } else { words.root }).collect();
        let is_top = |&joint: &usize| !starts.iter().any(|&other| anatomy.is_below(joint, other));
        let uppers: Vec<usize> = starts.iter().copied().filter(is_top).collect();
        uppers.into_iter().filter_map(|upper| Some((anatomy.side(upper)?, Self::below(anatomy, words, upper))))
    }

    fn below(anatomy: &Anatomy, words: &Vocabulary, upper: usize) -> Result<Self, ChainError> {
        let short = |missing| ChainError::TooShort { upper: anatomy.name(upper), missing };
        let middle = anatomy.named_below(upper, words.middle).or_else(|| anatomy.main_child(upper));
        let middle = middle.filter(|&joint| !anatomy.is(joint, words.tip)).ok_or_else(|| short(words.parts[2]))?;
        // A leg of three segments has two joints that are named as feet, and stands on the lower.
        let attached =
            anatomy.named_below(middle, words.tip).map(|tip| anatomy.named_below(tip, &["foot"]).unwrap_or(tip));
        let loose = || {
            let tips = anatomy.body().filter(|&joint| anatomy.is(joint, words.tip) && !anatomy.is_below(joint, upper));
            let away = |joint: &usize| anatomy.position(*joint).distance(anatomy.position(middle));
            tips.filter(|&tip| anatomy.side(tip) == anatomy.side(upper)).min_by(|a, b| away(a).total_cmp(&away(b)))
        };
        let tip =
            attached.or_else(|| anatomy.main_child(middle)).or_else(loose).ok_or_else(|| short(words.parts[3]))?;
        Self::from_joints(anatomy, [upper, middle, tip], words.bends)
    }

    fn from_joints(anatomy: &Anatomy, joints: [usize; 3], bends: Vec3) -> Result<Self, ChainError> {
        let [upper, middle, tip] = joints;
        anatomy.check_below(middle, upper)?;
        // A loose tip lies apart from the limb. Anything else must be in line.
        if tip == middle || anatomy.is_below(middle, tip) || anatomy.is_below(tip, upper) {
            anatomy.check_below(tip, middle)?;
        }
        Ok(Self {
            joints,
            hinge: hinge(anatomy, joints, bends),
            loose_tip: !anatomy.is_below(tip, middle),
            level_tip: false,
        })
    }
}

/// The axis that the clips bend a limb about. If they never do, its middle joint is taken to point along `bends`.
fn hinge(anatomy: &Anatomy, [upper, middle, tip]: [usize; 3], bends: Vec3) -> Vec3 {
    let character = anatomy.character;
    let bones = |placed: &[Affine3A]| {
        let [middle, tip] =
            [middle, tip].map(|joint| placed[upper].inverse().transform_point3a(placed[joint].translation));
        [middle, tip - middle].map(|bone| Vec3::from(bone.normalize_or_zero()))
    };
    let moments = character.clips.iter().take(64).flat_map(|clip| [0.2, 0.5, 0.8].map(|share| (clip, share)));
    let poses =
        moments.map(|(clip, share)| character.source_pose(clip, f64::from(clip.start + share * clip.seconds())).0);
    let bent = poses.map(|pose| bones(&character.skeleton.to_model_space(&pose))).chain([bones(&anatomy.placed)]);
    let sum: Vec3 = bent.map(|[first, second]| first.cross(second)).filter(|bend| bend.length() > 0.1).sum();
    let outward = anatomy.placed[upper].inverse().transform_vector3(bends);
    sum.try_normalize().unwrap_or_else(|| outward.cross(bones(&anatomy.placed)[0]).normalize_or(Vec3::X))
}
