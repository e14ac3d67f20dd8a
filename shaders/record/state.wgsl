// What the GPU remembers of an actor from one frame to the next, and when it is posed.

import super::frame::frame;
import super::quad::{bits, lane};
import super::track::{Time, multiply_high, since};

// Whether the last frame's placements and palettes are kept.
override MOTION = true;

struct State {
    // The record's, in that frame.
    info: u32,
    // Among its kind's slots of the palette pool, from 1. With 0 it has none.
    slot: u32,
    // 4 bits for each view: 0, or 1 more than its draw list among its kind's.
    levels: u32,
    // 16 bits: its score, which is 0 if nothing sees it. 2 bits: its pace. Then the flags below.
    rank: u32,
}

// Its record has changed since it was posed.
const CHANGED = 0x40000u;
// Its pose won't change until its record does.
const STILL = 0x80000u;
// Which half of its slot has its palette.
const SIDE = 0x100000u;
// It had no place in the last frame.
const FRESH = 0x200000u;
// It is to be posed in this frame.
const DUE = 0x400000u;
// It is one speck in every view that sees it, and so shares a palette.
const SPECK = 0x800000u;
// The view with occlusion draws it in the second phase, if at all.
const HELD = 0x1000000u;
// It isn't posed or put on its carrier until that phase shows it.
const DEFERRED = 0x2000000u;
// That phase has found it hidden.
const HIDDEN_NOW = 0x4000000u;
// Its slot doesn't have its pose of the last frame.
const OWED = 0x8000000u;
// No pace is fast enough for it, so it is posed in every frame.
const UNTICKED = 0x10000000u;
// The bits that say when it is posed.
const TIMING = 0x10030000u;

fn score_of(state: State) -> u32 {
    return state.rank & 0xffffu;
}

// Which of the frame's rates it ticks at.
fn pace_of(state: State) -> u32 {
    return bits(state.rank, 16u, 2u);
}

// Ticks a second, for the bits of a rank. 0 is every frame.
fn rate_of(rank: u32) -> u32 {
    return select(lane(frame.rates, rank >> 16u), 0u, (rank & UNTICKED) != 0u);
}

// How far an actor is from one tick to the next. Rates are whole numbers, so whole seconds drop out.
fn tick_phase(actor: u32, rate: u32, time: Time) -> u32 {
    return time.x * rate + actor * 0x9e3779b9u;
}

// Since the last frame. A rate of 0 ticks in every frame.
fn has_ticked(actor: u32, rate: u32) -> bool {
    let step = since(frame.now, frame.before);
    let long = (step.y != 0u) | (multiply_high(step.x, rate) != 0u);
    return (rate == 0u) | long | (tick_phase(actor, rate, frame.now) < tick_phase(actor, rate, frame.before));
}

// It is exactly the same in every frame until the next tick.
fn last_tick(actor: u32, rate: u32) -> Time {
    return since(frame.now, Time(select(tick_phase(actor, rate, frame.now) / max(rate, 1u), 0u, rate == 0u), 0u));
}
