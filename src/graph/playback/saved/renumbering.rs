//! Finds what a save numbers among the things of today, by their names.

use std::collections::HashMap;

use crate::error::LoadError;

pub(crate) struct Renumbering<'a> {
    what: &'static str,
    character: &'a str,
    saved: &'a [String],
    present: Vec<Option<usize>>,
}

impl<'a> Renumbering<'a> {
    /// Things that share a name are paired in their order.
    pub fn new<'b>(
        what: &'static str,
        character: &'a str,
        saved: &'a [String],
        present: impl IntoIterator<Item = &'b str>,
    ) -> Self {
        let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
        let present = Vec::from_iter(present);
        present.iter().enumerate().rev().for_each(|(index, name)| places.entry(name).or_default().push(index));
        let present = saved.iter().map(|name| places.get_mut(name.as_str())?.pop()).collect();
        Self { what, character, saved, present }
    }

    /// For something that can be done without.
    pub fn find(&self, saved: usize) -> Option<usize> {
        *self.present.get(saved)?
    }

    pub fn get(&self, saved: impl Into<u64>) -> Result<usize, LoadError> {
        let saved = saved.into() as usize;
        let name = self.saved.get(saved).ok_or(LoadError::Damaged { what: "a number in the place of a name" })?;
        let missing =
            || LoadError::Missing { what: self.what, name: name.clone(), character: self.character.to_owned() };
        self.find(saved).ok_or_else(missing)
    }

    pub fn changed(&self, what: &'static str) -> LoadError {
        LoadError::Changed { what, character: self.character.to_owned() }
    }
}
