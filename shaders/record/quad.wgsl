// Picks words and bits out of 16 bytes. Its twin is src/pose/quad.rs.

// Quads in a row of a texture that holds an array of them.
const QUADS_WIDTH = 4096u;

fn texel_of(at: u32) -> vec2u {
    return vec2u(at % QUADS_WIDTH, at / QUADS_WIDTH);
}

// Word `index % 4`. Selecting keeps the quad in registers, which indexing doesn't on every device.
fn lane(quad: vec4u, index: u32) -> u32 {
    let pair = select(quad.xy, quad.zw, (index & 2u) != 0u);
    return select(pair.x, pair.y, (index & 1u) != 0u);
}

// `width` bits of a word, from bit `first` up.
fn bits(word: u32, first: u32, width: u32) -> u32 {
    return (word >> first) & ((1u << width) - 1u);
}
