//! Gives a seamless draft's triangles the looks of what they hide in the full mesh's pictures.
//!
//! Texture coordinates can't span a coarse triangle, whose corners lie on different islands. So each triangle shows one
//! texel, as white as can be had, and its vertex colours darken that to the colour that it should have.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::albedo::{self, Texel};
use super::draft::Draft;
use super::lean::{self, Glimpse};
use super::meshes::{Corner, Face};
use super::model::Model;
use super::views::{Sample, Views};

/// The samples of the full mesh behind one triangle, each with its corners' shares.
type Behind<'a> = Vec<(&'a Sample, Vec3)>;

/// It also gives their lean. `error` is in unit space.
pub(super) fn faces(model: &Model, views: &Views, draft: &Draft, error: f32) -> (Vec<Face>, u8) {
    let mut behind: Vec<Behind> = vec![Vec::new(); draft.triangles.len()];
    let mut covered = vec![0.0; draft.triangles.len()];
    let (mut glimpses, mut views_seen) = (Vec::from_iter(draft.triangles.iter().map(|_| Vec::new())), 0);
    views.each(model, draft, |canvas, view, _| {
        let (mut samples, nearest) = (view.samples.iter().peekable(), canvas.nearest());
        for seen in &nearest {
            while samples.next_if(|sample| sample.pixel < seen.pixel).is_some() {}
            behind[seen.triangle].extend(samples.next_if(|it| it.pixel == seen.pixel).map(|it| (it, seen.shares)));
            covered[seen.triangle] += 1.0;
        }
        for seen in nearest.iter().step_by(lean::STRIDE) {
            glimpses[seen.triangle].push(Glimpse { view: views_seen, shares: seen.shares });
        }
        views_seen += 1;
    });
    let meshes = choose_meshes(model, views, draft, &behind, &covered);
    let whites: Vec<Texel> = model.character.textures.iter().map(Texel::whitest).collect();
    let mut solid = 0.5;
    let (mut faces, mut of_faces) = (Vec::new(), Vec::new());
    for (((&triangle, mut behind), mesh), glimpses) in draft.triangles.iter().zip(behind).zip(meshes).zip(glimpses) {
        let material = model.material(mesh);
        behind.retain(|(sample, _)| {
            model.character.meshes[sample.mesh].material == model.character.meshes[mesh].material
        });
        // One texel has no holes, so whole triangles are left out in their place.
        let before = behind.len();
        behind.retain(|(it, _)| material.alpha_cutoff.is_none_or(|cut| it.tint.w * material.base_colour.w >= cut));
        solid += if before == 0 { 1.0 } else { behind.len() as f32 / before as f32 };
        if solid >= 1.0 {
            solid -= 1.0;
            let white = material.base_colour_texture.map_or(Texel::WHITE, |texture| whites[texture]);
            faces.push(face(model, draft, triangle, mesh, &behind, white));
            of_faces.push(glimpses);
        }
    }
    merge_corners(model, &mut faces, error);
    let lean = lean::lean(model, views, draft, &faces, &of_faces);
    (faces, lean)
}

/// Gives the corners at a point that look about alike their mean looks, so that they share a vertex. A coarser level is less fussy.
fn merge_corners(model: &Model, faces: &mut [Face], error: f32) {
    let (contrast, cosine) = (0.1 + 4.0 * error, (0.7 - 30.0 * error).max(-0.3));
    let (mut means, mut chosen) = (Vec::<Corner>::new(), Vec::new());
    let mut at_point: HashMap<(usize, u32), Vec<usize>> = HashMap::new();
    for (mesh, corner) in faces.iter().flat_map(|face| face.corners.map(|corner| (face.mesh, corner))) {
        let flat = model.character.meshes[mesh].normals.is_empty();
        let is_alike = |it: &Corner| {
            let faces_alike = flat || it.normal.dot(corner.normal) >= cosine;
            it.uv == corner.uv && it.colour.abs_diff_eq(corner.colour, contrast) && faces_alike
        };
        let known = at_point.entry((mesh, corner.point)).or_default();
        let found = known.iter().copied().take(32).find(|&it| is_alike(&means[it]));
        chosen.push(found.unwrap_or(means.len()));
        if let Some(mean) = found.map(|found| &mut means[found]) {
            mean.weight += corner.weight;
            let share = corner.weight / mean.weight;
            mean.colour += (corner.colour - mean.colour) * share;
            mean.normal += (corner.normal - mean.normal) * share;
        } else {
            known.push(means.len());
            means.push(corner);
        }
    }
    faces.iter_mut().flat_map(|face| &mut face.corners).zip(chosen).for_each(|(corner, mean)| *corner = means[mean]);
}

/// Each triangle's mesh: one that shows much behind it, such that each material keeps its share of the pictures.
///
/// A triangle leaves its own part only for that share's sake, since hiding the other part then takes it away too.
fn choose_meshes(model: &Model, views: &Views, draft: &Draft, behind: &[Behind], covered: &[f32]) -> Vec<usize> {
    let material = |mesh: usize| model.character.meshes[mesh].material;
    // How many more pixels each material should have.
    let mut owed = vec![0.0_f32; model.character.materials.len()];
    views.poses.iter().flatten().flat_map(|view| &view.samples).for_each(|sample| owed[material(sample.mesh)] += 1.0);
    let (mut meshes, mut swaps) = (Vec::new(), Vec::new());
    for (index, (&triangle, behind)) in draft.triangles.iter().zip(behind).enumerate() {
        let own = draft.corners(triangle).map(|point| point.source.mesh);
        let is_own = |mesh: usize| own.iter().any(|&own| model.parts[own] == model.parts[mesh]);
        let mut votes: Vec<usize> = behind.iter().map(|(sample, _)| sample.mesh).chain(own).collect();
        votes.sort_unstable();
        let tally = votes.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0]));
        let (most, winner) = tally.clone().filter(|&(_, mesh)| is_own(mesh)).max().unwrap_or((1, own[0]));
        let rivals = tally.filter(|&(_, mesh)| material(mesh) != material(winner));
        swaps.extend(rivals.map(|(count, mesh)| (count as f32 / most as f32, index, mesh)));
        owed[material(winner)] -= covered[index];
        meshes.push(winner);
    }
    // The majority alone would wipe out every narrow stripe. The closest votes are overturned first.
    swaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, triangle, mesh) in swaps.iter().chain(&swaps) {
        let (old, new, pixels) = (material(meshes[triangle]), material(mesh), covered[triangle]);
        if owed[new] > pixels / 4.0 && owed[new] - owed[old] > 1.1 * pixels {
            owed[new] -= pixels;
            owed[old] += pixels;
            meshes[triangle] = mesh;
        }
    }
    meshes
}

fn face(model: &Model, draft: &Draft, triangle: [u32; 3], mesh: usize, behind: &Behind, white: Texel) -> Face {
    let looks = [0, 1, 2].map(|corner| {
        // The point's own looks count only where no picture shows the triangle.
        let source = draft.corners(triangle)[corner].source;
        let own = if source.mesh == mesh { albedo::tint(model, source) } else { white.colour };
        let start = (own * 1e-3, (model.normal(source) + draft.area(triangle).normalize_or_zero()) * 0.1, 1e-3);
        let (tint, normal, weight) = behind.iter().fold(start, |(tint, normal, weight), (sample, shares)| {
            let share = shares[corner];
            (tint + sample.tint * share, normal + sample.normal * share * share, weight + share)
        });
        (tint / weight, normal.normalize_or_zero(), weight)
    });
    let brightest = looks.iter().fold(Vec4::ZERO, |most, look| most.max(look.0));
    let lack = |texel: &Texel| (brightest - texel.colour).truncate().max(Vec3::ZERO).element_sum();
    let own = draft.corners(triangle).map(|it| Texel::at(albedo::texture(model, mesh), albedo::uv(model, it.source)));
    let others = behind.iter().map(|(sample, _)| sample.texel).chain(own);
    let texel = if lack(&white) < 0.03 { None } else { others.min_by(|a, b| lack(a).total_cmp(&lack(b))) };
    let texel = texel.filter(|texel| lack(texel) < lack(&white)).unwrap_or(white);
    let corners = [0, 1, 2].map(|corner| {
        let (tint, normal, weight) = looks[corner];
        let colour = (tint / texel.colour.max(Vec4::splat(1e-4))).min(Vec4::ONE).max(Vec4::ZERO);
        let colour = if model.material(mesh).blended { colour } else { colour.with_w(1.0) };
        Corner { point: triangle[corner], normal, uv: texel.uv, colour, weight }
    });
    Face { mesh, corners }
}
