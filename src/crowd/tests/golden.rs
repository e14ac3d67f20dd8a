//! Palettes read back from each adapter against the CPU twin's, for seeded random skeletons, clips and records.

use fastrand::Rng;
use glam::{DVec2, DVec3};

use super::stage::{Stage, difference};
use crate::asset::{Channel, Character, Clip, Joint, Target, Transform, limits};
use crate::graph::{Layer, Mask, Play};
use crate::pose::random::{self, between};
use crate::{ActorId, ClipFormat, Crowd, Gaze, Ground, KindId, Limb, Placement, Processor, TwoBoneIk};

/// Shares of a palette's largest number. Sampling, blending and FK differ only by rounding.
const TOLERANCE: f32 = 2e-5;
/// Look-at and IK use trigonometry, which WGSL allows an error of 2⁻¹¹, and a limb that is nearly straight magnifies it.
const SOLVED_TOLERANCE: f32 = 2e-3;

const DAY: f64 = 86_400.0;

/// Changes actors at random.
struct Monkey {
    random: Rng,
    kinds: Vec<(KindId, Character)>,
    actors: Vec<(usize, ActorId)>,
}

type Trick = fn(&mut Monkey, &mut Crowd, usize, ActorId);

impl Monkey {
    fn new(crowd: &mut Crowd, seed: u64) -> Self {
        let characters = [1, 9, 24, 70].map(|joints| random::character(seed * 100 + joints as u64, joints));
        let kinds = characters.map(|character| (crowd.add_character(&character).unwrap(), character)).to_vec();
        let mut monkey = Self { random: Rng::with_seed(seed), kinds, actors: Vec::new() };
        let heights = (0..400).map(|_| 0.3 * monkey.random.f32()).collect();
        crowd.set_ground(Some(&Ground::new(DVec2::splat(-9.5), 1.0, 20, heights).unwrap()));
        (0..70).for_each(|_| monkey.spawn(crowd));
        monkey
    }

    fn spawn(&mut self, crowd: &mut Crowd) {
        let (kind, random) = (self.random.usize(..self.kinds.len()), &mut self.random);
        let placement = Placement::at(5.0 * random::vector(random)).yaw(between(random, -3.0, 3.0));
        let placement = placement.scale(between(random, 0.5, 2.0)).spin(random.f32());
        let placement = if random.bool() { placement.on_ground() } else { placement };
        self.actors.push((kind, crowd.spawn(self.kinds[kind].0, placement).unwrap()));
    }

    fn play(&mut self, crowd: &Crowd, kind: usize) -> Play {
        let random = &mut self.random;
        let play = Play::new(crowd.clip(self.kinds[kind].0, &format!("#{}", random.u8(..4))).unwrap());
        let play =
            play.rate(between(random, -2.0, 2.0)).weight(between(random, 0.05, 1.0)).start_at(3.0 * random.f64());
        if random.bool() { play.hold() } else { play }
    }

    fn fade(&mut self) -> f32 {
        between(&mut self.random, -0.3, 1.0).max(0.0)
    }

    fn target(&mut self, crowd: &Crowd, actor: ActorId) -> DVec3 {
        crowd.placement(actor).unwrap().position + random::vector(&mut self.random).as_dvec3()
    }

    fn blend(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) {
        let plays: Vec<Play> = (0..[1, 2, 2, 3, 8][self.random.usize(..5)]).map(|_| self.play(crowd, kind)).collect();
        crowd.actor(actor).unwrap().blend(&plays, self.fade()).unwrap();
    }

    fn layer(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) {
        let play = self.play(crowd, kind);
        let mut layer = [Layer::replace(play), Layer::add(play), Layer::add_from_rest(play)][self.random.usize(..3)];
        if self.random.bool() {
            let joints = &self.kinds[kind].1.skeleton.joints;
            let weights: Vec<f32> =
                joints.iter().map(|_| between(&mut self.random, -1.0, 2.0).clamp(0.0, 1.0)).collect();
            layer = layer.mask(crowd.add_mask(self.kinds[kind].0, &Mask::weights(weights)).unwrap());
        }
        crowd.actor(actor).unwrap().layer(self.random.usize(..4), layer, self.fade()).unwrap();
    }

    fn supply(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) {
        let joints = &self.kinds[kind].1.skeleton.joints;
        let pose: Vec<Transform> = joints.iter().map(|_| random::transform(&mut self.random)).collect();
        let mut actor = crowd.actor(actor).unwrap();
        match self.random.u8(..3) {
            0 => actor.set_pose(&pose, self.fade()),
            1 => actor.release_pose(self.fade()),
            _ => actor.set_morph(&format!("morph {}", self.random.u8(..5)), Some(self.random.f32())),
        }
        .unwrap();
    }

    fn steer(&mut self, crowd: &mut Crowd, kind: usize, actor: ActorId) {
        let (target, pole) = (self.target(crowd, actor), self.target(crowd, actor));
        let (fade, weight) = (self.fade(), between(&mut self.random, -0.2, 1.5).clamp(0.0, 1.0));
        // The first 9 joints are a chain. The last of a larger skeleton may hang anywhere, which makes a loose tip.
        let character = &self.kinds[kind].1;
        let (Ok(limb), Ok(gaze)) = (Limb::new(character, "#5", "#7", "#8"), Gaze::new(character, &["#1", "#3", "#4"]))
        else {
            return;
        };
        let last = format!("#{}", character.skeleton.joints.len() - 1);
        let other = Limb::new(character, "#2", "#3", &last).unwrap_or(limb).level_tip();
        let mut actor = crowd.actor(actor).unwrap();
        match self.random.u8(..5) {
            0 => actor.look_at(&gaze.limits(1.0, 0.6), target, weight, fade),
            1 => actor.look_at(&gaze.shares(&[1.0, 2.0]), target, weight, fade),
            2 => actor.reach(&limb, TwoBoneIk::to(target).pole(pole).weight(weight), fade),
            3 => actor.reach(&other, TwoBoneIk::to(target).weight(weight), fade),
            _ => actor.plant_feet(&[other], weight, fade),
        }
        .unwrap();
    }

    fn ride(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) {
        let (kind, carrier) = self.actors[self.random.usize(..self.actors.len())];
        let joint = self.random.usize(..self.kinds[kind].1.skeleton.joints.len());
        let joint = crowd.joint(self.kinds[kind].0, &format!("#{joint}")).unwrap();
        let mut actor = crowd.actor(actor).unwrap();
        if actor.ride(carrier, joint, Placement::at(random::vector(&mut self.random))).is_err() {
            actor.dismount();
        }
    }

    fn move_to_cpu(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) {
        crowd.actor(actor).unwrap().pose_on(self.random.bool().then_some(Processor::Cpu));
    }

    fn replace(&mut self, crowd: &mut Crowd, _: usize, actor: ActorId) {
        crowd.despawn(actor).unwrap();
        self.actors.retain(|&(_, other)| other != actor);
        self.spawn(crowd);
    }
}

fn compare(tricks: &[Trick], tolerance: f32) {
    for mut stage in Stage::each() {
        let mut monkey = Monkey::new(&mut stage.crowd, tricks.len() as u64);
        let mut seconds = 0.0;
        for frame in 0..24 {
            stage.crowd.set_clip_format(if frame < 12 { ClipFormat::Float } else { ClipFormat::Packed }).unwrap();
            // Many changes make one upload, a few make several, and those between are scattered by a pass.
            for _ in 0..[200, 15, 3][frame % 3] {
                let (kind, actor) = monkey.actors[monkey.random.usize(..monkey.actors.len())];
                tricks[monkey.random.usize(..tricks.len())](&mut monkey, &mut stage.crowd, kind, actor);
            }
            seconds += if frame % 8 == 7 { 30.0 * DAY } else { 0.3 * monkey.random.f64() };
            let actors: Vec<ActorId> = monkey.actors.iter().map(|&(_, actor)| actor).collect();
            for (palette, actor) in stage.palettes(&actors, seconds).iter().zip(actors) {
                let off = difference(&stage.crowd.palette(actor).unwrap(), palette);
                assert!(off <= tolerance, "{:?}, frame {frame}, {actor:?}: off by {off}", stage.backend);
            }
        }
    }
}

#[test]
fn blended_tracks_match_the_twin() {
    compare(&[Monkey::blend], TOLERANCE);
}

#[test]
fn layers_and_supplied_poses_match_the_twin_as_actors_come_and_go_and_change_processor() {
    compare(&[Monkey::blend, Monkey::layer, Monkey::supply, Monkey::move_to_cpu, Monkey::replace], TOLERANCE);
}

#[test]
fn look_at_and_ik_match_the_twin_together_with_every_other_feature() {
    use Monkey as M;
    compare(
        &[M::blend, M::layer, M::supply, M::steer, M::steer, M::steer, M::ride, M::move_to_cpu, M::replace],
        SOLVED_TOLERANCE,
    );
}

#[test]
fn skinned_vertices_are_where_the_source_keys_put_them() {
    for mut stage in Stage::each() {
        for seed in 0..4 {
            let character = random::character(seed, 20);
            let (kind, actor) = stage.cast(&character);
            let (clip, play) = (&character.clips[1], Play::new(stage.crowd.clip(kind, "#1").unwrap()));
            stage.crowd.actor(actor).unwrap().play(play.start_at(0.2), 0.0).unwrap();
            let vertices = stage.crowd.read_vertices(actor);
            stage.update(0.0);

            let (pose, morphs) = character.source_pose(clip, f64::from(clip.start) + 0.2);
            let palette = character.palette(&character.skeleton.to_model_space(&pose));
            let (vertices, size) = (vertices.wait().unwrap(), character.rest_bounds().extent().length());
            assert_eq!(vertices.len(), character.meshes[0].positions.len());
            for (vertex, expected) in vertices.into_iter().zip(character.meshes[0].skinned(&palette, &morphs)) {
                assert!(vertex.distance(expected) < 0.0005 * size, "{:?}: {vertex} for {expected}", stage.backend);
            }
        }
    }
}

/// The bushiest skeleton at the limit, with every channel animated.
fn largest_character() -> Character {
    let (mut character, random) = (random::character(7, limits::JOINTS), &mut Rng::with_seed(7));
    for (index, Joint { parent, .. }) in character.skeleton.joints.iter_mut().enumerate() {
        *parent = index.checked_sub(1).map(|below| below / 2);
    }
    let targets = (0..limits::JOINTS).flat_map(|j| [Target::Rotation(j), Target::Translation(j), Target::Scale(j)]);
    let channels: Vec<Channel> = targets.map(|target| random::channel(random, target, vec![0.0, 1.0])).collect();
    character.clips = vec![Clip::new("all", channels)];
    character
}

#[test]
fn the_largest_skeleton_is_posed_to_its_last_joint_with_the_most_tracks() {
    let character = largest_character();
    for mut stage in Stage::each() {
        let (kind, simple) = stage.cast(&character);
        let full = stage.crowd.spawn(kind, Placement::default()).unwrap();
        let play = Play::new(stage.crowd.clip(kind, "all").unwrap());
        let plays: Vec<Play> = (0..8).map(|index| play.start_at(0.1 * f64::from(index))).collect();
        stage.crowd.actor(simple).unwrap().blend(&plays[..2], 0.0).unwrap();
        stage.crowd.actor(full).unwrap().blend(&plays, 0.0).unwrap();
        for (seconds, start) in [(0.0, 0), (0.1, 4)] {
            for index in 0..4 {
                stage
                    .crowd
                    .actor(full)
                    .unwrap()
                    .layer(index, Layer::add(plays[start + index].weight(0.2)), 1.0)
                    .unwrap();
            }
            stage.update(seconds);
        }
        for (palette, actor) in stage.palettes(&[simple, full], 0.5).iter().zip([simple, full]) {
            let off = difference(&stage.crowd.palette(actor).unwrap(), palette);
            assert!(off <= TOLERANCE, "{:?}: off by {off}", stage.backend);
        }
        assert_eq!(stage.crowd.director.tracks(full.slot).1.len(), crate::pose::track::TRACKS);
    }
}
