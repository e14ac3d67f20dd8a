//! One client's socket.

use std::net::IpAddr;
use std::time::Instant;

use mio::net::TcpStream;
use socket2::SockRef;

use super::Patience;
use super::outbox::{Bulletin, Outbox};
use super::session::Session;
use crate::drive::net::Fault;
use crate::drive::net::frame::Inbox;
use crate::drive::net::game::Game;

/// The least that the system is asked to buffer for a client, in bytes.
const LEAST_BUFFER: usize = 8192;

pub struct Peer {
    pub stream: TcpStream,
    pub address: IpAddr,
    pub session: Session,
    inbox: Inbox,
    /// From its first world on.
    outbox: Option<Outbox>,
    buffer: usize,
    /// When it connected, and later when it last took bytes or had none waiting.
    since: Instant,
}

impl Peer {
    pub fn new(stream: TcpStream, address: IpAddr, now: Instant) -> Self {
        let (session, inbox) = (Session::new(now), Inbox::default());
        Self { stream, address, session, inbox, outbox: None, buffer: 0, since: now }
    }

    /// Reads all that has come. The session's allowance ends a flood.
    pub fn listen(&mut self, game: &mut Game, token: Option<&str>, scratch: &mut [u8]) -> Result<(), Fault> {
        let now = Instant::now();
        while self.inbox.read(&mut self.stream, scratch, |message| self.session.hear(message, game, token, now))? > 0 {}
        Ok(())
    }

    /// Tells whether an older world had to be skipped for it.
    pub fn post(&mut self, world: &Bulletin, now: Instant, patience: &Patience) -> Result<bool, Fault> {
        let Some(id) = self.session.id else {
            return if now - self.since > patience.hello { Err(Fault::NoHello) } else { Ok(false) };
        };
        // Left to itself, the system would queue megabytes of stale worlds for a slow reader.
        let buffer = (2 * world.bytes()).next_power_of_two().max(LEAST_BUFFER);
        if std::mem::replace(&mut self.buffer, buffer) != buffer {
            // A system that won't go so far keeps the size that it has.
            SockRef::from(&self.stream).set_send_buffer_size(buffer).ok();
        }
        let outbox = self.outbox.get_or_insert_with(|| Outbox::new(id));
        if outbox.is_empty() {
            self.since = now;
        }
        if now.saturating_duration_since(self.since) > patience.stall {
            Err(Fault::Stalled)
        } else {
            Ok(outbox.post(world))
        }
    }

    /// Writes as much as the socket takes, and counts it.
    pub fn flush(&mut self) -> Result<usize, Fault> {
        let written = self.outbox.as_mut().map_or(Ok(0), |outbox| outbox.flush(&mut self.stream))?;
        if written > 0 {
            self.since = Instant::now();
        }
        Ok(written)
    }
}
