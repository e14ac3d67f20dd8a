//! Decodes a buffer view that meshoptimizer compressed, as `EXT_meshopt_compression` and its KHR successor describe.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use gltf_json::{Buffer, Index};
use serde::Deserialize;

/// No stream unpacks to more than this many times its own size.
const MOST_GROWTH: usize = 4096;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packed {
    /// The bytes that it unpacks to.
    pub fn size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// meshoptimizer aborts on a count or a stride that it doesn't take, so those are checked here.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        let count = self.count;
        if self.size() / MOST_GROWTH > bytes.len() {
            return Err("its meshopt data is too short for its count");
        }
        let decoded = match (self.mode, self.byte_stride) {
            (Mode::Triangles, _) if !count.is_multiple_of(3) => return Err("its meshopt count is no whole triangles"),
            (Mode::Triangles, 2) => meshopt::decode_index_buffer::<u16>(bytes, count).map(flatten),
            (Mode::Triangles, 4) => meshopt::decode_index_buffer::<u32>(bytes, count).map(flatten),
            (Mode::Indices, 2) => meshopt::decode_index_sequence::<u16>(bytes, count).map(flatten),
            (Mode::Indices, 4) => meshopt::decode_index_sequence::<u32>(bytes, count).map(flatten),
            (Mode::Attributes, stride) => vertices(bytes, count, stride).ok_or(WRONG_STRIDE)?,
            _ => return Err(WRONG_STRIDE),
        };
        let decoded = decoded.map_err(|_| "its meshopt data is damaged")?;
        Ok(match (self.filter, self.byte_stride) {
            (Filter::None, _) => decoded,
            (Filter::Octahedral, 4) => filtered(&decoded, meshopt::decode_filter_oct::<i8>),
            (Filter::Octahedral, 8) => filtered(&decoded, meshopt::decode_filter_oct::<i16>),
            (Filter::Quaternion, 8) => filtered(&decoded, meshopt::decode_filter_quat),
            (Filter::Exponential, stride) if stride % 4 == 0 => filtered(&decoded, meshopt::decode_filter_exp::<1>),
            (Filter::Color, 4) => filtered(&decoded, meshopt::decode_filter_color::<u8>),
            (Filter::Color, 8) => filtered(&decoded, meshopt::decode_filter_color::<u16>),
            _ => return Err(WRONG_STRIDE),
        })
    }
}

const WRONG_STRIDE: &str = "its meshopt byteStride is wrong for its mode or its filter";

fn flatten<T: Pod>(items: Vec<T>) -> Vec<u8> {
    cast_slice(&items).to_vec()
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut items: Vec<T> = pod_collect_to_vec(bytes);
    filter(&mut items);
    flatten(items)
}

/// The crate takes a vertex's size from its type, so there is a type for each stride.
fn vertices(bytes: &[u8], count: usize, stride: usize) -> Option<meshopt::Result<Vec<u8>>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const N: usize>([u8; N]);
    impl<const N: usize> Default for Vertex<N> {
        fn default() -> Self {
            Self([0; N])
        }
    }
    fn decode<const N: usize>(bytes: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<N>>(bytes, count)?;
        Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
    }
    macro_rules! by_stride {
        ($($stride:literal)*) => { match stride { $($stride => Some(decode::<$stride>(bytes, count)),)* _ => None } };
    }
    by_stride!(4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108 112 116 120 124 128
        132 136 140 144 148 152 156 160 164 168 172 176 180 184 188 192 196 200 204 208 212 216 220 224 228 232 236 240
        244 248 252 256)
}
