//! Chooses the joints of a character that was read with a joint for every node of its scene.

use crate::asset::{Character, InvalidCharacter, limits::JOINTS};

/// Fails if the bones are too many already, before their meshes and clips are read.
pub(super) fn check_bones(character: &Character) -> Result<(), InvalidCharacter> {
    let bones = character.skeleton.rigged().into_iter().filter(|&rigged| rigged);
    InvalidCharacter::check_count("joints or more", bones.count(), JOINTS)
}

/// Keeps the bones and what hangs from them, the nodes that hold a mesh, and all that are above those.
///
/// With no bones, it keeps the nodes that move too, but for the cameras and the lights that `props` marks.
pub(super) fn keep_needed(character: &mut Character, props: &[bool]) {
    let mut needed = character.skeleton.rigged();
    if !needed.contains(&true) {
        let moved = character.clips.iter().flat_map(|clip| &clip.channels).filter_map(|it| it.target.joint());
        moved.filter(|&joint| !props[joint]).for_each(|joint| needed[joint] = true);
    }
    character.retain_joints(needed);
}
