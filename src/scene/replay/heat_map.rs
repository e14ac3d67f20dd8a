//! The mean density over a whole replay, as colours on the floor.

use glam::{DVec2, DVec3, Vec4};

use super::colour::{Ramp, Scale, rounded_up};
use super::storey::Storey;
use crate::offscreen::Marking;
use crate::scene::followers::Followers;

/// The standard deviation of the Gaussian that spreads a person over the floor, in metres.
const SPREAD: f64 = 0.25;
/// Along a side, and in time.
const MOST_CELLS: f64 = 200.0;
const MOST_MOMENTS: f64 = 500.0;
/// Metres above the floor.
const LIFT: f64 = 0.01;

/// People a square metre at the points of a grid on one floor.
struct Grid {
    corner: DVec3,
    spacing: f64,
    size: [usize; 2],
    values: Vec<f32>,
}

/// The triangles, and what their colours mean. With no `top`, the scale reaches the highest density.
pub fn new(storeys: &[Storey], top: Option<f32>, followers: &Followers) -> (Vec<Marking>, Scale) {
    let mut floors = Vec::<[DVec3; 2]>::new();
    for storey in storeys {
        let [low, high] = storey.tracks.bounds().map(|corner| corner + DVec3::Y * storey.elevation);
        match floors.iter_mut().find(|[other, _]| (other.y - low.y).abs() < 1.0) {
            Some(floor) => *floor = [floor[0].min(low), floor[1].max(high)],
            None => floors.push([low, high]),
        }
    }
    let grids = Vec::from_iter(floors.into_iter().map(|bounds| Grid::new(storeys, bounds)));
    let highest = grids.iter().flat_map(|grid| &grid.values).fold(0.0, |most, &value| value.max(most));
    let scale = Scale {
        name: "Mean density (1/m²)".into(),
        range: [0.0, top.unwrap_or(rounded_up(highest))],
        ramp: Ramp::Heat,
    };
    (grids.iter().flat_map(|grid| grid.markings(&scale, followers)).collect(), scale)
}

impl Grid {
    /// For those within a metre of the bottom of a box in the world.
    fn new(storeys: &[Storey], [low, high]: [DVec3; 2]) -> Self {
        let sides = DVec2::new(high.x - low.x, high.z - low.z);
        let spacing = (sides.max_element() / MOST_CELLS).max(0.1);
        let spread = (SPREAD / spacing).max(0.7);
        let reach = (3.0 * spread).ceil() as usize;
        let corner = low - DVec3::new(1.0, 0.0, 1.0) * spacing * (reach + 1) as f64;
        let size = sides.to_array().map(|side| (side / spacing) as usize + 2 * reach + 4);
        let mut values = vec![0.0; size[0] * size[1]];
        let (start, end) = Storey::span(storeys).into_inner();
        let moments = ((end - start) * 10.0).clamp(1.0, MOST_MOMENTS) as u32;
        let each = 1.0 / (f64::from(moments) * spacing * spacing);
        let times = (0..moments).map(|moment| start + (end - start) * (f64::from(moment) + 0.5) / f64::from(moments));
        for place in times.flat_map(|seconds| Storey::places(storeys, seconds)).filter(|it| (it.z - low.y).abs() < 1.0)
        {
            let at = (DVec2::new(place.x - corner.x, -place.y - corner.z) / spacing).round();
            if at.min_element() >= 0.0 && (at.x as usize) < size[0] && (at.y as usize) < size[1] {
                values[at.y as usize * size[0] + at.x as usize] += each as f32;
            }
        }
        let weights = Vec::from_iter(
            (0..=2 * reach).map(|at| (-((at as f64 - reach as f64) / spread).powi(2) / 2.0).exp() as f32),
        );
        let total: f32 = weights.iter().sum();
        // The grid's rim is empty, so nothing spills from one row into the next.
        for stride in [1, size[0]] {
            let near = |at: usize, tap: usize| values.get((at + tap * stride).checked_sub(reach * stride)?);
            let blurred =
                |at| weights.iter().enumerate().filter_map(|(tap, it)| Some(it * near(at, tap)?)).sum::<f32>() / total;
            values = (0..values.len()).map(blurred).collect();
        }
        Self { corner, spacing, size, values }
    }

    /// It fades out where hardly anybody has been.
    fn markings(&self, scale: &Scale, followers: &Followers) -> Vec<Marking> {
        let corners = Vec::from_iter(self.values.iter().enumerate().map(|(at, &value)| -> (DVec3, Vec4) {
            let offset = DVec3::new((at % self.size[0]) as f64, 0.0, (at / self.size[0]) as f64) * self.spacing;
            let alpha = (50.0 * value / scale.range[1]).min(1.0);
            (followers.settled(self.corner + offset) + DVec3::Y * LIFT, scale.colour(value).extend(alpha))
        }));
        let width = self.size[0];
        let squares = (0..corners.len() - width).filter(|at| at % width + 1 < width);
        let triangles =
            squares.flat_map(|at| [[0, 1, width], [1, width + 1, width]].map(|it| it.map(|step| corners[at + step])));
        triangles.filter(|triangle| triangle.iter().any(|(_, colour)| colour.w > 0.01)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drive::Trajectories;

    #[test]
    fn a_heat_map_holds_the_mean_number_of_people_where_they_stood() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("two.csv");
        std::fs::write(&path, "id,time,x,y\n1,0,0,0\n1,10,0,0\n2,0,4,3\n2,5,4,3\n").unwrap();
        let storeys = [Storey { tracks: Trajectories::load(path, Default::default(), drop).unwrap(), elevation: 2.0 }];
        let grid = Grid::new(&storeys, [DVec3::new(0.0, 2.0, -3.0), DVec3::new(4.0, 2.0, 0.0)]);
        assert!((grid.values.iter().sum::<f32>() * 0.01 - 1.5).abs() < 1e-3);
        let at = |x: f64, z: f64| {
            let [x, z] = [x - grid.corner.x, z - grid.corner.z].map(|metres| (metres / 0.1).round() as usize);
            grid.values[z * grid.size[0] + x]
        };
        let peak = 1.0 / (std::f32::consts::TAU * 0.25 * 0.25);
        assert!((at(0.0, 0.0) / peak - 1.0).abs() < 0.01 && (at(4.0, -3.0) / peak - 0.5).abs() < 0.01);
    }
}
