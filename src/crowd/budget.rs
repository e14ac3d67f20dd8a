//! Fits an update into the clip cache and the palette pool: who is posed where, and who shares.

use smallvec::SmallVec;

use super::cache::Key;
use super::palettes::Demand;
use super::{Crowd, CrowdError};
use crate::pose::track::{TRACKS, Track, slot_clip};

impl Crowd {
    /// Writes the tracks that the director has for an actor, and tells the cache of any clips that come and go.
    pub(super) fn take_tracks(&mut self, slot: u32) -> Result<(), CrowdError> {
        let (since, tracks) = self.director.tracks(slot);
        let clip = |track: Track| track.clip;
        if self.roster.tracks(slot).map(clip).eq(tracks.iter().copied().map(clip)) {
            return self.roster.set_tracks(slot, since, tracks);
        }
        let old: SmallVec<[u32; TRACKS]> = self.roster.tracks(slot).map(clip).collect();
        self.roster.set_tracks(slot, since, tracks)?;
        let kind = usize::from(self.roster.members[slot as usize].kind);
        for track in tracks {
            let Some((clip, _)) = slot_clip(track.clip) else { continue };
            self.cache.acquire(Key::of_slot(kind, track.clip), !old.contains(&track.clip));
            self.stale.kinds |= self.kinds[kind].cover(clip);
        }
        self.release_clips(kind, old);
        Ok(())
    }

    pub(super) fn release_clips(&mut self, kind: usize, slots: impl IntoIterator<Item = u32>) {
        let keys = slots.into_iter().map(|slot| Key::of_slot(kind, slot));
        keys.filter(|key| key.entry != 0).for_each(|key| self.cache.release(key));
    }

    /// Sharing makes clips larger, which may send more actors to the host, so this can take a second round.
    pub(super) fn fit_budgets(&mut self) -> Result<(), CrowdError> {
        self.admit_clips(self.stale.poses);
        let (shares, fitted) = self.divide_pool();
        let starts_sharing = shares && !self.cache.sharing;
        self.cache.set_sharing(shares);
        if !starts_sharing {
            return fitted;
        }
        self.admit_clips(true);
        self.divide_pool().1.and(fitted)
    }

    /// Moves the actors whose clips don't fit to the host, and back once they do.
    ///
    /// `reloaded` says that clips which were in use have had to be stored again, so that anyone may be concerned.
    fn admit_clips(&mut self, reloaded: bool) {
        let (cache, mut store) = self.cache_and_store();
        cache.settle(&mut store);
        let mut concerned = Vec::new();
        if self.cache.overflows() {
            concerned.extend(self.director.changed());
            concerned.extend(self.roster.live().take(if reloaded { usize::MAX } else { 0 }));
        } else if self.spilled.is_empty() {
            return;
        }
        if self.cache.moved || !self.cache.overflows() {
            concerned.extend(&self.spilled);
        }
        for slot in concerned {
            let kind = usize::from(self.roster.members[slot as usize].kind);
            let spills = self.roster.tracks(slot).any(|track| self.cache.waits(Key::of_slot(kind, track.clip)));
            if spills && !std::mem::replace(&mut self.warned_of_spill, true) {
                tracing::warn!(
                    "the clips in use don't fit the device or the clip budget of {} bytes, so some actors are posed on the CPU",
                    self.cache.budget
                );
            }
            let changed = if spills { self.spilled.insert(slot) } else { self.spilled.remove(&slot) };
            if changed {
                self.roster.members[slot as usize].spilled = spills;
                self.roster.classify(slot);
                self.roster.host_changed = true;
            }
        }
    }

    /// Says whether any actor may have to share.
    fn divide_pool(&mut self) -> (bool, Result<(), CrowdError>) {
        let recounted = std::mem::take(&mut self.roster.census.changed);
        if !recounted && !self.roster.host_changed && !self.stale.commands {
            return (self.cache.sharing, Ok(()));
        }
        let fitted = self.plan_host_poses();
        let demand = |(index, kind): (usize, &super::Kind)| Demand {
            actors: self.roster.census.on_gpu(index) as u32,
            entries: kind.rig.palette_len() as u32,
        };
        let demands: Vec<_> = self.kinds.iter().enumerate().map(demand).collect();
        let all_have_slots = self.palettes.divide(&demands, self.host_poses.entries());
        (!all_have_slots || self.host_poses.is_short(), fitted)
    }
}
