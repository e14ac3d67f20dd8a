//! An array on the host and its copy on the GPU.

use bytemuck::Pod;

use super::{Gpu, Growing};
use crate::pose::quad::Quad;

/// Up to this many changed elements are written one by one.
const FEW: usize = 8;
/// Past this many quads, a scatter needs too many workgroups, and saves little.
const MOST_SCATTERED: usize = 1 << 21;

/// Elements are whole quads. Changes wait for [`Self::flush`].
pub(crate) struct Mirror<T> {
    values: Vec<T>,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    pub gpu: Growing,
}

impl<T: Pod> Mirror<T> {
    pub fn new(device: &wgpu::Device, label: &'static str) -> Self {
        Self { values: Vec::new(), changed: Vec::new(), is_changed: Vec::new(), gpu: Growing::storage(device, label) }
    }

    /// An element to change. The array grows with zeros to hold it.
    #[inline]
    pub fn edit(&mut self, index: u32) -> &mut T {
        let at = index as usize;
        if at >= self.values.len() {
            self.grow(at + 1);
        }
        if !std::mem::replace(&mut self.is_changed[at], true) {
            self.changed.push(index);
        }
        &mut self.values[at]
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.values.resize(length, T::zeroed());
        self.is_changed.resize(length, false);
        self.changed.reserve(length - self.changed.len());
    }

    /// Uploads it all to another device, which it fits.
    pub fn move_to(&mut self, gpu: &mut Gpu) {
        self.gpu = Growing::storage(&gpu.device, self.gpu.label);
        self.gpu.reserve(gpu, size_of_val(self.values.as_slice()));
        gpu.write(&self.gpu.buffer, 0, &self.values);
    }

    /// Uploads what has changed, in a few writes at most.
    pub fn flush(&mut self, gpu: &mut Gpu) {
        let (Some(&first), Some(&last)) = (self.changed.iter().min(), self.changed.iter().max()) else { return };
        let span = first as usize..last as usize + 1;
        let quads = size_of::<T>() / size_of::<Quad>();
        if self.gpu.reserve(gpu, size_of_val(self.values.as_slice())) {
            gpu.write(&self.gpu.buffer, 0, &self.values);
        } else if span.len() <= 2 * self.changed.len() || quads * self.changed.len() > MOST_SCATTERED {
            gpu.write(&self.gpu.buffer, span.start, &self.values[span]);
        } else if self.changed.len() <= FEW {
            for &index in &self.changed {
                gpu.write(&self.gpu.buffer, index as usize, &self.values[index as usize..][..1]);
            }
        } else {
            let quads = quads as u32;
            let places: Vec<u32> = self.changed.iter().flat_map(|&index| index * quads..(index + 1) * quads).collect();
            let changes: Vec<Quad> = {
                let all: &[Quad] = bytemuck::cast_slice(&self.values);
                places.iter().map(|&place| all[place as usize]).collect()
            };
            gpu.scatter(&self.gpu.buffer, &places, &changes);
        }
        for index in self.changed.drain(..) {
            self.is_changed[index as usize] = false;
        }
    }
}

impl<T> std::ops::Deref for Mirror<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}
