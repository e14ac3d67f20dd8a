//! Reads the materials that meshes use, and their textures.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine2, Vec3, Vec4};
use gltf_json::{
    self as json, Index,
    extensions::texture::TextureTransform,
    material::{AlphaMode, NormalTexture},
    texture::{Info, MagFilter, WrappingMode},
    validation::Checked::{self, Valid},
};
use serde::Deserialize;

use super::{Source, mesh::Part};
use crate::{
    asset::{Character, Material, Texture, Wrap},
    import::{ImportCause, images, warnings},
};

/// glTF's default cut-off, which also stands in for blending.
const CUTOFF: f32 = 0.5;

/// What a primitive needs to know of its material.
pub(super) struct Look {
    /// Among the character's materials.
    pub material: usize,
    /// `None` if it has no texture.
    pub uvs: Option<Uvs>,
}

/// The coordinates that a texture follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Uvs {
    pub set: u32,
    pub transform: Affine2,
}

/// One use of a texture.
#[derive(Clone, Copy)]
struct Map {
    texture: Index<json::Texture>,
    uvs: Uvs,
}

impl Map {
    fn new(texture: Index<json::Texture>, set: u32, transform: Option<&TextureTransform>) -> Self {
        let set = transform.and_then(|transform| transform.tex_coord).unwrap_or(set);
        // The angle is anticlockwise in the image, whose second axis points down.
        let transform = transform
            .map(|it| Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into()));
        Self { texture, uvs: Uvs { set, transform: transform.unwrap_or_default() } }
    }

    fn of(info: &Info) -> Self {
        Self::new(info.index, info.tex_coord, info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()))
    }

    fn of_normals(info: &NormalTexture) -> Self {
        let transform = info.extensions.as_ref().and_then(|all| all.others.get("KHR_texture_transform"));
        let transform = transform.and_then(|transform| TextureTransform::deserialize(transform).ok());
        Self::new(info.index, info.tex_coord, transform.as_ref())
    }
}

/// The materials in use, by their index in the file. The default material has none.
pub(super) struct Materials<'a>(BTreeMap<Option<Index<json::Material>>, (Look, Option<&'a json::Material>)>);

impl<'a> Materials<'a> {
    pub fn read(source: &Source<'a>, parts: &[Part]) -> Result<Self, ImportCause> {
        let used: BTreeSet<_> = parts.iter().flat_map(|part| &part.mesh.primitives).map(|each| each.material).collect();
        let read = |(place, index): (usize, Option<Index<json::Material>>)| {
            let material = index.map(|index| source.document.materials.get(index)).transpose()?;
            Ok((index, (Look { material: place, uvs: material.and_then(leading_uvs) }, material)))
        };
        used.into_iter().enumerate().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// The primitive must be of one of the parts that the materials were read for.
    pub fn look(&self, primitive: &json::mesh::Primitive) -> &Look {
        &self.0[&primitive.material].0
    }

    /// Decodes the textures, and adds them and the materials to a character that has its meshes.
    pub fn finish(self, source: &Source, character: &mut Character) {
        let mut textures = Textures {
            source,
            list: Vec::new(),
            see_through: Vec::new(),
            known: HashMap::new(),
            images: HashMap::new(),
        };
        let faded = character.meshes.iter().filter(|mesh| mesh.colours.iter().any(|colour| colour.w < 1.0));
        let faded: BTreeSet<_> = faded.map(|mesh| mesh.material).collect();
        for (index, (look, material)) in self.0 {
            let read = |(index, material): (Index<_>, _)| {
                convert(material, index.value(), faded.contains(&look.material), &mut textures)
            };
            character.materials.push(index.zip(material).map(read).unwrap_or_default());
        }
        character.textures = textures.list;
    }
}

/// The factor and the texture. The specular-glossiness ones are taken where the core material has no texture.
fn base_colour(material: &json::Material) -> (Vec4, Option<&Info>) {
    let core = &material.pbr_metallic_roughness;
    let own = (Vec4::from(core.base_color_factor.0), core.base_color_texture.as_ref());
    match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(old) if own.1.is_none() && (own.0 == Vec4::ONE || old.diffuse_texture.is_some()) => {
            (old.diffuse_factor.0.into(), old.diffuse_texture.as_ref())
        }
        _ => own,
    }
}

/// Base colour, metal and roughness, normals, and emission. An unlit material has only the first.
fn maps(material: &json::Material) -> [Option<Map>; 4] {
    let lit = |map: Option<Map>| map.filter(|_| !is_unlit(material));
    [
        base_colour(material).1.map(Map::of),
        lit(material.pbr_metallic_roughness.metallic_roughness_texture.as_ref().map(Map::of)),
        lit(material.normal_texture.as_ref().map(Map::of_normals)),
        lit(material.emissive_texture.as_ref().map(Map::of)),
    ]
}

/// A mesh has one set of UVs, and a material's first texture chooses it.
fn leading_uvs(material: &json::Material) -> Option<Uvs> {
    maps(material).into_iter().flatten().next().map(|map| map.uvs)
}

fn is_unlit(material: &json::Material) -> bool {
    material.extensions.as_ref().is_some_and(|all| all.unlit.is_some())
}

/// The metallic and the roughness factor. Specular-glossiness counts where the core material has only defaults.
fn finish(material: &json::Material) -> [f32; 2] {
    let core = &material.pbr_metallic_roughness;
    let own = [core.metallic_factor.0, core.roughness_factor.0];
    match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(old) if own == [1.0; 2] && core.metallic_roughness_texture.is_none() => {
            [0.0, if old.specular_glossiness_texture.is_some() { 1.0 } else { 1.0 - old.glossiness_factor.0 }]
        }
        _ => own,
    }
    .map(|share| share.clamp(0.0, 1.0))
}

fn emissive(material: &json::Material) -> Vec3 {
    let extension = material.extensions.as_ref().and_then(|all| all.others.get("KHR_materials_emissive_strength"));
    let strength = extension.and_then(|it| it["emissiveStrength"].as_f64()).unwrap_or(1.0);
    let light = material.emissive_factor.0.map(|part| f64::from(part.clamp(0.0, f32::MAX)) * strength);
    Vec3::from(light.map(|part| (part as f32).clamp(0.0, f32::MAX)))
}

fn convert(material: &json::Material, index: usize, faded_vertices: bool, textures: &mut Textures) -> Material {
    let name = warnings::name(material.name.as_deref(), "material", index);
    let (base_colour, wanted, uvs) = (base_colour(material).0, maps(material), leading_uvs(material));
    let [texture, metallic_roughness_texture, normal_texture, emissive_texture] = wanted.map(|map| {
        let map = map?;
        if Some(map.uvs) != uvs {
            let warnings = &textures.source.import.warnings;
            warnings.add("textures that follow other UVs than the first one does were left out of materials", &name);
            return None;
        }
        textures.index(map.texture)
    });
    // A factor is usually 1 where a texture says which parts are metal, or glow. Alone it would cover them all.
    let [metallic, roughness] = finish(material);
    let lost_metal = wanted[1].is_some() && metallic_roughness_texture.is_none();
    let lost_glow = wanted[3].is_some() && emissive_texture.is_none();
    let see_through = base_colour.w < 1.0 || faded_vertices || texture.is_some_and(|at| textures.see_through[at]);
    let alpha_cutoff = match material.alpha_mode {
        Valid(AlphaMode::Mask) => Some(material.alpha_cutoff.map_or(CUTOFF, |cutoff| cutoff.0.clamp(0.0, f32::MAX))),
        Valid(AlphaMode::Blend) if see_through => {
            textures.source.import.warnings.add("blending is drawn as a cut-out at half alpha, in materials", &name);
            Some(CUTOFF)
        }
        _ => None,
    };
    Material {
        name,
        base_colour: base_colour.clamp(Vec4::ZERO, Vec4::MAX),
        base_colour_texture: texture,
        metallic: if lost_metal { 0.0 } else { metallic },
        roughness,
        metallic_roughness_texture,
        normal_texture,
        normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale.clamp(f32::MIN, f32::MAX)),
        emissive: if lost_glow { Vec3::ZERO } else { emissive(material) },
        emissive_texture,
        alpha_cutoff,
        double_sided: material.double_sided,
        unlit: is_unlit(material),
    }
}

/// The textures decoded so far.
struct Textures<'a> {
    source: &'a Source<'a>,
    list: Vec<Texture>,
    /// For each of those, whether any pixel is less than opaque.
    see_through: Vec<bool>,
    known: HashMap<Index<json::Texture>, Option<usize>>,
    images: HashMap<Index<json::Image>, Result<(Texture, bool), String>>,
}

impl Textures<'_> {
    /// The place of a texture in the list. `None`, with a warning, if it can't be had.
    fn index(&mut self, index: Index<json::Texture>) -> Option<usize> {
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
    let pixels = &source.import.budgets.pixels;
    let texture = match source.document.images.get(index).map_err(reason)? {
        json::Image { buffer_view: Some(view), .. } => {
            images::decode(source.buffers.view(*view).map_err(reason)?, "", pixels)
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
