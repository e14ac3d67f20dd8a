//! Asking where actors and their joints are, of the CPU twin or of the GPU.

use glam::{Affine3A, DAffine3, DVec3, Vec2, Vec3};

use crate::asset::Transform;
use crate::crowd::Crowd;
use crate::crowd::actors::twin::to_world;
use crate::crowd::handles::{ActorId, JointId};
use crate::crowd::query::pick::Picker;
use crate::crowd::query::{Hit, Work, work};
use crate::crowd::view::View;
use crate::error::CrowdError;
use crate::gpu::readback::Readback;

impl Crowd {
    /// From an actor's model space to world space at the last update, with the ground and any carrier counted in.
    pub fn transform(&self, actor: ActorId) -> Result<DAffine3, CrowdError> {
        Ok(to_world(&self.actors.twin().instance(self.actors.table.find(actor)?)))
    }

    /// From a joint's space to world space at the last update. It is computed now, on the CPU.
    pub fn joint_transform(&self, actor: ActorId, joint: JointId) -> Result<DAffine3, CrowdError> {
        let (slot, joint) = self.actors.find_joint(actor, joint)?;
        let locals = self.actors.twin().locals(slot, self.actors.kind_of(slot).character.skeleton.lineage(joint));
        let model = locals.iter().fold(Affine3A::IDENTITY, |below, local| local.to_affine() * below);
        Ok(self.transform(actor)? * model.as_daffine3())
    }

    /// An actor's pose at the last update: each joint of its skeleton, in its parent's space.
    ///
    /// [`Skeleton::to_model_space`](crate::asset::Skeleton::to_model_space) and [`Self::transform`] lead on from there.
    pub fn pose(&self, actor: ActorId) -> Result<Vec<Transform>, CrowdError> {
        let slot = self.actors.table.find(actor)?;
        Ok(self.actors.twin().locals(slot, 0..self.actors.kind_of(slot).character.skeleton.joints.len()))
    }

    /// The palette that the CPU twin gives an actor at the last update, to compare with [`Self::read_palette`].
    pub fn palette(&self, actor: ActorId) -> Result<Vec<Affine3A>, CrowdError> {
        Ok(self.actors.twin().palette(self.actors.table.find(actor)?).into_iter().map(Affine3A::from).collect())
    }

    /// The nearest actor along a ray that `counts` accepts, as they all were at the last update.
    ///
    /// A ray that starts inside a body hits it at a distance of 0, so leave out whoever shoots. Hidden parts are never hit.
    ///
    /// The first query after an update builds an index of all actors, which the later ones share.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, counts: impl Fn(ActorId) -> bool) -> Option<Hit> {
        self.picker().cast_ray(origin, direction, counts)
    }

    /// The actors that were at least partly in a box at the last update.
    pub fn actors_in_box(&self, min: DVec3, max: DVec3) -> Vec<ActorId> {
        self.picker().actors_in_box(min, max)
    }

    /// The actors that were at least partly in a rectangle of a view, in the terms of [`View::project`].
    pub fn actors_in_rectangle(&self, view: &View, min: Vec2, max: Vec2) -> Vec<ActorId> {
        self.picker().actors_in_rectangle(view, min, max)
    }

    fn picker(&self) -> Picker<'_> {
        Picker { actors: &self.actors, index: &self.index }
    }

    /// Reads some joints back, each as its transform to world space.
    ///
    /// The first request for a joint gives it an entry in the palette of every actor of its kind.
    pub fn read_joints(&mut self, joints: &[(ActorId, JointId)]) -> Result<Readback<Vec<DAffine3>>, CrowdError> {
        self.requests.joints(&mut self.actors, joints)
    }

    /// Reads an actor's palette back: the matrices, in model space, that its vertices are skinned with.
    pub fn read_palette(&mut self, actor: ActorId) -> Readback<Vec<Affine3A>> {
        self.requests.palette(actor)
    }

    /// Reads an actor's vertices back, in model space and mesh after mesh, from the vertex stage's own skinning.
    pub fn read_vertices(&mut self, actor: ActorId) -> Readback<Vec<Vec3>> {
        self.requests.vertices(actor)
    }

    /// Counts the work of the next update, with its [second phase](Self::reveal). It reads back a few kilobytes, however large the crowd is.
    pub fn read_work(&mut self) -> Readback<Work> {
        self.requests.add_count(work::count)
    }

    /// The actors' slots in each draw list of the next update. One whose ends are out of bounds is empty.
    pub(crate) fn read_lists(&mut self) -> Readback<Vec<Vec<u32>>> {
        self.requests.add_count(|_, lists| work::lists(lists))
    }
}
