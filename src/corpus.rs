//! Finds the real models that tests read. They are other people's files, so they live outside the project.

use std::path::{Path, PathBuf};

/// A path inside the corpus. Without a corpus this says that the test is skipped, or fails it in CI.
pub fn path(inside: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("THRONG_CORPUS").unwrap_or_else(|| "../shared".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    if folder.join("models").is_dir() {
        return Some(folder.join(inside));
    }
    let required = std::env::var("CI").is_ok_and(|value| value == "true");
    assert!(!required, "there is no corpus at {}: set THRONG_CORPUS", folder.display());
    eprintln!("skipped: there is no corpus at {} to read {inside} from", folder.display());
    None
}
