//! The crowd's pipelines, for each of Bevy's passes.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::prepass::prepass_target_descriptors;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{
    MeshAttributeCompressionFlags, MeshVertexBufferLayout, MeshVertexBufferLayoutRef, VertexBufferLayout,
};
use bevy::pbr::{MeshPipeline, MeshPipelineKey, PrepassPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, CachedRenderPipelineId, FragmentState, PipelineCache, RenderPipelineDescriptor,
    SpecializedMeshPipeline, SpecializedMeshPipelineError, VertexState,
};
use bevy::render::{GpuResourceAppExt, RenderApp};
use bevy::shader::ShaderDefVal;
use throng::{skinning, wgpu};

use super::SKINNING_GROUPS;
use super::upload::{self, Features};

/// With the camera's settings, as Bevy's own meshes are specialised for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Main(MeshPipelineKey),
    Prepass(MeshPipelineKey),
    Shadow,
}

#[derive(Resource)]
struct Shaders {
    vertex: Handle<Shader>,
    lit: Handle<Shader>,
    prepass: Handle<Shader>,
    /// These are only imported.
    _modules: [Handle<Shader>; 3],
}

#[derive(Resource, Default)]
pub(super) struct Pipelines(HashMap<(Pass, Features), Option<CachedRenderPipelineId>>);

impl Pipelines {
    pub fn get(&self, pass: Pass, features: Features) -> Option<CachedRenderPipelineId> {
        *self.0.get(&(pass, features))?
    }
}

pub(super) fn build(app: &mut App) {
    let mut assets = app.world_mut().resource_mut::<Assets<Shader>>();
    let mut add = |name: &str, source: &str| {
        assets.add(Shader::from_wesl(source.to_owned(), format!("embedded://throng_bevy/{name}.wesl")))
    };
    let shaders = Shaders {
        _modules: [
            add("skinning", &skinning::wgsl_in(SKINNING_GROUPS)),
            add("surface", include_str!("../../shaders/surface.wesl")),
            add("material", include_str!("../../shaders/material.wesl")),
        ],
        vertex: add("vertex", include_str!("../../shaders/vertex.wesl")),
        lit: add("lit", include_str!("../../shaders/lit.wesl")),
        prepass: add("prepass", include_str!("../../shaders/prepass.wesl")),
    };
    app.sub_app_mut(RenderApp).insert_resource(shaders).init_gpu_resource::<Pipelines>();
}

#[derive(SystemParam)]
pub(super) struct Specializer<'w> {
    pipelines: ResMut<'w, Pipelines>,
    cache: Res<'w, PipelineCache>,
    shaders: Res<'w, Shaders>,
    meshes: Res<'w, MeshPipeline>,
    prepass: Res<'w, PrepassPipeline>,
}

impl Specializer<'_> {
    /// Bevy compiles it, in the background unless it is told otherwise.
    pub fn request(&mut self, pass: Pass, features: Features) {
        if !self.pipelines.0.contains_key(&(pass, features)) {
            let descriptor = self.describe(pass, features).inspect_err(|error| error!("the crowd's pipeline: {error}"));
            let id = descriptor.ok().map(|descriptor| self.cache.queue_render_pipeline(descriptor));
            self.pipelines.0.insert((pass, features), id);
        }
    }

    fn describe(
        &self,
        pass: Pass,
        features: Features,
    ) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let (mut descriptor, view) = match pass {
            Pass::Main(view) => (self.lit(view)?, view),
            Pass::Prepass(view) => (self.depth_first(view, features), view),
            Pass::Shadow => (self.depth_first(MeshPipelineKey::NONE, features), MeshPipelineKey::NONE),
        };
        let mut defs = std::mem::take(&mut descriptor.vertex.shader_defs);
        defs.extend(material_defs(features));
        defs.push(ShaderDefVal::Bool("THRONG_SHADOW".into(), pass == Pass::Shadow));
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.clone_from(&defs));

        let vertex = skinning::vertex_layout();
        let (array_stride, step_mode, attributes) = (vertex.array_stride, vertex.step_mode, vertex.attributes.to_vec());
        let buffers = vec![VertexBufferLayout { array_stride, step_mode, attributes }];
        descriptor.vertex =
            VertexState { shader: self.shaders.vertex.clone(), shader_defs: defs, buffers, ..default() };
        let own = skinning::bind_group_entries().into_iter().chain([upload::layout_entries()]);
        descriptor.layout.extend(own.map(|entries| BindGroupLayoutDescriptor::new("throng", &entries)));
        let is_mirrored = view.contains(MeshPipelineKey::INVERT_CULLING);
        descriptor.primitive = wgpu::PrimitiveState {
            cull_mode: (!features.is_two_sided).then_some(wgpu::Face::Back),
            front_face: if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            ..default()
        };
        Ok(RenderPipelineDescriptor { label: Some("throng".into()), ..descriptor })
    }

    /// It starts as the pipeline of an empty mesh, for the view's bindings, targets and shader definitions.
    fn lit(&self, view: MeshPipelineKey) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let empty = MeshVertexBufferLayoutRef(Arc::new(MeshVertexBufferLayout::new(
            Vec::new(),
            default(),
            MeshAttributeCompressionFlags::empty(),
        )));
        let mut descriptor = self.meshes.specialize(view, &empty)?;
        descriptor.layout.truncate(SKINNING_GROUPS[0] as usize);
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader = self.shaders.lit.clone());
        Ok(descriptor)
    }

    /// A prepass, or a shadow map, which is one with only depth.
    fn depth_first(&self, view: MeshPipelineKey, features: Features) -> RenderPipelineDescriptor {
        let [normals, motion, jitter] =
            [MeshPipelineKey::NORMAL_PREPASS, MeshPipelineKey::MOTION_VECTOR_PREPASS, MeshPipelineKey::TEMPORAL_JITTER]
                .map(|flag| view.contains(flag));
        let defs = [("THRONG_NORMALS", normals), ("THRONG_MOTION", motion), ("TEMPORAL_JITTER", jitter)];
        let targets = if normals || motion { prepass_target_descriptors(normals, motion, false) } else { Vec::new() };
        let has_fragment = !targets.is_empty() || features.is_cut_out || features.is_blended;
        RenderPipelineDescriptor {
            layout: vec![self.prepass.view_layout_no_motion_vectors.clone(), self.prepass.empty_layout.clone()],
            vertex: VertexState { shader_defs: defs.map(def).to_vec(), ..default() },
            fragment: has_fragment.then(|| FragmentState {
                shader: self.shaders.prepass.clone(),
                targets,
                ..default()
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: wgpu::MultisampleState { count: view.msaa_samples(), ..default() },
            ..default()
        }
    }
}

fn material_defs(features: Features) -> impl Iterator<Item = ShaderDefVal> {
    let maps =
        ["THRONG_BASE_MAP", "THRONG_EMISSIVE_MAP", "THRONG_METAL_MAP", "THRONG_OCCLUSION_MAP", "THRONG_NORMAL_MAP"];
    let Features { is_cut_out, is_blended, is_unlit, .. } = features;
    let others = [("THRONG_CUT_OUT", is_cut_out), ("THRONG_BLENDED", is_blended), ("THRONG_UNLIT", is_unlit)];
    maps.into_iter().zip(features.maps).chain(others).map(def)
}

fn def((name, holds): (&'static str, bool)) -> ShaderDefVal {
    ShaderDefVal::Bool(name.into(), holds)
}
