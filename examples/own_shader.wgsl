// Flat bands of colour for the crowd, and a wall of the caller's own. throng's skinning comes before this.

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) colour: vec3f,
}

// The caller's groups start at 2.
@group(2) @binding(0) var<uniform> world_to_clip: mat4x4f;

@vertex
fn actor(vertex: ThrongVertex, @builtin(instance_index) index: u32) -> Painted {
    let placed = throng_place_vertex(vertex, index);
    let team = select(vec3f(0.9, 0.1, 0.1), vec3f(0.1, 0.2, 0.9), placed.actor % 2u == 0u);
    return Painted(placed.clip, placed.normal, team);
}

@vertex
fn wall(@builtin(vertex_index) index: u32) -> Painted {
    let corner = array(vec2f(-4.0, 0.0), vec2f(4.0, 0.0), vec2f(-4.0, 0.9), vec2f(4.0, 0.9))[index % 3u + index / 3u];
    return Painted(world_to_clip * vec4f(corner, -0.75, 1.0), vec3f(0.0, 0.0, 1.0), vec3f(0.1, 0.6, 0.1));
}

@fragment
fn toon(painted: Painted) -> @location(0) vec4f {
    let light = dot(painted.normal, normalize(vec3f(0.5, 0.7, 0.6)));
    return vec4f(painted.colour * (0.3 + 0.35 * step(0.0, light) + 0.35 * step(0.5, light)), 1.0);
}
