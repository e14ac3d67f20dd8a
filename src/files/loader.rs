//! Loads a model, with the clips of other files and folders.

use std::path::{Path, PathBuf};

use super::error::FileError;
use super::output::Inputs;
use crate::asset::limits::CLIPS;
use crate::asset::{Character, Clip};
use crate::import::{ImportError, ImportOptions};
use crate::prepare::{Matching, MergeError, Merger};

/// The files of a folder that may hold clips.
const EXTENSIONS: [&str; 9] = ["glb", "gltf", "vrm", "vrma", "fbx", "dae", "bvh", "caf", "xaf"];

/// Start from `default()`, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loader {
    /// Files of clips, and folders of such files.
    pub clips: Vec<PathBuf>,
    /// How their bones are matched with a model's.
    pub matching: Matching,
    /// For every file.
    pub options: ImportOptions,
    /// It adds each file that it reads to these.
    pub inputs: Inputs,
}

impl Loader {
    /// What had to be repaired or left out of any of the files is among the character's warnings.
    pub fn load(&self, path: &Path) -> Result<Character, FileError> {
        self.load_with(path, |path| self.read(path))
    }

    /// The same, with your own way to read the model, and then each file of clips in turn.
    pub fn load_with(
        &self,
        path: &Path,
        mut read: impl FnMut(&Path) -> Result<Character, ImportError>,
    ) -> Result<Character, FileError> {
        let (mut model, files) = (read(path)?, self.clip_files(Some(path))?);
        if !files.is_empty() && model.clips.len() == 1 {
            // A model that is exported apart from its clips often has one take, which only holds its pose.
            let take = model.clips[0].name.clone();
            model.clips.retain(Clip::moves);
            model.clips.iter_mut().for_each(|clip| clip.name = model.name.clone());
            match model.clips.first() {
                None => model.warnings.push(format!("its only clip, {take:?}, holds one pose, and is left out")),
                Some(clip) if clip.name != take => {
                    model.warnings.push(format!("its only clip, {take:?}, is now named {:?}", clip.name))
                }
                Some(_) => {}
            }
        }
        self.merge(std::slice::from_mut(&mut model), &format!("{path:?}"), &files, read)?;
        Ok(model)
    }

    /// Adds the clips to some models, which messages call by a label. Each file is read once.
    pub fn add_clips(&self, models: &mut [Character], label: &str) -> Result<(), FileError> {
        self.merge(models, label, &self.clip_files(None)?, |path| self.read(path))
    }

    fn read(&self, path: &Path) -> Result<Character, ImportError> {
        let (character, sources) = self.options.load_with_sources(path)?;
        self.inputs.add(&sources);
        Ok(character)
    }

    /// Each file, and whether it was only found in a folder. A folder may hold the model too.
    fn clip_files(&self, model: Option<&Path>) -> Result<Vec<(PathBuf, bool)>, FileError> {
        let (mut files, model) = (Vec::new(), model.and_then(|model| model.canonicalize().ok()));
        for path in &self.clips {
            if !path.is_dir() {
                files.push((path.clone(), false));
                continue;
            }
            let entries = std::fs::read_dir(path)
                .map_err(|error| FileError::at(path, format!("can't be read: {error}"), "Check its permissions."))?;
            let mut found: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|it| holds_clips(it)).collect();
            if found.is_empty() {
                return Err(FileError::at(
                    path,
                    "has no clips in it",
                    format!("They are files that end in .{}.", EXTENSIONS.join(", .")),
                ));
            }
            found.retain(|file| model.is_none() || file.canonicalize().ok() != model);
            found.sort();
            files.extend(found.into_iter().map(|file| (file, true)));
        }
        if files.len() > CLIPS { Err(FileError::TooManyClips(files.len())) } else { Ok(files) }
    }

    fn merge(
        &self,
        models: &mut [Character],
        label: &str,
        files: &[(PathBuf, bool)],
        mut read: impl FnMut(&Path) -> Result<Character, ImportError>,
    ) -> Result<(), FileError> {
        let Some((first, _)) = files.first() else { return Ok(()) };
        let refusal = |file: &Path, error| FileError::Merge(file.to_owned(), label.to_owned(), error);
        let mergers =
            models.iter_mut().map(|model| Merger::new(model, &self.matching).map(|merger| (merger, Vec::new())));
        let mut mergers = mergers.collect::<Result<Vec<_>, _>>().map_err(|error| refusal(first, error))?;
        for (file, in_folder) in files {
            let source = read(file)?;
            // Its meshes and textures aren't used, so their faults don't matter.
            let relevant = || source.warnings.iter().filter(|warning| warning.contains(" clips:")).cloned();
            for (merger, said) in &mut mergers {
                let warnings = match merger.add(&source) {
                    Err(error @ MergeError::NoClips) if *in_folder => vec![error.to_string()],
                    added => added.map_err(|error| refusal(file, error))?,
                };
                said.extend(relevant().chain(warnings).map(|warning| format!("{file:?}: {warning}")));
            }
        }
        let said: Vec<_> = mergers.into_iter().map(|(_, said)| said).collect();
        models.iter_mut().zip(said).for_each(|(model, said)| model.warnings.extend(said));
        Ok(())
    }
}

/// Hidden files are left out: macOS puts one beside each real one in an archive.
fn holds_clips(path: &Path) -> bool {
    let known = path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
    known && path.is_file() && !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}
