//! Records a film's actors as one animated GLB, for another renderer.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::{Quat, Vec3, Vec4};

use super::Film;
use super::shoot::update;
use crate::asset::{Channel, Character, Interpolation, Target, Transform, sampling};
use crate::crowd::actors::appearances::Look;
use crate::error::CrowdError;
use crate::export::gltf::crowd::{self, Performance};
use crate::offscreen::Gpu;
use crate::scene::{SceneError, Shot, Subject};
use crate::{ActorId, Crowd, KindId, prepare};

/// Of all joints in all frames. Each takes 48 bytes until the file is made.
const MOST_POSES: usize = 40_000_000;

/// One actor in the frames that it is in.
struct Take {
    /// Index into the looks.
    look: usize,
    hidden: Vec<String>,
    frames: Vec<usize>,
    placements: Vec<Transform>,
    poses: Vec<Vec<Transform>>,
    morphs: Vec<Vec<f32>>,
}

impl Film {
    /// A GLB of the actors, without the scenery. Its one animation has a key for each frame, from time 0. `progress` hears how many are done.
    ///
    /// Each actor has its own joints, under a node that is named for its track id, and has no size while it is away.
    /// Those of a model share its vertices, and those with the same colours its meshes.
    pub fn export(
        &self,
        gpu: &Gpu,
        subject: &mut impl Subject,
        shot: &Shot,
        mut progress: impl FnMut(u64),
    ) -> Result<Vec<u8>, SceneError> {
        let (extent, tracks, crowd) = (subject.extent(), subject.tracks(), subject.crowd());
        let joints =
            |&(actor, _): &(ActorId, u32)| Ok(crowd.character(crowd.actor_kind(actor)?)?.skeleton.joints.len());
        let poses = tracks.iter().map(joints).sum::<Result<usize, CrowdError>>()?.saturating_mul(self.frames.len());
        CrowdError::check_count("poses of joints in one export", poses, MOST_POSES)?;
        for moment in self.lead_in(shot, extent) {
            subject.direct(&moment)?;
            update(gpu, subject, moment.seconds)?;
        }
        let (mut takes, mut looks) = (BTreeMap::<u32, Take>::new(), Vec::<(KindId, Look)>::new());
        for (index, frame) in self.frames.clone().enumerate() {
            let moment = self.moment(shot, extent, frame.into());
            subject.direct(&moment)?;
            // The second update hears where the first has put those who walk on the GPU.
            subject.crowd().recall();
            (0..2).try_for_each(|_| update(gpu, subject, moment.seconds))?;
            let (tracks, crowd) = (subject.tracks(), subject.crowd());
            for (actor, id) in tracks.into_iter().filter(|&(actor, _)| crowd.is_present(actor)) {
                let take = match takes.entry(id) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Take::new(crowd, actor, &mut looks)?),
                };
                take.add(crowd, actor, index)?;
            }
            progress(index as u64 + 1);
        }
        if takes.is_empty() {
            return Err(SceneError::Nobody);
        }
        let dress = |(kind, look): &(KindId, Look)| Ok(dressed(subject.crowd().character(*kind)?, look));
        let characters = looks.iter().map(dress).collect::<Result<Vec<_>, CrowdError>>()?;
        let times = Vec::from_iter((0..self.frames.len()).map(|frame| (frame as f64 / f64::from(self.fps)) as f32));
        let actors = takes.into_iter().map(|(id, take)| take.performance(id, &characters, &times)).collect();
        Ok(crowd::write(&characters, actors)?)
    }
}

impl Take {
    fn new(crowd: &Crowd, actor: ActorId, looks: &mut Vec<(KindId, Look)>) -> Result<Self, CrowdError> {
        let (own, hidden) = crowd.look(actor)?;
        let own = (crowd.actor_kind(actor)?, own);
        let look = looks.iter().position(|other| *other == own).unwrap_or(looks.len());
        looks.extend((look == looks.len()).then_some(own));
        let (frames, placements, poses, morphs) = Default::default();
        Ok(Self { look, hidden, frames, placements, poses, morphs })
    }

    fn add(&mut self, crowd: &Crowd, actor: ActorId, frame: usize) -> Result<(), CrowdError> {
        let (scale, rotation, translation) = crowd.transform(actor)?.to_scale_rotation_translation();
        let (pose, morphs) = crowd.pose_and_morphs(actor)?;
        let rotation = rotation.as_quat().normalize();
        self.placements.push(Transform { translation: translation.as_vec3(), rotation, scale: scale.as_vec3() });
        self.frames.push(frame);
        self.poses.push(pose);
        self.morphs.push(morphs);
        Ok(())
    }

    fn performance(self, id: u32, characters: &[Character], all_times: &[f32]) -> Performance {
        let (character, times) = (&characters[self.look], Vec::from_iter(self.frames.iter().map(|&at| all_times[at])));
        let of_joint =
            |joint| sampling::channels(joint, &times, &Vec::from_iter(self.poses.iter().map(|it| it[joint])));
        let of_morph = |morph| Channel {
            target: Target::Morph(morph),
            interpolation: Interpolation::Linear,
            times: times.clone(),
            values: self.morphs.iter().map(|weights| Vec4::X * weights[morph]).collect(),
        };
        let channels =
            (0..character.skeleton.joints.len()).flat_map(of_joint).chain((0..character.morphs.len()).map(of_morph));
        let [translation, rotation, _] = sampling::channels(0, &times, &self.placements);
        let size =
            |frame| self.frames.binary_search(&frame).map_or(Vec3::ZERO, |_| self.placements[0].scale).extend(0.0);
        // It has a key for every frame, so that the animation lasts as long as the film however still everybody is.
        let (target, values) = (Target::Scale(0), (0..all_times.len()).map(size).collect());
        let presence = Channel { target, interpolation: Interpolation::Step, times: all_times.to_vec(), values };
        Performance {
            name: format!("actor {id}"),
            character: self.look,
            placement: self.placements[0],
            path: vec![tidied(translation), tidied(rotation), presence],
            channels: channels.filter(|channel| !character.is_at_rest(channel)).map(tidied).collect(),
            hidden: self.hidden,
        }
    }
}

/// One that never changes keeps one key. A rotation keeps its sign, for programs that blend each of its numbers alone.
fn tidied(mut channel: Channel) -> Channel {
    if channel.is_constant() {
        channel.times.truncate(1);
        channel.values.truncate(1);
    }
    if matches!(channel.target, Target::Rotation(_)) {
        let mut last = Vec4::from(Quat::IDENTITY);
        for value in &mut channel.values {
            last = if value.dot(last) < 0.0 { -*value } else { *value };
            *value = last;
        }
    }
    channel
}

/// With an actor's colours in its materials, and no clips.
fn dressed(character: &Character, look: &Look) -> Character {
    let mut character = Character { clips: Vec::new(), ..character.clone() };
    for &(material, colour) in &look.colours {
        let own = &mut character.materials[material as usize].base_colour;
        *own = colour.extend(own.w);
    }
    for material in &mut character.materials {
        material.base_colour *= look.tint.unwrap_or(Vec3::ONE).extend(1.0);
        if let Some(paint) = look.paint {
            (material.base_colour, material.base_colour_texture) = (paint.extend(material.base_colour.w), None);
        }
    }
    character.meshes.iter_mut().filter(|_| look.paint.is_some()).for_each(|mesh| mesh.colours.clear());
    look.dye.into_iter().for_each(|dye| prepare::dye::dye(&mut character, dye));
    character
}
