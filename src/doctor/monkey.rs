//! Changes the actors of seeded random characters at random.

use fastrand::Rng;
use glam::{DVec2, DVec3};

use super::Failure;
use crate::asset::{Character, Transform};
use crate::crowd::{ActorId, Crowd, Ground, KindId, Placement, Processor, TwoBoneIk};
use crate::graph::{Layer, Mask, Play};
use crate::pose::chains::{Gaze, Limb};
use crate::pose::random::{self, between};

pub(crate) struct Monkey {
    random: Rng,
    kinds: Vec<(KindId, Character)>,
    actors: Vec<(usize, ActorId)>,
}

pub(crate) type Trick = fn(&mut Monkey, &mut Crowd, usize, ActorId) -> Result<(), Failure>;

pub(crate) const EVERY_TRICK: &[Trick] = {
    use Monkey as M;
    &[M::blend, M::layer, M::supply, M::steer, M::steer, M::steer, M::ride, M::move_to_cpu, M::replace]
};

impl Monkey {
    pub fn new(crowd: &mut Crowd, seed: u64) -> Result<Self, Failure> {
        let mut monkey = Self { random: Rng::with_seed(seed), kinds: Vec::new(), actors: Vec::new() };
        for joints in [1, 9, 24, 70] {
            let character = random::character(seed * 100 + joints as u64, joints);
            monkey.kinds.push((crowd.add_character(&character)?, character));
        }
        let heights = (0..400).map(|_| 0.3 * monkey.random.f32()).collect();
        crowd.set_ground(Some(&Ground::new(DVec2::splat(-9.5), 1.0, 20, heights)?));
        (0..70).try_for_each(|_| monkey.spawn(crowd))?;
        Ok(monkey)
    }

    pub fn actors(&self) -> Vec<ActorId> {
        self.actors.iter().map(|&(_, actor)| actor).collect()
    }

    /// Plays some tricks, each on any actor.
    pub fn meddle(&mut self, crowd: &mut Crowd, tricks: &[Trick], count: usize) -> Result<(), Failure> {
        for _ in 0..count {
            let (kind, actor) = self.actors[self.random.usize(..self.actors.len())];
            tricks[self.random.usize(..tricks.len())](self, crowd, kind, actor)?;
        }
        Ok(())
    }

    fn spawn(&mut self, crowd: &mut Crowd) -> Result<(), Failure> {
        let (kind, random) = (self.random.usize(..self.kinds.len()), &mut self.random);
        let placement = Placement::at(5.0 * random::vector(random)).yaw(between(random, -3.0, 3.0));
        let placement = placement.scale(between(random, 0.5, 2.0)).spin(random.f32());
        let placement = if random.bool() { placement.on_ground() } else { placement };
        self.actors.push((kind, crowd.spawn(self.kinds[kind].0, placement)?));
        Ok(())
    }

    fn play(&mut self, crowd: &Crowd, kind: usize) -> Result<Play, Failure> {
        let random = &mut self.random;
        let play = Play::new(crowd.clip(self.kinds[kind].0, &format!("#{}", random.u8(..4)))?);
        let play =
            play.rate(between(random, -2.0, 2.0)).weight(between(random, 0.05, 1.0)).start_at(3.0 * random.f64());
        Ok(if random.bool() { play.hold() } else { play })
    }

    fn fade(&mut self) -> f32 {
        between(&mut self.random, -0.3, 1.0).max(0.0)
    }

    fn target(&mut self, crowd: &Crowd, actor: ActorId) -> Result<DVec3, Failure> {
        Ok(crowd.placement(actor)?.position + random::vector(&mut self.random).as_dvec3())
    }

    pub fn blend(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) -> Result<(), Failure> {
        let plays: Vec<Play> =
            (0..[1, 2, 2, 3, 8][self.random.usize(..5)]).map(|_| self.play(crowd, kind)).collect::<Result<_, _>>()?;
        crowd.actor(actor)?.blend(&plays, self.fade())?;
        Ok(())
    }

    pub fn layer(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) -> Result<(), Failure> {
        let play = self.play(crowd, kind)?;
        let mut layer = [Layer::replace(play), Layer::add(play), Layer::add_from_rest(play)][self.random.usize(..3)];
        if self.random.bool() {
            // A crowd keeps every mask that it is given, so there are only some.
            let (joints, random) = (&self.kinds[kind].1.skeleton.joints, &mut Rng::with_seed(self.random.u64(..32)));
            let weights: Vec<f32> = joints.iter().map(|_| between(random, -1.0, 2.0).clamp(0.0, 1.0)).collect();
            layer = layer.mask(crowd.add_mask(self.kinds[kind].0, &Mask::weights(weights))?);
        }
        crowd.actor(actor)?.layer(self.random.usize(..4), layer, self.fade())?;
        Ok(())
    }

    pub fn supply(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) -> Result<(), Failure> {
        let joints = &self.kinds[kind].1.skeleton.joints;
        let pose: Vec<Transform> = joints.iter().map(|_| random::transform(&mut self.random)).collect();
        let mut actor = crowd.actor(actor)?;
        match self.random.u8(..3) {
            0 => actor.set_pose(&pose, self.fade()),
            1 => actor.release_pose(self.fade()),
            _ => actor.set_morph(&format!("morph {}", self.random.u8(..5)), Some(self.random.f32())),
        }?;
        Ok(())
    }

    pub fn steer(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) -> Result<(), Failure> {
        let (target, pole) = (self.target(crowd, actor)?, self.target(crowd, actor)?);
        let (fade, weight) = (self.fade(), between(&mut self.random, -0.2, 1.5).clamp(0.0, 1.0));
        // The first 9 joints are a chain. The last of a larger skeleton may hang anywhere, which makes a loose tip.
        let character = &self.kinds[kind].1;
        let (Ok(limb), Ok(gaze)) = (Limb::new(character, "#5", "#7", "#8"), Gaze::new(character, &["#1", "#3", "#4"]))
        else {
            return Ok(());
        };
        let last = format!("#{}", character.skeleton.joints.len() - 1);
        let other = Limb::new(character, "#2", "#3", &last).unwrap_or(limb).level_tip();
        let mut actor = crowd.actor(actor)?;
        match self.random.u8(..5) {
            0 => actor.look_at(&gaze.limits(1.0, 0.6), target, weight, fade),
            1 => actor.look_at(&gaze.shares(&[1.0, 2.0]), target, weight, fade),
            2 => actor.reach(&limb, TwoBoneIk::to(target).pole(pole).weight(weight), fade),
            3 => actor.reach(&other, TwoBoneIk::to(target).weight(weight), fade),
            _ => actor.plant_feet(&[other], weight, fade),
        }?;
        Ok(())
    }

    pub fn ride(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) -> Result<(), Failure> {
        let (kind, carrier) = self.actors[self.random.usize(..self.actors.len())];
        let joint = self.random.usize(..self.kinds[kind].1.skeleton.joints.len());
        let joint = crowd.joint(self.kinds[kind].0, &format!("#{joint}"))?;
        let mut actor = crowd.actor(actor)?;
        if actor.ride(carrier, joint, Placement::at(random::vector(&mut self.random))).is_err() {
            actor.dismount();
        }
        Ok(())
    }

    pub fn move_to_cpu(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) -> Result<(), Failure> {
        crowd.actor(actor)?.pose_on(self.random.bool().then_some(Processor::Cpu));
        Ok(())
    }

    pub fn replace(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) -> Result<(), Failure> {
        crowd.despawn(actor)?;
        self.actors.retain(|&(_, other)| other != actor);
        self.spawn(crowd)
    }

    /// Streams a fifth clip in or out, or gives it other keys.
    #[cfg(test)]
    pub fn stream(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) -> Result<(), Failure> {
        let (kind, character) = &self.kinds[kind];
        let keys = character.clips[self.random.usize(..4)].clone();
        let clip = crowd.clip(*kind, "#4").or_else(|_| crowd.add_clip(*kind, keys.clone()))?;
        match self.random.u8(..16) {
            0 => crowd.replace_clip(clip, keys)?,
            1 => crowd.actor(actor)?.play(clip, 0.1).map(drop)?,
            2..9 => crowd.prefetch_clip(clip)?,
            _ => crowd.evict_clip(clip).map(drop)?,
        }
        Ok(())
    }
}
