//! Finds an adapter and opens a device on it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::Pipelines;

const REMEDY: &str = if cfg!(target_os = "windows") {
    "Update the graphics driver: throng needs DirectX 12 or Vulkan."
} else if cfg!(target_os = "macos") {
    "throng needs Metal, which some virtual machines lack."
} else {
    "Install a Vulkan driver. On Debian or Ubuntu, `sudo apt install mesa-vulkan-drivers` works even with no GPU."
};

/// Why a device can't be had, or can't go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// No backend has one.
    #[error("there is no graphics adapter\n  {REMEDY}")]
    NoAdapter,
    /// The backend that `WGPU_BACKEND` names has none.
    #[error(
        "there is no graphics adapter for WGPU_BACKEND={0:?}\n  Unset it, or name one that this machine has: vulkan, metal, dx12 or gl. {REMEDY}"
    )]
    NoBackend(String),
    /// This adapter gives no device, for this reason.
    #[error("the adapter {0:?} can't be used: {1}\n  {REMEDY}")]
    Unusable(String, String),
    /// This adapter's device has failed in this way.
    #[error("the adapter {0:?} failed: {1}\n  Try fewer actors, a smaller picture, or another WGPU_BACKEND.")]
    Failed(String, String),
    /// A picture of this size has a side past this limit.
    #[error("the picture is {}x{}, and this adapter draws from 1 to {} pixels a side", .0[0], .0[1], .1)]
    Size([u32; 2], u32),
}

/// A device with the adapter's largest buffers, which reports its faults and doesn't panic over them.
#[derive(Clone)]
pub struct Gpu {
    /// The fastest, unless `WGPU_POWER_PREF` says otherwise.
    pub adapter: wgpu::Adapter,
    /// It has timestamps if the adapter does.
    pub device: wgpu::Device,
    /// The device's.
    pub queue: wgpu::Queue,
    /// For all its crowds.
    pub pipelines: Pipelines,
    /// It draws to no window.
    pub is_headless: bool,
    /// The first thing that went wrong on the device. All later faults follow from it.
    fault: Arc<OnceLock<String>>,
    lost: Arc<AtomicBool>,
}

impl Gpu {
    /// For work that needs no window.
    pub fn headless() -> Result<Self, DeviceError> {
        Self::open(|backends| {
            Some((Self::instance(wgpu::InstanceDescriptor::new_without_display_handle(), backends), None))
        })
        .map(|(gpu, ..)| gpu)
    }

    /// As [`Self::headless`], for frames that nobody watches live. One may wait for a pipeline.
    #[cfg(feature = "app")]
    pub(crate) fn offline() -> Result<Self, DeviceError> {
        let gpu = Self::headless()?;
        let pipelines = Pipelines::tuned(&gpu.device, &gpu.queue, gpu.pipelines.tuning().offline(), str::to_owned);
        Ok(Self { pipelines, ..gpu })
    }

    /// `connect` makes an [instance](Self::instance) for some backends, and any surface that the adapter must be able to draw to.
    pub fn open(
        connect: impl Fn(wgpu::Backends) -> Option<(wgpu::Instance, Option<wgpu::Surface<'static>>)>,
    ) -> Result<(Self, wgpu::Instance, Option<wgpu::Surface<'static>>), DeviceError> {
        // Merely starting GL is slow, and makes some drivers print warnings, so it is tried last.
        let asked = wgpu::Backends::from_env();
        let choices = asked.map_or(vec![wgpu::Backends::PRIMARY, wgpu::Backends::SECONDARY], |asked| vec![asked]);
        for (instance, surface) in choices.into_iter().filter_map(connect) {
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface.as_ref(),
                ..Default::default()
            };
            if let Ok(adapter) = pollster::block_on(instance.request_adapter(&options)) {
                return Ok((pollster::block_on(Self::on(adapter, surface.is_none()))?, instance, surface));
            }
        }
        Err(std::env::var("WGPU_BACKEND").map_or(DeviceError::NoAdapter, DeviceError::NoBackend))
    }

    /// An instance with no debugging or validation layers, unless the environment asks for them.
    pub fn instance(descriptor: wgpu::InstanceDescriptor, backends: wgpu::Backends) -> wgpu::Instance {
        // DirectX 12 needs wgpu's pass over indirect arguments to give shaders their built-in indices.
        let flags = match cfg!(target_os = "windows") {
            true => wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
            false => wgpu::InstanceFlags::empty(),
        };
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor }.with_env())
    }

    /// A device that does nothing, for a crowd to wait on while there is no other.
    pub fn stand_in() -> Result<Self, DeviceError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.backend_options.noop) =
            (wgpu::Backends::NOOP, wgpu::NoopBackendOptions::enabled());
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()));
        pollster::block_on(Self::on(adapter.or(Err(DeviceError::NoAdapter))?, false))
    }

    /// Whether it is from [`Self::stand_in`].
    pub fn is_stand_in(&self) -> bool {
        self.adapter.get_info().backend == wgpu::Backend::Noop
    }

    /// For an adapter that you have found. It doesn't block, so a browser can use it.
    pub async fn on(adapter: wgpu::Adapter, is_headless: bool) -> Result<Self, DeviceError> {
        let most = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: most.max_buffer_size,
            max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
            // A large or dense screen can be wider than the default allows.
            max_texture_dimension_2d: most.max_texture_dimension_2d,
            ..wgpu::Limits::default().or_worse_values_from(&most)
        };
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let descriptor =
            wgpu::DeviceDescriptor { label: Some("throng"), required_features, required_limits, ..Default::default() };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| DeviceError::Unusable(adapter.get_info().name, error.to_string()))?;
        if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            keep_freed_memory();
        }
        let (fault, lost) = (Arc::new(OnceLock::new()), Arc::new(AtomicBool::new(false)));
        let (on_error, on_loss, is_lost) = (Arc::clone(&fault), Arc::clone(&fault), Arc::clone(&lost));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it is out of memory".to_owned(),
                other => other.to_string().trim_end().to_owned(),
            });
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| format!("the device was lost: {cause}"));
            is_lost.store(true, Ordering::Relaxed);
        });
        Ok(Self { pipelines: Pipelines::new(&device, &queue), adapter, device, queue, is_headless, fault, lost })
    }

    /// The adapter and its backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{}, {}", info.name, info.backend)
    }

    /// Whether the CPU stands in for a GPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// A new one.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Unless something has gone wrong on the device.
    pub(crate) fn submit(&self, commands: wgpu::CommandBuffer) -> Result<(), DeviceError> {
        self.check()?;
        self.queue.submit([commands]);
        Ok(())
    }

    /// Submits commands, and waits until the device is idle.
    pub fn finish(&self, commands: wgpu::CommandBuffer) -> Result<(), DeviceError> {
        self.submit(commands)?;
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        waited.map(drop).map_err(|_| self.failure("it stopped answering"))
    }

    /// As after a driver's reset. Nothing on it works again.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Loses the device on purpose.
    pub fn lose(&self) {
        self.device.destroy();
        // The loss is reported once its queue is empty.
        drop(self.device.poll(wgpu::PollType::wait_indefinitely()));
    }

    /// Fails if anything has gone wrong on the device.
    pub fn check(&self) -> Result<(), DeviceError> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    pub(super) fn failure(&self, fault: &str) -> DeviceError {
        DeviceError::Failed(self.name(), fault.into())
    }
}

/// A software adapter frees megabytes after each draw, and glibc would hand them back to the system, only to fault them in again.
/// It keeps up to twice the largest block that it has seen freed, of at most 32 MiB: see `M_MMAP_THRESHOLD` in mallopt(3).
fn keep_freed_memory() {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        std::hint::black_box(Vec::<u8>::with_capacity(31 << 20));
    }
}
