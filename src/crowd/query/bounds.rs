//! The room that an actor may take at the last update, found without posing it.

use glam::{DVec3, Vec3, Vec3A, Vec3Swizzles};

use crate::crowd::actors::Actors;
use crate::crowd::extents::{Cylinder, Extent};
use crate::crowd::hub::SAME_SCALE;
use crate::pose::goal::LOOSE_TIP;
use crate::pose::goals::{goals_of, pelvis_of};
use crate::pose::quad::read;
use crate::pose::record::{base_tracks_of, depth_of, kind_of, layer_tracks_of, time_of};
use crate::pose::supplied::Supplied;
use crate::pose::tilt::{is_tilted, rotation_of};
use crate::pose::track::{Track, phase_at, weight_at};

/// As a share of a character's size. A kind's reach is that of its source clips, from which the baked ones stray by 0.2%.
pub(super) const SLACK: f32 = 0.01;

/// What is known of a pose.
pub(super) enum Room<'a> {
    /// It is all one clip's, at some phase.
    Clip(&'a Extent, u32),
    /// It is within this, which planted feet may take down the world's Y by as much as `drop`.
    Sphere { centre: Vec3, radius: f32, drop: f32 },
    /// No more than culling knows.
    Unknown,
}

/// The centre and half the size of the box around an upright cylinder. `None` if the slot shows nobody, or a velocity has taken it to infinity.
#[inline]
pub(super) fn box_around(actors: &Actors, slot: u32) -> Option<(DVec3, Vec3A)> {
    let table = &actors.table;
    if !table.is_visible(slot) {
        return None;
    }
    // A rider is within the bounds of the actor at the bottom.
    let rides = depth_of(table.records[slot as usize].info) > 0;
    let root = if rides { table.carriers_from(slot).last()? } else { slot };
    let (mut centre, placement) = (actors.twin().position(root), &table.placements[root as usize]);
    let is_upright =
        !is_tilted(placement.rotation) && rotation_of(placement.rotation).xyz().xz().length_squared() <= 1e-8;
    let mut stand = |Cylinder { radius, low, high }| {
        centre.y += f64::from(low.midpoint(high) * placement.scale);
        Vec3A::new(radius, (high - low) / 2.0, radius) * placement.scale
    };
    let half = match if rides { Room::Unknown } else { room_of(actors, slot, lengthening(actors, slot)) } {
        _ if actors.moves.seated.contains(&slot) => Vec3A::INFINITY,
        Room::Clip(Extent { cylinder, .. }, _) if is_upright => stand(*cylinder),
        Room::Clip(&Extent { cylinder: Cylinder { radius, low, high }, .. }, _) => {
            Vec3A::splat(radius.hypot(high.max(-low)) * placement.scale)
        }
        Room::Sphere { centre, radius, drop } if is_upright => {
            let (low, high) = (centre.y - radius - drop, centre.y + radius);
            stand(Cylinder { radius: radius + centre.xz().length(), low, high })
        }
        Room::Sphere { .. } | Room::Unknown => Vec3A::splat(actors.radius_of(root)),
    };
    centre.is_finite().then_some((centre, half * (1.0 + 2.0 * SLACK)))
}

/// In its own model space, given its [`lengthening`].
#[inline]
pub(super) fn room_of(actors: &Actors, slot: u32, lengthening: f32) -> Room<'_> {
    let (record, pool) = (&actors.table.records[slot as usize], &actors.table.pool);
    let (kind, elapsed) = (&actors.kinds[kind_of(record.info)], actors.now.since(time_of(record.since)));
    let base = base_tracks_of(record.info);
    let (mut playing, mut last, mut total, mut stray) = (0, Track::REST, 0.0, 0.0);
    for (index, track) in (0..).zip(actors.table.tracks(slot)) {
        let weight = weight_at(&track, elapsed);
        if weight != 0.0 {
            // What a layer adds is the way between two of its clip's poses.
            let times = if track.is_additive() { 2.0 } else { 1.0 };
            stray += times * kind.hub.as_ref().map_or(0.0, |hub| hub.stray(kind, &kind.reach, track.clip));
            (playing, last, total) = (playing + 1, track, if index < base { total + weight } else { total });
        }
    }
    // Base weights that are all but 0 count alike.
    if total < 1e-10 || lengthening.is_infinite() {
        return Room::Unknown;
    }
    if playing == 1
        && record.goals == 0
        && let Some(extent) = kind.extents.of(kind, &kind.reach, last.clip)
    {
        return Room::Clip(extent, phase_at(&last, elapsed));
    }
    let block = pool.block(record.goals);
    match &kind.hub {
        Some(hub) if stray.is_finite() && goals_of(block).all(|goal| goal.form & LOOSE_TIP == 0) => Room::Sphere {
            centre: hub.place,
            radius: kind.reach.around(hub.joint) + stray + lengthening,
            // Culling allows for as much.
            drop: if pelvis_of(block).is_some() { kind.reach.whole } else { 0.0 },
        },
        _ => Room::Unknown,
    }
}

/// How much further from a joint than its kind's reach an actor's layers can take what that joint moves, in model space.
/// It is infinite where they scale a joint, or the caller supplies a pose.
#[inline]
pub(super) fn lengthening(actors: &Actors, slot: u32) -> f32 {
    let (table, record) = (&actors.table, &actors.table.records[slot as usize]);
    if record.supplied != 0 && read::<Supplied>(&table.pool.quads, record.supplied).pose != 0 {
        return f32::INFINITY;
    }
    if layer_tracks_of(record.info) == 0 {
        return 0.0;
    }
    let swings = actors.swings_of(slot);
    swings.map(|swing| if swing.growth > 1.0 + SAME_SCALE { f32::INFINITY } else { swing.travel }).sum()
}
