// Somewhere that the crowd is drawn from. Positions are relative to its eye, which is at its cell plus its offset.

struct View {
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // As `to_clip` was in the last frame, for a position that is relative to the eye of this one.
    to_last_clip: mat4x4f,
    cell: vec3i,
    // Its first draw list.
    lists: u32,
    @size(16) offset: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;

// A world position, less the eye.
fn from_eye(cell: vec3i, offset: vec3f) -> vec3f {
    return vec3f(cell - view.cell) + (offset - view.offset);
}

fn is_orthographic() -> bool {
    return view.from_clip[2].w == 0.0;
}
