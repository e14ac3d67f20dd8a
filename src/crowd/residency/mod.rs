//! What is on the GPU: the clip cache, the palette pool, meshes and records, and the uploads that keep them current.

mod appearances;
mod budget;
mod cache;
mod host_poses;
mod library;
pub(crate) mod meshes;
mod palettes;
pub(crate) mod records;
pub(crate) mod shared;
pub(crate) mod terrain;

use self::appearances::AppearanceTextures;
pub use self::cache::CacheCounts;
use self::cache::{Cache, Store};
use self::host_poses::HostPoses;
use self::library::Library;
use self::meshes::Meshes;
use self::palettes::Palettes;
use self::records::Records;
use self::terrain::Terrain;
use super::actors::Actors;
use super::actors::clip_uses::{Key, Uses};
use super::kinds::{Change, Kind};
use super::options::CrowdOptions;
use crate::bake::Baked;
use crate::error::CrowdError;
use crate::gpu::Gpu;
use crate::graph::ClipId;
use crate::pose::ground::Field;

/// What the next update has to make anew.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stale {
    /// The table of kinds.
    pub kinds: bool,
    /// That, and the addresses of rigs, clips and masks, with the clips' sweeps.
    pub addresses: bool,
    /// Those, and the indirect commands.
    pub commands: bool,
    /// Every pose.
    pub poses: bool,
    /// The bounds of every cluster.
    pub bounds: bool,
}

pub(crate) struct Residency {
    pub records: Records,
    pub appearances: AppearanceTextures,
    pub library: Library,
    pub cache: Cache,
    pub palettes: Palettes,
    /// For each kind.
    pub meshes: Vec<Meshes>,
    pub terrain: Terrain,
    pub host_poses: HostPoses,
    pub stale: Stale,
    warned_of_spill: bool,
}

impl Residency {
    pub fn new(gpu: &mut Gpu, options: &CrowdOptions) -> Self {
        Self {
            records: Records::new(&gpu.device),
            appearances: AppearanceTextures::new(gpu),
            library: Library::new(gpu),
            cache: Cache::new(options.clip_budget),
            palettes: Palettes::new(gpu, options.palette_budget, options.motion_vectors),
            meshes: Vec::new(),
            terrain: Terrain::new(gpu, &Field::default()),
            host_poses: HostPoses::default(),
            stale: Stale { commands: true, ..Stale::default() },
            warned_of_spill: false,
        }
    }

    /// Starts again with empty buffers, but for the meshes'. The next update fills them.
    pub fn restart(&mut self, gpu: &mut Gpu, actors: &mut Actors) {
        actors.kinds.changes.extend((0..self.meshes.len()).map(|kind| (kind, Change::Blocks)));
        self.catch_up(actors);
        (self.records, self.library) = (Records::new(&gpu.device), Library::new(gpu));
        self.appearances = AppearanceTextures::new(gpu);
        (self.palettes, self.host_poses) = (self.palettes.emptied_on(gpu), HostPoses::default());
        actors.table.pool.binding_limit = gpu.binding_limit;
        (self.terrain, self.stale.commands) = (Terrain::new(gpu, &actors.field), true);
    }

    /// Adds a kind after the last of some, or replaces one that has no actors.
    pub fn set_kind(&mut self, kinds: &[Kind], index: usize, kind: &Kind, meshes: Meshes) {
        let (cache, mut store) = self.cache_and_store(kinds);
        cache.start_kind(index, &mut store);
        cache.extend(index, kind.character.clips.len());
        self.stale.poses |= index < self.meshes.len();
        self.meshes.splice(index..self.meshes.len().min(index + 1), [meshes]);
        self.stale.commands = true;
    }

    pub fn replace_meshes(&mut self, gpu: &mut Gpu, kind: usize, baked: &Baked) -> Result<(), CrowdError> {
        let old = &mut self.meshes[kind];
        *old = Meshes { materials: old.materials.clone(), ..Meshes::new(gpu, kind, old.owner, baked)? };
        self.stale.commands = true;
        Ok(())
    }

    /// Hears what has become of the kinds, and which clips are in use.
    pub fn catch_up(&mut self, Actors { kinds, table, clip_uses, .. }: &mut Actors) {
        for (kind, change) in std::mem::take(&mut kinds.changes) {
            self.meshes[kind].flips |= kinds[kind].flips;
            self.cache.extend(kind, kinds[kind].character.clips.len());
            let entries = match change {
                Change::AddedClip | Change::Reach => 0..0,
                Change::Masks => 0..1,
                Change::ReplacedClip(clip) => clip + 1..clip + 2,
                Change::Blocks => 0..kinds[kind].character.clips.len() + 1,
            };
            let (cache, mut store) = self.cache_and_store(kinds);
            entries.for_each(|entry| cache.reload(Key { kind, entry }, &mut store));
            self.stale.kinds = true;
            self.stale.bounds |= change == Change::Reach;
            self.stale.addresses |= change == Change::Reach;
            self.stale.poses |= matches!(change, Change::ReplacedClip(_) | Change::Blocks);
            self.stale.commands |= change == Change::Blocks;
            table.host_changed |= change == Change::Blocks;
        }
        for (key, Uses { acquired, started, released }) in clip_uses.take() {
            self.cache.acquire(key, acquired, started);
            self.cache.release(key, released);
        }
    }

    /// A clip's key in the cache, and what it takes to store or to evict it.
    pub fn look_up<'a>(
        &'a mut self,
        actors: &'a mut Actors,
        clip: ClipId,
    ) -> Result<(Key, &'a mut Cache, Store<'a>), CrowdError> {
        self.catch_up(actors);
        let key = Key { kind: actors.kinds.owner_of(clip)?, entry: clip.index as usize + 1 };
        let (cache, store) = self.cache_and_store(&actors.kinds);
        Ok((key, cache, store))
    }

    fn cache_and_store<'a>(&'a mut self, kinds: &'a [Kind]) -> (&'a mut Cache, Store<'a>) {
        (&mut self.cache, Store { kinds, library: &mut self.library, palettes: &mut self.palettes })
    }

    /// Sends all that has changed, once the budgets are fitted, and says what the passes must make anew.
    pub fn upload(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, actors: &mut Actors) -> Stale {
        if self.palettes.flush(gpu, encoder) {
            (self.stale.kinds, self.stale.bounds) = (true, true);
        }
        self.host_poses.address(&mut actors.table, self.palettes.host_first());
        self.host_poses.pose(gpu, actors.twin(), &self.palettes);
        self.library.flush(gpu);
        self.records.flush(gpu, encoder, &mut actors.table);
        self.appearances.flush(gpu, &mut actors.table.appearances);
        let patches = std::mem::take(&mut actors.patches);
        if std::mem::take(&mut actors.field_changed) {
            (self.terrain, self.stale.bounds) = (Terrain::new(gpu, &actors.field), true);
        } else if !patches.is_empty() {
            self.terrain.send(gpu, &actors.field, &patches);
            self.stale.bounds = true;
        }
        self.stale.poses |= gpu.begin_frame(encoder) || actors.now < actors.before;
        self.stale.addresses |= std::mem::take(&mut self.cache.moved) || self.stale.commands;
        self.stale.kinds |= self.stale.addresses;
        std::mem::take(&mut self.stale)
    }

    pub fn bytes(&self) -> u64 {
        let meshes: u64 = self.meshes.iter().map(|meshes| meshes.buffers.bytes()).sum();
        let terrain = self.terrain.bytes();
        meshes
            + terrain
            + self.records.bytes()
            + self.appearances.bytes()
            + self.library.texture.bytes()
            + self.palettes.bytes()
    }
}
