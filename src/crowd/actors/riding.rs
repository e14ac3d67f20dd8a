//! Actors that are carried by another's joint: props in a hand, and riders on a mount.

use super::Actors;
use super::actor_mut::ActorMut;
use super::placement::Placement;
use super::twin::to_world;
use crate::crowd::handles::{ActorId, JointId};
use crate::crowd::limits;
use crate::error::CrowdError;

impl ActorMut<'_> {
    /// Has another actor's joint carry it, with a placement in that joint's space.
    ///
    /// A prop is an actor like any other, so all props of one kind are drawn together. That space has the joint's axes
    /// and the carrier's scale: on a carrier at a scale of 0.01, a rider keeps its own size at a scale of 100.
    pub fn ride(&mut self, carrier: ActorId, joint: JointId, placement: Placement) -> Result<&mut Self, CrowdError> {
        let (actors, slot, placement) = (&mut *self.actors, self.slot, placement.checked()?);
        let (carrier, joint) = actors.find_joint(carrier, joint)?;
        let circular = actors.table.carriers_from(carrier).any(|below| below == slot);
        CrowdError::check(!circular, "a carrier", "neither the rider itself, nor an actor that it carries")?;
        let depth = usize::from(actors.table.states[carrier as usize].depth) + 1;
        CrowdError::check_count("actors one on another", depth + actors.height_of(slot), limits::RIDING_DEPTH)?;
        actors.kinds.add_sockets(actors.table.kind_index(carrier), [joint]);
        let entry = actors.kind_of(carrier).rig.socket_entry(joint).ok_or(CrowdError::StaleHandle { what: "joint" })?;

        let former = actors.table.carrier_of(slot);
        let skeleton = &actors.kind_of(carrier).character.skeleton;
        let scale: f32 = skeleton.lineage(joint).map(|it| skeleton.joints[it].rest.scale.abs().max_element()).product();
        actors.table.set_block(slot, |record| &mut record.ride, &[[carrier, entry, scale.to_bits(), joint as u32]])?;
        actors.unlist_rider(former, slot);
        actors.table.states[carrier as usize].extras.get_or_insert_default().riders.push(slot);
        actors.seat(slot, depth, placement);
        Ok(self)
    }

    /// Gets off, and stays where it was at the last update. It does nothing if the actor isn't riding.
    pub fn dismount(&mut self) -> &mut Self {
        self.actors.dismount(self.slot);
        self
    }
}

impl Actors {
    pub(super) fn riders_of(&self, slot: u32) -> &[u32] {
        self.table.states[slot as usize].extras.as_ref().map_or(&[], |extras| &extras.riders)
    }

    /// Of an actor, and so of all that it carries.
    pub(super) fn note_move(&mut self, slot: u32) {
        self.moves.note(slot);
        self.riders_of(slot).to_vec().into_iter().for_each(|rider| self.note_move(rider));
    }

    /// How many actors ride one on another above this one.
    fn height_of(&self, slot: u32) -> usize {
        self.riders_of(slot).iter().map(|&rider| 1 + self.height_of(rider)).max().unwrap_or(0)
    }

    fn unlist_rider(&mut self, carrier: Option<u32>, rider: u32) {
        if let Some(extras) = carrier.and_then(|carrier| self.table.states[carrier as usize].extras.as_mut()) {
            extras.riders.retain(|&other| other != rider);
        }
    }

    fn dismount(&mut self, slot: u32) {
        let Some(carrier) = self.table.carrier_of(slot) else { return };
        let (scale, rotation, position) = to_world(&self.twin().instance(slot)).to_scale_rotation_translation();
        let standing = Placement::at(position).rotation(rotation.as_quat()).scale(scale.abs().max_element() as f32);
        // A joint that is scaled to nothing has a position and no more.
        let placement = standing.checked().or_else(|_| Placement::at(position).checked()).unwrap_or_default();
        self.table.pool.free(std::mem::take(&mut self.table.records.edit(slot).ride));
        self.unlist_rider(Some(carrier), slot);
        self.seat(slot, 0, placement);
    }

    /// Ends all riding that an actor has a part in.
    pub(super) fn leave_riders(&mut self, slot: u32) {
        while let Some(&rider) = self.riders_of(slot).last() {
            self.dismount(rider);
        }
        self.unlist_rider(self.table.carrier_of(slot), slot);
    }

    /// The GPU placement is written at once, because it has changed its meaning along with the depth.
    fn seat(&mut self, slot: u32, depth: usize, placement: Placement) {
        self.set_placement(slot, placement, None);
        self.table.set_placement(slot, placement.for_gpu(self.now, depth > 0));
        self.set_depth(slot, depth as u8);
        self.note_move(slot);
    }

    fn set_depth(&mut self, slot: u32, depth: u8) {
        self.table.states[slot as usize].depth = depth;
        self.moves.seated.insert(slot);
        self.table.classify(slot);
        self.riders_of(slot).to_vec().into_iter().for_each(|rider| self.set_depth(rider, depth + 1));
    }
}
