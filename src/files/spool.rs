//! A stream as a file, for a reader that must go through it more than once.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::scratch::Scratch;

/// A copy of a stream in the system's folder for temporary files. It goes when this is dropped.
pub struct Spool {
    path: PathBuf,
    _folder: Scratch,
}

impl Spool {
    /// Refuses a stream of more than so many bytes.
    pub fn new(stream: impl Read, limit: u64) -> io::Result<Self> {
        let folder = Scratch::inside(&std::env::temp_dir())?;
        let path = folder.path().join("stream");
        if io::copy(&mut stream.take(limit.saturating_add(1)), &mut std::fs::File::create_new(&path)?)? > limit {
            return Err(io::Error::other(format!("it has more than {limit} bytes")));
        }
        Ok(Self { path, _folder: folder })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_kept_whole_up_to_any_limit_and_refused_past_it() {
        for limit in [3, u64::MAX] {
            let spool = Spool::new(&b"abc"[..], limit).unwrap();
            assert_eq!(std::fs::read(spool.path()).unwrap(), b"abc");
        }
        assert!(Spool::new(&b"abc"[..], 2).is_err());
    }
}
