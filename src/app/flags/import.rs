//! The flags that add clips to a model.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;

use crate::app::misuse::require;
use crate::asset::Fixtures;
use crate::files::{Inputs, Loader};
use crate::prepare::{self, BoneMap};
use crate::scene::CastEntry;
use crate::{Character, ImportOptions};

/// No bone map is anywhere near this many bytes.
const LONGEST_TEXT: u64 = 1 << 20;

/// Every model that the command has read, and all the files that those name.
pub static INPUTS: LazyLock<Inputs> = LazyLock::new(Inputs::default);

#[derive(Args, Clone)]
pub struct Import {
    /// Add the clips of a file, or of every file in a folder. Bones are matched by name
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    anim: Vec<PathBuf>,
    /// Fit added clips that were made for another humanoid
    #[arg(long)]
    retarget: bool,
    /// Pair bones whose names differ, with a line CLIP'S BONE = MODEL'S BONE for each
    #[arg(long, value_name = "FILE")]
    bone_map: Option<PathBuf>,
    /// Let a model name buffers and textures outside its own folder. Only for models that you trust
    #[arg(long)]
    allow_outside_files: bool,
}

impl Import {
    /// With no added clips.
    pub fn plain(allow_outside_files: bool) -> Self {
        Self { anim: Vec::new(), retarget: false, bone_map: None, allow_outside_files }
    }

    /// With the clips of a scene file's cast too.
    pub fn with(&self, entry: &CastEntry) -> Self {
        Self { anim: [&self.anim[..], &entry.anim].concat(), retarget: self.retarget || entry.retarget, ..self.clone() }
    }

    /// Loads a model, and tells the user what had to be repaired or ignored.
    pub fn load(&self, path: &Path) -> Result<Character> {
        self.load_with(path, &[])
    }

    /// As [`Self::load`], with the clips of further files and folders.
    pub fn load_with(&self, path: &Path, clips: &[PathBuf]) -> Result<Character> {
        Ok(warn_of(self.loader(clips)?.load(path)?, path))
    }

    /// As [`Self::load`], for scenery, which takes no added clips and may have lights.
    pub fn load_set(&self, path: &Path) -> Result<(Character, Fixtures)> {
        let model = Self::plain(self.allow_outside_files).load(path)?;
        let fixtures = ImportOptions::new().allow_outside_files(self.allow_outside_files).load_fixtures(path)?;
        fixtures.warnings.iter().for_each(|warning| tracing::warn!("{path:?}: {warning}"));
        Ok((model, fixtures))
    }

    pub fn load_quietly(&self, path: &Path) -> Result<Character> {
        Ok(self.loader(&[])?.load(path)?)
    }

    /// As [`Self::load`], for a picture. A skeleton with no mesh is drawn as bones.
    pub fn load_to_show(&self, path: &Path) -> Result<Character> {
        let mut character = self.load(path)?;
        character.clips.iter_mut().for_each(prepare::skip_t_pose);
        prepare::draw_bare_bones(&mut character)?;
        Ok(character)
    }

    /// The built-in people, with the added clips.
    pub fn people(&self) -> Result<Vec<Character>> {
        let mut people = crate::people();
        self.loader(&[])?.add_clips(&mut people, "the built-in people")?;
        people.iter().take(1).flat_map(|person| &person.warnings).for_each(|warning| tracing::warn!("{warning}"));
        Ok(people)
    }

    fn loader(&self, clips: &[PathBuf]) -> Result<Loader> {
        let mut loader = Loader::default();
        (loader.clips, loader.inputs) = ([clips, &self.anim].concat(), INPUTS.clone());
        require!(
            !loader.clips.is_empty() || !self.retarget && self.bone_map.is_none(),
            "--retarget and --bone-map are for added clips, and there are none\n  Add some with --anim."
        );
        loader.options = ImportOptions::new().allow_outside_files(self.allow_outside_files);
        loader.matching.retarget = self.retarget;
        loader.matching.bone_map = self.bone_map.as_deref().map(read_map).transpose()?.unwrap_or_default();
        Ok(loader)
    }
}

fn warn_of(character: Character, path: &Path) -> Character {
    character.warnings.iter().for_each(|warning| tracing::warn!("{path:?}: {warning}"));
    character
}

/// The text of the small file that a flag names.
pub fn read_text(path: &Path, flag: &str) -> Result<String> {
    read_text_up_to(path, flag, LONGEST_TEXT)
}

/// The same for one that may have so many bytes.
pub fn read_text_up_to(path: &Path, flag: &str, limit: u64) -> Result<String> {
    if !path.is_file() {
        let fault = format!("{path:?}: there is no such file\n  Check the path that {flag} gives.");
        return Err(std::io::Error::new(std::io::ErrorKind::NotFound, fault).into());
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("{path:?} can't be read"))?;
    ensure!(length as u64 <= limit, "{path:?} has more than {limit} bytes\n  Check the path that {flag} gives.");
    Ok(crate::decode_text(&bytes).into_owned())
}

fn read_map(path: &Path) -> Result<BoneMap> {
    BoneMap::parse(&read_text(path, "--bone-map")?).map_err(|error| anyhow!("{path:?}: {error}\n  Mend that line."))
}
