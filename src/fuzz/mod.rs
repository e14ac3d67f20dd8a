//! Runs a parser on damaged input: a few fixed seeds in the tests, or as many as there is time for in `scripts/fuzz`.
//!
//! `THRONG_FUZZ=SECONDS,SEED` gives each such test that much time, from that seed on. Their names start with `fuzzed`.

pub mod damage;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;

/// In a long run, a case that takes more seconds than this is a finding.
const SLOW: f64 = 5.0;

/// What one case is made of.
pub struct Case<'a> {
    pub dice: Rng,
    folder: &'a Path,
}

impl Case<'_> {
    /// Writes a file beside those of the earlier cases.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.dice.usize(..items.len())]
    }
}

/// Tries `quick` seeds, unless a long run is asked for. `attempt` says whether its input was accepted.
pub fn run(name: &str, quick: u64, mut attempt: impl FnMut(&mut Case) -> bool) {
    let mut outcome = |seed, folder: &Path| {
        let mut case = Case { dice: Rng::with_seed(seed), folder };
        catch_unwind(AssertUnwindSafe(|| attempt(&mut case))).ok()
    };
    if let Ok(plan) = std::env::var("THRONG_FUZZ") {
        let numbers = plan.split_once(',').and_then(|(seconds, seed)| seconds.parse().ok().zip(seed.parse().ok()));
        return run_long(name, numbers.expect("THRONG_FUZZ should be SECONDS,SEED"), outcome);
    }
    let folder = tempfile::tempdir().unwrap();
    let accepts = |&seed: &u64| {
        outcome(seed, folder.path()).unwrap_or_else(|| panic!("to keep its files, run: scripts/fuzz 0 {seed} {name}"))
    };
    // Damage that is nearly always fatal, or nearly always harmless, shows little.
    let accepted = (0..quick).filter(accepts).count() as u64;
    assert!((quick / 20..quick - quick / 20).contains(&accepted), "{accepted} of {quick} were accepted");
}

/// Goes on after a finding. `target/fuzz/NAME` holds the last case's seed and files, in case that ends the process.
fn run_long(name: &str, (seconds, first): (f64, u64), mut outcome: impl FnMut(u64, &Path) -> Option<bool>) {
    let folder = Path::new("target/fuzz").join(name);
    fs::create_dir_all(&folder).unwrap();
    let (mut marker, mut clock) = (File::create(folder.join("seed")).unwrap(), Clock::new());
    let (mut accepted, mut findings) = (0, Vec::new());
    for seed in first.. {
        marker.rewind().and_then(|()| marker.write_all(format!("{seed}\n").as_bytes())).unwrap();
        let (before, result, after) = (clock.last.1, outcome(seed, &folder), clock.seconds());
        accepted += u64::from(result == Some(true));
        if result.is_none() || after - before > SLOW {
            eprintln!(
                "{name}: seed {seed} {} {:.1} s",
                if result.is_none() { "failed after" } else { "took" },
                after - before
            );
            findings.push(seed);
        }
        if after >= seconds || (after / 60.0).floor() > (before / 60.0).floor() {
            eprintln!("{name}: {} cases in {after:.0} s, of which {accepted} were accepted", seed - first + 1);
        }
        if after >= seconds || findings.len() >= 100 {
            break;
        }
    }
    assert!(findings.is_empty(), "to keep the files of one of {findings:?}, run: scripts/fuzz 0 SEED {name}");
}

/// This thread's time on a processor where the system tells it, so that a busy machine cuts no run short.
struct Clock {
    started: Instant,
    /// When the system was last asked, and its answer.
    last: (Instant, f64),
    offset: f64,
}

impl Clock {
    fn new() -> Self {
        Self { started: Instant::now(), last: (Instant::now(), 0.0), offset: Self::processor().unwrap_or(0.0) }
    }

    fn processor() -> Option<f64> {
        // After the name come 11 other fields, and then the user's and the system's hundredths of a second.
        let stat = fs::read_to_string("/proc/thread-self/stat").ok()?;
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        times.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
    }

    fn seconds(&mut self) -> f64 {
        if self.last.0.elapsed() > Duration::from_millis(50) {
            let seconds = Self::processor().map_or(self.started.elapsed().as_secs_f64(), |now| now - self.offset);
            self.last = (Instant::now(), seconds);
        }
        self.last.1
    }
}
