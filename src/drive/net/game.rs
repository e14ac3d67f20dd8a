//! The game's rules. They know nothing of sockets or clocks.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use glam::{DVec2, Vec2};

use super::player::plain;
use super::wander::Wander;
use super::{Input, Motion, Player, limits};

/// The time from one world to the next.
pub const TICK: Duration = Duration::from_millis(50);
/// The side of the board, in metres, unless a server says otherwise.
pub const DEFAULT_BOARD: f32 = 12.0;
/// How far inside the board's edge positions stop.
const MARGIN: f32 = 0.5;
/// Newcomers appear within this many metres of the middle, along each axis.
const ENTRANCE: f32 = 1.5;
/// Slower than this, in metres a second, is idle.
const CREEP: f32 = 0.1;

pub(super) struct Game {
    board: f32,
    pieces: BTreeMap<u32, Piece>,
    last_id: u32,
    dice: Rng,
}

struct Piece {
    player: Player,
    input: Input,
    /// What steers a bot.
    wander: Option<Wander>,
}

/// How far from the middle of a board a player can go, along each axis.
pub(super) fn reach(board: f32) -> f32 {
    board / 2.0 - MARGIN
}

/// The side of the board that a world tells of.
pub(super) fn board_or_default(side: f32) -> f32 {
    if limits::BOARD.contains(&side) { side } else { DEFAULT_BOARD }
}

impl Game {
    pub fn new(board: f32, bots: usize, seed: u64) -> Self {
        let mut game = Self { board, pieces: BTreeMap::new(), last_id: 0, dice: Rng::with_seed(seed) };
        for _ in 0..bots {
            let wander = Wander::new(game.dice.fork());
            game.add(|id| format!("Bot {id}"), reach(board), Some(wander));
        }
        game
    }

    pub fn board(&self) -> f32 {
        self.board
    }

    /// In the order of their ids.
    pub fn players(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.pieces.values().map(|piece| &piece.player)
    }

    /// The newcomer's id, unless the world is full.
    pub fn join(&mut self, name: &str) -> Option<u32> {
        let name = |id| match plain(name.trim(), limits::NAME).trim() {
            "" => format!("Player {id}"),
            name => name.to_owned(),
        };
        self.add(name, reach(self.board).min(ENTRANCE), None)
    }

    fn add(&mut self, name: impl FnOnce(u32) -> String, within: f32, wander: Option<Wander>) -> Option<u32> {
        if self.pieces.len() >= limits::PLAYERS {
            return None;
        }
        // An id comes round again only after all the others, so a client never takes one player for another.
        let id = (self.last_id..=u32::MAX).skip(1).chain(1..).find(|id| !self.pieces.contains_key(id))?;
        let [x, z] = [(); 2].map(|()| within * (2.0 * self.dice.f32() - 1.0));
        let player = Player { id, name: name(id), x, z, yaw: 0.0, motion: Motion::Idle };
        self.pieces.insert(id, Piece { player, input: Input::default(), wander });
        self.last_id = id;
        Some(id)
    }

    pub fn leave(&mut self, id: u32) {
        self.pieces.remove(&id);
    }

    /// The input holds until the next. One that isn't finite is ignored.
    pub fn steer(&mut self, id: u32, input: Input) {
        if let Some(piece) = self.pieces.get_mut(&id).filter(|_| input.is_finite()) {
            piece.input = input;
        }
    }

    /// Plays one [`TICK`].
    pub fn step(&mut self) {
        let (seconds, reach) = (TICK.as_secs_f32(), reach(self.board));
        for Piece { player, input, wander } in self.pieces.values_mut() {
            if let Some(wander) = wander {
                wander.pass(seconds);
                if wander.is_due() {
                    *input = wander.decide(Vec2::new(player.x, player.z), reach);
                }
            }
            advance(player, *input, reach, seconds);
        }
    }
}

fn advance(player: &mut Player, input: Input, reach: f32, seconds: f32) {
    // The length of the largest finite input overflows an f32.
    let way = DVec2::new(input.x.into(), input.z.into()).clamp_length_max(1.0).as_vec2();
    let pace = if input.run { Motion::Run } else { Motion::Walk };
    let from = Vec2::new(player.x, player.z);
    let to = (from + way * pace.speed() * seconds).clamp(Vec2::splat(-reach), Vec2::splat(reach));
    (player.x, player.z) = to.into();
    let went = to - from;
    player.motion = match went.length() / seconds {
        speed if speed < CREEP => Motion::Idle,
        speed if speed < Motion::Walk.speed().midpoint(Motion::Run.speed()) => Motion::Walk,
        _ => Motion::Run,
    };
    if player.motion != Motion::Idle {
        player.yaw = went.x.atan2(went.y);
    }
}
