//! Reads the materials that meshes use, and their textures, embedded or in files.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use ufbx::{MaterialMap, ShaderType};

use crate::asset::{Material, Texture, Wrap};
use crate::import::context::Import;
use crate::import::images;
use crate::import::opacity::Opacity;
use crate::import::textures::Textures;
use crate::import::warnings::name;

pub(super) struct Materials<'a> {
    list: Vec<Material>,
    known: HashMap<Option<u32>, usize>,
    textures: Textures<'a>,
}

impl<'a> Materials<'a> {
    pub fn new(import: &'a Import) -> Self {
        Self { list: Vec::new(), known: HashMap::new(), textures: Textures::new(import) }
    }

    /// A material's place in the list, and the texture whose UVs all its others follow.
    pub fn index<'m>(&mut self, material: Option<&'m ufbx::Material>) -> (usize, Option<&'m ufbx::Texture>) {
        let index = *self.known.entry(material.map(|it| it.element.typed_id)).or_insert(self.list.len());
        if index == self.list.len() {
            let converted = material.map(|material| self.convert(material)).unwrap_or_default();
            self.list.push(converted);
        }
        let maps = material.into_iter().flat_map(|it| [&it.pbr.base_color, &it.pbr.normal_map, &it.pbr.emission_color]);
        (index, maps.into_iter().find_map(file).or_else(|| opacity_map(material?)))
    }

    pub fn finish(mut self) -> (Vec<Material>, Vec<Texture>) {
        // Some exporters have transparency the wrong way round.
        if self.list.iter().all(|material| material.base_colour.w == 0.0) {
            for material in &mut self.list {
                self.textures
                    .import
                    .warnings
                    .add("nothing could be seen, so materials were made opaque", &material.name);
                (material.base_colour.w, material.blended) = (1.0, false);
            }
        }
        (self.list, self.textures.list)
    }

    fn convert(&mut self, material: &ufbx::Material) -> Material {
        let maps = &material.pbr;
        let [texture, normal_texture, emissive_texture, occlusion_texture] =
            [&maps.base_color, &maps.normal_map, &maps.emission_color, &maps.ambient_occlusion]
                .map(|map| self.texture(file(map)?));
        // A texture takes the place of its colour, where glTF would multiply them.
        let colour = colour(&maps.base_color).filter(|_| texture.is_none());
        let glow = if emissive_texture.is_some() { Some(Vec3::ONE) } else { self::colour(&maps.emission_color) };
        // A Phong or a Lambert material says nothing of metal, whatever ufbx works out for it.
        let physical =
            !matches!(material.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong);
        let share = |map| number(map).filter(|_| physical && file(map).is_none()).map(|it| it.min(1.0));
        let mut converted = Material {
            name: name(Some(&material.element.name), "material", material.element.typed_id as usize),
            base_colour: colour
                .map_or(Vec3::ONE, |it| it * number(&maps.base_factor).unwrap_or(1.0).min(1.0))
                .extend(1.0),
            base_colour_texture: texture,
            metallic: share(&maps.metalness).unwrap_or(0.0),
            roughness: share(&maps.roughness).unwrap_or(1.0),
            normal_texture,
            emissive: glow.unwrap_or_default() * number(&maps.emission_factor).unwrap_or(1.0),
            emissive_texture,
            occlusion_texture,
            ..Material::default()
        };
        // Here too, a map takes the place of its number.
        let factor = opacity_map(material).map_or_else(|| opacity(material), |_| 1.0);
        let map = opacity_map(material).and_then(|map| self.texture(map));
        Opacity { factor, map, is_inverted: false }.apply(&mut converted, &mut self.textures);
        converted
    }

    fn texture(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        let paths = [&*texture.relative_filename, &*texture.absolute_filename];
        let label = paths.into_iter().find(|path| !path.is_empty()).unwrap_or(&texture.element.name);
        let wrap = [texture.wrap_u, texture.wrap_v];
        let wrap = wrap.map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        self.textures.index(label, wrap, |import| {
            if !texture.content.is_empty() {
                return images::decode(&texture.content, label, import);
            }
            images::read(label, import).or_else(|reason| images::read(paths[1], import).or(Err(reason)))
        })
    }
}

/// The image behind a map. Of a layered texture it is the first.
fn file(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|texture| &**texture)
}

/// Whichever property it is on, white is opaque.
fn opacity_map(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor]
        .into_iter()
        .find_map(file)
}

/// Transparency is a factor times a colour, and exporters differ on which of the two they set. Most write `Opacity` as well.
fn opacity(material: &ufbx::Material) -> f32 {
    let stated = material.element.props.find_prop("Opacity").map(|it| it.value_vec4.x as f32);
    let factor = number(&material.fbx.transparency_factor).unwrap_or(0.0);
    let colour = colour(&material.fbx.transparency_color).map_or(0.0, |it| it.element_sum() / 3.0);
    match stated.filter(|stated| (0.0..=1.0).contains(stated)) {
        Some(stated) if stated < 1.0 || factor >= 1.0 => stated,
        _ if factor > 0.0 && factor < 1.0 && material.shader_type == ShaderType::BlenderPhong => 1.0 - factor,
        _ => (1.0 - factor * colour).clamp(0.0, 1.0),
    }
}

/// Numbers beyond this are no colours.
const SOUND: std::ops::Range<f64> = 0.0..1e6;

fn number(map: &MaterialMap) -> Option<f32> {
    (map.has_value && SOUND.contains(&map.value_vec4.x)).then_some(map.value_vec4.x as f32)
}

fn colour(map: &MaterialMap) -> Option<Vec3> {
    let parts = [map.value_vec4.x, map.value_vec4.y, map.value_vec4.z];
    (map.has_value && parts.iter().all(|part| SOUND.contains(part))).then(|| DVec3::from(parts).as_vec3())
}
