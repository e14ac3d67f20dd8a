//! Tells what a clip is for from its name.

use crate::asset::{Clip, names::words};

/// From standing to the fastest gait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pace {
    Idle,
    Walk,
    Jog,
    Run,
    Sprint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    Forward,
    Back,
    Left,
    Right,
}

/// A clip that was picked for a pace and a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Role {
    pub heading: Heading,
    pub pace: Pace,
    pub clip: usize,
}

/// Words that say nothing of what a clip does.
const FILLERS: [&str; 14] = [
    "loop",
    "cycle",
    "fwd",
    "forward",
    "forwards",
    "anim",
    "animation",
    "action",
    "in",
    "place",
    "inplace",
    "normal",
    "default",
    "standard",
];
/// Words that make a clip something other than a steady gait or an idle.
const ONE_OFFS: [&str; 14] =
    ["start", "stop", "end", "enter", "exit", "to", "turn", "jump", "attack", "hit", "death", "die", "up", "down"];

/// The plainest clip for each pace and heading, forward first and slowest first.
///
/// A clip with more to its name, such as `Crouch_Walk`, is only picked if no gait in that heading is plainer.
pub(super) fn cast(clips: &[Clip]) -> Vec<Role> {
    let names: Vec<_> = clips.iter().map(|clip| words(&clip.name)).collect();
    let mut everywhere = names.first().cloned().unwrap_or_default();
    everywhere.retain(|word| names.iter().all(|name| name.contains(word)));
    let mut found: Vec<_> = names.iter().enumerate().filter_map(|(clip, name)| read(clip, name, &everywhere)).collect();
    found.retain(|(role, _)| role.pace == Pace::Idle || clips[role.clip].seconds() > 0.0);
    found.sort_by_key(|&(role, extras)| (role.heading, role.pace, extras, clips[role.clip].seconds() == 0.0));
    found.dedup_by_key(|(role, _)| (role.heading, role.pace));
    // An idle and a walk are worth having in any style. Faster gaits compete with each other.
    let rivals = |role: &Role| (role.heading, role.pace.min(Pace::Jog));
    let plainest =
        |role: &Role| found.iter().filter(|other| rivals(&other.0) == rivals(role)).map(|other| other.1).min();
    let mut picked: Vec<_> = found.iter().copied().filter(|(role, extras)| plainest(role) == Some(*extras)).collect();
    let ahead = picked.iter().filter(|(role, _)| role.heading == Heading::Forward && role.pace != Pace::Idle);
    let style = ahead.map(|&(_, extras)| extras).max();
    picked.retain(|&(role, extras)| role.heading == Heading::Forward || Some(extras) <= style);
    picked.into_iter().map(|(role, _)| role).collect()
}

/// A clip's role, and how far its name is from saying only that.
fn read(clip: usize, words: &[String], everywhere: &[String]) -> Option<(Role, usize)> {
    let (mut pace, mut heading, mut strafes, mut extras) = (None, Heading::Forward, false, 0);
    for word in words {
        match word.as_str() {
            "idle" | "idling" => pace = pace.max(Some(Pace::Idle)),
            "stand" | "standing" | "survey" | "breathe" | "breathing" | "wait" | "waiting" => {
                (pace, extras) = (pace.max(Some(Pace::Idle)), extras + 1);
            }
            "walk" | "walking" | "walkcycle" => pace = Some(Pace::Walk),
            "jog" | "jogging" | "trot" => pace = Some(Pace::Jog),
            "run" | "running" | "runcycle" | "canter" => pace = Some(Pace::Run),
            "sprint" | "sprinting" | "gallop" => pace = Some(Pace::Sprint),
            "strafe" | "strafing" | "sidestep" => strafes = true,
            "back" | "backward" | "backwards" | "bwd" => heading = Heading::Back,
            "left" | "l" => heading = Heading::Left,
            "right" | "r" => heading = Heading::Right,
            _ if everywhere.contains(word) || FILLERS.contains(&word.as_str()) || word.len() == 1 => {}
            word if ONE_OFFS.contains(&word) => return None,
            _ => extras += 2,
        }
    }
    let pace = pace.or(strafes.then_some(Pace::Walk))?;
    let makes_sense = if heading == Heading::Forward { !strafes } else { pace != Pace::Idle };
    makes_sense.then_some((Role { heading, pace, clip }, extras))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked<'a>(names: &[&'a str]) -> Vec<&'a str> {
        let clips: Vec<_> = names.iter().map(|&name| Clip { name: name.into(), end: 1.0, ..Clip::default() }).collect();
        cast(&clips).iter().map(|role| names[role.clip]).collect()
    }

    #[test]
    fn the_plainest_name_wins_whatever_its_style() {
        let names =
            ["Rig|RunStop", "Rig|CrouchWalk", "Rig|Drunk", "Rig|WALK_01", "Rig|run.fwd", "Rig|Stand", "Rig|Idle2"];
        assert_eq!(picked(&names), ["Rig|Idle2", "Rig|WALK_01", "Rig|run.fwd"]);
    }

    #[test]
    fn a_gait_in_another_style_is_left_out_beside_plain_ones() {
        let names = ["walk", "run", "injured_sprint", "crouch_walk_left", "StrafeRight", "walk_turn_left", "walk_back"];
        assert_eq!(picked(&names), ["walk", "run", "walk_back", "StrafeRight"]);
        assert_eq!(picked(&["zombie_walk", "wave"]), ["zombie_walk"]);
    }
}
