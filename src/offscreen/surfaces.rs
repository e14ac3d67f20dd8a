//! Who and what is at each pixel of a frame that has been drawn.

use glam::{Vec2, Vec3, Vec4};

use super::device::{DeviceError, Gpu};
use crate::error::CrowdError;
use crate::gpu::readback::elements;
use crate::render::surfaces::{FORMAT, draw, layout};
use crate::render::targets::{download_bytes, target};
use crate::{Crowd, RenderOptions};

/// What shows at the middle of a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    /// [`ActorId::index`](crate::ActorId::index).
    pub actor: usize,
    pub normal: Vec3,
    pub depth: f32,
    /// In widths and heights of the picture.
    pub motion: Vec2,
}

pub(crate) struct SurfaceTargets {
    colours: [wgpu::TextureView; 2],
    depth: wgpu::TextureView,
    layout: wgpu::PipelineLayout,
}

impl SurfaceTargets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, CrowdError> {
        let (pixels, limit) =
            (size[0].next_multiple_of(16) as usize * size[1] as usize, gpu.device.limits().max_buffer_size);
        CrowdError::check_room::<Vec4>("pixels of a pass", pixels, limit)?;
        let depth = target(&gpu.device, RenderOptions::new(FORMAT).depth_format, size, 1);
        Ok(Self { colours: [(); 2].map(|()| target(&gpu.device, FORMAT, size, 1)), depth, layout: layout(&gpu.device) })
    }

    /// For the first view of the crowd's last update.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, crowd: &Crowd) -> Result<(), CrowdError> {
        let ops = wgpu::Operations::default();
        let attach =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("surfaces"),
            color_attachments: &self.colours.each_ref().map(attach),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        draw(&mut pass, (crowd.lists(), 0), &self.layout)
    }

    /// Row after row, once that has been submitted.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<Option<Surface>>, DeviceError> {
        let bytes = self.colours.each_ref().map(|target| download_bytes(&gpu.device, &gpu.queue, target));
        gpu.check()?;
        let [Some(shapes), Some(subjects)] = bytes else { return Err(gpu.failure("the passes can't be read back")) };
        let surface = |(shape, [x, y, actor, _]): (Vec4, [u32; 4])| {
            let (actor, motion) = (actor.checked_sub(1)? as usize, Vec2::from([x, y].map(f32::from_bits)));
            Some(Surface { actor, normal: shape.truncate(), depth: shape.w, motion })
        };
        Ok(elements(&shapes).zip(elements(&subjects)).map(surface).collect())
    }
}
