//! Measures how far a painted level's normals must lean towards the eye.
//!
//! A limb's normals face the eye from every side. A coarse normal is their mean over all sides, and faces it less. Left so,
//! a far crowd would be too dark with the sun behind the camera, and have too much sheen.

use glam::{Mat3A, Vec3, Vec3A};

use super::draft::Draft;
use super::meshes::Face;
use super::model::Model;
use super::views::Views;

/// A lean is a whole number of these parts of the way to the eye, and less than all of it.
pub(crate) const LEAN_STEPS: u8 = 16;
/// One pixel in this many is plenty for a mean.
pub(super) const STRIDE: usize = 5;

/// A pixel that shows a face.
pub(super) struct Glimpse {
    pub view: usize,
    /// Of its corners.
    pub shares: Vec3,
}

/// A level's normal in one pixel.
struct Normal {
    towards_eye: f32,
    length_squared: f32,
    is_two_sided: bool,
}

impl Normal {
    /// The cosine of its angle to the eye, with a lean.
    fn facing(&self, lean: f32) -> f32 {
        let length = (self.length_squared + lean * (2.0 * self.towards_eye + lean)).max(1e-6).sqrt();
        let cosine = ((self.towards_eye + lean) / length).clamp(-1.0, 1.0);
        if self.is_two_sided { cosine.abs() } else { cosine }
    }
}

/// The one with which some faces, each with its glimpses, face the eye as squarely as the full mesh does.
pub(super) fn lean(model: &Model, views: &Views, draft: &Draft, faces: &[Face], glimpses: &[Vec<Glimpse>]) -> u8 {
    let (to_eyes, mut normals) = (to_eyes(model, views), Vec::new());
    let is_smooth = |mesh: usize| !model.character.meshes[mesh].normals.is_empty();
    for (face, glimpses) in faces.iter().zip(glimpses).filter(|(face, _)| is_smooth(face.mesh)) {
        let bindings = face.corners.map(|corner| model.heaviest(draft.points[corner.point as usize].source));
        normals.extend(glimpses.iter().map(|&Glimpse { view, shares }| {
            let parts = [0, 1, 2].map(|corner| face.corners[corner].normal.normalize_or_zero() * shares[corner]);
            Normal {
                towards_eye: parts.iter().zip(bindings).map(|(part, binding)| part.dot(to_eyes[view][binding])).sum(),
                length_squared: parts.iter().sum::<Vec3>().length_squared(),
                is_two_sided: model.material(face.mesh).double_sided,
            }
        }));
    }
    let samples = views.poses.iter().flatten().flat_map(|view| view.samples.iter().step_by(STRIDE));
    let samples = samples.filter(|sample| is_smooth(sample.mesh));
    let wanted = mean(samples.map(|it| it.normal.normalize_or_zero().dot(to_eyes[it.view][it.binding]).abs()));
    let falls_short = |&steps: &u8| {
        let lean = (f32::from(steps) + 0.5) / f32::from(LEAN_STEPS);
        mean(normals.iter().map(|normal| normal.facing(lean))) < wanted
    };
    Vec::from_iter(0..LEAN_STEPS - 1).partition_point(falls_short) as u8
}

/// For each view and binding: the way to the eye, taken back to the rest pose.
fn to_eyes(model: &Model, views: &Views) -> Vec<Vec<Vec3>> {
    let mut to_eyes = Vec::new();
    for (views, palette) in views.poses.iter().zip(&model.poses) {
        let turns = palette.iter().zip(&model.rest).map(|(posed, rest)| rest.matrix3 * posed.matrix3.inverse());
        let turns: Vec<Mat3A> = turns.collect();
        let back = |to_eye: Vec3A| turns.iter().map(|&turn| (turn * to_eye).normalize_or_zero().into()).collect();
        to_eyes.extend(views.iter().map(|view| back(view.camera.matrix3.row(2))));
    }
    to_eyes
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}
