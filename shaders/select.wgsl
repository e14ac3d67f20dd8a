// Places each actor, and sorts the crowd into a list for each pose dispatch and each draw.
//
// `classify` counts, `plan` turns the counts into starts, `append` fills the lists, and `command` sizes the indirect
// calls. So the lists together take one word for each time that an actor is listed, however many lists there are.

// The arguments of an indirect dispatch or indexed draw. The host writes all but the count.
struct Command {
    arguments: array<u32, 5>,
    list: u32,
}

@group(0) @binding(2) var<storage> actors: array<Actor>;
@group(0) @binding(3) var<storage> courses: array<Course>;
@group(0) @binding(4) var<storage> palette_slots: array<u32>;
@group(0) @binding(5) var<storage, read_write> instances: array<Instance>;
// For each list: its length after `classify`, and its next free word after `plan`.
@group(0) @binding(6) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> lists: array<u32>;
@group(0) @binding(8) var<storage, read_write> commands: array<Command>;

fn enlist(actor: u32, list: u32, filling: bool) {
    let at = atomicAdd(&counts[list], 1u);
    if filling {
        lists[at] = actor;
    }
}

// Decides which lists an actor is in. Every actor is posed, and drawn in every view.
fn enlist_everywhere(actor: u32, info: u32, filling: bool) {
    let tier = bits(info, 16u, 4u);
    let depth = bits(info, 20u, 4u);
    if tier != HOST {
        enlist(actor, pose_list(depth, tier), filling);
    }
    if depth > 0u {
        enlist(actor, pose_list(depth, RIDERS), filling);
    }
    for (var view = 0u; view < frame.views; view++) {
        enlist(actor, draw_list(bits(info, 0u, 8u), view), filling);
    }
}

// 0 for a free slot, and for a thread past the last.
fn info_of(actor: u32) -> u32 {
    if actor >= frame.actors {
        return 0u;
    }
    return actors[actor].info;
}

@compute @workgroup_size(WORKGROUP)
fn classify(@builtin(global_invocation_id) id: vec3u) {
    let info = info_of(id.x);
    if (info & ALIVE) != 0u {
        let course = courses[id.x];
        instances[id.x] = Instance(place(course, info, frame.now), course.cell, palette_slots[id.x]);
        enlist_everywhere(id.x, info, false);
    }
}

@compute @workgroup_size(1)
fn plan() {
    var start = frame.lists + 1u;
    for (var list = 0u; list < frame.lists; list++) {
        lists[list] = start;
        start += atomicExchange(&counts[list], start);
    }
    lists[frame.lists] = start;
}

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) id: vec3u) {
    let info = info_of(id.x);
    if (info & ALIVE) != 0u {
        enlist_everywhere(id.x, info, true);
    }
}

@compute @workgroup_size(WORKGROUP)
fn command(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.commands {
        return;
    }
    let list = commands[id.x].list;
    let count = lists[list + 1u] - lists[list];
    if list < POSE_LISTS {
        commands[id.x].arguments[0] = (count + WORKGROUP - 1u) / WORKGROUP;
    } else {
        commands[id.x].arguments[1] = count;
    }
}
