//! The real client on loopback, with servers that the tests play.

use std::time::Duration;

use super::{Listener, PATIENCE, framed, player, until, world};
use crate::drive::net::{Client, ClientOptions, ClientState, Fault, Input, Login, NetError, frame, wire};

/// Updates a client, with no time passing for its players, until something holds.
fn wait<T>(client: &mut Client, what: &str, check: impl Fn(&Client) -> Option<T>) -> T {
    until(what, || {
        client.update(0.0);
        check(client)
    })
}

fn next_fault(client: &mut Client) -> Fault {
    wait(client, "a fault", |client| match *client.state() {
        ClientState::Waiting { fault, .. } | ClientState::Connecting { after: Some(fault) } => Some(fault),
        _ => None,
    })
}

#[test]
fn an_input_is_sent_only_when_it_changes_and_a_dropped_client_hangs_up() {
    let (listener, token) = (Listener::new(), Some("sesame".into()));
    let mut client = listener.client(ClientOptions { token, silence: 2 * PATIENCE, ..Default::default() });
    let (mut server, token) = listener.greet();
    assert_eq!(token, "sesame");
    for (x, run) in [(1.0, false), (1.0, true), (0.0, false)] {
        for x in [x, x, f32::NAN, x] {
            client.steer(Input { x, z: 0.0, run });
            client.update(0.01);
            std::thread::sleep(Duration::from_millis(15));
        }
        assert_eq!(server.receive(), Some(wire::Input { x, z: 0.0, run }));
    }
    drop(client);
    assert_eq!(server.receive::<wire::Input>(), None);
}

#[test]
fn a_stick_that_never_rests_is_thinned_out_and_its_last_input_arrives() {
    let listener = Listener::new();
    let mut client = listener.client(ClientOptions::default());
    let (mut server, start) = (listener.greet().0, std::time::Instant::now());
    for step in 1..=500_u16 {
        client.steer(Input { x: step.into(), z: 0.0, run: false });
        std::thread::sleep(Duration::from_micros(200));
    }
    let before_the_last =
        std::iter::from_fn(|| server.receive::<wire::Input>().filter(|input| input.x < 500.0)).count();
    assert!(before_the_last as f32 <= 100.0 * start.elapsed().as_secs_f32(), "{before_the_last} inputs");
}

#[test]
fn a_client_eases_towards_the_newest_world_and_starts_afresh_on_a_new_connection() {
    let listener = Listener::new();
    let mut client = listener.client(ClientOptions::default());
    let mut server = listener.greet().0;
    server.send(&world(1, [player(1, 0.0, 0.0)]));
    wait(&mut client, "a world", Client::you);

    let later = [(1, 50.0), (2, 1.0)].map(|(you, x)| frame::encode(&world(you, [player(1, x, 0.0)])));
    later.concat().chunks(7).for_each(|piece| server.write(piece));
    wait(&mut client, "the newest world", |client| client.you().filter(|&you| you == 2));
    client.update(0.1);
    assert!((1.0 - client.players()[0].x - f32::exp(-1.5)).abs() < 1e-6, "{:?}", client.players());

    drop(server);
    assert_eq!(next_fault(&mut client), Fault::Closed);
    let mut server = listener.greet().0;
    server.send(&world(3, [player(1, -4.0, 0.0)]));
    wait(&mut client, "the new server", |client| client.you().filter(|&you| you == 3));
    assert_eq!((client.players()[0].x, client.state()), (-4.0, &ClientState::Connected));
}

#[test]
fn a_client_names_what_a_server_did_wrong_and_calls_again() {
    let endless = frame::encode(&wire::World { parts: u32::MAX, ..world(1, []) });
    let unfinished = [frame::encode(&wire::World { parts: 2, ..world(1, []) }), vec![0, 0, 0, 9, 8]].concat();
    for (bytes, fault) in [
        (b"HTTP/1.1 400 Bad Request\r\n".to_vec(), Fault::Oversized),
        (framed(&[0xff; 9]), Fault::Garbage),
        (endless, Fault::Crowded),
        (unfinished, Fault::Silent),
    ] {
        let listener = Listener::new();
        let silence = if fault == Fault::Silent { Duration::from_millis(300) } else { PATIENCE };
        let mut client = listener.client(ClientOptions { silence, ..Default::default() });
        let mut server = listener.greet().0;
        server.write(&bytes);
        assert_eq!((next_fault(&mut client), client.you()), (fault, None));
        listener.greet();
    }
}

#[test]
fn a_client_logs_in_again_when_its_token_is_turned_away_and_stops_when_the_login_is_refused() {
    let (accounts, game) = (Listener::new(), Listener::new());
    let login = Login::new(&accounts.address(), "ada", "hunter2").ok();
    let mut client = game.client(ClientOptions { token: Some("stale".into()), login, ..Default::default() });
    let reply = |reply: wire::LoginReply| {
        let mut caller = accounts.answer();
        let wire::LoginRequest { username, password, new_account } = caller.receive().unwrap();
        assert_eq!((&*username, &*password, new_account), ("ada", "hunter2", false));
        caller.send(&reply);
    };
    assert_eq!(game.greet().1, "stale");
    assert_eq!(next_fault(&mut client), Fault::TurnedAway);
    reply(wire::LoginReply { ok: true, token: "fresh".into(), ..Default::default() });
    assert_eq!(game.greet().1, "fresh");
    reply(wire::LoginReply { error: "\u{1b}banned\n".into(), ..Default::default() });
    wait(&mut client, "the refusal", |client| matches!(client.state(), ClientState::Refused { .. }).then_some(()));
    assert_eq!(client.state().to_string(), "the login was refused: banned");
}

#[test]
fn a_token_that_no_frame_can_hold_is_refused_without_being_shown() {
    let listener = Listener::new();
    let connect = |length| {
        Client::connect(&listener.address(), ClientOptions { token: Some("q".repeat(length)), ..Default::default() })
    };
    let _client = connect(65_532).unwrap();
    assert_eq!(listener.greet().1.len(), 65_532);
    let error = connect(65_533).err().unwrap();
    assert!(matches!(error, NetError::TooLong { bytes: 65_537, .. }) && !format!("{error} {error:?}").contains("qq"));
}
