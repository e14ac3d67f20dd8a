//! Writes glTF 2.0 as a GLB.

mod accessor;
mod animation;
#[cfg(feature = "scene")]
pub(crate) mod crowd;
mod document;
mod keys;
mod material;
mod mesh;
mod nodes;
mod parts;
mod skins;
mod template;

use self::{document::Document, template::Template};
use super::ExportError;
use crate::asset::Character;

/// The character must be valid, and have a joint.
pub(super) fn write(character: &Character, bake_cache: Option<&[u8]>) -> Result<Vec<u8>, ExportError> {
    let mut document = Document::default();
    let bake_cache = bake_cache.map(|bytes| document.view(bytes, None));
    let template = Template::new(&mut document, character)?;
    let roots = template.copy(&mut document, |_| true).write(&mut document);
    document.push("scenes", serde_json::json!({"name": character.name, "nodes": roots}));
    for clip in &character.clips {
        animation::write(&mut document, character, &template.parts, clip)?;
    }
    document.into_glb(&character.copyright, character.faces_forward, bake_cache)
}
