//! Where a table's bytes are. They are read more than once.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use super::error::{Fault, TableCause};

#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    #[cfg_attr(not(feature = "replay"), expect(dead_code, reason = "only trajectories are read from memory"))]
    Memory(Arc<[u8]>),
}

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

impl Input {
    /// With its length. A file must have an end, as a device or a pipe may not.
    pub fn open(&self) -> Result<(Box<dyn Stream>, u64), Fault> {
        match self {
            Self::Memory(bytes) => Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64)),
            Self::File(path) => match path.metadata()? {
                file if file.is_file() => Ok((Box::new(File::open(path)?), file.len())),
                _ => Err(TableCause::malformed("it isn't a file", "Give the path of a file.").into()),
            },
        }
    }

    /// Enough to tell its format by.
    pub fn first_bytes(&self) -> Result<Vec<u8>, Fault> {
        let mut start = Vec::new();
        self.open()?.0.take(64).read_to_end(&mut start)?;
        Ok(start)
    }
}
