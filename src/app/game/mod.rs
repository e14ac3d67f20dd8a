//! What `serve`, `bots` and `connect` share, and the window of `connect`. `docs/network.md` is their manual.

mod journal;
mod plates;
mod view;
mod walk_keys;

use clap::Args;

pub use self::journal::Journal;
pub use self::view::Game;
use crate::app::console;

/// Where a server listens and a client calls, unless they are told otherwise.
pub const ADDRESS: &str = "127.0.0.1:7777";
/// Files that a process holds open beside its sockets.
const SPARE_FILES: usize = 64;

#[derive(Args)]
pub struct Token {
    /// What a client must say to be let in. Others on this machine can read a flag, so THRONG_TOKEN sets it too
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    token: Option<String>,
}

impl Token {
    pub fn get(&self) -> Option<String> {
        self.token.clone().or_else(|| std::env::var("THRONG_TOKEN").ok())
    }
}

/// A process often starts with room for only 256 or 1,024 sockets, and may ask for more.
pub fn make_room_for(sockets: usize) {
    let wanted = (sockets + SPARE_FILES) as u64;
    if let Some(granted) = rlimit::increase_nofile_limit(wanted).ok().filter(|&granted| granted < wanted) {
        console::warn(format_args!("this process may open only {granted} files, and each connection takes one"));
    }
}
