//! A character as a few ellipsoids on its bones, which `shaders/far/splat.wgsl` draws where a mesh's triangles would be
//! smaller than pixels. `bake/levels/splatting` fits them.

pub(crate) mod ellipse;
pub(crate) mod speck;

use std::collections::HashSet;

use bytemuck::{Pod, Zeroable};

use crate::asset::{Bounds, Character, Mesh};
use crate::pose::affine::Affine;
use crate::pose::quad::{Quad, append};
use crate::pose::rig::Rig;

/// A splat's swatches lie in this many bands along its Y, in each of the four quadrants around that. More would only
/// flicker. A speck has all of a body's colours to show, and more bands.
pub(crate) const BANDS: usize = 4;
pub(crate) const SPECK_BANDS: usize = 16;
pub(crate) const SWATCHES: usize = 4 * SPECK_BANDS;
/// The most splats for a body, and for one prop.
pub(super) const BODY_SPLATS: usize = 16;
pub(super) const PROP_SPLATS: usize = 3;
/// A character with more has none: they all count as its body.
const MOST_PROPS: usize = 16;
/// In the place of a prop's part.
pub(crate) const BODY: u32 = u32::MAX;

// A swatch's finish has 3 bits of roughness, in sixths unless it is matte, and above them what its surface does with light.
pub(crate) const MATTE: u8 = 7;
pub(crate) const METAL: u8 = 8;
pub(crate) const GLOWING: u8 = 16;
pub(crate) const UNLIT_SWATCH: u8 = 24;

/// The look of one patch of a splat. Colours are square roots.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Swatch {
    /// What its textures and its vertices' colours multiply the base colour by.
    pub tint: [u8; 3],
    pub finish: u8,
    pub base_colour: [u8; 3],
    /// Up to 255.
    pub material: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Splat {
    /// From the unit sphere to its binding's bind space.
    pub shape: Affine,
    pub binding: u32,
    /// That of its prop, or [`BODY`].
    pub part: u32,
    pub padding: [u32; 2],
    pub swatches: [Swatch; SWATCHES],
}

/// How a body differs from an ellipsoid of its area. A speck is drawn with these differences, and all zeros are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Likeness {
    /// It reaches further along its Y by this share, and is thinner to match.
    pub stretch: f32,
    /// Its normals lean towards the eye by this much along its Y, and by this much directly.
    pub tilt: f32,
    pub facing: f32,
    /// From straight above, it covers more than its speck or its splats by this share.
    pub girth: f32,
    /// From there, its normals don't lean, and are those of a speck that is shorter by this share.
    pub roundness: f32,
}

impl Likeness {
    /// No field's size is greater.
    pub const MOST: f32 = 0.75;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Splats {
    /// As a level's.
    pub error: f32,
    /// The body's, then the props', and last the speck. Its shape only has the axes that its swatches lie along.
    pub all: Vec<Splat>,
    /// The speck's swatches from above. Their bands are rings of equal area, from its outline to its middle.
    pub crown: [Swatch; SWATCHES],
    pub likeness: Likeness,
}

impl Splats {
    pub fn body(&self) -> &[Splat] {
        &self.all[..self.all[..self.all.len() - 1].partition_point(|splat| splat.part == BODY)]
    }

    /// Whether a file's can be drawn as a character's.
    pub(super) fn suit(&self, character: &Character) -> bool {
        let props = props(character);
        let is_sound = |splat: &Splat| {
            let is_part = splat.part == BODY || props.get(splat.part as usize) == Some(&true);
            is_part
                && (splat.binding as usize) < character.bindings.len()
                && glam::Affine3A::from(splat.shape).is_finite()
        };
        let is_few = (2..=BODY_SPLATS + MOST_PROPS * PROP_SPLATS + 1).contains(&self.all.len());
        let is_mild = bytemuck::cast::<_, [f32; 5]>(self.likeness).iter().all(|it| it.abs() <= Likeness::MOST);
        is_few && is_mild && self.error.is_normal() && self.all.iter().all(is_sound) && !self.body().is_empty()
    }

    /// Adds them to a mesh's annex. Gives the addresses of the first, of the first prop's, and of the speck, which its crown follows.
    pub(super) fn pack(&self, rig: &Rig, annex: &mut Vec<Quad>) -> [u32; 3] {
        let on_entry = |splat: &Splat| Splat { binding: rig.binding_entries[splat.binding as usize], ..*splat };
        let first = append(annex, &Vec::from_iter(self.all.iter().map(on_entry)));
        append(annex, &self.crown);
        [0, self.body().len(), self.all.len() - 1].map(|index| first + index as u32 * SPLAT_QUADS)
    }
}

pub(crate) const SPLAT_QUADS: u32 = (size_of::<Splat>() / size_of::<Quad>()) as u32;

/// For each part: whether it hangs from a node of its own, as a weapon does. Such a prop has splats and coarser meshes to
/// itself, so an actor can hide it. What encloses some of the body, as a helmet does, is no prop: the body would show through it.
pub(crate) fn props(character: &Character) -> Vec<bool> {
    let hangs = |mesh: &Mesh| {
        let node = mesh.influences.first().map_or(0, |first| usize::from(first.bindings[0]));
        let is_rigid = mesh.used_bindings().all(|binding| binding == node);
        is_rigid && character.bindings.get(node).is_some_and(|it| !character.skeleton.joints[it.joint].is_bone)
    };
    let body = HashSet::<_>::from_iter(character.meshes.iter().filter(|it| !hangs(it)).map(|it| &it.name));
    let parts = character.parts();
    if body.is_empty() || !(1..=MOST_PROPS).contains(&(parts.len() - body.len())) {
        return vec![false; parts.len()];
    }
    let palette = character.palette(&character.skeleton.placed_at_rest());
    let morphs = character.rest_morphs();
    let at_rest = |keeps: &dyn Fn(&String) -> bool| -> Vec<_> {
        character.meshes.iter().filter(|it| keeps(&it.name)).flat_map(|it| it.skinned(&palette, &morphs)).collect()
    };
    let skin = at_rest(&|name| body.contains(name));
    // A robot of rigid pieces may have nothing skinned but its hands.
    let is_most = 2 * skin.len() > character.meshes.iter().map(|mesh| mesh.positions.len()).sum();
    let is_clear = |Bounds { min, max }| {
        skin.iter().filter(|it| it.cmpge(min).all() && it.cmple(max).all()).count() < skin.len() / 8
    };
    parts
        .into_iter()
        .map(|part| is_most && !body.contains(part) && Bounds::around(at_rest(&|it| it == part)).is_some_and(is_clear))
        .collect()
}
