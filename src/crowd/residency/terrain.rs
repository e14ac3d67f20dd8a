//! The ground on the GPU.

use glam::{UVec2, Vec4};

use crate::gpu::Gpu;
use crate::pose::ground::{Field, GroundPlace};
use crate::pose::quad::Quad;

/// Texels in a row of the floors' texture.
pub(crate) const FLOORS_WIDTH: u32 = 4096;

pub(crate) struct Terrain {
    pub texture: wgpu::TextureView,
    pub floors: wgpu::TextureView,
    pub place: GroundPlace,
    pub size: UVec2,
    /// Whether it is anything but level, at a height of 0.
    pub is_hilly: bool,
    /// No slope is greater.
    pub steepest: f32,
}

impl Terrain {
    pub fn new(gpu: &mut Gpu, &Field { place, size, ref samples, ref floors }: &Field) -> Self {
        let texture = gpu.create_texture("ground", wgpu::TextureFormat::Rgba32Float, size.to_array());
        gpu.write_texels(&texture, [0, 0], size.x, bytemuck::cast_slice(samples));
        let rise = |samples: &[Vec4], apart: usize| {
            samples.iter().zip(&samples[apart..]).map(|(a, b)| (a.x - b.x).abs()).fold(0.0, f32::max)
        };
        let along_x = samples.chunks(size.x as usize).map(|row| rise(row, 1)).fold(0.0, f32::max);
        let steepest = along_x.hypot(rise(samples, size.x as usize)) * place.density;
        let mut quads = floors.as_ref().map_or(vec![Quad::default()], |floors| floors.0.to_vec());
        let width = FLOORS_WIDTH.min(quads.len() as u32);
        quads.resize(quads.len().next_multiple_of(width as usize), Quad::default());
        let floors = gpu.create_texture("floors", wgpu::TextureFormat::Rgba32Uint, [width, quads.len() as u32 / width]);
        gpu.write_texels(&floors, [0, 0], width, &quads);
        Self { texture, floors, place, size, is_hilly: samples[..] != [Vec4::ZERO], steepest }
    }

    pub fn bytes(&self) -> u64 {
        [&self.texture, &self.floors]
            .iter()
            .map(|view| 16 * u64::from(view.texture().width() * view.texture().height()))
            .sum()
    }
}
