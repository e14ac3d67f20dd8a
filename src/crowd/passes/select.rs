//! Runs the shaders of `shaders/select`, stage by stage.

use super::buffers::Buffers;
use super::frame::{Frame, LATE, SHARES};
use super::sort::Division;
use crate::crowd::limits::VIEWS;
use crate::crowd::lists::WORKGROUP;
use crate::crowd::residency::Residency;
use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::gpu::shaders::{CLASSIFY, CLUSTERS, SELECT, SORT};
use crate::gpu::{Build, ComputePipeline, Pipelines, Tuning};

/// The shaders' bindings, by number.
#[rustfmt::skip]
const SLOTS: [Slot; 20] = {
    use Slot::{Read, Uniform, Write};
    [
        Uniform, FLOAT_TEXTURE, Uniform, Uniform, Read, Read, Read, Read, Read, Write,
        Write, Write, Write, Write, Write, Write, Read, Write, Uniform, Write,
    ]
};

/// No stage may have over 8 storage buffers. So there are groups for the clusters, `classify`, `seat`, each test of occlusion, and the rest.
const GROUPS: [&[u32]; 6] = [
    &[0, 1, 2, 3, 4, 5, 6, 17, 18, 19],
    &[0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 17],
    &[0, 3, 8, 9, 10, 11, 12, 14, 15, 17],
    &[0, 2, 3, 4, 6, 9, 11, 14, 17],
    &[0, 2, 14, 17, 19],
    &[0, 3, 11, 12, 13, 14, 15, 16, 17],
];

/// In the order of their dispatches' arguments.
#[derive(Clone, Copy)]
pub(super) enum Clusters {
    Awake,
    Busy,
    Settled,
    Postponed,
}

/// What a stage has a workgroup for.
#[derive(Clone, Copy)]
enum Over {
    /// A workgroup's worth of some number of things.
    Threads(fn(&Frame) -> u32),
    Listed(Clusters),
    Kinds,
    /// In each view.
    Blocks,
    Runs,
}

/// When a stage runs.
#[derive(Clone, Copy)]
struct When {
    /// In occlusion's second phase too.
    again: bool,
    /// Only while palettes are shared. With slots for all, everybody qualifies, and no cluster is settled.
    sharing: bool,
}

const FIRST: When = When { again: false, sharing: false };
const BOTH: When = When { again: true, sharing: false };
const FIRST_IF_SHARING: When = When { sharing: true, ..FIRST };
const BOTH_IF_SHARING: When = When { sharing: true, ..BOTH };

/// In the order in which they run.
const STAGES: [(&str, Over, When); 15] = [
    ("survey", Over::Threads(Frame::clusters), FIRST),
    ("classify", Over::Listed(Clusters::Awake), FIRST),
    ("settle", Over::Listed(Clusters::Settled), BOTH_IF_SHARING),
    ("list_busy", Over::Threads(Frame::clusters), FIRST),
    ("bin_coarsely", Over::Listed(Clusters::Busy), FIRST_IF_SHARING),
    ("cut_coarsely", Over::Kinds, FIRST_IF_SHARING),
    ("bin_finely", Over::Listed(Clusters::Busy), FIRST_IF_SHARING),
    ("cut_finely", Over::Kinds, FIRST_IF_SHARING),
    ("sweep", Over::Threads(|frame| frame.slots), FIRST),
    ("seat", Over::Listed(Clusters::Busy), BOTH),
    ("count", Over::Blocks, BOTH),
    ("sum_runs", Over::Runs, BOTH),
    ("scan_runs", Over::Runs, BOTH),
    ("append", Over::Blocks, BOTH),
    ("command", Over::Threads(|frame| frame.commands), BOTH),
];

/// What a build of `classify` can do.
#[derive(Clone, Copy)]
struct Scope {
    /// Riders, and uneven ground.
    places_all: bool,
    shares: bool,
    /// `None` is any number.
    views: Option<u32>,
}

/// The leanest comes first, and the last does for every crowd.
fn scopes(tuning: Tuning) -> &'static [Scope] {
    const ALL: [Scope; 3] = [
        Scope { places_all: false, shares: false, views: Some(0) },
        Scope { places_all: false, shares: true, views: Some(1) },
        Scope { places_all: true, shares: true, views: None },
    ];
    if tuning.lean_builds { &ALL } else { &ALL[2..] }
}

/// One for each stage, and then one of `classify` for each scope but the last.
pub(crate) fn builds(tuning: Tuning, motion: bool) -> Vec<Build> {
    let (motion, grouped) = (("MOTION", motion.into()), ("GROUPED", tuning.grouped_counts.into()));
    let classify = |&Scope { places_all, shares, views }: &Scope| {
        let views = ("VIEW_COUNT", views.unwrap_or(VIEWS as u32 + 1));
        let switches = [("RIDING", places_all.into()), ("HILLY", places_all.into()), ("SHARING", shares.into())];
        CLASSIFY.build("classify", &[&switches[..], &[views, motion]].concat())
    };
    let mut classifiers = Vec::from_iter(scopes(tuning).iter().map(classify));
    let stage = |&(entry, ..): &(&'static str, Over, When)| match entry {
        "survey" | "list_busy" => Some(CLUSTERS.build(entry, &[])),
        "classify" => classifiers.pop(),
        "settle" => Some(CLASSIFY.build(entry, &[motion])),
        "seat" => Some(SELECT.build(entry, &[grouped, motion])),
        "count" if !tuning.grouped_counts => Some(SORT.build("count_alone", &[])),
        "append" if !tuning.grouped_counts => Some(SORT.build("append_alone", &[])),
        "count" | "sum_runs" | "scan_runs" | "append" => Some(SORT.build(entry, &[])),
        _ => Some(SELECT.build(entry, &[grouped])),
    };
    [Vec::from_iter(STAGES.iter().filter_map(stage)), classifiers].concat()
}

pub(super) fn group_of(entry: &str) -> usize {
    match entry {
        "survey" | "list_busy" => 0,
        "classify" | "settle" => 1,
        "seat" => 2,
        "reduce" | "reduce_multisampled" | "hide_actors" => 3,
        "hide_clusters" => 4,
        _ => 5,
    }
}

pub(crate) struct SelectPass {
    pub(super) layouts: [wgpu::BindGroupLayout; GROUPS.len()],
    pub(super) tuning: Tuning,
    /// In the order of [`builds`].
    pipelines: Vec<ComputePipeline>,
    pub(super) groups: Vec<wgpu::BindGroup>,
    dispatches: wgpu::Buffer,
}

impl SelectPass {
    pub(super) fn new(cache: &Pipelines, buffers: &Buffers, motion: bool) -> Self {
        let layouts = GROUPS.map(|numbers| bindings::layout_of(cache.device(), &SLOTS, numbers));
        let pipelines = cache
            .for_all(&builds(cache.tuning(), motion), |build| cache.compute(build, &[&layouts[group_of(build.entry)]]));
        Self { layouts, tuning: cache.tuning(), pipelines, groups: Vec::new(), dispatches: buffers.dispatches.clone() }
    }

    pub(super) fn bind(
        &mut self,
        device: &wgpu::Device,
        buffers: &Buffers,
        Residency { records, palettes, terrain, .. }: &Residency,
    ) {
        let resources = [
            buffers.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&terrain.texture),
            buffers.eyes.as_entire_binding(),
            buffers.tables.kinds.as_entire_binding(),
            records.actors.binding(),
            records.placements.binding(),
            records.pool.binding(),
            buffers.tables.slots.binding(),
            records.host_palettes.binding(),
            buffers.instances.binding(),
            buffers.previous.binding(),
            buffers.states.binding(),
            buffers.lists.binding(),
            buffers.tables.commands.binding(),
            buffers.tallies.binding(),
            palettes.owners.as_entire_binding(),
            buffers.tables.commanded.binding(),
            buffers.clusters.binding(),
            buffers.changes.as_entire_binding(),
            buffers.dispatches.as_entire_binding(),
        ];
        self.groups = Vec::from_iter(
            GROUPS.iter().zip(&self.layouts).map(|(numbers, it)| bindings::group_of(device, it, &resources, numbers)),
        );
    }

    pub(super) fn record(&self, pass: &mut wgpu::ComputePass, frame: &Frame, sort: &Division, places_all: bool) {
        let (is_late, shares) = (frame.flags & LATE != 0, frame.flags & SHARES != 0);
        let suffices = |scope: &Scope| {
            (scope.places_all || !places_all)
                && (scope.shares || !shares)
                && scope.views.is_none_or(|it| it == frame.views)
        };
        let (stages, leaner) = self.pipelines.split_at(STAGES.len());
        let leanest = scopes(self.tuning).iter().zip(leaner).find(|(scope, _)| suffices(scope));
        for (&(entry, over, when), pipeline) in STAGES.iter().zip(stages) {
            if (is_late && !when.again) || (when.sharing && !shares) {
                continue;
            }
            pass.set_pipeline(leanest.filter(|_| entry == "classify").map_or(pipeline, |(_, lean)| lean));
            pass.set_bind_group(0, &self.groups[group_of(entry)], &[]);
            let blocks = if self.tuning.grouped_counts { sort.blocks } else { sort.blocks.div_ceil(WORKGROUP) };
            let [x, y] = match over {
                Over::Listed(clusters) => {
                    let is_postponed = is_late && matches!(clusters, Clusters::Settled);
                    self.dispatch(pass, if is_postponed { Clusters::Postponed } else { clusters });
                    continue;
                }
                Over::Threads(count) => [count(frame).div_ceil(WORKGROUP), 1],
                Over::Kinds => [frame.kinds, 1],
                Over::Blocks => [blocks, if is_late { 1 } else { frame.views }],
                Over::Runs => [sort.runs, 1],
            };
            // A browser warns of an empty one.
            if x > 0 && y > 0 {
                pass.dispatch_workgroups(x, y, 1);
            }
        }
    }

    pub(super) fn dispatch(&self, pass: &mut wgpu::ComputePass, clusters: Clusters) {
        pass.dispatch_workgroups_indirect(&self.dispatches, clusters as u64 * size_of::<[u32; 3]>() as u64);
    }
}
