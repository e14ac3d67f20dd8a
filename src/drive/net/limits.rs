//! What one peer may cost another.

use std::ops::RangeInclusive;
use std::time::Duration;

/// Bytes in one message.
pub const FRAME: usize = 65_536;
/// Players in a world, with the server's own bots.
pub const PLAYERS: usize = 65_536;
/// Frames that one world may come in.
pub(crate) const PARTS: usize = 4096;
/// Characters of a name that are kept.
pub const NAME: usize = 32;
/// The side of a board, in metres.
pub const BOARD: RangeInclusive<f32> = 2.0..=10_000.0;
/// Metres from the origin, along each axis, at which a client still believes a position.
pub(crate) const DISTANCE: f32 = 1e8;
/// Connections to a server.
pub const CONNECTIONS: usize = 4096;
/// Those of them that come from one IP address.
pub const CONNECTIONS_FROM_ONE_ADDRESS: usize = 2048;
/// Frames a second from one client, which may save up two seconds' worth. Each 256 bytes count as one frame more.
pub(crate) const INPUT_RATE: u32 = 500;
/// From connecting until the whole hello has come.
pub(crate) const HELLO: Duration = Duration::from_secs(5);
/// How long a client may take none of the bytes that are waiting for it.
pub(crate) const STALL: Duration = Duration::from_secs(30);
/// How long a client waits for a connection, for a login's reply, and for each world.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
