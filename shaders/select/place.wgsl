// Puts an actor where it is at this moment. Its twin is src/pose/place.rs.

import package::record::actor::{GpuPlacement, ON_GROUND, short_time};
import package::record::affine::{Affine, Transform, multiply, to_affine, unit};
import package::record::angle::{PI, sine_cosine};
import package::record::ground::ground_at;
import package::record::tilt::{heading_of, is_tilted, rotation_of, tilt_of};
import package::record::track::Time;

// Whether the ground is anywhere off 0.
override HILLY = true;

// Puts it on the ground, and tilts it to rest there as a board would.
fn set_down(placed: Transform, placement: GpuPlacement, passed: f32) -> Transform {
    let tilt = tilt_of(placement.rotation);
    let ahead = heading_of(placed.rotation);
    let axes = mat2x2f(vec2f(ahead.y, -ahead.x), ahead);
    // The heights at the middles of the footprint's sides, if it is tilted, and last at its origin. They share one loop, because
    // lavapipe would read them for every actor from within an `if`.
    var sides = vec4f();
    var height = 0.0;
    var side = select(4u, 0u, is_tilted(placement.rotation));
    loop {
        let is_side = vec4f(vec4u(side) == vec4u(0u, 1u, 2u, 3u));
        let away = axes * (tilt.centre + tilt.half * (is_side.xz - is_side.yw)) * f32(side < 4u);
        height = ground_at(placement.cell, placed.translation + vec3f(away.x, 0.0, away.y)).x;
        sides += is_side * height;
        continuing {
            side++;
            break if side > 4u;
        }
    }
    let weight = saturate(tilt.weight + tilt.rate * passed);
    let slope = (sides.xz - sides.yw) / (2.0 * tilt.half);
    let middle = 0.5 * max(sides.x + sides.y, sides.z + sides.w);
    let most = 0.5 * max(tilt.half.x, tilt.half.y);
    let lift = clamp(middle - dot(slope, tilt.centre) - height, -most, most) * weight;
    let rise = axes * slope * weight;
    let turn = unit(vec4f(-rise.y, 0.0, rise.x, 1.0 + sqrt(1.0 + dot(rise, rise))));
    return Transform(placed.translation + vec3f(0.0, height + lift, 0.0), multiply(turn, placed.rotation), placed.scale);
}

// From model space to world space, less the placement's cell.
fn place(placement: GpuPlacement, info: u32, now: Time) -> Affine {
    let passed = f32(bitcast<i32>(short_time(now) - placement.since)) / 1048576.0;
    let turns = placement.spin * passed;
    let half_angle = sine_cosine((turns - round(turns)) * PI);
    let rotation = multiply(vec4f(0.0, half_angle.x, 0.0, half_angle.y), rotation_of(placement.rotation));
    var placed = Transform(placement.offset + placement.velocity * passed, rotation, vec3f(placement.scale));
    if HILLY && (info & ON_GROUND) != 0u {
        placed = set_down(placed, placement, passed);
    }
    return to_affine(placed);
}
