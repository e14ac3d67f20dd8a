//! Adding clips that were made for the same skeleton.

use glam::{Quat, Vec4};

use super::*;
use crate::{
    asset::{Channel, Interpolation, Joint, Target, Transform},
    prepare::{BoneMap, Matching, MergeError, add_clips},
};

fn merged(source: &Character, matching: &Matching) -> Result<Character, MergeError> {
    let mut model = person();
    let result = add_clips(&mut model, source, matching);
    assert!(result.is_ok() || model == person());
    result.map(|warnings| Character { warnings, ..model })
}

#[track_caller]
fn assert_runs(source: &Character, matching: &Matching) {
    let model = merged(source, matching).unwrap();
    assert_same_surface((&model, "added"), (&model, "run"), 1e-4);
}

/// The same poses, from joints in another order, in centimetres and under a node that turns Z up.
fn exported(source: &Character) -> Character {
    let (old, turn) = (&source.skeleton.joints, Quat::from_rotation_x(-1.0));
    let mut order: Vec<_> = (0..old.len()).rev().collect();
    order.sort_by_key(|&joint| source.skeleton.lineage(joint).count());
    let place = |joint: usize| 1 + order.iter().position(|&it| it == joint).unwrap();
    let back = |joint: usize| if old[joint].parent.is_none() { turn.inverse() } else { Quat::IDENTITY };
    let top =
        Joint { is_bone: false, ..Joint::new("Armature", None, Transform { rotation: turn, ..Transform::IDENTITY }) };
    let mut copy = source.clone();
    let joint = |&joint: &usize| {
        let Transform { translation, rotation, scale } = old[joint].rest;
        let rest =
            Transform { translation: back(joint) * translation * 100.0, rotation: back(joint) * rotation, scale };
        Joint::new(&old[joint].name, Some(old[joint].parent.map_or(0, place)), rest)
    };
    copy.skeleton.joints = [top].into_iter().chain(order.iter().map(joint)).collect();
    for Channel { target, values, .. } in &mut copy.clips[0].channels {
        let (joint, turns) = (target.joint().unwrap(), matches!(target, Target::Rotation(_)));
        for value in values {
            *value = if turns {
                (back(joint) * Quat::from_vec4(*value)).into()
            } else {
                (back(joint) * value.truncate() * 100.0).extend(0.0)
            };
        }
        *target = if turns { Target::Rotation(place(joint)) } else { Target::Translation(place(joint)) };
    }
    copy
}

#[test]
fn order_prefix_unit_and_the_nodes_above_make_no_difference() {
    let run = clip_file(&person(), "run");
    for prefix in ["", "mixamorig:", "mixamorig1:", "Armature|", "Armature_mixamorig_", "Bip01 "] {
        assert_runs(&renamed(exported(&run), |_, name| format!("{prefix}{name}")), &Matching::default());
    }
}

#[test]
fn a_joint_with_no_channel_takes_the_rest_pose_of_the_clips_own_file() {
    let mut source = clip_file(&person(), "run");
    let (arm, turn) = (source.find_joint("LeftArm").unwrap(), Quat::from_rotation_z(1.0));
    source.clips[0].channels.retain(|channel| channel.target != Target::Rotation(arm));
    source.skeleton.joints[arm].rest.rotation = turn;
    let model = merged(&source, &Matching::default()).unwrap();
    assert!(model.source_pose(model.clips.last().unwrap(), 0.2).0[arm].rotation.abs_diff_eq(turn, 1e-6));
}

#[test]
fn a_model_of_another_build_keeps_the_lengths_of_its_bones() {
    let mut source = clip_file(&person(), "run");
    for name in ["LeftHand", "RightHand", "LeftForeArm", "RightForeArm"] {
        let joint = source.find_joint(name).unwrap();
        source.skeleton.joints[joint].rest.translation *= 1.5;
    }
    assert_runs(&source, &Matching::default());
}

#[test]
fn another_skeleton_is_refused_with_the_bones_that_are_missing() {
    let run = clip_file(&person(), "run");
    let other = renamed(run.clone(), |_, name| name.replace("LeftUpLeg", "LeftThigh"));
    let error = merged(&other, &Matching::default()).unwrap_err().to_string();
    assert!(error.starts_with("1 of its") && error.contains("(LeftThigh)"), "{error}");
    let numbered = renamed(run, |index, _| format!("bone{index}"));
    assert!(matches!(merged(&numbered, &Matching::default()), Err(MergeError::MissingBones { .. })));
}

#[test]
fn the_same_names_on_other_axes_are_refused() {
    let mut source = clip_file(&person(), "run");
    source
        .skeleton
        .joints
        .iter_mut()
        .for_each(|joint| joint.rest.translation = Vec3::X * joint.rest.translation.length());
    assert!(matches!(merged(&source, &Matching::default()), Err(MergeError::OtherAxes { .. })));
}

#[test]
fn a_finger_that_the_model_lacks_is_left_out_with_a_warning() {
    let mut source = clip_file(&person(), "run");
    let (hand, thumb) = (source.find_joint("LeftHand").unwrap(), source.skeleton.joints.len());
    source.skeleton.joints.push(Joint::new("Thumb", Some(hand), Transform::IDENTITY));
    let (target, interpolation) = (Target::Rotation(thumb), Interpolation::Linear);
    source.clips[0].channels.push(Channel { target, interpolation, times: vec![0.0], values: vec![Vec4::X] });
    assert_runs(&source, &Matching::default());
    assert!(merged(&source, &Matching::default()).unwrap().warnings[0].ends_with("left out: Thumb"));
}

#[test]
fn empty_takes_are_dropped_and_a_clip_replaces_one_of_its_name() {
    let mut source = Character { name: "walk".into(), ..clip_file(&person(), "run") };
    source.clips.insert(0, Default::default());
    let model = merged(&source, &Matching::default()).unwrap();
    assert_eq!((model.clips.len(), model.warnings.len()), (person().clips.len(), 1));
    assert_same_surface((&model, "walk"), (&model, "run"), 1e-4);
    source.clips.pop();
    assert_eq!(merged(&source, &Matching::default()).unwrap_err(), MergeError::NoClips);
}

#[test]
fn a_bone_map_pairs_what_the_names_do_not() {
    let source = renamed(clip_file(&person(), "run"), |_, name| name.replace("LeftUpLeg", "Bone#3"));
    let with = |text: &str| Matching { bone_map: BoneMap::parse(text).unwrap(), ..Matching::default() };
    for text in [
        "\u{feff}# Legs\r\n\r\nBone#3\t= LeftUpLeg # left\r\n",
        "\"Bone#3\" = 'leftupleg'",
        r#"{"Bone#3": "LeftUpLeg"}"#,
    ] {
        assert_runs(&source, &with(text));
    }
    let strays = |text: &str, retarget: bool| {
        let warnings = merged(&source, &Matching { retarget, ..with(text) }).unwrap().warnings;
        warnings.into_iter().find_map(|warning| Some(warning.split_once("aren't there: ")?.1.to_owned()))
    };
    assert_eq!(strays("Bone#3 = LeftUpLeg", false), None);
    assert_eq!(strays("Bone#3 = LeftUpLeg\nBone#4 = LeftLeg", false).unwrap(), "Bone#4");
    assert_eq!(strays("Bone#3 = thigh_l\nBone#4 = LeftLeg", true).unwrap(), "Bone#4");
    assert!(matches!(merged(&source, &with("LeftUpLeg = Bone#3")), Err(MergeError::MapPair { .. })));
    assert_eq!(BoneMap::parse("a = b\nc d"), Err(MergeError::MapSyntax { line: 2 }));
}

#[test]
fn the_copyright_notice_of_added_clips_is_kept_once() {
    let mut model = Character { copyright: "The model's".into(), ..person() };
    for notice in ["", "The clips'", "The clips'"] {
        let source = Character { copyright: notice.into(), ..clip_file(&model, "walk") };
        add_clips(&mut model, &source, &Matching::default()).unwrap();
    }
    assert_eq!(model.copyright, "The model's\nThe clips'");
}
