//! Every key, what it does, and how the help says so.

use egui::{Event, InputState, Key};

use super::clock::Timing;
use super::effects::Effect;
use super::pilot::Order;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Show(Panel),
    Shadows,
    Packing,
    Posing,
    Detail,
    Stream,
    Record,
    Keep,
    Time(Timing),
    Switch(Effect),
    Steer(Order),
    Home,
    LoseDevice,
    Quit,
}

/// What can be shown over the crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    Help,
    Skeletons,
    Graph,
    Events,
    Profile,
}

pub const KEYS: [(Key, Action, &str); 33] = [
    (Key::F1, Action::Show(Panel::Help), "This list"),
    (Key::F2, Action::Shadows, "Shadows"),
    (Key::F3, Action::Show(Panel::Skeletons), "Skeletons, look rays and IK targets"),
    (Key::F4, Action::Show(Panel::Graph), "The picked actor's graph"),
    (Key::F5, Action::Switch(Effect::Masked), "A masked layer on the upper body"),
    (Key::F6, Action::Switch(Effect::Additive), "An additive layer"),
    (Key::F7, Action::Switch(Effect::Look), "Look at the camera"),
    (Key::F8, Action::Switch(Effect::Ik), "IK: reach for a target, and walk on hills"),
    (Key::F9, Action::Packing, "Packed clips"),
    (Key::F10, Action::Show(Panel::Events), "The event log"),
    (Key::F11, Action::Detail, "Levels of detail: off, low, medium, high"),
    (Key::F12, Action::Posing, "Pose on the CPU, on both to compare, or on the GPU"),
    (Key::P, Action::Show(Panel::Profile), "Times, levels of detail, the clip cache and memory"),
    (Key::T, Action::Stream, "Stream the picked actor's next clip in, and play it"),
    (Key::K, Action::Keep, "Keep this view, as a picture and a camera"),
    (Key::V, Action::Record, "Start or stop recording a video"),
    (Key::Space, Action::Time(Timing::Pause), "Pause"),
    (Key::Period, Action::Time(Timing::Step), "One step"),
    (Key::Comma, Action::Time(Timing::Slow), "Slow motion"),
    (Key::Num1, Action::Steer(Order::Stand), "The picked actor stands"),
    (Key::Num2, Action::Steer(Order::Walk), "It walks"),
    (Key::Num3, Action::Steer(Order::Run), "It runs"),
    (Key::ArrowUp, Action::Steer(Order::Faster), "It speeds up"),
    (Key::ArrowDown, Action::Steer(Order::Slower), "It slows down"),
    (Key::ArrowLeft, Action::Steer(Order::TurnLeft), "It turns left"),
    (Key::ArrowRight, Action::Steer(Order::TurnRight), "It turns right"),
    (Key::Q, Action::Steer(Order::StrafeLeft), "It strafes left, or stops strafing"),
    (Key::E, Action::Steer(Order::StrafeRight), "It strafes right, or stops strafing"),
    (Key::R, Action::Steer(Order::Drive), "Root drive: its clips move it"),
    (Key::Backspace, Action::Steer(Order::Dismiss), "It goes back to its part"),
    (Key::Home, Action::Home, "The camera goes back to the crowd"),
    (Key::L, Action::LoseDevice, "Lose the graphics device, to see the crowd recover"),
    (Key::Escape, Action::Quit, "Quit"),
];

pub const MOUSE: [(&str, &str); 7] = [
    ("Click", "Pick an actor, and follow it"),
    ("Drag", "Orbit"),
    ("Middle drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Right drag", "Look around"),
    ("Right button + W A S D", "Fly, and faster with Shift"),
    ("Drop a file", "Load that model"),
];

/// Those of both that a newcomer needs, by name.
pub const FIRST: [&str; 7] = ["Drag", "Wheel", "Click", "Drop a file", "Space", "K", "Escape"];

/// What the keys that were pressed since the last frame ask for. Only the arrows and steps repeat.
pub fn actions(input: &InputState) -> Vec<Action> {
    let action = |event: &Event| {
        let &Event::Key { key, physical_key, pressed: true, repeat, .. } = event else { return None };
        // Some layouts have other signs on the digits' keys.
        let bound = |key| KEYS.iter().find(|(bound, ..)| *bound == key);
        let &(key, action, _) =
            bound(key).or_else(|| bound(physical_key.filter(|key| key.name().parse::<u8>().is_ok())?))?;
        let repeats = matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight | Key::Period);
        (repeats || !repeat).then_some(action)
    };
    input.events.iter().filter_map(action).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../../docs/window.md");
        for (key, ..) in KEYS {
            assert!(manual.contains(&format!("`{}`", key.name())), "{key:?}");
        }
    }
}
