//! Writes arrays of numbers as accessors.

use glam::Vec3;
use gltf_json::{
    accessor::{FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT},
    buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER},
};
use serde_json::{Value, json};

use super::document::{Document, numbers};

/// What an accessor is for. One accessor may not serve two of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// Positions or their offsets, which state their bounds.
    Positions,
    /// Any other attribute of vertices.
    Attribute,
    Indices,
    Matrices,
    /// Of keys. These state their bounds too.
    Times,
    /// Of keys.
    Values,
}

impl Document {
    /// An accessor whose elements have `width` floats each. There must be at least one.
    pub fn floats(&mut self, role: Role, width: usize, floats: &[f32]) -> usize {
        self.dense(role, describe_floats(role, width, floats), float_bytes(floats))
    }

    /// An accessor of the narrowest integers that its role and its largest number allow.
    pub fn integers(&mut self, role: Role, width: usize, integers: &[u32]) -> usize {
        let largest = integers.iter().copied().max().unwrap_or(0);
        // Indices can't be bytes on most GPUs, and their highest value means a restart.
        let (component, size) = match largest {
            0..=0xff if role != Role::Indices => (UNSIGNED_BYTE, 1),
            0..0xffff => (UNSIGNED_SHORT, 2),
            _ => (UNSIGNED_INT, 4),
        };
        self.dense(role, describe(component, width, integers.len()), integer_bytes(integers, size))
    }

    /// The offsets of a morph target for `count` vertices, or none. Where few vertices move, only those are stored.
    pub fn offsets(&mut self, role: Role, offsets: &[Vec3], count: usize) -> usize {
        let moved: Vec<u32> =
            (0..).zip(offsets).filter(|&(_, &offset)| offset != Vec3::ZERO).map(|(at, _)| at).collect();
        if moved.is_empty() {
            let mut blank = describe_floats(role, 3, &[0.0; 3]);
            blank["count"] = count.into();
            return self.accessor(role, blank, Vec::new(), |_, _, _| {});
        }
        if 2 * moved.len() > count {
            return self.floats(role, 3, bytemuck::cast_slice(offsets));
        }
        let values: Vec<_> = moved.iter().flat_map(|&vertex| offsets[vertex as usize].to_array()).collect();
        let (component, size) = if count <= 1 << 16 { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let mut sparse = describe_floats(role, 3, bytemuck::cast_slice(offsets));
        sparse["sparse"] = json!({
            "count": moved.len(),
            "indices": {"bufferView": self.view(&integer_bytes(&moved, size), None), "componentType": component},
            "values": {"bufferView": self.view(&float_bytes(&values), None)},
        });
        self.push("accessors", sparse)
    }

    fn dense(&mut self, role: Role, description: Value, bytes: Vec<u8>) -> usize {
        self.accessor(role, description, bytes, |document, description, bytes| {
            let (view, offset) = match role {
                Role::Times | Role::Values => document.append_keys(bytes),
                Role::Positions | Role::Attribute => (document.view(bytes, Some(ARRAY_BUFFER)), 0),
                Role::Indices => (document.view(bytes, Some(ELEMENT_ARRAY_BUFFER)), 0),
                Role::Matrices => (document.view(bytes, None), 0),
            };
            description["bufferView"] = view.into();
            description["byteOffset"] = json!((offset > 0).then_some(offset));
        })
    }

    /// Reuses an equal accessor if there is one. If not, `store` puts the bytes somewhere and says where.
    fn accessor(
        &mut self,
        role: Role,
        mut description: Value,
        bytes: Vec<u8>,
        store: impl FnOnce(&mut Self, &mut Value, &[u8]),
    ) -> usize {
        let key = (role, description.to_string(), bytes);
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        store(self, &mut description, &key.2);
        let index = self.push("accessors", description);
        self.known.insert(key, index);
        index
    }
}

fn describe(component: u32, width: usize, numbers: usize) -> Value {
    let shape = match width {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{width}"),
    };
    json!({"componentType": component, "type": shape, "count": numbers / width})
}

fn describe_floats(role: Role, width: usize, floats: &[f32]) -> Value {
    let mut description = describe(FLOAT, width, floats.len());
    if matches!(role, Role::Positions | Role::Times) {
        let bound = |pick: fn(f32, f32) -> f32| {
            numbers((0..width).filter_map(|axis| floats.iter().copied().skip(axis).step_by(width).reduce(pick)))
        };
        description["min"] = bound(f32::min);
        description["max"] = bound(f32::max);
    }
    description
}

fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

fn integer_bytes(integers: &[u32], size: usize) -> Vec<u8> {
    integers.iter().flat_map(|integer| integer.to_le_bytes().into_iter().take(size)).collect()
}
