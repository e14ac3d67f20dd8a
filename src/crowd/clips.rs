//! Adding clips to a running crowd, and steering its clip cache.

use super::cache::{Cache, CacheCounts, Key, Store};
use super::{ClipFormat, Crowd, CrowdError, KindId};
use crate::asset::Clip;
use crate::graph::ClipId;
use crate::pose::track::clip_slot;

impl Crowd {
    /// Bakes one more clip for a kind. Its channels are for that character's joints and morphs.
    pub fn add_clip(&mut self, kind: KindId, clip: Clip) -> Result<ClipId, CrowdError> {
        let id = ClipId { owner: kind.owner, index: self.character(kind)?.clips.len() as u32 };
        self.set_clip(kind.index as usize, id.index as usize, clip).map(|()| id)
    }

    /// Puts other keys in a clip's place. Actors that play it go on from the same phase, at the same cycles a second.
    pub fn replace_clip(&mut self, id: ClipId, clip: Clip) -> Result<(), CrowdError> {
        let key = self.key_of(id)?;
        self.set_clip(key.kind, id.index as usize, clip)?;
        let (cache, mut store) = self.cache_and_store();
        cache.reload(key, &mut store);
        self.stale.poses = true;
        Ok(())
    }

    fn set_clip(&mut self, kind: usize, index: usize, clip: Clip) -> Result<(), CrowdError> {
        self.kinds[kind].set_clip(index, clip, self.clip_format)?;
        let character = &self.kinds[kind].character;
        self.director.set_clip(kind, character, index);
        self.cache.extend(kind, character.clips.len());
        Ok(())
    }

    /// Puts a clip on the GPU before it is needed. It fails if that would take evicting a clip that is in use.
    pub fn prefetch_clip(&mut self, clip: ClipId) -> Result<(), CrowdError> {
        let key = self.fetch(clip)?;
        self.cache.release(key);
        Ok(())
    }

    /// Prefetches a clip and keeps it from being evicted, or with `false`, lets it be evicted again.
    pub fn pin_clip(&mut self, clip: ClipId, pinned: bool) -> Result<(), CrowdError> {
        let key = if pinned { self.fetch(clip)? } else { self.key_of(clip)? };
        if self.cache.set_pinned(key, pinned) {
            self.cache.release(key);
        }
        Ok(())
    }

    /// Counts a clip as just used, so that it is the last to be evicted.
    pub fn touch_clip(&mut self, clip: ClipId) -> Result<(), CrowdError> {
        self.key_of(clip).map(|key| self.cache.touch(key))
    }

    /// Takes a clip off the GPU, unless it is pinned or in use, and says whether it is off. It can still be played.
    pub fn evict_clip(&mut self, clip: ClipId) -> Result<bool, CrowdError> {
        let key = self.key_of(clip)?;
        let (cache, mut store) = self.cache_and_store();
        Ok(cache.evict(key, &mut store))
    }

    /// What a baked clip takes. One with root motion takes about as much again, for its version in place.
    pub fn clip_bytes(&self, clip: ClipId) -> Result<u64, CrowdError> {
        let kind = &self.kinds[self.key_of(clip)?.kind];
        Ok(size_of_val(&*kind.clips[clip_slot(clip.index as usize, false) as usize]) as u64)
    }

    /// What the clip cache holds, and has done.
    pub fn cache_counts(&self) -> CacheCounts {
        CacheCounts { spilled_actors: self.spilled.len(), ..self.cache.counts }
    }

    /// Bakes every clip again, unless they already have this format. Actors play on.
    pub fn set_clip_format(&mut self, format: ClipFormat) -> Result<(), CrowdError> {
        if format != self.clip_format {
            let baked = self.kinds.iter().map(|kind| kind.bake(format)).collect::<Result<Vec<_>, _>>()?;
            self.kinds.iter_mut().zip(baked).for_each(|(kind, clips)| kind.clips = clips);
            self.clip_format = format;
            (0..self.kinds.len()).for_each(|kind| self.reload_clips(kind));
        }
        Ok(())
    }

    /// After a change to a kind's rig, or to all its baked clips.
    pub(super) fn reload_clips(&mut self, kind: usize) {
        self.passes.pose.allow_for(&self.kinds[kind].rig, self.clip_format);
        let (cache, mut store) = self.cache_and_store();
        cache.keys(kind).for_each(|key| cache.reload(key, &mut store));
        (self.stale.poses, self.stale.commands) = (true, true);
    }

    pub(super) fn cache_and_store(&mut self) -> (&mut Cache, Store<'_>) {
        (&mut self.cache, Store { kinds: &self.kinds, library: &mut self.library, palettes: &mut self.palettes })
    }

    fn key_of(&self, clip: ClipId) -> Result<Key, CrowdError> {
        let kind = self.kinds.iter().position(|kind| kind.owner == clip.owner);
        Ok(Key { kind: kind.ok_or(CrowdError::StaleHandle { what: "clip" })?, entry: clip.index as usize + 1 })
    }

    fn fetch(&mut self, clip: ClipId) -> Result<Key, CrowdError> {
        let key = self.key_of(clip)?;
        let (cache, mut store) = self.cache_and_store();
        cache.fetch(key, &mut store).map(|()| key)
    }
}
