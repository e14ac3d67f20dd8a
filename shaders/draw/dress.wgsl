// An actor's own colours, which parts it shows, and the caller's floats. src/crowd/actors/appearances.rs writes them.

import package::record::quad::{bits, lane, texel_of};

const TINT = 0u;
const ZONES = 1u;
const COLOUR_ZONES = 8u;
const HIDDEN = 9u;

// The treatments that an actor may have in the place of a plain tint. Each from the last on is a dye.
const PAINT = 1u;
const HOLDOUT = 2u;
const FIRST_DYE = 3u;

// The first has a word for each actor, and the last a quad. Both may end before the actors do.
@group(0) @binding(4) var dress_addresses: texture_2d<u32>;
@group(0) @binding(5) var dress_blocks: texture_2d<u32>;
@group(0) @binding(8) var custom_floats: texture_2d<u32>;

fn quad_or_zero(quads: texture_2d<u32>, at: u32) -> vec4u {
    return select(vec4u(), textureLoad(quads, texel_of(at), 0), texel_of(at).y < textureDimensions(quads).y);
}

// The address of its block, or 0.
fn dress_of(actor: u32) -> u32 {
    return lane(quad_or_zero(dress_addresses, actor / 4u), actor);
}

fn custom(actor: u32) -> vec4f {
    return bitcast<vec4f>(quad_or_zero(custom_floats, actor));
}

fn dress_word(dress: u32, word: u32) -> u32 {
    return lane(textureLoad(dress_blocks, texel_of(dress + word / 4u), 0), word);
}

fn dress_colour(dress: u32, word: u32, unset: vec3f) -> vec3f {
    let roots = unpack4x8unorm(dress_word(dress, word));
    return select(unset, roots.rgb * roots.rgb, roots.a > 0.0);
}

// 0 for none.
fn treatment_of(dress: u32) -> u32 {
    return (dress_word(dress, TINT) >> 24u) % 255u;
}

// A material's base colour on this actor.
fn dressed_colour(dress: u32, material: u32, base_colour: vec3f) -> vec3f {
    let zoned = dress_colour(dress, ZONES + min(material, COLOUR_ZONES - 1u), base_colour);
    let own = select(base_colour, zoned, material < COLOUR_ZONES);
    return select(own, vec3f(1.0), treatment_of(dress) == PAINT) * dress_colour(dress, TINT, vec3f(1.0));
}

fn is_hidden(dress: u32, part: u32) -> bool {
    return bits(dress_word(dress, HIDDEN + part / 32u), part % 32u, 1u) != 0u;
}
