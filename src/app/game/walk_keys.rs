//! Turns the keys that are held into a player's input.

use std::collections::HashSet;

use egui::{Event, InputState, Key};
use glam::{Quat, Vec3};

use crate::drive::net::Input;

/// As seen by a camera that looks along −Z.
const WAYS: [([Key; 2], Vec3); 4] = [
    ([Key::W, Key::ArrowUp], Vec3::NEG_Z),
    ([Key::A, Key::ArrowLeft], Vec3::NEG_X),
    ([Key::S, Key::ArrowDown], Vec3::Z),
    ([Key::D, Key::ArrowRight], Vec3::X),
];

/// Keys are known by their places, so that W, A, S and D are under the left hand in every layout.
#[derive(Default)]
pub struct WalkKeys {
    held: HashSet<Key>,
}

impl WalkKeys {
    /// `yaw` is the camera's.
    pub fn input(&mut self, input: &InputState, yaw: f32) -> Input {
        for event in &input.events {
            match *event {
                Event::Key { key, physical_key, pressed, .. } => {
                    let key = physical_key.unwrap_or(key);
                    self.held.remove(&key);
                    self.held.extend(pressed.then_some(key));
                }
                // The releases go to another window.
                Event::WindowFocused(false) => self.held.clear(),
                _ => {}
            }
        }
        let held = WAYS.iter().filter(|(keys, _)| keys.iter().any(|key| self.held.contains(key)));
        match (Quat::from_rotation_y(yaw) * held.map(|(_, way)| way).sum::<Vec3>()).try_normalize() {
            Some(way) => Input::new(way.x, way.z, input.modifiers.shift),
            None => Input::default(),
        }
    }
}
