//! Small closed shapes that are too fine for a field: eyes, brows, horns.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::Surface;

impl Surface {
    /// An ellipsoid whose Z axis is `facing`, and whose X axis is level.
    pub fn bead(centre: Vec3, facing: Vec3, radii: Vec3, sides: u32) -> Self {
        let forward = facing.normalize();
        let across = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let (x, y, z) = (across * radii.x, forward.cross(across) * radii.y, forward * radii.z);
        // A flat bead is seen from the front alone, so it needs few rings.
        let bands = if radii.z < 0.6 * radii.x { &[0.5, 0.75][..] } else { &[0.27, 0.5, 0.68, 0.85] };
        let rings =
            bands.iter().map(|band| (band * PI).sin_cos()).map(|(sin, cos)| (centre - z * cos, x * sin, y * sin));
        Self::loft(centre - z, rings, centre + z, sides)
    }

    /// A tube through two or more points with radii.
    pub fn tube(path: &[(Vec3, f32)], sides: u32) -> Self {
        let last = path.len() - 1;
        let heading = |at: usize| (path[(at + 1).min(last)].0 - path[at.saturating_sub(1)].0).normalize_or(Vec3::Y);
        let mut across = heading(0).any_orthonormal_vector();
        let rings = path.iter().enumerate().map(|(at, &(centre, radius))| {
            across = Quat::from_rotation_arc(heading(at.saturating_sub(1)), heading(at)) * across;
            (centre, across * radius, heading(at).cross(across) * radius)
        });
        let cap = |at: usize, way: f32| path[at].0 + heading(at) * path[at].1 * way;
        Self::loft(cap(0, -0.8), rings, cap(last, 0.8), sides)
    }

    /// A tube that narrows from `radius` to a point, along the Bézier curve of three points.
    pub fn horn([root, bend, tip]: [Vec3; 3], radius: f32, rings: u32) -> Self {
        let ring = |t: f32| (root.lerp(bend, t).lerp(bend.lerp(tip, t), t), radius * (1.0 - 0.3 * t - 0.55 * t * t));
        Self::tube(&(0..rings).map(|at| ring(at as f32 / (rings - 1) as f32)).collect::<Vec<_>>(), 6)
    }

    /// Joins ellipses, each given as its centre and two radii, and closes both ends with a fan.
    fn loft(start: Vec3, rings: impl Iterator<Item = (Vec3, Vec3, Vec3)>, end: Vec3, sides: u32) -> Self {
        let mut positions = Vec::new();
        for (centre, x, y) in rings {
            let around = (0..sides).map(|side| (side as f32 / sides as f32 * TAU).sin_cos());
            positions.extend(around.map(|(sin, cos)| centre + x * cos + y * sin));
        }
        let count = positions.len() as u32;
        positions.extend([start, end]);
        let mut triangles = Vec::new();
        for vertex in 0..count {
            let next = vertex - vertex % sides + (vertex + 1) % sides;
            if vertex < sides {
                triangles.push([count, next, vertex]);
            }
            if vertex + sides < count {
                triangles.extend([[vertex, next, next + sides], [vertex, next + sides, vertex + sides]]);
            } else {
                triangles.push([vertex, next, count + 1]);
            }
        }
        Self::new(positions, triangles)
    }
}
