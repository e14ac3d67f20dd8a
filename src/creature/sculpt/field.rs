//! A signed distance field, modelled as a list of strokes that melt into each other.

use glam::{Mat3A, Vec3, Vec3A};

use crate::asset::Bounds;

/// The hull of two balls, which may be stretched. It adds clay, or carves it away.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    start: Vec3A,
    end: Vec3A,
    radii: [f32; 2],
    /// Takes an offset from `start` to the space in which the balls are round.
    unstretch: Mat3A,
    /// The direction and the distance from `start` to `end`, in that space.
    axis: (Vec3A, f32),
    /// The sine and the tangent of the angle at which the hull widens.
    flare: (f32, f32),
    /// How far from its axis the hull can be.
    girth: f32,
    blend: f32,
    carves: bool,
}

impl Stroke {
    /// A cone with round ends.
    pub fn cone(start: Vec3, start_radius: f32, end: Vec3, end_radius: f32) -> Self {
        let stroke = Self {
            start: start.into(),
            end: end.into(),
            radii: [start_radius, end_radius],
            unstretch: Mat3A::IDENTITY,
            axis: (Vec3A::Y, 0.0),
            flare: (0.0, 0.0),
            girth: start_radius.max(end_radius),
            blend: 1e-4,
            carves: false,
        };
        stroke.stretch(Vec3::Y, 1.0)
    }

    pub fn ball(centre: Vec3, radius: f32) -> Self {
        Self::cone(centre, radius, centre, radius)
    }

    /// An ellipsoid along the axes.
    pub fn egg(centre: Vec3, radii: Vec3) -> Self {
        let longest = radii.max_element();
        let shares = radii / longest;
        Self::ball(centre, longest).stretch(Vec3::X, shares.x).stretch(Vec3::Y, shares.y).stretch(Vec3::Z, shares.z)
    }

    /// Scales the thickness in one direction. The ends stay where they are.
    pub fn stretch(mut self, direction: Vec3, factor: f32) -> Self {
        let unit = Vec3A::from(direction.normalize());
        let outer = Mat3A::from_cols(unit * unit.x, unit * unit.y, unit * unit.z);
        self.unstretch *= Mat3A::IDENTITY + outer * (1.0 / factor - 1.0);
        self.girth *= factor.max(1.0);
        self.axis = (self.unstretch * (self.end - self.start)).normalize_and_length();
        let sine = ((self.radii[1] - self.radii[0]) / self.axis.1.max(1e-6)).clamp(-0.99, 0.99);
        self.flare = (sine, sine / (1.0 - sine * sine).sqrt());
        self
    }

    /// Rounds the crease with the earlier strokes, over about this distance.
    pub fn blend(self, blend: f32) -> Self {
        Self { blend, ..self }
    }

    pub fn carve(self) -> Self {
        Self { carves: true, ..self }
    }

    fn mirrored(self) -> Self {
        let flip = Mat3A::from_diagonal(Vec3::new(-1.0, 1.0, 1.0));
        let (start, end, axis) = (flip * self.start, flip * self.end, (flip * self.axis.0, self.axis.1));
        Self { start, end, axis, unstretch: flip * self.unstretch * flip, ..self }
    }

    /// Exact for a round stroke, and right to first order for a stretched one.
    #[inline(always)]
    fn distance(&self, point: Vec3A) -> f32 {
        let local = self.unstretch * (point - self.start);
        let (axis, length) = self.axis;
        let along = local.dot(axis);
        let nearest = (along + self.flare.1 * (local - axis * along).length()).max(0.0).min(length);
        let offset = local - axis * nearest;
        let apart = offset.length();
        let steepness = (self.unstretch.transpose_mul_vec3a(offset).length() + 1e-9) / (apart + 1e-9);
        (apart - self.radii[0] - self.flare.0 * nearest) / steepness
    }
}

/// Negative inside the clay, and positive outside.
#[derive(Clone, Debug, Default)]
pub struct Field {
    strokes: Vec<Stroke>,
}

impl Field {
    pub fn add(&mut self, stroke: Stroke) {
        self.strokes.push(stroke);
    }

    /// Adds a stroke, and its mirror image on the other side of the body.
    pub fn pair(&mut self, stroke: Stroke) {
        self.strokes.extend([stroke, stroke.mirrored()]);
    }

    /// Cones through points with radii. Only the first melts into what is there, so that no joint bulges.
    pub fn chain(points: &[(Vec3, f32)], blend: f32) -> impl Iterator<Item = Stroke> {
        points.windows(2).enumerate().map(move |(index, ends)| {
            let cone = Stroke::cone(ends[0].0, ends[0].1, ends[1].0, ends[1].1);
            if index == 0 { cone.blend(blend) } else { cone }
        })
    }

    /// Carves away all that is on the side of a plane that its normal points to.
    pub fn slice(&mut self, point: Vec3, normal: Vec3, blend: f32) {
        const RADIUS: f32 = 200.0;
        self.add(Stroke::ball(point + normal.normalize() * RADIUS, RADIUS).blend(blend).carve());
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let point = Vec3A::from(point);
        let mut distance = 1e3_f32;
        for stroke in &self.strokes {
            let own = stroke.distance(point);
            let overlap = (stroke.blend - (if stroke.carves { -own } else { own } - distance).abs()).max(0.0);
            let fillet = 0.25 * overlap * overlap / stroke.blend;
            distance = if stroke.carves { distance.max(-own) + fillet } else { distance.min(own) - fillet };
        }
        distance
    }

    /// The way out, averaged over a distance so that it ignores smaller creases.
    pub fn normal(&self, point: Vec3, over: f32) -> Vec3 {
        let slope = |step: Vec3| self.distance(point + step * over) - self.distance(point - step * over);
        Vec3::new(slope(Vec3::X), slope(Vec3::Y), slope(Vec3::Z)).normalize_or(Vec3::Y)
    }

    /// Where a ray from inside the clay first leaves it.
    pub fn exit(&self, inside: Vec3, direction: Vec3) -> Vec3 {
        let direction = direction.normalize();
        (0..24).fold(inside, |point, _| point - direction * 0.7 * self.distance(point))
    }

    /// The strokes that can shape the surface within some distance of a point.
    pub(super) fn near(&self, point: Vec3, distance: f32) -> Self {
        let (mut strokes, mut margin) = (Vec::new(), 0.0_f32);
        for stroke in self.strokes.iter().rev() {
            if stroke.distance(point.into()) < distance + margin.max(stroke.blend) * 1.3 {
                margin = margin.max(stroke.blend);
                strokes.push(*stroke);
            }
        }
        strokes.reverse();
        Self { strokes }
    }

    /// The middle of each stroke that adds clay.
    pub(super) fn cores(&self) -> impl Iterator<Item = Vec3> {
        self.strokes.iter().filter(|stroke| !stroke.carves).map(|stroke| stroke.start.midpoint(stroke.end).into())
    }

    /// A box that holds all the clay.
    pub(super) fn bounds(&self) -> Bounds {
        let corners = self.strokes.iter().filter(|stroke| !stroke.carves).flat_map(|stroke| {
            let margin = stroke.girth + stroke.blend;
            [stroke.start.min(stroke.end) - margin, stroke.start.max(stroke.end) + margin]
        });
        Bounds::around(corners.map(Vec3::from)).unwrap_or_default()
    }
}
