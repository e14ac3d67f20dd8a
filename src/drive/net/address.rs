//! Addresses as people type them, and dialling them.

use std::fmt;
use std::net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs};

use super::{Fault, NetError, limits};

/// The port of a game server whose address names none.
pub const GAME_PORT: u16 = 7777;
/// The port of a login server whose address names none.
pub const LOGIN_PORT: u16 = 7778;

/// An address without its port.
pub fn host(address: &str) -> Result<String, NetError> {
    Address::parse(address, GAME_PORT).map(|address| address.host)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Address {
    host: String,
    port: u16,
}

impl Address {
    /// A name or an IP address, with a port of its own or else this one.
    pub fn parse(text: &str, port: u16) -> Result<Self, NetError> {
        let text = text.trim();
        let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        if let Ok(socket) = text.parse().or_else(|_| bare.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, port))) {
            return Ok(Self { host: socket.ip().to_string(), port: socket.port() });
        }
        let (host, port) = text.split_once(':').map_or((text, Some(port)), |(host, port)| (host, port.parse().ok()));
        // A resolver would take a port that was typed alone for an IP address.
        let is_name = host.chars().any(char::is_alphabetic)
            && host.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter));
        let port = port.filter(|_| is_name).ok_or_else(|| NetError::Address { address: text.to_owned() })?;
        Ok(Self { host: host.to_owned(), port })
    }

    /// At least one. This may wait for a name server.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, Fault> {
        let found = (self.host.as_str(), self.port).to_socket_addrs().map(Vec::from_iter);
        found.ok().filter(|found| !found.is_empty()).ok_or(Fault::UnknownHost)
    }

    /// Waits for a connection to the first of the host's addresses that takes one.
    pub fn dial(&self) -> Result<TcpStream, Fault> {
        let mut outcome = Err(Fault::UnknownHost);
        for address in self.resolve()? {
            outcome = outcome.or_else(|_| Ok(TcpStream::connect_timeout(&address, limits::SILENCE)?));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    pub fn unreachable(&self, fault: Fault) -> NetError {
        NetError::Unreachable { address: self.to_string(), fault }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(formatter, "[{host}]:{port}") } else { write!(formatter, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_its_port_out() {
        let read = |text| Address::parse(text, GAME_PORT).map(|address| address.to_string()).ok();
        for (text, full) in [
            (" localhost ", "localhost:7777"),
            ("localhost:80", "localhost:80"),
            ("127.0.0.1", "127.0.0.1:7777"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[::1]:9", "[::1]:9"),
        ] {
            assert_eq!(read(text).as_deref(), Some(full));
        }
        for text in ["", "7777", ":7777", "localhost:", "localhost:65536", "tcp://localhost:1", "a b", "127.0.0.1:x"] {
            assert_eq!(read(text), None, "{text:?}");
        }
    }
}
