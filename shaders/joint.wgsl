// Reads a joint's channels from a baked clip. shaders/joint_unrolled.wgsl can take its place.

fn sample_clip(cursor: Cursor, joint: u32, rest: Transform) -> Transform {
    var local = rest;
    var at = 1u + joint;
    loop {
        at = read_channel(cursor, at, &local);
        if at == 0u {
            break;
        }
    }
    return normalised(local);
}
