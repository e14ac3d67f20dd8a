//! Reads the height field under the crowd. The twin of `shaders/record/ground.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, IVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::floors::Floors;

/// Where the field's first sample is, in x and z.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GroundPlace {
    pub cell: IVec2,
    pub offset: Vec2,
    /// Samples in a unit of length.
    pub density: f32,
    pub padding: [u32; 3],
}

pub(crate) struct Field {
    pub place: GroundPlace,
    pub size: UVec2,
    /// Row after row along z: the height, and the slope along x and along z.
    pub samples: Vec<Vec4>,
    /// Planted feet follow these instead.
    pub floors: Option<Floors>,
}

/// A rectangle of a field's samples.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub first: UVec2,
    pub last: UVec2,
}

impl Patch {
    pub fn size(self) -> UVec2 {
        self.last - self.first + 1
    }

    /// Row after row.
    pub fn samples(self) -> impl Iterator<Item = UVec2> {
        (self.first.y..=self.last.y).flat_map(move |z| (self.first.x..=self.last.x).map(move |x| UVec2::new(x, z)))
    }
}

impl Field {
    pub fn whole(&self) -> Patch {
        Patch { first: UVec2::ZERO, last: self.size - 1 }
    }

    #[inline]
    pub fn index_of(&self, at: UVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    /// A patch, and the samples next to it.
    pub fn around(&self, patch: Patch) -> Patch {
        Patch { first: patch.first.saturating_sub(UVec2::ONE), last: (patch.last + 1).min(self.size - 1) }
    }

    /// Works out some samples' slopes from their neighbours' heights.
    pub fn fit_slopes(&mut self, patch: Patch) {
        for at in patch.samples() {
            let Patch { first, last } = self.around(Patch { first: at, last: at });
            let height = |x, z| self.samples[self.index_of(UVec2::new(x, z))].x;
            let rise =
                Vec2::new(height(last.x, at.y) - height(first.x, at.y), height(at.x, last.y) - height(at.x, first.y));
            let (slope, index) =
                (rise * self.place.density / (last - first).max(UVec2::ONE).as_vec2(), self.index_of(at));
            self.samples[index] = Vec4::new(self.samples[index].x, slope.x, slope.y, 0.0);
        }
    }
}

impl Default for Field {
    /// Level, at a height of 0.
    fn default() -> Self {
        Self { place: GroundPlace::default(), size: UVec2::ONE, samples: vec![Vec4::ZERO], floors: None }
    }
}

/// The height and the two slopes. Beyond the field's edge, the edge goes on.
pub(crate) fn ground_at(field: &Field, cell: IVec3, offset: Vec3) -> Vec3 {
    let last = field.size - 1;
    let from_first = cell.xz().wrapping_sub(field.place.cell).as_vec2() + (offset.xz() - field.place.offset);
    let at = (from_first * field.place.density).clamp(Vec2::ZERO, last.as_vec2());
    let (low, t) = (at.as_uvec2(), at.fract());
    let high = (low + 1).min(last);
    let sample = |x: u32, z: u32| field.samples[(z * field.size.x + x) as usize].truncate();
    let row = |z: u32| sample(low.x, z).lerp(sample(high.x, z), t.x);
    row(low.y).lerp(row(high.y), t.y)
}
