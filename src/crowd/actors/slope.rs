//! Works out the ground that a tilted actor covers.

use glam::{Vec2, Vec3Swizzles};

use super::Actors;
use super::placement::Placement;
use crate::asset::Bounds;
use crate::pose::quad::Quad;
use crate::pose::shape::corners;
use crate::pose::tilt::{Tilt, heading_of};
use crate::pose::track::{LAYER, Track};

impl Actors {
    /// The `rotation` of its GPU placement. The footprint is that of the base clip that it is fading to.
    pub(super) fn tilted_rotation(&self, slot: u32, placement: &Placement) -> Quad {
        let (kind, base) = (self.kind_of(slot), self.table.tracks(slot).filter(|track| track.flags & LAYER == 0));
        let body = kind.footprints.of(kind, &base.max_by(|a, b| a.goal.total_cmp(&b.goal)).unwrap_or(Track::REST));
        let ahead = heading_of(placement.rotation);
        let on_ground = corners(body).map(|corner| {
            let turned = (placement.rotation * corner * placement.scale).xz();
            Vec2::new(turned.perp_dot(ahead), turned.dot(ahead)).extend(0.0)
        });
        let covered = Bounds::around(on_ground).unwrap_or_default();
        let (centre, half) = (covered.centre().xy(), covered.extent().xy() / 2.0);
        Tilt { centre, half, weight: placement.tilt, rate: placement.tilt_rate }.pack(placement.rotation)
    }
}
