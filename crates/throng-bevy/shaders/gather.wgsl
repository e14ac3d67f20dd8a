// Copies one simulation's placements into the crowd's one buffer, from its entity's space to the world's.

struct Entry {
    position: vec3f,
    gesture: u32,
    velocity: vec3f,
    facing: u32,
}

// `Gathered` in src/walkers/gather.rs.
struct Gathered {
    to_world: mat4x4f,
    first: u32,
    count: u32,
    // All ones, which is the gesture of one who is absent, or 0.
    hidden: u32,
}

@group(0) @binding(0) var<uniform> gathered: Gathered;
@group(0) @binding(1) var<storage> walkers: array<Entry>;
@group(0) @binding(2) var<storage, read_write> placements: array<Entry>;

@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= gathered.count {
        return;
    }
    let walker = walkers[id.x];
    let way = unpack2x16snorm(walker.facing);
    placements[gathered.first + id.x] = Entry(
        (gathered.to_world * vec4f(walker.position, 1.0)).xyz,
        walker.gesture | gathered.hidden,
        (gathered.to_world * vec4f(walker.velocity, 0.0)).xyz,
        pack2x16snorm((gathered.to_world * vec4f(way.x, 0.0, way.y, 0.0)).xz),
    );
}
