//! Undo and redo.

use std::collections::HashMap;
use std::mem;

use super::EditError;
use crate::asset::{Character, Clip};

/// A character, and every change to its clips. A step keeps only the channels that it changed.
#[derive(Clone, Debug)]
pub struct History {
    character: Character,
    done: Vec<Step>,
    undone: Vec<Step>,
    /// How many steps have ever been made.
    steps: u64,
}

#[derive(Clone, Debug)]
struct Step {
    label: String,
    /// That of the character after it.
    revision: u64,
    clip: usize,
    /// What leads to the other side of this step.
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Insert(Clip),
    Remove,
    /// A channel with no keys stands for the one that the clip has on this side.
    Replace(Clip),
}

impl History {
    /// Fails if the character isn't valid. From then on it stays valid.
    pub fn new(character: Character) -> Result<Self, EditError> {
        character.validate()?;
        Ok(Self { character, done: Vec::new(), undone: Vec::new(), steps: 0 })
    }

    /// As it is now.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// Tells one state from any other. Undo brings back the earlier number, so keep it to know whether all is saved.
    pub fn revision(&self) -> u64 {
        self.done.last().map_or(0, |step| step.revision)
    }

    /// Makes any change to a clip as one step, and says whether there was a change. If it fails, there is none.
    pub fn edit(
        &mut self,
        clip: usize,
        label: &str,
        edit: impl FnOnce(&mut Clip) -> Result<(), EditError>,
    ) -> Result<bool, EditError> {
        let old = self.clip(clip)?;
        let mut new = old.clone();
        edit(&mut new)?;
        self.character.validate_clip(clip, &new)?;
        if new == *old {
            return Ok(false);
        }
        let olds: HashMap<_, _> = old.channels.iter().map(|channel| (channel.target, channel)).collect();
        for channel in new.channels.iter_mut().filter(|channel| olds.get(&channel.target) == Some(&&**channel)) {
            (channel.times, channel.values) = Default::default();
        }
        self.record(label, clip, Change::Replace(new));
        Ok(true)
    }

    /// Adds a clip after the last, and gives its index.
    pub fn add_clip(&mut self, label: &str, clip: Clip) -> Result<usize, EditError> {
        let index = self.character.clips.len();
        self.character.validate_clip(index, &clip)?;
        self.record(label, index, Change::Insert(clip));
        Ok(index)
    }

    /// Later clips move up.
    pub fn remove_clip(&mut self, label: &str, clip: usize) -> Result<(), EditError> {
        self.clip(clip)?;
        self.record(label, clip, Change::Remove);
        Ok(())
    }

    /// Takes back the last step, if there is one, and gives the index of the clip that it was about.
    pub fn undo(&mut self) -> Option<usize> {
        Some(self.undone.push_mut(self.done.pop()?.cross(&mut self.character.clips)).clip)
    }

    /// Makes the last step that was undone again. Any new step ends the chance to.
    pub fn redo(&mut self) -> Option<usize> {
        Some(self.done.push_mut(self.undone.pop()?.cross(&mut self.character.clips)).clip)
    }

    /// That of the step that [`Self::undo`] would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    /// That of the step that [`Self::redo`] would make again.
    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    fn clip(&self, index: usize) -> Result<&Clip, EditError> {
        self.character.clips.get(index).ok_or(EditError::NoClip { index, count: self.character.clips.len() })
    }

    fn record(&mut self, label: &str, clip: usize, change: Change) {
        self.steps += 1;
        self.undone = vec![Step { label: label.to_owned(), revision: self.steps, clip, change }];
        self.redo();
    }
}

impl Step {
    /// Makes its change, and becomes the step that leads back.
    fn cross(self, clips: &mut Vec<Clip>) -> Self {
        let change = match self.change {
            Change::Insert(clip) => {
                clips.insert(self.clip, clip);
                Change::Remove
            }
            Change::Remove => Change::Insert(clips.remove(self.clip)),
            Change::Replace(mut other) => {
                let present = &mut clips[self.clip];
                let mut own: HashMap<_, _> = present.channels.iter_mut().map(|it| (it.target, it)).collect();
                for channel in other.channels.iter_mut().filter(|channel| channel.times.is_empty()) {
                    own.get_mut(&channel.target).into_iter().for_each(|own| mem::swap(*own, channel));
                }
                Change::Replace(mem::replace(present, other))
            }
        };
        Self { change, ..self }
    }
}
