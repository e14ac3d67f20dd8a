//! Checks an export with the Khronos validator, and by importing it again.

use std::{collections::HashMap, process::Command};

use glam::{Affine3A, Vec3};

use crate::{
    asset::{Character, Mesh},
    load_bytes, to_glb,
};

/// The error is all that the validator printed.
pub(super) fn run_validator(files: &[(&str, Vec<u8>)]) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/validate-gltf.js")).current_dir(&folder);
    for (index, (name, bytes)) in files.iter().enumerate() {
        let name = format!("{index}-{name}.glb");
        std::fs::write(folder.path().join(&name), bytes).unwrap();
        node.arg(name);
    }
    let output =
        node.output().expect("the glTF validator needs Node.js: install it, and run scripts/install-validator");
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() && printed.contains(&format!("{} valid", files.len())) { Ok(()) } else { Err(printed) }
}

/// Gives the characters as they came back.
pub(super) fn assert_valid_and_faithful(characters: &[Character]) -> Vec<Character> {
    let files: Vec<_> = characters.iter().map(|it| (it.name.as_str(), to_glb(it).unwrap())).collect();
    run_validator(&files).unwrap_or_else(|printed| panic!("{printed}"));
    let copies: Vec<_> = files.iter().map(|(name, bytes)| load_bytes(name, bytes).unwrap()).collect();
    characters.iter().zip(&copies).for_each(|(before, after)| assert_same_poses(before, after));
    copies
}

fn assert_same_poses(before: &Character, after: &Character) {
    let name = &before.name;
    assert!(after.warnings.iter().all(|line| line.starts_with("points")), "{name}: {:?}", after.warnings);
    assert_eq!(before.clips.len(), after.clips.len(), "{name}");
    assert_same(&Posed::new(before, None), &Posed::new(after, None), name);
    for (index, (clip, copy)) in before.clips.iter().zip(&after.clips).enumerate() {
        assert_eq!((&clip.name, clip.start, clip.end, &clip.events), (&copy.name, copy.start, copy.end, &copy.events));
        // More times where there are fewer clips. The ends are included, and a little beyond them.
        let steps = (40 / before.clips.len()).max(2);
        for step in 0..=steps {
            let time = f64::from(clip.start) + f64::from(clip.seconds()) * (1.037 * step as f64 / steps as f64 - 0.011);
            let [ours, theirs] = [before, after].map(|character| Posed::new(character, Some((index, time))));
            assert_same(&ours, &theirs, &format!("{name}, clip {index} at {time}"));
        }
    }
}

struct Posed<'a> {
    bones: HashMap<&'a str, Vec<Affine3A>>,
    meshes: Vec<(&'a Mesh, Vec<Vec3>)>,
}

impl<'a> Posed<'a> {
    fn new(character: &'a Character, at: Option<(usize, f64)>) -> Self {
        let rest = || (character.skeleton.rest_pose(), character.rest_morphs());
        let (pose, morphs) = at.map_or_else(rest, |(clip, time)| character.source_pose(&character.clips[clip], time));
        let placed = character.skeleton.to_model_space(&pose);
        let palette = character.palette(&placed);
        let mut bones = HashMap::<_, Vec<_>>::new();
        for (joint, matrix) in character.skeleton.joints.iter().zip(placed).filter(|(joint, _)| joint.is_bone) {
            bones.entry(joint.name.as_str()).or_default().push(matrix);
        }
        let drawn = character.meshes.iter().filter(|mesh| !mesh.positions.is_empty());
        Self { bones, meshes: drawn.map(|mesh| (mesh, mesh.skinned(&palette, &morphs).collect())).collect() }
    }
}

/// Meshes may come back in another order.
fn assert_same(before: &Posed, after: &Posed, context: &str) {
    let reach = before.meshes.iter().flat_map(|(_, points)| points).map(|point| point.length()).fold(1.0, f32::max);
    let tolerance = 2e-5 * reach;
    for (name, matrices) in &before.bones {
        let same = matrices.iter().zip(&after.bones[name]).all(|(a, b)| a.abs_diff_eq(*b, tolerance));
        assert!(same && matrices.len() == after.bones[name].len(), "{context}: bone {name}");
    }
    let mut unmatched: Vec<_> = after.meshes.iter().collect();
    for (mesh, points) in &before.meshes {
        let found = unmatched.iter().position(|(copy, placed)| {
            (&mesh.name, &mesh.positions, &mesh.indices) == (&copy.name, &copy.positions, &copy.indices)
                && points.iter().zip(placed).all(|(a, b)| a.distance(*b) <= tolerance)
        });
        let (copy, _) = unmatched.remove(found.unwrap_or_else(|| panic!("{context}: mesh {}", mesh.name)));
        assert!(mesh.uvs.is_empty() || mesh.uvs == copy.uvs, "{context}");
        assert_eq!((mesh.normals.len(), mesh.colours.len()), (copy.normals.len(), copy.colours.len()), "{context}");
    }
    assert!(unmatched.is_empty(), "{context}");
}
