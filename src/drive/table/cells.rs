//! Splits a line into its cells.

use std::ops::Range;

/// What parts cells, in the order that they are tried. A space stands for any run of spaces and tabs.
pub const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];

/// One row. Its memory serves for the next.
#[derive(Default)]
pub struct Cells {
    pub text: String,
    /// Each is trimmed, and inside any quotes.
    spans: Vec<Range<usize>>,
}

impl Cells {
    pub fn of(text: &str, separator: u8) -> Self {
        let mut cells = Self { text: text.to_owned(), spans: Vec::new() };
        cells.split(separator);
        cells
    }

    /// Finds the cells of the text, up to the last that isn't empty. False if it ends inside quotes.
    pub fn split(&mut self, separator: u8) -> bool {
        let (text, bytes) = (self.text.as_str(), self.text.as_bytes());
        let parts = |byte: u8| byte == separator || separator == b' ' && byte == b'\t';
        let is_padding = |byte: u8| matches!(byte, b' ' | b'\t') && (separator == b' ' || byte != separator);
        let find = |from: usize| bytes[from..].iter().position(|&byte| parts(byte)).map_or(bytes.len(), |at| from + at);
        self.spans.clear();
        let mut start = 0;
        while start < bytes.len() {
            start += bytes[start..].iter().take_while(|&&byte| is_padding(byte)).count();
            let mut end = find(start);
            let mut span = start..end;
            if bytes.get(start) == Some(&b'"') {
                let Some(close) = closing_quote(bytes, start + 1) else { return false };
                end = find(close);
                span = if text[close + 1..end].trim().is_empty() { start + 1..close } else { start..end };
            }
            let cell = text[span.clone()].trim_end();
            self.spans.push(span.start + cell.len() - cell.trim_start().len()..span.start + cell.len());
            start = end + 1;
        }
        while self.spans.pop_if(|span| span.start == span.end).is_some() {}
        true
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Empty past the last cell. A quote inside quotes is still doubled.
    pub fn get(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.text[span.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + bytes[from..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
