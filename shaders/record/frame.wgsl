// What holds for the whole crowd in one update.

import super::track::Time;

// No pose of an earlier frame may be kept.
const RESET = 1u;
// The frame is to be the same whatever frames came before it.
const REPEATABLE = 2u;
// Some actors may have to share baked palettes.
const SHARES = 4u;
// No cluster's bounds can be trusted.
const REFIT = 8u;
// Some clusters have changed.
const CHANGES = 16u;
// Specks are to be counted too.
const COUNTS = 32u;
// This is the second phase.
const LATE = 64u;
// In the view with occlusion, nearer is greater.
const REVERSED = 128u;
// Some actors ride on others.
const CARRIES = 256u;
// A placement buffer has moved some, and the host doesn't know which.
const STIRRED = 512u;

struct GroundPlace {
    cell: vec2i,
    offset: vec2f,
    @size(16) density: f32,
}

struct Frame {
    now: Time,
    // The last update's time.
    before: Time,
    // Slots of actors, live or not.
    actors: u32,
    kinds: u32,
    // The end of the lists that this phase sorts.
    lists: u32,
    commands: u32,
    // Of the palette pool.
    slots: u32,
    flags: u32,
    views: u32,
    // How shaders/select/sort.wgsl divides its work: blocks of actors, clusters in a block, and counts for a thread to scan.
    blocks: u32,
    tiles: u32,
    span: u32,
    // The first list that this phase sorts.
    first_list: u32,
    // Where the draw lists start, and where each pose list does.
    first_drawn: u32,
    pose_starts: array<vec4u, 4>,
    // Ticks a second at each pace. 0 is every update.
    rates: vec4u,
    // The sizes in pixels below which the slower paces start. The last is 0.
    steps: vec4f,
    ground: GroundPlace,
    // The ground's greatest slope.
    steepest: f32,
    // The view with occlusion, or VIEWS. Its depth pyramid's place among the tallies.
    occluded_view: u32,
    pyramid: u32,
    // Its matrix's rows, with z less this many times w. Then their ranges over a box bound its depth closely.
    depth_offset: f32,
    occluder: mat4x4f,
    // The width, the height and the samples of its depth.
    depth_size: vec3u,
    // How many ticks there must be while a part of a pose moves by a pixel.
    ticks_a_pixel: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
