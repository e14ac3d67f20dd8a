//! The character that is being edited, its file, and what in it the user has chosen.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use glam::Vec4;

use super::transport::Transport;
use crate::Character;
use crate::app::console::plain;
use crate::app::window::panels::Notices;
use crate::asset::{Clip, Target, Transform};
use crate::files::ModelFile;
use crate::prepare::edit::{self, EditError, History};

/// What a row of the timeline, and of the tree, is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Joint(usize),
    Morph(usize),
}

impl Part {
    pub fn targets(self) -> Vec<Target> {
        match self {
            Self::Joint(joint) => vec![Target::Translation(joint), Target::Rotation(joint), Target::Scale(joint)],
            Self::Morph(morph) => vec![Target::Morph(morph)],
        }
    }

    pub fn name(self, character: &Character) -> String {
        plain(match self {
            Self::Joint(joint) => &character.skeleton.joints[joint].name,
            Self::Morph(morph) => &character.morphs[morph].name,
        })
    }
}

pub struct Document {
    history: History,
    pub path: PathBuf,
    /// The revision that is in that file, and when the file was written.
    saved: (u64, Option<SystemTime>),
    /// Whether that file is still the one that was opened, and so holds what the importer warned of.
    pub is_original: bool,
    /// Past the last clip only if there are none.
    pub index: usize,
    pub transport: Transport,
    pub picked: Option<Part>,
    pub selection: Vec<(Target, f32)>,
    /// How many seconds away keys follow a change.
    pub spread: f32,
    /// Whether the last step was made by a drag that is still going on.
    pub dragging: bool,
    pub notices: Notices,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Document {
    pub fn new(path: &Path, character: Character) -> Result<Self> {
        let history = History::new(character)?;
        let (saved, path) = ((history.revision(), modified(path)), path.to_owned());
        let (index, transport, picked, selection, spread, dragging, notices) = Default::default();
        let mut document = Self {
            history,
            path,
            saved,
            is_original: true,
            index,
            transport,
            picked,
            selection,
            spread,
            dragging,
            notices,
        };
        document.choose(0);
        Ok(document)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn character(&self) -> &Character {
        self.history.character()
    }

    pub fn clip(&self) -> Option<&Clip> {
        self.character().clips.get(self.index)
    }

    /// At the playhead.
    pub fn pose(&self) -> Vec<Transform> {
        edit::pose_at(self.character(), self.clip().unwrap_or(&Clip::default()), self.transport.time)
    }

    /// At the playhead.
    pub fn value(&self, target: Target) -> Option<Vec4> {
        edit::value_at(self.character(), self.clip()?, target, self.transport.time)
    }

    /// The times of a target's keys.
    pub fn times(&self, target: Target) -> &[f32] {
        let channel = self.clip().and_then(|clip| clip.channels.iter().find(|channel| channel.target == target));
        channel.map_or(&[], |channel| &channel.times)
    }

    pub fn picked_joint(&self) -> Option<usize> {
        if let Some(Part::Joint(joint)) = self.picked { Some(joint) } else { None }
    }

    /// The times of all the picked part's keys, in no order.
    pub fn picked_times(&self) -> impl Iterator<Item = f32> {
        self.picked.into_iter().flat_map(Part::targets).flat_map(|target| self.times(target)).copied()
    }

    pub fn choose(&mut self, index: usize) {
        self.index = index.min(self.character().clips.len().saturating_sub(1));
        self.selection.clear();
        self.advance(0.0);
    }

    /// Plays on, and keeps the playhead inside the clip.
    pub fn advance(&mut self, step: f32) {
        let (start, end) = self.clip().map_or((0.0, 0.0), |clip| (clip.start, clip.end));
        self.transport.advance(step, start, end);
    }

    /// Makes one step, and says whether it could. The steps of one drag replace each other, so each `change` starts
    /// from the clip as it was before the drag.
    pub fn edit(&mut self, label: &str, drags: bool, change: impl FnOnce(&mut Clip) -> Result<(), EditError>) -> bool {
        let amends = drags && self.dragging;
        if amends {
            self.history.undo();
        }
        let result = self.history.edit(self.index, label, change);
        match &result {
            Ok(changed) => self.dragging = drags && *changed,
            Err(error) => self.notices.add(error.to_string()),
        }
        if amends && result.is_err() {
            self.history.redo();
        }
        result.is_ok()
    }

    /// Sets a key at the playhead.
    pub fn set(&mut self, target: Target, value: Vec4, drags: bool) {
        self.transport.pause();
        let (time, spread) = (self.transport.time, self.spread);
        self.edit("Pose", drags, |clip| edit::spread_key(clip, target, time, value, spread));
    }

    /// Keys what the clip moves of the picked part, as it stands. If that is nothing, it keys all of it.
    pub fn add_key(&mut self) {
        self.transport.pause();
        let (all, time) = (self.picked.map(Part::targets).unwrap_or_default(), self.transport.time);
        let moved: Vec<_> = all.iter().copied().filter(|&target| !self.times(target).is_empty()).collect();
        let targets = if moved.is_empty() { all } else { moved };
        let values: Vec<_> = targets.iter().filter_map(|&target| Some((target, self.value(target)?))).collect();
        let set = |clip: &mut Clip| values.iter().try_for_each(|&(it, value)| edit::set_key(clip, it, time, value));
        if !values.is_empty() && self.edit("Add key", false, set) {
            self.selection = targets.into_iter().map(|target| (target, time)).collect();
        }
    }

    pub fn delete_keys(&mut self) {
        let keys = std::mem::take(&mut self.selection);
        if !keys.is_empty() {
            self.edit("Delete keys", false, |clip| edit::delete_keys(clip, &keys));
        }
    }

    /// It gets a name that no other clip has.
    pub fn add_clip(&mut self, label: &str, mut clip: Clip) {
        let (stem, mut number) = (clip.name.clone(), 1);
        while self.character().clips.iter().any(|other| other.name == clip.name) {
            number += 1;
            clip.name = format!("{stem} {number}");
        }
        match self.history.add_clip(label, clip) {
            Ok(index) => self.choose(index),
            Err(error) => self.notices.add(error.to_string()),
        }
    }

    pub fn remove_clip(&mut self) {
        self.notices.report(self.history.remove_clip("Delete clip", self.index).map_err(Into::into));
        self.choose(self.index);
    }

    /// Undoes or redoes a step, and shows the clip that it changed.
    pub fn travel(&mut self, way: fn(&mut History) -> Option<usize>) {
        if let Some(index) = way(&mut self.history) {
            self.choose(index);
        }
    }

    pub fn file_name(&self) -> String {
        plain(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    pub fn is_saved(&self) -> bool {
        self.saved.0 == self.history.revision()
    }

    pub fn changed_on_disk(&self) -> bool {
        self.saved.1 != modified(&self.path)
    }

    /// `file` must be the character as it is now.
    pub fn save(&mut self, file: &ModelFile) -> Result<()> {
        file.write()?;
        self.path.clone_from(&file.path);
        (self.saved, self.is_original) = ((self.history.revision(), modified(&self.path)), false);
        self.notices.add(format!("Saved {}", self.file_name()));
        Ok(())
    }
}
