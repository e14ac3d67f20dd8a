//! The page's textures, as wgpu's.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use wgpu::TextureFormat as Format;

use crate::Thrown;

const FORMATS: [(&str, Format); 12] = [
    ("rgba8unorm", Format::Rgba8Unorm),
    ("rgba8unorm-srgb", Format::Rgba8UnormSrgb),
    ("bgra8unorm", Format::Bgra8Unorm),
    ("bgra8unorm-srgb", Format::Bgra8UnormSrgb),
    ("rgb10a2unorm", Format::Rgb10a2Unorm),
    ("rg11b10ufloat", Format::Rg11b10Ufloat),
    ("rgba16float", Format::Rgba16Float),
    ("depth16unorm", Format::Depth16Unorm),
    ("depth24plus", Format::Depth24Plus),
    ("depth24plus-stencil8", Format::Depth24PlusStencil8),
    ("depth32float", Format::Depth32Float),
    ("depth32float-stencil8", Format::Depth32FloatStencil8),
];

/// For a flat `GPUTexture` of that device. It stays the page's to destroy.
pub fn wrap_texture(device: &wgpu::Device, texture: &JsValue) -> Thrown<wgpu::Texture> {
    let field = |name: &str| Reflect::get(texture, &name.into()).unwrap_or_default();
    let number = |name| field(name).as_f64().unwrap_or_default() as u32;
    let name = field("format").as_string().ok_or_else(|| JsError::new("a texture must be a GPUTexture"))?;
    let Some(&(_, format)) = FORMATS.iter().find(|(known, _)| *known == name) else {
        let known = FORMATS.map(|(name, _)| name).join(", ");
        return Err(JsError::new(&format!("a texture's format is {name}\n  Give one of {known}.")));
    };
    let (width, height, depth_or_array_layers) = (number("width"), number("height"), number("depthOrArrayLayers"));
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: number("mipLevelCount"),
        sample_count: number("sampleCount"),
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::from_bits_truncate(number("usage")),
        view_formats: &[],
    };
    Ok(device.create_texture_from_webgpu_handle(texture.clone().unchecked_into(), &descriptor, None))
}
