// Skins one actor's vertices into a buffer, with the function that the vertex stage uses.

// A vertex as it lies in its buffer, before the vertex stage's input has widened it.
struct StoredVertex {
    position: vec3f,
    part: u32,
    entries: vec4u,
    weights: vec4u,
    normal: vec2u,
    colour: vec2u,
    uv: vec2f,
    deltas: vec2u,
}

// In x.
@group(0) @binding(0) var<uniform> actor: vec4u;
@group(0) @binding(1) var<storage> vertices: array<StoredVertex>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(4) var<storage> instances: array<Instance>;

fn halves(words: vec2u) -> vec4u {
    return vec4u(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u);
}

@compute @workgroup_size(64)
fn read_vertices(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&positions) {
        return;
    }
    let stored = vertices[id.x];
    var vertex = Vertex();
    vertex.position = stored.position;
    vertex.entries = halves(stored.entries.xy);
    vertex.more_entries = halves(stored.entries.zw);
    vertex.weights = vec4f(halves(stored.weights.xy)) / 65535.0;
    vertex.more_weights = vec4f(halves(stored.weights.zw)) / 65535.0;
    vertex.deltas = stored.deltas;
    positions[id.x] = vec4f(skin(vertex, instances[actor.x].palette, IDENTITY).position, 1.0);
}
