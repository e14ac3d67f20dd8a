//! Lays out the buffer that holds every palette, within the pool's budget.
//!
//! The shared palettes come first, then those that the host poses, and then a run of slots for each kind of character,
//! which `shaders/select/allot.wgsl` hands out. Addresses count entries, and 0 is none.

use std::sync::Arc;

use crate::error::CrowdError;
use crate::gpu::{Gpu, QuadTexture, Ranges, storage_buffer};
use crate::pose::affine::Affine;

const ENTRY: u64 = size_of::<Affine>() as u64;
/// The bytes that a slot takes in the buffer of owners.
const OWNER: u64 = 8;

/// One kind's slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Share {
    pub first_slot: u32,
    pub slots: u32,
    pub first_entry: u32,
    /// Of one palette.
    pub entries: u32,
    /// Whether the kind has more actors than slots.
    pub is_short: bool,
}

/// What a kind needs of the pool.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// Those that the GPU poses.
    pub actors: u32,
    pub entries: u32,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Layout {
    shared_room: u32,
    host_room: u32,
    shares: Vec<Share>,
    end: u32,
}

pub(crate) struct Palettes {
    /// For the host's palettes and the slots together.
    budget: u64,
    /// Palettes in a slot: 2 where the last frame's are kept.
    pub sides: u32,
    /// How many slots each kind would like. They lag behind its actors, so that the layout seldom changes.
    wishes: Vec<u32>,
    planned: Layout,
    /// That of the buffers.
    built: Layout,
    shared: Ranges,
    shared_limit: u64,
    /// Shared palettes that aren't uploaded yet.
    waiting: Vec<(u32, Arc<[Affine]>)>,
    pub buffer: wgpu::Buffer,
    pub owners: wgpu::Buffer,
    /// It has room for the buffer where [`Tuning::mirrors_palettes`](crate::gpu::Tuning::mirrors_palettes) holds.
    pub mirror: QuadTexture,
}

impl Palettes {
    pub fn new(gpu: &mut Gpu, budget: u64, keeps_previous: bool) -> Self {
        let mirrored = gpu.pipelines.tuning().mirrors_palettes.then(|| u64::from(QuadTexture::limit(gpu)) * ENTRY / 3);
        let limit = gpu.binding_limit.min(mirrored.unwrap_or(u64::MAX));
        let budget = budget.min(limit / 8 * 7);
        Self {
            budget,
            sides: 1 + u32::from(keeps_previous),
            wishes: Vec::new(),
            planned: Layout::default(),
            built: Layout::default(),
            shared: Ranges::from_one(),
            shared_limit: (limit - budget) / ENTRY,
            waiting: Vec::new(),
            buffer: storage_buffer(&gpu.device, "palettes", 0),
            owners: storage_buffer(&gpu.device, "owners", 0),
            mirror: QuadTexture::new(gpu, "palettes", 0),
        }
    }

    /// A pool with the same budget, as far as another device allows, and nothing in it.
    pub fn emptied_on(&self, gpu: &mut Gpu) -> Self {
        Self::new(gpu, self.budget, self.sides > 1)
    }

    pub fn shares(&self) -> &[Share] {
        &self.planned.shares
    }

    pub fn slots(&self) -> u32 {
        self.planned.shares.last().map_or(0, |last| last.first_slot + last.slots)
    }

    pub fn host_first(&self) -> u32 {
        self.built.shared_room
    }

    /// The most entries that the host's palettes may take. While the GPU poses anyone, it keeps a quarter of the pool.
    pub fn host_limit(&self, gpu_poses: bool) -> u32 {
        (self.budget / ENTRY / 4 * if gpu_poses { 3 } else { 4 }) as u32
    }

    /// Fails if the buffer could never hold this many entries of shared palettes.
    pub fn check_shared(&self, entries: usize) -> Result<(), CrowdError> {
        CrowdError::check_room::<Affine>("shared palettes of the clips in use", entries, self.shared_limit * ENTRY)
    }

    /// Gives the address, or `None` if the buffer can't hold them.
    pub fn store_shared(&mut self, palettes: Arc<[Affine]>) -> Option<u32> {
        let address = self.shared.take(palettes.len() as u32, self.shared_limit).ok()?;
        self.waiting.push((address, palettes));
        Some(address)
    }

    pub fn remove_shared(&mut self, address: u32, entries: u32) {
        self.waiting.retain(|&(other, _)| other != address);
        self.shared.free(address, entries);
    }

    /// Has the next flush keep no more room for shared palettes than they then take.
    pub fn shrink_shared(&mut self) {
        self.planned.shared_room = 0;
    }

    /// Divides the pool. Says whether every actor that the GPU poses can have a slot.
    pub fn divide(&mut self, demands: &[Demand], host_entries: u32) -> bool {
        self.wishes.resize(demands.len(), 0);
        self.wishes.iter_mut().zip(demands).for_each(|(wish, demand)| *wish = lagging(*wish, demand.actors));
        let gpu_poses = demands.iter().any(|demand| demand.actors > 0);
        self.planned.host_room = lagging(self.planned.host_room, host_entries).min(self.host_limit(gpu_poses));

        // Every kind gets what it wishes, up to one number of slots for all. So a few heroes never lose to a horde.
        let room = self.budget - u64::from(self.planned.host_room) * ENTRY;
        let bytes = |most: u32| -> u64 {
            let each = |demand: &Demand| u64::from(demand.entries * self.sides) * ENTRY + OWNER;
            self.wishes.iter().zip(demands).map(|(&wish, demand)| u64::from(wish.min(most)) * each(demand)).sum()
        };
        let larger = |most: u32, bit: u32| if bytes(most | 1 << bit) <= room { most | 1 << bit } else { most };
        let most = (0..u32::BITS).rev().fold(0, larger);
        let share = |(&wish, demand): (&u32, &Demand)| Share {
            slots: wish.min(most),
            entries: demand.entries,
            is_short: demand.actors > most,
            ..Share::default()
        };
        self.planned.shares = self.wishes.iter().zip(demands).map(share).collect();
        demands.iter().all(|demand| demand.actors <= most)
    }

    /// Makes the buffers fit the plan, and says whether anything has moved. Slots that are still there keep their poses.
    pub fn flush(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder) -> bool {
        let plan = &mut self.planned;
        if plan.shared_room < self.shared.end() {
            plan.shared_room = (self.shared.end() + plan.shared_room / 2).min(self.shared_limit as u32);
        }
        let mut slots = 0;
        plan.end = plan.shared_room + plan.host_room;
        for share in &mut plan.shares {
            (share.first_slot, share.first_entry) = (slots, plan.end);
            slots += share.slots;
            plan.end += share.slots * share.entries * self.sides;
        }
        let moved = self.planned != self.built;
        if moved {
            self.rebuild(gpu, encoder);
        }
        for (address, palettes) in self.waiting.drain(..) {
            gpu.write(&self.buffer, address as usize, &palettes);
        }
        moved
    }

    fn rebuild(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder) {
        let buffer = storage_buffer(&gpu.device, "palettes", u64::from(self.planned.end) * ENTRY);
        let owners = storage_buffer(&gpu.device, "owners", u64::from(self.slots()) * OWNER);
        if gpu.pipelines.tuning().mirrors_palettes {
            self.mirror = QuadTexture::new(gpu, "palettes", 3 * buffer.size().div_ceil(ENTRY) as u32);
        }
        // The queue's writes come before the encoder's copies, so the old buffer must have what is copied over them.
        for (address, palettes) in &self.waiting {
            let copied = palettes.len().min(self.built.shared_room.saturating_sub(*address) as usize);
            if copied > 0 {
                gpu.write(&self.buffer, *address as usize, &palettes[..copied]);
            }
        }
        let encoder = gpu.lasting(encoder);
        let mut copy = |from, to, size: u64, [source, destination, count]: [u32; 3]| {
            let [source, destination, bytes] = [source, destination, count].map(|it| u64::from(it) * size);
            encoder.copy_buffer_to_buffer(from, source, to, destination, bytes);
        };
        copy(&self.buffer, &buffer, ENTRY, [0, 0, self.built.shared_room.min(self.planned.shared_room)]);
        let pairs = self.built.shares.iter().zip(&self.planned.shares);
        for (old, new) in pairs.filter(|(old, new)| old.entries == new.entries) {
            let slots = old.slots.min(new.slots);
            let entries = slots * new.entries * self.sides;
            copy(&self.buffer, &buffer, ENTRY, [old.first_entry, new.first_entry, entries]);
            copy(&self.owners, &owners, OWNER, [old.first_slot, new.first_slot, slots]);
        }
        (self.buffer, self.owners, self.built, gpu.rebind) = (buffer, owners, self.planned.clone(), true);
    }

    /// Without the mirror.
    pub fn pool_bytes(&self) -> u64 {
        self.buffer.size() + self.owners.size()
    }

    pub fn bytes(&self) -> u64 {
        self.pool_bytes() + self.mirror.bytes()
    }
}

/// Room for a count. It grows ahead of a count that keeps rising, and shrinks only once most of it is unused.
fn lagging(room: u32, count: u32) -> u32 {
    match room {
        _ if count > room => count.max(room + room / 4),
        _ if count < room / 4 || count == 0 => count,
        _ => room,
    }
}
