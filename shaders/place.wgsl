// Puts an actor where it is at this moment. Its twin is src/pose/place.rs.

// Whether the ground is anywhere off 0.
override HILLY = true;

// From model space to world space, less the course's cell.
fn place(course: Course, info: u32, now: Time) -> Affine {
    let passed = f32(bitcast<i32>(short_time(now) - course.since)) / 1048576.0;
    var translation = course.offset + course.velocity * passed;
    if HILLY && (info & ON_GROUND) != 0u {
        translation.y += ground_at(course.cell, translation).x;
    }
    // A GPU's sine is only accurate within half a turn of 0.
    let turns = course.spin * passed;
    let spun = from_axis_angle(vec3f(0.0, 1.0, 0.0), (turns - round(turns)) * 6.2831853);
    return to_affine(Transform(translation, multiply(spun, course.rotation), vec3f(course.scale)));
}
