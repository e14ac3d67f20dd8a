//! Counts what an update did, from the tallies that the select pass leaves.

use crate::bake::levels::LEVELS;
use crate::bake::mesh::{OUTSIDE, SPECKS, SPLATS};
use crate::crowd::actors::Actors;
use crate::crowd::draw::DrawLists;
use crate::crowd::lists::{POSE_LISTS, POSED, SHARERS, WORKGROUP, draw_list, tally_of};
use crate::gpu::readback::{Plan, Span, elements};

/// What one update gave the GPU and the host to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Slots of actors that culling looked at one by one. It rejects the others in whole clusters.
    pub visited_actors: u64,
    /// On either processor.
    pub posed_actors: u64,
    /// Joints that move nothing aren't posed.
    pub posed_joints: u64,
    /// Over all the views, as a [`Renderer`](crate::Renderer) draws them.
    pub triangles: u64,
    /// Actors that are in a view and have a palette of their own, at each of the [tick rates](crate::Lod::rates).
    pub actors_by_rate: [u64; 4],
    /// Actors that are in a view, and share a baked palette.
    pub sharing_actors: u64,
    /// Actors that are drawn with each mesh, from the full one to the coarsest. Each view counts.
    pub actors_by_mesh: Vec<u64>,
    /// Actors that are drawn in the [far field](crate::Lod::far_field), as a few ellipsoids and as one. Each view counts.
    pub far_actors: [u64; 2],
}

pub(crate) fn count(actors: &Actors, DrawLists { residency, passes, .. }: DrawLists) -> Plan<Work> {
    let walked: Vec<u64> = actors.kinds.iter().map(|kind| kind.rig.walked() as u64).collect();
    let triangles: Vec<Vec<u64>> =
        actors.kinds.iter().map(|kind| kind.mesh.levels.iter().map(|it| it.triangles).collect()).collect();
    let mut work = Work { actors_by_mesh: vec![0; LEVELS], ..Work::default() };
    for slot in residency.host_poses.slots() {
        work.posed_actors += 1;
        work.posed_joints += walked[actors.table.kind_index(slot)];
    }
    let (kinds, views) = (passes.kinds(), passes.drawn_views());
    let slots = actors.table.states.len() as u64;
    let spans = vec![
        Span::of::<u32>(&passes.buffers.dispatches, 0, 1),
        Span::of::<u32>(&passes.buffers.tallies.buffer, 0, tally_of(kinds)),
        Span::of::<u32>(&passes.buffers.lists.buffer, 0, 2 * draw_list(views, kinds, 0, 0)),
    ];
    let count = move |bytes: &[u8]| {
        let words: Vec<u64> = elements::<u32>(bytes).map(u64::from).collect();
        let (tallies, lists) = words[1..].split_at(tally_of(kinds));
        work.visited_actors = slots.min(words[0] * u64::from(WORKGROUP));
        for kind in 0..kinds {
            let tally = &tallies[tally_of(kind)..];
            work.posed_actors += tally[POSED];
            work.posed_joints += tally[POSED] * walked[kind];
            let listed = |list: usize| -> u64 {
                (0..views)
                    .map(|view| draw_list(view, kinds, kind, list))
                    .map(|it| lists[2 * it + 1] - lists[2 * it])
                    .sum()
            };
            for (list, level) in (0..triangles[kind].len()).zip(0..).chain([(OUTSIDE, 0)]) {
                work.actors_by_mesh[level] += listed(list);
                work.triangles += listed(list) * triangles[kind][level];
            }
            work.far_actors[0] += (SPLATS..SPECKS).map(listed).sum::<u64>();
            work.far_actors[1] += listed(SPECKS);
        }
        work.actors_by_rate.copy_from_slice(&tallies[..4]);
        work.sharing_actors = tallies[SHARERS];
        work
    };
    (spans, Box::new(count))
}

pub(crate) fn lists(DrawLists { passes, .. }: DrawLists) -> Plan<Vec<Vec<u32>>> {
    let (buffer, lists) = (&passes.buffers.lists.buffer, draw_list(passes.drawn_views(), passes.kinds(), 0, 0));
    let split = move |bytes: &[u8]| {
        let words: Vec<u32> = elements(bytes).collect();
        let list = |list: usize| words.get(words[2 * list] as usize..words[2 * list + 1] as usize);
        (POSE_LISTS..lists).map(|number| list(number).unwrap_or_default().to_vec()).collect()
    };
    (vec![Span::of::<u8>(buffer, 0, buffer.size() as usize)], Box::new(split))
}
