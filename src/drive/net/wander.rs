//! What a bot wants: to cross the board from one chance spot to the next, with a rest now and then.

use fastrand::Rng;
use glam::Vec2;

use super::{Input, Motion};

/// The shares of its time that a bot runs and rests. It walks for what is left.
const RUNS: f32 = 1.0 / 3.0;
const RESTS: f32 = 0.1;
/// A goal that is nearer than this, in metres, has been reached.
const NEAR: f32 = 0.4;

pub(super) struct Wander {
    dice: Rng,
    motion: Motion,
    goal: Option<Vec2>,
    /// Seconds until it chooses another motion, and until it should be at its goal.
    spell: f32,
    leg: f32,
}

impl Wander {
    pub fn new(dice: Rng) -> Self {
        Self { dice, motion: Motion::Idle, goal: None, spell: 0.0, leg: 0.0 }
    }

    pub fn pass(&mut self, seconds: f32) {
        self.spell -= seconds;
        self.leg -= seconds;
    }

    /// Whether it wants to decide again. Until then it needn't know where it is.
    pub fn is_due(&self) -> bool {
        self.spell.min(self.leg) <= 0.0
    }

    /// `position` is its x and z, and `reach` how far from the middle it can go along each.
    pub fn decide(&mut self, position: Vec2, reach: f32) -> Input {
        if self.spell <= 0.0 {
            self.spell = 1.0 + 3.0 * self.dice.f32();
            self.motion = match self.dice.f32() {
                roll if roll < RUNS => Motion::Run,
                roll if roll < RUNS + RESTS => Motion::Idle,
                _ => Motion::Walk,
            };
        }
        if self.motion == Motion::Idle {
            self.leg = self.spell;
            return Input::default();
        }
        let mut anywhere = || Vec2::from([(); 2].map(|()| reach * (2.0 * self.dice.f32() - 1.0)));
        let goal = self.goal.filter(|goal| self.leg > 0.0 && goal.distance(position) > NEAR);
        let goal = *self.goal.insert(goal.unwrap_or_else(&mut anywhere));
        let (way, distance) = (goal - position).normalize_and_length();
        self.leg = distance / self.motion.speed();
        Input { x: way.x, z: way.y, run: self.motion == Motion::Run }
    }
}
