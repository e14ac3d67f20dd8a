//! Makes a graph from a character's clips, with no help.

use glam::Vec2;

use super::builder::unsteady;
use super::roles::{self, Heading, Pace, Role};
use super::{Graph, Sample, State};
use crate::asset::Character;
use crate::pose::gait::Walker;

/// Where no name says what a clip is, this many are measured in search of a walk.
const SEARCHED: usize = 32;
/// A gait whose speed is a guess is taken to be at least this much faster than the one before it.
const FASTER: f32 = 1.5;

/// A gait, and its place in the blend space.
struct Placed {
    clip: usize,
    at: Vec2,
    heading: Heading,
    /// Whether its speed is only a guess.
    guessed: bool,
}

impl Graph {
    /// One state, `move`, which blends the idle, walk, run and strafes that it finds by name.
    ///
    /// Its float parameters are `speed`, forward, and `strafe`, to the character's right, both in the character's
    /// units a second. Where names say nothing it looks for a clip that walks, or else loops the first. With no clips
    /// it holds the rest pose. [`Self::warnings`] says what was guessed.
    pub fn auto(character: &Character) -> Self {
        Self::of_gaits(character, |state| state)
    }

    /// As [`Self::auto`], for actors that queue and stroll: with [`State::short_steps`], and fades of 0.25 s.
    pub fn pedestrian(character: &Character) -> Self {
        Self::of_gaits(character, |state| state.short_steps().fade(0.25))
    }

    fn of_gaits(character: &Character, finish: impl FnOnce(State) -> State) -> Self {
        let mut builder = Self::builder(character).float("speed", 0.0).float("strafe", 0.0);
        builder
            .warnings
            .extend(character.validate().err().map(|cause| format!("the character can't be used: {cause}")));
        if character.clips.is_empty() || !builder.warnings.is_empty() {
            return builder.at_rest();
        }
        let walker = Walker::new(character);
        let mut roles = roles::cast(&character.clips);
        if roles.iter().all(|role| role.pace == Pace::Idle) {
            roles.extend(cast_by_feet(character, &walker, &roles, &mut builder.warnings));
        }
        let gaits = place(character, &walker, &roles, &mut builder.warnings);
        let idle = roles.iter().find(|role| role.pace == Pace::Idle).map(|role| sample(character, role.clip));
        let standing = match (idle, gaits.first()) {
            (Some(idle), _) => idle,
            (None, None) => sample(character, character.clips.iter().position(|c| c.seconds() > 0.0).unwrap_or(0)),
            (None, Some(walk)) => {
                // With no idle, standing is the walk stopped at mid-stance. That is no way to start.
                builder = builder.float("speed", walk.at.y).float("strafe", 0.0);
                sample(character, walk.clip).rate(0.0)
            }
        };
        let moving =
            gaits.iter().map(|gait| sample(character, gait.clip).at_2d(gait.at.x, gait.at.y).speed(gait.at.length()));
        let samples = [standing.clone().speed(0.0).at_2d(0.0, 0.0)].into_iter().chain(moving);
        let state =
            if gaits.is_empty() { State::clip(standing) } else { State::blend_2d(["strafe", "speed"], samples) };
        builder.clone().state("move", finish(state)).build().unwrap_or_else(|error| {
            builder.warnings.push(format!("no graph could be made from the clips: {error}"));
            builder.at_rest()
        })
    }
}

fn sample(character: &Character, clip: usize) -> Sample {
    let name = &character.clips[clip].name;
    Sample::new(if character.find_clip(name) == Ok(clip) { name.clone() } else { format!("#{clip}") })
}

/// The slowest clip with a steady gait, as the walk. Without an idle, the first that has no gait stands in.
fn cast_by_feet(character: &Character, walker: &Walker, named: &[Role], warnings: &mut Vec<String>) -> Vec<Role> {
    let unnamed = (0..character.clips.len().min(SEARCHED)).filter(|&clip| named.iter().all(|role| role.clip != clip));
    let gaits: Vec<_> = unnamed.map(|clip| (clip, walker.gait(&character.clips[clip]))).collect();
    let walks = gaits.iter().filter_map(|&(clip, gait)| Some((clip, gait.filter(|gait| gait.steady && gait.steps)?)));
    let Some((walk, _)) = walks.min_by(|a, b| a.1.velocity.length().total_cmp(&b.1.velocity.length())) else {
        return Vec::new();
    };
    if character.clips.len() > 1 {
        warnings.push(format!("no clip is named as a walk, so {:?} is taken for one", character.clips[walk].name));
    }
    let stands = |&&(clip, gait): &&(usize, Option<_>)| gait.is_none() && character.clips[clip].seconds() > 0.0;
    let idle = gaits.iter().find(stands).filter(|_| named.is_empty()).map(|&(clip, _)| (Pace::Idle, clip));
    idle.into_iter()
        .chain([(Pace::Walk, walk)])
        .map(|(pace, clip)| Role { heading: Heading::Forward, pace, clip })
        .collect()
}

/// Puts each gait at its velocity. The way that the first forward gait goes is forward, however the rig faces.
fn place(character: &Character, walker: &Walker, roles: &[Role], warnings: &mut Vec<String>) -> Vec<Placed> {
    let (mut placed, mut forward) = (Vec::<Placed>::new(), None);
    for &Role { heading, pace, clip } in roles.iter().filter(|role| role.pace != Pace::Idle) {
        let gait = walker.gait(&character.clips[clip]);
        let (velocity, guessed) = (gait.map(|gait| gait.velocity), gait.is_none_or(|gait| !gait.steady));
        if heading == Heading::Forward {
            forward = forward.or(velocity.map(Vec2::normalize));
        }
        let mut speed = velocity.map_or_else(|| usual_speed(character, pace), Vec2::length);
        match placed.last_mut().filter(|slower| slower.heading == heading) {
            Some(slower) if guessed => speed = speed.max(FASTER * slower.at.length()),
            Some(slower) if slower.guessed => slower.at = slower.at.clamp_length_max(speed / FASTER),
            _ => {}
        }
        let ahead = forward.unwrap_or(Vec2::Y);
        let measured = velocity.map(|velocity| Vec2::new(ahead.perp_dot(velocity), ahead.dot(velocity)).normalize());
        let at = speed * direction(heading, measured);
        if placed.iter().all(|other| other.at.distance(at) > 0.05 * speed) {
            placed.push(Placed { clip, at, heading, guessed });
        }
    }
    let guesses = placed.iter().filter(|gait| gait.guessed);
    warnings.extend(guesses.map(|gait| unsteady(&character.clips[gait.clip].name, gait.at.length())));
    placed
}

/// To the right and forward. Gaits along the forward axis are put right on it, so that they blend only in pairs.
fn direction(heading: Heading, measured: Option<Vec2>) -> Vec2 {
    let sideways = measured.filter(|measured| measured.x.abs() > 0.25);
    match heading {
        Heading::Forward => Vec2::Y,
        Heading::Back => Vec2::NEG_Y,
        Heading::Left => sideways.unwrap_or(Vec2::NEG_X),
        Heading::Right => sideways.unwrap_or(Vec2::X),
    }
}

/// What a person of the character's height would do.
fn usual_speed(character: &Character, pace: Pace) -> f32 {
    let height = character.rest_bounds().extent().y;
    let heights_a_second = match pace {
        Pace::Idle | Pace::Walk => 0.75,
        Pace::Jog => 1.5,
        Pace::Run => 2.25,
        Pace::Sprint => 4.0,
    };
    heights_a_second * if height.is_normal() { height } else { 1.0 }
}
