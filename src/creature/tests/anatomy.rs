//! Bodies move as bodies do.

use glam::Vec3A;

use super::{SAMPLES, clip, contacts, placed};
use crate::asset::Character;
use crate::creature::{Plan, colours, generate};

fn joint(character: &Character, name: &str) -> usize {
    character.skeleton.joints.iter().position(|joint| joint.name == name).unwrap()
}

/// Which feet are planted at each sample.
fn support(character: &Character, name: &str) -> Vec<Vec<bool>> {
    let contacts = contacts(character, clip(character, name));
    (0..SAMPLES).map(|at| contacts.iter().map(|foot| foot[at].is_some()).collect()).collect()
}

#[test]
fn knees_bend_backwards_and_elbows_forwards_in_every_clip() {
    let person = generate(Plan::Person, 3);
    for clip in &person.clips {
        for placed in (0..=30).map(|at| placed(&person, clip, at as f32 / 30.0)) {
            for (name, forwards) in
                [("LeftLeg", false), ("RightLeg", false), ("LeftForeArm", true), ("RightForeArm", true)]
            {
                let middle = joint(&person, name);
                let [root, bend, tip] = [middle - 1, middle, middle + 1].map(|joint| placed[joint].translation);
                let fold = (tip - bend).reject_from(bend - root).dot(placed[middle - 1].matrix3.z_axis);
                assert_eq!(fold > 0.0, forwards, "{name} in {}", clip.name);
            }
        }
    }
}

#[test]
fn the_arms_and_the_shoulders_swing_against_the_legs_and_the_hips() {
    let person = generate(Plan::Person, 1);
    for name in ["walk", "run"] {
        let landing = placed(&person, clip(&person, name), 0.0);
        let left_leads = |part: &str| {
            let [left, right] = ["Left", "Right"].map(|side| landing[joint(&person, &format!("{side}{part}"))]);
            left.translation.z > right.translation.z
        };
        assert_eq!(["Foot", "UpLeg", "Arm", "Hand"].map(left_leads), [true, true, false, false], "{name}");
    }
}

#[test]
fn a_run_leaves_the_ground_and_a_walk_does_not() {
    let lowest = |character: &Character, name: &str, phase: f32| {
        character
            .bounds(&character.source_pose(clip(character, name), (phase * clip(character, name).end).into()).0, &[])
            .min
            .y
    };
    for character in [generate(Plan::Person, 2), generate(Plan::Quadruped, 2)] {
        let highest = |name| (0..40).map(|at| lowest(&character, name, at as f32 / 40.0)).fold(0.0, f32::max);
        assert!(highest("walk") < 0.008 && highest("run") > 0.012, "{}", character.name);
    }
}

#[test]
fn a_hexapod_always_stands_on_one_of_its_tripods() {
    for feet in support(&generate(Plan::Hexapod, 0), "walk") {
        assert!((feet[0] && feet[3] && feet[4]) || (feet[1] && feet[2] && feet[5]), "{feet:?}");
    }
}

#[test]
fn each_footstep_is_the_moment_that_a_foot_lands() {
    let quadruped = generate(Plan::Quadruped, 0);
    let (walk, support) = (clip(&quadruped, "walk"), support(&quadruped, "walk"));
    let landed = walk.events.iter().map(|event| {
        assert_eq!(event.name, "footstep");
        let at = (event.time / walk.end * SAMPLES as f32) as usize;
        (0..4).find(|&foot| !support[(at + SAMPLES - 3) % SAMPLES][foot] && support[at + 2][foot])
    });
    // Left hind, left fore, right hind, right fore: the order in which nearly every mammal walks.
    assert_eq!(landed.collect::<Vec<_>>(), [2, 0, 3, 1].map(Some));
}

#[test]
fn strafing_feet_never_cross() {
    let person = generate(Plan::Person, 5);
    for name in ["strafe_left", "strafe_right"] {
        for placed in (0..40).map(|at| placed(&person, clip(&person, name), at as f32 / 40.0)) {
            let apart =
                placed[joint(&person, "LeftFoot")].translation - placed[joint(&person, "RightFoot")].translation;
            assert!(apart.dot(Vec3A::X) > 0.1, "{name}: {apart}");
        }
    }
}

#[test]
fn the_dead_lie_on_the_ground() {
    for person in (0..6).map(|seed| generate(Plan::Person, seed)) {
        let death = clip(&person, "death");
        let palette = person.palette(&placed(&person, death, 1.0));
        let top = person.meshes.iter().find(|mesh| mesh.name == "top").unwrap();
        let lowest = top.skinned(&palette, &[]).map(|vertex| vertex.y).fold(f32::INFINITY, f32::min);
        let highest = person.bounds(&person.source_pose(death, death.end.into()).0, &[]).max.y;
        assert!(lowest.abs() < 0.04 && highest < 0.45, "{}: from {lowest} to {highest}", person.name);
    }
}

#[test]
fn a_seed_has_a_colour_for_every_material_but_the_details() {
    for crate::Character { materials, .. } in [Plan::Person, Plan::Random].map(|plan| generate(plan, 4)) {
        let names = colours(&materials, 9).into_iter().map(|(name, _)| name).chain(["details"]);
        assert!(names.eq(materials.iter().map(|material| material.name.as_str())) && materials.len() <= 8);
        assert_ne!(colours(&materials, 1), colours(&materials, 2));
    }
}
