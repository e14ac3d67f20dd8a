//! Characters simple enough to work out on paper, and the real ones that tests name.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::asset::{
    Binding, Channel, Character, Clip, Influences, Interpolation, Joint, Material, Mesh, Target, Transform,
};

pub(crate) const FOX: &str = "models/khronos/Fox/Fox.glb";
pub(crate) const HUMANOID: &str = "models/humanoids/quaternius_ual/AnimationLibrary_Godot_Standard.gltf";
pub(crate) const KENNEY: &str = "models/humanoids/kenney_platformer/character.glb";
pub(crate) const KNIGHT: &str = "models/humanoids/kaykit/Knight.glb";
pub(crate) const ROBOT: &str = "models/humanoids/robot_expressive/RobotExpressive.glb";

pub(crate) fn real(file: &str) -> Character {
    crate::load(crate::corpus::path(file)).unwrap()
}

pub(crate) fn at(translation: Vec3) -> Transform {
    Transform { translation, ..Transform::IDENTITY }
}

/// Joints one below another, each with a cube around it whose sides are 0.2 long, and which is a part of that name.
pub(crate) fn chain(joints: &[(&str, Transform)]) -> Character {
    let mut character = Character { materials: vec![Material::default()], ..Character::default() };
    for (index, &(name, rest)) in joints.iter().enumerate() {
        character.skeleton.joints.push(Joint::new(name, index.checked_sub(1), rest));
        character.bindings.push(Binding { joint: index, inverse_bind: Affine3A::IDENTITY });
        character.meshes.push(Mesh { name: name.into(), ..cube(0.1, index as u16) });
    }
    character
}

/// With hard edges.
pub(crate) fn cube(half: f32, binding: u16) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        let (up, first) = (normal.cross(across), mesh.positions.len() as u32);
        mesh.positions
            .extend([-across - up, across - up, across + up, up - across].map(|corner| (corner + normal) * half));
        mesh.normals.extend([normal; 4]);
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    Mesh { influences: vec![Influences::rigid(binding); 24], ..mesh }
}

pub(crate) fn linear(target: Target, keys: &[(f32, Vec4)]) -> Channel {
    let (times, values) = keys.iter().copied().unzip();
    Channel { target, interpolation: Interpolation::Linear, times, values }
}

/// One joint, "slider". Its clip "slide" has keys from 10 s to 12 s, and takes it from x = 0 to x = 2. "up" holds it at
/// y = 1, and "turn" a quarter turn about Y.
pub(crate) fn slider() -> Character {
    let clips = vec![
        Clip::new("slide", vec![linear(Target::Translation(0), &[(10.0, Vec4::ZERO), (12.0, 2.0 * Vec4::X)])]),
        Clip::new("up", vec![linear(Target::Translation(0), &[(0.0, Vec4::Y)])]),
        Clip::new(
            "turn",
            vec![linear(Target::Rotation(0), &[(0.0, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2).into())])],
        ),
    ];
    Character { clips, ..chain(&[("slider", Transform::IDENTITY)]) }
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<glam::DVec3>, expected: impl Into<glam::DVec3>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}
