//! Decides which baked clips are on the GPU: those in use, and as many of the most recently used as the budget allows.
//!
//! The host keeps every baked clip, so a miss costs one upload, in the same update.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::library::Library;
use super::palettes::Palettes;
use super::shared;
use crate::crowd::actors::clip_uses::Key;
use crate::crowd::kinds::Kind;
use crate::error::CrowdError;
use crate::pose::affine::Affine;
use crate::pose::track::{REST_CLIP, clip_slot};

const IN_USE: &str = "clips in use";

/// What the clip cache holds, and has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheCounts {
    /// Times that a clip was started or prefetched, and was there.
    pub hits: u64,
    /// Times that it wasn't.
    pub misses: u64,
    /// Clips that were taken off the GPU.
    pub evictions: u64,
    /// Clips that are on the GPU now.
    pub clips: usize,
    /// What they take, with their shared palettes.
    pub bytes: u64,
    /// Actors that are posed on the CPU because a clip of theirs doesn't fit.
    pub spilled_actors: usize,
}

/// Where one clip slot is on the GPU.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stored {
    /// In the library.
    pub address: u32,
    /// Its first shared palette's entry, or 0.
    pub shared: u32,
    shared_entries: u32,
}

#[derive(Default)]
struct Entry {
    /// Tracks that name it, and 1 if it is pinned.
    users: u64,
    pinned: bool,
    /// It is in use, and not on the GPU in the form that is needed.
    waits: bool,
    /// When it was last used.
    stamp: u64,
    /// Empty while it isn't on the GPU.
    stored: Vec<Stored>,
    bytes: u64,
}

/// What the cache fills.
pub(crate) struct Store<'a> {
    pub kinds: &'a [Kind],
    pub library: &'a mut Library,
    pub palettes: &'a mut Palettes,
}

#[derive(Default)]
pub(crate) struct Cache {
    pub budget: u64,
    pub counts: CacheCounts,
    /// Whether clips need their shared palettes.
    pub sharing: bool,
    /// Addresses have changed since this was last reset.
    pub moved: bool,
    /// Since this was last reset, a clip in use has had to be stored again, which may concern any actor.
    pub reloaded: bool,
    entries: Vec<Vec<Entry>>,
    /// The clips on the GPU that nobody uses, with the least recently used first.
    idle: BTreeSet<(u64, Key)>,
    waiting: Vec<Key>,
    /// Something has happened that may let a waiting clip in.
    retry: bool,
    clock: u64,
}

impl Cache {
    pub fn new(budget: u64) -> Self {
        Self { budget, ..Self::default() }
    }

    /// For a kind after the last, or in the place of one, of which nothing then stays.
    pub fn start_kind(&mut self, kind: usize, store: &mut Store) {
        self.entries.resize_with(self.entries.len().max(kind + 1), Vec::new);
        let shares = |entry: &Entry| entry.stored.iter().any(|stored| stored.shared != 0);
        let leaves_a_gap = self.entries[kind].iter().skip(1).any(shares);
        self.keys(kind).for_each(|key| self.unload(key, store));
        // The host has no copy of shared palettes, so those that are still needed are baked again, side by side.
        if leaves_a_gap {
            let all = (0..self.entries.len()).flat_map(|kind| self.keys(kind));
            let sharing = Vec::from_iter(all.filter(|key| shares(&self.entries[key.kind][key.entry])));
            sharing.into_iter().for_each(|key| self.reload(key, store));
            store.palettes.shrink_shared();
        }
        self.waiting.retain(|key| key.kind != kind);
        if !self.entries[kind].is_empty() {
            let moves = store.library.compact();
            for stored in self.entries.iter_mut().flatten().flat_map(|entry| &mut entry.stored) {
                stored.address = moves.get(&stored.address).copied().unwrap_or(stored.address);
            }
        }
        self.entries[kind] = vec![Entry { users: 1, ..Entry::default() }];
        self.wait(Key { kind, entry: 0 });
        self.moved = true;
    }

    /// Makes room for a kind's clips.
    pub fn extend(&mut self, kind: usize, clips: usize) {
        self.moved |= self.entries[kind].len() <= clips;
        self.entries[kind].resize_with(clips + 1, Entry::default);
    }

    fn entry(&mut self, key: Key) -> &mut Entry {
        &mut self.entries[key.kind][key.entry]
    }

    /// All zeros if it isn't on the GPU.
    pub fn stored(&self, kind: usize, slot: u32) -> Stored {
        let stored = &self.entries[kind][Key::of_slot(kind, slot).entry].stored;
        (if slot % 2 == 1 || slot == REST_CLIP { stored.first() } else { stored.last() }).copied().unwrap_or_default()
    }

    /// The addresses of a kind's rig and then of its masks, with zeros for ever after.
    pub fn rig_and_masks(&self, kind: usize) -> impl Iterator<Item = u32> {
        self.entries[kind][0].stored.iter().skip(1).map(|stored| stored.address).chain(std::iter::repeat(0))
    }

    /// Whether a clip that is in use didn't fit.
    pub fn waits(&self, key: Key) -> bool {
        self.entries[key.kind][key.entry].waits
    }

    pub fn overflows(&self) -> bool {
        !self.waiting.is_empty()
    }

    fn is_ready(&self, key: Key) -> bool {
        self.entries[key.kind][key.entry].stored.first().is_some_and(|stored| !self.sharing || stored.shared != 0)
    }

    fn wait(&mut self, key: Key) {
        if !std::mem::replace(&mut self.entry(key).waits, true) {
            self.waiting.push(key);
            self.retry = true;
        }
    }

    /// More tracks name a clip. `starts` are those whose actors didn't have it already.
    pub fn acquire(&mut self, key: Key, tracks: u64, starts: u64) {
        let entry = self.entry(key);
        entry.users += tracks;
        let (first, stamp) = (entry.users == tracks, entry.stamp);
        let misses = first && !self.is_ready(key);
        if first {
            self.idle.remove(&(stamp, key));
        }
        if misses {
            self.wait(key);
        }
        self.counts.misses += u64::from(misses);
        self.counts.hits += starts.saturating_sub(misses.into());
    }

    pub fn release(&mut self, key: Key, tracks: u64) {
        self.entry(key).users -= tracks;
        if self.entry(key).users == 0 {
            self.retry = true;
            self.touch(key);
        }
    }

    /// Puts a clip on the GPU and keeps it in use, until [`Self::release`].
    pub fn fetch(&mut self, key: Key, store: &mut Store) -> Result<(), CrowdError> {
        self.acquire(key, 1, 1);
        self.admit(key, store).inspect_err(|_| self.release(key, 1))
    }

    pub fn set_pinned(&mut self, key: Key, pinned: bool, store: &mut Store) -> Result<(), CrowdError> {
        if pinned {
            self.fetch(key, store)?;
        }
        if std::mem::replace(&mut self.entry(key).pinned, pinned) {
            self.release(key, 1);
        }
        Ok(())
    }

    /// Makes it the last to be evicted.
    pub fn touch(&mut self, key: Key) {
        self.clock += 1;
        let (clock, entry) = (self.clock, &mut self.entries[key.kind][key.entry]);
        self.idle.remove(&(std::mem::replace(&mut entry.stamp, clock), key));
        if entry.users == 0 && !entry.stored.is_empty() {
            self.idle.insert((clock, key));
        }
    }

    /// Says whether the clip is now off the GPU.
    pub fn evict(&mut self, key: Key, store: &mut Store) -> bool {
        let unused = self.entry(key).users == 0;
        if unused && !self.entry(key).stored.is_empty() {
            self.counts.evictions += 1;
            self.unload(key, store);
        }
        unused
    }

    /// Drops what the GPU has of a clip, because its blocks or its rig have changed. If it is in use, it is stored again.
    pub fn reload(&mut self, key: Key, store: &mut Store) {
        self.unload(key, store);
        if self.entry(key).users > 0 {
            self.wait(key);
            self.reloaded = true;
        }
    }

    pub fn keys(&self, kind: usize) -> impl Iterator<Item = Key> + use<> {
        (0..self.entries[kind].len()).map(move |entry| Key { kind, entry })
    }

    pub fn set_sharing(&mut self, sharing: bool) {
        if std::mem::replace(&mut self.sharing, sharing) != sharing {
            self.retry = true;
            let all = (0..self.entries.len()).flat_map(|kind| self.keys(kind));
            let lacking = all.filter(|key| self.entries[key.kind][key.entry].users > 0 && !self.is_ready(*key));
            lacking.collect::<Vec<_>>().into_iter().for_each(|key| self.wait(key));
        }
    }

    /// Admits the clips that are waiting, as far as they fit.
    pub fn settle(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.retry) {
            let mut waiting = std::mem::take(&mut self.waiting);
            // Each kind's rest pose comes before any clip can fill the GPU.
            waiting.sort_by_key(|key| key.entry != 0);
            waiting.retain(|&key| {
                let waits = self.entry(key).users > 0 && self.admit(key, store).is_err();
                self.entry(key).waits = waits;
                waits
            });
            self.waiting = waiting;
        }
    }

    fn admit(&mut self, key: Key, store: &mut Store) -> Result<(), CrowdError> {
        if self.is_ready(key) {
            return Ok(());
        }
        self.unload(key, store);
        let (kind, sharing) = (&store.kinds[key.kind], self.sharing);
        let slots = slots(key, kind);
        let size = |&slot: &u32| {
            let palettes = if sharing { shared::entries(kind, slot) * size_of::<Affine>() } else { 0 };
            (size_of_val(&*kind.clips[slot as usize]) + palettes) as u64
        };
        let bytes = if key.entry == 0 { 0 } else { slots.iter().map(size).sum() };
        self.check_budget(bytes)?;
        if sharing {
            let in_use = self.entries.iter().flatten().filter(|entry| entry.users > 0).flat_map(|entry| &entry.stored);
            let entries = in_use.map(|stored| stored.shared_entries as usize);
            store.palettes.check_shared(entries.chain(slots.iter().map(|&slot| shared::entries(kind, slot))).sum())?;
        }
        let palettes: Vec<_> = slots.iter().map(|&slot| sharing.then(|| shared::bake(kind, slot))).collect();
        // The device may be full before the budget is.
        while self.counts.bytes + bytes > self.budget || self.place(key, &slots, &palettes, store).is_none() {
            let full = CrowdError::out_of_room::<u8>(IN_USE, self.counts.bytes + bytes, self.counts.bytes);
            let &(_, oldest) = self.idle.first().ok_or(full)?;
            self.evict(oldest, store);
        }
        self.entry(key).bytes = bytes;
        self.counts.bytes += bytes;
        self.counts.clips += usize::from(key.entry != 0);
        self.moved = true;
        Ok(())
    }

    /// Fails unless these bytes fit beside the clips in use.
    fn check_budget(&self, more: u64) -> Result<(), CrowdError> {
        if self.counts.bytes + more <= self.budget {
            return Ok(());
        }
        let idle: u64 = self.idle.iter().map(|(_, key)| self.entries[key.kind][key.entry].bytes).sum();
        let (bytes, budget) = (self.counts.bytes - idle + more, self.budget);
        if bytes > budget { Err(CrowdError::OverBudget { what: IN_USE, bytes, budget }) } else { Ok(()) }
    }

    /// Stores all of a clip's slots, or none.
    fn place(&mut self, key: Key, slots: &[u32], palettes: &[Option<Arc<[Affine]>>], store: &mut Store) -> Option<()> {
        let kind = &store.kinds[key.kind];
        let rig_and_masks = [&kind.rig.quads].into_iter().chain(&kind.masks).filter(|_| key.entry == 0);
        let blocks = Vec::from_iter(slots.iter().map(|&slot| &kind.clips[slot as usize]).chain(rig_and_masks).cloned());
        let addresses = store.library.store(&blocks)?;
        let mut all: Vec<_> = addresses.into_iter().map(|address| Stored { address, ..Stored::default() }).collect();
        let placed = all.iter_mut().zip(palettes.iter().flatten()).try_for_each(|(stored, palettes)| {
            stored.shared = store.palettes.store_shared(palettes.clone())?;
            stored.shared_entries = palettes.len() as u32;
            Some(())
        });
        match placed {
            Some(()) => self.entry(key).stored = all,
            None => store.remove(all),
        }
        placed
    }

    fn unload(&mut self, key: Key, store: &mut Store) {
        let entry = &mut self.entries[key.kind][key.entry];
        if !entry.stored.is_empty() {
            self.idle.remove(&(entry.stamp, key));
            store.remove(std::mem::take(&mut entry.stored));
            self.counts.bytes -= entry.bytes;
            self.counts.clips -= usize::from(key.entry != 0);
            (self.moved, self.retry) = (true, true);
        }
    }
}

impl Store<'_> {
    fn remove(&mut self, all: Vec<Stored>) {
        for stored in all {
            self.library.remove(stored.address);
            if stored.shared != 0 {
                self.palettes.remove_shared(stored.shared, stored.shared_entries);
            }
        }
    }
}

/// The clip slots of an entry that differ: the clip as it is, and in place.
fn slots(key: Key, kind: &Kind) -> Vec<u32> {
    let Some(clip) = key.entry.checked_sub(1) else { return vec![REST_CLIP] };
    let mut slots = vec![clip_slot(clip, false), clip_slot(clip, true)];
    slots.dedup_by(|a, b| Arc::ptr_eq(&kind.clips[*a as usize], &kind.clips[*b as usize]));
    slots
}
