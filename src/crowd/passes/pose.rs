//! Runs `shaders/pose/entries.wgsl`, in a build for each tier.

use super::buffers::Buffers;
use super::tables::{Command, Tables};
use crate::bake::ClipFormat;
use crate::crowd::actors::counts::Counts;
use crate::crowd::limits::RIDING_DEPTH;
use crate::crowd::lists::{POSE_LISTS, RIDERS, pose_list};
use crate::crowd::residency::Residency;
use crate::gpu::bindings::{self, FLOAT_TEXTURE, Slot, UNIFORM_STRIDE};
use crate::gpu::{Build, ComputePipeline, Gpu, Pipelines, Tuning, shaders};
use crate::pose::record::Tier;
use crate::pose::rig::Rig;

/// The places of the FK stack that can be registers.
pub(crate) const SHALLOW: u32 = 3;
/// Lavapipe stops a thread's loops after 65,535 rounds in all. With every track in use a joint takes about 55, and an
/// actor's goals visit some joints again. Past this many joints, a track's channels are read in one round, and it takes 20.
const MOST_JOINTS_IN_LOOPS: usize = 128;

/// The shader's bindings, by number.
pub(crate) const SLOTS: [Slot; 13] = {
    use Slot::{OneOfUniforms, Quads, Read, Uniform, Write};
    let floors = Slot::Texture(wgpu::TextureSampleType::Uint);
    [Uniform, FLOAT_TEXTURE, Quads, OneOfUniforms, Read, Read, Read, Write, Write, Write, Write, Write, floors]
};
/// Those for posing, and those for `ride`. Apart, each keeps a storage buffer spare.
pub(crate) const GROUPS: [&[u32]; 2] = [&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12], &[0, 3, 4, 6, 7, 8, 9, 10, 11]];

/// What a crowd asks of the shader.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub motion: bool,
    /// Reading packed keys takes more registers and longer to compile, so no adapter gets that unasked.
    pub packed: bool,
    /// Whether a walk can need more than the shallow places of the stack.
    pub deep: bool,
    /// Whether a rig has too many joints for loops.
    pub large: bool,
    /// Whether feet are planted on a building's floors.
    pub floors: bool,
}

/// For goals, for simple actors with one track and with two, for rigged and layered ones, and for riders.
///
/// The slowest to compile start each half, so that no core is left to finish one alone.
pub(crate) fn builds(tuning: Tuning, needs: Needs) -> [Build; 6] {
    let shader = match needs {
        // The others only spare lavapipe some time, and a page would have to download them.
        _ if cfg!(target_family = "wasm") || needs.deep || !tuning.spends_registers => &shaders::POSE,
        Needs { packed: false, floors: false, .. } => &shaders::LEAN_POSE,
        _ => &shaders::SHALLOW_POSE,
    };
    let build = |entry, tier: Tier, pairs: bool| {
        let constants = [
            ("TIER", tier as u32),
            ("PAIRS", pairs.into()),
            ("INTERLEAVED", tuning.spends_registers.into()),
            ("PACKED", needs.packed.into()),
            ("FLOORS", (needs.floors && entry == "solve").into()),
            ("IN_REGISTERS", tuning.spends_registers.into()),
        ];
        let is_unrolled = needs.large && tuning.limits_loops && tier != Tier::Simple;
        if is_unrolled { &shaders::UNROLLED_POSE } else { shader }.build(entry, &constants)
    };
    [
        build("solve", Tier::Rigged, false),
        build("pose", Tier::Simple, false),
        build("pose", Tier::Simple, true),
        build("pose", Tier::Rigged, false),
        build("pose", Tier::Layered, false),
        shader.build("ride", &[("MOTION", needs.motion.into())]),
    ]
}

pub(crate) struct PosePass {
    cache: Pipelines,
    layouts: [wgpu::BindGroupLayout; 2],
    pub needs: Needs,
    /// In the order of [`builds`]. There are none until there is a kind of character.
    pipelines: Vec<ComputePipeline>,
    groups: Vec<wgpu::BindGroup>,
    /// Each pose list's number, at its own dynamic offset.
    pub numbers: wgpu::Buffer,
}

impl PosePass {
    pub fn new(gpu: &mut Gpu, needs: Needs) -> Self {
        let numbers: Vec<_> = (0..POSE_LISTS as u32).map(|list| [list; UNIFORM_STRIDE as usize / 4]).collect();
        Self {
            cache: gpu.pipelines.clone(),
            layouts: GROUPS.map(|numbers| bindings::layout_of(&gpu.device, &SLOTS, numbers)),
            needs,
            pipelines: Vec::new(),
            groups: Vec::new(),
            numbers: gpu.create("list numbers", wgpu::BufferUsages::UNIFORM, &numbers),
        }
    }

    /// Builds what it takes to pose one more rig, or clips of another format, whatever actors come to do.
    pub fn allow_for(&mut self, rig: &Rig, format: ClipFormat) {
        self.needs.packed = format == ClipFormat::Packed;
        self.needs.deep |= rig.most_stack_places() > SHALLOW;
        self.needs.large |= rig.joints.len() > MOST_JOINTS_IN_LOOPS;
        self.build();
    }

    pub fn allow_for_floors(&mut self, floors: bool) {
        self.needs.floors = floors;
        if !self.pipelines.is_empty() {
            self.build();
        }
    }

    fn build(&mut self) {
        let builds = builds(self.cache.tuning(), self.needs);
        self.pipelines = self
            .cache
            .for_all(&builds, |build| self.cache.compute(build, &[&self.layouts[usize::from(build.entry == "ride")]]));
    }

    pub(super) fn bind(
        &mut self,
        device: &wgpu::Device,
        buffers: &Buffers,
        Residency { records, library, palettes, terrain, .. }: &Residency,
    ) {
        let resources = [
            buffers.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&terrain.texture),
            library.texture.binding(),
            bindings::part(&self.numbers, 0, 16),
            records.actors.binding(),
            buffers.tables.slots.binding(),
            buffers.lists.binding(),
            buffers.instances.binding(),
            records.pool.binding(),
            palettes.buffer.as_entire_binding(),
            buffers.states.binding(),
            buffers.previous.binding(),
            wgpu::BindingResource::TextureView(&terrain.floors),
        ];
        self.groups = Vec::from_iter(
            GROUPS.iter().zip(&self.layouts).map(|(numbers, it)| bindings::group_of(device, it, &resources, numbers)),
        );
    }

    /// Actors that stand are posed first. Then those that ride on them are placed and posed, and so on up.
    pub(super) fn record(&self, pass: &mut wgpu::ComputePass, tables: &Tables, counts: &Counts) {
        let [solve, single, pairs, rigged, layered, ride] = &self.pipelines[..] else { return };
        let simple = if counts.pairs > 0 { pairs } else { single };
        // The layered build walks branches too. It lacks only supplied poses.
        let rigged = if counts.supplied > 0 { rigged } else { layered };
        let mut dispatch = |pipeline: &ComputePipeline, list: usize| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.groups[usize::from(list % 4 == RIDERS)], &[list as u32 * UNIFORM_STRIDE]);
            pass.dispatch_workgroups_indirect(&tables.commands.buffer, (list * size_of::<Command>()) as u64);
        };
        for depth in 0..=RIDING_DEPTH {
            if depth > 0 && counts.at_depth(depth) > 0 {
                dispatch(ride, pose_list(depth, RIDERS));
            }
            for (tier, pipeline) in
                [(Tier::Simple, simple), (Tier::Layered, layered), (Tier::Rigged, solve), (Tier::Rigged, rigged)]
            {
                if counts.count(depth, tier) > 0 {
                    dispatch(pipeline, pose_list(depth, tier as usize));
                }
            }
        }
    }
}
