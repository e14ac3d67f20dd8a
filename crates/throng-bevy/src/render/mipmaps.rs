//! A character's textures at every size, made while it loads.

use std::collections::HashMap;

use bevy::color::Srgba;
use bevy::math::{UVec2, Vec4};
use throng::Character;
use throng::asset::{Material, Texture};

/// A texture's index, and whether it holds colours in sRGB. One texture may be used both ways.
pub(super) type Map = (usize, bool);

/// Base colour, emissive, metallic-roughness, occlusion and normal, as `shaders/material.wesl` binds them.
pub(super) fn maps(material: &Material) -> [Option<Map>; 5] {
    let [colour, numbers] = [true, false].map(|is_srgb| move |texture: Option<usize>| Some((texture?, is_srgb)));
    [
        colour(material.base_colour_texture),
        colour(material.emissive_texture),
        numbers(material.metallic_roughness_texture),
        numbers(material.occlusion_texture),
        numbers(material.normal_texture),
    ]
}

pub(super) struct Level {
    pub size: UVec2,
    pub rgba: std::sync::Arc<[u8]>,
}

/// For each map that a material uses: its levels, from the full one to a single texel.
pub(crate) struct Mipmaps(pub(super) HashMap<Map, Vec<Level>>);

impl Mipmaps {
    pub fn new(character: &Character) -> Self {
        let mut all = HashMap::new();
        for (index, is_srgb) in character.materials.iter().flat_map(maps).flatten() {
            all.entry((index, is_srgb)).or_insert_with(|| levels(&character.textures[index], is_srgb));
        }
        Self(all)
    }
}

fn levels(texture: &Texture, is_srgb: bool) -> Vec<Level> {
    let full = Level { size: UVec2::new(texture.width, texture.height), rgba: texture.rgba.clone() };
    std::iter::successors(Some(full), |level| (level.size != UVec2::ONE).then(|| halve(level, is_srgb))).collect()
}

/// Colours are averaged as light, and count by their alpha, so that what is cut out doesn't bleed into what is left.
fn halve(level: &Level, is_srgb: bool) -> Level {
    let light: [f32; 256] = std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0));
    let (texels, size) = (level.rgba.as_chunks::<4>().0, (level.size / 2).max(UVec2::ONE));
    let average = |index: u32| {
        let corner = 2 * UVec2::new(index % size.x, index / size.x);
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let at = (corner + step).min(level.size - 1);
            texels[(at.y * level.size.x + at.x) as usize]
        });
        let mut mean = four.iter().map(|texel| Vec4::from(texel.map(f32::from))).sum::<Vec4>() / 4.0;
        if is_srgb {
            let weighted = |texel: &[u8; 4]| {
                Vec4::from(texel.map(|byte| light[usize::from(byte)])).with_w(1.0) * (f32::from(texel[3]) + 1.0)
            };
            let sum: Vec4 = four.iter().map(weighted).sum();
            mean = ((sum / sum.w).map(Srgba::gamma_function_inverse) * 255.0).with_w(mean.w);
        }
        mean.to_array().map(|channel| channel.round() as u8)
    };
    Level { size, rgba: (0..size.element_product()).flat_map(average).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halved(pair: [[u8; 4]; 2], is_srgb: bool) -> Vec<u8> {
        halve(&Level { size: UVec2::new(2, 1), rgba: pair.as_flattened().into() }, is_srgb).rgba.to_vec()
    }

    #[test]
    fn colours_average_as_light_and_numbers_as_they_are() {
        // Half the light is 188 in sRGB.
        assert_eq!(halved([[0, 0, 0, 255], [255; 4]], true), [188, 188, 188, 255]);
        assert_eq!(halved([[0, 0, 0, 255], [255; 4]], false), [128, 128, 128, 255]);
    }

    #[test]
    fn a_clear_texel_lends_almost_no_colour() {
        let mean = halved([[255, 0, 0, 255], [0, 255, 0, 0]], true);
        assert!(mean[0] > 250 && mean[1] < 20 && mean[3] == 128, "{mean:?}");
    }
}
