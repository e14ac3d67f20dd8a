//! Brings skinned meshes into one bind space, so that they can share one skin.

use std::collections::{BTreeSet, HashMap};

use glam::Affine3A;

use crate::asset::{Binding, Bounds, Character, InvalidCharacter, Mesh, limits::BINDINGS};

/// Gives each bone one inverse bind matrix, wherever the meshes were bound in the same pose.
///
/// Exporters write a skin for each mesh, with its own joints and in its own space. Poses don't change. The old bindings
/// stay in the list, for [`prune`](super::prune) to drop.
pub fn join_skins(character: &mut Character) -> Result<(), InvalidCharacter> {
    character.validate()?;
    let Character { meshes, bindings, skeleton, .. } = character;
    let mut shared = HashMap::<usize, u16>::new();
    for mesh in meshes {
        let used: BTreeSet<u16> = mesh.influences.iter().flat_map(|it| it.bindings).collect();
        let own: Vec<(u16, Binding)> = used.into_iter().map(|index| (index, bindings[usize::from(index)])).collect();
        let is_rigid =
            |(_, it): &(u16, Binding)| !skeleton.joints[it.joint].is_bone || it.inverse_bind == Affine3A::IDENTITY;
        if (own.len() == 1 && own.iter().all(is_rigid)) || bindings.len() + own.len() > BINDINGS {
            continue;
        }
        let known = own
            .iter()
            .filter_map(|(_, it)| Some((bindings[usize::from(*shared.get(&it.joint)?)].inverse_bind, it.inverse_bind)));
        let known: Vec<_> = known.collect();
        let space = known
            .first()
            .filter(|(shared, own)| shared != own)
            .map_or(Affine3A::IDENTITY, |&(shared, own)| shared.inverse() * own);
        let joints: BTreeSet<_> = own.iter().map(|(_, binding)| binding.joint).collect();
        let sound = space.inverse().is_finite() && space.matrix3.determinant() > 0.0 && joints.len() == own.len();
        if !sound || !known.iter().all(|&(shared, own)| agree(mesh, shared * space, own)) {
            continue;
        }
        let mut places = HashMap::new();
        for (index, Binding { joint, inverse_bind }) in own {
            let add = || match space == Affine3A::IDENTITY {
                true => index,
                false => {
                    bindings.push(Binding { joint, inverse_bind: inverse_bind * space.inverse() });
                    bindings.len() as u16 - 1
                }
            };
            places.insert(index, *shared.entry(joint).or_insert_with(add));
        }
        mesh.influences.iter_mut().flat_map(|it| &mut it.bindings).for_each(|binding| *binding = places[binding]);
        if space != Affine3A::IDENTITY {
            mesh.transform(space);
        }
    }
    Ok(())
}

/// Whether two matrices take a mesh to the same place, within a ten-thousandth of its size.
fn agree(mesh: &Mesh, a: Affine3A, b: Affine3A) -> bool {
    let Bounds { min, max } = Bounds::around(mesh.positions.iter().copied()).unwrap_or_default();
    let corners = [min, max, min.with_x(max.x), min.with_y(max.y), min.with_z(max.z)];
    let size = b.transform_vector3(max - min).length() + b.transform_point3(min).length();
    corners.iter().all(|&corner| a.transform_point3(corner).distance(b.transform_point3(corner)) <= 1e-4 * size)
}
