//! A crowd: its kinds of character, its actors, and the passes that pose them.

mod acting;
mod actor_mut;
mod actors;
mod bounds;
mod budget;
mod cache;
mod characters;
mod clips;
mod clock;
mod device;
mod dress;
mod driving;
mod error;
mod extras;
mod follow;
mod frame;
pub(crate) mod geometry;
pub(crate) mod gpu;
mod ground;
mod handles;
mod host_poses;
pub(crate) mod kind;
pub mod limits;
pub(crate) mod lists;
mod lod;
mod palettes;
pub(crate) mod passes;
mod pick;
mod placement;
mod pool;
pub(crate) mod readback;
mod riding;
mod roster;
mod shared;
pub mod skinning;
mod snapshot;
mod steering;
mod supply;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod threads;
mod twin;
pub(crate) mod view;

use std::collections::BTreeSet;

pub use acting::Event;
pub use actor_mut::ActorMut;
pub use cache::CacheCounts;
pub use error::CrowdError;
pub use follow::{Fit, Follower};
pub use gpu::Pipelines;
pub use ground::Ground;
pub use handles::{ActorId, JointId, KindId};
pub use lod::Lod;
pub use pick::Hit;
pub use placement::Placement;
pub use readback::{Readback, Work};
pub use snapshot::Snapshot;
pub use steering::TwoBoneIk;
pub use view::View;

use self::cache::Cache;
use self::clock::Clock;
use self::frame::Stale;
use self::gpu::{Gpu, Library};
use self::host_poses::HostPoses;
use self::kind::Kind;
use self::palettes::Palettes;
use self::passes::Passes;
use self::readback::{Readbacks, Readers};
use self::roster::Roster;
use crate::graph::{Director, Timers};
pub use crate::pose::bake::ClipFormat;
use crate::pose::ground::Field;
use crate::pose::track::Time;

/// What computes an actor's pose. Both read the same bytes, and give the same palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Processor {
    /// The pose pass.
    #[default]
    Gpu,
    /// The pose pass's twin. Its palettes are uploaded in every update.
    Cpu,
}

/// How a crowd starts out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// See [`Crowd::set_processor`].
    pub processor: Processor,
    /// See [`Crowd::set_clip_format`].
    pub clip_format: ClipFormat,
    /// See [`Crowd::set_lod`].
    pub lod: Lod,
    /// The most bytes for actors' own palettes: 64 MiB unless it is changed, and at most 7/8 of the device's largest
    /// binding. A palette takes 48 bytes a bone.
    ///
    /// They go to the actors that are largest on screen. The others share palettes that are baked for each frame of a
    /// clip. Those keep their heaviest clip, its phase and their props, and lose blends, layers, look-at and IK.
    pub palette_budget: u64,
    /// The most bytes for baked clips and their shared palettes on the GPU: 256 MiB unless it is changed.
    ///
    /// The least recently used clips make room. If those in use don't fit, their actors are posed on the CPU. Shared
    /// palettes must also fit into what the palette budget leaves of the device's largest binding.
    pub clip_budget: u64,
    /// Whether the last frame's placements and palettes are kept, for motion vectors. Each palette then takes twice as
    /// much of its budget, and each actor 64 bytes more.
    pub motion_vectors: bool,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        let (processor, clip_format, lod) = Default::default();
        Self { processor, clip_format, lod, palette_budget: 64 << 20, clip_budget: 256 << 20, motion_vectors: false }
    }
}

/// Actors of any kinds of character, posed together.
///
/// The caller owns the device, the encoder and the clock. In each frame, change what needs changing, call
/// [`Self::update`], draw with a [`Renderer`](crate::Renderer), and submit.
pub struct Crowd {
    pub(crate) gpu: Gpu,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) passes: Passes,
    /// Those of the last update.
    pub(crate) views: Vec<View>,
    pub(crate) field: Field,
    /// How many actors have colours of their own, or hidden parts.
    pub(crate) dressed: usize,
    lod: Lod,
    stale: Stale,
    clip_format: ClipFormat,
    library: Library,
    cache: Cache,
    pub(crate) palettes: Palettes,
    roster: Roster,
    /// The actors that the host poses because a clip of theirs doesn't fit the cache.
    spilled: BTreeSet<u32>,
    warned_of_spill: bool,
    /// The actors whose bounds this update has to work out.
    unbounded: Vec<u32>,
    pub(crate) director: Director,
    /// Those of the last update.
    events: Vec<Event>,
    /// The actors that were placed or steered since the last update.
    touched: Vec<u32>,
    timers: Timers,
    host_poses: HostPoses,
    readbacks: Readbacks,
    readers: Readers,
    /// Where the next update writes its timestamps.
    timestamps: Option<(wgpu::QuerySet, u32)>,
    clock: Clock,
    /// Of the last update.
    now: Time,
    upload_bytes: u64,
}

impl Crowd {
    /// An empty crowd. The device needs WebGPU's default limits, and no optional feature.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: CrowdOptions) -> Result<Self, CrowdError> {
        Self::with_pipelines(&Pipelines::new(device, queue), options)
    }

    /// An empty crowd on the device of some pipelines. It builds only those that they lack.
    pub fn with_pipelines(pipelines: &Pipelines, options: CrowdOptions) -> Result<Self, CrowdError> {
        device::check_device(pipelines.device())?;
        options.lod.check()?;
        let mut gpu = Gpu::new(pipelines);
        Ok(Self {
            kinds: Vec::new(),
            passes: Passes::new(&mut gpu, options.motion_vectors),
            views: Vec::new(),
            field: Field::default(),
            dressed: 0,
            lod: options.lod,
            stale: Stale { commands: true, ..Stale::default() },
            clip_format: options.clip_format,
            library: Library::new(&mut gpu),
            cache: Cache::new(options.clip_budget),
            palettes: Palettes::new(&gpu, options.palette_budget, options.motion_vectors),
            roster: Roster::new(&gpu, options.processor),
            spilled: BTreeSet::new(),
            warned_of_spill: false,
            unbounded: Vec::new(),
            director: Director::default(),
            events: Vec::new(),
            touched: Vec::new(),
            timers: Timers::default(),
            host_poses: HostPoses::default(),
            readbacks: Readbacks::default(),
            readers: Readers::new(pipelines),
            timestamps: None,
            clock: Clock::default(),
            now: Time::default(),
            upload_bytes: 0,
            gpu,
        })
    }

    /// The pipelines of the crowd and of the renderers that draw it.
    ///
    /// A crowd builds its own when it is made, when it gets a character, and when its clip format changes. So
    /// [`Self::update`] never waits for the shader compiler.
    pub fn pipelines(&self) -> &Pipelines {
        &self.gpu.pipelines
    }

    /// The bytes that went to the GPU for the last update, and since the one before it.
    pub fn upload_bytes(&self) -> u64 {
        self.upload_bytes
    }

    /// The bytes in the crowd's buffers and textures.
    pub fn gpu_bytes(&self) -> u64 {
        let Roster { records, courses, host_palettes, pool, .. } = &self.roster;
        let mirrors = [&records.gpu, &courses.gpu, &host_palettes.gpu, &pool.quads.gpu].map(|gpu| gpu.buffer.size());
        let meshes = self.kinds.iter().map(|kind| kind.geometry.bytes());
        mirrors.into_iter().chain(meshes).sum::<u64>()
            + self.library.bytes()
            + self.palettes.bytes()
            + self.passes.bytes()
    }

    /// The part of [`Self::gpu_bytes`] that holds palettes, both actors' own and shared.
    pub fn palette_bytes(&self) -> u64 {
        self.palettes.bytes()
    }

    fn kind_of(&self, slot: u32) -> &Kind {
        &self.kinds[usize::from(self.roster.members[slot as usize].kind)]
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Crowd")
            .field("kinds", &self.kinds.len())
            .field("actors", &self.len())
            .finish_non_exhaustive()
    }
}
