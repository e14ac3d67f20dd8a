//! Room for people to start in.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// People start this many metres apart where there is room, and never nearer than the least.
const ROOMY: f32 = 1.2;
const LEAST: f32 = 0.34;
/// After this many misses in a row they move closer together.
const PATIENCE: u32 = 12;
/// And after this many at the least distance, the place is full.
const LAST_TRIES: u32 = 2000;

/// Where people stand already.
#[derive(Default)]
pub struct Taken(HashMap<IVec2, Vec<Vec3>>);

impl Taken {
    fn add(&mut self, point: Vec3) {
        self.0.entry((point.xz() / ROOMY).floor().as_ivec2()).or_default().push(point);
    }

    fn has_room(&self, point: Vec3, apart: f32) -> bool {
        let [low, high] = [-apart, apart].map(|reach| ((point.xz() + reach) / ROOMY).floor().as_ivec2());
        let squares =
            (low.y..=high.y).flat_map(|z| (low.x..=high.x).filter_map(move |x| self.0.get(&IVec2::new(x, z))));
        squares.flatten().all(|other| (other.y - point.y).abs() > 1.5 || other.xz().distance(point.xz()) >= apart)
    }

    /// Throws darts until there are enough points, or no more fit. `dart` gives any point, or one beside another.
    ///
    /// Each of the first `pairs` pairs of points is side by side.
    pub fn scatter(
        &mut self,
        count: usize,
        pairs: usize,
        dice: &mut Rng,
        dart: impl Fn(&mut Rng, Option<Vec3>) -> Option<Vec3>,
    ) -> Vec<Vec3> {
        let (mut points, mut apart, mut misses) = (Vec::new(), ROOMY, 0);
        while points.len() < count && misses < LAST_TRIES {
            let first = dart(dice, None).filter(|&point| self.has_room(point, apart));
            let found = match first.filter(|_| points.len() < 2 * pairs) {
                Some(first) => {
                    let aside = Vec2::from_angle(std::f32::consts::TAU * dice.f32()) * apart.min(0.65);
                    let second = dart(dice, Some(first + Vec3::new(aside.x, 0.0, aside.y)));
                    second.filter(|&point| self.has_room(point, apart)).map(|second| (first, Some(second)))
                }
                None => first.map(|point| (point, None)),
            };
            misses = if found.is_some() { 0 } else { misses + 1 };
            for point in found.into_iter().flat_map(|(first, second)| [first].into_iter().chain(second)) {
                self.add(point);
                points.push(point);
            }
            if misses == PATIENCE && apart > LEAST {
                (apart, misses) = ((0.9 * apart).max(LEAST), 0);
            }
        }
        points
    }
}
