//! Finds the real models that tests read. They are other people's files, so they live outside the project.

use std::path::{Path, PathBuf};

/// A path inside the corpus. A test that calls this is ignored under `cfg(no_corpus)`, which `build.rs` sets.
pub fn path(inside: &str) -> PathBuf {
    let folder = std::env::var_os("THRONG_CORPUS").unwrap_or_else(|| "../shared".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    assert!(folder.join("models").is_dir(), "there is no corpus at {}: set THRONG_CORPUS", folder.display());
    folder.join(inside)
}
