//! Poses one actor: a single walk of its skeleton samples, runs FK and writes the palette. The twin of
//! `shaders/pose/walk.wgsl`, which takes an actor's [trunk](super::trunk) and its branches apart.

use glam::Quat;

use super::affine::{Affine, compose, to_affine};
use super::goals::solve_goals;
use super::inputs::PoseInputs;
use super::quad::{bits, read};
use super::rig::{NO_JOINT, NOWHERE, PREVIOUS, RigHead, STACK, Step};
use super::sample::{Playheads, cue, sample_tracks};
use super::supplied::apply_supplied;
use super::trunk::Trunk;
use crate::asset::Transform;

/// What the shader keeps in private variables.
pub(crate) struct Posing<'a> {
    pub inputs: &'a PoseInputs<'a>,
    head: RigHead,
    pub playheads: Playheads<'a>,
}

impl<'a> Posing<'a> {
    pub fn new(inputs: &'a PoseInputs<'a>) -> Self {
        Self {
            inputs,
            head: read(inputs.kind.rig, 0),
            playheads: cue(inputs.actor, inputs.pool, inputs.kind, inputs.now),
        }
    }

    #[inline]
    pub fn step_of(&self, joint: u32) -> Step {
        read(self.inputs.kind.rig, 1 + 3 * joint)
    }

    /// A joint's local transform before look-at and IK.
    #[inline(always)]
    pub fn animated(&self, joint: u32, step: &Step) -> Transform {
        let rotation: Quat = read(self.inputs.kind.rig, 3 + 3 * joint);
        let rest = Transform { translation: step.translation, rotation, scale: step.scale };
        let local = sample_tracks(&self.playheads, joint, &rest);
        match self.inputs.actor.supplied {
            0 => local,
            block => apply_supplied(&self.inputs.pool[block as usize..], joint, &local, self.inputs.now),
        }
    }

    /// With its goals solved. `None` for an actor with no goals.
    pub fn trunk(&self) -> Option<Trunk<'a>> {
        (self.inputs.actor.goals != 0).then(|| {
            let block = &self.inputs.pool[self.inputs.actor.goals as usize..];
            let mut trunk = Trunk::sample(block, |joint| self.animated(joint, &self.step_of(joint)));
            solve_goals(self.inputs, block, &mut trunk);
            trunk
        })
    }

    /// A joint's local transform with everything applied.
    #[inline(always)]
    pub fn local_pose(&self, trunk: Option<&Trunk>, joint: u32, step: &Step) -> Transform {
        match trunk.and_then(|trunk| trunk.local_of_joint(joint)) {
            Some(solved) => solved,
            None => self.animated(joint, step),
        }
    }

    #[inline]
    fn write_entries(&self, step: &Step, model: &Affine, palette: &mut [Affine]) {
        let first = bits(step.entries, 0, 16);
        for entry in first..first + (step.entries >> 16) {
            palette[entry as usize] = compose(model, &read(self.inputs.kind.rig, self.head.inverse_binds + 3 * entry));
        }
        if let Some(socket) = (step.links >> 20).checked_sub(1) {
            palette[(self.head.sockets + socket) as usize] = *model;
        }
    }
}

pub(crate) fn pose_actor(inputs: &PoseInputs, palette: &mut [Affine]) {
    let posing = Posing::new(inputs);
    let trunk = posing.trunk();
    let mut stack = [Affine::IDENTITY; STACK];
    let (mut joint, mut model) = (posing.head.first, Affine::IDENTITY);
    while joint != NO_JOINT {
        let step = posing.step_of(joint);
        model = compose(&model, &to_affine(&posing.local_pose(trunk.as_ref(), joint, &step)));
        if let Some(kept) = stack.get_mut(bits(step.links, 16, 4) as usize) {
            *kept = model;
        }
        posing.write_entries(&step, &model, palette);
        joint = bits(step.links, 0, 12);
        match bits(step.links, 12, 4) {
            PREVIOUS => {}
            NOWHERE => model = Affine::IDENTITY,
            kept => model = stack[kept as usize],
        }
    }
}
