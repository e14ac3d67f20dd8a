//! `throng bench`: times the scene that `docs/performance.md` defines.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use throng::asset::Clip;
use throng::{Crowd, KindId};

use crate::arguments::Import;
use crate::benchmark::{Benchmark, Setup, WARM_UP, median, milliseconds};
use crate::gpu::Gpu;
use crate::{console, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// How many frames are timed, after five that warm up
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE", conflicts_with = "no_draw")]
    screenshot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: Import,
    #[command(flatten)]
    profile: crate::profile::Flag,
}

/// Times are medians. Counts are those of one more frame, because counting takes time.
#[derive(Serialize)]
struct Report {
    adapter: String,
    software: bool,
    actors: usize,
    host_ms: f64,
    frame_ms: f64,
    first_frame_ms: f64,
    posed_joints: u64,
    sharing_actors: u64,
    triangles: u64,
    draw_calls: u32,
    upload_bytes: u64,
    gpu_bytes: u64,
    palette_bytes: u64,
    bytes_per_joint_frame: f64,
    pipelines_built_in_frames: u64,
    vertex_bytes: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.screenshot.as_deref().map_or(Ok(()), output::check_png)?;
    arguments.profile.obey();
    let start = Instant::now();
    let character = arguments.import.load(&arguments.model)?;
    let gpu = Gpu::headless()?;
    let mut bench =
        Benchmark::new(&gpu, &character, &arguments.setup).with_context(|| format!("{:?}", arguments.model))?;
    let pipelines = gpu.pipelines.built();
    bench.frame()?;
    let first_frame_ms = milliseconds(start);
    bench.frames(WARM_UP - 1)?;
    let frames = bench.frames(arguments.frames)?;

    let work = bench.crowd.read_work();
    let draw_calls = bench.frame()?.draw_calls;
    let work = work.wait()?;
    if work.sharing_actors > 0 && bench.crowd.lod() == throng::Lod::OFF {
        let sharing = work.sharing_actors;
        console::warn(format_args!(
            "this adapter has no room for all the palettes, so {sharing} actors share baked ones"
        ));
    }
    if let Some((path, (_, picture))) = arguments.screenshot.as_ref().zip(bench.target.as_ref()) {
        output::write_png(path, &picture.read(&gpu)?)?;
    }
    let report = Report {
        adapter: gpu.name(),
        software: gpu.is_software(),
        actors: bench.crowd.len(),
        host_ms: median(frames.iter().map(|frame| frame.host_ms)),
        frame_ms: median(frames.iter().map(|frame| frame.frame_ms)),
        first_frame_ms,
        posed_joints: work.posed_joints,
        sharing_actors: work.sharing_actors,
        triangles: work.triangles,
        draw_calls,
        upload_bytes: bench.crowd.upload_bytes(),
        gpu_bytes: bench.crowd.gpu_bytes(),
        palette_bytes: bench.crowd.palette_bytes(),
        bytes_per_joint_frame: bytes_per_joint_frame(&bench.crowd, bench.kind)?,
        pipelines_built_in_frames: gpu.pipelines.built() - pipelines,
        vertex_bytes: bench.crowd.vertex_bytes(bench.kind)?,
    };
    if arguments.json { console::print_json(&report) } else { console::print(&report.text()) }
}

impl Report {
    fn text(&self) -> String {
        let rows = [
            ("adapter", format!("{}{}", self.adapter, if self.software { " (software)" } else { "" })),
            ("actors", self.actors.to_string()),
            ("host", format!("{:.3} ms", self.host_ms)),
            ("frame", format!("{:.3} ms", self.frame_ms)),
            ("first frame", format!("{:.0} ms, with loading", self.first_frame_ms)),
            ("posed joints", self.posed_joints.to_string()),
            ("sharing", format!("{} actors", self.sharing_actors)),
            ("triangles", self.triangles.to_string()),
            ("draw calls", self.draw_calls.to_string()),
            ("pipelines", format!("{} built in frames", self.pipelines_built_in_frames)),
            ("vertices", format!("{:.1} bytes each", self.vertex_bytes)),
            ("uploaded", format!("{} bytes", self.upload_bytes)),
            ("on the GPU", format!("{} bytes, with {} for palettes", self.gpu_bytes, self.palette_bytes)),
            ("baked clips", format!("{:.2} bytes for each bone and source frame", self.bytes_per_joint_frame)),
        ];
        rows.map(|(name, value)| format!("{name:<13}{value}")).join("\n")
    }
}

/// Over all the clips. A clip's frames are the keys of its longest channel.
fn bytes_per_joint_frame(crowd: &Crowd, kind: KindId) -> Result<f64> {
    let character = crowd.character(kind)?;
    let bytes = crowd.clips(kind)?.map(|clip| crowd.clip_bytes(clip)).sum::<Result<u64, _>>()?;
    let keys = |clip: &Clip| clip.channels.iter().map(|channel| channel.times.len()).max().unwrap_or(0);
    let bones = character.skeleton.joints.iter().filter(|joint| joint.is_bone).count();
    let frames = character.clips.iter().map(keys).sum::<usize>() * bones.max(1);
    Ok(bytes as f64 / frames.max(1) as f64)
}
