// Reads one joint's transform from a baked clip. Its twin, src/pose/channel.rs, describes the format.

import package::record::affine::{Transform, mix_transforms, unit};
import package::record::quad::bits;
import super::library::{library_quad, library_word};

// Whether any clip is packed.
override PACKED = true;

const BASE_BITS = 21u;
const ROTATION = 0u;
const TRANSLATION = 1u;
const SCALE = 2u;
const PACKED_KEYS = 0x40000000u;
const CONSTANT = 0x80000000u;

struct ClipHead {
    frames: u32,
    phases: u32,
    rows: u32,
    stride: u32,
}

struct Header {
    place: u32,
    form: u32,
    base: vec2u,
}

// A moment in a clip: the rows on either side, and how far it is from one to the other.
struct Cursor {
    clip: u32,
    before: u32,
    after: u32,
    t: f32,
}

fn clip_head(clip: u32) -> ClipHead {
    let quad = library_quad(clip);
    return ClipHead(quad.x, quad.y, quad.z, quad.w);
}

fn seek(clip: u32, phase: u32) -> Cursor {
    let head = clip_head(clip);
    // Ends on the last frame that isn't after the phase. The first frame is at 0.
    var frame = 0u;
    var count = head.frames;
    loop {
        let step = count >> 1u;
        frame += select(0u, step, library_word(clip + head.phases, frame + step) <= phase);
        count -= step;
        if count <= 1u {
            break;
        }
    }
    let next = min(frame + 1u, head.frames - 1u);
    let start = library_word(clip + head.phases, frame);
    let end = library_word(clip + head.phases, next);
    let t = f32(phase - start) / f32(max(end - start, 1u));
    return Cursor(clip, head.rows + frame * head.stride, head.rows + next * head.stride, min(t, 1.0));
}

// The 32 bits from bit `first` up, which is under 32.
fn window(low: u32, high: u32, first: u32) -> u32 {
    return (low >> first) | ((high << 1u) << (31u - first));
}

// Three numbers that lie side by side in 64 bits.
fn split(pair: vec2u, widths: vec3u) -> vec3u {
    let second = window(pair.x, pair.y, widths.x);
    let third = window(second, pair.y >> widths.x, widths.y);
    return vec3u(pair.x, second, third) & ((vec3u(1u) << widths) - 1u);
}

fn unpack(header: Header, key: vec4u) -> vec4f {
    let widths = vec3u(bits(header.form, 0u, 5u), bits(header.form, 5u, 5u), bits(header.form, 10u, 5u));
    let base = split(header.base, vec3u(BASE_BITS));
    let upper = select(key, key.zwzw, (header.place & 64u) != 0u);
    let words = select(upper.xyz, upper.yzw, (header.place & 32u) != 0u);
    let first = header.place & 31u;
    let pair = vec2u(window(words.x, words.y, first), window(words.y, words.z, first));
    let steps = vec3i(base + split(pair, widths)) - (1 << 20u);
    let value = vec3f(steps) * bitcast<f32>((header.place >> 21u) << 20u);
    return select(vec4f(value, 0.0), unproject(value), bits(header.form, 28u, 2u) == ROTATION);
}

fn unproject(p: vec3f) -> vec4f {
    let scale = 2.0 / (1.0 + dot(p, p));
    return vec4f(p * scale, scale - 1.0);
}

fn decode(header: Header, key: vec4u) -> vec4f {
    @if(!LEAN)
    if PACKED && (header.form & PACKED_KEYS) != 0u {
        return unpack(header, key);
    }
    return bitcast<vec4f>(key);
}

fn header_at(clip: u32, at: u32) -> Header {
    let quad = library_quad(clip + at);
    return Header(quad.x, quad.y, quad.zw);
}

fn property_of(header: Header) -> u32 {
    return bits(header.form, 28u, 2u);
}

// The address of the joint's next header, or 0.
fn next_of(header: Header) -> u32 {
    return bits(header.form, 15u, 13u);
}

fn key_address(header: Header, clip: u32, row: u32) -> u32 {
    return clip + select(row, 0u, (header.form & CONSTANT) != 0u) + bits(header.place, 7u, 14u);
}

// A rotation has yet to be normalised.
fn value_at(cursor: Cursor, header: Header) -> vec4f {
    let before = decode(header, library_quad(key_address(header, cursor.clip, cursor.before)));
    let after = decode(header, library_quad(key_address(header, cursor.clip, cursor.after)));
    let far_side = (property_of(header) == ROTATION) & (dot(before, after) < 0.0);
    return before + (select(after, -after, far_side) - before) * cursor.t;
}

// Writes one channel's value into `local`, and gives the address of the next header.
fn read_channel(cursor: Cursor, at: u32, local: ptr<function, Transform>) -> u32 {
    let header = header_at(cursor.clip, at);
    let value = value_at(cursor, header);
    let property = property_of(header);
    (*local).rotation = select((*local).rotation, value, property == ROTATION);
    (*local).translation = select((*local).translation, value.xyz, property == TRANSLATION);
    (*local).scale = select((*local).scale, value.xyz, property == SCALE);
    return next_of(header);
}

fn sample_clip(cursor: Cursor, joint: u32, rest: Transform) -> Transform {
    var local = rest;
    var at = 1u + joint;
    loop {
        at = read_channel(cursor, at, &local);
        if at == 0u {
            break;
        }
    }
    return normalised(local);
}

// Reads two clips in one loop. One that runs out of channels reads its last again. Later headers lie further on.
fn sample_pair(one: Cursor, other: Cursor, t: f32, joint: u32, rest: Transform) -> Transform {
    var first = rest;
    var second = rest;
    var at = vec2u(1u + joint);
    loop {
        let next = vec2u(read_channel(one, at.x, &first), read_channel(other, at.y, &second));
        at = max(at, next);
        if all(next == vec2u()) {
            break;
        }
    }
    return mix_transforms(normalised(first), normalised(second), t);
}

fn normalised(local: Transform) -> Transform {
    return Transform(local.translation, unit(local.rotation), local.scale);
}
