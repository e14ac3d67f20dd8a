// Takes the placement buffer: each of its actors gets its placement, its heading and the two tracks of its gait.
// Its twin, src/pose/locomotion.rs, describes each field.

import package::record::actor::{Actor, GpuPlacement, REVISION, UNDRAWN, depth_of, kind_of, short_time};
import package::record::affine::rotate;
import package::record::frame::frame;
import package::record::lists::WORKGROUP;
import package::record::quad::{bits, lane};
import package::record::track::{LOOP, ONE, Time, Track, cycles, seconds, since};

const ABSENT = 0xffffffffu;
const ENTRY_BITS = 24u;
const GAIT_SPANS = 32u;
const STRIDES = 60.0;
const EASING = 0.12;
const TURNING = 0.15;
const GESTURE_FADE = 0.6;

// Where the buffer's origin is.
struct Source {
    cell: vec3i,
    // Whole entries in it.
    entries: u32,
    offset: vec3f,
    // As in an actor's `info`. It is another in each update, so each finds the poses changed.
    revision: u32,
}

// Its floats are words here, so that one that isn't finite can be told under fast maths.
struct PlacementEntry {
    position: vec3u,
    gesture: u32,
    velocity: vec3u,
    facing: u32,
}

struct GaitHead {
    offset: vec3f,
    top_speed: f32,
    gaits: u32,
    @size(12) gestures: u32,
}

struct Locomotion {
    facing: vec2f,
    speed: f32,
    strides: f32,
    frequency: f32,
    gesture: u32,
    gesture_weight: f32,
    source: u32,
}

@group(0) @binding(1) var<uniform> buffer_source: Source;
@group(0) @binding(2) var<storage> entries: array<PlacementEntry>;
// For each actor, the `source` of its Locomotion.
@group(0) @binding(3) var<storage> sources: array<u32>;
// A word for each kind, with the address of its gait table, and then those tables.
@group(0) @binding(4) var<storage> gaits: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> locomotions: array<Locomotion>;
@group(0) @binding(6) var<storage, read_write> actors: array<Actor>;
@group(0) @binding(7) var<storage, read_write> placements: array<GpuPlacement>;

fn own_phase(source: u32) -> u32 {
    return (source << 8u) * 0x009e3779u;
}

fn row_at(table: u32, head: GaitHead, speed: f32) -> vec2f {
    let at = sqrt(min(speed / head.top_speed, 1.0)) * f32(GAIT_SPANS);
    let span = min(u32(at), GAIT_SPANS - 1u);
    let row = mix(bitcast<vec2f>(gaits[table + 2u + span].xy), bitcast<vec2f>(gaits[table + 3u + span].xy), at - f32(span));
    // Past its fastest gait, that plays faster.
    return row * vec2f(1.0, max(speed / head.top_speed, 1.0));
}

fn face(facing: vec2f, way: vec2f, turning: f32) -> vec2f {
    let aside = vec2f(-facing.y, facing.x);
    let turned = mix(facing, select(way, select(aside, -aside, dot(aside, way) < 0.0), turning < 1.0 && dot(facing, way) < 0.0), turning);
    return select(vec2f(0.0, 1.0), turned / max(length(turned), 1e-9), length(turned) > 1e-9);
}

// `first` is what it starts from, if its source is new.
fn stride(table: u32, head: GaitHead, before: Locomotion, first: Locomotion, entry: PlacementEntry, scale: f32) -> Locomotion {
    let velocity = bitcast<vec2f>(entry.velocity.xz) / scale;
    let speed = length(velocity);
    let is_new = before.source != first.source || before.gesture == ABSENT;
    let passed = max(seconds(since(frame.now, frame.before)), 0.0);
    let eased = select(min(passed / vec3f(TURNING, EASING, GESTURE_FADE), vec3f(1.0)), vec3f(1.0), is_new);
    var state = before;
    if is_new {
        state = first;
    }

    // It turns by the distance that it goes, so one that hardly moves doesn't spin.
    let turning = select(eased.x * min(10.0 * speed / head.top_speed, 1.0), 1.0, entry.facing != 0u);
    state.facing = face(state.facing, select(velocity / max(speed, 1e-9), unpack2x16snorm(entry.facing), entry.facing != 0u), turning);

    state.speed += (speed - state.speed) * eased.y;
    let sense = select(1.0, -1.0, dot(state.facing, velocity) < -0.3 * speed);
    state.frequency = sense * row_at(table, head, state.speed).y * min(speed / max(state.speed, 1e-9), 2.0);
    state.strides += select(state.frequency * passed, 0.0, is_new);
    state.strides -= floor(state.strides / STRIDES) * STRIDES;

    let wanted = select(0u, entry.gesture, entry.gesture <= head.gestures);
    state.gesture = select(state.gesture, wanted, state.gesture_weight == 0.0);
    state.gesture_weight = saturate(state.gesture_weight + select(-eased.z, eased.z, state.gesture == wanted && wanted != 0u));
    state.gesture = select(state.gesture, ABSENT, entry.gesture == ABSENT);
    return state;
}

fn gait_track(table: u32, index: u32, weight: f32, state: Locomotion, record_time: Time) -> Track {
    let clip = gaits[table + 3u + GAIT_SPANS + index];
    let in_stride = bitcast<f32>(clip.z);
    let in_second = bitcast<f32>(clip.w);
    let rate = state.frequency * in_stride + in_second;
    let in_step = clip.y + u32(min(fract(state.strides * in_stride), 0.99999994) * ONE) - cycles(rate, since(frame.now, record_time));
    let phase = select(own_phase(state.source) + cycles(rate, record_time), in_step, in_second == 0.0);
    return Track(clip.x, phase, rate, LOOP, weight, weight, 1e9, 0u);
}

fn set_gait_tracks(actor: u32, table: u32, head: GaitHead, state: Locomotion) {
    let place = row_at(table, head, state.speed).x;
    let gesture = smoothstep(0.0, 1.0, state.gesture_weight);
    let is_gesturing = gesture > 0.0 && state.gesture <= head.gestures;
    let in_gait = vec2u(u32(place), min(u32(place) + 1u, head.gaits - 1u));
    let clips = select(in_gait, vec2u(u32(place + 0.5), head.gaits + state.gesture - 1u), is_gesturing);
    let weight = select(fract(place), gesture, is_gesturing);
    actors[actor].tracks[0] = gait_track(table, clips.x, 1.0 - weight, state, actors[actor].since);
    actors[actor].tracks[1] = gait_track(table, clips.y, weight, state, actors[actor].since);
}

// Whether all are under 2²⁴ in size, which no NaN is.
fn are_sound(floats: vec3u) -> bool {
    return all((floats & vec3u(0x7fffffffu)) < vec3u(0x4b800000u));
}

@compute @workgroup_size(WORKGROUP)
fn locomote(@builtin(global_invocation_id) id: vec3u) {
    let actor = id.x;
    if actor >= frame.actors || bits(sources[actor], 0u, ENTRY_BITS) == 0u || depth_of(actors[actor].info) > 0u {
        return;
    }
    let index = bits(sources[actor], 0u, ENTRY_BITS) - 1u;
    var entry = entries[min(index, buffer_source.entries - 1u)];
    if index >= buffer_source.entries || !are_sound(entry.position) || !are_sound(entry.velocity) {
        entry = PlacementEntry(vec3u(), ABSENT, vec3u(), 0u);
    }
    let info = actors[actor].info;
    let table = lane(gaits[kind_of(info) / 4u], kind_of(info));
    let head = GaitHead(bitcast<vec3f>(gaits[table].xyz), bitcast<f32>(gaits[table].w), gaits[table + 1u].x, gaits[table + 1u].y);
    let scale = placements[actor].scale;
    let before = locomotions[actor];
    let facing = rotate(bitcast<vec4f>(placements[actor].rotation), vec3f(0.0, 0.0, 1.0)).xz;
    let first = Locomotion(facing, 0.0, f32(own_phase(sources[actor])) / ONE, 0.0, 0u, 0.0, sources[actor]);
    let state = stride(table, head, before, first, entry, scale);
    locomotions[actor] = state;
    if head.gaits > 0u {
        set_gait_tracks(actor, table, head, state);
    }
    let is_absent = state.gesture == ABSENT;
    let replaced = REVISION | select(0u, UNDRAWN, before.gesture == ABSENT);
    actors[actor].info = (info & ~replaced) | buffer_source.revision | select(0u, UNDRAWN, is_absent);

    // Half the turn, from whichever of two sums doesn't cancel.
    let half_turn = normalize(select(vec2f(state.facing.x, 1.0 + state.facing.y), vec2f(1.0 - state.facing.y, state.facing.x), state.facing.y < 0.0));
    let rotation = vec4f(0.0, half_turn.x, 0.0, half_turn.y);
    let position = bitcast<vec3f>(entry.position);
    let offset = (position - round(position)) + buffer_source.offset + rotate(rotation, head.offset) * scale;
    let cell = buffer_source.cell + vec3i(round(position));
    placements[actor] = GpuPlacement(cell, short_time(frame.now), offset, scale, bitcast<vec4u>(rotation), bitcast<vec3f>(entry.velocity), 0.0);
}
