// What walkers see of each other, in a grid of linked lists. Its twin, src/sim/step/neighbours.rs, describes each field.

import super::record::{is_present, walker, world};

const SIGHT = 1.4;
const LINK_BITS = 22u;
const FASTEST = 4.0;
const WIDEST = 0.3;

struct Body {
    position: vec2f,
    link: u32,
    motion: u32,
}

@group(0) @binding(7) var<storage, read_write> bodies: array<Body>;

struct Neighbour {
    position: vec2f,
    is_on_same_floor: bool,
    direction: vec2f,
    speed: f32,
    radius: f32,
}

fn level_of() -> u32 {
    return bitcast<u32>(i32(floor(walker.position.y * 4.0))) << LINK_BITS;
}

fn body_of(next: u32) -> Body {
    // One who stands by choice goes no way, so it is in the way of those from any side.
    let direction = select(walker.direction, vec2f(), walker.speed == 0.0 && walker.stalled == 0u);
    let radius = select(-walker.radius, walker.radius, is_present());
    return Body(walker.position.xz, next | level_of(), pack4x8snorm(vec4f(direction, walker.speed / FASTEST, radius / WIDEST)));
}

fn neighbour(body: Body) -> Neighbour {
    let motion = unpack4x8snorm(body.motion);
    let above = bitcast<i32>(body.link - level_of()) >> LINK_BITS;
    return Neighbour(body.position, abs(above) <= 5, motion.xy, motion.z * FASTEST, motion.w * WIDEST);
}

fn place_of(point: vec2f) -> vec2i {
    return vec2i(floor(point / SIGHT));
}

fn bucket_of(place: vec2i) -> u32 {
    let wrapped = bitcast<vec2u>(place) & (world.buckets - 1u);
    return wrapped.y * world.buckets.x + wrapped.x;
}
