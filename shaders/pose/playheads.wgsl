// Finds where an actor's tracks are at one moment. Its twin is in src/pose/sample.rs.

import package::record::actor::{OWN_TRACKS, SIMPLE};
import package::record::quad::bits;
import package::record::track::{TRACKS, Time, Track, has_settled, phase_at, to_track, weight_at};
import super::bindings::{KindAddresses, TIER, actors, pool, slots};
import super::channel::{Cursor, clip_head, seek};

// A track at this moment.
struct Playhead {
    cursor: Cursor,
    weight: f32,
    // The mask's address in the library or 0, above the track's 4 bits of flags.
    layer: u32,
    // The row that an additive layer may measure from.
    first_row: u32,
}

// The simple tier has two playheads in registers, and never touches the array. A lone track is in both.
var<private> first_playhead: Playhead;
var<private> second_playhead: Playhead;
var<private> playheads: array<Playhead, TRACKS>;
var<private> base_count: u32;
var<private> track_count: u32;
// What the base tracks' weights are multiplied by, and what is then added, so that they sum to 1.
var<private> base_share: vec2f;
// In the simple tier: the second playhead's.
var<private> second_share: f32;

fn track_of(actor: u32, index: u32) -> Track {
    if TIER == SIMPLE || index < OWN_TRACKS {
        return actors[actor].tracks[index];
    }
    let at = actors[actor].more_tracks + 2u * (index - OWN_TRACKS);
    return to_track(pool[at], pool[at + 1u]);
}

// Says whether the tracks have all settled.
fn cue(actor: u32, info: u32, kind: KindAddresses, elapsed: Time) -> bool {
    var settled = true;
    base_count = bits(info, 8u, 4u);
    track_count = base_count + bits(info, 12u, 4u);
    var total = 0.0;
    var index = 0u;
    loop {
        let track = track_of(actor, index);
        let phase = phase_at(track, elapsed);
        let cursor = seek(slots[kind.clips + track.clip], phase);
        settled &= has_settled(track, phase, elapsed);
        var playhead = Playhead(cursor, weight_at(track, elapsed), 0u, clip_head(cursor.clip).rows);
        total += select(0.0, playhead.weight, index < base_count);
        if TIER != SIMPLE {
            playhead.layer = (slots[kind.masks + track.mask] << 4u) | track.flags;
            playheads[index] = playhead;
        } else if index == 0u {
            first_playhead = playhead;
        } else {
            second_playhead = playhead;
        }
        index++;
        if index >= track_count {
            break;
        }
    }
    base_share = select(vec2f(0.0, 1.0 / f32(base_count)), vec2f(1.0 / max(total, 1e-20), 0.0), total > 1e-20);
    if TIER == SIMPLE && base_count == 1u {
        second_playhead = first_playhead;
    }
    second_share = second_playhead.weight * base_share.x + base_share.y;
    return settled;
}
