//! `throng serve`: the game's authority.

use std::time::Instant;

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::app::console;
use crate::app::flags::values;
use crate::app::game::{self, Journal, Token};
use crate::app::misuse::misuse;
use crate::drive::net::{DEFAULT_BOARD, NetError, Server, ServerOptions, ServerTick, limits};

#[derive(clap::Args)]
pub struct Arguments {
    /// Any but a loopback address needs --token. Port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = game::ADDRESS)]
    listen: String,
    /// Players that the server steers itself
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: usize,
    /// The side of the square board
    #[arg(long, value_name = "METRES", default_value_t = DEFAULT_BOARD, allow_negative_numbers = true)]
    board: f32,
    #[command(flatten)]
    token: Token,
    /// Chooses where players appear, and what the bots do
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this long, and report the tick time and the bytes a second
    #[arg(long, value_parser = values::positive)]
    seconds: Option<f32>,
    /// Print the report as JSON
    #[arg(long, requires = "seconds")]
    json: bool,
}

/// The ticks in which the most clients were connected, so that their coming and going doesn't flatter the figures.
#[derive(Default)]
struct Peak {
    clients: usize,
    players: usize,
    milliseconds: Vec<f64>,
    seconds: f64,
    bytes: u64,
    skipped: usize,
}

#[derive(Serialize)]
struct Report {
    clients: usize,
    players: usize,
    ticks: usize,
    ticks_per_second: f64,
    tick_ms: f64,
    tick_ms_p99: f64,
    tick_ms_max: f64,
    bytes_per_second: f64,
    skipped_worlds: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut options = ServerOptions::default();
    (options.bots, options.board, options.seed) = (arguments.bots, arguments.board, arguments.seed);
    options.token = arguments.token.get();
    let mut server = Server::bind(&arguments.listen, options).map_err(|error| match error {
        NetError::Unguarded { .. } => misuse(anyhow!("{error}\n  Give --token, or set THRONG_TOKEN.")),
        error => error.into(),
    })?;
    console::note(format_args!("listening on {}", server.address()));
    game::make_room_for(limits::CONNECTIONS);

    let (start, mut journal, mut peak) = (Instant::now(), Journal::default(), Peak::default());
    let mut last = start;
    loop {
        let tick = server.tick()?;
        let took = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        journal.record(tick.clients, &tick.ended);
        let Some(seconds) = arguments.seconds else { continue };
        peak.record(&tick, server.players().len(), took);
        if start.elapsed().as_secs_f32() >= seconds {
            let report = peak.report();
            return if arguments.json { console::print_json(&report) } else { console::print(&report.text()) };
        }
    }
}

impl Peak {
    fn record(&mut self, tick: &ServerTick, players: usize, seconds: f64) {
        if tick.clients > self.clients {
            *self = Self { clients: tick.clients, ..Self::default() };
        }
        if tick.clients == self.clients {
            self.players = players;
            self.milliseconds.push(1e3 * tick.busy.as_secs_f64());
            self.seconds += seconds;
            self.bytes += tick.bytes;
            self.skipped += tick.skipped;
        }
    }

    fn report(mut self) -> Report {
        self.milliseconds.sort_by(f64::total_cmp);
        let ticks = self.milliseconds.len();
        let percentile = |percent: usize| self.milliseconds[(ticks * percent).div_ceil(100) - 1];
        Report {
            clients: self.clients,
            players: self.players,
            ticks,
            ticks_per_second: ticks as f64 / self.seconds,
            tick_ms: percentile(50),
            tick_ms_p99: percentile(99),
            tick_ms_max: percentile(100),
            bytes_per_second: self.bytes as f64 / self.seconds,
            skipped_worlds: self.skipped,
        }
    }
}

impl Report {
    fn text(&self) -> String {
        [
            format!("players  {}, of which {} connected", self.players, self.clients),
            format!("ticks    {}, at {:.1} a second", self.ticks, self.ticks_per_second),
            format!(
                "a tick   {:.2} ms; 99% within {:.2}, all within {:.2}",
                self.tick_ms, self.tick_ms_p99, self.tick_ms_max
            ),
            format!("sent     {:.0} bytes a second", self.bytes_per_second),
            format!("skipped  {} worlds, for slow readers", self.skipped_worlds),
        ]
        .join("\n")
    }
}
