//! The text as it grows, and Collada's way with arrays.

use std::fmt::Display;

use glam::{Affine3A, Mat4};

/// Elements deeper than this are indented no further.
const DEEPEST_INDENT: usize = 32;

#[derive(Default)]
pub(super) struct Xml {
    text: String,
    open: Vec<&'static str>,
}

impl Xml {
    pub fn open(&mut self, name: &'static str, attributes: &[(&str, &str)]) -> &mut Self {
        self.start(name, attributes);
        self.text.push('>');
        self.open.push(name);
        self
    }

    /// Opens two elements: an `<extra>`, and our technique in it.
    pub fn open_ours(&mut self) -> &mut Self {
        self.open("extra", &[]).open("technique", &[("profile", "throng")])
    }

    pub fn close(&mut self) -> &mut Self {
        let name = self.open.pop().unwrap_or_default();
        self.new_line();
        self.text.extend(["</", name, ">"]);
        self
    }

    /// A whole element. Its text must need no escaping.
    pub fn text(&mut self, name: &str, attributes: &[(&str, &str)], text: &str) -> &mut Self {
        self.start(name, attributes);
        match text {
            "" => self.text.push_str("/>"),
            text => self.text.extend([">", text, "</", name, ">"]),
        }
        self
    }

    /// An `<input>` for a source. Those of polygons and weights have an offset.
    pub fn input(&mut self, semantic: &str, source: &str, offset: Option<&str>) -> &mut Self {
        let link = format!("#{source}");
        let attributes = [("semantic", semantic), ("source", &link)].into_iter().chain(offset.map(|it| ("offset", it)));
        self.text("input", &attributes.collect::<Vec<_>>(), "")
    }

    /// A `<source>` with a column for each name, all of one type: `float`, `float4x4`, `name` or `IDREF`.
    pub fn source<T: Display>(&mut self, id: &str, columns: &[&str], kind: &str, values: &[T]) -> &mut Self {
        let (array, stride) = match kind {
            "name" => ("Name_array", 1),
            "IDREF" => ("IDREF_array", 1),
            "float4x4" => ("float_array", 16),
            _ => ("float_array", columns.len()),
        };
        let (link, counts) =
            (format!("#{id}-array"), [values.len(), values.len() / stride, stride].map(|it| it.to_string()));
        self.open("source", &[("id", id)]).text(array, &[("id", &link[1..]), ("count", &counts[0])], &numbers(values));
        self.open("technique_common", &[]);
        self.open("accessor", &[("source", &link), ("count", &counts[1]), ("stride", &counts[2])]);
        for column in columns {
            self.text("param", &[("name", column), ("type", kind)], "");
        }
        self.close().close().close()
    }

    pub fn finish(self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>{}\n", self.text)
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', self.open.len().min(DEEPEST_INDENT)));
    }

    fn start(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.new_line();
        self.text.extend(["<", name]);
        for (key, value) in attributes {
            self.text.extend([" ", key, "=\"", &escaped(value), "\""]);
        }
    }
}

/// As it must stand in an attribute or an element.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => safe += &format!("&#{};", u32::from(letter)),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(letter),
        }
    }
    safe
}

/// A float has the fewest digits that give it back exactly.
pub(super) fn numbers<T: Display>(values: impl IntoIterator<Item = T>) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for value in values {
        // Writing to a string can't fail.
        write!(text, "{value} ").ok();
    }
    text.pop();
    text
}

/// What is too small to matter is 0, since some readers take no more than 15 decimals.
pub(super) fn rows(matrix: Affine3A) -> [f32; 16] {
    Mat4::from(matrix).transpose().to_cols_array().map(|number| if number.abs() < 1e-15 { 0.0 } else { number })
}
