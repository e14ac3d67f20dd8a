// The pose pass: its entry points. One thread takes one actor of one list.

import package::record::actor::{RIGGED, SIMPLE, WANTED, tier_of};
import package::record::affine::compose;
import package::record::frame::{REPEATABLE, frame};
import package::record::lists::WORKGROUP;
import package::record::state::{FRESH, MOTION, STILL, State, last_tick, rate_of};
import package::record::track::{Time, since};
import super::bindings::{TIER, actors, dispatch, instances, lists, palettes, pool, previous, states};
import super::goals::solve_goals;
import super::walk::{begin_actor, sample_trunk, walk, walk_trunk};

// How long after its record's time an actor is posed. In a repeatable frame that is at its last tick, if the record
// is that old. Goals and supplied poses have clocks of their own, so those actors are always posed at the present.
fn posed_after(actor: u32, state: State) -> Time {
    let is_rigged = TIER != SIMPLE && tier_of(state.info) == RIGGED;
    let lags = !is_rigged & ((frame.flags & REPEATABLE) != 0u) & ((state.info & WANTED) == 0u);
    let at_tick = since(last_tick(actor, rate_of(state.rank)), actors[actor].since);
    let at_present = since(frame.now, actors[actor].since);
    let not_before_record = select(at_tick, Time(0u), bitcast<i32>(at_tick.y) < 0);
    return select(at_present, not_before_record, lags & (bitcast<i32>(at_present.y) >= 0));
}

@compute @workgroup_size(WORKGROUP)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let at = lists[2u * dispatch.x] + id.x;
    if at < lists[2u * dispatch.x + 1u] {
        let actor = lists[at];
        let state = states[actor];
        if begin_actor(actor, state.info, posed_after(actor, state)) {
            states[actor].rank = state.rank | STILL;
        }
        walk(actor);
    }
}

// Poses the trunk, before the rigged tier's `pose`. Solving takes many registers, which the walk of the branches then doesn't hold.
@compute @workgroup_size(WORKGROUP)
fn solve(@builtin(global_invocation_id) id: vec3u) {
    let at = lists[2u * dispatch.x] + id.x;
    if at < lists[2u * dispatch.x + 1u] && actors[lists[at]].goals != 0u {
        let actor = lists[at];
        begin_actor(actor, actors[actor].info, since(frame.now, actors[actor].since));
        sample_trunk();
        solve_goals(instances[actor]);
        walk_trunk(instances[actor].palette);
    }
}

// Moves riders from their sockets' spaces into the world. Their carriers are already placed and posed.
@compute @workgroup_size(WORKGROUP)
fn ride(@builtin(global_invocation_id) id: vec3u) {
    let at = lists[2u * dispatch.x] + id.x;
    if at < lists[2u * dispatch.x + 1u] {
        let actor = lists[at];
        let seat = pool[actors[actor].ride];
        let carrier = instances[seat.x];
        let socket = compose(carrier.to_cell, palettes[carrier.palette + seat.y]);
        instances[actor].to_cell = compose(socket, instances[actor].to_cell);
        instances[actor].cell = carrier.cell;
        if MOTION && (states[actor].rank & FRESH) != 0u {
            previous[actor] = instances[actor];
        }
    }
}
