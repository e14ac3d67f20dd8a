//! Where the client draws players between worlds.

use std::f32::consts::{PI, TAU};

use crate::drive::net::client::smoothing::Smoothing;
use crate::drive::net::{Motion, Player};

fn at(id: u32, [x, z, yaw]: [f32; 3]) -> Player {
    Player { id, name: String::new(), x, z, yaw, motion: Motion::Walk }
}

fn between(from: [f32; 3], to: [f32; 3]) -> Smoothing {
    let mut smoothing = Smoothing::default();
    [from, to].into_iter().for_each(|place| smoothing.aim(vec![at(1, place)]));
    smoothing
}

#[test]
fn in_mid_move_the_gap_is_e_to_the_minus_15_t_at_any_frame_rate() {
    for fps in [30_u16, 144] {
        let mut smoothing = between([1.0, -2.0, 0.0], [4.0, 2.0, 0.0]);
        for frame in 1..=fps / 3 {
            // Worlds go on coming meanwhile.
            smoothing.aim(vec![at(1, [4.0, 2.0, 0.0])]);
            smoothing.advance(1.0 / f32::from(fps));
            let (drawn, left) = (&smoothing.players()[0], (-15.0 * f32::from(frame) / f32::from(fps)).exp());
            let errors = [4.0 - drawn.x - 3.0 * left, 2.0 - drawn.z - 4.0 * left];
            assert!(errors.iter().all(|error| error.abs() < 1e-5), "frame {frame} of {fps}: {errors:?}");
        }
    }
}

#[test]
fn a_turn_goes_the_short_way_at_two_turns_a_second_and_stops_there() {
    for (from, to, turn) in
        [(3.0, -2.0, TAU - 5.0), (-3.0, 2.0, 5.0 - TAU), (1.0, -1.0, -2.0), (0.0, 20.0, 20.0 - 3.0 * TAU)]
    {
        for fps in [30_u16, 144] {
            let mut smoothing = between([0.0, 0.0, from], [0.0, 0.0, to]);
            for frame in 1..=fps / 3 {
                smoothing.advance(1.0 / f32::from(fps));
                let most = 4.0 * PI * f32::from(frame) / f32::from(fps);
                let (yaw, expected) = (smoothing.players()[0].yaw, from + turn.clamp(-most, most));
                assert!((yaw - expected).sin().abs() < 1e-5 && (yaw - expected).cos() > 0.0, "{yaw}, not {expected}");
                assert!(yaw.abs() <= PI);
            }
        }
    }
}

#[test]
fn a_newcomer_appears_in_place_and_one_who_is_missing_has_left() {
    let mut smoothing = Smoothing::default();
    smoothing.aim([1, 3, 5, 7].map(|id| at(id, [0.0; 3])).into());
    smoothing.aim([2, 5, 9].map(|id| at(id, [1.0, 2.0, 3.0])).into());
    assert_eq!(smoothing.players(), [at(2, [1.0, 2.0, 3.0]), at(5, [0.0; 3]), at(9, [1.0, 2.0, 3.0])]);
}

#[test]
fn a_number_that_makes_no_sense_leaves_the_last_one_standing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut smoothing = between([0.0; 3], [1.0, 2.0, 3.0]);
        smoothing.aim(vec![at(1, [bad, 9.0, bad]), at(2, [0.0, bad, 0.0]), at(3, [4.0, 5.0, bad]), at(4, [1e9; 3])]);
        [f32::NAN, -1.0].into_iter().for_each(|seconds| smoothing.advance(seconds));
        assert_eq!(smoothing.players()[0], at(1, [0.0; 3]));
        smoothing.advance(f32::INFINITY);
        assert_eq!(smoothing.players(), [at(1, [1.0, 2.0, 3.0]), at(3, [4.0, 5.0, 0.0])]);
    }
}
