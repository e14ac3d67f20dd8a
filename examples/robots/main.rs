//! A small game: 1,000 robots of rigid parts, each run by a state machine. Click one to shoot it, or right-click to
//! look into it. Drag to look around, and scroll to zoom.
//!
//! Start with `game.rs`. `robot.rs` makes the character, `controls.rs` takes the input, and `window.rs` is the usual
//! set-up of winit, wgpu and egui.

mod controls;
mod game;
mod robot;
mod window;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    window::run()
}
