// A look-at or IK goal, and its joints in this frame. Its twin, src/pose/goal.rs, describes each field.

import package::record::actor::Fade;
import package::record::affine::{Affine, Transform, choose};
import super::bindings::IN_REGISTERS;

const LINKS = 4u;
const FIRST_GOAL = 2u;
const GOAL_QUADS = 8u;

const PLANT = 1u;

const HAS_POLE = 8u;
const LEVEL_TIP = 16u;
const LOOSE_TIP = 32u;
const TIP_MISSES_DROP = 64u;

struct GoalsHead {
    first_gaze: u32,
    first_reach: u32,
    count: u32,
    pelvis: u32,
    nodes: u32,
    trunk: u32,
    branches: u32,
    scratch: u32,
}

struct Goal {
    joints: vec4u,
    shares: vec4f,
    fade: Fade,
    cell: vec3i,
    form: u32,
    offset: vec3f,
    seconds: f32,
    axis: vec3f,
    links: u32,
    ahead: vec3f,
    yaw_limit: f32,
    up: vec3f,
    pitch_limit: f32,
}

struct Link {
    gap: Affine,
    local: Transform,
}

// With IN_REGISTERS it is indexed only by constants, so that it can live there. On a GPU that would take 88 more.
var<private> chain: array<Link, LINKS>;

fn choose_link(no: Link, yes: Link, takes_gap: bool, takes_local: bool) -> Link {
    let local = Transform(
        select(no.local.translation, yes.local.translation, takes_local),
        select(no.local.rotation, yes.local.rotation, takes_local),
        select(no.local.scale, yes.local.scale, takes_local),
    );
    return Link(choose(no.gap, yes.gap, takes_gap), local);
}

// Sets a link's gap, and its local transform only if `has_local`.
fn set_link(index: u32, link: Link, has_local: bool) {
    if !IN_REGISTERS {
        chain[index].gap = link.gap;
        if has_local {
            chain[index].local = link.local;
        }
        return;
    }
    chain[0] = choose_link(chain[0], link, index == 0u, has_local & (index == 0u));
    chain[1] = choose_link(chain[1], link, index == 1u, has_local & (index == 1u));
    chain[2] = choose_link(chain[2], link, index == 2u, has_local & (index == 2u));
    chain[3] = choose_link(chain[3], link, index == 3u, has_local & (index == 3u));
}

fn link_at(index: u32) -> Link {
    if !IN_REGISTERS {
        return chain[index];
    }
    let is_odd = (index & 1u) != 0u;
    let first_pair = choose_link(chain[0], chain[1], is_odd, is_odd);
    return choose_link(first_pair, choose_link(chain[2], chain[3], is_odd, is_odd), index > 1u, index > 1u);
}
