//! Trades a name and a password for a token.

use std::io::{ErrorKind, Write};
use std::time::Instant;

use super::address::Address;
use super::frame::{self, Inbox};
use super::player::plain;
use super::{Fault, LOGIN_PORT, NetError, limits, wire};

/// Characters of a login server's reason that are kept.
const REASON: usize = 200;

/// An account at a login server. The link isn't encrypted, so whoever is on its way can read the password.
#[derive(Clone)]
pub struct Login {
    address: Address,
    request: wire::LoginRequest,
}

impl Login {
    /// An address that names no port has [`LOGIN_PORT`].
    pub fn new(address: &str, username: &str, password: &str) -> Result<Self, NetError> {
        let request = wire::LoginRequest { username: username.into(), password: password.into(), new_account: false };
        Ok(Self { address: Address::parse(address, LOGIN_PORT)?, request })
    }

    /// Waits for a token. To have a [`Client`](super::Client) log in without waiting, put this in its options.
    pub fn token(&self) -> Result<String, NetError> {
        self.ask(&self.request)
    }

    /// Makes the account, and waits for its first token.
    pub fn register(&self) -> Result<String, NetError> {
        self.ask(&wire::LoginRequest { new_account: true, ..self.request.clone() })
    }

    fn ask(&self, request: &wire::LoginRequest) -> Result<String, NetError> {
        let request = frame::encode_checked("the name and the password", request)?;
        match self.exchange(&request).map_err(|fault| self.address.unreachable(fault))? {
            wire::LoginReply { ok: true, token, .. } => Ok(token),
            wire::LoginReply { error, .. } => {
                let reason = Some(plain(&error, REASON)).filter(|reason| !reason.is_empty());
                Err(NetError::LoginRefused { reason: reason.unwrap_or_else(|| "the server gave no reason".into()) })
            }
        }
    }

    fn exchange(&self, request: &[u8]) -> Result<wire::LoginReply, Fault> {
        let mut stream = self.address.dial()?;
        let deadline = Instant::now() + limits::SILENCE;
        stream.set_write_timeout(Some(limits::SILENCE))?;
        stream.write_all(request)?;
        let (mut inbox, mut reply) = (Inbox::default(), None);
        loop {
            let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
            stream.set_read_timeout(Some(left.ok_or(Fault::Silent)?))?;
            let read = inbox.read(&mut stream, &mut [0; 4096], |message| {
                reply.get_or_insert_with(|| frame::decode::<wire::LoginReply>(message));
                Ok(())
            });
            match (reply.take(), read) {
                (Some(reply), _) => return reply,
                (None, Ok(_) | Err(Fault::Socket(ErrorKind::TimedOut))) => {}
                (None, Err(fault)) => return Err(fault),
            }
        }
    }
}
