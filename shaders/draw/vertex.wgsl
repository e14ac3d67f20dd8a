// A vertex in 32 bytes, and what it refers to. src/bake/mesh/vertex.rs packs it.

import package::record::quad::bits;

// Whether any vertex is long: one that has morphs or over 4 influences, or doesn't fit for another reason.
override LONG = true;

const WHOLE_SHARE = 65520u;
const SHARE_STEP = 8u;
const SHARE_BITS = 12u;
const IS_LONG = 0x800000u;
const LEAN_STEPS = 16u;

struct Vertex {
    // In x, y and z: 20 bits of its place on the grid, above the share of its second, third or fourth bone. In w: a byte for
    // each bone's palette entry. A rigid one has its position as floats, and one entry four times. A long one has floats too,
    // and the address of its record.
    @location(0) words: vec4u,
    // From the lowest bit: 20 for its normal, 3 for its level of detail, 1 if it is long, and 8 for a usual one's piece.
    @location(1) bearing: u32,
    @location(2) colour: vec4f,
    // The lowest 3 bits of each float refine the colour.
    @location(3) uv: vec2f,
}

// How a kind's body differs from its speck. src/bake/splats/mod.rs describes each field.
struct Likeness {
    stretch: f32,
    tilt: f32,
    facing: f32,
    girth: f32,
    roundness: f32,
}

// What one draw call is for.
struct Batch {
    grid_origin: vec3f,
    grid_step: f32,
    // That of its full mesh, counted from the view's first.
    list: u32,
    // Among its character's materials.
    material: u32,
    // Four bits for each level of detail.
    @size(8) leans: u32,
    // In the annex: its kind's first splat, the first of a prop, and the speck.
    @size(16) splats: vec3u,
    @align(16) likeness: Likeness,
}

// Two quads for each piece, which is a material of a part: its base colour, and then its material's and its part's numbers.
//
// Then the records. The first quad of one has its piece and its end. The next two have 8 palette entries and 8 shares, in 16
// bits each. Then each morph has two: how it moves the position and the normal, each beside a word of where its weight is.
// The splats come last.
@group(1) @binding(0) var<storage> annex: array<vec4u>;
@group(1) @binding(1) var<uniform> batch: Batch;

fn is_long(vertex: Vertex) -> bool {
    return LONG && (vertex.bearing & IS_LONG) != 0u;
}

fn is_rigid(vertex: Vertex) -> bool {
    return vertex.words.w == (vertex.words.w & 0xffu) * 0x01010101u;
}

// With 10 bits of red, green and blue.
fn fine_colour(vertex: Vertex) -> vec4f {
    let low = bitcast<vec2u>(vertex.uv) & vec2u(7u);
    let quarters = (vec3u(low.x | (low.y << 3u)) >> vec3u(0u, 2u, 4u)) & vec3u(3u);
    return vertex.colour + vec4f((vec3f(quarters) - 2.0) / 1020.0, 0.0);
}

fn level_of(vertex: Vertex) -> u32 {
    return bits(vertex.bearing, 20u, 3u);
}

// How much of the way to the eye is added to its normal. src/bake/levels/lean.rs says why.
fn lean_of(vertex: Vertex) -> f32 {
    return f32(bits(batch.leans, 4u * level_of(vertex), 4u)) / f32(LEAN_STEPS);
}

// Its address.
fn piece_of(vertex: Vertex) -> u32 {
    var piece = vertex.bearing >> 24u;
    if is_long(vertex) {
        piece = annex[vertex.words.w].x;
    }
    return 2u * piece;
}

// From a point of an unfolded octahedron. It is not of unit length, and is zero for flat shading.
fn normal_of(vertex: Vertex) -> vec3f {
    let steps = vec2u(vertex.bearing, vertex.bearing >> 10u) & vec2u(1023u);
    let unfolded = vec2f(steps) - 512.0;
    let height = 511.0 - abs(unfolded.x) - abs(unfolded.y);
    let fold = vec2f(max(-height, 0.0));
    return vec3f(unfolded + select(fold, -fold, unfolded > vec2f(0.0)), height) * f32(min(steps.x, 1u));
}
