//! Coarser meshes and splats for a character that is small on screen, which keep its bulk and its colour.
//!
//! 1. `model` puts all meshes in the rest pose's model space, and `draft` welds the vertices that coincide and also
//!    move together.
//! 2. `views` draws the full mesh in small pictures, from all sides and in poses from its clips.
//! 3. `simplify` makes each level from the one before with meshoptimizer. How a vertex moves is one of its attributes,
//!    so knees and elbows last. Fine levels keep their seams and texture coordinates. Coarse ones give those up,
//!    join the pieces of a part that stay close in every pose, and hold on to the tips of the limbs.
//! 4. Collapsing edges thins whatever is convex, so `fit` moves the vertices until the level's outlines lie on the full
//!    mesh's in those pictures, and cover as much.
//! 5. `paint` gives a coarse level's triangles the materials, colours and normals that the pictures show there, and `lean`
//!    measures how far those normals must lean towards the eye.
//! 6. `meshes` takes the result back to each vertex's bind space.
//! 7. `splatting` fits ellipsoids to the same pictures.
//!
//! A level's error is measured in the same pictures: about 95% of its outline is within that distance of the full one.
//! The pictures show every part, so a coarse level fits less well where an actor hides some of its body.

mod albedo;
mod draft;
mod fit;
mod lean;
mod mask;
mod meshes;
mod model;
mod paint;
mod simplify;
mod splatting;
#[cfg(test)]
mod tests;
mod views;

use self::draft::Draft;
pub(crate) use self::lean::LEAN_STEPS;
use self::model::Model;
use self::views::{Views, with_pictures};
use super::splats::{Splats, props};
use crate::asset::{Character, Mesh};
use crate::threads;

/// The most levels that a character has, counting the full one.
pub(crate) const LEVELS: usize = 8;

/// The triangles that the last level aims for.
const FEWEST: usize = 24;
/// The error, as a share of the character's size, from which levels are painted.
const PAINTED_ERROR: f32 = 1.0 / 128.0;
/// The least error that a painted level is said to have. Any larger on screen, a character would be seen to lose the
/// edges between its colours. The second is for one with a texture, whose colours change where no edge of the mesh does.
const LEAST_PAINTED_ERRORS: [f32; 2] = [1.0 / 80.0, 1.0 / 48.0];
/// Halving the triangles seldom raises the error by this factor, unless something has gone that another attempt may keep.
const LOST_LIMB: f32 = 1.6;
/// The most attempts at one level.
const ATTEMPTS: usize = 6;

/// A stand-in for all of a character's meshes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Level {
    /// How far its silhouette is from the full mesh's, in the rest pose's model space.
    pub error: f32,
    /// Whether its triangles each show one texel of the base colour, so that its UVs mean nothing to other textures.
    pub painted: bool,
    /// How far its normals lean towards the eye, out of [`LEAN_STEPS`].
    pub lean: u8,
    /// Each has the name and the material of the mesh that it stands for.
    pub meshes: Vec<Mesh>,
}

/// All that stands in for a character's full mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StandIns {
    /// With ever fewer triangles and a growing error.
    pub levels: Vec<Level>,
    pub splats: Option<Splats>,
}

/// The character must be valid.
pub(crate) fn stand_ins(character: &Character) -> StandIns {
    let (levels, splats) = if splatting::shares_pictures(character) {
        with_pictures(character, false, |model, full, views| {
            threads::join(|| levels_in(model, full.clone(), views), || splatting::splats_in(model, &full, views))
        })
    } else {
        threads::join(|| coarser_levels(character), || splatting::splats_of(character))
    };
    StandIns { levels, splats }
}

/// A lens would hide the face behind it in the pictures, and take its place. So would a shield that an actor may hide. So
/// what is blended has levels of its own, and so have the props.
fn coarser_levels(character: &Character) -> Vec<Level> {
    let (parts, props) = (character.parts(), props(character));
    let group_of = |mesh: &Mesh| match parts.iter().zip(&props).any(|(&part, &is_prop)| is_prop && *part == mesh.name) {
        true => 2,
        false => usize::from(character.materials[mesh.material].blended),
    };
    let mut groups = (0..3).filter_map(|group| {
        let meshes = Vec::from_iter(character.meshes.iter().filter(|mesh| group_of(mesh) == group).cloned());
        let group = (!meshes.is_empty()).then(|| Character { meshes, ..character.clone() })?;
        Some((with_pictures(&group, false, levels_in), group.meshes))
    });
    let mut levels = groups.next().map_or_else(Vec::new, |(levels, _)| levels);
    for (own, full) in groups {
        for level in &mut levels {
            let fits = own.iter().rfind(|it| it.error <= level.error && (level.painted || !it.painted));
            level.meshes.extend_from_slice(fits.map_or(&full, |it| &it.meshes));
        }
    }
    levels
}

fn levels_in(model: &Model, mut draft: Draft, views: &Views) -> Vec<Level> {
    let textured = model.character.materials.iter().any(|material| material.textures().next().is_some());
    let (mut levels, mut finer) = (Vec::<Level>::new(), None);
    for left in (1..LEVELS).rev() {
        let before = levels.last().map_or(0.0, |level| level.error / model.size);
        let Some((next, error)) = coarsen(model, views, (finer.as_ref(), &draft, before), left) else { break };
        finer = Some(std::mem::replace(&mut draft, next));
        let error = if draft.seamless { error.max(LEAST_PAINTED_ERRORS[usize::from(textured)]) } else { error };
        let (faces, lean) =
            if draft.seamless { paint::faces(model, views, &draft, error) } else { (meshes::faces(model, &draft), 0) };
        let meshes = meshes::build(model, &draft, &faces, error);
        let level = Level { error: error * model.size, painted: draft.seamless, lean, meshes };
        if level.meshes.is_empty() || !level.error.is_normal() {
            break;
        }
        // Nobody would pick a level with more triangles and no less error.
        levels.retain(|finer| finer.error < level.error);
        levels.push(level);
    }
    levels
}

/// From the last two drafts and the last one's error, the next and its own, when there is room for `left` more levels.
/// `None` if there is too little to gain.
fn coarsen(
    model: &Model,
    views: &Views,
    (finer, draft, before): (Option<&Draft>, &Draft, f32),
    left: usize,
) -> Option<(Draft, f32)> {
    let count = draft.triangles.len();
    if 2 * count < 3 * FEWEST {
        return None;
    }
    // The steps shrink towards the coarse end, where most of a crowd is.
    let even = (count as f32 / FEWEST as f32).powf(1.0 / left as f32);
    let target = ((count as f32 / (even * 1.035_f32.powi(left as i32 - 1)).max(2.0)) as usize).max(FEWEST);
    let finish = |mut next: Draft| {
        let gains = !next.triangles.is_empty() && 2 * next.triangles.len() <= target + count;
        let error = gains.then(|| fit::fit(model, views, &mut next)).flatten()?;
        Some((next, error))
    };
    let fine = (!draft.seamless).then(|| simplify::with_seams(model, draft, target));
    let fine = fine.filter(|next| next.triangles.len() <= (5 * target / 4).max(count / 2)).and_then(finish);
    fine.filter(|&(_, error)| error < PAINTED_ERROR).or_else(|| {
        // The fault may lie in the last draft already, so that is made again too.
        let retry = |attempt: usize| {
            let mut last = simplify::seamless(model, finer.unwrap_or(draft), count, attempt);
            (!last.triangles.is_empty()).then(|| fit::fit(model, views, &mut last))?;
            finish(simplify::seamless(model, &last, target, attempt))
        };
        let (mut next, mut error) = finish(simplify::seamless(model, draft, target, 0))?;
        for attempt in 1..ATTEMPTS {
            if draft.seamless && error > LOST_LIMB * before.max(LEAST_PAINTED_ERRORS[1]) {
                (next, error) = retry(attempt).filter(|other| other.1 < error).unwrap_or((next, error));
            }
        }
        Some((next, error.max(PAINTED_ERROR)))
    })
}
