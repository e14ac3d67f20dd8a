//! The look of a surface.

use glam::Vec4;

/// How a mesh is shaded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// As the file gives it.
    pub name: String,
    /// Linear RGBA. Multiplies the texture and the vertex colours.
    pub base_colour: Vec4,
    /// Index into the character's textures.
    pub base_colour_texture: Option<usize>,
    /// Where alpha is below this, the surface is cut out. `None` is opaque.
    pub alpha_cutoff: Option<f32>,
    /// Whether the back of a triangle is drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no light.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_colour: Vec4::ONE,
            base_colour_texture: None,
            alpha_cutoff: None,
            double_sided: false,
            unlit: false,
        }
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, and every other tile is mirrored.
    Mirror,
    /// Its edge.
    Clamp,
}

/// A decoded image, and how it is sampled.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// sRGB with straight alpha, row by row from the top. Textures of one image share it.
    pub rgba: std::sync::Arc<[u8]>,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// Whether magnified pixels keep their hard edges.
    pub pixelated: bool,
}
