//! The flags that make a figure of a replay.

use super::import::INPUTS;
use super::values;
use crate::app::misuse::require;
use crate::scene::{Colouring, LightOptions, Ramp, ReplayOptions, Set, Shot, Sun};

const LONGEST_TITLE: usize = 200;

#[derive(clap::Args)]
pub struct FigureFlags {
    /// What people's colours say: clothes, speed, id, density, or a column. Put column: before one that has such a name
    #[arg(long, alias = "color", value_name = "WHAT", default_value = "clothes", value_parser = colour)]
    pub colour: (Colouring, Option<String>),
    /// The numbers at the ends of the ramp [default: those that suit the files]
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    range: Option<[f32; 2]>,
    /// The speed at the end of the ramp, in metres a second [default: 1.6]
    #[arg(long, value_name = "SPEED", value_parser = values::positive, conflicts_with = "range")]
    top_speed: Option<f32>,
    /// The colours for numbers [default: red-blue for speed, and else viridis]
    #[arg(long, value_enum)]
    ramp: Option<Ramp>,
    /// Draw the way that each has come in this time
    #[arg(long, value_name = "SECONDS", value_parser = values::positive)]
    trails: Option<f32>,
    /// Colour the floor by the mean density of the whole run
    #[arg(long)]
    heat_map: bool,
    /// The people a square metre at the end of that ramp [default: the most, rounded up]
    #[arg(long, value_name = "DENSITY", value_parser = values::positive, requires = "heat_map")]
    heat_top: Option<f32>,
    /// Of --walls, up to 100 [default: 1]
    #[arg(long, value_name = "METRES", value_parser = values::positive)]
    wall_height: Option<f32>,
    /// Goes at the top left
    #[arg(long, value_name = "TEXT", value_parser = title, conflicts_with = "no_captions")]
    pub title: Option<String>,
    /// Leave out the clock, the head count, the legends and the scale bar
    #[arg(long)]
    no_captions: bool,
}

impl FigureFlags {
    pub fn options(&self) -> anyhow::Result<ReplayOptions> {
        let mut options = ReplayOptions::default();
        (options.colouring, options.column) = self.colour.clone();
        require!(
            self.range.is_none() || !matches!(options.colouring, Colouring::Clothes | Colouring::Id),
            "--range is given for colours that are no numbers\n  Give --colour speed, density or a column."
        );
        require!(self.wall_height.is_none_or(|it| it <= 100.0), "--wall-height is over 100 m\n  Give it in metres.");
        (options.range, options.top_speed, options.ramp) = (self.range, self.top_speed, self.ramp);
        (options.trails, options.wall_height) =
            (self.trails.map(|it| f64::from(it).min(values::LATEST)), self.wall_height);
        (options.heat_map, options.heat_top) = (self.heat_map, self.heat_top);
        Ok(options)
    }

    /// It may be empty. `None` if there are no captions.
    pub fn title(&self) -> Option<&str> {
        (!self.no_captions).then(|| self.title.as_deref().unwrap_or_default())
    }
}

/// Of a replay. On a plan the sun is high, since long shadows would pass for walls.
pub fn light(light: LightOptions, shot: &Shot, set: Option<&Set>) -> LightOptions {
    let is_plan = matches!(shot, Shot::Top) && light.environment.is_none() && set.is_none();
    INPUTS.add(light.environment.as_slice());
    LightOptions { sun: light.sun.or(is_plan.then_some(Sun([48.0, 80.0]))), ..light }
}

fn colour(text: &str) -> Result<(Colouring, Option<String>), String> {
    Ok(match text.strip_prefix("column:").ok_or(text) {
        Err("clothes") => (Colouring::Clothes, None),
        Err("speed") => (Colouring::Speed, None),
        Err("id") => (Colouring::Id, None),
        Err("density") => (Colouring::Density, None),
        Ok("") | Err("") => return Err("it must be clothes, speed, id, density or a column's name".into()),
        Ok(name) | Err(name) => (Colouring::Column, Some(title(name)?)),
    })
}

fn range(text: &str) -> Result<[f32; 2], String> {
    let ends = text.split_once(',').and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    ends.filter(|[low, high]: &[f32; 2]| (high - low).is_normal())
        .ok_or_else(|| "it must be two numbers that differ, such as 0,5".into())
}

fn title(text: &str) -> Result<String, String> {
    let fits = text.chars().count() <= LONGEST_TITLE;
    fits.then(|| text.to_owned()).ok_or_else(|| format!("it must have at most {LONGEST_TITLE} characters"))
}
