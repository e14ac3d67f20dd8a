//! The caller's own shadow maps, as `shaders/draw/scene_shadow.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::crowd::View;
use crate::error::CrowdError;
use crate::pose::record::split_position;

/// A layer of a depth texture of yours, and the view that you draw it from. The texture is read where it is, with no copy.
#[derive(Clone, Debug, PartialEq)]
pub struct ShadowMap {
    texture: wgpu::Texture,
    layer: u32,
    pub(super) view: View,
    /// Its first texel and its size.
    area: [UVec2; 2],
}

/// `SceneMap` in `shaders/draw/scene_shadow.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SceneMap {
    pub to_clip: Mat4,
    pub cell: IVec3,
    pub layer: u32,
    pub offset: Vec3,
    pub texel: f32,
    pub area: Vec4,
    pub step: Vec2,
    pub reversed: f32,
    pub padding: u32,
}

impl ShadowMap {
    /// The texture needs one sample and [`wgpu::TextureUsages::TEXTURE_BINDING`]. Its depth may run either way, as the view's matrix says.
    pub fn new(texture: &wgpu::Texture, layer: u32, view: View) -> Self {
        let area = [UVec2::ZERO, UVec2::new(texture.width(), texture.height())];
        Self { texture: texture.clone(), layer, view, area }
    }

    /// For a tile of an atlas: the viewport that it is drawn in, in texels from the top left.
    #[must_use]
    pub fn within(self, first: [u32; 2], size: [u32; 2]) -> Self {
        Self { area: [first.into(), size.into()], ..self }
    }

    fn check(&self, device: &wgpu::Device) -> Result<(), CrowdError> {
        let (texture, [first, size], what) = (&self.texture, self.area, "a shadow map's texture");
        let (layers, whole) = (texture.depth_or_array_layers(), UVec2::new(texture.width(), texture.height()));
        let is_depth = texture.format().has_depth_aspect() && texture.sample_count() == 1;
        CrowdError::check(is_depth, what, "of a depth format, with one sample")?;
        let binds = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        CrowdError::check(binds, what, "made with `TextureUsages::TEXTURE_BINDING`")?;
        // wgpu has to guess what GL is to make of a texture, and takes these for a plain one or for cubes.
        let is_no_array = layers == 1 || (layers % 6 == 0 && whole.x == whole.y);
        let fails = is_no_array && device.adapter_info().backend == wgpu::Backend::Gl;
        CrowdError::check(!fails, what, "on GL, of 2 or more layers, and no multiple of 6. Add a spare one")?;
        CrowdError::check(self.layer < layers, "a shadow map's layer", "one that its texture has")?;
        let fits = size.min_element() > 0 && first.saturating_add(size).cmple(whole).all();
        CrowdError::check(fits, "a shadow map's viewport", "within its texture, and not empty")?;
        self.view.check()?;
        CrowdError::check(self.view.distance().is_some(), "a shadow map's matrix", "one that doesn't flatten space")
    }

    fn uniform(&self) -> SceneMap {
        let (rows, (cell, offset)) = (self.view.rows(), split_position(self.view.eye()));
        let [first, size] = self.area.map(|pair| pair.as_vec2());
        let [across, up, _, ahead] = rows.map(|row| row.truncate().length());
        let unit = if self.view.is_orthographic() { 1.0 } else { ahead };
        let step = UVec2::new(self.texture.width(), self.texture.height()).as_vec2().recip();
        SceneMap {
            to_clip: Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
            cell,
            layer: self.layer,
            offset,
            texel: 2.0 * unit / (size * Vec2::new(across, up)).min_element(),
            area: ((first + size / 2.0) * step, size / 2.0 * step).into(),
            step,
            reversed: self.view.is_reversed().into(),
            padding: 0,
        }
    }
}

/// Checks some maps, and gives the one texture that they are in and what the shader reads of each.
pub(super) fn gather<'a>(
    device: &wgpu::Device,
    maps: impl IntoIterator<Item = &'a ShadowMap>,
) -> Result<(Option<&'a wgpu::Texture>, Vec<SceneMap>), CrowdError> {
    let (mut texture, mut uniforms) = (None, Vec::new());
    for map in maps {
        map.check(device)?;
        let is_shared = *texture.get_or_insert(&map.texture) == &map.texture;
        CrowdError::check(is_shared, "the shadow maps of one call", "layers or tiles of one texture")?;
        uniforms.push(map.uniform());
    }
    Ok((texture, uniforms))
}
