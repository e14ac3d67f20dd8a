//! Takes triangles out of a character's own meshes, with meshoptimizer.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex};

use crate::asset::{Bounds, Character, InvalidCharacter, Mesh};

/// The most that the surface may move, as a share of the character's largest side.
const ERROR: f32 = 0.01;

/// Welds each mesh, and reduces its triangles to about `ratio` of their number.
///
/// It stops early where the surface would move by 1% of the character's size. Texture seams, and the edges where
/// meshes meet, stay closed.
pub fn simplify(character: &mut Character, ratio: f32) -> Result<(), InvalidCharacter> {
    character.validate()?;
    let ratio = if ratio.is_nan() { 1.0 } else { ratio };
    let size = character.rest_bounds().extent().max_element();
    let placed = character.skeleton.placed_at_rest();
    let (palette, morphs) = (character.palette(&placed), character.rest_morphs());
    character.meshes.iter_mut().filter(|mesh| !mesh.indices.is_empty()).for_each(weld);
    let surfaces: Vec<Vec<Vec3>> = character.meshes.iter().map(|it| it.skinned(&palette, &morphs).collect()).collect();
    if !size.is_normal() || !surfaces.iter().flatten().all(|point| point.is_finite()) {
        return Ok(());
    }
    let mut owners = HashMap::new();
    for (mesh, point) in surfaces.iter().enumerate().flat_map(|(mesh, it)| it.iter().map(move |point| (mesh, point))) {
        owners
            .entry(bits(*point))
            .and_modify(|owner: &mut Option<_>| *owner = owner.filter(|&it| it == mesh))
            .or_insert(Some(mesh));
    }
    for (mesh, points) in character.meshes.iter_mut().zip(&surfaces).filter(|(mesh, _)| !mesh.indices.is_empty()) {
        let textured = character.materials[mesh.material].textures().next().is_some();
        let marks = marks(mesh, points, textured, |point| owners[&bits(point)].is_none());
        let span = Bounds::around(points.iter().copied()).unwrap_or_default().extent().max_element().max(1e-6 * size);
        // Vertices that follow other joints or morphs differ, so that elbows and eyelids last.
        let attributes = |vertex: usize| {
            let pull = |(binding, weight): (usize, f32)| {
                Vec3::from(placed[character.bindings[binding].joint].translation) * weight
            };
            let anchor: Vec3 = mesh.influences[vertex].iter().map(pull).sum();
            let offsets = mesh.morph_targets.iter().filter_map(|target| target.positions.get(vertex));
            let to_model = palette[usize::from(mesh.influences[vertex].bindings[0])];
            let reach: f32 = offsets.map(|&offset| to_model.transform_vector3(offset).length()).sum();
            let uv = mesh.uvs.get(vertex).copied().filter(|_| textured).unwrap_or_default().extend(reach / span);
            let colour = mesh.colours.get(vertex).copied().unwrap_or_default().truncate();
            let normal = mesh.normals.get(vertex).copied().unwrap_or_default();
            [anchor / span, uv, 0.5 * colour, 0.05 * normal]
                .map(|it| it.clamp(Vec3::splat(-1e4), Vec3::splat(1e4)).to_array())
        };
        let attributes: Vec<[[f32; 3]; 4]> = (0..points.len()).map(attributes).collect();
        let indices = meshopt::simplify_with_attributes_and_locks_decoder(
            &mesh.indices,
            cast_slice::<_, [f32; 3]>(points),
            attributes.as_flattened().as_flattened(),
            &[1.0; 12],
            size_of::<[[f32; 3]; 4]>(),
            &marks,
            3 * ((mesh.indices.len() / 3) as f32 * ratio.clamp(0.0, 1.0)) as usize,
            ERROR * size,
            SimplifyOptions::Permissive | SimplifyOptions::ErrorAbsolute,
            None,
        );
        // A part that is smaller than the error is still there, as an eye should be.
        if !indices.is_empty() {
            mesh.indices = meshopt::optimize_vertex_cache(&indices, points.len());
            compact(mesh);
        }
    }
    Ok(())
}

/// Adding 0 makes -0 and 0 the same bits.
fn bits(point: Vec3) -> [u32; 3] {
    point.to_array().map(|part| (part + 0.0).to_bits())
}

/// Locks the points that another mesh has too, and protects those where the colour or the joints change at once.
fn marks(mesh: &Mesh, points: &[Vec3], textured: bool, is_shared: impl Fn(Vec3) -> bool) -> Vec<SimplifyVertex> {
    let look = |it: usize| (mesh.uvs.get(it).filter(|_| textured), mesh.colours.get(it), mesh.influences[it]);
    let mut seams = HashMap::new();
    for (vertex, &point) in points.iter().enumerate() {
        let (first, is_seam) = seams.entry(bits(point)).or_insert((vertex, false));
        *is_seam |= look(*first) != look(vertex);
    }
    let mark = |&point: &Vec3| match seams[&bits(point)] {
        _ if is_shared(point) => SimplifyVertex::Lock,
        (_, true) => SimplifyVertex::Protect,
        _ => SimplifyVertex::None,
    };
    points.iter().map(mark).collect()
}

/// Makes one vertex of those that are the same in every way.
fn weld(mesh: &mut Mesh) {
    let mut known = HashMap::new();
    let first = |vertex: usize| {
        let offsets = mesh.morph_targets.iter().flat_map(|target| [&target.positions, &target.normals]);
        let vectors = [&mesh.positions, &mesh.normals].into_iter().chain(offsets).filter_map(|it| it.get(vertex));
        let (uv, colour) =
            (mesh.uvs.get(vertex).map(|it| it.to_array()), mesh.colours.get(vertex).map(|it| it.to_array()));
        let numbers =
            uv.into_iter().flatten().chain(colour.into_iter().flatten()).chain(mesh.influences[vertex].weights);
        let key: Vec<u32> = vectors.copied().flat_map(bits).chain(numbers.map(f32::to_bits)).collect();
        *known.entry((key, mesh.influences[vertex].bindings)).or_insert(vertex as u32)
    };
    let firsts: Vec<u32> = (0..mesh.positions.len()).map(first).collect();
    mesh.indices.iter_mut().for_each(|index| *index = firsts[*index as usize]);
    compact(mesh);
}

/// Leaves the vertices that triangles use, in the order in which they do.
fn compact(mesh: &mut Mesh) {
    let all: Vec<u32> = (0..mesh.positions.len() as u32).collect();
    let used = meshopt::optimize_vertex_fetch(&mut mesh.indices, &all);
    mesh.select_vertices(&used);
}
