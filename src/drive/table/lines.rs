//! A file's lines, one at a time, whatever its encoding and its line ends.

use std::io::Read;

use super::Input;
use super::error::{Fault, TableCause};
use crate::text;

/// Bytes in a line, or in a row whose quoted cells span lines.
pub const LONGEST: usize = 1 << 20;
const CHUNK: u64 = 1 << 16;

pub struct Lines {
    text: Box<dyn Read>,
    buffer: Vec<u8>,
    /// Where the next line starts in the buffer.
    start: usize,
    after_return: bool,
    /// That of the last line, from 1.
    pub number: u64,
    /// How many bytes of text have been read, and how many the file has.
    pub progress: [u64; 2],
}

impl Lines {
    pub fn open(input: &Input) -> Result<Self, Fault> {
        let other = |what| TableCause::malformed(format!("it is {what}, not a table of text"), "Save it as CSV.");
        match input.first_bytes()?[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(other("a workbook or an archive")),
            [0x1f, 0x8b, ..] => Err(TableCause::malformed("it is compressed with gzip", "Unpack it first.")),
            _ => Ok(()),
        }?;
        let (file, length) = input.open()?;
        let (progress, text) = ([0, length], Box::new(text::stream(file)?));
        let mut lines = Self { text, buffer: Vec::new(), start: 0, after_return: false, number: 0, progress };
        lines.fill()?;
        if memchr::memchr_iter(0, &lines.buffer).count() > lines.buffer.len() / 64 + 1 {
            return Err(other("binary or UTF-32").into());
        }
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
        line.clear();
        // Files that were joined end to end have a mark at each seam. DOS ended a file with Ctrl-Z.
        let text = String::from_utf8_lossy(&self.buffer[self.start..end]);
        line.push_str(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}'));
        self.after_return = self.buffer.get(end) == Some(&b'\r');
        self.start = (end + 1).min(self.buffer.len());
        self.number += 1;
        Ok(true)
    }

    /// False at the end of the file.
    fn fill(&mut self) -> Result<bool, Fault> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let length = (&mut self.text).take(CHUNK).read_to_end(&mut self.buffer)?;
        self.progress[0] += length as u64;
        Ok(length > 0)
    }
}

/// Whether a file surely has more lines than this. Counting their ends is far quicker than reading them.
pub fn has_more_than(input: &Input, most: u64) -> Result<bool, Fault> {
    let ((mut file, mut left), mut chunk, mut ends) = (input.open()?, vec![0; CHUNK as usize], [0; 2]);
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
