//! Temporary folders that go when they are dropped, and on Ctrl-C too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A folder, so that another program can't make its file again once that has been removed.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn inside(parent: &Path) -> std::io::Result<Self> {
        static HANDLER: Once = Once::new();
        // This fails where Ctrl-C is to be ignored, and then there is nothing to handle.
        HANDLER.call_once(|| drop(ctrlc::try_set_handler(remove_all_and_exit)));
        let mut live = live();
        let folder = tempfile::Builder::new().prefix(".throng-").tempdir_in(parent)?;
        live.insert(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        drop(std::fs::remove_dir_all(self.path()));
        live.remove(self.path());
    }
}

fn live() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It keeps the lock, so that no other folder is made meanwhile.
fn remove_all_and_exit() {
    let live = live();
    live.iter().for_each(|folder| drop(std::fs::remove_dir_all(folder)));
    std::process::exit(INTERRUPTED);
}
