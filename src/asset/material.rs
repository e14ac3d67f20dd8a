//! The look of a surface.

use glam::{Vec2, Vec3, Vec4};

use super::srgb::LINEAR;

/// How a mesh is shaded, in glTF's metallic-roughness model. All its textures follow the mesh's one set of UVs.
///
/// The default is white, rough, and not metal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// As the file gives it.
    pub name: String,
    /// Linear RGBA. Multiplies the texture and the vertex colours.
    pub base_colour: Vec4,
    /// Index into the character's textures, as the other textures are. sRGB.
    pub base_colour_texture: Option<usize>,
    /// From 0, not metal, to 1. Multiplies the texture's blue.
    pub metallic: f32,
    /// From 0, a mirror, to 1. Multiplies the texture's green.
    pub roughness: f32,
    /// Linear: roughness in green, and metal in blue.
    pub metallic_roughness_texture: Option<usize>,
    /// Linear, with 0 to 1 standing for -1 to 1. Red points to the image's right, green to its top, and blue outwards.
    pub normal_texture: Option<usize>,
    /// Multiplies the normal texture's x and y.
    pub normal_scale: f32,
    /// The light that the surface gives off, in linear RGB. Not negative, and may be above 1. Multiplies the texture.
    pub emissive: Vec3,
    /// sRGB.
    pub emissive_texture: Option<usize>,
    /// Linear. Its red is how much of the light from the sky and the ground gets there.
    pub occlusion_texture: Option<usize>,
    /// From 0, where that texture has no effect, to 1.
    pub occlusion_strength: f32,
    /// Where alpha is below this, the surface is cut out.
    pub alpha_cutoff: Option<f32>,
    /// Whether alpha is the share of what is behind that it hides. With no cut-off and no blending, it is opaque.
    pub blended: bool,
    /// Whether the back of a triangle is drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no light.
    pub unlit: bool,
}

impl Material {
    /// The index of each texture that it has.
    pub(crate) fn textures(&self) -> impl Iterator<Item = usize> {
        let [metal_rough, occlusion] = [self.metallic_roughness_texture, self.occlusion_texture];
        [self.base_colour_texture, metal_rough, self.normal_texture, self.emissive_texture, occlusion]
            .into_iter()
            .flatten()
    }

    /// Whether anything can be seen through it.
    pub(crate) fn has_holes(&self) -> bool {
        self.blended || self.alpha_cutoff.is_some()
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_colour: Vec4::ONE,
            base_colour_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            alpha_cutoff: None,
            blended: false,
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
    /// With straight alpha, row by row from the top. Textures of one image share it.
    ///
    /// Its use in a [`Material`] says whether it is sRGB or linear. One texture may be used as both.
    pub rgba: std::sync::Arc<[u8]>,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// Whether magnified pixels keep their hard edges.
    pub pixelated: bool,
}

impl Texture {
    /// The column and the row of the pixel at some UVs.
    pub(crate) fn pixel_at(&self, uv: Vec2) -> [usize; 2] {
        [(0, self.width), (1, self.height)].map(|(axis, side)| {
            let inside = match self.wrap[axis] {
                Wrap::Repeat => uv[axis] - uv[axis].floor(),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((inside * side as f32) as usize).min(side as usize - 1)
        })
    }

    /// Linear RGBA, for one that is sRGB.
    pub(crate) fn colour(&self, [x, y]: [usize; 2]) -> Vec4 {
        let [r, g, b, a] = self.rgba.as_chunks().0[y * self.width as usize + x].map(usize::from);
        Vec4::new(LINEAR[r], LINEAR[g], LINEAR[b], a as f32 / 255.0)
    }
}
