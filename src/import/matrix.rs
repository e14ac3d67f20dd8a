//! Turns a node's matrix into transforms that can be blended.

use glam::{Affine3A, DMat3, DQuat, DVec3};

use crate::asset::Transform;

/// Axes count as perpendicular while the cosine between them is under this. Files round to about six digits.
const SQUARE: f64 = 1e-4;
/// Jacobi's method converges quadratically, and needs about five of these.
const SWEEPS: usize = 16;
const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

/// A finite matrix as a transform and, if it is sheared, a rotation that comes before that.
///
/// This is the singular value decomposition U·S·Vᵀ, by one-sided Jacobi rotations (Hestenes, 1958).
pub(super) fn split(matrix: Affine3A) -> (Transform, Option<Transform>) {
    let mut axes = axes_of(matrix);
    if !is_sheared(matrix) {
        return (from_axes(axes, matrix), None);
    }
    let mut turned = DVec3::AXES;
    for (a, b) in PAIRS.into_iter().cycle().take(3 * SWEEPS) {
        let angle = 0.5 * (2.0 * axes[a].dot(axes[b])).atan2(axes[a].length_squared() - axes[b].length_squared());
        let (sin, cos) = angle.sin_cos();
        for columns in [&mut axes, &mut turned] {
            (columns[a], columns[b]) = (cos * columns[a] + sin * columns[b], cos * columns[b] - sin * columns[a]);
        }
    }
    let rotation = rotation_of(turned).inverse();
    (from_axes(axes, matrix), Some(Transform { rotation, ..Transform::IDENTITY }))
}

fn is_sheared(matrix: Affine3A) -> bool {
    let axes = axes_of(matrix);
    !PAIRS.iter().all(|&(a, b)| axes[a].dot(axes[b]).abs() <= SQUARE * axes[a].length() * axes[b].length())
}

/// A finite matrix as one transform, without any shear that it has.
pub(super) fn unsheared(matrix: Affine3A) -> Transform {
    from_axes(axes_of(matrix), matrix)
}

fn axes_of(matrix: Affine3A) -> [DVec3; 3] {
    [0, 1, 2].map(|axis| matrix.matrix3.col(axis).as_dvec3())
}

fn rotation_of([x, y, z]: [DVec3; 3]) -> glam::Quat {
    DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().as_quat()
}

/// The longest axes decide the rotation, so that axes of no length do no harm. A mirror goes into the scale's x.
fn from_axes(axes: [DVec3; 3], matrix: Affine3A) -> Transform {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| axes[b].length_squared().total_cmp(&axes[a].length_squared()));
    let [long, middle, short] = order;
    let mut frame = DVec3::AXES;
    frame[long] = axes[long].normalize_or(frame[long]);
    let across = |axis: DVec3| {
        let rest = axis.reject_from_normalized(frame[long]);
        (rest.length() > 1e-9 * axis.length()).then(|| rest.normalize())
    };
    frame[middle] = across(axes[middle]).or_else(|| across(frame[middle])).unwrap_or(frame[short]);
    frame[short] = frame[(short + 1) % 3].cross(frame[(short + 2) % 3]);
    if frame[short].dot(axes[short]) < 0.0 {
        frame[short] = -frame[short];
        frame[0] = -frame[0];
    }
    let scale = DVec3::from([0, 1, 2].map(|axis| axes[axis].dot(frame[axis])));
    Transform { translation: matrix.translation.into(), rotation: rotation_of(frame), scale: scale.as_vec3() }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    fn rejoined(matrix: Affine3A) -> Affine3A {
        let (outer, inner) = split(matrix);
        assert!(outer.is_valid() && inner.is_none_or(|inner| inner.is_valid()), "{matrix}");
        outer.to_affine() * inner.unwrap_or_default().to_affine()
    }

    #[test]
    fn mirrored_and_flattened_axes_need_one_transform() {
        let scales = [-2.0, 0.0, 0.5, 3.0];
        for rotation in [Quat::IDENTITY, Quat::from_scaled_axis(Vec3::new(0.3, -2.0, 1.1))] {
            for pick in 0..64 {
                let scale = Vec3::new(scales[pick % 4], scales[pick / 4 % 4], scales[pick / 16]);
                let matrix = Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::Y);
                assert!(split(matrix).1.is_none() && rejoined(matrix).abs_diff_eq(matrix, 1e-5), "{scale}");
            }
        }
    }

    #[test]
    fn any_matrix_is_the_product_of_its_two_parts() {
        // Small whole numbers often give parallel axes, equal singular values and zeros.
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let matrix = Affine3A::from_cols_array(&std::array::from_fn(|_| f32::from(random.i8(-2..=2))));
            assert!(rejoined(matrix).abs_diff_eq(matrix, 1e-5), "{matrix}");
        }
    }
}
