//! `throng bots`: players that are real clients of a server.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use crate::app::console;
use crate::app::flags::values;
use crate::app::game::{self, Journal, Token};
use crate::drive::net::{Bots, Fault};

#[derive(clap::Args)]
pub struct Arguments {
    /// The server's host, with its port unless that is 7777
    #[arg(default_value = game::ADDRESS)]
    address: String,
    /// How many bots connect
    #[arg(long, value_name = "N")]
    count: NonZeroUsize,
    #[command(flatten)]
    token: Token,
    /// Stop after this long, and report how many got in and the bytes a second
    #[arg(long, value_parser = values::positive)]
    seconds: Option<f32>,
    /// Print the report as JSON
    #[arg(long, requires = "seconds")]
    json: bool,
}

pub fn run(Arguments { address, count, token, seconds, json }: &Arguments) -> Result<()> {
    let mut bots = Bots::connect(address, count.get(), token.get().as_deref())?;
    game::make_room_for(count.get());
    let (start, mut journal) = (Instant::now(), Journal::default());
    let (mut most, mut bytes, mut failures) = (0, 0, 0);
    while seconds.is_none_or(|seconds| start.elapsed().as_secs_f32() < seconds) {
        let tick = bots.tick();
        (most, bytes) = (most.max(tick.connected), bytes + tick.bytes);
        failures += tick.ended.values().sum::<usize>();
        if most > 0 {
            journal.record(tick.connected, &tick.ended);
        } else if let Some(fault) = tick.ended.keys().next().filter(|_| failures >= count.get()) {
            let remedy = match fault {
                Fault::TurnedAway | Fault::WrongToken => "Check --token.",
                Fault::Full => "Try again when somebody has left.",
                _ => "Check that it is the address of a game server.",
            };
            bail!("{address}: {fault}\n  {remedy}");
        }
    }
    ensure!(
        most > 0,
        "{address}: no world came\n  Check that it is the address of a game server, or give more --seconds."
    );
    let rate = bytes as f64 / start.elapsed().as_secs_f64();
    match json {
        true => console::print_json(&serde_json::json!({ "connected": most, "bytes_per_second": rate })),
        false => console::print(&format!("{most} of {count} bots were connected, and read {rate:.0} bytes a second")),
    }
}
