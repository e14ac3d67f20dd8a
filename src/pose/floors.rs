//! Reads a building's floors under a foot. The twin of `shaders/pose/floors.wgsl`.

use glam::{DVec3, IVec2, IVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::quad::{Block, Quad, floats};
use super::record::split_position;

/// The quads before the first column's.
pub(crate) const FLOORS_HEAD: u32 = 3;
/// How far before and behind the ankle a sole reaches, in metres.
const TOE: f32 = 0.16;
const HEEL: f32 = 0.06;
/// A floor that is further above or below a body's is a wall's top or a drop, and no foot goes there.
const REACH: f32 = 0.6;
/// A body's origin may be this far above its soles.
const TALLEST: f32 = 1.5;

/// Floors above each other, with each tread of their stairs. A [`Navigation`](crate::sim::Navigation) gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct Floors(
    /// The first corner's cell and the columns along x. Its offset and the columns along z. Columns in a metre. Then the
    /// lowest floor of each column, and all others: its height, that of the ramp over it, and the next one up, or 0.
    pub(crate) Block,
);

impl Floors {
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
    pub(crate) fn new(first: DVec3, spacing: f32, size: UVec2, samples: Vec<Vec4>) -> Self {
        let (cell, offset) = split_position(first);
        let [x, y, z] = offset.to_array().map(f32::to_bits);
        let head = [cell.as_uvec3().extend(size.x).into(), [x, y, z, size.y], [(1.0 / spacing).to_bits(), 0, 0, 0]];
        Self(head.into_iter().chain(samples.into_iter().map(bytemuck::cast)).collect())
    }

    /// Where a body that is about at a point stands: on its floor, or on stairs, on the ramp over them.
    pub fn standing_height(&self, point: DVec3) -> Option<f64> {
        let (cell, offset) = split_position(point);
        let local = localised(&self.0, cell, offset);
        let level = floor_in(&self.0, (local.xz() * floats(self.0[2]).x).floor().as_ivec2(), local.y).y;
        (level > local.y - REACH).then(|| point.y + f64::from(blended(&self.0, local.xz(), level).y - local.y))
    }
}

fn localised(floors: &[Quad], cell: IVec3, offset: Vec3) -> Vec3 {
    cell.wrapping_sub(IVec3::from_slice(bytemuck::cast_slice(&floors[0]))).as_vec3()
        + (offset - floats(floors[1]).xyz())
}

/// The tread and the ramp of the highest floor of a column that isn't far above a level.
fn floor_in(floors: &[Quad], column: IVec2, level: f32) -> Vec2 {
    let (size, column, mut found) = (UVec2::new(floors[0][3], floors[1][3]), column.as_uvec2(), Vec2::splat(-1e30));
    let mut index = if column.cmplt(size).all() { column.y * size.x + column.x } else { 0 };
    loop {
        let floor = floats(floors[(FLOORS_HEAD + index) as usize]);
        found = if floor.y < level + REACH { Vec2::new(floor.x, floor.y) } else { found };
        index = floor.z as u32;
        if index == 0 {
            return found;
        }
    }
}

/// The same between the four columns around a point.
fn blended(floors: &[Quad], point: Vec2, level: f32) -> Vec2 {
    let at = point * floats(floors[2]).x - 0.5;
    let corner = |index: i32| {
        let corner = IVec2::new(index % 2, index / 2);
        let floor = floor_in(floors, at.floor().as_ivec2() + corner, level);
        let shares = 1.0 - (at - at.floor() - corner.as_vec2()).abs();
        shares.x * shares.y * if floor.y > level - REACH { floor } else { Vec2::splat(level) }
    };
    (0..4).map(corner).sum()
}

/// How far the floor under a sole is above that of its body, and its two slopes. A sole that spans two treads is on the upper.
pub(crate) fn floor_under(floors: &[Quad], cell: IVec3, standing: Vec3, ankle: Vec3, facing: Vec2) -> Vec3 {
    let ahead = facing / facing.length().max(1e-9);
    let (body, foot) = (localised(floors, cell, standing), localised(floors, cell, ankle).xz());
    let level = floor_in(floors, (body.xz() * floats(floors[2]).x).floor().as_ivec2(), body.y).y;
    if level < body.y - TALLEST {
        return Vec3::ZERO;
    }
    let [base, toe, heel] = [body.xz(), foot + ahead * TOE, foot - ahead * HEEL].map(|at| blended(floors, at, level));
    let rise = toe.x - heel.x;
    let stepped = ((rise.abs() - 0.03) / 0.04).clamp(0.0, 1.0);
    let sloping = heel.x + rise * (HEEL / (TOE + HEEL));
    let slope = ahead * (rise / (TOE + HEEL) * (1.0 - stepped));
    Vec3::new(sloping + (toe.x.max(heel.x) - sloping) * stepped - base.y, slope.x, slope.y)
}
