//! Finding actors by where their posed bodies are.
//!
//! A body is a box for each of its bindings. Only the actors whose bounding sphere leaves the answer open are posed.

use glam::{DAffine3, DVec3, Vec2, Vec3};

use crate::asset::Bounds;
use crate::crowd::actors::Actors;
use crate::crowd::actors::twin::to_world;
use crate::crowd::handles::{ActorId, JointId};
use crate::crowd::view::View;
use crate::pose::shape::corners;

/// Where a ray meets an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Who was hit.
    pub actor: ActorId,
    /// The joint whose part of the body was hit.
    pub joint: JointId,
    /// From the ray's origin.
    pub distance: f64,
}

/// The skin around one joint.
struct Piece {
    joint: usize,
    to_world: DAffine3,
    around: Bounds,
}

impl Piece {
    fn corners(&self) -> [DVec3; 8] {
        corners(self.around).map(|corner| self.to_world.transform_point3(corner.into()))
    }

    fn entered_at(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let to_joint = self.to_world.inverse();
        let (origin, direction) = (to_joint.transform_point3(origin), to_joint.transform_vector3(direction));
        let [a, b] = [self.around.min, self.around.max].map(|corner| (corner.as_dvec3() - origin) / direction);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (to_joint.is_finite() && enters <= leaves).then_some(enters)
    }
}

pub(crate) struct Picker<'a>(pub &'a Actors);

impl Picker<'_> {
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, counts: impl Fn(ActorId) -> bool) -> Option<Hit> {
        let direction = direction.as_dvec3().try_normalize().filter(|_| origin.is_finite())?;
        let nearest_possible = |slot: u32| {
            let (centre, radius) = self.sphere(slot);
            let along = (centre - origin).dot(direction);
            (centre.distance(origin + direction * along.max(0.0)) <= radius).then_some((along - radius, slot))
        };
        let mut candidates: Vec<(f64, u32)> = self.present().filter_map(nearest_possible).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best: Option<Hit> = None;
        for (nearest, slot) in candidates.into_iter().filter(|&(_, slot)| counts(self.0.table.id(slot))) {
            if best.is_some_and(|best| best.distance < nearest) {
                break;
            }
            let hits = self.pieces(slot).filter_map(|piece| {
                let joint = JointId { owner: self.0.kind_of(slot).owner, index: piece.joint as u32 };
                Some(Hit { actor: self.0.table.id(slot), joint, distance: piece.entered_at(origin, direction)? })
            });
            best = hits.chain(best).min_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        best
    }

    pub fn actors_in_box(&self, min: DVec3, max: DVec3) -> Vec<ActorId> {
        self.actors_where(|corners| {
            let (low, high) =
                corners.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), &c| (low.min(c), high.max(c)));
            overlap(low.cmple(max).all() && high.cmpge(min).all(), low.cmpge(min).all() && high.cmple(max).all())
        })
    }

    pub fn actors_in_rectangle(&self, view: &View, min: Vec2, max: Vec2) -> Vec<ActorId> {
        self.actors_where(|corners| {
            let clipped = corners.map(|corner| view.clip(corner));
            // How far a corner is inside each of the planes through the eye and the rectangle's edges.
            let depths =
                clipped.map(|c| [c.x - min.x * c.w, c.y - min.y * c.w, max.x * c.w - c.x, max.y * c.w - c.y, c.w]);
            let touches = (0..5).all(|plane| depths.iter().any(|depth| depth[plane] >= 0.0));
            overlap(touches, depths.as_flattened().iter().all(|&depth| depth >= 0.0))
        })
    }

    /// `test` says how a region meets the box with these corners.
    fn actors_where(&self, test: impl Fn([DVec3; 8]) -> Overlap) -> Vec<ActorId> {
        let cube = corners(Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let is_in = |&slot: &u32| {
            let (centre, radius) = self.sphere(slot);
            let rough =
                if radius.is_finite() { test(cube.map(|c| centre + c.as_dvec3() * radius)) } else { Overlap::Partly };
            match rough {
                Overlap::Partly => self.pieces(slot).any(|piece| test(piece.corners()) != Overlap::None),
                certain => certain == Overlap::Wholly,
            }
        };
        self.present().filter(is_in).map(|slot| self.0.table.id(slot)).collect()
    }

    fn present(&self) -> impl Iterator<Item = u32> {
        self.0.table.live().filter(|&slot| self.0.table.is_visible(slot) && !self.0.buffered.is_absent(slot))
    }

    /// Around any pose that an actor can be in. A rider is within the sphere of the actor at the bottom.
    fn sphere(&self, slot: u32) -> (DVec3, f64) {
        let slot = self.0.table.carriers_from(slot).last().unwrap_or(slot);
        (to_world(&self.0.twin().instance(slot)).translation, self.0.radius_of(slot).into())
    }

    fn pieces(&self, slot: u32) -> impl Iterator<Item = Piece> {
        let (kind, twin) = (self.0.kind_of(slot), self.0.twin());
        let (placed, actor) = (twin.placed(slot), to_world(&twin.instance(slot)));
        kind.character.bindings.iter().zip(&kind.shape.boxes).filter_map(move |(binding, around)| {
            let joint = binding.joint;
            Some(Piece { joint, to_world: actor * placed[joint].as_daffine3(), around: (*around)? })
        })
    }
}

#[derive(PartialEq)]
enum Overlap {
    None,
    Partly,
    Wholly,
}

fn overlap(touches: bool, contained: bool) -> Overlap {
    match (touches, contained) {
        (false, _) => Overlap::None,
        (true, false) => Overlap::Partly,
        (true, true) => Overlap::Wholly,
    }
}
