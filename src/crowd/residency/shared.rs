//! Bakes the palettes that actors share when they have none of their own. `shaders/select/sharing.wgsl` picks among them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat3};

use crate::bake::splats::speck::{Speck, speck};
use crate::bake::splats::{Splat, Splats};
use crate::bake::sweep::pose_clip;
use crate::crowd::kinds::Kind;
use crate::pose::affine::{Affine, compose};
use crate::pose::track::slot_clip;
use crate::threads;

/// Before each frame's palette: its speck's widening, and its shape.
pub(crate) const SPECK_ENTRIES: usize = 2;
const FRAMES_A_SECOND: f32 = 30.0;
/// A longer clip gets fewer frames a second.
const MOST_STEPS: f32 = 512.0;

/// The number of a clip slot's last frame. Frame 0 is at its start, and this one at its end.
pub(crate) fn last_frame(kind: &Kind, slot: u32) -> u32 {
    let seconds = slot_clip(slot).map_or(0.0, |(clip, _)| kind.character.clips[clip].seconds());
    (seconds * FRAMES_A_SECOND).ceil().min(MOST_STEPS) as u32
}

pub(super) fn entries(kind: &Kind, slot: u32) -> usize {
    (last_frame(kind, slot) as usize + 1) * (kind.rig.palette_len() + SPECK_ENTRIES)
}

/// A clip slot's frames, each a speck and then a palette.
pub(super) fn bake(kind: &Kind, slot: u32) -> Arc<[Affine]> {
    let last = last_frame(kind, slot).max(1);
    let mut palettes = vec![Affine::zeroed(); entries(kind, slot)];
    threads::for_each(
        (0..).zip(palettes.chunks_mut(kind.rig.palette_len() + SPECK_ENTRIES)).collect(),
        |(frame, entries)| {
            let (speck, palette) = entries.split_at_mut(SPECK_ENTRIES);
            pose_clip(kind, slot, [frame, last], palette);
            if let Some(Speck { shape, widening }) =
                kind.mesh.splats.as_ref().map(|splats| speck_of(kind, splats, palette))
            {
                (speck[0].x, speck[1]) = (widening.extend(0.0).extend(0.0), shape.into());
            }
        },
    );
    palettes.into()
}

fn speck_of(kind: &Kind, splats: &Splats, palette: &[Affine]) -> Speck {
    let posed = |splat: &Splat| {
        Affine3A::from(compose(&palette[kind.rig.binding_entries[splat.binding as usize] as usize], &splat.shape))
    };
    let axes = splats.all.last().map_or(Mat3::IDENTITY, |speck| posed(speck).matrix3.into());
    speck(&Vec::from_iter(splats.body().iter().map(posed)), axes)
}
