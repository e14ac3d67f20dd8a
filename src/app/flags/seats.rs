//! The flags that say where actors stay, and what they play there.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::DVec3;

use super::values;
use crate::app::misuse::misuse;
use crate::drive::Seats;
use crate::scene::{Model, Share};

#[derive(clap::Args, Clone)]
pub struct SeatFlags {
    /// Put an actor on each row of this table: x, y, z, and any of yaw, model, clip, start and colour
    #[arg(long, value_name = "FILE")]
    pub place: Option<PathBuf>,
    /// Move all those places, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "place")]
    place_offset: Option<DVec3>,
    /// Deal these clips out by weight, to be played in place
    #[arg(long, value_name = "CLIP:WEIGHT", value_delimiter = ',', value_parser = share)]
    pub play: Vec<Share>,
}

impl SeatFlags {
    /// With how messages name the table.
    pub fn load(&self) -> Result<Option<(String, Seats)>> {
        let Some(path) = &self.place else { return Ok(None) };
        let mut table = Seats::load(path)?;
        table.seats.iter_mut().for_each(|seat| seat.position += self.place_offset.unwrap_or_default());
        Ok(Some((format!("{path:?}"), table)))
    }

    /// Every clip of `--play` must be in some model, and every model must have one of them.
    pub fn check(&self, models: &[Model]) -> Result<()> {
        let find = |model: &Model, share: &Share| {
            model
                .character
                .find_clip(&share.clip)
                .with_context(|| format!("--play, for {}", model.label))
                .map_err(misuse)
        };
        for share in &self.play {
            models.iter().map(|model| find(model, share)).reduce(Result::or).transpose()?;
        }
        for model in models {
            self.play.iter().map(|share| find(model, share)).reduce(Result::or).transpose()?;
        }
        Ok(())
    }
}

/// A clip's name may have colons of its own, so only a number after the last one is a weight.
fn share(text: &str) -> Result<Share, String> {
    let weighed = text.rsplit_once(':').filter(|(_, weight)| weight.trim().parse::<f32>().is_ok());
    let (clip, weight) = weighed.unwrap_or((text, "1"));
    let weight = values::positive(weight.trim()).map_err(|_| "a weight must be above 0")?;
    Ok(Share { clip: clip.trim().to_owned(), weight })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_after_the_last_colon_is_a_weight() {
        let read = |text| share(text).map(|share| (share.clip, share.weight));
        assert_eq!(read("sit:8"), Ok(("sit".into(), 8.0)));
        assert_eq!(read(" rig:Walk"), Ok(("rig:Walk".into(), 1.0)));
        assert_eq!(read("rig:Walk: 0.5"), Ok(("rig:Walk".into(), 0.5)));
        assert!(read("sit:0").is_err() && read("sit:nan").is_err());
    }
}
