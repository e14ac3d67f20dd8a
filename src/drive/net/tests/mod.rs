//! Rules and frames are tested with no sockets, and the rest on loopback, against peers that the tests play by hand.

mod client;
mod frames;
mod mutations;
mod poses;
mod rules;
mod server;
mod smoothing;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use prost::Message;

use super::{Client, ClientOptions, frame, wire};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
fn until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn player(id: u32, x: f32, z: f32) -> wire::Player {
    wire::Player { id, x, z, name: format!("number {id}"), ..Default::default() }
}

fn world(you: u32, players: impl IntoIterator<Item = wire::Player>) -> wire::World {
    wire::World { you, players: players.into_iter().collect(), ..Default::default() }
}

/// Field 15 as a varint, 16 as 8 bytes, 17 as a string and 1,000 as 4 bytes. No message has any of them.
const UNKNOWN_FIELDS: &[u8] = b"\x78\x96\x01\x81\x01abcdefgh\x8a\x01\x02hi\xc5\x3eabcd";

fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_be_bytes(), message].concat()
}

/// A socket that waits, and reads frames without the code under test.
struct Raw(TcpStream);

impl Raw {
    fn new(stream: TcpStream) -> Self {
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(stream)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).unwrap();
    }

    fn send(&mut self, message: &impl Message) {
        self.write(&frame::encode(message));
    }

    /// `None` if the other end has hung up.
    fn receive<M: Message + Default>(&mut self) -> Option<M> {
        let mut read = |length| {
            let mut bytes = vec![0; length];
            match self.0.read_exact(&mut bytes).map_err(|error| error.kind()) {
                Err(std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut) => panic!("nothing came"),
                read => read.ok().map(|()| bytes),
            }
        };
        let length = u32::from_be_bytes(read(4)?.try_into().unwrap());
        assert!(length <= 65_536, "a frame of {length} bytes");
        Some(M::decode(&read(length as usize)?[..]).unwrap())
    }
}

/// A server that a test plays.
struct Listener(TcpListener);

impl Listener {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    fn client(&self, options: ClientOptions) -> Client {
        Client::connect(&self.address(), options).unwrap()
    }

    fn answer(&self) -> Raw {
        Raw::new(until("a call", || self.0.accept().ok()).0)
    }

    /// The next caller, and its token.
    fn greet(&self) -> (Raw, String) {
        let mut caller = self.answer();
        let hello: wire::Hello = caller.receive().unwrap();
        (caller, hello.token)
    }
}
