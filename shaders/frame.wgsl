// What holds for the whole crowd in one update.

// No pose of an earlier frame may be kept.
const RESET = 1u;
// The frame is to be the same whatever frames came before it.
const REPEATABLE = 2u;

struct Frame {
    now: Time,
    // The last update's time.
    before: Time,
    // Slots of the roster, live or not.
    actors: u32,
    kinds: u32,
    lists: u32,
    commands: u32,
    // Of the palette pool.
    slots: u32,
    @size(12) flags: u32,
    // Ticks a second at each pace. 0 is every update.
    rates: vec4u,
    // The sizes in pixels below which the slower paces start. The last is 0.
    steps: vec4f,
    ground: GroundPlace,
}

@group(0) @binding(0) var<uniform> frame: Frame;
