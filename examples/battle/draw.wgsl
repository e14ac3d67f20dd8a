// The land and the gatehouse, under the same sun as the crowd, and the box of a drag.

struct Frame {
    to_camera: mat4x4f,
    to_sun: mat4x4f,
    sun: vec4f,
    sun_colour: vec4f,
    sky: vec4f,
    // Two opposite corners, in clip space.
    drag: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) in_map: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var shadows: texture_depth_2d_array;
@group(0) @binding(2) var nearer: sampler_comparison;

@vertex
fn caster(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return frame.to_sun * vec4f(position, 1.0);
}

@vertex
fn land(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) colour: vec3f) -> Point {
    let in_map = (frame.to_sun * vec4f(position + 0.15 * normal, 1.0)).xyz;
    return Point(frame.to_camera * vec4f(position, 1.0), in_map, normal, colour);
}

@fragment
fn lit(point: Point) -> @location(0) vec4f {
    let uv = point.in_map.xy * vec2f(0.5, -0.5) + 0.5;
    let seen = textureSampleCompareLevel(shadows, nearer, uv, 0, point.in_map.z);
    let sunlit = select(seen, 1.0, any(abs(point.in_map) > vec3f(1.0)));
    let facing = max(dot(normalize(point.normal), frame.sun.xyz), 0.0);
    return vec4f(point.colour * (frame.sky.rgb + frame.sun_colour.rgb * facing * sunlit), 1.0);
}

@vertex
fn drag(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(array(frame.drag.xy, frame.drag.zy, frame.drag.zw, frame.drag.xw)[index % 4u], 1.0, 1.0);
}

@fragment
fn white() -> @location(0) vec4f {
    return vec4f(1.0);
}
