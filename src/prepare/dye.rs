//! Gives a colour another hue and shade, unless it could be skin: the twin of `shaders/draw/dye.wgsl`.

use glam::{Vec3, Vec3Swizzles, Vec4};

use super::keypoints::keypoints;
use crate::asset::srgb::byte_of;
use crate::asset::{Character, Mesh, Texture};

pub(crate) const HUES: u8 = 12;

fn likeness_to_skin(colour: Vec3) -> f32 {
    let roots = colour.max(Vec3::ZERO).sqrt();
    let most = roots.max_element();
    let chroma = most - roots.min_element();
    let (strength, hue) = (chroma / most.max(1e-3), (roots.y - roots.z) / chroma.max(1e-3));
    let strongest = 0.6 + 0.24 * (hue / 0.3).clamp(0.0, 1.0);
    let margins = Vec4::new(strength - 0.02, strongest - strength, hue + 0.35, 0.95 - hue);
    let shares = (margins / Vec4::new(0.03, 0.06, 0.15, 0.15)).clamp(Vec4::ZERO, Vec4::ONE);
    if roots.x >= most { shares.element_product() } else { 0.0 }
}

pub(crate) fn dyed(colour: Vec3, dye: u8) -> Vec3 {
    let turn = f32::from(dye % HUES) * (3.0 / f32::from(HUES));
    let shares = (1.0 - (turn - Vec4::new(0.0, 1.0, 2.0, 3.0)).abs()).max(Vec4::ZERO);
    let turned = (shares.x + shares.w) * colour + shares.y * colour.zxy() + shares.z * colour.yzx();
    (turned * (1.25 - 0.27 * f32::from(dye / HUES))).min(Vec3::ONE).lerp(colour, likeness_to_skin(colour))
}

/// Whether it is a humanoid whose head a dye would leave its hue. A goblin or a yellow robot is none.
pub(crate) fn takes_dye(character: &Character) -> bool {
    let Some([(head, _), ..]) = keypoints(character) else { return false };
    let (mut skin, mut coloured) = (0.0, 0.0);
    for mesh in &character.meshes {
        for corners in mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| at as usize)) {
            let joint = character.bindings[usize::from(mesh.influences[corners[0]].bindings[0])].joint;
            if character.skeleton.joints[joint].is_bone && character.skeleton.is_within(joint, head) {
                let ([a, b, c], colour) = (corners.map(|at| mesh.positions[at]), colour_at(character, mesh, corners));
                let (area, likeness) = ((b - a).cross(c - a).length(), likeness_to_skin(colour));
                skin += area * likeness;
                coloured += area * (1.0 - likeness) * f32::from(colour.min_element() < 0.6 * colour.max_element());
            }
        }
    }
    // Hair and a hat may be most of a head.
    coloured <= 4.0 * skin
}

/// In the middle of a triangle.
fn colour_at(character: &Character, mesh: &Mesh, corners: [usize; 3]) -> Vec3 {
    let material = &character.materials[mesh.material];
    let uv = corners.iter().filter_map(|&at| mesh.uvs.get(at)).sum::<glam::Vec2>() / 3.0;
    let texture = material.base_colour_texture.map(|index| &character.textures[index]);
    let texel = texture.map_or(Vec4::ONE, |texture| texture.colour(texture.pixel_at(uv)));
    (material.base_colour * texel * mesh.colours.get(corners[0]).unwrap_or(&Vec4::ONE)).truncate()
}

/// Puts a dye into a character's own colours: each material's texture, or else its vertices' colours, or else its base colour.
pub(crate) fn dye(character: &mut Character, dye: u8) {
    let Character { materials, textures, meshes, .. } = character;
    // A texture is dyed in its place, unless it is wanted in another way too.
    let (plain, mut made) = (textures.clone(), Vec::<((usize, Vec3), usize)>::new());
    let mut wanted = Vec::from_iter(materials.iter().filter_map(|material| material.emissive_texture));
    for (index, material) in materials.iter_mut().enumerate() {
        let base = material.base_colour.truncate();
        let dyed = |colour: Vec4| dyed(base * colour.truncate(), dye).extend(colour.w);
        let mut own = Vec::from_iter(meshes.iter_mut().filter(|mesh| mesh.material == index));
        let left = if let Some(texture) = &mut material.base_colour_texture {
            let (from, plain) = ((*texture, base), &plain[*texture]);
            *texture = made.iter().find(|it| it.0 == from).map(|it| it.1).unwrap_or_else(|| {
                let pixels = (0..plain.height as usize).flat_map(|y| (0..plain.width as usize).map(move |x| [x, y]));
                let rgba = pixels.flat_map(|pixel| bytes_of(dyed(plain.colour(pixel)))).collect();
                textures.push(Texture { rgba, ..plain.clone() });
                if wanted.contains(&from.0) {
                    return textures.len() - 1;
                }
                textures.swap_remove(from.0);
                wanted.push(from.0);
                from.0
            });
            made.push((from, *texture));
            Vec4::ONE
        } else if own.iter().all(|mesh| !mesh.colours.is_empty()) {
            own.iter_mut().flat_map(|mesh| &mut mesh.colours).for_each(|colour| *colour = dyed(*colour));
            Vec4::ONE
        } else {
            dyed(Vec4::ONE)
        };
        material.base_colour = left.with_w(material.base_colour.w);
    }
}

fn bytes_of(colour: Vec4) -> [u8; 4] {
    [byte_of(colour.x), byte_of(colour.y), byte_of(colour.z), (255.0 * colour.w).round() as u8]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::srgb::LINEAR;
    use crate::limits::DYES;

    fn linear(srgb: u32) -> Vec3 {
        Vec3::from([16, 8, 0].map(|shift| LINEAR[(srgb >> shift & 0xff) as usize]))
    }

    #[test]
    fn no_dye_changes_any_tone_of_skin_and_cloth_gets_every_hue() {
        // The ten tones of the Monk scale, and three stronger ones.
        let monk = [0xf6ede4, 0xf3e7db, 0xf7ead0, 0xeadaba, 0xd7bd96, 0xa07e56, 0x825c43, 0x604134, 0x3a312a, 0x292420];
        for skin in monk.into_iter().chain([0xffdbac, 0xc68642, 0x8d5524]).map(linear) {
            assert!((0..DYES).all(|dye| dyed(skin, dye).abs_diff_eq(skin, 1e-6)), "{skin}");
        }
        for cloth in [0xc8322d, 0x2b62c9, 0x2f9e4f, 0x7d46b5].map(linear) {
            let strongest = Vec::from_iter((0..HUES).map(|dye| dyed(cloth, dye).max_position()));
            assert!((0..3).all(|channel| strongest.contains(&channel)), "{cloth}");
        }
    }

    #[test]
    fn a_person_takes_dye_and_one_with_green_skin_does_not() {
        let mut person = crate::people().remove(0);
        assert!(takes_dye(&person));
        person.materials.iter_mut().for_each(|material| material.base_colour = linear(0x2f9e4f).extend(1.0));
        assert!(!takes_dye(&person));
    }
}
