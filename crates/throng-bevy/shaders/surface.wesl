// What the vertex stage hands on. Most of a crowd's triangles are tiny, and setting them up costs by the vector, so the UV
// rides in two spare places.

struct Surface {
    // The main pass must find the depths that the prepass wrote.
    @builtin(position) @invariant clip: vec4f,
    // In the world.
    @location(0) position_u: vec4f,
    // The normal is zero for flat shading.
    @location(1) normal_v: vec4f,
    // With the material's and the actor's own.
    @location(2) colour: vec4f,
    // The x, y and w of its clip position with no jitter, in this frame and in the last.
    @if(THRONG_MOTION) @location(3) now: vec3f,
    @if(THRONG_MOTION) @location(4) before: vec3f,
}

fn uv_of(surface: Surface) -> vec2f {
    return vec2f(surface.position_u.w, surface.normal_v.w);
}
