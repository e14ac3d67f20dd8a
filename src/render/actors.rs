//! Draws a crowd's actors with `shaders/actors.wgsl`, in builds that have just what each material uses.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use super::{RenderOptions, materials};
use crate::crowd::gpu::{bindings, shaders};
use crate::crowd::skinning::{self, Draw};
use crate::crowd::{Crowd, CrowdError};

/// What a pass writes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Output {
    /// The renderer's own targets, with this many shadow maps.
    Colour {
        cascades: usize,
    },
    Depth {
        state: wgpu::DepthStencilState,
        samples: u32,
    },
}

/// Everything else that tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Build {
    two_sided: bool,
    /// Whether the material's colour is that of every vertex of every actor.
    plain: bool,
    /// The values of [`SWITCHES`].
    switches: [bool; 9],
}

const SWITCHES: [&str; 9] =
    ["CUT_OUT", "WIDE", "MORPHS", "DRESSED", "BASE_MAP", "GLOSSY", "FINISH_MAP", "NORMAL_MAP", "EMISSIVE_MAP"];

pub(super) struct ActorDraws {
    module: wgpu::ShaderModule,
    material_layout: wgpu::BindGroupLayout,
    /// For colour, and for depth only.
    layouts: [wgpu::PipelineLayout; 2],
    /// Made when they are first needed.
    pipelines: HashMap<Output, HashMap<Build, wgpu::RenderPipeline>>,
    /// By a kind's owner. An entry is dropped once its kind is.
    materials: HashMap<u32, (Weak<()>, Vec<[wgpu::BindGroup; 2]>)>,
}

impl ActorDraws {
    pub fn new(device: &wgpu::Device, light_layout: &wgpu::BindGroupLayout) -> Self {
        let ([crowd_layout, batch_layout], material_layout) =
            (skinning::bind_group_layouts(device), materials::layout(device));
        let groups = [&crowd_layout, &batch_layout, &material_layout, light_layout];
        Self {
            module: shaders::ACTORS.compile(device),
            layouts: [&groups[..], &groups[..3]].map(|groups| bindings::pipeline_layout(device, groups)),
            material_layout,
            pipelines: HashMap::new(),
            materials: HashMap::new(),
        }
    }

    /// For colour, the light's group is bound. Counts the draws.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        (crowd, view): (&Crowd, usize),
        output: &Output,
        options: &RenderOptions,
    ) -> Result<u32, CrowdError> {
        let (device, shades) = (&crowd.gpu.device, matches!(output, Output::Colour { .. }));
        let (layout, pipelines) =
            (&self.layouts[usize::from(!shades)], self.pipelines.entry(output.clone()).or_default());
        self.materials.retain(|_, (kind, _)| kind.strong_count() > 0);
        let (mut calls, mut bound) = (0, None);
        for draw in crowd.all_draws(view)?.filter(|it| if shades { it.batch().shaded } else { it.batch().depth_only }) {
            let (kind, batch) = (draw.source(), draw.batch());
            let (_, groups) = self.materials.entry(kind.owner).or_insert_with(|| {
                let groups = materials::bind(device, &crowd.gpu.queue, &self.material_layout, &kind.character);
                (Arc::downgrade(&kind.alive), groups)
            });
            if bound.replace(kind.owner) != Some(kind.owner) {
                draw.bind_kind(pass);
            }
            let build = Build::of(&draw, shades, crowd.dressed > 0);
            let compile = || build.compile(device, &self.module, layout, output, options);
            pass.set_pipeline(pipelines.entry(build).or_insert_with(compile));
            pass.set_bind_group(
                2,
                &groups[batch.material][usize::from(kind.geometry.levels[batch.level].painted)],
                &[],
            );
            draw.record_batch(pass);
            calls += 1;
        }
        Ok(calls)
    }
}

impl Build {
    fn of(draw: &Draw, shades: bool, dressed: bool) -> Self {
        let (geometry, material) = (&draw.source().geometry, &draw.source().character.materials[draw.material()]);
        let (cut_out, lit) = (material.alpha_cutoff.is_some(), shades && !material.unlit);
        let finish_map = material.metallic_roughness_texture.is_some();
        let switches = [
            cut_out,
            geometry.wide,
            geometry.morphs,
            dressed,
            (shades || cut_out) && material.base_colour_texture.is_some(),
            lit && (finish_map || material.metallic > 0.0 || material.roughness < 1.0),
            lit && finish_map,
            lit && material.normal_texture.is_some() && !geometry.levels[draw.batch().level].painted,
            lit && material.emissive_texture.is_some(),
        ];
        let plain = shades && !dressed && !draw.batch().coloured;
        Self { two_sided: (material.double_sided && !draw.batch().solid) || geometry.flips, plain, switches }
    }

    fn compile(
        self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        output: &Output,
        options: &RenderOptions,
    ) -> wgpu::RenderPipeline {
        let mut constants: Vec<_> = SWITCHES.into_iter().zip(self.switches.map(f64::from)).collect();
        let [cut_out, ..] = self.switches;
        let (vertex, fragment, targets, depth, samples) = match output {
            Output::Colour { cascades } => {
                constants.extend(options.constants(*cascades));
                let [vertex, fragment] = match options.motion_format {
                    Some(_) => ["place_moving", "shade_moving"],
                    None if self.plain => ["place_plain", "shade_plain"],
                    None => ["place_surface", "shade_surface"],
                };
                (vertex, Some(fragment), options.targets(), options.depth(), options.samples)
            }
            Output::Depth { state, samples } => {
                ("place_outline", cut_out.then_some("cut_outline"), Vec::new(), state.clone(), *samples)
            }
        };
        let compilation_options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("actors"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options(),
                buffers: &[Some(skinning::vertex_layout())],
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (!self.two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(depth),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: compilation_options(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
