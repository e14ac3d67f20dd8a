//! Collects what was repaired or ignored, as one line for each kind.

use std::{cell::RefCell, collections::HashSet};

use super::limits::NAME;

/// How many names a line lists.
const LISTED: usize = 3;
/// How many characters of a name a message shows.
const SHOWN: usize = 200;

#[derive(Default)]
pub(super) struct Warnings(RefCell<Vec<Kind>>);

struct Kind {
    text: &'static str,
    listed: Vec<String>,
    seen: HashSet<String>,
}

impl Warnings {
    /// Notes a repair to the part that has this name. `text` says what was done, and to which kind of part.
    pub fn add(&self, text: &'static str, name: &str) {
        self.add_entry(text, format!("{:?}", shorten(name)));
    }

    /// As [`Self::add`], where the reason differs from part to part.
    pub fn add_with_reason(&self, text: &'static str, name: &str, reason: &str) {
        self.add_entry(text, format!("{:?} ({reason})", shorten(name)));
    }

    fn add_entry(&self, text: &'static str, entry: String) {
        let mut kinds = self.0.borrow_mut();
        let index = kinds.iter().position(|kind| kind.text == text).unwrap_or_else(|| {
            kinds.push(Kind { text, listed: Vec::new(), seen: HashSet::new() });
            kinds.len() - 1
        });
        let kind = &mut kinds[index];
        if kind.seen.insert(entry.clone()) && kind.listed.len() < LISTED {
            kind.listed.push(entry);
        }
    }

    /// In the order in which each kind was first met.
    pub fn into_lines(self) -> Vec<String> {
        let line = |kind: Kind| match kind.seen.len() - kind.listed.len() {
            0 => format!("{}: {}", kind.text, kind.listed.join(", ")),
            more => format!("{}: {} and {more} more", kind.text, kind.listed.join(", ")),
        };
        self.0.into_inner().into_iter().map(line).collect()
    }
}

/// The name that the file gives, or one made of the kind and the index.
pub(super) fn name(given: Option<&str>, kind: &str, index: usize) -> String {
    let given = given.filter(|name| !name.is_empty());
    given.map_or_else(|| format!("{kind}{index}"), |name| name.chars().take(NAME).collect())
}

/// As much of some text from a file as belongs in a message.
pub(super) fn shorten(text: &str) -> String {
    text.char_indices().nth(SHOWN).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}
