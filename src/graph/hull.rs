//! Which samples of a blend space lie around a point, and the weight of each.

use glam::{DVec2, Vec2};

/// Up to three samples, with weights that sum to 1. The others have a weight of 0.
pub(super) type Corners = [(usize, f32); 3];

/// A weight below this is rounding, and isn't worth a track.
const NEGLIGIBLE: f64 = 1e-5;

/// Distinct points, joined into Delaunay triangles, or into a line if they are all on one.
#[derive(Debug, Default)]
pub(super) struct Hull {
    points: Vec<DVec2>,
    triangles: Vec<[usize; 3]>,
    /// The outline, or the line.
    rim: Vec<[usize; 2]>,
}

impl Hull {
    pub fn new(points: impl Iterator<Item = Vec2>) -> Self {
        let points: Vec<_> = points.map(|point| point.as_dvec2()).collect();
        let given: Vec<_> = points.iter().map(|point| delaunator::Point { x: point.x, y: point.y }).collect();
        let delaunator::Triangulation { triangles, hull: mut outline, .. } = delaunator::triangulate(&given);
        if triangles.is_empty() {
            outline = (0..points.len()).collect();
            outline.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x).then(points[a].y.total_cmp(&points[b].y)));
        } else {
            outline.push(outline[0]);
        }
        let rim = outline.windows(2).map(|pair| [pair[0], pair[1]]).collect();
        Self { points, triangles: triangles.as_chunks().0.to_vec(), rim }
    }

    /// The pairs of points that can have weight together, each once, with the lower index first.
    pub fn edges(&self) -> Vec<[usize; 2]> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<_> = sides.chain(self.rim.iter().copied()).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// The weights that average the points to a place, or to the nearest place that they can.
    pub fn corners(&self, at: Vec2) -> Corners {
        let at = at.as_dvec2();
        let corners = self.triangles.iter().find_map(|&triangle| self.inside(triangle, at));
        let corners = corners.or_else(|| self.on_rim(at)).unwrap_or([(0, 1.0), (0, 0.0), (0, 0.0)]);
        let corners = corners.map(|(point, weight)| (point, if weight < NEGLIGIBLE { 0.0 } else { weight }));
        let sum: f64 = corners.iter().map(|corner| corner.1).sum();
        corners.map(|(point, weight)| (point, (weight / sum) as f32))
    }

    fn inside(&self, triangle: [usize; 3], at: DVec2) -> Option<[(usize, f64); 3]> {
        let [a, b, c] = triangle.map(|point| self.points[point]);
        let area = (b - a).perp_dot(c - a);
        let (of_b, of_c) = ((at - a).perp_dot(c - a) / area, (b - a).perp_dot(at - a) / area);
        let corners = [(triangle[0], 1.0 - of_b - of_c), (triangle[1], of_b), (triangle[2], of_c)];
        corners.iter().all(|corner| corner.1 > -NEGLIGIBLE).then_some(corners)
    }

    fn on_rim(&self, at: DVec2) -> Option<[(usize, f64); 3]> {
        let nearest = self.rim.iter().map(|&[a, b]| {
            let (from, along) = (self.points[a], self.points[b] - self.points[a]);
            let share = ((at - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let point = from + along * share;
            // The squared distance, less that of `at` from the origin, which would drown it for a huge parameter.
            (point.dot(point - 2.0 * at), [(a, 1.0 - share), (b, share), (a, 0.0)])
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, corners)| corners)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn average(points: &[[f32; 2]], at: [f32; 2]) -> Vec2 {
        let corners = Hull::new(points.iter().copied().map(Vec2::from)).corners(at.into());
        corners.iter().map(|&(point, weight)| Vec2::from(points[point]) * weight).sum()
    }

    #[test]
    fn weights_average_to_the_point_clamped_to_the_hull() {
        let square = [[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [-1.0, 1.0], [0.0, 1.0]];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let at = Vec2::new(random.f32(), random.f32()) * 4.0 - 2.0;
            assert!(average(&square, at.into()).abs_diff_eq(at.clamp(-Vec2::ONE, Vec2::ONE), 1e-4), "{at}");
        }
    }

    #[test]
    fn points_on_one_line_blend_along_it_in_any_order() {
        let line = [[0.0, 3.0], [0.0, -1.0], [0.0, 1.0]];
        assert_eq!([2.5, -7.0, f32::MAX].map(|y| average(&line, [5.0, y]).y), [2.5, -1.0, 3.0]);
        assert_eq!(average(&[[2.0, 2.0]], [0.0, 0.0]), Vec2::splat(2.0));
    }
}
