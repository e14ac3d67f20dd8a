//! Builds each pipeline once for a device.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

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

/// A compute pipeline, and the layout of its one bind group.
pub(crate) struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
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
    built: AtomicU64,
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
        if self.0.tuning.parallel_builds { threads::map(items, job) } else { items.iter().map(job).collect() }
    }

    /// As [`Self::for_all`], for two different jobs.
    pub(crate) fn both<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.0.tuning.parallel_builds { threads::join(one, other) } else { (one(), other()) }
    }

    pub(crate) fn compute(&self, build: &Build, groups: &[&wgpu::BindGroupLayout]) -> wgpu::ComputePipeline {
        self.0.compute.get(build, || {
            self.0.built.fetch_add(1, Ordering::Relaxed);
            self.0.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(build.entry),
                layout: Some(&bindings::pipeline_layout(&self.0.device, groups)),
                module: &self.module(build),
                entry_point: Some(build.entry),
                compilation_options: options(&build.values()),
                cache: None,
            })
        })
    }

    pub(crate) fn kernel(&self, build: &Build, slots: &[Slot]) -> Kernel {
        let layout = bindings::layout(&self.0.device, wgpu::ShaderStages::COMPUTE, slots);
        Kernel { pipeline: self.compute(build, &[&layout]), layout }
    }

    pub(crate) fn render(&self, build: &RenderBuild, layout: &wgpu::PipelineLayout) -> wgpu::RenderPipeline {
        self.0.render.get(build, || {
            self.0.built.fetch_add(1, Ordering::Relaxed);
            let module = &self.module(&build.vertex);
            let fragment = build.fragment.as_ref().map(|fragment| (fragment.entry, fragment.values()));
            self.0.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(build.vertex.entry),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(build.vertex.entry),
                    compilation_options: options(&build.vertex.values()),
                    buffers: &Vec::from_iter(build.buffer.clone().map(Some)),
                },
                primitive: build.primitive,
                depth_stencil: build.depth.clone(),
                multisample: wgpu::MultisampleState { count: build.samples, ..Default::default() },
                fragment: fragment.as_ref().map(|(entry, values)| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: options(values),
                    targets: &build.targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    fn module(&self, Build { shader, .. }: &Build) -> wgpu::ShaderModule {
        self.0.modules.get(shader, || {
            let source = wgpu::ShaderSource::Wgsl((self.0.rewrite)(shader.source).into());
            self.0.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
        })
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

/// The shaders write each word of workgroup memory before they read it. Zeroing it is slow on DirectX.
fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, zero_initialize_workgroup_memory: false }
}

/// Makes each value once. A thread that wants another one doesn't wait for it.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: &K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_default().clone();
        cell.get_or_init(make).clone()
    }
}
