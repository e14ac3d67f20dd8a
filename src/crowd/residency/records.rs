//! The actors' records on the GPU.

use bytemuck::Pod;

use crate::crowd::actors::table::{ActorState, ActorTable};
use crate::crowd::lists::WORKGROUP;
use crate::gpu::{Gpu, Growing};
use crate::pose::quad::Quad;

/// Up to this many changed elements are written one by one.
const FEW: usize = 8;
/// Past this many quads, a scatter needs too many workgroups, and saves little.
const MOST_SCATTERED: usize = 1 << 21;

pub(crate) struct Records {
    pub actors: Growing,
    pub placements: Growing,
    pub host_palettes: Growing,
    pub pool: Growing,
    /// A bit for each cluster whose bounds the last flush may have changed. It is empty if there is none.
    pub changed_clusters: Vec<u32>,
    /// Nothing has been written to them yet.
    are_blank: bool,
}

impl Records {
    pub fn new(device: &wgpu::Device) -> Self {
        let [actors, placements, host_palettes, pool] =
            ["actors", "placements", "host palettes", "side pool"].map(|label| Growing::storage(device, label));
        Self { actors, placements, host_palettes, pool, changed_clusters: Vec::new(), are_blank: true }
    }

    pub fn flush(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, table: &mut ActorTable) {
        self.changed_clusters.clear();
        let has_riders = table.counts.riders() > 0;
        for changed in [table.records.changed(), table.placements.changed()].into_iter().filter(|it| !it.is_empty()) {
            self.changed_clusters.resize(table.states.len().div_ceil(32 * WORKGROUP as usize), 0);
            mark_clusters(&mut self.changed_clusters, changed, has_riders.then_some(&table.states));
        }
        let all = std::mem::take(&mut self.are_blank);
        table.records.send(|values, changed| send(gpu, encoder, &mut self.actors, (values, changed), all));
        table.placements.send(|values, changed| send(gpu, encoder, &mut self.placements, (values, changed), all));
        table.host_palettes.send(|values, changed| send(gpu, encoder, &mut self.host_palettes, (values, changed), all));
        table.pool.quads.send(|values, changed| send(gpu, encoder, &mut self.pool, (values, changed), all));
        table.count_flush();
    }

    pub fn bytes(&self) -> u64 {
        [&self.actors, &self.placements, &self.host_palettes, &self.pool].iter().map(|it| it.buffer.size()).sum()
    }
}

/// With the actors' states, their riders' clusters are marked too, since a rider has its carrier's bounds.
fn mark_clusters(bits: &mut [u32], slots: &[u32], states: Option<&[ActorState]>) {
    for &slot in slots {
        let cluster = slot / WORKGROUP;
        bits[cluster as usize / 32] |= 1 << (cluster % 32);
        if let Some(extras) = states.and_then(|states| states[slot as usize].extras.as_ref()) {
            mark_clusters(bits, &extras.riders, states);
        }
    }
}

/// Brings a buffer up to date with some values, of which some have changed, in a few writes at most.
pub(crate) fn send<T: Pod>(
    gpu: &mut Gpu,
    encoder: &mut wgpu::CommandEncoder,
    to: &mut Growing,
    (values, changed): (&[T], &[u32]),
    sends_all: bool,
) {
    if to.reserve(gpu, size_of_val(values)) || sends_all {
        return gpu.write(&to.buffer, 0, values);
    }
    let (Some(&first), Some(&last)) = (changed.iter().min(), changed.iter().max()) else { return };
    let (span, quads) = (first as usize..last as usize + 1, (size_of::<T>() / size_of::<Quad>()) as u32);
    if span.len() <= 2 * changed.len() || quads as usize * changed.len() > MOST_SCATTERED {
        gpu.write(&to.buffer, span.start, &values[span]);
    } else if changed.len() <= FEW {
        changed.iter().for_each(|&index| gpu.write(&to.buffer, index as usize, &values[index as usize..][..1]));
    } else {
        let places: Vec<u32> = changed.iter().flat_map(|&index| index * quads..(index + 1) * quads).collect();
        let all: &[Quad] = bytemuck::cast_slice(values);
        gpu.scatter(encoder, &to.buffer, &places, &Vec::from_iter(places.iter().map(|&place| all[place as usize])));
    }
}
