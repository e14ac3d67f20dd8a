//! Splits a GLB into its chunks.

use super::extensions;
use crate::import::ImportCause;

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ImportCause> {
    let cut_short = |needed: usize| ImportCause::Truncated {
        detail: format!("it has {} bytes, and should have at least {needed}", bytes.len()),
    };
    let word = |at: usize| {
        let found = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_short(at + 4));
        found.map(|&word| u32::from_le_bytes(word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(extensions::wrong_version(&format!("{version}.0")));
    }
    // Some exporters get the total wrong, so only the chunks' own lengths are held against the file.
    let (mut json, mut binary, mut at) = (None, None, HEADER);
    while binary.is_none() && (json.is_none() || at < length.min(bytes.len())) {
        let end = word(at).unwrap_or(0).saturating_add(at + CHUNK_HEADER);
        let chunk = bytes.get(at + CHUNK_HEADER..end).ok_or_else(|| cut_short(end.max(length)))?;
        match (&bytes[at + 4..at + CHUNK_HEADER], json) {
            (b"JSON", None) => json = Some(chunk),
            (_, None) => return Err(ImportCause::malformed("the first chunk", "it should be JSON")),
            (b"BIN\0", _) => binary = Some(chunk),
            _ => {}
        }
        at = end;
    }
    if binary.is_none() && length >= bytes.len().saturating_add(CHUNK_HEADER + 4) {
        return Err(cut_short(length));
    }
    Ok((json.unwrap_or_default(), binary))
}
