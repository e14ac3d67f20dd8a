// Bounds around each workgroup's worth of actors, so that those that no view can see are never visited, and those that
// are all specks are settled at once.
//
// The bounds have the least and the greatest velocity in them, so they stay right while actors move by themselves. They are
// fitted again where the host has changed an actor, now and then where actors move apart, and always under a placement buffer.

import package::record::actor::{ALIVE, HOST, ON_GROUND, WANTED, depth_of, kind_of, short_time, tier_of};
import package::record::frame::{CARRIES, CHANGES, COUNTS, REFIT, SHARES, STIRRED, frame};
import package::record::lists::{SPECKS, VIEWS, WORKGROUP};
import package::record::quad::{bits, lane};
import package::record::tilt::is_tilted;
import super::bindings::{AWAKE, FITTED, INSIDE, POSTPONED, SETTLED, WOKEN, actors, clusters, placements};
import super::body::{Body, body_of, kinds};
import super::sight::{KEPT_WITHIN, WIDEST_REACH, eyes};

// Coarser meshes and splats stand out a little from the full mesh.
const ROOM = 1.15;

// A bit for each cluster that has an actor that has changed.
@group(0) @binding(18) var<uniform> changes: array<vec4u, 512>;
// The arguments of a dispatch over each list of clusters: to classify, busy, to settle, and to settle in the second phase.
@group(0) @binding(19) var<storage, read_write> dispatches: array<atomic<u32>, 12>;

// Where a speck's tolerance covers this, `cull` would make the actor one.
fn speck_error_of(actor: u32, info: u32, body: Body) -> f32 {
    let kind = kinds[kind_of(info)];
    let errors = max(select(vec4f(), kind.errors[0], kind.errors[0] < vec4f(1e29)), select(vec4f(), kind.errors[1], kind.errors[1] < vec4f(1e29)));
    let error = max(max(max(errors.x, errors.y), max(errors.z, errors.w)), min(max(kind.splat_error, kind.speck_error), 1e20));
    let is_plain = depth_of(info) == 0u && tier_of(info) != HOST && (info & WANTED) == 0u && actors[actor].supplied == 0u;
    return select(1e20, min(max(error * body.scale, 2.0 * body.radius / WIDEST_REACH), 1e20), is_plain && actors[actor].hides_body == 0u);
}

fn refit(cluster: u32) {
    var cell = vec3i();
    var places = mat2x3f(vec3f(1e30), vec3f(-1e30));
    var velocities = places;
    var speck_error = 0.0;
    for (var actor = cluster * WORKGROUP; actor < min((cluster + 1u) * WORKGROUP, frame.actors); actor++) {
        let info = actors[actor].info;
        if (info & ALIVE) != 0u {
            let body = body_of(actor, info);
            cell = select(cell, body.cell, places[0].x > places[1].x);
            let centre = vec3f(body.cell - cell) + body.centre;
            // A tilt lifts or sinks the origin, by less than the radius.
            let room = ROOM + f32(is_tilted(placements[body.root].rotation));
            let reach = min(body.radius * room, 1e30) + 1e-6 * abs(centre);
            places = mat2x3f(min(places[0], centre - reach), max(places[1], centre + reach));
            speck_error = max(speck_error, speck_error_of(actor, info, body));
            let velocity = placements[body.root].velocity;
            let follows_ground = (actors[body.root].info & ON_GROUND) != 0u;
            let climb = vec3f(0.0, select(0.0, frame.steepest * length(velocity.xz), follows_ground), 0.0);
            velocities = mat2x3f(min(velocities[0], velocity - climb), max(velocities[1], velocity + climb));
        }
    }
    let is_empty = places[0].x > places[1].x;
    clusters[cluster].cell = cell;
    clusters[cluster].since = short_time(frame.now);
    clusters[cluster].speck_error = speck_error;
    clusters[cluster].low = places[0];
    clusters[cluster].high = places[1];
    clusters[cluster].slowest = select(velocities[0], vec3f(), is_empty);
    clusters[cluster].fastest = select(velocities[1], vec3f(), is_empty);
}

fn age_of(cluster: u32) -> f32 {
    return f32(short_time(frame.now) - clusters[cluster].since) / 1048576.0;
}

struct Box {
    centre: vec3f,
    // Negative for a cluster with no actors.
    half: vec3f,
}

// At present, and relative to a view's eye.
fn box_of(cluster: u32, view: u32) -> Box {
    let low = clusters[cluster].low + clusters[cluster].slowest * age_of(cluster);
    let high = clusters[cluster].high + clusters[cluster].fastest * age_of(cluster);
    let centre = vec3f(clusters[cluster].cell - eyes[view].cell) - eyes[view].offset + (low + high) / 2.0;
    return Box(centre, (high - low) / 2.0 + 1e-6 * abs(centre));
}

fn has_only_specks(cluster: u32, bounds: Box, view: u32) -> bool {
    let depth = eyes[view].depth;
    let error = clusters[cluster].speck_error;
    // An actor is measured from the near side of its rest pose's sphere, which may reach out of the bounds by about its size.
    let nearest = dot(depth, vec4f(bounds.centre, 1.0)) - dot(abs(depth.xyz), bounds.half + 4.0 * error);
    return (eyes[view].splat_pixels > 0.0) & (error * eyes[view].focal * KEPT_WITHIN < eyes[view].speck_tolerance * nearest);
}

fn list_to_settle(cluster: u32, counter: u32) {
    clusters[(frame.actors - 1u) / WORKGROUP - atomicAdd(&dispatches[counter], 1u)].awake_entry = cluster;
}

fn is_in_view(bounds: Box, view: u32) -> bool {
    var inside = bounds.half.x >= 0.0;
    for (var side = 0u; side < 6u; side++) {
        let plane = eyes[view].planes[side];
        inside &= dot(plane, vec4f(bounds.centre, 1.0)) + dot(abs(plane.xyz), bounds.half) >= 0.0;
    }
    return inside;
}

// Lists the clusters whose actors are to be classified or settled. One that has left the views is, once more, to let its palettes go.
@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(global_invocation_id) id: vec3u) {
    let cluster = id.x;
    if cluster * WORKGROUP >= frame.actors {
        return;
    }
    let before = clusters[cluster].flags;
    let is_changed = ((frame.flags & CHANGES) != 0u) & (bits(lane(changes[cluster / 128u], cluster / 32u), cluster % 32u, 1u) != 0u);
    let is_unknown = is_changed | ((frame.flags & REFIT) != 0u) | ((before & FITTED) == 0u);
    // Neighbours come due together, and the others apart.
    let lifetime = 2.0 + f32(id.x / WORKGROUP % 16u) / 8.0;
    let is_loose = any(clusters[cluster].slowest != clusters[cluster].fastest) & (age_of(cluster) > lifetime);
    let has_views = frame.views > 0u;
    if has_views & (is_unknown | is_loose | ((frame.flags & STIRRED) != 0u)) {
        refit(cluster);
    }
    var levels = 0u;
    var is_settled = (frame.flags & (SHARES | COUNTS)) == SHARES;
    for (var view = 0u; view < frame.views; view++) {
        let bounds = box_of(cluster, view);
        if is_in_view(bounds, view) {
            levels |= (SPECKS + 1u) << (4u * view);
            is_settled &= has_only_specks(cluster, bounds, view);
        }
    }
    is_settled &= levels != 0u;
    let inside = !has_views | (levels != 0u);
    let has_one_view = (frame.occluded_view < VIEWS) & (levels == (SPECKS + 1u) << (4u * (frame.occluded_view % VIEWS)));
    // A rider needs its carrier placed in the first phase.
    let is_postponed = is_settled & has_one_view & ((before & SETTLED) != 0u) & !is_unknown & ((frame.flags & CARRIES) == 0u);
    let is_awake = (inside | is_unknown | ((before & INSIDE) != 0u)) & !is_postponed;
    let in_views = select(0u, FITTED, has_views) | select(0u, INSIDE, inside) | select(0u, SETTLED, is_settled);
    let in_time = select(0u, AWAKE, is_awake) | select(0u, WOKEN, (before & AWAKE) == 0u) | select(0u, POSTPONED, is_postponed);
    clusters[cluster].flags = in_views | in_time;
    clusters[cluster].levels = levels;
    atomicStore(&clusters[cluster].busy, 0u);
    if is_awake & is_settled {
        list_to_settle(cluster, 6u);
    } else if is_awake {
        clusters[atomicAdd(&dispatches[0], 1u)].awake_entry = cluster;
    }
}

// Lists the clusters that `classify` found busy.
@compute @workgroup_size(WORKGROUP)
fn list_busy(@builtin(global_invocation_id) id: vec3u) {
    if id.x * WORKGROUP < frame.actors && atomicLoad(&clusters[id.x].busy) != 0u {
        clusters[atomicAdd(&dispatches[3], 1u)].busy_entry = id.x;
    }
}
