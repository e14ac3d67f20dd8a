//! The 16 bytes in which the pose pass reads everything of varying length. An address counts quads.

use bytemuck::Pod;
use glam::{Vec2, Vec4};

pub(crate) type Quad = [u32; 4];

/// A rig, a baked clip or a mask.
pub(crate) type Block = std::sync::Arc<[Quad]>;

#[inline]
pub(crate) fn floats(quad: Quad) -> Vec4 {
    Vec4::from_array(bytemuck::cast(quad))
}

/// Word `index`, counted from a quad.
#[inline]
pub(crate) fn word(quads: &[Quad], at: u32, index: u32) -> u32 {
    quads[(at + index / 4) as usize][index as usize % 4]
}

/// The struct that starts at a quad.
#[inline]
pub(crate) fn read<T: Pod>(quads: &[Quad], at: u32) -> T {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&quads[at as usize..][..size_of::<T>() / size_of::<Quad>()]))
}

/// Appends some values, padded to whole quads, and gives their address.
pub(crate) fn append<T: Pod>(quads: &mut Vec<Quad>, values: &[T]) -> u32 {
    let (at, bytes) = (quads.len(), bytemuck::cast_slice::<T, u8>(values));
    quads.resize(at + bytes.len().div_ceil(size_of::<Quad>()), Quad::default());
    bytemuck::cast_slice_mut(&mut quads[at..])[..bytes.len()].copy_from_slice(bytes);
    at as u32
}

/// `width` bits of a word, from bit `first` up.
#[inline]
pub(crate) fn bits(word: u32, first: u32, width: u32) -> u32 {
    (word >> first) & ((1 << width) - 1)
}

// As WGSL's `pack2x16snorm` and its like.

pub(crate) fn pack_2x16(values: Vec2) -> u32 {
    bytemuck::cast((values.clamp(Vec2::NEG_ONE, Vec2::ONE) * 32767.0 + 0.5).floor().to_array().map(|it| it as i16))
}

#[inline]
pub(crate) fn unpack_2x16(word: u32) -> Vec2 {
    Vec2::from(bytemuck::cast::<_, [i16; 2]>(word).map(f32::from)) / 32767.0
}

#[cfg(feature = "sim")]
#[inline]
pub(crate) fn pack_4x8(values: Vec4) -> u32 {
    bytemuck::cast((values.clamp(Vec4::NEG_ONE, Vec4::ONE) * 127.0 + 0.5).floor().to_array().map(|it| it as i8))
}

#[cfg(feature = "sim")]
#[inline]
pub(crate) fn unpack_4x8(word: u32) -> Vec4 {
    Vec4::from(bytemuck::cast::<_, [i8; 4]>(word).map(f32::from)) / 127.0
}
