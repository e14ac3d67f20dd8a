//! Actors that a placement buffer moves.

use glam::{DVec3, Vec2, Vec3};

use super::stage::{Stage, difference};
use super::toys::{FOX, real};
use crate::doctor::walking::house;
use crate::gpu::filled_buffer;
use crate::graph::{Graph, Layer, Mask, Play};
use crate::sim::Navigation;
use crate::{ActorId, KindId, Limb, LocomotionOptions, Placement, PlacementEntry, Processor, View};

const FRAME: f64 = 1.0 / 60.0;

impl Stage {
    pub(crate) fn hand_over(&mut self, entries: &[PlacementEntry], origin: DVec3) {
        let buffer = filled_buffer(&self.gpu.0, "entries", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(entries));
        self.crowd.set_placement_buffer(&buffer, origin).unwrap();
    }

    fn buffered(&mut self, character: &crate::Character, scale: f32) -> (KindId, ActorId) {
        let kind = self.crowd.add_character_with_graph(character, &Graph::pedestrian(character)).unwrap();
        let actor = self.crowd.spawn(kind, Placement::default().scale(scale)).unwrap();
        self.crowd.actor(actor).unwrap().place_from_buffer(Some(0)).unwrap();
        (kind, actor)
    }

    /// Where a joint is in each frame of some seconds, from `start` on.
    fn follow(
        &mut self,
        who: (KindId, ActorId),
        joint: &str,
        [start, seconds]: [f64; 2],
        entry: impl Fn(f32) -> PlacementEntry,
    ) -> Vec<DVec3> {
        let frame = |frame: u32| {
            self.hand_over(&[entry((f64::from(frame) * FRAME) as f32)], DVec3::ZERO);
            self.joints(who, [joint], start + f64::from(frame) * FRAME)[0]
        };
        (0..(seconds / FRAME) as u32).map(frame).collect()
    }
}

/// How fast a foot goes along the ground while it is at its slowest: the mean of the slowest fifth of its frames.
fn slide(path: &[DVec3]) -> f64 {
    let mut speeds = Vec::from_iter(path.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0).length() / FRAME));
    speeds.sort_by(f64::total_cmp);
    speeds[..speeds.len() / 5].iter().sum::<f64>() / (speeds.len() / 5) as f64
}

#[test]
fn a_foot_on_the_ground_stays_where_it_is_at_any_speed_size_and_hour() {
    let (mut stage, mut start) = (Stage::new(), 0.0);
    for scale in [1.0, 2.5] {
        let who = stage.buffered(&crate::people().remove(0), scale);
        for speed in [0.3, 0.7, 1.3, 1.9].map(|speed| speed * scale) {
            let velocity = Vec3::new(0.6, 0.0, -0.8) * speed;
            let path = stage
                .follow(who, "LeftFoot", [start, 4.0], |seconds| PlacementEntry::new(velocity * seconds, velocity));
            assert!(slide(&path[60..]) < 0.08 * f64::from(speed), "{} at {speed} m/s", slide(&path[60..]));
            start += 3e5;
        }
    }
}

#[test]
#[cfg_attr(no_corpus, ignore = "it needs the corpus")]
fn a_fox_in_other_units_keeps_its_paws_on_the_ground_too() {
    let mut stage = Stage::new();
    let (who, velocity) = (stage.buffered(&real(FOX), 0.012), Vec3::X * 0.9);
    let path =
        stage.follow(who, "b_LeftFoot02_018", [0.0, 4.0], |seconds| PlacementEntry::new(velocity * seconds, velocity));
    assert!(slide(&path[60..]) < 0.2, "{}", slide(&path[60..]));
}

#[test]
fn it_turns_smoothly_to_its_velocity_keeps_its_heading_when_it_dithers_and_the_host_hears_of_it_on_request() {
    let mut stage = Stage::new();
    let (origin, (_, actor)) = (DVec3::new(1e6, 3.0, -2e6), stage.buffered(&crate::people().remove(0), 1.0));
    let mut ways = Vec::new();
    for frame in 0..150_u8 {
        let dither = Vec3::Z * if frame % 2 == 0 { 0.004 } else { -0.004 };
        stage.hand_over(
            &[PlacementEntry::new(Vec3::X * 7.25, [Vec3::X, Vec3::NEG_X, dither][usize::from(frame / 50)])],
            origin,
        );
        stage.crowd.recall();
        stage.work(f64::from(frame) * FRAME, &[]);
        ways.push(stage.crowd.placement(actor).unwrap().rotation * Vec3::Z);
    }
    assert!(
        ways[1].distance(Vec3::X) < 1e-3 && ways[100..].iter().all(|way| way.distance(Vec3::NEG_X) < 0.05),
        "{ways:?}"
    );
    assert!(ways[1..].windows(2).all(|pair| pair[0].angle_between(pair[1]) < 0.13));
    let chest = origin + DVec3::new(7.25, 1.2, 0.0);
    assert_eq!(stage.crowd.cast_ray(chest + DVec3::Z * 5.0, Vec3::NEG_Z, |_| true).map(|hit| hit.actor), Some(actor));
}

#[test]
fn a_moving_crowd_uploads_nothing_for_its_actors_and_is_seen_wherever_it_goes_unless_it_is_absent() {
    for mut stage in Stage::each() {
        let (kind, _) = stage.buffered(&crate::people().remove(0), 1.0);
        for (entry, actor) in (1..).zip(stage.crowd.spawn_many(kind, &[Placement::default(); 299]).unwrap()) {
            stage.crowd.actor(actor).unwrap().place_from_buffer(Some(entry)).unwrap();
        }
        let view = View::perspective(DVec3::new(0.0, 2.0, 30.0), DVec3::ZERO, 0.8, [64, 64], 0.1);
        let (here, away) = (PlacementEntry::new(Vec3::ZERO, Vec3::X), PlacementEntry::new(Vec3::X * 900.0, Vec3::X));
        let odd = [
            here.gesture(PlacementEntry::ABSENT),
            PlacementEntry::new(Vec3::NAN, Vec3::X),
            PlacementEntry::new(Vec3::ZERO, Vec3::INFINITY),
        ];
        let frames = [
            (vec![away; 300], 0),
            (vec![here; 300], 300),
            ([&odd[..], &[here; 200]].concat(), 200),
            (vec![here; 300], 300),
        ];
        for (frame, (entries, seen)) in (0_u8..).zip(frames) {
            stage.hand_over(&entries, DVec3::ZERO);
            assert_eq!(
                stage.work(f64::from(frame) * 40.0, &[view]).actors_by_rate.iter().sum::<u64>(),
                seen,
                "{}",
                stage.name
            );
            assert!(frame == 0 || stage.crowd.upload_bytes() < 1500, "{}", stage.crowd.upload_bytes());
        }
    }
}

#[test]
fn layers_and_gestures_play_on_either_processor_and_an_actor_that_is_taken_off_it_is_the_hosts_again() {
    let hands = [Processor::Gpu, Processor::Cpu].map(|processor| {
        let mut stage = Stage::new().with(|options| options.processor = processor);
        let who @ (kind, actor) = stage.buffered(&crate::people().remove(0), 1.0);
        let [sit, cheer] = ["sit", "cheer"].map(|name| stage.crowd.clip(kind, name).unwrap());
        stage
            .crowd
            .set_locomotion(kind, LocomotionOptions { gestures: vec![None, Some(sit)], ..Default::default() })
            .unwrap();
        let still = PlacementEntry::new(Vec3::X * 3.0, Vec3::ZERO).facing(Vec2::Y);
        let hips = [0, 1, 2, 9, 2].into_iter().zip(0_u8..).map(|(gesture, second)| {
            stage.follow(who, "Hips", [1.5 * f64::from(second), 1.5], |_| still.gesture(gesture))[88].y
        });
        assert!(hips.map(|height| height < 0.65).eq([false, false, true, false, true]));
        let arm = stage.crowd.add_mask(kind, &Mask::subtree("LeftShoulder")).unwrap();
        stage.crowd.actor(actor).unwrap().layer(0, Layer::replace(Play::new(cheer)).mask(arm), 0.0).unwrap();
        let hand = stage.follow(who, "LeftHand", [7.5, 0.5], |_| still.gesture(2))[29];
        assert!(hand.y > 1.1 && stage.joints(who, ["Hips"], 8.0)[0].y < 0.65, "{hand}");

        stage
            .crowd
            .actor(actor)
            .unwrap()
            .place_from_buffer(None)
            .unwrap()
            .place(Placement::at(DVec3::Z * 9.0))
            .unwrap();
        let [hips] = stage.joints(who, ["Hips"], 8.5);
        assert!(hips.y > 0.65 && (hips.z - 9.0).abs() < 0.1, "{hips}");
        assert!(difference(&stage.palettes(&[actor], 8.8)[0], &stage.crowd.palette(actor).unwrap()) < 1e-4);
        hand
    });
    assert!(hands[0].distance(hands[1]) < 1e-3, "{hands:?}");
}

#[test]
fn on_stairs_a_foot_rests_on_a_tread_up_and_down_and_beneath_the_gallery_it_rests_on_the_ground() {
    let (mut stage, person) = (Stage::new(), crate::people().remove(0));
    let (who, floors) = (stage.buffered(&person, 1.0), Navigation::of_triangles(&house()).unwrap().floors());
    stage.crowd.set_floors(Some(&floors));
    stage.crowd.actor(who.1).unwrap().plant_feet(&Limb::legs(&person).unwrap(), 1.0, 0.0).unwrap();
    let mut walk = |start: f64, [x, y]: [f32; 2], speed: f32, height: &dyn Fn(f32) -> f32| {
        let entry = |seconds: f32| {
            let point = Vec3::new(x + speed * seconds, height(x + speed * seconds), -y);
            PlacementEntry::new(point.with_y(floors.standing_height(point.into()).unwrap() as f32), Vec3::X * speed)
        };
        stage.follow(who, "LeftFoot", [start, 6.0], entry).split_off(30)
    };
    let ankle = walk(0.0, [11.5, 5.0], 0.65, &|_| 0.0).iter().map(|at| at.y).fold(f64::MAX, f64::min);
    assert!((0.03..0.15).contains(&ankle), "{ankle}");
    for (start, x, speed) in [(10.0, 6.3, 0.65), (20.0, 10.4, -0.65)] {
        let path = walk(start, [x, 1.0], speed, &|x| 0.5 * (x - 5.85));
        let over_tread = |at: &DVec3, ahead: f64| {
            at.y - ankle - 0.15 * ((at.x + ahead * f64::from(speed.signum()) - 6.0) / 0.3).ceil()
        };
        let lowest = path.iter().map(|at| over_tread(at, 0.0).min(over_tread(at, 0.1))).fold(f64::MAX, f64::min);
        assert!(lowest > -0.025, "it sinks by {lowest} at {speed} m/s");
        let resting = Vec::from_iter(
            path.windows(2).filter(|pair| (pair[1].x - pair[0].x).abs() < 0.1 * FRAME).map(|pair| pair[0]),
        );
        let off_a_tread = |at: &DVec3| ((at.y - ankle) / 0.15 - ((at.y - ankle) / 0.15).round()).abs() * 0.15;
        let planted = resting.iter().filter(|at| off_a_tread(at) < 0.02 && over_tread(at, 0.0) < 0.17).count();
        assert!(resting.len() > 60 && planted > resting.len() * 2 / 3, "{planted} of {}", resting.len());
    }
}

#[test]
fn one_whose_gaits_find_no_room_in_the_cache_is_posed_on_the_host() {
    let (person, mut stage) = (crate::people().remove(0), Stage::new());
    let stand = |stage: &mut Stage| {
        let kind = stage.crowd.add_character_with_graph(&person, &Graph::pedestrian(&person)).unwrap();
        let actor = stage.crowd.spawn(kind, Placement::default()).unwrap();
        stage.update(0.0);
        actor
    };
    stand(&mut stage);
    let bytes = stage.crowd.cache_counts().bytes;
    let mut stage = stage.with(|options| options.clip_budget = bytes);
    let actor = stand(&mut stage);
    assert_eq!(stage.crowd.cache_counts().spilled_actors, 0);

    stage.crowd.actor(actor).unwrap().place_from_buffer(Some(0)).unwrap();
    stage.hand_over(&[PlacementEntry::new(Vec3::ZERO, Vec3::X)], DVec3::ZERO);
    stage.update(FRAME);
    assert_eq!(stage.crowd.cache_counts().spilled_actors, 1);
}
