//! Where COCO's 17 keypoints are on a humanoid that stands with Y up and faces +Z.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::humanoid::Parts;
use crate::asset::{Bounds, Character};

/// The nose, the eyes and the ears come first. Of a pair, the left one is first.
pub(crate) const FACE_POINTS: usize = 5;
pub(crate) const KEYPOINTS: usize = 17;

/// Each keypoint's joint, and its place in that joint's space. `None` for what is no humanoid.
pub(crate) fn keypoints(character: &Character) -> Option<[(usize, Vec3); KEYPOINTS]> {
    let Parts { neck, arms, legs, .. } = Parts::find(character, &[]).ok().filter(|parts| parts.is_upright)?;
    let placed = character.skeleton.placed_at_rest();
    let palette = character.palette(&placed);
    let skin_under = |top: usize| {
        let vertices = character.meshes.iter().flat_map(|mesh| mesh.positions.iter().zip(&mesh.influences));
        let vertices = vertices.map(|(&at, influences)| (at, usize::from(influences.bindings[0])));
        let own = vertices.filter(|&(_, binding)| character.skeleton.is_within(character.bindings[binding].joint, top));
        // What hangs from a node of its own, as a helmet does, counts only if there is nothing else.
        let is_skin =
            |&(_, binding): &(Vec3, usize)| character.skeleton.joints[character.bindings[binding].joint].is_bone;
        let has_skin = own.clone().any(|vertex| is_skin(&vertex));
        let own = own.filter(|vertex| is_skin(vertex) || !has_skin);
        Vec::from_iter(own.map(|(at, binding)| palette[binding].transform_point3(at)))
    };
    let on = |joint: usize, point: Vec3| (joint, placed[joint].inverse().transform_point3(point));
    let head = *neck.last()?;
    let mut points = Vec::from(face(&skin_under(head))?.map(|point| on(head, point)));
    for (limbs, link) in [&arms, &legs].into_iter().flat_map(|limbs| (0..3).map(move |link| (limbs, link))) {
        for limb in limbs {
            // An arm with no hand has its wrist most of the way to its tip.
            let (last, root) = (limb[limb.len() - 1], Vec3::from(placed[limb[limb.len() - 1]].translation));
            let tip = || skin_under(last).into_iter().max_by(|a, b| a.distance(root).total_cmp(&b.distance(root)));
            let wrist = || on(last, root.lerp(tip().unwrap_or(root), 0.6));
            points.push(limb.get(link).map_or_else(wrist, |&joint| (joint, Vec3::ZERO)));
        }
    }
    points.try_into().ok()
}

/// By a head's usual proportions, from its skin at rest. Only the front counts, which leaves out long hair.
fn face(skin: &[Vec3]) -> Option<[Vec3; FACE_POINTS]> {
    let whole = Bounds::around(skin.iter().copied())?;
    let front = Bounds::around(skin.iter().copied().filter(|at| at.z >= whole.centre().z))?;
    let Vec2 { x: width, y: height } = front.extent().xy();
    let across = |aside: f32, up: f32| Vec2::new(front.centre().x + aside * width, front.min.y + up * height);
    let on_face = |at: Vec2| {
        let near = skin.iter().filter(|it| it.z >= whole.centre().z && it.xy().distance(at) < 0.12 * width);
        at.extend(near.map(|it| it.z).reduce(f32::max).unwrap_or(front.max.z))
    };
    let nose = on_face(across(0.0, 0.33));
    let ear = |aside: f32| across(aside, 0.41).extend(nose.z - 0.62 * width);
    Some([nose, on_face(across(0.19, 0.47)), on_face(across(-0.19, 0.47)), ear(0.42), ear(-0.42)])
}
