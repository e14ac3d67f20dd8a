//! Reads glTF 2.0, as text or as a GLB.

mod accessor;
mod animation;
mod buffers;
mod container;
pub(super) mod document;
pub(super) mod draco;
mod extensions;
#[cfg(feature = "scene")]
pub(super) mod fixtures;
mod hierarchy;
mod instancing;
mod leniency;
mod material;
mod mesh;
mod meshopt;
mod parts;
mod primitive;
mod skeleton;
mod skin;
mod source;
mod textures;
mod vrm;

use self::buffers::Buffers;
use self::document::Document;
use self::hierarchy::Hierarchy;
use self::material::Materials;
use self::skeleton::Rig;
use self::source::Source;
use super::ImportCause;
use super::context::Import;
use crate::asset::Character;

pub(super) fn read_binary(bytes: &[u8], import: &Import) -> Result<Character, ImportCause> {
    let (json, binary) = container::split(bytes)?;
    read(json, binary, import)
}

pub(super) fn read_text(bytes: &[u8], import: &Import) -> Result<Character, ImportCause> {
    read(bytes, None, import)
}

fn read(json: &[u8], binary: Option<&[u8]>, import: &Import) -> Result<Character, ImportCause> {
    let document = &Document::parse(json, &import.warnings)?;
    let source = &Source { document, buffers: Buffers::new(document, binary, import), import };
    let hierarchy = Hierarchy::new(document, &import.warnings)?;
    let parts = mesh::parts(source, &hierarchy)?;
    let rig = Rig::new(document, &hierarchy, mesh::too_many(&parts), &import.warnings)?;
    animation::check_size(source, &rig, &parts)?;
    let materials = Materials::read(source, &parts)?;
    let mut character = Character { copyright: document.copyright.clone(), ..Character::default() };
    mesh::read(source, &rig, &parts, &materials, &mut character)?;
    materials.finish(source, &mut character);
    character.clips = animation::read(source, &rig, &parts)?;
    (character.skeleton, character.faces_forward) = (rig.skeleton, document.faces_forward);
    // What a cache that can't be found holds is made again.
    character.bake_cache = document.bake_cache.and_then(|view| source.buffers.view(view).ok()).map(Into::into);
    Ok(character)
}
