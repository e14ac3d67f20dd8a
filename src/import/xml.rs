//! Parses XML within limits, and reads numbers from it with errors that give the line.

use std::{borrow::Cow, str::FromStr};

use roxmltree::{Document, Error, Node};

use super::{
    ImportCause,
    limits::{XML_ATTRIBUTES, XML_DEPTH, XML_ELEMENTS},
    warnings::shorten,
};
use crate::asset::InvalidCharacter;

pub(super) fn parse(text: &str) -> Result<Document<'_>, ImportCause> {
    let open = check_size(text)?;
    Document::parse(text.trim_end_matches('\0')).map_err(|error| match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode => cut_short(text),
        _ if open && error.pos().row as usize >= text.lines().count() => cut_short(text),
        error => ImportCause::malformed("its XML is not valid", shorten(&error.to_string()).escape_debug()),
    })
}

/// Blanks the XML declaration, which may then follow white space or a further element. Lines keep their numbers.
pub(super) fn without_declaration(text: &str) -> Cow<'_, str> {
    let end = text.trim_start().strip_prefix("<?xml").and_then(|_| text.find("?>")).map_or(0, |end| end + 2);
    match text[..end].matches('\n').count() {
        0 => text[end..].into(),
        lines => ("\n".repeat(lines) + &text[end..]).into(),
    }
}

fn cut_short(text: &str) -> ImportCause {
    ImportCause::Truncated { detail: format!("its XML stops at line {}", text.lines().count()) }
}

/// Counts what the parser would take memory and time for. Says whether any element is left open.
fn check_size(text: &str) -> Result<bool, ImportCause> {
    let (mut depth, mut elements, mut rest) = (0_usize, 0, text);
    while let Some(start) = memchr::memchr(b'<', rest.as_bytes()) {
        let tag = &rest[start + 1..];
        let Some(end) = tag_end(tag)? else { return Ok(true) };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else {
            depth += usize::from(!tag.starts_with(['!', '?']) && !tag[..end].ends_with('/'));
            elements += 1;
            InvalidCharacter::check_count("levels of XML or more", depth, XML_DEPTH)?;
            InvalidCharacter::check_count("XML elements or more", elements, XML_ELEMENTS)?;
        }
        rest = &tag[end..];
    }
    Ok(depth > 0)
}

/// Where the text that follows a `<` closes it, if it does.
fn tag_end(tag: &str) -> Result<Option<usize>, ImportCause> {
    let after = |start: usize, end: &str| Ok(tag[start..].find(end).map(|at| at + start));
    match tag.as_bytes() {
        [b'?', ..] => return after(1, "?>"),
        [b'!', b'-', b'-', ..] => return after(3, "-->"),
        [b'!', b'[', ..] => return after(2, "]]>"),
        [b'!', b'D', ..] => {
            let remedy = "Its entities could grow without end. Take the <!DOCTYPE> out.";
            return Err(ImportCause::Unsupported { feature: "a DTD".into(), remedy });
        }
        _ => {}
    }
    let (mut quote, mut attributes) = (None, 0);
    for (at, &byte) in tag.as_bytes().iter().enumerate() {
        match (quote, byte) {
            (None, b'>') => return Ok(Some(at)),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'=') => {
                attributes += 1;
                InvalidCharacter::check_count("attributes or more in one element", attributes, XML_ATTRIBUTES)?;
            }
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    Ok(None)
}

/// What the readers ask of an element. Names match in any letter case, and in any namespace.
pub(super) trait Element<'a>: Copy {
    fn is(self, name: &str) -> bool;
    fn all(self, name: &'a str) -> impl Iterator<Item = Self>;
    fn get(self, attribute: &str) -> Option<&'a str>;
    /// All the words of its text, whatever comments lie between them.
    fn words(self) -> impl Iterator<Item = &'a str>;
    /// The error for something wrong with it. Finding the line reads the file, so make none that is then dropped.
    fn fault(self, fault: impl ToString) -> ImportCause;

    fn child(self, name: &'a str) -> Option<Self> {
        self.all(name).next()
    }

    fn need(self, name: &'a str) -> Result<Self, ImportCause> {
        self.child(name).ok_or_else(|| self.fault(format!("it has no <{name}>")))
    }

    fn read<T: FromStr>(self, word: &str) -> Result<T, ImportCause> {
        word.trim().parse().map_err(|_| self.fault(format!("{:?} is not a number that can stand here", shorten(word))))
    }

    /// An attribute, if it is there.
    fn number<T: FromStr>(self, attribute: &str) -> Result<Option<T>, ImportCause> {
        self.get(attribute).map(|word| self.read(word)).transpose()
    }

    #[cfg(feature = "collada")]
    fn numbers<T: FromStr>(self) -> Result<Vec<T>, ImportCause> {
        self.words().map(|word| self.read(word)).collect()
    }

    /// Its text, if that is this many finite numbers.
    fn floats<const N: usize>(self) -> Option<[f32; N]> {
        let numbers = self.words().take(N + 1).map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// As [`Self::floats`], where it must be.
    fn finite<const N: usize>(self) -> Result<[f32; N], ImportCause> {
        self.floats().ok_or_else(|| self.fault(format!("it should hold {N} finite numbers")))
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn is(self, name: &str) -> bool {
        self.tag_name().name().eq_ignore_ascii_case(name)
    }

    fn all(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(name))
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|it| it.name().eq_ignore_ascii_case(attribute)).map(|it| it.value())
    }

    fn words(self) -> impl Iterator<Item = &'a str> {
        self.children().filter(Node::is_text).filter_map(|text| text.text()).flat_map(str::split_whitespace)
    }

    fn fault(self, fault: impl ToString) -> ImportCause {
        let line = self.document().text_pos_at(self.range().start).row;
        ImportCause::malformed(format!("line {line}, <{}>", shorten(self.tag_name().name())), fault)
    }
}
