//! Finding actors by where their posed bodies are.
//!
//! A body is a box for each joint of each part that it shows. An index finds the actors whose bounds a query meets,
//! and those are posed only where that leaves the answer open.

use glam::{DVec3, Vec2, Vec3};

use super::index::{Candidate, LazyIndex};
use super::ray::Ray;
use super::region::Region;
use crate::crowd::actors::Actors;
use crate::crowd::handles::{ActorId, JointId};
use crate::crowd::view::View;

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

pub(crate) struct Picker<'a> {
    pub actors: &'a Actors,
    pub index: &'a LazyIndex,
}

impl Picker<'_> {
    /// Of two at one distance, it gives the one in the lower slot.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, counts: impl Fn(ActorId) -> bool) -> Option<Hit> {
        let (actors, ray) = (self.actors, Ray::new(origin, direction.as_dvec3())?);
        let (mut best, mut limit) = (None, f64::INFINITY);
        let visit = |candidate: Candidate| {
            let slot = candidate.cylinder.slot;
            if ray.may_enter(&candidate.cylinder, limit) && actors.is_present(slot) && counts(actors.table.id(slot)) {
                let nearest = candidate.with_body(actors, |body| {
                    let mut probe = ray.probe(&body.to_world, limit);
                    body.search(actors, &mut probe);
                    probe.nearest.map(|(distance, joint)| (distance, slot, joint))
                });
                if let Some(hit) = nearest.filter(|&hit| best.is_none_or(|best| hit < best)) {
                    (best, limit) = (Some(hit), hit.0);
                }
            }
            limit
        };
        self.index.get(actors).search(actors, |low, high| ray.enters_box(low, high), visit);
        best.map(|(distance, slot, index)| Hit {
            actor: actors.table.id(slot),
            joint: JointId { owner: actors.kind_of(slot).owner, index },
            distance,
        })
    }

    pub fn actors_in_box(&self, min: DVec3, max: DVec3) -> Vec<ActorId> {
        self.actors_in(&Region::of_box(min, max))
    }

    pub fn actors_in_rectangle(&self, view: &View, min: Vec2, max: Vec2) -> Vec<ActorId> {
        self.actors_in(&Region::of_rectangle(view, min, max))
    }

    /// In the order of their slots.
    fn actors_in<const N: usize>(&self, region: &Region<N>) -> Vec<ActorId> {
        let (actors, mut found) = (self.actors, Vec::new());
        let visit = |candidate: Candidate| {
            let ((low, high), slot) = (candidate.cylinder.corners(), candidate.cylinder.slot);
            if region.touches_box(low, high) && actors.is_present(slot) {
                let is_in = match region.holds_box(low, high) {
                    true => self.shows_a_part(slot),
                    false => candidate.with_body(actors, |body| body.search(actors, &mut region.probe(&body.to_world))),
                };
                found.extend(is_in.then(|| actors.table.id(slot)));
            }
            f64::INFINITY
        };
        self.index.get(actors).search(actors, |low, high| region.touches_box(low, high).then_some(0.0), visit);
        found.sort_unstable();
        found.dedup();
        found
    }

    fn shows_a_part(&self, slot: u32) -> bool {
        let appearances = &self.actors.table.appearances;
        self.actors.kind_of(slot).shape.hull.pieces.iter().flatten().any(|piece| !appearances.hides(slot, piece.part))
    }
}
