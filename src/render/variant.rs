//! Which build of `shaders/draw/actors.wgsl` draws a material.

use super::RenderOptions;
use crate::asset::Material;
use crate::crowd::skinning;
use crate::gpu::{RenderBuild, Tuning, shaders};

/// What a pass writes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    /// The renderer's own targets.
    Colour {
        shadowed: bool,
    },
    Depth {
        state: wgpu::DepthStencilState,
        samples: u32,
    },
}

/// Where a surface's colour can come from. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Colouring {
    /// One material.
    Plain,
    Vertices,
    /// An actor's own colours. It may hide parts too.
    Dressed,
}

impl Colouring {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Vertices, Self::Dressed];
}

/// What a draw's geometry and actors ask of its pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub two_sided: bool,
    /// Whether any vertex is long.
    pub long: bool,
    /// Whether it may draw a painted level, whose normals lean.
    pub leans: bool,
    pub colouring: Colouring,
}

/// With an [`Output`], all that tells one of a renderer's pipelines from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    shape: Shape,
    cut_out: bool,
    blended: bool,
    /// Whether it is blended, on an adapter that can cover some of a pixel's samples.
    per_sample: bool,
    glossy: bool,
    mirrored: bool,
    /// Whether it samples the base colour, the metallic-roughness and the occlusion maps, the normal and the emission.
    maps: [bool; 4],
}

impl Variant {
    pub fn new(material: &Material, mut shape: Shape, output: &Output, tuning: Tuning) -> Self {
        let shades = matches!(output, Output::Colour { .. });
        let (blended, lit) = (material.blended, shades && !material.unlit);
        let cut_out = material.alpha_cutoff.is_some() && !blended;
        let others = [material.metallic_roughness_texture, material.normal_texture, material.emissive_texture];
        let [mut metal_rough, mut normal, mut emissive] = others.map(|texture| lit && texture.is_some());
        let mut base = (shades || cut_out) && material.base_colour_texture.is_some();
        let glossy = lit && (metal_rough || material.metallic > 0.0 || material.roughness < 1.0);
        metal_rough |= lit && material.occlusion_texture.is_some();
        shape.leans |= !shades;
        if !tuning.lean_builds || blended {
            // In the place of a map that it lacks, a material has one that changes nothing.
            (base, [metal_rough, normal, emissive]) =
                (shades || material.has_holes(), [metal_rough || normal || emissive; 3]);
            (shape.long, shape.leans, shape.colouring) = (true, true, Colouring::Dressed);
        } else if !shades && shape.colouring == Colouring::Vertices {
            shape.colouring = Colouring::Plain;
        }
        Self {
            shape,
            cut_out,
            blended,
            per_sample: blended && tuning.shades_samples,
            glossy,
            mirrored: tuning.mirrors_palettes,
            maps: [base, metal_rough, normal, emissive],
        }
    }

    pub fn build(self, output: &Output, options: &RenderOptions) -> RenderBuild {
        let Self { shape, cut_out, blended, per_sample, glossy, maps, .. } = self;
        let Shape { two_sided, long, leans, colouring } = shape;
        let mut placing = vec![("LONG", long.into()), ("DRESSED", (colouring == Colouring::Dressed).into())];
        placing.extend([("LEANS", leans.into()), ("MIRRORED", self.mirrored.into())]);
        let mut shading = vec![("CUT_OUT", cut_out.into()), ("GLOSSY", glossy.into())];
        shading.extend(
            ["BASE_MAP", "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "EMISSIVE_MAP"].into_iter().zip(maps.map(u32::from)),
        );
        let (mut vertex, mut fragment, targets, depth, samples) = match output {
            &Output::Colour { shadowed } => {
                shading.extend(options.constants(shadowed));
                let [vertex, fragment] = match options.motion_format {
                    Some(_) => ["place_moving", "shade_moving"],
                    None if colouring == Colouring::Plain => ["place_plain", "shade_plain"],
                    None => ["place_surface", "shade_surface"],
                };
                (vertex, Some(fragment), options.targets(), options.depth(), options.samples)
            }
            Output::Depth { state, samples } => {
                placing.push(("CUT_OUT", cut_out.into()));
                ("place_outline", cut_out.then_some("cut_outline"), Vec::new(), state.clone(), *samples)
            }
        };
        if blended {
            let per_sample = per_sample && samples > 1;
            let entries = match per_sample {
                true => ["cut_sample", "shade_sample", "shade_sample_moving"],
                false => ["cut_dithered", "shade_dithered", "shade_dithered_moving"],
            };
            (vertex, fragment) = ("place_blended", Some(entries[targets.len()]));
            placing.push(("MOVING", (targets.len() > 1).into()));
            shading.push(("SAMPLES", if per_sample { samples } else { 1 }));
        }
        RenderBuild {
            vertex: shaders::ACTORS.build(vertex, &placing),
            buffer: Some(skinning::vertex_layout()),
            primitive: wgpu::PrimitiveState {
                cull_mode: (!two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth: Some(depth),
            samples,
            fragment: fragment.map(|entry| shaders::ACTORS.build(entry, &shading)),
            targets,
        }
    }
}
