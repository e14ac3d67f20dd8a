// Poses one actor: a single walk of its skeleton samples, runs FK and writes the palette. With goals, the trunk is walked first,
// and then each branch. Its twin is src/pose/walk.rs, and src/pose/rig.rs describes the steps.

import package::record::actor::{RIGGED, SIMPLE, kind_of};
import package::record::affine::{Affine, IDENTITY, Transform, choose, compose, to_affine};
import package::record::quad::bits;
import package::record::track::Time;
import super::bindings::{IN_REGISTERS, TIER, actors, addresses_of, instances, palettes};
import super::layers::Rest;
import super::library::{library_affine, library_quad, library_word};
import super::playheads::cue;
import super::sample::sample_tracks;
import super::supplied::{apply_supplied, supplied_has_settled};
import super::trunk::{Local, NO_JOINT, goals, goals_block, local_of, model_of, node_at, open_goals, set_local, set_model};

// Whether any kind uses places of the stack that aren't in registers. It sizes an array, so it can't be an override.
@if(DEEP) const IN_MEMORY = true;
@if(!DEEP) const IN_MEMORY = false;

const STACK = 11u;
// Those that can be. A person needs 2 or 3.
const SHALLOW = 3u;
const NOWHERE = 15u;
const PREVIOUS = 14u;

struct RigHead {
    first: u32,
    ends: u32,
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
// Its `inverse_binds`, below its `sockets`. One register fewer keeps the simple tier within 64.
var<private> entries_head: u32;
var<private> supplied_block: u32;
// Indexed only by constants, so that it can live in registers.
var<private> shallow: array<Affine, SHALLOW>;
var<private> stack: array<Affine, select(1u, STACK, IN_MEMORY)>;

fn is_in_memory(place: u32) -> bool {
    return IN_MEMORY && place < STACK && !(IN_REGISTERS && place < SHALLOW);
}

// This and `keep` have no branch for the registers, because a software adapter pays for each value that one sets.
fn recall(source: u32, previous: Affine) -> Affine {
    var parent = choose(previous, IDENTITY, source == NOWHERE);
    if IN_REGISTERS {
        parent = choose(parent, shallow[0], source == 0u);
        parent = choose(parent, shallow[1], source == 1u);
        parent = choose(parent, shallow[2], source == 2u);
    }
    if is_in_memory(source) {
        parent = stack[source];
    }
    return parent;
}

fn keep(place: u32, model: Affine) {
    if IN_REGISTERS {
        shallow[0] = choose(shallow[0], model, place == 0u);
        shallow[1] = choose(shallow[1], model, place == 1u);
        shallow[2] = choose(shallow[2], model, place == 2u);
    }
    if is_in_memory(place) {
        stack[place] = model;
    }
}

fn step_of(joint: u32) -> Step {
    let first = library_quad(rig + 1u + 3u * joint);
    let second = library_quad(rig + 2u + 3u * joint);
    return Step(bitcast<vec3f>(first.xyz), first.w, bitcast<vec3f>(second.xyz), second.w);
}

// A joint's local transform before look-at and IK.
fn animated(joint: u32, step: Step) -> Transform {
    let local = sample_tracks(Rest(joint, step.translation, step.scale, rig + 3u + 3u * joint));
    if TIER == RIGGED && supplied_block != 0u {
        return apply_supplied(supplied_block, joint, local);
    }
    return local;
}

// One for each of a joint's inverse bind matrices, and then one for its socket.
fn write_entries(step: Step, model: Affine, palette: u32) {
    var entry = bits(step.entries, 0u, 16u);
    let socket = step.links >> 20u;
    let bound = entry + (step.entries >> 16u);
    let end = bound + min(socket, 1u);
    if entry < end {
        loop {
            let at = select((entries_head >> 16u) + socket - 1u, entry, entry < bound);
            palettes[palette + at] = compose(model, library_affine(rig + (entries_head & 0xffffu) + 3u * at));
            entry++;
            if entry >= end {
                break;
            }
        }
    }
}

// Makes ready to sample an actor's joints. `elapsed` counts from the record's time. Says whether they will stay as they are.
fn begin_actor(actor: u32, info: u32, elapsed: Time) -> bool {
    let kind = addresses_of(kind_of(info));
    let head = library_quad(kind.rig);
    rig = kind.rig;
    rig_head = RigHead(head.x, head.y, head.z, head.w);
    entries_head = rig_head.inverse_binds | (rig_head.sockets << 16u);
    var still = cue(actor, info, kind, elapsed);
    if TIER != SIMPLE {
        open_goals(actors[actor].goals);
        still &= goals_block == 0u;
    }
    if TIER == RIGGED {
        supplied_block = actors[actor].supplied;
        still &= supplied_block == 0u || supplied_has_settled(supplied_block);
    }
    return still;
}

// Down a limb, each joint's parent is the one before. A software adapter goes through those in a loop of their own, and saves
// the stack's work. On a GPU, threads with other skeletons would wait for that loop.
fn walk_branch(first: u32, end: u32, parent: Affine, palette: u32) {
    var model = parent;
    var joint = first;
    loop {
        var links: u32;
        loop {
            // This never holds. With one way out, llvmpipe goes on changing the values of threads that have left the loop.
            if IN_REGISTERS && joint == NO_JOINT {
                break;
            }
            let step = step_of(joint);
            model = compose(model, to_affine(animated(joint, step)));
            write_entries(step, model, palette);
            links = step.links;
            joint = bits(links, 0u, 12u);
            if !IN_REGISTERS || bits(links, 12u, 8u) != (PREVIOUS | (NOWHERE << 4u)) {
                break;
            }
        }
        if joint == end {
            break;
        }
        keep(bits(links, 16u, 4u), model);
        model = recall(bits(links, 12u, 4u), model);
    }
}

// Poses every joint that isn't of the trunk. With no goals, the whole skeleton is one branch.
fn walk(actor: u32) {
    let palette = instances[actor].palette;
    var branch = 0u;
    loop {
        var first = rig_head.first;
        var end = NO_JOINT;
        var parent = IDENTITY;
        if TIER != SIMPLE && goals_block != 0u {
            let node = node_at(goals.trunk + branch);
            end = library_word(rig + rig_head.ends, node.joint);
            first = select(end, node.joint, branch < goals.branches);
            parent = model_of(node.parent);
        }
        if TIER == SIMPLE || first != end {
            walk_branch(first, end, parent, palette);
        }
        branch++;
        if TIER == SIMPLE || branch >= goals.branches {
            break;
        }
    }
}

fn sample_trunk() {
    var index = 0u;
    loop {
        let node = node_at(index);
        set_local(index, Local(animated(node.joint, step_of(node.joint)), node.parent));
        index++;
        if index >= goals.trunk {
            break;
        }
    }
}

// Runs FK on the trunk and writes its part of the palette. The matrices that branches start from stay in the pool.
fn walk_trunk(palette: u32) {
    var model = IDENTITY;
    var index = 0u;
    loop {
        let node = node_at(index);
        if node.parent + 1u != index {
            model = model_of(node.parent);
        }
        model = compose(model, to_affine(local_of(index).transform));
        if node.is_kept {
            set_model(index, model);
        }
        write_entries(step_of(node.joint), model, palette);
        index++;
        if index >= goals.trunk {
            break;
        }
    }
}
