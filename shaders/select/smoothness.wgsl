// Poses an actor more often than its size alone asks, where the jump at each tick would show.

import package::record::actor::kind_of;
import package::record::frame::frame;
import package::record::quad::bits;
import package::record::state::{UNTICKED, last_tick, rate_of};
import package::record::track::{has_settled, phase_at, seconds, since};
import super::bindings::{actors, slots};
import super::body::kinds;
import super::sharing::{track_at, words_of_clip};

// Of an actor's size: how far a whole fade may move its skin, and how far its goals and a supplied pose may in a second.
const FADE_SWEEP = 0.3;
const GOAL_SPEED = 0.3;
const SUPPLIED_SPEED = 2.0;

// Of its skin's fastest point, in its sizes a second. It is taken at the last tick of a pace, so that a clip's end isn't missed.
fn pose_speed(actor: u32, info: u32, pace: u32) -> f32 {
    let elapsed = since(last_tick(actor, rate_of(pace << 16u)), actors[actor].since);
    let size = max(kinds[kind_of(info)].size, 1e-12);
    var speed = select(0.0, GOAL_SPEED, actors[actor].goals != 0u) + select(0.0, SUPPLIED_SPEED, actors[actor].supplied != 0u);
    for (var index = 0u; index < bits(info, 8u, 4u) + bits(info, 12u, 4u); index++) {
        let track = track_at(actor, index);
        let is_fading = seconds(elapsed) < track.fade;
        let weight = select(track.goal, max(track.weight, track.goal), is_fading);
        let playing = weight * abs(track.rate) * bitcast<f32>(slots[words_of_clip(info, track.clip) + 2u]) / size;
        let fading = select(0.0, FADE_SWEEP * abs(track.goal - track.weight) / max(track.fade, 1e-3), is_fading);
        speed += select(playing + fading, 0.0, has_settled(track, phase_at(track, elapsed), elapsed));
    }
    return speed;
}

// The bits of a State's rank for a pace that is no slower than the one given. `pixels` is the actor's size.
fn smooth_pace(actor: u32, info: u32, pixels: f32, pace: u32) -> u32 {
    let needed = min(pose_speed(actor, info, pace), 1e6) * min(pixels, 1e6) * frame.ticks_a_pixel;
    let suffices = (vec4f(frame.rates) >= vec4f(needed)) | (frame.rates == vec4u(0u));
    let paces = select(vec4u(), vec4u(1u, 2u, 3u, 4u), suffices & (vec4u(0u, 1u, 2u, 3u) <= vec4u(pace)));
    let slowest = max(max(paces.x, paces.y), max(paces.z, paces.w));
    return select((slowest - 1u) << 16u, UNTICKED, slowest == 0u);
}
