//! Builds each pipeline once for a device.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::Tuning;
use super::bindings::{self, Slot};
use super::shaders::Shader;
use crate::threads;

/// An entry point of a shader, and the values of its override constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Build {
    pub shader: &'static Shader,
    pub entry: &'static str,
    pub constants: Vec<(&'static str, u32)>,
}

impl Shader {
    pub fn build(&'static self, entry: &'static str, constants: &[(&'static str, u32)]) -> Build {
        Build { shader: self, entry, constants: constants.to_vec() }
    }
}

/// What is made once, by the first thread that needs it.
type Lazy<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

pub(crate) type ComputePipeline = Lazy<wgpu::ComputePipeline>;
pub(crate) type RenderPipeline = Lazy<wgpu::RenderPipeline>;

/// A compute pipeline, and the layout of its one bind group.
pub(crate) struct Kernel {
    pub pipeline: ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

/// All that tells one render pipeline from another. Its layout follows from its shader and its targets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RenderBuild {
    pub vertex: Build,
    pub buffer: Option<wgpu::VertexBufferLayout<'static>>,
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
    pub fragment: Option<Build>,
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
}

/// The pipelines that crowds and their renderers have built on one device. A clone is the same cache.
///
/// [`Crowd::new`](crate::Crowd::new) starts one of its own. Give several crowds the same with
/// [`Crowd::with_pipelines`](crate::Crowd::with_pipelines), and only the first waits for the shader compiler.
#[derive(Clone)]
pub struct Pipelines(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    tuning: Tuning,
    rewrite: fn(&str) -> String,
    modules: Memo<&'static Shader, wgpu::ShaderModule>,
    compute: Memo<Build, wgpu::ComputePipeline>,
    render: Memo<RenderBuild, wgpu::RenderPipeline>,
    built: Arc<AtomicU64>,
}

impl Pipelines {
    /// An empty cache.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::tuned(device, queue, Tuning::of(&device.adapter_info()), str::to_owned)
    }

    /// Each shader's text goes through `rewrite`, with which a test can break it.
    pub(crate) fn tuned(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        tuning: Tuning,
        rewrite: fn(&str) -> String,
    ) -> Self {
        let (device, queue, (modules, compute, render, built)) = (device.clone(), queue.clone(), Default::default());
        Self(Arc::new(Shared { device, queue, tuning, rewrite, modules, compute, render, built }))
    }

    /// How many have been built. If this rises during a frame, that frame waited for the shader compiler.
    pub fn built(&self) -> u64 {
        self.0.built.load(Ordering::Relaxed)
    }

    /// That they are built on.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// That device's.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    pub(crate) fn tuning(&self) -> Tuning {
        self.0.tuning
    }

    /// Does a job that builds pipelines for each of some items, on all cores if the adapter allows that.
    pub(crate) fn for_all<T: Sync, R: Send>(&self, items: &[T], job: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        if self.0.tuning.parallel_builds { threads::map_each(items, job) } else { items.iter().map(job).collect() }
    }

    /// As [`Self::for_all`], for two different jobs.
    pub(crate) fn both<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.0.tuning.parallel_builds { threads::join(one, other) } else { (one(), other()) }
    }

    pub(crate) fn compute(&self, build: &Build, groups: &[&wgpu::BindGroupLayout]) -> ComputePipeline {
        self.ready(self.0.compute.get(build, || {
            let (layout, module, build) =
                (bindings::pipeline_layout(&self.0.device, groups), self.module(build), build.clone());
            self.counted(move |device| {
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(build.entry),
                    layout: Some(&layout),
                    module: &module,
                    entry_point: Some(build.entry),
                    compilation_options: options(&build.values()),
                    cache: None,
                })
            })
        }))
    }

    pub(crate) fn kernel(&self, build: &Build, slots: &[Slot]) -> Kernel {
        let layout = bindings::layout(&self.0.device, wgpu::ShaderStages::COMPUTE, slots);
        Kernel { pipeline: self.compute(build, &[&layout]), layout }
    }

    pub(crate) fn render(&self, build: &RenderBuild, layout: &wgpu::PipelineLayout) -> RenderPipeline {
        self.ready(self.0.render.get(build, || {
            let (layout, module, build) = (layout.clone(), self.module(&build.vertex), build.clone());
            self.counted(move |device| build.create(device, &module, &layout))
        }))
    }

    fn module(&self, &Build { shader, .. }: &Build) -> Lazy<wgpu::ShaderModule> {
        self.0.modules.get(&shader, || {
            let (device, rewrite) = (self.0.device.clone(), self.0.rewrite);
            lazy(move || {
                let source = wgpu::ShaderSource::Wgsl(rewrite(shader.source).into());
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
            })
        })
    }

    /// It mustn't hold the cache, which holds it.
    fn counted<T>(&self, create: impl FnOnce(&wgpu::Device) -> T + Send + 'static) -> Lazy<T> {
        let (device, built) = (self.0.device.clone(), self.0.built.clone());
        lazy(move || {
            built.fetch_add(1, Ordering::Relaxed);
            create(&device)
        })
    }

    fn ready<T>(&self, pipeline: Lazy<T>) -> Lazy<T> {
        if self.0.tuning.builds_ahead {
            LazyLock::force(&pipeline);
        }
        pipeline
    }

    /// Every stage of every pipeline so far.
    #[cfg(test)]
    pub(crate) fn builds(&self) -> Vec<Build> {
        let (compute, render) = (self.0.compute.0.lock().unwrap(), self.0.render.0.lock().unwrap());
        let stages = render.keys().flat_map(|build| [Some(&build.vertex), build.fragment.as_ref()]).flatten();
        compute.keys().chain(stages).cloned().collect()
    }
}

impl std::fmt::Debug for Pipelines {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Pipelines").field("built", &self.built()).finish_non_exhaustive()
    }
}

impl Build {
    fn values(&self) -> Vec<(&'static str, f64)> {
        self.constants.iter().map(|&(name, value)| (name, value.into())).collect()
    }
}

impl RenderBuild {
    fn create(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        let fragment = self.fragment.as_ref().map(|fragment| (fragment.entry, fragment.values()));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.vertex.entry),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex.entry),
                compilation_options: options(&self.vertex.values()),
                buffers: &Vec::from_iter(self.buffer.clone().map(Some)),
            },
            primitive: self.primitive,
            depth_stencil: self.depth.clone(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: fragment.as_ref().map(|(entry, values)| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options(values),
                targets: &self.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// The shaders write each word of workgroup memory before they read it. Zeroing it is slow on DirectX.
fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, zero_initialize_workgroup_memory: false }
}

fn lazy<T>(make: impl FnOnce() -> T + Send + 'static) -> Lazy<T> {
    Arc::new(LazyLock::new(Box::new(make)))
}

/// Has one value for each key. Those are made outside its lock, so a thread that wants another doesn't wait.
struct Memo<K, V>(Mutex<HashMap<K, Lazy<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V> Memo<K, V> {
    fn get(&self, key: &K, plan: impl FnOnce() -> Lazy<V>) -> Lazy<V> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_insert_with(plan).clone()
    }
}
