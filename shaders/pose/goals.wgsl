// Solves an actor's look-at and IK goals into a few local overrides. The twin of src/pose/goals.rs.

import package::record::actor::{Instance, faded, to_fade};
import package::record::affine::{
    Affine, IDENTITY, NO_TURN, Transform, choose, compose, invert, move_point, move_vector, to_affine,
};
import package::record::frame::frame;
import package::record::quad::{bits, lane};
import super::bindings::{pool, pool_floats};
import super::feet::{UP, footing};
import super::goal::{GOAL_QUADS, Goal, GoalsHead, LOOK, LOOSE_TIP, PELVIS, PROBE, REACH, chain};
import super::ik::{LimbTarget, bend_limb, limb_frames};
import super::look::aim_chain;
import super::walk::{NO_JOINT, local_pose, parent_of, step_of};

// Both are 0 for an actor with no goals.
var<private> goals_block: u32;
var<private> goals: GoalsHead;
// The joint above the last goal, and its matrix. Goals share their ancestors, as legs do the pelvis.
var<private> base_joint = NO_JOINT;
var<private> base: Affine;

fn open_goals(block: u32) {
    goals_block = block;
    let head = select(pool[block], vec4u(), block == 0u);
    goals = GoalsHead(head.x, head.y, head.zw);
}

fn goal_at(at: u32) -> Goal {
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

// Counted from 1.
fn override_of(joint: u32) -> u32 {
    let overridden = goals_block + 1u + GOAL_QUADS * goals.count;
    return bits(pool[overridden + joint / 16u][joint / 4u % 4u], joint % 4u * 8u, 8u);
}

fn override_bit(index: u32) -> vec2u {
    return select(vec2u(1u, 0u), vec2u(0u, 1u), index >= 32u) << vec2u(index % 32u);
}

fn set_override(joint: u32, local: Transform) {
    let index = override_of(joint) - 1u;
    pool[goals_block + goals.overrides + 2u * index] = bitcast<vec4u>(vec4f(local.translation, 0.0));
    pool[goals_block + goals.overrides + 2u * index + 1u] = bitcast<vec4u>(local.rotation);
    goals.solved |= override_bit(index);
}

fn apply_override(joint: u32, local: Transform) -> Transform {
    if goals.count != 0u {
        let number = override_of(joint);
        if number != 0u && any((goals.solved & override_bit(number - 1u)) != vec2u()) {
            let at = goals_block + goals.overrides + 2u * (number - 1u);
            return Transform(pool_floats(at).xyz, pool_floats(at + 1u), local.scale);
        }
    }
    return local;
}

// One loop does for all the links and their ancestors, so that the code that samples a joint is compiled once.
fn load_chain(goal: Goal) {
    var link = 0u;
    var above = base_joint;
    var is_below_base = false;
    var joint = goal.joints.x;
    var gap = IDENTITY;
    loop {
        let local = local_pose(joint, step_of(joint));
        let own = lane(goal.joints, link);
        if joint == own {
            chain[link].local = local;
        } else {
            gap = compose(to_affine(local), gap);
        }
        joint = parent_of(joint);
        if joint == NO_JOINT || joint == above {
            chain[link].gap = gap;
            is_below_base |= (link == 0u) & (joint != NO_JOINT);
            link++;
            above = own;
            joint = lane(goal.joints, link);
            gap = IDENTITY;
        }
        if link >= goal.links {
            break;
        }
    }
    base = compose(choose(IDENTITY, base, is_below_base), chain[0].gap);
    chain[0].gap = base;
    // A loose tip could be above its own limb.
    base_joint = select(parent_of(goal.joints.x), NO_JOINT, (goal.form & LOOSE_TIP) != 0u);
}

// Gives how far the pelvis moves along the world's Y, which a probe changes.
fn solve_goal(goal: Goal, weight: f32, instance: Instance, drop: f32) -> f32 {
    load_chain(goal);
    // Goals are solved in the space above their first joint, so its ancestors may have any scale.
    let to_cell = compose(instance.to_cell, chain[0].gap);
    let to_base = invert(to_cell);
    let shift = vec3f(goal.cell - instance.cell);
    let aim = move_point(to_base, shift + goal.offset);
    let job = goal.form & 7u;
    let dropped = move_vector(to_base, UP * drop);
    if job == PELVIS {
        chain[0].local.translation += dropped;
    } else if job == LOOK {
        aim_chain(goal, aim, weight);
    } else {
        let frames = limb_frames(goal, dropped);
        var reach = LimbTarget(aim, move_point(to_base, shift + goal.ahead), NO_TURN, weight);
        if job != REACH {
            let foot = footing(instance, to_cell, frames.end, select(drop, 0.0, job == PROBE), weight);
            if job == PROBE {
                return min(drop, foot.lift);
            }
            reach = foot.reach;
        }
        bend_limb(goal, frames, reach);
    }
    for (var link = 0u; link < goal.links; link++) {
        set_override(lane(goal.joints, link), chain[link].local);
    }
    return drop;
}

fn solve_goals(instance: Instance) {
    goals.solved = vec2u();
    var drop = 0.0;
    var index = 0u;
    loop {
        let goal = goal_at(goals_block + 1u + GOAL_QUADS * index);
        let weight = faded(goal.fade, goal.seconds, frame.now);
        if weight > 0.0 {
            drop = solve_goal(goal, weight, instance, drop);
        }
        index++;
        if index >= goals.count {
            break;
        }
    }
    pool[goals_block] = vec4u(goals.count, goals.overrides, goals.solved);
}
