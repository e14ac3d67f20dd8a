//! Silhouettes, with a bit for each pixel.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

/// Pixels along each side of a picture.
pub(super) const SIDE: usize = u128::BITS as usize;

/// Twice a triangle's area in the picture. Negative from behind.
pub(super) fn facing([a, b, c]: [Vec3; 3]) -> f32 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// Whether a place is a pixel or more inside the picture, whose edge is no outline.
pub(super) fn is_inside(place: Vec2) -> bool {
    place.min_element() >= 1.0 && place.max_element() < SIDE as f32 - 1.0
}

/// The first pixel whose middle isn't before a coordinate.
fn pixel_from(coordinate: f32) -> usize {
    usize::from(((coordinate + 0.499_99) as u8).min(SIDE as u8))
}

/// Gives each row that a triangle crosses, with its first pixel and the one after its last.
#[inline]
pub(super) fn scan([a, b, c]: [Vec3; 3], mut span: impl FnMut(usize, usize, usize)) {
    let in_order = |a: Vec3A, b: Vec3A| {
        let is_sorted = a.yyy().cmple(b.yyy());
        (Vec3A::select(is_sorted, a, b), Vec3A::select(is_sorted, b, a))
    };
    let (a, b) = in_order(a.into(), b.into());
    let (b, c) = in_order(b, c.into());
    let (a, b) = in_order(a, b);
    let (first, middle, last) = (pixel_from(a.y), pixel_from(b.y), pixel_from(c.y));
    if first == last {
        return;
    }
    let slope = |from: Vec3A, to: Vec3A| (to.x - from.x) / (to.y - from.y);
    let (long, below, above) = (slope(a, c), slope(a, b), slope(b, c));
    for row in first..last {
        let y = row as f32 + 0.5;
        let short = [above, below][usize::from(row < middle)];
        let (one, other) = (pixel_from(a.x + long * (y - a.y)), pixel_from(b.x + short * (y - b.y)));
        span(row, one.min(other), one.max(other));
    }
}

/// Each corner's share of a pixel.
pub(super) fn shares([a, b, c]: [Vec3; 3], pixel: usize) -> Vec3 {
    let middle = Vec3::new((pixel % SIDE) as f32 + 0.5, (pixel / SIDE) as f32 + 0.5, 0.0);
    let areas = Vec3::new(facing([middle, b, c]), facing([a, middle, c]), facing([a, b, middle])).abs() + 1e-12;
    areas / areas.element_sum()
}

/// For each column, the bits of those before it.
static BEFORE: [u128; SIDE + 1] = {
    let (mut before, mut column) = ([0; SIDE + 1], 0);
    while column < SIDE {
        before[column + 1] = before[column] | 1 << column;
        column += 1;
    }
    before
};

#[derive(Clone)]
pub(super) struct Mask([u128; SIDE]);

impl Mask {
    pub const EMPTY: Self = Self([0; SIDE]);

    pub fn fill(&mut self, row: usize, start: usize, end: usize) {
        self.0[row] |= BEFORE[end] ^ BEFORE[start];
    }

    pub fn covers(&self, place: Vec2) -> bool {
        let (column, row) = (place.x as i32 as usize, place.y as i32 as usize);
        column < SIDE && row < SIDE && self.0[row] >> column & 1 == 1
    }

    pub fn area(&self) -> u32 {
        self.beyond(&Self::EMPTY)
    }

    /// The pixels that this covers and the other doesn't.
    pub fn beyond(&self, other: &Self) -> u32 {
        // Compilers count several words at once, and wider numbers one by one.
        let [own, other] = [self, other].map(|mask| bytemuck::cast_slice::<_, u64>(&mask.0));
        own.iter().zip(other).map(|(own, other)| (own & !other).count_ones()).sum()
    }

    /// Wider by a pixel along the axes, and along the diagonals if asked. Taking turns grows a near circle.
    pub fn grown(&self, diagonals: bool) -> Self {
        let widen = |row: u128| row | row << 1 | row >> 1;
        Self(std::array::from_fn(|row| {
            let beside = self.0[row.saturating_sub(1)] | self.0[(row + 1).min(SIDE - 1)];
            widen(self.0[row]) | if diagonals { widen(beside) } else { beside }
        }))
    }

    /// The length of its outline, in pixels.
    pub fn outline(&self) -> f32 {
        self.grown(false).beyond(self) as f32 * 1.1
    }
}
