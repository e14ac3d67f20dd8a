//! Asks the CPU twin about an actor. Answers are for the time of the last update, and need no GPU.

use glam::{Affine3A, DAffine3, DVec3};

use super::Actors;
use super::table::ActorTable;
use crate::asset::Transform;
use crate::crowd::handles::{ActorId, JointId};
use crate::crowd::kinds::Kind;
use crate::error::CrowdError;
use crate::pose::affine::{Affine, compose};
use crate::pose::ground::Field;
use crate::pose::inputs::PoseInputs;
use crate::pose::place::{place, place_origin};
use crate::pose::record::Instance;
use crate::pose::track::Time;
use crate::pose::walk::{Posing, pose_actor};

/// The host's copy of all that the passes read.
#[derive(Clone, Copy)]
pub(crate) struct Twin<'a> {
    kinds: &'a [Kind],
    table: &'a ActorTable,
    field: &'a Field,
    now: Time,
}

impl<'a> Twin<'a> {
    pub fn kind(self, slot: u32) -> &'a Kind {
        &self.kinds[self.table.kind_index(slot)]
    }

    /// What `classify` and `ride` write, but for where the palette is.
    pub fn instance(self, slot: u32) -> Instance {
        let (record, placement) = (&self.table.records[slot as usize], &self.table.placements[slot as usize]);
        let to_cell = place(placement, record.info, self.now, self.field);
        let own = Instance { to_cell, cell: placement.cell, palette: 0 };
        let Some([carrier, entry, ..]) = self.table.seat_of(slot) else { return own };
        let below = self.instance(carrier);
        let socket = compose(&below.to_cell, &self.palette(carrier)[entry as usize]);
        Instance { to_cell: compose(&socket, &to_cell), cell: below.cell, ..own }
    }

    /// Of the origin of an actor that rides on nothing.
    pub fn position(self, slot: u32) -> DVec3 {
        let (info, placement) = (self.table.records[slot as usize].info, &self.table.placements[slot as usize]);
        placement.cell.as_dvec3() + place_origin(placement, info, self.now, self.field).as_dvec3()
    }

    pub fn inputs(self, slot: u32) -> PoseInputs<'a> {
        let actor = &self.table.records[slot as usize];
        // Only goals care where the actor is.
        let instance = if actor.goals == 0 { bytemuck::Zeroable::zeroed() } else { self.instance(slot) };
        let (kind, pool) = (self.kind(slot).blocks(), &self.table.pool.quads);
        PoseInputs { now: self.now, actor, instance, kind, pool, field: self.field }
    }

    pub fn pose(self, slot: u32, palette: &mut [Affine]) {
        pose_actor(&self.inputs(slot), palette);
    }

    pub fn palette(self, slot: u32) -> Vec<Affine> {
        let mut palette = vec![bytemuck::Zeroable::zeroed(); self.kind(slot).rig.palette_len()];
        self.pose(slot, &mut palette);
        palette
    }

    /// The local transforms of some joints.
    pub fn locals(self, slot: u32, joints: impl Iterator<Item = usize>) -> Vec<Transform> {
        let inputs = self.inputs(slot);
        let posing = Posing::new(&inputs);
        let trunk = posing.trunk();
        joints.map(|joint| posing.local_pose(trunk.as_ref(), joint as u32, &posing.step_of(joint as u32))).collect()
    }
}

/// From an actor's model space to world space.
pub(crate) fn to_world(instance: &Instance) -> DAffine3 {
    DAffine3::from_translation(instance.cell.as_dvec3()) * Affine3A::from(instance.to_cell).as_daffine3()
}

impl Actors {
    pub(crate) fn twin(&self) -> Twin<'_> {
        Twin { kinds: &self.kinds, table: &self.table, field: &self.field, now: self.now }
    }

    /// The slot of an actor, and the index of a joint that it has.
    pub(crate) fn find_joint(&self, actor: ActorId, joint: JointId) -> Result<(u32, usize), CrowdError> {
        let slot = self.table.find(actor)?;
        CrowdError::check_handle(self.kind_of(slot).owner == joint.owner, "joint").map(|()| (slot, joint.index()))
    }
}
