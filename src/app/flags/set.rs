//! The flags that put a building around the actors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use glam::DVec3;

use super::import::Import;
use super::values;
use crate::Placement;
use crate::app::misuse::require;
use crate::scene::Set;

#[derive(Args, Clone, Default)]
pub struct SetFlags {
    /// A model to draw around the actors, at rest. Unless they are placed, they wander over it
    #[arg(long, value_name = "MODEL")]
    pub set: Option<PathBuf>,
    /// Where its origin goes, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "set")]
    set_offset: Option<DVec3>,
    /// Turn it about the vertical
    #[arg(long, value_name = "DEGREES", value_parser = values::finite, allow_negative_numbers = true, requires = "set")]
    set_yaw: Option<f64>,
    /// Metres in one of its units [default: 1]
    #[arg(long, value_name = "X", value_parser = values::positive, requires = "set")]
    set_scale: Option<f32>,
    /// Cut away all of it above this height, to see inside
    #[arg(long, value_name = "METRES", value_parser = values::finite, allow_negative_numbers = true)]
    set_cut: Option<f64>,
}

impl SetFlags {
    /// With the set of a scene file, if that has one. This needs no GPU.
    pub fn load(&self, named: Option<&Path>, import: &Import) -> Result<Option<Set>> {
        let path = self.set.as_deref().or(named);
        require!(
            path.is_some() || self.set_cut.is_none(),
            "--set-cut is given with no set\n  To cut one, --set is required."
        );
        let Some(path) = path else { return Ok(None) };
        let placement =
            Placement::at(self.set_offset.unwrap_or_default()).yaw(values::radians(self.set_yaw.unwrap_or_default()));
        let placement = placement.scale(self.set_scale.unwrap_or(1.0));
        let (model, fixtures) = import.load_set(path)?;
        Ok(Some(Set::of(format!("{path:?}"), model, placement, self.set_cut)?.lit_by(fixtures)))
    }
}
