//! The room that a kind's body takes once a clip has come to rest, by which a tilted actor finds the slope under it.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::asset::{Bounds, Transform};
use crate::bake::Baked;
use crate::pose::channel::{sample_clip, seek};
use crate::pose::shape::corners;
use crate::pose::track::{LOOP, Track};

/// Boxes in model space, by clip slot and by the phase's top four bits. Each is worked out when it is first needed.
#[derive(Default)]
pub(crate) struct Footprints(Mutex<HashMap<(u32, u32), Bounds>>);

impl Footprints {
    /// Around the pose in which a track stops, or for one that loops, starts.
    pub fn of(&self, baked: &Baked, track: &Track) -> Bounds {
        let step = match track.rate {
            0.0 => track.phase >> 28,
            rate if rate > 0.0 && track.flags & LOOP == 0 => 15,
            _ => 0,
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry((track.clip, step)).or_insert_with(|| around(baked, track.clip, step * 0x1111_1111))
    }
}

/// Props are left out, unless there is nothing else.
fn around(Baked { character, shape, clips, mesh, .. }: &Baked, clip: u32, phase: u32) -> Bounds {
    let (skeleton, cursor) = (&character.skeleton, seek(&clips[clip as usize], phase));
    let pose: Vec<Transform> =
        (0..).zip(&skeleton.joints).map(|(index, it)| sample_clip(&cursor, index, &it.rest)).collect();
    let placed = skeleton.to_model_space(&pose);
    let points = |with_props: bool| {
        let pieces = placed.iter().zip(&shape.hull.pieces).flat_map(|(at, all)| all.iter().map(move |it| (at, it)));
        let counted = pieces.filter(move |(_, piece)| with_props || !mesh.props[piece.part]);
        counted.flat_map(|(at, piece)| corners(piece.around).map(|corner| at.transform_point3(corner)))
    };
    Bounds::around(points(false)).or_else(|| Bounds::around(points(true))).unwrap_or_default()
}
