//! Finding actors by where their posed bodies are.
//!
//! A body is a box for each joint of each part that it shows. An index finds the actors whose bounds a query meets,
//! and those are posed only where that leaves the answer open.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::body::search_body;
use super::index::LazyIndex;
use super::ray::Ray;
use super::region::Region;
use super::tree::Node;
use crate::crowd::actors::Actors;
use crate::crowd::actors::twin::to_world;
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
        let visit = |slot: u32, corners| {
            if ray.may_enter_cylinder(corners) && counts(actors.table.id(slot)) {
                let mut probe = ray.probe(&to_world(&actors.twin().instance(slot)), limit);
                search_body(actors, slot, &mut probe);
                let nearest = probe.nearest.map(|(distance, joint)| (distance, slot, joint));
                if let Some(hit) = nearest.filter(|&hit| best.is_none_or(|best| hit < best)) {
                    (best, limit) = (Some(hit), hit.0);
                }
            }
            limit
        };
        self.index.search(actors, |origin| ray.meeting(origin), visit);
        best.map(|(distance, slot, index)| Hit {
            actor: actors.table.id(slot),
            joint: JointId { owner: actors.kind_of(slot).owner, index },
            distance,
        })
    }

    pub fn actors_in_box(&self, min: DVec3, max: DVec3) -> Vec<ActorId> {
        let region = Region::of_box(min, max);
        self.actors_in(&region, |origin| region.meeting(origin))
    }

    pub fn actors_in_rectangle(&self, view: &View, min: Vec2, max: Vec2) -> Vec<ActorId> {
        let region = Region::of_rectangle(view, min, max);
        self.actors_in(&region, |origin| region.meeting(origin))
    }

    /// In the order of their slots.
    fn actors_in<const N: usize, Meet: Fn(&Node) -> (u32, Vec4)>(
        &self,
        region: &Region<N>,
        meeting: impl FnOnce(DVec3) -> Meet,
    ) -> Vec<ActorId> {
        let (actors, mut found) = (self.actors, Vec::new());
        self.index.search(actors, meeting, |slot, [low, high]| {
            let is_in = match region.holds_box(low, high) {
                true => self.shows_a_part(slot),
                false => search_body(actors, slot, &mut region.probe(&to_world(&actors.twin().instance(slot)))),
            };
            found.extend(is_in.then(|| actors.table.id(slot)));
            f64::INFINITY
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    fn shows_a_part(&self, slot: u32) -> bool {
        let appearances = &self.actors.table.appearances;
        self.actors.kind_of(slot).shape.hull.pieces.iter().flatten().any(|piece| !appearances.hides(slot, piece.part))
    }
}
