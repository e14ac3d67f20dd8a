//! `throng connect`: plays on a server, in a window or for a few seconds without one.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;

use crate::app::flags::casting::People;
use crate::app::flags::film::check_png;
use crate::app::flags::import::INPUTS;
use crate::app::flags::values;
use crate::app::game::{self, Game, Token};
use crate::app::{console, window};
use crate::drive::net::{self, Client, ClientOptions, ClientState, Fault, Login, NetError, Player};
use crate::offscreen::Gpu;
use crate::scene::{Board, Model};

/// With no window, the time from one frame to the next.
const FRAME: Duration = Duration::from_micros(16_667);

#[derive(clap::Args)]
pub struct Arguments {
    /// The server's host, with its port unless that is 7777
    #[arg(default_value = game::ADDRESS)]
    address: String,
    /// What you would like to be called
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    token: Token,
    /// Ask a login server for the token. The password comes from THRONG_PASSWORD, or from a prompt
    #[arg(long, value_name = "NAME", conflicts_with = "token")]
    login: Option<String>,
    /// Where that server is [default: the game's host, at port 7778]
    #[arg(long, value_name = "ADDRESS", requires = "login")]
    login_server: Option<String>,
    /// Make the account first
    #[arg(long, requires = "login")]
    new_account: bool,
    /// Open no window, and stop after this long
    #[arg(long, value_parser = values::positive)]
    seconds: Option<f32>,
    /// Then save the board as a PNG
    #[arg(long, value_name = "FILE", requires = "seconds")]
    out: Option<PathBuf>,
    /// Then print the players as they are drawn
    #[arg(long, requires = "seconds")]
    json: bool,
    #[command(flatten)]
    people: People,
}

#[derive(Serialize)]
struct Report<'a> {
    you: Option<u32>,
    connected: bool,
    players: Vec<Drawn<'a>>,
}

#[derive(Serialize)]
struct Drawn<'a> {
    id: u32,
    name: &'a str,
    x: f32,
    z: f32,
    yaw: f32,
    motion: &'static str,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    net::host(&arguments.address)?;
    arguments.out.as_deref().map(check_png).transpose()?;
    let models = arguments.people.load()?;
    let Some(seconds) = arguments.seconds else {
        let remedy = |absence| anyhow!("{absence}\n  `throng connect --seconds 3 --out board.png` needs none.");
        let (display, options) = (window::display().map_err(remedy)?, arguments.options()?);
        return window::open(display, |gpu, format| {
            let board = arguments.board(gpu, &models)?;
            Game::in_window(gpu, format, board, Client::connect(&arguments.address, options)?, &arguments.address)
        });
    };
    match &arguments.out {
        None => console::print(&arguments.report(&arguments.watch(seconds, |_, _| Ok(()))?)?),
        Some(out) => {
            let gpu = Gpu::headless()?;
            let (mut board, mut time) = (arguments.board(&gpu, &models)?, 0.0);
            let client = arguments.watch(seconds, |client, seconds| {
                let mut encoder = gpu.encoder();
                time = seconds;
                board.follow(client)?;
                board.followers.crowd.update(&mut encoder, seconds, &[])?;
                Ok(gpu.finish(encoder.finish())?)
            })?;
            let report = arguments.report(&client)?;
            INPUTS.write_picture(out, &Game::picture(&gpu, board, client, &arguments.address, time)?.into())?;
            console::note(format_args!("wrote {out:?}"));
            console::print(&report)
        }
    }
}

impl Arguments {
    fn board(&self, gpu: &Gpu, models: &[Model]) -> Result<Board> {
        Ok(Board::new(self.people.followers(gpu, models, &[])?)?)
    }

    /// Logs in, if that is asked for, so that a wrong password is told at once.
    fn options(&self) -> Result<ClientOptions> {
        let mut options = ClientOptions::default();
        (options.token, options.name) = (self.token.get(), self.name.clone().unwrap_or_default());
        let Some(name) = &self.login else { return Ok(options) };
        let server = self.login_server.clone().map_or_else(|| net::host(&self.address), Ok)?;
        console::warn(format_args!(
            "the link to {server} is not encrypted, so others on its way can read the password"
        ));
        let password = std::env::var("THRONG_PASSWORD").or_else(|_| rpassword::prompt_password("Password: "));
        let password =
            password.ok().context("there is no terminal to ask for the password on\n  Set THRONG_PASSWORD.")?;
        let login = Login::new(&server, name, &password)?;
        let token = if self.new_account { login.register() } else { login.token() };
        options.token = Some(token.map_err(|error| match error {
            NetError::LoginRefused { .. } => {
                anyhow!("{error}\n  Check the name and the password. --new-account makes one.")
            }
            NetError::Unreachable { .. } => anyhow!("the login server {error} --login-server names another."),
            error => error.into(),
        })?);
        options.login = Some(login);
        Ok(options)
    }

    /// Runs a client for some seconds, with a call after each of its updates. It fails if no world ever came.
    fn watch(&self, seconds: f32, mut frame: impl FnMut(&Client, f64) -> Result<()>) -> Result<Client> {
        let mut client = Client::connect(&self.address, self.options()?)?;
        let (start, mut time) = (Instant::now(), Duration::ZERO);
        while time.as_secs_f32() < seconds {
            std::thread::sleep((time + FRAME).saturating_sub(start.elapsed()));
            let before = std::mem::replace(&mut time, start.elapsed());
            client.update((time - before).as_secs_f32());
            frame(&client, time.as_secs_f64())?;
        }
        let (cause, remedy) = match client.state() {
            ClientState::Connected => return Ok(client),
            ClientState::Connecting { after: Some(fault) } | ClientState::Waiting { fault, .. } => {
                (fault.to_string(), remedy(*fault))
            }
            ClientState::Refused { reason } => (reason.clone(), "Check the name and the password."),
            _ => (format!("no world came in {seconds} s"), "Check the address, or give more --seconds."),
        };
        if client.you().is_none() {
            bail!("{}: {cause}\n  {remedy}", self.address);
        }
        console::warn(format_args!("{}: {cause}, so the players are where they were last seen", self.address));
        Ok(client)
    }

    fn report(&self, client: &Client) -> Result<String> {
        let (you, players) = (client.you(), client.players());
        if !self.json {
            return Ok(format!("players in the world: {}", players.len()));
        }
        let players = players.iter().map(|&Player { id, ref name, x, z, yaw, motion, .. }| Drawn {
            id,
            name,
            x,
            z,
            yaw,
            motion: motion.name(),
        });
        Ok(serde_json::to_string(&Report {
            you,
            connected: *client.state() == ClientState::Connected,
            players: players.collect(),
        })?)
    }
}

fn remedy(fault: Fault) -> &'static str {
    match fault {
        Fault::TurnedAway | Fault::WrongToken => "Check --token, or use --login.",
        Fault::Full => "Try again when somebody has left.",
        _ => "Check the address, and that a game server is running there. `throng serve` starts one.",
    }
}
