//! Fits an update into the clip cache and the palette pool: who is posed where, and who shares.

use super::Residency;
use super::palettes::Demand;
use crate::crowd::actors::Actors;
use crate::crowd::actors::clip_uses::Key;
use crate::crowd::kinds::Kind;
use crate::error::CrowdError;
use crate::pose::track::REST_CLIP;

impl Residency {
    /// Sharing makes clips larger, which may send more actors to the host, so this can take a second round.
    pub fn fit_budgets(&mut self, actors: &mut Actors) -> Result<(), CrowdError> {
        self.catch_up(actors);
        self.admit_clips(actors);
        let (shares, fitted) = self.divide_pool(actors);
        let starts_sharing = shares && !self.cache.sharing;
        self.cache.set_sharing(shares);
        if !starts_sharing {
            return fitted;
        }
        self.cache.reloaded = true;
        self.admit_clips(actors);
        self.divide_pool(actors).1.and(fitted)
    }

    /// Moves the actors whose clips don't fit to the host, and back once they do.
    fn admit_clips(&mut self, Actors { kinds, table, animator, buffered, .. }: &mut Actors) {
        let (cache, mut store) = self.cache_and_store(kinds);
        cache.settle(&mut store);
        let (mut concerned, reloaded) = (Vec::new(), std::mem::take(&mut cache.reloaded));
        let mut lacks_gait = Vec::new();
        if cache.overflows() {
            for (kind, mut clips) in buffered.gait_clips().enumerate() {
                lacks_gait.push(clips.any(|clip| cache.waits(Key::of_slot(kind, clip))));
            }
            // The host doesn't hear when the GPU turns to another gait.
            if lacks_gait.contains(&true) {
                concerned.extend(table.live().filter(|&slot| buffered.has(slot)));
            }
            concerned.extend(animator.changed());
            concerned.extend(table.live().take(if reloaded { usize::MAX } else { 0 }));
        }
        if cache.moved || !cache.overflows() {
            concerned.extend(&table.spilled);
        }
        for slot in concerned {
            let kind = table.kind_index(slot);
            let waits = |clip: u32| self.cache.waits(Key::of_slot(kind, clip));
            let spills = waits(REST_CLIP)
                || table.tracks(slot).any(|track| waits(track.clip))
                || buffered.has(slot) && lacks_gait.get(kind) == Some(&true);
            if spills && !std::mem::replace(&mut self.warned_of_spill, true) {
                tracing::warn!(
                    "the clips in use don't fit the device or the clip budget of {} bytes, so some actors are posed on the CPU",
                    self.cache.budget
                );
            }
            table.set_spilled(slot, spills);
        }
    }

    /// Says whether any actor may have to share.
    fn divide_pool(&mut self, actors: &mut Actors) -> (bool, Result<(), CrowdError>) {
        let recounted = std::mem::take(&mut actors.table.counts.changed);
        if !recounted && !actors.table.host_changed && !self.stale.commands {
            return (self.cache.sharing, Ok(()));
        }
        let fitted = self.host_poses.plan(actors, &self.palettes);
        let demand = |(index, kind): (usize, &Kind)| Demand {
            actors: actors.table.counts.on_gpu(index) as u32,
            entries: kind.rig.palette_len() as u32,
        };
        let demands: Vec<_> = actors.kinds.iter().enumerate().map(demand).collect();
        let all_have_slots = self.palettes.divide(&demands, self.host_poses.entries());
        (!all_have_slots || self.host_poses.is_short(), fitted)
    }
}
