//! The ground on the GPU.

use glam::{UVec2, Vec4};

use crate::gpu::Gpu;
use crate::pose::ground::{Field, GroundPlace, Patch};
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
    pub fn new(gpu: &mut Gpu, field @ &Field { place, size, ref floors, .. }: &Field) -> Self {
        let texture = gpu.create_texture("ground", wgpu::TextureFormat::Rgba32Float, size.to_array());
        let mut quads = floors.as_ref().map_or(vec![Quad::default()], |floors| floors.0.to_vec());
        let width = FLOORS_WIDTH.min(quads.len() as u32);
        quads.resize(quads.len().next_multiple_of(width as usize), Quad::default());
        let floors = gpu.create_texture("floors", wgpu::TextureFormat::Rgba32Uint, [width, quads.len() as u32 / width]);
        gpu.write_texels(&floors, [0, 0], width, &quads);
        let mut terrain = Self { texture, floors, place, size, is_hilly: false, steepest: 0.0 };
        terrain.write(gpu, field.whole(), &field.samples);
        terrain
    }

    /// Sends some patches, or the whole field if that is less.
    pub fn send(&mut self, gpu: &mut Gpu, field: &Field, patches: &[Patch]) {
        if patches.iter().map(|patch| patch.size().element_product() as usize).sum::<usize>() >= field.samples.len() {
            return self.write(gpu, field.whole(), &field.samples);
        }
        for &patch in patches {
            self.write(gpu, patch, &Vec::from_iter(patch.samples().map(|at| field.samples[field.index_of(at)])));
        }
    }

    /// A patch holds the neighbours of the heights that have changed, and so every new slope.
    fn write(&mut self, gpu: &mut Gpu, patch: Patch, samples: &[Vec4]) {
        let width = patch.size().x;
        gpu.write_texels(&self.texture, patch.first.to_array(), width, bytemuck::cast_slice(samples));
        let rise = |samples: &[Vec4], apart: usize| {
            samples.iter().zip(&samples[apart..]).map(|(a, b)| (a.x - b.x).abs()).fold(0.0, f32::max)
        };
        let along_x = samples.chunks(width as usize).map(|row| rise(row, 1)).fold(0.0, f32::max);
        self.steepest = self.steepest.max(along_x.hypot(rise(samples, width as usize)) * self.place.density);
        self.is_hilly |= samples.iter().any(|&sample| sample != Vec4::ZERO);
    }

    pub fn bytes(&self) -> u64 {
        [&self.texture, &self.floors]
            .iter()
            .map(|view| 16 * u64::from(view.texture().width() * view.texture().height()))
            .sum()
    }
}
