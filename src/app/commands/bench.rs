//! `throng bench`: times the scene that `docs/performance.md` defines.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::app::flags::film::check_png;
use crate::app::flags::import::{INPUTS, Import};
use crate::app::flags::values::{self, Lod, Mode};
use crate::app::log::ProfileFlag;
use crate::app::misuse::{misuse, require};
use crate::app::{console, opening};
use crate::asset::Clip;
use crate::benchmark::{Benchmark, Camera, Setup, Tier, WARM_UP, median, milliseconds};
use crate::offscreen::Gpu;
use crate::{Baked, Crowd, KindId};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// The two clips to blend half and half, by index or by name
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,1")]
    clips: Vec<String>,
    /// How many actors there are
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = values::actors)]
    actors: usize,
    /// Multiplies the model's size
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = values::positive)]
    scale: f32,
    /// How much each actor does
    #[arg(long, value_enum, default_value_t)]
    tier: Tier,
    /// Where poses are computed
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// How much detail distant actors keep
    #[arg(long, value_enum, default_value = "off")]
    lod: Lod,
    /// Where the crowd is seen from
    #[arg(long, value_enum, default_value_t)]
    camera: Camera,
    /// Only pose, with no camera
    #[arg(long, conflicts_with_all = ["shadows", "camera"])]
    no_draw: bool,
    /// Draw the sun's shadows too
    #[arg(long)]
    shadows: bool,
    /// The share of the actors that gets a new placement and new weights in each frame
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = values::share)]
    changing: f32,
    /// Have them all walk about by themselves, with their own gaits
    #[arg(long, conflicts_with = "changing")]
    walking: bool,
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
    profile: ProfileFlag,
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
    load_ms: f64,
    bake_ms: f64,
    add_ms: f64,
    posed_joints: u64,
    sharing_actors: u64,
    triangles: u64,
    far_actors: u64,
    draw_calls: u32,
    upload_bytes: u64,
    gpu_bytes: u64,
    palette_bytes: u64,
    far_field_bytes: u64,
    bytes_per_joint_frame: f64,
    pipelines_built_in_frames: u64,
    vertex_bytes: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.screenshot.as_deref().map_or(Ok(()), check_png)?;
    arguments.profile.obey();
    let start = Instant::now();
    let load = || Ok((arguments.import.load(&arguments.model)?, milliseconds(start)));
    let (gpu, (character, load_ms)) = opening::while_reading(Gpu::headless, load)?;
    let setup = arguments.setup(&character)?;
    let mut bench = Benchmark::new(&gpu, &character, &setup).with_context(|| format!("{:?}", arguments.model))?;
    let pipelines = gpu.pipelines.built();
    bench.frame()?;
    let first_frame_ms = milliseconds(start);
    bench.frames(WARM_UP - 1)?;
    let frames = bench.frames(arguments.frames)?;

    let work = bench.crowd.read_work();
    let draw_calls = bench.frame()?.draw_calls;
    let work = work.wait()?;
    if work.sharing_actors > 0 && bench.crowd.lod() == crate::Lod::OFF {
        let sharing = work.sharing_actors;
        console::warn(format_args!(
            "this adapter has no room for all the palettes, so {sharing} actors share baked ones"
        ));
    }
    if let Some((path, (_, picture))) = arguments.screenshot.as_ref().zip(bench.target.as_ref()) {
        INPUTS.write_picture(path, &picture.read(&gpu)?.into())?;
    }
    let mut report = Report {
        adapter: gpu.name(),
        software: gpu.is_software(),
        actors: bench.crowd.len(),
        host_ms: median(&frames, |frame| frame.host_ms),
        frame_ms: median(&frames, |frame| frame.frame_ms),
        first_frame_ms,
        load_ms,
        bake_ms: 0.0,
        add_ms: 0.0,
        posed_joints: work.posed_joints,
        sharing_actors: work.sharing_actors,
        triangles: work.triangles,
        far_actors: work.far_actors.iter().sum(),
        draw_calls,
        upload_bytes: bench.crowd.upload_bytes(),
        gpu_bytes: bench.crowd.gpu_bytes(),
        palette_bytes: bench.crowd.palette_bytes(),
        far_field_bytes: bench.crowd.far_field_bytes(),
        bytes_per_joint_frame: bytes_per_joint_frame(&bench.crowd, bench.kind)?,
        pipelines_built_in_frames: gpu.pipelines.built() - pipelines,
        vertex_bytes: bench.crowd.vertex_bytes(bench.kind)?,
    };
    // Last, since a second kind would be in the counts.
    let start = Instant::now();
    let baked = Baked::new(&character, setup.options.clip_format)?;
    report.bake_ms = milliseconds(start);
    let preparer =
        bench.target.as_ref().map_or(Ok(bench.crowd.preparer()), |it| it.0.renderer.preparer(&bench.crowd))?;
    let (prepared, start) = (preparer.prepare_baked(&baked, None)?, Instant::now());
    bench.crowd.add_prepared(prepared)?;
    report.add_ms = milliseconds(start);
    if arguments.json { console::print_json(&report) } else { console::print(&report.text()) }
}

impl Arguments {
    fn setup(&self, character: &crate::Character) -> Result<Setup> {
        let &Self { actors, scale, tier, shadows, changing, walking, .. } = self;
        require!(self.clips.len() == 2, "--clips takes two clips, such as 1,2");
        let find = |name: &str| {
            let name = name.parse::<usize>().map_or(name.to_owned(), |index| format!("#{index}"));
            character.find_clip(&name).with_context(|| format!("{:?}: --clips", self.model)).map_err(misuse)
        };
        let (clips, camera) = ([find(&self.clips[0])?, find(&self.clips[1])?], (!self.no_draw).then_some(self.camera));
        Ok(Setup {
            clips,
            actors,
            scale,
            tier,
            options: self.mode.options(self.lod),
            camera,
            shadows,
            changing,
            walking,
        })
    }
}

impl Report {
    fn text(&self) -> String {
        let rows = [
            ("adapter", format!("{}{}", self.adapter, if self.software { " (software)" } else { "" })),
            ("actors", self.actors.to_string()),
            ("host", format!("{:.3} ms", self.host_ms)),
            ("frame", format!("{:.3} ms", self.frame_ms)),
            ("first frame", format!("{:.0} ms, with loading", self.first_frame_ms)),
            (
                "character",
                format!("{:.1} ms to load, {:.1} to bake, {:.1} to add", self.load_ms, self.bake_ms, self.add_ms),
            ),
            ("posed joints", self.posed_joints.to_string()),
            ("sharing", format!("{} actors", self.sharing_actors)),
            ("triangles", self.triangles.to_string()),
            ("far field", format!("{} actors, in {} bytes", self.far_actors, self.far_field_bytes)),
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
