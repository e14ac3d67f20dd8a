//! The room that an actor may take at the last update, found without posing it.

use glam::{DVec3, Vec3Swizzles};

use crate::crowd::actors::Actors;
use crate::crowd::extents::Extent;
use crate::pose::record::{base_tracks_of, time_of};
use crate::pose::tilt::{is_tilted, rotation_of};
use crate::pose::track::weight_at;

/// As a share of a character's size. A kind's reach is that of its source clips, from which the baked ones stray by 0.2%.
pub(super) const SLACK: f32 = 0.01;

/// An upright one, around an actor. All its numbers are finite.
#[derive(Clone, Copy)]
pub(super) struct Cylinder {
    pub centre: DVec3,
    pub radius: f32,
    pub half_height: f32,
    pub slot: u32,
}

impl Cylinder {
    /// The lowest and the highest corner of its box.
    #[inline]
    pub fn corners(&self) -> (DVec3, DVec3) {
        let half = DVec3::new(self.radius.into(), self.half_height.into(), self.radius.into());
        (self.centre - half, self.centre + half)
    }
}

pub(super) struct Bounder<'a> {
    actors: &'a Actors,
    /// Those that it has looked up, by kind and clip slot.
    extents: Vec<Vec<Option<Option<Extent>>>>,
}

impl<'a> Bounder<'a> {
    pub fn new(actors: &'a Actors) -> Self {
        Self { actors, extents: Vec::new() }
    }

    /// `None` if the slot shows nobody, or a velocity has taken it to infinity.
    pub fn around(&mut self, slot: u32) -> Option<Cylinder> {
        let (actors, table) = (self.actors, &self.actors.table);
        if !table.is_visible(slot) {
            return None;
        }
        // A rider is within the bounds of the actor at the bottom.
        let rides = table.states[slot as usize].depth > 0;
        let root = if rides { table.carriers_from(slot).last()? } else { slot };
        let (origin, placement) = (actors.twin().position(root), &table.placements[root as usize]);
        let sphere = |radius: f32| (origin, radius, radius);
        let (centre, radius, half_height) = match if rides { None } else { self.extent_of(slot) } {
            _ if actors.moves.seated.contains(&slot) => sphere(f32::INFINITY),
            None => sphere(actors.radius_of(root)),
            Some(Extent { radius, low, high }) => {
                let [radius, low, high] = [radius * placement.scale, low * placement.scale, high * placement.scale];
                if is_tilted(placement.rotation) || rotation_of(placement.rotation).xyz().xz().length() > 1e-4 {
                    sphere(radius.hypot(high.max(-low)))
                } else {
                    (origin + DVec3::Y * f64::from(low.midpoint(high)), radius, (high - low) / 2.0)
                }
            }
        };
        let widened = |length: f32| (length * (1.0 + 2.0 * SLACK)).min(1e30);
        centre.is_finite().then_some(Cylinder {
            centre,
            radius: widened(radius),
            half_height: widened(half_height),
            slot,
        })
    }

    /// `None` unless all of its pose is one clip's.
    fn extent_of(&mut self, slot: u32) -> Option<Extent> {
        let (actors, record) = (self.actors, &self.actors.table.records[slot as usize]);
        if record.goals != 0 || record.supplied != 0 {
            return None;
        }
        let (elapsed, base, mut only) = (actors.now.since(time_of(record.since)), base_tracks_of(record.info), None);
        for (index, track) in (0..).zip(actors.table.tracks(slot)) {
            // Base weights that are all but 0 count alike.
            let weight = weight_at(&track, elapsed);
            if weight != 0.0 && (index >= base || weight < 1e-10 || only.replace(track.clip).is_some()) {
                return None;
            }
        }
        let (clip, index) = (only?, actors.table.kind_index(slot));
        let kind = &actors.kinds[index];
        self.extents.resize(actors.kinds.len(), Vec::new());
        self.extents[index].resize(kind.clips.len(), None);
        *self.extents[index][clip as usize].get_or_insert_with(|| kind.extents.of(kind, &kind.reach, clip))
    }
}
