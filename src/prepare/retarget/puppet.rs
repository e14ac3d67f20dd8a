//! A model, as the humanoid that clips are fitted to.

use glam::{Quat, Vec3};

use super::{bind_pose, figure::Figure, pose::Pose};
use crate::{
    asset::{Bounds, Character, Joint, Skeleton, Transform},
    prepare::humanoid::{ARM, Hint, LEG, Lack, Parts},
};

pub(in crate::prepare) struct Puppet {
    /// The model's own joints, and then stand-ins for any elbows, knees and feet that it lacks. It rests as it was bound,
    /// if the model rests in a frame of a clip.
    pub(super) skeleton: Skeleton,
    /// How many are its own.
    pub(super) own: usize,
    pub(super) figure: Figure,
    /// The outermost points of its feet, as they rest upright, each with the joint that carries it.
    pub(super) shoes: Vec<(usize, Vec3)>,
}

impl Puppet {
    pub fn new(model: &Character, aliases: &[Option<&str>]) -> Result<Self, Lack> {
        let (skeleton, parts) = match Parts::find(model, aliases) {
            Ok(parts) => (model.skeleton.clone(), parts),
            Err(lack) => {
                let whole = with_stand_ins(model).ok_or(lack.clone())?;
                let parts = Parts::find(&whole, aliases).ok().filter(|parts| parts.is_upright).ok_or(lack)?;
                (whole.skeleton, parts)
            }
        };
        let figure_of = |skeleton: &Skeleton| {
            Figure::new(parts.clone(), &Pose::new(skeleton, &skeleton.rest_pose(), Quat::IDENTITY), &[])
        };
        let figure = figure_of(&skeleton);
        let bound =
            (figure.is_posed && skeleton == model.skeleton).then(|| bind_pose::skeleton(model, &parts)).flatten();
        let bound = bound.map(|skeleton| (figure_of(&skeleton), skeleton)).filter(|(figure, _)| !figure.is_posed);
        let (figure, skeleton) = bound.unwrap_or((figure, skeleton));
        let own = model.skeleton.joints.len();
        let feet = figure.parts.legs.iter().flat_map(|leg| &leg[2..]);
        let feet: Vec<usize> = feet.filter_map(|&foot| skeleton.lineage(foot).find(|&it| it < own)).collect();
        let directions = (0..125).map(|it| Vec3::new((it % 5) as f32, (it / 5 % 5) as f32, (it / 25) as f32) - 2.0);
        let mut shoes = Vec::new();
        for (&joint, skin) in feet.iter().zip(skins(model, &skeleton, &feet)) {
            // A sole that rests below the ground is taken to end there.
            let skin: Vec<Vec3> =
                skin.iter().map(|&it| figure.upright * it).map(|it| it.with_y(it.y.max(0.0))).collect();
            let outermost = |out: Vec3| skin.iter().max_by(|a, b| a.dot(out).total_cmp(&b.dot(out)));
            shoes.extend(directions.clone().filter_map(outermost).map(|&point| (joint, point)));
        }
        Ok(Self { skeleton, own, figure, shoes })
    }
}

/// For each of some joints, the vertices at rest that it is the nearest of them above.
fn skins(model: &Character, skeleton: &Skeleton, joints: &[usize]) -> Vec<Vec<Vec3>> {
    let morphs = model.rest_morphs();
    let palette = model.palette(&skeleton.placed_at_rest());
    let owner = |joint: usize| skeleton.lineage(joint).find_map(|above| joints.iter().position(|&it| it == above));
    let owners: Vec<_> = model.bindings.iter().map(|binding| owner(binding.joint)).collect();
    let mut skins = vec![Vec::new(); joints.len()];
    for mesh in &model.meshes {
        for (point, influences) in mesh.skinned(&palette, &morphs).zip(&mesh.influences) {
            owners[usize::from(influences.bindings[0])].into_iter().for_each(|owner| skins[owner].push(point));
        }
    }
    skins
}

/// The skeleton of a toy, whose limbs are one piece each or have no ends, with the missing joints where its skin has them.
fn with_stand_ins(model: &Character) -> Option<Character> {
    let skeleton = &model.skeleton;
    let hints: Vec<Hint> = skeleton.joints.iter().map(|joint| Hint::new(&joint.name)).collect();
    let (placed, mut whole) = (skeleton.placed_at_rest(), skeleton.clone());
    let has_bones = skeleton.joints.iter().any(|joint| joint.is_bone);
    for (limb, side) in [(ARM, 0), (ARM, 1), (LEG, 0), (LEG, 1)] {
        let named = |bone: usize, above: Option<usize>| {
            let fits = |&it: &usize| {
                hints[it].side == Some(side) && hints[it].odds[limb][bone] >= 2.0 && !hints[it].is_helper()
            };
            let hangs = |&it: &usize| above.is_none_or(|above| skeleton.is_below(it, above));
            (0..hints.len()).filter(|&it| !has_bones || skeleton.joints[it].is_bone).filter(fits).find(hangs)
        };
        let upper = named(0, None)?;
        let middle = named(1, Some(upper));
        if middle.is_some() && named(2, middle).is_some() {
            continue;
        }
        let last = middle.unwrap_or(upper);
        let (skin, from) =
            (Bounds::around(skins(model, skeleton, &[last]).concat())?, Vec3::from(placed[last].translation));
        let tip = if limb == LEG { from.with_y(skin.min.y) } else { from.lerp(skin.centre(), 2.0) };
        let offset = placed[last].inverse().transform_point3(tip) / if middle.is_some() { 1.0 } else { 2.0 };
        let mut parent = last;
        for name in &[["Elbow", "Wrist"], ["Knee", "Ankle"]][limb][usize::from(middle.is_some())..] {
            let (name, rest) =
                (["Left", "Right"][side].to_owned() + name, Transform { translation: offset, ..Transform::IDENTITY });
            whole.joints.push(Joint {
                is_bone: has_bones,
                ..Joint::new(name, Some(parent), Some(rest).filter(Transform::is_valid)?)
            });
            parent = whole.joints.len() - 1;
        }
    }
    Some(Character { skeleton: whole, ..Character::default() })
}
