// Reads the height field under the crowd. Its twin is src/pose/ground.rs.

import super::frame::frame;

@group(0) @binding(1) var field: texture_2d<f32>;

// The height and the two slopes. Beyond the field's edge, the edge goes on.
fn ground_at(cell: vec3i, offset: vec3f) -> vec3f {
    let last = textureDimensions(field) - 1u;
    let from_first = vec2f(cell.xz - frame.ground.cell) + (offset.xz - frame.ground.offset);
    let at = clamp(from_first * frame.ground.density, vec2f(), vec2f(last));
    let low = vec2u(at);
    let high = min(low + 1u, last);
    let t = fract(at);
    let near = mix(textureLoad(field, low, 0), textureLoad(field, vec2u(high.x, low.y), 0), t.x);
    let far = mix(textureLoad(field, vec2u(low.x, high.y), 0), textureLoad(field, high, 0), t.x);
    return mix(near, far, t.y).xyz;
}
