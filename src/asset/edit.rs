//! Changes that keep a character's indices right.

use glam::{Affine3A, Mat3A, Vec3};

use super::{Character, Mesh, Target};

impl Character {
    /// Keeps the marked joints, those that hold a binding or a morph, and all above them. The others' channels go too.
    pub(crate) fn retain_joints(&mut self, mut kept: Vec<bool>) {
        let joints = &mut self.skeleton.joints;
        let holders = self.bindings.iter().map(|it| it.joint).chain(self.morphs.iter().map(|it| it.joint));
        holders.for_each(|joint| kept[joint] = true);
        for (index, joint) in joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                kept[parent] |= kept[index];
            }
        }
        let places = retain(joints, &kept);
        joints.iter_mut().for_each(|joint| joint.parent = joint.parent.map(|parent| places[parent]));
        self.bindings.iter_mut().for_each(|binding| binding.joint = places[binding.joint]);
        self.morphs.iter_mut().for_each(|morph| morph.joint = places[morph.joint]);
        for clip in &mut self.clips {
            clip.channels.retain(|channel| channel.target.joint().is_none_or(|joint| kept[joint]));
            for channel in &mut clip.channels {
                if let Target::Translation(joint) | Target::Rotation(joint) | Target::Scale(joint) = &mut channel.target
                {
                    *joint = places[*joint];
                }
            }
        }
    }
}

/// Keeps the marked items. Gives the new index of each that stays, by its old one.
pub(crate) fn retain<T>(items: &mut Vec<T>, kept: &[bool]) -> Vec<usize> {
    let mut marks = kept.iter();
    items.retain(|_| marks.next() == Some(&true));
    kept.iter().scan(0, |next, &kept| Some(std::mem::replace(next, *next + usize::from(kept)))).collect()
}

impl Mesh {
    /// Moves its vertices, and leaves it looking as it did under that matrix.
    pub(crate) fn transform(&mut self, matrix: Affine3A) {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
        let side = matrix.matrix3.determinant().signum();
        // The inverse transpose but for its scale, which a flattened matrix has too.
        let for_normals = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * side;
        for target in &mut self.morph_targets {
            target.positions.iter_mut().for_each(|offset| *offset = matrix.transform_vector3(*offset));
            for (offset, &normal) in target.normals.iter_mut().zip(&self.normals) {
                *offset = for_normals * *offset / (for_normals * normal).length().max(f32::MIN_POSITIVE);
            }
        }
        self.positions.iter_mut().for_each(|position| *position = matrix.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or(Vec3::Y));
        // Once the mirror is in the vertices, the renderer can no longer see it and turn the triangles over.
        if side < 0.0 {
            self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }

    /// Makes these its vertices, by their old indices. Its triangles must count them in this order already.
    pub(crate) fn select_vertices(&mut self, vertices: &[u32]) {
        fn select<T: Copy>(values: &mut Vec<T>, vertices: &[u32]) {
            *values = vertices.iter().filter_map(|&vertex| values.get(vertex as usize).copied()).collect();
        }
        let offsets = self.morph_targets.iter_mut().flat_map(|it| [&mut it.positions, &mut it.normals]);
        offsets.chain([&mut self.positions, &mut self.normals]).for_each(|values| select(values, vertices));
        select(&mut self.uvs, vertices);
        select(&mut self.colours, vertices);
        select(&mut self.influences, vertices);
    }
}
