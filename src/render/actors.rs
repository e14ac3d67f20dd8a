//! Draws a crowd's actors with `shaders/actors.wgsl`: one indirect draw for each material of each kind.

use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::{Arc, Weak};

use super::lighting::SHADOW_FORMAT;
use super::{RenderOptions, materials};
use crate::crowd::Crowd;
use crate::crowd::geometry::Vertex;
use crate::crowd::gpu::{bindings, shaders};
use crate::crowd::kind::Kind;
use crate::crowd::passes::{Command, draw_layout};

/// Everything that tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Build {
    shadow: bool,
    shadowed: bool,
    two_sided: bool,
    cut_out: bool,
    textured: bool,
    wide: bool,
    morphs: bool,
    dressed: bool,
}

pub(super) struct ActorDraws {
    module: wgpu::ShaderModule,
    material_layout: wgpu::BindGroupLayout,
    /// For the colour pass, and for the shadow pass.
    layouts: [wgpu::PipelineLayout; 2],
    /// Made when they are first needed.
    pipelines: HashMap<Build, wgpu::RenderPipeline>,
    /// By a kind's owner. An entry is dropped once its kind is.
    materials: HashMap<(u32, bool), (Weak<()>, Vec<wgpu::BindGroup>)>,
}

impl ActorDraws {
    pub fn new(device: &wgpu::Device, light_layout: &wgpu::BindGroupLayout) -> Self {
        let (crowd_layout, material_layout) = (draw_layout(device), materials::layout(device));
        let groups = [&crowd_layout, &material_layout, light_layout];
        Self {
            module: shaders::ACTORS.compile(device),
            layouts: [&groups[..], &groups[..2]].map(|groups| bindings::pipeline_layout(device, groups)),
            material_layout,
            pipelines: HashMap::new(),
            materials: HashMap::new(),
        }
    }

    /// With no options, it draws into the shadow map. The crowd's and the light's groups are bound. Counts the draws.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        crowd: &Crowd,
        view: usize,
        options: Option<&RenderOptions>,
        shadowed: bool,
    ) -> u32 {
        let (device, tables) = (&crowd.gpu.device, &crowd.passes.buffers.tables);
        self.materials.retain(|_, (kind, _)| kind.strong_count() > 0);
        let mut draws = 0;
        let peopled = |&(number, kind): &(usize, &Kind)| {
            crowd.roster.census.of_kind(number) > 0 && tables.batches(number) == kind.geometry.batches.len()
        };
        for (number, kind) in crowd.kinds.iter().enumerate().filter(peopled) {
            let geometry = &kind.geometry;
            let (_, groups) = self.materials.entry((kind.owner, geometry.coarsened)).or_insert_with(|| {
                let groups = materials::bind(device, &crowd.gpu.queue, &self.material_layout, kind, number);
                (Arc::downgrade(&geometry.alive), groups)
            });
            pass.set_vertex_buffer(0, geometry.vertices.slice(..));
            pass.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (index, (batch, group)) in geometry.batches.iter().zip(&*groups).enumerate() {
                let suits = if options.is_some() { batch.shaded } else { batch.depth_only };
                if !suits || batch.level > 0 && crowd.lod.mesh_error == 0.0 {
                    continue;
                }
                let material = &kind.character.materials[batch.material];
                let build = Build {
                    shadow: options.is_none(),
                    shadowed,
                    two_sided: material.double_sided || geometry.flips,
                    cut_out: material.alpha_cutoff.is_some(),
                    textured: material.base_colour_texture.is_some(),
                    wide: geometry.wide,
                    morphs: geometry.morphs,
                    dressed: crowd.dressed > 0,
                };
                let compile = || build.compile(device, &self.module, &self.layouts[usize::from(build.shadow)], options);
                pass.set_pipeline(self.pipelines.entry(build).or_insert_with(compile));
                pass.set_bind_group(1, group, &[]);
                let command = tables.draw_command(view, number, index) * size_of::<Command>();
                pass.draw_indexed_indirect(&tables.commands.buffer, command as u64);
                draws += 1;
            }
        }
        draws as u32
    }
}

impl Build {
    fn compile(
        self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        options: Option<&RenderOptions>,
    ) -> wgpu::RenderPipeline {
        let constants = [
            ("CUT_OUT", self.cut_out),
            ("TEXTURED", self.textured),
            ("WIDE", self.wide),
            ("MORPHS", self.morphs),
            ("DRESSED", self.dressed),
            ("SHADOWED", self.shadowed),
            ("ENCODE_SRGB", options.is_some_and(RenderOptions::encodes_srgb)),
        ];
        let constants = constants.map(|(name, set)| (name, f64::from(set)));
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let targets: Vec<_> = options.iter().map(|options| Some(options.colour_format.into())).collect();
        let fragment = wgpu::FragmentState {
            module,
            entry_point: Some(if self.shadow { "cut_surface" } else { "shade_surface" }),
            compilation_options: compilation_options.clone(),
            targets: &targets,
        };
        let shadow_depth = wgpu::DepthStencilState {
            format: SHADOW_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { constant: 0, slope_scale: 1.5, clamp: 0.0 },
        };
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &attributes(),
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("actors"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place_vertex"),
                compilation_options,
                buffers: &[Some(buffer)],
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (!self.two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(options.map_or(shadow_depth, RenderOptions::depth)),
            multisample: options.map(RenderOptions::multisample).unwrap_or_default(),
            fragment: (!self.shadow || self.cut_out).then_some(fragment),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// In the order of the shader's locations.
fn attributes() -> Vec<wgpu::VertexAttribute> {
    use wgpu::VertexFormat::{Float32x2, Float32x3, Snorm16x4, Uint16x4, Uint32, Uint32x2, Unorm16x4};
    let fields = [
        (Float32x3, offset_of!(Vertex, position)),
        (Uint32, offset_of!(Vertex, part)),
        (Uint16x4, offset_of!(Vertex, entries)),
        (Uint16x4, offset_of!(Vertex, entries) + 8),
        (Unorm16x4, offset_of!(Vertex, weights)),
        (Unorm16x4, offset_of!(Vertex, weights) + 8),
        (Snorm16x4, offset_of!(Vertex, normal)),
        (Unorm16x4, offset_of!(Vertex, colour)),
        (Float32x2, offset_of!(Vertex, uv)),
        (Uint32x2, offset_of!(Vertex, deltas)),
    ];
    let attribute =
        |(shader_location, (format, offset))| wgpu::VertexAttribute { format, offset: offset as u64, shader_location };
    (0..).zip(fields).map(attribute).collect()
}
