//! Two-bone IK and planted feet, against geometry.

use glam::{DVec2, DVec3, Quat, Vec3};

use super::stage::Stage;
use super::toys::{FOX, HUMANOID, KENNEY, KNIGHT, ROBOT, assert_near, at, chain, real};
use crate::asset::{Character, Joint, Transform};
use crate::graph::Play;
use crate::pose::random;
use crate::{ActorId, ChainError, ClipFormat, Ground, KindId, Limb, Placement, Processor, Side, TwoBoneIk};

const NAMES: [&str; 3] = ["hip", "knee", "foot"];
const HIP: DVec3 = DVec3::Y;
const BONES: [f64; 2] = [0.5, 0.4];

/// A straight leg that hangs from [`HIP`], in a rig whose root has some scale.
struct Leg {
    stage: Stage,
    who: (KindId, ActorId),
    limb: Limb,
}

impl Leg {
    fn new(scale: Vec3) -> Self {
        let root = Transform { scale, rotation: Quat::from_rotation_y(0.7), ..at(HIP.as_vec3()) };
        let down = |length: f32| at(Vec3::NEG_Y * length / scale.y);
        // The thigh has a joint in its middle, as one with a twist bone does.
        let joints =
            [("root", root), ("hip", down(0.0)), ("half", down(0.2)), ("knee", down(0.3)), ("foot", down(0.4))];
        let (character, mut stage) = (chain(&joints), Stage::new());
        Self { who: stage.cast(&character), limb: Limb::new(&character, "hip", "knee", "foot").unwrap(), stage }
    }

    fn reach(&mut self, ik: TwoBoneIk) -> [DVec3; 3] {
        self.stage.crowd.actor(self.who.1).unwrap().reach(&self.limb, ik, 0.0).unwrap();
        self.stage.joints(self.who, NAMES, 0.0)
    }

    /// Checks that the hip stays and that the bones keep their lengths.
    fn sanely_reach(&mut self, ik: TwoBoneIk) -> [DVec3; 3] {
        let [hip, knee, foot] = self.reach(ik);
        assert_near(hip, HIP, 1e-5);
        assert_near([hip.distance(knee), knee.distance(foot), 0.0], [BONES[0], BONES[1], 0.0], 1e-4);
        [hip, knee, foot]
    }
}

#[test]
fn a_reachable_target_is_hit_within_a_millimetre_with_the_knee_towards_the_pole_at_any_scale() {
    for scale in [Vec3::ONE, Vec3::splat(0.01), Vec3::splat(100.0), Vec3::new(-1.0, 1.0, 1.0)] {
        let (mut leg, random) = (Leg::new(scale), &mut fastrand::Rng::with_seed(3));
        for _ in 0..40 {
            let along = random::vector(random).normalize().as_dvec3();
            let target = HIP + along * f64::from(random::between(random, 0.11, 0.89));
            let pole = random::vector(random).as_dvec3().reject_from(along).normalize();
            let [_, knee, foot] = leg.sanely_reach(TwoBoneIk::to(target).pole(HIP + pole + along));
            assert_near(foot, target, 0.001);
            assert_near((knee - HIP).reject_from(along).normalize(), pole, 0.01);
        }
    }
}

#[test]
fn what_hangs_from_a_limb_follows_it_even_if_it_moved_nothing_when_the_goal_was_set() {
    let mut character = chain(&NAMES.map(|name| (name, at(Vec3::NEG_Y))));
    character.skeleton.joints.extend(["spur", "toe"].map(|name| Joint::new(name, Some(2), Transform::IDENTITY)));
    for mut stage in Stage::each() {
        let (who, target) = (stage.cast(&character), DVec3::new(1.0, -2.0, 0.5));
        let limb = Limb::new(&character, "hip", "knee", "foot").unwrap();
        stage.crowd.actor(who.1).unwrap().reach(&limb, TwoBoneIk::to(target), 0.0).unwrap();
        for names in [["foot", "foot"], ["foot", "toe"], ["spur", "toe"]] {
            stage.joints(who, names, 0.0).into_iter().for_each(|joint| assert_near(joint, target, 0.001));
        }
    }
}

#[test]
fn a_target_is_hit_below_an_unevenly_scaled_parent() {
    let target = DVec3::new(0.2, 0.5, 0.1);
    assert_near(Leg::new(Vec3::new(2.0, 1.0, 0.7)).reach(TwoBoneIk::to(target))[2], target, 0.001);
}

#[test]
fn target_out_of_reach_straightens_the_limb() {
    for direction in [DVec3::X, DVec3::Y, DVec3::NEG_Y] {
        let [_, knee, foot] = Leg::new(Vec3::ONE).sanely_reach(TwoBoneIk::to(HIP + direction * 1e6));
        assert_near(knee, HIP + direction * 0.5, 0.001);
        assert_near(foot, HIP + direction * 0.9, 0.001);
    }
}

#[test]
fn a_target_at_the_root_folds_the_limb() {
    let [hip, _, foot] = Leg::new(Vec3::ONE).sanely_reach(TwoBoneIk::to(HIP).pole(HIP));
    assert!((hip.distance(foot) - (BONES[0] - BONES[1])).abs() < 0.001);
}

#[test]
fn a_folded_limb_lies_in_one_line_whatever_its_bones_lengths() {
    let (Leg { mut stage, who, limb }, random) = (Leg::new(Vec3::ONE), &mut fastrand::Rng::with_seed(5));
    let mut pose = stage.crowd.character(who.0).unwrap().skeleton.rest_pose();
    stage.crowd.actor(who.1).unwrap().reach(&limb, TwoBoneIk::to(HIP + DVec3::Z * 0.01), 0.0).unwrap();
    for processor in [Processor::Cpu, Processor::Gpu].repeat(60) {
        stage.crowd.set_processor(processor);
        pose[4].translation.y = -random::between(random, 0.9, 1.0);
        pose[2].translation.y = -random::between(random, 0.0, 0.15);
        stage.crowd.actor(who.1).unwrap().set_pose(&pose, 0.0).unwrap();
        let [hip, knee, _] = stage.joints(who, NAMES, 0.0);
        assert_near((knee - hip).normalize(), DVec3::NEG_Z, 2e-5);
    }
}

/// Downwards, and then turned forwards.
fn swung(angle: f64) -> DVec3 {
    DVec3::new(0.0, -angle.cos(), angle.sin())
}

#[test]
fn a_straight_limb_that_is_half_folded_bends_its_own_way_wherever_the_target_is() {
    let (mut leg, random) = (Leg::new(Vec3::ONE), &mut fastrand::Rng::with_seed(4));
    let rest = leg.stage.crowd.character(leg.who.0).unwrap().skeleton.rest_pose();
    for angle in (-20..20).map(|step| f64::from(step) / 40.0) {
        // The hip undoes the root's tilt, so the leg hangs as before, but its numbers round differently.
        let (mut pose, tilt) = (rest.clone(), random::transform(random).rotation);
        (pose[0].rotation, pose[1].rotation) = (tilt, tilt.inverse() * rest[0].rotation);
        leg.stage.crowd.actor(leg.who.1).unwrap().set_pose(&pose, 0.0).unwrap();
        let [_, knee, foot] = leg.sanely_reach(TwoBoneIk::to(HIP + swung(angle) * 0.05).weight(0.5));
        assert_near(foot - knee, swung((angle - std::f64::consts::PI) / 2.0) * BONES[1], 0.001);
    }
}

#[test]
fn a_knee_that_is_halfway_to_a_pole_straight_behind_it_keeps_to_one_side_as_the_target_moves() {
    let mut leg = Leg::new(Vec3::ONE);
    let reach = |step| TwoBoneIk::to(HIP + swung(f64::from(step) / 100.0) * 0.6).pole(HIP - DVec3::Z).weight(0.5);
    let knees: Vec<DVec3> = (-20..20).map(|step| leg.sanely_reach(reach(step))[1]).collect();
    assert!(knees[0].x.abs() > 0.05, "{}", knees[0]);
    knees.windows(2).for_each(|pair| assert_near(pair[0], pair[1], 0.01));
}

#[test]
fn with_a_pole_in_line_or_with_none_the_knee_goes_forwards() {
    let target = DVec3::new(0.0, 0.4, 0.0);
    for ik in [TwoBoneIk::to(target), TwoBoneIk::to(target).pole(DVec3::NEG_Y), TwoBoneIk::to(target).pole(target)] {
        let [_, knee, foot] = Leg::new(Vec3::ONE).sanely_reach(ik);
        assert_near(foot, target, 0.001);
        // The height of a triangle with sides of 0.5 and 0.4 over one of 0.6.
        assert_near(knee, [0.0, 0.625, 0.3307], 0.001);
    }
}

#[test]
fn a_weight_fades_in_and_out_and_the_actor_then_costs_no_more_than_before() {
    let Leg { mut stage, who, limb } = Leg::new(Vec3::ONE);
    let (ahead, halfway) = (TwoBoneIk::to(HIP + DVec3::Z * 5.0), HIP + DVec3::new(0.0, -1.0, 1.0).normalize() * 0.9);
    for time in [0.0, 0.25] {
        stage.crowd.actor(who.1).unwrap().reach(&limb, ahead, 1.0).unwrap();
        stage.update(time);
    }
    assert_near(stage.joints(who, ["foot"], 0.5)[0], halfway, 0.001);
    stage.crowd.actor(who.1).unwrap().reach(&limb, ahead.weight(0.0), 2.0).unwrap();
    stage.update(3.0);
    assert_near(stage.joints(who, ["foot"], 4.0)[0], halfway, 0.001);
    assert_near(stage.joints(who, ["foot"], 5.0)[0], HIP - DVec3::Y * 0.9, 1e-5);
    assert_eq!(stage.crowd.actors.table.records[0].goals, 0);
}

fn names(character: &Character, limb: &Limb) -> [String; 3] {
    limb.joints().map(|joint| character.skeleton.joints[joint].name.clone())
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn limbs_are_found_on_awkward_real_rigs() {
    for (file, leg, arm, legs) in [
        (HUMANOID, ["DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"], ["DEF-upper_arm.R", "DEF-forearm.R", "DEF-hand.R"], 2),
        (KNIGHT, ["upperleg.l", "lowerleg.l", "foot.l"], ["upperarm.r", "lowerarm.r", "wrist.r"], 2),
        (ROBOT, ["UpperLeg.L", "LowerLeg.L", "Foot.L"], ["UpperArm.R", "LowerArm.R", "Palm2.R"], 2),
        (
            FOX,
            ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot02_018"],
            ["b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08"],
            4,
        ),
    ] {
        let character = real(file);
        assert_eq!(names(&character, &Limb::leg(&character, Side::Left).unwrap()), leg);
        assert_eq!(names(&character, &Limb::arm(&character, Side::Right).unwrap()), arm);
        assert_eq!(Limb::legs(&character).unwrap().len(), legs, "{file}");
    }
}

#[test]
fn limbs_are_found_under_each_common_naming() {
    for leg in [
        ["mixamorig:LeftUpLeg", "mixamorig:LeftLeg", "mixamorig:LeftFoot", "mixamorig:LeftToeBase"],
        ["thigh_l", "calf_l", "foot_l", "ball_l"],
        ["Bip01 L Thigh", "Bip01 L Calf", "Bip01 L Foot", "Bip01 L Toe0"],
        ["left_hip", "left_knee", "left_ankle", "left_foot_end"],
        ["lThigh", "lShin", "lFoot", "lToe"],
        ["J_Bip_L_UpperLeg", "J_Bip_L_LowerLeg", "J_Bip_L_Foot", "J_Bip_L_ToeBase"],
        ["leg_joint_L_1", "leg_joint_L_2", "leg_joint_L_3", "leg_joint_L_5"],
    ] {
        let character = chain(&leg.map(|name| (name, at(Vec3::NEG_Y))));
        assert_eq!(names(&character, &Limb::leg(&character, Side::Left).unwrap()), leg[..3]);
        assert!(matches!(Limb::leg(&character, Side::Right), Err(ChainError::NotFound { part: "right leg", .. })));
    }
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_character_with_no_knees_is_told_so() {
    let kenney = real(KENNEY);
    assert!(Limb::legs(&kenney).unwrap_err().to_string().contains(r#""leg-left" has no knee"#));
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn four_limbs_of_a_real_rig_reach_at_once_in_mid_stride() {
    for (file, clip) in [(HUMANOID, "Walk_Loop"), (KNIGHT, "Walking_A"), (ROBOT, "Walking"), (FOX, "Walk")] {
        let character = real(file);
        let mut stage = Stage::new();
        let (kind, actor) = stage.cast(&character);
        let (size, far) = (character.rest_bounds().extent().y, DVec3::new(1e5, 0.0, -1e5));
        let play = Play::new(stage.crowd.clip(kind, clip).unwrap()).start_at(0.3).rate(0.0);
        stage
            .crowd
            .actor(actor)
            .unwrap()
            .play(play, 0.0)
            .unwrap()
            .place(Placement::at(far).yaw(1.0).scale(1.8 / size))
            .unwrap();
        let limbs =
            [Limb::leg, Limb::arm].map(|find| [Side::Left, Side::Right].map(|side| find(&character, side).unwrap()));
        let mut aims = Vec::new();
        for limb in limbs.as_flattened() {
            let joints = limb.joints().map(|joint| format!("#{joint}"));
            let [root, _, tip] = stage.joints((kind, actor), joints.each_ref().map(String::as_str), 0.0);
            let target = root + (Quat::from_rotation_x(0.3) * (tip - root).as_vec3()).as_dvec3() * 0.85;
            stage.crowd.actor(actor).unwrap().reach(limb, TwoBoneIk::to(target), 0.0).unwrap();
            aims.push((joints[2].clone(), target));
        }
        for (tip, target) in aims {
            assert_near(stage.joints((kind, actor), [&tip], 0.0)[0], target, 0.001);
        }
    }
}

/// The vertices that follow a foot or its toes by more than some share. A cape or a hand may come as low, and isn't planted.
fn foot_vertices(character: &Character, share: f32) -> Vec<usize> {
    let feet: Vec<usize> = Limb::legs(character).unwrap().iter().map(|leg| leg.joints()[2]).collect();
    let influences = character.meshes.iter().flat_map(|mesh| &mesh.influences);
    let is_foot =
        |binding: usize| character.skeleton.lineage(character.bindings[binding].joint).any(|it| feet.contains(&it));
    let on_foot = influences.map(|it| it.iter().filter(|it| is_foot(it.0)).map(|it| it.1).sum::<f32>() > share);
    on_foot.enumerate().filter_map(|(vertex, on_foot)| on_foot.then_some(vertex)).collect()
}

/// How far each low vertex of a walking character's feet is from a slope, less how far it is from the floor on the level.
fn worst_sole_on_a_slope(character: &Character, clip: &str, (yaw, share, format): (f32, f32, ClipFormat)) -> f32 {
    let (mut stage, rise) = (Stage::new(), 20_f32.to_radians().tan());
    stage.crowd.set_clip_format(format).unwrap();
    let heights = (0..41 * 41_u16).map(|sample| f32::from(sample / 41) * rise).collect();
    stage.crowd.set_ground(Some(&Ground::new(DVec2::splat(-20.0), 1.0, 41, heights).unwrap()));
    let (kind, level) = stage.cast(character);
    let scale = 1.8 / character.rest_bounds().extent().max_element();
    let walking = Placement::default().yaw(yaw).scale(scale).velocity(Quat::from_rotation_y(yaw) * Vec3::Z).on_ground();
    let (climber, play) = (stage.crowd.spawn(kind, walking).unwrap(), stage.crowd.clip(kind, clip).unwrap());
    stage.crowd.actor(level).unwrap().play(play, 0.0).unwrap();
    stage
        .crowd
        .actor(climber)
        .unwrap()
        .play(play, 0.0)
        .unwrap()
        .plant_feet(&Limb::legs(character).unwrap(), 1.0, 0.0)
        .unwrap();
    stage.update(0.0);
    stage.update(0.0);
    let (idle, normal) = (stage.crowd.upload_bytes(), DVec3::new(0.0, 1.0, -f64::from(rise)).normalize());

    let (feet, mut worst, mut planted) = (foot_vertices(character, share), 0.0_f32, 0);
    for frame in 0..16 {
        let readbacks = [level, climber].map(|actor| stage.crowd.read_vertices(actor));
        stage.update(f64::from(frame) * 0.09);
        let [flat, sloped] = readbacks.map(|readback| readback.wait().unwrap());
        let to_world = stage.crowd.transform(climber).unwrap();
        for vertex in feet.iter().copied().filter(|&vertex| flat[vertex].y * scale < 0.02) {
            let above = (to_world.transform_point3(sloped[vertex].into()) - DVec3::NEG_Z * 20.0).dot(normal);
            (worst, planted) = (worst.max((above as f32 - flat[vertex].y * scale).abs()), planted + 1);
        }
    }
    // Asking for an actor's vertices uploads its record.
    stage.update(1.5);
    for frame in 17..32 {
        stage.update(f64::from(frame) * 0.09);
        assert_eq!(stage.crowd.upload_bytes(), idle);
    }
    // The frame's constants, and the arguments of four dispatches.
    assert!(planted > 50 && idle == size_of::<(crate::crowd::passes::frame::Frame, [[u32; 3]; 4])>() as u64);
    worst
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn planted_soles_stay_within_2_cm_of_a_20_degree_slope_with_no_uploads() {
    let walkers = [(HUMANOID, "Walk_Loop"), (KNIGHT, "Walking_A"), (ROBOT, "Walking"), (FOX, "Walk")];
    let walkers = walkers.into_iter().map(|(file, clip)| (real(file), clip));
    for (character, clip) in walkers.chain([(crate::creature::generate(crate::creature::Plan::Person, 1), "walk")]) {
        // Across the slope the ankle bends sideways too, and skin that partly follows the shin can't stay level with it.
        for walk @ (yaw, ..) in [(0.0, 0.5, ClipFormat::Float), (2.0, 0.9, ClipFormat::Packed)] {
            let worst = worst_sole_on_a_slope(&character, clip, walk);
            assert!(worst < 0.02, "{} at a yaw of {yaw}: {worst}", character.name);
        }
    }
}
