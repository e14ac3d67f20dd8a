//! A worker's job: from a model and its files of clips to one baked GLB, which a page adds without a stall.

use std::path::{Path, PathBuf};

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use throng::files::Loader;
use throng::prepare::{self, BoneMap};
use throng::{Character, ImportError};
use wasm_bindgen::prelude::*;

use crate::Thrown;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    model: File,
    clips: Vec<File>,
    retarget: bool,
    bone_map: Option<String>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
}

#[derive(Serialize)]
struct Outcome<'a> {
    name: &'a str,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    clips: Vec<&'a str>,
    joints: Vec<&'a str>,
    height: f32,
    warnings: &'a [String],
}

/// With the function that reads a file of some name.
pub fn run(job: JsValue, load: fn(&str, &[u8]) -> Result<Character, ImportError>) -> Thrown<JsValue> {
    let Job { model, clips, retarget, bone_map } = crate::read(job)?;
    let mut loader = Loader::default();
    loader.clips = clips.iter().map(|file| PathBuf::from(&file.name)).collect();
    loader.matching.retarget = retarget;
    loader.matching.bone_map = bone_map.as_deref().map(BoneMap::parse).transpose()?.unwrap_or_default();
    // They are asked for in this order, and two may have one name.
    let mut files = [&model].into_iter().chain(&clips);
    let mut character = loader.load_with(Path::new(&model.name), |_| {
        let File { name, bytes } = files.next().unwrap_or(&model);
        load(name, &bytes.to_vec())
    })?;
    if character.meshes.is_empty() {
        let remedy = "Give it among the clips of a model that has one.";
        return Err(JsError::new(&format!("{:?} has no mesh\n  {remedy}", model.name)));
    }
    let yaw = prepare::face_forward(&mut character)?.to_degrees().round();
    character.warnings.extend((yaw != 0.0).then(|| format!("it is turned by {yaw}° to face +Z")));
    let bounds = character.rest_bounds();
    crate::write(&Outcome {
        name: &character.name,
        bytes: if throng::is_baked(&character) {
            model.bytes.clone()
        } else {
            throng::to_baked_glb(&character)?[..].into()
        },
        clips: character.clips.iter().map(|clip| &clip.name[..]).collect(),
        joints: character.skeleton.joints.iter().map(|joint| &joint.name[..]).collect(),
        height: bounds.max.y - bounds.min.y,
        warnings: &character.warnings,
    })
}
