//! Finds the same joints in two skeletons by their names, and tells whether the skeletons are one.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Vec3};

use super::MergeError;
use crate::asset::{Channel, Character, Skeleton, Target, names::fold};

/// Offsets from a parent that point further apart than this, in radians, are in other axes.
const OTHER_AXES: f32 = 0.6;
/// And those that are closer than this differ by an exporter's rounding.
const SAME_WAY: f32 = 0.02;
/// Bones are as long as each other within this share.
const SAME_LENGTH: f32 = 0.02;

/// How the joints of a file of clips, the source, stand for those of a model.
pub(super) struct Pairing {
    /// For each of the model's joints.
    pub sources: Vec<Option<usize>>,
    /// The model's units in one of the source's.
    pub scale: f32,
    /// Whether the bones have the same lengths, at that scale.
    pub same_build: bool,
    /// Whether they rest in the same pose too, so that the source is the model's own rig.
    pub same_rest: bool,
    /// The model's joints that lie in another direction from their parents.
    pub turned: Vec<usize>,
    /// Bones that the clips move and the model lacks. None is above a bone that it has.
    pub left_out: Vec<String>,
}

/// A name less what exporters put in front: `mixamorig1:Hips`, `Armature|Hips` and `mixamorig_Hips` are `Hips`.
pub(super) fn unqualified(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or_default();
    let after = name.to_ascii_lowercase().rfind("mixamorig").map(|at| &name[at + "mixamorig".len()..]);
    after.map_or(name, |rest| rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '_'))
}

/// The joints that clips are meant for: the bones and what hangs from them. With no bones, that is all.
fn rigged(skeleton: &Skeleton) -> Vec<bool> {
    let rigged = skeleton.rigged();
    if rigged.contains(&true) { rigged } else { vec![true; rigged.len()] }
}

/// What is left of each name when it is folded. `strip` takes off a prefix that all bones share, and an ending that they share
/// or that only numbers them, as in `Hips_01` and `Spine_02`.
fn keys(skeleton: &Skeleton, strip: bool) -> Vec<String> {
    const BREAKS: [char; 4] = ['_', '-', ' ', '.'];
    let names = || skeleton.joints.iter().map(|joint| unqualified(&joint.name));
    let bones = || names().zip(&skeleton.joints).filter(|(_, joint)| joint.is_bone).map(|(name, _)| name);
    let first = bones().next().filter(|_| strip).unwrap_or_default();
    let mut prefixes = first.rmatch_indices(BREAKS).map(|(at, _)| &first[..=at]);
    let prefix = prefixes.find(|prefix| bones().all(|name| name.starts_with(prefix))).unwrap_or_default();
    let mut endings =
        first.match_indices(BREAKS).map(|(at, _)| &first[at..]).filter(|it| it.len() + prefix.len() < first.len());
    let ending = endings.find(|ending| bones().all(|name| name.ends_with(ending))).unwrap_or_default();
    let stems: HashSet<&str> = bones().filter_map(unnumbered).collect();
    let is_numbered = strip && 10 * stems.len() > 8 * bones().count();
    let key = |name: &str| {
        let name = unnumbered(name).filter(|_| is_numbered).or(name.strip_suffix(ending)).unwrap_or(name);
        fold(name.strip_prefix(prefix).unwrap_or(name))
    };
    names().map(key).collect()
}

fn unnumbered(name: &str) -> Option<&str> {
    name.rsplit_once(['_', '.']).filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem)
}

/// Each of the model's joints takes the first source of its name that is still free. Bones choose first.
fn by_name(source: &Skeleton, model: &Skeleton, aliases: &[Option<&str>], strip: bool) -> Vec<Option<usize>> {
    let bones_first = |skeleton: &Skeleton| {
        let rigged = rigged(skeleton);
        let mut order: Vec<_> = (0..rigged.len()).collect();
        order.sort_by_key(|&joint| (!skeleton.joints[joint].is_bone, !rigged[joint]));
        (order, rigged)
    };
    let ((theirs, their_rig), (ours, our_rig)) = (bones_first(source), bones_first(model));
    let (their_keys, our_keys) = (keys(source, strip), keys(model, strip));
    let mut free = HashMap::<String, Vec<usize>>::new();
    // A pair that the user names wins over a like name.
    let named = theirs.iter().filter_map(|&joint| Some((joint, fold(unqualified(aliases[joint]?)))));
    let unnamed =
        theirs.iter().filter(|&&joint| aliases[joint].is_none()).map(|&joint| (joint, their_keys[joint].clone()));
    named.chain(unnamed).rev().for_each(|(joint, key)| free.entry(key).or_default().push(joint));
    let mut sources = vec![None; ours.len()];
    // Nodes above the bones differ from file to file, in their units and axes, whatever their names.
    let fits = |joint: usize, from: usize| our_rig[joint] && (their_rig[from] || model.joints[joint].is_bone);
    for joint in ours {
        let whole = fold(unqualified(&model.joints[joint].name));
        let key = if free.contains_key(&our_keys[joint]) { &our_keys[joint] } else { &whole };
        sources[joint] = free.get_mut(key).and_then(|free| free.pop_if(|from| fits(joint, *from)));
    }
    sources
}

impl Pairing {
    /// Fails unless the source's clips can play on the model as they are.
    pub fn new(source: &Character, model: &Character, aliases: &[Option<&str>]) -> Result<Self, MergeError> {
        let [whole, stripped] = [false, true].map(|strip| by_name(&source.skeleton, &model.skeleton, aliases, strip));
        let count = |sources: &[Option<usize>]| sources.iter().flatten().count();
        let sources = if count(&stripped) > count(&whole) { stripped } else { whole };
        let left_out = missing(source, &sources)?;

        let [theirs, ours] = [source, model].map(|it| it.skeleton.placed_at_rest());
        // A bone's offset from its parent: in the parent's axes, and as long as it is in model space.
        let offset = |skeleton: &Skeleton, placed: &[Affine3A], joint: usize| {
            let (joint, parent) = (&skeleton.joints[joint], skeleton.joints[joint].parent?);
            let length = placed[parent].transform_vector3(joint.rest.translation).length();
            Some((parent, joint.rest.translation.try_normalize()? * length)).filter(|_| length.is_normal())
        };
        let offsets = sources.iter().enumerate().filter_map(|(joint, &from)| {
            let (parent, own) = offset(&model.skeleton, &ours, joint)?;
            let (their_parent, given) = offset(&source.skeleton, &theirs, from?)?;
            (sources[parent] == Some(their_parent)).then_some((joint, own, given))
        });
        let mut offsets: Vec<(usize, Vec3, Vec3)> = offsets.collect();
        let longest = offsets.iter().map(|(_, own, _)| own.length()).fold(0.0, f32::max);
        offsets.retain(|(_, own, _)| own.length() > 0.01 * longest);
        let turned = offsets.iter().filter(|(_, own, given)| own.angle_between(*given) > OTHER_AXES);
        let turned: Vec<usize> = turned.map(|&(joint, ..)| joint).collect();
        // Fingers are many and short, and differ from one person to the next, so a bone counts by its length.
        let length = |counts: &dyn Fn(&(usize, Vec3, Vec3)) -> bool| {
            offsets.iter().filter(|it| counts(it)).map(|(_, own, _)| own.length()).sum::<f32>()
        };
        if 4 * turned.len() > offsets.len() && 4.0 * length(&|it| turned.contains(&it.0)) > length(&|_| true) {
            let bones = turned.iter().map(|&joint| model.skeleton.joints[joint].name.clone());
            return Err(MergeError::OtherAxes { bones: bones.collect() });
        }
        // Where the hips are above the root is a matter of pose, and not of build.
        let channels = source.clips.iter().flat_map(|clip| &clip.channels);
        let travels = |it: &&Channel| !it.stays_near(it.key(0), 0.01 * it.key(0).length());
        let travelling: HashSet<Target> = channels.filter(travels).map(|it| it.target).collect();
        let mut ratios: Vec<(f32, f32)> = offsets
            .iter()
            .filter(|it| !sources[it.0].is_some_and(|from| travelling.contains(&Target::Translation(from))))
            .map(|(_, own, given)| (own.length() / given.length(), own.length()))
            .collect();
        if ratios.is_empty() {
            ratios = offsets.iter().map(|(_, own, given)| (own.length() / given.length(), own.length())).collect();
        }
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let whole: f32 = ratios.iter().map(|(_, length)| length).sum();
        let mut below = ratios
            .iter()
            .scan(0.0, |sum, &(ratio, length)| Some((ratio, std::mem::replace(sum, *sum + length) + length)));
        let median = below.find(|&(_, sum)| 2.0 * sum >= whole).map(|(ratio, _)| ratio);
        let scale = median.filter(|it| it.is_normal() && (it - 1.0).abs() > 1e-4).unwrap_or(1.0);
        let unlike =
            ratios.iter().filter(|(ratio, _)| (ratio / scale - 1.0).abs() >= SAME_LENGTH).map(|(_, length)| length);
        let same_build = unlike.sum::<f32>() <= 0.01 * whole;
        let rests_alike = |&(joint, own, given): &(usize, Vec3, Vec3)| {
            let turn = |from: usize| source.skeleton.joints[from].rest.rotation;
            let angle =
                sources[joint].map_or(0.0, |from| turn(from).angle_between(model.skeleton.joints[joint].rest.rotation));
            angle.max(own.angle_between(given)) < SAME_WAY
        };
        let same_rest = same_build && offsets.iter().all(rests_alike);
        Ok(Self { sources, scale, same_build, same_rest, turned, left_out })
    }
}

/// The moved bones that the model lacks. Only fingers, tips and the like may be missing, and a root above all the rest.
fn missing(source: &Character, sources: &[Option<usize>]) -> Result<Vec<String>, MergeError> {
    let (skeleton, joints) = (&source.skeleton, &source.skeleton.joints);
    let (mut paired, mut moved) = (vec![false; joints.len()], vec![false; joints.len()]);
    sources.iter().flatten().for_each(|&joint| paired[joint] = true);
    let channels = source.clips.iter().flat_map(|clip| &clip.channels);
    channels.filter_map(|channel| channel.target.joint()).for_each(|joint| moved[joint] = true);
    let mut above_paired = vec![false; joints.len()];
    sources.iter().flatten().flat_map(|&joint| skeleton.lineage(joint)).for_each(|joint| above_paired[joint] = true);

    let no_bones = joints.iter().all(|joint| !joint.is_bone);
    let bones: Vec<_> =
        (0..joints.len()).filter(|&joint| moved[joint] && (no_bones || joints[joint].is_bone)).collect();
    let below_paired = |joint: usize| skeleton.lineage(joint).any(|above| paired[above]);
    let is_root = |joint: usize| above_paired[joint] && !below_paired(joint);
    let lacking: Vec<_> = bones.iter().copied().filter(|&joint| !paired[joint] && !is_root(joint)).collect();
    let names = lacking.iter().map(|&joint| joints[joint].name.clone()).collect();

    // A whole limb is no finger, so the lengths count as well as the number.
    let placed = skeleton.placed_at_rest();
    let length = |&joint: &usize| {
        let parent = joints[joint].parent.filter(|&parent| below_paired(parent));
        parent.map_or(0.0, |parent| placed[parent].translation.distance(placed[joint].translation))
    };
    let [lost, all] = [&lacking, &bones].map(|joints| joints.iter().map(length).sum::<f32>());
    if 2 * lacking.len() > bones.len() || 3.0 * lost > all || lacking.iter().any(|&joint| above_paired[joint]) {
        return Err(MergeError::MissingBones { missing: names, bones: bones.len() });
    }
    Ok(names)
}
