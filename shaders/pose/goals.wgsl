// Solves an actor's look-at and IK goals, on the local transforms of its trunk. The twin of src/pose/goals.rs.

import package::record::actor::{Instance, faded, to_fade};
import package::record::affine::{
    Affine, IDENTITY, NO_TURN, choose, compose, invert, move_point, move_vector, origin, to_affine,
};
import package::record::frame::frame;
import package::record::quad::lane;
import super::bindings::{pool, pool_floats};
import super::feet::{UP, footing, plant};
import super::goal::{FIRST_GOAL, GOAL_QUADS, Goal, LOOSE_TIP, Link, PLANT, chain, set_link};
import super::ik::{LimbTarget, bend_limb, limb_frames};
import super::look::aim_chain;
import super::trunk::{NO_JOINT, goals, goals_block, local_of, set_rotation, set_translation, to_model};

fn goal_at(index: u32) -> Goal {
    let at = goals_block + FIRST_GOAL + GOAL_QUADS * index;
    let cell = pool[at + 3u];
    let offset = pool_floats(at + 4u);
    let axis = pool[at + 5u];
    let ahead = pool_floats(at + 6u);
    let up = pool_floats(at + 7u);
    return Goal(
        pool[at], pool_floats(at + 1u), to_fade(pool[at + 2u]), bitcast<vec3i>(cell.xyz), cell.w, offset.xyz, offset.w,
        bitcast<vec3f>(axis.xyz), axis.w, ahead.xyz, ahead.w, up.xyz, up.w,
    );
}

fn weight_of(goal: Goal) -> f32 {
    return faded(goal.fade, goal.seconds, frame.now);
}

// Gives the matrix from the space above the first joint to the cell. Goals are solved there, so the ancestors may have any scale.
fn load_chain(goal: Goal, instance: Instance) -> Affine {
    var link = 0u;
    var above = NO_JOINT;
    var node = goal.joints.x;
    var gap = IDENTITY;
    loop {
        let local = local_of(node);
        let own = lane(goal.joints, link);
        gap = choose(compose(to_affine(local.transform), gap), gap, node == own);
        set_link(link, Link(gap, local.transform), node == own);
        node = local.parent;
        if node == NO_JOINT || node == above {
            link++;
            above = own;
            node = lane(goal.joints, link);
            gap = IDENTITY;
        }
        if link >= goal.links {
            break;
        }
    }
    return compose(instance.to_cell, chain[0].gap);
}

// Moves the pelvis along the world's Y until the lowest foot reaches, and says by how much.
fn drop_pelvis(instance: Instance) -> f32 {
    let weight = weight_of(goal_at(0u));
    var drop = 0.0;
    var index = 0u;
    loop {
        let ankle = origin(to_model(goal_at(index).joints.z));
        drop = min(drop, footing(instance, move_point(instance.to_cell, ankle), weight).lift);
        index++;
        if index >= goals.first_gaze {
            break;
        }
    }
    let pelvis = local_of(goals.pelvis);
    let to_base = invert(compose(instance.to_cell, to_model(pelvis.parent)));
    set_translation(goals.pelvis, pelvis.transform.translation + move_vector(to_base, UP * drop));
    return drop;
}

fn solve_limb(goal: Goal, instance: Instance, drop: f32) {
    let weight = weight_of(goal);
    if weight > 0.0 {
        let to_cell = load_chain(goal, instance);
        let to_base = invert(to_cell);
        let frames = limb_frames(goal, move_vector(to_base, UP * drop));
        let shift = vec3f(goal.cell - instance.cell);
        let aim = move_point(to_base, shift + goal.offset);
        var reach = LimbTarget(aim, move_point(to_base, shift + goal.ahead), NO_TURN, weight);
        if (goal.form & PLANT) != 0u {
            let foot = footing(instance, move_point(to_cell, frames.end) - UP * drop, weight);
            reach = plant(foot, to_base, frames.end, drop, weight);
        }
        bend_limb(goal, frames, reach);
        set_rotation(goal.joints.x, chain[0].local.rotation);
        set_rotation(goal.joints.y, chain[1].local.rotation);
        set_rotation(goal.joints.z, chain[2].local.rotation);
        if (goal.form & LOOSE_TIP) != 0u {
            set_translation(goal.joints.z, chain[2].local.translation);
        }
    }
}

fn solve_gaze(goal: Goal, instance: Instance) {
    let weight = weight_of(goal);
    if weight > 0.0 {
        let to_base = invert(load_chain(goal, instance));
        aim_chain(goal, move_point(to_base, vec3f(goal.cell - instance.cell) + goal.offset), weight);
    }
}

// Each sort of goal has a loop of its own, since a software adapter would run every branch for each goal. Legs are solved
// in the first round, and reaches in a second.
fn solve_goals(instance: Instance) {
    var drop = 0.0;
    if goals.pelvis != NO_JOINT {
        drop = drop_pelvis(instance);
    }
    var index = 0u;
    var limbs_end = goals.first_gaze;
    loop {
        if index < limbs_end {
            loop {
                solve_limb(goal_at(index), instance, drop);
                index++;
                if index >= limbs_end {
                    break;
                }
            }
        }
        if index < goals.first_reach {
            loop {
                solve_gaze(goal_at(index), instance);
                index++;
                if index >= goals.first_reach {
                    break;
                }
            }
        }
        limbs_end = goals.count;
        if index >= limbs_end {
            break;
        }
    }
}
