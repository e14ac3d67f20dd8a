//! Damaged streams, from fixed seeds. Each is either refused or leaves all in order.

use std::f32::consts::PI;
use std::time::Instant;

use fastrand::Rng;

use super::{player, world};
use crate::drive::net::client::assembly::Assembly;
use crate::drive::net::client::smoothing::Smoothing;
use crate::drive::net::frame::{self, Inbox};
use crate::drive::net::game::Game;
use crate::drive::net::server::session::Session;
use crate::drive::net::{BOARD, Fault, Player, limits, wire};

const SEEDS: u64 = 20_000;

/// Damages a stream in a few places, and feeds it in pieces.
fn feed(stream: &[u8], seed: u64, mut take: impl FnMut(&[u8]) -> Result<(), Fault>) -> Result<(), Fault> {
    let (mut bytes, mut dice) = (stream.to_vec(), Rng::with_seed(seed));
    for _ in 0..dice.u8(1..4) {
        let at = dice.usize(..bytes.len() - 4);
        match dice.u8(..6) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, dice.u8(..)),
            2 => bytes[at] = dice.u8(..),
            3 => bytes[at] ^= 1 << dice.u8(..8),
            _ => {
                let number = dice.choice([f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e-40]).unwrap();
                bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
            }
        }
    }
    let mut inbox = Inbox::default();
    bytes.chunks(dice.usize(1..100)).try_for_each(|piece| inbox.feed(piece, &mut take))
}

fn assert_sound(player: &Player, reach: f32, seed: u64) {
    let is_plain = player.name.chars().count() <= limits::NAME && !player.name.contains(char::is_control);
    assert!(
        player.x.abs() <= reach && player.z.abs() <= reach && player.yaw.abs() <= PI && is_plain,
        "{seed}: {player:?}"
    );
}

/// The damage must be neither always fatal nor always harmless, or the test shows little.
fn assert_mixed(outcomes: &[Result<(), Fault>]) {
    for outcome in [Ok(()), Err(Fault::Oversized), Err(Fault::Garbage)] {
        assert!(outcomes.iter().filter(|&&other| other == outcome).count() > outcomes.len() / 20, "{outcome:?}");
    }
}

#[test]
fn no_damage_to_a_clients_frames_takes_its_player_off_the_board_or_past_a_run() {
    let hello = frame::encode(&wire::Hello { token: "t".into(), name: "Ada Lovelace".into() });
    let inputs = [(1.0, 0.5, true), (-0.25, 1.0, false), (0.0, 0.0, false), (3.0, -4.0, true)];
    let stream = [hello, inputs.map(|(x, z, run)| frame::encode(&wire::Input { x, z, run })).concat()].concat();
    let run = |seed| {
        let (mut game, now) = (Game::new(BOARD, 0, seed), Instant::now());
        let mut session = Session::new(now);
        feed(&stream, seed, |message| {
            session.hear(message, &mut game, Some("t"), now)?;
            let before = game.players().next().unwrap().clone();
            game.step();
            let after = game.players().next().unwrap();
            assert_sound(after, 5.5, seed);
            assert!((after.x - before.x).hypot(after.z - before.z) < 3.1 / 20.0 + 1e-5, "{seed}");
            Ok(())
        })
    };
    assert_mixed(&(0..SEEDS).map(run).collect::<Vec<_>>());
}

#[test]
fn no_damage_to_a_servers_frames_gives_a_player_that_cannot_be_drawn() {
    let part = |(sent, part, parts)| {
        let players = [1, 2].map(|id| wire::Player { yaw: 1.0, motion: 1, ..player(2 * part + id, sent as f32, -2.0) });
        frame::encode(&wire::World { sent, part, parts, board: 20.0, ..world(1, players) })
    };
    let stream = [(1, 0, 0), (2, 0, 2), (2, 1, 2), (3, 0, 1)].map(part).concat();
    let run = |seed| {
        let (mut assembly, mut smoothing) = (Assembly::default(), Smoothing::default());
        feed(&stream, seed, |message| {
            if let Some(world) = assembly.add(message)? {
                assert!(limits::BOARD.contains(&world.board), "{seed}");
                smoothing.aim(world.players);
            }
            smoothing.advance(0.02);
            smoothing.players().iter().for_each(|player| assert_sound(player, limits::DISTANCE, seed));
            assert!(smoothing.players().is_sorted_by(|a, b| a.id < b.id), "{seed}");
            Ok(())
        })
    };
    assert_mixed(&(0..SEEDS).map(run).collect::<Vec<_>>());
}
