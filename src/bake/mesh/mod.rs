//! A character's meshes as the vertex stage reads them: one array of vertices and one of indices for all levels of detail.

pub(crate) mod batches;
mod packer;
mod solids;
pub(crate) mod vertex;

use self::batches::Draws;
pub(crate) use self::batches::{Batch, KIND_LISTS, Lists, OUTSIDE, Purpose, Run, SPECKS, SPLATS};
use self::packer::Packer;
pub(crate) use self::vertex::Vertex;
use self::vertex::{Grid, IS_LONG};
use super::levels::StandIns;
use super::splats::{self, Splats};
use crate::asset::{Character, InvalidCharacter, Material, Texture};
use crate::pose::quad::Quad;
use crate::pose::rig::Rig;

/// One level of detail.
pub(crate) struct Detail {
    /// In model space.
    pub error: f32,
    pub triangles: u64,
}

pub(crate) struct PackedMesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The pieces, the long vertices' records, and the splats.
    pub annex: Vec<Quad>,
    pub grid: Grid,
    /// Of the full meshes, which come first.
    pub vertex_count: usize,
    /// In the records of those that are long.
    pub record_bytes: usize,
    /// The full one comes first.
    pub levels: Vec<Detail>,
    /// Four bits for each of those: its [lean](super::levels::Level::lean).
    pub leans: u32,
    pub draws: Draws,
    /// The meshes' names, each once.
    pub parts: Vec<String>,
    /// For each part: whether it is a prop, which an actor can hide and still be drawn as splats.
    pub props: Vec<bool>,
    pub splats: Option<Splats>,
    /// In the annex: the first splat, the first of a prop, and the speck.
    pub splat_addresses: [u32; 3],
    /// Whether any vertex is long.
    pub long: bool,
    /// With these, drawing needs nothing of the character.
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
}

impl PackedMesh {
    pub fn new(character: &Character, rig: &Rig, stand_ins: &StandIns) -> Result<Self, InvalidCharacter> {
        let StandIns { levels: coarser, splats } = stand_ins;
        let coarse = coarser.iter().map(|level| (level.error, level.painted, &level.meshes));
        let all: Vec<_> = [(0.0, false, &character.meshes)].into_iter().chain(coarse).collect();
        let mut packer = Packer::new(character, rig, all.iter().flat_map(|(.., meshes)| *meshes));
        let (mut levels, pieces, mut record_bytes) = (Vec::new(), packer.annex.len(), 0);
        for (level, (error, painted, meshes)) in all.into_iter().enumerate() {
            packer.add_level(level, painted, meshes)?;
            if level == 0 {
                record_bytes = size_of_val(&packer.annex[pieces..]);
            }
            levels.push(Detail { error, triangles: meshes.iter().map(|mesh| mesh.indices.len() as u64 / 3).sum() });
        }
        let Packer { grid, vertices, mut annex, indices, stretches, .. } = packer;
        let splat_addresses = splats.as_ref().map_or([0; 3], |splats| splats.pack(rig, &mut annex));
        let vertex_count = character.meshes.iter().map(|mesh| mesh.positions.len()).sum();
        let draws = Draws::new(&stretches, splats.as_ref().map(|_| levels.len()));
        let long = vertices.iter().any(|vertex| vertex.bearing & IS_LONG != 0);
        let (materials, textures) = (character.materials.clone(), character.textures.clone());
        Ok(Self {
            vertices,
            indices,
            annex,
            grid,
            vertex_count,
            record_bytes,
            levels,
            leans: coarser.iter().rfold(0, |leans, level| (leans | u32::from(level.lean)) << 4),
            draws,
            parts: character.parts().into_iter().cloned().collect(),
            props: splats::props(character),
            splats: splats.clone(),
            splat_addresses,
            long,
            materials,
            textures,
        })
    }
}
