//! How fast a clip moves the skin, so that an actor is posed as often as that needs.

use bytemuck::Zeroable;
use glam::Vec3;

use super::Baked;
use crate::pose::affine::Affine;
use crate::pose::ground::Field;
use crate::pose::inputs::PoseInputs;
use crate::pose::record::Actor;
use crate::pose::sample::KindBlocks;
use crate::pose::shape::corners;
use crate::pose::track::{Time, Track, slot_clip};
use crate::pose::walk::pose_actor;

const STEPS_A_SECOND: f32 = 20.0;
const MOST_STEPS: f32 = 256.0;

/// The palette of a clip slot alone, at one of the ends of some equal steps.
pub(crate) fn pose_clip(baked: &Baked, slot: u32, [step, steps]: [u32; 2], palette: &mut [Affine]) {
    let phase = (u64::from(u32::MAX) * u64::from(step) / u64::from(steps)) as u32;
    let actor = &Actor { info: 1 << 8, tracks: [Track { clip: slot, phase, ..Track::REST }; 2], ..Actor::zeroed() };
    let (kind, field) = (KindBlocks { rig: &baked.rig.quads, clips: &baked.clips, masks: &[] }, &Field::default());
    pose_actor(&PoseInputs { now: Time(0), actor, instance: Zeroable::zeroed(), kind, pool: &[], field }, palette);
}

/// How far the fastest point would get in one cycle of a clip slot, at its greatest speed. In model space.
pub(crate) fn sweep(baked: &Baked, slot: u32) -> f32 {
    let (character, rig) = (&baked.character, &baked.rig);
    let seconds = slot_clip(slot).map_or(0.0, |(clip, _)| character.clips[clip].seconds());
    let steps = (seconds * STEPS_A_SECOND).ceil().clamp(4.0, MOST_STEPS) as u32;
    let boxes = character.bindings.iter().zip(&baked.shape.boxes).zip(&rig.binding_entries);
    let points = Vec::from_iter(boxes.filter_map(|((binding, around), &entry)| {
        let to_bind = binding.inverse_bind.inverse();
        Some((entry as usize, corners((*around)?).map(|corner| to_bind.transform_point3(corner))))
    }));
    let mut palettes = [(); 2].map(|()| vec![Affine::zeroed(); rig.palette_len()]);
    let mut longest = 0.0_f32;
    for step in 0..=steps {
        palettes.swap(0, 1);
        pose_clip(baked, slot, [step, steps], &mut palettes[1]);
        let at = |entry: usize| palettes.each_ref().map(|palette| glam::Affine3A::from(palette[entry]));
        let moved = |&(entry, corners): &(usize, [Vec3; 8])| {
            let [before, after] = at(entry);
            corners.map(|corner| before.transform_point3(corner).distance(after.transform_point3(corner)))
        };
        let morphed = |(morph, reach): (usize, &f32)| {
            let (entry, axis) = rig.morph_entry(morph);
            let [before, after] = at(entry as usize).map(|it| it.translation[axis as usize]);
            reach * (after - before).abs()
        };
        if step > 0 {
            let morphs = baked.shape.morph_reach.iter().enumerate().map(morphed);
            longest = points.iter().flat_map(moved).chain(morphs).fold(longest, f32::max);
        }
    }
    (longest * steps as f32).min(1e12)
}
