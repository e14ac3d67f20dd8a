//! `throng bench`: times the scene that `docs/cli.md` defines.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use throng::asset::Clip;
use throng::glam::DVec3;
use throng::graph::Play;
use throng::{ActorId, Character, Crowd, KindId, Placement, RenderOptions, View};

use crate::arguments::{self, Import, Lod, Mode};
use crate::canvas::{Canvas, PICTURE_FORMAT, Picture};
use crate::gpu::Gpu;
use crate::{console, output};

const SPACING: f64 = 2.0;
const STEP: f64 = 1.0 / 60.0;
const SIZE: [u32; 2] = [1280, 720];
const WARM_UP: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// The two clips to blend half and half, by index or by name
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,1")]
    clips: Vec<String>,
    /// How many actors there are
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = arguments::actors)]
    actors: usize,
    /// Multiplies the model's size
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = arguments::positive)]
    scale: f32,
    /// How many frames are timed, after five that warm up
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Where poses are computed
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// How much detail distant actors keep
    #[arg(long, value_enum, default_value = "off")]
    lod: Lod,
    /// Only pose, with no camera
    #[arg(long, conflicts_with_all = ["shadows", "screenshot"])]
    no_draw: bool,
    /// Draw the sun's shadows too
    #[arg(long)]
    shadows: bool,
    /// The share of the actors that gets a new placement and new weights in each frame
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = arguments::share)]
    changing: f32,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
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
}

struct Frame {
    host_ms: f64,
    frame_ms: f64,
    draw_calls: u32,
}

struct Bench<'a> {
    gpu: &'a Gpu,
    arguments: &'a Arguments,
    crowd: Crowd,
    kind: KindId,
    /// The actors that change in every frame.
    changing: Vec<(ActorId, Placement)>,
    views: Vec<View>,
    target: Option<(Canvas, Picture)>,
    frames: u32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.screenshot.as_deref().map_or(Ok(()), output::check_png)?;
    arguments.profile.obey();
    let start = Instant::now();
    let character = arguments.import.load(&arguments.model)?;
    let gpu = Gpu::headless()?;
    let mut bench = Bench::new(&gpu, &character, arguments).with_context(|| format!("{:?}", arguments.model))?;
    bench.frame()?;
    let first_frame_ms = milliseconds(start);
    (1..WARM_UP).try_for_each(|_| bench.frame().map(drop))?;
    let frames = (0..arguments.frames).map(|_| bench.frame()).collect::<Result<Vec<_>>>()?;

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
    };
    if arguments.json { console::print_json(&report) } else { console::print(&report.text()) }
}

impl<'a> Bench<'a> {
    fn new(gpu: &'a Gpu, character: &Character, arguments: &'a Arguments) -> Result<Self> {
        let mut options = arguments.mode.options(if arguments.no_draw { Lod::Off } else { arguments.lod });
        if options.lod == throng::Lod::OFF {
            options.palette_budget = u64::MAX;
        }
        let mut crowd = Crowd::new(&gpu.device, &gpu.queue, options)?;
        let kind = crowd.add_character(character)?;
        let clip = |name: &str| match name.parse::<usize>() {
            Ok(index) => crowd.clip(kind, &format!("#{index}")),
            Err(_) => crowd.clip(kind, name),
        };
        let [first, second] = &arguments.clips[..] else { bail!("--clips takes two clips, such as 1,2") };
        let clips = [clip(first).context("--clips")?, clip(second).context("--clips")?];

        let columns = (arguments.actors as f64).sqrt().ceil() as usize;
        let offset = |cell: usize| (cell as f64 - (columns - 1) as f64 / 2.0) * SPACING;
        let changes = |count: usize| (count as f64 * f64::from(arguments.changing)).round();
        let mut changing = Vec::new();
        for index in 0..arguments.actors {
            let position = DVec3::new(offset(index % columns), 0.0, offset(index / columns));
            let placement = Placement::at(position).yaw(index as f32).scale(arguments.scale);
            let actor = crowd.spawn(kind, placement)?;
            let start = (0.618_034 * index as f64).fract();
            crowd.actor(actor)?.blend(&clips.map(|clip| Play::new(clip).weight(0.5).start_at(start)), 0.0)?;
            // Spread through the crowd, as a game's changes would be.
            if changes(index + 1) > changes(index) {
                changing.push((actor, placement));
            }
        }
        let mut bench = Self { gpu, arguments, crowd, kind, changing, views: Vec::new(), target: None, frames: 0 };
        if !arguments.no_draw {
            bench.aim(columns as f64 * SPACING)?;
        }
        Ok(bench)
    }

    /// Sets up the camera and the sun for a grid with a side of this length.
    fn aim(&mut self, side: f64) -> Result<()> {
        let mut canvas = Canvas::new(self.gpu, RenderOptions::new(PICTURE_FORMAT))?;
        canvas.backdrop = false;
        let eye = DVec3::new(0.0, 0.25 * side + 2.0, 0.75 * side + 4.0);
        self.views.push(View::perspective(eye, DVec3::ZERO, 45_f32.to_radians(), SIZE, 0.1));
        if self.arguments.shadows {
            // From the nearest row to the furthest corner.
            let distances = (0.3 * side + 4.0) as f32..(1.4 * side + 8.0) as f32;
            self.views.extend(canvas.renderer.shadow_views(&self.views[0], distances));
        }
        self.target = Some((canvas, Picture::new(self.gpu, SIZE)?));
        Ok(())
    }

    fn frame(&mut self) -> Result<Frame> {
        let seconds = f64::from(self.frames) * STEP;
        self.frames += 1;
        // Deciding what changes is the caller's work, so it isn't timed. Nobody strays far from their cell.
        self.changing.iter_mut().for_each(|(_, placement)| placement.position.x += 0.25 * STEP * seconds.cos());
        let weight = 0.5 + 0.25 * seconds.sin() as f32;

        let start = Instant::now();
        self.crowd.place_many(&self.changing)?;
        for &(actor, _) in &self.changing {
            self.crowd.actor(actor)?.set_weights(&[weight, 1.0 - weight], 0.0)?;
        }
        let mut encoder = self.gpu.encoder();
        let draw_calls = match &mut self.target {
            Some((canvas, picture)) => {
                canvas.draw(self.gpu, &mut encoder, (&mut self.crowd, seconds, &self.views), &picture.view)?
            }
            None => self.crowd.update(&mut encoder, seconds, &[]).map(|()| 0)?,
        };
        let commands = encoder.finish();
        let host_ms = milliseconds(start);
        self.gpu.finish(commands)?;
        Ok(Frame { host_ms, frame_ms: milliseconds(start), draw_calls })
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
            ("posed joints", self.posed_joints.to_string()),
            ("sharing", format!("{} actors", self.sharing_actors)),
            ("triangles", self.triangles.to_string()),
            ("draw calls", self.draw_calls.to_string()),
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

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Of one or more values.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
