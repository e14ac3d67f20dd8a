//! Adds the clips of one file to the model in another.

use super::{BoneMap, capture, pairing::Pairing, retarget::Retarget, transfer};
use crate::asset::{Character, Clip, InvalidCharacter};

/// How many names a message lists.
const LISTED: usize = 8;

/// How the clips' bones are matched with a model's. By default it is by name, and the skeletons must be the same.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Matching {
    /// Fit clips that were made for another humanoid, with other names, axes, proportions or rest pose.
    pub retarget: bool,
    /// Pairs that the names don't show.
    pub bone_map: BoneMap,
}

/// Why clips can't be added to a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// There is nothing to add.
    #[error("it has no clip that moves any of the model")]
    NoClips,
    /// The clips are for another skeleton.
    #[error("{} of its {bones} bones are not in the model ({})", missing.len(), list(missing))]
    MissingBones {
        /// The names that the model lacks.
        missing: Vec<String>,
        /// How many bones the clips move.
        bones: usize,
    },
    /// The clips are for a skeleton that has the same names, and would twist this one.
    #[error("its bones have the model's names, but other axes ({})", list(bones))]
    OtherAxes {
        /// Those that point another way.
        bones: Vec<String>,
    },
    /// One of the skeletons can't be retargeted.
    #[error("{} no bone that is known as {}", if *in_model { "the model has" } else { "it has" }, list(parts))]
    NotHumanoid {
        /// Whether it is the model's, and not the clips'.
        in_model: bool,
        /// What wasn't found, by Mixamo's names.
        parts: Vec<String>,
    },
    /// The names, or a bone map, make one of the model's bones two parts of a body.
    #[error("the model's bone {bone:?} would be two parts of its body")]
    TwoParts {
        /// As the model names it.
        bone: String,
    },
    /// A bone map can't be read.
    #[error(
        "line {line} should pair a bone of the clips with one of the model, as in Bone_07 = LeftUpLeg, or be valid JSON in a JSON map"
    )]
    MapSyntax {
        /// From 1.
        line: usize,
    },
    /// A pair of a bone map names nothing.
    #[error("the bone map pairs {clips:?} with {model:?}, but the clips have no such bone, and nor has the model")]
    MapPair {
        /// The name for the clips' bone.
        clips: String,
        /// The name for the model's.
        model: String,
    },
    /// One of the characters is not valid, or the two together are past a limit.
    #[error(transparent)]
    Invalid(#[from] InvalidCharacter),
}

fn list(names: &[String]) -> String {
    let shown = names.iter().take(LISTED).map(|name| name.escape_debug().take(64).collect::<String>());
    shown.chain((names.len() > LISTED).then(|| "...".into())).collect::<Vec<_>>().join(", ")
}

/// Adds a source's clips to a model, and gives warnings of what was left out or replaced. A failure changes nothing.
///
/// Bones are matched by name, whatever their order, prefix or unit. A source's only clip is named after the source, and
/// a clip takes the place of one that has its name. Clips that move nothing of the model are dropped.
///
/// ```no_run
/// use throng::prepare::{Matching, add_clips};
///
/// let mut hero = throng::load("hero.fbx")?;
/// add_clips(&mut hero, &throng::load("walk.fbx")?, &Matching::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn add_clips(model: &mut Character, source: &Character, matching: &Matching) -> Result<Vec<String>, MergeError> {
    model.validate().and(source.validate())?;
    let mut given: Vec<Clip> = source.clips.iter().filter(|clip| !clip.channels.is_empty()).cloned().collect();
    if given.is_empty() {
        return Err(MergeError::NoClips);
    }
    if let [only] = &mut given[..] {
        only.name = source.name.clone();
    }
    given.iter_mut().for_each(capture::skip_t_pose);

    let aliases = matching.bone_map.aliases([&source.skeleton, &model.skeleton])?;
    let mut warnings = Vec::new();
    let strays = matching.bone_map.strays([&source.skeleton, &model.skeleton], matching.retarget);
    if !strays.is_empty() {
        warnings.push(format!("the bone map names bones that aren't there: {}", list(&strays)));
    }
    let pairing = Pairing::new(source, model, &aliases[0]);
    let exact = pairing.as_ref().is_ok_and(|it| it.same_build && it.left_out.is_empty());
    let retarget = (matching.retarget && !exact).then(|| Retarget::new(source, model, &aliases));
    let fit = |clip: &Clip, scale: f32, mut channels: Vec<_>| {
        channels.extend(transfer::morphs(source, model, clip));
        let (name, events, speed) = (clip.name.clone(), clip.events.clone(), clip.speed.map(|speed| speed * scale));
        Clip { name, start: clip.start, end: clip.end, channels, events, speed }
    };
    let added: Vec<Clip> = match (retarget, pairing) {
        (Some(Ok(retarget)), _) => {
            let mut fitted: Vec<_> =
                given.iter().map(|clip| fit(clip, retarget.scale, retarget.channels(clip))).collect();
            fitted.iter_mut().for_each(|clip| capture::centre(model, clip));
            fitted
        }
        (_, Ok(pairing)) => {
            if !pairing.left_out.is_empty() {
                warnings.push(format!("bones that the model lacks were left out: {}", list(&pairing.left_out)));
            }
            let above_paired = |joint| pairing.sources.iter().flatten().any(|&it| source.skeleton.is_within(it, joint));
            let moves = |clip: &&Clip| {
                let mut joints = clip.channels.iter().filter_map(|channel| channel.target.joint());
                joints.any(above_paired) || !transfer::morphs(source, model, clip).is_empty()
            };
            let copy = |clip| fit(clip, pairing.scale, transfer::channels(source, model, &pairing, clip));
            given.iter().filter(moves).map(copy).collect()
        }
        (Some(Err(error)), _) | (None, Err(error)) => return Err(error),
    };
    if added.is_empty() {
        return Err(MergeError::NoClips);
    }

    let mut clips = model.clips.clone();
    for clip in added {
        let own = model.clips.iter().zip(&mut clips).find(|(old, now)| old.name == clip.name && old == now);
        match own {
            Some((_, replaced)) => {
                warnings.push(format!("it replaces the clip {:?}", clip.name));
                *replaced = clip;
            }
            None => clips.push(clip),
        }
    }
    let before = std::mem::replace(&mut model.clips, clips);
    model.validate().inspect_err(|_| model.clips = before)?;
    if !model.copyright.contains(&source.copyright) {
        model.copyright = format!("{}\n{}", model.copyright, source.copyright).trim().into();
    }
    Ok(warnings)
}
