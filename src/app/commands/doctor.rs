//! `throng doctor`: checks this machine's adapter against the CPU, times a few scenes, and prints a report for a bug.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Error, Result, anyhow, ensure};
use serde::Serialize;

use crate::app::console;
use crate::app::flags::values::{Lod, Mode};
use crate::app::progress::Stage;
use crate::benchmark::{Benchmark, Camera, Setup, Tier, WARM_UP, median};
use crate::creature::{Plan, generate};
use crate::doctor::CHECKS;
use crate::offscreen::Gpu;

/// Each has a name, a tier, and whether it is drawn.
const SCENES: [(&str, Tier, bool); 4] = [
    ("pose two clips", Tier::Simple, false),
    ("pose with layers", Tier::Layers, false),
    ("pose with layers and IK", Tier::Ik, false),
    ("draw with shadows", Tier::Simple, true),
];
const TIMED_FRAMES: u32 = 11;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    system: String,
    adapter: String,
    backend: String,
    driver: String,
    software: bool,
    checks: Vec<Check>,
    frames: Vec<Timing>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

#[derive(Serialize)]
struct Timing {
    scene: &'static str,
    actors: usize,
    frame_ms: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let gpu = Gpu::headless()?;
    let (mut bar, mut checks, mut frames) = (console::bar(), Vec::new(), Vec::new());
    for (check, done) in CHECKS.iter().zip(0..) {
        bar(Stage::Checking, done, CHECKS.len() as u64)?;
        checks.push(attempt(&gpu, check.name, || Ok(check.run(&gpu.pipelines)?)));
    }
    checks.push(attempt(&gpu, "the timed scenes", || time_scenes(&gpu, &mut frames)));
    drop(bar);

    let info = gpu.adapter.get_info();
    let report = Report {
        version: env!("CARGO_PKG_VERSION"),
        system: format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH),
        backend: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        adapter: info.name,
        software: gpu.is_software(),
        checks,
        frames,
    };
    if arguments.json { console::print_json(&report) } else { console::print(&report.text()) }?;
    let failed = report.checks.iter().filter(|check| !check.passed).count();
    ensure!(
        failed == 0,
        "{failed} of {} checks failed\n  Put this report into a bug. A newer driver, or another WGPU_BACKEND, may work meanwhile.",
        report.checks.len()
    );
    Ok(())
}

/// A fault of the device explains whatever else went wrong, so it is the one that is reported.
fn attempt(gpu: &Gpu, name: &'static str, job: impl FnOnce() -> Result<()>) -> Check {
    // wgpu panics if the device is lost during a wait, and the report matters most then.
    let outcome = gpu.check().map_err(Error::from).and_then(|()| {
        let outcome = panic::catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(anyhow!("it crashed")));
        gpu.check().map_err(Error::from).and(outcome)
    });
    Check { name, passed: outcome.is_ok(), failure: outcome.err().map(|error| format!("{error:#}")) }
}

/// The benchmark's scene, with a generated person.
fn time_scenes(gpu: &Gpu, timings: &mut Vec<Timing>) -> Result<()> {
    let (person, actors) = (generate(Plan::Person, 1), if gpu.is_software() { 2000 } else { 50_000 });
    for (scene, tier, draws) in SCENES {
        let setup = Setup {
            clips: [person.find_clip("walk")?, person.find_clip("run")?],
            actors,
            scale: 1.0,
            tier,
            options: Mode::Gpu.options(Lod::Medium),
            camera: draws.then_some(Camera::Overview),
            shadows: draws,
            changing: 0.0,
            walking: false,
        };
        let mut benchmark = Benchmark::new(gpu, &person, &setup)?;
        benchmark.frames(WARM_UP)?;
        let frame_ms = median(&benchmark.frames(TIMED_FRAMES)?, |frame| frame.frame_ms);
        timings.push(Timing { scene, actors, frame_ms });
    }
    Ok(())
}

impl Report {
    fn text(&self) -> String {
        let mut lines = vec![
            format!("throng   {}, {}", self.version, self.system),
            format!("adapter  {}{}", self.adapter, if self.software { " (software)" } else { "" }),
            format!("backend  {}", self.backend),
            format!("driver   {}", self.driver),
            String::new(),
        ];
        lines.extend(self.checks.iter().map(|check| match &check.failure {
            None => format!("passed   {}", check.name),
            Some(failure) => format!("FAILED   {}: {failure}", check.name),
        }));
        lines.push(String::new());
        let timing =
            |Timing { scene, actors, frame_ms }: &Timing| format!("{frame_ms:>8.2} ms  {scene}, {actors} actors");
        lines.extend(self.frames.iter().map(timing));
        lines.join("\n")
    }
}
