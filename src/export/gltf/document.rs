//! The file as it grows, and its final packing into a GLB.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::accessor::Role;
use crate::asset::Texture;
use crate::asset::character::BAKE_EXTENSION;
use crate::export::ExportError;

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

#[derive(Default)]
pub(super) struct Document {
    /// The items of each top-level array, as text, which is many times smaller than a tree of values.
    lists: BTreeMap<&'static str, Vec<String>>,
    binary: Vec<u8>,
    /// The view that the keys of all clips share, and where it starts. It runs to the end of the buffer.
    keys: Option<(usize, usize)>,
    /// Each accessor by its role, its description and its bytes, so that the same data is written once.
    pub known: HashMap<(Role, String, Vec<u8>), usize>,
    /// The pixels of each image.
    pub images: Vec<Texture>,
    /// Whether equal materials, textures and meshes are written once. If not, each keeps its index.
    pub shares: bool,
    shared: HashMap<(&'static str, String), usize>,
}

impl Document {
    /// Adds an item to a top-level array, and gives its index. Members that are null or empty arrays are left out.
    pub fn push(&mut self, key: &'static str, item: Value) -> usize {
        let list = self.lists.entry(key).or_default();
        list.push(pruned(item).to_string());
        list.len() - 1
    }

    /// As [`Self::push`], but it gives the index of an equal item if there is one.
    pub fn push_once(&mut self, key: &'static str, item: Value) -> usize {
        let next = self.count(key);
        let index = *self.shared.entry((key, item.to_string())).or_insert(next);
        if index == next { self.push(key, item) } else { index }
    }

    /// One of those two, as [`Self::shares`] says.
    pub fn share(&mut self, key: &'static str, item: Value) -> usize {
        if self.shares { self.push_once(key, item) } else { self.push(key, item) }
    }

    pub fn count(&self, key: &str) -> usize {
        self.lists.get(key).map_or(0, Vec::len)
    }

    /// Adds a buffer view. `target` says which kind of GPU buffer it is for.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len(), "target": target});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds to the view of all keys, and gives that view and the offset in it. No other view may be added after this.
    pub fn append_keys(&mut self, bytes: &[u8]) -> (usize, usize) {
        let next = self.count("bufferViews");
        let (view, start) = *self.keys.get_or_insert((next, self.binary.len()));
        let offset = self.binary.len() - start;
        self.binary.extend(bytes);
        (view, offset)
    }

    pub fn into_glb(
        mut self,
        copyright: &str,
        faces_forward: bool,
        bake_cache: Option<usize>,
    ) -> Result<Vec<u8>, ExportError> {
        let mut extensions = String::new();
        if let Some(view) = bake_cache {
            self.push("extensionsUsed", BAKE_EXTENSION.into());
            extensions = format!(",\"extensions\":{}", json!({BAKE_EXTENSION: {"bufferView": view}}));
        }
        if let Some((_, start)) = self.keys {
            let view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start});
            self.push("bufferViews", view);
        }
        if !self.binary.is_empty() {
            self.push("buffers", json!({"byteLength": self.binary.len()}));
        }
        let copyright = Some(copyright).filter(|notice| !notice.is_empty());
        let extras = faces_forward.then(|| json!({"throng": {"faces_forward": true}}));
        let asset = pruned(json!({"version": "2.0", "generator": "throng", "copyright": copyright, "extras": extras}));
        let lists = self.lists.iter().map(|(key, items)| format!(",\"{key}\":[{}]", items.join(",")));
        let mut text =
            format!("{{\"asset\":{asset},\"scene\":0{extensions}{}}}", lists.collect::<String>()).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.binary)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = HEADER + chunks.clone().map(|(_, bytes)| CHUNK_HEADER + bytes.len()).sum::<usize>();
        check_size(length as u64)?;
        let mut glb = Vec::with_capacity(length);
        glb.extend([*b"glTF", 2u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened());
        for (kind, bytes) in chunks {
            glb.extend([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened());
            glb.extend(bytes);
        }
        Ok(glb)
    }
}

/// Fails for more bytes than a GLB's header can state.
pub(super) fn check_size(bytes: u64) -> Result<(), ExportError> {
    let limit = u32::MAX.into();
    if bytes > limit { Err(ExportError::TooLarge { bytes, limit }) } else { Ok(()) }
}

/// glTF allows neither nulls nor empty arrays.
fn pruned(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = pruned(item.take())),
        Value::Object(members) => members.retain(|_, member| {
            *member = pruned(member.take());
            !member.is_null() && member.as_array().is_none_or(|items| !items.is_empty())
        }),
        _ => {}
    }
    value
}

/// With the fewest digits that give the same `f32` back.
pub(super) fn number(exact: f32) -> Value {
    let short = exact.to_string().parse::<f64>().ok().filter(|&short| short as f32 == exact);
    short.unwrap_or(exact.into()).into()
}

pub(super) fn numbers(exact: impl IntoIterator<Item = f32>) -> Value {
    exact.into_iter().map(number).collect()
}
