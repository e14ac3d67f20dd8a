//! The height field that actors stand on.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};

use super::Actors;
use super::placement::check_position;
use crate::crowd::limits;
use crate::error::CrowdError;
use crate::pose::ground::{Field, GroundPlace, Patch};
use crate::pose::record::split_position;

/// A sample that rounding leaves outside a rectangle, by this share of the spacing, is still inside it.
const ON_THE_EDGE: f64 = 1e-3;

/// Heights on a square grid. Between the samples it is bilinear, and beyond the edge, the edge goes on.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    first: DVec2,
    spacing: f32,
    columns: usize,
    heights: Vec<f32>,
}

impl Ground {
    /// `heights` holds rows of `columns` samples. Those of a row go along +X, and the rows go along +Z, from the x and z
    /// of `first`.
    pub fn new(first: DVec2, spacing: f32, columns: usize, heights: Vec<f32>) -> Result<Self, CrowdError> {
        check_position(first.extend(0.0), "the ground's first sample")?;
        CrowdError::check(spacing.is_normal() && spacing > 0.0, "the ground's spacing", "finite, and above 0")?;
        let whole = !heights.is_empty() && heights.len().is_multiple_of(columns);
        CrowdError::check(whole, "the ground's heights", "one or more whole rows")?;
        let side = columns.max(heights.len() / columns);
        CrowdError::check_count("samples along the ground's side", side, limits::GROUND_SIDE)?;
        CrowdError::check(heights.iter().all(|height| height.is_finite()), "the ground's heights", "finite")?;
        Ok(Self { first, spacing, columns, heights })
    }

    pub(crate) fn field(&self) -> Field {
        let (cell, offset) = split_position(DVec3::new(self.first.x, 0.0, self.first.y));
        let mut field = Field {
            place: GroundPlace { cell: cell.xz(), offset: offset.xz(), density: 1.0 / self.spacing, padding: [0; 3] },
            size: UVec2::new(self.columns as u32, (self.heights.len() / self.columns) as u32),
            samples: self.heights.iter().map(|&height| Vec4::new(height, 0.0, 0.0, 0.0)).collect(),
            floors: None,
        };
        field.fit_slopes(field.whole());
        field
    }
}

impl Actors {
    pub(in crate::crowd) fn change_ground(
        &mut self,
        [min, max]: [DVec2; 2],
        mut height: impl FnMut(DVec2, f32) -> f32,
    ) -> Result<(), CrowdError> {
        let (place, field) = (self.field.place, &mut self.field);
        CrowdError::check(place.density > 0.0, "a ground to change", "set first, with `set_ground`")?;
        CrowdError::check(min.cmple(max).all(), "a rectangle's corners", "numbers, and the lower one first")?;
        let (origin, density) = (place.cell.as_dvec2() + place.offset.as_dvec2(), f64::from(place.density));
        let first = ((min - origin) * density - ON_THE_EDGE).ceil().max(DVec2::ZERO);
        let last = ((max - origin) * density + ON_THE_EDGE).floor().min((field.size - 1).as_dvec2());
        if first.cmpgt(last).any() {
            return Ok(());
        }
        let patch = Patch { first: first.as_uvec2(), last: last.as_uvec2() };
        let new = |at: UVec2| height(origin + at.as_dvec2() / density, field.samples[field.index_of(at)].x);
        let heights = Vec::from_iter(patch.samples().map(new));
        CrowdError::check(heights.iter().all(|height| height.is_finite()), "the ground's heights", "finite")?;
        for (at, height) in patch.samples().zip(heights) {
            let index = field.index_of(at);
            field.samples[index].x = height;
        }
        let patch = field.around(patch);
        field.fit_slopes(patch);
        self.patches.push(patch);
        self.moves.note_all();
        Ok(())
    }
}
