//! A set's own lights.

use std::f32::consts::PI;

use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::PunctualLight;
use crate::asset::LampShape;
use crate::limits::LIGHTS;
use crate::scene::set::Set;

/// The most that a white floor under the usual lamp shows, or one that faces the sun.
const BRIGHTEST: f32 = 0.9;

/// Its point and spot lights, and any sun: the way to that, and what a white surface that faces it shows.
///
/// Exporters disagree on the units by a factor of hundreds, so lights that would be blinding are dimmed together.
pub fn of(set: &Set) -> (Vec<PunctualLight>, Option<(Vec3, Vec3)>) {
    let (placed, mut lamps, mut suns) = (set.fixtures.placed_at(0.0), Vec::new(), Vec::new());
    for lamp in set.fixtures.lamps.iter().filter(|lamp| placed[lamp.joint].is_finite()) {
        let position = set.in_world(placed[lamp.joint].translation.into());
        let way = set.placement.rotation * -Vec3::from(placed[lamp.joint].z_axis).normalize_or(Vec3::Y);
        let light = match lamp.shape {
            LampShape::Sun => {
                suns.push((-way, lamp.colour * lamp.intensity / PI));
                continue;
            }
            LampShape::Point => PunctualLight::point(position, lamp.intensity),
            LampShape::Spot([inner, outer]) => PunctualLight::spot(position, way, lamp.intensity).cone(inner, outer),
        };
        lamps.push(light.colour(lamp.colour).range(lamp.range * set.placement.scale));
    }
    let brightness = |lamp: &PunctualLight| lamp.intensity * lamp.colour.max_element();
    if lamps.len() > LIGHTS || suns.len() > 1 {
        tracing::warn!("{}: only its {LIGHTS} brightest lamps and its brightest sun give light", set.label);
        lamps.sort_by(|a, b| brightness(b).total_cmp(&brightness(a)));
        lamps.truncate(LIGHTS);
    }
    let sun = suns.into_iter().max_by(|a, b| a.1.max_element().total_cmp(&b.1.max_element()));

    let triangles = if lamps.is_empty() { Vec::new() } else { set.triangles() };
    let mut shown = Vec::from_iter(lamps.iter().map(|lamp| {
        let floor = lamp.position.with_y(floor_under(lamp.position, &triangles));
        let share = |other: &PunctualLight| {
            let way = (other.position - floor).as_vec3();
            let is_aimed = other.direction.is_none_or(|axis| (-way).angle_between(axis) < other.cone[1]);
            let reaches = std::ptr::eq(other, lamp) || is_aimed && way.length() < other.range;
            f32::from(reaches) * brightness(other) * way.y.max(0.0) / (PI * way.length().max(1.0).powi(3))
        };
        lamps.iter().map(share).sum::<f32>()
    }));
    shown.sort_by(f32::total_cmp);
    let usual = shown.get(shown.len() / 2).copied().unwrap_or(0.0).max(sun.map_or(0.0, |sun| sun.1.max_element()));
    let dimming = (BRIGHTEST / usual).min(1.0);
    lamps.iter_mut().for_each(|lamp| lamp.intensity *= dimming);
    (lamps, sun.map(|(way, colour)| (way, colour * dimming)))
}

/// The height of the first surface that is at least a metre below a point, or else of the ground.
fn floor_under(point: DVec3, triangles: &[[DVec3; 3]]) -> f64 {
    let height = |&[a, b, c]: &[DVec3; 3]| {
        let areas =
            DVec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (from - point).xz().perp_dot((to - point).xz())));
        let shares = areas / areas.element_sum();
        shares.cmpge(DVec3::ZERO).all().then(|| shares.dot(DVec3::new(a.y, b.y, c.y)))
    };
    let below = triangles.iter().filter_map(height).filter(|&height| height < point.y - 1.0);
    below.reduce(f64::max).unwrap_or((point.y - 1.0).min(0.0))
}
