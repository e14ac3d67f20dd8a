//! Parses the JSON of a glTF file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf_json as json;
use gltf_json::Index;
use gltf_json::extras::RawValue;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::vrm::Vrm;
use super::{extensions, leniency};
use crate::asset::InvalidCharacter;
use crate::asset::character::BAKE_EXTENSION;
use crate::asset::limits::CLIPS;
use crate::import::limits::{ARRAYS, ITEM_VALUES, ITEMS};
use crate::import::warnings::{Warnings, name, shorten};
use crate::import::{ImportCause, format};

/// The parts of a file that are read. No index in it has been checked.
pub(super) struct Document {
    pub accessors: List<json::Accessor>,
    pub animations: List<json::Animation>,
    pub buffers: List<json::Buffer>,
    pub views: List<json::buffer::View>,
    pub images: List<json::Image>,
    pub materials: List<json::Material>,
    pub meshes: List<json::Mesh>,
    pub nodes: List<json::Node>,
    pub samplers: List<json::texture::Sampler>,
    pub scenes: List<json::Scene>,
    pub skins: List<json::Skin>,
    pub textures: List<json::Texture>,
    pub scene: Option<Index<json::Scene>>,
    pub copyright: String,
    pub faces_forward: bool,
    pub vrm: Vrm,
    pub bake_cache: Option<Index<json::buffer::View>>,
}

/// One of the arrays at the top of a file.
pub(super) struct List<T> {
    key: &'static str,
    pub items: Vec<T>,
}

impl<T> List<T> {
    pub fn get(&self, index: Index<T>) -> Result<&T, ImportCause> {
        let absent = || self.fault(index, format!("it is referred to, but the file has {}", self.items.len()));
        self.items.get(index.value()).ok_or_else(absent)
    }

    /// The error for something wrong with one item.
    pub fn fault(&self, index: Index<T>, fault: impl ToString) -> ImportCause {
        ImportCause::malformed(format!("{}[{index}]", self.key), fault)
    }
}

impl Document {
    pub fn parse(bytes: &[u8], warnings: &Warnings) -> Result<Self, ImportCause> {
        let text = crate::text::decode_text(bytes);
        let text = plain_json(&text);
        let top = Top { members: serde_json::from_str(&text).map_err(|error| syntax_error(&error, &text))?, warnings };
        top.check_version()?;
        extensions::check(&top.list("extensionsRequired", ITEMS)?.items)?;
        let (asset, vrm) = (top.value("asset"), Vrm(top.value("extensions")));
        let notices = asset["copyright"].as_str().map(str::trim).into_iter().chain(vrm.credits());
        let copyright = Vec::from_iter(notices.filter(|notice| !notice.is_empty())).join("\n");
        Ok(Self {
            animations: top.list("animations", CLIPS)?,
            accessors: top.list("accessors", ARRAYS)?,
            buffers: top.list("buffers", ITEMS)?,
            views: top.list("bufferViews", ARRAYS)?,
            images: top.list("images", ITEMS)?,
            materials: top.list("materials", ITEMS)?,
            meshes: top.list("meshes", ITEMS)?,
            nodes: top.list("nodes", ITEMS)?,
            samplers: top.list("samplers", ITEMS)?,
            scenes: top.list("scenes", ITEMS)?,
            skins: top.list("skins", ITEMS)?,
            textures: top.list("textures", ITEMS)?,
            scene: top.value("scene").as_f64().filter(|&scene| scene >= 0.0).map(|scene| Index::new(scene as u32)),
            copyright,
            faces_forward: asset["extras"]["throng"]["faces_forward"] == true,
            bake_cache: serde_json::from_value(vrm.0[BAKE_EXTENSION]["bufferView"].clone()).ok(),
            vrm,
        })
    }

    pub fn node_name(&self, node: usize) -> String {
        name(self.nodes.items[node].name.as_deref(), "node", node)
    }
}

pub(crate) fn plain_json(text: &str) -> Cow<'_, str> {
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    leniency::without_nan(text.trim_end_matches(['\0', ' ', '\t', '\r', '\n']))
}

/// The top of a file, still as text. Items are parsed one at a time, since a whole tree of values is many times larger.
struct Top<'a> {
    members: BTreeMap<String, &'a RawValue>,
    warnings: &'a Warnings,
}

impl Top<'_> {
    fn value(&self, key: &str) -> Value {
        let raw = self.members.get(key).filter(|raw| check_item_size(raw).is_ok());
        raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }

    fn check_version(&self) -> Result<(), ImportCause> {
        let asset = self.value("asset");
        let text =
            |key: &str| asset[key].as_str().map(str::to_owned).or(asset[key].as_f64().map(|x| format!("{x:.1}")));
        // glTF 1.0 could leave its version out. It keeps its nodes in an object, by name.
        let nodes = self.members.get("nodes").and_then(|nodes| nodes.get().chars().next());
        let version = match (text("version"), nodes) {
            (Some(version), _) => version,
            (None, Some('{')) if self.members.contains_key("scenes") => "1.0".into(),
            (None, Some('[')) if self.members.contains_key("accessors") => "2.0".into(),
            (None, _) => {
                let (found, remedy) = ("JSON, but not glTF", format::GIVE_MODEL);
                return Err(ImportCause::WrongFormat { found, remedy });
            }
        };
        if version.split('.').next() != Some("2") {
            return Err(extensions::wrong_version(&version));
        }
        text("minVersion").filter(|least| least != "2.0").map_or(Ok(()), |least| Err(extensions::wrong_version(&least)))
    }

    fn list<T: DeserializeOwned>(&self, key: &'static str, limit: usize) -> Result<List<T>, ImportCause> {
        let text = self.members.get(key).map_or("null", |raw| raw.get());
        let not_array = |_| ImportCause::malformed(key, "it should be an array");
        // Counting first takes no memory: the items of this vector have no size.
        let counted: Option<Vec<serde::de::IgnoredAny>> = serde_json::from_str(text).map_err(not_array)?;
        InvalidCharacter::check_count(key, counted.map_or(0, |items| items.len()), limit)?;
        let raw: Option<Vec<&RawValue>> = serde_json::from_str(text).map_err(not_array)?;
        let items = raw.into_iter().flatten().enumerate().map(|(index, raw)| self.item(key, index, raw));
        Ok(List { key, items: items.collect::<Result<_, _>>()? })
    }

    fn item<T: DeserializeOwned>(&self, key: &str, index: usize, raw: &RawValue) -> Result<T, ImportCause> {
        let unreadable = |error| ImportCause::malformed(format!("{key}[{index}]"), format!("{error} of that item"));
        check_item_size(raw)?;
        let mut value = serde_json::from_str(raw.get()).map_err(unreadable)?;
        leniency::tidy(key, index, &mut value, self.warnings);
        serde_path_to_error::deserialize(value).map_err(|error| {
            let inside = shorten(&error.path().to_string());
            let place = format!("{key}[{index}].{}", inside.escape_debug());
            ImportCause::malformed(place.trim_end_matches('.'), shorten(&error.inner().to_string()))
        })
    }
}

/// Every value inside another follows a comma or an opening bracket.
fn check_item_size(raw: &RawValue) -> Result<(), InvalidCharacter> {
    let values = raw.get().bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
    InvalidCharacter::check_count("JSON values in one item", values, ITEM_VALUES)
}

fn syntax_error(error: &serde_json::Error, text: &str) -> ImportCause {
    // The parser calls a number that is cut short an invalid one.
    let at_end = text
        .lines()
        .enumerate()
        .last()
        .is_some_and(|(at, last)| (at + 1, last.len()) == (error.line(), error.column()));
    if error.is_eof() || (at_end && text.ends_with(['.', '-', '+', 'e', 'E'])) {
        ImportCause::Truncated { detail: format!("its JSON stops at line {}, column {}", error.line(), error.column()) }
    } else {
        ImportCause::malformed("its JSON is not valid", shorten(&error.to_string()))
    }
}
