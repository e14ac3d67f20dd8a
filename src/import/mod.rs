//! Reads characters from files. `docs/formats.md` says what is read, repaired and ignored.
//!
//! Each format has a module of its own. The other modules hold what doesn't depend on the format.

#[cfg(feature = "bvh")]
mod bvh;
#[cfg(feature = "cal3d")]
mod cal3d;
#[cfg(feature = "collada")]
mod collada;
mod context;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod format;
mod gltf;
mod images;
mod keys;
mod limits;
mod matrix;
#[cfg(any(feature = "fbx", feature = "collada"))]
mod nodes;
#[cfg(any(feature = "fbx", feature = "collada"))]
mod opacity;
#[cfg(any(feature = "fbx", feature = "collada", feature = "cal3d"))]
mod polygons;
mod scenery;
mod skinning;
#[cfg(any(feature = "fbx", feature = "collada"))]
mod space;
mod surface;
#[cfg(test)]
mod tests;
#[cfg(any(feature = "fbx", feature = "collada", feature = "cal3d"))]
mod textures;
mod warnings;
#[cfg(any(feature = "collada", feature = "cal3d"))]
mod xml;

use std::path::{Path, PathBuf};

use self::context::{Decoders, Import};
use self::files::Files;
use self::format::Format;
#[cfg(feature = "scene")]
pub(crate) use self::gltf::document::plain_json;
use self::limits::Budgets;
use self::warnings::Warnings;
use crate::asset::Character;
pub use error::{ImportCause, ImportError};

/// Reads a character from glTF, FBX, Collada, BVH or Cal3D, and from the files that it names inside its own folder.
///
/// The format is told from the contents. What had to be repaired or ignored is in [`Character::warnings`].
///
/// ```no_run
/// let fox = throng::load("Fox.glb")?;
/// println!("{} clips", fox.clips.len());
/// # Ok::<(), throng::ImportError>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Character, ImportError> {
    ImportOptions::new().load(path)
}

/// Reads a character from a self-contained file in memory. `name` stands for the file's name.
pub fn load_bytes(name: &str, bytes: &[u8]) -> Result<Character, ImportError> {
    ImportOptions::new().load_bytes(name, bytes)
}

/// As [`load_bytes`], for glTF alone, and with no Draco meshes or KTX2 textures. A program that calls only this links no other importer.
pub fn load_gltf_bytes(name: &str, bytes: &[u8]) -> Result<Character, ImportError> {
    let import = ImportOptions::new().start(Path::new(name), None);
    let read = Format::of(bytes).and_then(|format| read_gltf(format, bytes, &import));
    let character = read.and_then(|character| finish(character, import));
    character.map(|(character, _)| character).map_err(|cause| ImportError { path: name.into(), cause })
}

/// Where a model's buffers and textures may come from. A URL is never opened.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    folder: Option<PathBuf>,
    allow_outside_files: bool,
}

impl ImportOptions {
    /// The options that [`load`] and [`load_bytes`] use.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks here for the files that a model names, instead of in the model's own folder.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Lets a model name files outside that folder's tree. Leave it off for models that you don't trust.
    #[must_use]
    pub fn allow_outside_files(mut self, allow: bool) -> Self {
        self.allow_outside_files = allow;
        self
    }

    /// As [`load`], with these options.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Character, ImportError> {
        self.load_with_sources(path).map(|(character, _)| character)
    }

    /// As [`Self::load`]. It also gives every file that was read: the model, and then its buffers, textures and other parts.
    pub fn load_with_sources(&self, path: impl AsRef<Path>) -> Result<(Character, Vec<PathBuf>), ImportError> {
        let path = path.as_ref();
        let folder = self.folder.as_deref().or(path.parent());
        let decoded = files::read(path).and_then(|bytes| self.decode(path, &bytes, folder));
        let (character, parts) = decoded.map_err(|cause| ImportError { path: path.to_owned(), cause })?;
        Ok((character, [path.to_owned()].into_iter().chain(parts).collect()))
    }

    /// As [`load_bytes`], with these options.
    pub fn load_bytes(&self, name: &str, bytes: &[u8]) -> Result<Character, ImportError> {
        let character = self.decode(Path::new(name), bytes, self.folder.as_deref());
        character.map(|(character, _)| character).map_err(|cause| ImportError { path: name.into(), cause })
    }

    /// Reads the cameras and the lights of a glTF file. A model in another format has none.
    #[cfg(feature = "scene")]
    pub fn load_fixtures(&self, path: impl AsRef<Path>) -> Result<crate::asset::Fixtures, ImportError> {
        let path = path.as_ref();
        let import = self.start(path, self.folder.as_deref().or(path.parent()));
        let read = files::read(path).and_then(|bytes| match Format::of(&bytes)? {
            Format::Glb => gltf::fixtures::read(&bytes, true, &import),
            Format::Gltf => gltf::fixtures::read(&bytes, false, &import),
            _ => Ok(Default::default()),
        });
        read.map_err(|cause| ImportError { path: path.to_owned(), cause })
    }

    fn start(&self, path: &Path, folder: Option<&Path>) -> Import {
        let files = Files::new(folder, self.allow_outside_files);
        let [name, file] =
            [path.file_stem(), path.file_name()].map(|it| it.unwrap_or_default().to_string_lossy().into_owned());
        Import {
            name,
            file,
            files,
            budgets: Budgets::new(),
            warnings: Warnings::default(),
            decoders: Decoders::default(),
        }
    }

    fn decode(
        &self,
        path: &Path,
        bytes: &[u8],
        folder: Option<&Path>,
    ) -> Result<(Character, Vec<PathBuf>), ImportCause> {
        let mut import = self.start(path, folder);
        import.decoders.draco = Some(gltf::draco::decode);
        #[cfg(feature = "ktx2")]
        import.decoders.ktx2.replace(images::decode_ktx2);
        let character = match Format::of(bytes)? {
            #[cfg(feature = "fbx")]
            Format::Fbx => fbx::read(bytes, &import),
            #[cfg(feature = "collada")]
            Format::Collada => collada::read(bytes, &import),
            #[cfg(feature = "bvh")]
            Format::Bvh => bvh::read(bytes, &import),
            #[cfg(feature = "cal3d")]
            Format::Cal3d => cal3d::read(bytes, &import),
            format => read_gltf(format, bytes, &import),
        }?;
        finish(character, import)
    }
}

fn read_gltf(format: Format, bytes: &[u8], import: &Import) -> Result<Character, ImportCause> {
    match format {
        Format::Glb => gltf::read_binary(bytes, import),
        Format::Gltf => gltf::read_text(bytes, import),
        _ => Err(format.left_out()),
    }
}

/// With the other files that were read.
fn finish(mut character: Character, import: Import) -> Result<(Character, Vec<PathBuf>), ImportCause> {
    let joints = &character.skeleton.joints;
    let mut channels = character.clips.iter().flat_map(|clip| &clip.channels);
    let moves = joints.iter().any(|joint| joint.is_bone) || channels.any(|it| it.target.joint().is_some());
    if character.meshes.is_empty() && !moves {
        return Err(ImportCause::NoCharacter);
    }
    character.name = import.name;
    character.warnings = import.warnings.into_lines();
    character.validate()?;
    Ok((character, import.files.sources.into_inner()))
}
