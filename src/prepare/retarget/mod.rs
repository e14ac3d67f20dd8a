//! Plays one humanoid's clips on another.
//!
//! 1. `parts` finds the hips, the spine, the limbs and the fingers of each skeleton.
//! 2. `figure` finds each part's rotation in a standard T pose. That takes away the bones' axes and the rest pose.
//! 3. In each frame, a part turns from there as its source does, and a limb is then pointed just as its source points.
//! 4. The hips go as far as the source's, in lengths of a leg, and are as high as puts the feet on the ground.

mod figure;
mod parts;

use std::collections::HashSet;

use glam::{Affine3A, Vec3};

pub(super) use self::parts::names_a_part;
use self::{
    figure::{Figure, Pose, arc},
    parts::Parts,
};
use super::MergeError;
use crate::asset::{Channel, Character, Clip, Target, Transform, sampling};

/// Feet that are less far below the ground than this share of a leg are meant to be on it.
const SUNK: f32 = 0.1;

/// What one of the model's joints follows.
#[derive(Clone, Copy)]
struct Link {
    joint: usize,
    /// Two of the source's joints, and how far it is from the first to the second.
    between: (usize, usize, f32),
    /// The part that it hangs from in a body, which need not be above it in the skeleton.
    parent: Option<usize>,
    /// The next joint of its limb, in the model and in the source.
    aim: Option<[usize; 2]>,
}

pub(super) struct Retarget<'a> {
    source: &'a Character,
    model: &'a Character,
    theirs: Figure,
    ours: Figure,
    /// Each after the one that it hangs from. The first is the hips'.
    links: Vec<Link>,
    /// The outermost points of the model's feet.
    shoes: Vec<(usize, Vec3)>,
    /// The model's units in one of the source's.
    pub scale: f32,
}

impl<'a> Retarget<'a> {
    pub fn new(
        source: &'a Character,
        model: &'a Character,
        aliases: &[Vec<Option<&str>>; 2],
    ) -> Result<Self, MergeError> {
        let figure = |character: &Character, in_model: bool| {
            let lacks = |parts| MergeError::NotHumanoid { in_model, parts };
            let parts = Parts::find(&character.skeleton, &aliases[usize::from(in_model)]).map_err(lacks)?;
            let figure = Some(Figure::new(character, parts, !in_model)).filter(|figure| figure.leg.is_normal());
            figure.ok_or_else(|| lacks(vec!["a leg of any length".into()]))
        };
        let (theirs, mut ours) = (figure(source, false)?, figure(model, true)?);
        // Toes that nothing moves are a part of their foot.
        if theirs.parts.legs.iter().any(|leg| leg.len() == 3) {
            ours.parts.legs.iter_mut().for_each(|leg| leg.truncate(3));
            ours.soles[1] = ours.soles[0];
        }
        let (links, shoes) = (links(&theirs.parts, &ours.parts), ours.shoes(model));
        let mut taken = HashSet::new();
        if let Some(link) = links.iter().find(|link| !taken.insert(link.joint)) {
            return Err(MergeError::TwoParts { bone: model.skeleton.joints[link.joint].name.clone() });
        }
        Ok(Self { source, model, links, shoes, scale: ours.leg / theirs.leg, theirs, ours })
    }

    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let times = sampling::times(clip, clip.channels.iter().filter(|channel| channel.target.joint().is_some()));
        let mut tracks = vec![Vec::with_capacity(times.len()); self.links.len()];
        let pose = |time| Pose::new(&self.source.skeleton, &self.source.source_pose(clip, time).0, self.theirs.upright);
        for (time, ground) in sampling::moments(&times).zip(self.theirs.ground(&times, pose)) {
            let mut given = pose(time);
            given.positions.iter_mut().for_each(|position| position.y -= ground);
            let locals = self.localise(&self.follow(&given));
            tracks.iter_mut().zip(&self.links).for_each(|(track, link)| track.push(locals[link.joint]));
        }
        let channels =
            self.links.iter().zip(tracks).flat_map(|(link, track)| sampling::channels(link.joint, &times, &track));
        channels.filter(|it| !matches!(it.target, Target::Scale(_)) && !self.model.is_at_rest(it)).collect()
    }

    /// The model's parts in its upright space, for a pose of the source in its own.
    fn follow(&self, given: &Pose) -> Pose {
        let Self { theirs, ours, scale, .. } = self;
        let mut pose = ours.rest.clone();
        let change = |joint: usize| given.rotations[joint] * theirs.standard[joint].inverse();
        let carry = |pose: &Pose, from: usize, to: usize| {
            pose.rotations[from] * ours.rest.rotations[from].inverse() * ours.rest.line(from, to)
        };
        for &Link { joint, between: (first, second, share), parent, aim } in &self.links {
            pose.rotations[joint] = change(first).slerp(change(second), share) * ours.standard[joint];
            if let Some([next, their_next]) = aim {
                pose.rotations[joint] =
                    arc(carry(&pose, joint, next), given.line(first, their_next)) * pose.rotations[joint];
            }
            pose.positions[joint] =
                parent.map_or(Vec3::ZERO, |parent| pose.positions[parent] + carry(&pose, parent, joint));
        }
        // Rigs put their hips anywhere, so it is the middle of the hip joints that follows.
        let middle = given.middle(&theirs.parts.legs);
        let mut shift =
            (middle - Vec3::Y * theirs.soles[0]) * *scale + Vec3::Y * ours.soles[0] - pose.middle(&ours.parts.legs);
        let wanted = scale * theirs.clearance(|it| given.positions[it]);
        let gap = wanted - ours.clearance(|it| pose.positions[it] + shift);
        // A large foot tips further into the ground than its joints do. A source that is well below it is swimming.
        let floor = (wanted + SUNK * ours.leg).min(0.0);
        let depth =
            |&(joint, point): &(usize, Vec3)| floor - (pose.positions[joint] + pose.rotations[joint] * point + shift).y;
        let gap = self.shoes.iter().map(depth).fold(gap, f32::max);
        // Feet that are as high as the hips carry no weight, and say nothing of where those are.
        let lowest = theirs.parts.legs.iter().map(|leg| given.positions[leg[2]].y).fold(f32::INFINITY, f32::min);
        shift.y += gap * (4.0 * (middle.y - lowest) / theirs.leg).clamp(0.0, 1.0);
        self.links.iter().for_each(|link| pose.positions[link.joint] += shift);
        pose
    }

    /// A local transform for each joint. Those that are no parts keep their rest.
    fn localise(&self, pose: &Pose) -> Vec<Transform> {
        let (skeleton, back) = (&self.model.skeleton, self.ours.upright.inverse());
        let (mut locals, mut placed) = (skeleton.rest_pose(), Vec::<Affine3A>::new());
        let mut links = vec![None; locals.len()];
        self.links.iter().for_each(|link| links[link.joint] = Some(link));
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]);
            if let Some(link) = links[index] {
                let above = skeleton.lineage(index).skip(1).find(|&it| links[it].is_some());
                let mut local = joint.rest;
                local.rotation = (sampling::rotation(&parent).inverse() * back * pose.rotations[index]).normalize();
                if link.parent.is_none() || link.parent != above {
                    local.translation = parent.inverse().transform_point3(back * pose.positions[index]);
                }
                locals[index] = if local.is_valid() { local } else { joint.rest };
            }
            placed.push(parent * locals[index].to_affine());
        }
        locals
    }
}

fn links(theirs: &Parts, ours: &Parts) -> Vec<Link> {
    let plain = |joint, from, parent| Link { joint, between: (from, from, 0.0), parent, aim: None };
    let mut links = vec![plain(ours.hips, theirs.hips, None)];
    // The two may have any numbers of bones, and each of the model's takes the turn at its own share of the way.
    for (base, chain, their_base, given) in
        [(ours.hips, &ours.spine, theirs.hips, &theirs.spine), (ours.chest(), &ours.neck, theirs.chest(), &theirs.neck)]
    {
        let source = |place: usize| place.min(given.len()).checked_sub(1).map_or(their_base, |index| given[index]);
        for (index, &joint) in chain.iter().enumerate() {
            let place = ((index + 1) * given.len()) as f32 / chain.len() as f32;
            let between = (source(place as usize), source(place as usize + 1), place.fract());
            links.push(Link {
                joint,
                between,
                parent: Some(index.checked_sub(1).map_or(base, |it| chain[it])),
                aim: None,
            });
        }
    }
    // The first `aimed` bones of a chain point as their sources do.
    let mut add = |base: usize, chain: &[usize], given: &[usize], aimed: usize| {
        for (index, (&joint, &from)) in chain.iter().zip(given).enumerate() {
            let aim = chain
                .get(index + 1)
                .zip(given.get(index + 1))
                .filter(|_| index < aimed)
                .map(|(&own, &given)| [own, given]);
            links.push(Link { aim, ..plain(joint, from, Some(index.checked_sub(1).map_or(base, |it| chain[it]))) });
        }
    };
    for side in [0, 1] {
        let (arm, shoulder) = (&ours.arms[side], ours.shoulders[side]);
        add(ours.chest(), shoulder.as_slice(), &[theirs.shoulders[side].unwrap_or(theirs.chest())], 0);
        add(shoulder.unwrap_or(ours.chest()), arm, &theirs.arms[side], 2);
        add(ours.hips, &ours.legs[side], &theirs.legs[side], 2);
        // A lone joint is a marker on the hand, and no finger.
        for (finger, given) in ours.fingers[side].iter().zip(&theirs.fingers[side]).filter(|(_, given)| given.len() > 1)
        {
            add(arm[arm.len().min(theirs.arms[side].len()) - 1], finger, given, 2);
        }
    }
    links
}
