//! Measures how a body differs from its specks, in the pictures of its full mesh.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::overhead;
use crate::bake::levels::mask::SIDE;
use crate::bake::levels::views::{View, Views};
use crate::bake::splats::Likeness;
use crate::bake::splats::ellipse::Ellipse;

/// A picture, and its pose's speck.
pub(super) struct Shot<'a> {
    pub view: &'a View,
    pub to_sphere: Affine3A,
    /// Its Y, and the way to the eye.
    axis: Vec3,
    pub to_eye: Vec3,
    /// Of the unit sphere, in a ninth of the pixels that show it.
    pub points: Vec<Vec3>,
}

impl<'a> Shot<'a> {
    /// There is a speck for each pose.
    pub fn all(views: &'a Views, specks: &[Vec<Affine3A>]) -> Vec<Self> {
        let poses = views.poses.iter().zip(specks);
        poses.flat_map(|(views, speck)| views.iter().filter_map(|view| Self::new(view, speck[0]))).collect()
    }

    fn new(view: &'a View, speck: Affine3A) -> Option<Self> {
        let (ellipse, mut points) = (Ellipse::new(view.camera * speck)?, Vec::new());
        for span in ellipse.spans(SIDE).step_by(3) {
            points.extend(
                (span.start + span.row / 3 % 3..span.end).step_by(3).map(|column| ellipse.point(span, column).0),
            );
        }
        let [axis, to_eye] = [speck.y_axis, view.camera.matrix3.row(2)].map(|way| way.normalize().into());
        Some(Self { view, to_sphere: speck.inverse(), axis, to_eye, points }).filter(|it| it.to_sphere.is_finite())
    }

    /// How much a normal faces upwards, and towards the eye.
    fn bearing(&self, normal: Vec3) -> Vec2 {
        Vec2::new(normal.y, normal.dot(self.to_eye))
    }
}

/// There are some splats and a speck for each pose.
pub(super) fn likeness(views: &Views, above: Option<&Views>, [splats, specks]: [&[Vec<Affine3A>]; 2]) -> Likeness {
    let shots = Shot::all(views, specks);
    let samples = || shots.iter().flat_map(|shot| shot.view.samples.iter().map(move |sample| (shot, sample)));
    let points = || shots.iter().flat_map(|shot| shot.points.iter().map(move |&point| (shot, point)));
    let mild = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-Likeness::MOST, Likeness::MOST) };

    let body =
        mean(samples().map(|(shot, sample)| Vec2::splat(shot.to_sphere.transform_point3(sample.posed).y.powi(2))));
    let stretch = mild((body / mean(points().map(|(_, point)| Vec2::splat(point.y * point.y)))).x.sqrt() - 1.0);

    let body =
        mean(samples().map(|(shot, sample)| shot.bearing(sample.facet * sample.facet.dot(shot.to_eye).signum())));
    let normal = |(shot, point): (&Shot, Vec3), leaning: Vec2| {
        let own = Mat3::from(shot.to_sphere.matrix3).transpose() * point.with_y(point.y / (1.0 + stretch));
        let lean = leaning.x * shot.axis * shot.axis.dot(shot.to_eye) + leaning.y * shot.to_eye;
        shot.bearing((own.normalize_or_zero() + lean).normalize_or_zero())
    };
    // Each of the two moves its own mean by about a third as much.
    let step = |leaning: Vec2, _| (leaning + 2.0 * (body - mean(points().map(|it| normal(it, leaning))))).map(mild);
    let Vec2 { x: tilt, y: facing } = (0..6).fold(Vec2::ZERO, step);
    let from_above = |views| [overhead::girth(views, splats), overhead::roundness(views, specks, stretch)].map(mild);
    let [girth, roundness] = above.map(from_above).unwrap_or_default();
    Likeness { stretch, tilt, facing, girth, roundness }
}

fn mean(values: impl Iterator<Item = Vec2>) -> Vec2 {
    let sum: glam::DVec3 = values.map(|value| value.as_dvec2().extend(1.0)).sum();
    (sum.truncate() / sum.z).as_vec2()
}
