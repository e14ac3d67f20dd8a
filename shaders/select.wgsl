// Decides what each actor costs in this frame, and sorts the crowd into a list for each pose dispatch and each draw.
//
// `classify` places, culls and counts. `plan` turns the counts into starts, and the histograms into cutoffs. `sweep`
// frees the slots of the palette pool whose owners no longer qualify. `append` hands slots out, and fills the lists.
// `command` sizes the indirect calls. So the lists together take one word for each time that an actor is listed.

// Whether any actor rides.
override RIDING = true;
// Whether any actor may have to do without a palette of its own.
override SHARING = true;
// Whether the host poses any actor.
override HOSTED = true;

// The arguments of an indirect dispatch or indexed draw. The host writes all but the count.
struct Command {
    arguments: array<u32, 5>,
    list: u32,
}

@group(0) @binding(4) var<storage> actors: array<Actor>;
@group(0) @binding(5) var<storage> courses: array<Course>;
@group(0) @binding(6) var<storage> pool: array<vec4u>;
@group(0) @binding(7) var<storage> slots: array<u32>;
// For each actor that the host poses: the first entry of its palette, or 0 if there was no room.
@group(0) @binding(8) var<storage> host_palettes: array<u32>;
@group(0) @binding(9) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(10) var<storage, read_write> previous: array<Instance>;
@group(0) @binding(11) var<storage, read_write> states: array<State>;
@group(0) @binding(12) var<storage, read_write> lists: array<u32>;
@group(0) @binding(13) var<storage, read_write> commands: array<Command>;

// A list's length after `classify`, and its next free word after `plan`.
fn count_of(list: u32) -> u32 {
    return tally_of(frame.kinds) + list;
}

fn count_in(list: u32) {
    atomicAdd(&tallies[count_of(list)], 1u);
}

fn enlist(actor: u32, list: u32) {
    lists[atomicAdd(&tallies[count_of(list)], 1u)] = actor;
}

// The draw list of an actor in one view, or 0 if it isn't in that view.
fn list_in(view: u32, state: State) -> u32 {
    let list = bits(state.levels, 4u * view, 4u);
    return select(draw_list(view, frame.kinds, kind_of(state.info), list - 1u), 0u, list == 0u);
}

// A rider's place isn't known until its carrier is posed. So all that stand on one actor share that actor's bounds.
fn body_of(actor: u32, info: u32, course: Course, to_cell: Affine) -> Body {
    if !RIDING || depth_of(info) == 0u {
        return body_at(info, course, to_cell, course.scale, info);
    }
    var below = actor;
    var scale = course.scale;
    var flags = info;
    for (var depth = depth_of(info); depth > 0u; depth--) {
        let seat = pool[actors[below].ride];
        below = seat.x;
        scale *= bitcast<f32>(seat.z) * courses[below].scale;
        flags |= actors[below].info;
    }
    let root = actors[below].info;
    return body_at(root, courses[below], place(courses[below], root, frame.now), scale, flags);
}

// What has happened to an actor's pose since the last frame, as the flags of a State.
fn flags_of(actor: u32, info: u32, before: State, pace: u32) -> u32 {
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
    let ticks = has_ticked(actor, lane(frame.rates, pace)) | (repeatable & (pace != pace_of(before)));
    let due = reset | hurried | ((info & WANTED) != 0u) | (ticks & ((flags & STILL) == 0u));
    return flags | select(0u, DUE, due);
}

@compute @workgroup_size(WORKGROUP)
fn classify(@builtin(global_invocation_id) id: vec3u) {
    let actor = id.x;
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
    let course = courses[actor];
    var instance = Instance(place(course, info, frame.now), course.cell, 0u);
    let seen = look_at(body_of(actor, info, course, instance.to_cell), kind_of(info), before);
    var state = State(info, 0u, seen.levels, 0u);
    // A rider that nobody saw was never put on its carrier.
    let fresh = ((before.info & ALIVE) == 0u) | ((depth_of(before.info) > 0u) & (score_of(before) == 0u));

    if seen.anywhere | ((info & WANTED) != 0u) {
        let on_gpu = tier_of(info) != HOST;
        let score = score_for(actor, info, seen, before.slot != 0u);
        state.slot = select(0u, before.slot, on_gpu);
        state.rank = score | (seen.pace << 16u) | flags_of(actor, info, before, seen.pace) | select(0u, FRESH, fresh);
        if SHARING {
            instance.palette = shared_palette(actor, info);
        }
        if on_gpu {
            atomicAdd(&tallies[tally_of(kind_of(info)) + (score >> 8u)], 1u);
            count_in(pose_list(depth_of(info), tier_of(info)));
        } else if HOSTED {
            atomicAdd(&tallies[SEEN_ON_HOST], 1u);
        }
        if RIDING && depth_of(info) > 0u {
            count_in(pose_list(depth_of(info), RIDERS));
        }
        for (var view = 0u; view < VIEW_COUNT; view++) {
            if list_in(view, state) != 0u {
                count_in(list_in(view, state));
            }
        }
    }
    if MOTION {
        var last = instances[actor];
        if fresh {
            last = instance;
        }
        let shared_alike = (score_of(before) != 0u) & (before.slot == 0u) & (before.info == info);
        last.palette = select(instance.palette, last.palette, shared_alike & ((frame.flags & RESET) == 0u));
        previous[actor] = last;
    }
    if MOTION || score_of(state) != 0u {
        instances[actor] = instance;
    }
    states[actor] = state;
}

// The last thread plans the lists, and each one before it a kind's share of the pool.
@compute @workgroup_size(WORKGROUP)
fn plan(@builtin(global_invocation_id) id: vec3u) {
    if id.x < frame.kinds {
        find_cutoff(id.x);
    } else if id.x == frame.kinds {
        var start = 2u * frame.lists;
        for (var list = 0u; list < frame.lists; list++) {
            var length = atomicExchange(&tallies[count_of(list)], start);
            // Only the owners of slots can be posed.
            length = select(length, min(length, frame.slots), (list < POSE_LISTS) & (list % 4u != RIDERS));
            lists[2u * list] = start;
            start += length;
            lists[2u * list + 1u] = start;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn sweep(@builtin(global_invocation_id) id: vec3u) {
    if id.x < frame.slots {
        sweep_slot(id.x);
    }
}

fn use_palette(actor: u32, now: u32, before: u32) {
    instances[actor].palette = now;
    if MOTION {
        previous[actor].palette = before;
    }
}

// Gives an actor that the GPU poses its slot if it qualifies, and lists it if it is due.
fn seat_in_pool(actor: u32, classified: State) {
    var state = classified;
    let kind = kind_of(state.info);
    let kept = owns_slot(actor, state);
    if !kept {
        state.slot = take_slot(actor, state);
    }
    if state.slot != 0u {
        var before = slot_palette(kind, state);
        if !kept | ((state.rank & DUE) != 0u) {
            state.rank = (state.rank ^ SIDE) & ~(CHANGED | STILL);
            enlist(actor, pose_list(depth_of(state.info), tier_of(state.info)));
            atomicAdd(&tallies[tally_of(kind) + POSED], 1u);
        }
        let now = slot_palette(kind, state);
        use_palette(actor, now, select(now, before, kept));
        atomicAdd(&tallies[pace_of(state)], 1u);
    }
    if (state.slot != classified.slot) | (state.rank != classified.rank) {
        states[actor] = state;
    }
}

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) id: vec3u) {
    let actor = id.x;
    if actor >= frame.actors {
        return;
    }
    let state = states[actor];
    if score_of(state) == 0u {
        return;
    }
    if RIDING && depth_of(state.info) > 0u {
        enlist(actor, pose_list(depth_of(state.info), RIDERS));
    }
    for (var view = 0u; view < VIEW_COUNT; view++) {
        if list_in(view, state) != 0u {
            enlist(actor, list_in(view, state));
        }
    }
    if tier_of(state.info) != HOST {
        seat_in_pool(actor, state);
    } else if HOSTED {
        let palette = host_palettes[actor];
        if palette != 0u {
            use_palette(actor, palette, palette + kinds[kind_of(state.info)].entries);
            atomicAdd(&tallies[0], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn command(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.commands {
        return;
    }
    let list = commands[id.x].list;
    let end = atomicLoad(&tallies[count_of(list)]);
    let count = end - lists[2u * list];
    if list < POSE_LISTS {
        lists[2u * list + 1u] = end;
        commands[id.x].arguments[0] = (count + WORKGROUP - 1u) / WORKGROUP;
    } else {
        commands[id.x].arguments[1] = count;
    }
}
