//! The hills, their craters and the gatehouse. A `Vec2` is a place on the map: the world's x and z.

use throng::glam::{DVec2, DVec3, Vec2, Vec3, vec2, vec3};
use throng::{Crowd, Ground};

use crate::Result;

/// The land goes this many metres each way from the origin, with a sample at each.
pub const EDGE: i32 = 100;
pub const CRATER_RADIUS: f32 = 4.5;
pub const GATE: Vec2 = vec2(0.0, 18.0);
pub const PIERS: [Vec2; 4] = [vec2(-7.0, 12.6), vec2(7.0, 12.6), vec2(-7.0, 23.8), vec2(7.0, 23.8)];

fn hills(at: Vec2) -> f32 {
    4.0 * (at.x / 17.0).sin() * (at.y / 23.0).cos() + 1.2 * (at.x / 9.0 + at.y / 7.0).sin()
}

pub fn samples() -> impl Iterator<Item = Vec2> {
    (-EDGE..=EDGE).flat_map(|z| (-EDGE..=EDGE).map(move |x| vec2(x as f32, z as f32)))
}

/// Gives the crowd fresh hills, with these craters.
pub fn lay(crowd: &mut Crowd, craters: &[[f32; 2]]) -> Result<()> {
    let (corner, heights) = (DVec2::splat(f64::from(-EDGE)), samples().map(hills).collect());
    crowd.set_ground(Some(&Ground::new(corner, 1.0, 2 * EDGE as usize + 1, heights)?));
    craters.iter().try_for_each(|&centre| dig(crowd, centre.into()))
}

pub fn dig(crowd: &mut Crowd, centre: Vec2) -> Result<()> {
    let (min, max) = ((centre - CRATER_RADIUS).as_dvec2(), (centre + CRATER_RADIUS).as_dvec2());
    let depth = |at: Vec2| 1.2 * (1.0 - at.distance_squared(centre) / CRATER_RADIUS.powi(2)).max(0.0).powi(2);
    Ok(crowd.change_ground(min, max, |at, height| height - depth(at.as_vec2()))?)
}

pub fn surface(crowd: &Crowd, at: Vec2) -> Vec3 {
    vec3(at.x, crowd.ground_height(vec3(at.x, 0.0, at.y).as_dvec3()) as f32, at.y)
}

/// How far craters have lowered a point of the surface.
pub fn dug(point: Vec3) -> f32 {
    hills(vec2(point.x, point.z)) - point.y
}

pub fn contains(at: Vec2) -> bool {
    at.abs().cmple(Vec2::splat(EDGE as f32)).all()
}

/// Where a ray meets the land.
pub fn under(crowd: &Crowd, (origin, direction): (DVec3, Vec3)) -> Option<Vec2> {
    let mut points = (0..5000).map(|step| origin.as_vec3() + direction.normalize() * 0.1 * step as f32);
    let point = points.find(|point| point.y < surface(crowd, vec2(point.x, point.z)).y)?;
    Some(vec2(point.x, point.z)).filter(|&at| contains(at))
}

/// The centre and the size of each block: the roof, the piers and the battlements.
pub fn gatehouse() -> impl Iterator<Item = (Vec3, Vec3)> {
    let piers = PIERS.map(|at| (vec3(at.x, 2.5, at.y), vec3(1.4, 13.0, 1.4)));
    let merlon = |step: i8, z: f32| (vec3(2.0 * f32::from(step), 7.9, z), vec3(1.0, 0.8, 0.6));
    let merlons = (-2..=2).flat_map(move |step| [merlon(step, 12.6), merlon(step, 23.8)]);
    [(vec3(GATE.x, 7.0, GATE.y), vec3(15.0, 1.0, 12.4))].into_iter().chain(piers).chain(merlons)
}

/// The corners of a box's faces, each counter-clockwise from outside.
pub fn faces(centre: Vec3, size: Vec3) -> [[Vec3; 4]; 6] {
    let corner = |bits: u8| centre + size * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]].map(|face| face.map(corner))
}
