//! Waits for a job without the GIL, and gives Python what it has to say.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use throng::app::scripting::{Blame, Failure, Job, Progress, Report, Stage};

/// How long Ctrl-C may go unheard.
const PATIENCE: Duration = Duration::from_millis(50);

/// A `throng._calls.Listener`.
pub type Listener<'py> = Bound<'py, PyAny>;

/// An exception from a signal's handler or from the listener gives the job up.
pub fn wait<T: Send + 'static>(
    listener: Listener,
    work: impl FnOnce(Progress) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (py, mut job) = (listener.py(), Job::start(work).map_err(exception)?);
    loop {
        let report = py.detach(|| job.hear(PATIENCE));
        py.check_signals()?;
        match report {
            None => continue,
            Some(Report::Done(result)) => return result.map_err(exception),
            Some(Report::Warning(message)) => listener.call_method1("warn", (message,))?,
            Some(Report::Note(message)) => listener.call_method1("note", (message,))?,
            Some(Report::Progress(stage, done, all)) => listener.call_method1("advance", (unit(stage), done, all))?,
        };
    }
}

/// For what a job shares with its Python object.
pub fn alone<T>(shared: &Mutex<T>) -> anyhow::Result<MutexGuard<'_, T>> {
    // In a forked process this fails, where the lock or the driver would hang.
    throng::app::scripting::device()?;
    shared.lock().map_err(|_| anyhow::anyhow!("an earlier frame failed\n  Start again from the scene."))
}

fn unit(stage: Stage) -> &'static str {
    match stage {
        Stage::Reading => "%",
        Stage::Stepping => "s",
        Stage::Filming => "frame",
        Stage::Checking => "check",
    }
}

fn exception(Failure { blame, message }: Failure) -> PyErr {
    match blame {
        Blame::Keyword => PyTypeError::new_err(message),
        Blame::Value => PyValueError::new_err(message),
        Blame::Missing => PyFileNotFoundError::new_err(message),
        Blame::Disk => PyOSError::new_err(message),
        Blame::Machine => PyRuntimeError::new_err(message),
    }
}
