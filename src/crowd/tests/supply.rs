//! Poses and morph weights that come from the caller.

use glam::{Vec3, Vec4};

use super::stage::Stage;
use super::toys::{assert_near, at, linear, slider};
use crate::asset::{Clip, Morph, MorphTarget, Target};

#[test]
fn a_supplied_pose_takes_over_and_fades_back_into_the_clip_that_played_on() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let slide = stage.crowd.clip(kind, "slide").unwrap();
    stage.crowd.actor(actor).unwrap().play(slide, 0.0).unwrap().set_pose(&[at(Vec3::Z * 4.0)], 0.0).unwrap();
    assert_near(stage.joints((kind, actor), ["slider"], 0.0)[0], Vec3::Z * 4.0, 1e-5);
    stage.crowd.actor(actor).unwrap().release_pose(1.0).unwrap();
    stage.update(0.5);
    assert_near(stage.joints((kind, actor), ["slider"], 1.0)[0], [0.5, 0.0, 2.0], 1e-5);
    assert_near(stage.joints((kind, actor), ["slider"], 1.5)[0], [1.5, 0.0, 0.0], 1e-5);
    assert_eq!(stage.crowd.actors.table.records[0].supplied, 0);
}

#[test]
fn a_supplied_pose_holds_whoever_else_gains_or_loses_one() {
    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&slider());
    let others = [(); 2].map(|()| stage.crowd.spawn(kind, Default::default()).unwrap());
    for actor in [actor, others[0], others[1]] {
        stage.crowd.actor(actor).unwrap().set_pose(&[at(Vec3::Z)], 0.0).unwrap();
    }
    stage.update(0.0);
    stage.crowd.despawn(others[0]).unwrap();
    stage.crowd.actor(others[1]).unwrap().release_pose(0.0).unwrap();
    stage.crowd.actor(actor).unwrap().set_pose(&[at(Vec3::Y)], 0.0).unwrap();
    assert_near(stage.joints((kind, actor), ["slider"], 1.0)[0], Vec3::Y, 1e-5);
    assert_eq!(stage.crowd.actors.table.counts.supplied, 1);
}

#[test]
fn an_actor_s_own_morph_weight_overrides_its_clip_and_applies_before_skinning() {
    let mut character = slider();
    let corner = character.meshes[0].positions[0];
    for (morph, (name, offset)) in [("swell", Vec3::Z), ("rise", Vec3::Y)].into_iter().enumerate() {
        character.morphs.push(Morph { name: name.into(), joint: 0, rest: 0.0 });
        character.meshes[0].morph_targets.push(MorphTarget { morph, positions: vec![offset; 24], normals: vec![] });
    }
    let weights = [0, 1].map(|morph| linear(Target::Morph(morph), &[(0.0, Vec4::X * 0.5)]));
    character.clips = vec![Clip::new("both", [&weights[..], &character.clips[2].channels].concat())];

    let mut stage = Stage::new();
    let (kind, actor) = stage.cast(&character);
    let clip = stage.crowd.clip(kind, "both").unwrap();
    for (set, swell) in [(Some(2.0), 2.0), (None, 0.5)] {
        stage.crowd.actor(actor).unwrap().play(clip, 0.0).unwrap().set_morph("swell", set).unwrap();
        let vertices = stage.crowd.read_vertices(actor);
        stage.update(0.0);
        // The clip's quarter turn takes (x, y, z) to (z, y, −x).
        assert_near(vertices.wait().unwrap()[0], Vec3::new(corner.z + swell, corner.y + 0.5, -corner.x), 1e-4);
    }
}
