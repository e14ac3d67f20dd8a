//! What a replay shows, beside its people.

use super::colour::{Colouring, Ramp};
use crate::drive::Seats;
use crate::scene::light::LightOptions;
use crate::scene::set::Set;

/// Start from `default()`, and set what you need.
#[derive(Default)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// What people's colours say at first.
    pub colouring: Colouring,
    /// How a legend names the column that was [chosen](crate::drive::Columns::with_value), if one was.
    pub column: Option<String>,
    /// The numbers at the ends of that colouring's ramp. With none, they suit the files.
    pub range: Option<[f32; 2]>,
    /// The end of the ramp for speeds, unless the range gives it. With none, 1.6 m/s.
    pub top_speed: Option<f32>,
    /// With none, red to blue for speed, and otherwise viridis.
    pub ramp: Option<Ramp>,
    /// Of the files' [walls](crate::drive::Trajectories::set_walls), in metres. With none, 1.
    pub wall_height: Option<f32>,
    /// For how many seconds people leave a trail.
    pub trails: Option<f64>,
    /// Whether the floor shows the mean density of the whole run.
    pub heat_map: bool,
    /// The end of its ramp. With none, the highest density, rounded up.
    pub heat_top: Option<f32>,
    /// Those who sit by, with how messages name the table.
    pub seats: Option<(String, Seats)>,
    /// With none, each storey gets a floor of its own.
    pub set: Option<Set>,
    /// The sun, the sky and the ground.
    pub light: LightOptions,
}
