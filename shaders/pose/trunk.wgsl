// The joints that an actor's goals move, with their ancestors, in the side pool. Its twin, src/pose/trunk.rs, describes them.

import package::record::affine::{Affine, IDENTITY, Transform, choose, compose, to_affine};
import package::record::quad::bits;
import super::bindings::{pool, pool_floats};
import super::goal::GoalsHead;

const NO_JOINT = 0xfffu;
const KEPT = 0x1000000u;

// A joint of the trunk, or the first of a branch.
struct Node {
    joint: u32,
    parent: u32,
    is_kept: bool,
}

// A node's transform in this frame.
struct Local {
    transform: Transform,
    parent: u32,
}

// Both are 0 for an actor with no goals.
var<private> goals_block: u32;
var<private> goals: GoalsHead;

fn open_goals(block: u32) {
    goals_block = block;
    let order = select(pool[block], vec4u(), block == 0u);
    let trunk = select(pool[block + 1u], vec4u(), block == 0u);
    goals = GoalsHead(order.x, order.y, order.z, order.w, trunk.x, trunk.y, trunk.z, trunk.w);
}

fn node_at(index: u32) -> Node {
    let word = pool[goals_block + goals.nodes + index / 4u][index % 4u];
    return Node(bits(word, 0u, 12u), bits(word, 12u, 12u), (word & KEPT) != 0u);
}

fn scratch_of(node: u32) -> u32 {
    return goals_block + goals.scratch + 3u * node;
}

fn local_of(node: u32) -> Local {
    let at = scratch_of(node);
    let first = pool[at];
    return Local(Transform(bitcast<vec3f>(first.xyz), pool_floats(at + 1u), pool_floats(at + 2u).xyz), first.w);
}

fn set_local(node: u32, local: Local) {
    let at = scratch_of(node);
    pool[at] = vec4u(bitcast<vec3u>(local.transform.translation), local.parent);
    set_rotation(node, local.transform.rotation);
    pool[at + 2u] = bitcast<vec4u>(vec4f(local.transform.scale, 0.0));
}

fn set_rotation(node: u32, rotation: vec4f) {
    pool[scratch_of(node) + 1u] = bitcast<vec4u>(rotation);
}

fn set_translation(node: u32, translation: vec3f) {
    let at = scratch_of(node);
    pool[at] = vec4u(bitcast<vec3u>(translation), pool[at].w);
}

// From a node's space to model space, by the local transforms as they are.
fn to_model(start: u32) -> Affine {
    var model = IDENTITY;
    var node = start;
    if node != NO_JOINT {
        loop {
            let local = local_of(node);
            model = compose(to_affine(local.transform), model);
            node = local.parent;
            if node == NO_JOINT {
                break;
            }
        }
    }
    return model;
}

// Once the goals are solved, a node's matrix takes the place of its local transform.
fn set_model(node: u32, model: Affine) {
    let at = scratch_of(node);
    pool[at] = bitcast<vec4u>(model.x);
    pool[at + 1u] = bitcast<vec4u>(model.y);
    pool[at + 2u] = bitcast<vec4u>(model.z);
}

fn model_of(node: u32) -> Affine {
    let at = select(scratch_of(node), 0u, node == NO_JOINT);
    return choose(Affine(pool_floats(at), pool_floats(at + 1u), pool_floats(at + 2u)), IDENTITY, node == NO_JOINT);
}
