//! The height field that actors stand on.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};

use super::placement::check_position;
use crate::crowd::limits;
use crate::error::CrowdError;
use crate::pose::ground::{Field, GroundPlace};
use crate::pose::record::split_position;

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
        let (columns, rows) = (self.columns, self.heights.len() / self.columns);
        let slope = |at: usize, count: usize, height: &dyn Fn(usize) -> f32| {
            let (low, high) = (at.saturating_sub(1), (at + 1).min(count - 1));
            (height(high) - height(low)) / ((high - low).max(1) as f32 * self.spacing)
        };
        let sample = |(index, &height): (usize, &f32)| {
            let (x, z) = (index % columns, index / columns);
            let along_x = slope(x, columns, &|x| self.heights[z * columns + x]);
            Vec4::new(height, along_x, slope(z, rows, &|z| self.heights[z * columns + x]), 0.0)
        };
        let (cell, offset) = split_position(DVec3::new(self.first.x, 0.0, self.first.y));
        Field {
            place: GroundPlace { cell: cell.xz(), offset: offset.xz(), density: 1.0 / self.spacing, padding: [0; 3] },
            size: UVec2::new(columns as u32, rows as u32),
            samples: self.heights.iter().enumerate().map(sample).collect(),
            floors: None,
        }
    }
}
