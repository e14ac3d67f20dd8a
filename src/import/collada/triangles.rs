//! Cuts a polygon into triangles, by clipping its ears.

use glam::Vec3;

/// A polygon with more corners is cut as a fan, since the time to clip ears grows with the cube.
const MOST_CORNERS: usize = 64;

/// The corners of each triangle, wound as the polygon is. There must be three or more.
pub(super) fn cut(corners: &[Vec3]) -> Vec<[usize; 3]> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let normal: Vec3 = edges.map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum();
    let side = |a: usize, b: usize, c: usize| (corners[b] - corners[a]).cross(corners[c] - corners[a]).dot(normal);
    let (mut left, mut triangles): (Vec<usize>, _) = ((0..corners.len()).collect(), Vec::new());
    while (4..=MOST_CORNERS).contains(&left.len()) {
        let around = |first: usize| [0, 1, 2].map(|step| left[(first + step) % left.len()]);
        let is_ear = |&first: &usize| {
            let [a, b, c] = around(first);
            let inside = |&it: &usize| side(a, b, it) > 0.0 && side(b, c, it) > 0.0 && side(c, a, it) >= 0.0;
            side(a, b, c) > 0.0 && !left.iter().filter(|it| ![a, b, c].contains(it)).any(inside)
        };
        let Some(first) = (0..left.len()).find(is_ear) else { break };
        triangles.push(around(first));
        left.remove((first + 1) % left.len());
    }
    triangles.extend(left[1..].windows(2).map(|pair| [left[0], pair[0], pair[1]]));
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_is_covered_once_from_any_first_corner() {
        let mut corners =
            [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]].map(|[x, y]| Vec3::new(x as f32, y as f32, 0.0));
        for _ in 0..6 {
            corners.rotate_left(1);
            let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]).z.abs() / 2.0;
            assert_eq!(cut(&corners).into_iter().map(area).sum::<f32>(), 3.0);
        }
    }
}
