//! What the readers of graph files and scene files share.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{Deserializer, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, de};
use toml::Spanned;

/// The file's text, and where its lines end.
pub(crate) struct Source<'a> {
    text: &'a str,
    breaks: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, breaks: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    /// An error is a message and its line.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T, (String, Option<usize>)> {
        toml::from_str(self.text).map_err(|error| {
            let mut message: String = error.message().chars().take(400).filter(|letter| !letter.is_control()).collect();
            let line = error.span().map(|span| self.line_at(span.start));
            // Text that was copied from a web page has these, and they look like spaces.
            if line.and_then(|line| self.text.lines().nth(line - 1)).is_some_and(|text| text.contains('\u{a0}')) {
                message += ". The line has a no-break space: type a plain one in its place";
            }
            (message, line)
        })
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|&end| end < offset)
    }

    pub fn line<T>(&self, value: &Spanned<T>) -> Option<usize> {
        Some(self.line_at(value.span().start))
    }
}

/// An array, or one value on its own.
pub(crate) struct List<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData)).map(Self)
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name or a number, or an array of them")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(value.into_deserializer())?])
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(value.into_deserializer())?])
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(StrDeserializer::new(value))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(values))
    }
}
