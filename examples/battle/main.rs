//! A small battle of 5,000 units on hills, in a renderer of its own. You lead the blue army.
//!
//! | Input | Does |
//! |---|---|
//! | Drag | Selects |
//! | Right-click | Attacks towards there. With Shift, moves there without fighting |
//! | C | Blasts a crater under the pointer |
//! | R | Calls the beasts out of hiding |
//! | Arrows, wheel | Move the camera |
//! | F5, F9 | Save to `battle.json`, and load it |
//!
//! Start with `game.rs`, which has the rules. `troops.rs` makes the characters, `land.rs` the hills and the gatehouse,
//! and `save.rs` the file. `draw.rs` is the renderer, and `window.rs` takes the input.

mod draw;
mod game;
mod land;
#[cfg(test)]
#[path = "../picture/mod.rs"]
mod picture;
mod save;
#[cfg(test)]
mod tests;
mod troops;
mod window;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    window::run()
}
