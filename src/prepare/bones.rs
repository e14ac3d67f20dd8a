//! Gives a bare skeleton something to be seen by.

use glam::{Vec3, Vec4};

use crate::asset::{Binding, Bounds, Character, Influences, InvalidCharacter, Material, Mesh, names::END};

/// Adds a mesh with an octahedron from each bone to each of its children.
pub fn draw_bones(character: &mut Character) -> Result<(), InvalidCharacter> {
    character.validate()?;
    let joints = &character.skeleton.joints;
    let placed = character.skeleton.placed_at_rest();
    let no_bones = joints.iter().all(|joint| !joint.is_bone);
    let is_bone = |joint: usize| no_bones || joints[joint].is_bone;
    let mut is_tip = vec![true; joints.len()];
    joints.iter().filter_map(|joint| joint.parent).for_each(|parent| is_tip[parent] = false);
    // A plain node far from its bone, such as a mark on the ground, is no part of the body.
    let is_end = |joint: usize| is_tip[joint] && joints[joint].name.ends_with(END);
    let bones =
        (0..joints.len()).filter(|&it| is_bone(it) || is_end(it)).filter_map(|it| Some((joints[it].parent?, it)));
    let bones: Vec<_> = bones.filter(|&(parent, _)| is_bone(parent)).collect();
    let position = |joint: usize| Vec3::from(placed[joint].translation);
    let size = Bounds::around(bones.iter().flat_map(|&(a, b)| [a, b].map(position)))
        .unwrap_or_default()
        .extent()
        .max_element();

    let mut mesh = Mesh { name: "bones".into(), material: character.materials.len(), ..Mesh::default() };
    let mut bindings = vec![None; joints.len()];
    for (parent, joint) in bones {
        let (head, tail, inverse_bind) = (position(parent), position(joint), placed[parent].inverse());
        let Some(along) = (tail - head).try_normalize().filter(|_| inverse_bind.is_finite()) else { continue };
        let width = (0.2 * head.distance(tail)).min(0.03 * size);
        let (first, (across, over)) = (mesh.positions.len() as u32, along.any_orthonormal_pair());
        let waist = [across, over, -across, -over].map(|out| head.lerp(tail, 0.2) + out * width);
        mesh.positions.extend(waist.into_iter().chain([head, tail]));
        let sides = (0..4).flat_map(|side| [4, (side + 1) % 4, side, 5, side, (side + 1) % 4]);
        mesh.indices.extend(sides.map(|corner| first + corner));
        let binding = *bindings[parent].get_or_insert_with(|| {
            character.bindings.push(Binding { joint: parent, inverse_bind });
            character.bindings.len() as u16 - 1
        });
        mesh.influences.resize(mesh.positions.len(), Influences::rigid(binding));
    }
    if !mesh.indices.is_empty() {
        let base_colour = Vec4::new(0.85, 0.72, 0.5, 1.0);
        character.materials.push(Material { name: "bones".into(), base_colour, ..Material::default() });
        character.meshes.push(mesh);
    }
    Ok(())
}

/// As [`draw_bones`], but only if the character has nothing else to be seen by.
pub fn draw_bare_bones(character: &mut Character) -> Result<(), InvalidCharacter> {
    character.validate()?;
    if has_bare_bones(character) { draw_bones(character) } else { Ok(()) }
}

/// Whether no mesh moves with the skeleton. There may still be scenery beside it.
fn has_bare_bones(character: &Character) -> bool {
    let follows_a_bone = character.skeleton.rigged();
    let mut bindings = character.meshes.iter().flat_map(|mesh| &mesh.influences).map(|it| usize::from(it.bindings[0]));
    let is_dressed = bindings.any(|binding| follows_a_bone[character.bindings[binding].joint]);
    character.meshes.is_empty() || follows_a_bone.contains(&true) && !is_dressed
}

#[cfg(test)]
mod tests {
    use crate::asset::{Joint, Transform};

    use super::*;

    #[test]
    fn a_skeleton_is_bare_if_the_only_meshes_are_scenery() {
        let mut person = crate::people().remove(0);
        assert!(!has_bare_bones(&person));
        let prop = person.skeleton.joints.len();
        person.bindings.iter_mut().for_each(|binding| binding.joint = prop);
        for (parent, is_bare) in [(Some(person.find_joint("Hips").unwrap()), false), (None, true)] {
            person.skeleton.joints.truncate(prop);
            person.skeleton.joints.push(Joint::new("prop", parent, Transform::IDENTITY));
            person.skeleton.joints[prop].is_bone = false;
            assert_eq!(has_bare_bones(&person), is_bare);
        }
        person.skeleton.joints.iter_mut().for_each(|joint| joint.is_bone = false);
        assert!(!has_bare_bones(&person));
    }
}
