//! What only drawing reads of the actors: their own colours, the parts that they hide, and the caller's floats.
//! `shaders/draw/dress.wgsl` reads them.

use glam::{U8Vec4, Vec3, Vec4};

use super::pool::Pool;
use super::tracked::Tracked;
use crate::crowd::limits::{COLOUR_ZONES, DYES};
use crate::error::CrowdError;
use crate::pose::quad::Quad;

// The words of an actor's block: its tint, a colour for each zone, and a bit for each hidden part. A zero is unset.
pub(crate) const TINT: usize = 0;
pub(crate) const ZONES: usize = 1;
pub(crate) const HIDDEN: usize = ZONES + COLOUR_ZONES;

// The top byte of the tint's word is 255, or else one of these treatments. Each from the last on is a dye.
pub(crate) const PAINT: u8 = 1;
#[cfg(any(feature = "scene", test))]
pub(crate) const HOLDOUT: u8 = 2;
pub(crate) const FIRST_DYE: u8 = 3;

/// How an actor looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub tint: Option<Vec3>,
    pub paint: Option<Vec3>,
    pub dye: Option<u8>,
    /// Each with its material.
    pub colours: Vec<(u32, Vec3)>,
}

/// As many as a texture holds on any device that can run a crowd.
const MOST_QUADS: u64 = 4096 * 4096;

pub(crate) struct Appearances {
    /// A word for each slot, up to the last that has had a block: its address, or 0.
    pub addresses: Tracked<Quad>,
    pub blocks: Pool,
    /// For each slot, up to the last that has had any.
    pub custom: Tracked<Quad>,
    /// How many actors have a block.
    pub dressed: usize,
}

impl Appearances {
    pub fn new() -> Self {
        let blocks = Pool::new("actors' colours", MOST_QUADS * size_of::<Quad>() as u64);
        Self { addresses: Tracked::default(), blocks, custom: Tracked::default(), dressed: 0 }
    }

    /// Empty if nothing in it is set.
    pub fn words(&self, slot: u32) -> &[u32] {
        self.blocks.block(self.addresses.word(slot)).as_flattened()
    }

    pub fn look(&self, slot: u32) -> Look {
        let words = self.words(slot);
        let colour = |word: usize| unpack_colour(*words.get(word)?);
        let treatment = words.get(TINT).map_or(u8::MAX, |word| word.to_be_bytes()[0]);
        Look {
            tint: colour(TINT).filter(|_| treatment == u8::MAX),
            paint: colour(TINT).filter(|_| treatment == PAINT),
            dye: treatment.checked_sub(FIRST_DYE).filter(|&dye| dye < DYES),
            colours: (0..COLOUR_ZONES).filter_map(|zone| Some((zone as u32, colour(ZONES + zone)?))).collect(),
        }
    }

    pub fn hides(&self, slot: u32, part: usize) -> bool {
        self.words(slot).get(HIDDEN + part / 32).is_some_and(|word| word & 1 << (part % 32) != 0)
    }

    /// Edits the block of an actor whose character has some parts. It is kept only while anything in it is set.
    pub fn edit(&mut self, slot: u32, parts: usize, edit: impl FnOnce(&mut [u32])) -> Result<(), CrowdError> {
        let old = self.addresses.word(slot);
        let mut block = smallvec::SmallVec::<[Quad; 4]>::from(self.blocks.block(old));
        block.resize((HIDDEN + parts.div_ceil(32)).div_ceil(4), [0; 4]);
        edit(block.as_flattened_mut());
        let is_set = block.as_flattened().iter().any(|&word| word != 0);
        let new = self.blocks.replace(old, if is_set { &block } else { &[] })?;
        self.readdress(slot, old, new);
        Ok(())
    }

    fn readdress(&mut self, slot: u32, old: u32, new: u32) {
        if new != old {
            self.addresses.set_word(slot, new);
            self.dressed = self.dressed + usize::from(new != 0) - usize::from(old != 0);
        }
    }

    pub fn custom_of(&self, slot: u32) -> Vec4 {
        bytemuck::cast(self.custom.get(slot as usize).copied().unwrap_or_default())
    }

    pub fn set_custom(&mut self, slot: u32, floats: Vec4) {
        if floats != self.custom_of(slot) {
            *self.custom.edit(slot) = bytemuck::cast(floats);
        }
    }

    pub fn clear(&mut self, slot: u32) {
        let old = self.addresses.word(slot);
        self.blocks.free(old);
        self.readdress(slot, old, 0);
        self.set_custom(slot, Vec4::ZERO);
    }
}

/// The square roots in 8 bits each, which spends the bits about as sRGB does, and a top byte that says it is set.
pub(crate) fn pack_colour(colour: Option<Vec3>) -> Result<u32, CrowdError> {
    let Some(colour) = colour else { return Ok(0) };
    CrowdError::check(colour.cmpge(Vec3::ZERO).all() && colour.cmple(Vec3::ONE).all(), "a colour", "from 0 to 1")?;
    Ok(u32::from_le_bytes((colour.extend(1.0).sqrt() * 255.0).round().as_u8vec4().to_array()))
}

fn unpack_colour(word: u32) -> Option<Vec3> {
    (word != 0).then(|| (U8Vec4::from(word.to_le_bytes()).truncate().as_vec3() / 255.0).powf(2.0))
}
