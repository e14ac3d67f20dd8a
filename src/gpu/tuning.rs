//! What suits one adapter. A GPU wants few registers and no contended atomics, and a CPU that stands in for one wants few
//! branches. Both choices give the same results, and the tests run both.

/// How the shaders are built for an adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Whether there are builds that leave out what a crowd doesn't use. Llvmpipe pays for a branch that isn't taken. A GPU
    /// doesn't, and its compiler may take seconds over each build, so it gets a few that do for everything.
    pub lean_builds: bool,
    /// Whether a workgroup sums what it adds to a counter. On a few cores, the barriers cost more than the contention.
    pub grouped_counts: bool,
    /// Whether a goal's chain and the first places of the FK stack are registers, and two clips are read at once. Posing then
    /// takes about 48 more, which halves a GPU's occupancy.
    pub spends_registers: bool,
    /// Whether the renderer reads palettes from a copy in a texture. Llvmpipe reads a buffer word by word, and a texel at once.
    pub mirrors_palettes: bool,
    /// Whether a thread's loops stop after 65,535 rounds in all, as llvmpipe's do.
    pub limits_loops: bool,
    /// Whether several threads may build pipelines. GL has one context, and gives up on a thread that waits long for it.
    pub parallel_builds: bool,
    /// Whether a pipeline is built as soon as a frame could come to need it. Otherwise its first use builds it.
    pub builds_ahead: bool,
    /// Whether a fragment shader may run for each sample, which GLSL ES 3.10 lacks.
    pub shades_samples: bool,
}

impl Tuning {
    /// For every adapter but llvmpipe. WARP and SwiftShader skip branches as a GPU does.
    pub const GPU: Self = Self {
        lean_builds: false,
        grouped_counts: true,
        spends_registers: false,
        mirrors_palettes: false,
        limits_loops: false,
        parallel_builds: true,
        builds_ahead: true,
        shades_samples: true,
    };
    /// For Mesa's software adapter, which is called lavapipe on Vulkan.
    pub const LLVMPIPE: Self = Self {
        lean_builds: true,
        grouped_counts: false,
        spends_registers: true,
        mirrors_palettes: true,
        limits_loops: true,
        ..Self::GPU
    };

    pub fn of(adapter: &wgpu::AdapterInfo) -> Self {
        let tuning = if adapter.name.contains("llvmpipe") { Self::LLVMPIPE } else { Self::GPU };
        let is_gl = adapter.backend == wgpu::Backend::Gl;
        Self { parallel_builds: !is_gl, shades_samples: !is_gl, ..tuning }
    }

    /// For frames that nobody watches live. A picture uses few of the lean builds, and a GPU's few are quicker side by side.
    #[cfg(feature = "app")]
    pub fn offline(self) -> Self {
        Self { builds_ahead: !self.lean_builds, ..self }
    }

    /// A GPU's choices, within what this adapter can run.
    #[cfg(test)]
    pub fn as_on_a_gpu(self) -> Self {
        let Self { limits_loops, parallel_builds, shades_samples, .. } = self;
        Self { limits_loops, parallel_builds, shades_samples, ..Self::GPU }
    }
}
