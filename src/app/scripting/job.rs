//! Work on other threads than the caller's, which stays free to hear Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::failure::{Blame, Failure};
use super::wording::reword;
use crate::app::log;
use crate::app::progress::{Progress, Stage};

/// As much as a main thread has.
const STACK: usize = 8 << 20;

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Work that is under way. Once this is dropped, it stops at its next report of progress, and leaves no unfinished file.
pub struct Job<T>(Receiver<Report<T>>);

/// What a job has to say.
pub enum Report<T> {
    /// Something was repaired, guessed or left out.
    Warning(String),
    /// A lesser remark.
    Note(String),
    /// How much of a stage is done, and of how much.
    Progress(Stage, u64, u64),
    /// The last.
    Done(Result<T, Failure>),
}

impl<T: Send + 'static> Job<T> {
    /// It gets threads of its own: a pool that outlived it would be dead in a forked process.
    pub fn start(work: impl FnOnce(Progress) -> anyhow::Result<T> + Send + 'static) -> Result<Self, Failure> {
        let (sender, receiver) = mpsc::channel();
        let remarks = sender.clone();
        let log = log::listener(move |is_warning, message| {
            drop(remarks.send(if is_warning { Report::Warning } else { Report::Note }(reword(&message))));
        });
        let pool = rayon::ThreadPoolBuilder::new().spawn_handler(|worker| {
            let (thread, log) = (std::thread::Builder::new().stack_size(STACK), log.clone());
            thread.spawn(move || tracing::dispatcher::with_default(&log, || worker.run())).map(drop)
        });
        let pool = pool.build().map_err(|error| breakdown(format!("no thread can be started: {error}")))?;
        RUNNING.fetch_add(1, Ordering::Relaxed);
        pool.spawn(move || {
            let mut progress = |stage, done, all| {
                sender.send(Report::Progress(stage, done, all)).map_err(|_| anyhow::anyhow!("it was given up"))
            };
            let result = catch_unwind(AssertUnwindSafe(|| work(&mut progress).map_err(Failure::from)));
            drop(sender.send(Report::Done(result.unwrap_or_else(|_| Err(bug())))));
            RUNNING.fetch_sub(1, Ordering::Release);
        });
        Ok(Self(receiver))
    }

    /// Its next report, if that comes within a time.
    pub fn hear(&mut self, patience: Duration) -> Option<Report<T>> {
        match self.0.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => Some(Report::Done(Err(bug()))),
            heard => heard.ok(),
        }
    }
}

/// For the end of the process: gives jobs some time to stop before their drivers are unloaded, and removes their unfinished files.
pub fn wind_down(patience: Duration) {
    let start = Instant::now();
    while RUNNING.load(Ordering::Acquire) > 0 && start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(5));
    }
    if RUNNING.load(Ordering::Acquire) > 0 {
        crate::files::remove_scratch_and(|| ());
    }
}

fn breakdown(message: String) -> Failure {
    Failure { blame: Blame::Machine, message }
}

fn bug() -> Failure {
    breakdown("throng has a bug, which it has described on standard error\n  Please report it.".into())
}
