//! Puts the crowd into the main pass, the prepass and the shadow maps.

use bevy::core_pipeline::core_3d::{Opaque3d, Opaque3dBatchSetKey, Opaque3dBinKey};
use bevy::core_pipeline::prepass::{Opaque3dPrepass, OpaqueNoLightmap3dBatchSetKey, OpaqueNoLightmap3dBinKey};
use bevy::pbr::{MeshViewBindGroup, PrepassViewBindGroup, Shadow, ShadowBatchSetKey, ShadowBinKey, ViewKeyCache};
use bevy::prelude::*;
use bevy::render::render_phase::{
    BinnedPhaseItem, BinnedRenderPhaseType, Draw, DrawError, DrawFunctionId, DrawFunctions, TrackedRenderPass,
    ViewBinnedRenderPhases,
};
use bevy::render::render_resource::{CachedRenderPipelineId, PipelineCache};
use bevy::render::view::{ExtractedView, RetainedViewEntity, ViewUniformOffset};
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use super::draws::{Counter, Draws};
use super::pipelines::{Pass, Pipelines, Specializer};

/// The crowd's item binds its own pipelines, so its keys never change.
const NO_PIPELINE: CachedRenderPipelineId = CachedRenderPipelineId::INVALID;

trait Phase: BinnedPhaseItem {
    fn pass(view: &RetainedViewEntity, keys: &ViewKeyCache) -> Option<Pass>;
    fn keys(draw_function: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey);
}

impl Phase for Opaque3d {
    fn pass(view: &RetainedViewEntity, keys: &ViewKeyCache) -> Option<Pass> {
        keys.get(view).copied().map(Pass::Main)
    }

    fn keys(draw_function: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey) {
        let (material_bind_group_index, slabs, lightmap_slab) = default();
        let set = Opaque3dBatchSetKey {
            pipeline: NO_PIPELINE,
            draw_function,
            material_bind_group_index,
            slabs,
            lightmap_slab,
        };
        (set, Opaque3dBinKey { asset_id: AssetId::<Mesh>::default().untyped() })
    }
}

impl Phase for Opaque3dPrepass {
    fn pass(view: &RetainedViewEntity, keys: &ViewKeyCache) -> Option<Pass> {
        keys.get(view).copied().map(Pass::Prepass)
    }

    fn keys(draw_function: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey) {
        let (material_bind_group_index, slabs) = default();
        let set =
            OpaqueNoLightmap3dBatchSetKey { pipeline: NO_PIPELINE, draw_function, material_bind_group_index, slabs };
        (set, OpaqueNoLightmap3dBinKey { asset_id: AssetId::<Mesh>::default().untyped() })
    }
}

impl Phase for Shadow {
    fn pass(_: &RetainedViewEntity, _: &ViewKeyCache) -> Option<Pass> {
        Some(Pass::Shadow)
    }

    fn keys(draw_function: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey) {
        let (material_bind_group_index, slabs) = default();
        let set = ShadowBatchSetKey { pipeline: NO_PIPELINE, draw_function, material_bind_group_index, slabs };
        (set, ShadowBinKey { asset_id: AssetId::<Mesh>::default().untyped() })
    }
}

pub(super) fn build(app: &mut App) {
    app.sub_app_mut(RenderApp).init_gpu_resource::<Counter>();
    add::<Opaque3d>(app.sub_app_mut(RenderApp));
    add::<Opaque3dPrepass>(app.sub_app_mut(RenderApp));
    add::<Shadow>(app.sub_app_mut(RenderApp));
}

fn add<P: Phase>(app: &mut SubApp) {
    if let Some(functions) = app.world().get_resource::<DrawFunctions<P>>() {
        functions.write().add(DrawCrowd);
        app.add_systems(Render, queue::<P>.in_set(RenderSystems::QueueMeshes));
    }
}

/// Bevy keeps an item from frame to frame, and one that is added again is still there once.
fn queue<P: Phase>(
    mut phases: ResMut<ViewBinnedRenderPhases<P>>,
    functions: Res<DrawFunctions<P>>,
    (draws, keys): (Res<Draws>, Res<ViewKeyCache>),
    mut specializer: Specializer,
) {
    for view in draws.views.keys() {
        let (Some(phase), Some(pass)) = (phases.get_mut(view), P::pass(view, &keys)) else { continue };
        draws.of(view).iter().for_each(|call| specializer.request(pass, call.features()));
        let (set, bin) = P::keys(functions.read().id::<DrawCrowd>());
        let nobody = (Entity::PLACEHOLDER, Entity::PLACEHOLDER.into());
        phase.add(set, bin, nobody, default(), BinnedRenderPhaseType::NonMesh);
    }
}

struct DrawCrowd;

impl<P: Phase> Draw<P> for DrawCrowd {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        _: &P,
    ) -> Result<(), DrawError> {
        let retained = &world.get::<ExtractedView>(view).ok_or(DrawError::ViewEntityNotFound)?.retained_view_entity;
        let Some(purpose) = P::pass(retained, world.resource()) else { return Ok(()) };
        if bind_view(world, pass, view, purpose).is_none() {
            return Ok(());
        }
        let (pipelines, cache) = (world.resource::<Pipelines>(), world.resource::<PipelineCache>());
        for call in world.resource::<Draws>().of(retained) {
            // One that is still being compiled draws nothing, as with Bevy's meshes.
            if let Some(pipeline) = pipelines.get(purpose, call.features()).and_then(|id| cache.get_render_pipeline(id))
            {
                pass.set_render_pipeline(pipeline);
                call.record(pass.wgpu_pass(), world.resource());
            }
        }
        Ok(())
    }
}

fn bind_view<'w>(world: &'w World, pass: &mut TrackedRenderPass<'w>, view: Entity, purpose: Pass) -> Option<()> {
    if let Pass::Main(_) = purpose {
        let groups = world.get::<MeshViewBindGroup>(view)?;
        pass.set_bind_group(0, &groups.main, &groups.main_offsets);
        pass.set_bind_group(1, &groups.binding_array, &[]);
    } else {
        let groups = world.resource::<PrepassViewBindGroup>();
        pass.set_bind_group(0, groups.no_motion_vectors.as_ref()?, &[world.get::<ViewUniformOffset>(view)?.offset]);
        pass.set_bind_group(1, &groups.empty_bind_group, &[]);
    }
    Some(())
}
