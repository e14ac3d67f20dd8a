//! The bytes behind buffer views. A buffer is fetched when it is first needed.

use std::cell::OnceCell;

use gltf_json::{Buffer, Index, buffer::View};

use super::{document::Document, extensions};
use crate::import::{ImportCause, files::Files};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    /// A GLB's own chunk.
    binary: Option<&'a [u8]>,
    files: &'a Files,
    fetched: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, files: &'a Files) -> Self {
        Self { document, binary, files, fetched: vec![OnceCell::new(); document.buffers.items.len()] }
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8], ImportCause> {
        let view = self.document.views.get(index)?;
        let buffer = self.document.buffers.get(view.buffer)?;
        let bytes = self.buffer(view.buffer, buffer)?.ok_or_else(|| {
            let used = |name: &&str| view.extensions.as_ref().is_some_and(|all| all.others.contains_key(*name));
            let absent = || self.document.buffers.fault(view.buffer, "it has no URI, and no binary chunk is its own");
            extensions::MESHOPT.into_iter().find(used).map_or_else(absent, extensions::unsupported)
        })?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let end = start.saturating_add(view.byte_length.0);
        if end <= bytes.len() as u64 {
            return Ok(&bytes[start as usize..end as usize]);
        }
        let detail = format!("it has {} bytes, and should have {}", bytes.len(), buffer.byte_length.0);
        let file = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
        Err(match file {
            Some(file) if end <= buffer.byte_length.0 => ImportCause::Truncated { detail }.in_linked(file),
            _ => self.document.views.fault(index, format!("it ends at byte {end} of a buffer of {}", bytes.len())),
        })
    }

    fn buffer(&self, index: Index<Buffer>, buffer: &Buffer) -> Result<Option<&[u8]>, ImportCause> {
        let Some(uri) = buffer.uri.as_deref().filter(|uri| !uri.is_empty()) else {
            return Ok(self.binary.filter(|_| index.value() == 0));
        };
        let fetched = &self.fetched[index.value()];
        if let Some(bytes) = fetched.get() {
            return Ok(Some(bytes));
        }
        let bytes = self.files.read(uri).map_err(|cause| match cause {
            ImportCause::Malformed { .. } => self.document.buffers.fault(index, cause),
            cause => cause.in_linked(uri),
        })?;
        Ok(Some(fetched.get_or_init(|| bytes)))
    }
}
