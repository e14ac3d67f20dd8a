// What the pose pass binds, and which tier it is built for.

import package::record::actor::{Actor, Instance, RIGGED};
import package::record::affine::Affine;
import package::record::state::State;

// What the actors of this build's lists use. The code of higher tiers is compiled out.
override TIER = RIGGED;
// Whether a goal's chain and the first places of the FK stack are kept where they can be registers.
override IN_REGISTERS = false;

// Where a kind's rig is in the library, and where the slots of its clips and its masks start.
struct KindAddresses {
    rig: u32,
    clips: u32,
    masks: u32,
}

// Which list this dispatch works through, in x.
@group(0) @binding(3) var<uniform> dispatch: vec4u;
@group(0) @binding(4) var<storage> actors: array<Actor>;
// A KindAddresses for each kind, and then the library address of each clip and mask.
@group(0) @binding(5) var<storage> slots: array<u32>;
@group(0) @binding(6) var<storage> lists: array<u32>;
@group(0) @binding(7) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(8) var<storage, read_write> pool: array<vec4u>;
@group(0) @binding(9) var<storage, read_write> palettes: array<Affine>;
@group(0) @binding(10) var<storage, read_write> states: array<State>;
@group(0) @binding(11) var<storage, read_write> previous: array<Instance>;

fn addresses_of(kind: u32) -> KindAddresses {
    return KindAddresses(slots[3u * kind], slots[3u * kind + 1u], slots[3u * kind + 2u]);
}

fn pool_floats(at: u32) -> vec4f {
    return bitcast<vec4f>(pool[at]);
}
