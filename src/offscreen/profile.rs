//! Measures one frame each second: the host's time, the GPU's for each pass, the actors at each level, and memory.
//!
//! The results are read some frames later, and never waited for.

use std::sync::{Arc, OnceLock};

use web_time::{Duration, Instant};

use super::Gpu;
use crate::{CacheCounts, Crowd, Readback, Renderer, Work};

const PERIOD: Duration = Duration::from_secs(1);
/// Each has a timestamp at its start and one at its end. Shadows come last, because they may be missing.
const PASSES: [&str; 4] = ["select", "pose", "draw", "shadows"];
const QUERY_BYTES: u64 = 2 * PASSES.len() as u64 * wgpu::QUERY_SIZE as u64;

/// Measures one frame each second, while it is shown or while `tracing` takes `throng::profile` at the debug level.
pub struct Profiler {
    /// Whether it measures, even if nothing is logged.
    pub is_shown: bool,
    /// The last frame whose results have come.
    pub latest: Option<Profile>,
    gpu: Gpu,
    /// `None` on a device with no timestamps.
    queries: Option<wgpu::QuerySet>,
    measured_at: Option<Instant>,
    awaited: Option<Awaited>,
}

/// What one frame cost.
#[derive(Clone, Default)]
pub struct Profile {
    /// In the crowd's update, and in recording its draws.
    host: Duration,
    /// In milliseconds, for the first so many of [`PASSES`].
    passes: Vec<Option<f64>>,
    work: Work,
    cache: CacheCounts,
    gpu_bytes: u64,
    upload_bytes: u64,
    draw_calls: u32,
}

struct Awaited {
    profile: Profile,
    work: Result<Work, Readback<Work>>,
    /// How many of [`PASSES`] the frame had.
    passes: usize,
    /// `None` until they are asked for.
    times: Option<Arc<OnceLock<Vec<Option<f64>>>>>,
}

impl Profiler {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * PASSES.len() as u32 };
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let queries = has_timestamps.then(|| gpu.device.create_query_set(&descriptor));
        Self { is_shown: false, latest: None, gpu: gpu.clone(), queries, measured_at: None, awaited: None }
    }

    /// Call it before an update. If that frame is to be measured, this gives what [`Self::end`] needs.
    pub(super) fn begin(&mut self, crowd: &mut Crowd, renderer: &mut Renderer) -> Option<(Instant, Readback<Work>)> {
        self.collect();
        let is_due = self.awaited.is_none() && self.measured_at.is_none_or(|then| then.elapsed() >= PERIOD);
        (is_due && (self.is_shown || tracing::enabled!(target: "throng::profile", tracing::Level::DEBUG))).then(|| {
            if let Some(queries) = &self.queries {
                crowd.time_next_update(queries, 0);
                renderer.time_next_shadows(queries, 6);
            }
            (*self.measured_at.insert(Instant::now()), crowd.read_work())
        })
    }

    /// For a pass that is the first or the last to draw.
    pub(super) fn timestamps(&self, is_first: bool, is_last: bool) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.queries.as_ref().map(|query_set| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: is_first.then_some(4),
            end_of_pass_write_index: is_last.then_some(5),
        })
    }

    /// Call it once the frame is recorded. `draw_calls` are those for shadows, and the others.
    pub(super) fn end(&mut self, crowd: &Crowd, (start, work): (Instant, Readback<Work>), draw_calls: [u32; 2]) {
        let profile = Profile {
            host: start.elapsed(),
            cache: crowd.cache_counts(),
            gpu_bytes: crowd.gpu_bytes(),
            upload_bytes: crowd.upload_bytes(),
            draw_calls: draw_calls.iter().sum(),
            ..Profile::default()
        };
        let passes = PASSES.len() - usize::from(draw_calls[0] == 0);
        self.awaited = Some(Awaited { profile, work: Err(work), passes, times: None });
    }

    fn collect(&mut self) {
        let Some(awaited) = &mut self.awaited else { return };
        match awaited.work.as_mut().err().and_then(Readback::try_take) {
            Some(Ok(work)) => awaited.work = Ok(work),
            // That frame was never submitted.
            Some(Err(_)) => return self.awaited = None,
            None => {}
        }
        let Ok(work) = &awaited.work else { return };
        // Metal may resolve a timestamp before the pass has written it, so they are read once the frame is over.
        let times = awaited.times.get_or_insert_with(|| match &self.queries {
            Some(queries) => read_times(&self.gpu, queries, awaited.passes),
            None => Arc::new(Vec::new().into()),
        });
        if let Some(passes) = times.get() {
            let profile = Profile { work: work.clone(), passes: passes.clone(), ..awaited.profile.clone() };
            tracing::debug!(target: "throng::profile", "{}", profile.rows().map(|(name, value)| format!("{name} {value}")).join(" | "));
            (self.latest, self.awaited) = (Some(profile), None);
        }
    }
}

/// A run may end before another frame collects its last measurement.
impl Drop for Profiler {
    fn drop(&mut self) {
        if self.awaited.is_some() && !self.gpu.is_lost() {
            self.collect();
            // The timestamps take a submit of their own.
            drop(self.gpu.finish(self.gpu.encoder().finish()));
            self.collect();
        }
    }
}

fn read_times(gpu: &Gpu, queries: &wgpu::QuerySet, passes: usize) -> Arc<OnceLock<Vec<Option<f64>>>> {
    use wgpu::BufferUsages as Usage;
    let [resolved, staging] =
        [Usage::QUERY_RESOLVE | Usage::COPY_SRC, Usage::MAP_READ | Usage::COPY_DST].map(|usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: QUERY_BYTES,
                usage,
                mapped_at_creation: false,
            })
        });
    let (mut encoder, times) = (gpu.encoder(), Arc::new(OnceLock::new()));
    encoder.resolve_query_set(queries, 0..2 * passes as u32, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &staging, 0, QUERY_BYTES);
    let (reply, tick) = (Arc::clone(&times), f64::from(gpu.queue.get_timestamp_period()) / 1e6);
    encoder.map_buffer_on_submit(&staging.clone(), wgpu::MapMode::Read, .., move |_| {
        let bytes = staging.get_mapped_range(..).map(|bytes| bytes.to_vec()).unwrap_or_default();
        let ticks: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let time = |&pair: &[u64; 2]| ticks_between(pair).map(|ticks| ticks as f64 * tick);
        reply.get_or_init(|| ticks.as_chunks().0.iter().take(passes).map(time).collect());
    });
    gpu.queue.submit([encoder.finish()]);
    times
}

/// Metal leaves 0 for a pass that had no work, and all ones for a sample that failed.
fn ticks_between([start, end]: [u64; 2]) -> Option<u64> {
    end.checked_sub(start).filter(|_| start != 0 && end != u64::MAX)
}

impl Profile {
    /// The name of each measure, and its value in words.
    pub fn rows(&self) -> [(&'static str, String); 7] {
        let Self { work, cache, .. } = self;
        let list = |counts: &[u64]| counts.iter().map(u64::to_string).collect::<Vec<_>>().join("/");
        let passes = PASSES.iter().zip(&self.passes).map(|(name, time)| match time {
            Some(time) => format!("{name} {time:.2}"),
            None => format!("{name} untimed"),
        });
        let passes = passes.collect::<Vec<_>>().join(", ");
        let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
        [
            ("host", format!("{:.2} ms, {} bytes uploaded", self.host.as_secs_f64() * 1e3, self.upload_bytes)),
            ("GPU", if passes.is_empty() { "has no timestamps".into() } else { passes + " ms" }),
            (
                "rates",
                format!("{}, {} sharing, {} posed", list(&work.actors_by_rate), work.sharing_actors, work.posed_actors),
            ),
            ("meshes", format!("{}, {} far", list(&work.actors_by_mesh), list(&work.far_actors))),
            ("draws", format!("{} calls, {} triangles", self.draw_calls, work.triangles)),
            ("cache", format!("{} hits, {} misses, {} evictions", cache.hits, cache.misses, cache.evictions)),
            (
                "memory",
                format!("{}, with {} clips in {}", megabytes(self.gpu_bytes), cache.clips, megabytes(cache.bytes)),
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_that_is_missing_or_out_of_order_gives_no_time() {
        let pairs = [[5, 12], [5, 5], [0, 0], [0, 12], [5, u64::MAX], [u64::MAX; 2], [12, 5]];
        assert_eq!(pairs.map(ticks_between), [Some(7), Some(0), None, None, None, None, None]);
    }
}
