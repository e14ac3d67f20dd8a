//! Collada is held against the character that it came from: as we read it back, and as assimp does.

use std::{fs, path::Path, process::Command};

use glam::Vec3;

use super::{awkward, fan};
use crate::{
    asset::*,
    corpus,
    creature::{Plan, generate},
    load, load_bytes, to_collada,
};

fn save(character: &Character, path: &Path) {
    let collada = to_collada(character).unwrap();
    collada.images.iter().for_each(|(name, bytes)| fs::write(path.with_file_name(name), bytes).unwrap());
    fs::write(path, collada.document).unwrap();
}

/// The corners of all triangles.
fn surface(character: &Character, at: Option<(usize, f32)>) -> Vec<Vec3> {
    let rest = || (character.skeleton.rest_pose(), character.rest_morphs());
    let (pose, morphs) =
        at.map_or_else(rest, |(clip, time)| character.source_pose(&character.clips[clip], time.into()));
    let palette = character.palette(&character.skeleton.to_model_space(&pose));
    let corners = |mesh: &Mesh| {
        let points: Vec<_> = mesh.skinned(&palette, &morphs).collect();
        Vec::from_iter(mesh.indices.iter().map(|&index| points[index as usize]))
    };
    character.meshes.iter().flat_map(corners).collect()
}

/// Meshes and vertices may come back in any order. `tolerance` is a share of the size.
#[track_caller]
fn assert_same_poses(before: &Character, after: &Character, tolerance: f32) {
    assert_eq!(before.clips.len(), after.clips.len(), "{}", before.name);
    let moments = before
        .clips
        .iter()
        .enumerate()
        .flat_map(|(index, it)| [0.23, 0.71].map(|phase| Some((index, it.start + phase * it.seconds()))));
    for at in moments.chain([None]) {
        let [ours, theirs] = [before, after].map(|character| surface(character, at));
        let reach = ours.iter().map(|point| point.length()).fold(1.0, f32::max);
        let is_kept = |point: &Vec3| theirs.iter().any(|other| other.distance(*point) <= tolerance * reach);
        let kept = ours.iter().step_by(ours.len() / 60 + 1).all(is_kept);
        assert!(kept && ours.len() == theirs.len(), "{} at {at:?}", before.name);
    }
}

fn real_models() -> Vec<Character> {
    let files = ["khronos/Fox/Fox.glb", "khronos/CesiumMan/CesiumMan.glb", "khronos/BoxAnimated/BoxAnimated.glb"];
    let real = files.into_iter().map(|file| load(corpus::path("models").join(file)).unwrap());
    real.chain([generate(Plan::Quadruped, 1)]).collect()
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn we_read_back_the_same_poses_events_textures_and_exact_keys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.dae");
    for before in real_models() {
        save(&before, &path);
        let after = load(&path).unwrap();
        assert_same_poses(&before, &after, 1e-5);
        assert_eq!((&after.warnings, &after.textures), (&Vec::new(), &before.textures));
        for (clip, copy) in before.clips.iter().zip(&after.clips) {
            assert_eq!(
                (&clip.name, clip.start, clip.end, &clip.events),
                (&copy.name, copy.start, copy.end, &copy.events)
            );
            let keys = |character: &Character, channel: &Channel| {
                let joint = character.skeleton.joints[channel.target.joint().unwrap()].name.clone();
                (joint, channel.interpolation, channel.times.clone(), channel.values.clone())
            };
            assert!(
                clip.channels.iter().map(|it| keys(&before, it)).eq(copy.channels.iter().map(|it| keys(&after, it)))
            );
        }
    }
}

#[test]
fn mirrors_morphs_steps_and_curves_keep_their_poses() {
    for before in (0..100).map(awkward::character) {
        let after = load_bytes("saved.dae", to_collada(&before).unwrap().document.as_bytes()).unwrap();
        assert_same_poses(&before, &after, 1e-4);
    }
}

#[test]
fn names_stay_text_and_an_edited_matrix_wins_over_the_exact_keys() {
    let mut before = fan(2, 4);
    before.skeleton.joints[1].name = "<a & \"b\">\n".into();
    (before.clips[0].speed, before.clips[0].events) = (Some(1.5), vec![ClipEvent { name: "a < b".into(), time: 0.3 }]);
    before.clips[0].channels[0].values[1].y = 0.625;
    let text = to_collada(&before).unwrap().document;
    let after = load_bytes("saved.dae", text.as_bytes()).unwrap();
    assert_eq!((&after.skeleton, &after.clips), (&before.skeleton, &before.clips));
    let edited = load_bytes("saved.dae", text.replacen("0 1 0 0.625", "0 1 0 9", 1).as_bytes()).unwrap();
    assert_eq!(edited.source_pose(&edited.clips[0], 0.7).0[0].translation.y, 9.0);
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn assimp_finds_the_same_poses() {
    let folder = tempfile::tempdir().unwrap();
    for before in real_models() {
        save(&before, &folder.path().join("saved.dae"));
        let assimp =
            Command::new("assimp").args(["export", "saved.dae", "read.glb", "-fglb2"]).current_dir(&folder).output();
        let output = assimp.expect("this test needs the assimp program: run scripts/install-packages test");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        assert_same_poses(&before, &load(folder.path().join("read.glb")).unwrap(), 2e-3);
    }
}
