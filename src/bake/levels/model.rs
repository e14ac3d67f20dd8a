//! A character in one space for all its meshes, and the poses that its levels are judged in.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use crate::asset::{Bounds, Channel, Character, Clip, Interpolation, Material, Mesh, Transform};

/// The poses that a level is fitted to.
pub(super) const POSES: usize = 16;
/// The most of a pose that one picture shows, in unit space.
pub(super) const WIDEST: f32 = 1.6;

/// One of the character's own vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Source {
    pub mesh: usize,
    pub vertex: usize,
}

/// Each palette leads to unit space: model space, scaled so that the rest pose's longest side is 1, and centred.
pub(super) struct Model<'a> {
    pub character: &'a Character,
    /// That side, in model space.
    pub size: f32,
    pub rest: Vec<Affine3A>,
    /// With every joint turned, which shows what can move apart whatever the clips do.
    pub bent: Vec<Affine3A>,
    /// From the clips, as far as there are any.
    pub poses: Vec<Vec<Affine3A>>,
    /// For each mesh, the first one of its name.
    pub parts: Vec<usize>,
}

impl<'a> Model<'a> {
    /// `None` if the character has no size.
    pub fn new(character: &'a Character) -> Option<Self> {
        let palette = |pose: &[Transform]| character.palette(&character.skeleton.to_model_space(pose));
        // What the rest pose scales to nothing, a clip may show.
        let mut rest = character.skeleton.rest_pose();
        rest.iter_mut()
            .for_each(|joint| joint.scale = Vec3::select(joint.scale.cmpeq(Vec3::ZERO), Vec3::ONE, joint.scale));
        // A rest pose may be in another unit than the clips, and it is those that are seen.
        let width = |pose: &[Transform]| {
            drawn_bounds(character, &palette(pose), 16).map_or(0.0, |it| it.extent().max_element())
        };
        let mut seen: Vec<_> =
            (0..POSES).filter_map(|index| played(character, index)).map(|it| (width(&it), it)).collect();
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((usual, pose)) = seen.get(POSES / 2).filter(|(usual, _)| usual.is_normal())
            && !(0.4..2.5).contains(&(usual / width(&rest)))
        {
            let shown = rest.iter_mut().zip(pose).filter(|(_, seen)| seen.scale.cmpne(Vec3::ZERO).all());
            shown.for_each(|(rest, seen)| rest.scale = seen.scale);
        }
        let bounds = drawn_bounds(character, &palette(&rest), 1)?;
        let size = bounds.extent().max_element();
        let to_unit = Affine3A::from_scale(Vec3::splat(size.recip())) * Affine3A::from_translation(-bounds.centre());
        let unit = |pose: &[Transform]| palette(pose).into_iter().map(|matrix| to_unit * matrix).collect::<Vec<_>>();
        let at_rest = unit(&rest);
        let pose = |index: usize| {
            let played = played(character, index).map(|pose| unit(&pose));
            // A pose that shrinks the parts or blows them up would spoil the pictures. One that only parts them may
            // show what is hidden at rest.
            let ordinary = |palette: &Vec<Affine3A>| {
                let volume = |matrix: &Affine3A| matrix.matrix3.determinant().abs();
                let keeps_sizes = || palette.iter().zip(&at_rest).all(|(now, rest)| volume(now) <= 2.0 * volume(rest));
                let width = drawn_bounds(character, palette, 16).map_or(0.0, |it| it.extent().max_element());
                (0.4..WIDEST).contains(&width) || (WIDEST..100.0).contains(&width) && keeps_sizes()
            };
            played.filter(ordinary).unwrap_or_else(|| unit(&bend(character, &rest, index, 0.2)))
        };
        let poses = (0..POSES).map(pose).collect();
        let mut names = HashMap::new();
        let parts = character.meshes.iter().enumerate().map(|(index, mesh)| *names.entry(&mesh.name).or_insert(index));
        (size.is_normal() && to_unit.is_finite()).then(|| Self {
            character,
            size,
            rest: at_rest,
            bent: unit(&bend(character, &rest, POSES, 0.4)),
            poses,
            parts: parts.collect(),
        })
    }

    pub fn mesh(&self, source: Source) -> &'a Mesh {
        &self.character.meshes[source.mesh]
    }

    pub fn material(&self, mesh: usize) -> &'a Material {
        &self.character.materials[self.character.meshes[mesh].material]
    }

    /// A vertex's blend of a palette.
    pub fn skin(&self, palette: &[Affine3A], source: Source) -> Affine3A {
        self.mesh(source).influences[source.vertex].iter().fold(Affine3A::ZERO, |sum, (binding, weight)| Affine3A {
            matrix3: sum.matrix3 + palette[binding].matrix3 * weight,
            translation: sum.translation + palette[binding].translation * weight,
        })
    }

    /// The binding that moves a vertex most.
    pub fn heaviest(&self, source: Source) -> usize {
        let influences = self.mesh(source).influences[source.vertex].iter();
        influences.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(binding, _)| binding)
    }

    /// Takes offsets from the rest pose in unit space to a vertex's bind space. Zero where nothing does.
    pub fn unskin(&self, source: Source) -> Mat3A {
        Some(self.skin(&self.rest, source).matrix3.inverse()).filter(Mat3A::is_finite).unwrap_or(Mat3A::ZERO)
    }

    /// In bind space, with the morphs at rest.
    pub fn position(&self, source: Source) -> Vec3 {
        let mesh = self.mesh(source);
        let offsets = mesh.morph_targets.iter().map(|target| (target, self.character.morphs[target.morph].rest));
        let offsets = offsets.filter(|&(_, weight)| weight != 0.0);
        let offsets = offsets.filter_map(|(target, weight)| Some(*target.positions.get(source.vertex)? * weight));
        mesh.positions[source.vertex] + offsets.sum::<Vec3>()
    }

    /// In the rest pose. Zero for flat shading.
    pub fn normal(&self, source: Source) -> Vec3 {
        let normal = self.mesh(source).normals.get(source.vertex);
        normal.map_or(Vec3::ZERO, |&normal| (self.unskin(source).transpose() * normal).normalize_or_zero())
    }

    pub fn colour(&self, source: Source) -> Vec4 {
        self.mesh(source).colours.get(source.vertex).copied().unwrap_or(Vec4::ONE)
    }

    /// Whether the rest pose turns over a triangle that starts at this vertex.
    pub fn is_mirrored(&self, source: Source) -> bool {
        let first = self.mesh(source).influences[source.vertex].iter().next();
        first.is_some_and(|(binding, _)| self.rest[binding].matrix3.determinant() < 0.0)
    }
}

/// The box around every `step`th corner of the triangles, as their heaviest bindings place them.
fn drawn_bounds(character: &Character, palette: &[Affine3A], step: usize) -> Option<Bounds> {
    Bounds::around(character.meshes.iter().flat_map(|mesh| {
        mesh.indices.iter().step_by(step).map(|&index| {
            let binding = mesh.influences[index as usize].bindings[0];
            palette[usize::from(binding)].transform_point3(mesh.positions[index as usize])
        })
    }))
}

/// One of [`POSES`] poses that are spread over the clips.
fn played(character: &Character, index: usize) -> Option<Vec<Transform>> {
    let clip = character.clips.get((2 * index + 1) * character.clips.len() / (2 * POSES))?;
    let phase = (0.3 + 0.382 * index as f64).fract();
    let time = f64::from(clip.start) + phase * f64::from(clip.end - clip.start);
    // The last bit of a pose can change a level's triangles, so this leaves out the rounding that pruning does.
    let held = clip.channels.iter().map(|channel| {
        let values = vec![if channel.is_constant() { channel.key(0) } else { channel.sample(time) }];
        Channel { target: channel.target, interpolation: Interpolation::Step, times: vec![0.0], values }
    });
    let pose = Clip::new("", held.filter(|channel| !character.is_at_rest(channel)).collect());
    Some(character.source_pose(&pose, 0.0).0)
}

/// Turns each joint by an angle, about an axis of its own. Those that pruning would drop don't count.
fn bend(character: &Character, rest: &[Transform], seed: usize, radians: f32) -> Vec<Transform> {
    let (mut random, mut counts) = (fastrand::Rng::with_seed(seed as u64), character.skeleton.rigged());
    character.bindings.iter().flat_map(|it| character.skeleton.lineage(it.joint)).for_each(|it| counts[it] = true);
    let joints = rest.iter().zip(counts).map(|(&local, counts)| {
        if !counts {
            return local;
        }
        let axis = (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).normalize_or(Vec3::X);
        let turn = Quat::from_axis_angle(axis, radians);
        Transform { rotation: local.rotation * turn, ..local }
    });
    joints.collect()
}
