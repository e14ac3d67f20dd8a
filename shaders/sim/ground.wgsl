// The floor under a point, and the way from there to a goal. Its twin is src/sim/step/ground.rs, and node.rs describes each field.

import super::record::{NONE, world};

const NO_FLOOR = 1e30;
const SAME_FLOOR = 0.8;
const STEEPEST = 2.0;

struct Node {
    height: f32,
    slope: u32,
    wall: u32,
    next: u32,
}

@group(0) @binding(2) var<storage> nodes: array<Node>;
@group(0) @binding(3) var<storage> ways: array<u32>;

struct Way {
    direction: vec2f,
    depth: f32,
}

struct Ground {
    node: u32,
    height: f32,
    slope: vec2f,
    away: vec2f,
    clearance: f32,
}

fn ground_at(point: vec3f) -> Ground {
    var ground = Ground(NONE, point.y, vec2f(), vec2f(), select(-NO_FLOOR, 1.0, world.columns.x == 0u));
    let place = floor(point.xz / world.spacing);
    let offset = point.xz - (place + 0.5) * world.spacing;
    let is_inside = all(place >= vec2f()) && all(place < vec2f(world.columns));
    var index = select(0u, u32(place.y) * world.columns.x + u32(place.x), is_inside);
    loop {
        let node = nodes[index];
        if is_inside && abs(node.height - point.y) < SAME_FLOOR {
            let slope = unpack2x16snorm(node.slope) * STEEPEST;
            let wall = unpack4x8snorm(node.wall);
            ground = Ground(index, node.height + dot(slope, offset), slope, wall.xy, wall.z + dot(wall.xy, offset));
        }
        index = node.next;
        if index == 0u {
            break;
        }
    }
    return ground;
}

// With no goal, everywhere is deep inside it.
fn way_at(first: u32, ground: Ground) -> Way {
    let has_goal = first != NONE && ground.node != NONE;
    let way = select(vec4f(0.0, 0.0, 1.0, 1.0), unpack4x8snorm(ways[select(0u, first + ground.node, has_goal)]), has_goal);
    return Way(way.xy, way.z);
}

fn pace_on(slope: f32) -> f32 {
    return 1.0 / (1.0 + 1.8 * abs(slope));
}
