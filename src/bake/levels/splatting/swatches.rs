//! Colours a splat so that each material shows in as many pixels as it does on the full mesh, and about where it does.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3};

use crate::asset::Material;
use crate::bake::levels::albedo::Texel;
use crate::bake::levels::model::Model;
use crate::bake::levels::views::Sample;
use crate::bake::splats::{GLOWING, MATTE, METAL, SWATCHES, Swatch, UNLIT_SWATCH};

/// How many samples show each of a splat's swatches.
pub(super) type Hits = Vec<u32>;

/// For a point of the unit sphere.
pub(super) fn swatch_at(point: Vec3, bands: usize) -> usize {
    let band = (((point.y + 1.0) * (bands / 2) as f32) as usize).min(bands - 1);
    (2 * usize::from(point.z > 0.0) + usize::from(point.x > 0.0)) * bands + band
}

/// A swatch has one material, and is metal or isn't. What that leaves out is carried over to the next.
pub(super) struct Painter<'a> {
    model: &'a Model<'a>,
    /// In samples, for each material.
    owed: Vec<f32>,
    owed_metal: f32,
}

impl<'a> Painter<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, owed: vec![0.0; model.character.materials.len()], owed_metal: 0.0 }
    }

    /// There must be a sample. `to_sphere` leads from the rest pose to the splat's own space.
    pub fn paint(&mut self, samples: &[&Sample], to_sphere: Affine3A, hits: &Hits) -> [Swatch; SWATCHES] {
        let mut placed =
            Vec::from_iter(samples.iter().map(|&sample| (to_sphere.transform_point3(sample.rest), sample)));
        let mut ends = Vec::from_iter(hits.iter().scan(0, |sum, hits| {
            *sum += hits + 1;
            Some(*sum as usize)
        }));
        let total = ends[hits.len() - 1];
        ends.iter_mut().for_each(|end| *end = (*end as u64 * placed.len() as u64 / total as u64) as usize);
        let start = |swatch: usize| swatch.checked_sub(1).map_or(0, |before| ends[before]);
        // In the order of the swatches, each gets its share of the samples: halves by Z, quadrants by X, and bands by Y.
        for (axis, swatches) in [(2, hits.len()), (0, hits.len() / 2), (1, hits.len() / 4)] {
            for first in (0..hits.len()).step_by(swatches) {
                placed[start(first)..start(first + swatches)].sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
            }
        }
        std::array::from_fn(|swatch| {
            let Some(&end) = ends.get(swatch) else { return Zeroable::zeroed() };
            let first = start(swatch).min(placed.len() - 1);
            self.swatch(&Vec::from_iter(placed[first..end.max(first + 1)].iter().map(|it| it.1)))
        })
    }

    fn swatch(&mut self, samples: &[&Sample]) -> Swatch {
        let character = self.model.character;
        let number = |sample: &Sample| character.meshes[sample.mesh].material;
        samples.iter().for_each(|sample| self.owed[number(sample)] += 1.0);
        let chosen =
            samples.iter().map(|it| number(it)).max_by(|&a, &b| self.owed[a].total_cmp(&self.owed[b])).unwrap_or(0);
        self.owed[chosen] -= samples.len() as f32;

        let (material, own) =
            (&character.materials[chosen], Vec::from_iter(samples.iter().filter(|it| number(it) == chosen)));
        let mean = |value: &dyn Fn(&Sample) -> Vec3| own.iter().map(|it| value(it)).sum::<Vec3>() / own.len() as f32;
        let mapped = |texture: Option<usize>, read: fn(Vec3) -> Vec3| match texture {
            Some(texture) => mean(&|it| read(Texel::at(Some(&character.textures[texture]), it.uv).colour.truncate())),
            None => Vec3::ONE,
        };
        let &Material { base_colour, metallic, roughness, emissive, unlit, .. } = material;
        let (mut base, mut tint) = (base_colour.truncate(), mean(&|it| it.tint.truncate()));
        let surface = mapped(material.metallic_roughness_texture, encoded) * Vec3::new(0.0, roughness, metallic);
        let glow = emissive * mapped(material.emissive_texture, |light| light);

        self.owed_metal += surface.z * samples.len() as f32;
        let is_metal = self.owed_metal > 0.5 * samples.len() as f32;
        self.owed_metal -= if is_metal { samples.len() as f32 } else { 0.0 };
        let glows = !unlit && glow.element_sum() > 0.5 * (base * tint).element_sum();
        if !unlit && glow != Vec3::ZERO {
            // Daylight shows about two thirds of a colour.
            (base, tint) = (if glows { glow + base * tint / 1.5 } else { glow * 1.5 + base * tint }, Vec3::ONE);
        }
        let kind = [(unlit, UNLIT_SWATCH), (glows, GLOWING), (is_metal, METAL)].into_iter().find(|it| it.0);
        let [tint, base_colour] = [tint, base].map(|it| (it.saturate().sqrt() * 255.0).round().as_u8vec3().to_array());
        let is_matte = material.metallic_roughness_texture.is_none() && metallic == 0.0 && roughness >= 1.0;
        let finish =
            kind.map_or(0, |it| it.1) | if is_matte { MATTE } else { (surface.y.clamp(0.0, 1.0) * 6.0).round() as u8 };
        Swatch { tint, finish, base_colour, material: chosen.min(255) as u8 }
    }
}

/// A texel is read as sRGB. This gives back the bytes, from 0 to 1, of one that isn't.
fn encoded(light: Vec3) -> Vec3 {
    light.map(|it| if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}
