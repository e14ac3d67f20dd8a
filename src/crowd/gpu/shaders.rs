//! Joins the files of `shaders/` into modules. WGSL lets declarations come in any order.

pub(crate) struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! shader {
    ($name:literal $(, $uses:literal)*) => {
        Shader {
            name: $name,
            source: concat!(
                include_str!(concat!("../../../shaders/", $name, ".wgsl")),
                $(include_str!(concat!("../../../shaders/", $uses, ".wgsl")),)*
            ),
        }
    };
}

pub(crate) const SCATTER: Shader = shader!("scatter");
pub(crate) const GATHER: Shader = shader!("gather", "affine", "track", "record");
#[rustfmt::skip]
pub(crate) const SELECT: Shader = shader!(
    "select", "affine", "quad", "track", "record", "frame", "lists", "ground", "place", "state", "sight", "allot", "shared"
);
#[rustfmt::skip]
pub(crate) const POSE: Shader = shader!(
    "pose", "affine", "quad", "track", "record", "frame", "lists", "ground", "library", "channel", "sample",
    "supplied", "turn", "goals", "look", "ik", "feet", "walk", "state"
);
pub(crate) const READ_VERTICES: Shader = shader!("read_vertices", "affine", "track", "record", "skin");
pub(crate) const PLACED: Shader = shader!("placed", "affine", "quad", "track", "record", "view", "skin", "dress");
#[rustfmt::skip]
pub(crate) const ACTORS: Shader = shader!(
    "actors", "placed", "affine", "quad", "track", "record", "view", "skin", "dress", "light", "shadow", "target"
);
pub(crate) const BACKDROP: Shader = shader!("backdrop", "affine", "view", "light", "shadow", "target");

impl Shader {
    pub fn compile(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.name), source })
    }
}
