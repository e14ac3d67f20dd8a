// Poses one actor: a single walk of its skeleton samples, runs FK and writes the palette. Its twin is src/pose/walk.rs,
// and src/pose/rig.rs describes the steps.

// Whether any kind has sockets.
override SOCKETS = true;
// The most places of the stack that any kind uses.
override PLACES = STACK;
// Whether any joint has several inverse bind matrices.
override BOUND_TWICE = true;

const NO_JOINT = 0xfffu;
const STACK = 11u;
// The first places, which stay in registers. A person needs 2 or 3.
const SHALLOW = 3u;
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
// Indexed only by constants, so that it can live in registers.
var<private> shallow: array<Affine, SHALLOW>;
var<private> deep: array<Affine, STACK - SHALLOW>;

// This and `keep` have no branch for the first places, because a software adapter pays for each value that one sets.
fn recall(source: u32, previous: Affine) -> Affine {
    var parent = choose(previous, IDENTITY, source == NOWHERE);
    parent = choose(parent, shallow[0], (PLACES > 0u) & (source == 0u));
    parent = choose(parent, shallow[1], (PLACES > 1u) & (source == 1u));
    parent = choose(parent, shallow[2], (PLACES > 2u) & (source == 2u));
    if PLACES > SHALLOW && source - SHALLOW < STACK - SHALLOW {
        parent = deep[source - SHALLOW];
    }
    return parent;
}

fn keep(place: u32, model: Affine) {
    shallow[0] = choose(shallow[0], model, place == 0u);
    shallow[1] = choose(shallow[1], model, place == 1u);
    shallow[2] = choose(shallow[2], model, place == 2u);
    if PLACES > SHALLOW && place - SHALLOW < STACK - SHALLOW {
        deep[place - SHALLOW] = model;
    }
}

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
            if !BOUND_TWICE || entry >= end {
                break;
            }
        }
    }
    if SOCKETS && (step.links >> 20u) != 0u {
        palettes[palette + rig_head.sockets + (step.links >> 20u) - 1u] = model;
    }
}

// `elapsed` counts from the record's time. Says whether the pose will stay as it is.
fn pose_actor(actor: u32, info: u32, elapsed: Time) -> bool {
    let kind = repertoire_of(kind_of(info));
    let head = library_quad(kind.rig);
    rig = kind.rig;
    rig_head = RigHead(head.x, head.y, head.z, head.w);
    var still = cue(actor, info, kind, elapsed);
    if TIER == RIGGED {
        supplied_block = actors[actor].supplied;
        let block = actors[actor].goals;
        still &= (block == 0u) & (supplied_block == 0u || supplied_has_settled(supplied_block));
        if block != 0u {
            solve_goals(block, instances[actor]);
        }
    }

    let palette = instances[actor].palette;
    var model = IDENTITY;
    var joint = rig_head.first;
    loop {
        let step = step_of(joint);
        model = compose(recall(bits(step.links, 12u, 4u), model), to_affine(local_pose(joint, step)));
        keep(bits(step.links, 16u, 4u), model);
        write_entries(step, model, palette);
        joint = bits(step.links, 0u, 12u);
        if joint == NO_JOINT {
            break;
        }
    }
    return still;
}
