//! Tells the parts of a humanoid from its bones' names.

use crate::{
    asset::{Skeleton, names::words},
    prepare::pairing::unqualified,
};

/// The bones of an arm, and those of a leg. Each has what Mixamo calls it, and then what others do, best first.
const LIMBS: [[(&str, &[&str]); 3]; 2] = [
    [
        ("Arm", &["upperarm", "uparm", "armupper", "arm", "shldr", "humerus"]),
        ("ForeArm", &["forearm", "lowerarm", "lowarm", "armlower", "elbow", "radius"]),
        ("Hand", &["hand", "wrist"]),
    ],
    [
        ("UpLeg", &["thigh", "upperleg", "upleg", "legupper", "femur"]),
        ("Leg", &["shin", "calf", "lowerleg", "lowleg", "leglower", "leg", "knee", "tibia"]),
        ("Foot", &["foot", "ankle"]),
    ],
];
/// Older motion captures name a bone for the joint at its top. These count where there is no better name.
const TOPS: [&str; 2] = ["shoulder", "hip"];
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["pinky", "little"]];
/// Bones with one of these words steer or correct the skeleton, and aren't part of it.
const HELPERS: [&str; 15] = [
    "ik",
    "fk",
    "pole",
    "target",
    "control",
    "ctrl",
    "twist",
    "roll",
    "mch",
    "org",
    "end",
    "nub",
    "tweak",
    "metacarpal",
    "palm",
];
pub(super) const MIDDLE: usize = 2;

/// The joints of a humanoid. Of a pair, the left one is first.
pub(super) struct Parts {
    pub hips: usize,
    /// From above the hips to the chest, where the arms part.
    pub spine: Vec<usize>,
    /// From above the chest to the head. Empty if there is no head.
    pub neck: Vec<usize>,
    pub shoulders: [Option<usize>; 2],
    /// The upper arm, the forearm and, if there is one, the hand.
    pub arms: [Vec<usize>; 2],
    /// The thigh, the shin, the foot and, if there are any, the toes.
    pub legs: [Vec<usize>; 2],
    /// From the thumb, each with up to three joints.
    pub fingers: [[Vec<usize>; 5]; 2],
}

/// A name, taken apart.
struct Name {
    side: Option<usize>,
    /// But for the side.
    words: Vec<String>,
    /// As `leg_L_1` is, which may be any bone of that limb.
    is_vague: bool,
}

impl Name {
    fn new(name: &str) -> Self {
        let (mut side, mut words) = (None, words(unqualified(name)));
        for word in &mut words {
            for (index, whole) in ["left", "right"].into_iter().enumerate() {
                if let Some(rest) = word.strip_prefix(whole).or((*word == whole[..1]).then_some("")) {
                    (side, *word) = (Some(index), rest.to_owned());
                }
            }
        }
        words.retain(|word| !word.is_empty() && !["jnt", "joint", "bone", "bn", "def"].contains(&word.as_str()));
        let is_numbered = name.ends_with(|letter: char| letter.is_ascii_digit());
        Self { is_vague: is_numbered && (words == ["arm"] || words == ["leg"]), side, words }
    }

    fn has(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&word.as_str()))
    }

    /// Its last two words together, and its last.
    fn endings(&self) -> [String; 2] {
        [2, 1].map(|count| self.words[self.words.len().saturating_sub(count)..].concat())
    }

    /// The limb, the bone of it, and how good a name for that this is: 0 is the best.
    fn limb(&self) -> Option<(usize, usize, usize)> {
        let bones = || (0..2).flat_map(|limb| (0..3).map(move |bone| (limb, bone)));
        let known = |ending: &String| {
            let rank = |limb: usize, bone: usize| LIMBS[limb][bone].1.iter().position(|name| name == ending);
            let top = TOPS.iter().position(|name| name == ending).map(|limb| (limb, 0, usize::MAX));
            bones().find_map(|(limb, bone)| Some((limb, bone, rank(limb, bone)?))).or(top)
        };
        self.endings().iter().find_map(known)
    }

    fn finger(&self) -> Option<usize> {
        FINGERS.iter().rposition(|names| self.has(names))
    }

    fn is(&self, any: &[&str]) -> bool {
        self.side.is_none() && any.contains(&self.endings()[1].as_str())
    }

    fn is_known(&self) -> bool {
        self.side.is_some() && (self.limb().is_some() || self.finger().is_some())
            || self.is(&["hips", "hip", "pelvis", "head"])
    }
}

/// Whether a name says which part of a humanoid it is.
pub fn names_a_part(name: &str) -> bool {
    Name::new(name).is_known()
}

impl Parts {
    /// A joint's alias counts in place of its name, if it is a known one. The error is what wasn't found.
    pub fn find(skeleton: &Skeleton, aliases: &[Option<&str>]) -> Result<Self, Vec<String>> {
        let known = || aliases.iter().map(|alias| alias.map(Name::new).filter(Name::is_known));
        let sure = known().map(|alias| alias.filter(|alias| !alias.is_vague));
        Self::find_with(skeleton, sure.collect()).or_else(|_| Self::find_with(skeleton, known().collect()))
    }

    fn find_with(skeleton: &Skeleton, aliases: Vec<Option<Name>>) -> Result<Self, Vec<String>> {
        let joints = &skeleton.joints;
        let is_named: Vec<bool> = aliases.iter().map(Option::is_some).collect();
        let names: Vec<_> =
            aliases.into_iter().zip(joints).map(|(alias, it)| alias.unwrap_or_else(|| Name::new(&it.name))).collect();
        let no_bones = joints.iter().all(|joint| !joint.is_bone);
        let body = || {
            (0..joints.len()).filter(|&it| is_named[it] || (no_bones || joints[it].is_bone) && !names[it].has(&HELPERS))
        };
        let is_below = |lower: usize, upper: usize| skeleton.is_below(lower, upper);

        let mut lacking = Vec::new();
        let [arms, mut legs] = [0, 1].map(|limb| {
            [0, 1].map(|side| {
                let bone = |bone: usize| {
                    let rank = |it: usize| {
                        names[it].limb().filter(|found| (found.0, found.1) == (limb, bone)).map(|found| found.2)
                    };
                    let found = body()
                        .filter(|&it| names[it].side == Some(side))
                        .filter_map(|it| Some((!is_named[it], rank(it)?, it)));
                    let found = found.min().map(|(.., joint)| joint);
                    if found.is_none() && (limb, bone) != (0, 2) {
                        lacking.push(format!("{}{}", ["Left", "Right"][side], LIMBS[limb][bone].0));
                    }
                    found
                };
                (0..3).filter_map(bone).collect::<Vec<_>>()
            })
        });
        if !lacking.is_empty() {
            return Err(lacking);
        }
        for leg in &mut legs {
            let below = || body().filter(|&it| is_below(it, leg[2]) && !names[it].has(&["heel"]));
            leg.extend(below().find(|&it| names[it].has(&["toe", "toes", "ball"])).or(below().next()));
        }
        let fork = |a: usize, b: usize| skeleton.lineage(a).skip(1).find(|&above| is_below(b, above));
        let (crotch, chest) = (fork(legs[0][0], legs[1][0]), fork(arms[0][0], arms[1][0]));
        let called_hips = || body().filter(|&it| names[it].is(&["hips", "hip", "pelvis"]));
        let over_legs =
            crotch.into_iter().flat_map(|it| skeleton.lineage(it)).find(|it| called_hips().any(|hips| hips == *it));
        let hips = over_legs.or(crotch.filter(|&it| joints[it].is_bone)).or(called_hips().next()).or(crotch);
        let hips = hips.ok_or_else(|| vec!["Hips".to_owned()])?;
        // From below one joint, or from the top if it isn't above, down to another.
        let path = |upper: usize, lower: usize| {
            let between = skeleton.lineage(lower).take_while(|&it| it != upper && !is_below(upper, it));
            let mut path: Vec<_> = between.filter(|&it| no_bones || joints[it].is_bone).collect();
            path.reverse();
            path
        };
        let head = body().filter(|&it| names[it].is(&["head"])).min_by_key(|&it| !is_named[it]);
        // Some rigs hang the collar bones from the neck.
        let chest =
            chest.map(|it| if names[it].is(&["neck"]) { joints[it].parent.unwrap_or(it) } else { it }).unwrap_or(hips);
        let shoulder =
            |arm: &Vec<usize>| path(chest, arm[0]).into_iter().rev().skip(1).find(|&it| names[it].side.is_some());
        let fingers = |arm: &Vec<usize>| {
            let of_hand = |finger| {
                body()
                    .filter(move |&it| is_below(it, arm[arm.len() - 1]))
                    .filter(|&it| names[it].finger() == Some(finger))
                    .take(3)
                    .collect()
            };
            std::array::from_fn(of_hand)
        };
        Ok(Self {
            hips,
            spine: path(hips, chest),
            neck: head.map(|head| path(chest, head)).unwrap_or_default(),
            shoulders: arms.each_ref().map(shoulder),
            fingers: arms.each_ref().map(fingers),
            arms,
            legs,
        })
    }

    /// Where the arms part.
    pub fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(self.hips)
    }
}
