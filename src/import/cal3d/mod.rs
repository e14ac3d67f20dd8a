//! Reads Cal3D: a `.cfg` that lists a skeleton, meshes, materials and animations, each in binary or XML.

mod binary;
mod manifest;
mod markup;
mod parts;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine3A, Quat, Vec3, Vec4};

use self::manifest::Manifest;
use self::parts::{Animation, Bone, Kind, Part, Place, Submesh};
use super::context::Import;
use super::polygons::{self, Corner, Points};
use super::skinning::Bindings;
use super::textures::Textures;
use super::warnings::{name, shorten};
use super::{ImportCause, images, keys};
use crate::asset::limits::{CLIP_SECONDS, JOINTS};
use crate::asset::srgb::LINEAR;
use crate::asset::{
    Binding, Channel, Character, Clip, Influences, Interpolation, InvalidCharacter, Joint, Material, Target, Transform,
    Wrap,
};

/// Takes Z up to Y up. It is put into the roots.
const UPRIGHT: Quat = Quat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);

/// `bytes` are of a `.cfg`, or of any part of a model that has its other parts beside it.
pub(super) fn read(bytes: &[u8], import: &Import) -> Result<Character, ImportCause> {
    let manifest = Manifest::of(bytes, import)?;
    let open = |file: &str, kind: Kind| match file {
        file if file == import.file => parts::read(bytes, kind),
        file => parts::read(&import.files.read(&manifest.path(file))?, kind),
    };
    let blame = |file: &str, cause: ImportCause| if file == import.file { cause } else { cause.in_linked(file) };
    let mut model = Model { import, character: Character::default(), bones: Vec::new(), bindings: Bindings::default() };
    let mut textures = Textures::new(import);
    let lists = [
        (Kind::Skeleton, std::slice::from_ref(&manifest.skeleton)),
        (Kind::Material, &manifest.materials),
        (Kind::Mesh, &manifest.meshes),
        (Kind::Animation, &manifest.animations),
    ];
    for (kind, file) in lists.into_iter().flat_map(|(kind, files)| files.iter().map(move |file| (kind, file))) {
        let name = name(Some(manifest::stem(file)), "part", 0);
        let added = match open(file, kind) {
            Ok(Part::Skeleton(bones)) => model.add_skeleton(&bones),
            Ok(Part::Mesh(submeshes)) => submeshes.into_iter().try_for_each(|it| model.add_submesh(&name, it)),
            Ok(Part::Animation(animation)) => model.add_clip(name, &animation),
            Ok(Part::Material { diffuse, map }) => {
                let read =
                    |map: &str| textures.index(map, [Wrap::Repeat; 2], |it| images::read(&manifest.path(map), it));
                let base_colour_texture = map.as_deref().and_then(read);
                let diffuse = Vec3::from(diffuse.map(|byte| LINEAR[usize::from(byte)]));
                let base_colour = base_colour_texture.map_or(diffuse, |_| Vec3::ONE).extend(1.0);
                let material = Material { name, base_colour, base_colour_texture, ..Material::default() };
                model.character.materials.push(material);
                Ok(())
            }
            Err(cause) if kind == Kind::Material && *file != import.file => {
                import.warnings.add_with_reason("materials were left out", file, &cause.to_string());
                model.character.materials.push(Material { name, ..Material::default() });
                Ok(())
            }
            Err(cause) => Err(cause),
        };
        added.map_err(|cause| blame(file, cause))?;
    }
    Ok(Character { bindings: model.bindings.into_list(), textures: textures.list, ..model.character })
}

/// A place in our terms. Cal3D's rotations turn the other way.
fn ours(Place { translation, rotation }: Place, is_root: bool) -> (Vec3, Vec4) {
    let rotation = Quat::from_vec4(rotation).conjugate();
    if is_root { (UPRIGHT * translation, (UPRIGHT * rotation).into()) } else { (translation, rotation.into()) }
}

/// `None` for what isn't a number, or isn't a rotation.
fn transform((translation, rotation): (Vec3, Vec4)) -> Option<Transform> {
    let rotation = Quat::from_vec4(keys::unit_rotation(rotation)?.0);
    Some(Transform { translation, rotation, scale: Vec3::ONE }).filter(Transform::is_valid)
}

struct Model<'a> {
    import: &'a Import,
    character: Character,
    /// By the file's numbers.
    bones: Vec<Binding>,
    bindings: Bindings,
}

impl Model<'_> {
    /// A file may list a bone before its parent.
    fn add_skeleton(&mut self, bones: &[Bone]) -> Result<(), ImportCause> {
        InvalidCharacter::check_count("joints", bones.len(), JOINTS)?;
        let fault =
            |bone: usize, fault| ImportCause::malformed(format!("bone {:?}", shorten(&bones[bone].name)), fault);
        let parent = |bone: usize| usize::try_from(bones[bone].parent).ok();
        if let Some(orphan) = (0..bones.len()).find(|&bone| parent(bone).is_some_and(|it| it >= bones.len())) {
            return Err(fault(orphan, "its parent is not in the skeleton"));
        }
        let (joints, mut placed) = (&mut self.character.skeleton.joints, vec![None::<Binding>; bones.len()]);
        for bone in 0..bones.len() {
            let above = std::iter::successors(Some(bone), |&bone| parent(bone));
            let waiting: Vec<_> = above.take_while(|&bone| placed[bone].is_none()).take(bones.len() + 1).collect();
            if waiting.len() > bones.len() {
                return Err(fault(bone, "its parents go round in a circle"));
            }
            for bone in waiting.into_iter().rev() {
                let rest = transform(ours(bones[bone].rest, parent(bone).is_none()));
                let places = rest.zip(transform(ours(bones[bone].inverse_bind, false)));
                let (rest, inverse_bind) = places.ok_or_else(|| fault(bone, "its place is not a number"))?;
                let parent = parent(bone).and_then(|parent| placed[parent]).map(|parent| parent.joint);
                placed[bone] = Some(Binding { joint: joints.len(), inverse_bind: inverse_bind.to_affine() });
                joints.push(Joint::new(name(Some(&bones[bone].name), "bone", bone), parent, rest));
            }
        }
        self.bones = placed.into_iter().flatten().collect();
        Ok(())
    }

    fn bone(&self, number: i32, user: &str) -> Result<Binding, ImportCause> {
        usize::try_from(number).ok().and_then(|bone| self.bones.get(bone).copied()).ok_or_else(|| {
            ImportCause::malformed(user, format!("it names bone {number}, but the skeleton has {}", self.bones.len()))
        })
    }

    /// The binding of vertices that no bone moves.
    fn still(&mut self) -> Result<u16, InvalidCharacter> {
        let joints = &mut self.character.skeleton.joints;
        if joints.len() == self.bones.len() {
            let rest = Transform { rotation: UPRIGHT, ..Transform::IDENTITY };
            joints.push(Joint { is_bone: false, ..Joint::new("scene", None, rest) });
        }
        self.bindings.index(Binding { joint: self.bones.len(), inverse_bind: Affine3A::IDENTITY })
    }

    fn material(&mut self, number: i32, mesh: &str) -> usize {
        let materials = &mut self.character.materials;
        let listed = materials.iter().take_while(|material| !material.name.is_empty()).count();
        usize::try_from(number).ok().filter(|&number| number < listed).unwrap_or_else(|| {
            if number >= 0 {
                self.import.warnings.add("a material that isn't listed was replaced by a plain one, in meshes", mesh);
            }
            materials.resize_with(listed + 1, Material::default);
            listed
        })
    }

    fn add_submesh(&mut self, name: &str, submesh: Submesh) -> Result<(), ImportCause> {
        let Submesh { material, vertices, mut faces, has_springs } = submesh;
        let warnings = &self.import.warnings;
        self.import.budgets.triangles.spend(faces.len())?;
        if has_springs {
            warnings.add("cloth is skinned, and not simulated, in meshes", name);
        }
        let mut points = Points { positions: vertices.iter().map(|it| it.position).collect(), ..Points::default() };
        for vertex in &vertices {
            let mut weights = Vec::new();
            for &(bone, weight) in &vertex.weights {
                weights.push((self.bindings.index(self.bone(bone, "a vertex")?)?.into(), weight.into()));
            }
            let influences = polygons::weigh(&mut weights, name, warnings);
            points.influences.push(influences.map_or_else(|| self.still().map(Influences::rigid), Ok)?);
        }
        // Exporters wind their faces either way, and Cal3D goes by the normals.
        let facing = |face: &[u32; 3]| {
            let [a, b, c] = face.map(|corner| vertices.get(corner as usize));
            let (a, b, c) = (a?, b?, c?);
            Some((b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal))
        };
        if faces.iter().filter_map(facing).sum::<f32>() < 0.0 {
            faces.iter_mut().for_each(|face| face.swap(1, 2));
        }
        let corner = |&point: &u32| {
            let vertex = vertices.get(point as usize);
            let (normal, uv) = (vertex.map(|it| it.normal), vertex.and_then(|it| it.uv));
            Corner { point: point as usize, normal, uv, colour: None }
        };
        let corners: Vec<_> = faces.as_flattened().iter().map(corner).collect();
        let material = self.material(material, name);
        points.add_mesh((name, material), &corners, &mut self.character.meshes, self.import)
    }

    fn add_clip(&mut self, name: String, animation: &Animation) -> Result<(), ImportCause> {
        if !(animation.seconds.is_finite() && animation.seconds >= 0.0) {
            return Err(ImportCause::malformed("its header", "its duration is negative, or not a number"));
        }
        InvalidCharacter::check_count("seconds in one clip", animation.seconds.ceil() as usize, CLIP_SECONDS)?;
        let mut channels = Vec::new();
        for (bone, keys) in &animation.tracks {
            let joint = self.bone(*bone, "a track")?.joint;
            self.import.budgets.keys.spend(2 * keys.len())?;
            let is_root = self.character.skeleton.joints[joint].parent.is_none();
            let places = keys.iter().map(|&(_, place)| ours(place, is_root));
            let (moves, turns) = places.map(|(translation, rotation)| (translation.extend(0.0), rotation)).unzip();
            for (target, values) in [(Target::Translation(joint), moves), (Target::Rotation(joint), turns)] {
                let times = keys.iter().map(|&(time, _)| time).collect();
                let channel = Channel { target, interpolation: Interpolation::Linear, times, values };
                channels.extend(keys::repair(channel, &name, &self.import.warnings));
            }
        }
        keys::keep_last_for_each_target(&mut channels, &name, &self.import.warnings);
        self.character.clips.push(Clip { name, end: animation.seconds, channels, ..Clip::default() });
        Ok(())
    }
}
