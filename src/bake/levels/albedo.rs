//! Reads a material's texture.

use glam::{Vec2, Vec4};

use super::model::{Model, Source};
use crate::asset::Texture;

/// One pixel of a texture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Texel {
    /// Its middle, where filtering mixes in no other.
    pub uv: Vec2,
    /// Linear RGBA.
    pub colour: Vec4,
}

impl Texel {
    /// Stands in where there is no texture.
    pub const WHITE: Self = Self { uv: Vec2::ZERO, colour: Vec4::ONE };

    pub fn at(texture: Option<&Texture>, uv: Vec2) -> Self {
        let Some(texture) = texture else { return Self::WHITE };
        let [x, y] = texture.pixel_at(uv);
        Self {
            uv: (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(texture.width as f32, texture.height as f32),
            colour: texture.colour([x, y]),
        }
    }

    /// About the nearest that a texture has to opaque white. Vertex colours can darken that to most others.
    pub fn whitest(texture: &Texture) -> Self {
        let grid = (0..32 * 32).map(|cell| (Vec2::new((cell % 32) as f32, (cell / 32) as f32) + 0.5) / 32.0);
        let texels = grid.map(|uv| Self::at(Some(texture), uv));
        texels.max_by(|a, b| a.colour.min_element().total_cmp(&b.colour.min_element())).unwrap_or(Self::WHITE)
    }
}

pub(super) fn texture<'a>(model: &Model<'a>, mesh: usize) -> Option<&'a Texture> {
    model.material(mesh).base_colour_texture.map(|texture| &model.character.textures[texture])
}

pub(super) fn uv(model: &Model, source: Source) -> Vec2 {
    model.mesh(source).uvs.get(source.vertex).copied().unwrap_or_default()
}

/// What multiplies the material's base colour at a vertex.
pub(super) fn tint(model: &Model, source: Source) -> Vec4 {
    model.colour(source) * Texel::at(texture(model, source.mesh), uv(model, source)).colour
}
