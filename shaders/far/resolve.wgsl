// Shades a view's far field into the caller's targets, with its own depth for each sample.

import package::draw::light::{direct_light, shade, shade_glossy, through_haze};
import package::draw::output::{to_target, tone_mapped};
import package::draw::view::view;
import package::record::quad::bits;
import super::field::{
    GLOWING, MATTE, METAL, TILE, UNLIT_SWATCH, address_of, distance_of, far, unpack_colour, unpack_motion, unpack_normal,
};

@group(2) @binding(1) var<storage> field_words: array<u32>;

struct Corner {
    @builtin(position) @invariant clip: vec4f,
    // In the far field's pixels.
    @location(0) pixel: vec2f,
}

// Two triangles for each tile. Those of an empty one have no size.
@vertex
fn cover_tiles(@builtin(vertex_index) index: u32) -> Corner {
    let tile = index / 6u;
    let corner = (vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(field_words[tile]);
    let pixel = vec2f(min((vec2u(tile % far.tiles.x, tile / far.tiles.x) + corner) * TILE, far.size));
    return Corner(vec4f(to_clip_space(pixel), 0.5, 1.0), pixel);
}

fn to_clip_space(pixel: vec2f) -> vec2f {
    return (pixel / vec2f(far.size) - 0.5) * vec2f(2.0, -2.0);
}

struct Found {
    address: u32,
    // Relative to the eye.
    position: vec3f,
    depth: f32,
}

// It discards a sample that nothing covers.
fn find_sample(pixel: vec2f, index: u32) -> Found {
    let place = min(vec2u(pixel), far.size - 1u);
    let row = place.y * far.samples + index % far.samples;
    let address = address_of(place.x, row);
    let word = field_words[address];
    if word == 0u {
        discard;
    }
    let distance = distance_of(word);
    let at = to_clip_space(vec2f(f32(place.x) + 0.5, (f32(row) + 0.5) / f32(far.samples)));
    let position = far.from_distance * vec4f(at * select(far.flat_w, distance, far.flat_w == 0.0), distance, 1.0);
    let clip = view.to_clip * position;
    return Found(address, position.xyz, saturate(clip.z / clip.w));
}

// A word that the samples lack is read as their last.
fn word_of(found: Found, word: u32) -> u32 {
    return field_words[found.address + min(word, far.words - 1u)];
}

fn colour_at(found: Found) -> vec4f {
    let albedo = unpack_colour(word_of(found, 0u));
    let surface = word_of(found, 1u);
    let kind = bits(surface, 10u, 5u) & UNLIT_SWATCH;
    let roughness = bits(surface, 10u, 3u);
    let normal = unpack_normal(surface);
    let finish = min(f32(roughness) / 6.0, 1.0);
    let direct = direct_light(found.position, normal, finish);
    let glossy = shade_glossy(albedo, finish, f32(kind == METAL), found.position, direct, normal, 1.0);
    let lit = select(glossy, shade(albedo, direct, normal, 1.0), roughness == MATTE);
    let hazy = through_haze(select(lit, albedo, kind >= GLOWING), found.position);
    return to_target(select(tone_mapped(hazy), hazy, kind == UNLIT_SWATCH));
}

struct FarFragment {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
}

struct MovingFarFragment {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
    @location(1) motion: vec4f,
}

fn still(found: Found) -> FarFragment {
    return FarFragment(found.depth, colour_at(found));
}

fn moving(found: Found) -> MovingFarFragment {
    let motion = unpack_motion(vec2u(word_of(found, 2u), word_of(found, 3u)));
    return MovingFarFragment(found.depth, colour_at(found), vec4f(motion, 0.0, 1.0));
}

// These give a whole pixel one sample's surface.
@fragment
fn far_depth(@location(0) pixel: vec2f) -> @builtin(frag_depth) f32 {
    return find_sample(pixel, 1u).depth;
}

@fragment
fn shade_far(@location(0) pixel: vec2f) -> FarFragment {
    return still(find_sample(pixel, 1u));
}

@fragment
fn shade_far_moving(@location(0) pixel: vec2f) -> MovingFarFragment {
    return moving(find_sample(pixel, 1u));
}

// And these run for each sample.
@fragment
fn far_sample_depth(@location(0) pixel: vec2f, @builtin(sample_index) index: u32) -> @builtin(frag_depth) f32 {
    return find_sample(pixel, index).depth;
}

@fragment
fn shade_far_sample(@location(0) pixel: vec2f, @builtin(sample_index) index: u32) -> FarFragment {
    return still(find_sample(pixel, index));
}

@fragment
fn shade_far_sample_moving(@location(0) pixel: vec2f, @builtin(sample_index) index: u32) -> MovingFarFragment {
    return moving(find_sample(pixel, index));
}
