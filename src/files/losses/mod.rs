//! What a file holds that the one which is made from it doesn't.

#[cfg(feature = "collada")]
mod collada;
mod contents;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;

use std::collections::BTreeMap;
use std::path::Path;

use self::contents::Contents;
use super::model_file::{Format, ModelFile};
use crate::Character;

/// How many names a line lists.
const LISTED: usize = 4;
/// How many characters of each it shows.
const SHOWN: usize = 60;

impl ModelFile {
    /// A line for each kind of thing that is in the file on disk, and not in the new one.
    pub fn lost_by_replacing(&self) -> Vec<String> {
        let old = std::fs::read(&self.path).ok().and_then(|bytes| contents(self.format, &bytes));
        let Some((old, new)) = old.zip(contents(self.format, &self.bytes)) else {
            return vec!["Its format, which is not what its name says, and whatever in it isn't imported".into()];
        };
        lines(&(&old - &new))
    }

    /// The same for a model's file, and the one that is written of its character.
    pub fn lost_from(&self, source: &Path, character: &Character) -> Vec<String> {
        let bytes = std::fs::read(source).unwrap_or_default();
        // Two files can be compared only in one format.
        let unwritten = |format: Format, old: Contents| {
            let other = if format == self.format { None } else { Some(format.encode(character).ok()?.0) };
            Some(&old - &contents(format, other.as_ref().unwrap_or(&self.bytes))?)
        };
        let lost = match gltf::binary(&bytes).or_else(|| gltf::text(&bytes)) {
            Some(old) => unwritten(Format::Glb, old),
            None => contents(Format::Collada, &bytes).and_then(|old| unwritten(Format::Collada, old)),
        };
        #[cfg(feature = "fbx")]
        let lost = lost.or_else(|| fbx::unread(&bytes));
        let mut lost = lost.unwrap_or_default();
        if self.format == Format::Collada {
            lost.extend(beyond_collada(character));
        }
        lines(&lost)
    }
}

fn contents(format: Format, bytes: &[u8]) -> Option<Contents> {
    match format {
        Format::Glb => gltf::binary(bytes),
        #[cfg(feature = "collada")]
        Format::Collada => collada::contents(bytes),
        #[cfg(not(feature = "collada"))]
        Format::Collada => None,
    }
}

fn beyond_collada(character: &Character) -> Contents {
    let materials = character.materials.iter().flat_map(|material| {
        let maps = [
            ("Metal and roughness maps", material.metallic_roughness_texture),
            ("Occlusion maps", material.occlusion_texture),
        ];
        maps.into_iter().filter_map(|(kind, map)| map.map(|_| (kind, material.name.clone())))
    });
    let meshes = character.meshes.iter().filter_map(|mesh| match () {
        () if mesh.indices.is_empty() => Some(("Meshes with no triangles", mesh.name.clone())),
        () if mesh.morph_targets.iter().any(|it| !it.normals.is_empty()) => {
            Some(("Normals of morphs", mesh.name.clone()))
        }
        () => None,
    });
    materials.chain(meshes).collect()
}

fn lines(lost: &Contents) -> Vec<String> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    let short =
        |name: &str| name.char_indices().nth(SHOWN).map_or(name.to_owned(), |(end, _)| format!("{}...", &name[..end]));
    lost.iter().for_each(|(kind, name)| kinds.entry(kind).or_default().push(short(name)));
    let line = |(kind, mut names): (&&str, Vec<String>)| {
        names.retain(|name| !name.is_empty());
        match names.len() {
            0 => kind.to_string(),
            count if count <= LISTED => format!("{kind}: {}", names.join(", ")),
            count => format!("{kind}: {} and {} more", names[..LISTED].join(", "), count - LISTED),
        }
    };
    kinds.into_iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::{self, damage};

    #[test]
    fn fuzzed_sources_are_refused_or_have_their_losses_listed() {
        let glb = crate::to_glb(&crate::pose::random::character(1, 3)).unwrap();
        let texts = [include_str!("../../import/tests/arm.dae"), include_str!("../../import/tests/face.fbx")];
        fuzz::run("sources", 300, |case| {
            let bytes = match texts.get(case.dice.usize(..=texts.len())) {
                Some(text) => damage::text(text, &mut case.dice),
                None => damage::bytes(&glb, &mut case.dice),
            };
            let path = case.save("damaged", bytes);
            let Ok(character) = crate::load(&path) else { return false };
            let Ok(file) = ModelFile::new(&path.with_extension("glb"), &character) else { return false };
            assert!(file.lost_from(&path, &character).iter().all(|line| !line.is_empty()));
            true
        });
    }
}
