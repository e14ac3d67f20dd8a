// Places and culls each actor of the clusters that are awake, and decides what it costs in this frame.

import package::record::actor::{ALIVE, GpuPlacement, HOST, Instance, LIFE, REVISION, RIGGED, UNDRAWN, WANTED, depth_of, kind_of, tier_of};
import package::record::frame::{COUNTS, REPEATABLE, RESET, SHARES, frame};
import package::record::lists::{SPLATS, VIEWS, WORKGROUP};
import package::record::quad::bits;
import package::record::state::{
    CHANGED, DEFERRED, DUE, FRESH, HELD, MOTION, OWED, SIDE, SPECK, STILL, State, TIMING, UNTICKED, has_ticked, rate_of, score_of,
};
import super::allot::{has_supplied_pose, score_for};
import super::bindings::{SHARING, WOKEN, actors, clusters, instances, placements, previous, states};
import super::body::body_of_placed;
import super::place::place;
import super::sharing::shared_palette;
import super::sight::{Seen, VIEW_COUNT, cull};
import super::smoothness::smooth_pace;

// What waits for the second phase of the view with occlusion, as the flags of a State. A repeatable frame can't go by the last one.
fn held_back(root: u32, info: u32, seen: Seen) -> u32 {
    let view = 4u * (frame.occluded_view % VIEWS);
    let list = select(0u, bits(seen.levels, view, 4u), frame.occluded_view < VIEWS);
    let showed = bits(atomicLoad(&clusters[root / WORKGROUP].shown[root / 32u % 2u]), root % 32u, 1u) != 0u;
    let waits = (list != 0u) & !select(showed, seen.looms, (frame.flags & REPEATABLE) != 0u);
    let is_needed = (seen.levels != list << view) | ((info & WANTED) != 0u);
    return select(0u, HELD, waits | (list > SPLATS)) | select(0u, DEFERRED, waits & !is_needed);
}

// What has happened to an actor's pose since the last frame, as the flags of a State.
fn flags_of(actor: u32, info: u32, before: State, timing: u32) -> u32 {
    var flags = before.rank & (CHANGED | STILL | SIDE);
    let reset = (frame.flags & RESET) != 0u;
    if reset | (((before.info ^ info) & (REVISION | WANTED)) != 0u) {
        flags = (flags | CHANGED) & ~STILL;
    }
    // Goals depend on where the actor is, and not only on its record.
    if (tier_of(info) == RIGGED) & ((flags & STILL) == 0u) {
        flags |= CHANGED;
    }
    let repeatable = (frame.flags & REPEATABLE) != 0u;
    // A change waits for the next tick, unless there will be none because the clock stands still.
    let hurried = ((flags & CHANGED) != 0u) & (repeatable | all(frame.now == frame.before));
    let has_moved = select(has_ticked(actor, rate_of(timing)), any(frame.now != frame.before), timing == UNTICKED);
    let ticks = has_moved | (repeatable & (timing != (before.rank & TIMING)));
    let due = reset | hurried | ((info & WANTED) != 0u) | (ticks & ((flags & STILL) == 0u));
    let was_left = (before.rank & (DUE | DEFERRED)) == (DUE | DEFERRED);
    return flags | select(0u, DUE, due) | select(0u, DUE | OWED, was_left);
}

// Whether it had no place in the last frame. A rider that nobody saw was never put on its carrier.
fn is_fresh(before: State, info: u32) -> bool {
    let was_unseen = (score_of(before) == 0u) | ((before.rank & DEFERRED) != 0u);
    return (((before.info ^ info) & (ALIVE | LIFE)) != 0u) | ((depth_of(before.info) > 0u) & was_unseen);
}

// Before its instance is replaced.
fn keep_last(actor: u32, before: State, placement: GpuPlacement, instance: Instance) {
    let info = actors[actor].info;
    let is_woken = (clusters[actor / WORKGROUP].flags & WOKEN) != 0u;
    var last = instances[actor];
    if is_fresh(before, info) {
        last = instance;
    } else if is_woken {
        last = Instance(place(placement, info, frame.before), placement.cell, 0u);
    }
    let shared_alike = (score_of(before) != 0u) & (before.slot == 0u) & (before.info == info) & !is_woken;
    last.palette = select(instance.palette, last.palette, shared_alike & ((frame.flags & RESET) == 0u));
    previous[actor] = last;
}

@compute @workgroup_size(WORKGROUP)
fn classify(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cluster = clusters[group.x].awake_entry;
    let actor = cluster * WORKGROUP + thread;
    if actor >= frame.actors {
        return;
    }
    let info = actors[actor].info;
    var before = states[actor];
    if ((before.info ^ info) & (ALIVE | LIFE)) != 0u {
        before = State();
    }
    if (info & ALIVE) == 0u {
        states[actor] = State();
        return;
    }
    let placement = placements[actor];
    var instance = Instance(place(placement, info, frame.now), placement.cell, 0u);
    let body = body_of_placed(actor, info, placement, instance.to_cell);
    let on_gpu = tier_of(info) != HOST;
    let shares = SHARING && (frame.flags & SHARES) != 0u;
    let is_supplied = SHARING && has_supplied_pose(actor);
    let may_share = shares & on_gpu & !is_supplied & ((info & WANTED) == 0u);
    let seen = cull(body, kind_of(info), before, VIEW_COUNT > 0u && actors[actor].hides_body == 0u, may_share);
    var state = State(info, 0u, seen.levels, 0u);

    if seen.anywhere | ((info & WANTED) != 0u) {
        let score = score_for(actor, info, seen, before.slot != 0u, is_supplied);
        state.slot = select(0u, before.slot, on_gpu & !seen.is_speck);
        var timing = seen.pace << 16u;
        if VIEW_COUNT > 0u && frame.ticks_a_pixel > 0.0 && !seen.is_speck {
            timing = smooth_pace(actor, info, seen.pixels, seen.pace);
        }
        state.rank = score | timing | flags_of(actor, info, before, timing) | select(0u, FRESH, is_fresh(before, info));
        if VIEW_COUNT > 0u {
            state.rank |= select(0u, SPECK, seen.is_speck) | held_back(body.root, info, seen);
        }
        if shares {
            instance.palette = shared_palette(actor, info, seen.is_speck);
        }
        if !seen.is_speck | (depth_of(info) > 0u) | ((frame.flags & COUNTS) != 0u) {
            atomicStore(&clusters[cluster].busy, 1u);
        }
    }
    if MOTION {
        keep_last(actor, before, placement, instance);
    }
    if MOTION || score_of(state) != 0u {
        instances[actor] = instance;
    }
    states[actor] = state;
}

// The same for a cluster whose actors are all specks, in each view that it is in.
@compute @workgroup_size(WORKGROUP)
fn settle(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cluster = clusters[(frame.actors - 1u) / WORKGROUP - group.x].awake_entry;
    let actor = cluster * WORKGROUP + thread;
    if actor >= frame.actors {
        return;
    }
    let info = actors[actor].info;
    var state = State();
    if (info & (ALIVE | UNDRAWN)) == ALIVE {
        let placement = placements[actor];
        let instance = Instance(place(placement, info, frame.now), placement.cell, shared_palette(actor, info, true));
        if MOTION {
            keep_last(actor, states[actor], placement, instance);
        }
        instances[actor] = instance;
        // With the lowest score, and the slowest pace.
        state = State(info, 0u, clusters[cluster].levels, 0x30100u | SPECK | HELD);
    }
    states[actor] = state;
}
