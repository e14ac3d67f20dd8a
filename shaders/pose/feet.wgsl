// Moves feet from the level floor that a clip was made for onto the ground. Its twin is src/pose/feet.rs.

import package::record::actor::Instance;
import package::record::affine::{Affine, move_vector, origin};
import package::record::ground::ground_at;
import super::floors::{FLOORS, floor_under};
import super::ik::LimbTarget;
import super::turn::{arc, carry, partly};

const UP = vec3f(0.0, 1.0, 0.0);

struct Footing {
    // How far the ankle goes up from where the clip has it, in world units.
    lift: f32,
    normal: vec3f,
}

// Its height over that under the actor, and its two slopes.
fn ground_under(instance: Instance, point: vec3f) -> vec3f {
    let standing = origin(instance.to_cell);
    @if(!LEAN)
    if FLOORS {
        return floor_under(instance.cell, standing, point, move_vector(instance.to_cell, vec3f(0.0, 0.0, 1.0)).xz);
    }
    return ground_at(instance.cell, point) - vec3f(ground_at(instance.cell, standing).x, 0.0, 0.0);
}

// `in_clip` is where the clip has the ankle, less the cell.
fn footing(instance: Instance, in_clip: vec3f, weight: f32) -> Footing {
    let ground = ground_under(instance, in_clip);
    let normal = normalize(vec3f(-ground.y, 1.0, -ground.z));
    // The ankle is to be as far from the slope as it was from the floor.
    let clearance = (in_clip.y - origin(instance.to_cell).y) * (1.0 / normal.y - 1.0);
    return Footing((ground.x + clearance) * weight, normal);
}

// `ankle` is in the space that `to_base` leads to, and has already moved up by `drop`.
fn plant(foot: Footing, to_base: Affine, ankle: vec3f, drop: f32, weight: f32) -> LimbTarget {
    let tilt = carry(to_base, partly(arc(UP, foot.normal, vec3f(1.0, 0.0, 0.0)), weight));
    return LimbTarget(ankle + move_vector(to_base, UP * (foot.lift - drop)), vec3f(), tilt, 1.0);
}
