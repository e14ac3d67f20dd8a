//! Parses XML within limits, and reads numbers from it with errors that give the line.

use std::str::FromStr;

use roxmltree::{Document, Error, Node};

use super::{
    ImportCause,
    limits::{XML_DEPTH, XML_ELEMENTS},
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
pub(super) fn without_declaration(text: &str) -> String {
    let start = text.len() - text.trim_start().len();
    let end = text[start..].strip_prefix("<?xml").and_then(|_| text.find("?>")).map_or(0, |end| end + 2);
    text[..end].chars().filter(|&letter| letter == '\n').collect::<String>() + &text[end..]
}

fn cut_short(text: &str) -> ImportCause {
    ImportCause::Truncated { detail: format!("its XML stops at line {}", text.lines().count()) }
}

/// The parser recurses, so the depth is counted first. Says whether any element is left open.
fn check_size(text: &str) -> Result<bool, InvalidCharacter> {
    let (mut depth, mut elements, mut rest) = (0_usize, 0, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|it| tag.starts_with(it.0));
        let mut quote = None;
        let closes = |letter: char| {
            match quote {
                None if letter == '"' || letter == '\'' => quote = Some(letter),
                Some(open) if open == letter => quote = None,
                _ => {}
            }
            quote.is_none() && letter == '>'
        };
        let end = match skipped {
            Some((start, end)) => tag[start.len()..].find(end).map(|at| at + start.len()),
            None => tag.find(closes),
        };
        let Some(end) = end else { return Ok(true) };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else {
            depth += usize::from(skipped.is_none() && !tag[..end].ends_with('/'));
            elements += 1;
            InvalidCharacter::check_count("levels of XML or more", depth, XML_DEPTH)?;
            InvalidCharacter::check_count("XML elements or more", elements, XML_ELEMENTS)?;
        }
        rest = &tag[end..];
    }
    Ok(depth > 0)
}

/// What the readers ask of an element. Names match in any letter case, and in any namespace.
pub(super) trait Element<'a>: Copy {
    fn is(self, name: &str) -> bool;
    fn all(self, name: &'a str) -> impl Iterator<Item = Self>;
    fn get(self, attribute: &str) -> Option<&'a str>;
    /// All the words of its text, whatever comments lie between them.
    fn words(self) -> impl Iterator<Item = &'a str>;
    /// The error for something wrong with it.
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

    fn numbers<T: FromStr>(self) -> Result<Vec<T>, ImportCause> {
        self.words().map(|word| self.read(word)).collect()
    }

    /// Its text, which must be this many finite numbers.
    fn finite<const N: usize>(self) -> Result<[f32; N], ImportCause> {
        let numbers = <[f32; N]>::try_from(self.numbers()?).ok();
        let numbers = numbers.filter(|numbers| numbers.iter().all(|number| number.is_finite()));
        numbers.ok_or_else(|| self.fault(format!("it should hold {N} finite numbers")))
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
