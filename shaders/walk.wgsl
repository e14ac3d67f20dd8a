// Poses one actor: a single walk of its skeleton samples, runs FK and writes the palette. Its twin is src/pose/walk.rs,
// and src/pose/rig.rs describes the steps.

// Whether any kind has sockets.
override SOCKETS = true;

const NO_JOINT = 0xfffu;
const STACK = 11u;
const NOWHERE = 15u;
const PREVIOUS = 14u;

struct RigHead {
    first: u32,
    parents: u32,
    inverse_binds: u32,
    sockets: u32,
}

struct Step {
    translation: vec3f,
    links: u32,
    scale: vec3f,
    entries: u32,
}

var<private> rig: u32;
var<private> rig_head: RigHead;
var<private> supplied_block: u32;

fn step_of(joint: u32) -> Step {
    let first = library_quad(rig + 1u + 2u * joint);
    let second = library_quad(rig + 2u + 2u * joint);
    return Step(bitcast<vec3f>(first.xyz), first.w, bitcast<vec3f>(second.xyz), second.w);
}

fn parent_of(joint: u32) -> u32 {
    return library_word(rig + rig_head.parents, joint);
}

// A joint's local transform before look-at and IK.
fn animated(joint: u32, step: Step) -> Transform {
    let local = sample_tracks(joint, Transform(step.translation, NO_TURN, step.scale));
    if TIER == RIGGED && supplied_block != 0u {
        return apply_supplied(supplied_block, joint, local);
    }
    return local;
}

// A joint's local transform with everything applied.
fn local_pose(joint: u32, step: Step) -> Transform {
    let local = animated(joint, step);
    if TIER == RIGGED {
        return apply_override(joint, local);
    }
    return local;
}

fn write_entries(step: Step, model: Affine, palette: u32) {
    var entry = bits(step.entries, 0u, 16u);
    let end = entry + (step.entries >> 16u);
    if entry < end {
        loop {
            palettes[palette + entry] = compose(model, library_affine(rig + rig_head.inverse_binds + 3u * entry));
            entry++;
            if entry >= end {
                break;
            }
        }
    }
    if SOCKETS && (step.links >> 20u) != 0u {
        palettes[palette + rig_head.sockets + (step.links >> 20u) - 1u] = model;
    }
}

fn pose_actor(actor: u32) {
    let info = actors[actor].info;
    let kind = repertoire_of(bits(info, 0u, 8u));
    let head = library_quad(kind.rig);
    rig = kind.rig;
    rig_head = RigHead(head.x, head.y, head.z, head.w);
    cue(actor, info, kind);
    if TIER == RIGGED {
        supplied_block = actors[actor].supplied;
        let block = actors[actor].goals;
        if block != 0u {
            solve_goals(block, instances[actor]);
        }
    }

    let palette = instances[actor].palette;
    var stack: array<Affine, STACK>;
    var model = IDENTITY;
    var joint = rig_head.first;
    loop {
        let step = step_of(joint);
        let source = bits(step.links, 12u, 4u);
        if source == NOWHERE {
            model = IDENTITY;
        } else if source != PREVIOUS {
            model = stack[source];
        }
        model = compose(model, to_affine(local_pose(joint, step)));
        let keep = bits(step.links, 16u, 4u);
        if keep != NOWHERE {
            stack[keep] = model;
        }
        write_entries(step, model, palette);
        joint = bits(step.links, 0u, 12u);
        if joint == NO_JOINT {
            break;
        }
    }
}
