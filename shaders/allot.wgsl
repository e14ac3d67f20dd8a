// Hands the palette pool's slots to the actors that are largest on screen, from a histogram and with no sort.
//
// Each kind of character has slots of its own. An actor's score is its bin of the histogram above 8 bits that stand
// for the actor, so that a part of a crowded bin can qualify, and always the same part.

// The tallies start with the owners of palettes at each pace, and then this.
const SEEN_ON_HOST = 4u;
const FIRST_KIND = 8u;
// Each kind then has a histogram, and these.
const BINS = 128u;
const CUTOFF = 128u;
const VACANT = 129u;
const TAKEN = 130u;
const POSED = 131u;
const KIND_TALLIES = 132u;

// Zero at the start of each frame. After the last kind's come those of the lists.
@group(0) @binding(14) var<storage, read_write> tallies: array<atomic<u32>>;
// For each slot: 1 more than the actor that has it, or 0. Beside that, an entry of its kind's list of vacant slots.
@group(0) @binding(15) var<storage, read_write> owners: array<u32>;

fn tally_of(kind: u32) -> u32 {
    return FIRST_KIND + kind * KIND_TALLIES;
}

// Never 0. There are 8 bins to each doubling of size.
fn score_for(actor: u32, info: u32, seen: Seen, has_slot: bool) -> u32 {
    let keeps = has_slot & ((frame.flags & REPEATABLE) == 0u);
    let bonus = select(0.0, 2.0, keeps) + select(16.0, 32.0, seen.by_camera);
    var bin = u32(clamp(8.0 * log2(max(seen.pixels, 1e-3)) + bonus, 1.0, f32(BINS - 3u)));
    // No shared palette can stand in for a ragdoll.
    if SHARING && actors[actor].supplied != 0u && pool[actors[actor].supplied + 1u].y != 0u {
        bin = BINS - 2u;
    }
    return (select(bin, BINS - 1u, (info & WANTED) != 0u) << 8u) | ((actor * 0x2c1b3c6du) >> 24u);
}

// The lowest score that qualifies.
fn find_cutoff(kind: u32) {
    var spare = kinds[kind].slots;
    var cutoff = 0u;
    for (var bin = BINS - 1u; bin > 0u; bin--) {
        let actors = atomicLoad(&tallies[tally_of(kind) + bin]);
        if actors > spare {
            // The share is a guess at a count, so it is only made with many slots to spare, and leaves some.
            let share = select(0u, u32(192.0 * f32(spare) / f32(actors)), spare >= 256u);
            cutoff = ((bin + 1u) << 8u) - share;
            break;
        }
        spare -= actors;
    }
    atomicStore(&tallies[tally_of(kind) + CUTOFF], cutoff);
}

fn qualifies(state: State) -> bool {
    return score_of(state) >= atomicLoad(&tallies[tally_of(kind_of(state.info)) + CUTOFF]);
}

// The last kind whose slots don't start after this one.
fn kind_with_slot(slot: u32) -> u32 {
    var kind = 0u;
    var count = frame.kinds;
    while count > 1u {
        let step = count >> 1u;
        kind += select(0u, step, kinds[kind + step].first_slot <= slot);
        count -= step;
    }
    return kind;
}

fn sweep_slot(slot: u32) {
    let kind = kind_with_slot(slot);
    let first = kinds[kind].first_slot;
    let owner = owners[2u * slot];
    let state = states[max(owner, 1u) - 1u];
    let holds = (owner != 0u) & (state.slot == slot - first + 1u) & (kind_of(state.info) == kind);
    if !(holds & qualifies(state)) {
        owners[2u * slot] = 0u;
        owners[2u * (first + atomicAdd(&tallies[tally_of(kind) + VACANT], 1u)) + 1u] = slot - first + 1u;
    }
}

// The host may have taken the slot away, as well as the sweep.
fn owns_slot(actor: u32, state: State) -> bool {
    let kind = kind_of(state.info);
    return state.slot - 1u < kinds[kind].slots && owners[2u * (kinds[kind].first_slot + state.slot - 1u)] == actor + 1u;
}

// A vacant slot, counted from 1, or 0.
fn take_slot(actor: u32, state: State) -> u32 {
    if !qualifies(state) {
        return 0u;
    }
    let kind = kind_of(state.info);
    let turn = atomicAdd(&tallies[tally_of(kind) + TAKEN], 1u);
    if turn >= atomicLoad(&tallies[tally_of(kind) + VACANT]) {
        return 0u;
    }
    let slot = owners[2u * (kinds[kind].first_slot + turn) + 1u];
    owners[2u * (kinds[kind].first_slot + slot - 1u)] = actor + 1u;
    return slot;
}

// With motion vectors a slot has two sides, and each new pose goes to the other.
fn slot_palette(kind: u32, state: State) -> u32 {
    let index = select(state.slot - 1u, 2u * (state.slot - 1u) + u32((state.rank & SIDE) != 0u), MOTION);
    return kinds[kind].first_entry + index * kinds[kind].entries;
}
