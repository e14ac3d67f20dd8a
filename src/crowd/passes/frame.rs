//! What the passes are told of one update.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec3};

use super::sort::{Division, RUNS};
use super::tables::Tables;
use crate::crowd::actors::Actors;
use crate::crowd::limits::VIEWS;
use crate::crowd::lists::{POSE_LISTS, WORKGROUP, draw_list, tally_of};
use crate::crowd::lod::Lod;
use crate::crowd::residency::{Residency, Stale};
use crate::crowd::view::View;
use crate::pose::ground::GroundPlace;

// The flags of a frame.
pub(crate) const RESET: u32 = 1;
pub(crate) const REPEATABLE: u32 = 2;
pub(crate) const SHARES: u32 = 4;
pub(crate) const REFIT: u32 = 8;
pub(crate) const CHANGES: u32 = 16;
pub(crate) const COUNTS: u32 = 32;
pub(crate) const LATE: u32 = 64;
pub(crate) const REVERSED: u32 = 128;
pub(crate) const CARRIES: u32 = 256;
pub(crate) const STIRRED: u32 = 512;

/// `Frame` in `shaders/record/frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    pub now: [u32; 2],
    pub before: [u32; 2],
    pub actors: u32,
    pub kinds: u32,
    pub lists: u32,
    pub commands: u32,
    pub slots: u32,
    pub flags: u32,
    pub views: u32,
    pub blocks: u32,
    pub tiles: u32,
    pub span: u32,
    pub first_list: u32,
    pub first_drawn: u32,
    pub pose_starts: [u32; POSE_LISTS],
    pub rates: [u32; 4],
    pub steps: [f32; 4],
    pub ground: GroundPlace,
    pub steepest: f32,
    pub occluded_view: u32,
    pub pyramid: u32,
    pub depth_offset: f32,
    pub occluder: Mat4,
    pub depth_size: UVec3,
    pub ticks_a_pixel: f32,
}

pub(crate) struct Inputs<'a> {
    pub actors: &'a Actors,
    pub residency: &'a Residency,
    pub stale: Stale,
    pub views: &'a [View],
    pub lod: Lod,
    /// Whether its work is read back.
    pub is_counted: bool,
}

impl Frame {
    /// For the first phase.
    pub(super) fn new(inputs: &Inputs, tables: &Tables, sort: &Division) -> Self {
        let Inputs {
            actors: Actors { now, before, kinds, table, buffered, .. },
            residency,
            stale,
            views,
            lod,
            is_counted,
        } = inputs;
        let Residency { cache, palettes, terrain, records, .. } = residency;
        let occluded_view = views.iter().position(View::has_occlusion);
        // The second phase has the lists of one more view.
        let mut end = 2 * draw_list(views.len() + usize::from(occluded_view.is_some()), kinds.len(), 0, 0) as u32;
        let pose_starts = std::array::from_fn(|list| {
            let start = end;
            end += table.counts.room_in(list, palettes.slots() as usize) as u32;
            start
        });
        let flags = [
            (stale.poses, RESET),
            (lod.repeatable, REPEATABLE),
            (cache.sharing, SHARES),
            (stale.bounds || stale.poses, REFIT),
            (buffered.count > 0, STIRRED),
            (!views.is_empty() && !records.changed_clusters.is_empty(), CHANGES),
            (*is_counted, COUNTS),
            (table.counts.riders() > 0, CARRIES),
        ];
        Self {
            now: now.words(),
            before: before.words(),
            actors: table.states.len() as u32,
            kinds: kinds.len() as u32,
            lists: draw_list(views.len(), kinds.len(), 0, 0) as u32,
            commands: tables.draw_command(views.len(), 0, 0) as u32,
            slots: palettes.slots(),
            flags: flags.into_iter().filter(|it| it.0).map(|it| it.1).sum(),
            views: views.len() as u32,
            blocks: sort.blocks,
            tiles: sort.tiles,
            span: sort.span,
            first_list: POSE_LISTS as u32,
            first_drawn: end,
            pose_starts,
            rates: if views.iter().any(View::watches) { lod.rates } else { [0; 4] },
            steps: lod.steps(),
            ticks_a_pixel: lod.tick_error.recip().min(1e6),
            ground: terrain.place,
            steepest: terrain.steepest,
            occluded_view: occluded_view.unwrap_or(VIEWS) as u32,
            pyramid: tally_of(kinds.len()) as u32 + RUNS + sort.counts,
            ..Self::zeroed()
        }
    }

    /// For the second phase of a view.
    pub(super) fn late(self, tables: &Tables, view: &View, depth: &wgpu::Texture) -> Self {
        let (views, (occluder, depth_offset)) = (self.views as usize + 1, view.occluder());
        Self {
            flags: self.flags | LATE | if view.is_reversed() { REVERSED } else { 0 },
            first_list: self.lists,
            lists: draw_list(views, self.kinds as usize, 0, 0) as u32,
            commands: tables.draw_command(views, 0, 0) as u32,
            occluder,
            depth_offset,
            depth_size: UVec3::new(depth.width(), depth.height(), depth.sample_count()),
            ..self
        }
    }

    pub fn clusters(&self) -> u32 {
        self.actors.div_ceil(WORKGROUP)
    }
}
