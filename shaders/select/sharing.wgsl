// Finds the baked palette that is nearest to an actor's pose. src/crowd/residency/shared.rs bakes them.

import package::draw::coverage::scrambled;
import package::record::actor::{OWN_TRACKS, kind_of};
import package::record::frame::frame;
import package::record::quad::bits;
import package::record::track::{ONE, REPLACE, Track, phase_at, since, to_track, weight_at};
import super::bindings::{actors, pool, slots};
import super::body::kinds;

// Each frame has its speck before its palette.
const SPECK_ENTRIES = 2u;

fn track_at(actor: u32, index: u32) -> Track {
    var track = actors[actor].tracks[min(index, OWN_TRACKS - 1u)];
    if index >= OWN_TRACKS {
        let at = actors[actor].more_tracks + 2u * (index - OWN_TRACKS);
        track = to_track(pool[at], pool[at + 1u]);
    }
    return track;
}

// Of a clip slot's three words: the entry where its first shared frame starts, the number of its last, and its sweep.
fn words_of_clip(info: u32, clip: u32) -> u32 {
    return kinds[kind_of(info)].shared_clips + 3u * clip;
}

// Weights that are divided by this each come out heaviest for their own share of the actors, since it is exponentially distributed.
fn handicap(actor: u32, clip: u32) -> f32 {
    return -log2((f32(scrambled(actor + clip * 0x9e3779b9u) >> 22u) + 0.5) / 1024.0);
}

// It is a frame of the heaviest base track, or of the last layer that mostly replaces the whole pose. A speck takes a base
// track by chance, so that a crowd covers about what its blends would.
fn shared_palette(actor: u32, info: u32, is_speck: bool) -> u32 {
    let elapsed = since(frame.now, actors[actor].since);
    let tracks = bits(info, 8u, 4u) + bits(info, 12u, 4u);
    var chosen = Track();
    var heaviest = -1.0;
    var index = 0u;
    loop {
        let track = track_at(actor, index);
        let weight = weight_at(track, elapsed);
        let covers = ((track.flags & REPLACE) != 0u) & (track.mask == 0u) & (weight > 0.5);
        let claim = weight / select(1.0, handicap(actor, track.clip), is_speck);
        if covers | ((index < bits(info, 8u, 4u)) & (claim > heaviest)) {
            chosen = track;
            heaviest = claim;
        }
        index++;
        if index >= tracks {
            break;
        }
    }
    let clip = words_of_clip(info, chosen.clip);
    let nearest = u32(f32(phase_at(chosen, elapsed)) / ONE * f32(slots[clip + 1u]) + 0.5);
    return slots[clip] + nearest * (kinds[kind_of(info)].entries + SPECK_ENTRIES) + SPECK_ENTRIES;
}
