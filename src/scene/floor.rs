//! Something for a file's people to stand on, where the user gives no set.

use glam::{DVec2, DVec3, Vec3, Vec4};

use super::set::Set;
use crate::asset::{Material, Mesh};
use crate::sim::Area;
use crate::wkt::Polygon;
use crate::{Character, Placement};

const FLOOR: Vec4 = Vec4::new(0.62, 0.64, 0.66, 1.0);
const KERB: Vec4 = Vec4::new(0.1, 0.13, 0.2, 1.0);
/// A walkable area's edge may be a wall or a way out, so it is marked by a kerb of this height and width, in metres.
const KERB_SIZE: [f32; 2] = [0.15, 0.08];
/// People whose floor is within this many metres of a level are on it.
#[cfg(feature = "replay")]
const LEVEL: f64 = 0.1;
/// How far a plain floor goes beyond the places where anybody stands.
#[cfg(feature = "replay")]
const MARGIN: f64 = 0.6;

/// A plan's area, with a kerb along its edges.
pub fn of_area(Area { polygons, floor }: &Area) -> Option<Set> {
    let first = polygons.first()?.rings.first()?.first()?;
    let origin = DVec3::new(first.x, *floor, -first.y);
    let local = |corner: &DVec2| DVec3::new(corner.x - origin.x, 0.0, -corner.y - origin.z).as_vec3();
    let rings = |polygon: &Polygon| polygon.rings.iter().map(|ring| ring.iter().map(local).collect()).collect();
    drawn(&Vec::from_iter(polygons.iter().map(rings)), true, origin)
}

/// A plain floor under people who keep within a box, if that is a level off the ground.
#[cfg(feature = "replay")]
pub fn under([min, max]: [DVec3; 2]) -> Option<Set> {
    let half = ((max - min) / 2.0 + MARGIN).as_vec3();
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| Vec3::new(x, 0.0, z) * half);
    drawn(&[vec![corners.into()]], false, min.midpoint(max).with_y(min.y))
        .filter(|_| min.y.abs() > LEVEL && max.y - min.y < LEVEL)
}

fn drawn(polygons: &[Vec<Vec<Vec3>>], has_kerb: bool, origin: DVec3) -> Option<Set> {
    let (mut floor, mut kerb) = (Mesh::default(), Mesh::default());
    polygons.iter().for_each(|rings| fill(rings, &mut floor));
    polygons.iter().flatten().filter(|_| has_kerb).for_each(|ring| edge(ring, &mut kerb));
    kerb.material = 1;
    let mut looks = Character::default();
    looks.materials.extend([FLOOR, KERB].map(|colour| {
        let mut material = Material::default();
        (material.base_colour, material.double_sided) = (colour, true);
        material
    }));
    let meshes: Vec<Mesh> = [floor, kerb].into_iter().filter(|mesh| !mesh.indices.is_empty()).collect();
    (!meshes.is_empty()).then(|| Set::new("the walkable area".into(), looks, meshes, Placement::at(origin)))
}

/// The first ring is the outline, and the rest are holes.
fn fill(rings: &[Vec<Vec3>], mesh: &mut Mesh) {
    let starts = rings.iter().scan(0, |next, ring| Some(std::mem::replace(next, *next + ring.len() as u32)));
    let (holes, mut triangles): (Vec<u32>, _) = (starts.skip(1).collect(), Vec::new());
    let corners = rings.iter().flatten();
    earcut::Earcut::new().earcut(corners.clone().map(|at| [f64::from(at.x), f64::from(-at.z)]), &holes, &mut triangles);
    let first = mesh.positions.len() as u32;
    mesh.indices.extend(triangles.into_iter().map(|corner| first + corner));
    mesh.positions.extend(corners);
}

/// Two sides and a top along each side of a ring.
fn edge(ring: &[Vec3], mesh: &mut Mesh) {
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let along = (to - from).normalize_or_zero() * KERB_SIZE[1] / 2.0;
        let (across, up, first) = (along.cross(Vec3::Y), Vec3::Y * KERB_SIZE[0], mesh.positions.len() as u32);
        let profile = [across, across + up, up - across, -across];
        mesh.positions.extend(profile.into_iter().flat_map(|offset| [from - along + offset, to + along + offset]));
        mesh.indices.extend((0..3).flat_map(|face| [0, 1, 3, 0, 3, 2].map(|corner| first + 2 * face + corner)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_floor_faces_up_and_leaves_its_holes_open() {
        let square = |side: f32| {
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| Vec3::new(x, 0.0, z) * side / 2.0)
        };
        let mut mesh = Mesh::default();
        fill(&[square(4.0).into(), square(1.0).into()], &mut mesh);
        let triangles = mesh.indices.chunks(3).map(|corners| [0, 1, 2].map(|at| mesh.positions[corners[at] as usize]));
        assert_eq!(triangles.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).sum::<Vec3>(), 15.0 * Vec3::Y);
    }
}
