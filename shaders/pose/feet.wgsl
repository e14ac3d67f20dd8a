// Moves feet from the level floor that a clip was made for onto the ground. Its twin is src/pose/feet.rs.

import package::record::actor::Instance;
import package::record::affine::{Affine, invert, move_point, move_vector, origin};
import package::record::ground::ground_at;
import super::floors::{FLOORS, floor_under};
import super::ik::LimbTarget;
import super::turn::{arc, carry, partly};

const UP = vec3f(0.0, 1.0, 0.0);

struct Footing {
    // How far the ankle goes up from where the clip has it, in world units.
    lift: f32,
    reach: LimbTarget,
}

// `ankle` is in the space that `to_cell` starts from, and has already moved up by `drop`.
fn footing(instance: Instance, to_cell: Affine, ankle: vec3f, drop: f32, weight: f32) -> Footing {
    let standing = origin(instance.to_cell);
    let in_clip = move_point(to_cell, ankle) - UP * drop;
    var ground: vec3f;
    if FLOORS {
        ground = floor_under(instance.cell, standing, in_clip, move_vector(instance.to_cell, vec3f(0.0, 0.0, 1.0)).xz);
    } else {
        ground = ground_at(instance.cell, in_clip) - vec3f(ground_at(instance.cell, standing).x, 0.0, 0.0);
    }
    let normal = normalize(vec3f(-ground.y, 1.0, -ground.z));
    // The ankle is to be as far from the slope as it was from the floor.
    let clearance = (in_clip.y - standing.y) * (1.0 / normal.y - 1.0);
    let lift = (ground.x + clearance) * weight;

    let to_base = invert(to_cell);
    let tilt = carry(to_base, partly(arc(UP, normal, vec3f(1.0, 0.0, 0.0)), weight));
    return Footing(lift, LimbTarget(ankle + move_vector(to_base, UP * (lift - drop)), vec3f(), tilt, 1.0));
}
