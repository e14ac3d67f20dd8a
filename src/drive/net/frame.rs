//! Frames: a 4-byte big-endian length, and a message of that many bytes.

use std::io::{self, ErrorKind, Read, Write};

use prost::Message;

use super::{Fault, NetError, limits};

pub(super) const PREFIX: usize = 4;

/// The frame of a message that is known to be short enough.
pub(super) fn encode(message: &impl Message) -> Vec<u8> {
    let body = message.encode_to_vec();
    [&(body.len() as u32).to_be_bytes()[..], &body].concat()
}

/// The frame of a message that holds a user's text.
pub(super) fn encode_checked(what: &'static str, message: &impl Message) -> Result<Vec<u8>, NetError> {
    match message.encoded_len() {
        bytes if bytes > limits::FRAME => Err(NetError::TooLong { what, bytes }),
        _ => Ok(encode(message)),
    }
}

/// Finds the messages in a stream of bytes, however it is cut up. It holds at most one unfinished frame.
#[derive(Default)]
pub(super) struct Inbox {
    unfinished: Vec<u8>,
}

impl Inbox {
    /// Reads once, and hands over each message that is now whole. Gives the number of bytes, which is 0 if none wait.
    pub fn read(
        &mut self,
        stream: &mut impl Read,
        scratch: &mut [u8],
        take: impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        let count = attempt(|| stream.read(scratch))?;
        self.feed(&scratch[..count], take).map(|()| count)
    }

    pub fn feed(&mut self, mut bytes: &[u8], mut take: impl FnMut(&[u8]) -> Result<(), Fault>) -> Result<(), Fault> {
        while !bytes.is_empty() {
            let whole = length(bytes).ok().filter(|_| self.unfinished.is_empty());
            if let Some(frame) = whole.and_then(|length| bytes.split_off(..length)) {
                take(&frame[PREFIX..])?;
                continue;
            }
            let (piece, rest) = bytes.split_at(bytes.len().min(length(&self.unfinished)? - self.unfinished.len()));
            self.unfinished.extend_from_slice(piece);
            bytes = rest;
            if self.unfinished.len() == length(&self.unfinished)? {
                take(&std::mem::take(&mut self.unfinished)[PREFIX..])?;
            }
        }
        Ok(())
    }
}

/// That of the frame which starts here, with its prefix, as far as can be told yet.
fn length(start: &[u8]) -> Result<usize, Fault> {
    let message = start.first_chunk().map_or(0, |&prefix| u32::from_be_bytes(prefix) as usize);
    if message > limits::FRAME { Err(Fault::Oversized) } else { Ok(PREFIX + message) }
}

/// Writes as much as the socket takes, and leaves the rest.
pub(super) fn flush(stream: &mut impl Write, unsent: &mut Vec<u8>) -> Result<(), Fault> {
    while !unsent.is_empty() {
        match attempt(|| stream.write(unsent))? {
            0 => break,
            count => drop(unsent.drain(..count)),
        }
    }
    Ok(())
}

/// The bytes that a read or a write moved, or 0 if the socket isn't ready, as while it is still connecting.
pub(super) fn attempt(mut transfer: impl FnMut() -> io::Result<usize>) -> Result<usize, Fault> {
    loop {
        match transfer() {
            Ok(0) => return Err(Fault::Closed),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::NotConnected) => return Ok(0),
            moved => return Ok(moved?),
        }
    }
}

pub fn decode<M: Message + Default>(message: &[u8]) -> Result<M, Fault> {
    M::decode(message).map_err(|_| Fault::Garbage)
}
