//! Bytes into messages, and worlds into parts and back.

use std::io::{self, Write};

use prost::Message;

use super::{UNKNOWN_FIELDS, framed, player, world};
use crate::drive::net::client::assembly::{Assembly, World};
use crate::drive::net::frame::{self, Inbox};
use crate::drive::net::game::Game;
use crate::drive::net::server::outbox::{Bulletin, Outbox};
use crate::drive::net::{DEFAULT_BOARD, Fault, Motion, Player, limits, wire};

fn messages(bytes: &[u8], piece: usize) -> Result<Vec<Vec<u8>>, Fault> {
    let (mut inbox, mut found) = (Inbox::default(), Vec::new());
    for piece in bytes.chunks(piece) {
        inbox.feed(piece, |message| {
            found.push(message.to_vec());
            Ok(())
        })?;
    }
    Ok(found)
}

fn ids(world: Option<World>) -> Option<Vec<u32>> {
    Some(world?.players.iter().map(|player| player.id).collect())
}

/// A socket that takes so many bytes and no more, a few at a time.
struct Narrow {
    taken: Vec<u8>,
    room: usize,
}

impl Write for Narrow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(self.room).min(1 + self.taken.len() % 997);
        self.taken.extend(&bytes[..count]);
        self.room -= count;
        if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_input_has_the_bytes_that_the_protobuf_encoding_gives_it() {
    let bytes = b"\0\0\0\x0c\x0d\0\0\x80\x3f\x15\0\0\0\xbf\x18\x01";
    assert_eq!(frame::encode(&wire::Input { x: 1.0, z: -0.5, run: true }), bytes);
    assert_eq!(frame::encode(&wire::Input::default()), [0; 4]);
}

#[test]
fn frames_are_found_however_they_are_split_or_joined() {
    let sent = [vec![], vec![1], vec![], vec![], vec![2; 300], vec![0; 4], vec![]];
    let bytes: Vec<u8> = sent.iter().flat_map(|message| framed(message)).collect();
    for piece in 1..=bytes.len() {
        assert_eq!(messages(&bytes, piece).unwrap(), sent, "in pieces of {piece}");
    }
}

#[test]
fn a_frame_past_the_limit_is_refused_on_its_length_alone() {
    for piece in [1, 3, 1000, usize::MAX] {
        assert_eq!(messages(&framed(&[7; 65_536]), piece), Ok(vec![vec![7; 65_536]]));
        for length in [65_537_u32.to_be_bytes(), [0xff; 4], *b"GET "] {
            assert_eq!(messages(&length, piece), Err(Fault::Oversized));
        }
        assert_eq!(messages(&framed(&[7; 65_537]), piece), Err(Fault::Oversized));
    }
}

#[test]
fn the_largest_world_goes_in_full_frames_and_comes_back_the_same() {
    let mut game = Game::new(DEFAULT_BOARD, 0, 3);
    (0..limits::PLAYERS).for_each(|count| assert!(game.join(&"🦊".repeat(count % 40)).is_some()));
    let (mut outbox, mut bytes) = (Outbox::new(u32::MAX), Vec::new());
    outbox.post(&Bulletin::new(game.players(), 30.0, i64::MIN));
    assert_eq!(outbox.flush(&mut bytes), Ok(bytes.len()));
    let (messages, mut assembly) = (messages(&bytes, 50_000).unwrap(), Assembly::default());
    let (last, others) = messages.split_last().unwrap();
    for (part, message) in (0..).zip(others) {
        let sent = wire::World::decode(&message[..]).unwrap();
        assert_eq!((sent.you, sent.sent, sent.part, sent.parts), (u32::MAX, i64::MIN, part, messages.len() as u32));
        assert!(message.len() > 65_000 && assembly.add(message).unwrap().is_none());
    }
    let world = assembly.add(last).unwrap().unwrap();
    assert!(world.players.iter().eq(game.players()) && world.players.len() == limits::PLAYERS);
    assert_eq!((world.you, world.board), (u32::MAX, 30.0));
}

#[test]
fn a_slow_reader_gets_the_rest_of_the_world_that_it_began_and_then_the_newest() {
    let game = Game::new(DEFAULT_BOARD, 5000, 0);
    for (room, expected) in [(0, vec![9]), (1, vec![1, 9]), (70_000, vec![1, 9])] {
        let (mut outbox, mut socket, mut skipped) = (Outbox::new(4), Narrow { taken: Vec::new(), room }, 0);
        for sent in 1..=9 {
            skipped += usize::from(outbox.post(&Bulletin::new(game.players(), DEFAULT_BOARD, sent)));
            outbox.flush(&mut socket).unwrap();
        }
        socket.room = usize::MAX;
        outbox.flush(&mut socket).unwrap();
        let (mut assembly, mut whole) = (Assembly::default(), messages(&socket.taken, 1000).unwrap());
        whole.retain(|message| assembly.add(message).unwrap().is_some_and(|world| world.players.len() == 5000));
        let times: Vec<_> = whole.iter().map(|message| wire::World::decode(&message[..]).unwrap().sent).collect();
        assert_eq!((skipped, times, outbox.is_empty()), (9 - expected.len(), expected, true));
    }
}

#[test]
fn a_world_takes_effect_when_all_its_parts_have_come() {
    let mut assembly = Assembly::default();
    let mut add = |sent, part, parts, id| {
        let message = wire::World { sent, part, parts, ..world(1, [player(id, 0.0, 0.0)]) };
        ids(assembly.add(&message.encode_to_vec()).unwrap())
    };
    assert_eq!([add(1, 2, 3, 30), add(1, 0, 3, 10), add(1, 0, 3, 10)], [None, None, None]);
    assert_eq!(add(1, 1, 3, 20), Some(vec![10, 20, 30]));
    // This one is never finished, and the next is numbered from 1.
    assert_eq!([add(2, 0, 2, 11), add(3, 1, 2, 5), add(3, 2, 2, 5)], [None, None, Some(vec![5])]);
    assert_eq!([add(0, 0, 0, 6), add(0, 0, 0, 7), add(0, 0, 1, 8)], [6, 7, 8].map(|id| Some(vec![id])));
}

#[test]
fn a_world_past_the_limits_is_refused() {
    let parts = |parts| Assembly::default().add(&wire::World { parts, ..world(1, []) }.encode_to_vec()).map(ids);
    assert_eq!([parts(4096), parts(4097)], [Ok(None), Err(Fault::Crowded)]);
    let mut assembly = Assembly::default();
    let mut add = |part, count| {
        let message = wire::World { part, parts: 9, ..world(1, vec![wire::Player::default(); count]) };
        assembly.add(&message.encode_to_vec()).map(ids)
    };
    assert_eq!([add(0, 30_000), add(1, 30_000), add(2, 5536)], [Ok(None), Ok(None), Ok(None)]);
    assert_eq!(add(3, 1), Err(Fault::Crowded));
}

#[test]
fn unknown_fields_are_skipped_an_unknown_motion_is_idle_and_a_name_is_plain() {
    let name = format!("\u{1b}]0;Eve\u{7}\n{}", "e".repeat(1000));
    let mut message = [UNKNOWN_FIELDS, b"\x08\x02"].concat();
    for (id, motion) in [(1, 2), (2, 3), (3, -1)] {
        let player = wire::Player { motion, name: name.clone(), ..player(id, 1.0, 2.0) };
        let player = [&player.encode_to_vec(), UNKNOWN_FIELDS].concat();
        prost::encoding::bytes::encode(2, &player, &mut message);
    }
    let world = Assembly::default().add(&message).unwrap().unwrap();
    let name = format!("]0;Eve{}", "e".repeat(26));
    let expected = |(id, motion)| Player { id, name: name.clone(), x: 1.0, z: 2.0, yaw: 0.0, motion };
    assert_eq!(world.players, [(1, Motion::Run), (2, Motion::Idle), (3, Motion::Idle)].map(expected));
    assert_eq!((world.you, world.board), (2, 12.0));
}

#[test]
fn an_empty_frame_is_an_empty_world_and_garbage_is_none() {
    assert_eq!(Assembly::default().add(&[]).map(ids), Ok(Some(vec![])));
    for garbage in [&[0xff; 20][..], b"\x12\x7f\x08", b"\x00", &[0x7b; 60_000]] {
        assert_eq!(Assembly::default().add(garbage).map(ids), Err(Fault::Garbage));
    }
}
