//! The game, and what a client may say to it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::time::{Duration, Instant};

use glam::Vec2;
use prost::Message;

use super::UNKNOWN_FIELDS;
use crate::drive::net::game::Game;
use crate::drive::net::server::session::Session;
use crate::drive::net::{DEFAULT_BOARD, Fault, Input, Motion, Player, limits, wire};

fn alone(board: f32) -> Game {
    let mut game = Game::new(board, 0, 1);
    assert_eq!(game.join("Ada"), Some(1));
    game
}

fn first(game: &Game) -> Player {
    game.players().next().unwrap().clone()
}

/// How far the player goes in so many ticks, and how it ends up.
fn go(game: &mut Game, (x, z, run): (f32, f32, bool), ticks: usize) -> (Vec2, Player) {
    let before = first(game);
    game.steer(1, Input { x, z, run });
    (0..ticks).for_each(|_| game.step());
    let after = first(game);
    (Vec2::new(after.x - before.x, after.z - before.z), after)
}

#[test]
fn a_second_takes_a_player_as_far_as_its_pace_in_any_direction() {
    for (input, metres, yaw, motion) in [
        ((1.0, 0.0, false), 1.8, FRAC_PI_2, Motion::Walk),
        ((0.0, -1.0, true), 3.1, PI, Motion::Run),
        ((1.0, 1.0, false), 1.8, FRAC_PI_4, Motion::Walk),
        ((-1.0, 1.0, true), 3.1, -FRAC_PI_4, Motion::Run),
        ((f32::MAX, f32::MAX, true), 3.1, FRAC_PI_4, Motion::Run),
        ((0.0, 0.5, true), 1.55, 0.0, Motion::Walk),
        ((0.0, 0.0, true), 0.0, 0.0, Motion::Idle),
    ] {
        let (went, player) = go(&mut alone(DEFAULT_BOARD), input, 20);
        assert!(went.distance(metres * Vec2::new(f32::sin(yaw), yaw.cos())) < 1e-4, "{input:?}: {went}");
        assert!((player.yaw - yaw).abs() < 1e-4 && player.motion == motion, "{input:?}: {player:?}");
    }
}

#[test]
fn one_who_pushes_against_the_edge_is_idle_and_one_who_slides_along_it_walks() {
    for (board, edge) in [(DEFAULT_BOARD, 5.5), (3.0, 1.0)] {
        let mut game = alone(board);
        let (_, player) = go(&mut game, (-1.0, 0.0, true), 100);
        assert_eq!((player.x, player.motion, player.yaw), (-edge, Motion::Idle, -FRAC_PI_2));
        let (_, player) = go(&mut game, (-1.0, -1.0, true), 100);
        assert_eq!((player.x, player.z, player.motion), (-edge, -edge, Motion::Idle));
        let (_, player) = go(&mut game, (-1.0, 1.0, true), 1);
        assert_eq!((player.x, player.motion, player.yaw), (-edge, Motion::Walk, 0.0));
    }
}

#[test]
fn the_yaw_stays_when_a_player_stops() {
    let mut game = alone(DEFAULT_BOARD);
    go(&mut game, (1.0, 0.0, false), 2);
    let (went, player) = go(&mut game, (0.0, 0.0, false), 5);
    assert_eq!((went, player.yaw, player.motion), (Vec2::ZERO, FRAC_PI_2, Motion::Idle));
}

#[test]
fn an_input_that_is_not_finite_leaves_the_last_one_in_force() {
    let mut game = alone(DEFAULT_BOARD);
    go(&mut game, (1.0, 0.0, false), 1);
    for input in [(f32::NAN, 0.0, true), (0.0, f32::INFINITY, true), (f32::NEG_INFINITY, 1.0, false)] {
        assert!(go(&mut game, input, 1).0.distance(Vec2::new(0.09, 0.0)) < 1e-6, "{input:?}");
    }
}

#[test]
fn bots_run_a_third_of_the_time_and_spread_over_the_board() {
    for board in [DEFAULT_BOARD, 4.0, 100.0] {
        let (mut game, mut counts, mut furthest) = (Game::new(board, 200, 7), [0.0; 3], 0.0_f32);
        for _ in 0..2000 {
            game.step();
            for bot in game.players() {
                counts[bot.motion as usize] += 1.0 / (200.0 * 2000.0);
                furthest = furthest.max(bot.x.abs()).max(bot.z.abs());
            }
        }
        let [idle, _, run]: [f64; 3] = counts;
        assert!((run - 1.0 / 3.0).abs() < 0.02 && (0.05..0.15).contains(&idle), "{board} m: {counts:?}");
        assert!((board / 2.0 - 1.0..=board / 2.0 - 0.5).contains(&furthest), "{board} m: {furthest}");
    }
}

#[test]
fn a_name_is_one_short_line_of_text() {
    let mut game = Game::new(DEFAULT_BOARD, 1, 0);
    for name in ["", " \n\t", "\u{1b}[2JZo\u{0}ë\r\n\u{202e}<b>{}", &"界".repeat(32), &"界".repeat(33)] {
        game.join(name).unwrap();
    }
    let names: Vec<_> = game.players().map(|player| player.name.as_str()).collect();
    assert_eq!(names, ["Bot 1", "Player 2", "Player 3", "[2JZoë<b>{}", &"界".repeat(32), &"界".repeat(32)]);
}

#[test]
fn a_full_world_takes_nobody_until_someone_leaves_and_no_id_is_used_again() {
    let mut game = Game::new(DEFAULT_BOARD, limits::PLAYERS - 1, 0);
    assert_eq!([game.join(""), game.join("")], [Some(65_536), None]);
    game.leave(65_536);
    assert_eq!((game.join(""), game.players().len()), (Some(65_537), 65_536));
}

#[test]
fn only_the_whole_token_lets_a_client_in() {
    let hear = |said: &str, token| {
        let (hello, now) = (wire::Hello { token: said.into(), ..Default::default() }, Instant::now());
        Session::new(now).hear(&hello.encode_to_vec(), &mut Game::new(DEFAULT_BOARD, 0, 0), token, now)
    };
    for wrong in ["", "sesam", "sesame ", "sesamesesame", "Sesame"] {
        assert_eq!(hear(wrong, Some("sesame")), Err(Fault::WrongToken), "{wrong:?}");
    }
    assert_eq!([hear("sesame", Some("sesame")), hear("", None), hear("any", None)], [Ok(()); 3]);
}

#[test]
fn an_empty_frame_is_a_hello_and_then_a_stop_and_unknown_fields_are_skipped() {
    let (mut game, now) = (Game::new(DEFAULT_BOARD, 0, 0), Instant::now());
    let mut session = Session::new(now);
    let run = [UNKNOWN_FIELDS, b"\x0d\x00\x00\x80\x3f\x18\x01", UNKNOWN_FIELDS].concat();
    for (message, motion) in [(&[][..], Motion::Idle), (&run, Motion::Run), (&[], Motion::Idle)] {
        session.hear(message, &mut game, None, now).unwrap();
        game.step();
        assert_eq!(first(&game).motion, motion);
    }
    assert_eq!(session.hear(b"\x0d\x00", &mut game, None, now), Err(Fault::Garbage));
}

#[test]
fn inputs_may_come_at_the_stated_rate_and_no_faster() {
    let heard = |message: &[u8], a_second: u32| {
        let (mut game, start) = (Game::new(DEFAULT_BOARD, 0, 0), Instant::now());
        let mut session = Session::new(start);
        // An hour of silence saves up no more than two seconds do.
        let time = |count| start + Duration::from_secs(3600) + Duration::from_secs(1) / a_second * count;
        (0..20_000).take_while(|&count| session.hear(message, &mut game, None, time(count)).is_ok()).count()
    };
    assert_eq!([heard(&[], 500), heard(&[], u32::MAX)], [20_000, 1000]);
    assert!(heard(&[], 550) < 12_000);
    assert_eq!(heard(&UNKNOWN_FIELDS.repeat(2500), u32::MAX), 4);
}
