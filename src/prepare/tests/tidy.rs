//! Playing in place, simplifying, joining skins, pruning and drawing bones.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec4};

use super::*;
use crate::{
    asset::*,
    clip_speeds, load_bytes,
    prepare::{draw_bones, in_place, join_skins, prune, simplify, skip_t_pose},
    to_glb,
};

#[test]
fn in_place_takes_out_the_drift_and_keeps_the_bob_and_the_speed() {
    let still = person();
    let (mut moving, walk) = (still.clone(), still.find_clip("walk").unwrap());
    let hips = moving.clips[walk].channels.iter_mut().find(|it| it.target == Target::Translation(0)).unwrap();
    hips.values.iter_mut().zip(&hips.times).for_each(|(value, time)| value.z += 1.7 * time);
    in_place(&mut moving).unwrap();
    assert_same_surface((&moving, "walk"), (&still, "walk"), 1e-4);
    let saved = load_bytes("saved.glb", &to_glb(&moving).unwrap()).unwrap();
    assert!((clip_speeds(&saved).unwrap()[walk] - 1.7).abs() < 1e-3);
    assert_eq!(moving.clips[0], still.clips[0]);
}

#[test]
fn a_capture_loses_its_t_pose_and_is_brought_to_the_middle_of_the_stage() {
    let mut capture = clip_file(&person(), "walk");
    let times: Vec<f32> = (0..60_u8).map(|frame| f32::from(frame) / 60.0).collect();
    let channel = |target, value: &dyn Fn(f32) -> Vec4| {
        let values = times.iter().copied().map(value).collect();
        Channel { target, interpolation: Interpolation::Linear, times: times.clone(), values }
    };
    let turn = |time: f32| Quat::from_rotation_z(if time > 0.0 { 1.3 + 0.1 * time } else { 0.0 }).into();
    let arms = ["LeftArm", "RightArm"].map(|arm| channel(Target::Rotation(capture.find_joint(arm).unwrap()), &turn));
    let path = channel(Target::Translation(0), &|time| Vec4::new(3.0, 1.0, time - 5.0, 0.0));
    capture.clips = vec![Clip::new("walk", [&arms[..], &[path]].concat())];
    for _ in ["once", "and no further"] {
        skip_t_pose(&mut capture.clips[0]);
        assert_eq!(capture.clips[0].start, times[1]);
    }
    in_place(&mut capture).unwrap();
    assert!(joints(&capture, "walk", 0.5)[0].distance(capture.skeleton.joints[0].rest.translation.with_y(1.0)) < 1e-3);
}

/// A ball of radius 1 in two meshes, with three vertices of its own for each triangle.
fn ball() -> Character {
    let point = |around: u32, down: u32| {
        let (turn, tilt) = (TAU * (around % 96) as f32 / 96.0, TAU * down as f32 / 96.0);
        if down.is_multiple_of(48) {
            Vec3::Y * tilt.cos()
        } else {
            Quat::from_rotation_y(turn) * Vec3::new(0.0, tilt.cos(), tilt.sin())
        }
    };
    let half = |first: u32| {
        let cells = (0..96).flat_map(|around| (first..first + 24).map(move |down| (around, down)));
        let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
        let positions: Vec<_> =
            cells.flat_map(|(around, down)| corners.map(|(x, y)| point(around + x, down + y))).collect();
        let (influences, indices) =
            (vec![Influences::rigid(0); positions.len()], (0..positions.len() as u32).collect());
        Mesh { positions, influences, indices, ..Mesh::default() }
    };
    Character {
        skeleton: Skeleton { joints: vec![Joint::new("ball", None, Transform::IDENTITY)] },
        bindings: vec![Binding { joint: 0, inverse_bind: Affine3A::IDENTITY }],
        meshes: vec![half(0), half(24)],
        materials: vec![Material::default()],
        ..Character::default()
    }
}

fn triangles(character: &Character) -> Vec<[Vec3; 3]> {
    let of = |mesh: &Mesh| {
        Vec::from_iter(mesh.indices.as_chunks().0.iter().map(|it| it.map(|corner| mesh.positions[corner as usize])))
    };
    character.meshes.iter().flat_map(of).collect()
}

#[test]
fn simplifying_reaches_the_ratio_or_stops_at_the_error_and_opens_no_crack() {
    let whole = triangles(&ball()).len();
    for (ratio, shares) in [(0.25, 0.24..0.2501), (0.001, 0.01..0.1)] {
        let mut ball = ball();
        simplify(&mut ball, ratio).unwrap();
        ball.validate().unwrap();
        let left = triangles(&ball);
        assert!(shares.contains(&(left.len() as f32 / whole as f32)), "{} of {whole}", left.len());
        let depths = left.iter().map(|[a, b, c]| 1.0 - ((a + b + c) / 3.0).length());
        assert!(depths.sum::<f32>() / (left.len() as f32) < 0.02);
        let edges: Vec<_> = left.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
    }
}

#[test]
fn meshes_that_were_bound_in_other_spaces_get_one_skin_and_the_same_poses() {
    let whole = person();
    let mut split = whole.clone();
    for (index, mesh) in split.meshes.iter_mut().enumerate() {
        let space =
            Affine3A::from_scale_rotation_translation(Vec3::splat(3.0), Quat::from_rotation_x(index as f32), Vec3::X);
        let first = split.bindings.len() as u16;
        split
            .bindings
            .extend(whole.bindings.iter().map(|it| Binding { inverse_bind: it.inverse_bind * space.inverse(), ..*it }));
        mesh.influences.iter_mut().flat_map(|it| &mut it.bindings).for_each(|binding| *binding += first);
        mesh.transform(space);
    }
    join_skins(&mut split).unwrap();
    prune(&mut split).unwrap();
    assert_same_surface((&split, "run"), (&whole, "run"), 1e-4);
    let bound: std::collections::HashSet<_> = split.bindings.iter().map(|binding| binding.joint).collect();
    assert_eq!(bound.len(), split.bindings.len());
}

#[test]
fn pruning_drops_what_is_unused_and_changes_no_pose() {
    let (mut clean, mut cluttered) = (person(), person());
    cluttered.textures.push(Texture { width: 1, height: 1, rgba: [0; 4].into(), ..Texture::default() });
    cluttered.materials.insert(0, Material { base_colour_texture: Some(0), ..Material::default() });
    cluttered.meshes.iter_mut().for_each(|mesh| mesh.material += 1);
    let camera = cluttered.skeleton.joints.len();
    cluttered.skeleton.joints.push(Joint { is_bone: false, ..Joint::new("camera", None, Transform::IDENTITY) });
    cluttered.bindings.push(Binding { joint: camera, inverse_bind: Affine3A::IDENTITY });
    cluttered.morphs.push(Morph { name: "idle".into(), joint: camera, rest: 0.0 });
    for (target, value) in
        [(Target::Translation(camera), Vec4::X), (Target::Morph(0), Vec4::X), (Target::Scale(1), Vec3::ONE.extend(0.0))]
    {
        cluttered.clips[0].channels.push(Channel {
            target,
            interpolation: Interpolation::Step,
            times: vec![0.0],
            values: vec![value],
        });
    }
    [&mut clean, &mut cluttered].into_iter().try_for_each(prune).unwrap();
    assert!(clean == cluttered);
    assert_same_surface((&clean, "run"), (&person(), "run"), 1e-5);
}

#[test]
fn pruning_cuts_keys_to_their_clip() {
    let mut whole = person();
    let run = whole.find_clip("run").unwrap();
    (whole.clips[run].start, whole.clips[run].end, whole.clips[run].events) = (0.11, 0.42, Vec::new());
    let mut cut = whole.clone();
    prune(&mut cut).unwrap();
    assert!(cut.clips[run].channels.iter().all(|it| it.times[0] == 0.11 && it.times.last() == Some(&0.42)));
    assert_same_surface((&cut, "run"), (&whole, "run"), 1e-4);
}

#[test]
fn drawn_bones_reach_every_joint_in_every_pose() {
    let mut bare = clip_file(&person(), "run");
    draw_bones(&mut bare).unwrap();
    bare.validate().unwrap();
    let drawn = surface(&bare, "run", 0.3);
    let bones = joints(&bare, "run", 0.3).into_iter().zip(&bare.skeleton.joints).filter(|(_, joint)| joint.is_bone);
    assert!(bones.into_iter().all(|(joint, _)| drawn.iter().any(|vertex| vertex.distance(joint) < 1e-4)));
}

#[test]
fn a_speed_too_large_to_measure_is_not_kept() {
    let mut moving = person();
    let walk = moving.find_clip("walk").unwrap();
    let hips = moving.clips[walk].channels.iter_mut().find(|it| it.target == Target::Translation(0)).unwrap();
    hips.values.iter_mut().zip(&hips.times).for_each(|(value, time)| value.z += 1e25 * time);
    in_place(&mut moving).unwrap();
    moving.validate().unwrap();
}

#[test]
fn a_clip_whose_keys_would_overflow_keeps_its_travel() {
    let mut moving = person();
    let walk = moving.find_clip("walk").unwrap();
    let hips = moving.clips[walk].channels.iter_mut().find(|it| it.target == Target::Translation(0)).unwrap();
    let keys = hips.values.len();
    (hips.values[keys / 2].z, hips.values[keys - 1].z) = (-3e38, 3e38);
    let before = moving.clips[walk].clone();
    assert!(crate::pose::root_motion::RootPath::of(&moving, &before).is_some());
    in_place(&mut moving).unwrap();
    assert_eq!(moving.clips[walk].channels, before.channels);
}
