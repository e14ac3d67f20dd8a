//! `serve`, `bots` and `connect` as processes, with each other and with a peer that is written in Python.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use throng::drive::net::{Client, ClientOptions, Input, Login};
use throng::glam::Vec3;
use throng::scene::colour_of;

use crate::process::{Owned, PATIENCE, poll};
use crate::program::{Folder, sign};
use crate::refusals::assert_refused;

/// A process, and what it prints to one of its streams.
pub struct Talker {
    process: Owned,
    lines: Receiver<String>,
}

impl Talker {
    fn new(process: Owned, stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line).ok())
        });
        Self { process, lines }
    }

    /// `throng serve`, and its address. Port 0 is any free one.
    pub fn serve(address: &str, flags: &str) -> (Self, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.args(["serve", "--seconds", "300", "--listen", address]).args(flags.split_whitespace());
        let mut process = Owned(command.env_remove("THRONG_TOKEN").stderr(Stdio::piped()).spawn().unwrap());
        let stream = process.0.stderr.take().unwrap();
        let server = Self::new(process, stream);
        let address = server.line().strip_prefix("listening on ").unwrap().to_owned();
        (server, address)
    }

    /// The Python peer as servers, with the addresses for logging in and for the game.
    fn python() -> (Self, [String; 2]) {
        let mut process = Owned(peer().arg("server").stdout(Stdio::piped()).spawn().unwrap());
        let stream = process.0.stdout.take().unwrap();
        let servers = Self::new(process, stream);
        let ports = servers.json();
        (servers, ["login", "game"].map(|port| format!("127.0.0.1:{}", ports[port])))
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("a line (the Python peer needs scripts/install-peers)")
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// Ends it, and gives all that it has still to say.
    fn rest(self) -> String {
        drop(self.process);
        self.lines.iter().collect()
    }
}

fn peer() -> Command {
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/throng/peer.py"));
    python.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/target/python")).env_remove("PYTHONOPTIMIZE");
    python
}

#[track_caller]
fn json_of(command: &mut Command) -> (Value, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert!(status.success(), "{command:?}: {status}: {stderr}");
    (serde_json::from_slice(&stdout).unwrap(), stderr)
}

#[test]
fn a_python_client_plays_on_our_server_in_worlds_of_several_parts() {
    let (_server, address) = Talker::serve("127.0.0.1:0", "--bots 3000 --token sesame");
    let (seen, _) = json_of(peer().args(["client", &address, "sesame"]));
    assert_eq!(seen, json!({"players": 3001, "parts": 2}));
}

#[test]
fn connect_logs_in_to_python_servers_and_draws_what_they_send() {
    let (servers, [login, game]) = Talker::python();
    let folder = Folder::with(&sign(0.9));
    let connect = |password: &str, flags: &str| {
        let flags = format!("--model model.glb --login ada --login-server {login} --seconds 2 --json {flags}");
        let mut command = folder.command(&format!("connect {game} {flags}"));
        command.env("THRONG_PASSWORD", password);
        command
    };
    assert_refused(&mut connect("incorrect", ""), &["wrong name or password"]);
    assert_eq!(servers.json(), json!({"username": "ada", "new_account": false}));

    let (drawn, notes) = json_of(&mut connect("correct hörse", "--new-account"));
    assert_eq!(servers.json(), json!({"username": "ada", "new_account": true}));
    assert_eq!(servers.json(), json!({"token": "ticket-for-ada"}));
    assert!(notes.contains("not encrypted") && !notes.contains("hörse") && !notes.contains("ticket"), "{notes}");
    let expected = [
        (7, "Ada", [1.5, -2.0, 1.0], "walk"),
        (8, "[31mZoë", [-3.0, 0.25, -2.0], "run"),
        (9, "Odd", [4.0, 0.0, 0.0], "idle"),
    ];
    let players = drawn["players"].as_array().unwrap();
    assert_eq!((&drawn["you"], players.len()), (&json!(7), 3), "{drawn}");
    for (player, (id, name, place, motion)) in players.iter().zip(expected) {
        assert_eq!([&player["id"], &player["name"], &player["motion"]], [&json!(id), &json!(name), &json!(motion)]);
        let found = Vec3::from(["x", "z", "yaw"].map(|field| player[field].as_f64().unwrap() as f32));
        assert!(found.distance(place.into()) < 1e-3, "{player}");
    }
    assert_eq!(servers.rest(), "", "an input was sent, though none changed");
}

#[test]
fn a_python_server_understands_our_inputs() {
    let (servers, [login, game]) = Talker::python();
    let mut options = ClientOptions::default();
    options.login = Login::new(&login, "ada", "correct hörse").ok();
    let mut client = Client::connect(&game, options).unwrap();
    assert_eq!([servers.json()["username"].take(), servers.json()["token"].take()], ["ada", "ticket-for-ada"]);
    for (x, z, run) in [(0.5, -1.0, true), (0.0, 0.0, false)] {
        client.steer(Input::new(x, z, run));
        assert_eq!(servers.json(), json!({"x": x, "z": z, "run": run}));
    }
}

#[test]
fn two_clients_see_thirty_bots_and_each_other() {
    let (server, address) = Talker::serve("127.0.0.1:0", "--bots 10 --token sesame");
    let folder = Folder::new();
    let mut bots = folder.command(&format!("bots {address} --count 20 --seconds 300"));
    let _bots = Owned(bots.env("THRONG_TOKEN", "sesame").stderr(Stdio::null()).spawn().unwrap());
    let mut options = ClientOptions::default();
    (options.token, options.name) = (Some("sesame".into()), "Ada".into());
    let mut first = Client::connect(&address, options).unwrap();
    poll("the bots", || {
        first.update(1.0);
        (first.players().len() == 31).then_some(())
    });

    let drawn = folder.json(&format!("connect {address} --token sesame --name Bob --seconds 1.5"));
    let (second, others) = drawn["players"].as_array().unwrap().split_last().unwrap();
    assert_eq!((&second["id"], &second["name"]), (&drawn["you"], &json!("Bob")));
    let names = first.players().iter().map(|player| json!([player.id, player.name]));
    assert!(others.iter().map(|player| json!([player["id"], player["name"]])).eq(names), "{drawn}");
    let ada = first.players().iter().find(|player| player.name == "Ada").unwrap();
    let seen = others.iter().find(|player| player["name"] == "Ada").unwrap();
    assert_eq!(["x", "z"].map(|axis| seen[axis].as_f64().unwrap() as f32), [ada.x, ada.z]);
    assert!(!server.rest().contains("sesame"));
}

#[test]
fn the_picture_shows_each_player_in_its_colour_the_names_and_which_one_is_you() {
    // Bots would be wherever the clock had taken them, and often one behind another. This server's players stay apart.
    let ((_servers, [login, game]), folder) = (Talker::python(), Folder::new());
    let flags = format!("--login ada --login-server {login} --seconds 1.5 --json --out board.png");
    json_of(folder.command(&format!("connect {game} {flags}")).env("THRONG_PASSWORD", "correct hörse"));

    // A name's border has its player's colour too, but is thin.
    let picture = folder.picture("board.png");
    for id in 7..=9 {
        let has_colour = |x, y| {
            let light = Vec3::from(picture.get_pixel(x, y).0.map(|byte| (f32::from(byte) / 255.0).powf(2.2)));
            light.angle_between(colour_of(id)) < 0.2
        };
        let is_shirt = |&(x, y): &(u32, u32)| (0..36).all(|pixel| has_colour(x + pixel % 6, y + pixel / 6));
        let shirt = (0..1280 - 6).flat_map(|x| (0..720 - 6).map(move |y| (x, y))).filter(is_shirt).count();
        assert!((36..3000).contains(&shirt), "player {id}'s shirt has {shirt} squares of its colour");
    }
    let count = |holds: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| holds(pixel.0)).count();
    let (marker, letters) = (count(|rgb| rgb == [255, 170, 40]), count(|rgb| rgb.iter().all(|&value| value > 235)));
    assert!((30..120).contains(&marker) && letters > 100, "{marker}, {letters}");
}

#[test]
fn a_bounded_server_reports_its_ticks_and_what_it_sent() {
    let (report, _) = json_of(&mut Folder::new().command("serve --listen 127.0.0.1:0 --bots 7 --seconds 0.2 --json"));
    assert_eq!(
        [&report["players"], &report["clients"], &report["bytes_per_second"]],
        [&json!(7), &json!(0), &json!(0.0)]
    );
    assert!((1..=5).contains(&report["ticks"].as_u64().unwrap()) && report["tick_ms"].as_f64() > Some(0.0), "{report}");
}

#[test]
fn what_cannot_be_served_or_reached_is_refused_with_a_remedy() {
    let (server, address) = Talker::serve("127.0.0.1:0", "--token sesame");
    let folder = Folder::with(&sign(0.9));
    for (arguments, words) in [
        ("serve --listen 0.0.0.0:0 --seconds 1".into(), &["0.0.0.0:0", "--token"][..]),
        (format!("serve --listen {address} --seconds 1"), &[&address, "in use", "free port"]),
        ("serve --listen 127.0.0.1:0 --seconds 1 --bots 65537".into(), &["65536", "65537"]),
        ("serve --listen 127.0.0.1:0 --seconds 1 --board -3".into(), &["-3", "from 2 to 10000"]),
        (format!("bots {address} --count 2049"), &["2048", "2049"]),
        (format!("bots {address} --count 3 --token barley --seconds 60"), &[&address, "token was wrong", "--token"]),
        (
            format!("connect {address} --model model.glb --token barley --seconds 1 --json"),
            &[&address, "token was wrong"],
        ),
        (format!("connect {address} --model model.glb"), &["no display", "--seconds"]),
        ("connect 7777 --seconds 1".into(), &["isn't an address", "127.0.0.1:7777"]),
    ] {
        assert_refused(folder.command(&arguments).env_remove("THRONG_TOKEN"), words);
    }
    let log = server.line() + &server.rest();
    assert!(log.contains("the token was wrong") && !log.contains("sesame") && !log.contains("barley"), "{log}");
}
