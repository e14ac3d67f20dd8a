//! Telling an actor how to look: its colours, its parts, and whether it shows at all.

use glam::{Vec3, Vec4};

use super::Actors;
use super::actor_mut::ActorMut;
use super::appearances::{FIRST_DYE, HIDDEN, PAINT, TINT, ZONES, pack_colour};
use crate::crowd::handles::{MaterialId, Named, PartId};
use crate::crowd::limits::{COLOUR_ZONES, DYES};
use crate::error::CrowdError;

impl ActorMut<'_> {
    /// Multiplies all its colours by a linear one, from 0 to 1.
    ///
    /// An actor has one tint, paint or dye at a time, and `None` takes any of them off.
    pub fn set_tint(&mut self, tint: Option<Vec3>) -> Result<&mut Self, CrowdError> {
        let tint = pack_colour(tint)?;
        self.dress(|words| words[TINT] = tint)
    }

    /// Covers all its colours and textures with a linear colour, from 0 to 1, in the place of any tint or dye.
    pub fn set_paint(&mut self, paint: Option<Vec3>) -> Result<&mut Self, CrowdError> {
        self.treat(paint, PAINT)
    }

    /// Gives its clothes another hue and shade, by a number under [`DYES`], in the place of any tint or paint.
    ///
    /// Every colour that could be human skin stays, and so most hair and leather do.
    pub fn set_dye(&mut self, dye: Option<u8>) -> Result<&mut Self, CrowdError> {
        CrowdError::check(dye.is_none_or(|dye| dye < DYES), "a dye", "under 48")?;
        self.treat(dye.map(|_| Vec3::ONE), FIRST_DYE + dye.unwrap_or(0))
    }

    /// Has it drawn with an alpha of 0, in the place of any tint.
    #[cfg(feature = "scene")]
    pub(crate) fn hold_out(&mut self) -> Result<&mut Self, CrowdError> {
        self.treat(Some(Vec3::ONE), super::appearances::HOLDOUT)
    }

    fn treat(&mut self, colour: Option<Vec3>, treatment: u8) -> Result<&mut Self, CrowdError> {
        let word = pack_colour(colour)? & (u32::from(treatment) << 24 | 0xff_ffff);
        self.dress(|words| words[TINT] = word)
    }

    /// Replaces the base colour of one of its character's first 8 materials with a linear one, from 0 to 1.
    /// `None` restores it. The material is a [handle](crate::Crowd::material) or a name.
    pub fn set_colour<'n>(
        &mut self,
        material: impl Into<Named<'n, MaterialId>>,
        colour: Option<Vec3>,
    ) -> Result<&mut Self, CrowdError> {
        let (colour, material) = (pack_colour(colour)?, self.actors.kind_of(self.slot).material(material.into())?);
        let zones = (0..COLOUR_ZONES).filter(|zone| material.zones & 1 << zone != 0);
        self.dress(|words| zones.for_each(|zone| words[ZONES + zone] = colour))
    }

    /// Shows or hides a part: the meshes of one name. The part is a [handle](crate::Crowd::part) or that name.
    pub fn show<'n>(&mut self, part: impl Into<Named<'n, PartId>>, shown: bool) -> Result<&mut Self, CrowdError> {
        let part = self.actors.kind_of(self.slot).part(part.into())?.index as usize;
        let (word, bit) = (HIDDEN + part / 32, 1 << (part % 32));
        self.dress(|words| words[word] = if shown { words[word] & !bit } else { words[word] | bit })?;
        let (props, table) = (&self.actors.kind_of(self.slot).mesh.props, &self.actors.table);
        let hides_body = (0..props.len()).any(|part| !props[part] && table.appearances.hides(self.slot, part)).into();
        if table.records[self.slot as usize].hides_body != hides_body {
            self.actors.table.records.edit(self.slot).hides_body = hides_body;
        }
        Ok(self)
    }

    /// Gives it four floats, which [your own shader](crate::skinning::wgsl) reads with `throng_custom`. They start at 0.
    pub fn set_custom(&mut self, floats: impl Into<Vec4>) -> Result<&mut Self, CrowdError> {
        let floats = floats.into();
        CrowdError::check(floats.is_finite(), "an actor's custom floats", "finite")?;
        self.actors.table.appearances.set_custom(self.slot, floats);
        Ok(self)
    }

    /// Hides it with all that it carries, or shows it again. Its clips and its placement go on meanwhile.
    ///
    /// A hidden actor isn't culled, posed, drawn, picked or read back, and has no palette.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        if std::mem::replace(&mut self.actors.table.states[self.slot as usize].hidden, !visible) == visible {
            self.actors.classify_with_riders(self.slot);
            self.actors.note_move(self.slot);
        }
        self
    }

    pub(super) fn dress(&mut self, edit: impl FnOnce(&mut [u32])) -> Result<&mut Self, CrowdError> {
        let parts = self.actors.kind_of(self.slot).mesh.parts.len();
        self.actors.table.appearances.edit(self.slot, parts, edit)?;
        Ok(self)
    }
}

impl Actors {
    fn classify_with_riders(&mut self, slot: u32) {
        self.table.classify(slot);
        self.riders_of(slot).to_vec().into_iter().for_each(|rider| self.classify_with_riders(rider));
    }
}
