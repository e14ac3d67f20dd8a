use glam::{Quat, Vec3, vec3};

use super::{BindError, bind};
use crate::asset::{Character, Joint, Material, Mesh, Skeleton, Transform, limits};
use crate::creature::sculpt::Surface;
use crate::{corpus, load};

const KNEES: [usize; 2] = [2, 5];

/// A root, and two legs of three joints that are 1 m long and 10 cm apart.
fn skeleton() -> Skeleton {
    let at = |translation| Transform { translation, ..Transform::IDENTITY };
    let mut joints = vec![Joint::new("root", None, at(Vec3::Y * 1.2))];
    for x in [0.05, -0.05] {
        let hip = joints.len();
        joints.push(Joint::new("hip", Some(0), at(vec3(x, -0.2, 0.0))));
        joints.extend([hip, hip + 1].map(|parent| Joint::new("below", Some(parent), at(Vec3::Y * -0.5))));
    }
    Skeleton { joints }
}

/// A tube around each leg. The left is so thick that its inner side is nearer to the right leg's bones than to its own.
fn legs(rings: usize) -> [Mesh; 2] {
    [(0.05, 0.07), (-0.05, 0.02)].map(|(x, radius)| {
        let path: Vec<_> =
            (0..=rings).map(|ring| (vec3(x, 0.1 + 0.8 * ring as f32 / rings as f32, 0.0), radius)).collect();
        let Surface { positions, triangles, .. } = Surface::tube(&path, 12);
        Mesh { positions, indices: triangles.concat(), ..Mesh::default() }
    })
}

fn bound(mut meshes: [Mesh; 2]) -> [Mesh; 2] {
    bind(&mut meshes, &skeleton()).unwrap();
    meshes
}

fn weight(mesh: &Mesh, vertex: usize, binding: usize) -> f32 {
    mesh.influences[vertex].iter().filter(|&(own, _)| own == binding).map(|(_, weight)| weight).sum()
}

fn assert_each_leg_follows_its_own_bones(meshes: &[Mesh; 2]) {
    for (mesh, knee) in meshes.iter().zip(KNEES) {
        let mut used = mesh.influences.iter().flat_map(|influences| influences.iter());
        assert!(used.all(|(binding, _)| (knee - 1..=knee + 1).contains(&binding)));
    }
}

#[test]
fn a_leg_takes_no_weight_from_the_other_even_where_that_is_nearer() {
    assert_each_leg_follows_its_own_bones(&bound(legs(40)));
}

#[test]
fn a_mesh_that_is_inside_out_binds_as_well() {
    let mut meshes = legs(40);
    meshes.iter_mut().for_each(|mesh| mesh.indices.reverse());
    assert_each_leg_follows_its_own_bones(&bound(meshes));
}

#[test]
fn weight_passes_smoothly_across_a_joint_however_fine_the_mesh() {
    for rings in [40, 400] {
        let [leg, _] = bound(legs(rings));
        let shin: Vec<f32> = (0..=40).map(|step| weight(&leg, 12 * step * rings / 40, KNEES[0])).collect();
        assert!((shin[20] - 0.5).abs() < 0.02 && shin[9] > 0.99 && shin[31] < 0.01, "{shin:?}");
        assert!(shin[9..].windows(2).all(|pair| (-1e-3..0.2).contains(&(pair[0] - pair[1]))), "{shin:?}");
    }
}

#[test]
fn a_mesh_split_at_every_edge_gets_the_weights_of_the_whole_one() {
    let split = bound(legs(20).map(|mesh| Mesh {
        positions: mesh.indices.iter().map(|&index| mesh.positions[index as usize]).collect(),
        indices: (0..mesh.indices.len() as u32).collect(),
        ..mesh
    }));
    let whole = bound(legs(20));
    for (corner, &index) in whole[0].indices.iter().enumerate() {
        assert!((weight(&split[0], corner, KNEES[0]) - weight(&whole[0], index as usize, KNEES[0])).abs() < 1e-3);
    }
}

#[test]
fn the_rest_pose_leaves_a_mesh_as_it_is_under_a_turned_and_scaled_node() {
    let mut skeleton = skeleton();
    skeleton.joints[0].is_bone = false;
    skeleton.joints[0].rest =
        Transform { rotation: Quat::from_rotation_y(0.4), scale: Vec3::splat(1.1), translation: Vec3::Y };
    let mut meshes = legs(10).to_vec();
    // A stray vertex, and a triangle with no area.
    meshes[0].positions.push(Vec3::ONE);
    meshes[0].indices.extend([0, 0, 1]);
    let bindings = bind(&mut meshes, &skeleton).unwrap();
    assert!(bindings.iter().all(|binding| binding.joint != 0));
    let character =
        Character { skeleton, bindings, meshes, materials: vec![Material::default()], ..Character::default() };
    character.validate().unwrap();
    let palette = character.palette(&character.skeleton.to_model_space(&character.skeleton.rest_pose()));
    let mesh = &character.meshes[0];
    assert!(mesh.skinned(&palette, &[]).zip(&mesh.positions).all(|(skinned, &source)| skinned.distance(source) < 1e-5));
}

#[test]
fn coordinates_that_overflow_still_give_whole_weights() {
    for scale in [1e30, 1e-30] {
        let mut meshes = legs(4);
        meshes.iter_mut().flat_map(|mesh| &mut mesh.positions).for_each(|position| *position *= scale);
        let influences = bound(meshes).into_iter().flat_map(|mesh| mesh.influences);
        influences.for_each(|influences| assert!((influences.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5));
    }
}

#[test]
fn a_broken_mesh_is_named_and_nothing_is_changed() {
    let faults: [fn(&mut Mesh); 3] =
        [|mesh| mesh.indices[0] = 9999, |mesh| mesh.indices.push(0), |mesh| mesh.positions[3].x = f32::NAN];
    for fault in faults {
        let mut meshes = legs(4);
        meshes[1].name = "shin".into();
        fault(&mut meshes[1]);
        assert!(matches!(bind(&mut meshes, &skeleton()), Err(BindError::Mesh { name, .. }) if name == "shin"));
        assert!(meshes[0].influences.is_empty());
    }
}

#[test]
fn a_skeleton_that_can_hold_nothing_is_refused() {
    assert_eq!(bind(&mut legs(4), &Skeleton::default()), Err(BindError::NoBones));
    let faults: [fn(&mut Joint); 2] = [|joint| joint.rest.scale = Vec3::ZERO, |joint| joint.parent = Some(99)];
    for fault in faults {
        let mut skeleton = skeleton();
        fault(&mut skeleton.joints[1]);
        assert_eq!(bind(&mut legs(4), &skeleton), Err(BindError::Joint { name: "hip".into() }));
    }
}

#[test]
fn a_skeleton_may_have_as_many_joints_as_a_character_and_no_more() {
    let of = |count| Skeleton { joints: vec![Joint::new("bone", None, Transform::IDENTITY); count] };
    assert_eq!(bind(&mut legs(1), &of(limits::JOINTS)).unwrap().len(), limits::JOINTS);
    assert!(matches!(bind(&mut legs(1), &of(limits::JOINTS + 1)), Err(BindError::TooLarge(_))));
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn real_models_bound_afresh_move_much_as_their_artists_made_them() {
    let models =
        [("quaternius_ual/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop"), ("kaykit/Knight.glb", "Walking_A")];
    for (file, clip) in models {
        let path = corpus::path(&format!("models/humanoids/{file}"));
        let mut artists = load(path).unwrap();
        let height = artists.rest_bounds().extent().y;
        let deforms =
            |mesh: &Mesh| mesh.influences.iter().any(|vertex| vertex.bindings[0] != mesh.influences[0].bindings[0]);
        artists.meshes.retain(deforms);
        let vertices = |character: &Character, pose: &[Transform]| {
            let palette = character.palette(&character.skeleton.to_model_space(pose));
            character.meshes.iter().map(|mesh| mesh.skinned(&palette, &[]).collect()).collect::<Vec<Vec<Vec3>>>()
        };
        let mut ours = artists.clone();
        let at_rest = vertices(&artists, &artists.skeleton.rest_pose());
        ours.meshes.iter_mut().zip(at_rest).for_each(|(mesh, positions)| mesh.positions = positions);
        // The rigs also hold the animators' controls, which move no skin.
        let influences = artists.meshes.iter().flat_map(|mesh| &mesh.influences).flat_map(|vertex| vertex.iter());
        ours.skeleton.joints.iter_mut().for_each(|joint| joint.is_bone = false);
        influences.for_each(|(binding, _)| ours.skeleton.joints[artists.bindings[binding].joint].is_bone = true);
        ours.bindings = bind(&mut ours.meshes, &ours.skeleton).unwrap();

        let (pose, _) = artists.source_pose(&artists.clips[artists.find_clip(clip).unwrap()], 0.1);
        let (expected, found) = (vertices(&artists, &pose).concat(), vertices(&ours, &pose).concat());
        let mean = expected.iter().zip(&found).map(|(a, b)| a.distance(*b)).sum::<f32>() / found.len() as f32;
        let share = mean / height;
        assert!(share < 0.01, "{file}: {share}");
    }
}
