// Turns a chain of joints until an axis of the last one points at a target. Its twin is src/pose/look.rs.
//
// Everything here is in the space above the chain's first joint.

import package::record::affine::{
    Affine, IDENTITY, choose, compose, conjugate, move_point, move_vector, multiply, origin, rotate, share_of, to_affine,
};
import package::record::angle::{PI, angle_of, sine_cosine, wide_sine_cosine};
import package::record::quad::lane;
import super::goal::{Goal, link_at};
import super::trunk::set_rotation;
import super::turn::{across, arc, direction, partly, turned};

// Past this yaw the gaze comes back to the front, so that it doesn't snap over when a target crosses behind.
const GIVE_UP = PI * 5.0 / 6.0;

// The direction nearest to `wanted` that the limits allow.
fn limit(goal: Goal, wanted: vec3f) -> vec3f {
    let side = cross(goal.up, goal.ahead);
    let v = vec3f(dot(wanted, side), dot(wanted, goal.up), dot(wanted, goal.ahead));
    let level = length(v.xz);
    let heading = select(0.0, angle_of(v.x, v.z), level > 1e-5);
    let start = max(goal.yaw_limit, GIVE_UP);
    let behind = saturate(share_of(abs(heading) - start, PI - start, start < PI - 1e-3));
    let yaw = wide_sine_cosine(clamp(heading, -goal.yaw_limit, goal.yaw_limit) * (1.0 - behind));
    let pitch = sine_cosine(clamp(angle_of(v.y, max(level, 1e-5)), -goal.pitch_limit, goal.pitch_limit));
    return normalize((goal.ahead * yaw.y + side * yaw.x) * pitch.y + goal.up * pitch.x);
}

// Turns about `up` first, which keeps a head level. Near the vertical there is no heading, and that part fades out.
fn turn_towards(start: vec3f, end: vec3f, up: vec3f) -> vec4f {
    let level = min(4.0 * min(length(cross(start, up)), length(cross(end, up))), 1.0);
    let yaw = partly(arc(across(up, start), across(up, end), up), level);
    return multiply(arc(rotate(yaw, start), end, up), yaw);
}

// The turn about a pivot after which the last joint's axis passes through the target, or comes as near as it may.
fn whole_turn(goal: Goal, pivot: vec3f, last: Affine, aim: vec3f) -> vec4f {
    let eye = origin(last) - pivot;
    let pointing = direction(move_vector(last, goal.axis), 0.0, goal.ahead);
    let to_aim = aim - origin(last);
    let allowed = limit(goal, direction(to_aim, 0.0, pointing));
    let wanted = eye + allowed * length(to_aim);
    // The point of the line of sight that is as far from the pivot as the target is.
    let along = dot(eye, pointing);
    let range = sqrt(max(along * along + dot(wanted, wanted) - dot(eye, eye), 0.0)) - along;
    let sighted = direction(eye + pointing * max(range, 0.0), 0.0, pointing);
    return turn_towards(sighted, direction(wanted, 0.0, allowed), goal.up);
}

fn aim_chain(goal: Goal, aim: vec3f, weight: f32) {
    // The frame of the joint before, with its whole turn.
    var above = IDENTITY;
    var index = 0u;
    loop {
        let link = link_at(index);
        let parent = choose(compose(above, link.gap), IDENTITY, index == 0u);
        var local = link.local;
        var last = compose(parent, to_affine(local));
        var below = index + 1u;
        if below < goal.links {
            loop {
                let lower = link_at(below);
                last = compose(last, compose(lower.gap, to_affine(lower.local)));
                below++;
                if below >= goal.links {
                    break;
                }
            }
        }
        let whole = whole_turn(goal, move_point(parent, local.translation), last, aim);
        let turn = partly(whole, bitcast<f32>(lane(bitcast<vec4u>(goal.shares), index)));
        local.rotation = turned(parent, link.local.rotation, turn);
        above = compose(parent, to_affine(local));
        let weighed = partly(multiply(local.rotation, conjugate(link.local.rotation)), weight);
        set_rotation(lane(goal.joints, index), multiply(weighed, link.local.rotation));
        index++;
        if index >= goal.links {
            break;
        }
    }
}
