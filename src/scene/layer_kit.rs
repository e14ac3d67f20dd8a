//! Finds the clips, masks and chains that a character needs for layers, look-at and IK, or the reason that it has none.

use super::error::SceneError;
use crate::graph::{ClipId, Mask, MaskId};
use crate::{ChainError, Character, Crowd, Gaze, KindId, Limb, Side};

/// Words in the names of clips that suit each layer, best first.
const GESTURES: [&str; 8] = ["wave", "cheer", "pistol_idle", "talk", "attack", "punch", "survey", "jump"];
const ACCENTS: [&str; 6] = ["hit_", "hit", "yes", "nod", "survey", "idle"];
/// Words in the name of the joint that a masked layer starts from, best first.
const UPPER_BODY: [&str; 5] = ["chest", "spine", "torso", "neck", "head"];

/// Each error ends a sentence that starts with the character's name.
pub struct LayerKit {
    /// A gesture, and the upper body.
    pub masked: Result<(ClipId, MaskId), String>,
    /// A clip to add to the pose.
    pub additive: Result<ClipId, String>,
    /// Its head.
    pub gaze: Result<Gaze, String>,
    /// Its right one.
    pub arm: Result<Limb, String>,
    /// All of them.
    pub legs: Result<Vec<Limb>, String>,
    /// Pairs of joints to draw a line between.
    pub bones: Vec<(usize, usize)>,
}

impl LayerKit {
    /// Where no clip has a name that suits a layer, it takes one that isn't `busy`.
    pub fn new(crowd: &mut Crowd, kind: KindId, busy: &[usize]) -> Result<Self, SceneError> {
        let (character, clips): (_, Vec<ClipId>) = (crowd.character(kind)?, crowd.clips(kind)?.collect());
        let clip = |words: &[&str]| {
            let moving = character.clips.iter().enumerate().filter(|(_, clip)| clip.seconds() > 0.0);
            let found = named(moving.clone().map(|(index, clip)| (index, &*clip.name)), words);
            let spare = moving.map(|(index, _)| index).find(|index| !busy.contains(index));
            found.or(spare).map(|index| clips[index]).ok_or_else(|| "has no clip to play on a layer".to_owned())
        };
        let legs = Limb::legs(character).map_err(|error| excuse("can't plant its feet", &error));
        let arm = Limb::arm(character, Side::Right).map_err(|error| excuse("can't reach", &error));
        let gaze = Gaze::head(character).map_err(|error| excuse("can't look", &error));
        let on_all_fours = legs.as_ref().is_ok_and(|legs| legs.len() > 2);
        let (masked, additive, bones) = (clip(&GESTURES), clip(&ACCENTS), bones(character));
        let masked = match masked.and_then(|clip| Ok((clip, upper_body(character, on_all_fours)?))) {
            Ok((clip, mask)) => Ok((clip, crowd.add_mask(kind, &mask)?)),
            Err(reason) => Err(reason),
        };
        Ok(Self { masked, additive, gaze, arm, legs, bones })
    }
}

/// Joins each joint that moves any skin to the nearest above it that does. That leaves out a rig's controls.
fn bones(character: &Character) -> Vec<(usize, usize)> {
    let joints = &character.skeleton.joints;
    let mut solid = vec![false; joints.len()];
    for vertex in character.meshes.iter().flat_map(|mesh| &mesh.influences) {
        let weighted = vertex.bindings.into_iter().zip(vertex.weights).filter(|&(_, weight)| weight > 0.0);
        weighted.for_each(|(binding, _)| solid[character.bindings[usize::from(binding)].joint] = true);
    }
    // A rigid part stands for the bone that holds it.
    for (index, joint) in joints.iter().enumerate() {
        if let Some(parent) = joint.parent.filter(|&parent| solid[index] && !joint.is_bone && joints[parent].is_bone) {
            (solid[parent], solid[index]) = (true, false);
        }
    }
    let above = |joint: usize| std::iter::successors(joints[joint].parent, |&joint| joints[joint].parent);
    let bone = |joint| Some((above(joint).find(|&above| solid[above])?, joint));
    (0..joints.len()).filter(|&joint| solid[joint]).filter_map(bone).collect()
}

/// An animal's forelegs hang from its chest, so its mask starts at the neck.
pub(super) fn upper_body(character: &Character, on_all_fours: bool) -> Result<Mask, String> {
    let joints = character.skeleton.joints.iter().map(|joint| &*joint.name).enumerate();
    let top = named(joints, &UPPER_BODY[if on_all_fours { 3 } else { 0 }..]);
    top.map(|top| Mask::subtree(format!("#{top}"))).ok_or_else(|| "has no joint named like a chest or a neck".into())
}

/// The first to have the first word that any has. One that starts with it comes before the others.
fn named<'a>(names: impl Iterator<Item = (usize, &'a str)> + Clone, words: &[&str]) -> Option<usize> {
    let at = |word: &str, name: &str| name.to_lowercase().find(word).map(|at| at > 0);
    let best = |word: &&str| names.clone().filter_map(|(index, name)| Some((at(word, name)?, index))).min();
    words.iter().find_map(best).map(|(_, index)| index)
}

/// The library's remedies are for programmers, so they are left out.
fn excuse(what: &str, error: &ChainError) -> String {
    match error {
        ChainError::NotFound { part, .. } => format!("{what}: no joint is named like a {part}"),
        other => format!("{what}: {other}"),
    }
}
