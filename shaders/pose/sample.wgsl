// Samples one joint from an actor's tracks. Its twin is src/pose/sample.rs.

import package::record::actor::SIMPLE;
import package::record::affine::{NO_TURN, Transform, mix_transforms};
import super::bindings::TIER;
import super::channel::{sample_clip, sample_pair};
import super::layers::{Rest, sample_layered};
import super::playheads::{first_playhead, second_playhead, second_share};

// Whether any actor blends two tracks.
override PAIRS = true;
// Whether both are read in one loop. That takes 8 more registers.
override INTERLEAVED = false;

fn sample_tracks(rest: Rest) -> Transform {
    if TIER != SIMPLE {
        return sample_layered(rest);
    }
    let local = Transform(rest.translation, NO_TURN, rest.scale);
    if PAIRS && INTERLEAVED {
        return sample_pair(first_playhead.cursor, second_playhead.cursor, second_share, rest.joint, local);
    }
    let first = sample_clip(first_playhead.cursor, rest.joint, local);
    if PAIRS {
        return mix_transforms(first, sample_clip(second_playhead.cursor, rest.joint, local), second_share);
    }
    return first;
}
