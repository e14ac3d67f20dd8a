//! Watches processes while they run.

use std::process::Child;
use std::time::{Duration, Instant};

use crate::program::Folder;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn poll<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Lavapipe keeps a new copy of a shader for every draw if it branches on a uniform: 60 MB a frame for these people.
#[test]
fn a_long_render_does_not_grow_in_memory() {
    let folder = Folder::new();
    let mut render =
        Owned(folder.command("render --actors 8 --size 32x32 --seconds 9999 --out a.png").spawn().unwrap());
    let [early, late] = [5, 25].map(|frames| {
        poll("frames", || {
            assert_eq!(render.0.try_wait().unwrap(), None);
            (folder.files().len() > frames).then_some(())
        });
        let status = std::fs::read_to_string(format!("/proc/{}/status", render.0.id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")).unwrap();
        resident.trim().parse::<u64>().unwrap() / 1024
    });
    assert!(late < early + 20, "from {early} MB to {late} MB");
}
