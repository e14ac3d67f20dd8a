//! A crowd on a device, for a test to drive.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, DVec3};

use crate::asset::Character;
use crate::{ActorId, Crowd, CrowdOptions, KindId, Lod, Placement, View, Work};

/// On Linux the tests need both Vulkan and GL, and fail without either.
const BACKENDS: &[wgpu::Backends] =
    if cfg!(target_os = "linux") { &[wgpu::Backends::VULKAN, wgpu::Backends::GL] } else { &[wgpu::Backends::PRIMARY] };

/// Tests take turns with each device, because GL gives up on a thread that waits long for its context.
static DEVICES: LazyLock<Vec<Mutex<(wgpu::Device, wgpu::Queue)>>> =
    LazyLock::new(|| BACKENDS.iter().map(|&backends| Mutex::new(open(backends, Default::default()))).collect());

/// A device of a test's own, on the first backend.
pub(crate) fn open_with(limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    open(BACKENDS[0], limits)
}

fn open(backends: wgpu::Backends, required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL.with_env();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .unwrap_or_else(|error| panic!("there is no {backends:?} adapter, which scripts/test installs: {error}"));
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
        .unwrap()
}

fn full_detail() -> CrowdOptions {
    CrowdOptions { lod: Lod::OFF, ..CrowdOptions::default() }
}

pub(crate) struct Stage {
    pub crowd: Crowd,
    /// For messages.
    pub backend: wgpu::Backends,
    pub gpu: MutexGuard<'static, (wgpu::Device, wgpu::Queue)>,
}

impl Stage {
    /// An empty crowd on the first backend.
    pub fn new() -> Self {
        Self::on(0)
    }

    /// An empty crowd on each backend in turn.
    pub fn each() -> impl Iterator<Item = Self> {
        (0..BACKENDS.len()).map(Self::on)
    }

    fn on(backend: usize) -> Self {
        let gpu = DEVICES[backend].lock().unwrap_or_else(PoisonError::into_inner);
        Self { crowd: Crowd::new(&gpu.0, &gpu.1, full_detail()).unwrap(), backend: BACKENDS[backend], gpu }
    }

    /// Starts again with an empty crowd, whose options are those of full detail but for some changes.
    pub fn with(mut self, change: impl FnOnce(&mut CrowdOptions)) -> Self {
        let mut options = full_detail();
        change(&mut options);
        self.crowd = Crowd::new(&self.gpu.0, &self.gpu.1, options).unwrap();
        self
    }

    /// Adds a character, and one actor of it at the origin.
    pub fn cast(&mut self, character: &Character) -> (KindId, ActorId) {
        let kind = self.crowd.add_character(character).unwrap();
        (kind, self.crowd.spawn(kind, Placement::default()).unwrap())
    }

    /// Updates with no views, and submits.
    pub fn update(&mut self, seconds: f64) {
        self.update_for(seconds, &[]);
    }

    pub fn update_for(&mut self, seconds: f64, views: &[View]) {
        let mut encoder = self.gpu.0.create_command_encoder(&Default::default());
        self.crowd.update(&mut encoder, seconds, views).unwrap();
        self.gpu.1.submit([encoder.finish()]);
    }

    /// Updates, and counts what that did.
    pub fn work(&mut self, seconds: f64, views: &[View]) -> Work {
        let work = self.crowd.read_work();
        self.update_for(seconds, views);
        work.wait().unwrap()
    }

    /// Updates, and reads some actors' palettes back.
    pub fn palettes(&mut self, actors: &[ActorId], seconds: f64) -> Vec<Vec<Affine3A>> {
        let readbacks: Vec<_> = actors.iter().map(|&actor| self.crowd.read_palette(actor)).collect();
        self.update(seconds);
        readbacks.into_iter().map(|readback| readback.wait().unwrap()).collect()
    }

    /// Updates, and reads back where some joints of an actor are in the world.
    pub fn joints<const N: usize>(
        &mut self,
        (kind, actor): (KindId, ActorId),
        names: [&str; N],
        seconds: f64,
    ) -> [DVec3; N] {
        let joints = names.map(|name| (actor, self.crowd.joint(kind, name).unwrap()));
        let readback = self.crowd.read_joints(&joints).unwrap();
        self.update(seconds);
        let joints = readback.wait().unwrap();
        std::array::from_fn(|index| joints[index].translation)
    }
}

/// The largest difference between two palettes' numbers, as a share of the largest number. Infinite if any is NaN.
pub(crate) fn difference(a: &[Affine3A], b: &[Affine3A]) -> f32 {
    assert_eq!(a.len(), b.len());
    let numbers = |palette: &[Affine3A]| palette.iter().flat_map(Affine3A::to_cols_array).collect::<Vec<_>>();
    let (a, b) = (numbers(a), numbers(b));
    if !a.iter().chain(&b).all(|number| number.is_finite()) {
        return f32::INFINITY;
    }
    let largest = a.iter().fold(1.0_f32, |largest, number| largest.max(number.abs()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs() / largest).fold(0.0, f32::max)
}
