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
    let turns = course.spin * passed;
    let half_angle = sine_cosine((turns - round(turns)) * PI);
    let spun = vec4f(0.0, half_angle.x, 0.0, half_angle.y);
    return to_affine(Transform(translation, multiply(spun, course.rotation), vec3f(course.scale)));
}
