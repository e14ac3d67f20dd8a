//! One update: apply what changed, upload it, and record the passes.

use super::passes::Inputs;
use super::{Crowd, CrowdError, View, limits};
use crate::pose::track::Time;

/// The clock's range either way, in seconds.
const LATEST: f64 = 2_147_483_647.0;

impl Crowd {
    /// Brings the crowd to a time, and records the passes that pose it for some views. With no views it only poses.
    ///
    /// `seconds` is on any clock of the caller's. Submit the encoder before the next update, because each one writes to
    /// the same buffers through the queue. An actor that nobody has touched costs the host nothing.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
        views: &[View],
    ) -> Result<(), CrowdError> {
        CrowdError::check(seconds.abs() < LATEST, "the time", "within 2³¹ seconds of 0")?;
        CrowdError::check_count("views", views.len(), limits::VIEWS)?;
        views.iter().try_for_each(View::check)?;
        self.views.clear();
        self.views.extend(views);

        // If the side pool is full, those actors keep their old records, and the frame still goes ahead.
        let applied = self.apply_changes(Time::from_seconds(seconds));
        self.library.flush(&mut self.gpu);
        self.roster.flush(&mut self.gpu);
        let inputs = Inputs {
            now: self.now,
            views,
            kinds: &self.kinds,
            kinds_changed: std::mem::take(&mut self.kinds_changed),
            clip_format: self.clip_format,
            roster: &self.roster,
            library: &self.library,
            ground: self.field.place,
        };
        self.passes.prepare(&mut self.gpu, &inputs);
        self.passes.record(&self.gpu.device, encoder, &inputs);
        self.pose_on_host();
        self.record_readbacks(encoder);
        self.upload_bytes = std::mem::take(&mut self.gpu.uploaded);
        applied
    }

    fn apply_changes(&mut self, now: Time) -> Result<(), CrowdError> {
        // Courses only reach a short way back.
        if now.since(self.now).seconds() < -1.0 {
            self.roster.live().collect::<Vec<_>>().into_iter().for_each(|slot| self.touch(slot));
        }
        self.now = now;
        let mut result = Ok(());
        self.director.update(now);
        self.gather_events();
        self.take_root_steps();
        for &slot in self.director.changed() {
            let (since, tracks) = self.director.tracks(slot);
            result = result.and(self.roster.set_tracks(slot, since, tracks));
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
            }
        }
        self.touched = touched;
        result
    }
}
