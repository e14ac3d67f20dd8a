//! Why a floor can't be walked, or a walker can't be added.

use crate::error::CrowdError;

/// A call to a navigation or a simulation was refused, and changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// Some well-known text can't be read, for this reason.
    #[error("{0}")]
    Text(String),
    /// The floor is so many metres across and high.
    #[error(
        "it is {0:.0} by {1:.0} m and {2:.0} m high, and people can walk at most 2 km² and 300 m of height\n  Crop it, and check that it is in metres."
    )]
    TooLarge(f64, f64, f64),
    /// Its walls or its triangles cross too many of the grid's cells.
    #[error("it has too much detail for its size\n  Simplify it, or leave out what nobody walks near.")]
    TooDetailed,
    /// Nothing is level, wide and high enough.
    #[error("it has no floor that anybody can stand on\n  Check that it is in metres, with Y up.")]
    NoFloor,
    /// An area has no floor at its height. There are floors at these.
    #[error("it has no walkable floor at a height of {0:.2} m\n  {hint}", hint = remedy(.1))]
    OffFloor(f64, Vec<f32>),
    /// A point, on the plan, has no floor, or is in a wall.
    #[error("nobody can stand at ({0:.2}, {1:.2})\n  Move it onto the floor, and at least 0.2 m from any wall.")]
    NoFooting(f64, f64),
    /// A queue's line crosses a wall after this point on the plan.
    #[error("its line goes through a wall, after ({0:.2}, {1:.2})\n  Lead it around, at least 0.2 m from any wall.")]
    Walled(f64, f64),
    /// No route leads to a goal, for a grid with cells of this many metres.
    #[error("no route leads there\n  {}", way(*.0))]
    Unreachable(f32),
    /// An area holds about so many people, and is asked to hold so many.
    #[error("it has room for about {0} people, and not {1}\n  Make it larger, or have fewer there at once.")]
    Crowded(usize, usize),
    /// A handle is from other routes, or what it stands for is gone.
    #[error("the {0} is gone, or belongs to another simulation")]
    Stale(&'static str),
    /// A number is out of its range, or the device has no room.
    #[error(transparent)]
    Refused(#[from] CrowdError),
}

fn remedy(floors: &[f32]) -> String {
    let heights = Vec::from_iter(floors.iter().map(|height| format!("{height:.2}")));
    match heights.is_empty() {
        true => "Move it onto the floor, or make it wider. A plan's y is the world's −z. A set with no floor needs `ground = true`.".into(),
        false => format!("Give its `floor`. There are floors at {} m.", heights.join(", ")),
    }
}

fn way(spacing: f32) -> String {
    let width = 3.0 * spacing + 0.4;
    let cause = if width > 0.75 {
        " The floor is so large that its cells are coarse: crop it to keep narrower ways open."
    } else {
        ""
    };
    format!("Join them by a way that is {width:.1} m wide and 1.8 m high, with steps of at most 0.25 m.{cause}")
}
