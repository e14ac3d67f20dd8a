//! An ellipsoid in an orthographic picture. The twin of `shaders/far/ellipse.wgsl`.

use glam::{Affine3A, Vec2, Vec3};

pub(crate) struct Ellipse {
    centre: Vec3,
    /// On the unit sphere: the ways that lead along a row, from row to row, and towards the eye.
    axes: [Vec3; 3],
    /// In pixels: half its middle row, half its height, and how far the middle of its last row is to the side.
    half_width: f32,
    half_height: f32,
    lean: f32,
    /// How z changes over the sphere.
    slope: Vec3,
}

/// The pixels of one row whose middles it covers.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub row: usize,
    pub start: usize,
    pub end: usize,
    middle: f32,
    /// From −1 to 1.
    height: f32,
}

impl Ellipse {
    /// `shape` leads from the unit sphere to pixels, with z towards the eye. `None` if it has no area.
    pub fn new(shape: Affine3A) -> Option<Self> {
        let rows = shape.matrix3.transpose();
        let [across, down, slope] = [rows.x_axis, rows.y_axis, rows.z_axis].map(Vec3::from);
        let (half_height, y) = (down.length(), down.try_normalize()?);
        let x = across.reject_from_normalized(y).try_normalize()?;
        let axes = [x, y, x.cross(y) * x.cross(y).dot(slope).signum()];
        let centre = Vec3::from(shape.translation);
        centre.is_finite().then(|| Self {
            centre,
            axes,
            half_width: across.reject_from_normalized(y).length(),
            half_height,
            lean: across.dot(y),
            slope,
        })
    }

    /// In a square picture.
    pub fn spans(&self, side: usize) -> impl Iterator<Item = Span> {
        // The first pixel whose middle isn't before a coordinate.
        let pixel = move |coordinate: f32| ((coordinate + 0.499_99) as usize).min(side);
        (pixel(self.centre.y - self.half_height)..pixel(self.centre.y + self.half_height)).map(move |row| {
            let height = (row as f32 + 0.5 - self.centre.y) / self.half_height;
            let middle = self.centre.x + height * self.lean;
            let half = self.half_width * (1.0 - height * height).max(0.0).sqrt();
            Span { row, start: pixel(middle - half), end: pixel(middle + half), middle, height }
        })
    }

    /// The point of the unit sphere that a pixel shows, and its z.
    pub fn point(&self, span: Span, column: usize) -> (Vec3, f32) {
        let flat = Vec2::new((column as f32 + 0.5 - span.middle) / self.half_width, span.height);
        let [x, y, z] = self.axes;
        let point = x * flat.x + y * flat.y + z * (1.0 - flat.length_squared()).max(0.0).sqrt();
        (point, self.centre.z + self.slope.dot(point))
    }
}
