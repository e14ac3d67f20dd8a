//! Drawing a crowd with your own shader and pipeline. `docs/embedding.md` shows how.

use std::mem::offset_of;

use wgpu::VertexFormat::{Float32x2, Uint32, Uint32x4, Unorm8x4};

pub use super::{Draw, DrawBuffers};
use crate::bake::mesh::Vertex;
use crate::crowd::passes::draw_entries;
use crate::crowd::residency::meshes::batch_entries;
use crate::gpu::{bindings, shaders};

/// In the order of the shader's locations.
const ATTRIBUTES: [wgpu::VertexAttribute; 4] = {
    const fn at(shader_location: u32, format: wgpu::VertexFormat, offset: usize) -> wgpu::VertexAttribute {
        wgpu::VertexAttribute { format, offset: offset as u64, shader_location }
    }
    [
        at(0, Uint32x4, offset_of!(Vertex, words)),
        at(1, Uint32, offset_of!(Vertex, bearing)),
        at(2, Unorm8x4, offset_of!(Vertex, colour)),
        at(3, Float32x2, offset_of!(Vertex, uv)),
    ]
};

/// The one vertex buffer of your pipeline. Its triangles are a list, and their fronts are counter-clockwise.
///
/// Equal vertices are merged and triangles are reordered, so rely on neither order.
pub fn vertex_layout() -> wgpu::VertexBufferLayout<'static> {
    let array_stride = size_of::<Vertex>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Vertex, attributes: &ATTRIBUTES }
}

/// Groups 0 and 1 of your pipeline, which [`Draw::record`] binds. They take 5 of a stage's storage buffers, and 4 of its textures.
pub fn bind_group_layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    bind_group_entries().map(|entries| bindings::layout_with(device, &entries))
}

/// The entries of those layouts, for an engine that makes its own.
pub fn bind_group_entries() -> [Vec<wgpu::BindGroupLayoutEntry>; 2] {
    [draw_entries(), batch_entries()]
}

/// WGSL to put before your own. Every name that it declares starts with `throng_`, `Throng` or `THRONG_`.
///
/// | Name | Is |
/// |---|---|
/// | `ThrongVertex` | The vertex stage's input. You may read its `uv` and its linear `colour` |
/// | `throng_fine_colour(vertex) -> vec4f` | Its `colour` with 10 bits in the place of 8, which dark ones need |
/// | `throng_place_vertex(vertex, instance_index) -> ThrongPlaced` | Morphs, skins and places it |
/// | `ThrongPlaced` | Its `clip` position, its `position` relative to the eye, its `normal`, and its `actor` |
/// | `throng_dressed(actor, base_colour) -> vec3f` | The material's colour with the actor's zone and tint |
/// | `throng_custom(actor) -> vec4f` | What [`set_custom`](crate::ActorMut::set_custom) gave it |
/// | `throng_last_clip(vertex, actor) -> vec4f` | Its clip position in the last frame |
///
/// A `normal` is zero where the mesh is to be shaded flat. Other names may change in any release.
pub fn wgsl() -> String {
    shaders::SKINNING.source.to_owned()
}

/// The same with its two groups at other numbers, for an engine whose own come first. Bind them from [`Draw::buffers`].
pub fn wgsl_in([first, second]: [u32; 2]) -> String {
    let pieces = shaders::SKINNING.source.split("@group(0)");
    let renumbered = pieces.map(|piece| piece.replace("@group(1)", &format!("@group({second})")));
    Vec::from_iter(renumbered).join(&format!("@group({first})"))
}
