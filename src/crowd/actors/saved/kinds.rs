//! Describes kinds in a save, and finds them again in a crowd that may have added them otherwise.

use super::format;
use crate::crowd::actors::Actors;
use crate::crowd::handles::KindId;
use crate::crowd::limits::KINDS;
use crate::error::{CrowdError, LoadError};
use crate::graph::Mask;
use crate::graph::playback::saved::{Numbers, Renumbering};

/// What the numbers of a saved kind stand for in the crowd.
pub(super) struct Pairing<'a> {
    pub kind: KindId,
    pub playback: Numbers<'a>,
    pub materials: Renumbering<'a>,
    pub parts: Renumbering<'a>,
    pub morphs: Renumbering<'a>,
}

impl Actors {
    pub(super) fn describe_kind(&self, index: usize) -> format::Kind {
        let (kind, character) = (&self.kinds[index], &self.kinds[index].character);
        let [parameters, states] =
            self.animator.graph_names(index).map(|it| it.into_iter().map(str::to_owned).collect());
        format::Kind {
            name: character.name.clone(),
            vertices: character.meshes.iter().map(|mesh| mesh.positions.len() as u64).sum(),
            joints: character.skeleton.joints.iter().map(|it| it.name.clone()).collect(),
            clips: character.clips.iter().map(|it| it.name.clone()).collect(),
            parameters,
            states,
            materials: character.materials.iter().map(|it| it.name.clone()).collect(),
            parts: kind.mesh.parts.clone(),
            morphs: character.morphs.iter().map(|it| it.name.clone()).collect(),
            masks: kind.mask_weights.clone(),
        }
    }

    /// For each saved kind, the kind of its name that is most like it, and of equals the first that is left.
    /// An error only matters if the save has actors of that kind.
    pub(super) fn pair_kinds<'a>(&mut self, saved: &'a [format::Kind]) -> Vec<Result<Pairing<'a>, CrowdError>> {
        let mut left = Vec::from_iter(self.kinds.in_use().map(|(id, _)| (id, self.describe_kind(id.index as usize))));
        let mut found = vec![None; saved.len().min(KINDS)];
        let rules: [fn(&format::Kind, &format::Kind) -> bool; 4] = [
            |a, b| (a.vertices, &a.clips, &a.states, &a.parameters) == (b.vertices, &b.clips, &b.states, &b.parameters),
            |a, b| (a.vertices, &a.joints) == (b.vertices, &b.joints),
            |a, b| a.joints == b.joints,
            |_, _| true,
        ];
        for is_like in rules {
            for (saved, found) in saved.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
                let place = left.iter().position(|(_, kind)| kind.name == saved.name && is_like(kind, saved));
                *found = place.map(|place| left.remove(place));
            }
        }
        let pair = |(saved, found): (&'a format::Kind, Option<_>)| {
            let (kind, present) = found.ok_or_else(|| LoadError::NoKind { character: saved.name.clone() })?;
            self.pair(saved, kind, &present)
        };
        saved.iter().zip(found).map(pair).collect()
    }

    fn pair<'a>(
        &mut self,
        saved: &'a format::Kind,
        kind: KindId,
        present: &format::Kind,
    ) -> Result<Pairing<'a>, CrowdError> {
        if saved.joints != present.joints {
            return Err(LoadError::Changed { what: "joints", character: saved.name.clone() }.into());
        }
        let renumber = |what, names: fn(&format::Kind) -> &Vec<String>| {
            Renumbering::new(what, &saved.name, names(saved), names(present).iter().map(String::as_str))
        };
        let mut masks = Vec::new();
        for (weights, index) in saved.masks.iter().zip(0..) {
            let weights = Mask::weights(weights.clone()).resolve(&self.kinds[kind.index as usize].character)?;
            let is_in_place = present.masks.get(index as usize) == Some(&weights);
            masks.push(if is_in_place { index + 1 } else { self.kinds.add_mask(kind.index as usize, &weights) });
        }
        Ok(Pairing {
            kind,
            playback: Numbers {
                clips: renumber("clip", |kind| &kind.clips),
                parameters: renumber("parameter", |kind| &kind.parameters),
                states: renumber("state", |kind| &kind.states),
                masks,
            },
            materials: renumber("material", |kind| &kind.materials),
            parts: renumber("part", |kind| &kind.parts),
            morphs: renumber("morph", |kind| &kind.morphs),
        })
    }
}
