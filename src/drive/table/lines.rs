//! A file's lines, one at a time, whatever its encoding and its line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::{Fault, TableCause};

/// Bytes in a line, or in a row whose quoted cells span lines.
pub const LONGEST: usize = 1 << 20;
const CHUNK: u64 = 1 << 16;

pub struct Lines {
    file: File,
    /// Only for UTF-16. Other text is decoded line by line.
    decoder: Option<Decoder>,
    buffer: Vec<u8>,
    /// Where the next line starts in the buffer.
    start: usize,
    after_return: bool,
    /// That of the last line, from 1.
    pub number: u64,
    /// How many of the file's bytes have been read, and how many it has.
    pub progress: [u64; 2],
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let file = open(path)?;
        let progress = [0, file.metadata()?.len()];
        let mut lines =
            Self { file, decoder: None, buffer: Vec::new(), start: 0, after_return: false, number: 0, progress };
        lines.fill()?;
        Ok(lines)
    }

    /// Puts the next line into `line`, without its end. False if there is none.
    pub fn next(&mut self, line: &mut String) -> Result<bool, Fault> {
        let end = loop {
            if self.start < self.buffer.len() && std::mem::take(&mut self.after_return) {
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let rest = &self.buffer[self.start..];
            let (found, waiting) = (memchr::memchr2(b'\n', b'\r', rest), rest.len());
            if found.unwrap_or(waiting) > LONGEST {
                return Err(TableCause::TooMany { what: "bytes in a line", limit: LONGEST }.at(self.number + 1));
            }
            match found {
                Some(length) => break self.start + length,
                None if self.fill()? => {}
                None if waiting == 0 => return Ok(false),
                None => break self.buffer.len(),
            }
        };
        let bytes = &self.buffer[self.start..end];
        line.clear();
        match str::from_utf8(bytes) {
            // Files that were joined end to end have a mark at each seam. DOS ended a file with Ctrl-Z.
            Ok(text) => line.push_str(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}')),
            Err(_) => line.push_str(&WINDOWS_1252.decode_without_bom_handling(bytes).0),
        }
        self.after_return = self.buffer.get(end) == Some(&b'\r');
        self.start = (end + 1).min(self.buffer.len());
        self.number += 1;
        Ok(true)
    }

    /// False at the end of the file.
    fn fill(&mut self) -> Result<bool, Fault> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let mut chunk = Vec::with_capacity(CHUNK as usize);
        let length = (&mut self.file).take(CHUNK).read_to_end(&mut chunk)?;
        if self.progress[0] == 0 {
            let encoding = encoding(&chunk)?;
            self.decoder = (encoding != UTF_8).then(|| encoding.new_decoder());
        }
        self.progress[0] += length as u64;
        match self.decoder.as_mut().filter(|_| length > 0) {
            None => self.buffer.extend(chunk),
            Some(decoder) => {
                let mut text = String::with_capacity(2 * length + 16);
                // There is room for all of it, and a broken pair shows as a replacement sign.
                let _ = decoder.decode_to_string(&chunk, &mut text, false);
                self.buffer.extend(text.as_bytes());
            }
        }
        Ok(length > 0)
    }
}

/// Whether a file surely has more lines than this. Counting their ends is far quicker than reading them.
pub fn has_more_than(path: &Path, most: u64) -> Result<bool, Fault> {
    let (mut file, mut chunk, mut ends) = (open(path)?, vec![0; CHUNK as usize], [0; 2]);
    let mut left = file.metadata()?.len();
    loop {
        let found = ends[0].max(ends[1]);
        if found > most || found + left <= most {
            return Ok(found > most);
        }
        let length = file.read(&mut chunk)?;
        left = if length == 0 { 0 } else { left.saturating_sub(length as u64) };
        for (count, end) in ends.iter_mut().zip([b'\n', b'\r']) {
            *count += memchr::memchr_iter(end, &chunk[..length]).count() as u64;
        }
    }
}

/// Opens a file that has an end, as a device or a pipe may not.
pub fn open(path: &Path) -> Result<File, Fault> {
    if !path.metadata()?.is_file() {
        return Err(TableCause::malformed("it isn't a file", "Give the path of a file.").into());
    }
    Ok(File::open(path)?)
}

fn encoding(start: &[u8]) -> Result<&'static Encoding, TableCause> {
    let other = |what| Err(TableCause::malformed(format!("it is {what}, not a table of text"), "Save it as CSV."));
    let zeros = |first: usize| start.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match start {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => other("a workbook or an archive"),
        [0x89, b'H', b'D', b'F', ..] => other("an HDF5 file"),
        [0x1f, 0x8b, ..] => other("compressed"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => other("UTF-32"),
        _ => match (Encoding::for_bom(start), zeros(0), zeros(1)) {
            (Some((encoding, _)), ..) => Ok(encoding),
            (None, even, odd) if odd > start.len() / 4 && even < odd / 8 + 1 => Ok(UTF_16LE),
            (None, even, odd) if even > start.len() / 4 && odd < even / 8 + 1 => Ok(UTF_16BE),
            (None, even, odd) if even + odd > start.len() / 64 + 1 => other("binary"),
            _ => Ok(UTF_8),
        },
    }
}
