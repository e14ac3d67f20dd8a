// One triangle that covers the whole target.

struct Screen {
    @builtin(position) clip: vec4f,
    // In clip space.
    @location(0) at: vec2f,
}

fn whole_screen(corner: u32) -> Screen {
    let at = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(at, 0.5, 1.0), at);
}
