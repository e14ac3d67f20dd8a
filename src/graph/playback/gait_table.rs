//! A kind's forward gaits as a table by speed, for the actors that a placement buffer moves.

use glam::{Vec2, Vec3};

use super::Animator;
use crate::asset::Character;
use crate::graph::machine::Rules;
use crate::graph::space::{Point, Space};
use crate::graph::{Graph, RootMotion};
use crate::pose::locomotion::{GAIT_SPANS, GaitClip, GaitHead};
use crate::pose::quad::{Quad, append};

impl Animator {
    /// As `src/pose/locomotion.rs` reads it. `gestures` are clips, and one that is `None` is standing. With no `gestures`
    /// at all, or no gait to find, the table has no clips.
    pub fn gait_table(
        &self,
        kind: usize,
        character: &Character,
        offset: Vec3,
        gestures: Option<&[Option<usize>]>,
    ) -> Vec<Quad> {
        let kind = &self.kinds[kind];
        let has_gaits = |rules: &std::sync::Arc<Rules>| gaits_of(rules).is_some();
        let rules =
            gestures.map(|_| kind.rules.clone().filter(has_gaits).unwrap_or_else(|| Graph::pedestrian(character).0));
        let found = rules.as_deref().and_then(gaits_of);
        let mut head = GaitHead { offset, top_speed: 1.0, ..GaitHead::default() };
        let (mut rows, mut clips) = ([[0.0; 4]; GAIT_SPANS as usize + 1], Vec::new());
        if let Some((space, forward)) = &found {
            let clip = |point: &Point| {
                let (in_stride, in_second) = match point.in_step {
                    true => (point.rate.signum() / point.strides as f32, 0.0),
                    false => (0.0, kind.clips[point.clip].cycles_a_second(point.rate)),
                };
                GaitClip { slot: kind.slot(point.clip, RootMotion::Remove), phase: point.offset, in_stride, in_second }
            };
            clips.extend(forward.iter().map(|&point| clip(&space.points[point])));
            let standing = clips[0];
            clips.extend(gestures.into_iter().flatten().map(|gesture| match *gesture {
                Some(clip) => {
                    let (slot, in_second) =
                        (kind.slot(clip, RootMotion::Remove), kind.clips[clip].cycles_a_second(1.0));
                    GaitClip { slot, in_second, ..GaitClip::default() }
                }
                None => standing,
            }));
            (head.gaits, head.gestures) = (forward.len() as u32, (clips.len() - forward.len()) as u32);
            head.top_speed = forward.iter().map(|&point| space.points[point].at.y).fold(0.0, f32::max);
            for (row, span) in rows.iter_mut().zip(0_u8..) {
                let mix = space.mix(Vec2::Y * head.top_speed * (f32::from(span) / GAIT_SPANS as f32).powi(2));
                let ranked = mix.corners.iter().filter_map(|&(point, weight)| {
                    Some(Vec2::new(forward.iter().position(|&other| other == point)? as f32, 1.0) * weight)
                });
                let [place, weight] = ranked.sum::<Vec2>().into();
                (row[0], row[1]) = (place / weight.max(1e-6), mix.frequency.unwrap_or(0.0) as f32);
            }
        }
        let mut table = Vec::new();
        append(&mut table, &[head]);
        append(&mut table, &rows);
        append(&mut table, &clips);
        table
    }
}

/// The first state that blends gaits, from the starting one on, with its points that stand or go ahead, slowest first.
fn gaits_of(rules: &Rules) -> Option<(&Space, Vec<usize>)> {
    let base = &rules.machines[0];
    let mut spaces = base.nodes.iter().skip(base.start.into()).chain(&base.nodes).map(|node| &node.space);
    spaces.find_map(|space| {
        let at = |point: usize| space.points[point].at;
        let mut forward = Vec::from_iter((0..space.points.len()).filter(|&it| at(it).x.abs() <= 0.25 * at(it).y));
        forward.sort_by(|&a, &b| at(a).y.total_cmp(&at(b).y));
        let fastest = &space.points[*forward.last()?];
        (fastest.in_step && fastest.velocity != Vec2::ZERO && fastest.at.y > 0.0 && !space.hold)
            .then_some((space, forward))
    })
}
