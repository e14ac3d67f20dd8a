//! An array that knows which of its elements the GPU has yet to get.

use bytemuck::Pod;

use crate::pose::quad::Quad;

/// Elements are whole quads.
pub(crate) struct Tracked<T> {
    values: Vec<T>,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Self { values: Vec::new(), changed: Vec::new(), is_changed: Vec::new() }
    }
}

impl<T: Pod> Tracked<T> {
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

    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// Hands over the elements and the indices of those that have changed, which then count as sent.
    pub fn send(&mut self, upload: impl FnOnce(&[T], &[u32])) {
        upload(&self.values, &self.changed);
        self.changed.drain(..).for_each(|index| self.is_changed[index as usize] = false);
    }
}

/// As an array of words, four to a quad.
impl Tracked<Quad> {
    /// 0 past the end.
    #[inline]
    pub fn word(&self, index: u32) -> u32 {
        self.values.get(index as usize / 4).map_or(0, |quad| quad[index as usize % 4])
    }

    pub fn set_word(&mut self, index: u32, word: u32) {
        self.edit(index / 4)[index as usize % 4] = word;
    }
}

impl<T> std::ops::Deref for Tracked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}
