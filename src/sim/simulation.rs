//! Walkers on their routes, stepped on the GPU or by its twin.

use std::collections::BTreeMap;

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::error::SimError;
use super::leg::ItineraryId;
use super::limits;
use super::pass::{Found, SimPass, copy};
use super::routes::Routes;
use super::step::record::{APPROACHING, NONE, STEP, WalkerRecord, World, chance, hash};
use super::step::{publish, start, step_all};
use super::walker::{Headcount, Sighting, Walker};
use crate::crowd::Processor;
use crate::error::CrowdError;
use crate::gpu::Pipelines;
use crate::gpu::readback::{Readback, Span, elements, fetch};
use crate::pose::locomotion::PlacementEntry;
use crate::pose::quad::{Quad, pack_2x16, unpack_2x16};

/// A walker's quads, and the one among them that has its leg, stage, timer and spot.
const QUADS: u32 = (size_of::<WalkerRecord>() / size_of::<Quad>()) as u32;
const ORDERS: u32 = (std::mem::offset_of!(WalkerRecord, leg) / size_of::<Quad>()) as u32;

/// Start from `default()`, and set what you need.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SimulationOptions {
    /// Where the steps are computed.
    pub processor: Processor,
    /// Chooses the walkers' times and whims. One seed gives one result on an adapter.
    pub seed: u64,
    /// How many times as large as people the walkers are. Their speeds and radii grow with it. It needs open ground.
    pub scale: f32,
}

impl Default for SimulationOptions {
    fn default() -> Self {
        Self { processor: Processor::Gpu, seed: 0, scale: 1.0 }
    }
}

/// Quads of the walkers' records, by their places in the buffer.
type Changes = BTreeMap<u32, Quad>;

/// Walkers who follow their itineraries and keep clear of each other, in fixed steps.
pub struct Simulation {
    /// What is changed here takes effect at the next step.
    pub routes: Routes,
    options: SimulationOptions,
    pub(crate) pass: SimPass,
    /// On the GPU, each is as it was when it was added or last saved.
    pub(crate) walkers: Vec<WalkerRecord>,
    /// How many of them the GPU has, and the quads that have changed among those.
    sent: usize,
    changes: Changes,
    /// With the quads that have changed since it was asked for.
    saving: Option<(Readback<Vec<WalkerRecord>>, Changes)>,
    steps: u64,
    /// The share of the last step that hasn't passed yet.
    early: f32,
}

impl Simulation {
    /// The seconds in a step.
    pub const STEP: f64 = 0.05;

    /// With nobody there, at a time of 0. It builds its pipelines now.
    pub fn new(pipelines: &Pipelines, routes: Routes, options: SimulationOptions) -> Result<Self, SimError> {
        let allows = options.scale == 1.0
            || options.scale.is_normal() && options.scale > 0.0 && routes.navigation.nodes.is_empty();
        CrowdError::check(allows, "a simulation's scale", "above 0 on open ground, and 1 elsewhere")?;
        let (walkers, sent, changes, saving, steps, early) = Default::default();
        Ok(Self { routes, options, pass: SimPass::new(pipelines), walkers, sent, changes, saving, steps, early })
    }

    /// Gives its number, which counts from 0 and is that of its entry in the placement buffer.
    pub fn add(&mut self, walker: Walker) -> Result<u32, SimError> {
        let (index, Walker { speed, radius, delay, .. }) = (self.walkers.len() as u32, walker);
        CrowdError::check_count("walkers", self.walkers.len() + 1, limits::WALKERS)?;
        CrowdError::check_room::<WalkerRecord>("walkers", self.walkers.len() + 1, self.pass.gpu.binding_limit)?;
        CrowdError::check((0.0..=limits::SPEED).contains(&speed), "a walker's speed", "from 0 to 4 m/s")?;
        CrowdError::check((0.1..=0.3).contains(&radius), "a walker's radius", "from 0.1 to 0.3 m")?;
        CrowdError::check(
            delay >= 0.0 && walker.yaw.is_none_or(f32::is_finite),
            "a delay and a yaw",
            "numbers, and the delay not negative",
        )?;
        CrowdError::check(
            !walker.accompanies || self.has_single(),
            "one who is accompanied",
            "alone, and added since the last step",
        )?;
        let seed = hash(hash(self.options.seed as u32) ^ (self.options.seed >> 32) as u32);
        let yaw = walker.yaw.unwrap_or(std::f32::consts::TAU * chance(seed, index));
        let (position, facing) = (self.footing(walker.position)?, Vec2::new(yaw.sin(), yaw.cos()));
        let mut record = WalkerRecord {
            position,
            direction: facing,
            heading: facing,
            leg: self.routes.first_leg(walker.itinerary)?,
            timer: (delay / STEP).ceil() as u32,
            spot: NONE,
            home: position,
            home_facing: pack_2x16(facing),
            pace: speed,
            radius,
            partner: NONE,
            dice: hash(seed ^ walker.luck.map_or(!index, hash)),
            passages: u32::from(delay == 0.0),
            facing,
            ..WalkerRecord::default()
        };
        if let Some(leader) = self.walkers.last_mut().filter(|_| walker.accompanies) {
            (leader.partner, record.partner, record.dice) = (index, index - 1, leader.dice);
            record.heading = leader.heading;
        }
        start(&self.routes.inputs(&self.world()), &mut record);
        self.walkers.push(record);
        Ok(index)
    }

    /// Whether the last walker can still get a partner.
    pub(crate) fn has_single(&self) -> bool {
        self.walkers[self.sent..].last().is_some_and(|last| last.partner == NONE)
    }

    fn footing(&self, point: DVec3) -> Result<Vec3, SimError> {
        Ok(self.routes.footing(point / f64::from(self.options.scale), 0.1)?.0)
    }

    /// How many walkers have been added, whether they are there or not.
    pub fn len(&self) -> usize {
        self.walkers.len()
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.walkers.is_empty()
    }

    /// Has a walker start on an itinerary, or stand. One that had left comes in again where it started.
    pub fn send(&mut self, walker: u32, itinerary: Option<ItineraryId>) -> Result<(), SimError> {
        self.change(walker, ORDERS, [self.routes.first_leg(itinerary)?, APPROACHING, 0, NONE])
    }

    /// Puts a walker that is there somewhere else. Do so in each frame for a player, and the others walk around it.
    pub fn put(&mut self, walker: u32, position: DVec3) -> Result<(), SimError> {
        self.change(walker, 0, bytemuck::cast(self.footing(position)?.extend(0.0)))
    }

    fn change(&mut self, walker: u32, quad: u32, value: Quad) -> Result<(), SimError> {
        let record = self.walkers.get_mut(walker as usize..=walker as usize).ok_or(SimError::Stale("walker"))?;
        bytemuck::cast_slice_mut::<_, Quad>(record)[quad as usize] = value;
        self.changes.extend(((walker as usize) < self.sent).then_some((walker * QUADS + quad, value)));
        self.saving.iter_mut().for_each(|(_, later)| later.extend([(walker * QUADS + quad, value)]));
        Ok(())
    }

    /// Records the steps up to a time, and fills the placement buffer for it. Submit the encoder, since they are in it.
    ///
    /// It takes at most [`limits::STEPS`], and says whether that reached the time. It never goes back.
    pub fn advance(&mut self, encoder: &mut wgpu::CommandEncoder, seconds: f64) -> Result<bool, SimError> {
        CrowdError::check(seconds.is_finite(), "the time", "finite")?;
        // Rounding must not cost a step.
        let due = ((seconds / Self::STEP - 1e-6).ceil() as u64).saturating_sub(self.steps);
        let steps = due.min(limits::STEPS.into());
        let early = ((self.steps + steps) as f64 - seconds / Self::STEP - 1e-6).clamp(0.0, 1.0) as f32;
        let world = World { early, ..self.world() };
        self.pass.upload(encoder, &self.routes, &world)?;
        (self.steps, self.early) = (self.steps + steps, early);
        if self.options.processor == Processor::Cpu {
            (0..steps).for_each(|_| step_all(self.routes.inputs(&world), &mut self.walkers));
            let entries = Vec::from_iter(self.walkers.iter().map(|walker| publish(&world, walker)));
            copy(&self.pass.gpu, encoder, &self.pass.entries.buffer, 0, &entries);
        } else {
            self.send_walkers(encoder);
            self.pass.record(encoder, world.walkers, steps as u32);
        }
        Ok(steps == due)
    }

    fn send_walkers(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let SimPass { gpu, walkers, .. } = &mut self.pass;
        copy(gpu, encoder, &walkers.buffer, self.sent, &self.walkers[self.sent..]);
        self.sent = self.walkers.len();
        let (places, quads): (Vec<_>, Vec<_>) = std::mem::take(&mut self.changes).into_iter().unzip();
        for (places, quads) in places.chunks(1 << 21).zip(quads.chunks(1 << 21)) {
            gpu.scatter(encoder, &walkers.buffer, places, quads);
        }
    }

    /// How far its steps have got.
    pub fn seconds(&self) -> f64 {
        self.steps as f64 * Self::STEP
    }

    pub(crate) fn world(&self) -> World {
        let (columns, spacing) = self.routes.navigation.grid();
        // About two buckets for each walker, and at least the 3 by 3 that one looks into.
        let bits = (2 * self.walkers.len()).next_power_of_two().ilog2().max(10);
        let (buckets, walkers) = (UVec2::new(1 << bits.div_ceil(2), 1 << (bits / 2)), self.walkers.len() as u32);
        World { columns, buckets, spacing: spacing.max(1e-3), walkers, early: self.early, scale: self.options.scale }
    }

    /// The placement buffer and its origin, for [`Crowd::set_placement_buffer`](crate::Crowd::set_placement_buffer). It is
    /// another buffer once walkers have been added, so hand it over after each [`Self::advance`].
    pub fn placements(&self) -> (&wgpu::Buffer, DVec3) {
        (&self.pass.entries.buffer, self.routes.navigation.origin())
    }

    /// Who was within a distance of a point in the world at the last advance, by number. The GPU looks for them, and the
    /// answer comes once the encoder has been submitted.
    pub fn near(&self, encoder: &mut wgpu::CommandEncoder, point: DVec3, distance: f32) -> Readback<Vec<Sighting>> {
        let (origin, (reply, readback)) = (self.routes.navigation.origin(), Readback::new(&self.pass.gpu.pipelines));
        // No more fit into a sphere, on floors that are above each other.
        let most = ((100.0 * (distance.max(0.0) / self.options.scale + 1.0).powi(3)) as usize).min(self.walkers.len());
        let span = self.pass.find(encoder, self.walkers.len() as u32, ((point - origin).as_vec3(), distance), most);
        let decode = move |bytes: &[u8]| {
            let found = elements::<Found>(bytes).take_while(|found| found.walker != 0);
            let mut found = Vec::from_iter(found.map(|found| sighting(origin, found.walker - 1, &found.entry)));
            found.sort_unstable_by_key(|sighting| sighting.walker);
            found
        };
        fetch(&self.pass.gpu.device, encoder, (vec![span], Box::new(decode)), reply);
        readback
    }

    /// Everybody at the last advance. The answer comes once the encoder has been submitted.
    pub fn headcount(&self, encoder: &mut wgpu::CommandEncoder) -> Readback<Headcount> {
        let (world, origin) = (self.world(), self.routes.navigation.origin());
        self.read(encoder, move |walkers| {
            let present = (0..).zip(&walkers).filter(|(_, walker)| walker.is_present());
            Headcount {
                present: present.map(|(index, walker)| sighting(origin, index, &publish(&world, walker))).collect(),
                departures: walkers.iter().map(|walker| walker.passages / 2).collect(),
            }
        })
    }

    pub(crate) fn read<T: Send + 'static>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        decode: impl FnOnce(Vec<WalkerRecord>) -> T + Send + 'static,
    ) -> Readback<T> {
        let ((reply, readback), unsent) = (Readback::new(&self.pass.gpu.pipelines), self.walkers[self.sent..].to_vec());
        let spans = vec![Span::of::<WalkerRecord>(&self.pass.walkers.buffer, 0, self.sent)];
        let decode = move |bytes: &[u8]| decode(elements(bytes).chain(unsent).collect());
        fetch(&self.pass.gpu.device, encoder, (spans, Box::new(decode)), reply);
        readback
    }

    /// Has the host keep a copy of the walkers, to go on from if the device is lost. It never waits.
    pub fn save(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.collect_saved();
        if self.saving.is_none() && self.sent > 0 {
            self.saving = Some((self.read(encoder, |walkers| walkers), self.changes.clone()));
        }
    }

    fn collect_saved(&mut self) {
        let Some(saved) = self.saving.as_mut().and_then(|(readback, _)| readback.try_take()) else { return };
        self.walkers.iter_mut().zip(saved.unwrap_or_default()).for_each(|(own, saved)| *own = saved);
        for (place, quad) in self.saving.take().into_iter().flat_map(|(_, later)| later) {
            bytemuck::cast_slice_mut(&mut self.walkers)[place as usize] = quad;
        }
    }

    /// Goes on with another device, from where the walkers were last [saved](Self::save), or else added.
    pub fn rebuild_with(&mut self, pipelines: &Pipelines) {
        self.collect_saved();
        (self.pass, self.sent, self.changes, self.saving) = (SimPass::new(pipelines), 0, BTreeMap::new(), None);
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Simulation").field("walkers", &self.len()).finish_non_exhaustive()
    }
}

fn sighting(origin: DVec3, walker: u32, entry: &PlacementEntry) -> Sighting {
    let facing = unpack_2x16(entry.facing);
    Sighting {
        walker,
        position: origin + entry.position.as_dvec3(),
        velocity: entry.velocity,
        yaw: facing.x.atan2(facing.y),
    }
}
