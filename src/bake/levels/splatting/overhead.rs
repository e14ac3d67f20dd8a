//! Measures how a body differs from its splats and its speck when it is seen from straight above, along its trunk.

use glam::{Affine3A, Mat3, Vec3};

use super::draw;
use super::likeness::Shot;
use super::swatches::Painter;
use crate::bake::levels::model::Model;
use crate::bake::levels::views::Views;
use crate::bake::splats::{BANDS, Likeness, SWATCHES, Swatch};

/// Ellipsoids that fit a body's sides are too thick from above, since a limb doesn't taper as they do. There are some for each pose.
pub(super) fn girth(above: &Views, splats: &[Vec<Affine3A>]) -> f32 {
    above.area / draw(above, splats, BANDS).masks.iter().map(|mask| mask.area() as f32).sum::<f32>() - 1.0
}

/// With which a speck's normals face the eye as much as the body's do. There is a speck for each pose.
pub(super) fn roundness(above: &Views, specks: &[Vec<Affine3A>], stretch: f32) -> f32 {
    let shots = Shot::all(above, specks);
    let facing = |shot: &Shot| shot.view.samples.iter().map(|it| it.facet.dot(shot.to_eye).abs()).sum::<f32>();
    let body = shots.iter().map(facing).sum::<f32>() / shots.iter().map(|it| it.view.samples.len() as f32).sum::<f32>();
    let (mut low, mut high) = (-Likeness::MOST, Likeness::MOST);
    for _ in 0..8 {
        let middle = low.midpoint(high);
        let scale = Vec3::ONE.with_y(((1.0 - middle) * (1.0 + stretch)).recip());
        let excess = |shot: &Shot| {
            let turn = Mat3::from(shot.to_sphere.matrix3).transpose();
            shot.points.iter().map(|&it| (turn * (it * scale)).normalize_or_zero().dot(shot.to_eye) - body).sum::<f32>()
        };
        *(if shots.iter().map(excess).sum::<f32>() < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}

/// Each swatch stands for as much of the pictures, with the highest in the last band.
pub(super) fn crown(model: &Model, above: &Views) -> Option<[Swatch; SWATCHES]> {
    let samples = Vec::from_iter(above.poses.iter().flatten().flat_map(|view| &view.samples));
    (!samples.is_empty()).then(|| Painter::new(model).paint(&samples, Affine3A::IDENTITY, &vec![1; SWATCHES]))
}
