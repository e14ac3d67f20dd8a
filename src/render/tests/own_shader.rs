//! What a caller's own shader and calls get.

use glam::DVec3;

use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::slider;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::filled_buffer;
use crate::render::targets::{download, target};
use crate::{Placement, View, skinning};

const SHADER: &str = "
@group(0) @binding(0) var<storage> first: f32;
@group(0) @binding(1) var<storage> second: f32;
@group(0) @binding(2) var<storage> third: f32;
struct Out { @builtin(position) clip: vec4f, @location(0) colour: vec4f }
@vertex fn vertex(vertex: ThrongVertex, @builtin(instance_index) index: u32) -> Out {
    let placed = throng_place_vertex(vertex, index);
    return Out(placed.clip, throng_custom(placed.actor) * first * second * third);
}
@fragment fn fragment(in: Out) -> @location(0) vec4f { return in.colour; }";

#[test]
fn it_has_three_storage_buffers_any_groups_and_each_actors_floats_within_the_default_limits() {
    for mut stage in Stage::each() {
        let (device, queue) = stage.gpu.clone();
        let kind = stage.crowd.add_character(&slider()).unwrap();
        // The last is past the end of the texture that the floats are in.
        let mut places = vec![Placement::at(DVec3::Z * 9.0); 5000];
        [(0, -0.5), (1, 0.0), (4999, 0.5)].into_iter().for_each(|(slot, x)| places[slot] = Placement::at(DVec3::X * x));
        let actors = stage.crowd.spawn_many(kind, &places).unwrap();
        stage.crowd.actor(actors[0]).unwrap().set_custom([0.1, 0.2, 0.3, 0.4]).unwrap();
        stage.crowd.actor(actors[1]).unwrap().set_custom([0.4; 4]).unwrap();
        stage.update(0.0);
        stage.crowd.despawn(actors[1]).unwrap();
        stage.crowd.spawn(kind, places[1]).unwrap();

        let source = wgpu::ShaderSource::Wgsl((skinning::wgsl_in([2, 1]) + SHADER).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let own = bindings::layout(&device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[Slot::Read; 3]);
        let [view, batch] = skinning::bind_group_entries().map(|entries| bindings::layout_with(&device, &entries));
        let (format, defaults) = (wgpu::TextureFormat::Rgba8Unorm, wgpu::PipelineCompilationOptions::default);
        let (buffers, targets) = (&[Some(skinning::vertex_layout())], &[Some(format.into())]);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&bindings::pipeline_layout(&device, &[&own, &batch, &view])),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: defaults(), buffers },
            fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: defaults(), targets }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let factors =
            [0.5_f32, 1.0, 4.0].map(|it| filled_buffer(&device, "", wgpu::BufferUsages::STORAGE, &it.to_le_bytes()));

        let (mut encoder, picture) =
            (device.create_command_encoder(&Default::default()), target(&device, format, [64; 2], 1));
        stage
            .crowd
            .update(&mut encoder, 0.0, &[View::perspective(DVec3::Z * 2.0, DVec3::ZERO, 1.0, [64; 2], 0.1)])
            .unwrap();
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLUE), store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: &picture, depth_slice: None, resolve_target: None, ops })];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &bindings::group(&device, &own, factors.iter().map(wgpu::Buffer::as_entire_binding)),
            &[],
        );
        for buffers in stage.crowd.draws(0).unwrap().map(|draw| draw.buffers()) {
            [2, 1]
                .into_iter()
                .zip(buffers.groups)
                .for_each(|(index, (group, at))| pass.set_bind_group(index, group, &[at]));
            pass.set_vertex_buffer(0, buffers.vertices.slice(..));
            pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.multi_draw_indexed_indirect(buffers.indirect, buffers.offset, buffers.count);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        let image = download(&device, &queue, &picture).unwrap();
        assert_eq!(
            [17, 32, 47].map(|x| image.get_pixel(x, 32).0),
            [[51, 102, 153, 204], [0; 4], [0; 4]],
            "{}",
            stage.name
        );
    }
}
