//! One update: apply what changed, fit it into the budgets, upload it, and record the passes.

use super::passes::Inputs;
use super::{Crowd, CrowdError, View, limits};
use crate::pose::track::Time;

/// What the next update has to make anew.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stale {
    /// The table of kinds.
    pub kinds: bool,
    /// That, the addresses of rigs, clips and masks, and the indirect commands.
    pub commands: bool,
    /// Every pose.
    pub poses: bool,
}

impl Crowd {
    /// Brings the crowd to a time, and records the passes that pose the actors that some views can see.
    ///
    /// With no views, every actor is posed, as far as the palette budget goes.
    ///
    /// `seconds` is on any clock of the caller's. Submit the encoder before the next update, because each one writes to
    /// the same buffers through the queue. An actor that nobody has touched costs the host nothing.
    ///
    /// An error about room or a budget concerns some actors only, and the frame has still been recorded. They keep
    /// their old records if the side pool is full, and aren't drawn if their clips fit nowhere.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
        views: &[View],
    ) -> Result<(), CrowdError> {
        CrowdError::check_count("views", views.len(), limits::VIEWS)?;
        views.iter().try_for_each(View::check)?;
        let (before, now) = (self.now, self.clock.read(seconds)?);

        let applied = self.apply_changes(now);
        let fitted = self.fit_budgets();
        let wanted = self.flag_wanted();
        self.stale.kinds |= self.palettes.flush(&mut self.gpu);
        self.address_host_poses();
        self.library.flush(&mut self.gpu);
        self.roster.flush(&mut self.gpu);

        let inputs = Inputs {
            now,
            before,
            views,
            last_views: &self.views,
            lod: self.lod,
            kinds: &self.kinds,
            stale: Stale { poses: self.stale.poses || now < before, ..std::mem::take(&mut self.stale) },
            clips_moved: std::mem::take(&mut self.cache.moved),
            roster: &self.roster,
            library: &self.library,
            cache: &self.cache,
            palettes: &self.palettes,
            field: &self.field,
        };
        self.passes.prepare(&mut self.gpu, &inputs);
        self.passes.record(encoder, &inputs, self.timestamps.take());
        self.views.clear();
        self.views.extend(views);
        self.pose_on_host();
        self.record_readbacks(encoder, wanted);
        self.upload_bytes = std::mem::take(&mut self.gpu.uploaded);
        applied.and(fitted)
    }

    /// Has the next update write four timestamps from `first` on: the start and the end of its select pass, and then
    /// those of its pose pass. The device needs [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn time_next_update(&mut self, queries: &wgpu::QuerySet, first: u32) {
        self.timestamps = Some((queries.clone(), first));
    }

    fn apply_changes(&mut self, now: Time) -> Result<(), CrowdError> {
        if self.clock.outruns_courses(now) {
            self.roster.live().collect::<Vec<_>>().into_iter().for_each(|slot| self.touch(slot));
        }
        self.now = now;
        let mut result = Ok(());
        self.director.update(now);
        self.gather_events();
        self.take_root_steps();
        for index in 0..self.director.changed().len() {
            let slot = self.director.changed()[index];
            result = result.and(self.take_tracks(slot));
            self.reconsider_bounds(slot);
        }
        while let Some(slot) = self.timers.pop(now) {
            self.touch(slot);
        }
        let mut touched = std::mem::take(&mut self.touched);
        for slot in touched.drain(..) {
            let member = &mut self.roster.members[slot as usize];
            if std::mem::take(&mut member.touched) && member.serial != 0 {
                self.write_course(slot);
                result = result.and(self.write_extras(slot));
                self.reconsider_bounds(slot);
            }
        }
        self.touched = touched;
        self.write_bounds();
        result
    }
}
