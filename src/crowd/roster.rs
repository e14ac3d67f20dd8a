//! Every actor's slot: what the host knows of it, and its records.

use bytemuck::Zeroable;

use super::extras::Extras;
use super::gpu::{Gpu, Mirror, Ranges};
use super::handles::{ActorId, next_serial};
use super::lists::Census;
use super::pool::Pool;
use super::{CrowdError, Placement, Processor, limits};
use crate::pose::affine::Affine;
use crate::pose::quad::{Quad, bits, word};
use crate::pose::record::{ALIVE, Actor, Course, ON_GROUND, OWN_TRACKS, Tier};
use crate::pose::track::{LAYER, Time, Track};

/// What the host knows of an actor, beyond its records.
pub(crate) struct Member {
    /// 0 in a free slot.
    pub serial: u32,
    pub kind: u8,
    /// How many actors are under it.
    pub depth: u8,
    /// Where it is posed, if not where the rest of the crowd is.
    pub processor: Option<Processor>,
    /// It is in the list of touched actors.
    pub touched: bool,
    /// Root motion moves it, and its placement is that of the last step.
    pub driven: bool,
    pub placement: Placement,
    /// When it had that placement. `None` is the next update's time.
    pub placed_at: Option<Time>,
    pub extras: Option<Box<Extras>>,
}

pub(crate) struct Roster {
    pub members: Vec<Member>,
    free: Vec<u32>,
    pub records: Mirror<Actor>,
    pub courses: Mirror<Course>,
    /// A word for each actor: the first entry of its palette.
    pub palette_slots: Mirror<Quad>,
    pub palettes: Ranges,
    pub pool: Pool,
    pub census: Census,
    pub processor: Processor,
    /// The set of actors that the host poses, or where their palettes are, has changed.
    pub host_changed: bool,
    binding_limit: u64,
}

impl Roster {
    pub fn new(gpu: &Gpu, processor: Processor) -> Self {
        Self {
            members: Vec::new(),
            free: Vec::new(),
            records: Mirror::new(&gpu.device, "actors"),
            courses: Mirror::new(&gpu.device, "courses"),
            palette_slots: Mirror::new(&gpu.device, "palette slots"),
            palettes: Ranges::default(),
            pool: Pool::new(gpu),
            census: Census::default(),
            processor,
            host_changed: false,
            binding_limit: gpu.binding_limit,
        }
    }

    /// The slot of an actor that is still there.
    pub fn find(&self, actor: ActorId) -> Result<u32, CrowdError> {
        let found = self.members.get(actor.slot as usize).filter(|member| member.serial == actor.serial);
        found.map(|_| actor.slot).ok_or(CrowdError::StaleHandle { what: "actor" })
    }

    pub fn id(&self, slot: u32) -> ActorId {
        ActorId { slot, serial: self.members[slot as usize].serial }
    }

    /// The slots that are in use.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.members).filter(|(_, member)| member.serial != 0).map(|(slot, _)| slot)
    }

    /// Adds an actor in the rest pose.
    pub fn add(&mut self, kind: u8, palette_len: usize, placement: Placement) -> Result<u32, CrowdError> {
        let slot = self.free.last().copied().unwrap_or(self.members.len() as u32);
        CrowdError::check_count("actors", slot as usize + 1, limits::ACTORS)?;
        CrowdError::check_room::<Actor>("actors' records", slot as usize + 1, self.binding_limit)?;
        let palette = take_palette(&mut self.palettes, palette_len, self.binding_limit)?;
        let serial = next_serial();
        let member = Member {
            serial,
            kind,
            depth: 0,
            processor: None,
            touched: false,
            driven: false,
            placement,
            placed_at: None,
            extras: None,
        };
        match self.free.pop() {
            Some(_) => self.members[slot as usize] = member,
            None => self.members.push(member),
        }
        self.set_palette(slot, palette);
        *self.courses.edit(slot) = placement.course(Time::default(), false);
        *self.records.edit(slot) = Actor { info: 1 << 8, tracks: [Track::REST; OWN_TRACKS], ..Actor::zeroed() };
        self.classify(slot);
        Ok(slot)
    }

    pub fn remove(&mut self, slot: u32, palette_len: usize) {
        let record = std::mem::replace(self.records.edit(slot), Actor::zeroed());
        for block in [record.more_tracks, record.goals, record.supplied, record.dress, record.ride] {
            self.pool.free(block);
        }
        self.recount(record.info, 0);
        self.palettes.free(self.palette(slot), palette_len as u32);
        let member = &mut self.members[slot as usize];
        (member.serial, member.extras) = (0, None);
        self.free.push(slot);
    }

    pub fn palette(&self, slot: u32) -> u32 {
        word(&self.palette_slots, 0, slot)
    }

    fn set_palette(&mut self, slot: u32, palette: u32) {
        self.palette_slots.edit(slot / 4)[slot as usize % 4] = palette;
    }

    /// Gives every actor of a kind a palette of another length, or changes nothing.
    pub fn resize_palettes(&mut self, kind: usize, old: usize, new: usize) -> Result<(), CrowdError> {
        let slots: Vec<u32> =
            self.live().filter(|&slot| usize::from(self.members[slot as usize].kind) == kind).collect();
        let mut ranges = self.palettes.clone();
        slots.iter().for_each(|&slot| ranges.free(self.palette(slot), old as u32));
        let taken = slots.iter().map(|_| take_palette(&mut ranges, new, self.binding_limit));
        for (palette, slot) in taken.collect::<Result<Vec<_>, _>>()?.into_iter().zip(slots) {
            self.set_palette(slot, palette);
        }
        (self.palettes, self.host_changed) = (ranges, true);
        Ok(())
    }

    pub fn set_tracks(&mut self, slot: u32, since: Time, tracks: &[Track]) -> Result<(), CrowdError> {
        let (own, more) = tracks.split_at(tracks.len().min(OWN_TRACKS));
        let record = self.records.edit(slot);
        record.more_tracks = self.pool.replace(record.more_tracks, bytemuck::cast_slice(more))?;
        record.since = since.words();
        record.tracks[..own.len()].copy_from_slice(own);
        let layers = tracks.iter().filter(|track| track.flags & LAYER != 0).count() as u32;
        record.info = record.info & !0xff00 | (tracks.len() as u32 - layers) << 8 | layers << 12;
        self.classify(slot);
        Ok(())
    }

    /// Replaces the block of the side pool that one of a record's addresses points at.
    pub fn set_block(
        &mut self,
        slot: u32,
        field: fn(&mut Actor) -> &mut u32,
        block: &[Quad],
    ) -> Result<(), CrowdError> {
        let address = field(self.records.edit(slot));
        *address = self.pool.replace(*address, block)?;
        self.classify(slot);
        Ok(())
    }

    /// Brings an actor's `info` into line with the rest of what is known about it.
    pub fn classify(&mut self, slot: u32) {
        let (member, record) = (&self.members[slot as usize], &self.records[slot as usize]);
        let tier = if member.processor.unwrap_or(self.processor) == Processor::Cpu {
            Tier::Host
        } else if record.goals != 0 || record.supplied != 0 {
            Tier::Rigged
        } else if record.more_tracks != 0 || bits(record.info, 12, 4) > 0 {
            Tier::Layered
        } else {
            Tier::Simple
        };
        let flags = ALIVE | if member.placement.on_ground && member.depth == 0 { ON_GROUND } else { 0 };
        let info = u32::from(member.kind) | record.info & 0xff00 | (tier as u32) << 16 | u32::from(member.depth) << 20;
        if record.info != info | flags {
            self.recount(record.info, info | flags);
            self.records.edit(slot).info = info | flags;
        }
    }

    fn recount(&mut self, before: u32, after: u32) {
        self.census.recount(before, after);
        self.host_changed |= is_host(before) != is_host(after);
    }

    pub fn flush(&mut self, gpu: &mut Gpu) {
        self.records.flush(gpu);
        self.courses.flush(gpu);
        self.palette_slots.flush(gpu);
        self.pool.quads.flush(gpu);
    }
}

/// Whether the host poses the actor with this `info`.
pub(super) fn is_host(info: u32) -> bool {
    bits(info, 16, 4) == Tier::Host as u32
}

fn take_palette(ranges: &mut Ranges, length: usize, binding_limit: u64) -> Result<u32, CrowdError> {
    let limit = binding_limit / size_of::<Affine>() as u64;
    ranges.take(length as u32, limit).map_err(|end| CrowdError::out_of_room::<Affine>("actors' palettes", end, limit))
}
