//! Writes what each compiler is given for each build of a shader, with the options that wgpu-hal gives naga.
//!
//! usage: translate-shaders BUILDS.json FOLDER
//!
//! `scripts/check-shaders` runs this. For build N it writes `FOLDER/N.COMPILER`, or naga's complaint to
//! `FOLDER/N.COMPILER.error`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs, thread};

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Binding, Handle, Module, ResourceBinding, ScalarKind, ShaderStage, Type, TypeInner};
use serde::Deserialize;
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const RESTRICT: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

#[derive(Deserialize)]
struct Manifest {
    modules: BTreeMap<String, String>,
    builds: Vec<Build>,
}

#[derive(Deserialize)]
struct Build {
    module: String,
    entry: String,
    stage: String,
    constants: BTreeMap<String, f64>,
    zero_workgroup_memory: bool,
    vertex_layout: VertexLayout,
    compilers: Vec<String>,
}

#[derive(Deserialize)]
struct VertexLayout {
    stride: u32,
    attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
struct Attribute {
    location: u32,
    offset: u32,
    format: String,
}

/// A module cut down to one entry point, with its overrides filled in.
struct Shader<'a> {
    build: &'a Build,
    wgsl: &'a str,
    stage: ShaderStage,
    module: Module,
    info: ModuleInfo,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().collect();
    let [_, manifest, folder] = &arguments[..] else {
        return Err("usage: translate-shaders BUILDS.json FOLDER".into());
    };
    let Manifest { modules, builds } = serde_json::from_slice(&fs::read(manifest)?)?;
    let parsed: BTreeMap<_, _> = modules.iter().map(|(name, wgsl)| (name, (wgsl, parse(wgsl)))).collect();

    let translate = |(number, build): (usize, &Build)| -> Result<()> {
        let shader = match parsed.get(&build.module) {
            Some((wgsl, Ok((module, info)))) => Shader::new(build, wgsl, module, info),
            Some((_, Err(error))) => Err(error.as_str().into()),
            None => Err("the manifest has no such module".into()),
        };
        for compiler in &build.compilers {
            match shader.as_ref().map_err(|error| error.to_string().into()).and_then(|s| s.input_for(compiler)) {
                Ok(input) => fs::write(Path::new(folder).join(format!("{number}.{compiler}")), input),
                Err(error) => {
                    fs::write(Path::new(folder).join(format!("{number}.{compiler}.error")), error.to_string())
                }
            }?;
        }
        Ok(())
    };
    let threads = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        let shares = (0..threads).map(|first| builds.iter().enumerate().skip(first).step_by(threads));
        let workers: Vec<_> = shares.map(|mut share| scope.spawn(move || share.try_for_each(translate))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| "naga panicked")?)
    })
}

fn parse(wgsl: &str) -> std::result::Result<(Module, ModuleInfo), String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    // All of WebGPU's core, and none of its optional features.
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = info.map_err(|error| error.emit_to_string(wgsl))?;
    Ok((module, info))
}

impl<'a> Shader<'a> {
    fn new(build: &'a Build, wgsl: &'a str, module: &Module, info: &ModuleInfo) -> Result<Self> {
        let stage = match build.stage.as_str() {
            "compute" => ShaderStage::Compute,
            "vertex" => ShaderStage::Vertex,
            "fragment" => ShaderStage::Fragment,
            other => return Err(format!("{other} is no stage").into()),
        };
        if !module.entry_points.iter().any(|entry| entry.stage == stage && entry.name == build.entry) {
            return Err("the module has no such entry point".into());
        }
        let constants = build.constants.clone().into_iter().collect();
        let (module, info) =
            pipeline_constants::process_overrides(module, info, Some((stage, &build.entry)), &constants)
                .map_err(|error| format!("{error}: {error:?}"))?;
        Ok(Self { build, wgsl, stage, module: module.into_owned(), info: info.into_owned() })
    }

    fn input_for(&self, compiler: &str) -> Result<Vec<u8>> {
        Ok(match compiler {
            "fxc" => self.hlsl(hlsl::ShaderModel::V5_1)?.into(),
            "dxc" => self.hlsl(hlsl::ShaderModel::V6_0)?.into(),
            "clang" => self.msl()?.into(),
            "glslang" => self.glsl()?.into(),
            "spirv-val" => self.spirv()?.into_iter().flat_map(u32::to_le_bytes).collect(),
            "tint" => self.webgpu_pipeline()?.into(),
            other => return Err(format!("{other} is no compiler").into()),
        })
    }

    /// The first line gives direct3d.c the profile and the entry point.
    fn hlsl(&self, shader_model: hlsl::ShaderModel) -> Result<String> {
        let register = |register| hlsl::BindTarget { register, ..Default::default() };
        let mut options = hlsl::Options {
            shader_model,
            fake_missing_bindings: false,
            special_constants_binding: Some(register(64)),
            sampler_heap_target: hlsl::SamplerHeapBindTargets {
                standard_samplers: register(0),
                comparison_samplers: register(2048),
            },
            zero_initialize_workgroup_memory: self.build.zero_workgroup_memory,
            ..Default::default()
        };
        for (slot, binding, global) in self.resources() {
            // wgpu sets this for a uniform with a dynamic offset, which only the layout knows of. It adds code.
            let restrict_indexing = global.space == AddressSpace::Uniform;
            options.binding_map.insert(binding, hlsl::BindTarget { restrict_indexing, ..register(slot.into()) });
            let key = hlsl::SamplerIndexBufferKey { group: binding.group };
            options.sampler_buffer_binding_map.insert(key, register(64 + binding.group));
        }
        let pipeline = hlsl::PipelineOptions { entry_point: Some((self.stage, self.build.entry.clone())) };
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&self.module, &self.info, None)?;
        let entry = written.entry_point_names.into_iter().next().ok_or("naga wrote no entry point")??;
        Ok(format!("// {}_{} {entry}\n{text}", hlsl::shader_stage_to_hlsl_str(self.stage), shader_model.to_str()))
    }

    fn msl(&self) -> Result<String> {
        let mut resources = msl::EntryPointResources { sizes_buffer: Some(29), ..Default::default() };
        for (slot, binding, global) in self.resources() {
            let mut target = msl::BindTarget::default();
            match self.module.types[global.ty].inner {
                TypeInner::Image { .. } => target.texture = Some(slot),
                TypeInner::Sampler { .. } => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
                _ => target.buffer = Some(slot),
            }
            target.mutable = global.space.access().contains(naga::StorageAccess::STORE);
            resources.resources.insert(binding, target);
        }
        let options = msl::Options {
            // That of macOS 11, the first for Apple Silicon.
            lang_version: (2, 3),
            per_entry_point_map: [(self.build.entry.clone(), resources)].into(),
            fake_missing_bindings: false,
            bounds_check_policies: RESTRICT,
            zero_initialize_workgroup_memory: self.build.zero_workgroup_memory,
            ..Default::default()
        };
        let mut pipeline = msl::PipelineOptions {
            entry_point: Some((self.stage, self.build.entry.clone())),
            vertex_pulling_transform: true,
            ..Default::default()
        };
        if let Some(VertexLayout { stride, attributes }) = self.vertex_layout() {
            let attributes = attributes.iter().map(Attribute::for_metal).collect::<Result<_>>()?;
            let step_mode = msl::VertexBufferStepMode::ByVertex;
            pipeline.vertex_buffer_mappings =
                vec![msl::VertexBufferMapping { id: 30, stride: *stride, step_mode, attributes }];
        }
        let (text, written) = msl::write_string(&self.module, &self.info, &options, &pipeline)?;
        written.entry_point_names.into_iter().next().ok_or("naga wrote no entry point")??;
        Ok(text)
    }

    fn glsl(&self) -> Result<String> {
        let options = glsl::Options {
            version: glsl::Version::Desktop(450),
            writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE | glsl::WriterFlags::FORCE_POINT_SIZE,
            binding_map: self.resources().map(|(slot, binding, _)| (binding, slot)).collect(),
            zero_initialize_workgroup_memory: self.build.zero_workgroup_memory,
        };
        let entry_point = self.build.entry.clone();
        let pipeline = glsl::PipelineOptions { shader_stage: self.stage, entry_point, multiview: None };
        let checks = BoundsCheckPolicies { image_load: BoundsCheckPolicy::ReadZeroSkipWrite, ..Default::default() };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &self.module, &self.info, &options, &pipeline, checks)?.write()?;
        Ok(text)
    }

    /// For Vulkan 1.3, on a driver that leaves every check to naga.
    fn spirv(&self) -> Result<Vec<u32>> {
        use spv::Capability::*;
        use spv::ZeroInitializeWorkgroupMemoryMode as Zeroing;
        let always = [Shader, Matrix, Sampled1D, Image1D, ImageQuery, DerivativeControl, StorageImageExtendedFormats];
        let options = spv::Options {
            lang_version: (1, 6),
            flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
            capabilities: Some(always.into_iter().chain([SampledCubeArray, SampleRateShading]).collect()),
            bounds_check_policies: RESTRICT,
            zero_initialize_workgroup_memory: if self.build.zero_workgroup_memory {
                Zeroing::Polyfill
            } else {
                Zeroing::None
            },
            use_storage_input_output_16: false,
            ..Default::default()
        };
        let pipeline = spv::PipelineOptions { shader_stage: self.stage, entry_point: self.build.entry.clone() };
        Ok(spv::write_vec(&self.module, &self.info, &options, Some(&pipeline))?)
    }

    /// The JSON that tint.mjs reads. A browser is given the WGSL as it was written.
    fn webgpu_pipeline(&self) -> Result<String> {
        let Build { entry, constants, .. } = self.build;
        let mut stage = json!({ "code": self.wgsl, "entryPoint": entry, "constants": constants });
        let pipeline = match self.stage {
            ShaderStage::Compute => json!({ "compute": stage }),
            ShaderStage::Vertex => {
                let buffer = |layout: &VertexLayout| {
                    let attributes: Vec<_> = layout.attributes.iter().map(Attribute::for_webgpu).collect();
                    json!({ "arrayStride": layout.stride, "attributes": attributes })
                };
                stage["buffers"] = self.vertex_layout().map(buffer).into_iter().collect();
                json!({ "vertex": stage })
            }
            _ => {
                stage["targets"] = self.colour_targets().into();
                json!({ "vertex": { "code": self.vertex_stand_in()? }, "fragment": stage })
            }
        };
        Ok(pipeline.to_string())
    }

    /// WebGPU builds no fragment stage without a vertex stage that writes what it reads.
    fn vertex_stand_in(&self) -> Result<String> {
        let mut fields = String::new();
        for (binding, inner) in self.inputs() {
            let &Binding::Location { location, interpolation, sampling, .. } = binding else { continue };
            let scalar = number_names(inner).0;
            let ty = match inner {
                TypeInner::Vector { size, .. } => format!("vec{}<{scalar}>", *size as u8),
                _ => scalar.to_owned(),
            };
            let sampling = sampling.map(|sampling| format!("{sampling:?}")).unwrap_or_default();
            let manner = format!("{:?}, {sampling}", interpolation.ok_or("no interpolation")?).to_lowercase();
            fields += &format!("@location({location}) @interpolate({manner}) at_{location}: {ty}, ");
        }
        Ok(format!(
            "struct Out {{ {fields}@builtin(position) clip: vec4f }} @vertex fn main() -> Out {{ return Out(); }}"
        ))
    }

    /// A format for each output of the fragment stage, by location.
    fn colour_targets(&self) -> Vec<serde_json::Value> {
        let mut targets = Vec::new();
        let result = self.function().and_then(|function| function.result.as_ref());
        for (binding, inner) in result.map_or(Vec::new(), |result| self.fields(&result.binding, result.ty)) {
            let &Binding::Location { location, .. } = binding else { continue };
            targets.resize(targets.len().max(location as usize + 1), json!(null));
            targets[location as usize] = json!({ "format": format!("r16{}", number_names(inner).1) });
        }
        targets
    }

    /// Each with a slot of its own.
    fn resources(&self) -> impl Iterator<Item = (u8, ResourceBinding, &naga::GlobalVariable)> {
        let bound = self.module.global_variables.iter().filter_map(|(_, global)| Some((global.binding?, global)));
        bound.zip(0..).map(|((binding, global), slot)| (slot, binding, global))
    }

    fn vertex_layout(&self) -> Option<&VertexLayout> {
        let reads = self.inputs().iter().any(|(binding, _)| matches!(binding, Binding::Location { .. }));
        (self.stage == ShaderStage::Vertex && reads).then_some(&self.build.vertex_layout)
    }

    fn function(&self) -> Option<&naga::Function> {
        self.module.entry_points.first().map(|entry| &entry.function)
    }

    fn inputs(&self) -> Vec<(&Binding, &TypeInner)> {
        let arguments = self.function().into_iter().flat_map(|function| &function.arguments);
        arguments.flat_map(|argument| self.fields(&argument.binding, argument.ty)).collect()
    }

    /// An argument or a result has a binding, or is a struct whose members do.
    fn fields<'s>(&'s self, binding: &'s Option<Binding>, ty: Handle<Type>) -> Vec<(&'s Binding, &'s TypeInner)> {
        match &self.module.types[ty].inner {
            TypeInner::Struct { members, .. } => members.iter().flat_map(|m| self.fields(&m.binding, m.ty)).collect(),
            inner => binding.iter().map(|binding| (binding, inner)).collect(),
        }
    }
}

/// What WGSL calls a type's numbers, and what a texture format calls them.
fn number_names(inner: &TypeInner) -> (&'static str, &'static str) {
    match inner.scalar_kind() {
        Some(ScalarKind::Uint) => ("u32", "uint"),
        Some(ScalarKind::Sint) => ("i32", "sint"),
        _ => ("f32", "float"),
    }
}

impl Attribute {
    fn for_metal(&self) -> Result<msl::AttributeMapping> {
        use wgpu::VertexFormat::*;
        #[rustfmt::skip]
        let formats = [
            Uint8x4, Unorm8x4, Snorm8x4, Uint16x2, Uint16x4, Unorm16x2, Unorm16x4, Snorm16x2, Snorm16x4, Float16x2,
            Float16x4, Uint32, Uint32x2, Uint32x3, Uint32x4, Float32, Float32x2, Float32x3, Float32x4,
        ];
        let format = formats.into_iter().find(|format| format!("{format:?}") == self.format);
        let format = format.ok_or_else(|| format!("add the vertex format {} to {}", self.format, file!()))?;
        Ok(msl::AttributeMapping { shader_location: self.location, offset: self.offset, format })
    }

    fn for_webgpu(&self) -> serde_json::Value {
        json!({ "shaderLocation": self.location, "offset": self.offset, "format": self.format.to_lowercase() })
    }
}
