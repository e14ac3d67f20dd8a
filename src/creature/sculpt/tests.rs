use std::collections::HashMap;
use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::{Coat, Field, Skin, Stroke, Surface};
use crate::creature::zone::Zone;

fn ball(radius: f32) -> Field {
    let mut field = Field::default();
    field.add(Stroke::ball(Vec3::ZERO, radius));
    field
}

fn corners(surface: &Surface) -> impl Iterator<Item = [Vec3; 3]> {
    surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
}

/// Whether each edge is run along as often one way as the other.
fn is_closed(surface: &Surface) -> bool {
    let mut balance = HashMap::new();
    for (from, to) in surface.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
    }
    balance.values().all(|&count| count == 0)
}

fn volume(surface: &Surface) -> f32 {
    corners(surface).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn a_capsule_comes_out_closed_with_its_volume_and_within_its_budget() {
    let mut field = Field::default();
    field.add(Stroke::cone(Vec3::ZERO, 0.1, vec3(0.3, 0.0, 0.4), 0.1));
    let surface = Surface::of(&field, 0.01, 1500, &[]);
    assert!(is_closed(&surface) && surface.triangles.len() <= 1500);
    assert!((volume(&surface) / (PI * 0.01 * (0.5 + 0.4 / 3.0)) - 1.0).abs() < 0.03);
}

#[test]
fn a_stroke_whose_middle_is_carved_away_keeps_the_rest() {
    let mut field = ball(0.2);
    field.slice(Vec3::Y * 0.05, Vec3::NEG_Y, 1e-4);
    let cap = PI * 0.15 * 0.15 * (0.2 - 0.15 / 3.0);
    assert!((volume(&Surface::of(&field, 0.01, 1500, &[])) / cap - 1.0).abs() < 0.03);
}

#[test]
fn paint_stops_at_its_border_and_leaves_no_crack() {
    let mut skin = Skin::new(Surface::of(&ball(0.2), 0.01, 600, &[]), Coat::new(Zone::Skin));
    let band = skin.paint(Skin::BASE, &[&|point| point.y - 0.05, &|point| 0.03 - point.y], Coat::new(Zone::Top));
    let painted: Vec<_> = corners(&skin.surface).zip(&skin.layers).filter(|&(_, &layer)| layer == band).collect();
    assert!(painted.iter().flat_map(|(corners, _)| corners).all(|corner| (0.0299..0.0501).contains(&corner.y)));
    // A band of a sphere has the area of the same band of the cylinder around it.
    let area: f32 = painted.iter().map(|&([a, b, c], _)| 0.5 * (b - a).cross(c - a).length()).sum();
    assert!((area / (2.0 * PI * 0.2 * 0.02) - 1.0).abs() < 0.03, "{area}");
    skin.paint(Skin::BASE, &[&|point| point.distance(Vec3::Y * 0.2) - 0.06], Coat::new(Zone::Hair));
    assert!(is_closed(&skin.surface));
}

#[test]
fn beads_and_tubes_are_closed_and_face_outwards_on_both_sides_of_the_body() {
    let tube = Surface::horn([Vec3::X, Vec3::ONE, vec3(2.0, 1.0, 1.0)], 0.2, 5);
    for surface in [Surface::bead(Vec3::X, Vec3::ONE, Vec3::splat(0.1), 8), tube.mirrored(), tube] {
        assert!(is_closed(&surface) && volume(&surface) > 0.0);
    }
}
