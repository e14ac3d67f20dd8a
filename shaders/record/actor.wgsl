// What the GPU knows about an actor. Its twin, src/pose/record.rs, describes each field.

import super::affine::Affine;
import super::track::{Time, Track, ramp, since};

const OWN_TRACKS = 2u;

const SIMPLE = 0u;
const LAYERED = 1u;
const RIGGED = 2u;
const HOST = 3u;

const UNBOUNDED = 7u;
const WANTED = 0x800000u;
const ALIVE = 0x1000000u;
const ON_GROUND = 0x2000000u;
const UNDRAWN = 0x4000000u;
const LIFE = 0x18000000u;
const REVISION = 0xe0000000u;

struct Actor {
    since: Time,
    info: u32,
    more_tracks: u32,
    goals: u32,
    supplied: u32,
    hides_body: u32,
    ride: u32,
    tracks: array<Track, OWN_TRACKS>,
}

struct GpuPlacement {
    cell: vec3i,
    since: u32,
    offset: vec3f,
    scale: f32,
    rotation: vec4u,
    velocity: vec3f,
    spin: f32,
}

struct Instance {
    to_cell: Affine,
    cell: vec3i,
    palette: u32,
}

fn kind_of(info: u32) -> u32 {
    return info & 0xffu;
}

fn tier_of(info: u32) -> u32 {
    return (info >> 16u) & 3u;
}

fn depth_of(info: u32) -> u32 {
    return (info >> 18u) & 3u;
}

// A time in 2⁻²⁰ s, wrapped to 32 bits.
fn short_time(time: Time) -> u32 {
    return (time.x >> 12u) | (time.y << 20u);
}

struct Fade {
    since: Time,
    weight: f32,
    goal: f32,
}

fn to_fade(quad: vec4u) -> Fade {
    return Fade(quad.xy, bitcast<f32>(quad.z), bitcast<f32>(quad.w));
}

fn faded(fade: Fade, length: f32, now: Time) -> f32 {
    return ramp(fade.weight, fade.goal, length, since(now, fade.since));
}
