//! Triangles that share their vertices, and the way from a field to a few thousand of them.

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::{Field, net::net};

#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// With normals that are the mean of the triangles', by area.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut normals = vec![Vec3::ZERO; positions.len()];
        for &[a, b, c] in &triangles {
            let (a, b, c) = (a as usize, b as usize, c as usize);
            let normal = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
            normals[a] += normal;
            normals[b] += normal;
            normals[c] += normal;
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        Self { positions, normals, triangles }
    }

    /// Samples a field every `spacing`, and simplifies its surface to about `budget` triangles.
    ///
    /// What is within the radius of one of the `foci` gets more than its share of them.
    pub fn of(field: &Field, spacing: f32, budget: usize, foci: &[(Vec3, f32)]) -> Self {
        let (dense, triangles) = net(field, spacing);
        let magnify = |point: Vec3| {
            foci.iter().fold(point, |moved, &(centre, radius)| moved + (point - centre).clamp_length_max(radius))
        };
        let magnified: Vec<[f32; 3]> = dense.iter().map(|&point| magnify(point).to_array()).collect();
        // Even triangles leave edges at the joints, where a straight limb would need none.
        let options = SimplifyOptions::RegularizeLight;
        let mut indices =
            meshopt::simplify_decoder(triangles.as_flattened(), &magnified, 3 * budget, 1.0, options, None);
        let mut positions = meshopt::optimize_vertex_fetch(&mut indices, &dense);
        let mut normals = Vec::with_capacity(positions.len());
        for position in &mut positions {
            let near = field.near(*position, 2.0 * spacing);
            let normal = near.normal(*position, 0.8 * spacing);
            *position -= normal * near.distance(*position).clamp(-0.3 * spacing, 0.3 * spacing);
            normals.push(normal);
        }
        let mut surface = Self::new(positions, indices.as_chunks().0.to_vec());
        // The field's normals are smooth, but beside a crease they say little about a large triangle.
        for (normal, exact) in surface.normals.iter_mut().zip(normals) {
            *normal = (*normal + exact).normalize_or(exact);
        }
        surface
    }

    /// Drops the triangles that are deep inside a field.
    pub fn outside(mut self, field: &Field, depth: f32) -> Self {
        let hidden: Vec<bool> = self.positions.iter().map(|&point| field.distance(point) < -depth).collect();
        self.triangles.retain(|triangle| !triangle.iter().all(|&vertex| hidden[vertex as usize]));
        self
    }

    /// The same on the other side of the body.
    pub fn mirrored(&self) -> Self {
        let flip = |vectors: &[Vec3]| vectors.iter().map(|vector| vector.with_x(-vector.x)).collect();
        let triangles = self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
        Self { positions: flip(&self.positions), normals: flip(&self.normals), triangles }
    }
}
