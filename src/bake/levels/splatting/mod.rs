//! Fits a character's splats to the pictures of its full mesh.
//!
//! 1. `pieces` gathers the pixels of those pictures into pieces that each move with one bone, and gives each an ellipsoid.
//! 2. Each ellipsoid is made thicker or thinner, until it shows in as many pixels as its piece does, from each side.
//! 3. `swatches` shares a piece's colours out among the patches of its ellipsoid.
//! 4. `likeness` measures how the whole body differs from its speck, and `overhead` does so from above.

mod likeness;
mod overhead;
mod pieces;
mod swatches;

use glam::{Affine3A, Mat3, Vec3};

use self::likeness::likeness;
use self::pieces::Piece;
use self::swatches::{Hits, Painter, swatch_at};
use super::draft::Draft;
use super::fit;
use super::mask::{Mask, SIDE};
use super::model::Model;
use super::views::{Sample, Views, with_pictures};
use crate::asset::Character;
use crate::bake::splats::ellipse::Ellipse;
use crate::bake::splats::speck::speck;
use crate::bake::splats::{BANDS, BODY, BODY_SPLATS, PROP_SPLATS, SPECK_BANDS, Splat, Splats, props};

/// The least error that splats are said to have, as a share of the character's size. Any larger on screen, their swatches
/// and their round ends would be seen.
const LEAST_ERROR: f32 = 1.0 / 24.0;
const STEPS: usize = 6;

/// Whether the pictures that a character's levels are fitted to will do for its splats.
pub(super) fn shares_pictures(character: &Character) -> bool {
    !props(character).contains(&true) && !character.materials.iter().any(|material| material.has_holes())
}

/// For such a character.
pub(super) fn splats_in(model: &Model, full: &Draft, views: &Views) -> Option<Splats> {
    fit_to(model, views, BODY_SPLATS, |ups| views.above(model, full, false, ups))
}

/// For any other: its body and each prop get pictures of their own, in which holes are holes.
pub(super) fn splats_of(character: &Character) -> Option<Splats> {
    let (parts, props) = (character.parts(), props(character));
    let alone = |part: u32, most: usize| {
        let mut alone = Character { meshes: Vec::new(), ..character.clone() };
        let part_of =
            |name| (0..).zip(&parts).find(|&(it, &own)| own == name && props[it as usize]).map_or(BODY, |it| it.0);
        alone.meshes.extend(character.meshes.iter().filter(|mesh| part_of(&mesh.name) == part).cloned());
        with_pictures(&alone, true, |model, full, views| {
            fit_to(model, views, most, |ups| (part == BODY).then(|| views.above(model, &full, true, ups))?)
        })
    };
    let mut splats = alone(BODY, BODY_SPLATS)?;
    let speck = splats.all.pop()?;
    for part in (0..props.len() as u32).filter(|&part| props[part as usize]) {
        let Some(prop) = alone(part, PROP_SPLATS) else { continue };
        splats.all.extend(prop.body().iter().map(|&splat| Splat { part, ..splat }));
        splats.error = splats.error.max(prop.error);
    }
    splats.all.push(speck);
    Some(splats)
}

/// `look_down` takes pictures from above, given each pose's way up.
fn fit_to(
    model: &Model,
    views: &Views,
    most: usize,
    look_down: impl FnOnce(&[Vec3]) -> Option<Views>,
) -> Option<Splats> {
    let mut pieces = pieces::gather(model, views, most);
    let posed = |pieces: &[Piece]| -> Vec<Vec<Affine3A>> {
        let pose = |palette: &Vec<Affine3A>| pieces.iter().map(|it| palette[it.binding] * it.shape).collect();
        model.poses.iter().map(pose).collect()
    };
    for step in 0..STEPS {
        let splats = posed(&pieces);
        let drawn = draw(views, &splats, BANDS);
        let seen = Vec::from_iter(drawn.by_view.iter().map(|by_view| by_view.iter().sum::<f32>()));
        let all = pieces.iter().map(|piece| piece.samples.len() as f32).sum::<f32>() / seen.iter().sum::<f32>();
        for (index, (piece, seen)) in pieces.iter_mut().zip(seen).enumerate() {
            // The last steps only make the whole cover as much.
            let own = if step + 2 < STEPS { piece.samples.len() as f32 / seen.max(1.0) / all } else { 1.0 };
            let growth = (all * own.sqrt()).clamp(0.6, 1.4);
            let shapes = splats.iter().map(|pose| pose[index]);
            let flat =
                if step + 2 < STEPS { flattening(views, shapes, &piece.samples, &drawn.by_view[index]) } else { 1.0 };
            let width = growth.powf(0.8);
            piece.shape *= Affine3A::from_scale(Vec3::new(width * flat, growth.powf(0.2), width / flat));
        }
    }
    let (splats, mut painter) = (posed(&pieces), Painter::new(model));
    let Drawn { hits, masks, .. } = draw(views, &splats, BANDS);
    let mut splat = |shape: Affine3A, binding: usize, samples: &[&Sample], hits: &Hits| {
        let swatches = painter.paint(samples, (model.rest[binding] * shape).inverse(), hits);
        Splat { shape: shape.into(), binding: binding as u32, part: BODY, padding: [0; 2], swatches }
    };
    let mut all =
        Vec::from_iter(pieces.iter().zip(&hits).map(|(it, hits)| splat(it.shape, it.binding, &it.samples, hits)));

    let trunk = pieces.iter().max_by_key(|piece| piece.samples.len())?.binding;
    let axes = model.rest[trunk].inverse();
    let speck_of = |(splats, palette): (&Vec<_>, &Vec<Affine3A>)| {
        vec![speck(splats, Mat3::from((palette[trunk] * axes).matrix3)).shape]
    };
    let specks = Vec::from_iter(splats.iter().zip(&model.poses).map(speck_of));
    let samples = Vec::from_iter(pieces.iter().flat_map(|it| it.samples.iter().copied()));
    all.push(splat(axes, trunk, &samples, &draw(views, &specks, SPECK_BANDS).hits[0]));

    let above = look_down(&Vec::from_iter(model.poses.iter().map(|it| (it[trunk] * axes).transform_vector3(Vec3::Y))));
    let crown = above.as_ref().and_then(|above| overhead::crown(model, above)).unwrap_or(all.last()?.swatches);
    let likeness = likeness(views, above.as_ref(), [&splats, &specks]);
    let error = (fit::error(views, &masks) * views.pixel).max(LEAST_ERROR) * model.size;
    Some(Splats { error, all, crown, likeness }).filter(|splats| splats.suit(model.character))
}

/// How much wider along X, and thinner along Z, an ellipsoid must be to share its samples out among the views more as its piece does.
/// It has a shape for each pose.
fn flattening(views: &Views, shapes: impl Iterator<Item = Affine3A>, samples: &[&Sample], seen: &[f32]) -> f32 {
    let (mut wanted, total) = (vec![0.0; seen.len()], seen.iter().sum::<f32>());
    samples.iter().for_each(|sample| wanted[sample.view] += total / samples.len() as f32);
    // A piece that some view misses may be a patch of a surface, which would part from its neighbours.
    if wanted.contains(&0.0) {
        return 1.0;
    }
    let to_eyes = views.poses.iter().zip(shapes).flat_map(|(views, shape)| {
        views
            .iter()
            .map(move |view| Vec3::from(shape.matrix3.inverse() * view.camera.matrix3.row(2)).normalize_or_zero())
    });
    // Stretching an axis by a small share adds that share to the area, but for the part that points at the eye.
    let (mut stiffness, mut force) = (0.02 * total + 1.0, 0.0);
    for ((to_eye, wanted), seen) in to_eyes.zip(wanted).zip(seen) {
        let gain = to_eye.z * to_eye.z - to_eye.x * to_eye.x;
        (stiffness, force) = (stiffness + gain * gain * seen, force + gain * (wanted - seen));
    }
    1.0 + (force / stiffness).clamp(-0.1, 0.1)
}

/// Some ellipsoids in all the views.
struct Drawn {
    /// For each ellipsoid, how many samples show each of its swatches, and how many show it in each view.
    hits: Vec<Hits>,
    by_view: Vec<Vec<f32>>,
    masks: Vec<Mask>,
}

/// It takes the ellipsoids of each pose.
fn draw(views: &Views, poses: &[Vec<Affine3A>], bands: usize) -> Drawn {
    let mut by_view = vec![vec![0.0; views.poses.iter().flatten().count()]; poses[0].len()];
    let (mut hits, mut masks) = (vec![vec![0; 4 * bands]; poses[0].len()], Vec::new());
    let mut nearest = vec![(f32::MIN, 0_u16, 0_u16); SIDE * SIDE / 2];
    for (view, splats) in views.poses.iter().zip(poses).flat_map(|(views, it)| views.iter().map(move |view| (view, it)))
    {
        let (mut mask, mut covered) = (Mask::EMPTY, Vec::new());
        for (index, ellipse) in
            (0..).zip(splats).filter_map(|(it, &splat)| Some((it, Ellipse::new(view.camera * splat)?)))
        {
            for span in ellipse.spans(SIDE) {
                mask.fill(span.row, span.start, span.end);
                // The pictures have samples in every other row.
                for column in (span.start..span.end).filter(|_| span.row % 2 == 0) {
                    let ((point, depth), pixel) = (ellipse.point(span, column), span.row / 2 * SIDE + column);
                    covered.extend((nearest[pixel].0 == f32::MIN && depth > f32::MIN).then_some(pixel));
                    if depth > nearest[pixel].0 {
                        nearest[pixel] = (depth, index, swatch_at(point, bands) as u16);
                    }
                }
            }
        }
        for pixel in covered {
            let (_, splat, swatch) = std::mem::replace(&mut nearest[pixel], (f32::MIN, 0, 0));
            hits[usize::from(splat)][usize::from(swatch)] += 1;
            by_view[usize::from(splat)][masks.len()] += 1.0;
        }
        masks.push(mask);
    }
    Drawn { hits, by_view, masks }
}
