//! Builds glTF files by hand, with no help from the exporter.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{Character, ImportError, load_bytes};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct Sample {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Sample {
    /// Node 0, "body", shows [`TRIANGLE`] from accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"name": "body", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        });
        let mut sample = Self { json, binary: Vec::new() };
        sample.floats(&TRIANGLE);
        sample
    }

    /// The triangle, with a skin of `count` root nodes after its own. The n-th is 10 n along z.
    pub fn skinned(count: usize) -> Self {
        let mut sample = Self::triangle();
        let joints: Vec<_> =
            (0..count).map(|joint| sample.push("nodes", json!({"translation": [0, 0, 10 * joint]}))).collect();
        sample.json["nodes"][0]["skin"] = sample.push("skins", json!({"joints": joints})).into();
        sample
    }

    /// The triangle, with UVs and a material whose texture has this image.
    pub fn textured(image: Value) -> Self {
        let mut sample = Self::triangle();
        sample.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        sample.json["images"] = json!([image]);
        sample.json["textures"] = json!([{"source": 0}]);
        sample.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        sample.primitive()["material"] = 0.into();
        sample
    }

    /// A little of everything: a skin, a matrix, a sparse morph target, a texture, and keys of each kind.
    pub fn everything() -> Self {
        let mut sample = Self::textured(json!({}));
        sample.json["images"][0]["bufferView"] = sample.view(&png(2, 2, 255)).into();
        sample.add_finish();
        sample.json["nodes"] = json!([
            {"name": "body", "mesh": 0, "skin": 0},
            {"name": "hip", "children": [2], "rotation": [0, 0.6, 0, 0.8]},
            {"name": "knee", "children": [3], "translation": [0, 1, 0], "scale": [1, 2, 1]},
            {"name": "hat", "mesh": 0, "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1]},
        ]);
        (sample.json["scenes"], sample.json["scene"]) = (json!([{"nodes": [0, 1]}]), 0.into());
        let matrices = sample.floats(&[glam::Mat4::IDENTITY.to_cols_array(); 2]);
        sample.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]);
        sample.weigh(0, [[0, 1, 0, 0]; 3], [[0.75, 0.25, 0.0, 0.0]; 3]);
        sample.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
        sample.attribute("COLOR_0", &[[0.5; 3]; 3]);
        sample.indices(&[0, 1, 2]);
        let target = sample.blank("VEC3", 3);
        sample.make_sparse(target, &[1], &[[0.0, 0.0, 1.0]]);
        sample.primitive()["targets"] = json!([{"POSITION": target}]);
        sample.animate(1, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
        sample.animate(2, "translation", "CUBICSPLINE", &[0.0, 1.0], &[[0.5; 3]; 6]);
        sample.animate(0, "weights", "STEP", &[0.0, 0.5], &[[0.0], [1.0]]);
        sample.json["animations"][0]["extras"] =
            json!({"throng": {"delay": 0, "range": [0, 1], "events": [{"name": "step", "time": 0.5}]}});
        sample
    }

    /// Takes a GLB apart. It must have both chunks.
    pub fn of_glb(glb: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&glb[20..end]).unwrap(), binary: glb[end + 8..].to_vec() }
    }

    /// Makes the first material a glowing metal, with texture 0 for each of its further maps.
    pub fn add_finish(&mut self) {
        let material = &mut self.json["materials"][0];
        let core = &mut material["pbrMetallicRoughness"];
        (core["metallicFactor"], core["roughnessFactor"]) = (0.75.into(), 0.25.into());
        core["metallicRoughnessTexture"] = json!({"index": 0});
        material["normalTexture"] = json!({"index": 0, "scale": 2});
        (material["emissiveFactor"], material["emissiveTexture"]) = (json!([1, 0.5, 0]), json!({"index": 0}));
        material["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    }

    pub fn push(&mut self, key: &str, item: Value) -> usize {
        push(&mut self.json[key], item)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn numbers<T: bytemuck::Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] };
        let accessor = json!({"bufferView": view, "componentType": component, "type": shape, "count": elements.len()});
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.numbers(F32, elements)
    }

    pub fn fractions<T: bytemuck::Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let accessor = self.numbers(component, elements);
        self.json["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    /// An accessor with no buffer view.
    pub fn blank(&mut self, shape: &str, count: usize) -> usize {
        self.push("accessors", json!({"componentType": F32, "type": shape, "count": count}))
    }

    pub fn make_sparse(&mut self, accessor: usize, indices: &[u8], values: &[[f32; 3]]) {
        self.json["accessors"][accessor]["sparse"] = json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(indices), "componentType": U8},
            "values": {"bufferView": self.view(bytemuck::cast_slice(values))},
        });
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, elements: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(elements).into();
    }

    pub fn indices(&mut self, indices: &[u32]) {
        self.primitive()["indices"] = self.numbers(U32, indices.as_chunks::<1>().0).into();
    }

    pub fn weigh(&mut self, set: usize, joints: [[u16; 4]; 3], weights: [[f32; 4]; 3]) {
        self.primitive()["attributes"][format!("JOINTS_{set}")] = self.numbers(U16, &joints).into();
        self.attribute(&format!("WEIGHTS_{set}"), &weights);
    }

    /// Adds a channel to the first animation, and gives it.
    pub fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        kind: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> &mut Value {
        let input = self.floats(times.as_chunks::<1>().0);
        let sampler = json!({"input": input, "output": self.floats(values), "interpolation": kind});
        if self.json["animations"].is_null() {
            self.push("animations", json!({}));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = push(&mut animation["samplers"], sampler);
        let channel =
            push(&mut animation["channels"], json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        &mut animation["channels"][channel]
    }

    /// As text whose buffer is at this URI.
    pub fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len(), "uri": uri}]);
        format!("{json:#}")
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn read(&self) -> Result<Character, ImportError> {
        load_bytes("sample.glb", &self.glb())
    }

    #[track_caller]
    pub fn load(&self) -> Character {
        self.read().unwrap()
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// All of one colour: 200, 100, 50.
pub fn png(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_pixel(width, height, [200, 100, 50, alpha].into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
