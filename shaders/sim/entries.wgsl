// The simulation's entry points. One thread takes one walker. Their twins are in src/sim/step/mod.rs.

import super::ground::{ground_at, way_at};
import super::itinerary::{bid, bids_for, claims, intend, progress};
import super::neighbours::{Body, bodies, body_of, bucket_of, place_of};
import super::record::{LEAVE, NONE, STEP, heads, is_present, legs, walker, walkers, world};
import super::stride::take_stride;

const WORKGROUP = 64u;
const ABSENT = 0xffffffffu;

struct PlacementEntry {
    position: vec3f,
    gesture: u32,
    velocity: vec3f,
    facing: u32,
}

struct Found {
    entry: PlacementEntry,
    @size(16) walker: u32,
}

struct Findings {
    @size(48) count: atomic<u32>,
    found: array<Found>,
}

@group(0) @binding(8) var<storage, read_write> entries: array<PlacementEntry>;
// Its centre and its radius.
@group(0) @binding(9) var<uniform> sphere: vec4f;
@group(0) @binding(10) var<storage, read_write> findings: Findings;

fn is_due() -> bool {
    return is_present() || (walker.timer == 0u && legs[walker.leg].action != LEAVE);
}

// Puts a walker into its bucket, and makes its bids.
@compute @workgroup_size(WORKGROUP)
fn show(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= world.walkers {
        return;
    }
    walker = walkers[id.x];
    var body = Body();
    if is_due() {
        let claimed = claims(legs[walker.leg]);
        if claimed.x != NONE {
            atomicMax(&heads[bids_for(claimed.x)], bid(id.x, true));
        }
        if claimed.y != NONE {
            atomicMax(&heads[bids_for(claimed.y)], bid(id.x, false));
        }
        body = body_of(atomicExchange(&heads[bucket_of(place_of(walker.position.xz))], id.x + 1u));
    }
    bodies[id.x] = body;
}

@compute @workgroup_size(WORKGROUP)
fn step_walker(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= world.walkers {
        return;
    }
    walker = walkers[id.x];
    if is_due() {
        let ground = ground_at(walker.position);
        if is_present() {
            progress(id.x, legs[walker.leg], way_at(legs[walker.leg].ways, ground));
        }
        let leg = legs[walker.leg];
        if leg.action == LEAVE {
            walker.passages++;
            walker.leg = leg.next;
            walker.position = walker.home;
        } else {
            take_stride(id.x, ground, intend(id.x, leg, ground));
        }
    } else {
        walker.timer = max(walker.timer, 1u) - 1u;
    }
    // What a step never changes isn't stored again.
    let stored = &walkers[id.x];
    stored.position = walker.position;
    stored.speed = walker.speed;
    stored.direction = walker.direction;
    stored.heading = walker.heading;
    stored.leg = walker.leg;
    stored.stage = walker.stage;
    stored.timer = walker.timer;
    stored.spot = walker.spot;
    stored.dice = walker.dice;
    stored.moved = walker.moved;
    stored.passages = walker.passages;
    stored.facing = walker.facing;
    stored.stalled = walker.stalled;
    stored.gesture = walker.gesture;
}

@compute @workgroup_size(WORKGROUP)
fn publish(@builtin(global_invocation_id) id: vec3u) {
    if id.x < world.walkers {
        walker = walkers[id.x];
        let position = (walker.position - walker.moved * world.early) * world.scale;
        let gesture = select(ABSENT, walker.gesture, is_present());
        entries[id.x] = PlacementEntry(position, gesture, walker.moved * (world.scale / STEP), pack2x16snorm(walker.facing));
    }
}

// Lists the entries that are in the sphere, in any order.
@compute @workgroup_size(WORKGROUP)
fn find(@builtin(global_invocation_id) id: vec3u) {
    if id.x < world.walkers && entries[id.x].gesture != ABSENT && distance(entries[id.x].position, sphere.xyz) <= sphere.w {
        let turn = atomicAdd(&findings.count, 1u);
        if turn < arrayLength(&findings.found) {
            findings.found[turn] = Found(entries[id.x], id.x + 1u);
        }
    }
}
