//! Between Bevy's vectors and the library's, which come from different versions of `glam`.

use bevy::prelude::*;
use throng::{Placement, glam};

/// A point, as the library takes it.
pub fn position(point: Vec3) -> glam::DVec3 {
    vector(point).as_dvec3()
}

/// A direction, a velocity or a colour, as the library takes it.
pub fn vector(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

/// An actor has one scale, which is the transform's y.
pub fn placement(transform: Transform) -> Placement {
    let rotation = glam::Quat::from_array(transform.rotation.to_array());
    Placement::at(position(transform.translation)).rotation(rotation).scale(transform.scale.y)
}

/// An actor's or a joint's transform, as Bevy takes it.
pub fn global_transform(to_world: glam::DAffine3) -> GlobalTransform {
    bevy::math::Affine3A::from_cols_array(&to_world.to_cols_array().map(|number| number as f32)).into()
}

pub(crate) fn matrix(matrix: Mat4) -> glam::Mat4 {
    glam::Mat4::from_cols_array(&matrix.to_cols_array())
}
