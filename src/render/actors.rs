//! Draws a crowd's actors with `shaders/draw/actors.wgsl`, and then its far field.

use std::collections::{HashMap, HashSet};

use super::far::FarDraws;
use super::variant::{Colouring, Output, Shape, Variant};
use super::{RenderOptions, materials};
use crate::bake::mesh::Purpose;
use crate::crowd::draw::DrawLists;
use crate::crowd::passes::mirror_layout;
use crate::crowd::residency::meshes::{Meshes, batch_layout};
use crate::error::CrowdError;
use crate::gpu::{Pipelines, RenderPipeline, bindings};

#[derive(Clone)]
pub(super) struct ActorDraws {
    options: RenderOptions,
    far: FarDraws,
    /// For colour, and for depth only.
    layouts: [wgpu::PipelineLayout; 2],
    /// These keys are quicker to make than those of the crowd's cache.
    pipelines: HashMap<(Output, Variant), RenderPipeline>,
    /// All that it has been warmed up for.
    pub outputs: HashSet<Output>,
}

impl ActorDraws {
    pub fn new(device: &wgpu::Device, light_layout: &wgpu::BindGroupLayout, options: &RenderOptions) -> Self {
        let groups = [&mirror_layout(device), &batch_layout(device), &materials::layout(device), light_layout];
        Self {
            options: options.clone(),
            far: FarDraws::new(device, light_layout),
            layouts: [&groups[..], &groups[..3]].map(|groups| bindings::pipeline_layout(device, groups)),
            pipelines: HashMap::new(),
            outputs: HashSet::new(),
        }
    }

    /// Uploads some kinds' textures, and builds every pipeline that they can come to need for some outputs.
    pub fn warm_up(&mut self, cache: &Pipelines, kinds: &[Meshes], outputs: &[Output]) {
        self.outputs.extend(outputs.iter().cloned());
        let mut wanted = HashSet::new();
        for kind in kinds {
            for batch in &kind.packed.draws.batches {
                for output in outputs {
                    let variant = |colouring| variant(cache, kind, (batch.material, batch.solid, colouring), output);
                    wanted.extend(Colouring::ALL.map(|colouring| (output.clone(), variant(colouring))));
                }
            }
        }
        let wanted = Vec::from_iter(wanted.into_iter().filter(|key| !self.pipelines.contains_key(key)));
        let textures_and_far_field = || {
            kinds.iter().for_each(|kind| _ = materials::groups_of(cache, kind));
            cache.for_all(outputs, |output| self.far.pipeline(cache, output, &self.options))
        };
        let (built, _) = cache.both(|| cache.for_all(&wanted, |key| self.build(cache, key)), textures_and_far_field);
        self.pipelines.extend(wanted.into_iter().zip(built));
    }

    /// For colour, the light's group is bound. Counts the draw calls.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        (crowd, view): (DrawLists, usize),
        output: &Output,
    ) -> Result<u32, CrowdError> {
        let purpose = match output {
            Output::Colour { .. } if !crowd.passes.is_dressed && crowd.gpu.pipelines.tuning().lean_builds => {
                Purpose::Plainness
            }
            Output::Colour { .. } => Purpose::Shading,
            Output::Depth { .. } => Purpose::Depth,
        };
        let (cache, mut calls, mut bound) = (&crowd.gpu.pipelines, 0, None);
        for draw in crowd.draws(view, purpose)? {
            let (kind, batch) = (draw.source(), draw.batch());
            if bound.replace(kind.owner) != Some(kind.owner) {
                crowd.bind_mirrored_view(pass, view);
                draw.bind_meshes(pass);
            }
            let colouring = match crowd.passes.is_dressed {
                false if batch.plain => Colouring::Plain,
                false => Colouring::Vertices,
                true => Colouring::Dressed,
            };
            let key = (output.clone(), variant(cache, kind, (batch.material, batch.solid, colouring), output));
            if !self.pipelines.contains_key(&key) {
                self.pipelines.insert(key.clone(), self.build(cache, &key));
            }
            pass.set_pipeline(&self.pipelines[&key]);
            pass.set_bind_group(
                2,
                &materials::groups_of(cache, kind)[batch.material][usize::from(batch.averaged)],
                &[],
            );
            draw.record_batch(pass);
            calls += 1;
        }
        Ok(calls + self.far.draw(pass, (crowd, view), output, &self.options))
    }

    fn build(&self, cache: &Pipelines, (output, variant): &(Output, Variant)) -> RenderPipeline {
        let layout = &self.layouts[usize::from(matches!(output, Output::Depth { .. }))];
        cache.render(&variant.build(output, &self.options), layout)
    }
}

/// For a material's triangles that are solid, or for those that aren't.
fn variant(
    cache: &Pipelines,
    kind: &Meshes,
    (material, solid, colouring): (usize, bool, Colouring),
    output: &Output,
) -> Variant {
    let material = &kind.packed.materials[material];
    let two_sided = (material.double_sided && !solid) || kind.flips;
    let shape = Shape { two_sided, long: kind.packed.long, leans: !solid, colouring };
    Variant::new(material, shape, output, cache.tuning())
}
