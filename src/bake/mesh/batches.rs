//! Gathers a character's triangles into as few draw calls as each sort of pass allows.
//!
//! A call is a multi-draw, with a command for each level of detail. A vertex knows its own level and material, so the
//! commands share their bindings.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::asset::Material;
use crate::bake::levels::LEVELS;

/// After a kind's draw list for each level, there is one for the full mesh seen from outside.
pub(crate) const OUTSIDE: usize = LEVELS;
/// Then come those of the far field. Its actors are drawn as splats, or by a caller's own shader as meshes, so it has a list
/// for each of the coarsest levels.
pub(crate) const SPLATS: usize = OUTSIDE + 1;
pub(crate) const FAR_LEVELS: usize = 3;
/// The last has the actors that are one speck, or the coarsest mesh.
pub(crate) const SPECKS: usize = SPLATS + FAR_LEVELS;
pub(crate) const KIND_LISTS: usize = SPECKS + 1;

/// Whose draw lists a batch is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lists {
    Levels,
    /// The actors whose full mesh is seen from outside.
    Outside,
    /// Those of the far field, for a kind with this many levels.
    Far(usize),
}

impl Lists {
    /// Among its kind's.
    pub fn of_level(self, level: usize) -> usize {
        match self {
            Self::Levels => level,
            Self::Outside => OUTSIDE + level,
            Self::Far(levels) => SPECKS + level - levels,
        }
    }
}

/// What a pass must tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Every material, for a caller's own shader.
    Material,
    /// Materials that differ in more than their base colour.
    Shading,
    /// Those, and also the materials of triangles that have no colours of their own, so that their batches are plain.
    Plainness,
    /// Materials that differ in their holes or their sides.
    Depth,
}

/// Which of a level's triangles lie together in the index buffer. Their order there is this one's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    /// The shading class if it has holes, and whether it is double-sided.
    depth: (Option<usize>, bool),
    /// The first material that is shaded alike.
    shading: usize,
    solid: bool,
    material: usize,
}

impl Class {
    /// For each material's triangles that aren't solid.
    pub fn of_each(materials: &[Material]) -> Vec<Self> {
        let without_colour =
            |it: &Material| Material { name: String::new(), base_colour: glam::Vec4::ONE, ..it.clone() };
        let uncoloured: Vec<Material> = materials.iter().map(without_colour).collect();
        let class = |(material, own): (usize, &Material)| {
            let shading = uncoloured.iter().position(|other| other == own).unwrap_or(material);
            Self { depth: (own.has_holes().then_some(shading), own.double_sided), shading, solid: false, material }
        };
        uncoloured.iter().enumerate().map(class).collect()
    }

    pub fn solid(self) -> Self {
        Self { solid: true, ..self }
    }
}

/// Some triangles of one class and level.
pub(super) struct Stretch {
    pub class: Class,
    pub level: usize,
    /// See [`Batch::averaged`].
    pub averaged: bool,
    /// Whether a vertex has a colour of its own.
    pub coloured: bool,
    pub indices: Range<u32>,
}

/// The triangles of one indirect command.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Run {
    /// Among its kind's draw lists.
    pub lists: Range<usize>,
    pub indices: Range<u32>,
}

/// The triangles of one draw call.
pub(crate) struct Batch {
    pub purposes: Vec<Purpose>,
    pub lists: Lists,
    /// Whether its material is double-sided, and yet none of its back faces can be seen.
    pub solid: bool,
    /// Whether it is of painted levels, whose UVs suit only the base colour, and its material has other maps.
    pub averaged: bool,
    /// One that stands for all that it has.
    pub material: usize,
    /// Whether all its vertices have that material's colour.
    pub plain: bool,
    /// In order of level.
    pub runs: Range<usize>,
    /// How many of those are of the full mesh.
    pub full_runs: usize,
}

#[derive(Default)]
pub(crate) struct Draws {
    pub batches: Vec<Batch>,
    pub runs: Vec<Run>,
}

impl Draws {
    /// The stretches are in the order of their indices. A kind that has splats gives its number of levels.
    pub(super) fn new(stretches: &[Stretch], far: Option<usize>) -> Self {
        let (mut draws, has_solids) = (Self::default(), stretches.iter().any(|stretch| stretch.class.solid));
        let mut known = BTreeMap::new();
        for purpose in [Purpose::Material, Purpose::Shading, Purpose::Plainness, Purpose::Depth] {
            let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
            for (index, stretch) in stretches.iter().enumerate() {
                let Class { depth, shading, solid, material } = stretch.class;
                let (alike, averaged, solid) = match purpose {
                    Purpose::Material => ((material, false), stretch.averaged, false),
                    Purpose::Plainness if !stretch.coloured => ((material, true), stretch.averaged, solid),
                    Purpose::Shading | Purpose::Plainness => ((shading, false), stretch.averaged, solid),
                    Purpose::Depth => ((0, false), false, solid),
                };
                groups.entry((depth, alike, Lists::Levels, averaged, false)).or_default().push(index);
                if has_solids && stretch.level == 0 {
                    groups.entry((depth, alike, Lists::Outside, false, solid)).or_default().push(index);
                }
                if let Some(levels) = far.filter(|&it| purpose == Purpose::Material && stretch.level + FAR_LEVELS >= it)
                {
                    groups.entry((depth, alike, Lists::Far(levels), averaged, false)).or_default().push(index);
                }
            }
            for ((.., lists, averaged, solid), members) in groups {
                let own: Vec<&Stretch> = members.iter().map(|&index| &stretches[index]).collect();
                let batch = known.entry((lists, averaged, solid, members));
                let batch = *batch.or_insert_with(|| draws.add(&own, lists, [averaged, solid]));
                draws.batches[batch].purposes.push(purpose);
            }
        }
        draws
    }

    /// Gives the new batch's index.
    fn add(&mut self, stretches: &[&Stretch], lists: Lists, [averaged, solid]: [bool; 2]) -> usize {
        let (first, material, mut full_runs) = (self.runs.len(), stretches[0].class.material, 0);
        for joined in stretches.chunk_by(|a, b| a.level == b.level && a.indices.end == b.indices.start) {
            let (level, indices) = (joined[0].level, joined[0].indices.start..joined[joined.len() - 1].indices.end);
            let list = lists.of_level(level);
            self.runs.push(Run { lists: list..list + 1 + usize::from(list + 1 == SPECKS), indices });
            full_runs += usize::from(level == 0);
        }
        let plain = stretches.iter().all(|stretch| !stretch.coloured && stretch.class.material == material);
        let (purposes, runs) = (Vec::new(), first..self.runs.len());
        self.batches.push(Batch { purposes, lists, solid, averaged, material, plain, runs, full_runs });
        self.batches.len() - 1
    }
}
