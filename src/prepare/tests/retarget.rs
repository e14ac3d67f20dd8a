//! Playing one humanoid's clips on another.

use glam::Quat;

use super::*;
use crate::{
    asset::{Mesh, Target},
    corpus,
    fuzz::{self, damage},
    load,
    prepare::{BoneMap, Matching, MergeError, add_clips},
};

/// The built-in people's arm and leg, where `%` is the side.
const MIXAMO: [&str; 6] = ["%Arm", "%ForeArm", "%Hand", "%UpLeg", "%Leg", "%Foot"];

fn retargeted(model: &Character, source: &Character, map: &str) -> Result<Character, MergeError> {
    let mut model = Character { clips: Vec::new(), ..model.clone() };
    add_clips(&mut model, source, &Matching { retarget: true, bone_map: BoneMap::parse(map).unwrap() })?;
    Ok(model)
}

/// A character, the names of its limbs' joints, and what stands for each side in those.
#[derive(Clone, Copy)]
struct Rig<'a>(&'a Character, [&'a str; 6], [&'a str; 2]);

impl Rig<'_> {
    fn limbs(&self, clip: &str, phase: f32) -> [[Vec3; 6]; 2] {
        let placed = joints(self.0, clip, phase);
        self.2.map(|side| self.1.map(|name| placed[self.0.find_joint(&name.replace('%', side)).unwrap()]))
    }
}

/// The largest angle between a limb and its source's, in degrees.
fn worst_angle(ours: (Rig, &str), theirs: (Rig, &str)) -> f32 {
    let angles = |step: u8| {
        // The ends are left out, since a T pose in the first frame is skipped.
        let time = |(rig, clip): (Rig, &str)| rig.0.clips[rig.0.find_clip(clip).unwrap()].clone();
        let (own, given) = (time(ours), time(theirs));
        let at = own.start + own.seconds() * f32::from(step) / 17.0;
        let [a, b] =
            [(ours, own), (theirs, given)].map(|((rig, name), it)| rig.limbs(name, (at - it.start) / it.seconds()));
        let angle =
            |side: usize, top: usize| (a[side][top + 1] - a[side][top]).angle_between(b[side][top + 1] - b[side][top]);
        [0, 1, 3, 4].map(|top| angle(0, top).max(angle(1, top))).into_iter().fold(0.0, f32::max)
    };
    (0..=17).map(angles).fold(0.0, f32::max).to_degrees()
}

/// The lowest point of the surface in each of some poses, as a share of its height, from the least.
fn soles(character: &Character, clip: &str) -> Vec<f32> {
    let (height, mut body) = (character.rest_bounds().extent().y, character.clone());
    // A sword that hangs from a hand may go through the ground.
    let is_skin = |mesh: &Mesh| {
        character.skeleton.joints[character.bindings[usize::from(mesh.influences[0].bindings[0])].joint].is_bone
    };
    body.meshes.retain(is_skin);
    let character = &body;
    let lowest =
        |step: u8| surface(character, clip, f32::from(step) / 40.0).iter().map(|it| it.y).fold(f32::MAX, f32::min);
    let mut soles: Vec<f32> = (0..40).map(|step| lowest(step) / height).collect();
    soles.sort_by(f32::total_cmp);
    soles
}

/// The same poses from bones with random axes, whose arms rest raised and whose units are centimetres.
fn rerigged(source: &Character) -> Character {
    let (mut copy, mut random) = (source.clone(), fastrand::Rng::with_seed(7));
    let axes: Vec<_> = source
        .skeleton
        .joints
        .iter()
        .map(|_| Quat::from_scaled_axis([0; 3].map(|_| 2.0 * random.f32()).into()))
        .collect();
    let above = |joint: usize| source.skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |it| axes[it].inverse());
    for (index, joint) in copy.skeleton.joints.iter_mut().enumerate() {
        let lift = [("LeftArm", 0.7), ("RightArm", -0.7)].iter().find(|it| it.0 == joint.name).map_or(0.0, |it| it.1);
        joint.rest.translation = above(index) * joint.rest.translation * 100.0;
        joint.rest.rotation = above(index) * Quat::from_rotation_z(lift) * joint.rest.rotation * axes[index];
    }
    for channel in &mut copy.clips[0].channels {
        for value in &mut channel.values {
            *value = match channel.target {
                Target::Rotation(joint) => (above(joint) * Quat::from_vec4(*value) * axes[joint]).into(),
                target => (above(target.joint().unwrap()) * value.truncate() * 100.0).extend(0.0),
            };
        }
    }
    copy
}

#[test]
fn other_axes_units_rest_poses_and_names_give_the_same_surface() {
    let model = person();
    let source = rerigged(&clip_file(&model, "run"));
    let schemes = [
        (["upperarm_%", "lowerarm_%", "hand_%", "thigh_%", "calf_%", "foot_%"], ["l", "r"]),
        (["DEF-upper_arm.%", "DEF-forearm.%", "DEF-hand.%", "DEF-thigh.%", "DEF-shin.%", "DEF-foot.%"], ["L", "R"]),
        (["upperarm.%", "lowerarm.%", "hand.%", "upperleg.%", "lowerleg.%", "foot.%"], ["l", "r"]),
        (MIXAMO, ["mixamorig7:Left", "mixamorig7:Right"]),
    ];
    for (names, sides) in schemes {
        let rename = |_, name: &str| {
            let all = (0..12).map(|it| {
                (MIXAMO[it / 2].replace('%', ["Left", "Right"][it % 2]), names[it / 2].replace('%', sides[it % 2]))
            });
            all.into_iter().find(|(old, _)| old == name).map_or(name.replace("Hips", "pelvis"), |(_, new)| new)
        };
        let fitted = retargeted(&model, &renamed(source.clone(), rename), "").unwrap();
        assert_same_surface((&fitted, "added"), (&model, "run"), 0.01);
    }
}

#[test]
fn a_bone_map_names_the_parts_of_an_unknown_rig() {
    let model = person();
    let source = renamed(rerigged(&clip_file(&model, "run")), |index, _| format!("Bone{index}"));
    let error = retargeted(&model, &source, "").unwrap_err().to_string();
    assert!(error.starts_with("it has no bone that is known as LeftArm, "), "{error}");
    // These names hint at a part, and mostly at the wrong one.
    let misleading = renamed(source.clone(), |index, _| format!("leg_joint_L_{index}"));
    for source in [source, misleading] {
        let pairs = source.skeleton.joints.iter().zip(&model.skeleton.joints);
        let map: String = pairs.map(|(theirs, ours)| format!("{} = {}\n", theirs.name, ours.name)).collect();
        assert_same_surface((&retargeted(&model, &source, &map).unwrap(), "added"), (&model, "run"), 0.01);
    }
}

#[test]
fn a_map_that_makes_a_shoulder_a_thigh_as_well_is_refused_by_that_bone() {
    let model = person();
    let source = renamed(rerigged(&clip_file(&model, "run")), |index, _| format!("Bone{index}"));
    let pairs = source.skeleton.joints.iter().zip(&model.skeleton.joints);
    let map: String = pairs.map(|(theirs, ours)| format!("{} = {}\n", theirs.name, ours.name)).collect();
    let error = retargeted(&model, &source, &(map + "RightUpLeg = RightShoulder")).unwrap_err();
    assert_eq!(error, MergeError::TwoParts { bone: "RightShoulder".into() });
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
#[cfg(all(feature = "bvh", feature = "fbx"))]
fn real_clips_keep_their_limbs_and_their_feet_on_the_knight_and_on_people() {
    let models = corpus::path("models");
    let files = ["bvh/delfem2/walk.bvh", "fbx/ozz_pab/run.fbx", "humanoids/kaykit/Knight.glb"];
    let [cmu, ozz, knight] = files.map(|file| load(models.join(file)).unwrap());
    let library = load(models.join("humanoids/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")).unwrap();
    let rigify = ["DEF-upper_arm.%", "DEF-forearm.%", "DEF-hand.%", "DEF-thigh.%", "DEF-shin.%", "DEF-foot.%"];
    let kaykit = ["upperarm.%", "lowerarm.%", "wrist.%", "upperleg.%", "lowerleg.%", "foot.%"];
    let sides = ["Left", "Right"];
    let people = crate::people();
    let targets = [Rig(&knight, kaykit, ["l", "r"]), Rig(&people[0], MIXAMO, sides), Rig(&people[5], MIXAMO, sides)];
    let sources = [Rig(&cmu, MIXAMO, sides), Rig(&ozz, MIXAMO, sides), Rig(&library, rigify, ["L", "R"])];
    for (target, source) in targets.iter().flat_map(|&target| sources.map(|source| (target, source))) {
        let fitted = retargeted(target.0, source.0, "").unwrap();
        assert_eq!(fitted.clips.len(), source.0.clips.len());
        for (clip, given) in fitted.clips.iter().zip(&source.0.clips) {
            let (name, context) = (clip.name.as_str(), format!("{} on {}", clip.name, fitted.name));
            let angle = worst_angle((Rig(&fitted, target.1, target.2), name), (source, &given.name));
            println!("{context}: {angle:.2}°");
            assert!(angle < 10.0, "{context}: {angle}°");
            if ["walk", "run", "Walk_Loop", "Idle_Loop", "Dance_Loop", "Crouch_Fwd_Loop"].contains(&name) {
                // A runner is in the air for much of the time. Anyone else always has a foot down.
                let soles = soles(&fitted, name);
                let highest = if name == "run" { soles[4] } else { soles[39] };
                println!("{context}: soles from {:.3} to {highest:.3}", soles[0]);
                assert!(soles[0] > -0.025 && highest < 0.025, "{context}: {soles:?}");
            }
        }
    }
}

#[test]
fn fuzzed_bone_maps_are_refused_or_fit() {
    let model = clip_file(&person(), "run");
    let mut source = renamed(model.clone(), |index, _| format!("Bone{index}"));
    (source.clips[0].end, source.clips[0].events) = (source.clips[0].start + 0.1, Vec::new());
    let pairs = model.skeleton.joints.iter().enumerate().map(|(index, it)| (format!("Bone{index}"), &it.name));
    let lines: String = pairs.clone().map(|(theirs, ours)| format!("{theirs} = \"{ours}\" # a remark\n")).collect();
    let texts = [lines, serde_json::to_string_pretty(&pairs.collect::<std::collections::BTreeMap<_, _>>()).unwrap()];
    fuzz::run("bone_maps", 300, |case| {
        let bytes = damage::text(case.pick(&texts), &mut case.dice);
        case.save("map.txt", &bytes);
        let Ok(bone_map) = BoneMap::parse(&String::from_utf8_lossy(&bytes)) else { return false };
        let added = add_clips(&mut model.clone(), &source, &Matching { retarget: case.dice.bool(), bone_map });
        assert!(!matches!(added, Err(MergeError::Invalid(_))), "{added:?}");
        added.is_ok()
    });
}
