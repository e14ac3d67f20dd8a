//! Replaces the actors with those of a save. All that it says goes through the calls that check a caller's requests.

use glam::{Quat, Vec3};

use super::format::{self, SavedCrowd};
use super::kinds::Pairing;
use crate::asset::Transform;
use crate::crowd::actors::ramp::Ramp;
use crate::crowd::actors::{ActorMut, Actors, Placement, TwoBoneIk};
use crate::crowd::handles::{ACTOR_SERIALS, JointId, MaterialId, MorphId, PartId};
use crate::crowd::limits::COLOUR_ZONES;
use crate::crowd::options::Processor;
use crate::error::{CrowdError, LoadError};
use crate::graph::Animator;
use crate::pose::chains::{Gaze, Limb};
use crate::pose::goal::LINKS;
use crate::pose::record::Fade;
use crate::pose::track::Time;

impl Actors {
    /// `seconds` is the time of the save, on the clock from now on. After an error, the old actors are as they were.
    pub(in crate::crowd) fn load(&mut self, saved: &SavedCrowd, seconds: f64) -> Result<(), CrowdError> {
        let mut other = Self::new(self.table.processor, self.table.pool.binding_limit);
        other.now = other.clock.read(seconds)?;
        (other.before, other.animator) = (other.now, Animator::at(other.now));
        self.swap_actors(&mut other);
        let loaded = self.fill(saved);
        if loaded.is_err() {
            self.swap_actors(&mut other);
        }
        for slot in other.table.live() {
            let kind = other.table.kind_index(slot);
            other.table.tracks(slot).for_each(|track| self.clip_uses.of(kind, track.clip).released += 1);
        }
        self.moves.note_all();
        loaded
    }

    /// Trades all but the kinds, the ground, and what the clip cache is to hear.
    fn swap_actors(&mut self, other: &mut Self) {
        use std::mem::swap;
        self.animator.swap_actors(&mut other.animator);
        self.buffered.swap_actors(&mut other.buffered);
        swap(&mut self.table, &mut other.table);
        swap(&mut self.events, &mut other.events);
        swap(&mut self.touched, &mut other.touched);
        swap(&mut self.fading, &mut other.fading);
        swap(&mut self.timers, &mut other.timers);
        swap(&mut self.clock, &mut other.clock);
        swap(&mut self.now, &mut other.now);
        swap(&mut self.before, &mut other.before);
    }

    fn fill(&mut self, SavedCrowd { kinds, actors, free, serial, .. }: &SavedCrowd) -> Result<(), CrowdError> {
        self.table.check_room(actors.len() + free.len())?;
        let mut slots = Vec::from_iter(actors.iter().map(|actor| actor.id.slot).chain(free.iter().copied()));
        slots.sort_unstable();
        LoadError::check(slots.iter().copied().eq(0..slots.len() as u32), "the actors' slots")?;
        slots.iter().for_each(|_| _ = self.table.add(0, Placement::default(), self.now));
        free.iter().for_each(|&slot| self.table.remove(slot));

        let pairings = self.pair_kinds(kinds);
        for saved in actors {
            let pairing =
                pairings.get(usize::from(saved.kind)).ok_or(LoadError::Damaged { what: "an actor's kind" })?;
            let (pairing, slot) = (pairing.as_ref().map_err(CrowdError::clone)?, saved.id.slot);
            let state = &mut self.table.states[slot as usize];
            (state.serial, state.kind) = (saved.id.serial, pairing.kind.index as u8);
            self.animator.load(slot, pairing.kind.index as usize, &saved.playback, &pairing.playback)?;
            let mut actor = ActorMut::new(slot, self);
            actor.pose_on(saved.on_cpu.map(|on_cpu| if on_cpu { Processor::Cpu } else { Processor::Gpu }));
            saved.appearance.iter().try_for_each(|appearance| actor.load_appearance(appearance, pairing))?;
            saved.posing.iter().try_for_each(|posing| actor.load_posing(posing, pairing))?;
        }
        // Carriers may come after their riders.
        actors.iter().try_for_each(|saved| ActorMut::new(saved.id.slot, self).load_place(saved))?;
        actors.iter().try_for_each(|saved| self.take_tracks(saved.id.slot))?;
        ACTOR_SERIALS.keep_above(actors.iter().map(|actor| actor.id.serial).fold(*serial, u32::max));
        Ok(())
    }
}

impl ActorMut<'_> {
    fn load_place(&mut self, saved: &format::Actor) -> Result<(), CrowdError> {
        let format::Placement { position, rotation, scale, velocity, spin, on_ground, tilt, tilt_rate } =
            saved.placement;
        let placement = Placement::at(position).rotation(Quat::from_array(rotation)).scale(scale);
        let placement = Placement { on_ground, tilt, tilt_rate, ..placement.velocity(velocity.into()).spin(spin) };
        match saved.rides {
            Some((carrier, joint)) => {
                let kind = self.actors.table.find(carrier).ok().map(|slot| self.actors.kind_of(slot));
                let kind = kind.filter(|kind| (joint as usize) < kind.character.skeleton.joints.len());
                let owner = kind.ok_or(LoadError::Damaged { what: "an actor's carrier" })?.owner;
                self.ride(carrier, JointId { owner, index: joint }, placement)?
            }
            None => self.place(placement)?,
        };
        let (now, slot) = (self.actors.now, self.slot);
        let state = &mut self.actors.table.states[slot as usize];
        (state.placed_at, state.driven) = (saved.placed_at.map(|moment| now.moved_by(moment)), saved.driven);
        let for_gpu = self.actors.placement_at(slot, now).checked()?.for_gpu(now, saved.rides.is_some());
        self.actors.table.set_placement(slot, for_gpu);
        saved.entry.map_or(Ok(()), |entry| self.place_from_buffer(Some(entry)).map(drop))?;
        self.set_visible(!saved.hidden);
        Ok(())
    }

    fn load_appearance(&mut self, saved: &format::Appearance, pairing: &Pairing) -> Result<(), CrowdError> {
        let owner = pairing.kind.owner;
        match (saved.paint, saved.dye) {
            (Some(paint), _) => self.set_paint(Some(paint.into()))?,
            (None, Some(dye)) => self.set_dye(Some(dye))?,
            (None, None) => self.set_tint(saved.tint.map(Vec3::from))?,
        };
        self.set_custom(saved.custom)?;
        for &(material, colour) in &saved.colours {
            let zone = Some(pairing.materials.get(material)?).filter(|&zone| zone < COLOUR_ZONES);
            let zones = 1 << zone.ok_or_else(|| pairing.materials.changed("materials among its first 8"))?;
            self.set_colour(MaterialId { owner, zones }, Some(colour.into()))?;
        }
        for &part in &saved.hidden_parts {
            self.show(PartId { owner, index: pairing.parts.get(part)? as u32 }, false)?;
        }
        Ok(())
    }

    fn load_posing(&mut self, saved: &format::Posing, pairing: &Pairing) -> Result<(), CrowdError> {
        for (saved, _) in &saved.gazes {
            self.look_at(&gaze(saved)?, saved.target, 0.0, 0.0)?;
        }
        for (saved, _) in &saved.reaches {
            let ik = TwoBoneIk { pole: saved.pole.map(Into::into), ..TwoBoneIk::to(saved.target) };
            self.reach(&limb(&saved.limb)?, ik, 0.0)?;
        }
        if let Some((legs, _)) = &saved.feet {
            self.plant_feet(&legs.iter().map(limb).collect::<Result<Vec<_>, _>>()?, 0.0, 0.0)?;
        }
        if let Some((pose, _)) = &saved.pose {
            let local = |&(translation, rotation, scale): &format::Local| Transform {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            };
            self.set_pose(&Vec::from_iter(pose.iter().map(local)), 0.0)?;
        }
        for &(morph, weight) in &saved.morphs {
            let index = self.actors.kind_of(self.slot).namesakes[pairing.morphs.get(morph)?];
            self.set_morph(MorphId { owner: pairing.kind.owner, index }, Some(weight))?;
        }
        let aimed = saved.gazes.iter().map(|it| &it.1).chain(saved.reaches.iter().map(|it| &it.1));
        let ramps = aimed.chain(saved.feet.iter().map(|it| &it.1)).chain(saved.pose.iter().map(|it| &it.1));
        let now = self.actors.now;
        self.extras().ramps().zip(ramps).try_for_each(|(loaded, saved)| ramp(saved, now).map(|ramp| *loaded = ramp))
    }
}

fn ramp(&format::Ramp { since, weight, goal, seconds, request }: &format::Ramp, now: Time) -> Result<Ramp, CrowdError> {
    [(weight, seconds), (goal, seconds)]
        .into_iter()
        .chain(request)
        .try_for_each(|(it, seconds)| Ramp::check(it, seconds))?;
    Ok(Ramp { fade: Fade { since: now.moved_by(since).words(), weight, goal }, seconds, request })
}

fn direction(saved: [f32; 3]) -> Result<Vec3, LoadError> {
    LoadError::check((Vec3::from(saved).length() - 1.0).abs() < 0.01, "a direction").map(|()| saved.into())
}

fn gaze(saved: &format::Gaze) -> Result<Gaze, LoadError> {
    let links = saved.joints.len();
    LoadError::check((1..=LINKS).contains(&links), "the number of a gaze's joints")?;
    let mut left = 1.0;
    let share = |link: usize| {
        let share = left * saved.joints.get(link).map_or(0.0, |it| it.1);
        left -= share;
        share
    };
    Ok(Gaze {
        joints: std::array::from_fn(|link| saved.joints[link.min(links - 1)].0 as usize),
        links,
        shares: std::array::from_fn(share),
        axis: direction(saved.axis)?,
        ahead: direction(saved.ahead)?,
        up: direction(saved.up)?,
        yaw: saved.limits[0],
        pitch: saved.limits[1],
    })
}

fn limb(&format::Limb { joints, hinge, loose_tip, level_tip }: &format::Limb) -> Result<Limb, LoadError> {
    Ok(Limb { joints: joints.map(|joint| joint as usize), hinge: direction(hinge)?, loose_tip, level_tip })
}
