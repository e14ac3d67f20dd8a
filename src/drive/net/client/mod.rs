//! A client that never makes a frame wait.

pub(super) mod assembly;
mod link;
pub(super) mod smoothing;

use std::fmt;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mio::{Poll, Waker};

use self::link::{Link, News};
use self::smoothing::Smoothing;
use super::address::Address;
use super::{DEFAULT_BOARD, Fault, GAME_PORT, Input, Login, NetError, Player, frame, limits, wire};

/// Who a client is. It has no `Debug`, because it holds secrets.
#[derive(Clone)]
#[non_exhaustive]
pub struct ClientOptions {
    /// What the server wants to hear, if anything.
    pub token: Option<String>,
    /// Where to get a token when there is none, or when the server turns it away.
    pub login: Option<Login>,
    /// What the player would like to be called. A server may choose otherwise, and does for an empty one.
    pub name: String,
    pub(super) silence: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self { token: None, login: None, name: String::new(), silence: limits::SILENCE }
    }
}

impl ClientOptions {
    /// A connection's first frame.
    pub(super) fn hello(&self) -> Result<Vec<u8>, NetError> {
        let mut hello =
            wire::Hello { token: self.token.clone().unwrap_or_default(), name: self.name.clone(), explain: true };
        // A token may fill the frame.
        hello.explain = prost::Message::encoded_len(&hello) <= limits::FRAME;
        frame::encode_checked("the token and the name", &hello)
    }
}

/// How a client stands with its server. It displays as words for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientState {
    /// It is calling, or waiting for the first world.
    Connecting {
        /// What ended the last attempt.
        after: Option<Fault>,
    },
    /// Worlds are coming.
    Connected,
    /// It will call again.
    Waiting {
        /// What ended the last attempt.
        fault: Fault,
        /// When the next begins.
        retry: Instant,
    },
    /// The login server won't give it a token, so it has stopped.
    Refused {
        /// As plain text.
        reason: String,
    },
}

impl fmt::Display for ClientState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Connecting { .. } => formatter.write_str("connecting"),
            Self::Connected => formatter.write_str("connected"),
            Self::Waiting { fault, retry } => {
                let seconds = retry.saturating_duration_since(Instant::now()).as_secs_f32().ceil();
                write!(formatter, "{fault}; trying again in {seconds} s")
            }
            Self::Refused { reason } => formatter.write_str(reason),
        }
    }
}

/// A player's link to a game server. It has a thread of its own, which connects again whenever it must, and which ends
/// when the client is dropped. No method waits for the network.
pub struct Client {
    inputs: Sender<Input>,
    input: Input,
    waker: Arc<Waker>,
    news: Arc<Mutex<News>>,
    state: ClientState,
    you: Option<u32>,
    board: f32,
    smoothing: Smoothing,
}

impl Client {
    /// Starts to connect, and returns at once. An address that names no port has [`GAME_PORT`].
    pub fn connect(address: &str, options: ClientOptions) -> Result<Self, NetError> {
        let address = Address::parse(address, GAME_PORT)?;
        options.hello()?;
        let poll = Poll::new().map_err(NetError::System)?;
        let waker = Arc::new(Waker::new(poll.registry(), link::WAKER).map_err(NetError::System)?);
        let ((sender, inputs), news, input) = (mpsc::channel(), Arc::default(), Input::default());
        let link = Link { address, options, poll, _waker: Arc::clone(&waker), inputs, input, news: Arc::clone(&news) };
        std::thread::Builder::new().name("throng client".into()).spawn(|| link.run()).map_err(NetError::System)?;
        let (state, smoothing) = (ClientState::Connecting { after: None }, Smoothing::default());
        Ok(Self { inputs: sender, input, waker, news, state, you: None, board: DEFAULT_BOARD, smoothing })
    }

    /// Call it as often as you like: an input is sent when it changes, and again on a new connection. One that isn't
    /// finite is ignored.
    pub fn steer(&mut self, input: Input) {
        if input != self.input && input.is_finite() {
            self.input = input;
            // These fail only when the thread has stopped, which the state tells.
            self.inputs.send(input).ok();
            self.waker.wake().ok();
        }
    }

    /// Takes the newest world, and eases the players towards it for a frame of this many seconds.
    pub fn update(&mut self, seconds: f32) {
        let news = self.news.try_lock().map(|mut news| std::mem::take(&mut *news)).unwrap_or_default();
        if news.afresh {
            self.smoothing = Smoothing::default();
        }
        if let Some(world) = news.world {
            (self.you, self.board) = (Some(world.you), world.board);
            self.smoothing.aim(world.players);
        }
        if let Some(state) = news.state {
            if state != ClientState::Connected {
                self.smoothing.halt();
            }
            self.state = state;
        }
        self.smoothing.advance(seconds);
    }

    /// As they should be drawn, in the order of their ids. While there is no connection they stand where they were.
    pub fn players(&self) -> &[Player] {
        self.smoothing.players()
    }

    /// The id of the player that it steers, from the first world on. A new connection may bring a new one.
    pub fn you(&self) -> Option<u32> {
        self.you
    }

    /// The side of the board, in metres. It is [`DEFAULT_BOARD`] for a server that doesn't say.
    pub fn board(&self) -> f32 {
        self.board
    }

    /// As of the last update.
    pub fn state(&self) -> &ClientState {
        &self.state
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // The thread must find the channel closed when it wakes.
        self.inputs = mpsc::channel().0;
        self.waker.wake().ok();
    }
}
