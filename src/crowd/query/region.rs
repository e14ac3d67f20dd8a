//! A box of the world or a rectangle of a view, as the space between some pairs of planes.

use glam::{Affine3A, DAffine3, DVec3, Vec2, Vec3, Vec3A, Vec4};

use super::body::Probe;
use super::tree::{Node, ROUNDING};
use crate::asset::Bounds;
use crate::crowd::extents::Corners;
use crate::crowd::view::View;

/// The points whose product with a normal, of unit length or zero, is from `low` to `high`.
#[derive(Clone, Copy)]
struct Slab {
    normal: DVec3,
    low: f64,
    high: f64,
}

/// A shape touches it if it touches each slab.
pub(super) struct Region<const N: usize> {
    /// The slabs are relative to this.
    origin: DVec3,
    slabs: [Slab; N],
}

impl Region<3> {
    pub fn of_box(min: DVec3, max: DVec3) -> Self {
        let slab = |axis: usize| Slab { normal: DVec3::AXES[axis], low: min[axis], high: max[axis] };
        Self { origin: DVec3::ZERO, slabs: [0, 1, 2].map(slab) }
    }

    /// For a tree with some origin: which boxes it may touch.
    pub fn meeting(&self, origin: DVec3) -> impl Fn(&Node) -> (u32, Vec4) {
        let ends = |axis: usize| [self.slabs[axis].low, self.slabs[axis].high].map(|end| (end - origin[axis]) as f32);
        let ends = [0, 1, 2].map(|axis| ends(axis).map(Vec4::splat));
        move |Node([low, high]): &Node| {
            let along = |axis: usize| high[axis].cmpge(ends[axis][0]) & low[axis].cmple(ends[axis][1]);
            ((along(0) & along(1) & along(2)).bitmask(), Vec4::ZERO)
        }
    }
}

impl Region<5> {
    /// Within the planes through the rectangle's edges, and before the eye.
    pub fn of_rectangle(view: &View, min: Vec2, max: Vec2) -> Self {
        let [x, y, _, w] = view.rows().map(|row: Vec4| row.as_dvec4());
        let [min, max] = [min, max].map(|corner| corner.as_dvec2());
        let slabs = [x - min.x * w, y - min.y * w, max.x * w - x, max.y * w - y, w].map(|plane| {
            let plane = plane / Some(plane.truncate().length()).filter(|&length| length > 0.0).unwrap_or(1.0);
            Slab { normal: plane.truncate(), low: -plane.w, high: f64::INFINITY }
        });
        Self { origin: view.eye(), slabs }
    }

    /// For a tree with some origin: which boxes it may touch.
    pub fn meeting(&self, origin: DVec3) -> impl Fn(&Node) -> (u32, Vec4) {
        let planes = self.slabs.map(|Slab { normal, low, .. }| {
            let low = (low - normal.dot(origin - self.origin)) as f32;
            (normal.as_vec3(), Vec4::splat(low - low.abs() * ROUNDING))
        });
        move |Node(sides): &Node| {
            let touching = |&(normal, low): &(Vec3, Vec4)| {
                let furthest = |axis: usize| sides[usize::from(normal[axis] > 0.0)][axis] * normal[axis];
                (furthest(0) + furthest(1) + furthest(2)).cmpge(low).bitmask()
            };
            (planes.iter().map(touching).fold(u32::MAX, |all, touching| all & touching), Vec4::ZERO)
        }
    }
}

impl<const N: usize> Region<N> {
    pub fn holds_box(&self, low: DVec3, high: DVec3) -> bool {
        let (centre, half) = (low.midpoint(high) - self.origin, (high - low) / 2.0);
        self.slabs.iter().all(|slab| slab.touches(centre, -slab.normal.abs().dot(half)))
    }

    /// For one actor.
    pub fn probe(&self, to_world: &DAffine3) -> RegionProbe<N> {
        RegionProbe(self.slabs.map(|Slab { normal, low, high }| {
            let middle = normal.dot(to_world.translation - self.origin);
            let normal = (to_world.matrix3.transpose() * normal).as_vec3a();
            ModelSlab { normal, length: normal.length(), low: (low - middle) as f32, high: (high - middle) as f32 }
        }))
    }
}

impl Slab {
    #[inline]
    fn touches(&self, centre: DVec3, reach: f64) -> bool {
        let middle = self.normal.dot(centre);
        middle + reach >= self.low && middle - reach <= self.high
    }
}

/// A slab in an actor's model space, whose normal has any length.
struct ModelSlab {
    normal: Vec3A,
    length: f32,
    low: f32,
    high: f32,
}

impl ModelSlab {
    #[inline]
    fn touches(&self, centre: Vec3A, reach: f32) -> bool {
        let middle = self.normal.dot(centre);
        middle + reach >= self.low && middle - reach <= self.high
    }
}

/// It ends the search at the first piece that touches the region.
pub(super) struct RegionProbe<const N: usize>([ModelSlab; N]);

impl<const N: usize> Probe for RegionProbe<N> {
    #[inline]
    fn may_meet(&self, centre: Vec3A, radius: f32) -> bool {
        radius.is_infinite() || self.0.iter().all(|slab| slab.touches(centre, radius * slab.length))
    }

    #[inline]
    fn may_meet_box(&self, [low, high]: Corners) -> bool {
        let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
        self.0.iter().all(|slab| slab.touches(centre, slab.normal.abs().dot(half)))
    }

    #[inline]
    fn meet(&mut self, _: u32, to_model: &Affine3A, around: Bounds) -> bool {
        let (centre, half) = (to_model.transform_point3a(around.centre().into()), Vec3A::from(around.extent()) / 2.0);
        let axes = to_model.matrix3.transpose();
        self.0.iter().all(|slab| slab.touches(centre, (axes * slab.normal).abs().dot(half)))
    }
}
