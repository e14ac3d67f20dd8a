// Moves a crowd from a shader of your own: rings of people go round, and each speeds up and slows down.

// `throng::PlacementEntry`.
struct Entry {
    position: vec3f,
    gesture: u32,
    velocity: vec3f,
    facing: u32,
}

@group(0) @binding(0) var<uniform> seconds: vec4f;
@group(0) @binding(1) var<storage, read_write> entries: array<Entry>;

@compute @workgroup_size(64)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&entries) {
        return;
    }
    // Ring n has 4 (2n + 1) people.
    let ring = floor(sqrt(f32(id.x) / 4.0));
    let share = (f32(id.x) / 4.0 - ring * ring) / (2.0 * ring + 1.0);
    let radius = 1.5 + 1.5 * ring;
    let sense = 1.0 - 2.0 * (ring % 2.0);
    let walked = 1.2 * seconds.x + 2.0 * sin(0.5 * seconds.x + ring);
    let speed = 1.2 + cos(0.5 * seconds.x + ring);
    let angle = 6.2831853 * share + sense * walked / radius;
    let outwards = vec3f(sin(angle), 0.0, cos(angle));
    // With a facing of 0, each turns to its velocity. Its gait follows from that too.
    entries[id.x] = Entry(radius * outwards, 0u, sense * speed * vec3f(outwards.z, 0.0, -outwards.x), 0u);
}
