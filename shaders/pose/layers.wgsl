// Blends any number of tracks and applies layers, one channel at a time. Its twin is in src/pose/sample.rs.
//
// A joint's first channel in a clip is its rotation. What has no channel is at rest.

import package::record::affine::{NO_TURN, Transform, conjugate, multiply, same_side, unit};
import package::record::track::{ADD_FROM_FIRST, REPLACE};
import super::channel::{ROTATION, SCALE, TRANSLATION, decode, header_at, key_address, next_of, property_of, value_at};
import super::library::{library_quad, library_word};
import super::playheads::{base_count, base_share, playheads, track_count};

struct Blend {
    sum: Transform,
    // The weight of the tracks that leave the translation at rest, and the scale.
    at_rest: vec2f,
}

// A joint before any clip moves it.
struct Rest {
    joint: u32,
    translation: vec3f,
    scale: vec3f,
    // Its address in the library, since few layers need it.
    rotation: u32,
}

// Adds a channel of a base track, and gives the address of the joint's next header, or 0.
fn blend_channel(track: u32, at: u32, blend: ptr<function, Blend>) -> u32 {
    let playhead = playheads[track];
    let header = header_at(playhead.cursor.clip, at);
    let value = value_at(playhead.cursor, header);
    let weights = weights_of(property_of(header), playhead.weight * base_share.x + base_share.y);
    let turn = weights.x * inverseSqrt(max(dot(value, value), 1e-20));
    (*blend).sum.rotation += value * select(turn, -turn, dot(value, (*blend).sum.rotation) < 0.0);
    (*blend).sum.translation += value.xyz * weights.y;
    (*blend).sum.scale += value.xyz * weights.z;
    (*blend).at_rest += weights.x - weights.yz;
    return next_of(header);
}

// For the rotation, the translation and the scale, of which a channel moves one.
fn weights_of(property: u32, weight: f32) -> vec3f {
    return select(vec3f(), vec3f(weight), vec3u(property) == vec3u(ROTATION, TRANSLATION, SCALE));
}

// As `blend_channel`, for a layer. One that adds takes a share of the change from its reference. One that replaces first
// takes the joint towards rest, and then adds the change from there.
fn layer_channel(track: u32, at: u32, rest: Rest, local: ptr<function, Transform>) -> u32 {
    let playhead = playheads[track];
    let mask = playhead.layer >> 4u;
    let weight = playhead.weight * select(1.0, bitcast<f32>(library_word(mask, rest.joint)), mask != 0u);
    if weight <= 0.0 {
        return 0u;
    }
    let header = header_at(playhead.cursor.clip, at);
    let value = value_at(playhead.cursor, header);
    let weights = weights_of(property_of(header), weight);
    let replaces = (playhead.layer & REPLACE) != 0u;
    let from_first = (playhead.layer & ADD_FROM_FIRST) != 0u;
    let key = library_quad(select(rest.rotation, key_address(header, playhead.cursor.clip, playhead.first_row), from_first));
    let reference = select(bitcast<vec4f>(key), decode(header, key), from_first);
    let below = *local;

    // Both ends are as long as `value`, which spares normalising that.
    let start = select(NO_TURN, below.rotation, replaces) * length(value);
    let end = select(multiply(conjugate(reference), value), value, replaces);
    let mixed = start + (same_side(end, start) - start) * weight;
    let turned = select(multiply(below.rotation, mixed), mixed, replaces) * inverseSqrt(max(dot(mixed, mixed), 1e-20));
    (*local).rotation = select(below.rotation, turned, weights.x > 0.0);

    let to_rest = select(0.0, weights.x, replaces);
    let moved = value.xyz - select(rest.translation, reference.xyz, from_first);
    (*local).translation = mix(below.translation, rest.translation, to_rest) + moved * weights.y;

    let size = select(rest.scale, reference.xyz, from_first);
    let has_size = abs(size) > vec3f(1e-6);
    let growth = select(vec3f(), below.scale * weights.z, has_size) / select(vec3f(1.0), size, has_size);
    (*local).scale = mix(below.scale, rest.scale, to_rest) + (value.xyz - size) * select(growth, weights.zzz, replaces);
    return next_of(header);
}

// One loop goes through the channels of all the tracks, since a software adapter pays for each value that a loop carries.
// The tests come last, because it runs the body once more after one that fails.
//
// With UNROLLED, a round does a whole track: that is for the largest rigs on an adapter that limits a thread's rounds.
fn sample_layered(rest: Rest) -> Transform {
    let first = 1u + rest.joint;
    var blend = Blend();
    var track = 0u;
    var at = first;
    loop {
        var next = blend_channel(track, at, &blend);
        @if(UNROLLED)
        if next != 0u {
            next = blend_channel(track, next, &blend);
        }
        @if(UNROLLED)
        if next != 0u {
            next = blend_channel(track, next, &blend);
        }
        track += u32(next == 0u);
        at = select(next, first, next == 0u);
        if track >= base_count {
            break;
        }
    }
    let translation = blend.sum.translation + rest.translation * blend.at_rest.x;
    var local = Transform(translation, unit(blend.sum.rotation), blend.sum.scale + rest.scale * blend.at_rest.y);
    if track_count > base_count {
        track = base_count;
        at = first;
        loop {
            var next = layer_channel(track, at, rest, &local);
            @if(UNROLLED)
            if next != 0u {
                next = layer_channel(track, next, rest, &local);
            }
            @if(UNROLLED)
            if next != 0u {
                next = layer_channel(track, next, rest, &local);
            }
            track += u32(next == 0u);
            at = select(next, first, next == 0u);
            if track >= track_count {
                break;
            }
        }
    }
    return local;
}
