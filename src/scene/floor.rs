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
pub fn of_area(area: &Area) -> Option<Set> {
    let lines = Vec::from_iter(area.polygons.iter().flat_map(Polygon::closed_lines));
    drawn(area, (&lines, &[]), (KERB_SIZE[0], KERB))
}

/// The same with walls of some height in the kerb's place.
#[cfg(feature = "replay")]
pub fn with_walls(area: &Area, walls: &crate::drive::Walls, height: f32) -> Option<Set> {
    drawn(area, (&walls.lines, &walls.blocks), (height, Vec4::new(0.2, 0.22, 0.27, 1.0)))
}

/// A plain floor under people who keep within a box, if that is a level off the ground.
#[cfg(feature = "replay")]
pub fn under([min, max]: [DVec3; 2]) -> Option<Set> {
    drawn(&Area::rectangle([min - MARGIN, max + MARGIN], min.y), (&[], &[]), (0.0, KERB))
        .filter(|_| min.y.abs() > LEVEL && max.y - min.y < LEVEL)
}

/// With walls along some lines, and tops on some blocks.
fn drawn(area: &Area, (lines, blocks): (&[Vec<DVec2>], &[Polygon]), (height, colour): (f32, Vec4)) -> Option<Set> {
    let first = area.polygons.iter().flat_map(|polygon| &polygon.rings).chain(lines).flatten().next()?;
    let local = |line: &Vec<DVec2>, y| {
        Vec::from_iter(line.iter().map(|at| (at - first).as_vec2()).map(|at| Vec3::new(at.x, y, -at.y)))
    };
    let rings = |polygon: &Polygon, y| Vec::from_iter(polygon.rings.iter().map(|ring| local(ring, y)));
    let (mut floor, mut walls) = (Mesh::default(), Mesh { material: 1, ..Mesh::default() });
    area.polygons.iter().for_each(|polygon| fill(&rings(polygon, 0.0), &mut floor));
    blocks.iter().for_each(|block| fill(&rings(block, height), &mut walls));
    lines.iter().for_each(|line| edge(&local(line, 0.0), height, &mut walls));
    let material = |base_colour| Material { base_colour, double_sided: true, ..Material::default() };
    let looks = Character { materials: [FLOOR, colour].map(material).into(), ..Character::default() };
    let meshes: Vec<Mesh> = [floor, walls].into_iter().filter(|mesh| !mesh.indices.is_empty()).collect();
    let origin = DVec3::new(first.x, area.floor, -first.y);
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

/// Two sides, a top and two ends along each stretch of a line.
fn edge(line: &[Vec3], height: f32, mesh: &mut Mesh) {
    for &[from, to] in line.array_windows() {
        let along = (to - from).normalize_or_zero() * KERB_SIZE[1] / 2.0;
        let (across, up, first) = (along.cross(Vec3::Y), Vec3::Y * height, mesh.positions.len() as u32);
        let profile = [across, across + up, up - across, -across];
        mesh.positions.extend(profile.into_iter().flat_map(|offset| [from - along + offset, to + along + offset]));
        mesh.indices.extend((0..3).flat_map(|face| [0, 1, 3, 0, 3, 2].map(|corner| first + 2 * face + corner)));
        mesh.indices.extend([0, 2, 4, 0, 4, 6, 1, 5, 3, 1, 7, 5].map(|corner| first + corner));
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
