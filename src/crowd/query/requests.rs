//! What has been asked of the next update. An actor that is read back gets a full pose of its own, wherever it is.

use std::collections::HashMap;

use glam::{Affine3A, DAffine3, Vec3, Vec4};

use super::gather::{Gathered, copy_entries, gatherer};
use super::vertices::{Skinner, skin};
use crate::crowd::actors::Actors;
use crate::crowd::actors::table::ActorTable;
use crate::crowd::actors::twin::to_world;
use crate::crowd::draw::DrawLists;
use crate::crowd::handles::{ActorId, JointId};
use crate::error::CrowdError;
use crate::gpu::readback::{Plan, Readback, answer, elements, fetch};
use crate::gpu::{Kernel, Pipelines};
use crate::pose::record::{WANTED, is_host, kind_of};

/// Records the copies for one readback, after the pose pass.
type Request = Box<dyn FnOnce(&Posed, &mut wgpu::CommandEncoder) + Send + Sync>;

pub(crate) struct Requests {
    pipelines: Pipelines,
    gatherer: Kernel,
    skinner: Skinner,
    waiting: Vec<Request>,
    /// Those about a whole frame, for the next update and for this one. They come after its last phase.
    counts: [Vec<Request>; 2],
    /// The actors whose poses are to be read.
    wanted: Vec<ActorId>,
    /// The slots of those and of their carriers, during an update.
    flagged: Vec<u32>,
}

/// A crowd whose passes have been recorded.
pub(crate) struct Posed<'a> {
    pub actors: &'a Actors,
    pub lists: DrawLists<'a>,
    requests: &'a Requests,
    /// How many flagged actors need a slot of each kind's.
    wanted_by_kind: HashMap<usize, u32>,
}

impl Requests {
    pub fn new(pipelines: &Pipelines) -> Self {
        let (gatherer, skinner, (waiting, counts, wanted, flagged)) =
            (gatherer(pipelines), Skinner::new(pipelines), Default::default());
        Self { pipelines: pipelines.clone(), gatherer, skinner, waiting, counts, wanted, flagged }
    }

    pub fn add<T: Send + 'static>(
        &mut self,
        plan: impl FnOnce(&Posed, &mut wgpu::CommandEncoder) -> Result<Plan<T>, CrowdError> + Send + Sync + 'static,
    ) -> Readback<T> {
        let (reply, readback) = Readback::new(&self.pipelines);
        self.waiting.push(Box::new(move |posed, encoder| match plan(posed, encoder) {
            Ok(plan) => fetch(&posed.lists.gpu.device, encoder, plan, reply),
            Err(error) => answer(&reply, Err(error)),
        }));
        readback
    }

    pub fn add_count<T: Send + 'static>(&mut self, plan: fn(&Actors, DrawLists) -> Plan<T>) -> Readback<T> {
        let readback = self.add(move |posed, _| Ok(plan(posed.actors, posed.lists)));
        self.counts[0].extend(self.waiting.pop());
        readback
    }

    /// At the start of an update. Says whether it is counted.
    pub fn start_counting(&mut self) -> bool {
        let [next, this] = &mut self.counts;
        this.append(next);
        !this.is_empty()
    }

    /// At the end of a frame's last phase.
    pub fn count(&mut self, encoder: &mut wgpu::CommandEncoder, actors: &Actors, lists: DrawLists) {
        let counts = std::mem::take(&mut self.counts[1]);
        let posed = Posed { actors, lists, requests: self, wanted_by_kind: HashMap::new() };
        counts.into_iter().for_each(|request| request(&posed, encoder));
    }

    pub fn joints(
        &mut self,
        actors: &mut Actors,
        joints: &[(ActorId, JointId)],
    ) -> Result<Readback<Vec<DAffine3>>, CrowdError> {
        let mut sockets = Vec::new();
        for &(actor, joint) in joints {
            let (slot, joint) = actors.find_joint(actor, joint)?;
            sockets.push((actors.table.kind_index(slot), joint));
        }
        sockets.sort_unstable();
        for alike in sockets.chunk_by(|a, b| a.0 == b.0) {
            actors.kinds.add_sockets(alike[0].0, alike.iter().map(|&(_, joint)| joint));
        }
        self.wanted.extend(joints.iter().map(|&(actor, _)| actor));
        let joints = joints.to_vec();
        Ok(self.add(move |posed, encoder| {
            let entry = |(actor, joint): (ActorId, JointId)| {
                let slot = posed.find(actor)?;
                Ok([slot, posed.actors.kind_of(slot).rig.socket_entry(joint.index()).ok_or(CrowdError::NotRead)?])
            };
            let entries = joints.into_iter().map(entry).collect::<Result<Vec<_>, CrowdError>>()?;
            let spans = copy_entries(&posed.requests.gatherer, posed.lists, encoder, &entries);
            let joint = |found: Gathered| to_world(&found.instance) * Affine3A::from(found.entry).as_daffine3();
            Ok((spans, Box::new(move |bytes| elements(bytes).map(joint).collect())))
        }))
    }

    pub fn palette(&mut self, actor: ActorId) -> Readback<Vec<Affine3A>> {
        self.wanted.push(actor);
        self.add(move |posed, encoder| {
            let slot = posed.find(actor)?;
            let entries = (0..posed.actors.kind_of(slot).rig.palette_len() as u32).map(|entry| [slot, entry]);
            let spans = copy_entries(&posed.requests.gatherer, posed.lists, encoder, &Vec::from_iter(entries));
            Ok((spans, Box::new(|bytes| elements::<Gathered>(bytes).map(|found| found.entry.into()).collect())))
        })
    }

    pub fn vertices(&mut self, actor: ActorId) -> Readback<Vec<Vec3>> {
        self.wanted.push(actor);
        self.add(move |posed, encoder| {
            let slot = posed.find(actor)?;
            let kind = posed.actors.table.kind_index(slot);
            let spans = skin(&posed.requests.skinner, posed.lists, encoder, kind, slot);
            Ok((spans, Box::new(|bytes| elements(bytes).map(Vec4::truncate).collect())))
        })
    }

    /// Flags the actors that are to be read back, and all that carry them.
    pub fn flag_wanted(&mut self, table: &mut ActorTable) {
        let slots = self.wanted.drain(..).filter_map(|actor| table.find(actor).ok());
        let slots = slots.filter(|&slot| table.is_visible(slot));
        self.flagged = slots.flat_map(|slot| table.carriers_from(slot)).collect();
        self.flagged.sort_unstable();
        self.flagged.dedup();
        self.flagged.iter().for_each(|&slot| table.set_flag(slot, WANTED, true));
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, actors: &mut Actors, lists: DrawLists) {
        let (waiting, mut wanted_by_kind) = (std::mem::take(&mut self.waiting), HashMap::new());
        for info in self.flagged.iter().map(|&slot| actors.table.records[slot as usize].info) {
            *wanted_by_kind.entry(kind_of(info)).or_default() += u32::from(!is_host(info));
        }
        let posed = Posed { actors, lists, requests: self, wanted_by_kind };
        waiting.into_iter().for_each(|request| request(&posed, encoder));
        self.flagged.drain(..).for_each(|slot| actors.table.set_flag(slot, WANTED, false));
        if lists.passes.awaiting().is_none() {
            self.count(encoder, actors, lists);
        }
    }
}

impl Posed<'_> {
    /// The slot of an actor that was flagged, if it and its carriers got palettes of their own.
    fn find(&self, actor: ActorId) -> Result<u32, CrowdError> {
        let (table, shares) = (&self.actors.table, self.lists.residency.palettes.shares());
        let found = table.find(actor)?;
        CrowdError::check(table.is_visible(found), "an actor to read back", "visible")?;
        let has_room = table.carriers_from(found).all(|slot| match table.records[slot as usize].info {
            info if is_host(info) => table.host_palettes.word(slot) != 0,
            info => self.wanted_by_kind.get(&kind_of(info)).is_none_or(|&wanted| wanted <= shares[kind_of(info)].slots),
        });
        CrowdError::check(has_room, "the actors to read back", "few enough for the palette budget").map(|()| found)
    }
}
