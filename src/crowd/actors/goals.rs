//! An actor's look-at and IK goals, and the block of the side pool that they become.

use super::ramp::Ramp;
use crate::asset::Skeleton;
use crate::crowd::kinds::Kind;
use crate::error::CrowdError;
use crate::pose::chains::Limb;
use crate::pose::goal::{FIRST_GOAL, Goal, GoalsHead, LEVEL_TIP, PLANT, TIP_MISSES_DROP};
use crate::pose::quad::{Quad, append};
use crate::pose::rig::NO_JOINT;
use crate::pose::trunk::{SCRATCH_QUADS, TrunkPlan};

/// An actor's goals. They are solved in this order: the feet, the gazes, the reaches.
#[derive(Clone, Default)]
pub(crate) struct Goals {
    pub feet: Option<(Vec<Limb>, Ramp)>,
    pub gazes: Vec<(Goal, Ramp)>,
    pub reaches: Vec<(Goal, Ramp)>,
}

impl Goals {
    pub fn ramps(&mut self) -> impl Iterator<Item = &mut Ramp> {
        let aimed = self.gazes.iter_mut().chain(&mut self.reaches).map(|(_, ramp)| ramp);
        aimed.chain(self.feet.iter_mut().map(|(_, ramp)| ramp))
    }

    pub fn drop_where(&mut self, is_gone: impl Fn(&Ramp) -> bool) {
        self.feet.take_if(|(_, ramp)| is_gone(ramp));
        self.gazes.retain(|(_, ramp)| !is_gone(ramp));
        self.reaches.retain(|(_, ramp)| !is_gone(ramp));
    }

    /// What `shaders/pose/goals.wgsl` reads. Empty if there are no goals.
    pub fn block(&self, kind: &Kind) -> Vec<Quad> {
        let skeleton = &kind.character.skeleton;
        let (legs, planting) = self.feet.as_ref().map_or((&[][..], Ramp::default()), |(legs, ramp)| (legs, *ramp));
        let pelvis = pelvis_above(skeleton, legs);
        let plant = |leg: &Limb| {
            let misses = pelvis.is_some_and(|pelvis| !skeleton.is_below(leg.joints[2], pelvis));
            (leg.goal(PLANT | LEVEL_TIP | if misses { TIP_MISSES_DROP } else { 0 }), planting)
        };
        let timed = |(goal, ramp): (Goal, Ramp)| Goal { fade: ramp.fade, seconds: ramp.seconds, ..goal };
        let aimed = self.gazes.iter().chain(&self.reaches).copied();
        let mut goals: Vec<Goal> = legs.iter().map(plant).chain(aimed).map(timed).collect();
        if goals.is_empty() {
            return Vec::new();
        }
        let trunk =
            TrunkPlan::new(&kind.rig, goals.iter().flat_map(|goal| &goal.joints[..goal.links as usize]).copied());
        for joint in goals.iter_mut().flat_map(|goal| &mut goal.joints[..goal.links as usize]) {
            *joint = trunk.node_of[*joint as usize];
        }
        let mut block = vec![Quad::default(); FIRST_GOAL as usize];
        append(&mut block, &goals);
        let head = GoalsHead {
            first_gaze: legs.len() as u32,
            first_reach: (legs.len() + self.gazes.len()) as u32,
            count: goals.len() as u32,
            pelvis: pelvis.map_or(NO_JOINT, |pelvis| trunk.node_of[pelvis]),
            nodes: append(&mut block, &trunk.words),
            trunk: trunk.nodes,
            branches: trunk.words.len() as u32 - trunk.nodes,
            scratch: block.len() as u32,
        };
        block.resize(block.len() + SCRATCH_QUADS * trunk.nodes as usize, Quad::default());
        block[..FIRST_GOAL as usize].copy_from_slice(bytemuck::cast_slice(&[head]));
        block
    }
}

/// The lowest joint that all of some legs hang from.
fn pelvis_above(skeleton: &Skeleton, legs: &[Limb]) -> Option<usize> {
    let mut above_first = legs.iter().take(1).flat_map(|leg| skeleton.lineage(leg.joints[0]));
    above_first.find(|&joint| legs.iter().all(|leg| skeleton.is_below(leg.joints[0], joint)))
}

/// Replaces the goal that has the same joints, or adds one, and gives its ramp.
pub(super) fn steer<'a>(
    goals: &'a mut Vec<(Goal, Ramp)>,
    goal: Goal,
    what: &'static str,
    limit: usize,
) -> Result<&'a mut Ramp, CrowdError> {
    let index = goals.iter().position(|(other, _)| other.joints == goal.joints).unwrap_or(goals.len());
    CrowdError::check_count(what, index + 1, limit)?;
    goals.resize(goals.len().max(index + 1), Default::default());
    goals[index].0 = goal;
    Ok(&mut goals[index].1)
}
