//! Decodes the textures that materials use, each image once.

use std::collections::HashMap;

use gltf_json as json;
use gltf_json::Index;
use gltf_json::texture::{MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};

use super::source::Source;
use crate::asset::{Texture, Wrap};
use crate::import::{ImportCause, images, warnings};

/// The textures decoded so far.
pub(super) struct Textures<'a> {
    pub source: &'a Source<'a>,
    pub list: Vec<Texture>,
    /// For each of those, whether any pixel is less than opaque.
    pub see_through: Vec<bool>,
    known: HashMap<Index<json::Texture>, Option<usize>>,
    cleared: HashMap<(Option<usize>, usize, u32), Option<usize>>,
    images: HashMap<Index<json::Image>, Result<(Texture, bool), String>>,
}

impl<'a> Textures<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        let (list, see_through, known, cleared, images) = Default::default();
        Self { source, list, see_through, known, cleared, images }
    }

    /// Adds a copy of a texture, or of white, that is as clear as another's red times a share.
    pub fn cleared(&mut self, colours: Option<usize>, mask: usize, share: f32) -> Option<usize> {
        *self.cleared.entry((colours, mask, share.to_bits())).or_insert_with(|| {
            let opacity = |[red, ..]: [u8; 4]| u8::MAX - (f32::from(red) * share) as u8;
            let pixels = &self.source.import.budgets.pixels;
            self.list.push(images::masked(colours.map(|it| &self.list[it]), &self.list[mask], opacity, pixels).ok()?);
            self.see_through.push(true);
            Some(self.list.len() - 1)
        })
    }

    /// The place of a texture in the list. `None`, with a warning, if it can't be had.
    pub fn index(&mut self, index: Index<json::Texture>) -> Option<usize> {
        if let Some(&known) = self.known.get(&index) {
            return known;
        }
        let place = match self.read(index) {
            Ok((texture, see_through)) => {
                self.list.push(texture);
                self.see_through.push(see_through);
                Some(self.list.len() - 1)
            }
            Err((name, reason)) => {
                self.source.import.warnings.add_with_reason("textures were left out", &name, &reason);
                None
            }
        };
        self.known.insert(index, place);
        place
    }

    /// The error is a name and a reason.
    fn read(&mut self, index: Index<json::Texture>) -> Result<(Texture, bool), (String, String)> {
        let source = self.source;
        let unnamed = format!("texture{index}");
        let texture = source.document.textures.get(index).map_err(|cause| (unnamed.clone(), cause.to_string()))?;
        let mut failure = (unnamed, "it has no image".to_owned());
        for image in images_of(texture) {
            match self.images.entry(image).or_insert_with(|| decode(source, image)).clone() {
                Ok((mut decoded, see_through)) => {
                    if let Some(sampler) =
                        texture.sampler.and_then(|sampler| source.document.samplers.get(sampler).ok())
                    {
                        decoded.wrap = [sampler.wrap_s, sampler.wrap_t].map(wrap);
                        decoded.pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
                    }
                    return Ok((decoded, see_through));
                }
                Err(reason) => failure = (image_name(source, image), reason),
            }
        }
        Err(failure)
    }
}

/// A texture's own image, and then those that extensions offer in other formats.
fn images_of(texture: &json::Texture) -> impl Iterator<Item = Index<json::Image>> {
    let offers = texture.extensions.iter().flat_map(|all| all.others.values());
    let offered = offers.filter_map(|offer| u32::try_from(offer["source"].as_u64()?).ok()).map(Index::new);
    // `gltf-json` marks an absent source with the largest index.
    Some(texture.source).filter(|source| source.value() != u32::MAX as usize).into_iter().chain(offered)
}

fn image_name(source: &Source, index: Index<json::Image>) -> String {
    let image = source.document.images.get(index).ok();
    let file = image.and_then(|image| image.uri.as_deref()).filter(|uri| !uri.starts_with("data:"));
    warnings::name(file.or(image.and_then(|image| image.name.as_deref())), "image", index.value())
}

fn decode(source: &Source, index: Index<json::Image>) -> Result<(Texture, bool), String> {
    let reason = |cause: ImportCause| cause.to_string();
    let texture = match source.document.images.get(index).map_err(reason)? {
        json::Image { buffer_view: Some(view), .. } => {
            images::decode(source.buffers.view(*view).map_err(reason)?, "", source.import)
        }
        json::Image { uri: Some(uri), .. } => images::read(uri, source.import),
        _ => Err("it has no data".to_owned()),
    }?;
    let see_through = texture.rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] < u8::MAX);
    Ok((texture, see_through))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
