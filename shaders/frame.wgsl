// What holds for the whole crowd in one update.

struct Frame {
    now: Time,
    // Slots, live or not.
    actors: u32,
    views: u32,
    lists: u32,
    commands: u32,
    @align(16) ground: GroundPlace,
}

@group(0) @binding(0) var<uniform> frame: Frame;
