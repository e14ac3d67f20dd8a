//! Stands the scene's models up, and finds out what each can do.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use glam::{Quat, Vec2};

use super::body::{Body, Unit};
use super::error::SceneError;
use super::layer_kit::upper_body;
use super::wardrobe::Wardrobe;
use crate::graph::{ClipId, Graph, MaskId, Parameter, Speeds};
use crate::{ActorMut, Character, Crowd, CrowdError, Gaze, KindId, Limb, LocomotionOptions, prepare};

/// Words in the names of clips that suit someone who stands about, and how often each is dealt beside the idle's 1.
const GESTURES: [(&str, f32); 4] = [("talk", 0.7), ("wave", 0.08), ("cheer", 0.03), ("dance", 0.03)];
/// And words that rule a clip out.
const SEATED: [&str; 2] = ["sit", "lie"];

/// A walker's gestures, as a leg names them.
pub(super) const TALK: u32 = 1;
pub(super) const SIT: u32 = 2;

/// How a model is made to stand. Start from `default()`, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Casting {
    /// Metres in one of its units. With none, a size that is absurd in metres is fitted.
    pub scale: Option<f32>,
    /// Whether Z is up in it.
    pub z_up: bool,
    /// The turn that has it face +Z. With none, that is found.
    pub yaw: Option<f32>,
    /// Its graph, in TOML. With none, one is made from its clips' names.
    pub graph: Option<String>,
    /// Its file, by which a seat may name it.
    pub path: Option<PathBuf>,
    /// Whether it is one of the [built-in people](crate::people), whose clothes get new colours.
    pub built_in: bool,
}

/// A character that is ready to join a crowd.
pub struct Model {
    /// How messages name it.
    pub label: String,
    /// Turned to stand and to face +Z.
    pub character: Character,
    /// What its actors run.
    pub graph: Graph,
    casting: Casting,
}

impl Model {
    /// For a character whose actors are told what to play. It is left as it is.
    pub fn new(label: String, character: Character) -> Self {
        Self { label, graph: Graph::auto(&character), character, casting: Casting::default() }
    }

    /// Stands a character up, and gives it a graph.
    pub fn cast(label: String, mut character: Character, casting: &Casting) -> Result<Self, SceneError> {
        if character.meshes.is_empty() {
            return Err(SceneError::NoMesh);
        }
        if character.clips.is_empty() {
            tracing::warn!(
                "{label}: it has no clips, so it is shown in its rest pose. To see it move, export it with its animations"
            );
        }
        if casting.z_up {
            prepare::turn(&mut character, Quat::from_rotation_x(-FRAC_PI_2))?;
        }
        match casting.yaw {
            Some(yaw) => prepare::turn(&mut character, Quat::from_rotation_y(yaw))?,
            None => match prepare::face_forward(&mut character)?.to_degrees().round() {
                0.0 => {}
                yaw => tracing::info!(setting = %"yaw", "{label}: it is turned by {yaw}° to face forwards"),
            },
        }
        let graph = casting
            .graph
            .as_ref()
            .map_or_else(|| Ok(Graph::pedestrian(&character)), |text| Graph::from_toml(&character, text))?;
        Ok(Self { label, character, graph, casting: casting.clone() })
    }
}

/// A clip, and how often it is dealt.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// Found as [`Character::find_clip`] does.
    pub clip: String,
    /// Beside the other shares'.
    pub weight: f32,
}

/// A kind of actor, and what the scene can have it do.
pub struct Role {
    /// In the scene's crowd.
    pub kind: KindId,
    /// Its model's file, as the user gave it.
    pub(super) path: Option<PathBuf>,
    /// What its actors run.
    pub graph: Graph,
    /// The graph's forward speed, in the character's units a second.
    pub speed: Option<Parameter<f32>>,
    /// Of its gaits, in the same units.
    pub speeds: Speeds,
    /// What a layout may ask of it.
    pub abilities: Abilities,
    /// What its actors do in place, each with a weight. `None` leaves them to the graph.
    idles: Vec<(Option<ClipId>, f32)>,
    /// With the upper body.
    pub(super) wave: Option<(ClipId, MaskId)>,
    legs: Vec<Limb>,
    pub(super) gaze: Option<Gaze>,
    pub(super) wardrobe: Wardrobe,
    /// In its full mesh.
    pub triangles: usize,
}

/// All that a layout needs to know of a role.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// Its size.
    pub body: Body,
    /// False for a character that has gaits and nothing else.
    pub(super) stands: bool,
    /// Its walk and its run, in metres a second. `None` if it stays in place.
    pub gaits: Option<[f32; 2]>,
    /// Whether its idles are gestures, which it may take up and leave at any time.
    pub(super) gestures: bool,
    /// Past this speed its feet would slide.
    pub(super) top_speed: f32,
}

impl Abilities {
    /// A speed to go at, for a mood from 0, a stroll, to 1, a hurried walk, or a run where there is room.
    pub(super) fn pace(&self, mood: f32, may_run: bool) -> Option<f32> {
        let [walk, run] = self.gaits?;
        let speed = if may_run && mood > 0.96 { 0.9 * run } else { walk * (0.55 + 0.5 * mood) };
        Some(speed.min(0.9 * self.top_speed))
    }
}

impl Role {
    /// One of its idles, by weight. `None` leaves an actor to its graph.
    pub(super) fn deal(&self, dice: &mut fastrand::Rng) -> Option<ClipId> {
        let mut left = dice.f32() * self.idles.iter().map(|(_, weight)| weight).sum::<f32>();
        let dealt = self.idles.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        dealt.or(self.idles.last()).and_then(|&(clip, _)| clip)
    }

    /// Takes an actor out of any clip, and into its graph's first state.
    pub(super) fn enter_graph(&self, actor: &mut ActorMut, fade: f32) -> Result<(), CrowdError> {
        actor.enter(self.graph.state(self.graph.states().next().unwrap_or_default())?, fade).map(drop)
    }

    /// If it has any legs that are known.
    pub(super) fn plant_feet(&self, actor: &mut ActorMut) -> Result<(), CrowdError> {
        if self.legs.is_empty() { Ok(()) } else { actor.plant_feet(&self.legs, 1.0, 0.0).map(drop) }
    }

    /// Adds a model to a crowd. With any shares, its actors play those in place.
    pub fn new(crowd: &mut Crowd, model: &Model, play: &[Share]) -> Result<Self, SceneError> {
        Self::add(crowd, model, play).map_err(|error| error.at(&model.label))
    }

    fn add(crowd: &mut Crowd, model: &Model, play: &[Share]) -> Result<Self, SceneError> {
        let &Model { ref character, ref graph, casting: Casting { scale, .. }, .. } = model;
        let kind = crowd.add_character_with_graph(character, graph)?;
        let speed = graph.float("speed").ok();
        let speeds = match graph.speeds() {
            // A graph of the user's may start in an idle state, and leave it when the speed is set.
            none if none.top == 0.0 && speed.is_some() && model.casting.graph.is_some() => {
                Graph::auto(character).speeds()
            }
            speeds => speeds,
        };
        let moves = speed.is_some() && speeds.top > 0.0;

        let (still, moving): (Vec<_>, Vec<_>) = graph.samples().partition(|&(_, at)| at == Vec2::ZERO);
        let stance = still.iter().chain(&moving).next().map(|&(clip, _)| clip);
        let gaits: Vec<_> = moving.iter().map(|&(clip, _)| &character.clips[clip]).collect();
        let wardrobe = Wardrobe::new(character, model.casting.built_in);
        let unit = Unit::new(scale, model.casting.path.as_deref());
        let body =
            Body::measure(&wardrobe.empty_handed(character), stance.map(|clip| &character.clips[clip]), &gaits, unit)?;
        if scale.is_none() && body.scale != 1.0 {
            let (label, stated) = (&model.label, body.size() / body.scale);
            tracing::info!(setting = %"scale", "{label}: at {stated:.3} units across it can't be in metres, so it is shown {:.2} m across",
                body.size()
            );
        }
        let roams = moves && play.is_empty();
        let abilities = Abilities {
            body,
            stands: !roams || moving.iter().all(|&(clip, _)| Some(clip) != stance),
            gaits: roams.then_some([speeds.walk * body.scale, speeds.run * body.scale]),
            gestures: roams && model.casting.graph.is_none(),
            top_speed: speeds.top * body.scale,
        };

        let clips: Vec<ClipId> = crowd.clips(kind)?.collect();
        let idles = idles(model, moves, play).into_iter();
        let gestures = [gesture(character, "talk"), sitting(character)].map(|clip| clip.map(|clip| clips[clip]));
        crowd.set_locomotion(
            kind,
            LocomotionOptions { offset: body.offset, gestures: gestures.into(), keeps_clips: false },
        )?;
        let legs = Limb::legs(character).unwrap_or_default();
        let wave =
            gesture(character, "wave").zip(upper_body(character, legs.len() > 2).ok()).filter(|_| abilities.gestures);
        let wave = wave.map(|(clip, mask)| crowd.add_mask(kind, &mask).map(|mask| (clips[clip], mask))).transpose()?;
        Ok(Self {
            kind,
            path: model.casting.path.clone(),
            graph: graph.clone(),
            speed,
            speeds,
            abilities,
            idles: idles.map(|(clip, weight)| (clip.map(|clip| clips[clip]), weight)).collect(),
            wave,
            legs,
            gaze: Gaze::head(character).ok(),
            wardrobe,
            triangles: character.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum(),
        })
    }
}

fn idles(model: &Model, moves: bool, play: &[Share]) -> Vec<(Option<usize>, f32)> {
    let character = &model.character;
    let clips = character.clips.iter().enumerate().filter(|(_, clip)| clip.seconds() > 0.0);
    if !play.is_empty() {
        let dealt = |share: &Share| Some((Some(character.find_clip(&share.clip).ok()?), share.weight));
        play.iter().filter_map(dealt).collect()
    } else if model.casting.graph.is_some() {
        Vec::new()
    } else if moves {
        let found = |&(word, weight): &(&str, f32)| Some((Some(gesture(character, word)?), weight));
        GESTURES.iter().filter_map(found).chain([(None, 1.0)]).collect()
    } else {
        clips.map(|(index, _)| (Some(index), 1.0)).collect()
    }
}

/// A clip of someone who sits, and not one of sitting down or getting up.
fn sitting(character: &Character) -> Option<usize> {
    let seated = character.clips.iter().enumerate().map(|(index, clip)| (index, clip.name.to_lowercase()));
    let rank = |(_, name): &(usize, String)| (!["idle", "loop"].iter().any(|word| name.contains(word)), name.len());
    seated
        .filter(|(_, name)| name.contains("sit") && !name.contains("transition"))
        .min_by_key(rank)
        .map(|(index, _)| index)
}

/// A clip with a word in its name, for someone who stands.
fn gesture(character: &Character, word: &str) -> Option<usize> {
    let suits = |name: String| name.contains(word) && !SEATED.iter().any(|seated| name.contains(seated));
    character.clips.iter().position(|clip| clip.seconds() > 0.0 && suits(clip.name.to_lowercase()))
}
