//! The space whose actors cast shadows into some of Bevy's shadow maps.
//!
//! It only culls and chooses meshes, and each map is drawn with its own matrix. So one box serves the six faces of a point
//! light, and boxes can be merged when an update has too few views for them all.

use bevy::light::cascade::Cascade;
use bevy::prelude::*;
use bevy::render::view::RetainedViewEntity;
use throng::View;

use crate::convert;

/// How far towards the sun an actor may be, beyond a cascade, and cast a shadow into it.
const REACH: f32 = 1000.0;
/// A lamp's meshes suit its texels at this share of its range.
const LAMP_DISTANCE: f32 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct ShadowBox {
    /// From the space of its corners to the world's.
    rotation: Quat,
    min: Vec3,
    max: Vec3,
    texels_per_metre: f32,
}

/// A box, and the maps that are drawn from it.
pub(crate) type Casters = (ShadowBox, Vec<RetainedViewEntity>);

impl ShadowBox {
    pub fn of_cascade(cascade: &Cascade) -> Self {
        let (_, rotation, near_centre) = cascade.world_from_cascade.to_scale_rotation_translation();
        let (centre, scales) = (rotation.inverse() * near_centre, cascade.clip_from_cascade.diagonal().truncate());
        let (min, max) = (centre - scales.recip(), centre + scales.recip().with_z(REACH));
        Self { rotation, min, max, texels_per_metre: cascade.texel_size.recip() }
    }

    /// `side` is that of its map, in texels.
    pub fn of_lamp(position: Vec3, range: f32, side: usize) -> Self {
        let texels_per_metre = side as f32 / (2.0 * LAMP_DISTANCE * range);
        Self { rotation: Quat::IDENTITY, min: position - range, max: position + range, texels_per_metre }
    }

    pub fn is_sound(&self) -> bool {
        let size = self.max - self.min;
        self.rotation.is_finite() && size.is_finite() && size.min_element() > 1e-6 && self.texels_per_metre.is_normal()
    }

    /// Its eye is at the origin, so the crowd's shader gives positions in the world.
    pub fn view(&self) -> View {
        let size = self.max - self.min;
        let to_clip = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0))
            * Mat4::from_scale(Vec3::new(2.0, 2.0, 1.0) / size)
            * Mat4::from_translation(-self.min)
            * Mat4::from_quat(self.rotation.inverse());
        let height = (size.y * self.texels_per_metre).ceil() as u32;
        View::new([0.0; 3], convert::matrix(to_clip), height).for_shadows().with_samples(1)
    }

    /// It keeps its own axes.
    fn around(&self, other: &Self) -> Self {
        let turn = Mat3::from_quat(self.rotation.inverse() * other.rotation);
        let (centre, half) = (turn * other.min.midpoint(other.max), turn.abs() * (other.max - other.min) / 2.0);
        let texels_per_metre = self.texels_per_metre.max(other.texels_per_metre);
        Self { min: self.min.min(centre - half), max: self.max.max(centre + half), texels_per_metre, ..*self }
    }

    /// It grows with the actors in it, and with the detail of their meshes.
    fn cost(&self, maps: usize) -> f32 {
        (self.max - self.min).element_product() * self.texels_per_metre * maps as f32
    }
}

/// Merges the pairs that add the least work, until at most `room` are left. Every map keeps all of its casters.
pub(crate) fn merge(boxes: &mut Vec<Casters>, room: usize) {
    while boxes.len() > room.max(1) {
        let added_cost = |(into, from): (usize, usize)| {
            let [(a, a_maps), (b, b_maps)] = [into, from].map(|index| (&boxes[index].0, boxes[index].1.len()));
            (a.around(b).cost(a_maps + b_maps) - a.cost(a_maps) - b.cost(b_maps), into, from)
        };
        let pairs = (0..boxes.len()).flat_map(|into| (0..boxes.len()).map(move |from| (into, from)));
        let cheapest = pairs.filter(|(into, from)| into != from).map(added_cost).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, into, from)) = cheapest else { return };
        let (other, maps) = boxes[from].clone();
        boxes[into].0 = boxes[into].0.around(&other);
        boxes[into].1.extend(maps);
        boxes.remove(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lamp(x: f32, map: u32) -> Casters {
        let map = RetainedViewEntity::new(Entity::PLACEHOLDER.into(), None, map);
        (ShadowBox::of_lamp(Vec3::X * x, 1.0, 512), vec![map])
    }

    #[test]
    fn neighbours_are_merged_first() {
        let mut boxes = vec![lamp(0.0, 0), lamp(100.0, 1), lamp(3.0, 2)];
        merge(&mut boxes, 2);
        let maps = |index: usize| Vec::from_iter(boxes[index].1.iter().map(|map| map.subview_index));
        assert_eq!((maps(0), maps(1)), (vec![0, 2], vec![1]));
        assert_eq!((boxes[0].0.min, boxes[0].0.max), (Vec3::NEG_ONE, Vec3::new(4.0, 1.0, 1.0)));
    }

    #[test]
    fn a_box_holds_the_corners_of_a_turned_one() {
        let turned = ShadowBox { rotation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_4), ..lamp(0.0, 0).0 };
        let both = lamp(0.0, 0).0.around(&turned);
        assert!(both.max.abs_diff_eq(Vec3::new(2f32.sqrt(), 2f32.sqrt(), 1.0), 1e-5), "{both:?}");
    }
}
