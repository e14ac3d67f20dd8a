// The room that an actor takes in the world, and what its kind says of that.

import package::record::actor::{GpuPlacement, RIGGED, UNBOUNDED, UNDRAWN, depth_of, kind_of, tier_of};
import package::record::affine::{Affine, move_point, origin};
import package::record::frame::frame;
import package::record::lists::KINDS;
import package::record::quad::bits;
import super::bindings::{RIDING, actors, placements, pool};
import super::place::place;

// src/crowd/passes/tables.rs describes each field.
struct Kind {
    middle: vec3f,
    radius: f32,
    errors: array<vec4f, 2>,
    size: f32,
    girth: f32,
    shared_clips: u32,
    entries: u32,
    first_slot: u32,
    slots: u32,
    first_entry: u32,
    solids: u32,
    splat_error: f32,
    @size(12) speck_error: f32,
}

@group(0) @binding(3) var<uniform> kinds: array<Kind, KINDS>;

// An actor in the world, less its cell.
struct Body {
    // The actor itself, or the one at the bottom of those that carry it.
    root: u32,
    cell: vec3i,
    // A sphere around every pose that it can take.
    centre: vec3f,
    radius: f32,
    // A sphere around its rest pose.
    middle: vec3f,
    girth: f32,
    scale: f32,
    drawn: bool,
    // A supplied pose or a carrier may mirror it.
    keeps_sides: bool,
}

fn radius_of(info: u32, scale: f32) -> f32 {
    let stretch = bits(info, 20u, 3u);
    return select(kinds[kind_of(info)].radius * scale * f32(1u << stretch), 1e30, stretch == UNBOUNDED);
}

// An actor and all that are under it.
struct Pile {
    // The one at the bottom.
    root: u32,
    // That of the one on top, in the world.
    scale: f32,
    // Those of all their records.
    flags: u32,
}

fn pile_under(actor: u32, info: u32, scale: f32) -> Pile {
    var pile = Pile(actor, scale, info);
    for (var depth = depth_of(info); depth > 0u; depth--) {
        let seat = pool[actors[pile.root].ride];
        pile = Pile(seat.x, pile.scale * bitcast<f32>(seat.z) * placements[seat.x].scale, pile.flags | actors[seat.x].info);
    }
    return pile;
}

// `info`, `placement` and `to_cell` are the root's.
fn body_at(pile: Pile, info: u32, placement: GpuPlacement, to_cell: Affine) -> Body {
    let radius = radius_of(info, placement.scale);
    let middle = move_point(to_cell, kinds[kind_of(info)].middle);
    let girth = kinds[kind_of(info)].girth * placement.scale;
    let is_drawn = (pile.flags & UNDRAWN) == 0u;
    let keeps_sides = tier_of(pile.flags) < RIGGED && depth_of(pile.flags) == 0u;
    return Body(pile.root, placement.cell, origin(to_cell), radius, middle, girth, pile.scale, is_drawn, keeps_sides);
}

// A rider's place isn't known until its carrier is posed. So all that stand on one actor share that actor's bounds.
fn body_of(actor: u32, info: u32) -> Body {
    let pile = pile_under(actor, info, placements[actor].scale);
    let root = actors[pile.root].info;
    let placement = placements[pile.root];
    return body_at(pile, root, placement, place(placement, root, frame.now));
}

// The same for an actor that is already placed.
fn body_of_placed(actor: u32, info: u32, placement: GpuPlacement, to_cell: Affine) -> Body {
    if RIDING && depth_of(info) != 0u {
        return body_of(actor, info);
    }
    return body_at(Pile(actor, placement.scale, info), info, placement, to_cell);
}
