//! The exact height of a set's floors, which the grid knows only to within a cell.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Squares along the longer side of a floor, at most. Each lists the triangles that may be in it.
const SQUARES: f32 = 256.0;
/// A floor counts if it is within this many metres of a point's height.
const NEAR: f32 = 0.35;

/// Whether people can stand on it: it slopes by under 45°. Either side may be up, since exporters flip faces.
pub fn is_level(&[a, b, c]: &[Vec3; 3]) -> bool {
    (b - a).cross(c - a).normalize_or_zero().y.abs() > std::f32::consts::FRAC_1_SQRT_2
}

#[derive(Clone, Default)]
pub struct Surface {
    side: f32,
    triangles: Vec<[Vec3; 3]>,
    squares: HashMap<IVec2, Vec<u32>>,
}

impl Surface {
    pub fn new(mut triangles: Vec<[Vec3; 3]>, sides: Vec2) -> Self {
        triangles.retain(is_level);
        let (side, mut squares) = ((sides.max_element() / SQUARES).max(1.0), HashMap::<_, Vec<_>>::new());
        for (index, &[a, b, c]) in (0..).zip(&triangles) {
            let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(|corner| (corner.xz() / side).as_ivec2());
            for square in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))) {
                squares.entry(square).or_default().push(index);
            }
        }
        Self { side, triangles, squares }
    }

    /// Of the highest floor near a point.
    pub fn height(&self, point: Vec3) -> Option<f32> {
        let height = |&index: &u32| {
            let [a, b, c] = self.triangles[index as usize].map(|corner| corner - point);
            let shares = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| from.xz().perp_dot(to.xz())));
            let shares = shares / shares.element_sum();
            let rise = shares.dot(Vec3::new(a.y, b.y, c.y));
            (shares.min_element() > -1e-5 && rise.abs() < NEAR).then_some(point.y + rise)
        };
        self.squares.get(&(point.xz() / self.side).as_ivec2())?.iter().filter_map(height).reduce(f32::max)
    }
}
